//! Columns whose equal cells mark the rows of one person, machine or other thing.
//!
//! A key shows itself by its name, by rows that come together, and by other columns that stay fixed
//! within it. A real category, such as a region, may show some of those signs too.

use super::groups::Groups;
use super::names::Named;
use super::pairs::Pairs;
use super::ranked::Ranked;
use super::signal::Signal;
use super::tuning::{CLEAR_Z, FEW_KEYS, FEWEST_KEYS, MANY_KEYS, MISSED_PAIRS};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    Key,
    /// It may be a key or a category.
    Unclear,
}

/// Whether `column` is a key, given all `columns` and the `outcome` of each row.
pub(super) fn judge(
    column: &Ranked<'_>,
    columns: &[Ranked<'_>],
    outcome: &Signal,
) -> Option<(Verdict, Groups)> {
    let (values, named) = (&column.values, column.named);
    let is_of_time = matches!(named, Named::Time | Named::Birth);
    if is_of_time || !(FEWEST_KEYS..values.rows()).contains(&values.count()) {
        return None;
    }
    let is_named = matches!(named, Named::Key | Named::Individual | Named::Code);
    // Numbers that neither their name nor their order marks as a key are measurements.
    let is_a_measurement = column.numbers().is_some() && !is_named && !column.is_sorted();
    if is_a_measurement || !column.could_be_a_code() {
        return None;
    }
    let groups = column.as_key();
    let largest = groups.sizes.iter().max().map_or(0, |&size| size as usize);
    let are_many = values.count() >= MANY_KEYS;
    if largest < 2 || largest * 2 > groups.rows() {
        return None;
    }
    if named == Named::Key || named == Named::Individual && are_many {
        return Some((Verdict::Key, groups));
    }
    // What a panel's waves explain can hide how its subjects differ.
    let wave = || columns.iter().find(|it| comes_once_in_each(it, &groups));
    let is_a_panel = (are_many || named != Named::Category && groups.come_together())
        && wave().is_some_and(|wave| outcome.beyond(&wave.values).within(&groups).z > CLEAR_Z);
    let are_a_few_blocks = values.count() >= FEW_KEYS && groups.come_together();
    if !are_many && !is_named && !is_a_panel && !are_a_few_blocks {
        return None;
    }
    let pairs = Pairs::of(values, column, largest);
    let is_fixed = |other: &&Ranked<'_>| {
        !std::ptr::eq(*other, column)
            && pairs.agreement(other).is_fixed()
            && !pairs.is_restated(column, other)
    };
    let fixed = columns.iter().filter(is_fixed).take(2).count();
    let signs = usize::from(is_named) + usize::from(groups.come_together()) + fixed;
    // The outcome changes smoothly along a measurement by which the table was sorted.
    let alike = outcome.within(&groups);
    let is_abrupt = is_named
        || fixed == 2
        || column.numbers().is_none()
        || outcome.across_neighbours(values) < alike.correlation / 2.0;
    let matters = alike.z > CLEAR_Z && is_abrupt;
    let is_clear = is_named || is_a_panel || alike.z > CLEAR_Z;
    let verdict = match (named, signs) {
        (Named::Category, 2..) if matters && groups.come_together() => Verdict::Unclear,
        (Named::Category, _) | (_, 0) if !is_a_panel => return None,
        (Named::Category, _) => Verdict::Unclear,
        (_, 2..) if are_many && is_clear => Verdict::Key,
        (_, 2..) if matters && (are_many || is_named || fixed == 2) => Verdict::Unclear,
        _ if is_a_panel || matters && (are_many || named == Named::Individual) => Verdict::Unclear,
        _ => return None,
    };
    Some((verdict, groups))
}

/// Whether a value of `wave` hardly ever repeats within a group, though by chance it often would.
/// Then each group was observed once a year, a visit or an item, and its rows are no random draws.
fn comes_once_in_each(wave: &Ranked<'_>, groups: &Groups) -> bool {
    let rows = groups.rows() as f64;
    let by_chance = groups.pairs() * wave.values.pairs() / (rows * (rows - 1.0));
    by_chance >= MISSED_PAIRS && groups.split_by(&wave.values).pairs() * MISSED_PAIRS <= by_chance
}
