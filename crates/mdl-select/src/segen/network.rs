//! System descriptors, linked to the concepts that they inform: equations 9 to 11.

use rayon::prelude::*;

use super::{ConceptCriterion, Concepts, DescriptorSpace, Distribution, Rated, Search, Value};
use crate::{Bits, RowSet};

/// An s-descriptor, with a link to each concept for which it is informative.
#[derive(Clone, Debug, PartialEq)]
pub struct SystemDescriptor<D> {
    descriptor: D,
    q: Bits,
    /// P(f).
    default: Distribution,
    /// Concepts in ascending order, each with P(f | Cᵢ).
    links: Vec<(usize, Distribution)>,
}

impl<D> SystemDescriptor<D> {
    /// The descriptor.
    pub fn descriptor(&self) -> &D {
        &self.descriptor
    }

    /// Its rating: Q by equation 8.
    pub fn q(&self) -> Bits {
        self.q
    }

    /// Whether it is informative for `concept`, and so in the concept's set SD.
    pub fn informs(&self, concept: usize) -> bool {
        self.link(concept).is_some()
    }

    /// P(f), which stands for P(f | Cᵢ) wherever it is not informative.
    pub fn default_distribution(&self) -> &Distribution {
        &self.default
    }

    /// P(f | Cᵢ), or the default.
    pub fn distribution(&self, concept: usize) -> &Distribution {
        self.link(concept).unwrap_or(&self.default)
    }

    /// The links that `value` fires: concepts, each with the weight log P(f | Cᵢ) − log P(f).
    pub fn weights(&self, value: Value) -> impl Iterator<Item = (usize, f64)> {
        let default = self.default.log_probability(value);
        let links = self.links.iter();
        links.map(move |(concept, given)| (*concept, given.log_probability(value) - default))
    }

    fn link(&self, concept: usize) -> Option<&Distribution> {
        let place = self.links.binary_search_by_key(&concept, |link| link.0);
        Some(&self.links[place.ok()?].1)
    }
}

/// Ranked s-descriptors, and the sparse links by which they give evidence for concepts.
///
/// Methods that take `values` want those of the first k s-descriptors, for any k.
#[derive(Clone, Debug, PartialEq)]
pub struct Network<D> {
    log_priors: Vec<f64>,
    descriptors: Vec<SystemDescriptor<D>>,
}

impl<D> Network<D> {
    /// Selects up to `wanted` informative s-descriptors (eq. 8), and links each to the concepts
    /// for which it is informative (eq. 6).
    pub fn learn<S>(space: &S, concepts: &Concepts, search: Search, wanted: usize) -> Self
    where
        S: DescriptorSpace<Descriptor = D>,
    {
        let ranked = search.run(space, concepts, wanted).informative;
        let linked = |Rated { descriptor, q }| {
            let (length, outcomes) = (space.length(&descriptor), space.outcomes(&descriptor));
            let links = (concepts.members().par_iter().enumerate())
                .filter(|(_, members)| {
                    ConceptCriterion::new(members).is_informative(length, &outcomes)
                })
                .map(|(concept, members)| (concept, Distribution::estimate(&outcomes, members)))
                .collect();
            let default = Distribution::estimate(&outcomes, &RowSet::full(outcomes.instances()));
            SystemDescriptor {
                descriptor,
                q,
                default,
                links,
            }
        };
        Self {
            log_priors: concepts.log_priors().collect(),
            descriptors: ranked.into_iter().map(linked).collect(),
        }
    }

    /// The s-descriptors, the best first.
    pub fn descriptors(&self) -> &[SystemDescriptor<D>] {
        &self.descriptors
    }

    /// SDᵢ: the s-descriptors that are informative for `concept`, its "probabilistic frame".
    pub fn frame(&self, concept: usize) -> impl Iterator<Item = &SystemDescriptor<D>> {
        self.descriptors
            .iter()
            .filter(move |system| system.informs(concept))
    }

    /// P(Cᵢ) · ∏ P(fⱼ | Cᵢ) for each concept (eq. 9). It underflows when there are many values.
    pub fn joint_probabilities(&self, values: &[Value]) -> Vec<f64> {
        let joint = |(concept, log_prior): (usize, &f64)| {
            let factors = (self.descriptors.iter().zip(values))
                .map(|(system, &value)| system.distribution(concept).log_probability(value).exp2());
            log_prior.exp2() * factors.product::<f64>()
        };
        self.log_priors.iter().enumerate().map(joint).collect()
    }

    /// EV(Cᵢ | f₁, …, fₖ) for each concept (eq. 11), which is the logarithm of equation 10.
    pub fn evidence(&self, values: &[Value]) -> Vec<f64> {
        self.accumulate(values.iter().copied(), f64::INFINITY)
    }

    /// As [`Network::evidence`], but takes no more values once a link has brought the evidence for
    /// some concept to `threshold`.
    pub(super) fn accumulate(
        &self,
        values: impl Iterator<Item = Value>,
        threshold: f64,
    ) -> Vec<f64> {
        let mut evidence = self.log_priors.clone();
        for (system, value) in self.descriptors.iter().zip(values) {
            let mut reached = false;
            for (concept, weight) in system.weights(value) {
                evidence[concept] += weight;
                reached |= evidence[concept] >= threshold;
            }
            if reached {
                break;
            }
        }
        evidence
    }
}
