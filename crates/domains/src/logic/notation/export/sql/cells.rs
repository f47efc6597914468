//! How a query reads its table's cells, as numbers, texts or nulls.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fmt::Display;

use super::syntax::{Cell, SqlOptions, literal, literals, number};
use super::texts::keys;
use crate::logic::{Field, Kind, Model, Notation, Reading, Test};

/// What a model asks of its fields, which decides how much care reading them takes.
pub(super) struct Cells<'a> {
    model: &'a Model,
    pub options: &'a SqlOptions,
    notation: &'a Notation,
    /// The numeric fields with a cut or a corner other than 0. The others may be booleans.
    measures: HashSet<usize>,
    /// The text fields for which an empty cell is not just another text.
    with_empty: HashSet<usize>,
    /// The texts that the rules name in each field.
    named: BTreeMap<usize, Vec<&'a str>>,
}

impl<'a> Cells<'a> {
    pub fn new(model: &'a Model, options: &'a SqlOptions, notation: &'a Notation) -> Self {
        let (mut measures, mut with_empty) = (HashSet::new(), HashSet::new());
        model.for_each_test(|column, test| match test {
            Test::Above(cut) | Test::AtMost(cut) if *cut != 0.0 => _ = measures.insert(column),
            Test::Missing => _ = with_empty.insert(column),
            _ => {}
        });
        for shape in model.shapes() {
            let is_measure = shape.ramps().any(|ramp| ramp.low != 0.0 || !ramp.is_step());
            measures.extend(shape.column().filter(|_| is_measure));
            with_empty.extend(shape.column().filter(|_| shape.others() != shape.empty()));
        }
        Self {
            model,
            options,
            notation,
            measures,
            with_empty,
            named: model.texts(),
        }
    }

    /// The value that the rules on a field test.
    pub fn read(&self, column: usize) -> String {
        let field = &self.model.fields()[column];
        let Some(derived) = field.reading.derivation() else {
            return self.cell(field, Some(column));
        };
        let cell = self.cell(&field.first(), None);
        let value = match derived.names() {
            None => format!("CAST({} AS FLOAT8)", derived.sql()),
            Some(names) => {
                let cases = (0..).zip(names.iter().map(|name| literal(&name.to_lowercase())));
                switch(derived.sql(), cases)
            }
        };

        format!("(SELECT {value}\n        FROM (SELECT {cell} AS x) AS inputs)")
    }

    /// A field's cell as it is. It has a `column` among the model's fields if rules test it.
    fn cell(&self, field: &Field, column: Option<usize>) -> String {
        let is_among = |columns: &HashSet<usize>| column.is_none_or(|it| columns.contains(&it));
        let named = column.map_or(&[][..], |it| self.named(it));
        let cell = Cell::new(&field.name, self.options, self.notation);
        match &field.reading {
            Reading::Time => cell.moment(),
            Reading::TimeOfDay => cell.time_of_day(),
            Reading::Duration => cell.duration(),
            Reading::Words => cell.words(named),
            Reading::Amount => cell.number(false),
            Reading::Code if column.is_some_and(|it| self.are_codes(it)) => cell.code(),
            Reading::Rank(levels) => {
                let levels = Vec::from_iter(levels.iter().map(String::as_str));
                let reading = Reading::of_texts(levels.iter().copied());
                let cases = levels.iter().enumerate().flat_map(|(place, level)| {
                    let keys = BTreeSet::from_iter(keys(level, &reading)).into_iter();
                    keys.map(move |key| (literal(&key), place))
                });
                let rank = switch(cell.key(&reading, &levels, false), cases);
                format!("CAST({rank} AS FLOAT8)")
            }
            _ if field.kind == Kind::Numeric => cell.number(is_among(&self.measures)),
            reading => cell.key(reading, named, is_among(&self.with_empty)),
        }
    }

    fn named(&self, column: usize) -> &[&str] {
        self.named.get(&column).map_or(&[], Vec::as_slice)
    }

    /// Whether a field's categories are whole numbers, and so are compared as numbers.
    fn are_codes(&self, column: usize) -> bool {
        let is_whole = |text: &&str| text.parse::<i64>().is_ok();
        let reading = &self.model.fields()[column].reading;
        *reading == Reading::Code && self.named(column).iter().all(is_whole)
    }

    /// What [`Cells::read`] gives for the cells that are one of these texts.
    pub fn keys(&self, column: usize, texts: &[String]) -> String {
        if self.are_codes(column) {
            let codes = texts.iter().flat_map(|text| text.parse().map(number));
            return Vec::from_iter(codes).join(", ");
        }
        let reading = &self.model.fields()[column].reading;
        let all = texts.iter().flat_map(|text| keys(text, reading));
        literals(BTreeSet::from_iter(all))
    }
}

/// What the first of the `cases` that equals a `value` stands for.
fn switch(
    value: impl Display,
    cases: impl Iterator<Item = (impl Display, impl Display)>,
) -> String {
    let cases = cases.map(|(when, then)| format!(" WHEN {when} THEN {then}"));
    format!("CASE {value}\n       {} END", String::from_iter(cases))
}
