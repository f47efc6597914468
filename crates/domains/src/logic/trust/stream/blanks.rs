//! Columns that go empty, as when a feed breaks. It takes no label to notice that.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::history::remember;
use super::limits::KEPT_EMPTY_COLUMNS;
use super::row::is_empty;
use super::tuning::{EMPTY_RUN_CHANCE, LEAST_EMPTY_RUN};
use crate::logic::{Cell, Field};

/// A column that had values, and then had none for a long run of rows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EmptyColumn {
    /// Its name.
    pub column: String,
    /// The first row of the run.
    pub row: u64,
    /// The row at which the run had grown too long to be chance.
    pub detected_at: u64,
    /// The row at which it had a value again, if it has.
    pub filled_at: Option<u64>,
}

/// How one field has been filled, since its first value.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Filling {
    filled: u64,
    /// The empty cells before the present run.
    empty: u64,
    /// The present run of empty cells, and the longest that ended without being listed.
    run: u64,
    longest: u64,
    is_listed: bool,
}

impl Filling {
    fn has_stopped(&self) -> bool {
        let empty_share = || (self.empty + 1) as f64 / (self.empty + self.filled + 1) as f64;
        self.run >= LEAST_EMPTY_RUN.max(2 * self.longest)
            && self.filled >= LEAST_EMPTY_RUN
            && empty_share().powf(self.run as f64) < EMPTY_RUN_CHANCE
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Blanks {
    fields: Vec<Filling>,
    pub listed: VecDeque<EmptyColumn>,
    /// What the latest row has added to the list, or changed in it.
    #[serde(skip)]
    pub news: Vec<EmptyColumn>,
}

impl Blanks {
    /// Looks at the `row` at this `place`.
    pub fn watch(&mut self, place: u64, fields: &[Field], row: &[Cell<'_>]) {
        self.fields.resize(fields.len(), Filling::default());
        for (at, (filling, field)) in self.fields.iter_mut().zip(fields).enumerate() {
            let is_open =
                |blank: &&mut EmptyColumn| blank.column == field.name && blank.filled_at.is_none();
            if !row.get(at).copied().is_none_or(is_empty) {
                if !std::mem::take(&mut filling.is_listed) {
                    filling.empty += filling.run;
                    filling.longest = filling.longest.max(filling.run);
                } else if let Some(blank) = self.listed.iter_mut().find(is_open) {
                    blank.filled_at = Some(place);
                    self.news.push(blank.clone());
                }
                (filling.filled, filling.run) = (filling.filled + 1, 0);
                continue;
            }
            filling.run += u64::from(filling.filled > 0);
            if !filling.is_listed && filling.has_stopped() {
                filling.is_listed = true;
                // The parts of a date are fields of one column.
                if self.listed.iter_mut().find(is_open).is_none() {
                    let blank = EmptyColumn {
                        column: field.name.clone(),
                        row: (place + 1).saturating_sub(filling.run),
                        detected_at: place,
                        filled_at: None,
                    };
                    remember(&mut self.listed, blank.clone(), KEPT_EMPTY_COLUMNS);
                    self.news.push(blank);
                }
            }
        }
    }

    /// Whether it could have been saved by a stream of so many `rows`.
    pub fn is_whole(&self, rows: u64) -> bool {
        let greatest = |it: &Filling| it.filled.max(it.empty).max(it.run).max(it.longest);
        self.fields.iter().all(|filling| greatest(filling) <= rows)
    }
}
