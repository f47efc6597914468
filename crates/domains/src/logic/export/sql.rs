//! A model as an SQL query.

use super::{Language, MINUSES, Notation, ORNAMENTS, PADDING, SPACERS};
use crate::logic::{Body, Decimal, Descriptor, Field, Kind, Model, Scorecard, Term, Test};

/// SQLite refuses a chain of 1,000 operators, so longer ones are grouped in brackets.
const LONGEST_CHAIN: usize = 100;

struct Sql;

impl Language for Sql {
    const COMMENT: &str = "--";

    fn literal(text: &str) -> String {
        format!("'{}'", text.replace('\'', "''"))
    }

    fn test(name: &str, test: &Test) -> String {
        let name = identifier(name);
        match test {
            Test::Above(cut) => format!("{name} > {}", Decimal(*cut)),
            Test::AtMost(cut) => format!("{name} <= {}", Decimal(*cut)),
            Test::In(texts) => format!(
                "{name} IN ({})",
                Self::literals(texts.iter().map(String::as_str))
            ),
            Test::Missing => format!("{name} IS NULL"),
        }
    }

    /// Under AND, OR and WHEN a null acts as false already. NOT alone would keep it null.
    fn not(inner: String) -> String {
        format!("({inner}) IS NOT TRUE")
    }

    fn join(parts: Vec<String>, all: bool) -> String {
        let (word, none) = if all {
            (" AND ", "TRUE")
        } else {
            (" OR ", "FALSE")
        };
        if parts.is_empty() {
            none.into()
        } else {
            chain(&parts, word)
        }
    }
}

