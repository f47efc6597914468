//! The questions that a search asks of the rows, each with the type of its answer.
//!
//! A new question is a struct here, a line in `questions!`, and an arm in the shard's `answer`.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::card::{Card, Slot};
use super::feature::{Conjunction, Feature};
use super::pair::Pair;
use super::thinning::Thinning;

/// The questions of one round.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Query {
    pub(super) questions: Vec<AnyQuestion>,
    /// The rows that they are put to. A search stays with one thinning for many rounds.
    pub thinning: Thinning,
}

/// What some rows say to a [`Query`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Answers(pub(super) Vec<AnyAnswer>);

impl Answers {
    /// The answers of these rows and the `other` rows together. `None` if they answer different
    /// queries.
    pub fn plus(mut self, other: &Self) -> Option<Self> {
        self.0.add(&other.0).map(|()| self)
    }
}

/// A question whose answer adds up over rows.
pub(super) trait Question {
    type Answer;

    fn into_any(self) -> AnyQuestion;

    /// `None` if it answers a question of another type.
    fn read(answer: AnyAnswer) -> Option<Self::Answer>;
}

/// Sums over rows.
pub(super) trait Sums {
    /// Adds those of other rows. `None` if they have another shape.
    fn add(&mut self, other: &Self) -> Option<()>;
}

macro_rules! questions {
    ($($question:ident => $answer:ty,)*) => {
        #[derive(Clone, Debug, Serialize, Deserialize)]
        pub(super) enum AnyQuestion {
            $($question($question),)*
        }

        #[derive(Clone, Debug, Serialize, Deserialize)]
        pub(super) enum AnyAnswer {
            $($question($answer),)*
        }

        impl Sums for AnyAnswer {
            fn add(&mut self, other: &Self) -> Option<()> {
                match (self, other) {
                    $((Self::$question(own), Self::$question(other)) => own.add(other),)*
                    _ => None,
                }
            }
        }

        $(impl Question for $question {
            type Answer = $answer;

            fn into_any(self) -> AnyQuestion {
                AnyQuestion::$question(self)
            }

            fn read(answer: AnyAnswer) -> Option<$answer> {
                match answer {
                    AnyAnswer::$question(answer) => Some(answer),
                    _ => None,
                }
            }
        })*
    };
}

questions! {
    Coverage => CoverageSums,
    Fit => FitSums,
    Curvature => Vec<Quadratic>,
    Screen => Vec<Vec<Moments>>,
    Products => Vec<Vec<f64>>,
    Histograms => Vec<Vec<Pair>>,
}

/// The loss's statistics of the rows that rules take. For classes, they are the weight of each.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Coverage {
    /// Each takes the rows that it holds for and that no earlier one took.
    pub rules: Vec<Conjunction>,
    /// Each is tried by itself, as one more rule.
    pub candidates: Vec<Conjunction>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct CoverageSums {
    /// Of the rows of each rule, and then of those that no rule takes.
    pub parts: Vec<Vec<f64>>,
    pub candidates: Vec<Vec<f64>>,
}

/// The length of the labels under a card, and the log likelihood's derivatives.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Fit(pub Arc<Card>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct FitSums {
    pub nats: f64,
    /// The derivative in the blend, and its information.
    pub blend: Pair,
    /// The same for each of the loss's own parameters.
    pub parameters: Vec<Pair>,
    /// The derivative in each weight.
    pub gradient: Vec<f64>,
}

/// For each group of slots, a quadratic model of the log likelihood around a card.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Curvature {
    pub card: Arc<Card>,
    /// What the slots refer to.
    pub features: Vec<Feature>,
    /// Each is in the order of its scores.
    pub groups: Vec<Vec<Slot>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Quadratic {
    pub gradient: Vec<f64>,
    /// The upper triangle of the Fisher information, by rows.
    pub information: Vec<f64>,
}

/// For each score and then each feature, what a weight there would do by itself.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Screen {
    pub card: Arc<Card>,
    pub features: Vec<Feature>,
}

/// Sums over rows whose feature is x, and whose score has the gradient g and the information h.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Moments {
    /// Σ g·x.
    pub gradient: f64,
    /// Σ h·x.
    pub first: f64,
    /// Σ h·x².
    pub second: f64,
}

