//! The choice among the ways in which rows may be related.

use super::fixed;
use super::groups::Groups;
use super::hints::Hints;
use super::keys::{self, Verdict};
use super::link::Link;
use super::names::Named;
use super::near::Nearness;
use super::order::{self, Order};
use super::ranked::Ranked;
use super::signal::Signal;
use super::tuning::{CLEAR_Z, FEWEST_ROWS, LEAST_DESIGN_EFFECT};
use crate::logic::{Column, Meaning, Table};

/// What the columns and the outcomes show, before any model has been fitted.
#[derive(Default)]
pub(super) struct Signs {
    /// A link that holds whatever the errors turn out to be: it was given, or a column declares it.
    pub declared: Option<Link>,
    /// A link that is used instead if the errors bear it out.
    pub suspected: Option<Link>,
    /// Columns that are no features.
    pub keys: Vec<String>,
    /// A column that may be a key or a category.
    pub unclear: Option<String>,
    /// Whether no sorting explains the order of the rows.
    pub is_unsorted: bool,
}

struct Detector<'a> {
    table: &'a Table,
    columns: Vec<Ranked<'a>>,
    outcome: Ranked<'a>,
    signal: Signal,
}

/// A link, and the design effect that it gives the outcomes.
type Weighed = (Link, f64);

pub(super) fn signs(table: &Table, outcome: &Column, hints: &Hints) -> Signs {
    let declared = match (hints.group.clone(), hints.time.clone()) {
        (Some(key), Some(time)) => Some(Link::KeyInTime { key, time }),
        (Some(key), None) => Some(Link::Key(key)),
        (None, time) => time.map(|time| Link::Time(Some(time))),
    };
    let mut signs = Signs {
        declared,
        ..Signs::default()
    };
    signs.keys.extend(hints.group.clone());
    if !hints.independent && table.rows() >= FEWEST_ROWS {
        Detector::new(table, outcome).add_to(&mut signs, hints);
    }
    signs
        .keys
        .retain(|key| !hints.keep.contains(key) && !hints.ignore.contains(key));
    signs
}

impl<'a> Detector<'a> {
    fn new(table: &'a Table, outcome: &'a Column) -> Self {
        let outcome = Ranked::new(outcome, Meaning::Plain);
        Self {
            table,
            columns: Ranked::examined(table),
            signal: outcome.signal(),
            outcome,
        }
    }

    fn add_to(&self, signs: &mut Signs, hints: &Hints) {
        let (mut kept, mut keys, unclear) = self.keys(hints);
        if keys.iter().any(|(_, groups)| groups.come_together()) {
            // Beside a key, a number that counts the rows stands in for it.
            let counters = self
                .columns
                .iter()
                .filter(|it| it.labels_the_rows() && it.is_sorted());
            let counters = counters
                .filter(|it| it.named != Named::Time)
                .map(Ranked::name);
            signs.keys.extend(counters);
        }
        signs.keys.extend(keys.iter().map(|(key, _)| key.clone()));
        signs.keys.sort_by_key(|key| self.table.position(key));
        signs.keys.dedup();
        if signs.declared.is_some() {
            return;
        }
        if let Some((key, _)) = keys.pop() {
            signs.declared = Some(Link::Key(key));
            return;
        }
        let order = order::of(&self.columns, &self.outcome);
        signs.is_unsorted = order == Order::AsTheyCame;
        let mut times = self.columns.iter().filter(|it| order::is_time_of_row(it));
        let sorted_by = times.find(|time| time.is_sorted());
        signs.declared = sorted_by.map(|time| Link::Time(Some(time.name())));
        let in_time = match &signs.declared {
            Some(link) => self.weigh(link.clone()),
            None => self.in_time(order),
        };
        // A model can follow a trend so closely that its errors show no runs, and still fail beyond it.
        if let Some((link @ Link::Time(None), _)) = &in_time
            && order::is_a_series(&self.columns)
        {
            signs.declared = Some(link.clone());
        }
        // What a kept or an unclear key explains is no further sign.
        kept.extend(unclear.iter().cloned());
        let is_explained = |link: &Link| {
            let groups = link.groups(self.table);
            let within = |key: &Groups| groups.split_by(key).count() * 10 <= groups.count() * 11;
            kept.iter()
                .any(|(_, key)| within(key) && key.count() * 2 > groups.count())
        };
        let alike = self.alike().filter(|(link, _)| !is_explained(link));
        signs.suspected = match (alike, in_time) {
            // The rows of one thing often follow one another, and then they look like runs.
            (Some((link, effect)), Some((runs, of_runs)))
                if runs.time_column().is_none() && effect > of_runs / 2.0 =>
            {
                Some(link)
            }
            (_, Some((link, _))) | (Some((link, _)), None) => Some(link),
            (None, None) => None,
        };
        signs.unclear = unclear.into_iter().next_back().map(|(column, _)| column);
    }

