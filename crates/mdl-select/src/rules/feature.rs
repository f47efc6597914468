//! The descriptors that rules are made of.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// The most levels that one nominal attribute can name. Give more as several attributes.
pub const MAX_LEVELS: usize = 62;

/// A threshold on an ordered attribute.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Cut {
    /// Which gap between the attribute's distinct values it lies in.
    pub(super) gap: u32,
    /// The shortest decimal in that gap.
    pub value: f64,
}

impl PartialEq for Cut {
    fn eq(&self, other: &Self) -> bool {
        self.gap == other.gap
    }
}

impl Eq for Cut {}

impl Hash for Cut {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.gap.hash(state);
    }
}

/// A question about one attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Test {
    /// The value is known, and greater than the cut.
    Above(Cut),
    /// The value is known, and no greater than the cut.
    AtMost(Cut),
    /// The value is a level whose bit is set, or unknown if [`Test::UNKNOWN`] is set.
    In(u64),
}

impl Test {
    /// The bit of [`Test::In`] that stands for an unknown value.
    pub const UNKNOWN: u64 = 1;

    /// The levels, from 0, whose bits are set in a [`Test::In`].
    pub fn levels(set: u64) -> impl Iterator<Item = usize> {
        (0..63).filter(move |level| set >> (level + 1) & 1 == 1)
    }
}

/// A test, or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Literal {
    /// An index into the space's attributes.
    pub attribute: usize,
    /// What is asked of it.
    pub test: Test,
    /// Whether the literal holds where the test fails.
    pub negated: bool,
}

impl Literal {
    pub(super) fn new(attribute: usize, test: Test) -> Self {
        Self {
            attribute,
            test,
            negated: false,
        }
    }

    pub(super) fn conditions(self) -> usize {
        match self.test {
            Test::In(set) => set.count_ones() as usize,
            _ => 1,
        }
    }

    /// The one literal that holds where both do, if there is one.
    fn merged(self, other: Self) -> Option<Self> {
        if self.attribute != other.attribute {
            return None;
        }
        let (test, negated) = match (self.test, self.negated, other.test, other.negated) {
            (Test::In(a), true, Test::In(b), true) => (Test::In(a | b), true),
            (Test::In(a), not_a, Test::In(b), not_b) => {
                let both = if not_a { !a } else { a } & if not_b { !b } else { b };
                (both != 0).then_some((Test::In(both), false))?
            }
            _ => {
                let ((a, from_below), (b, other_from_below)) = (self.bound()?, other.bound()?);
                if from_below != other_from_below {
                    return None;
                }
                let cut = if (a.gap > b.gap) == from_below { a } else { b };
                let negated = self.negated && other.negated;
                match from_below != negated {
                    true => (Test::Above(cut), negated),
                    false => (Test::AtMost(cut), negated),
                }
            }
        };
        Some(Self {
            test,
            negated,
            ..self
        })
    }

    /// Its cut, and whether the values that pass lie above it.
    pub(super) fn bound(self) -> Option<(Cut, bool)> {
        match self.test {
            Test::Above(cut) => Some((cut, !self.negated)),
            Test::AtMost(cut) => Some((cut, self.negated)),
            Test::In(_) => None,
        }
    }

    /// Whether it holds for this value of an ordered attribute. NaN is unknown.
    pub(super) fn holds_for(self, number: f64) -> bool {
        let passes = match self.test {
            Test::Above(cut) => number > cut.value,
            Test::AtMost(cut) => number <= cut.value,
            Test::In(_) => number.is_nan(),
        };
        passes != self.negated
    }

    /// The same comparison with another cut.
    pub(super) fn at(self, cut: Cut) -> Self {
        let test = match self.test {
            Test::Above(_) => Test::Above(cut),
            Test::AtMost(_) => Test::AtMost(cut),
            set @ Test::In(_) => set,
        };
        Self { test, ..self }
    }
}

/// Literals that must all hold, in the order of their attributes. With none, it always holds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Conjunction(Arc<[Literal]>);

impl Conjunction {
    /// Its literals.
    pub fn literals(&self) -> &[Literal] {
        &self.0
    }

    /// The comparisons that a reader must read.
    pub fn conditions(&self) -> usize {
        self.0.iter().map(|literal| literal.conditions()).sum()
    }

    pub(super) fn of(literal: Literal) -> Self {
        Self(Arc::new([literal]))
    }

    pub(super) fn with(&self, mut literal: Literal) -> Self {
        let mut literals = self.0.to_vec();
        literals.retain(|old| {
            old.merged(literal)
                .inspect(|&both| literal = both)
                .is_none()
        });
        literals.push(literal);
        literals.sort_by_key(|l| (l.attribute, l.bound().map(|(_, from_below)| !from_below)));
        Self(literals.into())
    }

