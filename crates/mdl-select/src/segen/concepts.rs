//! The labels of a training set, and Q for all concepts at once: equations 3 and 8.

use std::collections::BTreeMap;

use super::{Criterion, Distribution, Outcomes, Value};
use crate::{Bits, RowSet};

/// Why labels do not make [`Concepts`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ConceptsError {
    /// There are no labels.
    #[error("there are no labelled instances")]
    Empty,
    /// The concepts are not numbered 0, 1, 2, … without a gap.
    #[error("concept {0} has no instance: number the concepts from 0 without gaps")]
    Gap(usize),
}

/// The concept that each training instance is assigned to.
///
/// As a [`Criterion`], it rates a descriptor by its average power to tell all the concepts apart
/// (eq. 8): that is, as an s-descriptor.
#[derive(Clone, Debug)]
pub struct Concepts {
    labels: Vec<usize>,
    members: Vec<RowSet>,
    prior: Distribution,
    no_descriptor: Bits,
}

impl Concepts {
    /// One label for each instance. Concepts are numbered from 0, without gaps.
    pub fn new(labels: Vec<usize>) -> Result<Self, ConceptsError> {
        let last = *labels.iter().max().ok_or(ConceptsError::Empty)?;
        // n labels cannot fill n + 1 concepts, so a gap shows by then.
        let mut sizes = vec![0; last.min(labels.len()) + 1];
        for &label in labels.iter().filter(|&&label| label <= labels.len()) {
            sizes[label] += 1;
        }
        if let Some(concept) = sizes.iter().position(|&size| size == 0) {
            return Err(ConceptsError::Gap(concept));
        }
        let mut members = vec![RowSet::empty(labels.len()); sizes.len()];
        for (instance, &label) in labels.iter().enumerate() {
            members[label].insert(instance);
        }
        let prior = Distribution::of_counts(&sizes);
        let log_prior = |&label| prior.log_probability(Value::Symbol(label));
        let no_descriptor = prior.length() - Bits::saturating(labels.iter().map(log_prior).sum());
        Ok(Self {
            labels,
            members,
            prior,
            no_descriptor,
        })
    }

    /// The instances of each concept.
    pub fn members(&self) -> &[RowSet] {
        &self.members
    }

    /// log P(Cᵢ) for each concept.
    pub fn log_priors(&self) -> impl Iterator<Item = f64> {
        (0..self.members.len()).map(|concept| self.prior.log_probability(Value::Symbol(concept)))
    }

    /// log P(Cᵢ | f) for each concept, by Bayes's formula.
    fn log_posteriors(&self, given: &[Distribution], value: Value) -> Vec<f64> {
        let mut logs: Vec<f64> = (self.log_priors().zip(given))
            .map(|(log_prior, given)| log_prior + given.log_probability(value))
            .collect();
        let top = logs.iter().copied().fold(f64::MIN, f64::max);
        let total: f64 = logs.iter().map(|log| (log - top).exp2()).sum();
        let log_total = top + total.log2();
        logs.iter_mut().for_each(|log| *log -= log_total);
        logs
    }
}

impl Criterion for Concepts {
    fn q(&self) -> Bits {
        self.no_descriptor
    }

    fn stated(&self) -> Bits {
        self.prior.length()
    }

    fn q_with(&self, length: Bits, outcomes: &Outcomes) -> Bits {
        let given: Vec<_> = (self.members.iter())
            .map(|members| Distribution::estimate(outcomes, members))
            .collect();
        let mut by_symbol = BTreeMap::new();
        let log_probability = |(instance, &label): (usize, &usize)| match outcomes.value(instance) {
            value @ Value::Symbol(symbol) => by_symbol
                .entry(symbol)
                .or_insert_with(|| self.log_posteriors(&given, value))[label],
            value => self.log_posteriors(&given, value)[label],
        };
        let logs = self.labels.iter().enumerate().map(log_probability);
        let labels = -logs.sum::<f64>();
        let distributions: Bits = given.iter().map(Distribution::length).sum();
        self.stated() + length + distributions + Bits::saturating(labels)
    }
}
