//! The loss for amounts.
//!
//! An amount, or its logarithm, is its score plus an error. With the probability 1 − ε the error is
//! normal, with a deviation σ that is fitted. With the probability ε, the blend, it follows a Cauchy
//! law as wide as the amounts themselves. So the further off a wild amount is, the less it pulls.
//!
//! Both kinds of [`Effects`] code an amount to the same step in its own unit, so their Q compare.

mod counts;
mod labels;
mod law;
mod levels;
mod spread;

use serde::{Deserialize, Serialize};

use self::counts::CountLabels;
use self::labels::AmountLabels;
use self::spread::Spread;
use super::loss::{Baseline, Label, Labels, LevelFit, Lists, Loss, SegmentLevels};
use super::tuning::amounts::{LEAST_POSITIVE_SHARE, POINTS_PER_SCORE};

pub use self::counts::Counts;

/// How the lines of a card make up an amount.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Effects {
    /// Each adds to it.
    #[default]
    Add,
    /// Each multiplies it, and so adds to its logarithm.
    Multiply,
}

impl Effects {
    /// `add` or `multiply`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Add => "add",
            Self::Multiply => "multiply",
        }
    }
}

/// The [`Loss`] for labels that are amounts, with one score.
///
/// A description's points give the typical amount of a row. Where errors are skewed, the mean lies
/// to one side of that.
///
/// ```
/// use mdl_select::rules::{Amounts, Column, Effects, InMemory, Label, Settings, Table, learn};
///
/// // A fare is 3 and 2 for each mile, and one in 20 has lost its decimal point.
/// let miles: Vec<f64> = (0..400).map(|row| f64::from(row * 7 % 50)).collect();
/// let fare = |row: usize| (3.0 + 2.0 * miles[row]) * if row % 20 == 3 { 100.0 } else { 1.0 };
/// let fares: Vec<f64> = (0..400).map(fare).collect();
/// let labels = fares.iter().map(|&fare| Label::amount(fare)).collect();
/// let table = Table::new(vec![Column::Ordered(miles)], labels);
///
/// let (space, loss) = (table.space(), Amounts::new(fares, Effects::Add).unwrap());
/// let mut rows = InMemory::new(&table, &space, &loss);
/// let outcome = learn(&space, &mut rows, &loss, &Settings::default())?;
/// let mdl_select::rules::Description::Scorecard(card) = outcome.description else { panic!() };
/// assert!((card.lines[0].points[0].1 * loss.point() - 2.0).abs() < 0.02);
/// # Ok::<(), mdl_select::rules::Interrupted>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Amounts {
    effects: Effects,
    /// Of the amounts if effects add, and of their logarithms if they multiply.
    spread: Spread,
    /// The precision to which an amount is coded, in its own unit.
    step: f64,
    counts: Option<Counts>,
}

impl Amounts {
    /// The loss for amounts like this `sample`. `None` if they are all the same, or if effects are
    /// to multiply and more than a few are zero or negative.
    pub fn new(mut sample: Vec<f64>, effects: Effects) -> Option<Self> {
        sample.sort_unstable_by(f64::total_cmp);
        let bulk = Self::bulk(&sample);
        let plain = Spread::of(bulk)?;
        let positive = &bulk[bulk.partition_point(|&amount| amount <= 0.0)..];
        let logs: Vec<f64> = positive.iter().map(|amount| amount.ln()).collect();
        let has_logs = positive.len() as f64 >= LEAST_POSITIVE_SHARE * bulk.len() as f64;
        let logs = Spread::of(&logs).filter(|_| has_logs);
        let finest = logs.map_or(plain.least, |logs| logs.least * logs.centre.exp());
        Some(Self {
            effects,
            spread: match effects {
                Effects::Add => plain,
                Effects::Multiply => logs?,
            },
            step: plain.least.min(finest),
            counts: None,
        })
    }

    /// The loss for counts, and for other amounts that are never negative and may often be zero. Its
    /// effects multiply, and give the expected amount for each unit of a label's exposure.
    pub fn of_counts(counts: Counts) -> Self {
        Self {
            effects: Effects::Multiply,
            spread: Spread {
                centre: counts.rate.ln(),
                unit: counts.unit,
                least: 1.0,
            },
            step: 1.0,
            counts: Some(counts),
        }
    }

    /// The `sorted` amounts, without a few at either end that a wide gap parts from the rest.
    pub fn bulk(sorted: &[f64]) -> &[f64] {
        spread::bulk(sorted)
    }

    /// Whether points add to the amount, or to its logarithm.
    pub fn effects(&self) -> Effects {
        self.effects
    }

    /// The amount, or its natural logarithm, that a total of 0 points stands for.
    pub fn origin(&self) -> f64 {
        self.spread.centre
    }

    /// What one point adds to that.
    pub fn point(&self) -> f64 {
        self.spread.unit / POINTS_PER_SCORE
    }

    /// σ, of the amounts or logarithms, for a description with these fitted `parameters`.
    pub fn deviation(&self, parameters: &[f64]) -> f64 {
        let variance = |&parameter| law::variance(parameter, self.least());
        self.spread.unit * parameters.first().map_or(1.0, variance).sqrt()
    }

    /// The least σ, of the amounts or logarithms.
    pub fn least_deviation(&self) -> f64 {
        self.spread.least
    }

    /// About their standard deviation.
    pub fn spread(&self) -> f64 {
        self.spread.unit
    }

    /// The least σ, in scores.
    fn least(&self) -> f64 {
        self.spread.least / self.spread.unit
    }
}

impl Label {
    /// One observation of an amount, for [`Amounts`].
    pub fn amount(value: f64) -> Self {
        Self::new(value)
    }
}

impl Loss for Amounts {
    fn scores(&self) -> usize {
        1
    }

    fn points_per_score(&self) -> f64 {
        POINTS_PER_SCORE
    }

    fn to_prediction(&self, scores: &mut [f64], _: f64) {
        let value = self.spread.centre + scores[0] * self.spread.unit;
        scores[0] = match self.effects {
            Effects::Add => value,
            Effects::Multiply => value.exp(),
        };
    }

    fn lists(&self) -> Lists<'_> {
        Lists::Levels(self)
    }

    fn baseline(&self, statistics: &[f64]) -> Baseline {
        if self.counts.is_some() {
            return counts::baseline(statistics, self.spread.unit);
        }
        Baseline {
            parameters: vec![0.0],
            ..Baseline::of_one_score(levels::weight(statistics), 0.0)
        }
    }

    fn labels(&self, labels: &[Label], _: usize) -> Box<dyn Labels> {
        match self.counts {
            Some(counts) => Box::new(CountLabels::new(labels, counts)),
            None => Box::new(AmountLabels::new(self, labels)),
        }
    }
}

impl LevelFit for Amounts {
    fn levels(&self, statistics: &[&[f64]]) -> SegmentLevels {
        match self.counts {
            Some(_) => counts::levels(statistics, self.spread.unit),
            None => levels::fit(self.least(), statistics),
        }
    }
}
