//! The query, in which each step of the program adds columns to those of the step before.

use std::cell::RefCell;
use std::collections::BTreeSet;

use itertools::{Itertools, chain};

use super::cells::Cells;
use super::syntax::{Dialect, SqlOptions, literal, number, quoted};
use crate::logic::notation::export::language::{Case, Language, comment, grouped_chain};
use crate::logic::notation::export::program::{Program, RULE, Step, reason};
use crate::logic::notation::formula::Threshold;
use crate::logic::{Model, Notation, Reasons};

struct Sql<'a> {
    model: &'a Model,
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
    const JOINS: [(&'static str, &'static str); 2] = [(" AND ", "TRUE"), (" OR ", "FALSE")];
    /// A column for each of more would pass the databases' limits.
    const MOST_PROBABILITIES: usize = 500;

    fn model(&self) -> &Model {
        self.model
    }

    fn cell(&self, column: usize) -> String {
        self.read.borrow_mut().insert(column);
        quoted(&self.alias(column))
    }

    fn with_cells(&self, expression: String) -> String {
        let cell = |at| format!("{} AS {}", self.cells.read(at), quoted(&self.alias(at)));
        match self.read.take().into_iter().map(cell).join(",\n      ") {
            none if none.is_empty() => expression,
            cells => {
                format!("(SELECT {expression}\n    FROM (SELECT\n      {cells}\n    ) AS cells)")
            }
        }
    }

    fn keys(&self, column: usize, texts: &[String]) -> String {
        self.cells.keys(column, texts)
    }

    fn is_in(value: &str, members: String) -> String {
        format!("{value} IN ({members})")
    }

    fn has(&self, column: usize, phrase: &str) -> String {
        self.cell(column) + " LIKE " + &literal(&format!("% {phrase} %"))
    }

    fn is_empty(&self, column: usize) -> String {
        format!("{} IS NULL", self.cell(column))
    }

    /// Under AND, OR and WHEN a null acts as false already. NOT alone would keep it null.
    fn not(inner: String) -> String {
        format!("({inner}) IS NOT TRUE")
    }

    fn cases(cases: Vec<Case>, otherwise: String) -> String {
        let gap = if cases.len() > 2 { "\n        " } else { " " };
        let case = |(when, value): &Case| format!("WHEN {when} THEN {value}{gap}");
        format!(
            "CASE {}ELSE {otherwise} END",
            cases.iter().map(case).join("")
        )
    }

    fn number(value: f64) -> String {
        number(value)
    }

    fn literal(text: &str) -> String {
        literal(text)
    }

    fn float(number: String) -> String {
        format!("CAST({number} AS FLOAT8)")
    }

    fn power(bits: String) -> String {
        format!("POWER(2, CASE WHEN ABS({bits}) < 500 THEN {bits} ELSE 500 * SIGN({bits}) END)")
    }

    /// MAX of several values and GREATEST are each unknown to some databases.
    fn greatest(&self, numbers: &[String]) -> String {
        let others = numbers[1..].iter().map(|it| format!("({it})")).join(", ");
        match (&numbers[0], self.cells.options.dialect) {
            (only, _) if others.is_empty() => only.clone(),
            (first, Dialect::Duckdb | Dialect::Postgres) => format!("GREATEST({first}, {others})"),
            (first, _) => format!(
                "(SELECT MAX(p) FROM (SELECT {first} AS p UNION ALL VALUES {others}) AS totals)"
            ),
        }
    }

    /// A 32-bit 0.3 is a little above 0.3, but stands for it, also once it has been widened.
    fn compare(&self, column: usize, cut: Threshold, above: bool) -> String {
        let (cell, value) = (self.cell(column), number(cut.value));
        let plain = format!("{cell} {} {value}", cut.sign(above));
        let narrow = cut.value as f32;
        let strays = narrow.to_string().parse() == Ok(cut.value)
            && cut.value.fract() != 0.0
            && f64::from(narrow) != cut.value
            && (f64::from(narrow) < cut.value) == cut.is_above;
        let narrow = number(narrow.into());
        match strays {
            true if above == cut.is_above => format!("({plain} OR {cell} = {narrow})"),
            true => format!("{plain} AND {cell} <> {narrow}"),
            false => plain,
        }
    }
}