/// For each two features, the gradient in a score summed over their product, as an upper triangle.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Products {
    pub card: Arc<Card>,
    pub score: usize,
    pub features: Vec<Feature>,
}

/// A histogram for each probe.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Histograms {
    pub basis: Basis,
    pub probes: Vec<Probe>,
}

/// The description that histograms are relative to.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Basis {
    Card(Arc<Card>),
    List(Arc<Listing>),
}

/// A rule list as the rows see it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Listing {
    pub rules: Vec<Conjunction>,
    /// What each rule says, and then what is said of the rest, in the loss's own terms. For
    /// classes, it is the log probability of each.
    pub verdicts: Vec<Vec<f32>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Probe {
    pub signal: Signal,
    pub within: Conjunction,
    /// One attribute and cuts to bin it by, in place of the bins of all attributes.
    pub zoom: Option<(usize, Vec<f64>)>,
}

impl Probe {
    /// For the gradient of all rows in one score.
    pub fn gradient(score: usize) -> Self {
        let least = 0.0;
        Self::new(Signal::Gradient { score, least }, Conjunction::default())
    }
    /// For the bins of all attributes.
    pub fn new(signal: Signal, within: Conjunction) -> Self {
        let zoom = None;
        Self {
            signal,
            within,
            zoom,
        }
    }
}

/// The [`Pair`] that each row adds to a histogram.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Signal {
    /// Under a card, the log likelihood's gradient and information in this score, unless the
    /// gradient is smaller than `least`.
    Gradient { score: usize, least: f32 },
    /// Under a card, by how much the label exceeds what this score expects, and the variance of
    /// that. Unlike the gradient, it shows rows that are surely wrong and put down to noise.
    Misfit(usize),
    /// Under a list, the row's part in this statistic of a [`Coverage`] and its weight, if no rule
    /// takes it.
    Statistic(usize),
    /// The nats that the row saves if this feature or rule holds for it, and its weight.
    Holding(usize),
}

impl AnyQuestion {
    /// The card that it is about.
    pub fn card(&self) -> Option<&Arc<Card>> {
        match self {
            Self::Fit(Fit(card))
            | Self::Curvature(Curvature { card, .. })
            | Self::Screen(Screen { card, .. })
            | Self::Products(Products { card, .. }) => Some(card),
            Self::Histograms(asked) if let Basis::Card(card) = &asked.basis => Some(card),
            Self::Coverage(_) | Self::Histograms(_) => None,
        }
    }

    /// About how many numbers its answer has.
    pub fn numbers(&self, scores: usize, all_bins: usize) -> usize {
        match self {
            Self::Coverage(tally) => (tally.rules.len() + tally.candidates.len()) * scores,
            Self::Fit(Fit(card)) => card.slots.len(),
            Self::Curvature(asked) => asked.groups.iter().map(|g| g.len().pow(2) / 2).sum(),
            Self::Screen(screen) => 3 * scores * screen.features.len(),
            Self::Products(asked) => asked.features.len().pow(2),
            Self::Histograms(asked) => 2 * all_bins * asked.probes.len(),
        }
    }
}

impl Sums for f64 {
    fn add(&mut self, other: &Self) -> Option<()> {
        *self += other;
        Some(())
    }
}

impl<T: Sums> Sums for Vec<T> {
    fn add(&mut self, other: &Self) -> Option<()> {
        (self.len() == other.len()).then_some(())?;
        (self.iter_mut().zip(other)).try_for_each(|(own, other)| own.add(other))
    }
}

macro_rules! sums_by_field {
    ($($name:ident { $($field:ident),* })*) => {$(
        impl Sums for $name {
            fn add(&mut self, Self { $($field),* }: &Self) -> Option<()> {
                $(Sums::add(&mut self.$field, $field)?;)*
                Some(())
            }
        }
    )*};
}

sums_by_field! {
    Pair { value, weight }
    CoverageSums { parts, candidates }
    FitSums { nats, blend, parameters, gradient }
    Quadratic { gradient, information }
    Moments { gradient, first, second }
}
