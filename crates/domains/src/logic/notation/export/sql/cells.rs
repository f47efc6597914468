//! How a query reads its table's cells, as numbers, texts or nulls.

use std::collections::{BTreeSet, HashSet};

use super::syntax::{Dialect, SqlOptions, literal, literals, number};
use super::times;
use crate::logic::notation::export::language::{MINUSES, ORNAMENTS, SPACERS, marks};
use crate::logic::spelling::{self, TRUTHS};
use crate::logic::{Field, Kind, Model, Notation, Reading, Shape, Test};

/// What a cell may be padded with.
const PADDING: &str = " \t\u{a0}";

/// What a model asks of its fields, which decides how much care reading them takes.
pub(super) struct Cells<'a> {
    model: &'a Model,
    options: &'a SqlOptions,
    notation: &'a Notation,
    /// The numeric fields with a cut or a corner other than 0. The others may be booleans.
    measures: HashSet<usize>,
    /// The text fields for which an empty cell is not just another text.
    with_empty: HashSet<usize>,
    /// The text fields in which the rules name anything but whole numbers.
    wordy: HashSet<usize>,
}

impl<'a> Cells<'a> {
    pub fn new(model: &'a Model, options: &'a SqlOptions, notation: &'a Notation) -> Self {
        let [mut measures, mut with_empty, mut wordy] = [(); 3].map(|()| HashSet::new());
        for formula in model.formulas() {
            formula.for_each_test(&mut |column, test| match test {
                Test::Above(cut) | Test::AtMost(cut) if *cut != 0.0 => _ = measures.insert(column),
                Test::Missing => _ = with_empty.insert(column),
                _ => {}
            });
        }
        for shape in model.shapes() {
            match shape {
                Shape::Curves { column, curves, .. } => {
                    let mut ramps = curves.iter().flat_map(|(_, curve)| curve.ramps());
                    measures.extend(
                        ramps
                            .any(|r| r.low != 0.0 || !r.is_step())
                            .then_some(column),
                    );
                }
                Shape::Categories {
                    column,
                    others,
                    empty,
                    ..
                } if others != empty => {
                    with_empty.insert(*column);
                }
                _ => {}
            }
        }
        model.for_each_text(|column, text| {
            let is_code = matches!(
                model.fields()[column].reading,
                Reading::Plain | Reading::Code
            );
            wordy.extend((!is_code || spelling::whole(text).is_none()).then_some(column));
        });
        Self {
            model,
            options,
            notation,
            measures,
            with_empty,
            wordy,
        }
    }

    /// The value that the rules on a field test.
    pub fn read(&self, column: usize) -> String {
        let field = &self.model.fields()[column];
        let Some(derived) = field.reading.derivation() else {
            return self.cell(field, Some(column));
        };
        let inputs = [field.first()].into_iter().chain(field.second());
        let inputs = inputs.zip(["x", "y"]);
        let inputs = inputs.map(|(input, name)| format!("{} AS {name}", self.cell(&input, None)));
        let value = match derived.names() {
            None => format!("CAST({} AS FLOAT8)", derived.sql()),
            Some(names) => {
                let case = |(place, name): (usize, &&str)| {
                    format!(" WHEN {place} THEN {}", literal(&name.to_lowercase()))
                };
                let cases = String::from_iter(names.iter().enumerate().map(case));
                format!("CASE {}\n       {cases} END", derived.sql())
            }
        };
        let inputs = Vec::from_iter(inputs).join(", ");
        format!("(SELECT {value}\n        FROM (SELECT {inputs}) AS inputs)")
    }

