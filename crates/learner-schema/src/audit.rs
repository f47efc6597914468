//! Whether a promised share of hits is kept.

use evidence_math::{Dispersion, Interval, Probability, Record, Risk, Runs};
use serde::Serialize;

use crate::detector::{Baseline, Decline, Detector};
use crate::tuning::{BASELINE_RENEWAL, LOOKS_AT_GROUPS, STAKES};
use crate::{Dependence, Estimate, Group, Scale, Series};

/// Where a promise stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Finding {
    /// The share of hits is shown to be above the promised one.
    Holds,
    /// It is shown to be below, over all rows or since some row.
    Broken,
    /// Neither is shown yet.
    Undecided,
}

/// Tests a promise that at least some share of rows are hits, as the rows come. A row may be part of
/// a hit, so the promise can be of any mean from 0 to 1.
///
/// If the share never falls below the promised one, the chance that the promise is ever found
/// broken is at most the risk. Half of that is for a test of all the rows together, and half for a
/// detector of a fall at any row, which a long good record cannot hide.
///
/// ```
/// use learner_schema::{Audit, Dependence, Finding, Probability, Risk};
///
/// let mut audit = Audit::new(Probability::new(0.85)?, Dependence::Runs, Risk::default());
/// (1..=5000).for_each(|row| audit.observe(row, row % 10 != 0, None));
/// assert_eq!(audit.finding(), Finding::Holds);
/// (5001..=5300).for_each(|row| audit.observe(row, row % 2 != 0, None));
/// assert_eq!(audit.finding(), Finding::Broken);
/// assert!(audit.breach().is_some_and(|breach| breach.began_at.abs_diff(5000) < 10));
/// # Ok::<(), evidence_math::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Audit {
    promised: Probability,
    dependence: Dependence,
    risk: Risk,
    hits: Series,
    scale: Scale,
    /// The first row and the latest.
    span: (u64, u64),
    look_at: u64,
    /// The first of the looks in a row that have shown all the rows to be below the promise.
    shown_below_at: Option<u64>,
    detector: Detector,
    baseline: Baseline,
    /// The latest fall that the detector found.
    fall: Option<Fall>,
    /// For each of [`STAKES`], the logarithm of its wealth, and the factor since that was taken.
    wealth: [(f64, f64); STAKES.len()],
}

#[derive(Clone, Debug)]
struct Fall {
    breach: Decline,
    /// The dispersion before it.
    before: Dispersion,
    /// The rows since it was found.
    after: Runs,
}

impl Audit {
    /// An audit of the promise that at least this share of rows are hits.
    pub fn new(promised: Probability, dependence: Dependence, risk: Risk) -> Self {
        Self {
            promised,
            dependence,
            risk,
            hits: Series::default(),
            scale: Scale::Binary,
            span: (0, 0),
            look_at: 0,
            shown_below_at: None,
            detector: Detector::default(),
            baseline: baseline(promised, dependence, Record::EMPTY, Dispersion::NONE),
            fall: None,
            wealth: [(0.0, 1.0); STAKES.len()],
        }
    }

    /// Adds a row, which has this number among all rows and may belong to a group.
    #[inline]
    pub fn observe(&mut self, row: u64, hit: impl Into<Probability>, group: Option<Group>) {
        let hit: Probability = hit.into();
        if hit != Probability::ZERO && hit != Probability::ONE {
            self.scale = Scale::Within(Interval::UNIT);
        }
        self.hits.observe(hit.get(), group);
        let count = self.hits.count();
        self.span = (if count == 1 { row } else { self.span.0 }, row);
        if let Some(fall) = &mut self.fall {
            fall.breach.since.observe(hit.complement());
            fall.after.observe(hit.get());
        }
        if let Some(breach) =
            (self.detector).settle(row, hit.complement(), self.baseline, self.risk)
            && self.fall.as_ref().is_none_or(|fall| !self.stands(fall))
        {
            self.fall = Some(Fall {
                breach,
                before: self.baseline.dispersion,
                after: Runs::default(),
            });
        }
        let shortfall = (self.promised() - hit.get()) / (1.0 - self.promised()).max(f64::EPSILON);
        for ((_, factor), stake) in self.wealth.iter_mut().zip(STAKES) {
            *factor *= 1.0 + stake * shortfall;
        }
        if count.is_multiple_of(BASELINE_RENEWAL) {
            self.wealth = self.wealth.map(|(log, factor)| (log + factor.ln(), 1.0));
            let errors = self.hits.errors().mirror();
            let now = |dispersion| baseline(self.promised, self.dependence, errors, dispersion);
            let runs = (self.hits.runs(), Dispersion::NONE);
            self.detector.renew(&mut self.baseline, runs, now);
        }
        if count >= self.look_at {
            let first = self.shown_below_at.unwrap_or(row);
            self.shown_below_at = self.is_short_throughout().then_some(first);
            self.look_at = count + count / LOOKS_AT_GROUPS;
        }
    }

