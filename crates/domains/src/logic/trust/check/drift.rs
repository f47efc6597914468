//! How a column's new cells differ from its profile.
//!
//! A difference is named only if it is both large and beyond chance. It says where to look, and is
//! no bound.

use std::collections::HashMap;
use std::fmt;

use serde::Serialize;

use super::profile::{Profile, commonest, magnitude, numbers};
use crate::figures::{number, percent};
use crate::logic::model::formula::words;
use crate::logic::{Cell, Reading, Word};

/// The standard errors by which a difference must exceed what is asked of it.
const SURE: f64 = 3.0;
/// The rise in the share of empty cells that is named.
const MORE_EMPTY: f64 = 0.1;
/// The rise in the share of unknown categories that is named.
const MORE_UNKNOWN: f64 = 0.005;
/// The share of the cells that must have moved to other bins or categories.
const MOVED: f64 = 0.15;
/// The least factor that is taken for a change of unit, such as pounds for kilograms.
const UNIT_FACTOR: f64 = 1.8;
/// Numbers whose logarithms spread more than this may reach down to zero, where one number is any
/// factor below the others. Those drawn evenly from zero upwards have a spread of 1.
const WIDE_SPREAD: f64 = 0.5;
/// The rows that it takes to show that such numbers have become smaller.
const LEAST_SMALLER_ROWS: f64 = 5.0;
/// From here on, a rise in a share is gross.
const GROSS_SHARE: f64 = 0.4;
/// From here on, a factor is gross.
const GROSS_FACTOR: f64 = 8.0;
/// The new categories that are named.
const EXAMPLES: usize = 3;

/// A column that is not as it was when the model was learned.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Drift {
    /// The column.
    pub column: String,
    /// How it differs.
    pub kind: DriftKind,
    /// The difference in words, which follow the column's name.
    pub detail: String,
    /// Whether it is so large that the data is more likely at fault than the world has changed.
    pub gross: bool,
}

/// The ways in which a column drifts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum DriftKind {
    /// Many more of its cells are empty.
    Empty,
    /// Its numbers are larger or smaller by one factor.
    Unit,
    /// It has categories that it did not have.
    NewCategories,
    /// Its values are spread differently.
    Shift,
}

impl fmt::Display for Drift {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "column {} {}", Word(&self.column), self.detail)
    }
}

type Found = Option<(DriftKind, String, bool)>;

impl Profile {
    /// The first way in which these `cells` differ from it.
    pub(super) fn drift(&self, cells: &[Cell]) -> Option<Drift> {
        let filled: Vec<Cell> = cells
            .iter()
            .copied()
            .filter(|&cell| cell != Cell::Missing)
            .collect();
        let (kind, detail, gross) = (self.emptied(cells.len(), filled.len()))
            .or_else(|| self.rescaled(&filled))
            .or_else(|| self.moved(&filled))
            .or_else(|| self.recoded(&filled))?;
        Some(Drift {
            column: self.field.name.clone(),
            kind,
            detail,
            gross,
        })
    }

    /// By how much a share of `rows` has risen from what it `was`, less what chance explains.
    fn rise(&self, was: f64, now: f64, rows: usize) -> f64 {
        let (rows, before) = (rows as f64, self.rows as f64);
        let pooled = (was * before + now * rows + 0.5) / (before + rows + 1.0);
        now - was - SURE * (pooled * (1.0 - pooled) * (1.0 / rows + 1.0 / before)).sqrt()
    }

    fn emptied(&self, rows: usize, filled: usize) -> Found {
        let empty = 1.0 - filled as f64 / rows as f64;
        let rise = self.rise(self.empty, empty, rows);
        // One row with an empty cell is no column gone empty.
        (rise >= MORE_EMPTY && rows - filled > 2).then(|| {
            let detail = format!(
                "is empty in {} of rows, against {} before",
                percent(empty),
                percent(self.empty)
            );
            (DriftKind::Empty, detail, rise >= GROSS_SHARE)
        })
    }

