//! What the order of the rows means.

use super::groups::Groups;
use super::names::Named;
use super::ranked::Ranked;
use super::signal::Signal;
use super::tuning::{
    BLOCKS_A_CLASS, CLEAR_DRIFT, CLEAR_Z, ERAS, FEWEST_KEYS, MANY_KEYS, SMOOTH_LAG, SORT_COLUMNS,
    STRETCHES, WANDERING_LAG,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Order {
    /// The rows are as they came, which may be in time.
    AsTheyCame,
    /// They were sorted by some columns, and within those they are as they came.
    SortedInRuns,
    /// Sorting explains the order, so it says nothing about how rows are related.
    Sorted,
}

/// Whether `column` says when each row happened.
pub(super) fn is_time_of_row(column: &Ranked<'_>) -> bool {
    column.values.count() >= FEWEST_KEYS
        && column.named != Named::Birth
        && (column.is_time || column.named == Named::Time && column.is_sorted())
}

pub(super) fn of(columns: &[Ranked<'_>], outcome: &Ranked<'_>) -> Order {
    let mut rest: Vec<&Ranked<'_>> = columns.iter().filter(|it| !it.labels_the_rows()).collect();
    rest.push(outcome);
    let mut blocks = Groups::by((0..outcome.values.rows()).map(|_| Some(())));
    for _ in 0..SORT_COLUMNS {
        let splits = |column: &&Ranked<'_>| sorted_within(column, &blocks);
        let Some(finer) = rest.iter().filter_map(splits).min_by_key(Groups::count) else {
            break;
        };
        blocks = finer;
    }
    rest.pop();
    if blocks.count() == 1 {
        return match is_nearly_sorted(&rest, outcome) {
            true => Order::Sorted,
            false => Order::AsTheyCame,
        };
    }
    // A total that only grows, such as a population, sorts a series.
    let is_total = |it: &Ranked<'_>| it.is_sorted() && 2 * it.values.count() > it.values.rows();
    if rest.iter().copied().chain([outcome]).any(is_total) && is_a_series(columns) {
        return Order::AsTheyCame;
    }
    // Sorting gives other columns a trend at most. In time, they also wander.
    let wanders = |column: &&Ranked<'_>| {
        let signal = column.signal();
        signal.change(1) < signal.change(WANDERING_LAG) / 2.0
            && blocks.split_by(&column.values).count() > 2 * blocks.count()
    };
    if rest.iter().any(wanders) {
        Order::SortedInRuns
    } else {
        Order::Sorted
    }
}

/// Whether the table is a few blocks of the `outcome`, or rises in one column, but for some rows that
/// were changed or added since, and no other column shows that neighbours are alike.
fn is_nearly_sorted(features: &[&Ranked<'_>], outcome: &Ranked<'_>) -> bool {
    let rising = || {
        features
            .iter()
            .copied()
            .chain([outcome])
            .find(|it| it.is_sorted())
    };
    let Some(key) = Some(outcome)
        .filter(|it| is_in_blocks(&it.values))
        .or_else(rising)
    else {
        return false;
    };
    let levels = match key.numbers() {
        Some(_) => key.values.stretches(MANY_KEYS),
        None => key.values.clone(),
    };
    let neighbours = Groups::by((0..levels.rows()).map(|row| Some(row / 2)));
    let is_in_runs = |column: &&Ranked<'_>| {
        !std::ptr::eq(*column, key)
            && column.signal().beyond(&levels).within(&neighbours).z > CLEAR_Z
    };
    !features.iter().any(is_in_runs)
}

/// Whether each of the `values` fills a few long runs, with hardly a row outside them.
fn is_in_blocks(values: &Groups) -> bool {
    let runs = values.of.chunk_by(|a, b| a == b);
    let long: Vec<&[u32]> = runs.filter(|run| run.len() > 2).collect();
    let rows: usize = long.iter().map(|run| run.len()).sum();
    let blocks = long.chunk_by(|a, b| a[0] == b[0]).count();
    blocks > 1 && blocks <= BLOCKS_A_CLASS * values.count() && 20 * rows >= 19 * values.rows()
}

/// Whether at least two columns move smoothly up and down along the table, as they do in time.
pub(super) fn is_a_series(columns: &[Ranked<'_>]) -> bool {
    let is_smooth = |column: &&Ranked<'_>| {
        let is_measured =
            column.numbers().is_some() && 4 * column.values.count() > column.values.rows();
        is_measured && !column.is_sorted() && {
            let signal = column.signal();
            signal.change(1) < signal.change(SMOOTH_LAG) / 2.0
        }
    };
    columns.iter().filter(is_smooth).nth(1).is_some()
}

/// Whether the way in which a `signal` goes with some column changes along the `stretches`. A concept
/// can move so while the shares of the classes stay as they are.
pub(super) fn drifts(columns: &[Ranked<'_>], signal: &Signal, stretches: &Groups) -> bool {
    let eras = stretches.stretches(ERAS);
    let mut features = columns.iter().filter(|it| !it.is_sorted());
    features.any(|it| signal.times(&it.signal()).within(&eras).design_effect > CLEAR_DRIFT)
}

/// The era of each of the `errors`, which are in the table's order, if they clearly differ by era.
pub(in crate::logic) fn eras_of(errors: &[f64]) -> Option<Vec<u32>> {
    let eras = Groups::by((0..errors.len()).map(|row| Some(row * ERAS / errors.len())));
    let ranks = Groups::ranking(errors.iter().copied()).stretches(STRETCHES);
    let signal = Signal::new(vec![ranks.of.iter().map(|&rank| rank as f32).collect()]);
    (signal.within(&eras).design_effect > CLEAR_DRIFT).then_some(eras.of)
}

/// The finer blocks that `column` makes, if each of the `blocks` is sorted by it.
fn sorted_within(column: &Ranked<'_>, blocks: &Groups) -> Option<Groups> {
    let values = &column.values.of;
    let steps = (1..values.len())
        .filter(|&row| blocks.of[row] == blocks.of[row - 1] && values[row] != values[row - 1]);
    let (mut rises, mut falls) = (0, 0);
    for row in steps {
        *(if values[row] > values[row - 1] {
            &mut rises
        } else {
            &mut falls
        }) += 1;
        // Empty cells may have been sorted to either end of each block.
        let turns = column.numbers().is_some() && rises.min(falls) > blocks.count();
        if turns || rises + falls >= blocks.count() * column.values.count() {
            return None;
        }
    }
    let finer = blocks.split_by(&column.values);
    let come_together = finer.count() == blocks.count() + rises + falls;
    let could_be_chance = column.numbers().is_none() && finer.count() * 2 > finer.rows();
    (rises + falls > 0 && come_together && !could_be_chance).then_some(finer)
}
