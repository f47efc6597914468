//! Generating functions that are built from a simpler one, B(x), which has no constant term.
//!
//! In each, a(0) = 1 and a(n) is the sum of w(n, k)·b(k)·a(n − k) for k from 1 to n. They differ
//! only in the weights w, and w(n, n) is always 1, so each term gives the next b.

use num_bigint::BigInt;
use num_traits::{One, Zero};

use crate::sequence::rule::{Values, unfold};
use crate::sequence::tuning::SERIES_REACH;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Convolution {
    /// 1/(1 − B(x)), which counts lists of parts.
    Lists,
    /// The same of exponential generating functions: lists of labelled parts.
    LabelledLists,
    /// exp(B(x)) of exponential generating functions: sets of labelled parts.
    LabelledSets,
}

impl Convolution {
    pub const ALL: [Self; 3] = [Self::Lists, Self::LabelledLists, Self::LabelledSets];

    /// What the terms before a(n) and `inner`, which holds b(1), b(2), …, contribute to it.
    fn sum(self, earlier: &[BigInt], inner: &[BigInt]) -> BigInt {
        let n = earlier.len();
        let (mut sum, mut weight) = (BigInt::ZERO, BigInt::one());
        for (k, (b, a)) in (1..).zip(inner.iter().zip(earlier.iter().rev())) {
            match self {
                Self::LabelledLists => weight = weight * (n + 1 - k) / k,
                Self::LabelledSets if k > 1 => weight = weight * (n + 1 - k) / (k - 1),
                _ => {}
            }
            if !b.is_zero() {
                sum += &weight * b * a;
            }
        }
        sum
    }

    /// a(0), a(1), … from b(1), b(2), ….
    pub fn apply(self, mut source: Values) -> Values {
        let mut inner = Vec::new();
        unfold(move |earlier| match earlier.len() {
            0 => Some(BigInt::one()),
            SERIES_REACH => None,
            _ => {
                inner.push(source.next()?);
                Some(self.sum(earlier, &inner))
            }
        })
    }

    /// b(1), b(2), … from a(0), a(1), …, unless they outgrow the terms and so are no simpler.
    pub fn undo(self, terms: &[BigInt]) -> Option<Vec<BigInt>> {
        let (mut inner, mut largest) = (Vec::new(), 0);
        for n in 1..terms.len() {
            let b = &terms[n] - self.sum(&terms[..n], &inner);
            largest = terms[n].bits().max(largest);
            if b.bits() > largest + 1 {
                return None;
            }
            inner.push(b);
        }
        terms.first()?.is_one().then_some(inner)
    }

    pub fn text(self) -> &'static str {
        match self {
            Self::Lists => "the generating function 1/(1 - B(x))",
            Self::LabelledLists => "the exponential generating function 1/(1 - B(x))",
            Self::LabelledSets => "the exponential generating function exp(B(x))",
        }
    }
}

/// The sum of the products of the first of `rising` with the last of `falling`, the second with the
/// last but one, and so on.
pub(super) fn convolved(rising: &[i64], falling: &[i64]) -> i128 {
    let pairs = rising.iter().zip(falling.iter().rev());
    pairs.map(|(&a, &b)| i128::from(a) * i128::from(b)).sum()
}
