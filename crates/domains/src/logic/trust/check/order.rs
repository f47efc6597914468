//! Noticing that a table is sorted, so that the order of its rows says nothing about time.

use std::cmp::Ordering;

use crate::logic::{Cell, Values};

/// Fewer cells may be in order by chance.
const FEWEST_CELLS: u64 = 50;

/// Whether a column has only risen so far, or only fallen.
#[derive(Clone, Debug, Default)]
pub(super) struct Order {
    number: Option<f64>,
    text: Option<String>,
    cells: u64,
    has_risen: bool,
    has_fallen: bool,
}

impl Order {
    pub fn see(&mut self, values: &Values) {
        for row in 0..values.rows() {
            if self.has_risen && self.has_fallen {
                return;
            }
            let step = match values.cell(row) {
                Cell::Missing => continue,
                Cell::Number(number) => self
                    .number
                    .replace(number)
                    .and_then(|last| number.partial_cmp(&last)),
                Cell::Text(text) if self.text.as_deref() == Some(text) => None,
                Cell::Text(text) => self.text.replace(text.into()).map(|last| text.cmp(&last)),
            };
            self.cells += 1;
            self.has_risen |= step == Some(Ordering::Greater);
            self.has_fallen |= step == Some(Ordering::Less);
        }
    }

    pub fn is_sorted(&self) -> bool {
        self.cells >= FEWEST_CELLS && self.has_risen != self.has_fallen
    }
}

/// Whether each class has come in one stretch, in any order.
#[derive(Clone, Debug, Default)]
pub(super) struct Stretches {
    last: Option<usize>,
    count: u64,
    rows: u64,
}

impl Stretches {
    #[inline]
    pub fn see(&mut self, class: usize) {
        self.rows += 1;
        self.count += u64::from(self.last.replace(class) != Some(class));
    }

    pub fn is_sorted(&self, classes: usize) -> bool {
        self.rows >= FEWEST_CELLS && classes > 1 && self.count == classes as u64
    }
}
