//! Where an ordered attribute may be cut.

use std::mem::replace;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::amounts::Amounts;
use super::decimal::{power_below, shortest_decimal};
use super::feature::{Cut, MAX_LEVELS, Ramp, RampKind};
use super::knots::Knots;
use super::tuning::BINS;
use super::tuning::ramps::{END_MARGIN, TAIL};

/// What the numbers of an attribute allow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    /// A cut or knot is a multiple of the first of these that fits, such as 3,600 and then 60 for a
    /// time in seconds. If none does, it is the shortest decimal.
    pub steps: &'static [f64],
    /// Ramps stay within the values from the first of these to the second. `None` for no ramps.
    pub sloped: Option<(f64, f64)>,
}

impl Default for Shape {
    fn default() -> Self {
        Self {
            steps: &[],
            sloped: Some((f64::NEG_INFINITY, f64::INFINITY)),
        }
    }
}

/// An attribute whose values are numbers. All of it is fixed before any label is seen. The default
/// is a constant one, which has no tests.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Ordered {
    /// The distinct values of the sample, ascending.
    values: Vec<f64>,
    /// The cuts that histograms resolve. The other gaps cost more bits, and are reached by zooming.
    pub(super) cuts: Vec<Cut>,
    /// Where its ramps may start and end, if it has any.
    pub(super) knots: Option<Knots>,
    pub(super) has_unknown: bool,
    typical: f64,
    /// See [`Shape::steps`].
    steps: Vec<f64>,
}

impl Ordered {
    /// From a `sample` of the known values, or all of them. `None` if no test could tell any two
    /// rows apart.
    pub fn new(sample: Vec<f64>, has_unknown: bool) -> Option<Self> {
        Self::shaped(sample, has_unknown, Shape::default())
    }

    /// As [`Self::new`], for numbers of this `shape`.
    pub fn shaped(mut sample: Vec<f64>, has_unknown: bool, shape: Shape) -> Option<Self> {
        sample.retain(|value| value.is_finite());
        if !sample.is_sorted() {
            sample.sort_unstable_by(f64::total_cmp);
        }
        let (mut values, mut counts) = (sample.clone(), Vec::with_capacity(sample.len()));
        counts.extend(sample.chunk_by(|a, b| a == b).map(<[f64]>::len));
        values.dedup();
        values.shrink_to_fit();
        if values.len() < 2 - usize::from(has_unknown) {
            return None;
        }
        let mut ordered = Self {
            values,
            has_unknown,
            steps: shape.steps.to_vec(),
            ..Self::default()
        };
        let bins = ((sample.len() as f64).sqrt() * 0.5).clamp(BINS.0, BINS.1) as usize;
        ordered.cuts = ordered.coarse_cuts(&counts, bins);
        ordered.typical = ordered.round_median(&sample, &counts);
        ordered.knots = ordered.spans(&sample, shape).map(|spans| {
            let is_plain = shape.steps.is_empty();
            Knots::new(&sample, spans, &ordered.cuts, ordered.typical, is_plain)
        });
        Some(ordered)
    }

    /// The cuts that histograms resolve, ascending.
    pub fn cuts(&self) -> &[Cut] {
        &self.cuts
    }

    /// The median, or a round number near it. A scorecard counts its points from there.
    pub fn typical(&self) -> f64 {
        self.typical
    }

    /// Whether its only values are 0 and 1.
    pub fn is_flag(&self) -> bool {
        self.values == [0.0, 1.0]
    }

    /// The straight line over all its values, in their own unit, unless it has only one.
    pub(super) fn line(&self, attribute: usize) -> Option<Ramp> {
        let (low, high) = (*self.values.first()?, *self.values.last()?);
        (low < high).then(|| Ramp {
            attribute,
            low,
            high,
            unknown: self.typical,
            unit: high - low,
            kind: RampKind::Line {
                per: power_below(high - low),
            },
            bits: 0.0,
        })
    }

    pub(super) fn gaps(&self) -> usize {
        self.values.len().saturating_sub(1)
    }

