//! Points that depend on a number.

/// A line through corners, which stays level beyond the first and the last.
///
/// Two corners at neighbouring floats make a step, so steps need no type of their own.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    corners: Vec<(f64, f64)>,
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
    /// The rise of the numbers above `cut`.
    pub fn step(cut: f64, rise: f64) -> Self {
        Self {
            low: cut,
            high: cut.next_up(),
            rise,
        }
    }

    /// Whether no number lies between its ends.
    #[inline]
    pub fn is_step(self) -> bool {
        self.high == self.low.next_up()
    }

    /// The points gained up to a number.
    #[inline]
    pub fn at(self, number: f64) -> f64 {
        if self.is_step() {
            self.at_step(number)
        } else {
            self.at_slope(number)
        }
    }

    #[inline]
    fn at_step(self, number: f64) -> f64 {
        if number > self.low { self.rise } else { 0.0 }
    }

    #[inline]
    fn at_slope(self, number: f64) -> f64 {
        // Written as comparisons, these become single vector instructions.
        let held = if number > self.low { number } else { self.low };
        let held = if held < self.high { held } else { self.high };
        (held - self.low) / (self.high - self.low) * self.rise
    }

    /// Adds to each of the `points` what is gained up to its number.
    #[inline(always)]
    pub(super) fn add_to(self, points: &mut [f64], numbers: &[f64]) {
        let is_step = self.is_step();
        for (points, &number) in points.iter_mut().zip(numbers) {
            *points += if is_step {
                self.at_step(number)
            } else {
                self.at_slope(number)
            };
        }
    }
}

impl Curve {
    /// The curve through these corners, each a number and its points. There must be one at least,
    /// and the numbers must be finite and rise.
    pub fn new(corners: Vec<(f64, f64)>) -> Option<Self> {
        let curve = Self { corners };
        let is_finite = |&(number, points): &(f64, f64)| number.is_finite() && points.is_finite();
        let is_valid = !curve.corners.is_empty()
            && curve.corners.iter().all(is_finite)
            && curve.corners.is_sorted_by(|a, b| a.0 < b.0)
            && curve.ramps().all(|ramp| (ramp.high - ramp.low).is_finite());
        is_valid.then_some(curve)
    }

    /// Each corner's number and points, from left to right.
    pub fn corners(&self) -> &[(f64, f64)] {
        &self.corners
    }

    /// The points of all numbers up to the first corner.
    #[inline]
    pub fn first(&self) -> f64 {
        self.corners[0].1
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

    /// Whether it changes only in steps.
    pub fn is_steps(&self) -> bool {
        self.ramps().all(Ramp::is_step)
    }

    /// The points of a number.
    #[inline]
    pub fn at(&self, number: f64) -> f64 {
        (self.ramps()).fold(self.first(), |points, ramp| points + ramp.at(number))
    }

    /// The points of the last corner that is not above a number, or else of the first.
    pub(in crate::logic) fn level_at(&self, number: f64) -> f64 {
        let after = self.corners.partition_point(|corner| corner.0 <= number);
        self.corners[after.saturating_sub(1)].1
    }

    pub(super) fn map_points(&mut self, new: impl Fn(f64) -> f64) {
        self.corners
            .iter_mut()
            .for_each(|corner| corner.1 = new(corner.1));
    }

    /// The curve without the corners that change it by less than half a point.
    pub(super) fn simplified(mut self) -> Self {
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
                (None, None) => f64::INFINITY,
            };
            if (without - points).abs() >= 0.5 {
                kept.push((number, points));
            }
        }
        Self { corners: kept }
    }
}
