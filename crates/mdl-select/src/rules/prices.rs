//! What the structure of a description costs.
//!
//! The code is adaptive: an attribute or a shape that the description has used is cheaper to use
//! again. Its probabilities do not depend on order, so the order of literals is refunded.

use std::f64::consts::LN_2;

use super::feature::{Conjunction, Feature, Literal, Ramp, RampKind};
use super::space::Space;
use super::tuning::card::{LINE_RATE, PLAIN_RATE};
use super::tuning::ramps::JUMP_BITS;
use super::tuning::{self, ATTENDANT_BITS, CONDITION_SHARE, MAX_LITERALS, PRIOR_USES};
use crate::code;

/// How the structure of one form is priced.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tariff {
    /// The share of its bits that the search charges.
    rate: f64,
    has_ramps: bool,
}

impl Tariff {
    pub const CARD: Self = Self {
        rate: tuning::card::STRUCTURE_RATE,
        has_ramps: true,
    };
    pub const LIST: Self = Self {
        rate: tuning::list::STRUCTURE_RATE,
        has_ramps: false,
    };
}

/// A code that learns how often each option is used (a Pólya urn).
#[derive(Clone, Debug)]
struct Urn {
    counts: Vec<f64>,
    total: f64,
}

impl Urn {
    fn new(counts: Vec<f64>) -> Self {
        Self {
            total: counts.iter().sum(),
            counts,
        }
    }

    fn bits(&self, option: usize) -> f64 {
        (self.total / self.counts[option]).log2()
    }

    fn send(&mut self, option: usize) -> f64 {
        let bits = self.bits(option);
        self.counts[option] += 1.0;
        self.total += 1.0;
        bits
    }
}

/// What a test or ramp of this many `bits` costs, in bits of labels that count as independent.
/// Each literal of a conjunction pays at its own attribute's effect. With the least effect of them
/// all, one literal that varies within people would let the others learn people by heart.
fn inflated(bits: f64, design_effect: f64) -> f64 {
    design_effect * bits + (design_effect - 1.0) * ATTENDANT_BITS
}

/// A `rate` below 1 is lost as the design effect grows, since a few weak lines tell units apart.
fn discounted(rate: f64, design_effect: f64) -> f64 {
    1.0 - (1.0 - rate) / design_effect
}

/// The share of its bits that a card is charged for a ramp.
fn ramp_rate(ramp: &Ramp, design_effects: &[f64]) -> f64 {
    let rate = if ramp.kind == RampKind::Part {
        PLAIN_RATE
    } else {
        LINE_RATE
    };
    discounted(rate, design_effects[ramp.attribute])
}

/// The same for the condition of a feature. It is less for one test with no threshold to choose.
fn condition_rate(space: &Space, feature: &Feature, design_effects: &[f64]) -> f64 {
    let has_threshold = |only: &Literal| only.bound().is_some() && gaps(space, only.attribute) > 1;
    match feature.when().map(Conjunction::literals) {
        Some([only]) if !has_threshold(only) => {
            discounted(PLAIN_RATE, design_effects[only.attribute])
        }
        _ => 1.0,
    }
}

/// The gaps between the values of an attribute. A nominal one has none.
fn gaps(space: &Space, attribute: usize) -> usize {
    space.ordered(attribute).map_or(0, |own| own.gaps())
}

/// What a feature is charged for the jumps that it puts in a curve.
fn jump_bits(feature: &Feature, is_sloped: &[bool]) -> f64 {
    let literals = match (feature.when(), feature.attribute()) {
        (Some(when), Some(attribute)) if is_sloped[attribute] => when.literals(),
        _ => &[],
    };
    JUMP_BITS * literals.iter().filter_map(|own| own.bound()).count() as f64
}

/// The code after some features have been sent, and the prices in nats that the search pays for
/// one more.
#[derive(Clone, Debug)]
pub(super) struct Prices<'a> {
    pub space: &'a Space,
    /// The bits of the features sent, in order.
    pub sent_bits: f64,
    /// The same, at the rate of each kind of feature.
    pub charged_bits: f64,
    /// Nats charged for each bit of structure.
    pub rate: f64,
    /// Nats charged for each condition, besides its bits.
    pub per_condition: f64,
    attributes: Vec<f64>,
    pub design_effects: Vec<f64>,
    /// For each attribute, whether a ramp of it has been sent.
    is_sloped: Vec<bool>,
    /// For a ramp, then for each number of literals, with their order refunded.
    shapes: Vec<f64>,
}

