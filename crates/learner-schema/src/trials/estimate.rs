//! What independent trials show about a mean, and about the gap between two means.

use evidence_math::{
    Bits, BoundedMean, Interval, Probability, Record, Risk, greatest_proven, trials_until,
};

use super::fixed::OneLook;
use super::tuning::{MOST_ROWS, SEARCH_STEPS};

/// The evidence about one mean. Every test and bound holds however often it is asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Estimate {
    /// The share of hits in a record.
    Share(Record),
    /// The mean of bounded values.
    Mean(BoundedMean),
}

impl Estimate {
    /// The mean so far, if there was a trial.
    pub fn mean(&self) -> Option<f64> {
        match self {
            Self::Share(record) => record.mirror().error_rate().map(Probability::get),
            Self::Mean(mean) => mean.values().mean(),
        }
    }

    /// The independent trials that it rests on.
    pub fn trials(&self) -> f64 {
        match self {
            Self::Share(record) => record.trials(),
            Self::Mean(mean) => mean.values().count(),
        }
    }

    /// Where the mean can lie.
    pub fn range(&self) -> Interval {
        match self {
            Self::Share(_) => Interval::UNIT,
            Self::Mean(mean) => mean.range(),
        }
    }

    /// The lower bound.
    pub fn at_least(&self, risk: Risk) -> f64 {
        match self {
            Self::Share(record) => record.anytime_upper(risk).reliability.get(),
            Self::Mean(mean) => mean.anytime_lower(risk),
        }
    }

    /// The upper bound.
    pub fn at_most(&self, risk: Risk) -> f64 {
        match self {
            Self::Share(record) => record.anytime_lower(risk).reliability.get(),
            Self::Mean(mean) => mean.anytime_upper(risk),
        }
    }

    /// The same trials as a finished sample. Its bounds are closer, and hold only if the number of
    /// rows did not depend on what they showed.
    pub fn once(&self) -> OneLook {
        let (mean, range) = (self.mean().unwrap_or(self.range().low()), self.range());
        match self {
            Self::Share(_) => OneLook::of_share(mean, self.trials()),
            Self::Mean(bounded) => {
                let variance = bounded.values().variance().unwrap_or(0.0);
                OneLook::of_mean(mean, variance, self.trials(), (range.low(), range.high()))
            }
        }
    }

    /// Whether the mean is shown to be above `level`.
    pub fn proves_above(&self, level: f64, risk: Risk) -> bool {
        match self {
            Self::Share(record) => record.proves_below(error_at(level), risk),
            Self::Mean(mean) => mean.proves_above(level, risk),
        }
    }

    /// Whether the mean is shown to be below `level`.
    pub fn proves_below(&self, level: f64, risk: Risk) -> bool {
        match self {
            Self::Share(record) => record.proves_above(error_at(level), risk),
            Self::Mean(mean) => mean.proves_below(level, risk),
        }
    }

    /// About how many more rows, after the `rows` that brought it, until the mean is shown to be
    /// above `level`. `None` if it is not on course for that, or already there.
    pub fn rows_until_above(&self, level: f64, risk: Risk, rows: u64) -> Option<u64> {
        self.mean().filter(|&mean| mean > level)?;
        rows_until(rows, |by| self.projected(by).proves_above(level, risk))
    }

    /// The same, until it is shown to be below `level`.
    pub fn rows_until_below(&self, level: f64, risk: Risk, rows: u64) -> Option<u64> {
        self.mean().filter(|&mean| mean < level)?;
        rows_until(rows, |by| self.projected(by).proves_below(level, risk))
    }

    /// As if there were `factor` times as many trials of the same kind.
    fn projected(self, factor: f64) -> Self {
        match self {
            Self::Share(record) => {
                let longer = Record::new(record.trials() * factor, record.errors() * factor);
                Self::Share(longer.unwrap_or(record))
            }
            Self::Mean(mean) => Self::Mean(mean.projected(factor)),
        }
    }