    pub(super) fn without(&self, index: usize) -> Self {
        Self([&self.0[..index], &self.0[index + 1..]].concat().into())
    }
}

/// The conditions of all the `rules` of a list.
pub(super) fn conditions(rules: &[Conjunction]) -> usize {
    rules.iter().map(Conjunction::conditions).sum()
}

/// The `rules` of a list, with `others` in the place of those in a `range`.
pub(super) fn spliced<T: Clone>(rules: &[T], range: Range<usize>, others: &[T]) -> Vec<T> {
    [&rules[..range.start], others, &rules[range.end..]].concat()
}

/// An ordered attribute as a number: how far it is above `low`, counting no further than `high`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ramp {
    /// An index into the space's attributes.
    pub attribute: usize,
    /// Smaller values count as this.
    pub low: f64,
    /// Greater values count as this.
    pub high: f64,
    /// An unknown value counts as this.
    pub unknown: f64,
    /// The search measures it in this unit, so that one prior suits the weights of all features.
    pub(super) unit: f64,
    /// What it spans, and what it counts in.
    pub kind: RampKind,
    /// The length of its ends and its kind, given its attribute.
    pub(super) bits: f64,
}

/// What a [`Ramp`] spans, and what it counts in.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum RampKind {
    /// It runs between two knots, and counts in the attribute's own measure.
    Part,
    /// It runs as far as the data do, and so is told by one number.
    Line {
        /// A round difference between rows, for which to quote its points.
        per: f64,
    },
    /// It runs as far as the positive data do, and counts doublings.
    Doublings,
}

impl Ramp {
    /// A ramp of attribute 0, with its whole span as its unit. An unknown value counts as `typical`.
    pub(super) fn new((low, high): (f64, f64), typical: f64, kind: RampKind, bits: f64) -> Self {
        Self {
            attribute: 0,
            low,
            high,
            unknown: typical.max(low).min(high),
            unit: high - low,
            kind,
            bits,
        }
    }
    /// How many units above its low end a number counts as. NaN is unknown.
    #[inline]
    pub fn units(&self, number: f64) -> f64 {
        let known = if number.is_nan() {
            self.unknown
        } else {
            number
        };
        let held = known.max(self.low).min(self.high);
        match self.kind {
            RampKind::Doublings => (held / self.low).log2(),
            RampKind::Part | RampKind::Line { .. } => held - self.low,
        }
    }
}

// A space makes ramps of finite numbers only.
impl Eq for Ramp {}

impl Hash for Ramp {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.attribute, self.low.to_bits(), self.high.to_bits()).hash(state);
    }
}

/// A number read from a row.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Feature {
    /// One where the conjunction holds, else zero.
    When(Conjunction),
    /// Segen's parametric kind.
    Ramp(Ramp),
    /// The ramp where the conjunction holds, else zero. Only a card of one score has these.
    RampWithin(Ramp, Conjunction),
}

impl Feature {
    /// The comparisons and ramps that a reader must read.
    pub fn conditions(&self) -> usize {
        match self {
            Self::When(when) => when.conditions(),
            Self::Ramp(_) => 1,
            Self::RampWithin(_, when) => 1 + when.conditions(),
        }
    }

    pub(super) fn when(&self) -> Option<&Conjunction> {
        match self {
            Self::When(when) => Some(when),
            Self::Ramp(_) | Self::RampWithin(..) => None,
        }
    }

    /// The attribute that it reads, if it reads one and no other.
    pub(super) fn attribute(&self) -> Option<usize> {
        match self {
            Self::Ramp(ramp) => Some(ramp.attribute),
            Self::RampWithin(..) => None,
            Self::When(when) => {
                let (first, last) = (when.literals().first()?, when.literals().last()?);
                (first.attribute == last.attribute).then_some(first.attribute)
            }
        }
    }

    /// All that it reads.
    pub(super) fn attributes(&self) -> impl Iterator<Item = usize> {
        let literals = self.condition().into_iter().flat_map(Conjunction::literals);
        (literals.map(|own| own.attribute)).chain(self.ramp().map(|ramp| ramp.attribute))
    }

    /// What must hold for it to be other than zero.
    pub fn condition(&self) -> Option<&Conjunction> {
        match self {
            Self::When(when) | Self::RampWithin(_, when) => Some(when),
            Self::Ramp(_) => None,
        }
    }

    /// Its ramp, whether or not that is within a condition.
    pub fn ramp(&self) -> Option<&Ramp> {
        match self {
            Self::Ramp(ramp) | Self::RampWithin(ramp, _) => Some(ramp),
            Self::When(_) => None,
        }
    }
}
