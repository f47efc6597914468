//! Columns that give the label away, as those do that are filled in after the outcome.

use super::groups::{Groups, cell_key, scramble};
use super::ranked::Ranked;
use super::signal::Signal;
use super::tuning::{FEWEST_ROWS, LEAKED_AMOUNT, LEAKED_CLASS};

/// Whether `column` alone all but settles the `outcome`, among rows that are in these `units`.
pub(super) fn gives_away(
    column: &Ranked<'_>,
    (outcome, signal): (&Ranked<'_>, &Signal),
    units: Option<&Groups>,
) -> bool {
    if outcome.numbers().is_some() {
        return unexplained(column, signal, units) < LEAKED_AMOUNT;
    }
    unexplained(column, signal, units) < LEAKED_CLASS || is_filled_for_one_class(column, outcome)
}

/// The share of a signal's variance that is left between rows with the same cell or the next, after
/// Chatterjee. Two rows of one unit are alike in any case, and do not count.
fn unexplained(column: &Ranked<'_>, signal: &Signal, units: Option<&Groups>) -> f64 {
    let mut rows = column.values.members();
    if column.numbers().is_none() {
        // Texts are numbered as they first appear, which follows the label in a sorted table.
        rows.sort_by_key(|&row| scramble(column.values.of[row as usize].into()));
    }
    let unit = |row: u32| units.map_or(row, |units| units.of[row as usize]);
    let neighbours = rows.windows(2).map(|two| [two[0], two[1]]);
    let apart = Vec::from_iter(neighbours.filter(|&[a, b]| unit(a) != unit(b)));
    match apart.len() {
        ..FEWEST_ROWS => 1.0,
        _ => signal.unlikeness(&apart),
    }
}

/// Whether the column is filled for most rows of one class, and for next to no other row.
fn is_filled_for_one_class(column: &Ranked<'_>, outcome: &Ranked<'_>) -> bool {
    let Groups { of, sizes } = &outcome.values;
    let mut filled = vec![0_u32; sizes.len()];
    let rows = (0..of.len()).filter(|&row| cell_key(&column.column.values, row).is_some());
    rows.for_each(|row| filled[of[row] as usize] += 1);
    let all: u32 = filled.iter().sum();
    filled.iter().zip(sizes).any(|(&own, &size)| {
        let others = of.len() - size as usize;
        let strays = f64::from(all - own) / f64::from(own).min(others as f64);
        others.min(own as usize) >= FEWEST_ROWS && 2 * own > size && strays < LEAKED_CLASS / 2.0
    })
}
