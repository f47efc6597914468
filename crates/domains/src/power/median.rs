//! Medians and means of a few values, quickly.

use multiversion::multiversion;

/// Up to this many values, counting ranks in vectors beats the branches of a selection.
const FEW: usize = 48;

/// The middle of the values that are not NaN, or the lower of two. It is always one of the values,
/// and never a mean with a spike.
pub(super) fn median(values: impl IntoIterator<Item = f32>) -> Option<f32> {
    let mut known = values.into_iter().filter(|value| !value.is_nan());
    let (mut few, mut count) = ([f32::NEG_INFINITY; FEW], 0);
    for (place, value) in few.iter_mut().zip(&mut known) {
        (*place, count) = (value, count + 1);
    }
    match count {
        ..=2 => few[..count].iter().copied().reduce(f32::min),
        FEW => {
            let mut all: Vec<f32> = few.into_iter().chain(known).collect();
            let middle = (all.len() - 1) / 2;
            Some(*all.select_nth_unstable_by(middle, f32::total_cmp).1)
        }
        _ => Some(ranked(&few, count)),
    }
}

/// The mean of the values that are not NaN.
pub(super) fn mean(values: impl IntoIterator<Item = f32>) -> Option<f32> {
    let known = values.into_iter().filter(|value| !value.is_nan());
    let (count, sum) = known.fold((0.0, 0.0), |(count, sum), value| (count + 1.0, sum + value));
    (count > 0.0).then(|| sum / count)
}

/// The median size of the loads that are not zero, or else 1. Curves are fitted in this unit.
pub(super) fn typical_size(loads: impl Iterator<Item = f32>) -> f64 {
    median(loads.map(f32::abs).filter(|size| size.is_normal())).map_or(1.0, f64::from)
}

/// The greatest of the first `count` values that has fewer than half of them below it.
#[multiversion(targets("x86_64+avx2"))]
fn ranked(padded: &[f32; FEW], count: usize) -> f32 {
    const LANES: usize = 8;

    let (values, rank) = (&padded[..count], (count - 1) / 2);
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
                let found = median(values.clone());
                values.sort_by(f32::total_cmp);
                assert_eq!(found, Some(values[(count - 1) / 2]), "{values:?}");
            }
        }
    }
}
