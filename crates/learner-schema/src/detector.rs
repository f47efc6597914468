//! A test for a rise in an error rate, at an unknown time.

use evidence_math::{Dispersion, Probability, Record, Risk, Runs};
use serde::{Deserialize, Serialize};

use crate::tuning::{CALM_GROWTH, DISCREDITING_GROWTH, MATURE_TRIALS, ODDS, PRIOR_SPAN};

/// What a rise is measured against.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Baseline {
    /// The error rate that the record has been shown to stay below.
    pub(crate) error_bound: Probability,
    /// The record's dispersion when no rise was under way.
    #[serde(default)]
    pub(crate) dispersion: Dispersion,
    /// The allowance for runs that a short record has yet to meet.
    #[serde(default)]
    least_dispersion: Dispersion,
}

impl Baseline {
    /// No error rate is a rise above this.
    pub(crate) const UNKNOWN: Self = Self {
        error_bound: Probability::ONE,
        dispersion: Dispersion::NONE,
        least_dispersion: Dispersion::NONE,
    };

    /// What `record` shows, at half of `risk`.
    pub(crate) fn of(record: Record, dispersion: Dispersion, risk: Risk) -> Self {
        Self {
            error_bound: (record.discounted(dispersion).anytime_upper(risk.split(2))).error,
            ..Self::paced(record, dispersion)
        }
    }

    /// How many examples after `record` make one trial, with no bound yet.
    pub(crate) fn paced(record: Record, dispersion: Dispersion) -> Self {
        let errors = record.discounted(dispersion).errors();
        let youth = MATURE_TRIALS / (record.trials().max(1.0) * (1.0 + errors / 4.0));
        Self {
            dispersion,
            least_dispersion: Dispersion::new(youth).unwrap_or_default(),
            ..Self::UNKNOWN
        }
    }

    /// The same, if every example is known to be a trial of its own.
    pub(crate) fn independent(record: Record, risk: Risk) -> Self {
        Self {
            error_bound: record.anytime_upper(risk.split(2)).error,
            ..Self::UNKNOWN
        }
    }

    /// The part of a trial that one example is.
    fn weight(self) -> f64 {
        self.dispersion.max(self.least_dispersion).get().recip()
    }
}

impl Default for Baseline {
    fn default() -> Self {
        Self::UNKNOWN
    }
}

/// A Shiryaev-Roberts detector with a proper prior on the time of the change.
///
/// Each example stakes a part of one unit on every rise in [`ODDS`]. While the baseline holds, the
/// wealth plus what is not yet staked is a supermartingale. So by Ville's inequality, the wealth
/// ever reaches 2/δ with probability δ/2 at most, which leaves δ/2 for the baseline. Where D examples
/// make one trial, each multiplies the wealth by the D-th root of what it would alone.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Detector {
    bets: [Bet; ODDS.len()],
    #[serde(skip)]
    payouts: Payouts,
}

/// What each bet's wealth is multiplied by, on a right example and on a wrong one. They take
/// roots, so they are kept for as long as the baseline stays the same.
#[derive(Clone, Copy, Debug, Default)]
struct Payouts {
    baseline: Option<Baseline>,
    factors: [[f64; 2]; ODDS.len()],
}

impl Payouts {
    #[inline]
    fn at(&mut self, baseline: Baseline) -> [[f64; 2]; ODDS.len()] {
        if self.baseline.replace(baseline) != Some(baseline) {
            self.factors = ODDS.map(|odds| {
                let fair = 1.0 + (odds - 1.0) * baseline.error_bound.get();
                [1.0, odds].map(|payout| (payout / fair).powf(baseline.weight()))
            });
        }
        self.factors
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Bet {
    wealth: f64,
    /// The greatest part of the wealth that comes from a single stake.
    best_stake: f64,
    /// When that stake was placed.
    onset: Onset,
}

/// Where a rise began, and the record from there on.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Onset {
    example: u64,
    since: Record,
}

/// A rise in the errors, which has been established.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Decline {
    /// The row at which it most likely began.
    pub began_at: u64,
    /// The row at which it was established.
    pub detected_at: u64,
    /// The record from `began_at` on. A value errs by the share of its range that it falls short.
    pub since: Record,
}

