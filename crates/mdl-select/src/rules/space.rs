//! The attributes that rules may speak of, and the fixed code of their tests.

use std::ops::Range;

use evidence_math::Bits;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::feature::{Conjunction, Literal, MAX_LEVELS, Test};
use super::knots::Knots;
use super::ordered::Ordered;
use super::tuning::{ATTENDANT_BITS, COARSE_SHARE};
use crate::code;

/// A primitive descriptor.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Attribute {
    /// Its values are numbers.
    Ordered(Ordered),
    /// Its values are levels, numbered from 0.
    Nominal {
        /// How many levels tests may name, at most [`MAX_LEVELS`].
        levels: usize,
        /// Whether some rows have a level beyond those.
        has_other: bool,
        /// Whether some rows have no known value.
        has_unknown: bool,
    },
}

/// How the values of one attribute fall into bins. Bin 0 holds the unknown values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Binning {
    /// A bin for each range between these cuts.
    Cuts(Vec<f64>),
    /// A bin for each of this many levels, and one for all others.
    Levels(usize),
}

impl Binning {
    fn bins(&self) -> usize {
        match self {
            Self::Cuts(cuts) => cuts.len() + 2,
            Self::Levels(levels) => levels + 2,
        }
    }
}

/// Where the bins of each binning start in a histogram, and where the last ends.
pub(super) fn offsets(binnings: &[Binning]) -> Vec<usize> {
    let mut offsets = vec![0];
    for binning in binnings {
        offsets.push(offsets[offsets.len() - 1] + binning.bins());
    }
    offsets
}

/// All that a search knows of the rows without asking for sums.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Space {
    attributes: Vec<Attribute>,
    /// Where each attribute's bins start in a histogram, and where the last ends.
    offsets: Vec<usize>,
    /// For each attribute, the bits of a test by its number of conditions, from 1.
    test_bits: Vec<Vec<f64>>,
    /// For each attribute, how many rows hold as much evidence about it as one independent row.
    design_effects: Vec<f64>,
    /// The attributes that these were chosen from. Naming one is a choice among them all.
    offered: usize,
    /// For each attribute, the column that it reads.
    columns: Vec<usize>,
}

impl Space {
    /// A space of these attributes.
    ///
    /// # Panics
    ///
    /// If one has more than [`MAX_LEVELS`] levels.
    pub fn new(attributes: Vec<Attribute>) -> Self {
        let test_bits = attributes.iter().map(Attribute::test_bits).collect();
        let offsets = offsets(&attributes.iter().map(Attribute::binning).collect_vec());
        Self {
            design_effects: vec![1.0; attributes.len()],
            offered: attributes.len(),
            columns: (0..attributes.len()).collect(),
            attributes,
            offsets,
            test_bits,
        }
    }

    /// The same space for rows that are not independent. An attribute's design effect (Kish) is
    /// the number of rows that hold as much evidence about it as one independent row does. Each
    /// test or ramp on it costs that many times as much, and so must gain that many times as much.
    ///
    /// # Panics
    ///
    /// Unless there is one finite effect of at least 1 for each attribute.
    pub fn with_design_effects(self, design_effects: Vec<f64>) -> Self {
        let is_valid = |effect| (1.0..f64::INFINITY).contains(effect);
        assert!(
            design_effects.len() == self.attributes.len() && design_effects.iter().all(is_valid),
            "each attribute needs a finite design effect of at least 1"
        );
        Self {
            design_effects,
            ..self
        }
    }

    /// The same space, where attributes with the same number among `columns` read one column. A
    /// card gives such a column points by its numbers or by its levels, and not by both.
    ///
    /// # Panics
    ///
    /// Unless there is one number for each attribute.
    pub fn with_columns(self, columns: Vec<usize>) -> Self {
        assert_eq!(
            columns.len(),
            self.attributes.len(),
            "each attribute needs a column"
        );
        Self { columns, ..self }
    }

    /// Whether one of two attributes reads as numbers what the other reads as levels.
    pub(super) fn are_rivals(&self, first: usize, second: usize) -> bool {
        self.columns[first] == self.columns[second]
            && self.ordered(first).is_some() != self.ordered(second).is_some()
    }

    /// The space of only the `kept` attributes, which labels may have chosen. Naming one costs as
    /// much as before.
    pub fn only(&self, kept: &[usize]) -> Self {
        Self {
            design_effects: kept.iter().map(|&at| self.design_effects[at]).collect(),
            offered: self.offered,
            columns: kept.iter().map(|&at| self.columns[at]).collect(),
            ..Self::new(kept.iter().map(|&at| self.attributes[at].clone()).collect())
        }
    }

