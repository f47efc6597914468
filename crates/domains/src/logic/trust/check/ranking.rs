//! The area under the ROC curve, in fixed memory.

use super::tuning::{ODDS_BITS, ODDS_DOUBLINGS};

/// The rows of each of two classes, in narrow bins of the odds that the model gave the second.
#[derive(Clone, Debug)]
pub(super) struct Ranks(Vec<[u64; 2]>);

impl Default for Ranks {
    fn default() -> Self {
        Self(vec![[0; 2]; bin(f64::INFINITY) + 1])
    }
}

impl Ranks {
    #[inline]
    pub fn count(&mut self, [first, second]: [f64; 2], class: usize) {
        if let Some(rows) = self.0[bin(second / first)].get_mut(class) {
            *rows += 1;
        }
    }

    /// The chance that a row of the second class is ranked above one of the first, if both have come.
    pub fn auc(&self) -> Option<f64> {
        let (mut below, mut seconds, mut pairs) = (0.0, 0.0, 0.0);
        for [first, second] in self.0.iter().map(|rows| rows.map(|rows| rows as f64)) {
            pairs += second * (below + first / 2.0);
            (below, seconds) = (below + first, seconds + second);
        }
        (below * seconds > 0.0).then(|| pairs / (below * seconds))
    }
}

/// The bits of a positive float rise with it, and its first bits are nearly its logarithm.
#[inline]
fn bin(odds: f64) -> usize {
    let most = f64::from(1 << ODDS_DOUBLINGS);
    let odds = odds.max(most.recip()).min(most);
    ((odds.to_bits() - most.recip().to_bits()) >> (f64::MANTISSA_DIGITS - 1 - ODDS_BITS)) as usize
}
