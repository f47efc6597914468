//! How many of the coming terms a rule can be trusted for.
//!
//! A bound from the record takes the terms for independent trials. But a rule may fit by chance, or
//! hold for a while and end, and then all terms miss together. Both take their part of the risk, and
//! the record gets what is left.

use evidence_math::{Bits, Probability, Record, Risk};

use super::tuning::LEAST_SHARE;

/// The lengths of a rule's further life that are tried, as shares of the horizon.
const STEPS: usize = 10;

/// The coming terms that a reliability speaks of: as many as were seen, and at least ten.
pub(super) fn horizon(terms: usize) -> usize {
    terms.max(STEPS)
}

/// The chance that a rule which has passed so many tests ends within `more` terms.
///
/// The prior is Jeffreys's for a general law, in his *Theory of Probability*: half of all rules
/// never end, and the others end at each term with a chance that is uniform from 0 to 1.
fn ending(passed: f64, more: f64) -> f64 {
    more / ((passed + 2.0) * (passed + more + 1.0))
}

/// The share of the next `horizon` terms that match, at `risk`. It is zero if even the next term is
/// in more doubt than that. `search` is the length of the choices that led to the rule.
pub(super) fn reliability(
    record: Record,
    evidence: Bits,
    search: Bits,
    horizon: usize,
    risk: Risk,
) -> Probability {
    let by_chance = (-evidence.get()).exp2();
    let if_it_lasts = |step: usize| {
        let more = (step * horizon).div_ceil(STEPS) as f64;
        let left = Risk::new(risk.get() - by_chance - ending(record.hits(), more)).ok()?;
        let rate = record.clopper_pearson_upper(left.paying(search));
        Probability::new(rate.reliability.get() * more / horizon as f64).ok()
    };
    let best = (1..=STEPS).map_while(if_it_lasts).max();
    best.filter(|it| it.get() >= LEAST_SHARE)
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    use super::*;

    #[test]
    fn the_chance_of_ending_is_jeffreyss() {
        let lasting = |terms: f64| 0.5 + 0.5 / (terms + 1.0);
        let expected = 1.0 - lasting(10.0) / lasting(6.0);
        assert_relative_eq!(ending(6.0, 4.0), expected, max_relative = 1e-12);
        assert_relative_eq!(ending(18.0, 1e18), 1.0 / 20.0);
    }
}