    /// The share that was promised.
    pub fn promised(&self) -> f64 {
        self.promised.get()
    }

    /// The rows so far, as ones for hits and zeros for misses.
    pub fn hits(&self) -> &Series {
        &self.hits
    }

    /// What all the rows show about the share of hits.
    pub fn estimate(&self) -> Estimate {
        (self.hits).estimate(self.scale, self.dependence, Dispersion::NONE)
    }

    /// Where the promise stands. A fall no longer counts once the rows since have made up for it.
    pub fn finding(&self) -> Finding {
        if self.breach().is_some() {
            Finding::Broken
        } else if self.estimate().proves_above(self.promised(), self.risk) {
            Finding::Holds
        } else {
            Finding::Undecided
        }
    }

    /// The rows that break the promise, if it is broken.
    pub fn breach(&self) -> Option<Decline> {
        let fall = (self.fall.as_ref()).filter(|fall| self.stands(fall));
        let fall = fall.map(|fall| fall.breach);
        // An early look may have been misled by a run that had not yet ended, so the test is repeated.
        let throughout = self.is_short_throughout().then(|| Decline {
            began_at: self.span.0,
            detected_at: self.shown_below_at.unwrap_or(self.span.1),
            since: self.hits.errors().mirror(),
        });
        let came_first = |all: &Decline| fall.is_none_or(|fall| all.detected_at < fall.began_at);
        throughout.filter(came_first).or(fall)
    }

    /// The same audit of rows whose order means nothing, such as those of a file that is sorted by
    /// its labels. It looks only at all the rows together, and sees no runs in them.
    #[must_use]
    pub fn unordered(&self) -> Self {
        let mut audit = self.as_a_whole();
        if audit.dependence == Dependence::Runs {
            audit.dependence = Dependence::Independent;
        }
        audit
    }

    /// The same audit without its search for a fall. Runs still count.
    #[must_use]
    pub fn as_a_whole(&self) -> Self {
        Self {
            hits: self.hits.clone(),
            scale: self.scale,
            wealth: self.wealth,
            span: self.span,
            ..Self::new(self.promised, self.dependence, self.risk)
        }
    }

    /// While it is undecided, about how many more rows, after these `rows`, until it is decided.
    pub fn rows_needed(&self, rows: u64) -> Option<u64> {
        let (estimate, level) = (self.estimate(), self.promised());
        let to_break = || estimate.rows_until_below(level, self.risk.split(2), rows);
        let to_hold = estimate.rows_until_above(level, self.risk, rows);
        (to_hold.or_else(to_break)).filter(|_| self.finding() == Finding::Undecided)
    }

    /// The anytime test of all the rows, at half of the risk. An [`Estimate`] of parts of hits knows
    /// only a floor under its bets, which is far too low for large stakes. So those are followed
    /// exactly, and share the risk with it as equals.
    fn is_short_throughout(&self) -> bool {
        let (risk, estimate) = (self.risk.split(2), self.estimate());
        if self.scale == Scale::Binary || self.dependence == Dependence::Groups {
            return estimate.proves_below(self.promised(), risk);
        }
        let weight = estimate.trials() / self.hits.count() as f64;
        let wealth = (self.wealth).map(|(log, factor)| ((log + factor.ln()) * weight).exp());
        let each = risk.split(STAKES.len() as u64 + 1);
        wealth.iter().sum::<f64>() * each.get() >= 1.0
            || estimate.proves_below(self.promised(), each)
    }

    /// Whether the rows since a fall began are still too far below the promise for chance. The
    /// detector knows no groups, and cannot tell a fall from a first long run, as later rows can.
    fn stands(&self, fall: &Fall) -> bool {
        let (since, promised) = (fall.breach.since, self.promised());
        let dispersion = match self.dependence {
            Dependence::Independent => 1.0,
            Dependence::Runs => fall.before.max(fall.after.short_dispersion()).get(),
            Dependence::Groups => self.hits.count() as f64 / self.estimate().trials(),
        };
        let seen = self.hits.values().variance().unwrap_or(0.0);
        let variance = seen.min(promised * (1.0 - promised));
        let chance =
            (-2.0 * self.risk.split(2).ln() * variance * dispersion * since.trials()).sqrt();
        promised * since.trials() - since.hits() > chance
    }
}

/// The baseline of a detector of falls below the `promised` share, after a record of `errors`.
fn baseline(
    promised: Probability,
    dependence: Dependence,
    errors: Record,
    runs: Dispersion,
) -> Baseline {
    let mut baseline = match dependence {
        Dependence::Independent => Baseline::UNKNOWN,
        _ => Baseline::paced(errors, runs),
    };
    baseline.error_bound = promised.complement();
    baseline
}
