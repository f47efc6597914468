//! Searches of a descriptor space for the least Q.

use std::collections::{BTreeMap, HashSet};

use rayon::prelude::*;

use super::{DescriptorSpace, Outcomes};
use crate::Bits;

/// Segen's minimal representation criterion, Q = S(P) − log P(labels) (eq. 1), on a training set.
pub trait Criterion: Sync {
    /// Q with no further descriptor. A descriptor is *informative* if it does better.
    fn q(&self) -> Bits;

    /// The part of [`Criterion::q`] that states the description, which no descriptor can reduce.
    fn stated(&self) -> Bits;

    /// Q with a descriptor of this `length`. It is at least `length` more than
    /// [`Criterion::stated`], and that bound is what ends a search.
    fn q_with(&self, length: Bits, outcomes: &Outcomes) -> Bits;
}

/// How to search a space. The result does not depend on the number of threads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Search {
    /// Segen's search: in order of increasing length, until the length alone exceeds the best Q.
    /// It finds the optimum, but the bound is far off when the labels have many errors.
    Ordered {
        /// The most descriptors to rate.
        budget: usize,
    },
    /// For large spaces: rate the primitives, refine the best few, and so on.
    Beam {
        /// How many descriptors to refine at each step.
        width: usize,
        /// How many steps in a row may find nothing better before the search gives up.
        patience: usize,
    },
}

impl Default for Search {
    fn default() -> Self {
        Self::Beam {
            width: 5,
            patience: 2,
        }
    }
}

/// Why a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// Every descriptor left was too long to win, even with no errors.
    Bound,
    /// No descriptor was left.
    Exhausted,
    /// An ordered search spent its budget.
    Budget,
    /// A beam search ran out of patience.
    Stalled,
}

/// A descriptor, and Q with it.
#[derive(Clone, Debug, PartialEq)]
pub struct Rated<D> {
    /// The descriptor.
    pub descriptor: D,
    /// Q with it.
    pub q: Bits,
}

/// The result of a search.
#[derive(Clone, Debug, PartialEq)]
pub struct Findings<D> {
    /// The best informative descriptors, the least Q first. A tie goes to the one met first.
    pub informative: Vec<Rated<D>>,
    /// The descriptor that came nearest to being informative, of those that were not.
    pub nearest: Option<Rated<D>>,
    /// How many descriptors were rated.
    pub rated: usize,
    /// Why the search ended.
    pub stop: Stop,
}

impl Search {
    /// Finds up to `wanted` informative descriptors with the least Q.
    pub fn run<S: DescriptorSpace>(
        self,
        space: &S,
        criterion: &impl Criterion,
        wanted: usize,
    ) -> Findings<S::Descriptor> {
        let mut progress = Progress {
            space,
            criterion,
            wanted,
            seen: HashSet::new(),
            findings: Findings {
                informative: Vec::new(),
                nearest: None,
                rated: 0,
                stop: Stop::Exhausted,
            },
        };
        match self {
            _ if wanted == 0 => {}
            Self::Ordered { budget } => progress.in_order(budget),
            Self::Beam { width, patience } => progress.by_beam(width, patience),
        }
        progress.findings
    }
}

/// How many descriptors an ordered search rates, in parallel, before it tightens its bound.
const BATCH: usize = 256;

struct Progress<'a, S: DescriptorSpace, C> {
    space: &'a S,
    criterion: &'a C,
    wanted: usize,
    seen: HashSet<S::Descriptor>,
    findings: Findings<S::Descriptor>,
}

impl<S: DescriptorSpace, C: Criterion> Progress<'_, S, C> {
    fn in_order(&mut self, budget: usize) {
        // Keyed by length, then by order of arrival.
        let mut queue = BTreeMap::new();
        let (mut fresh, mut arrivals) = (self.space.primitives(), 0usize);
        loop {
            for (length, descriptor) in self.admit(fresh) {
                queue.insert((length, arrivals), descriptor);
                arrivals += 1;
            }
            let Some((&(shortest, _), _)) = queue.first_key_value() else {
                return;
            };
            if !self.could_win(shortest) {
                self.findings.stop = Stop::Bound;
                return;
            }
            let allowed = BATCH.min(budget - self.findings.rated);
            if allowed == 0 {
                self.findings.stop = Stop::Budget;
                return;
            }
            // One length at a time, since a refinement may be shorter than the next in the queue.
            let equally_short = queue.extract_if(..=(shortest, usize::MAX), |_, _| true);
            let batch = equally_short.map(|(_, next)| (shortest, next));
            let rated = self.rate(batch.take(allowed).collect());
            fresh = self.refinements(&rated);
        }
    }

    fn by_beam(&mut self, width: usize, patience: usize) {
        let mut level = self.admit(self.space.primitives());
        // Progress is a lower Q than any before, informative or not, or a lower bar.
        let (mut least, mut idle) = (Bits::MAX, 0);
        while !level.is_empty() {
            let bar = self.bar();
            let mut rated = self.rate(level);
            rated.sort_by_key(|rated| rated.q);
            let has_progressed = rated[0].q < least || self.bar() < bar;
            idle = if has_progressed { 0 } else { idle + 1 };
            least = least.min(rated[0].q);
            if idle > patience {
                self.findings.stop = Stop::Stalled;
                return;
            }
            rated.truncate(width);
            level = self.admit(self.refinements(&rated));
        }
    }

    /// The Q that a descriptor must beat to be among the findings.
    fn bar(&self) -> Bits {
        let found = &self.findings.informative;
        match found.last() {
            Some(last) if found.len() == self.wanted => last.q,
            _ => self.criterion.q(),
        }
    }

    fn could_win(&self, length: Bits) -> bool {
        self.criterion.stated() + length < self.bar()
    }

    /// Those of `descriptors` that are new and short enough to win, with their lengths.
    fn admit(&mut self, descriptors: Vec<S::Descriptor>) -> Vec<(Bits, S::Descriptor)> {
        let mut admitted = Vec::new();
        for descriptor in descriptors {
            let length = self.space.length(&descriptor);
            if !self.could_win(length) {
                self.findings.stop = Stop::Bound;
            } else if self.seen.insert(descriptor.clone()) {
                admitted.push((length, descriptor));
            }
        }
        admitted
    }

    fn refinements(&self, parents: &[Rated<S::Descriptor>]) -> Vec<S::Descriptor> {
        let children = |parent: &Rated<_>| self.space.refinements(&parent.descriptor);
        parents.iter().flat_map(children).collect()
    }

    /// Rates descriptors, and takes the best into the findings.
    fn rate(&mut self, descriptors: Vec<(Bits, S::Descriptor)>) -> Vec<Rated<S::Descriptor>> {
        let (space, criterion) = (self.space, self.criterion);
        let all: Vec<_> = (descriptors.into_par_iter())
            .map(|(length, descriptor)| Rated {
                q: criterion.q_with(length, &space.outcomes(&descriptor)),
                descriptor,
            })
            .collect();
        self.findings.rated += all.len();
        for rated in &all {
            if rated.q < self.bar() {
                let found = &mut self.findings.informative;
                let place = found.partition_point(|earlier| earlier.q <= rated.q);
                found.insert(place, rated.clone());
                found.truncate(self.wanted);
            } else if rated.q >= criterion.q() {
                let nearest = &mut self.findings.nearest;
                if nearest.as_ref().is_none_or(|nearest| rated.q < nearest.q) {
                    *nearest = Some(rated.clone());
                }
            }
        }
        all
    }
}
