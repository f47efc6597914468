//! A model's figures for each value of one column, as in an audit of fairness.
//!
//! `learn` and `check` differ only in what they keep of the scores, and in how they bound their mean.

use std::collections::{BTreeMap, HashMap};

use evidence_math::Risk;
use serde::{Deserialize, Serialize};

use super::tuning::MOST_SEGMENTS;
use crate::logic::data::table::spelling;
use crate::logic::{Cell, Model, Values};

/// Something that is measured of a model's predictions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Metric {
    /// The share of rows that get their label.
    Accuracy,
    /// See [`Skill`](super::Skill).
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
    const ALL: [Self; 8] = [
        Self::Accuracy,
        Self::Skill,
        Self::SelectionRate,
        Self::FalseAlarmRate,
        Self::MissRate,
        Self::MeanError,
        Self::Coverage,
        Self::Concordance,
    ];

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
    /// The lower bound on the accuracy, or on the coverage.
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

/// A column that cannot divide rows into segments.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "column {0:?} has more than {MOST_SEGMENTS} values, too many for segments; put them into bands"
)]
pub struct TooManySegments(pub String);

/// The mean of some scores, with its bounds.
#[derive(Clone, Copy)]
pub(super) struct Bounded {
    pub rows: u64,
    pub mean: f64,
    pub low: f64,
    pub high: f64,
}

/// The values of a column, numbered in the order in which they come.
#[derive(Clone, Debug, Default, PartialEq)]
pub(in crate::logic) struct Numbering {
    pub by: String,
    values: Vec<Option<String>>,
    places: HashMap<Option<String>, usize>,
}

impl Numbering {
    pub fn new(by: &str) -> Self {
        Self {
            by: by.into(),
            ..Self::default()
        }
    }

    /// The number of each row's value.
    pub fn places(&mut self, column: &Values) -> Result<Vec<usize>, TooManySegments> {
        let mut known = HashMap::new();
        let place = |row| {
            let cell = column.cell(row);
            let key = match column {
                Values::Categorical(texts) => u64::from(texts.codes[row]),
                Values::Numeric(numbers) => numbers[row].to_bits(),
            };
            match known.get(&key) {
                Some(&place) => Ok(place),
                None => Ok(*known.entry(key).or_insert(self.place(cell)?)),
            }
        };
        (0..column.rows()).map(place).collect()
    }

    fn place(&mut self, cell: Cell) -> Result<usize, TooManySegments> {
        let value = match cell {
            Cell::Missing => None,
            Cell::Number(number) => Some((number + 0.0).to_string()),
            Cell::Text(text) => Some(text.to_owned()),
        };
        // The parts of a file may each spell a value in their own way.
        let key = value.as_deref().map(str::to_lowercase);
        let place = *self.places.entry(key).or_insert(self.values.len());
        if place >= MOST_SEGMENTS {
            return Err(TooManySegments(self.by.clone()));
        }
        self.values
            .extend((place == self.values.len()).then_some(value));
        Ok(place)
    }
}

/// What is kept of the scores of each segment, for each [`Metric`].
#[derive(Clone, Debug)]
pub(super) struct Segments<T> {
    pub numbering: Numbering,
    selected: Option<(usize, String)>,
    scores: Vec<[T; Metric::ALL.len()]>,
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
        &mut self.scores[place][metric as usize]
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

    /// The figures. `bound` gives the mean of some scores, if there are any, with each of its bounds
    /// at a part of the `risk`.
    pub fn breakdown(
        &self,
        risk: Risk,
        bound: impl Fn(Metric, &T, Risk) -> Option<Bounded>,
    ) -> Breakdown {
        let at = |risk| -> Vec<_> {
            let of_segment = |scores: &[T; _]| {
                Metric::ALL.map(|metric| bound(metric, &scores[metric as usize], risk))
            };
            self.scores.iter().map(of_segment).collect()
        };
        let all = at(risk.split(2 * at(risk).iter().flatten().flatten().count().max(1) as u64));
        let segment = |(place, own): (usize, &[Option<Bounded>; Metric::ALL.len()])| {
            let figures =
                || (Metric::ALL.into_iter()).filter_map(|it| Some((it, own[it as usize]?)));
            let is_worse = |&(metric, own): &(Metric, Bounded)| {
                let others = all.iter().enumerate().filter(|other| other.0 != place);
                let others = others.filter_map(|(_, figures)| figures[metric as usize]);
                is_worse(own, &Vec::from_iter(others), metric.harm())
            };
            let hits = own[Metric::Accuracy as usize].or(own[Metric::Coverage as usize]);
            Some(Segment {
                value: self.numbering.values[place].clone(),
                rows: figures().map(|(_, it)| it.rows).max()?,
                reliability: hits.map(|hits| hits.low),
                most_mean_error: own[Metric::MeanError as usize].map(|error| error.high),
                bounds: figures()
                    .map(|(metric, it)| (metric, (it.low, it.high)))
                    .collect(),
                worse: figures()
                    .filter(is_worse)
                    .map(|(metric, _)| metric)
                    .collect(),
                figures: figures().map(|(metric, it)| (metric, it.mean)).collect(),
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
pub(super) fn selected_class(model: &Model) -> Option<usize> {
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
