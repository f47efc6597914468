//! The season of a time that is a plain number. A date has its weekday and its month anyway.

use std::num::NonZeroU16;

use super::series::Series;
use super::tuning::{FEWEST_ROUNDS, LONGEST_CYCLE, PLACE_PRICE};
use crate::logic::data::clock::Clock;
use crate::logic::data::statistics::variance;
use crate::logic::{Cycle, Reading};

/// What may come round again in a `series`. Decimals, such as years, have their parts. A counter has
/// the cycle that best explains the steps from one moment to the next, which no trend disturbs.
pub(super) fn of(clock: &Clock, series: &Series) -> Option<Cycle> {
    if clock.field()?.reading != Reading::Plain || clock.parts().next().is_some() {
        return None;
    }
    let per_unit = clock.step().recip().round();
    if per_unit >= 2.0 {
        let parts = NonZeroU16::new((per_unit as u16).min(LONGEST_CYCLE))?;
        return (series.span() >= FEWEST_ROUNDS).then_some(Cycle::Parts(parts));
    }
    let is_next = |&at: &usize| series.times[at] - series.times[at - 1] == 1.0;
    let (times, steps): (Vec<f64>, Vec<f64>) = (1..series.len())
        .filter(is_next)
        .map(|at| (series.times[at], series.values[at] - series.values[at - 1]))
        .unzip();
    let (count, spread) = (steps.len() as f64, variance(&steps));
    let saved = |length: u16| {
        let mut places = vec![Vec::new(); length.into()];
        for (time, &step) in times.iter().zip(&steps) {
            places[time.floor().rem_euclid(length.into()) as usize].push(step);
        }
        let left = places
            .iter()
            .map(|own| variance(own) * own.len() as f64)
            .sum::<f64>()
            / count;
        count * (spread / left.max(1e-9 * spread)).ln()
            - PLACE_PRICE * f64::from(length) * count.ln()
    };
    let lengths =
        (2..=LONGEST_CYCLE).filter(|&length| 2.0 * FEWEST_ROUNDS * f64::from(length) <= count);
    let paying = lengths
        .map(|length| (saved(length), length))
        .filter(|it| it.0 > 0.0);
    NonZeroU16::new(paying.max_by(|a, b| a.0.total_cmp(&b.0))?.1).map(Cycle::Every)
}
