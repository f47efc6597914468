//! How a model's rules or points become an amount, with a low and a high end.

use itertools::chain;

pub use mdl_select::rules::Effects;
use serde::{Deserialize, Serialize};

use super::error::{ModelError, require};
use crate::logic::Formula;

/// What a model of amounts has in place of classes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Amounts {
    /// Whether a scorecard's points add to the amount or to its natural logarithm. Margins are
    /// differences in the first case, and shares of the amount in the second.
    pub effects: Effects,
    /// The amount of each of a formula's verdicts, or the one that a scorecard starts from.
    pub levels: Vec<f64>,
    /// What those would be for a typical row. The `levels` are means, and so allow for a tail.
    pub typical_levels: Vec<f64>,
    /// The least and the greatest amount that is predicted.
    pub range: (f64, f64),
    /// How far from its prediction an amount may lie.
    pub margins: Margins,
    /// The conditions under which it may lie further than that, or less far.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub widenings: Vec<Widening>,
    /// How amounts were taken to scatter.
    #[serde(default)]
    pub law: Law,
    /// The column for each unit of which the levels are, such as years. An empty cell counts as 1.
    pub exposure: Option<String>,
}

/// How amounts scatter around their predictions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Law {
    /// Around a typical amount, but for some that are wild.
    #[default]
    Robust,
    /// The more widely the greater their mean. Zeros and the largest amounts count in full.
    Expected,
    /// The same for whole numbers, whose low and high ends are whole too.
    Counts,
}

/// How far amounts lie from their predictions.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Margins {
    /// The share of new rows that fall outside.
    pub delta: f64,
    /// In rising order. With none, the low and the high end are the prediction itself.
    pub bands: Vec<Margin>,
}

/// Where a formula holds, both margins of an amount are multiplied by a factor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Widening {
    /// The rows that it speaks of.
    pub when: Formula,
    /// It is positive. Where several widenings hold, their factors multiply.
    pub factor: f64,
    /// Whether it speaks of numbers outside those that were learned from.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_outside: bool,
}

impl Widening {
    /// The widening by a `factor` of the rows that a formula speaks of.
    pub fn new(when: Formula, factor: f64) -> Self {
        Self {
            when,
            factor,
            is_outside: false,
        }
    }
}

impl Margins {
    /// Those of one prediction.
    #[inline]
    pub fn at(&self, prediction: f64) -> Margin {
        let is_within = |end: f64| prediction <= Amounts::edge(end);
        let band = self.bands.iter().find(|it| it.up_to.is_none_or(is_within));
        band.copied().unwrap_or_default()
    }
}

/// The margins of some predictions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Margin {
    /// The greatest of those predictions. The last band has no end.
    pub up_to: Option<f64>,
    /// From the prediction to the low end. It is not positive.
    pub below: f64,
    /// From the prediction to the high end.
    pub above: f64,
}

/// A predicted amount.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Estimate {
    /// The mean amount of such rows.
    pub prediction: f64,
    /// The amounts of all but a share δ of new rows are at least this, and at most `high`.
    pub low: f64,
    /// The other end.
    pub high: f64,
}

impl Estimate {
    /// The prediction, the low end and the high end.
    pub fn to_array(self) -> [f64; 3] {
        [self.prediction, self.low, self.high]
    }
}

impl From<[f64; 3]> for Estimate {
    fn from([prediction, low, high]: [f64; 3]) -> Self {
        Self {
            prediction,
            low,
            high,
        }
    }
}

impl Amounts {
    /// The amounts that are predicted where no range is known.
    pub const ANY: (f64, f64) = (-1e300, 1e300);

    /// With these `levels`, no limits and no margins.
    pub fn new(effects: Effects, levels: Vec<f64>) -> Self {
        Self {
            effects,
            typical_levels: levels.clone(),
            levels,
            range: Self::ANY,
            margins: Margins::default(),
            law: Law::Robust,
            exposure: None,
            widenings: Vec::new(),
        }
    }

