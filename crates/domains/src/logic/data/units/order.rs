//! What the order of the rows means.
//!
//! Order is not time. Files are sorted by their label, by size or by region, and then neighbours are
//! alike for a reason that a column shows. Only a likeness that remains beyond that is a run.

use super::groups::Groups;
use super::ranked::Ranked;
use super::signal::Signal;
use super::tuning::{
    BLOCKS_A_CLASS, CLEAR_DRIFT, ERAS, SMOOTH_LAG, SMOOTH_SHARE, SORT_COLUMNS, STRETCHES,
};

/// The rows that are alike in all the `columns` by which the table is sorted.
pub(super) fn sorted_blocks(columns: &[&Ranked<'_>], rows: usize) -> Groups {
    let mut blocks = Groups::by((0..rows).map(|_| Some(())));
    for _ in 0..SORT_COLUMNS {
        let splits = columns.iter().filter_map(|it| sorted_within(it, &blocks));
        match splits.min_by_key(Groups::count) {
            Some(finer) => blocks = finer,
            None => break,
        }
    }
    blocks
}

/// The finer blocks that `column` makes, if each of the `blocks` is sorted by it. A few rows may
/// have been added since, or another sorted table.
fn sorted_within(column: &Ranked<'_>, blocks: &Groups) -> Option<Groups> {
    let finer = if column.numbers().is_some() {
        let (most, fewest) = column.steps(|row| blocks.of[row] == blocks.of[row - 1]);
        let levels = column.values.stretches(STRETCHES);
        (fewest <= most / 50 + blocks.count() && 2 * fewest <= most)
            .then(|| blocks.split_by(&levels))?
    } else {
        let finer = blocks.split_by(&column.values);
        let runs = finer.of.chunk_by(|a, b| a == b);
        let long: Vec<&[u32]> = runs.filter(|run| run.len() > 2).collect();
        let rows: usize = long.iter().map(|run| run.len()).sum();
        let count = long.chunk_by(|a, b| a[0] == b[0]).count();
        let most = finer.count() + (BLOCKS_A_CLASS - 1) * column.values.count();
        (count <= most && 20 * rows >= 19 * finer.rows()).then_some(finer)?
    };
    (finer.count() > blocks.count()).then_some(finer)
}

/// Whether at least two columns move smoothly up and down along the table, as they do in time.
pub(super) fn is_a_series<'a>(columns: impl Iterator<Item = &'a Ranked<'a>>) -> bool {
    let is_smooth = |column: &&Ranked<'_>| {
        let is_measured =
            column.numbers().is_some() && 4 * column.values.count() > column.values.rows();
        is_measured && !column.is_sorted() && {
            let signal = column.signal();
            let apart = |lag: usize| {
                Vec::from_iter(
                    (lag as u32..column.values.rows() as u32).map(|row| [row - lag as u32, row]),
                )
            };
            signal.unlikeness(&apart(1)) < SMOOTH_SHARE * signal.unlikeness(&apart(SMOOTH_LAG))
        }
    };
    columns.filter(is_smooth).nth(1).is_some()
}

/// Whether the way in which a `signal` goes with some column changes along the `stretches`. A concept
/// can move so while the shares of the classes stay as they are.
pub(super) fn drifts(columns: &[Ranked<'_>], signal: &Signal, stretches: &Groups) -> bool {
    let eras = stretches.stretches(ERAS);
    let mut features = columns.iter().filter(|it| !it.is_sorted());
    features.any(|it| signal.times(&it.signal()).within(&eras).design_effect > CLEAR_DRIFT)
}
