//! Temme's uniform expansion, and its inverse.
//!
//! Write the deviance as mη²/2, with η of the sign of p − p₀. In η the distribution is a normal
//! curve times f(η) = η/u, where u = (p − p₀)/(p₀q₀). With d = q₀ − p₀ and g = p₀q₀, u solves
//! u·u′ = η(1 + du − gu²), and the power series of f converges for |η| < 2√π.

use core::f64::consts::{FRAC_PI_2, SQRT_2};

use libm::{erfc, exp, sqrt};

use super::{Beta, Point, polynomial};
use crate::limits::EXPANSION_TERMS;

/// A polynomial in d.
type Polynomial = [f64; EXPANSION_TERMS];

/// `SERIES[j]` holds the coefficients of η²ʲ and of d·η²ʲ⁺¹ in f, as polynomials of degree j in d².
const SERIES: [[[f64; 2]; EXPANSION_TERMS / 2]; EXPANSION_TERMS / 2] = {
    const ZERO: Polynomial = [0.0; EXPANSION_TERMS];
    let (mut d, mut g) = (ZERO, ZERO);
    (d[1], g[0], g[2]) = (1.0, 0.25, -0.25);
    // The coefficients of ηᵏ in u/η, in its square, and in f.
    let (mut u, mut square, mut f) = (
        [ZERO; EXPANSION_TERMS],
        [ZERO; EXPANSION_TERMS],
        [ZERO; EXPANSION_TERMS],
    );
    (u[0][0], square[0][0], f[0][0]) = (1.0, 1.0, 1.0);
    let mut k = 1;
    while k < EXPANSION_TERMS {
        let weight = 2.0 / (k + 2) as f64;
        square[k] = add_product(ZERO, weight, &d, &u[k - 1]);
        if k >= 2 {
            square[k] = add_product(square[k], -weight, &g, &square[k - 2]);
        }
        u[k] = add_product(ZERO, 0.5, &u[0], &square[k]);
        let mut i = 1;
        while i <= k {
            if i < k {
                u[k] = add_product(u[k], -0.5, &u[i], &u[k - i]);
            }
            f[k] = add_product(f[k], -1.0, &u[i], &f[k - i]);
            i += 1;
        }
        k += 1;
    }
    let mut series = [[[0.0; 2]; EXPANSION_TERMS / 2]; EXPANSION_TERMS / 2];
    let mut cell = 0;
    while cell < EXPANSION_TERMS * EXPANSION_TERMS / 4 {
        let (j, i) = (cell / (EXPANSION_TERMS / 2), cell % (EXPANSION_TERMS / 2));
        series[j][i] = [f[2 * j][2 * i], f[2 * j + 1][2 * i + 1]];
        cell += 1;
    }
    series
};

/// `sum` + `weight` · `left` · `right`.
const fn add_product(
    mut sum: Polynomial,
    weight: f64,
    left: &Polynomial,
    right: &Polynomial,
) -> Polynomial {
    let mut i = 0;
    while i < EXPANSION_TERMS {
        let mut j = 0;
        while left[i] != 0.0 && i + j < EXPANSION_TERMS {
            sum[i + j] += weight * left[i] * right[j];
            j += 1;
        }
        i += 1;
    }
    sum
}

/// The coefficients of η²ʲ and η²ʲ⁺¹ in f.
#[inline(always)]
fn coefficients(j: usize, d: f64) -> [f64; 2] {
    let d2 = d * d;
    let [even, odd] = SERIES[j][..j].iter().rfold(SERIES[j][j], |sum, next| {
        [sum[0] * d2 + next[0], sum[1] * d2 + next[1]]
    });
    [even, odd * d]
}

impl Beta {
    /// Whether [`expansion`](Self::expansion) is exact here. Elsewhere the continued fraction is short.
    pub(super) fn expands(self, deviance: f64) -> bool {
        deviance < 8.0 && self.size() >= 64.0
    }

    /// The upper tail over the kernel, at the point above the mean with this deviance.
    pub(super) fn expansion(self, deviance: f64) -> f64 {
        let Point { p, q } = self.mean();
        let variance = 1.0 / self.size();
        let (spread, z) = (sqrt(variance), sqrt(deviance));
        let eta = SQRT_2 * z * spread;
        // Moments 2j and 2j + 1 of η over the normal tail, each over the normal density at its edge.
        let mut moments = [sqrt(FRAC_PI_2) * erfc(z) * exp(z * z), spread];
        let mut power = spread * eta;
        let first = moments[0];
        let mut rest = coefficients(0, q - p)[1] * moments[1];
        // The coefficient of ηᵏ is below 3⁻ᵏ.
        let mut negligible = 1e-17 * first;
        for j in 1..EXPANSION_TERMS / 2 {
            let k = 2.0 * j as f64;
            moments = [
                power + (k - 1.0) * variance * moments[0],
                power * eta + k * variance * moments[1],
            ];
            negligible *= 9.0;
            if moments[0] < negligible {
                break;
            }
            let [even, odd] = coefficients(j, q - p);
            rest += even * moments[0] + odd * moments[1];
            power *= eta * eta;
        }
        spread * (first + rest)
    }

    /// Roughly the point with the tail that the normal curve of variance 1/m has at `eta`.
    pub(super) fn inverse_expansion(self, eta: f64) -> Point {
        let mean = self.mean();
        let (d, g, variance) = (mean.q - mean.p, mean.p * mean.q, 1.0 / self.size());
        // Temme's corrections in 1/m and 1/m², as series. The first is ln f(η)/η.
        let first = [
            d * (-1.0 / 3.0),
            (1.0 + 5.0 * g) * (1.0 / 36.0),
            d * (1.0 + 23.0 * g) * (1.0 / 1620.0),
            polynomial(&[-7.0, 2.0, -31.0], g) * (1.0 / 6480.0),
            d * polynomial(&[25.0, -2.0, -23.0], g) * (1.0 / 90720.0),
        ];
        let second = [
            d * (7.0 + 26.0 * g) * (-1.0 / 405.0),
            polynomial(&[-7.0, 2.0, 185.0], g) * (1.0 / 2592.0),
        ];
        let eta = eta + variance * (polynomial(&first, eta) + variance * polynomial(&second, eta));
        // f is the derivative of the log odds v, and y − y₀ = p₀(v + q₀η²/2).
        let pairs: [f64; 5] = core::array::from_fn(|j| {
            let ([even, odd], k) = (coefficients(j, d), 2.0 * j as f64);
            even * (1.0 / (k + 1.0)) + odd * (1.0 / (k + 2.0)) * eta
        });
        mean.advance(mean.p * eta * (polynomial(&pairs, eta * eta) + 0.5 * mean.q * eta))
    }
}
