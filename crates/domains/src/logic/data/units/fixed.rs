//! Columns that stay fixed within the rows of one thing, where no key names it.
//!
//! Measurements of different things may be near each other, but they are seldom equal in several
//! columns at once. So where rows with an equal number agree in other columns far more often than
//! rows with the next number do, they are rows of one thing. Copies agree in every column.

use super::names::Named;
use super::pairs::{Agreement, Pairs};
use super::ranked::Ranked;
use super::tuning::{
    FEW_KEYS, FEWEST_SEED_VALUES, FIXED_SHARE, MANY_KEYS, SEEDS, SEEDS_GROWN, largest_unit,
};

/// Sets of `columns`, by index, whose equal cells mark the rows of one thing. The first of
/// each is the column of numbers from which it was found.
pub(super) fn candidates(columns: &[Ranked<'_>]) -> Vec<Vec<usize>> {
    // Rows at one time are the business of time, and not rows of one thing.
    let is_seed = |&index: &usize| {
        let own = &columns[index];
        own.numbers().is_some()
            && (!own.is_time || own.named == Named::Birth)
            && (FEWEST_SEED_VALUES..own.values.rows()).contains(&own.values.count())
    };
    let mut seeds: Vec<usize> = (0..columns.len()).filter(is_seed).collect();
    seeds.sort_by_key(|&seed| usize::MAX - columns[seed].values.count());
    let start = |seed| Start::of(seed, columns);
    let mut starts: Vec<Start> = seeds.into_iter().take(SEEDS).filter_map(start).collect();
    starts.sort_by(|a, b| b.purity.total_cmp(&a.purity));
    let grown = starts.into_iter().take(SEEDS_GROWN);
    grown.filter_map(|start| start.grow(columns)).collect()
}

/// A column of numbers whose equal cells go with equal cells in others.
struct Start {
    seed: usize,
    /// How often each column agrees in rows whose seeds are nearly equal.
    chance: Vec<f64>,
    /// The share of pairs with equal seeds that are rows of one thing.
    purity: f64,
}

impl Start {
    fn of(seed: usize, columns: &[Ranked<'_>]) -> Option<Self> {
        let values = &columns[seed].values;
        let pairs = Pairs::of(values, &columns[seed], largest_unit(values.rows()));
        let agreements: Vec<Agreement> = columns.iter().map(|it| pairs.agreement(it)).collect();
        let telling = (0..columns.len()).filter(|&other| {
            other != seed
                && agreements[other].is_abrupt()
                && !pairs.is_restated(&columns[seed], &columns[other])
        });
        let purities = telling.map(|other| agreements[other].beyond_chance());
        Some(Self {
            seed,
            purity: purities.reduce(f64::max)?,
            chance: agreements.iter().map(|it| it.across).collect(),
        })
    }

    /// Adds columns while they split different things, and stops before they split one thing.
    fn grow(self, columns: &[Ranked<'_>]) -> Option<Vec<usize>> {
        let (mut chosen, mut groups) = (vec![self.seed], columns[self.seed].values.clone());
        let mut purity = 0.0;
        while purity < FIXED_SHARE {
            let pairs = Pairs::of(&groups, &columns[self.seed], groups.rows());
            let agreement = |other: usize| {
                let mut agreement = pairs.agreement(&columns[other]);
                agreement.across = self.chance[other];
                (other, agreement)
            };
            let others = (0..columns.len()).filter(|other| !chosen.contains(other));
            let abrupt: Vec<_> = others
                .map(agreement)
                .filter(|it| it.1.is_abrupt())
                .collect();
            let share = |it: &&(usize, Agreement)| it.1.beyond_chance();
            let best = abrupt.iter().max_by(|a, b| share(a).total_cmp(&share(b)));
            let Some(best) = best.filter(|best| share(best) >= 0.8 * purity) else {
                break;
            };
            purity = (share(&best) / best.1.within).min(1.0);
            for (other, _) in abrupt.iter().filter(|it| it.0 == best.0 || it.1.is_fixed()) {
                chosen.push(*other);
                groups = groups.split_by(&columns[*other].values);
            }
        }
        chosen[1..].sort_unstable();
        // Few groups may each be a kind of thing. Even sizes and two equal measurements speak against that.
        let is_measured = |&&column: &&usize| {
            columns[column].numbers().is_some() && columns[column].values.count() >= FEW_KEYS
        };
        let are_even =
            (groups.sizes.iter()).all(|&size| size as usize <= 2 * largest_unit(groups.rows()));
        let may_be_few = are_even && chosen.iter().filter(is_measured).count() > 1;
        let fewest = if may_be_few { FEW_KEYS } else { MANY_KEYS };
        (purity > 0.5 && groups.count() >= fewest).then_some(chosen)
    }
}
