//! Margins that hold all but a share of new rows.
//!
//! Their shape comes from a model's errors on its own rows, in bands of the prediction. They are
//! then stretched until they hold enough of the rows of units that it has not seen. That is split
//! conformal prediction, with a unit as one trial.

use evidence_math::Risk;
use mdl_select::rules::{Effects, shortest_decimal};
use serde::{Deserialize, Serialize};

use crate::logic::learn::{Miss, quantile, sorted};
use crate::logic::model::{margin_unit, power_below, to_step};
use crate::logic::{Amounts, Margin, Margins, Model};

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
    /// The [`Amounts::lifts`] of the model that the seen rows are of.
    pub lifts: (f64, f64),
}

/// The margins of a trial fit, which are to go round the predictions of another.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(in crate::logic) struct TrialMargins {
    margins: Margins,
    lifts: (f64, f64),
}

impl Amounts {
    /// The least and the most by which a level lies above its typical one, as margins are measured.
    pub(in crate::logic) fn lifts(&self) -> (f64, f64) {
        let lift =
            |(&level, typical): (&f64, &f64)| (level - typical) / margin_unit(self.effects, level);
        let all = sorted(self.levels.iter().zip(&self.typical_levels).map(lift));
        (quantile(&all, 0.0), quantile(&all, 1.0))
    }
}

impl TrialMargins {
    /// Gives them to a `model` of amounts.
    pub fn give_to(self, model: &mut Model) {
        if let Some(amounts) = model.amounts() {
            model.set_margins(self.around(amounts));
        }
    }

    /// Those for other `amounts`, rounded outwards. Their levels may allow for more of a tail than
    /// the trial's did, or for less, and their typical rows must still be within the margins.
    pub fn around(self, amounts: &Amounts) -> Margins {
        let (mut margins, trial, own) = (self.margins, self.lifts, amounts.lifts());
        for band in &mut margins.bands {
            let step = power_below((band.above - band.below) / 20.0);
            let outward = |side: f64| to_step(side + 0.5f64.copysign(side) * step, step);
            band.below = outward(band.below - (own.1 - trial.0).max(0.0));
            band.above = outward(band.above + (trial.1 - own.0).max(0.0));
        }
        margins
    }
}

impl Errors {
    /// The margins that all but a share `risk` of new rows are within. Few units may only support
    /// a greater risk, which is then stated.
    pub fn margins(&self, risk: Risk) -> TrialMargins {
        if self.seen.is_empty() || self.unseen.is_empty() {
            return TrialMargins::default();
        }
        let units = self.units as f64;
        let delta = match risk.get() {
            asked if asked * (units + 1.0) >= 1.0 => asked,
            _ => (1000.0 / (units + 1.0)).ceil() / 1000.0,
        };
        let mut bands = self.bands(delta);
        let stretch_needed = |miss: &Miss| {
            let mut later = bands.iter();
            let band = later.find(|band| band.up_to.is_none_or(|end| miss.predicted <= end));
            let (error, band) = (self.error(miss), band.copied().unwrap_or_default());
            error / if error < 0.0 { band.below } else { band.above }
        };
        let needed = sorted(self.unseen.iter().map(stretch_needed));
        let held = ((1.0 - delta) * (units + 1.0) / units * needed.len() as f64).ceil() as usize;
        let stretch = needed[held.clamp(1, needed.len()) - 1].max(1.0);
        for band in &mut bands {
            (band.below, band.above) = (stretch * band.below, stretch * band.above);
        }
        TrialMargins {
            margins: Margins { delta, bands },
            lifts: self.lifts,
        }
    }

    fn error(&self, miss: &Miss) -> f64 {
        miss.error() / margin_unit(self.effects, miss.predicted).max(f64::MIN_POSITIVE)
    }

    /// Bands of about equal numbers of the seen rows, with the margins that hold those.
    fn bands(&self, delta: f64) -> Vec<Margin> {
        let predictions = sorted(self.seen.iter().map(|miss| miss.predicted));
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
        let least_width = 1e-6 * size / margin_unit(self.effects, size);
        let mut from = f64::NEG_INFINITY;
        let band = |up_to: Option<f64>| {
            let (from, to) = (
                std::mem::replace(&mut from, up_to.unwrap_or(0.0)),
                up_to.unwrap_or(f64::INFINITY),
            );
            let own = self
                .seen
                .iter()
                .filter(|miss| from < miss.predicted && miss.predicted <= to);
            let errors = sorted(own.map(|miss| self.error(miss)));
            let [below, above] =
                [delta / 2.0, 1.0 - delta / 2.0].map(|share| quantile(&errors, share));
            let least = LEAST_SIDE * (above.max(0.0) - below.min(0.0)).max(least_width);
            Margin {
                up_to,
                below: below.min(-least),
                above: above.max(least),
            }
        };
        ends.into_iter().chain([None]).map(band).collect()
    }
}
