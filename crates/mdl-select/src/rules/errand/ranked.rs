//! Gathered rows with their values ranked, and the best way to split some of them.

use std::cmp::max_by;
use std::f64::consts::LN_2;
use std::iter::zip;
use std::sync::LazyLock;

use crate::rules::feature::{Literal, MAX_LEVELS, Test};
use crate::rules::loss::Label;
use crate::rules::ordered::Ordered;
use crate::rules::prices::Prices;
use crate::rules::space::Attribute;
use crate::rules::table::{Table, Values};

pub(super) struct Ranked<'a> {
    pub prices: Prices<'a>,
    /// For each attribute and row: 0 if the value is unknown, or else 1 more than its level or its
    /// place among the attribute's numbers.
    ranks: Vec<Vec<u32>>,
    /// The class and the weight of each row.
    pub labels: Vec<(u16, f32)>,
    pub classes: usize,
}

/// Tests of one attribute that exclude each other. Rows that pass none go on together.
pub(super) struct Fork {
    pub branches: Vec<Literal>,
    /// The length of the tests, and of the leaves that they add.
    pub bits: f64,
    /// The nats that it saves, less its price.
    worth: f64,
    /// The nats that would say which branch each row takes, which is the most that it could save.
    information: f64,
}

/// The weight of each class among some rows, kept so that a row is added or removed in a time that
/// does not depend on the number of classes.
#[derive(Clone)]
pub(super) struct Mixture {
    /// For each class, its weight w and w ln w.
    classes: Vec<(f64, f64)>,
    pub weight: f64,
    /// The sum of w ln w.
    parts: f64,
}

#[inline]
fn n_ln_n(n: f64) -> f64 {
    /// Rows without weights give whole numbers, and most of them are small.
    static SMALL: LazyLock<Vec<f64>> = LazyLock::new(|| {
        Vec::from_iter((0..4096).map(|n| f64::from(n) * f64::from(n.max(1)).ln()))
    });
    match SMALL.get(n as usize) {
        Some(&known) if f64::from(n as u32) == n => known,
        _ if n > 1e-9 => n * n.ln(),
        _ => 0.0,
    }
}

impl Mixture {
    pub fn new(classes: usize) -> Self {
        Self {
            classes: vec![(0.0, 0.0); classes],
            weight: 0.0,
            parts: 0.0,
        }
    }

    #[inline]
    fn add(&mut self, (class, weight): (u16, f32)) {
        let (own, part) = &mut self.classes[usize::from(class)];
        *own += f64::from(weight);
        self.weight += f64::from(weight);
        self.parts -= std::mem::replace(part, n_ln_n(*own));
        self.parts += *part;
    }

    /// The length of the labels, by their own frequencies.
    #[inline]
    fn nats(&self) -> f64 {
        n_ln_n(self.weight) - self.parts
    }

    /// The commonest class, and its weight.
    pub fn commonest(&self) -> (usize, f64) {
        let weights = self.classes.iter().map(|class| class.0).enumerate();
        weights
            .min_by(|a, b| b.1.total_cmp(&a.1))
            .unwrap_or_default()
    }
}

impl<'a> Ranked<'a> {
    pub fn new(table: &Table, classes: usize, prices: Prices<'a>) -> Self {
        let space = prices.space;
        let ranks = |(kind, values): (&Attribute, Values<'_>)| match (kind, values) {
            (Attribute::Ordered(ordered), Values::Ordered(numbers)) => {
                let rank = |&x: &f64| match x.is_nan() {
                    true => 0,
                    false => 1 + ordered.place(x) as u32,
                };
                numbers.iter().map(rank).collect()
            }
            (&Attribute::Nominal { levels: named, .. }, Values::Nominal { codes, levels }) => {
                let level = |&code: &u32| levels.get(code as usize);
                let rank = |code| level(code).map_or(0, |&l| 1 + u32::from(l).min(named as u32));
                codes.iter().map(rank).collect()
            }
            _ => panic!("the values of an attribute are of the wrong kind"),
        };
        let label = |label: &Label| (label.value as u16, label.weight);
        Self {
            prices,
            ranks: zip(space.attributes(), table.values()).map(ranks).collect(),
            labels: table.labels().iter().map(label).collect(),
            classes,
        }
    }

    pub fn mixture(&self, rows: &[u32]) -> Mixture {
        let mut mixture = Mixture::new(self.classes);
        (rows.iter()).for_each(|&row| mixture.add(self.labels[row as usize]));
        mixture
    }

    /// The bits of a leaf: that it is one, and its class.
    pub fn leaf_bits(&self) -> f64 {
        2.0 + (self.classes as f64).log2()
    }

    /// The `rows` that pass each of the `branches` of a split, and then the others.
    pub fn parted(&self, branches: &[Literal], rows: Vec<u32>) -> Vec<Vec<u32>> {
        let way = |rank: u32| {
            let passed = branches.iter().position(|&literal| holds(literal, rank));
            passed.unwrap_or(branches.len())
        };
        let of_level = Vec::from_iter((0..=MAX_LEVELS as u32 + 1).map(way));
        let mut parts = vec![Vec::new(); branches.len() + 1];
        for row in rows {
            let rank = self.ranks[branches[0].attribute][row as usize];
            let known = of_level.get(rank as usize).copied();
            parts[known.unwrap_or_else(|| way(rank))].push(row);
        }
        parts
    }

