//! Margins that hold all but a share of new rows.
//!
//! Their shape comes from a model's errors on its own rows, in bands of the prediction. They are
//! then enlarged as far as a trial fit's must be to hold enough of the rows of units that it has not
//! seen. That is split conformal prediction, with a unit as one trial.

use evidence_math::Risk;
use mdl_select::rules::{Effects, shortest_decimal};
use serde::{Deserialize, Serialize};

use crate::logic::data::statistics::{quantile, sorted};
use crate::logic::learn::search::Miss;
use crate::logic::model::{margin_unit, power_below, to_step};
use crate::logic::trust::tuning::{BAND_ENDS, BAND_PRICE, MARGIN_ROWS, POOLED_ROWS};
use crate::logic::{Margin, Margins};

/// The errors that margins are made from. Mistyped amounts are not among them.
#[derive(Clone, Debug, Default)]
pub(in crate::logic) struct Errors {
    pub effects: Effects,
    /// Of rows that the model was learned from.
    pub seen: Vec<Miss>,
    /// Of rows whose units it has not seen.
    pub unseen: Vec<Miss>,
    /// The number of those units.
    pub units: usize,
    /// The rows that the model was learned from, as a share of those of the model to come.
    pub share: f64,
}

/// How much wider margins must be for unseen rows than for a model's own.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(in crate::logic) struct Stretch {
    factor: f64,
    /// The least mean width. A model that fits its own rows more closely than the trial did may only
    /// have learned more of them by heart, since errors fall no faster than the root of the rows.
    least_width: f64,
    /// The share of rows that may be outside.
    delta: f64,
}

impl Stretch {
    /// The margins of a model that has these errors on its own rows, rounded outwards.
    pub fn margins(self, effects: Effects, seen: &[Miss]) -> Margins {
        let mut margins = own_margins(effects, seen, self.delta);
        let factor = (self.factor).max(self.least_width / mean_width(&margins, seen));
        for band in &mut margins.bands {
            let width = band.above - band.below;
            let step = power_below(factor * width / 20.0);
            let more = (factor - 1.0) * width / 2.0;
            let outward = |side: f64| to_step(side + more + step / 2.0, step);
            (band.below, band.above) = (0.0 - outward(-band.below), outward(band.above));
        }
        margins
    }
}

impl Errors {
    /// The margins that all but a share `risk` of new rows are within, for the model that made them.
    pub fn margins(&self, risk: Risk) -> Margins {
        self.stretch(risk).margins(self.effects, &self.seen)
    }

    /// The stretch that takes in all but a share `risk` of new rows. Few units may only support a
    /// greater risk, which is then stated.
    pub fn stretch(&self, risk: Risk) -> Stretch {
        let units = self.units.max(1) as f64;
        let delta = match risk.get() {
            asked if asked * (units + 1.0) >= 1.0 => asked,
            _ => (1000.0 / (units + 1.0)).ceil() / 1000.0,
        };
        if self.seen.is_empty() || self.unseen.is_empty() {
            return Stretch {
                factor: 1.0,
                least_width: 0.0,
                delta,
            };
        }
        let margins = own_margins(self.effects, &self.seen, delta);
        let factor_needed = |miss: &Miss| {
            let (error, band) = (error(self.effects, miss), margins.at(miss.predicted));
            (2.0 * error - band.above - band.below).abs() / (band.above - band.below)
        };
        let needed = sorted(self.unseen.iter().map(factor_needed));
        let held = ((1.0 - delta) * (units + 1.0) / units * needed.len() as f64).ceil() as usize;
        let factor = needed[held.clamp(1, needed.len()) - 1].max(1.0);
        Stretch {
            factor,
            least_width: factor * mean_width(&margins, &self.seen) * self.share.sqrt(),
            delta,
        }
    }
}

fn mean_width(margins: &Margins, seen: &[Miss]) -> f64 {
    let width = |miss: &Miss| {
        let band = margins.at(miss.predicted);
        (band.above - band.below) * miss.widening
    };
    seen.iter().map(width).sum::<f64>() / seen.len() as f64
}

/// An error in the units of the margins, before they are widened for its row.
fn error(effects: Effects, miss: &Miss) -> f64 {
    miss.error() / (margin_unit(effects, miss.predicted) * miss.widening).max(f64::MIN_POSITIVE)
}

