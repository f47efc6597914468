//! The query: it scores each row, and then turns the score into a class and probabilities.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use super::cells::Cells;
use super::syntax::{Dialect, SqlOptions, chain, literal, number, quoted};
use crate::logic::model::formula::Threshold;
use crate::logic::notation::export::amounts;
use crate::logic::notation::export::language::{Case, Language, comment};
use crate::logic::{Amounts, Body, Choice, Link, Model, Notation, RuleList, Scorecard, Verdict};

/// With more classes, a column for each one's probability would pass the databases' limits.
const MOST_PROBABILITIES: usize = 500;

pub(super) struct Sql<'a> {
    pub model: &'a Model,
    dialect: Dialect,
    cells: Cells<'a>,
    /// The fields that the expression in the making has read.
    read: RefCell<BTreeSet<usize>>,
}

impl Language for Sql<'_> {
    const EXP: &'static str = "EXP";
    const LN: &'static str = "LN";
    const ABS: &'static str = "ABS";
    const FLOOR: &'static str = "FLOOR";
    const CEIL: &'static str = "CEIL";

    fn cell(&self, column: usize) -> String {
        self.read.borrow_mut().insert(column);
        quoted(&self.model.alias(column))
    }

    fn is_among(&self, column: usize, texts: &[String]) -> String {
        format!(
            "{} IN ({})",
            self.cell(column),
            self.cells.keys(column, texts)
        )
    }

    fn has(&self, column: usize, phrase: &str) -> String {
        format!(
            "{} LIKE {}",
            self.cell(column),
            literal(&format!("% {phrase} %"))
        )
    }

    fn is_empty(&self, column: usize) -> String {
        format!("{} IS NULL", self.cell(column))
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

    fn choose(cases: Vec<Case>, otherwise: String) -> String {
        let gap = if cases.len() > 2 { "\n        " } else { " " };
        let cases = cases
            .iter()
            .map(|(when, value)| format!("WHEN {when} THEN {value}{gap}"));
        format!("CASE {}ELSE {otherwise} END", String::from_iter(cases))
    }

    fn number(value: f64) -> String {
        number(value)
    }

    /// A 32-bit 0.3 is a little above 0.3, but stands for it, also once it has been widened.
    fn compare(&self, column: usize, cut: Threshold, above: bool) -> String {
        let (cell, value) = (self.cell(column), number(cut.value));
        let plain = format!("{cell} {} {value}", cut.sign(above));
        let narrow = cut.value as f32;
        let strays = narrow.to_string().parse() == Ok(cut.value)
            && cut.value.fract() != 0.0
            && match cut.is_above {
                true => f64::from(narrow) < cut.value,
                false => f64::from(narrow) > cut.value,
            };
        let narrow = number(narrow.into());
        match strays {
            true if above == cut.is_above => format!("({plain} OR {cell} = {narrow})"),
            true => format!("{plain} AND {cell} <> {narrow}"),
            false => plain,
        }
    }
}

/// The columns that a step of the query adds, each as its value and its name.
pub(super) type Step = Vec<(String, String)>;

impl Model {
    /// A query that gives every row of a table with more columns: the rule that decided or the
    /// total, the probability of each class, and last the `prediction`. For amounts, `low` and
    /// `high` take the place of the probabilities. For durations the chance of the event by some
    /// times does, and the prediction is the risk.
    ///
    /// The columns that later steps read come before the table's own. Where a table that was scored
    /// before has their names too, SQLite and DuckDB take the first, and PostgreSQL fails.
    pub fn to_sql(&self, options: &SqlOptions, notation: &Notation) -> String {
        let twins = self.twins();
        let options = &SqlOptions {
            exact_names: options.exact_names || twins.is_some(),
            ..options.clone()
        };
        let sql = Sql {
            model: self,
            dialect: options.dialect,
            cells: Cells::new(self, options, notation),
            read: RefCell::default(),
        };
        let mut steps = match self.body() {
            Body::Formula(list) => sql.rules(list),
            Body::Scorecard(card) => sql.scorecard(card),
        };
        if options.reasons > 0 {
            sql.add_reasons(&mut steps, options.reasons);
            steps.retain(|step| !step.is_empty());
        }
        let mut lines = comment(self, "--");
        let mut source = format!("{} AS t", options.table());
        if let Some([one, other]) = twins {
            let why =
                format!("weigh cannot tell the columns {one} and {other} apart in this database");
            let [one, other] = [one, other].map(quoted);
            let failure = options
                .dialect
                .failure(&format!("{} || twins.{one}", literal(&why)));
            source += &format!(
                "\nWHERE (SELECT CASE WHEN twins.{one} <> twins.{other} THEN 1 ELSE {failure} END\n  \
                 FROM (SELECT 1 AS {one}, 2 AS {other} LIMIT 1) AS twins) = 1"
            );
        }
        for (index, step) in steps.iter().enumerate() {
            let mut columns = Vec::from_iter(
                step.iter()
                    .map(|(value, name)| format!("{value} AS {name}")),
            );
            let is_last = index + 1 == steps.len();
            columns.insert(if is_last { 0 } else { columns.len() }, "*".into());
            let select = format!("SELECT\n  {}\nFROM {source}", columns.join(",\n  "));
            source = format!("weigh_{}", index + 1);
            // Otherwise a database works a total out again wherever it is named.
            lines.push(match index {
                _ if is_last => select + ";\n",
                0 => format!("WITH {source} AS MATERIALIZED (\n{select})"),
                _ => format!(", {source} AS MATERIALIZED (\n{select})"),
            });
        }
        lines.join("\n")
    }