    /// Puts an attribute whose levels labels have made in the place of another. The search charges
    /// about `bits` more for each level that it names, and a share of that on a share of the rows.
    /// [`Self::conjunction_bits`] leaves them out.
    pub fn replace(&mut self, place: usize, attribute: Attribute, bits: f64) {
        self.test_bits[place] = attribute.test_bits();
        self.attributes[place] = attribute;
        self.offsets = offsets(&self.binnings());
        // A design effect multiplies the bits of a test in just that way.
        let usual = code::choice(self.offered).get() + self.test_bits[place][0] + ATTENDANT_BITS;
        self.design_effects[place] *= 1.0 + bits / usual;
    }

    /// The number of attributes that were offered and not kept.
    pub(super) fn screened_out(&self) -> usize {
        self.offered - self.attributes.len()
    }

    /// The design effects in a random `share` of the rows, where each row has fewer relatives.
    pub(super) fn design_effects(&self, share: f64) -> Vec<f64> {
        let thinned = |effect: &f64| 1.0 + (effect - 1.0) * share;
        self.design_effects.iter().map(thinned).collect()
    }

    /// Its attributes.
    pub fn attributes(&self) -> &[Attribute] {
        &self.attributes
    }

    /// What a shard needs to bin its rows.
    pub fn binnings(&self) -> Vec<Binning> {
        self.attributes.iter().map(Attribute::binning).collect()
    }

    /// S: the length of a conjunction in a prefix code that no label has shaped.
    pub fn conjunction_bits(&self, when: &Conjunction) -> Bits {
        let length = when.literals().len();
        let tests: f64 = when.literals().iter().map(|&it| self.test_bits(it)).sum();
        let attributes = code::choice(self.offered) * length as f64;
        code::count(length.saturating_sub(1)) + attributes + Bits::saturating(tests)
            - code::order(length)
    }

    pub(super) fn ordered(&self, attribute: usize) -> Option<&Ordered> {
        match &self.attributes[attribute] {
            Attribute::Ordered(ordered) => Some(ordered),
            Attribute::Nominal { .. } => None,
        }
    }

    /// Where the ramps of an attribute may start and end, if it has any.
    pub(super) fn knots(&self, attribute: usize) -> Option<&Knots> {
        self.ordered(attribute)?.knots.as_ref()
    }

    /// Whether an attribute has only two levels.
    pub(super) fn is_flag(&self, attribute: usize) -> bool {
        matches!(
            self.attributes[attribute],
            Attribute::Nominal { levels: 2, .. }
        )
    }

    pub(super) fn bins(&self, attribute: usize) -> Range<usize> {
        self.offsets[attribute]..self.offsets[attribute + 1]
    }

    pub(super) fn all_bins(&self) -> usize {
        self.offsets[self.attributes.len()]
    }

    /// The bits of a literal, given its attribute.
    pub(super) fn test_bits(&self, literal: Literal) -> f64 {
        let bits = self.set_bits(literal.attribute, literal.conditions());
        match (self.ordered(literal.attribute), literal.bound()) {
            (Some(ordered), Some((cut, _))) if !ordered.is_coarse(cut) => {
                let odds = COARSE_SHARE / (1.0 - COARSE_SHARE);
                bits + (odds * ordered.gaps() as f64 / ordered.cuts.len() as f64).log2()
            }
            _ => bits,
        }
    }

    /// The bits of a set of `size` levels. For an ordered attribute, size 1 is a coarse cut.
    pub(super) fn set_bits(&self, attribute: usize, size: usize) -> f64 {
        self.test_bits[attribute][size - 1]
    }

    /// The plainest literal that holds for just the rows for which `literal` fails.
    pub(super) fn negation(&self, literal: Literal) -> Literal {
        self.opposite(literal, self.attributes[literal.attribute].has_unknown())
    }