/// Bands of the prediction, each with the mean size of its errors.
pub(super) struct Scales {
    effects: Effects,
    /// The greatest prediction of each band but the last.
    ends: Vec<f64>,
    sizes: Vec<f64>,
}

impl Scales {
    /// Of one miss at least. There is one band, unless more make the errors shorter to describe.
    pub fn of(effects: Effects, seen: &[Miss]) -> Self {
        let predictions = sorted(seen.iter().map(|miss| miss.predicted));
        // Rows that a model fits exactly still need a margin that can be enlarged.
        let size = quantile(&sorted(predictions.iter().map(|own| own.abs())), 0.9).max(1e-100);
        let least = 1e-7 * size / margin_unit(effects, size);
        let [one, many] = [Vec::new(), ends(&predictions)].map(|ends| {
            let mut sums = vec![(0.0, 0.0); ends.len() + 1];
            for miss in seen {
                let (sum, rows) = &mut sums[ends.partition_point(|&end| end < miss.predicted)];
                (*sum, *rows) = (*sum + error(effects, miss).abs(), *rows + 1.0);
            }
            let sizes = Vec::from_iter(sums.iter().map(|(sum, rows)| f64::max(sum / rows, least)));
            let nats = sums.iter().zip(&sizes).map(|(sum, size)| sum.1 * size.ln());
            let nats = nats.sum::<f64>() + BAND_PRICE * ends.len() as f64;
            let scales = Self {
                effects,
                ends,
                sizes,
            };
            (nats, scales)
        });
        if many.0 < one.0 { many.1 } else { one.1 }
    }

    fn band(&self, miss: &Miss) -> usize {
        self.ends.partition_point(|&end| end < miss.predicted)
    }

    /// An error as a multiple of the mean size of those in its band.
    pub fn standardised(&self, miss: &Miss) -> f64 {
        error(self.effects, miss) / self.sizes[self.band(miss)]
    }
}

/// Round ends of bands among some sorted `predictions`, which leave enough rows in each.
fn ends(predictions: &[f64]) -> Vec<f64> {
    let (rows, mut ends, mut start) = (predictions.len(), Vec::new(), 0);
    for share in BAND_ENDS {
        // The end is the roundest number within a few rows of its place.
        let (place, slack) = ((share * rows as f64) as usize, rows / 100);
        let after = predictions.partition_point(|&own| own <= predictions[place + slack]);
        let Some(&high) = predictions.get(after) else {
            break;
        };
        let low = predictions[place - slack];
        let end = shortest_decimal(low + (high - low) / 4.0, high - (high - low) / 4.0);
        let next = predictions.partition_point(|&own| own <= end);
        if next >= start + MARGIN_ROWS && rows >= next + MARGIN_ROWS {
            ends.push(end);
            start = next;
        }
    }
    ends
}

/// The margins that hold all but a share `delta` of the `seen` rows. A small band knows the size of
/// its errors better than their tails, so its quantiles are drawn towards those of all bands.
fn own_margins(effects: Effects, seen: &[Miss], delta: f64) -> Margins {
    let mut bands = Vec::new();
    if seen.is_empty() {
        return Margins { delta, bands };
    }
    let scales = Scales::of(effects, seen);
    let tails = |band: Option<usize>| {
        let own = (seen.iter()).filter(|miss| band.is_none_or(|band| scales.band(miss) == band));
        let errors = sorted(own.map(|miss| scales.standardised(miss)));
        let [below, above] = [delta / 2.0, 1.0 - delta / 2.0].map(|at| quantile(&errors, at));
        (below.min(0.0), above.max(0.0), errors.len() as f64)
    };
    let pooled = tails(None);
    for (band, size) in scales.sizes.iter().enumerate() {
        let (below, above, rows) = tails(Some(band));
        let mixed = |own: f64, all: f64| (rows * own + POOLED_ROWS * all) / (rows + POOLED_ROWS);
        let (below, above) = (mixed(below, pooled.0), mixed(above, pooled.1));
        // Where nearly all errors are 0, the margins are still as wide as the mean error.
        let lacking = (1.0 - (above - below)).max(0.0) / 2.0;
        bands.push(Margin {
            up_to: scales.ends.get(band).copied(),
            below: size * (below - lacking),
            above: size * (above + lacking),
        });
    }
    Margins { delta, bands }
}
