//! A model's figures for each value of one column, as in an audit of fairness.
//!
//! `learn` and `check` differ only in what they keep of the scores, and in how they bound their mean.

use std::collections::BTreeMap;

use evidence_math::Risk;
use learner_schema::{Backtest, Caution, Score};
use serde::{Deserialize, Serialize};

use super::durations::{lives, of_pairs, orderings};
use super::held::Held;
use crate::logic::data::segments::Numbering;
use crate::logic::data::table::spelling;
use crate::logic::learn::search::Slips;
use crate::logic::{Dataset, Model, Target};

/// Something that is measured of a model's predictions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Metric {
    /// The share of rows that get their label.
    Accuracy,
    /// See [`Skill`](crate::logic::Skill).
    Skill,
    /// The share of rows that are predicted to be of the selected class.
    SelectionRate,
    /// The same share among the rows of the other class.
    FalseAlarmRate,
    /// The share of the rows of the selected class that are not found.
    MissRate,
    /// The mean distance of a prediction from its amount.
    MeanError,
    /// The share of amounts between their low and high ends.
    Coverage,
    /// The share of pairs of durations that are put in the right order.
    Concordance,
}

impl Metric {
    /// 1 if more is worse, -1 if less is, and 0 if neither.
    pub(super) fn harm(self) -> f64 {
        match self {
            Self::Accuracy | Self::Skill | Self::Coverage | Self::Concordance => -1.0,
            Self::SelectionRate => 0.0,
            Self::FalseAlarmRate | Self::MissRate | Self::MeanError => 1.0,
        }
    }
}

/// A model's figures for each value of one column. All their bounds hold together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Breakdown {
    /// The column.
    pub by: String,
    /// Of two classes, the one that the rates of selection, false alarms and misses speak of.
    pub selected_class: Option<String>,
    /// One for each value, the largest first.
    pub segments: Vec<Segment>,
}

/// How the labelled rows with one value fared.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Segment {
    /// The value, or `None` for the empty cells.
    pub value: Option<String>,
    /// The rows.
    pub rows: u64,
    /// The lower bound on the accuracy, the coverage or the concordance.
    pub reliability: Option<f64>,
    /// For amounts, the upper bound on the mean error.
    pub most_mean_error: Option<f64>,
    /// The lower and the upper bound on each figure.
    pub bounds: BTreeMap<Metric, (f64, f64)>,
    /// The figures in which it is shown to be worse than the other rows together.
    pub worse: Vec<Metric>,
    /// The figures.
    #[serde(flatten)]
    pub figures: BTreeMap<Metric, f64>,
}

/// The mean of some scores, with its bounds.
#[derive(Clone, Copy)]
pub(super) struct Bounded {
    pub rows: u64,
    pub mean: f64,
    pub low: f64,
    pub high: f64,
}

/// What is kept of the scores of each segment, for each [`Metric`].
#[derive(Clone, Debug)]
pub(super) struct Segments<T> {
    pub numbering: Numbering,
    selected: Option<(usize, String)>,
    scores: Vec<BTreeMap<Metric, T>>,
}

impl<T: Default> Segments<T> {
    pub fn new(numbering: Numbering, model: &Model) -> Self {
        Self {
            numbering,
            selected: selected_class(model).map(|class| (class, model.classes()[class].clone())),
            scores: Vec::new(),
        }
    }

    /// What is kept of one `metric` of the segment at this `place`.
    pub fn scores(&mut self, place: usize, metric: Metric) -> &mut T {
        if place >= self.scores.len() {
            self.scores.resize_with(place + 1, Default::default);
        }
        self.scores[place].entry(metric).or_default()
    }

    /// Has `add` keep each score of a row with this `label`, of which a class was `said`.
    pub fn add_class(
        &mut self,
        place: usize,
        said: usize,
        label: usize,
        add: impl Fn(&mut T, f64),
    ) {
        add(
            self.scores(place, Metric::Accuracy),
            f64::from(said == label),
        );
        if let Some((selected, _)) = self.selected {
            let is_selected = f64::from(said == selected);
            add(self.scores(place, Metric::SelectionRate), is_selected);
            match label == selected {
                true => add(self.scores(place, Metric::MissRate), 1.0 - is_selected),
                false => add(self.scores(place, Metric::FalseAlarmRate), is_selected),
            }
        }
    }

