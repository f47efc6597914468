//! One promised figure, followed as the rows come: the accuracy, the skill or the mean error.
//!
//! Each is mapped onto a mean from 0 to 1, so that one [`Audit`] tests them all.

use evidence_math::{Probability, Risk};
use learner_schema::{Audit, Caution, Dependence, Finding, FixedSample, Group, Score};
use serde::Serialize;

use super::history::{History, Period};
use super::order::Sorting;
use super::tuning::{CHARTED_PERIODS, FAR_OFF, FAR_OFF_SKILL, MOST_ERROR, RECENT_PART};
use crate::logic::trust::segments::Metric;
use crate::logic::trust::tuning::MOST_GAIN;

/// How one figure stands against its promise.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Standing {
    /// What was promised.
    pub metric: Metric,
    /// The least accuracy, coverage or skill, or the greatest mean error.
    pub promised: Option<f64>,
    /// The figure over all rows.
    pub value: Option<f64>,
    /// Where the promise stands.
    pub verdict: Finding,
    /// The rows that broke it or, while that cannot be shown, that are far from keeping it.
    pub shortfall: Option<Shortfall>,
    /// While it is undecided, about how many more rows it takes.
    pub rows_needed: Option<u64>,
    /// The figure in each of some periods, with the period's last row.
    pub history: Vec<(u64, f64)>,
}

impl Standing {
    /// Whether it keeps the whole promise from holding. Skill is promised to catch a ruined model,
    /// so it is enough that it has been as promised so far.
    pub(super) fn is_open(&self) -> bool {
        let is_kept = self.metric == Metric::Skill && self.value >= self.promised;
        self.promised.is_some()
            && self.verdict != Finding::Holds
            && (!is_kept || self.shortfall.is_some())
    }
}

/// The latest rows, which fall short of a promise.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Shortfall {
    /// The row at which they begin, or `None` if they are all the rows.
    pub began_at: Option<u64>,
    /// The row at which the promise was shown to be broken. `None` if it is not.
    pub detected_at: Option<u64>,
    /// Their figure.
    pub value: f64,
}

#[derive(Clone, Debug)]
pub(super) struct Tracked {
    pub metric: Metric,
    pub promised: Option<f64>,
    pub audit: Audit,
    history: History,
    /// Whether rows are in groups, so that the latest may be only a few of those.
    is_in_groups: bool,
    risk: Risk,
}

impl Tracked {
    /// One of so many `promises`. Any of them can break the whole, so they share the `risk` of that.
    /// All must hold for the whole to hold, so each test of that has the whole risk.
    pub fn new(
        metric: Metric,
        promised: Option<f64>,
        dependence: Dependence,
        (risk, promises): (Risk, u64),
    ) -> Self {
        let level = promised.map_or(Probability::ZERO, |it| as_hit(metric, it, it, 1.0));
        Self {
            metric,
            promised,
            audit: Audit::new(level, dependence, risk.split(promises)),
            history: History::default(),
            is_in_groups: dependence == Dependence::Groups,
            risk,
        }
    }

    /// Adds a row. The figure is the total of the rows' `sum` over that of their `base`.
    #[inline]
    pub fn observe(&mut self, row: u64, sum: f64, base: f64, group: Option<Group>) {
        let hit = as_hit(self.metric, self.promised.unwrap_or(1.0), sum, base);
        self.audit.observe(row, hit, group);
        self.history.observe(row, sum, base);
    }

    /// How it stands after so many `rows`, labelled or not.
    pub fn standing(&self, sorting: Sorting, rows: u64) -> Standing {
        let (audit, periods) = (sorting.apply(&self.audit), &self.history.periods);
        let broken = audit.breach().and_then(|breach| {
            let start = periods.partition_point(|period| period.last_row < breach.began_at);
            let is_throughout = breach.began_at <= periods.first()?.first_row;
            Some(Shortfall {
                began_at: (!is_throughout).then_some(breach.began_at),
                detected_at: Some(breach.detected_at),
                value: Period::of(&periods[start..]).figure()?,
            })
        });
        let recent = periods.len() - periods.len().div_ceil(RECENT_PART);
        let has_recent = sorting == Sorting::InTime && !self.is_in_groups;
        let lately = || self.far_off(has_recent.then_some(recent)?);
        let shortfall = broken.or_else(lately).or_else(|| self.far_off(0));
        let charted = periods.chunks(periods.len().div_ceil(CHARTED_PERIODS).max(1));
        let point = |period: Period| Some((period.last_row, period.figure()?));
        let is_shown = audit.estimate().proves_above(audit.promised(), self.risk);
        Standing {
            metric: self.metric,
            promised: self.promised,
            value: Period::of(periods).figure(),
            verdict: match (self.promised, shortfall) {
                (Some(_), _) if broken.is_some() => Finding::Broken,
                (Some(_), None) if is_shown => Finding::Holds,
                _ => Finding::Undecided,
            },
            shortfall: self.promised.and(shortfall),
            rows_needed: (self.promised.filter(|_| !is_shown))
                .and_then(|_| audit.rows_needed(rows)),
            history: charted.map(Period::of).filter_map(point).collect(),
        }
    }

    /// The periods from `start` on, if they are far on the wrong side of the promise, and would
    /// break it if they did not err together.
    fn far_off(&self, start: usize) -> Option<Shortfall> {
        let (periods, promised) = (&self.history.periods[start..], self.promised?);
        let (all, harm) = (Period::of(periods), self.metric.harm());
        let limit = match self.metric {
            Metric::MeanError => FAR_OFF * promised,
            Metric::Accuracy => 1.0 - FAR_OFF * (1.0 - promised),
            Metric::Skill => (promised - FAR_OFF_SKILL).min(0.0),
            _ => return None,
        };
        let value = all.figure().filter(|value| harm * (value - limit) > 0.0)?;
        let excess =
            |(unit, it): (u32, &Period)| Score::new(unit, harm * (it.sum - promised * it.base));
        let excesses = FixedSample::of_amounts((0..).zip(periods).map(excess));
        (excesses.at_least(Caution::at(self.risk.split(2))) > 0.0).then_some(Shortfall {
            began_at: (start > 0).then_some(all.first_row),
            detected_at: None,
            value,
        })
    }
}

/// A row as part of a hit. The promise is kept if the mean of those is at least that of a row
/// which is exactly as `promised`.
#[inline]
fn as_hit(metric: Metric, promised: f64, sum: f64, base: f64) -> Probability {
    let hit = match metric {
        // An error that is cut off can only speak for the model.
        Metric::MeanError => 1.0 - sum / (MOST_ERROR * promised),
        Metric::Skill => (1.0 + promised + (sum - promised * base) / MOST_GAIN) / 2.0,
        _ => sum,
    };
    Probability::new(hit.clamp(0.0, 1.0)).unwrap_or_default()
}
