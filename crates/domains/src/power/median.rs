//! Medians of a few values, quickly.

use multiversion::multiversion;

/// Up to this many values, counting ranks in vectors beats the branches of a selection.
const FEW: usize = 48;

/// The middle value, or the lower of two: always one of the values, never a mean with a spike.
pub(super) fn median(values: &mut [f32]) -> Option<f32> {
    let middle = values.len().checked_sub(1)? / 2;
    if middle == 0 {
        return values.iter().copied().reduce(f32::min);
    }
    if values.len() > FEW {
        return Some(*values.select_nth_unstable_by(middle, f32::total_cmp).1);
    }
    Some(ranked(values, middle))
}

/// The greatest of [`FEW`] values or fewer that has at most `rank` others below it.
#[multiversion(targets("x86_64+avx2"))]
fn ranked(values: &[f32], rank: usize) -> f32 {
    const LANES: usize = 8;

    let mut padded = [f32::NEG_INFINITY; FEW];
    padded[..values.len()].copy_from_slice(values);
    let mut greatest = [f32::NEG_INFINITY; LANES];
    for lanes in &padded.as_chunks::<LANES>().0[..values.len().div_ceil(LANES)] {
        let mut below = [0; LANES];
        for &value in values {
            for lane in 0..LANES {
                below[lane] += i32::from(value < lanes[lane]);
            }
        }
        for lane in 0..LANES {
            let wins = (below[lane] <= rank as i32) & (lanes[lane] > greatest[lane]);
            greatest[lane] = if wins { lanes[lane] } else { greatest[lane] };
        }
    }
    greatest.into_iter().fold(f32::NEG_INFINITY, f32::max)
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn the_median_is_the_lower_middle_of_the_sorted_values() {
        let mut rng = StdRng::seed_from_u64(1);
        for count in 1..2 * FEW {
            for range in [2, 10, 1000_i16] {
                let draw = |_| f32::from(rng.random_range(-range..range));
                let mut values: Vec<f32> = (0..count).map(draw).collect();
                let found = median(&mut values);
                values.sort_by(f32::total_cmp);
                assert_eq!(found, Some(values[(count - 1) / 2]), "{values:?}");
            }
        }
    }
}
