//! Loops over rows, written so that they vectorise.
//!
//! Sums run in fixed lanes and nothing is fused, so every instruction set gives the same bits.

use std::borrow::Cow;
use std::hint::black_box;

/// The rows of a block are padded to a multiple of this.
pub(super) const LANES: usize = 64;

/// The length of a vector over this many rows.
pub(super) fn padded(rows: usize) -> usize {
    rows.max(1).next_multiple_of(LANES)
}

/// Compiles functions for each of these instruction sets, and picks one at run time.
macro_rules! dispatched {
    ($($kernel:item)*) => {$(
        #[multiversion::multiversion(targets(
            "x86_64+avx512f+avx512bw+avx512vl+avx512dq+bmi1",
            "x86_64+avx2+bmi1",
        ))]
        $kernel
    )*};
}
pub(super) use dispatched;

#[inline(always)]
fn folded(lanes: [f32; LANES]) -> f64 {
    // Left to see the steps together, the compiler shuffles single lanes through memory.
    let quarters = black_box(&lanes).as_chunks::<16>().0;
    let mut sixteen = [0.0; 16];
    for (lane, sum) in sixteen.iter_mut().enumerate() {
        *sum = (quarters[0][lane] + quarters[1][lane]) + (quarters[2][lane] + quarters[3][lane]);
    }
    let quarters = black_box(&sixteen).as_chunks::<4>().0;
    let mut lanes = [0.0; 4];
    for (lane, sum) in lanes.iter_mut().enumerate() {
        *sum = (quarters[0][lane] + quarters[1][lane]) + (quarters[2][lane] + quarters[3][lane]);
    }
    f64::from((lanes[0] + lanes[2]) + (lanes[1] + lanes[3]))
}

/// `value` where bit `lane` of `word` is set, else zero.
#[inline(always)]
fn masked(word: u64, lane: usize, value: f32) -> f32 {
    let half = (word >> (lane & 32)) as u32;
    if half & 1 << (lane & 31) != 0 {
        value
    } else {
        0.0
    }
}

dispatched! {
    pub(super) fn dot(first: &[f32], second: &[f32]) -> f64 {
        let mut lanes = [0.0; LANES];
        for (a, b) in first.as_chunks::<LANES>().0.iter().zip(second.as_chunks::<LANES>().0) {
            for lane in 0..LANES {
                lanes[lane] += a[lane] * b[lane];
            }
        }
        folded(lanes)
    }

    pub(super) fn sum_where(words: &[u64], values: &[f32]) -> f64 {
        let mut lanes = [0.0; LANES];
        for (&word, chunk) in words.iter().zip(values.as_chunks::<LANES>().0) {
            for lane in 0..LANES {
                lanes[lane] += masked(word, lane, chunk[lane]);
            }
        }
        folded(lanes)
    }

    pub(super) fn add_where(words: &[u64], amount: f32, totals: &mut [f32]) {
        for (&word, chunk) in words.iter().zip(totals.as_chunks_mut::<LANES>().0) {
            for (lane, total) in chunk.iter_mut().enumerate() {
                *total += masked(word, lane, amount);
            }
        }
    }

    pub(super) fn keep_where(words: &[u64], values: &[f32], kept: &mut [f32]) {
        let chunks = values.as_chunks::<LANES>().0.iter().zip(kept.as_chunks_mut::<LANES>().0);
        for (&word, (chunk, kept)) in words.iter().zip(chunks) {
            for lane in 0..LANES {
                kept[lane] = masked(word, lane, chunk[lane]);
            }
        }
    }

    pub(super) fn add_scaled(values: &[f32], amount: f32, totals: &mut [f32]) {
        for (total, value) in totals.iter_mut().zip(values) {
            *total += amount * value;
        }
    }

    pub(super) fn multiply(first: &[f32], second: &[f32], products: &mut [f32]) {
        for (product, (a, b)) in products.iter_mut().zip(first.iter().zip(second)) {
            *product = a * b;
        }
    }
}

/// eˣ for x ≤ 0, to about 2e-7. It stops falling at e⁻²⁰, which keeps products of shares normal.
#[inline(always)]
pub(super) fn exp(x: f32) -> f32 {
    // Adding this rounds to a whole number, and leaves that number in the low bits.
    const SHIFT: f32 = 1.5 * (1 << 23) as f32;
    let x = if x > -20.0 { x } else { -20.0 };
    let shifted = x * std::f32::consts::LOG2_E + SHIFT;
    let r = x - (shifted - SHIFT) * std::f32::consts::LN_2;
    let series = [120.0, 24.0, 6.0, 2.0, 1.0, 1.0];
    let near_one = series
        .iter()
        .fold(1.0 / 720.0, |sum, factorial| sum * r + 1.0 / factorial);
    f32::from_bits(f32::to_bits(near_one).wrapping_add(shifted.to_bits() << 23))
}

/// The natural logarithm of a positive normal number, to about 2e-7.
#[inline(always)]
pub(super) fn ln(x: f32) -> f32 {
    let power = (x.to_bits() as i32 - std::f32::consts::FRAC_1_SQRT_2.to_bits() as i32) >> 23;
    let near_one = f32::from_bits((x.to_bits() as i32 - (power << 23)) as u32);
    let t = (near_one - 1.0) / (near_one + 1.0);
    let square = t * t;
    let series = 2.0 + square * (2.0 / 3.0 + square * (2.0 / 5.0 + square * (2.0 / 7.0)));
    power as f32 * std::f32::consts::LN_2 + t * series
}

