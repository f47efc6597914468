//! Margins that hold all but a share of new rows.
//!
//! Their shape comes from a model's errors on its own rows, in bands of the prediction. They are
//! stretched as far as a trial fit's must be to hold enough of the rows of units that it has not
//! seen. That is split conformal prediction, with a unit as one trial.

use evidence_math::Risk;
use mdl_select::rules::{Effects, shortest_decimal};
use serde::{Deserialize, Serialize};

use crate::logic::learn::search::{Miss, quantile, sorted};
use crate::logic::model::{margin_unit, power_below, to_step};
use crate::logic::{Margin, Margins};

/// A band has at least this many rows, so that its quantiles are more than chance.
const BAND_ROWS: usize = 150;
const MOST_BANDS: usize = 8;
/// Each side of a band has at least this share of its width, so that stretching widens both.
const LEAST_SIDE: f64 = 0.05;

/// The errors that margins are made from. Mistyped amounts are not among them.
#[derive(Clone, Debug)]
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
        let mut bands = bands(effects, seen, self.delta);
        let factor = self.factor.max(self.least_width / mean_width(&bands));
        for band in &mut bands {
            let step = power_below(factor * (band.above - band.below) / 20.0);
            let outward = |side: f64| to_step(factor * side + 0.5f64.copysign(side) * step, step);
            (band.below, band.above) = (outward(band.below), outward(band.above));
        }
        Margins {
            delta: self.delta,
            bands,
        }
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
        let bands = bands(self.effects, &self.seen, delta);
        if bands.is_empty() || self.unseen.is_empty() {
            return Stretch {
                factor: 1.0,
                least_width: 0.0,
                delta,
            };
        }
        let stretch_needed = |miss: &Miss| {
            let mut later = bands.iter();
            let band = later.find(|band| band.up_to.is_none_or(|end| miss.predicted <= end));
            let (error, band) = (error(self.effects, miss), band.copied().unwrap_or_default());
            error / if error < 0.0 { band.below } else { band.above }
        };
        let needed = sorted(self.unseen.iter().map(stretch_needed));
        let held = ((1.0 - delta) * (units + 1.0) / units * needed.len() as f64).ceil() as usize;
        let factor = needed[held.clamp(1, needed.len()) - 1].max(1.0);
        Stretch {
            factor,
            least_width: factor * mean_width(&bands) * self.share.sqrt(),
            delta,
        }
    }
}

fn mean_width(bands: &[Margin]) -> f64 {
    bands
        .iter()
        .map(|band| band.above - band.below)
        .sum::<f64>()
        / bands.len() as f64
}

fn error(effects: Effects, miss: &Miss) -> f64 {
    miss.error() / margin_unit(effects, miss.predicted).max(f64::MIN_POSITIVE)
}

/// Bands of about equal numbers of the seen rows, with the margins that hold those.
fn bands(effects: Effects, seen: &[Miss], delta: f64) -> Vec<Margin> {
    if seen.is_empty() {
        return Vec::new();
    }
    let predictions = sorted(seen.iter().map(|miss| miss.predicted));
    let rows = predictions.len();
    let count = (rows / BAND_ROWS).clamp(1, MOST_BANDS);
    let (mut ends, mut start) = (Vec::new(), 0);
    for band in 1..count {
        // The end is the roundest number within a few rows of its place.
        let (place, slack) = (band * rows / count, rows / count / 8);
        let after = predictions.partition_point(|&own| own <= predictions[place + slack]);
        let Some(&high) = predictions.get(after) else {
            break;
        };
        let low = predictions[place - slack];
        let end = shortest_decimal(low + (high - low) / 4.0, high - (high - low) / 4.0);
        let next = predictions.partition_point(|&own| own <= end);
        if next >= start + BAND_ROWS / 2 && rows >= next + BAND_ROWS / 2 {
            ends.push(Some(end));
            start = next;
        }
    }
    // Rows that a model fits exactly still need a margin to stretch.
    let size = quantile(&sorted(predictions.iter().map(|own| own.abs())), 0.9).max(1e-100);
    let least_width = 1e-6 * size / margin_unit(effects, size);
    let mut from = f64::NEG_INFINITY;
    let band = |up_to: Option<f64>| {
        let (from, to) = (
            std::mem::replace(&mut from, up_to.unwrap_or(0.0)),
            up_to.unwrap_or(f64::INFINITY),
        );
        let own = seen
            .iter()
            .filter(|miss| from < miss.predicted && miss.predicted <= to);
        let errors = sorted(own.map(|miss| error(effects, miss)));
        let [below, above] = [delta / 2.0, 1.0 - delta / 2.0].map(|share| quantile(&errors, share));
        let least = LEAST_SIDE * (above.max(0.0) - below.min(0.0)).max(least_width);
        Margin {
            up_to,
            below: below.min(-least),
            above: above.max(least),
        }
    };
    ends.into_iter().chain([None]).map(band).collect()
}
