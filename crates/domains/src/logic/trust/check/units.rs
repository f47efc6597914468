//! Which new rows count as one trial.

use std::hash::{DefaultHasher, Hash, Hasher};

use learner_schema::{Dependence, Group, Groups};

use super::classes::classes_of;
use super::tuning::SURVEYED_ROWS;
use crate::logic::learn::search::Labels;
use crate::logic::{Cell, Dataset, Hints, Model, Relation, Table, UnitSummary, Values};

/// The columns in which the rows of one unit agree.
#[derive(Clone, Debug, Default)]
pub(super) struct Keys {
    pub columns: Vec<String>,
    pub dependence: Dependence,
    groups: Groups,
}

impl Keys {
    /// The units that the `hints` state; or else those that the model's own table had, as far as
    /// `known`; or else those that the `first` rows show.
    pub fn find(hints: &Hints, known: Option<&UnitSummary>, model: &Model, first: &Table) -> Self {
        let of = |units: &UnitSummary| {
            let columns = match units.kind {
                Relation::Key | Relation::FixedColumns => units.columns.clone(),
                Relation::Copies => first.columns().iter().map(|it| it.name.clone()).collect(),
                _ => Vec::from_iter(units.unclear.clone()),
            };
            let are_there = columns.iter().all(|name| first.position(name).is_some());
            (are_there && !columns.is_empty()).then_some(columns)
        };
        let columns = match &hints.group {
            Some(group) => Some(vec![group.clone()]),
            None if hints.independent => None,
            None => known.and_then(of).or_else(|| of(&survey(model, first)?)),
        };
        Self {
            dependence: match columns {
                Some(_) => Dependence::Groups,
                None if hints.independent => Dependence::Independent,
                None => Dependence::Runs,
            },
            columns: columns.unwrap_or_default(),
            groups: Groups::default(),
        }
    }

    /// The group of a row whose key is in these `columns`.
    #[inline]
    pub fn group(&mut self, columns: &[&Values], row: usize) -> Option<Group> {
        if columns.is_empty() {
            return None;
        }
        let (mut hasher, mut has_key) = (DefaultHasher::new(), false);
        for values in columns {
            has_key |= values.cell(row) != Cell::Missing;
            // A key may be read as a number in one part of a file, and as a text in another.
            match values.cell(row) {
                Cell::Missing => 0_u8.hash(&mut hasher),
                Cell::Number(number) => number.to_bits().hash(&mut hasher),
                Cell::Text(text) => match text.parse::<f64>() {
                    Ok(number) if number.abs() < 1e15 => number.to_bits().hash(&mut hasher),
                    _ => text.hash(&mut hasher),
                },
            }
        }
        Some(self.groups.of(has_key.then(|| hasher.finish())))
    }
}

fn survey(model: &Model, first: &Table) -> Option<UnitSummary> {
    let mut table = first.take(&Vec::from_iter(0..first.rows().min(SURVEYED_ROWS) as u32));
    let target = model.target().to_owned();
    let labels = match table.remove(first.position(&target)?).values {
        Values::Numeric(amounts) if model.classes().is_empty() => {
            Labels::of_amounts(target, amounts)
        }
        labels => Labels::new(target, classes_of(&labels).into_owned()),
    };
    Some(Dataset::new(table, labels.ok()?).ok()?.unit_summary())
}
