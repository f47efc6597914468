//! Whether a promised share of hits is kept.

use evidence_math::{Dispersion, Interval, Probability, Record, Risk};
use serde::Serialize;

use crate::detector::{Baseline, Detector};
use crate::tuning::{BASELINE_RENEWAL, LOOKS_AT_GROUPS};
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

/// A stretch of rows that is shown to fall short of a promise.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Breach {
    /// The row at which it most likely began.
    pub began_at: u64,
    /// The row at which it was established.
    pub detected_at: u64,
    /// The record from `began_at` on.
    pub since: Record,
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
    fall: Option<Breach>,
    /// The detector does not know groups, so there a fall must be borne out by the rows after it.
    probation: Option<Series>,
    falls: u64,
}

impl Audit {
    /// An audit of the promise that at least this share of rows are hits.
    pub fn new(promised: Probability, dependence: Dependence, risk: Risk) -> Self {
        let mut audit = Self {
            promised,
            dependence,
            risk,
            hits: Series::default(),
            scale: Scale::Binary,
            span: (0, 0),
            look_at: 0,
            shown_below_at: None,
            detector: Detector::default(),
            baseline: Baseline::UNKNOWN,
            fall: None,
            probation: None,
            falls: 0,
        };
        audit.baseline = audit.baseline_at(Dispersion::NONE);
        audit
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
        if let Some(probation) = &mut self.probation {
            probation.observe(hit.get(), group);
        }
        if let Some(fall) = &mut self.fall {
            fall.since.observe(hit.complement());
        }
        if let Some(onset) = (self.detector).settle(row, hit.complement(), self.baseline, self.risk)
            && self.fall.is_none_or(|fall| !self.is_short(fall.since))
        {
            self.fall = Some(Breach {
                began_at: onset.example,
                detected_at: row,
                since: onset.since,
            });
            self.falls += 1;
            self.probation = (self.dependence == Dependence::Groups).then(Series::default);
        }
        if count.is_multiple_of(BASELINE_RENEWAL) {
            let (mut baseline, mut detector) = (self.baseline, std::mem::take(&mut self.detector));
            let runs = (self.hits.runs(), Dispersion::NONE);
            detector.renew(&mut baseline, runs, |dispersion| {
                self.baseline_at(dispersion)
            });
            (self.baseline, self.detector) = (baseline, detector);
        }
        if count >= self.look_at {
            self.look();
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
    pub fn breach(&self) -> Option<Breach> {
        let fall = self
            .fall
            .filter(|fall| self.probation.is_none() && self.is_short(fall.since));
        let whole = self.hits.errors().mirror();
        // An early look may have been misled by a run that had not yet ended, so the test is repeated.
        let throughout = self.is_shown_below(&self.hits, self.risk).then(|| Breach {
            began_at: self.span.0,
            detected_at: self.shown_below_at.unwrap_or(self.span.1),
            since: whole,
        });
        match (fall, throughout) {
            (Some(fall), Some(throughout)) if throughout.detected_at < fall.began_at => {
                Some(throughout)
            }
            _ => fall.or(throughout),
        }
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
            span: self.span,
            ..Self::new(self.promised, self.dependence, self.risk)
        }
    }

    /// While it is undecided, about how many more rows, after these `rows`, until it is decided.
    pub fn rows_needed(&self, rows: u64) -> Option<u64> {
        let (estimate, level) = (self.estimate(), self.promised());
        let to_break = || estimate.rows_until_below(level, self.risk.split(2), rows);
        (estimate
            .rows_until_above(level, self.risk, rows)
            .or_else(to_break))
        .filter(|_| self.finding() == Finding::Undecided)
    }

    fn look(&mut self) {
        let is_below = self.is_shown_below(&self.hits, self.risk);
        self.shown_below_at = self
            .shown_below_at
            .or(Some(self.span.1))
            .filter(|_| is_below);
        if let Some(probation) = &self.probation
            && self.is_shown_below(probation, self.risk.share(self.falls))
            && let Some(fall) = &mut self.fall
        {
            (fall.detected_at, self.probation) = (self.span.1, None);
        }
    }

    /// The anytime test, at half of `risk`.
    fn is_shown_below(&self, hits: &Series, risk: Risk) -> bool {
        hits.values()
            .mean()
            .is_some_and(|share| share < self.promised())
            && (hits.estimate(self.scale, self.dependence, Dispersion::NONE))
                .proves_below(self.promised(), risk.split(2))
    }

    fn is_short(&self, record: Record) -> bool {
        record.hits() < self.promised() * record.trials()
    }

    fn baseline_at(&self, dispersion: Dispersion) -> Baseline {
        let mut baseline = match self.dependence {
            Dependence::Independent => Baseline::UNKNOWN,
            _ => Baseline::paced(self.hits.errors().mirror(), dispersion),
        };
        baseline.error_bound = self.promised.complement();
        baseline
    }
}