    /// A field's cell as it is. It has a `column` among the model's fields if rules test it.
    fn cell(&self, field: &Field, column: Option<usize>) -> String {
        let is_among = |columns: &HashSet<usize>| column.is_none_or(|it| columns.contains(&it));
        // Unqualified, SQLite would take the name of an absent column for a text.
        let cell = format!("t.{}", self.options.name(&field.name));
        if let Some(time) = times::read(&cell, &field.reading, self.options.dialect) {
            return time;
        }
        let text = match self.options.dialect {
            Dialect::Text => format!("TRIM(CAST({cell} AS TEXT), '{PADDING}')"),
            _ => format!("TRIM(CAST({cell} AS TEXT))"),
        };
        if let Reading::Rank(levels) = &field.reading {
            let reading = Reading::of_texts(levels.iter().map(String::as_str));
            let text = if reading == Reading::Exact {
                text
            } else {
                format!("LOWER({text})")
            };
            let case = |(place, level): (usize, &String)| {
                let spelt = spellings(level, &reading).into_iter();
                String::from_iter(
                    spelt.map(|text| format!(" WHEN {} THEN {place}", literal(&text))),
                )
            };
            let cases = String::from_iter(levels.iter().enumerate().map(case));
            return format!("CAST(CASE {text}{cases} END AS FLOAT8)");
        } else if field.kind == Kind::Numeric {
            return self.number(field, is_among(&self.measures), &cell, &text);
        }
        let key = match field.reading {
            Reading::Exact => text.clone(),
            _ if is_among(&self.wordy) => format!("LOWER({text})"),
            _ => format!("LTRIM({text}, '0')"),
        };
        // Without its zeros, the code 0 would be a blank.
        if is_among(&self.with_empty) || !is_among(&self.wordy) {
            let empty = literals(self.notation.empty_words());
            return format!("CASE WHEN {text} NOT IN ({empty})\n        THEN {key} END");
        }
        key
    }

    /// What [`Cells::read`] gives for the cells that are one of these texts.
    pub fn keys(&self, column: usize, texts: &[String]) -> String {
        let reading = &self.model.fields()[column].reading;
        let all = texts.iter().flat_map(|text| spellings(text, reading));
        let key = |text: String| match self.wordy.contains(&column) {
            true => text,
            false => text.trim_start_matches('0').into(),
        };
        literals(all.map(key).collect::<BTreeSet<_>>())
    }

    fn number(&self, field: &Field, is_measure: bool, cell: &str, text: &str) -> String {
        let unit = self.notation.units.get(&field.name);
        let is_spelt = match self.options.dialect {
            Dialect::Text => true,
            // PostgreSQL has no TYPEOF, so it needs its own dialect for decimal commas.
            Dialect::Standard | Dialect::Sqlite => {
                unit.is_some()
                    || self.notation.decimal_comma
                    || self.notation.ornate.contains(&field.name)
            }
            Dialect::Duckdb | Dialect::Postgres => false,
        };
        let float = format!("CAST({cell} AS FLOAT8)");
        let value = if is_spelt {
            self.spelt_number(cell, unit)
        } else if let Some(unit) = unit {
            let bare = format!("TRIM(REPLACE({text}, {}, ''))", literal(unit));
            format!(
                "CASE WHEN {} THEN CAST({bare} AS FLOAT8) END",
                starts_with_digit(&bare)
            )
        } else if !is_measure || field.reading == Reading::Amount {
            // PostgreSQL casts a boolean to no float, and compares no text with one.
            format!(
                "CASE LOWER({text}) WHEN 'true' THEN 1 WHEN 'false' THEN 0\n        \
                 ELSE CASE WHEN {} THEN CAST({text} AS FLOAT8) END END",
                starts_with_digit(text)
            )
        } else {
            match self.options.dialect {
                Dialect::Duckdb | Dialect::Postgres => format!("NULLIF({float}, 'NaN')"),
                // SQLite casts any word to 0, but then the word differs from its number.
                _ => format!("CASE WHEN {float} = {cell} THEN NULLIF({float}, 'NaN') END"),
            }
        };
        self.notation
            .sentinels()
            .fold(value, |value, x| format!("NULLIF({value}, {})", number(x)))
    }