    fn rescaled(&self, filled: &[Cell]) -> Found {
        let ((was, spread), (now, _, count)) = (self.magnitude?, magnitude(filled)?);
        let is_near_zero = now < was && spread > WIDE_SPREAD && count < LEAST_SMALLER_ROWS;
        // A time of day has no unit, and its zero is only midnight.
        if is_near_zero || self.field.reading == Reading::TimeOfDay {
            return None;
        }
        let chance = SURE * spread * (1.0 / count + 1.0 / self.rows as f64).sqrt();
        let beyond = (now - was).abs() - chance;
        (beyond >= UNIT_FACTOR.ln().max(spread)).then(|| {
            let factor = format!("{:.1e}", (now - was).abs().exp())
                .parse()
                .map(number)
                .unwrap_or_default();
            let way = if now > was { "larger" } else { "smaller" };
            let detail =
                format!("is about {factor} times {way} than before, as if its unit had changed");
            (DriftKind::Unit, detail, beyond >= GROSS_FACTOR.ln())
        })
    }

    /// Finds the cut at which the share of smaller numbers has changed most.
    fn moved(&self, filled: &[Cell]) -> Found {
        let change = |&(edge, was): &(f64, f64)| {
            let now = numbers(filled).filter(|&number| number <= edge).count() as f64
                / filled.len() as f64;
            (self.change(was, now, filled.len()), edge, was, now)
        };
        let (change, edge, was, now) = self
            .cuts
            .iter()
            .map(change)
            .max_by(|a, b| a.0.total_cmp(&b.0))?;
        (change >= MOVED).then(|| {
            let (edge, was, now) = (number(edge), percent(1.0 - was), percent(1.0 - now));
            (
                DriftKind::Shift,
                format!("is above {edge} in {now} of rows, against {was} before"),
                false,
            )
        })
    }

    fn recoded(&self, filled: &[Cell]) -> Found {
        let key = |text| self.field.reading.key(text);
        let mut shares: HashMap<_, f64> = self
            .categories
            .iter()
            .map(|(text, _)| (key(text), 0.0))
            .collect();
        let (mut unknown, mut unknown_share) = (Vec::new(), 0.0);
        for (text, count) in commonest(filled)
            .into_iter()
            .filter(|_| !self.categories.is_empty())
        {
            let share = shares.get_mut(&key(text)).unwrap_or_else(|| {
                unknown.push(text.to_owned());
                &mut unknown_share
            });
            *share += count as f64;
        }
        let rows = filled.len() as f64;
        shares.values_mut().for_each(|share| *share /= rows);
        unknown_share /= rows;
        let unnamed = (1.0 - self.categories.iter().map(|(_, share)| share).sum::<f64>()).max(0.0);
        let rise = self.rise(unnamed, unknown_share, filled.len());
        if rise >= MORE_UNKNOWN && unknown_share * filled.len() as f64 > 2.5 {
            let examples = words(&unknown[..unknown.len().min(EXAMPLES)]);
            let detail = format!(
                "has new categories in {} of rows, such as {examples}",
                percent(unknown_share)
            );
            return Some((DriftKind::NewCategories, detail, rise >= GROSS_SHARE));
        }
        let changes = self.categories.iter().map(|(text, was)| {
            let now = shares.get(&key(text)).copied().unwrap_or(0.0);
            (self.change(*was, now, filled.len()), text, *was, now)
        });
        let (change, text, was, now) = changes.max_by(|a, b| a.0.total_cmp(&b.0))?;
        (change >= MOVED).then(|| {
            let detail = format!(
                "is {} in {} of rows, against {} before",
                Word(text),
                percent(now),
                percent(was)
            );
            (DriftKind::Shift, detail, false)
        })
    }

    /// As [`rise`](Self::rise), in either direction.
    fn change(&self, was: f64, now: f64, rows: usize) -> f64 {
        self.rise(was, now, rows)
            .max(self.rise(1.0 - was, 1.0 - now, rows))
    }
}
