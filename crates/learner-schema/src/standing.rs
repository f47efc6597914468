//! Comparing records, mostly without finding p̂.

use std::cmp::Ordering;

use evidence_math::{Probability, Record, Risk};

/// Measures records by their p̂ at one risk.
///
/// Zubkov and Serov put a binomial tail between two normal tails of √(2n·KL). With KL bounded by
/// squares, that gives a floor and a ceiling on p̂, about 1/n apart. They decide most comparisons.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gauge {
    risk: Risk,
    /// The square of the normal quantile of the risk, a little low and a little high.
    z2: (f64, f64),
}

impl Gauge {
    pub(crate) fn new(risk: Risk) -> Self {
        // This posterior is normal, with a standard deviation of 2⁻²¹.
        let p_hat = Record::tally(1 << 39, 1 << 39).error_bound(risk).get();
        let z2 = ((p_hat - 0.5) * f64::from(1 << 21)).powi(2);
        let z2 = (z2 * (1.0 - 1e-5), z2 * (1.0 + 1e-5));
        Self { risk, z2 }
    }

    /// No less than p̂.
    #[inline]
    fn ceiling(self, record: Record) -> f64 {
        let trials = record.trials() + 1.0;
        let (rate, width) = ((record.errors() + 1.0) / trials, self.z2.1 / trials);
        let spread = (width * (rate * (1.0 - rate) + width / 4.0)).sqrt();
        match (rate + width / 2.0 + spread) / (1.0 + width) {
            wilson if wilson <= 0.5 => wilson,
            _ => (rate + width.sqrt() / 2.0).min(1.0),
        }
    }

    /// Whether the floor on p̂ is above `level`.
    #[inline]
    fn is_surely_above(self, record: Record, level: f64) -> bool {
        let (trials, errors) = (record.trials() + 1.0, record.errors());
        let expected = level * trials;
        let variance = (errors * (trials - errors)).min(expected * (trials - expected));
        let lead = expected - errors;
        lead * lead.abs() * trials < self.z2.0 * variance
    }

    /// Whether p̂ is below `threshold`.
    #[inline]
    pub(crate) fn is_below(self, record: Record, threshold: Probability) -> bool {
        !self.is_surely_above(record, threshold.get())
            && (self.ceiling(record) < threshold.get() || self.by_tail(record, threshold).is_lt())
    }

    /// How p̂ compares with `level`.
    fn by_tail(self, record: Record, level: Probability) -> Ordering {
        (record.posterior().ln_complement(level)).total_cmp(&self.risk.ln())
    }
}

/// A record that others are measured against. Its p̂ is found at most once, and only if needed.
pub(crate) struct Standard {
    record: Record,
    gauge: Gauge,
    ceiling: f64,
    p_hat: Option<Probability>,
}

impl Standard {
    #[inline]
    pub(crate) fn new(record: Record, gauge: Gauge) -> Self {
        Self {
            record,
            gauge,
            ceiling: gauge.ceiling(record),
            p_hat: None,
        }
    }

    /// How the p̂ of `other` compares with the standard's.
    #[inline]
    pub(crate) fn order_of(&mut self, other: Record) -> Ordering {
        if self.gauge.is_surely_above(other, self.ceiling) {
            Ordering::Greater
        } else {
            self.close_order_of(other)
        }
    }

    fn close_order_of(&mut self, theirs: Record) -> Ordering {
        let (ours, gauge) = (self.record, self.gauge);
        // p̂ rises with each error and falls with each hit.
        let no_better = theirs.errors() >= ours.errors() && theirs.hits() <= ours.hits();
        let no_worse = theirs.errors() <= ours.errors() && theirs.hits() >= ours.hits();
        match (no_better, no_worse) {
            (true, true) => Ordering::Equal,
            (true, false) => Ordering::Greater,
            (false, true) => Ordering::Less,
            (false, false) => {
                let p_hat = *(self.p_hat).get_or_insert_with(|| ours.error_bound(gauge.risk));
                self.ceiling = p_hat.get();
                if gauge.is_surely_above(theirs, self.ceiling) {
                    return Ordering::Greater;
                }
                gauge.by_tail(theirs, p_hat)
            }
        }
    }
}

/// The least and greatest error rates that the record leaves plausible, by Robbins's normal-mixture
/// boundary. It is wider than the Beta bound, but holds at all times too and has a closed form.
#[inline]
pub(crate) fn plausible(record: Record, risk: Risk) -> (f64, f64) {
    let n = record.trials();
    if n == 0.0 {
        return (f64::NEG_INFINITY, f64::INFINITY);
    }
    let margin = ((n + 1.0) * (0.5 * n.ln_1p() - risk.ln()) / 2.0).sqrt();
    let errors = record.errors();
    ((errors - margin) / n, (errors + margin) / n)
}

/// Whether no plausible error rate is as low as `bar`.
#[inline]
pub(crate) fn is_clearly_above(record: Record, bar: f64, risk: Risk) -> bool {
    let excess = record.errors() - bar * record.trials();
    excess * excess.abs() > -0.5 * risk.ln() * record.trials() && plausible(record, risk).0 > bar
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn records() -> impl Strategy<Value = Record> {
        let rates = prop_oneof![Just(0.0), Just(1.0), 0.0..0.05, 0.0..1.0];
        (-2.0..12.0_f64, rates)
            .prop_map(|(size, rate)| Record::new(size.exp(), size.exp() * rate).unwrap())
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 3000,
            rng_seed: prop::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn shortcuts_agree_with_finding_p_hat(a in records(), b in records(), ln in prop_oneof![-30.0..-0.7, Just(0.5_f64.ln())]) {
            let risk = Risk::from_ln(ln).unwrap();
            let (p_a, p_b) = (a.error_bound(risk), b.error_bound(risk));
            let gauge = Gauge::new(risk);
            prop_assert!(p_a.get() <= gauge.ceiling(a));
            prop_assert!(!gauge.is_surely_above(a, p_a.get()));
            prop_assume!((p_a.get() - p_b.get()).abs() > 1e-12);
            prop_assert_eq!(Standard::new(a, gauge).order_of(b), p_b.cmp(&p_a));
            prop_assert_eq!(gauge.is_below(a, p_b), p_a < p_b);
        }
    }
}