    /// The number in a cell that may spell it as people write them, or null. SQLite's parser
    /// allows little nesting, so what can be trimmed is not replaced.
    fn spelt_number(&self, cell: &str, unit: Option<&String>) -> String {
        let whole = format!("CAST({cell} AS TEXT)");
        let text = unit.map_or(whole.clone(), |unit| {
            format!("REPLACE({whole}, {}, '')", literal(unit))
        });
        let unsigned = format!("TRIM({text}, '{MINUSES}{ORNAMENTS}')");
        let bare = SPACERS.chars().fold(unsigned, |inner, spacer| {
            format!("REPLACE({inner}, {}, '')", literal(&spacer.to_string()))
        });
        let (group, point) = marks(self.notation.decimal_comma);
        let minuses = literals(MINUSES.chars().map(String::from));
        // With decimal commas, a text such as 1.200 is in thousands, and only the type can tell.
        let is_plain = match self.notation.decimal_comma {
            true => format!("LOWER(TYPEOF({cell})) NOT IN ('text', 'varchar')"),
            false => is_number(&whole),
        };
        // A number's own text may have lost digits, so the cell itself is cast where it can be.
        format!(
            "CASE WHEN {is_plain}\n        THEN CAST({cell} AS FLOAT8)\n        \
             ELSE (SELECT CAST(n AS FLOAT8) FROM (SELECT REPLACE(CASE\n        \
             WHEN s LIKE '%{group}___' OR s LIKE '%{group}___{point}%' THEN REPLACE(s, '{group}', '')\n        \
             ELSE s END, ',', '.') AS n\n        \
             FROM (SELECT {bare} AS s) AS bare) AS plain\n        \
             WHERE {})\n        \
             * CASE WHEN SUBSTR(LTRIM({text}, '{ORNAMENTS}'), 1, 1) IN ({minuses}) THEN -1\n        \
             WHEN {text} LIKE '%.-' OR {text} LIKE '%,-' THEN 1\n        \
             WHEN RTRIM({text}, '{ORNAMENTS}') <> RTRIM({text}, '{MINUSES}{ORNAMENTS}') THEN -1 ELSE 1 END END",
            is_number("n"),
        )
    }
}

fn starts_with_digit(text: &str) -> String {
    format!("SUBSTR(LTRIM({text}, '+-.'), 1, 1) BETWEEN '0' AND '9'")
}

/// SQLite casts any word to 0, and a range or a date to its start, so the shape is checked first.
fn is_number(text: &str) -> String {
    format!(
        "{} AND {text} NOT LIKE '%.%.%'\n        \
         AND RTRIM(LTRIM(LTRIM({text}, '+-'), '0123456789.'), '0123456789') \
         IN ('', 'e', 'E', 'e-', 'E-', 'e+', 'E+')",
        starts_with_digit(text)
    )
}

/// The spellings of a text, once a database has put them in lower case.
fn spellings(text: &str, reading: &Reading) -> BTreeSet<String> {
    if *reading == Reading::Exact {
        return [text.into()].into();
    }
    let key = spelling::key(text).into_owned();
    // SQLite lowers only the letters of ASCII.
    let mut letters = key.chars();
    let capital = String::from_iter(letters.next().into_iter().flat_map(char::to_uppercase));
    let cased = [
        text.into(),
        key.to_uppercase(),
        capital + letters.as_str(),
        key.clone(),
    ];
    let mut all = BTreeSet::from(cased.map(|text| text.to_ascii_lowercase()));
    if let Some(truth) = spelling::truth(text).filter(|_| *reading == Reading::Truth) {
        all.extend(TRUTHS[usize::from(truth)].map(String::from));
    }
    let wholes: Vec<_> = all
        .iter()
        .filter(|text| spelling::whole(text) == Some(text))
        .cloned()
        .collect();
    all.extend(wholes.into_iter().map(|whole| whole + ".0"));
    all
}