    /// The best split of `rows` on one attribute, if any is worth its price.
    pub fn split(&self, attribute: usize, rows: &[u32], all: &Mixture) -> Option<Fork> {
        let ranks = &self.ranks[attribute];
        let mut sorted: Vec<u64> = (rows.iter())
            .map(|&row| u64::from(ranks[row as usize]) << 32 | u64::from(row))
            .collect();
        sorted.sort_unstable();
        let runs: Vec<&[u64]> = sorted.chunk_by(|a, b| rank(*a) == rank(*b)).collect();
        let split = match &self.prices.space.attributes()[attribute] {
            _ if runs.len() < 2 => None,
            Attribute::Ordered(ordered) => self.threshold(attribute, ordered, &runs, all),
            &Attribute::Nominal { levels, .. } => self.lookup(attribute, levels, &runs, all),
        };
        split.filter(|split| split.worth > 0.0)
    }

    /// Moves the rows of a `run` from one mixture to another.
    #[inline]
    fn shift(&self, run: &[u64], from: &mut Mixture, to: &mut Mixture) {
        for &entry in run {
            let (class, weight) = self.labels[entry as u32 as usize];
            from.add((class, -weight));
            to.add((class, weight));
        }
    }

    /// One test, which `passing` of the weight of `all` passes, and which leaves the labels `nats`.
    fn in_two(&self, literal: Literal, nats: f64, passing: f64, all: &Mixture) -> Fork {
        let bits = self.prices.literal(literal) / self.prices.rate + self.leaf_bits();
        Fork {
            branches: vec![literal],
            bits,
            worth: all.nats() - nats - self.prices.rate * bits,
            information: n_ln_n(all.weight) - n_ln_n(passing) - n_ln_n(all.weight - passing),
        }
    }

    fn threshold(
        &self,
        attribute: usize,
        ordered: &Ordered,
        runs: &[&[u64]],
        all: &Mixture,
    ) -> Option<Fork> {
        let has_unknown = rank(runs[0][0]) == 0;
        let mut known = runs[usize::from(has_unknown)..].to_vec();
        let mut best: Option<(f64, f64, u32, Option<u32>)> = None;
        // Unknown values fail every test, so each direction puts them on another side.
        for _ in 0..1 + usize::from(has_unknown) {
            let (mut rest, mut passing) = (all.clone(), Mixture::new(self.classes));
            for index in 0..known.len() - usize::from(!has_unknown) {
                self.shift(known[index], &mut rest, &mut passing);
                let nats = passing.nats() + rest.nats();
                if best.is_none_or(|best| nats < best.0) {
                    let next = known.get(index + 1).map(|run| rank(run[0]));
                    best = Some((nats, passing.weight, rank(known[index][0]), next));
                }
            }
            known.reverse();
        }
        let (nats, passing, last, next) = best?;
        let between = |low: u32, high: u32| ordered.cut_among(low as usize - 1..high as usize - 1);
        let literal = match next {
            Some(next) if next > last => Literal::new(attribute, Test::AtMost(between(last, next))),
            Some(next) => Literal::new(attribute, Test::Above(between(next, last))),
            None => Literal::new(attribute, Test::In(Test::UNKNOWN)),
        };
        Some(self.in_two(literal, nats, passing, all))
    }

    /// A branch for each level, or for just one if that is worth more.
    fn lookup(
        &self,
        attribute: usize,
        levels: usize,
        runs: &[&[u64]],
        all: &Mixture,
    ) -> Option<Fork> {
        let (mut rest, mut own) = (all.clone(), Mixture::new(self.classes));
        let (mut unbranched, mut branched) = (all.clone(), Mixture::new(self.classes));
        let (mut branches, mut nats, mut sizes) = (Vec::with_capacity(MAX_LEVELS), 0.0, 0.0);
        let mut best: Option<Fork> = None;
        let is_named = |run: &&&[u64]| run.len() > 1 && rank(run[0]) as usize <= levels;
        for run in runs.iter().filter(is_named) {
            let literal = Literal::new(attribute, Test::In(1 << rank(run[0])));
            self.shift(run, &mut rest, &mut own);
            let single = self.in_two(literal, own.nats() + rest.nats(), own.weight, all);
            if best.as_ref().is_none_or(|best| single.worth > best.worth) {
                best = Some(single);
            }
            // If every row has a branch, the last one needs no test.
            if branches.len() + 1 < runs.len() {
                (nats, sizes) = (nats + own.nats(), sizes + n_ln_n(own.weight));
                self.shift(run, &mut unbranched, &mut branched);
                branches.push(literal);
            }
            self.shift(run, &mut own, &mut rest);
        }
        // The attribute is named once, and a bit for each level says whether it has a branch.
        let entries = levels as f64 + branches.len() as f64 * self.leaf_bits();
        let bits = self.prices.set(attribute, 1) / self.prices.rate
            + self.prices.design_effects[attribute] * entries;
        let whole = Fork {
            branches,
            bits,
            worth: all.nats() - nats - unbranched.nats() - self.prices.rate * bits,
            information: n_ln_n(all.weight) - sizes - n_ln_n(unbranched.weight),
        };
        best.map(|single| max_by(whole, single, |a, b| a.worth.total_cmp(&b.worth)))
    }
}

impl Fork {
    /// Quinlan's gain ratio, after the price. Among many classes any split saves much by chance, the
    /// more the finer it is, but only one that keeps the rows of each class together nears 1.
    pub fn merit(&self) -> f64 {
        self.worth / self.information.max(LN_2)
    }
}

/// The rank of an entry, whose low half is its row.
fn rank(entry: u64) -> u32 {
    (entry >> 32) as u32
}

fn holds(literal: Literal, rank: u32) -> bool {
    let passes = match literal.test {
        Test::AtMost(cut) => (1..=cut.gap + 1).contains(&rank),
        Test::Above(cut) => rank > cut.gap + 1,
        Test::In(set) => set.checked_shr(rank).is_some_and(|set| set & 1 == 1),
    };
    passes != literal.negated
}