impl Decline {
    /// The share of predictions that were right from `began_at` on.
    pub fn accuracy(&self) -> f64 {
        self.since.hits() / self.since.trials()
    }
}

impl Detector {
    /// Settles the bets on one `example`, counted from 1. Once a rise above `baseline` is
    /// established, it returns that with its likeliest onset, and starts again.
    #[inline]
    pub(crate) fn settle(
        &mut self,
        example: u64,
        error: Probability,
        baseline: Baseline,
        risk: Risk,
    ) -> Option<Decline> {
        let stake = stake_at(example);

        for (bet, [if_right, if_wrong]) in self.bets.iter_mut().zip(self.payouts.at(baseline)) {
            if stake >= bet.best_stake {
                let since = Record::EMPTY;
                (bet.best_stake, bet.onset) = (stake, Onset { example, since });
            }
            // Linear in the error, so it is fair for fractional errors too.
            let gain = if_right + (if_wrong - if_right) * error.get();
            bet.best_stake *= gain;
            bet.wealth = (bet.wealth + stake) * gain;
            bet.onset.since.observe(error);
        }
        if self.bets.iter().map(|bet| bet.wealth).sum::<f64>() * risk.get() < 2.0 {
            return None;
        }
        let bets = std::mem::take(self).bets.into_iter();
        let likeliest = bets.max_by(|a, b| a.best_stake.total_cmp(&b.best_stake))?;
        Some(Decline {
            began_at: likeliest.onset.example,
            detected_at: example,
            since: likeliest.onset.since,
        })
    }

    /// Brings the `baseline` of a record up to date. `now` gives what the
    /// record shows at a dispersion.
    ///
    /// A bound is kept until a better one comes, unless runs have since shown that it was too low.
    /// A rise looks like one long run and would excuse itself, so nothing changes while errors come
    /// thick and fast, and only short runs count while a slower rise may be under way.
    pub(crate) fn renew(
        &mut self,
        baseline: &mut Baseline,
        (runs, usual): (&Runs, Dispersion),
        now: impl Fn(Dispersion) -> Baseline,
    ) {
        let limit = CALM_GROWTH.powf(baseline.weight());
        let is_calm = |bet: &Bet| bet.best_stake < limit * stake_at(bet.onset.example);
        let is_all_calm = self.bets.iter().all(is_calm);
        let has_run_ended = self.bets.last().is_some_and(is_calm);
        let now = now(match is_all_calm {
            true => runs.dispersion_given(usual),
            false => runs.short_dispersion(),
        });
        baseline.least_dispersion = now.least_dispersion;
        if has_run_ended && now.dispersion.get() > DISCREDITING_GROWTH * baseline.dispersion.get() {
            // Winnings against a bound that still stands are kept, at their true weight.
            match now.error_bound == baseline.error_bound {
                true => self.temper(now.weight() / baseline.weight()),
                false => *self = Self::default(),
            }
            *baseline = now;
        } else if is_all_calm
            && (now.error_bound <= baseline.error_bound || now.dispersion < baseline.dispersion)
        {
            baseline.error_bound = baseline.error_bound.min(now.error_bound);
            baseline.dispersion = now.dispersion;
        }
    }

    /// Raises what each bet has grown by to a `power`.
    fn temper(&mut self, power: f64) {
        for bet in self.bets.iter_mut().filter(|bet| bet.best_stake > 0.0) {
            let growth = bet.best_stake / stake_at(bet.onset.example);
            let kept = growth.max(1.0).powf(power - 1.0);
            (bet.best_stake, bet.wealth) = (bet.best_stake * kept, bet.wealth * kept);
        }
    }

    pub(crate) fn is_valid(&self, examples: u64) -> bool {
        self.bets.iter().all(|bet| {
            (0.0..=bet.wealth).contains(&bet.best_stake)
                && bet.wealth.is_finite()
                && bet.onset.example <= examples
        })
    }
}

/// What is staked on each rise, in case it begins at this example.
#[inline]
fn stake_at(example: u64) -> f64 {
    let time = PRIOR_SPAN + example as f64;
    PRIOR_SPAN / (time * (time - 1.0) * ODDS.len() as f64)
}