    fn evidence_above(&self, level: f64) -> Bits {
        match self {
            Self::Share(record) => record.evidence_below(error_at(level)),
            Self::Mean(mean) => mean.evidence_above(level),
        }
    }

    fn evidence_below(&self, level: f64) -> Bits {
        match self {
            Self::Share(record) => record.evidence_above(error_at(level)),
            Self::Mean(mean) => mean.mirror().evidence_above(-level),
        }
    }

    /// The standard error, as if one more value had come from the far end of the range.
    fn standard_error(&self) -> f64 {
        let variance = match self {
            Self::Share(_) => self.mean().map(|share| share * (1.0 - share)),
            Self::Mean(mean) => mean.values().variance(),
        };
        let unseen = self.range().width().powi(2) / self.trials();
        ((variance.unwrap_or(0.0) + unseen) / self.trials()).sqrt()
    }
}

fn error_at(share: f64) -> Probability {
    Probability::new((1.0 - share).clamp(0.0, 1.0)).unwrap_or_default()
}

/// The further rows after which there are `enough`, which is told by what factor they have grown.
fn rows_until(rows: u64, enough: impl Fn(f64) -> bool) -> Option<u64> {
    let more = trials_until(rows as f64, |more| enough(1.0 + more / rows as f64))?;
    (1..MOST_ROWS).contains(&more).then_some(more)
}

/// The first mean less the second, where the two rest on different rows.
///
/// If the gap is at most g, some level t has the first mean at most t + g and the second at least
/// t. The evidence against each is a fair bet, and so is their product, since they share no rows.
/// The least such product, over all t, is therefore evidence against the gap.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gap(pub(crate) Estimate, pub(crate) Estimate);

impl Gap {
    pub(crate) fn mean(&self) -> Option<f64> {
        Some(self.0.mean()? - self.1.mean()?)
    }

    pub(crate) fn range(&self) -> Interval {
        self.0.range().minus(self.1.range())
    }

    pub(crate) fn proves_above(&self, gap: f64, risk: Risk) -> bool {
        let (Some(first), Some(second)) = (self.0.mean(), self.1.mean()) else {
            return false;
        };
        let errors = [self.0, self.1].map(|arm| arm.standard_error());
        if first - second - gap <= errors[0].hypot(errors[1]) {
            return false;
        }
        // Levels further out are refuted by one arm alone, from its other side.
        let mut low = (second - 4.0 * errors[1]).max(self.1.range().low());
        let mut high = (first + 4.0 * errors[0]).min(self.0.range().high()) - gap;
        let evidence = |level| self.0.evidence_above(level + gap) + self.1.evidence_below(level);
        (0..SEARCH_STEPS).all(|_| {
            let levels = [2.0, 3.0].map(|fifths| low + (high - low) * fifths / 5.0);
            let [left, right] = levels.map(evidence);
            if left < right {
                high = levels[1];
            } else {
                low = levels[0];
            }
            left.min(right) >= risk.bits()
        })
    }

    pub(crate) fn at_least(&self, risk: Risk) -> f64 {
        let low = self.range().low();
        let gaps = low..self.mean().unwrap_or(low);
        greatest_proven(gaps, SEARCH_STEPS, |gap| self.proves_above(gap, risk))
    }

    /// The lower bound for two finished samples, by Newcombe's sum of squares of their own margins.
    pub(crate) fn at_least_once(&self, risk: Risk) -> f64 {
        let (Some(first), Some(second)) = (self.0.mean(), self.1.mean()) else {
            return self.range().low();
        };
        let below = first - self.0.once().at_least(risk);
        first - second - below.hypot(self.1.once().at_most(risk) - second)
    }

    pub(crate) fn rows_until_positive(&self, risk: Risk, rows: u64) -> Option<u64> {
        self.mean().filter(|&gap| gap > 0.0)?;
        rows_until(rows, |factor| {
            Self(self.0.projected(factor), self.1.projected(factor)).proves_above(0.0, risk)
        })
    }
}
