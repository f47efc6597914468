//! Formulas over the cells of a row.

mod simplify;
#[cfg(test)]
pub(in crate::logic) mod tests;

use serde::{Deserialize, Serialize};

use crate::logic::Cell;
use crate::logic::data::table::words::has;

/// A question about one cell. Only [`Test::Missing`] holds for an empty cell.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Test {
    /// The number is greater than this.
    Above(f64),
    /// The number is at most this.
    AtMost(f64),
    /// The text is one of these.
    In(Vec<String>),
    /// The text has these words, one after the other. They are in lower case, with one space
    /// between each and the next.
    Has(String),
    /// The cell is empty.
    Missing,
}

impl Test {
    /// Whether the cell passes. A number that is NaN is an empty cell.
    #[inline]
    pub fn holds(&self, cell: Cell<'_>) -> bool {
        match (self, cell) {
            (Self::Above(threshold), Cell::Number(number)) => number > *threshold,
            (Self::AtMost(threshold), Cell::Number(number)) => number <= *threshold,
            (Self::In(texts), Cell::Text(text)) => texts.iter().any(|member| member == text),
            (Self::Has(phrase), Cell::Text(text)) => has(text, phrase),
            (Self::Missing, Cell::Number(number)) => number.is_nan(),
            (Self::Missing, Cell::Missing) => true,
            _ => false,
        }
    }
}

/// Tests joined by AND, OR and NOT, in two-valued logic: `NOT x > 3` holds where `x` is empty.
///
/// ```
/// use domains::logic::{Cell, Field, Formula, Kind};
///
/// let fields = [Field::new("length", Kind::Numeric)];
/// let formula = Formula::parse("4 < length <= 5 OR 5 < length <= 6", &fields)?.simplified();
/// assert_eq!(formula.display(&fields).to_string(), "4 < length <= 6");
/// assert!(formula.holds(&[Cell::Number(5.2)]));
/// # Ok::<(), domains::logic::ParseError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Formula {
    /// A test of one cell.
    Is {
        /// An index into the model's fields.
        column: usize,
        /// What is asked of the cell.
        test: Test,
    },
    /// The formula does not hold.
    Not(Box<Formula>),
    /// All hold. With no parts it is true.
    And(Vec<Formula>),
    /// At least one holds. With no parts it is false.
    Or(Vec<Formula>),
}

impl Formula {
    /// The most levels of AND, OR and NOT that a parsed or loaded formula may have.
    pub const MAX_DEPTH: usize = 32;

    /// A test of one cell.
    pub fn is(column: usize, test: Test) -> Self {
        Self::Is { column, test }
    }

    /// Whether it holds for a row, given as one cell for each field. Absent cells are empty.
    #[inline]
    pub fn holds(&self, row: &[Cell<'_>]) -> bool {
        self.holds_for(&|column| row.get(column).copied().unwrap_or(Cell::Missing))
    }

    pub(in crate::logic) fn holds_for<'a>(&self, cell: &impl Fn(usize) -> Cell<'a>) -> bool {
        match self {
            Self::Is { column, test } => test.holds(cell(*column)),
            Self::Not(part) => !part.holds_for(cell),
            Self::And(parts) => parts.iter().all(|part| part.holds_for(cell)),
            Self::Or(parts) => parts.iter().any(|part| part.holds_for(cell)),
        }
    }

    /// The comparisons that a reader must read: an interval is two, and a set of k texts is k.
    pub fn conditions(&self) -> usize {
        match self.as_test() {
            Some((_, Test::In(texts), _)) => texts.len(),
            Some(_) => 1,
            None => self.parts().iter().map(Self::conditions).sum(),
        }
    }

    /// The levels of AND, OR and NOT above its deepest test.
    pub fn depth(&self) -> usize {
        match self {
            Self::Is { .. } => 0,
            _ => 1 + self.parts().iter().map(Self::depth).max().unwrap_or(0),
        }
    }

    /// Visits each test with its column, from left to right.
    pub fn for_each_test<'a>(&'a self, visit: &mut impl FnMut(usize, &'a Test)) {
        if let Self::Is { column, test } = self {
            visit(*column, test);
        }
        for part in self.parts() {
            part.for_each_test(visit);
        }
    }

    /// Its column and test, and whether that is negated, if it is no more than that.
    pub(in crate::logic) fn as_test(&self) -> Option<(usize, &Test, bool)> {
        match self {
            Self::Is { column, test } => Some((*column, test, false)),
            Self::Not(part) => part.as_test().map(|(at, test, not)| (at, test, !not)),
            _ => None,
        }
    }

    /// The same formula, or the opposite one if `negated`, in which only tests are negated.
    pub(in crate::logic) fn with_nots_inside(&self, negated: bool) -> Self {
        match self {
            Self::Is { .. } if negated => !self.clone(),
            Self::Is { .. } => self.clone(),
            Self::Not(part) => part.with_nots_inside(!negated),
            Self::And(parts) | Self::Or(parts) => {
                let parts = parts.iter().map(|part| part.with_nots_inside(negated));
                Self::joined(parts.collect(), matches!(self, Self::And(_)) != negated)
            }
        }
    }

    /// A formula that holds for the same rows, as long as only the columns `with_empty` have empty
    /// cells. For the others, `NOT x > 3` becomes `x <= 3`.
    pub(in crate::logic) fn plain(&self, with_empty: &[usize]) -> Self {
        let rewrite = &mut |test: &Self| match test.as_test() {
            Some((column, ..)) if with_empty.binary_search(&column).is_ok() => test.clone(),
            Some((column, &Test::Above(cut), true)) => Self::is(column, Test::AtMost(cut)),
            Some((column, &Test::AtMost(cut), true)) => Self::is(column, Test::Above(cut)),
            _ => test.clone(),
        };
        self.with_nots_inside(false).with_operands(rewrite)
    }

    /// The same tests, each on the column that `place` gives for its own.
    pub(in crate::logic) fn on_columns(&self, place: &mut dyn FnMut(usize) -> usize) -> Self {
        match self {
            Self::Is { column, test } => Self::is(place(*column), test.clone()),
            Self::Not(part) => Self::Not(part.on_columns(place).into()),
            _ => self.with_operands(&mut |operand| operand.on_columns(place)),
        }
    }

    /// The same ANDs and ORs, with a `new` formula for each test or negation that they join.
    fn with_operands(&self, new: &mut dyn FnMut(&Self) -> Self) -> Self {
        match self {
            Self::And(parts) => Self::And(parts.iter().map(|it| it.with_operands(new)).collect()),
            Self::Or(parts) => Self::Or(parts.iter().map(|it| it.with_operands(new)).collect()),
            _ => new(self),
        }
    }

    fn parts(&self) -> &[Self] {
        match self {
            Self::Is { .. } => &[],
            Self::Not(part) => std::slice::from_ref(part),
            Self::And(parts) | Self::Or(parts) => parts,
        }
    }
}

impl std::ops::Not for Formula {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Not(part) => *part,
            other => Self::Not(Box::new(other)),
        }
    }
}
