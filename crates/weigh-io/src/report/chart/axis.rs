//! Axes fitted to their data: the range that they span, and round places for their ticks.

use itertools::Itertools;
use weigh::figures::{count, number};
use weigh::wording::{Axis, Unit};

/// Fits the axis to `values`. With `round_out`, it starts and ends on a tick.
pub(super) fn fit(axis: &Axis, values: impl Iterator<Item = f64>, round_out: bool) -> Scale {
    let (mut low, mut high) = axis.range.unwrap_or_else(|| extent(axis, values));
    let step = match axis.unit {
        Unit::Minutes => 180.0,
        Unit::LogCount => 1.0,
        Unit::Count => round_step(high - low).max(1.0),
        _ => round_step(high - low),
    };
    if axis.unit == Unit::LogCount {
        low = low.max(1.0);
        high = high.max(10.0 * low);
    } else if round_out && axis.range.is_none() {
        low = (low / step + SLACK).floor() * step;
        high = (high / step - SLACK).ceil() * step;
    }
    Scale {
        unit: axis.unit,
        low,
        high,
        step,
    }
}

/// The range of the values, widened where it is too narrow to be divided.
fn extent(axis: &Axis, values: impl Iterator<Item = f64>) -> (f64, f64) {
    let values = values.chain(axis.included).filter(|it| it.is_finite());
    let (low, high) = values.minmax().into_option().unwrap_or((0.0, 1.0));
    let (low, high) = (low.clamp(-1e300, 1e300), high.clamp(-1e300, 1e300));
    if high - low > 1e-9 * high.abs().max(1e-290) {
        return (low, high);
    }
    match axis.unit {
        Unit::Share => (0.0, 1.0),
        _ if low.abs() < 1e-290 => (0.0, 1.0),
        _ => ((2.0 * low).min(0.0), (2.0 * low).max(0.0)),
    }
}

/// A value within this many steps of a tick is on it.
const SLACK: f64 = 1e-6;

/// The least of 1, 2 and 5 times a power of ten that cuts `span` into at most seven parts.
fn round_step(span: f64) -> f64 {
    let least = span / 7.0;
    let power = 10f64.powf(least.log10().floor());
    let mut steps = [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power);
    steps.find(|&step| step >= least).unwrap_or(10.0 * power)
}

/// An axis that has been fitted to its data.
pub(super) struct Scale {
    unit: Unit,
    low: f64,
    high: f64,
    step: f64,
}

impl Scale {
    /// Where a value lies: 0 at the low end, and 1 at the high end.
    pub(super) fn place(&self, value: f64) -> f64 {
        match self.unit {
            Unit::LogCount => (value.max(1.0) / self.low).ln() / (self.high / self.low).ln(),
            _ => (value - self.low) / (self.high - self.low),
        }
    }

    /// The place and the label of each tick.
    pub(super) fn ticks(&self) -> Vec<(f64, String)> {
        let tick = |value: f64| (self.place(value), self.label(value));
        if self.unit == Unit::LogCount {
            let digits = if self.high / self.low < 300.0 { 3 } else { 1 };
            let places = (0..20).cartesian_product(&[1.0, 2.0, 5.0][..digits]);
            let values = places.map(|(power, digit)| digit * 10f64.powi(power));
            return Vec::from_iter(
                values
                    .filter(|it| (self.low..=self.high).contains(it))
                    .map(tick),
            );
        }
        let (first, end) = (
            (self.low / self.step - SLACK).ceil(),
            self.high + SLACK * self.step,
        );
        // Adding zero turns a negative zero into a plain one.
        let values = (0..12).map(|k| (first + f64::from(k)) * self.step + 0.0);
        values.take_while(|&value| value <= end).map(tick).collect()
    }

    fn label(&self, value: f64) -> String {
        let fixed = |value: f64, step: f64| {
            let decimals = (-step.log10() - SLACK).ceil().max(0.0) as usize;
            if decimals > 9 || value.abs() >= 1e15 {
                number(value)
            } else {
                count(format_args!("{value:.decimals$}"))
            }
        };
        match self.unit {
            Unit::Minutes => format!("{:02}:{:02}", value as u32 / 60, value as u32 % 60),
            Unit::Share => fixed(100.0 * value, 100.0 * self.step) + "%",
            _ => fixed(value, self.step),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Axis, fit};

    fn labels(axis: Axis, values: &[f64]) -> String {
        let ticks = fit(&axis, values.iter().copied(), true).ticks();
        ticks
            .into_iter()
            .map(|(_, label)| label)
            .collect::<Vec<_>>()
            .join(" ")
    }

    #[test]
    fn ticks_fall_on_round_values_that_enclose_the_data() {
        assert_eq!(
            labels(Axis::number(""), &[-0.07, 0.3]),
            "-0.1 0.0 0.1 0.2 0.3"
        );
        assert_eq!(
            labels(Axis::percent(""), &[0.81, 1.0]),
            "80% 85% 90% 95% 100%"
        );
        assert_eq!(labels(Axis::count(""), &[0.0, 2.0]), "0 1 2");
        assert_eq!(
            labels(Axis::count("").including(0.0), &[3700.0]),
            "0 1,000 2,000 3,000 4,000"
        );
        assert_eq!(
            labels(Axis::log_count(""), &[1.0, 5000.0]),
            "1 10 100 1,000"
        );
        assert!(labels(Axis::time_of_day(), &[]).ends_with("18:00 21:00 24:00"));
    }

    #[test]
    fn any_data_gives_a_few_ticks_on_the_axis() {
        let odd = [
            0.0,
            -3.0,
            1e-320,
            1.0,
            1.0 + 1e-15,
            1e18,
            f64::MAX,
            f64::MIN,
            f64::NAN,
        ];
        for (a, b) in odd.iter().flat_map(|&a| odd.map(|b| (a, b))) {
            for axis in [Axis::number(""), Axis::count(""), Axis::percent("")] {
                let ticks = fit(&axis, [a, b].into_iter(), true).ticks();
                assert!((2..=10).contains(&ticks.len()), "{a} {b}: {ticks:?}");
                assert!(
                    ticks.iter().all(|(at, _)| (-1e-3..1.001).contains(at)),
                    "{a} {b}"
                );
            }
        }
    }
}
