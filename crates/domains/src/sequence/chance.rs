//! The probability that a rule's next ten terms are right.
//!
//! A logistic function of what the terms show gives the chance of a rule without rivals. Rivals go
//! on differently, so they share one chance among them, the shorter rule taking more.

use super::fit::Fit;
use super::rule::Family;
use super::sample::Sample;

/// The next terms that a chance speaks of.
pub(super) const PROMISED: usize = 10;

// These were fitted by maximum likelihood on every other sequence of the OEIS sample in
// docs/benchmarks.md, cut to between 5 and 25 terms, and on random sequences. All but the last two
// add to the natural logarithm of the odds.
const BASE: f64 = -3.91;
/// For the bits by which the tests that were passed outweigh the search and the typos.
const SURPLUS: f64 = 0.7;
/// For the tests that were passed, as a share of all terms.
const HITS: f64 = 0.95;
/// For the bits that the terms take without a rule. Small terms begin many sequences.
const INFORMATION: f64 = 1.3;
/// For the share of those bits that they take as a random walk, if that is shorter. Small steps
/// fall into patterns by luck.
const WALK: f64 = 3.39;
/// For the share of those bits that the rule saves.
const SAVING: f64 = 1.64;
/// For the share of the terms that are irregular or mistyped.
const EXCEPTIONS: f64 = -9.36;
/// For the families that sequences most often truly belong to. The others more often imitate a
/// sequence for a while, and linear recurrences do so least.
const COMMON_FAMILY: f64 = 0.94;
const LINEAR_RECURRENCE: f64 = COMMON_FAMILY + 1.22;
/// How fast a rival's share falls with each bit. At ln 2 the code would be the true prior.
const SHARE_PER_BIT: f64 = 0.15;
/// How far a rival's share follows its own chance.
const SHARE_OF_CHANCE: f64 = 0.5;

/// A rule that is longer than the terms without a rule, by these bits over the number of terms, is
/// never more likely than not. A few terms leave a true rule no room to pay for itself, but many do.
const ALLOWANCE: f64 = 150.0;

/// The chance of `fit` if it had no rivals. `evidence` is the bits that it saves.
pub(super) fn unrivalled(fit: &Fit, evidence: f64, sample: &Sample) -> f64 {
    let (terms, information) = (sample.len() as f64, sample.bits());
    // The first few bits count in proportion, and more of them by their logarithm.
    let surplus = fit.surplus(sample) / 4.0;
    let family = match fit.rule.family {
        Family::Linear if shows_a_recurrence(fit, sample) => LINEAR_RECURRENCE,
        Family::Linear
        | Family::Polynomial
        | Family::Holonomic
        | Family::Interleaved
        | Family::Fraction
        | Family::Ratio => COMMON_FAMILY,
        _ => 0.0,
    };
    let log_odds = BASE
        + SURPLUS * surplus.signum() * surplus.abs().ln_1p()
        + HITS * ((fit.passed(sample).count() + 1) as f64 / (terms + 1.0)).ln()
        + INFORMATION * information.ln_1p()
        + WALK * (sample.bits_as_walk().ln_1p() - information.ln_1p()).min(0.0)
        + SAVING * evidence / (information + 10.0)
        + EXCEPTIONS * (fit.opening + fit.typos.len()) as f64 / terms
        + family;
    let odds = log_odds.exp().min((evidence + ALLOWANCE / terms).exp2());
    1.0 / (1.0 + odds.recip()) / (1.0 + odds_of_an_end(fit, sample))
}

/// Whether there are enough terms to show that they follow a linear recurrence like that of `fit`.
/// Nearly any 2k terms follow one of order k, so a famous one that they match has no advantage yet.
fn shows_a_recurrence(fit: &Fit, sample: &Sample) -> bool {
    sample.len() - fit.opening > 2 * fit.rule.formula.order()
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

/// The chances of rivals, from the bits and the [`unrivalled`] chance of each.
pub(super) fn shared(rivals: &[(f64, f64)]) -> Vec<f64> {
    let shortest = rivals
        .iter()
        .map(|&(bits, _)| bits)
        .fold(f64::MAX, f64::min);
    let weight = |&(bits, chance): &(f64, f64)| {
        (SHARE_PER_BIT * (shortest - bits)).exp() * chance.powf(SHARE_OF_CHANCE)
    };
    let total = rivals
        .iter()
        .map(weight)
        .sum::<f64>()
        .max(f64::MIN_POSITIVE);
    rivals
        .iter()
        .map(|rival| rival.1 * weight(rival) / total)
        .collect()
}