impl<'a> Prices<'a> {
    /// `label_nats` is what the labels now cost.
    pub fn new(
        space: &'a Space,
        design_effects: &[f64],
        tariff: Tariff,
        features: &[Feature],
        label_nats: f64,
    ) -> Self {
        let mut attributes = Urn::new(vec![PRIOR_USES; space.attributes().len()]);
        attributes.total += PRIOR_USES * space.screened_out() as f64;
        let shapes = (0..=MAX_LITERALS).map(|literals| match literals {
            0 => f64::from(tariff.has_ramps),
            _ => 4.0 / (literals * (literals + 1)) as f64,
        });
        let mut shapes = Urn::new(shapes.collect());
        let mut is_sloped = vec![false; space.attributes().len()];
        for feature in features {
            if let Feature::Ramp(ramp) = feature {
                is_sloped[ramp.attribute] = true;
            }
        }
        let (mut sent_bits, mut charged_bits) = (0.0, 0.0);
        for feature in features {
            let mut send = |attribute: usize, bits: f64| {
                inflated(attributes.send(attribute) + bits, design_effects[attribute])
            };
            let (ramp, rate) = feature.ramp().map_or((0.0, 0.0), |ramp| {
                let bits = shapes.send(0) + send(ramp.attribute, ramp.bits);
                (bits, ramp_rate(ramp, design_effects))
            });
            let condition = feature.condition().map_or(0.0, |when| {
                let literals = when.literals();
                let test = |&literal: &Literal| send(literal.attribute, space.test_bits(literal));
                let tests: f64 = literals.iter().map(test).sum();
                shapes.send(literals.len()) + tests - code::order(literals.len()).get()
            });
            sent_bits += ramp + condition;
            charged_bits += rate * ramp
                + condition_rate(space, feature, design_effects) * condition
                + jump_bits(feature, &is_sloped);
        }
        let attributes = (0..attributes.counts.len()).map(|own| attributes.bits(own));
        let shapes = (0..=MAX_LITERALS).map(|own| shapes.bits(own) - code::order(own).get());
        Self {
            space,
            sent_bits,
            charged_bits,
            design_effects: design_effects.to_vec(),
            is_sloped,
            rate: LN_2 * tariff.rate,
            per_condition: label_nats * CONDITION_SHARE,
            attributes: attributes.collect(),
            shapes: shapes.collect(),
        }
    }

    pub fn greatest_design_effect(&self) -> f64 {
        self.design_effects.iter().copied().fold(1.0, f64::max)
    }

    /// The bits of naming `attribute`, and then sending `bits` about it.
    fn bits(&self, attribute: usize, bits: f64) -> f64 {
        let design_effect = self.design_effects[attribute];
        inflated(self.attributes[attribute] + bits, design_effect)
    }

    pub fn feature(&self, feature: &Feature) -> f64 {
        match feature {
            Feature::When(when) => {
                let reading = self.per_condition * when.conditions() as f64;
                let structure = condition_rate(self.space, feature, &self.design_effects)
                    * (self.conjunction(when) - reading);
                structure + reading + self.rate * jump_bits(feature, &self.is_sloped)
            }
            Feature::RampWithin(ramp, when) => {
                self.feature(&Feature::Ramp(*ramp)) + self.conjunction(when)
            }
            Feature::Ramp(ramp) => {
                let bits = self.bits(ramp.attribute, ramp.bits);
                ramp_rate(ramp, &self.design_effects) * self.rate * (self.shapes[0] + bits)
                    + self.per_condition
            }
        }
    }

    /// The price of a feature's bits alone.
    pub fn structure(&self, feature: &Feature) -> f64 {
        self.feature(feature) - self.per_condition * feature.conditions() as f64
    }

    pub fn conjunction(&self, when: &Conjunction) -> f64 {
        let literals: f64 = when.literals().iter().map(|&own| self.literal(own)).sum();
        self.shape(when.literals().len()) + literals
    }

    /// The price of having this many literals.
    pub fn shape(&self, literals: usize) -> f64 {
        match self.shapes.get(literals) {
            _ if literals == 0 => 0.0,
            bits => bits.map_or(f64::INFINITY, |bits| self.rate * bits),
        }
    }

    pub fn literal(&self, literal: Literal) -> f64 {
        let bits = self.bits(literal.attribute, self.space.test_bits(literal));
        self.rate * bits + self.per_condition * literal.conditions() as f64
    }

    /// The price of a literal with a set of `size` levels, or with a coarse cut if `size` is 1.
    pub fn set(&self, attribute: usize, size: usize) -> f64 {
        let bits = self.bits(attribute, self.space.set_bits(attribute, size));
        self.rate * bits + self.per_condition * size as f64
    }
}
