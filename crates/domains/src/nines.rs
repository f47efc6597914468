//! Numbers such as -999, which people write for "not known". Tables and meters judge them alike.

/// Whether `number` is such as 99, -999 or 9999.9.
pub(crate) fn is_nines(number: f64) -> bool {
    // Loads come by the million, so the first test is one of arithmetic.
    let is_near = (number.abs() as u64) % 10 == 9;
    is_near && {
        let digits = number.abs().to_string();
        digits.len() > 1 && digits.bytes().all(|byte| b"9.".contains(&byte))
    }
}

/// Whether `number` is a code among numbers from `low` to `high`: it is all nines, and either the
/// only negative one or beyond them by more than half their range.
pub(crate) fn is_code(number: f64, [low, high]: [f64; 2]) -> bool {
    let is_far = 2.0 * (low - number).max(number - high) > high - low;
    (is_far || number < 0.0 && low >= 0.0) && is_nines(number)
}
