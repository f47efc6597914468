//! Points that depend on a number.

use super::slope::Slope;

/// A line through corners, which stays level beyond the first and the last, or a [`Slope`], or the
/// sum of both.
///
/// Two corners at neighbouring floats make a step, so steps need no type of their own.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    corners: Vec<(f64, f64)>,
    slope: Option<Slope>,
}

/// A straight rise from one number to another, which is level on either side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ramp {
    /// Where it starts.
    pub low: f64,
    /// Where it ends.
    pub high: f64,
    /// The points that are gained on the way.
    pub rise: f64,
}

impl Ramp {
    /// Whether no number lies between its ends.
    #[inline]
    pub fn is_step(self) -> bool {
        self.high == self.low.next_up()
    }

    /// The points gained up to a number.
    #[inline]
    pub fn at(self, number: f64) -> f64 {
        self.gain(self.is_step(), number)
    }

    /// The same, for a loop over many numbers that has asked once whether it [`is_step`](Self::is_step).
    #[inline(always)]
    pub(super) fn gain(self, is_step: bool, number: f64) -> f64 {
        if is_step {
            return if number > self.low { self.rise } else { 0.0 };
        }
        // Written as comparisons, these become single vector instructions.
        let held = if number > self.low { number } else { self.low };
        let held = if held < self.high { held } else { self.high };
        (held - self.low) / (self.high - self.low) * self.rise
    }
}

impl Curve {
    /// The curve through these corners, each a number and its points. There must be one at least,
    /// and the numbers must be finite and rise.
    pub fn new(corners: Vec<(f64, f64)>) -> Option<Self> {
        Self::sloped(corners, None)
    }

    /// The same with a `slope` added, which needs no corner beside it. Its origin must lie between
    /// its ends, which must be positive if it counts doublings.
    pub fn sloped(corners: Vec<(f64, f64)>, slope: Option<Slope>) -> Option<Self> {
        let curve = Self { corners, slope };
        let is_finite = |&(number, points): &(f64, f64)| number.is_finite() && points.is_finite();
        let is_valid = slope.map_or(!curve.corners.is_empty(), Slope::is_valid)
            && curve.corners.iter().all(is_finite)
            && curve.corners.is_sorted_by(|a, b| a.0 < b.0)
            && curve.ramps().all(|ramp| (ramp.high - ramp.low).is_finite());
        is_valid.then_some(curve)
    }

    /// Each corner's number and points, from left to right.
    pub fn corners(&self) -> &[(f64, f64)] {
        &self.corners
    }

    /// What is added to the line through the corners.
    pub fn slope(&self) -> Option<Slope> {
        self.slope
    }

    /// The numbers where it starts, ends, bends or jumps, in no order.
    pub fn knots(&self) -> impl Iterator<Item = f64> {
        let ends = self.slope.iter().flat_map(|it| [it.low, it.high]);
        self.corners.iter().map(|corner| corner.0).chain(ends)
    }

    /// The points of the first corner.
    #[inline]
    pub fn first(&self) -> f64 {
        self.corners.first().map_or(0.0, |corner| corner.1)
    }

    /// The stretches between corners that are not level.
    #[inline]
    pub fn ramps(&self) -> impl Iterator<Item = Ramp> {
        let ramps = self.corners.windows(2).map(|pair| Ramp {
            low: pair[0].0,
            high: pair[1].0,
            rise: pair[1].1 - pair[0].1,
        });
        ramps.filter(|ramp| ramp.rise != 0.0)
    }

    /// Whether its corners make only steps.
    pub fn is_steps(&self) -> bool {
        self.ramps().all(Ramp::is_step)
    }

    /// The points of a number.
    #[inline]
    pub fn at(&self, number: f64) -> f64 {
        let points = (self.ramps()).fold(self.first(), |points, ramp| points + ramp.at(number));
        self.slope.map_or(points, |slope| points + slope.at(number))
    }

    /// The points of the last corner that is not above a number, or else of the first.
    pub(in crate::logic) fn level_at(&self, number: f64) -> f64 {
        let after = self.corners.partition_point(|corner| corner.0 <= number);
        (self.corners.get(after.saturating_sub(1))).map_or(0.0, |corner| corner.1)
    }

    pub(in crate::logic) fn map_points(
        &mut self,
        new: impl Fn(f64) -> f64,
        sloped: impl Fn(Slope) -> Slope,
    ) {
        self.slope = self.slope.map(sloped);
        self.corners
            .iter_mut()
            .for_each(|corner| corner.1 = new(corner.1));
    }

    /// The curve without the corners that change it by less than half a point, unless it is level.
    pub(super) fn simplified(mut self) -> Option<Self> {
        // Of a step with no height, the lower corner has the round number.
        (self.corners).dedup_by(|next, last| next.0 == last.0.next_up() && next.1 == last.1);
        let mut kept: Vec<(f64, f64)> = Vec::new();
        for (index, &(number, points)) in self.corners.iter().enumerate() {
            let without = match (kept.last(), self.corners.get(index + 1)) {
                (Some(&(low, from)), Some(&(high, to))) => {
                    let rise = to - from;
                    from + Ramp { low, high, rise }.at(number)
                }
                (Some(only), None) | (None, Some(only)) => only.1,
                (None, None) => 0.0,
            };
            if (without - points).abs() >= 0.5 {
                kept.push((number, points));
            }
        }
        self.corners = kept;
        (self.corners.len() > 1 || self.slope.is_some()).then_some(self)
    }
}