    /// The figures. `bound` gives the mean of some scores, with each of its bounds
    /// at a part of the `risk`.
    pub fn breakdown(&self, risk: Risk, bound: impl Fn(Metric, &T, Risk) -> Bounded) -> Breakdown {
        let risk = risk.split(2 * self.scores.iter().map(BTreeMap::len).sum::<usize>() as u64);
        let bounded = |(&metric, scores)| (metric, bound(metric, scores, risk));
        let all = Vec::from_iter(
            (self.scores.iter()).map(|own| BTreeMap::from_iter(own.iter().map(bounded))),
        );
        let segment = |(place, own): (usize, &BTreeMap<Metric, Bounded>)| {
            let is_worse = |metric: &Metric| {
                let others = all.iter().enumerate().filter(|other| other.0 != place);
                let others = others.filter_map(|(_, figures)| figures.get(metric).copied());
                is_worse(own[metric], &Vec::from_iter(others), metric.harm())
            };
            let hits = own.iter().find(|(metric, _)| metric.harm() < 0.0);
            Some(Segment {
                value: self.numbering.values[place].clone(),
                rows: own.values().map(|it| it.rows).max()?,
                reliability: hits.map(|(_, hits)| hits.low),
                most_mean_error: own.get(&Metric::MeanError).map(|error| error.high),
                bounds: own
                    .iter()
                    .map(|(&metric, it)| (metric, (it.low, it.high)))
                    .collect(),
                worse: own.keys().copied().filter(is_worse).collect(),
                figures: own.iter().map(|(&metric, it)| (metric, it.mean)).collect(),
            })
        };
        let mut segments = Vec::from_iter(all.iter().enumerate().filter_map(segment));
        segments.sort_by(|a, b| b.rows.cmp(&a.rows).then(a.value.cmp(&b.value)));
        Breakdown {
            by: self.numbering.by.clone(),
            selected_class: self.selected.clone().map(|(_, class)| class),
            segments,
        }
    }
}

impl Breakdown {
    /// Of the `held` rows of a dataset, if that has segments.
    pub(super) fn of(
        model: &Model,
        dataset: &Dataset,
        held: &[Held],
        caution: Caution,
    ) -> Option<Self> {
        let (numbering, places) = dataset.segments()?;
        let mut segments = Segments::<Vec<Score>>::new(numbering.clone(), model);
        let add = |held: &Held, scores: &mut Vec<_>, score: f64| scores.push(held.scored(score));
        match model.output() {
            Target::Classes { .. } => held.iter().for_each(|held| {
                let add = |scores: &mut _, score| add(held, scores, score);
                segments.add_class(places[held.row], held.said, held.label, add);
            }),
            Target::Amounts(_) => {
                let misses = || held.iter().filter_map(|held| Some((held, held.amount?)));
                let slips = misses()
                    .next()
                    .map(|_| Slips::of(&Vec::from_iter(misses().map(|it| it.1))))?;
                for (held, miss) in misses().filter(|it| slips.is_real(it.1)) {
                    add(
                        held,
                        segments.scores(places[held.row], Metric::MeanError),
                        miss.error().abs(),
                    );
                }
            }
            Target::Durations(durations) => {
                for place in 0..numbering.values.len() {
                    let own = held.iter().filter(|held| places[held.row] == place);
                    let scores = orderings(&lives(durations, dataset, own).ok()?);
                    if scores.iter().any(|score| score.weight > 0.0) {
                        *segments.scores(place, Metric::Concordance) = scores;
                    }
                }
            }
        }
        Some(segments.breakdown(caution.risk, |metric, scores, risk| {
            let (rows, caution) = (scores.iter().copied(), Caution { risk, ..caution });
            let (tested, caution) = match metric {
                Metric::MeanError => (Backtest::of_amounts(rows), caution),
                Metric::Concordance => (Backtest::of_shares(rows), of_pairs(caution)),
                _ => (Backtest::of_shares(rows), caution),
            };
            Bounded {
                rows: scores.len() as u64,
                mean: tested.mean(),
                low: tested.at_least(caution),
                high: tested.at_most(caution),
            }
        }))
    }
}

/// Whether a mean is beyond that of all the `others` together, in the direction of `harm`. Their
/// margins are joined as Newcombe does, by the root of the sum of their squares.
fn is_worse(own: Bounded, others: &[Bounded], harm: f64) -> bool {
    let margin = |it: &Bounded, side: f64| {
        if side > 0.0 {
            it.high - it.mean
        } else {
            it.mean - it.low
        }
    };
    let rows = others.iter().map(|other| other.rows).sum::<u64>() as f64;
    let weighed = || others.iter().map(|other| (other, other.rows as f64 / rows));
    let rest: f64 = weighed().map(|(other, part)| part * other.mean).sum();
    let margins = weighed().map(|(other, part)| part * margin(other, harm));
    rows > 0.0 && harm * (own.mean - rest) > margins.fold(margin(&own, -harm), f64::hypot)
}

/// Of two classes, the one that says yes, or else the one that the points or the first rule speak for.
fn selected_class(model: &Model) -> Option<usize> {
    let classes = Some(model.classes()).filter(|classes| classes.len() == 2)?;
    let says_yes = |class: &String| class == "1" || spelling::truth(class) == Some(true);
    let ruled = || Some(model.rule_list()?.rules.first()?.then.class);
    Some(
        (classes
            .iter()
            .position(says_yes)
            .or(model.event())
            .or_else(ruled))
        .unwrap_or(1),
    )
}
