//! How the rows of a table are related, found on a sample of them.

use serde::{Deserialize, Serialize};

use super::detect::{Detector, Suspicion};
use super::groups::{Groups, is_within_share};
use super::hints::Hints;
use super::keys::Key;
use super::link::Link;
use super::ranked::Ranked;
use super::signal::Signal;
use super::tuning::{
    CHARGED_SHARE, CLEAR_Z, FEWEST_ROWS, LEAST_DESIGN_EFFECT, PILOT_CORRELATION, SOME_Z,
    SURVEYED_PER_ROOT, SURVEYED_ROWS, VALIDATED_ROWS,
};
use super::{HintError, order};
use crate::logic::data::clock::{Clock, Horizon, HorizonError};
use crate::logic::learn::search::Guidance;
use crate::logic::{Column, Meaning, Table};

/// The share of a table's rows that is surveyed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::logic) struct Sampling(f64);

impl Sampling {
    pub const ALL: Self = Self(1.0);

    pub fn of(rows: u64) -> Self {
        let rows = rows.max(1) as f64;
        Self((SURVEYED_ROWS.max(SURVEYED_PER_ROOT * rows.sqrt()) / rows).min(1.0))
    }

    /// The larger share that a table in partitions is validated on.
    pub fn for_folds(rows: u64) -> Self {
        Self((VALIDATED_ROWS / rows.max(1) as f64).clamp(Self::of(rows).0, 1.0))
    }

    /// Whether the row at this place is in the sample. Partitions pick the rows that a table would.
    pub fn takes(self, place: u64) -> bool {
        is_within_share(place, self.0)
    }

    /// The design effect in the whole table, where a row has more others in its unit.
    pub fn whole_effect(self, in_sample: f64) -> f64 {
        1.0 + (in_sample - 1.0).max(0.0) / self.0
    }
}

/// How rows are related. It has no cell of any row.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::logic) struct Survey {
    pub(super) link: Option<Link>,
    /// A column of times that the rows do not follow, although new rows may all be later.
    pub(super) unclear_time: Option<Clock>,
    /// Whether no sorting explains the order of the rows.
    pub(super) is_unsorted: bool,
    /// Whether the user named the key or the time.
    pub(super) is_given: bool,
    /// The correlation within a unit that is assumed of errors too rare to show their own.
    pub assumed_correlation: f64,
    /// Whether the way in which the labels go with the columns changes in time.
    pub is_moving: bool,
    /// Columns that give the label away.
    pub leaks: Vec<String>,
    pub guidance: Guidance,
}

impl Survey {
    /// Surveys the rows of a `sample`, each of which has an `outcome`.
    ///
    /// The columns explain some of what a unit's outcomes have in common, and only the rest costs
    /// evidence. So `pilot` fits a model that is too cautious to learn any unit by heart, and gives
    /// its residuals, or nothing if it cannot.
    pub fn of(
        (sample, outcome): (&Table, &Column),
        sampling: Sampling,
        hints: &Hints,
        pilot: impl Fn(&Guidance) -> Option<Signal>,
    ) -> Result<Self, HintError> {
        let (given, detector) = (hints.link(sample)?, Detector::new(sample, outcome));
        let mut survey = Self {
            is_given: given.is_some(),
            link: given,
            guidance: Guidance {
                keys: Vec::from_iter(hints.group.clone()),
                keep: hints.keep.clone(),
                ignored: hints.ignore.clone(),
                ..Guidance::default()
            },
            ..Self::default()
        };
        let suspicions = match !hints.independent && sample.rows() >= FEWEST_ROWS {
            true => survey.read_columns(&detector),
            false => Vec::new(),
        };
        let is_open = |name: &String| !hints.keep.contains(name) && !hints.ignore.contains(name);
        survey.guidance.keys.retain(is_open);
        survey.guidance.serials.retain(is_open);
        let declared = survey
            .link
            .clone()
            .map(|link| Suspicion { link, sorted: None });
        for Suspicion { link, sorted } in declared.into_iter().chain(suspicions) {
            let scales = link.scales(sample);
            let unsorted = |signal: Signal| match &sorted {
                Some(blocks) => signal.beyond(blocks),
                None => signal,
            };
            let outcomes = unsorted(detector.signal.clone());
            let least = if matches!(link, Link::Key(_)) {
                PILOT_CORRELATION
            } else {
                0.0
            };
            let cautious = Guidance {
                design_effects: design_effects(sample, &scales, (&outcomes, least), Sampling::ALL),
                ..survey.guidance.clone()
            };
            let needs_a_fit = sorted.is_some() || !cautious.design_effects.is_empty();
            let residuals = needs_a_fit.then(|| pilot(&cautious)).flatten();
            let residuals = residuals.map_or(outcomes, unsorted);
            let is_time = matches!(link, Link::Time(_));
            let is_moving = is_time && order::drifts(&detector.columns, &residuals, &scales[0]);
            let err_together = scales.iter().map(|it| residuals.within(it)).any(|alike| {
                alike.z > CLEAR_Z
                    && sampling.whole_effect(alike.design_effect) > LEAST_DESIGN_EFFECT
            });
            if survey.link.is_some() || is_moving || !is_time && err_together {
                survey.guidance.design_effects =
                    design_effects(sample, &scales, (&residuals, 0.0), sampling);
                survey.assumed_correlation = match link.is_by_stretches() {
                    true => residuals.within(&scales[0]).correlation.clamp(0.0, 1.0),
                    false => 1.0,
                };
                (survey.link, survey.is_moving, survey.unclear_time) =
                    (Some(link), is_moving, None);
                break;
            }
        }
        survey.set_clock(hints.horizon)?;
        let Guidance { keys, serials, .. } = &survey.guidance;
        survey.leaks = detector.leaks(survey.link.as_ref());
        (survey.leaks).retain(|it| is_open(it) && !keys.contains(it) && !serials.contains(it));
        Ok(survey)
    }

