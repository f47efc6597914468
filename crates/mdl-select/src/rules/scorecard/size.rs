//! What a reader must read of a card: its thresholds, knots, categories and non-zero points.
//!
//! A card is printed with each attribute once, in points counted from those of a typical row, and
//! then the conjunctions of several attributes. So features of one attribute share what they name.

use itertools::{Itertools, chain};

use crate::rules::card::{Card, Slot};
use crate::rules::feature::{Conjunction, Feature, Literal, Ramp, RampKind, Test};
use crate::rules::ordered::Ordered;
use crate::rules::space::Space;

/// The part of the printed card that a feature is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Place {
    Attribute(usize),
    /// The line of this feature.
    Line(usize),
}

/// The slots that are printed, as they come and go.
#[derive(Clone, Debug)]
pub(super) struct Sheet<'a> {
    space: &'a Space,
    features: &'a [Feature],
    /// In order.
    slots: Vec<(Place, Slot)>,
}

/// The size of `card`, without its starting scores.
pub(super) fn of(space: &Space, card: &Card) -> usize {
    let mut sheet = Sheet::new(space, &card.features, &[]);
    let printed = card.slots.iter().filter(|slot| slot.feature > 0);
    let add = |&slot: &Slot| {
        let added = sheet.size(slot, None);
        sheet.toggle(slot);
        added
    };
    printed.map(add).sum()
}

/// Whether two features of one score would put two lines in a curve, or add doublings to anything
/// in the attribute's own measure. A reader could not follow the sum.
fn clash(first: &Feature, second: &Feature) -> bool {
    let (Feature::Ramp(a), Feature::Ramp(b)) = (first, second) else {
        return false;
    };
    let kinds = [a.kind, b.kind];
    let can_add = kinds.contains(&RampKind::Part) && !kinds.contains(&RampKind::Doublings);
    a.attribute == b.attribute && a != b && !can_add
}

impl<'a> Sheet<'a> {
    pub fn new(space: &'a Space, features: &'a [Feature], slots: &[Slot]) -> Self {
        let mut sheet = Self {
            space,
            features,
            slots: Vec::new(),
        };
        slots.iter().for_each(|&slot| sheet.toggle(slot));
        sheet
    }

    pub fn place(&self, slot: Slot) -> Place {
        (self.features[slot.feature].attribute())
            .map_or(Place::Line(slot.feature), Place::Attribute)
    }

    /// Whether `slot` would [`clash`] with any slot but the one that is `leaving`.
    pub fn bars(&self, slot: Slot, leaving: Option<Slot>) -> bool {
        let mut others = self.slots.iter().map(|entry| entry.1);
        others.any(|other| {
            other.score == slot.score
                && Some(other) != leaving
                && clash(&self.features[slot.feature], &self.features[other.feature])
        })
    }

    /// Adds a slot, or takes it away.
    pub fn toggle(&mut self, slot: Slot) {
        let entry = (self.place(slot), slot);
        match self.slots.binary_search(&entry) {
            Ok(index) => drop(self.slots.remove(index)),
            Err(index) => self.slots.insert(index, entry),
        }
    }

