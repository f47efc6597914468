//! How a query reads its table's cells, as numbers, texts or nulls.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::syntax::{Cell, SqlOptions, literal, literals, number};
use super::texts::keys;
use crate::logic::{Field, Kind, Model, Notation, Reading, Shape, Test};

/// What a model asks of its fields, which decides how much care reading them takes.
pub(super) struct Cells<'a> {
    model: &'a Model,
    options: &'a SqlOptions,
    notation: &'a Notation,
    /// The numeric fields with a cut or a corner other than 0. The others may be booleans.
    measures: HashSet<usize>,
    /// The text fields for which an empty cell is not just another text.
    with_empty: HashSet<usize>,
    /// The texts that the rules name in each field.
    named: HashMap<usize, Vec<&'a str>>,
}

impl<'a> Cells<'a> {
    pub fn new(model: &'a Model, options: &'a SqlOptions, notation: &'a Notation) -> Self {
        let (mut measures, mut with_empty) = (HashSet::new(), HashSet::new());
        for formula in model.all_formulas() {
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
        let mut named = HashMap::<_, Vec<_>>::new();
        model.for_each_text(|column, text| named.entry(column).or_default().push(text));
        Self {
            model,
            options,
            notation,
            measures,
            with_empty,
            named,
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
        let cell = Cell::new(&field.name, self.options, self.notation);
        match &field.reading {
            Reading::Time => cell.moment(),
            Reading::TimeOfDay => cell.time_of_day(),
            Reading::Duration => cell.duration(),
            Reading::Words => cell.words(column.map_or(&[], |it| self.named(it))),
            Reading::Amount => cell.number(false),
            Reading::Code if column.is_some_and(|it| self.are_codes(it)) => cell.code(),
            Reading::Rank(levels) => {
                let levels = Vec::from_iter(levels.iter().map(String::as_str));
                let reading = Reading::of_texts(levels.iter().copied());
                let case = |(place, level): (usize, &&str)| {
                    let keys = BTreeSet::from_iter(keys(level, &reading)).into_iter();
                    String::from_iter(
                        keys.map(|key| format!(" WHEN {} THEN {place}", literal(&key))),
                    )
                };
                let cases = String::from_iter(levels.iter().enumerate().map(case));
                let key = cell.key(&reading, &levels, false);
                format!("CAST(CASE {key}\n       {cases} END AS FLOAT8)")
            }
            _ if field.kind == Kind::Numeric => cell.number(is_among(&self.measures)),
            reading => {
                let named = column.map_or(&[][..], |it| self.named(it));
                cell.key(reading, named, is_among(&self.with_empty))
            }
        }
    }

    fn named(&self, column: usize) -> &[&str] {
        self.named.get(&column).map_or(&[], Vec::as_slice)
    }

    /// Whether a field's categories are whole numbers, and so are compared as numbers.
    fn are_codes(&self, column: usize) -> bool {
        self.model.fields()[column].reading == Reading::Code
            && self
                .named(column)
                .iter()
                .all(|text| text.parse::<i64>().is_ok())
    }

    /// What [`Cells::read`] gives for the cells that are one of these texts.
    pub fn keys(&self, column: usize, texts: &[String]) -> String {
        if self.are_codes(column) {
            let codes = texts.iter().flat_map(|text| text.parse().map(number));
            return Vec::from_iter(codes).join(", ");
        }
        let reading = &self.model.fields()[column].reading;
        literals(BTreeSet::from_iter(
            texts.iter().flat_map(|text| keys(text, reading)),
        ))
    }
}
