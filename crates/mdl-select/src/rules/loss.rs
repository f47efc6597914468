//! How labels are coded. The search knows its target only through a [`Loss`].
//!
//! A card gives each row some scores. With the probability 1 − ε the label follows from those, and
//! with the probability ε, the blend, it is drawn at random. So a wild label pulls on nothing.

use std::fmt::Debug;

use serde::{Deserialize, Serialize};

use super::pair::Pair;
use crate::RowSet;

/// What is to be described of a row, and how much the row counts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Label {
    /// What it is, in the terms of the [`Loss`].
    pub value: f64,
    /// The number of observations that it stands for. It must be positive.
    pub weight: f32,
    /// How long or how much the row was observed, for a loss of rates or of durations.
    pub exposure: f32,
}

impl Label {
    /// What pads a block, and stands for a row that takes no part.
    pub const NONE: Self = Self {
        weight: 0.0,
        ..Self::new(0.0)
    };

    /// One observation of a value, with an exposure of 1.
    pub const fn new(value: f64) -> Self {
        Self {
            value,
            weight: 1.0,
            exposure: 1.0,
        }
    }
}

/// A code for labels, given the scores of their rows. `Classes` and `Amounts` are two. Where each
/// row has one score and speaks for itself, `RowLoss` is a shorter way to write another.
///
/// No length is negative, since the search measures its gains against the length of all labels.
/// Scores are in units in which 1 is a fair effect, and 5 a very large one.
pub trait Loss: Debug + Sync {
    /// The number of scores that a row has.
    fn scores(&self) -> usize;

    /// The points that a card prints for a score of 1.
    fn points_per_score(&self) -> f64;

    /// What is known before any attribute is used, from the [`Labels::statistics`] of all rows.
    fn baseline(&self, statistics: &[f64]) -> Baseline;

    /// The `labels` of one block, ready for sums. Beyond the block's `rows` they are padded with
    /// [`Label::NONE`].
    fn labels(&self, labels: &[Label], rows: usize) -> Box<dyn Labels>;

    /// Turns a row's `scores`, under a card with this `blend`, into what they say of its label,
    /// such as the probability of each class. By default they stay as they are.
    fn to_prediction(&self, _scores: &mut [f64], _blend: f64) {}

    /// The lists of rules that can describe its labels. By default only a card can.
    fn lists(&self) -> Lists<'_> {
        Lists::None
    }
}

/// What the rules of a list say under one [`Loss`].
#[derive(Clone, Copy)]
pub enum Lists<'a> {
    /// The loss has no lists.
    None,
    /// Each rule gives a class. The statistics of some rows are the weight of each class.
    Classes,
    /// Each rule gives a level of the only score.
    Levels(&'a dyn LevelFit),
}

/// A loss that can give each segment of the rows a level of its own.
pub trait LevelFit {
    /// The best levels for segments with these [`Labels::statistics`].
    fn levels(&self, statistics: &[&[f64]]) -> SegmentLevels;
}

/// A level for each segment of the rows.
#[derive(Clone, Debug)]
pub struct SegmentLevels {
    /// In scores.
    pub levels: Vec<f64>,
    /// The weight of each segment's rows.
    pub weights: Vec<f64>,
    /// The length of the labels.
    pub nats: f64,
    /// The nats of sending the levels as finely as their rows fix them.
    pub precision: f64,
    /// The share of labels taken to be drawn at random.
    pub blend: f64,
    /// What each segment says of its rows, as [`Labels::verdict_savings`] reads it.
    pub verdicts: Vec<Vec<f32>>,
}

/// Where a card starts.
#[derive(Clone, Debug, Default)]
pub struct Baseline {
    /// The weight of all rows.
    pub weight: f64,
    /// The scores that a card may move, in order. The others stay at 0.
    pub starts: Vec<Start>,
    /// First guesses at [`Noise::parameters`].
    pub parameters: Vec<f64>,
    /// The bits that state the starting scores and those parameters.
    pub bits: f64,
}

/// One score, before any attribute is used.
#[derive(Clone, Copy, Debug)]
pub struct Start {
    /// Which score it is.
    pub score: usize,
    /// A first guess, which is then fitted.
    pub value: f64,
    /// About the size of a row's gradient in it.
    pub usual_gradient: f64,
}

/// How labels scatter around their scores. It is fitted with the weights.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Noise {
    /// The share of labels taken to be drawn at random.
    pub blend: f64,
    /// The loss's own, such as the logarithm of a scale. Each may take any value.
    pub parameters: Vec<f64>,
}

/// The labels of a block. Slices have one number for each padded row, times the row's weight.
pub trait Labels: Debug + Send {
    /// Sums that say what the labels are like, over the rows that are in both sets.
    fn statistics(&self, rows: &RowSet, among: &RowSet) -> Vec<f64>;

    /// Each row's part in one of the statistics, where a list gives it the verdict `otherwise`.
    /// For levels, it is the row's error in standard deviations. Only [`Lists`] need it.
    fn statistic(&self, _index: usize, _otherwise: &[f32], _parts: &mut [f32]) {}

    /// The nats that each of `rows` saves under the verdict `with`, against the verdict `without`.
    /// Only [`Lists`] need it.
    fn verdict_savings(
        &self,
        _with: &[f32],
        _without: &[f32],
        _rows: &RowSet,
        _savings: &mut [f32],
    ) {
    }

    /// Turns `scores`, which has all rows for each score in turn, into what [`Self::likelihood`]
    /// works from. The result is kept while the card stays the same.
    fn predict(&self, _scores: &mut [f32]) {}

    /// The labels, given these `predictions`.
    fn likelihood<'a>(&'a self, predictions: &'a [f32], noise: &Noise) -> Box<dyn Likelihood + 'a>;
}

/// The log likelihood of a block's labels under one card, in nats.
pub trait Likelihood {
    /// The sums over all its rows.
    fn total(&self) -> Total;

    /// Each row's derivative in a score.
    fn gradient(&self, score: usize, gradient: &mut [f32]);

    /// Each row's part in the Fisher information between two scores. Any positive stand-in for the
    /// curvature will do.
    fn information(&self, scores: (usize, usize), information: &mut [f32]);

    /// By how much each label exceeds what a score expects, and the variance of that. Rows that are
    /// put down to the blend count in full, so that a pattern among them shows. It is asked
    /// only of a loss with one score.
    fn misfit(&self, score: usize, excess: &mut [f32], variance: &mut [f32]) {
        self.gradient(score, excess);
        self.information((score, score), variance);
    }

    /// The nats that each row saves by having these `shifts` of its scores. The rows of `shifted`
    /// have them now, and the others do not.
    fn savings(&self, shifts: &[(usize, f64)], shifted: &RowSet, savings: &mut [f32]);
}

/// Sums over a block.
#[derive(Clone, Debug, Default)]
pub struct Total {
    /// The length of the labels, which is minus the log likelihood.
    pub nats: f64,
    /// The log likelihood's derivative in the blend, and its information.
    pub blend: Pair,
    /// The same for each of [`Noise::parameters`].
    pub parameters: Vec<Pair>,
}

impl Baseline {
    /// For rows of this `weight` with one score, which starts at `value`. Wild rows have the smallest
    /// gradients, so no row is passed over for having a small one.
    pub(super) fn of_one_score(weight: f64, value: f64) -> Self {
        let start = Start {
            score: 0,
            value,
            usual_gradient: 0.0,
        };
        Self {
            weight,
            starts: vec![start],
            parameters: Vec::new(),
            bits: (1.0 + weight).log2(),
        }
    }
}
