//! Two small differences, each computed without the subtraction that defines it.

use libm::{log, log1p};

use super::polynomial;
use crate::limits::ASYMPTOTIC;

const WHOLE: [f64; ASYMPTOTIC] = {
    let mut table = [f64::INFINITY; ASYMPTOTIC];
    let mut x = 1;
    while x < ASYMPTOTIC {
        table[x] = recurrence(x as f64);
        x += 1;
    }
    table
};

/// The error of Stirling's formula: ln Γ(x) − ((x − ½) ln x − x + ½ ln 2π), for x > 0.
pub fn stirling_error(x: f64) -> f64 {
    if x >= ASYMPTOTIC as f64 {
        series(x)
    } else if x < 1.0 {
        (x + 0.5) * log1p(1.0 / x) - 1.0 + recurrence(x + 1.0)
    } else if f64::from(x as u8) == x {
        WHOLE[x as usize]
    } else {
        recurrence(x)
    }
}

/// e − ln(1 + e). The caller also gives `ratio` = 1 + e, which it knows better when e is near −1.
#[inline]
pub fn log_gap(e: f64, ratio: f64) -> f64 {
    if (-0.5..=1.0).contains(&e) {
        let t = e / (2.0 + e);
        t * (e - 2.0 * atanh_excess(t * t))
    } else {
        e - log(ratio)
    }
}

/// Σ B₂ₖ / (2k(2k − 1) x²ᵏ⁻¹), with B the Bernoulli numbers.
const fn series(x: f64) -> f64 {
    const TERMS: [f64; 7] = [
        1.0 / 12.0,
        -1.0 / 360.0,
        1.0 / 1260.0,
        -1.0 / 1680.0,
        1.0 / 1188.0,
        -691.0 / 360_360.0,
        1.0 / 156.0,
    ];
    let inverse = 1.0 / x;
    inverse * polynomial(&TERMS, inverse * inverse)
}

/// Steps up to the series: the error falls by atanh(t)/t − 1 from x to x + 1, with t = 1/(2x + 1).
const fn recurrence(mut x: f64) -> f64 {
    let mut sum = 0.0;
    while x < ASYMPTOTIC as f64 {
        sum += atanh_excess(1.0 / ((2.0 * x + 1.0) * (2.0 * x + 1.0)));
        x += 1.0;
    }
    sum + series(x)
}

/// atanh(t)/t − 1 = t²/3 + t⁴/5 + …, given t² ≤ 1/9.
#[inline]
const fn atanh_excess(t2: f64) -> f64 {
    /// Four terms, from the one with the divisor `k`. Groups do not wait for each other.
    #[inline(always)]
    const fn group(k: f64, t2: f64) -> f64 {
        (1.0 / k + t2 * (1.0 / (k + 2.0))) + t2 * t2 * (1.0 / (k + 4.0) + t2 * (1.0 / (k + 6.0)))
    }
    let t8 = (t2 * t2) * (t2 * t2);
    t2 * ((group(3.0, t2) + t8 * group(11.0, t2))
        + t8 * t8 * (group(19.0, t2) + t8 * group(27.0, t2)))
}

#[cfg(test)]
mod tests {
    use core::f64::consts::{LN_2, PI, TAU};

    use approx::assert_relative_eq;

    use super::*;

    #[test]
    fn every_branch_gives_a_known_gamma_value() {
        let gamma =
            |x: f64| libm::exp((x - 0.5) * log(x) - x + stirling_error(x)) * libm::sqrt(TAU);
        assert_relative_eq!(gamma(0.5), libm::sqrt(PI), max_relative = 1e-15);
        assert_relative_eq!(gamma(1.5), libm::sqrt(PI) / 2.0, max_relative = 1e-15);
        assert_relative_eq!(gamma(4.0), 6.0, max_relative = 1e-15);
        assert_relative_eq!(gamma(17.0), 20_922_789_888_000.0, max_relative = 1e-14);
    }

    #[test]
    fn the_series_is_exact_at_both_ends_of_its_range() {
        assert_relative_eq!(log_gap(1.0, 2.0), 1.0 - LN_2, max_relative = 4e-16);
        assert_relative_eq!(log_gap(-0.5, 0.5), LN_2 - 0.5, max_relative = 4e-16);
    }
}
