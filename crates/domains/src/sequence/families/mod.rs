//! The families of rules. Each proposes rules in its own way; the pool checks them exactly.

mod binomials;
mod classics;
mod convolution;
mod decode;
mod divisors;
mod equations;
mod euler;
pub(super) mod forms;
mod halving;
mod interleaved;
mod known;
mod periodic;
mod polynomial;
mod quotients;
mod ratios;
mod recurrence;
mod residue;
mod shapes;
mod transforms;
mod triangle;

use super::fit::Fit;
use super::pool::{Propose, search_among};
use super::sample::Sample;

/// Every family of rules for integers, simplest first.
const ALL: [Propose; 15] = [
    periodic::propose,
    known::propose,
    polynomial::propose,
    classics::propose,
    quotients::propose,
    shapes::propose_linear,
    shapes::propose_others,
    interleaved::propose,
    binomials::propose,
    euler::propose,
    divisors::propose,
    halving::propose,
    triangle::propose,
    triangle::propose_products,
    transforms::propose,
];

/// The best rules for `sample`, of all families.
pub(super) fn search(sample: &Sample) -> Vec<Fit> {
    match sample.denominators {
        [] => search_among(&ALL, sample),
        _ => search_among(&[|pool| ratios::propose(pool, &ALL)], sample),
    }
}
