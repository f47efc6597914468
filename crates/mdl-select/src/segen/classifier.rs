//! Classification with c- and s-descriptors: section 4.

use std::collections::HashMap;
use std::hash::Hash;
use std::num::NonZeroUsize;

use rayon::prelude::*;

use super::description::probability_of;
use super::{Concepts, Description, DescriptorSpace, Network, Search, Value};
use crate::Bits;

/// When to stop gathering evidence from s-descriptors, and turn to c-descriptors. Either rule also
/// switches when the s-descriptors run out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Switch {
    /// When the evidence for some concept reaches this. Evidence starts at log P(Cᵢ), below zero.
    AtEvidence(Bits),
    /// After this many s-descriptors.
    AfterDescriptors(usize),
}

/// How to narrow the concepts down before testing them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Screening {
    /// When to start testing.
    pub switch: Switch,
    /// How many concepts to test, in order of decreasing evidence.
    pub shortlist: NonZeroUsize,
}

/// The most probable concept of an instance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Verdict {
    /// The concept. A tie goes to the lower number.
    pub concept: usize,
    /// Its probability against all the rest, by its c-descriptors (eq. 7).
    pub probability: f64,
    /// How many descriptors were applied to the instance. None is applied twice.
    pub evaluations: usize,
}

/// A description of each concept, and a network that screens the concepts.
///
/// An instance is given as `evaluate`, which applies a descriptor to it.
#[derive(Clone, Debug, PartialEq)]
pub struct Classifier<D> {
    descriptions: Vec<Description<D>>,
    network: Network<D>,
}

impl<D: Eq + Hash + Send> Classifier<D> {
    /// Learns the c-descriptors of every concept, and up to `system_descriptors` s-descriptors.
    pub fn learn<S>(
        space: &S,
        concepts: &Concepts,
        search: Search,
        system_descriptors: usize,
    ) -> Self
    where
        S: DescriptorSpace<Descriptor = D>,
    {
        let describe = |members| Description::learn(space, members, search);
        Self {
            descriptions: concepts.members().par_iter().map(describe).collect(),
            network: Network::learn(space, concepts, search, system_descriptors),
        }
    }

    /// The description of each concept.
    pub fn descriptions(&self) -> &[Description<D>] {
        &self.descriptions
    }

    /// The s-descriptors and their links.
    pub fn network(&self) -> &Network<D> {
        &self.network
    }

    /// The direct approach: tests every concept.
    pub fn classify(&self, evaluate: impl FnMut(&D) -> Value) -> Verdict {
        self.test(0..self.descriptions.len(), Instance::new(evaluate))
    }

    /// Gathers evidence from s-descriptors, then tests only the concepts with the most.
    pub fn screen(&self, screening: Screening, evaluate: impl FnMut(&D) -> Value) -> Verdict {
        let (most, threshold) = match screening.switch {
            Switch::AtEvidence(threshold) => (usize::MAX, threshold.get()),
            Switch::AfterDescriptors(most) => (most, f64::INFINITY),
        };
        let mut instance = Instance::new(evaluate);
        let descriptors = self.network.descriptors().iter().take(most);
        let values = descriptors.map(|next| instance.value(next.descriptor()));
        let evidence = self.network.accumulate(values, threshold);

        let mut concepts: Vec<usize> = (0..evidence.len()).collect();
        let shortlist = screening.shortlist.get().min(concepts.len());
        concepts.select_nth_unstable_by(shortlist - 1, |&a, &b| {
            evidence[b].total_cmp(&evidence[a]).then(a.cmp(&b))
        });
        self.test(concepts.into_iter().take(shortlist), instance)
    }

    fn test<'a>(
        &'a self,
        concepts: impl Iterator<Item = usize>,
        mut instance: Instance<'a, D, impl FnMut(&D) -> Value>,
    ) -> Verdict {
        let mut log_odds = |at: usize| self.descriptions[at].log_odds(|it| instance.value(it));
        let rated = concepts.map(|concept| (concept, log_odds(concept)));
        let best = rated.max_by(|a, b| a.1.total_cmp(&b.1).then(b.0.cmp(&a.0)));
        let (concept, log_odds) = best.expect("there is at least one concept");
        Verdict {
            concept,
            probability: probability_of(log_odds),
            evaluations: instance.known.len(),
        }
    }
}

/// An instance, with the values found so far.
struct Instance<'a, D, E> {
    evaluate: E,
    known: HashMap<&'a D, Value>,
}

impl<'a, D: Eq + Hash, E: FnMut(&D) -> Value> Instance<'a, D, E> {
    fn new(evaluate: E) -> Self {
        let known = HashMap::new();
        Self { evaluate, known }
    }

    fn value(&mut self, descriptor: &'a D) -> Value {
        let known = self.known.entry(descriptor);
        *known.or_insert_with(|| (self.evaluate)(descriptor))
    }
}
