//! The probability that a rule's next ten terms are right.
//!
//! A logistic function of what the terms show gives the chance of a rule without rivals. Rivals go
//! on differently, so they share one chance among them, the shorter rule taking more.

use super::fit::Fit;
use super::rule::Family::{Fraction, Holonomic, Interleaved, Linear, Polynomial, Ratio};
use super::sample::Sample;
use super::tuning::{ALLOWANCE, CHANCE_WEIGHTS};

/// The next terms that a chance speaks of.
pub(super) const PROMISED: usize = 10;

/// A weight for each sign of a rule, and the two by which rivals share a chance.
pub type Weights = [f64; SIGNS + 2];
const SIGNS: usize = CHANCE_WEIGHTS.len() - 2;

/// What the terms show of one rule.
#[derive(Clone, Debug)]
pub struct Rival {
    /// In the order of [`CHANCE_WEIGHTS`].
    signs: [f64; SIGNS],
    bits: f64,
    most_odds: f64,
    odds_of_an_end: f64,
}

impl Rival {
    /// `evidence` is the bits that `fit` saves.
    pub(super) fn of(fit: &Fit, evidence: f64, sample: &Sample) -> Self {
        let (terms, information) = (sample.len() as f64, sample.bits());
        let passed: f64 = fit.passed(sample).map(|at| sample.surprises[at]).sum();
        // The first few bits count in proportion, and more of them by their logarithm.
        let surplus = (passed - fit.rule.search_bits() - fit.typo_bits) / 4.0;
        let common = [Linear, Polynomial, Holonomic, Interleaved, Fraction, Ratio];
        // Nearly any 2k terms follow a linear recurrence of order k, so it takes more to show one.
        let shows_order = sample.len() - fit.opening > 2 * fit.rule.formula.order();
        let signs = [
            1.0,
            surplus.signum() * surplus.abs().ln_1p(),
            ((fit.passed(sample).count() + 1) as f64 / (terms + 1.0)).ln(),
            information.ln_1p(),
            (sample.bits_as_walk().ln_1p() - information.ln_1p()).min(0.0),
            evidence / (information + 10.0),
            (fit.opening + fit.typos.len()) as f64 / terms,
            f64::from(common.contains(&fit.rule.family)),
            f64::from(fit.rule.family == Linear && shows_order),
            (3.0 / terms).powi(8).min(1.0),
        ];
        Self {
            signs,
            bits: fit.bits,
            most_odds: (evidence + ALLOWANCE / terms).exp2(),
            odds_of_an_end: odds_of_an_end(fit, sample),
        }
    }

    /// Its chance if it had no rivals.
    pub(super) fn unrivalled(&self, weights: &Weights) -> f64 {
        let weighted = self.signs.iter().zip(weights);
        let log_odds: f64 = weighted.map(|(sign, weight)| sign * weight).sum();
        let odds = log_odds.exp().min(self.most_odds);
        1.0 / (1.0 + odds.recip()) / (1.0 + self.odds_of_an_end)
    }
}

/// The odds that the wrong terms at the very end are no typos, but show that the rule has ended.
/// A rule ends at the last of t terms with a chance of about 1/t².
fn odds_of_an_end(fit: &Fit, sample: &Sample) -> f64 {
    let (terms, run) = (sample.len() as f64, fit.last_typos(sample));
    let typo_rate = (fit.typos.len() - run + 1) as f64 / terms;
    match run {
        0 => 0.0,
        _ => 1.0 / (terms * terms * typo_rate.powi(run as i32)),
    }
}

/// The chances of rivals, which add up to at most 1.
pub fn chances(rivals: &[Rival], weights: &Weights) -> Vec<f64> {
    let [.., per_bit, of_chance] = *weights;
    let shortest = rivals.iter().map(|it| it.bits).fold(f64::MAX, f64::min);
    let share = |rival: &Rival| {
        (per_bit * (shortest - rival.bits)).exp() * rival.unrivalled(weights).powf(of_chance)
    };
    let total = rivals.iter().map(share).sum::<f64>().max(f64::MIN_POSITIVE);
    let chance = |rival: &Rival| rival.unrivalled(weights) * share(rival) / total;
    rivals.iter().map(chance).collect()
}