fn identifier(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

fn chain(parts: &[String], operator: &str) -> String {
    if parts.len() <= LONGEST_CHAIN {
        return parts.join(operator);
    }
    let groups = parts
        .chunks(LONGEST_CHAIN)
        .map(|group| format!("({})", group.join(operator)));
    chain(&groups.collect::<Vec<_>>(), operator)
}

/// A cell as a number, a text or null, even where the table holds all as text, as imports do.
fn read(field: &Field, notation: Notation<'_>) -> String {
    // Unqualified, SQLite would take the name of an absent column for a text.
    let name = identifier(&field.name);
    let text = format!("CAST(t.{name} AS TEXT)");
    if field.kind == Kind::Categorical {
        let text = format!("TRIM({text}, '{PADDING}')");
        let empty = Sql::empty_words(notation.empty);
        return format!("CASE WHEN {text} NOT IN ({empty})\n      THEN {text} END AS {name}");
    }
    // A number's own text may have lost digits, so the cell itself is cast where it can be.
    let plain = match notation.decimal_comma {
        true => format!("TYPEOF(t.{name}) <> 'text'"),
        false => is_number(&text),
    };
    let number = format!(
        "CASE WHEN {plain}\n      THEN CAST(t.{name} AS DOUBLE PRECISION)\n      ELSE {} END",
        spelt_number(&text, notation)
    );
    let sentinels = notation
        .empty
        .iter()
        .filter_map(|word| word.parse::<f64>().ok());
    let sentinels: Vec<_> = sentinels
        .filter(|x| x.is_finite())
        .map(|x| Decimal(x).to_string())
        .collect();
    if !sentinels.is_empty() {
        let sentinels = sentinels.join(", ");
        return format!(
            "(SELECT x FROM (SELECT {number} AS x) AS cell\n      WHERE x NOT IN ({sentinels})) AS {name}"
        );
    }
    format!("{number} AS {name}")
}

/// SQLite casts any word to 0, and a range or a date to its start, so the shape is checked first.
fn is_number(text: &str) -> String {
    format!(
        "SUBSTR(LTRIM({text}, '+-.'), 1, 1) BETWEEN '0' AND '9' AND {text} NOT LIKE '%.%.%'\n        \
         AND RTRIM(LTRIM(LTRIM({text}, '+-'), '0123456789.'), '0123456789') \
         IN ('', 'e', 'E', 'e-', 'E-', 'e+', 'E+')"
    )
}

/// The number that `text` spells as people write them, or null. SQLite's parser allows little
/// nesting, so what can be trimmed is not replaced.
fn spelt_number(text: &str, notation: Notation<'_>) -> String {
    let unsigned = format!("LTRIM(TRIM({text}, '{ORNAMENTS}'), '{MINUSES}{ORNAMENTS}')");
    let bare = SPACERS.chars().fold(unsigned, |inner, spacer| {
        format!(
            "REPLACE({inner}, {}, '')",
            Sql::literal(&spacer.to_string())
        )
    });
    let (group, point) = notation.marks();
    let minuses: Vec<_> = MINUSES.chars().map(|minus| format!("'{minus}'")).collect();
    format!(
        "(SELECT CAST(n AS DOUBLE PRECISION) FROM (SELECT REPLACE(CASE\n        \
         WHEN s LIKE '%{group}___' OR s LIKE '%{group}___{point}%' THEN REPLACE(s, '{group}', '')\n        \
         ELSE s END, ',', '.') AS n\n        \
         FROM (SELECT {bare} AS s) AS bare) AS plain\n        \
         WHERE {})\n      \
         * CASE WHEN SUBSTR(LTRIM({text}, '{ORNAMENTS}'), 1, 1) IN ({}) THEN -1 ELSE 1 END",
        is_number("n"),
        minuses.join(", ")
    )
}

impl Model {
    /// A query that gives every row of `table` with one more column, `prediction`.
    pub fn to_sql(&self, table: &str, notation: Notation<'_>) -> String {
        let cells: Vec<_> = self
            .used_fields()
            .iter()
            .map(|field| read(field, notation))
            .collect();
        let cells = if cells.is_empty() {
            "1".into()
        } else {
            cells.join(",\n    ")
        };
        let cells = format!("(SELECT\n    {cells}\n  ) AS cells");
        let (choices, last, source) = match self.body() {
            Body::Formula(list) => {
                let rules = list
                    .rules
                    .iter()
                    .map(|rule| (Sql::formula(self, &rule.when), rule.then.class));
                (rules.collect::<Vec<_>>(), list.otherwise.class, cells)
            }
            Body::Scorecard(card) => {
                let last = self.classes().len() - 1;
                let wins = |class| {
                    (
                        format!("points_{} >= most - {}", class + 1, Decimal(Scorecard::TIE)),
                        class,
                    )
                };
                (
                    (0..last).map(wins).collect(),
                    last,
                    self.sql_totals(card, &cells),
                )
            }
        };
        let class = |class: usize| Sql::literal(&self.classes()[class]);
        let mut lines = Sql::comment(self);
        lines.push("SELECT t.*, (".into());
        if choices.is_empty() {
            lines.push(format!("  {}", class(last)));
        } else {
            lines.push("  SELECT CASE".into());
            lines.extend(
                choices
                    .iter()
                    .map(|(when, then)| format!("    WHEN {when} THEN {}", class(*then))),
            );
            lines.push(format!("    ELSE {} END\n  FROM {source}", class(last)));
        }
        lines.push(format!(
            ") AS prediction\nFROM {} AS t;\n",
            identifier(table)
        ));
        lines.join("\n")
    }

    /// One row with the points of each class, and the `most` of them.
    fn sql_totals(&self, card: &Scorecard, cells: &str) -> String {
        let mut sums: Vec<_> = card
            .base
            .iter()
            .map(|base| vec![Decimal(*base).to_string()])
            .collect();
        for term in &card.terms {
            for &(class, points) in &term.points {
                sums[class].push(self.sql_points(term, Decimal(points)));
            }
        }
        let total = |(class, sum): (usize, &Vec<String>)| {
            format!("{} AS points_{}", chain(sum, "\n      + "), class + 1)
        };
        let totals: Vec<_> = sums.iter().enumerate().map(total).collect();
        let others: Vec<_> = (2..=sums.len())
            .map(|class| format!("(points_{class})"))
            .collect();
        // MAX of several values and GREATEST are each unknown to some databases. An OFFSET keeps
        // them from working a total out again wherever it is named.
        format!(
            "(SELECT *, (SELECT MAX(p) FROM (SELECT points_1 AS p UNION ALL VALUES {}) AS each_class) AS most\n  \
             FROM (SELECT\n    {}\n  FROM {cells} LIMIT 1 OFFSET 0) AS totals LIMIT 1 OFFSET 0) AS ranked",
            others.join(", "),
            totals.join(",\n    "),
        )
    }

    fn sql_points(&self, term: &Term, points: Decimal) -> String {
        match term.descriptor {
            Descriptor::When(ref formula) => {
                format!(
                    "CASE WHEN {} THEN {points} ELSE 0 END",
                    Sql::formula(self, formula)
                )
            }
            Descriptor::Slope {
                column,
                low,
                high,
                empty,
            } => {
                let name = identifier(&self.fields()[column].name);
                let [empty, low, high] = [empty.clamp(low, high), low, high].map(Decimal);
                let held =
                    format!("WHEN {name} < {low} THEN {low} WHEN {name} > {high} THEN {high}");
                format!("{points} * (CASE {held} ELSE COALESCE({name}, {empty}) END - {low})")
            }
        }
    }
}
