//! What a search must know to learn an expected amount, or the risk of an event.
//!
//! Both are Poisson losses. For counts, a row's exposure is a column, or 1. For durations it is the
//! cumulative hazard of a typical row over the time that the row was watched, which makes the loss
//! that of Cox's model (Breslow). The dispersion and the hazard come from a trial fit.

use itertools::Itertools;
use mdl_select::rules;
use serde::{Deserialize, Serialize};

use super::Miss;
use super::slips::absurd_above;
use super::tuning::{
    CAPPED_AMOUNTS, CLEAR_SAVING, COUNT_UNIT, EVENTS_PER_CORNER, FEW_EVENTS, FEWEST_ZEROS,
    LARGEST_USUAL_COUNT, LEAST_DISPERSION, MOST_CORNERS, RISK_UNIT,
};
use crate::logic::data::observation::numbers;
use crate::logic::data::statistics::{distinct, quantile, sorted};
use crate::logic::learn::search::{Labels, LearnError};
use crate::logic::model::{power_below, to_step};
use crate::logic::{Durations, Hazard, Law, Model, Observation, ObservationError, Table};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::logic) struct Counting {
    law: Law,
    observation: Observation,
    /// The mean amount for each unit of exposure.
    rate: f64,
    /// The variance of an amount over its mean.
    pub dispersion: f64,
    /// The search takes greater amounts for this, so that no single row can pay for a rule.
    pub most: f64,
    /// For durations, the least gap between two of them.
    resolution: f64,
    hazard: Option<Hazard>,
}

impl Counting {
    /// Whether these `amounts` may be counts, or have a cluster of zeros or a heavy tail.
    pub fn suits(amounts: &[f64], has_tail: bool) -> bool {
        let has_small_counts =
            || amounts.iter().all(|it| it.fract() == 0.0) && amounts.iter().any(|&it| it <= 1.0);
        amounts.iter().all(|&amount| amount >= 0.0)
            && amounts.iter().any(|&amount| amount > 0.0)
            && (has_tail || Self::zero_share(amounts) >= FEWEST_ZEROS || has_small_counts())
    }

    pub fn zero_share(amounts: &[f64]) -> f64 {
        amounts.iter().filter(|&&amount| amount == 0.0).count() as f64 / amounts.len() as f64
    }

    /// As the labelled rows show it, before any rule is known.
    pub fn new(
        observation: &Observation,
        (table, labels): (&Table, &Labels),
    ) -> Result<Self, LearnError> {
        let given = labels.amounts().ok_or(LearnError::OtherTarget)?;
        let positive = sorted(labels.trials().map(|row| given[row]).filter(|&it| it > 0.0));
        if positive.is_empty() {
            return Err(ObservationError::NoEvents(labels.target().into()).into());
        }
        let are_counts = positive.iter().all(|amount| amount.fract() == 0.0)
            && quantile(&positive, 0.5) <= LARGEST_USUAL_COUNT;
        let (mut absurd, mut most) = (f64::MAX, f64::MAX);
        if observation.exposure.is_none() {
            absurd = absurd_above(&positive);
            let real = positive.partition_point(|&amount| amount <= absurd);
            most = positive[real.saturating_sub(CAPPED_AMOUNTS + 1).max(real / 2)];
        }
        let mut counting = Self {
            law: if are_counts {
                Law::Counts
            } else {
                Law::Expected
            },
            observation: observation.clone(),
            rate: 1.0,
            dispersion: 1.0,
            most,
            resolution: 0.0,
            hazard: None,
        };
        if let Some(name) = &observation.duration {
            let times = numbers(table, name, "duration")?;
            let times = distinct(labels.trials().map(|row| times[row]).chain([0.0]));
            let gaps = times.windows(2).map(|two| two[1] - two[0]);
            counting.resolution = gaps.reduce(f64::min).unwrap_or(1.0);
            let events = positive.len() as f64;
            counting.dispersion = (FEW_EVENTS.0 * FEW_EVENTS.1 + events) / (FEW_EVENTS.1 + events);
            counting.hazard = Some(counting.hazard_of(table, labels, |_| 1.0)?);
            return Ok(counting);
        }
        let spans = counting.spans(table);
        let real = || labels.trials().filter(|&row| given[row] <= absurd);
        let exposure = |row: usize| counting.exposure(spans, row, given[row]);
        let rate = real().map(|row| given[row]).sum::<f64>() / real().map(exposure).sum::<f64>();
        let miss = |row: usize| Miss {
            given: given[row],
            predicted: rate * exposure(row),
            ..Miss::default()
        };
        let misses = real().map(miss).collect_vec();
        counting.dispersion = dispersion(&misses, 1).max(LEAST_DISPERSION * positive[0]);
        counting.rate = rate;
        Ok(counting)
    }

    /// With the dispersion that a trial model of this `size` leaves in its `misses`.
    pub fn dispersed(&self, misses: &[Miss], size: usize) -> Self {
        let dispersion =
            dispersion(misses, size).clamp(LEAST_DISPERSION * self.dispersion, self.dispersion);
        Self {
            dispersion,
            ..self.clone()
        }
    }

