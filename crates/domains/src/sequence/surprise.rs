//! The length of each term when no rule is known.
//!
//! A rule is credited only with what this code cannot already predict. It extrapolates the last
//! few terms in several rough ways, and learns how far off each way tends to be. So terms that are
//! small, or close to the trend, are short here and are weak evidence for any rule.

use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};

use super::cost;
use super::limits::MAX_BITS;
use super::tuning::{DECAY, FORGETTING, SCEPTICAL_TERMS};

/// Rough extrapolations: the weights of the terms before, latest first.
const TRENDS: [&[i32]; 10] = [
    &[],
    &[1],
    &[2, -1],
    &[0, 1],
    &[3, -3, 1],
    &[0, 0, 1],
    &[1, 1, -1],
    &[0, 2, 0, -1],
    &[4, -6, 4, -1],
    &[0, 0, 0, 1],
];
/// The most terms that a trend reads.
const RECENT: usize = 4;
/// The trends and the last ratio, each expecting to miss as it did lately or two terms ago.
const EXPERTS: usize = 2 * (TRENDS.len() + 1);

/// The bits of each term. An unknown term has none.
pub(super) fn surprises<'a>(terms: impl Iterator<Item = Option<&'a BigInt>>) -> Vec<f64> {
    let mut recent: Vec<BigInt> = Vec::new();
    let mut unknown = 0;
    let mut beliefs = [1.0 / EXPERTS as f64; EXPERTS];
    // For each extrapolation: the smoothed size of its misses, and the last two sizes.
    let mut misses = [(2.0, [2u64; 2]); EXPERTS / 2];
    let surprise = |(position, term): (usize, Option<&BigInt>)| {
        let Some(term) = term else {
            // A guess that fed on guesses for long would only grow.
            unknown += 1;
            if unknown <= RECENT {
                let guess = Some(ratio(&recent)).filter(|guess| guess.bits() <= MAX_BITS);
                recent.insert(0, guess.unwrap_or_default());
                recent.truncate(RECENT);
            }
            return 0.0;
        };
        unknown = 0;
        let guesses = TRENDS.iter().map(|weights| trend(weights, &recent));
        let mut lengths = [0.0; EXPERTS];
        for (i, guess) in guesses.chain([ratio(&recent)]).enumerate() {
            let size = (term - guess).bits();
            let (smoothed, [last, before]) = misses[i];
            let least = u64::from(position < SCEPTICAL_TERMS && i > 1);
            lengths[2 * i] = miss_length(size, least.max(f64::round(smoothed) as u64));
            lengths[2 * i + 1] = miss_length(size, least.max(before));
            let weight = if recent.is_empty() { 1.0 } else { 0.5 };
            misses[i] = (smoothed + weight * (size as f64 - smoothed), [size, last]);
        }
        recent.insert(0, term.clone());
        recent.truncate(RECENT);

        let least = lengths.iter().copied().fold(f64::INFINITY, f64::min);
        for (belief, length) in beliefs.iter_mut().zip(lengths) {
            *belief *= (least - length).exp2();
        }
        let total: f64 = beliefs.iter().sum();
        for belief in &mut beliefs {
            *belief = (1.0 - FORGETTING) * *belief / total + FORGETTING / EXPERTS as f64;
        }
        least - total.log2()
    };
    terms.enumerate().map(surprise).collect()
}

/// The bits of all terms as even draws from their range, which suits dice better than any trend.
pub(super) fn as_draws<'a>(terms: impl Iterator<Item = &'a BigInt> + Clone) -> f64 {
    let (Some(least), Some(most)) = (terms.clone().min(), terms.clone().max()) else {
        return 0.0;
    };
    // A range of one value would be the constant rule.
    let width = (most - least).max(1.into());
    let options = width.to_f64().map_or(f64::INFINITY, |width| width + 1.0);
    cost::integer(least) + cost::integer(&width) + terms.count() as f64 * options.log2()
}

/// A trend that needs more terms than there are repeats the last one.
fn trend(weights: &[i32], recent: &[BigInt]) -> BigInt {
    if weights.len() > recent.len() {
        return recent.first().cloned().unwrap_or_default();
    }
    let add_small = |sum: i128, (&weight, term): (&i32, &BigInt)| {
        Some(sum + i128::from(weight) * i128::from(term.to_i64()?))
    };
    let pairs = weights.iter().zip(recent);
    match pairs.clone().try_fold(0, add_small) {
        Some(sum) => sum.into(),
        None => pairs.map(|(&weight, term)| term * weight).sum(),
    }
}

fn ratio(recent: &[BigInt]) -> BigInt {
    match recent {
        [last, before, ..] if !before.is_zero() => last * last / before,
        _ => trend(&[1], recent),
    }
}

/// The bits of a miss whose magnitude has `size` bits: the size, then its sign and lower bits.
fn miss_length(size: u64, expected: u64) -> f64 {
    let total = (1.0 + DECAY - DECAY.powi(expected.min(40) as i32 + 1)) / (1.0 - DECAY);
    total.log2() - DECAY.log2() * size.abs_diff(expected) as f64 + size as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    fn last_surprise(terms: &[i64]) -> f64 {
        let terms: Vec<BigInt> = terms.iter().map(|&term| term.into()).collect();
        surprises(terms.iter().map(Some))[terms.len() - 1]
    }

    #[test]
    fn the_chances_of_all_next_terms_add_up_to_one() {
        let chances = (-4000..4000).map(|next| (-last_surprise(&[3, 1, 4, 1, next])).exp2());
        let total: f64 = chances.sum();
        assert!((0.999..=1.0).contains(&total), "{total}");
    }

    #[test]
    fn a_term_on_the_trend_is_no_surprise_however_large() {
        assert!(last_surprise(&[9000, 9100, 9200, 9300, 9400, 9500, 9600]) < 4.0);
        assert!(last_surprise(&[9000, 1234, 7777, 2903, 5110, 8002, 4321]) > 12.0);
    }
}
