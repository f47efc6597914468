//! The cell of a typical row, from which a scorecard counts its points.

use crate::logic::Cell;

/// The cell that a typical row has in one column.
#[derive(Clone, Debug, PartialEq)]
pub enum Typical {
    /// The median.
    Number(f64),
    /// The commonest category.
    Text(String),
    /// The column has no filled cell.
    Empty,
}

impl Typical {
    /// The cell.
    pub fn cell(&self) -> Cell<'_> {
        match self {
            Self::Number(number) => Cell::Number(*number),
            Self::Text(text) => Cell::Text(text),
            Self::Empty => Cell::Missing,
        }
    }

    /// From a sample of a column's `numbers`, or the rows that each of its texts has.
    pub(in crate::logic) fn of<'a>(
        numbers: &[f64],
        texts: impl IntoIterator<Item = (&'a String, &'a u64)>,
    ) -> Self {
        let mut numbers = numbers.to_vec();
        let middle = numbers.len() / 2;
        if !numbers.is_empty() {
            return Self::Number(*numbers.select_nth_unstable_by(middle, f64::total_cmp).1);
        }
        let commonest = (texts.into_iter()).min_by_key(|&(text, rows)| (u64::MAX - rows, text));
        commonest.map_or(Self::Empty, |(text, _)| Self::Text(text.clone()))
    }
}
