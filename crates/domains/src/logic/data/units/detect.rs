//! The choice among the ways in which rows may be related.
//!
//! In turn: what the user says, a sure key, a time that the rows follow, a key that may be a
//! category, and last what only the errors of a model can bear out, such as copies and runs.

use super::groups::Groups;
use super::keys::{self, Key};
use super::leaks;
use super::link::Link;
use super::near::Nearness;
use super::ranked::Ranked;
use super::signal::Signal;
use super::tuning::{BLOCKS_A_PART, CLEAR_Z, FEWEST_BLOCKS, LEAST_DESIGN_EFFECT, STRETCHES};
use super::{fixed, order};
use crate::logic::data::clock::Clock;
use crate::logic::{Column, Meaning, Table};

/// What the columns and the outcomes of a table show, before any model has been fitted.
pub(super) struct Detector<'a> {
    table: &'a Table,
    pub columns: Vec<Ranked<'a>>,
    outcome: Ranked<'a>,
    pub signal: Signal,
}

/// A link that holds only if a model's errors are alike within its units.
pub(super) struct Suspicion {
    pub link: Link,
    /// Rows that are alike because the table is sorted. That likeness does not count.
    pub sorted: Option<Groups>,
}

impl<'a> Detector<'a> {
    pub fn new(table: &'a Table, outcome: &'a Column) -> Self {
        let outcome = Ranked::new(outcome, Meaning::Plain);
        Self {
            table,
            columns: Ranked::examined(table),
            signal: outcome.signal(),
            outcome,
        }
    }

    /// The keys, of which the last is the one to make units.
    pub fn keys(&self) -> Vec<Key<'_>> {
        let mut keys = keys::find(&self.columns, &self.signal);
        keys.retain(|key| !self.are_classes(&key.groups));
        keys
    }

    /// The time that the rows follow: a column, or the order of a table of series.
    pub fn time(&self) -> Option<Link> {
        if let Some(clock) = Clock::find(self.table) {
            return Some(Link::Time(clock));
        }
        // A total that only grows, such as a population, sorts a series. A category does not.
        let has_few_values = |it: &Ranked<'_>| 2 * it.values.count() <= it.values.rows();
        let is_a_series = order::is_a_series(self.columns.iter().chain([&self.outcome]))
            && self.sorted_blocks(has_few_values).count() == 1
            && self.effect(&Link::Time(Clock::of_rows())).is_some();
        is_a_series.then_some(Link::Time(Clock::of_rows()))
    }

    /// A column of times that the rows do not follow, but along which their outcomes change.
    pub fn shuffled_time(&self) -> Option<Clock> {
        Clock::all_dates(self.table).find(|time| self.effect(&Link::Time(time.clone())).is_some())
    }

    /// What may relate the rows besides the keys that are `kept` as features, the likeliest first.
    /// Sorting has made these `blocks`.
    pub fn suspicions(&self, kept: &[Key<'_>], blocks: Groups) -> Vec<Suspicion> {
        let is_new = |(link, _): &(Link, f64)| {
            let groups = link.groups(self.table);
            let within = |key: &Groups| groups.split_by(key).count() * 10 <= groups.count() * 11;
            !kept
                .iter()
                .any(|key| within(&key.groups) && key.groups.count() * 2 > groups.count())
        };
        let by_runs = Link::Runs((BLOCKS_A_PART * blocks.count()).clamp(FEWEST_BLOCKS, STRETCHES));
        let (alike, runs) = (self.alike().filter(is_new), self.effect(&by_runs));
        // The rows of one thing often follow one another, and then they look like runs.
        let runs_lead = alike
            .as_ref()
            .zip(runs)
            .is_some_and(|(alike, runs)| alike.1 < runs / 2.0);
        let mut all = Vec::from_iter(alike.map(|(link, _)| Suspicion { link, sorted: None }));
        let stretches = Link::Runs(STRETCHES).groups(self.table);
        if runs.is_some() {
            all.push(Suspicion {
                link: by_runs,
                sorted: Some(blocks),
            });
        } else if blocks.count() == 1 && order::drifts(&self.columns, &self.signal, &stretches) {
            all.push(Suspicion {
                link: Link::Time(Clock::of_rows()),
                sorted: None,
            });
        }
        all.rotate_left(usize::from(runs_lead));
        all
    }

    /// The columns that give the outcome away, among rows that have this `link`.
    pub fn leaks(&self, link: Option<&Link>) -> Vec<String> {
        // In time, any two amounts that both grow go together.
        if self.columns.len() < 2
            || self.outcome.numbers().is_some() && matches!(link, Some(Link::Time(_)))
        {
            return Vec::new();
        }
        let units = link
            .filter(|it| !it.is_by_stretches())
            .map(|it| it.groups(self.table));
        let outcome = (&self.outcome, &self.signal);
        let leaks = self
            .columns
            .iter()
            .filter(|it| leaks::gives_away(it, outcome, units.as_ref()));
        leaks.map(Ranked::name).collect()
    }

    /// The rows that are alike in the columns that sort the table, of those that `counts`.
    pub fn sorted_blocks(&self, counts: impl Fn(&Ranked<'_>) -> bool) -> Groups {
        let features = self.columns.iter().filter(|it| !it.labels_the_rows());
        let columns = features.chain([&self.outcome]).filter(|it| counts(it));
        order::sorted_blocks(&Vec::from_iter(columns), self.table.rows())
    }

    /// Rows that agree in their fixed columns, or are copies, with their design effect.
    fn alike(&self) -> Option<(Link, f64)> {
        let link = |set: Vec<usize>| {
            let names: Vec<String> = set.iter().map(|&it| self.columns[it].name()).collect();
            let groups = Link::Agreeing(names.clone()).groups(self.table);
            let mut others = self.columns.iter().filter(|it| !it.labels_the_rows());
            match others.all(|it| groups.split_by(&it.values).count() == groups.count()) {
                true => Link::Copies(names),
                false => Link::Agreeing(names),
            }
        };
        let agreeing = fixed::candidates(&self.columns).into_iter().map(link);
        let near = Nearness::find(self.table, &self.columns).map(Link::Near);
        let links = near.into_iter().chain(agreeing);
        let links = links.filter(|link| !self.are_classes(&link.groups(self.table)));
        let weighed = links.filter_map(|link| self.effect(&link).map(|effect| (link, effect)));
        weighed.max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The design effect of a link, if it clearly makes outcomes alike.
    fn effect(&self, link: &Link) -> Option<f64> {
        let scales = link.scales(self.table);
        let alike = scales.iter().map(|groups| self.signal.within(groups));
        let clear = alike.filter(|it| it.z > CLEAR_Z && it.design_effect > LEAST_DESIGN_EFFECT);
        clear.map(|it| it.design_effect).reduce(f64::max)
    }

    /// Whether a class has hardly more than one of these groups. Then they are what is to be learned.
    fn are_classes(&self, groups: &Groups) -> bool {
        self.outcome.numbers().is_none()
            && groups.count() < 2 * self.outcome.values.count()
            && groups.split_by(&self.outcome.values).count() * 2 < groups.rows()
            && self.signal.within(groups).correlation > 0.5
    }
}