impl Model {
    /// A query that gives every row of a table with more columns: the rule that decided or the
    /// total, the probability of each class, and last the `prediction`. For amounts, `low` and
    /// `high` take the place of the probabilities. For durations the chance of the event by some
    /// times does, and the prediction is the risk.
    ///
    /// The columns that later steps read come before the table's own. Where a table that was scored
    /// before has their names too, SQLite and DuckDB take the first, and PostgreSQL fails.
    pub fn to_sql(&self, options: &SqlOptions, notation: &Notation) -> String {
        let (twins, mut options) = (self.twins(), options.clone());
        options.exact_names |= twins.is_some();
        let sql = Sql {
            model: self,

            cells: Cells::new(self, &options, notation),
            read: RefCell::default(),
        };
        let program = Program::new(&sql);
        let beside = program.beside.into_iter();
        let mut last = Step::from_iter(beside.map(|(value, name)| (value, quoted(&name))));
        let (mut steps, prediction) = (program.steps, (program.prediction, "prediction".into()));
        if options.reasons == 0 {
            last.push(prediction);
        } else {
            // The probabilities stay in the last step: a subquery would rename `p(a)` beside `p(A)`.
            steps.push(vec![prediction]);
            last.extend(sql.reasons(&mut steps, options.reasons));
        }
        let mut source = format!("{} AS t", options.table());
        if let Some([one, other]) = twins {
            let why =
                format!("weigh cannot tell the columns {one} and {other} apart in this database");
            let [one, other] = [one, other].map(quoted);
            let failure = (options.dialect).failure(&format!("{} || twins.{one}", literal(&why)));
            source += &format!(
                "\nWHERE (SELECT CASE WHEN twins.{one} <> twins.{other} THEN 1 ELSE {failure} END\n  \
                 FROM (SELECT 1 AS {one}, 2 AS {other} LIMIT 1) AS twins) = 1"
            );
        }
        let columns = |step: &Step| {
            step.iter()
                .map(|it| format!("{} AS {}", it.0, it.1))
                .join(",\n  ")
        };
        let mut query = comment(self, "--");
        for (index, step) in steps.iter().filter(|step| !step.is_empty()).enumerate() {
            let select = format!("SELECT\n  {},\n  *\nFROM {source}", columns(step));
            source = format!("weigh_{}", index + 1);
            // Unless it is materialized, a database works a total out again wherever it is named.
            let lead = if index == 0 { "WITH" } else { "," };
            query += &format!("{lead} {source} AS MATERIALIZED (\n{select})\n");
        }
        query + &format!("SELECT\n  *,\n  {}\nFROM {source};\n", columns(&last))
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
    /// The columns of `count` reasons, each with its points. It adds the `steps` that rank them.
    fn reasons(&self, steps: &mut Vec<Step>, count: usize) -> Step {
        let (reasons, is_card) = (self.model.reasons(), self.model.scorecard().is_some());
        let (places, tie) = (0..reasons.names.len(), Reasons::TIE);
        let column = |what: &str, place: usize| format!("prediction_{what}_{}", place + 1);
        let (mut weighed, mut ranked) = (Step::new(), Step::new());
        for place in places.clone().filter(|_| is_card) {
            let [points, strength] = reason(self, &reasons, place, &mut steps[0]);
            let own = column("strength", place);
            weighed.extend([(points, column("points", place)), (strength, own.clone())]);
            // At a tie the earlier column comes first.
            let is_ahead = |other: usize| {
                let margin = number(if other < place { -tie / 2.0 } else { tie / 2.0 });
                let lead = format!("{} - {own} > {margin}", column("strength", other));
                Self::either(lead, "1".into(), "0".into())
            };
            let ahead = places.clone().filter(|&other| other != place).map(is_ahead);
            let rank = grouped_chain(&chain!(["1".into()], ahead).collect_vec(), " + ");
            let rank = Self::either(format!("{own} > {}", number(tie)), rank, "0".into());
            ranked.push((rank, column("rank", place)));
        }
        steps.extend([weighed, ranked]);
        let of_rank = |rank: usize| {
            let has_rank = |place: usize| match is_card {
                true => format!("{} = {rank}", column("rank", place)),
                false => format!("{RULE} = {}", place + 1),
            };
            // A formula has one reason, and no points.
            let places = places.clone().filter(|_| is_card || rank == 1);
            let names = (places.clone()).map(|it| (has_rank(it), literal(&reasons.names[it])));
            let points =
                (places.filter(|_| is_card)).map(|it| (has_rank(it), column("points", it)));
            [
                (Self::choose(names, "NULL".into()), format!("reason_{rank}")),
                (
                    Self::choose(points, "NULL".into()),
                    format!("points_{rank}"),
                ),
            ]
        };
        (1..=count).flat_map(of_rank).collect()
    }
}
