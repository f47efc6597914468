//! Numbers that stand for something else, such as -999 for "not known".

use foldhash::HashSet;

use crate::nines;

use super::limits::{CODE_OTHERS, CODE_ROWS, CODE_SAMPLE, FAR};

/// The least and the greatest of `numbers`, if they are repeated and far from all the others.
pub(in crate::logic) fn far_codes(numbers: &[f64]) -> [Option<f64>; 2] {
    // An odd step does not fall in with rows that alternate.
    let sample = numbers.iter().step_by((numbers.len() / CODE_SAMPLE) | 1);
    let sample = sample.copied().filter(|number| number.is_finite());
    let ends = range(sample.clone());
    let others = sample.clone().filter(|number| !ends.contains(number));
    let [low, high] = range(others.clone());
    let code = |code: f64, gap: f64| {
        let mut different = HashSet::default();
        let mut others = others
            .clone()
            .filter(|number| different.insert(number.to_bits()));
        (code != 0.0
            && (gap > FAR * (high - low) || nines::is_code(code, [low, high]))
            && sample.clone().filter(|&number| number == code).count() >= CODE_ROWS
            && others.nth(CODE_OTHERS - 1).is_some())
        .then_some(code)
    };
    [code(ends[0], low - ends[0]), code(ends[1], ends[1] - high)]
}

fn range(numbers: impl Iterator<Item = f64>) -> [f64; 2] {
    let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
    for number in numbers {
        // Unlike `min` and `max`, these are one instruction each.
        low = if number < low { number } else { low };
        high = if number > high { number } else { high };
    }
    [low, high]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_repeated_number_far_from_the_rest_is_a_code() {
        let beside = |low: i32, high: i32, extra: &[f64]| {
            far_codes(&[&(low..high).map(f64::from).collect::<Vec<_>>(), extra].concat())
        };
        assert_eq!(beside(300, 850, &[-999.0; 5]), [Some(-999.0), None]);
        assert_eq!(beside(0, 9000, &[-999.0; 5]), [Some(-999.0), None]);
        assert_eq!(beside(0, 28, &[365_243.0; 5]), [None, Some(365_243.0)]);
        assert_eq!(beside(0, 28, &[365_243.0]), [None, None]);
        assert_eq!(beside(18, 95, &[99.0; 5]), [None, None]);
        assert_eq!(beside(1000, 1100, &[0.0; 50]), [None, None]);
    }
}