/// The rows whose products are summed at a time. Those of a few features fit in the nearest cache.
const TILE: usize = 1024;

/// The dot product of each of three vectors with each of three others. Nine sums fit in the
/// registers, and each number that is loaded serves three of them.
#[inline(always)]
fn nine_dots(firsts: [&[f32]; 3], seconds: [&[f32]; 3]) -> [[f32; 3]; 3] {
    let count = seconds[0].len() / 8;
    let [firsts, seconds] =
        [firsts, seconds].map(|three| three.map(|own| &own.as_chunks::<8>().0[..count]));
    let mut sums = [[[0.0; 8]; 3]; 3];
    for at in 0..count {
        for (sums, first) in sums.iter_mut().zip(firsts) {
            for (sum, second) in sums.iter_mut().zip(seconds) {
                let (a, b) = (first[at], second[at]);
                *sum = std::array::from_fn(|lane| sum[lane] + a[lane] * b[lane]);
            }
        }
    }
    black_box(sums).map(|three| three.map(|lanes| lanes.iter().sum()))
}

dispatched! {
    /// For each of the `firsts` and then each of the `seconds`, the sum over rows of their product
    /// times the row's weight. Without `seconds` it is of the `firsts` with each other, and only the
    /// upper triangle is filled.
    pub(super) fn gram(weights: &[f32], firsts: &[Cow<'_, [f32]>], seconds: Option<&[Cow<'_, [f32]>]>) -> Vec<Vec<f64>> {
        let (is_square, seconds) = (seconds.is_none(), seconds.unwrap_or(firsts));
        let mut sums = vec![vec![0.0; seconds.len()]; firsts.len()];
        let mut weighted = [[0.0; TILE]; 3];
        for start in (0..weights.len()).step_by(TILE) {
            let tile = start..weights.len().min(start + TILE);
            for (from, sums) in (0..).step_by(3).zip(sums.chunks_mut(3)) {
                for (weighted, first) in weighted.iter_mut().zip(&firsts[from..]) {
                    multiply(&first[tile.clone()], &weights[tile.clone()], weighted);
                }
                for other in (if is_square { from } else { 0 }..seconds.len()).step_by(3) {
                    let three = [0, 1, 2].map(|next| &seconds[(other + next).min(seconds.len() - 1)][tile.clone()]);
                    let dots = nine_dots(weighted.each_ref().map(|own| &own[..]), three);
                    for (sums, dots) in sums.iter_mut().zip(dots) {
                        sums[other..].iter_mut().zip(dots).for_each(|(sum, dot)| *sum += f64::from(dot));
                    }
                }
            }
        }
        sums
    }
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn vector_kernels_agree_with_plain_loops() {
        let mut rng = StdRng::seed_from_u64(1);
        for chunks in 0..40 {
            let rows = chunks * LANES;
            let words: Vec<u64> = (0..chunks).map(|_| rng.random()).collect();
            // Small whole numbers add up exactly in any order.
            let values: Vec<f32> = (0..rows).map(|_| rng.random_range(-9..9) as f32).collect();
            let flags: Vec<f32> = (0..rows)
                .map(|r| (words[r / 64] >> (r % 64) & 1) as f32)
                .collect();
            let products: Vec<f32> = values.iter().zip(&flags).map(|(a, b)| a * b).collect();
            let total = f64::from(products.iter().sum::<f32>());
            assert_eq!(sum_where(&words, &values), total);
            assert_eq!(dot(&flags, &values), total);

            let (mut sparse, mut dense) = (vec![7.0; rows], vec![7.0; rows]);
            keep_where(&words, &values, &mut sparse);
            multiply(&flags, &values, &mut dense);
            assert_eq!((&sparse, &dense), (&products, &products));

            add_where(&words, 3.0, &mut sparse);
            add_scaled(&flags, 3.0, &mut dense);
            let sums: Vec<f32> = products
                .iter()
                .zip(&flags)
                .map(|(a, b)| a + 3.0 * b)
                .collect();
            assert_eq!((&sparse, &dense), (&sums, &sums));
        }
    }

    #[test]
    fn a_gram_matrix_has_the_weighted_dot_products() {
        let mut rng = StdRng::seed_from_u64(2);
        for (rows, count) in [(LANES, 1), (TILE, 3), (2 * TILE + LANES, 8)] {
            let mut draw = || Cow::from_iter((0..rows).map(|_| rng.random_range(-9..9) as f32));
            let (weights, all) = (draw(), Vec::from_iter((0..count).map(|_| draw())));
            let exact = |i: usize, j: usize| {
                let rows = weights.iter().zip(&*all[i]).zip(&*all[j]);
                rows.map(|((w, a), b)| f64::from(w * a * b)).sum::<f64>()
            };
            let (square, oblong) = (
                gram(&weights, &all, None),
                gram(&weights, &all, Some(&all[count / 2..])),
            );
            for i in 0..count {
                assert!((i..count).all(|j| square[i][j] == exact(i, j)));
                assert!((count / 2..count).all(|j| oblong[i][j - count / 2] == exact(i, j)));
            }
        }
    }

    #[test]
    fn exp_and_ln_agree_with_the_standard_library() {
        for step in 0..2000 {
            let x = step as f32 / -100.0;
            assert_relative_eq!(exp(x), x.exp(), max_relative = 2e-6);
            assert_relative_eq!(ln(x.exp()), x.exp().ln(), max_relative = 1e-6);
            assert_relative_eq!(ln((-x).exp()), (-x).exp().ln(), max_relative = 1e-6);
        }
    }
}