    pub(super) fn cut(&self, gap: usize) -> Cut {
        Cut {
            gap: gap as u32,
            value: self.roundest(self.values[gap], self.values[gap + 1]),
        }
    }

    /// The place among the distinct values of the first that is at least `number`, or of the last.
    pub(super) fn place(&self, number: f64) -> usize {
        let below = self.values.partition_point(|&value| value < number);
        below.min(self.gaps())
    }

    /// A cut near the middle of `gaps`, and a coarse one if there is one.
    pub(super) fn cut_among(&self, gaps: Range<usize>) -> Cut {
        let middle = gaps.start + gaps.len() / 4..gaps.end - gaps.len() / 4;
        let mut coarse = self.cuts.iter().copied();
        (coarse.find(|cut| middle.contains(&(cut.gap as usize))))
            .unwrap_or_else(|| self.cut(gaps.start + gaps.len() / 2))
    }

    pub(super) fn is_coarse(&self, cut: Cut) -> bool {
        (self.cuts.binary_search_by_key(&cut.gap, |own| own.gap)).is_ok()
    }

    /// Whether no value lies inside the ramp. A test then says the same, and reads better.
    pub(super) fn is_step(&self, ramp: &Ramp) -> bool {
        let above = self.values.partition_point(|&value| value <= ramp.low);
        self.values.get(above).is_none_or(|&own| own >= ramp.high)
    }

    /// The gaps between the coarse cuts on either side of `cut`.
    pub(super) fn around(&self, cut: Cut) -> Range<usize> {
        let below = self.cuts.iter().rfind(|coarse| coarse.gap < cut.gap);
        let above = self.cuts.iter().find(|coarse| coarse.gap > cut.gap);
        below.map_or(0, |c| c.gap as usize + 1)..above.map_or(self.gaps(), |c| c.gap as usize)
    }

    /// Cuts at round numbers near equal shares of the rows. A common value has a bin of its own.
    fn coarse_cuts(&self, counts: &[usize], bins: usize) -> Vec<Cut> {
        if counts.len() <= bins {
            return (0..self.gaps()).map(|gap| self.cut(gap)).collect();
        }
        // A common value must not use up the bins of the others.
        let mut step = usize::MAX;
        for _ in 0..3 {
            let capped = counts.iter().map(|&count| count.min(step));
            step = capped.sum::<usize>().div_ceil(bins);
        }
        let reach = |counts: &mut dyn Iterator<Item = &usize>| {
            let passed = counts.scan(0, |passed, count| {
                Some(replace(passed, *passed + count) + count)
            });
            passed.take_while(|passed| 3 * passed <= step).count()
        };
        let mut gaps = Vec::new();
        let mut filled = 0;
        for gap in 0..self.gaps() {
            filled += counts[gap];
            if counts[gap].max(counts[gap + 1]) >= step {
                gaps.push(gap);
                filled = 0;
            } else if filled >= step {
                let low = gap - reach(&mut counts[1..=gap].iter().rev());
                let high = gap + 1 + reach(&mut counts[gap + 1..self.gaps()].iter());
                let round = self.roundest(self.values[low], self.values[high]);
                gaps.push(self.values.partition_point(|&value| value <= round) - 1);
                filled -= step;
            }
        }
        // Rare classes tend to live in the tails.
        gaps.push(reach(&mut counts[..self.gaps() - 1].iter()));
        gaps.push(self.gaps() - 1 - reach(&mut counts[2..].iter().rev()));
        gaps.sort_unstable();
        gaps.dedup();
        let stride = gaps.len().div_ceil(MAX_LEVELS);
        let kept = gaps.into_iter().step_by(stride);
        kept.map(|gap| self.cut(gap)).collect()
    }

    /// The roundest number that is at least `low` and below `high`.
    fn roundest(&self, low: f64, high: f64) -> f64 {
        let multiple = |step: &f64| {
            let nearest = (low.midpoint(high) / step).round();
            let multiples = [nearest, nearest - 1.0].map(|count| count * step + 0.0);
            multiples.into_iter().find(|own| (low..high).contains(own))
        };
        (self.steps.iter().find_map(multiple)).unwrap_or_else(|| shortest_decimal(low, high))
    }