    /// What `slot` adds to the size of the other slots, and of one more `beside` them in its place.
    pub fn size(&self, slot: Slot, beside: Option<Slot>) -> usize {
        let place = self.place(slot);
        let from = &self.slots[self.slots.partition_point(|entry| entry.0 < place)..];
        let neighbours = from.iter().map_while(|it| (it.0 == place).then_some(it.1));
        let others = neighbours.chain(beside).filter(|&other| other != slot);
        let feature = &self.features[slot.feature];
        let is_first = others.clone().next().is_none();
        let Place::Attribute(attribute) = place else {
            let words = literals(feature)
                .map(|literal| literal.conditions() + usize::from(self.says_or_empty(literal)));
            let knots =
                (feature.ramp()).map_or(0, |ramp| 1 + usize::from(ramp.kind == RampKind::Part));
            return 1 + if is_first {
                knots + words.sum::<usize>()
            } else {
                0
            };
        };
        let feature_of = |slot: Slot| &self.features[slot.feature];
        let all = others.clone().map(feature_of);
        let (names, after, before) = match self.space.ordered(attribute) {
            Some(ordered) => {
                let is_new = |&knot: &f64| !all.clone().flat_map(knots).any(|other| other == knot);
                let names = knots(feature).filter(is_new).count();
                let of_score = others.filter(|it| it.score == slot.score).map(feature_of);
                let after = curve_numbers(ordered, of_score.clone().chain([feature]));
                (names, after, curve_numbers(ordered, of_score))
            }
            None => {
                let named = all.fold(Test::UNKNOWN, |named, other| named | levels(other));
                let names = (levels(feature) & !named).count_ones() as usize;
                let set = |slot: Slot| (slot.score, levels(feature_of(slot)));
                let sets = others.chain([slot]).map(set).collect_vec();
                let before = group_numbers(&sets[..sets.len() - 1]);
                (names, group_numbers(&sets), before)
            }
        };
        let empty = is_first && self.space.attributes()[attribute].has_unknown();
        names + usize::from(empty) + after.saturating_sub(before)
    }

    /// Whether it is printed with "or empty".
    fn says_or_empty(&self, literal: Literal) -> bool {
        let names_empty = matches!(literal.test, Test::In(set) if set & Test::UNKNOWN != 0);
        literal.negated && !names_empty && self.space.attributes()[literal.attribute].has_unknown()
    }
}

fn literals(feature: &Feature) -> impl Iterator<Item = Literal> + Clone {
    let literals = feature.condition().map_or(&[][..], Conjunction::literals);
    literals.iter().copied()
}

fn cuts(feature: &Feature) -> impl Iterator<Item = f64> + Clone {
    literals(feature).filter_map(|literal| Some(literal.bound()?.0.value))
}

/// The numbers of an ordered attribute that a feature names.
fn knots(feature: &Feature) -> impl Iterator<Item = f64> + Clone {
    // A line names only the typical value, from which it counts.
    let ends = feature.ramp().into_iter().flat_map(|ramp| {
        let is_part = ramp.kind == RampKind::Part;
        let first = if is_part { ramp.low } else { ramp.unknown };
        chain([first], is_part.then_some(ramp.high))
    });
    ends.chain(cuts(feature))
}

/// The levels of a nominal attribute that a feature names.
fn levels(feature: &Feature) -> u64 {
    literals(feature).fold(0, |all, literal| match literal.test {
        Test::In(set) => all | set,
        _ => all,
    })
}

fn distinct<T: PartialEq>(items: impl Iterator<Item = T> + Clone) -> usize {
    let is_first =
        |(index, item): &(usize, T)| !items.clone().take(*index).any(|earlier| earlier == *item);
    items.clone().enumerate().filter(is_first).count()
}

/// The non-zero points that the features of an ordered attribute print for one score.
fn curve_numbers<'f>(
    ordered: &Ordered,
    features: impl Iterator<Item = &'f Feature> + Clone,
) -> usize {
    let all = features.clone().filter_map(Feature::ramp);
    let typical = ordered.typical();
    // A line is one number, unless a part bends it. Its ends are then corners like any other.
    let is_bent = all.clone().any(|ramp| ramp.kind == RampKind::Part);
    let has_corners = move |ramp: &&Ramp| is_bent && ramp.kind != RampKind::Doublings;
    let ramps = all.clone().filter(has_corners);
    let is_line = |ramp: &&Ramp| !has_corners(ramp) || ramp.kind != RampKind::Part;
    let lines = all.filter(is_line).count();
    let has_points = |&end: &f64| {
        (ramps.clone())
            .any(|ramp| end.clamp(ramp.low, ramp.high) != typical.clamp(ramp.low, ramp.high))
    };
    let ends = ramps.clone().flat_map(|ramp| [ramp.low, ramp.high]);
    let corners = distinct(ends.filter(has_points));
    // Among steps alone each band has one number. A jump in a curve has one on either side.
    let steps = distinct(features.clone().flat_map(cuts)) * if corners > 0 { 2 } else { 1 };
    let parts_empty_from_typical = |feature: &Feature| {
        let holds = |number: f64| literals(feature).all(|literal| literal.holds_for(number));
        holds(f64::NAN) != holds(typical)
    };
    let empty = ordered.has_unknown && features.clone().any(parts_empty_from_typical);
    lines + corners + steps + usize::from(empty)
}

