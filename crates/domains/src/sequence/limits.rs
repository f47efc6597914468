//! The limits of size.

/// The most terms in one sequence.
pub const MAX_TERMS: usize = 200_000;
/// The most of them that may be unknown.
pub const MAX_UNKNOWN: usize = 10_000;
/// The most digits in a term. A rule's next terms end where they outgrow this.
pub const MAX_DIGITS: usize = 10_000;
/// The most digits above or below the line of a fraction, or in a decimal. Reducing a fraction takes
/// far longer than the sums and products of integers.
pub const MAX_FRACTION_DIGITS: usize = 300;
/// The most digits in all terms of one sequence.
pub const MAX_TOTAL_DIGITS: usize = 20_000_000;
/// The most next terms that can be asked for.
pub const MAX_NEXT: usize = 10_000;

pub(super) const MAX_BITS: u64 = bits_of(MAX_DIGITS);
pub(super) const MAX_FRACTION_BITS: u64 = bits_of(MAX_FRACTION_DIGITS);
pub(super) const MAX_TOTAL_BITS: u64 = bits_of(MAX_TOTAL_DIGITS);

/// The bits of the largest number of so many digits.
const fn bits_of(digits: usize) -> u64 {
    (digits as f64 * std::f64::consts::LOG2_10) as u64 + 1
}
