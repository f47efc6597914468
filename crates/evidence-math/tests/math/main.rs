//! Pinned figures, accuracy against references, properties, and simulated coverage.

mod accuracy;
mod coverage;
mod figures;
mod means;
mod properties;
mod runs;
#[cfg(feature = "serde")]
mod saved;

use evidence_math::{Probability, Record, Risk};

fn record(n: f64, r: f64) -> Record {
    Record::new(n, r).unwrap()
}

fn risk(delta: f64) -> Risk {
    Risk::new(delta).unwrap()
}

fn chance(p: f64) -> Probability {
    Probability::new(p).unwrap()
}