    /// The amount of a row that starts from this `level`, and has this `total` of points.
    #[inline]
    pub(in crate::logic) fn moved(&self, level: f64, total: f64) -> f64 {
        let amount = match self.effects {
            Effects::Add => level + total,
            Effects::Multiply => level * total.exp(),
        };
        amount.max(self.range.0).min(self.range.1)
    }

    /// A prediction with its margins times a `factor`. Where no amount was negative, no low end is.
    #[inline]
    pub fn widened(&self, prediction: f64, factor: f64) -> Estimate {
        let Margin { below, above, .. } = self.margins.at(prediction);
        let unit = factor * margin_unit(self.effects, prediction);
        let mut low = (prediction + below * unit).max(self.floor());
        let mut high = prediction + above * unit;
        if self.law == Law::Counts {
            // The same counts lie between these ends, unless the prediction itself would not.
            low = low.ceil().min(prediction.floor());
            high = high.floor().max(prediction.ceil());
        }
        [prediction, low, high].into()
    }

    /// A little above the end of a band, so that sums in decimals and in binary fall on one side.
    pub(in crate::logic) fn edge(end: f64) -> f64 {
        end + 1e-12 * end.abs()
    }

    /// The least low end.
    pub(in crate::logic) fn floor(&self) -> f64 {
        if self.range.0 < 0.0 && self.law == Law::Robust {
            Self::ANY.0
        } else {
            0.0
        }
    }

    /// Points as a person reads them: in the amount's unit, or as a percentage.
    #[inline]
    pub(super) fn change(&self, points: f64) -> f64 {
        match self.effects {
            Effects::Add => points,
            Effects::Multiply => 100.0 * points.exp_m1(),
        }
    }

    pub(in crate::logic) fn check(&self) -> Result<(), ModelError> {
        let is_amount = |amount: &f64| (Self::ANY.0..=Self::ANY.1).contains(amount);
        let ((least, most), bands) = (self.range, &self.margins.bands);
        let mut numbers = chain!(&self.levels, &self.typical_levels, [&least, &most]);
        let are_amounts = numbers.all(is_amount) && self.levels.len() == self.typical_levels.len();
        require(are_amounts, "its amounts must be numbers")?;
        require(least <= most, "the range must not end below its start")?;
        let ends = bands.iter().map(|band| band.up_to.unwrap_or(f64::INFINITY));
        require(
            ends.is_sorted_by(|a, b| a < b) && bands.last().is_none_or(|last| last.up_to.is_none()),
            "the bands of the margins must rise, and the last must have no end",
        )?;
        let fits = |band: &Margin| {
            (Self::ANY.0..=0.0).contains(&band.below) && (0.0..=Self::ANY.1).contains(&band.above)
        };
        let is_factor = |it: &Widening| (1e-6..=1e6).contains(&it.factor);
        require(
            self.widenings.len() <= 40 && self.widenings.iter().all(is_factor),
            "margins are multiplied under at most 40 conditions, each time by 0.000001 to 1,000,000",
        )?;
        require(
            bands.iter().all(fits) && (0.0..1.0).contains(&self.margins.delta),
            "margins must run from 0 or less to 0 or more, for a share of the rows",
        )
    }
}

/// What a margin of 1 stands for at a prediction.
#[inline]
pub(in crate::logic) fn margin_unit(effects: Effects, prediction: f64) -> f64 {
    match effects {
        Effects::Add => 1.0,
        Effects::Multiply => prediction.abs(),
    }
}

/// A number to twelve digits, which is without the dust that binary arithmetic leaves.
pub fn tidy(number: f64) -> f64 {
    to_digits(number, 12)
}

/// A number to so many significant `digits`. Adding zero turns −0 into 0.
pub(in crate::logic) fn to_digits(number: f64, digits: usize) -> f64 {
    format!("{number:.0$e}", digits - 1)
        .parse()
        .unwrap_or(number)
        + 0.0
}

/// The greatest power of ten that is no more than a positive number.
pub(in crate::logic) fn power_below(number: f64) -> f64 {
    tidy(10f64.powf(number.log10().floor()))
}

/// The multiple of a `step` that is nearest to a number.
pub(in crate::logic) fn to_step(number: f64, step: f64) -> f64 {
    to_digits((number / step).round() * step, 15)
}
