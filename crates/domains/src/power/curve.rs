//! Laird's hypothesis: a piecewise-linear daily curve.

use serde::Serialize;

use super::error::Error;
use super::reading::Reading;

/// The minutes of a day.
pub const MINUTES: u16 = 1440;
/// The same, for arithmetic with times.
pub(super) const DAY: f64 = MINUTES as f64;

/// One of Laird's pairs [t, U(t)].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Knot {
    /// The minute of the day, below [`MINUTES`].
    pub minute: u16,
    /// The load at that minute.
    pub load: f64,
}

impl Knot {
    /// The time of day, as `07:30`.
    pub fn clock(self) -> String {
        format!("{:02}:{:02}", self.minute / 60, self.minute % 60)
    }
}

/// Straight lines through 1 to 1,440 knots. The last knot joins the first across midnight.
///
/// ```
/// # use domains::power::{Curve, Knot};
/// let curve = Curve::new(vec![Knot { minute: 360, load: 10.0 }, Knot { minute: 1080, load: 30.0 }])?;
/// assert_eq!(curve.at(540.0), 15.0);
/// assert_eq!(curve.at(0.0), 20.0);
/// # Ok::<(), domains::power::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Curve(pub(super) Vec<Knot>);

impl Curve {
    /// A curve through knots in order of time.
    pub fn new(knots: Vec<Knot>) -> Result<Self, Error> {
        let in_day = knots.last().is_some_and(|last| last.minute < MINUTES);
        let ordered = in_day && knots.is_sorted_by(|a, b| a.minute < b.minute);
        let otherwise = "a curve needs knots at rising minutes from 0 to 1439";
        Error::unless(ordered, otherwise)?;
        let bounded = knots.iter().all(|it| it.load.abs() <= Reading::MAX_LOAD);
        Error::unless(bounded, "a knot's load must be between -1e18 and 1e18")?;
        Ok(Self(knots))
    }

    /// The knots, in order of time.
    pub fn knots(&self) -> &[Knot] {
        &self.0
    }

    /// U(t), for a `minute` from 0 to 1,440.
    pub fn at(&self, minute: f64) -> f64 {
        let passed = self.0.partition_point(|it| f64::from(it.minute) <= minute);
        self.after(passed, minute)
    }

    /// [`at`](Self::at) for minutes that never fall, without a search for each.
    pub(super) fn sweep(&self) -> impl FnMut(f64) -> f64 {
        let mut passed = 0;
        move |minute| {
            while passed < self.0.len() && f64::from(self.0[passed].minute) <= minute {
                passed += 1;
            }
            self.after(passed, minute)
        }
    }

    /// The load at a minute that has `passed` so many knots.
    fn after(&self, passed: usize, minute: f64) -> f64 {
        let point = |knot: &Knot, days: f64| (f64::from(knot.minute) + days * DAY, knot.load);
        let (before, after) = self.0.split_at(passed);
        let yesterday = point(&self.0[self.0.len() - 1], -1.0);
        let tomorrow = point(&self.0[0], 1.0);
        let (start, from) = before.last().map_or(yesterday, |knot| point(knot, 0.0));
        let (end, to) = after.first().map_or(tomorrow, |knot| point(knot, 0.0));
        from + (to - from) * ((minute - start) / (end - start))
    }
}

/// A load to so many significant digits, by exact powers of ten, so that it prints short.
pub(super) fn rounded(load: f64, digits: i32) -> f64 {
    let decimals = digits - 1 - load.abs().log10().floor().max(-99.0) as i32;
    let scale = 10_f64.powi(decimals.abs());
    if decimals > 0 {
        (load * scale).round() / scale
    } else {
        (load / scale).round() * scale
    }
}
