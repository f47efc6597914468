//! Columns whose equal cells mark the rows of one person, machine or other thing.
//!
//! A key shows itself by its name, by rows that come together, by columns that stay fixed within it,
//! and by one row for each year or item. A real category, such as a region, may show some of those
//! signs too, and then the table cannot tell which it is.

use super::groups::Groups;
use super::names::Named;
use super::pairs::Pairs;
use super::ranked::Ranked;
use super::signal::Signal;
use super::tuning::{CLEAR_Z, FEW_KEYS, FEWEST_KEYS, MANY_KEYS, MISSED_PAIRS};

/// A column that is a key, or may be one.
pub(super) struct Key<'a> {
    pub column: &'a Ranked<'a>,
    pub groups: Groups,
    /// Otherwise it may also be a category, whose values will come again.
    pub is_sure: bool,
}

/// The keys among the `columns`. The last is the one to make units: the surest, and then the finest.
pub(super) fn find<'a>(columns: &'a [Ranked<'a>], outcome: &Signal) -> Vec<Key<'a>> {
    let mut keys = Vec::from_iter(columns.iter().filter_map(|it| judge(it, columns, outcome)));
    // Of keys that are named so, as a patient and a visit are, the one that costs most evidence leads.
    let effect = |key: &Key<'_>| {
        key.is_named()
            .then(|| outcome.within(&key.groups).design_effect.to_bits())
    };
    keys.sort_by_cached_key(|key| (key.is_sure, effect(key), key.groups.count()));
    keys
}

impl Key<'_> {
    /// Whether it is a key by its name alone.
    pub fn is_named(&self) -> bool {
        self.is_sure && matches!(self.column.named, Named::Key | Named::Individual)
    }
}

fn judge<'a>(column: &'a Ranked<'a>, columns: &[Ranked<'_>], outcome: &Signal) -> Option<Key<'a>> {
    let (values, named) = (&column.values, column.named);
    let are_many = values.count() >= MANY_KEYS;
    if matches!(named, Named::Time | Named::Birth)
        || !(FEWEST_KEYS..values.rows()).contains(&values.count())
        || !column.could_be_a_code()
    {
        return None;
    }
    let groups = column.as_key();
    let largest = groups.sizes.iter().max().map_or(0, |&size| size as usize);
    if largest < 2 || largest * 2 > groups.rows() {
        return None;
    }
    let key = |is_sure, groups| Key {
        column,
        groups,
        is_sure,
    };
    if named == Named::Key || named == Named::Individual && are_many {
        return Some(key(true, groups));
    }
    let is_named = matches!(named, Named::Individual | Named::Code);
    let (is_together, is_text) = (groups.come_together(), column.numbers().is_none());
    if !are_many
        && !(is_together && (is_named || values.count() >= FEW_KEYS))
        && !(is_text && named == Named::Individual)
    {
        return None;
    }
    // What a panel's waves explain can hide how its subjects differ.
    let is_wave = |wave: &&Ranked<'_>| {
        (is_text || is_together || wave.values.count() < values.count())
            && comes_once_in_each(wave, &groups)
    };
    let differ = |wave: &Ranked<'_>| outcome.beyond(&wave.values).within(&groups).z > CLEAR_Z;
    let is_a_panel = columns.iter().find(is_wave).is_some_and(differ);
    let alike = outcome.within(&groups);
    // The outcome changes smoothly along a measurement, but not from one key to the next.
    let is_a_code = is_text
        || is_a_panel
        || is_named && are_many
        || column.is_sorted() && outcome.across_neighbours(values) < alike.correlation / 2.0;
    if !is_a_code {
        return None;
    }
    let pairs = Pairs::of(values, column, largest);
    let is_fixed = |other: &&Ranked<'_>| {
        !std::ptr::eq(*other, column)
            && pairs.agreement(other).is_fixed()
            && !pairs.is_restated(column, other)
    };
    let fixed = columns.iter().filter(is_fixed).take(2).count();
    let signs = usize::from(is_named) + usize::from(is_together) + fixed;
    let matters = is_a_panel || alike.z > CLEAR_Z;
    let asked =
        1 + usize::from(named == Named::Category || !are_many && named != Named::Individual);
    if are_many && signs >= 2 && named != Named::Category && (is_named || matters || signs > 2) {
        Some(key(true, groups))
    } else if is_a_panel || matters && signs >= asked && (is_together || named != Named::Category) {
        Some(key(false, groups))
    } else {
        None
    }
}

/// Whether a value of `wave` hardly ever repeats within a group, though by chance it often would.
/// Then each group was observed once a year, a visit or an item, and its rows are no random draws.
fn comes_once_in_each(wave: &Ranked<'_>, groups: &Groups) -> bool {
    let rows = groups.rows() as f64;
    let by_chance = groups.pairs() * wave.values.pairs() / (rows * (rows - 1.0));
    by_chance >= MISSED_PAIRS && groups.split_by(&wave.values).pairs() * MISSED_PAIRS <= by_chance
}