    /// The keys that are to be kept, the other keys, and the unclear ones. The last of each makes
    /// the outcomes most alike.
    fn keys(&self, hints: &Hints) -> (Vec<Key>, Vec<Key>, Vec<Key>) {
        let judge = |column: &Ranked<'_>| {
            let (verdict, groups) = keys::judge(column, &self.columns, &self.signal)?;
            let effect = self.signal.within(&groups).design_effect;
            (!self.are_classes(&groups)).then(|| (effect, verdict, (column.name(), groups)))
        };
        let mut judged: Vec<_> = self.columns.iter().filter_map(judge).collect();
        judged.sort_by(|a, b| a.0.total_cmp(&b.0));
        let is_sure = |name: &String| Named::of(name) == Named::Key && !hints.keep.contains(name);
        if let Some((.., (_, sure))) = judged.iter().rfind(|(.., key)| is_sure(&key.0)).cloned() {
            judged.retain(|(.., other)| !self.is_met_by(other, &sure));
        }
        let (mut kept, mut keys, mut unclear) = (Vec::new(), Vec::new(), Vec::new());
        for (_, verdict, key) in judged {
            match verdict {
                _ if hints.keep.contains(&key.0) => kept.push(key),
                Verdict::Key => keys.push(key),
                Verdict::Unclear => unclear.push(key),
            }
        }
        (kept, keys, unclear)
    }

    /// Whether a column is what the units of a `sure` key meet in turn, as items or shops, and so
    /// a category. Those units must differ beyond what it explains.
    fn is_met_by(&self, (name, groups): &Key, sure: &Groups) -> bool {
        !matches!(Named::of(name), Named::Key | Named::Individual)
            && groups.cross(sure)
            && self.signal.beyond(groups).within(sure).z > CLEAR_Z
    }

    /// Runs along a column of times that the table is not sorted by, or along the table itself.
    fn in_time(&self, order: Order) -> Option<Weighed> {
        let times = self.columns.iter().filter(|it| order::is_time_of_row(it));
        let by_column = times.map(|time| Link::Time(Some(time.name())));
        let by_order = self
            .weigh(Link::Time(None))
            .and_then(|(link, effect)| match order {
                Order::AsTheyCame => Some((link, effect)),
                Order::SortedInRuns => Some((Link::Runs, effect)),
                Order::Sorted => None,
            });
        strongest(
            by_column
                .filter_map(|link| self.weigh(link))
                .chain(by_order),
        )
    }

    /// Rows that agree in their fixed columns, or are copies.
    fn alike(&self) -> Option<Weighed> {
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
        strongest(
            near.into_iter()
                .chain(agreeing)
                .filter_map(|link| self.weigh(link)),
        )
    }

    /// The link with its design effect, if it clearly makes outcomes alike, or their causes.
    fn weigh(&self, link: Link) -> Option<Weighed> {
        let scales = link.scales(self.table);
        if !link.is_by_stretches() && self.are_classes(&scales[0]) {
            return None;
        }
        let likenesses = scales.iter().map(|groups| self.signal.within(groups));
        let clear =
            likenesses.filter(|it| it.z > CLEAR_Z && it.design_effect > LEAST_DESIGN_EFFECT);
        let drifts =
            || link.is_by_stretches() && order::drifts(&self.columns, &self.signal, &scales[0]);
        let effect = clear.map(|it| it.design_effect).reduce(f64::max);
        let effect = effect.or_else(|| drifts().then_some(LEAST_DESIGN_EFFECT))?;
        Some((link, effect))
    }

    /// Whether a class has hardly more than one of these groups. Then they are what is to be learned.
    fn are_classes(&self, groups: &Groups) -> bool {
        self.outcome.numbers().is_none()
            && groups.count() < 2 * self.outcome.values.count()
            && groups.split_by(&self.outcome.values).count() * 2 < groups.rows()
            && self.signal.within(groups).correlation > 0.5
    }
}

/// A column's name, and the rows with equal cells in it.
type Key = (String, Groups);

fn strongest(links: impl Iterator<Item = Weighed>) -> Option<Weighed> {
    links.max_by(|a, b| a.1.total_cmp(&b.1))
}
