//! The rules of a formula or the bands of a scorecard, each held to its own promise.

use std::iter::zip;

use evidence_math::{Probability, Risk};
use learner_schema::{Audit, Breach, Dependence, Group};
use serde::Serialize;

use super::order::Sorting;
use super::promise::{PartPromise, Promise, share};
use super::tuning::BAND_EDGES;
use crate::figures::number;
use crate::logic::model::word::{between, whole_percent};
use crate::logic::{Measure, Model, Prediction, Verdict};

/// What the parts of a model are.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Division {
    /// The rules of a formula, and then the other rows.
    Rules,
    /// Bands of a scorecard's total, which speaks for this class.
    Points(String),
    /// Bands of the probability of the predicted class.
    Probability,
    /// Bands of the predicted amount.
    Amount,
}

/// How one rule or band has fared on the new rows.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PartRecord {
    /// The rule's formula, `otherwise`, or the band's totals.
    pub text: String,
    /// The class whose rate it states. Without one, it states how often the model is right.
    pub class: Option<String>,
    /// The labelled rows that it speaks of.
    pub rows: u64,
    /// The share of them that have the class, if there are any.
    pub rate: Option<f64>,
    /// The least rate. The bounds of all parts hold together.
    pub at_least: f64,
    /// The greatest rate.
    pub at_most: f64,
    /// The rate when the model was learned.
    pub was: Option<f64>,
    /// The least rate that was promised.
    pub promised_least: Option<f64>,
    /// The greatest rate that was promised.
    pub promised_most: Option<f64>,
    /// The rows that broke its promise, if it gave way.
    pub breach: Option<Breach>,
}

#[derive(Clone, Debug)]
pub(super) struct Parts {
    pub division: Division,
    parts: Vec<Part>,
    /// The risk of each side of each part.
    risk: Risk,
}

#[derive(Clone, Debug)]
struct Part {
    promise: PartPromise,
    class: Option<usize>,
    /// Of the promise that the rate is at least so high.
    floor: Audit,
    /// Of the promise that other classes are at least so common.
    ceiling: Option<Audit>,
}

impl Parts {
    pub fn new(model: &Model, promise: &Promise, dependence: Dependence, risk: Risk) -> Self {
        let by_points = promise.banded_by != Some(Measure::Probability);
        let event = model.event().filter(|_| by_points);
        let (division, edges) = match (model.rule_list(), model.amounts(), event) {
            (Some(list), ..) => (Division::Rules, vec![None; list.rules.len()]),
            (_, Some(amounts), _) => {
                let ends = amounts.margins.bands.iter().map(|band| band.up_to);
                (Division::Amount, ends.filter(Option::is_some).collect())
            }
            (.., Some(event)) => (
                Division::Points(model.classes()[event].clone()),
                vec![model.cut_off()],
            ),
            _ => (Division::Probability, BAND_EDGES.map(Some).into()),
        };
        let mut promises = promise.parts.clone();
        if promises.is_empty() || division == Division::Rules && promises.len() != edges.len() + 1 {
            promises = vec![PartPromise::default(); edges.len() + 1];
            zip(&mut promises[1..], edges).for_each(|(part, edge)| part.from = edge);
        }
        let classes: Vec<_> = match model.rule_list().filter(|_| !model.classes().is_empty()) {
            Some(list) => (list.verdicts().zip(&promises))
                .map(|(verdict, promise)| Some(promised_class(model, verdict, promise)))
                .collect(),
            None => vec![event; promises.len()],
        };
        let risk = risk.split(2 * promises.len() as u64);
        let part = |(promise, class): (PartPromise, _)| Part {
            class,
            floor: Audit::new(promise.at_least.unwrap_or_default(), dependence, risk),
            ceiling: (promise.at_most).map(|most| Audit::new(most.complement(), dependence, risk)),
            promise,
        };
        Self {
            division,
            parts: promises.into_iter().zip(classes).map(part).collect(),
            risk,
        }
    }

