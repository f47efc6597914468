//! Code lengths, in bits, of the parts of a rule and of a typo.

use mdl_select::code;
use num_bigint::BigInt;
use num_traits::{Signed, Zero};

use super::number::Fraction;

/// A count that is probably small.
pub(super) fn count(count: usize) -> f64 {
    code::count(count).get()
}

/// One of `options` equally likely things.
pub(super) fn choice(options: usize) -> f64 {
    code::choice(options).get()
}

/// Any integer.
pub(super) fn integer(number: &BigInt) -> f64 {
    code::integer_of_length(number.bits()).get()
}

/// An integer that is known not to be zero, which has half of the code to itself.
pub(super) fn nonzero(number: i64) -> f64 {
    code::integer(number).get() - 1.0
}

/// What the code of a list needs to know of a number.
pub(super) trait Coefficient: Signed + Clone {
    fn bit_length(&self) -> u64;
}

impl Coefficient for i64 {
    fn bit_length(&self) -> u64 {
        u64::from(u64::BITS - self.unsigned_abs().leading_zeros())
    }
}

impl Coefficient for BigInt {
    fn bit_length(&self) -> u64 {
        self.bits()
    }
}

/// Numbers whose count is known. Zeros and signs are coded by their frequencies, and each size by
/// its distance from the size before.
pub(super) fn numbers<T: Coefficient>(numbers: &[T]) -> f64 {
    let (mut signs, mut previous, mut bits) = ([0, 0], 1, 0.0);
    for number in numbers.iter().filter(|number| !number.is_zero()) {
        let length = number.bit_length();
        let distance = length.abs_diff(previous) as usize;
        let direction = f64::from(distance > 0 && (distance as u64) < previous);
        bits += count(distance) + direction + (length - 1) as f64;
        previous = length;
        signs[usize::from(number.is_negative())] += 1;
    }
    let nonzero = signs[0] + signs[1];
    let frequencies = |counts: [u64; 2]| code::krichevsky_trofimov(&counts).get();
    bits + frequencies([numbers.len() as u64 - nonzero, nonzero]) + frequencies(signs)
}

/// `numbers` without the zeros at their end.
pub(super) fn trimmed<T: Zero>(numbers: &[T]) -> &[T] {
    let last = numbers.iter().rposition(|number| !number.is_zero());
    &numbers[..last.map_or(0, |last| last + 1)]
}

/// A polynomial's coefficients, with its leading zeros and any mirror symmetry spelled out once.
pub(super) fn polynomial<T: Coefficient>(coefficients: &[T]) -> f64 {
    let zeros = coefficients.iter().take_while(|c| c.is_zero()).count();
    let body = trimmed(&coefficients[zeros..]);
    let frame = count(zeros) + count(body.len().saturating_sub(1));
    if body.len() < 2 {
        frame + numbers(body)
    } else if body.iter().eq(body.iter().rev()) {
        frame + 2.0 + numbers(&body[..body.len().div_ceil(2)])
    } else {
        frame + 0.42 + numbers(body)
    }
}

/// The two integers in which `typed` and `meant` differ: their numerators or their denominators if
/// the other parts agree, or else their numerators over a common denominator.
pub(super) fn differing(typed: &Fraction, meant: &Fraction) -> [BigInt; 2] {
    if typed.denom() == meant.denom() {
        [typed.numer().clone(), meant.numer().clone()]
    } else if typed.numer() == meant.numer() {
        [typed.denom().clone(), meant.denom().clone()]
    } else {
        [typed.numer() * meant.denom(), meant.numer() * typed.denom()]
    }
}

/// What was typed, given what was meant. `unaided` is its length without that help.
pub(super) fn typo(typed: &BigInt, meant: &BigInt, unaided: f64) -> f64 {
    let difference = typed - meant;
    if difference.bits() == 1 {
        return 3.0;
    }
    let arbitrary = 4.0 + integer(&difference).min(unaided);
    if (typed + meant).is_zero() {
        return arbitrary.min(5.0);
    }
    // One digit more or less changes the length by at most 7 bits, unless zeros follow it.
    if typed.bits().abs_diff(meant.bits()) > 16 {
        return arbitrary;
    }
    let (typed, meant) = (typed.to_string(), meant.to_string());
    let slips = slips(typed.as_bytes(), meant.as_bytes());
    slips.map_or(arbitrary, |options| arbitrary.min(3.0 + choice(options)))
}

/// If one slip of the finger turns `meant` into `typed`, how many slips of that kind there are.
fn slips(typed: &[u8], meant: &[u8]) -> Option<usize> {
    let same = typed.iter().zip(meant).take_while(|(a, b)| a == b).count();
    let digits = meant.len();
    match (&typed[same..], &meant[same..]) {
        ([_, typed @ ..], [_, meant @ ..]) if typed == meant => Some(9 * digits),
        ([a, b, typed @ ..], [c, d, meant @ ..]) if (a, b, typed) == (d, c, meant) => Some(digits),
        (typed, [_, meant @ ..]) if typed == meant => Some(digits),
        // A digit is typed twice more often than a stray one gets in.
        ([extra, rest @ ..], meant) if rest == meant && typed[..same].last() == Some(extra) => {
            Some(2 * digits)
        }
        ([_, typed @ ..], meant) if typed == meant => Some(20 * (digits + 1)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_of_the_finger_is_cheaper_than_another_number() {
        let cost = |typed: i64| typo(&typed.into(), &46_368.into(), 40.0);
        for slip in [46_369, 43_668, 4_668, 463_368, 76_368, -46_368] {
            assert!(cost(slip) + 5.0 < cost(51_234), "{slip}");
        }
    }

    #[test]
    fn the_code_of_lists_is_a_prefix_code() {
        let pairs = (-200..=200i64).flat_map(|a| (-200..=200).map(move |b| [a, b]));
        let kraft: f64 = pairs.map(|pair| (-numbers(&pair)).exp2()).sum();
        assert!((0.5..=1.0).contains(&kraft), "{kraft}");
    }
}