    /// A column that the rules read, and another of its table whose name differs only in case.
    fn twins(&self) -> Option<[&str; 2]> {
        let names = self.fields().iter().map(|field| field.name.as_str());
        let names = names.chain([self.target()]);
        self.used_columns().into_iter().find_map(|column| {
            let own = self.fields()[column].name.as_str();
            let is_twin = |name: &&str| *name != own && name.eq_ignore_ascii_case(own);
            Some([own, names.clone().find(is_twin)?])
        })
    }
}

impl Sql<'_> {
    /// An expression that has just been made, with the cells that it reads.
    pub(super) fn with_cells(&self, expression: String) -> String {
        let cell = |column| {
            format!(
                "{} AS {}",
                self.cells.read(column),
                quoted(&self.model.alias(column))
            )
        };
        let cells: Vec<_> = self.read.take().into_iter().map(cell).collect();
        if cells.is_empty() {
            return expression;
        }
        let cells = cells.join(",\n      ");
        format!("(SELECT {expression}\n    FROM (SELECT\n      {cells}\n    ) AS cells)")
    }

    pub(super) fn class(&self, class: usize) -> String {
        literal(&self.model.classes()[class])
    }

    /// The last step.
    fn answers(&self, probability: impl Fn(usize) -> String, prediction: String) -> Step {
        let classes = self.model.classes();
        let shown = classes
            .iter()
            .enumerate()
            .filter(|_| classes.len() <= MOST_PROBABILITIES);
        let shown = shown.map(|(class, name)| {
            (
                format!("CAST({} AS FLOAT8)", probability(class)),
                quoted(&format!("p({name})")),
            )
        });
        shown.chain([(prediction, "prediction".into())]).collect()
    }

    /// The last steps for amounts, which start from an `amount` that may be outside the range.
    fn amounts(&self, amounts: &Amounts, mut first: Step, amount: &str) -> Vec<Step> {
        let (factors, widening) = (amounts::widening(self, amounts), "prediction_widening");
        first.extend(factors.map(|factors| (self.with_cells(factors), widening.into())));
        let float = |(value, name): (String, String)| (format!("CAST({value} AS FLOAT8)"), name);
        let (held, mut exposure) = ("prediction_amount", amounts::exposure(self, self.model));
        if let Some(cell) = &mut exposure {
            let read = std::mem::replace(cell, "prediction_exposure".into());
            first.push((self.with_cells(read), cell.clone()));
        }
        let prediction = amounts::prediction::<Self>(amounts, amount, exposure);
        let beside = amounts::beside::<Self>(self.model.output(), held, widening).into_iter();
        let beside = beside.map(|(value, name)| float((value, quoted(&name))));
        vec![
            first,
            vec![float((prediction, held.into()))],
            beside.chain([(held.into(), "prediction".into())]).collect(),
        ]
    }

    fn rules(&self, list: &RuleList) -> Vec<Step> {
        let rules = (1..).zip(&list.rules);
        let cases: Vec<_> = rules
            .map(|(n, rule)| (self.formula(&rule.when), format!("{n}")))
            .collect();
        let rule = first_of(cases, "0".into());
        let by_rule = |value: &dyn Fn(&Verdict) -> String| {
            let otherwise = value(&list.otherwise);
            let mut numbers = BTreeMap::<String, Vec<String>>::new();
            for (number, rule) in (1..).zip(&list.rules) {
                numbers
                    .entry(value(&rule.then))
                    .or_default()
                    .push(format!("{number}"));
            }
            numbers.remove(&otherwise);
            let case = |(value, numbers): (String, Vec<String>)| {
                (
                    format!("prediction_rule IN ({})", numbers.join(", ")),
                    value,
                )
            };
            first_of(numbers.into_iter().map(case).collect(), otherwise)
        };
        let first = vec![(self.with_cells(rule), "prediction_rule".into())];
        if let Some(amounts) = self.model.amounts() {
            return self.amounts(
                amounts,
                first,
                &by_rule(&|said| number(amounts.levels[said.class])),
            );
        }
        let probability = |class: usize| by_rule(&|said| number(said.probabilities[class].get()));
        vec![
            first,
            self.answers(probability, by_rule(&|said| self.class(said.class))),
        ]
    }

    fn scorecard(&self, card: &Scorecard) -> Vec<Step> {
        let mut terms = vec![Vec::new(); card.start().len()];
        for term in &card.terms {
            term.shape
                .totals()
                .into_iter()
                .for_each(|total| terms[total].push(term));
        }
        let sum = |total: usize| {
            let points = terms[total]
                .iter()
                .filter_map(|term| self.points(term, total));
            let points: Vec<_> = [number(card.start()[total])]
                .into_iter()
                .chain(points)
                .collect();
            format!(
                "CAST({} AS FLOAT8)",
                self.with_cells(chain(&points, "\n    + "))
            )
        };
        if let Some(amounts) = self.model.amounts() {
            let (name, first) = ("prediction_points", sum(0));
            let amount = amounts::of_total::<Self>(amounts, name);
            let mut steps = self.amounts(amounts, vec![(first, name.into())], &amount);
            steps[1].push((
                amounts::shown_total::<Self>(amounts, name),
                "prediction_total".into(),
            ));
            return steps;
        }
        let (doubling, blend) = (number(card.odds.doubling), card.odds.link.blend());
        let blended = |share: String| match blend {
            0.0 => share,
            _ => {
                let (blend, classes) = (number(blend), self.model.classes().len());
                format!("(1 - {blend}) * {share} + {blend} / {classes}")
            }
        };
        if let Choice::Cutoff { event, .. } = card.choice {
            let even = number(card.odds.even[0]);
            let probability = |class| {
                let lead = match class == event {
                    true => format!("{even} - prediction_total"),
                    false => format!("prediction_total - {even}"),
                };
                blended(format!(
                    "1 / (1 + {})",
                    power(format!("({lead}) / {doubling}"))
                ))
            };
            let case = (
                format!("prediction_total > {}", number(card.bar())),
                self.class(event),
            );
            let prediction = Self::choose(vec![case], self.class(1 - event));
            return vec![
                vec![(sum(0), "prediction_total".into())],
                self.answers(probability, prediction),
            ];
        }
        let classes = 0..terms.len();
        let name = |class: usize| format!("prediction_total_{}", class + 1);
        let share = |class: usize| {
            let own = match card.odds.even[class] {
                0.0 => name(class),
                even => format!("{} - {}", name(class), number(even)),
            };
            match card.odds.link {
                Link::Shared { .. } => power(format!("({own} - prediction_total) / {doubling}")),
                Link::EachAgainstRest => {
                    format!(
                        "(1 / (1 + {}))",
                        power(format!("(0 - ({own})) / {doubling}"))
                    )
                }
            }
        };
        // MAX of several values and GREATEST are each unknown to some databases.
        let others = classes
            .clone()
            .skip(1)
            .map(|class| format!("({})", name(class)));
        let others = others.collect::<Vec<_>>().join(", ");
        let most = match self.dialect {
            _ if terms.len() == 1 => name(0),
            Dialect::Duckdb | Dialect::Postgres => format!("GREATEST({}, {others})", name(0)),
            _ => format!(
                "(SELECT MAX(p) FROM (SELECT {} AS p UNION ALL VALUES {others}) AS totals)",
                name(0)
            ),
        };
        let wins = |class| {
            let tie = number(Scorecard::TIE);
            (
                format!("{} >= prediction_total - {tie}", name(class)),
                self.class(class),
            )
        };
        let last = terms.len() - 1;
        let prediction = first_of((0..last).map(wins).collect(), self.class(last));
        let shares: Vec<_> = classes.clone().map(share).collect();
        let probability = |class| blended(format!("{} / prediction_scale", share(class)));
        let mut steps = vec![
            classes.map(|class| (sum(class), name(class))).collect(),
            vec![(most, "prediction_total".into())],
        ];
        if terms.len() <= MOST_PROBABILITIES {
            steps.push(vec![(
                chain(&shares, "\n    + "),
                "prediction_scale".into(),
            )]);
        }
        steps.push(self.answers(probability, prediction));
        steps
    }
}

pub(super) fn first_of(cases: Vec<Case>, otherwise: String) -> String {
    if cases.is_empty() {
        otherwise
    } else {
        Sql::choose(cases, otherwise)
    }
}

/// Two to the power of `bits`. PostgreSQL refuses to overflow or underflow, so they are limited.
fn power(bits: String) -> String {
    format!("POWER(2, CASE WHEN ABS({bits}) < 500 THEN {bits} ELSE 500 * SIGN({bits}) END)")
}
