//! The descriptions of all the classes, as one scorecard.

use std::cmp::Reverse;

use mdl_select::Bits;
use mdl_select::rules::POINTS_PER_BIT;

use crate::logic::{Descriptor, Formula, Link, Scorecard, Term};

/// A scorecard in the making. Its weights are in bits until it is finished.
pub(super) struct Card {
    base: Vec<f64>,
    /// Each with the bits that it saved.
    terms: Vec<(Term, Bits)>,
    pub conditions: usize,
}

impl Card {
    pub fn new(classes: usize) -> Self {
        Self {
            base: vec![0.0; classes],
            terms: Vec::new(),
            conditions: 0,
        }
    }

    /// Adds `weight` to the log odds of `class` in every row.
    pub fn shift(&mut self, class: usize, weight: f64) {
        self.base[class] += weight;
        if self.base.len() == 2 {
            self.base[1 - class] -= weight;
        }
    }

    /// Adds a c-descriptor of `class`. Classes that have the same one share its line.
    pub fn add(
        &mut self,
        class: usize,
        when: Formula,
        [if_false, if_true]: [f64; 2],
        length: Bits,
        saved: Bits,
    ) {
        self.shift(class, if_false);
        let (conditions, descriptor) = (when.conditions(), Descriptor::When(when));
        let known = self
            .terms
            .iter()
            .position(|(term, _)| term.descriptor == descriptor);
        let line = known.unwrap_or_else(|| {
            self.conditions += conditions;
            let points = (0..self.base.len()).map(|class| (class, 0.0)).collect();
            self.terms.push((
                Term {
                    descriptor,
                    points,
                    bits: length.get(),
                },
                Bits::ZERO,
            ));
            self.terms.len() - 1
        });
        let (term, all_saved) = &mut self.terms[line];
        *all_saved += saved;
        term.points[class].1 += if_true - if_false;
        if self.base.len() == 2 {
            term.points[1 - class].1 -= if_true - if_false;
        }
    }

    /// In whole points, with the line that saved most first.
    pub fn finish(mut self) -> Scorecard {
        // Adding zero turns −0 into 0.
        let points = |weight: f64| (weight * POINTS_PER_BIT).round() + 0.0;
        self.terms.sort_by_key(|&(_, saved)| Reverse(saved));
        let rounded = |(term, _): (Term, Bits)| {
            let rounded = term
                .points
                .iter()
                .map(|&(class, weight)| (class, points(weight)));
            Term {
                points: rounded.filter(|link| link.1 != 0.0).collect(),
                ..term
            }
        };
        Scorecard {
            base: self.base.into_iter().map(points).collect(),
            terms: self
                .terms
                .into_iter()
                .map(rounded)
                .filter(|term| !term.points.is_empty())
                .collect(),
            points_per_bit: POINTS_PER_BIT,
            link: Link::EachAgainstRest,
        }
    }
}