    /// Gives the clock its `horizon`, and tells the search of it.
    fn set_clock(&mut self, horizon: Option<Horizon>) -> Result<(), HorizonError> {
        match &mut self.link {
            Some(Link::Time(clock)) => *clock = clock.clone().reaching(horizon)?,
            _ if horizon.is_some() => return Err(HorizonError::NoTime),
            _ => {}
        }
        self.guidance.clock = self.link.as_ref().and_then(Link::clock).cloned();
        Ok(())
    }

    /// Takes the link that the columns declare, and the columns that are no features. Where there
    /// is no such link, it gives those that the errors may bear out.
    fn read_columns(&mut self, detector: &Detector<'_>) -> Vec<Suspicion> {
        let guidance = &mut self.guidance;
        let is_kept = |key: &Key<'_>| guidance.keep.contains(&key.column.name());
        let (kept, keys): (Vec<_>, Vec<_>) = detector.keys().into_iter().partition(is_kept);
        let named = keys.iter().filter(|key| key.is_named());
        guidance.keys.extend(named.map(|key| key.column.name()));
        let time = detector.time();
        // Later rows have as many new keys as the rows to come will, so a time settles an unclear one.
        let key = keys
            .last()
            .filter(|key| self.link.is_none() && (key.is_sure || time.is_none()));
        if let Some(key) = key {
            // A table may have both the number and the name of each state. The name reads better.
            let is_same = |it: &&Ranked<'_>| {
                it.could_be_a_code()
                    && it.values.is_same_division(&key.column.values)
                    && (it.numbers().is_none()
                        || keys.iter().any(|key| std::ptr::eq(key.column, *it)))
            };
            let same = Vec::from_iter(detector.columns.iter().filter(is_same));
            let text = same
                .iter()
                .find(|it| !key.is_sure && it.numbers().is_none());
            let name = text.unwrap_or(&key.column).name();
            guidance.keys.extend(same.iter().map(|it| it.name()));
            guidance.last_key = (!key.is_sure).then(|| name.clone());
            self.link = Some(Link::Key(name));
        }
        self.link = self.link.take().or(time);
        let serials = detector.columns.iter().filter(|it| it.is_a_serial());
        let time = self.link.as_ref().and_then(|link| link.clock()?.column());
        let is_spared = |name: &String| time == Some(name) || detector.columns.len() == 1;
        guidance.serials = serials
            .map(Ranked::name)
            .filter(|it| !is_spared(it))
            .collect();
        if self.link.is_some() {
            return Vec::new();
        }
        self.unclear_time = detector.shuffled_time();
        let blocks = detector.sorted_blocks(|_| true);
        self.is_unsorted = blocks.count() == 1;
        detector.suspicions(&kept, blocks)
    }

    /// The survey of rows that are known to be in the order of time.
    pub fn in_order(table: &Table, outcome: &Column) -> Self {
        let link = Link::Time(Clock::of_stream(table.rows()));
        let outcome = Ranked::new(outcome, Meaning::Plain).signal();
        let alike = outcome.within(&link.groups(table));
        Self {
            assumed_correlation: alike.correlation.clamp(0.0, 1.0),
            link: Some(link),
            ..Self::default()
        }
    }

    /// The column that puts the units in the order of time.
    pub fn time_column(&self) -> Option<&str> {
        self.link.as_ref()?.clock()?.column()
    }
}

/// What a condition on each column is charged, where it is above 1. With m rows to a unit, Moulton's
/// factor is 1 + (m − 1)·ρₓ·ρₑ, where ρₓ and ρₑ are the correlations of the column and of the residuals
/// within a unit. Here ρₓ is squared, because an effect that also shows within units is seldom chance.
/// ρₑ is taken to be at least `least`.
fn design_effects(
    table: &Table,
    scales: &[Groups],
    (residuals, least): (&Signal, f64),
    sampling: Sampling,
) -> Vec<(String, f64)> {
    let excess = |groups: &Groups| {
        let alike = residuals.within(groups);
        let seen = if alike.z > SOME_Z {
            alike.design_effect - 1.0
        } else {
            0.0
        };
        seen.max(least * groups.pairs() / groups.rows() as f64)
    };
    let alike = scales.iter().map(|groups| (groups, excess(groups)));
    let alike = Vec::from_iter(alike.filter(|(_, excess)| *excess > 0.0));
    if alike.is_empty() {
        return Vec::new();
    }
    let effect = |column: &Column| {
        let signal = Ranked::new(column, Meaning::Plain).signal();
        let effects = alike.iter().map(|(groups, excess)| {
            let fixedness = signal.within(groups).correlation.clamp(0.0, 1.0);
            1.0 + CHARGED_SHARE * excess * fixedness.powi(2)
        });
        let effect = sampling.whole_effect(effects.fold(1.0, f64::max));
        (effect > 1.0).then(|| (column.name.clone(), effect))
    };
    table.columns().iter().filter_map(effect).collect()
}