    /// The same for some rows. If `unknowns` is false, what it says
    /// of unknown values does not matter.
    pub(super) fn opposite(&self, literal: Literal, unknowns: bool) -> Literal {
        let attribute = &self.attributes[literal.attribute];
        let plain = match literal.test {
            _ if literal.negated => None,
            Test::Above(cut) => (!unknowns).then_some(Test::AtMost(cut)),
            Test::AtMost(cut) => (!unknowns).then_some(Test::Above(cut)),
            Test::In(set) if let Some(levels) = attribute.all_levels() => {
                let rest = (((1 << levels) - 1) << 1 | u64::from(unknowns)) & !set;
                let is_smaller = (1..=set.count_ones()).contains(&rest.count_ones());
                is_smaller.then_some(Test::In(rest))
            }
            Test::In(_) => None,
        };
        match plain {
            Some(test) => Literal::new(literal.attribute, test),
            None => Literal {
                negated: !literal.negated,
                ..literal
            },
        }
    }
}

impl Attribute {
    /// Whether some rows have no known value.
    pub fn has_unknown(&self) -> bool {
        match self {
            Self::Ordered(ordered) => ordered.has_unknown,
            Self::Nominal { has_unknown, .. } => *has_unknown,
        }
    }

    /// The number of its levels, if it is nominal and tests can name every level that a row has.
    pub fn all_levels(&self) -> Option<usize> {
        match *self {
            Self::Nominal {
                levels, has_other, ..
            } => (!has_other).then_some(levels),
            Self::Ordered(_) => None,
        }
    }

    fn binning(&self) -> Binning {
        match self {
            Self::Ordered(ordered) => Binning::Cuts(ordered.cuts.iter().map(|c| c.value).collect()),
            Self::Nominal { levels, .. } => Binning::Levels(*levels),
        }
    }

    fn test_bits(&self) -> Vec<f64> {
        match *self {
            Self::Ordered(ref ordered) => {
                // Each cut has two sides; with unknown values, each side has them or not.
                let sides = 2 * ordered.cuts.len();
                let tests = sides + usize::from(ordered.has_unknown) * (sides + 2);
                let share = if ordered.gaps() > ordered.cuts.len() {
                    COARSE_SHARE
                } else {
                    1.0
                };
                vec![(tests.max(1) as f64 / share).log2()]
            }
            Self::Nominal { levels, .. } => {
                assert!(levels <= MAX_LEVELS, "too many levels for one attribute");
                let options = levels + usize::from(self.has_unknown());
                if options == 2 && self.all_levels().is_some() {
                    // The negation of one option is written as the other.
                    return vec![1.0, f64::INFINITY];
                }
                // The size in unary, the members, and whether it is negated.
                let bits = |size| size as f64 + code::subset(options, size).get() + 1.0;
                (1..=options).map(bits).collect()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every literal that a search can write on one attribute.
    fn literals(space: &Space, attribute: usize) -> Vec<Literal> {
        let kind = &space.attributes()[attribute];
        let unknowns = kind.has_unknown();
        let tests: Vec<Test> = match kind {
            Attribute::Ordered(ordered) => (0..ordered.gaps())
                .flat_map(|gap| {
                    [
                        Test::AtMost(ordered.cut(gap)),
                        Test::Above(ordered.cut(gap)),
                    ]
                })
                .chain(unknowns.then_some(Test::In(Test::UNKNOWN)))
                .collect(),
            Attribute::Nominal { levels, .. } => (1..2 << levels)
                .filter(|set| unknowns || set & Test::UNKNOWN == 0)
                .map(Test::In)
                .collect(),
        };
        let mut all = Vec::new();
        for literal in tests.into_iter().map(|test| Literal::new(attribute, test)) {
            for side in [literal, space.opposite(literal, unknowns)] {
                if !all.contains(&side) {
                    all.push(side);
                }
            }
        }
        all
    }

    #[test]
    fn the_tests_of_an_attribute_nearly_fill_a_prefix_code() {
        let numbers = |count, unknown| {
            Attribute::Ordered(Ordered::new((0..count).map(f64::from).collect(), unknown).unwrap())
        };
        let nominal = |levels, has_other, has_unknown| Attribute::Nominal {
            levels,
            has_other,
            has_unknown,
        };
        let space = Space::new(vec![
            numbers(2, false),
            numbers(6, true),
            numbers(300, false),
            numbers(300, true),
            nominal(2, false, false),
            nominal(1, false, true),
            nominal(5, false, false),
            nominal(6, true, true),
        ]);
        for attribute in 0..space.attributes().len() {
            let shares = literals(&space, attribute)
                .into_iter()
                .map(|literal| (-space.test_bits(literal)).exp2());
            let kraft: f64 = shares.sum();
            assert!((0.7..1.0 + 1e-12).contains(&kraft), "{attribute}: {kraft}");
        }
    }
}