    fn round_median(&self, sample: &[f64], counts: &[usize]) -> f64 {
        let Some(&median) = sample.get(sample.len() / 2) else {
            return 0.0;
        };
        let rows = counts[self.values.partition_point(|&value| value < median)];
        let is_common = rows * (self.cuts.len() + 1) >= sample.len() / 2;
        let cuts = self.cuts.iter().map(|cut| cut.value).filter(|_| !is_common);
        let nearest = cuts.min_by(|a, b| (a - median).abs().total_cmp(&(b - median).abs()));
        // A number that was once in single precision has dust in its last digits.
        let dust = f64::from(median.fract() != 0.0) * median.abs() * f64::from(f32::EPSILON);
        nearest.unwrap_or_else(|| shortest_decimal(median - dust, median + dust))
    }

    /// The round ends of its ramps, without thin tails and with them. They are just within the data, less any few values that a wide
    /// gap parts from the rest, so that a mistyped cell has no more leverage than a real one.
    fn spans(&self, sample: &[f64], shape: Shape) -> Option<[(f64, f64); 2]> {
        let (least, most) = shape.sloped?;
        let above = &self.values[self.values.partition_point(|&value| value < least)..];
        let bulk = Amounts::bulk(&above[..above.partition_point(|&value| value <= most)]);
        let &[low, _, .., high] = bulk else {
            return None;
        };
        let margin =
            |end: f64| (end - bulk[bulk.len() / 2]).abs().min(4.0 * end.abs()) * END_MARGIN;
        let round = |(low, high): (f64, f64)| {
            let negated = self.roundest(-high, margin(high) - high);
            (self.roundest(low, low + margin(low)), 0.0 - negated)
        };
        let tail = (TAIL.0 * sample.len() as f64) as usize;
        let from = sample[tail].max(low);
        let to = sample[sample.len() - 1 - tail].min(high);
        let trimmed = |inner: f64, end: f64| {
            let is_long = from < to && (end - inner).abs() > TAIL.1 * (to - from);
            if is_long { inner } else { end }
        };
        // Beyond these sizes, squares of the values or their weights overflow.
        let spans = [(trimmed(from, low), trimmed(to, high)), (low, high)];
        let is_usable = |(low, high): &(f64, f64)| (1e-60..1e60).contains(&(high - low));
        spans.iter().all(is_usable).then(|| spans.map(round))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_cut_at_round_times_and_ramps_stay_clear_of_codes() {
        let minutes = (0..600).map(|minute| f64::from(60 * minute + 7));
        let shape = Shape {
            steps: &[3600.0, 60.0],
            sloped: Some((0.0, f64::INFINITY)),
        };
        let sample: Vec<f64> = minutes.chain([-99_999.0; 100]).collect();
        let times = Ordered::shaped(sample.clone(), false, shape).unwrap();
        assert!((0..times.gaps()).all(|gap| times.cut(gap).value % 60.0 == 0.0));
        let line = times.knots.unwrap().lines[0].0;
        assert_eq!((line.low, line.high), (7.0, 35_880.0));

        let unsloped = Ordered::shaped(
            sample,
            false,
            Shape {
                sloped: None,
                ..shape
            },
        )
        .unwrap();
        assert!(unsloped.knots.is_none());
    }

    #[test]
    fn a_line_runs_as_far_as_the_data_but_not_to_a_mistyped_cell() {
        let ends = |sample: Vec<f64>| {
            let line = Ordered::new(sample, false).unwrap().knots.unwrap().lines[0].0;
            (line.low, line.high)
        };
        let ages = || (18..=90).map(f64::from);
        assert_eq!(ends(ages().collect()), (18.0, 90.0));
        assert_eq!(ends(ages().chain([4500.0]).collect()), (18.0, 90.0));
        let (_, high) = ends((0..=20).map(|power| 2f64.powi(power)).collect());
        assert!((1_040_000.0..=1_048_576.0).contains(&high), "{high}");
        let singles = [1.1f32, 2.3, 3.2].map(f64::from);
        assert_eq!(Ordered::new(singles.into(), false).unwrap().typical(), 2.3);
    }
}
