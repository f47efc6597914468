//! What counts as a hit.

use serde::Serialize;

use super::error::Error;

/// Laird's α: how far a reading may be from the curve, as a share of the curve.
///
/// ```
/// # use domains::power::Tolerance;
/// let tolerance = Tolerance::new(0.1)?;
/// assert!(tolerance.hits(100.0, 91.0) && !tolerance.hits(100.0, 111.0));
/// assert!(tolerance.hits(-100.0, -91.0)); // export is judged like import
/// assert!(tolerance.hits(0.0, 0.0) && !tolerance.hits(0.0, 0.001));
/// # Ok::<(), domains::power::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Tolerance(f64);

impl Tolerance {
    /// A tolerance from 0.001 to below 1.
    pub fn new(share: f64) -> Result<Self, Error> {
        let fits = (0.001..1.0).contains(&share);
        fits.then_some(Self(share)).ok_or(Error::Tolerance(share))
    }

    /// α.
    pub fn get(self) -> f64 {
        self.0
    }

    /// Laird's |U − measured| < α|U|. A curve at zero has no band, and hits a reading of zero.
    pub fn hits(self, predicted: f64, measured: f64) -> bool {
        (predicted - measured).abs() < self.0 * predicted.abs() || predicted == measured
    }

    /// The lower and upper edge of the band around a predicted load.
    pub fn band(self, predicted: f64) -> (f64, f64) {
        let half = self.0 * predicted.abs();
        (predicted - half, predicted + half)
    }

    /// The relative distance at which a reading stops pulling on a curve. It is wider than the
    /// band, since a near miss today may be a hit tomorrow, but never reaches down to zero.
    pub(super) fn reach(self) -> f32 {
        (0.055 + 1.25 * self.0 as f32).min(0.9)
    }
}

impl Default for Tolerance {
    fn default() -> Self {
        Self(0.1)
    }
}
