//! Where the ramps of an ordered attribute may start and end.
//!
//! The plainest ramps are lines: a straight one that runs as far as the data do, one that stops
//! short of a long and thin tail, and one in doublings. A curve is a sum of ramps between knots,
//! which are the cuts of the histograms and leave out such a tail. A few main knots are cheaper to
//! name than the others, and the search starts from those.

use itertools::{Itertools, chain};
use serde::{Deserialize, Serialize};

use super::decimal::power_below;
use super::feature::{Cut, Ramp, RampKind};
use super::tuning::ramps::{DOUBLINGS, KIND_BITS, RAMP_UNIT, SEGMENTS};

/// Its ramps are all of attribute 0, until the search names another.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Knots {
    /// Each knot, with the first bin above it.
    pub all: Vec<(f64, usize)>,
    /// The places of the main knots among all. The first and the last knot are two of them.
    pub main: Vec<usize>,
    /// The mean of each bin, within the outer knots.
    pub means: Vec<f64>,
    /// The share of the sample in each bin.
    shares: Vec<f64>,
    /// Each line, with its mean in each bin. The first runs from the first knot to the last.
    pub lines: Vec<(Ramp, Vec<f64>)>,
}

impl Knots {
    /// For a sorted `sample` with these `cuts`, whose span is given without its thin tails and
    /// with them. Unless its numbers are plain ones, as times of day
    /// are not, a line is told by its two ends.
    pub fn new(
        sample: &[f64],
        [(low, high), whole]: [(f64, f64); 2],
        cuts: &[Cut],
        typical: f64,
        is_plain: bool,
    ) -> Self {
        let (mut rest, mut bins) = (sample, Vec::new());
        for top in cuts.iter().map(|cut| cut.value).chain([f64::INFINITY]) {
            let (inside, above) = rest.split_at(rest.partition_point(|&value| value <= top));
            bins.push(inside);
            rest = above;
        }
        let spanning = |(low, high): (f64, f64), kind: RampKind, bits: f64| {
            let mut ramp = Ramp::new((low, high), typical, kind, bits);
            let (mut means, mut first, mut second) = (Vec::new(), 0.0, 0.0);
            for bin in &bins {
                let units = bin.iter().map(|&value| ramp.units(value));
                let (sum, squares) = units.fold((0.0, 0.0), |all, x| (all.0 + x, all.1 + x * x));
                means.push(sum / bin.len().max(1) as f64);
                (first, second) = (first + sum, second + squares);
            }
            let count = sample.len() as f64;
            ramp.unit = unit(first / count, second / count, ramp.units(high));
            (ramp, means)
        };
        let gaps = sample.windows(2).map(|two| two[1] - two[0]);
        let finest = gaps.filter(|&gap| gap > 0.0).fold(high - low, f64::min);
        let mut lines = vec![spanning((low, high), RampKind::Part, KIND_BITS[0])];
        if is_plain {
            let per = power_below(lines[0].0.unit.max(finest * 1.001));
            lines[0].0.kind = RampKind::Line { per };
            if whole != (low, high) {
                lines.push(spanning(whole, RampKind::Line { per }, KIND_BITS[1]));
            }
            // Zeros count as the least positive number.
            let positive = sample.iter().copied().find(|&value| value > 0.0);
            let least = if whole.0 == 0.0 {
                positive.map_or(0.0, power_below)
            } else {
                whole.0
            };
            if least > 0.0 && (DOUBLINGS.0..DOUBLINGS.1).contains(&(whole.1 / least).log2()) {
                let span = (least, whole.1);
                lines.push(spanning(span, RampKind::Doublings, KIND_BITS[1]));
            }
        }
        let all = knots((low, high), cuts, typical);
        let share = |bin: &&[f64]| bin.len() as f64 / sample.len() as f64;
        Self {
            main: main_knots(&all, cuts.len(), typical),
            all,
            means: lines[0].1.iter().map(|mean| low + mean).collect(),
            shares: bins.iter().map(share).collect(),
            lines,
        }
    }

    /// The ramp between the knots in two places.
    pub fn ramp(&self, from: usize, to: usize) -> Ramp {
        if to - from + 1 == self.all.len() {
            return self.lines[0].0;
        }
        let (low, high) = (self.all[from].0, self.all[to].0);
        let (mut first, mut second) = (0.0, 0.0);
        for (mean, share) in self.means.iter().zip(&self.shares) {
            let x = mean.clamp(low, high) - low;
            (first, second) = (first + share * x, second + share * x * x);
        }
        let is_main = self.main.contains(&from) && self.main.contains(&to);
        let knots = if is_main {
            self.main.len()
        } else {
            self.all.len()
        };
        let bits = KIND_BITS[1] + ((knots * (knots - 1) / 2) as f64).log2();
        let mut ramp = Ramp::new((low, high), self.lines[0].0.unknown, RampKind::Part, bits);
        ramp.unit = unit(first, second, high - low);
        ramp
    }
}

/// The unit of a ramp that rises by `span`, from the mean of its values and of their squares.
pub(super) fn unit(mean: f64, mean_square: f64, span: f64) -> f64 {
    let variance = (mean_square - mean * mean).max(0.0);
    RAMP_UNIT * variance.sqrt().max(span / 100.0)
}

/// The ends, the cuts between them, and the typical value, where a ramp has no points to print.
fn knots((low, high): (f64, f64), cuts: &[Cut], typical: f64) -> Vec<(f64, usize)> {
    let mut inner: Vec<(f64, usize)> = cuts.iter().map(|cut| cut.value).zip(1..).collect();
    let below = cuts.partition_point(|cut| cut.value < typical);
    match inner.get_mut(below) {
        Some(next) => next.0 = typical,
        None => inner.push((typical, below + 1)),
    }
    inner.retain(|knot| low < knot.0 && knot.0 < high);
    [&[(low, 0)], &inner[..], &[(high, cuts.len() + 1)]].concat()
}

/// The places of the ends, and of knots at about equal shares of the `cuts`.
fn main_knots(all: &[(f64, usize)], cuts: usize, typical: f64) -> Vec<usize> {
    let last = all.len() - 1;
    let near = |bin: usize| all.partition_point(|knot| knot.1 < bin).min(last);
    let shares = (1..SEGMENTS).map(|part| near(part * cuts / SEGMENTS + 1));
    let mut main = shares.collect_vec();
    let middle = all.partition_point(|knot| knot.0 < typical).min(last);
    if let Some(nearest) = main.iter_mut().min_by_key(|place| place.abs_diff(middle)) {
        *nearest = middle;
    }
    chain(main, [0, last]).sorted().dedup().collect()
}