/// The non-zero points of a nominal attribute, from the score and the levels of each of its slots.
/// Levels that are in the same sets are printed as one group, with a number for each of its scores.
fn group_numbers(sets: &[(usize, u64)]) -> usize {
    let (mut rest, mut numbers) = (sets.iter().fold(0, |all, set| all | set.1), 0);
    while rest != 0 {
        let level = 1 << rest.trailing_zeros();
        let alike = (sets.iter()).map(|&(_, set)| if set & level == 0 { !set } else { set });
        rest &= !match level {
            Test::UNKNOWN => level,
            _ => alike.fold(rest, |group, alike| group & alike),
        };
        let own = sets.iter().filter(|set| set.1 & level != 0);
        numbers += distinct(own.map(|set| set.0));
    }
    numbers
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::loss::Noise;
    use crate::rules::space::Attribute;

    #[test]
    fn sizes_are_those_of_the_printed_cards() {
        let numbers = |unknown| {
            Attribute::Ordered(Ordered::new((0..100).map(f64::from).collect(), unknown).unwrap())
        };
        let levels = Attribute::Nominal {
            levels: 5,
            has_other: false,
            has_unknown: false,
        };
        let space = Space::new(vec![numbers(false), numbers(true), levels]);
        let ordered = space.ordered(0).unwrap();
        // Main knot 2 is the typical value.
        let knots = ordered.knots.as_ref().unwrap();
        let ramp =
            |from: usize, to: usize| Feature::Ramp(knots.ramp(knots.main[from], knots.main[to]));
        let above = |attribute, cut: usize| Literal::new(attribute, Test::Above(ordered.cuts[cut]));
        let when = |literal| Feature::When(Conjunction::of(literal));
        let set = |set| Literal::new(2, Test::In(set));
        let low_or_empty = Literal {
            negated: true,
            ..above(1, 1)
        };
        let both = Feature::When(Conjunction::of(low_or_empty).with(set(0b110)));
        for (printed, lines, size) in [
            ("each from m: +", vec![(ramp(0, 4), 0)], 2),
            ("a: -, b: +", vec![(ramp(1, 3), 0)], 4),
            (
                "a: -, m: 0, b: +",
                vec![(ramp(0, 4), 0), (ramp(2, 4), 0)],
                5,
            ),
            ("a: - -, b: + +", vec![(ramp(1, 3), 0), (ramp(1, 3), 1)], 6),
            (
                "to a: -, to b: 0, above: +",
                vec![(when(above(0, 1)), 0), (when(above(0, 7)), 0)],
                4,
            ),
            (
                "to a: +, above: 0, empty: +",
                vec![(when(low_or_empty), 0)],
                4,
            ),
            (
                "p: +, q: +, r: +",
                vec![(when(set(0b110)), 0), (when(set(0b1100)), 0)],
                6,
            ),
            (
                "p: + ., q: + +",
                vec![(when(set(0b110)), 0), (when(set(0b100)), 1)],
                5,
            ),
            (
                "+ + if (at most a or empty) AND (p or q)",
                vec![(both.clone(), 0), (both, 1)],
                6,
            ),
        ] {
            let mut features = vec![Feature::When(Conjunction::default())];
            let mut entries = vec![(
                Slot {
                    score: 0,
                    feature: 0,
                },
                1.0,
            )];
            for (feature, score) in lines {
                features.push(feature);
                features.dedup();
                entries.push((
                    Slot {
                        score,
                        feature: features.len() - 1,
                    },
                    1.0,
                ));
            }
            let noise = Noise {
                blend: 0.1,
                parameters: Vec::new(),
            };
            assert_eq!(
                of(&space, &Card::of(&features, entries, noise)),
                size,
                "{printed}"
            );
        }
    }
}
