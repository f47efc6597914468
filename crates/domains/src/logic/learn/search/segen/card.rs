//! The descriptions of all the classes, as one scorecard.

use std::cmp::Reverse;

use mdl_select::Bits;
use mdl_select::rules::POINTS_PER_BIT;

use crate::logic::model::{Descriptor, Tally};
use crate::logic::{Formula, Link, Points};

/// A scorecard in the making. Its weights are in bits until it is finished.
pub(super) struct Card {
    base: Vec<f64>,
    /// Each with its weights, and the bits that it saved.
    lines: Vec<(Formula, Points, Bits)>,
    pub conditions: usize,
}

impl Card {
    pub fn new(classes: usize) -> Self {
        Self {
            base: vec![0.0; classes],
            lines: Vec::new(),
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
    pub fn add(&mut self, class: usize, when: Formula, [if_false, if_true]: [f64; 2], saved: Bits) {
        self.shift(class, if_false);
        let known = self.lines.iter().position(|line| line.0 == when);
        let line = known.unwrap_or_else(|| {
            self.conditions += when.conditions();
            let weights = (0..self.base.len()).map(|class| (class, 0.0)).collect();
            self.lines.push((when, weights, Bits::ZERO));
            self.lines.len() - 1
        });
        let (_, weights, all_saved) = &mut self.lines[line];
        *all_saved += saved;
        weights[class].1 += if_true - if_false;
        if self.base.len() == 2 {
            weights[1 - class].1 -= if_true - if_false;
        }
    }

    /// In whole points, with the line that saved most first.
    pub fn finish(mut self) -> Tally {
        // Adding zero turns −0 into 0.
        let points = |weight: f64| (weight * POINTS_PER_BIT).round() + 0.0;
        self.lines.sort_by_key(|line| Reverse(line.2));
        let rounded = |(when, weights, _): (Formula, Points, Bits)| {
            let rounded = weights
                .iter()
                .map(|&(class, weight)| (class, points(weight)));
            let rounded: Points = rounded.filter(|link| link.1 != 0.0).collect();
            (!rounded.is_empty()).then_some((Descriptor::When(when), rounded))
        };
        Tally {
            base: self.base.into_iter().map(points).collect(),
            lines: self.lines.into_iter().filter_map(rounded).collect(),
            doubling: POINTS_PER_BIT,
            link: Link::EachAgainstRest,
        }
    }
}