    /// With the hazard of a typical row of a `trial` fit of durations. Rules keep their lower price
    /// only if the trial `saved` more bits than chance does.
    pub fn timed(
        mut self,
        (trial, saved): (&Model, f64),
        (table, labels): (&Table, &Labels),
    ) -> Result<Self, LearnError> {
        let risks = trial.predict(table)?.amounts;
        self.hazard = Some(self.hazard_of(table, labels, |row| risks[row].prediction)?);
        if saved < CLEAR_SAVING {
            self.dispersion = 1.0;
        }
        Ok(self)
    }

    pub fn loss(&self) -> rules::Amounts {
        rules::Amounts::of_counts(rules::Counts {
            rate: self.rate,
            unit: if self.hazard.is_some() {
                RISK_UNIT
            } else {
                COUNT_UNIT
            },
            dispersion: self.dispersion,
            most: self.most,
        })
    }

    /// The exposure or the duration of each row of a table that was prepared, if rows have one.
    pub fn spans<'a>(&self, table: &'a Table) -> Option<&'a [f64]> {
        let own = &self.observation;
        numbers(table, own.exposure.as_ref().or(own.duration.as_ref())?, "").ok()
    }

    /// The exposure, in the loss, of a `row` that has this `amount`.
    pub fn exposure(&self, spans: Option<&[f64]>, row: usize, amount: f64) -> f64 {
        let span = spans.map_or(1.0, |spans| spans[row]);
        self.hazard
            .as_ref()
            .map_or(span, |hazard| hazard.at(self.time_at_risk(span, amount)))
    }

    /// An event that is noted in whole months came, on average, half a month before.
    fn time_at_risk(&self, duration: f64, event: f64) -> f64 {
        (duration - event * self.resolution / 2.0).max(event * self.resolution / 4.0)
    }

    /// The hazard that is constant between corners and best fits rows with these `risks`: in each
    /// interval, the events over the time at risk.
    fn hazard_of(
        &self,
        table: &Table,
        labels: &Labels,
        risk: impl Fn(usize) -> f64,
    ) -> Result<Hazard, LearnError> {
        let (times, events) =
            (self.spans(table).zip(labels.amounts())).ok_or(LearnError::OtherTarget)?;
        let time = |row: usize| times[row].max(self.resolution);
        let ended = sorted(labels.trials().filter(|&row| events[row] > 0.0).map(time));
        let count = (ended.len() / EVENTS_PER_CORNER).clamp(1, MOST_CORNERS);
        let mut ends =
            Vec::from_iter((1..count).map(|corner| ended[corner * ended.len() / count - 1]));
        ends.extend(labels.trials().map(time).reduce(f64::max));
        ends.dedup();
        let (mut from, mut hazard) = (0.0, 0.0);
        let corner = |end: f64| {
            let (mut seen, mut at_risk) = (0.0, f64::MIN_POSITIVE);
            for row in labels.trials() {
                let weight = labels.weights().map_or(1.0, |weights| weights[row]);
                let time = self.time_at_risk(times[row], events[row]);
                seen += weight * events[row] * f64::from(from < time && time <= end);
                at_risk += weight * risk(row) * (time.clamp(from, end) - from);
            }
            hazard += seen / at_risk * (end - std::mem::replace(&mut from, end));
            (end, hazard)
        };
        Ok(Hazard(ends.into_iter().map(corner).collect()))
    }

    /// The `model` that a search with this loss has found, as one of expected amounts or of risks.
    pub fn finish(&self, model: Model) -> Result<Model, LearnError> {
        let own = self.observation.clone();
        let mut found = model.amounts().ok_or(LearnError::OtherTarget)?.clone();
        let output = match own.duration.zip(self.hazard.as_ref()) {
            None => {
                (found.law, found.exposure) = (self.law, own.exposure);
                found.into()
            }
            Some((column, hazard)) => {
                let corner = |&(time, hazard): &(f64, f64)| {
                    let hazard = hazard * found.levels[0];
                    let step = power_below(hazard.max(1e-100) / 1000.0);
                    (time, to_step(hazard, step))
                };
                let rounded = Hazard(hazard.0.iter().map(corner).collect());
                Durations::new(column, own.event, rounded).into()
            }
        };
        Ok(model.with_output(output)?)
    }
}

/// The squared errors over the expected amounts, of a model with so many fitted `numbers`. Rows with
/// large amounts count most, so that chance cannot pass for a rule among them either.
fn dispersion(misses: &[Miss], numbers: usize) -> f64 {
    let squares: f64 = misses.iter().map(|miss| miss.error().powi(2)).sum();
    let expected: f64 = misses.iter().map(|miss| miss.predicted).sum();
    let rows = misses.len() as f64;
    squares / expected.max(f64::MIN_POSITIVE) * rows / (rows - numbers as f64).max(1.0)
}
