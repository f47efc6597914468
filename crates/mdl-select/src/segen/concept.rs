//! Q for one concept against the rest: equations 4 to 7.

use std::f64::consts::LOG2_E;

use super::{Criterion, Distribution, Outcomes, Value};
use crate::{Bits, RowSet};

/// Counting by cell is faster than a pass over the instances, but a cell takes a bit for each one.
const MOST_CELLS: usize = 1024;

/// How a descriptor is distributed within a concept, and outside it.
#[derive(Clone, Debug, PartialEq)]
pub struct Likelihoods {
    /// P(f | C).
    pub within: Distribution,
    /// P(f | ~C).
    pub outside: Distribution,
}

impl Likelihoods {
    /// What `value` adds to the log odds of the concept: log P(f | C) − log P(f | ~C).
    pub fn weight(&self, value: Value) -> f64 {
        self.within.log_probability(value) - self.outside.log_probability(value)
    }

    fn length(&self) -> Bits {
        self.within.length() + self.outside.length()
    }
}

/// Rates a descriptor for one concept, given those already accepted.
///
/// With none accepted, this is equation 6. After that, the descriptors are combined by equation 7:
/// the log odds of the concept are those of its prior, plus the [`Likelihoods::weight`] of each.
#[derive(Clone, Debug)]
pub struct ConceptCriterion {
    members: RowSet,
    others: RowSet,
    prior_log_odds: f64,
    /// Of each instance, under the accepted descriptors.
    log_odds: Vec<f64>,
    /// All the instances, while the accepted descriptors are binary and cut them into few cells.
    cells: Option<Vec<Cell>>,
    stated: Bits,
    q: Bits,
}

/// Instances that agree in their label and in every accepted descriptor.
#[derive(Clone, Debug)]
struct Cell {
    instances: RowSet,
    size: usize,
    first: usize,
}

impl Cell {
    fn new(instances: RowSet) -> Option<Self> {
        let first = instances.iter().next()?;
        Some(Self {
            size: instances.count(),
            instances,
            first,
        })
    }
}

impl ConceptCriterion {
    /// The "no descriptor" case for the concept with these `members`: P(C | X) = P(C).
    pub fn new(members: &RowSet) -> Self {
        let others = !members;
        let prior = Distribution::of_counts(&[others.count(), members.count()]);
        let [log_out, log_in] = [false, true].map(|member| prior.log_probability(member.into()));
        let labels = -log_in * members.count() as f64 - log_out * others.count() as f64;
        let cells = [members.clone(), others.clone()].into_iter();
        Self {
            members: members.clone(),
            others,
            prior_log_odds: log_in - log_out,
            log_odds: vec![log_in - log_out; members.rows()],
            cells: Some(cells.filter_map(Cell::new).collect()),
            stated: prior.length(),
            q: prior.length() + Bits::saturating(labels),
        }
    }

    /// log P(C) − log P(~C).
    pub fn prior_log_odds(&self) -> f64 {
        self.prior_log_odds
    }

    /// The log odds of the concept for each training instance, under the accepted descriptors.
    pub fn log_odds(&self) -> &[f64] {
        &self.log_odds
    }

    /// Whether a descriptor of this `length` makes Q less than it is.
    pub fn is_informative(&self, length: Bits, outcomes: &Outcomes) -> bool {
        self.q_with(length, outcomes) < self.q
    }

    /// Adds a descriptor to the description, and fixes its distributions.
    pub fn accept(&mut self, length: Bits, outcomes: &Outcomes) -> Likelihoods {
        let likelihoods = self.likelihoods(outcomes);
        self.q = self.q_with(length, outcomes);
        self.stated += length + likelihoods.length();
        for (instance, log_odds) in self.log_odds.iter_mut().enumerate() {
            *log_odds += likelihoods.weight(outcomes.value(instance));
        }
        self.cells = match (self.cells.take(), outcomes) {
            (Some(cells), Outcomes::Binary(holds)) if 2 * cells.len() <= MOST_CELLS => {
                let halves = |cell: &Cell| [&cell.instances & holds, &cell.instances - holds];
                let halves = cells.iter().flat_map(halves);
                Some(halves.filter_map(Cell::new).collect())
            }
            _ => None,
        };
        likelihoods
    }

    fn likelihoods(&self, outcomes: &Outcomes) -> Likelihoods {
        Likelihoods {
            within: Distribution::estimate(outcomes, &self.members),
            outside: Distribution::estimate(outcomes, &self.others),
        }
    }

    /// −log P of the label of `instance`, once `weight` is added to its log odds.
    fn label_length(&self, instance: usize, weight: f64) -> f64 {
        let log_odds = self.log_odds[instance] + weight;
        let is_member = self.members.contains(instance);
        let against = if is_member { -log_odds } else { log_odds };
        against.max(0.0) + (-against.abs()).exp2().ln_1p() * LOG2_E
    }
}

impl Criterion for ConceptCriterion {
    fn q(&self) -> Bits {
        self.q
    }

    fn stated(&self) -> Bits {
        self.stated
    }

    fn q_with(&self, length: Bits, outcomes: &Outcomes) -> Bits {
        let likelihoods = self.likelihoods(outcomes);
        let labels: f64 = if let (Some(cells), Outcomes::Binary(holds)) = (&self.cells, outcomes) {
            let [if_false, if_true] = [false, true].map(|value| likelihoods.weight(value.into()));
            let cell_length = |cell: &Cell| {
                let ones = cell.instances.count_and(holds);
                let halves = [(cell.size - ones, if_false), (ones, if_true)].into_iter();
                (halves.filter(|&(size, _)| size > 0))
                    .map(|(size, weight)| size as f64 * self.label_length(cell.first, weight))
                    .sum::<f64>()
            };
            cells.iter().map(cell_length).sum()
        } else {
            let weight = |instance| likelihoods.weight(outcomes.value(instance));
            (0..self.log_odds.len())
                .map(|instance| self.label_length(instance, weight(instance)))
                .sum()
        };
        self.stated + length + likelihoods.length() + Bits::saturating(labels)
    }
}
