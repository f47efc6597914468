//! Numbers that are short to write.

/// The decimal with the fewest digits that is at least `low` and below `high`; of several, the one
/// nearest the middle. It is `low` if there is no other.
///
/// ```
/// use mdl_select::rules::shortest_decimal;
///
/// assert_eq!(shortest_decimal(0.4993, 0.5004), 0.5);
/// assert_eq!(shortest_decimal(7.0, 8.0), 7.0);
/// ```
pub fn shortest_decimal(low: f64, high: f64) -> f64 {
    if low <= 0.0 && 0.0 < high {
        return 0.0;
    }
    let size = low.abs().max(high.abs());
    if !(low < high && size.is_normal()) {
        return low;
    }
    let (middle, top) = (low / 2.0 + high / 2.0, size.log10().floor() as i32);
    // A range has at most one multiple of a power of ten wider than itself, so that finds them all.
    let wider = ((high - low).log10() as i32).saturating_add(1).min(top);
    for exponent in ((top - 15).max(f64::MIN_10_EXP)..=wider).rev() {
        let nearest = (middle / scaled(1.0, exponent)).round();
        for digits in [nearest, nearest - 1.0] {
            let value = scaled(digits, exponent);
            if low <= value && value < high {
                return value;
            }
        }
    }
    low
}

/// `value` rounded to the greatest power of ten that is no more than `step`.
pub(super) fn rounded(value: f64, step: f64) -> f64 {
    let exponent = (step.log10().floor() as i32).clamp(f64::MIN_10_EXP, f64::MAX_10_EXP);
    // Adding zero turns −0 into 0.
    scaled((value / scaled(1.0, exponent)).round(), exponent) + 0.0
}

/// The greatest power of ten that is no more than a positive `number`.
pub(super) fn power_below(number: f64) -> f64 {
    scaled(1.0, number.log10().floor() as i32)
}

/// The float nearest to `digits` · 10^`exponent`.
fn scaled(digits: f64, exponent: i32) -> f64 {
    const EXACT: [f64; 23] = [
        1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
        1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
    ];
    match EXACT.get(exponent.unsigned_abs() as usize) {
        Some(power) if exponent < 0 => digits / power,
        Some(power) => digits * power,
        None => format!("{digits}e{exponent}").parse().unwrap_or(digits),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shortest_decimal_may_be_the_low_end_but_never_the_high_end() {
        for (low, high, expected) in [
            (1.9, 3.0, 2.0),
            (2.9, 3.0, 2.9),
            (-3.0, -2.9, -3.0),
            (-0.5, 0.0, -0.3),
            (-4.0, 9.0, 0.0),
            (1200.0, 1790.0, 1500.0),
            (2.4e-30, 3.3e-30, 3e-30),
            (0.1 + 0.2, 0.300_000_000_000_000_1, 0.1 + 0.2),
            (1.1e308, f64::MAX, 1.4e308),
        ] {
            assert_eq!(shortest_decimal(low, high), expected, "{low} to {high}");
        }
    }
}