    /// Adds a row, of which the model has `said` so. An amount has no `class`.
    #[inline]
    pub fn observe(
        &mut self,
        row: u64,
        (model, said): (&Model, &Prediction),
        (class, is_right): (Option<usize>, bool),
        group: Option<Group>,
    ) {
        let observe = |part: &mut Part| {
            let is_hit = part.class.map_or(is_right, |own| class == Some(own));
            part.floor.observe(row, is_hit, group);
            if let Some(ceiling) = &mut part.ceiling {
                ceiling.observe(row, !is_hit, group);
            }
        };
        let place = match self.division {
            Division::Rules if said.fired.is_empty() => self.parts.len() - 1,
            Division::Rules => {
                let counting = model.rule_list().map(|list| list.counting(&said.fired));
                return (counting.into_iter().flatten())
                    .for_each(|&rule| observe(&mut self.parts[rule]));
            }
            Division::Amount => self.band_at(said.amount.map_or(0.0, |amount| amount.prediction)),
            Division::Points(_) => self.band_at(said.total.unwrap_or(0.0)),
            Division::Probability => self.band_at(said.probabilities[said.class]),
        };
        observe(&mut self.parts[place]);
    }

    /// Each part's record.
    pub fn records(&self, model: &Model, sorting: Sorting) -> Vec<PartRecord> {
        let record = |(index, part): (usize, &Part)| {
            let floor = sorting.apply(&part.floor);
            let estimate = floor.estimate();
            let from_above = || {
                let mut breach = sorting.apply(part.ceiling.as_ref()?).breach()?;
                breach.since = breach.since.mirror();
                Some(breach)
            };
            PartRecord {
                text: self.text(model, index),
                class: part.class.map(|class| model.classes()[class].clone()),
                rows: floor.hits().count(),
                rate: floor.hits().values().mean(),
                at_least: estimate.at_least(self.risk),
                at_most: estimate.at_most(self.risk),
                was: part.promise.rate.map(Probability::get),
                promised_least: part.promise.at_least.map(Probability::get),
                promised_most: part.promise.at_most.map(Probability::get),
                breach: floor.breach().or_else(from_above),
            }
        };
        self.parts.iter().enumerate().map(record).collect()
    }

    /// What these `records` of the parts promise for the rows to come.
    pub fn promises(&self, records: &[PartRecord]) -> Vec<PartPromise> {
        let are_rules = self.division == Division::Rules;
        let promise = |(part, record): (&Part, &PartRecord)| PartPromise {
            class: record.class.clone().filter(|_| are_rules),
            from: part.promise.from,
            rate: record.rate.and_then(share),
            at_least: share(record.at_least),
            at_most: share(record.at_most).filter(|_| !are_rules),
        };
        self.parts.iter().zip(records).map(promise).collect()
    }

    fn band_at(&self, value: f64) -> usize {
        let has_begun = |part: &Part| part.promise.from.is_none_or(|from| from <= value);
        self.parts.iter().rposition(has_begun).unwrap_or(0)
    }

    fn text(&self, model: &Model, index: usize) -> String {
        let edges = [index, index + 1].map(|at| self.parts.get(at)?.promise.from);
        match &self.division {
            Division::Rules if index < model.rules() => model.rule_text(index),
            Division::Rules => "otherwise".into(),
            Division::Probability => between(edges, whole_percent),
            Division::Points(_) | Division::Amount => between(edges, number),
        }
    }
}

/// The class whose rate a rule promised. A rule that marks out the risk of one of two classes speaks
/// of that, although it predicts the other. Version 2 did not name the class, but kept its rate.
fn promised_class(model: &Model, verdict: &Verdict, promise: &PartPromise) -> usize {
    let is_named = |class: &String| Some(class) == promise.class.as_ref();
    let own = verdict.shares().nth(verdict.class).unwrap_or(1.0);
    let is_of_other =
        |rate: Probability| model.classes().len() == 2 && (rate.get() - 0.5) * (own - 0.5) < 0.0;
    let guess = verdict.class ^ usize::from(promise.rate.is_some_and(is_of_other));
    model.classes().iter().position(is_named).unwrap_or(guess)
}
