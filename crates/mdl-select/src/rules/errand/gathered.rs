//! Gathered rows, binned, and what a small list costs on them.

use std::cell::RefCell;
use std::cmp::Reverse;

use foldhash::HashMap;
use itertools::Itertools;

use crate::RowSet;
use crate::rules::directions::Directions;
use crate::rules::feature::{Conjunction, Literal, conditions};
use crate::rules::kernel;
use crate::rules::prices::Prices;
use crate::rules::shard::bins;
use crate::rules::space::Space;
use crate::rules::table::{Table, Values};
use crate::rules::tuning::list::{MISS_NATS, NAMED_CLASSES};

/// What a small list is charged for rows with these `weights` of classes, which all get the
/// commonest of the first `named` classes: the length of their labels, and a fine for each miss.
#[inline(always)]
pub(in crate::rules) fn leaf_nats(weights: &[f32], named: usize) -> f32 {
    let n_ln_n = |n: f32| n * kernel::ln(n.max(1e-9));
    let (mut all, mut parts) = (0.0, 0.0);
    for &weight in weights {
        all += weight;
        parts += n_ln_n(weight);
    }
    let hits = weights[..named].iter().copied().fold(0.0, f32::max);
    MISS_NATS * (all - hits) + n_ln_n(all) - parts
}

pub(super) struct Gathered<'a> {
    pub space: &'a Space,
    pub prices: Prices<'a>,
    directions: &'a Directions,
    values: Vec<Values<'a>>,
    /// The bins of each row, side by side.
    pub bins: Vec<u8>,
    /// The class of each row. A few conditions can name only a few classes, so where there are
    /// many, all but the commonest count as one more class, which is never predicted.
    pub classes: Vec<u8>,
    pub weights: Vec<f32>,
    /// The classes that can be predicted.
    pub named: usize,
    /// Those, and the one for all others if there is one.
    pub width: usize,
    /// The place of the class that the directions speak of.
    directed: usize,
    covers: RefCell<HashMap<Literal, RowSet>>,
}

/// Rules, with what they cost.
#[derive(Clone, Debug)]
pub(super) struct Costed {
    pub rules: Vec<Conjunction>,
    /// The weight of each class among the rows of each rule, and then among the rest.
    pub leaves: Vec<Vec<f32>>,
    pub label_nats: f64,
    /// The same, with the price of the rules.
    pub nats: f64,
}

impl Costed {
    pub fn conditions(&self) -> usize {
        conditions(&self.rules)
    }
}

impl<'a> Gathered<'a> {
    pub fn new(
        table: &'a Table,
        classes: usize,
        prices: Prices<'a>,
        directions: &'a Directions,
    ) -> Self {
        let space = prices.space;
        let (values, labels) = (table.values(), table.labels());
        let mut counts = vec![0_usize; classes];
        (labels.iter()).for_each(|label| counts[label.value as usize] += 1);
        let commonest = (0..classes).sorted_by_key(|&class| Reverse(counts[class]));
        let named = classes.min(NAMED_CLASSES);
        let mut places = vec![named as u8; classes];
        for (place, class) in commonest.take(named).enumerate() {
            places[class] = place as u8;
        }
        let place = |class: f64| places[class as usize];
        Self {
            space,
            prices,
            directions,
            bins: bins::by_row(&bins::columns(&space.binnings(), &values, 0..labels.len())),
            values,
            classes: labels.iter().map(|label| place(label.value)).collect(),
            weights: labels.iter().map(|label| label.weight).collect(),
            named,
            width: classes.min(named + 1),
            directed: usize::from(places[directions.score]),
            covers: RefCell::default(),
        }
    }

    pub fn all(&self) -> RowSet {
        RowSet::full(self.classes.len())
    }

    /// Those of `rows` for which `when` holds.
    pub fn cover(&self, when: &Conjunction, rows: &RowSet) -> RowSet {
        let (mut covers, mut rows) = (self.covers.borrow_mut(), rows.clone());
        for &literal in when.literals() {
            rows &= (covers.entry(literal)).or_insert_with(|| literal.rows(&self.values));
        }
        rows
    }

    /// The weight of each class among `rows`.
    pub fn leaf(&self, rows: &RowSet) -> Vec<f32> {
        let mut leaf = vec![0.0; self.width];
        (rows.iter()).for_each(|row| leaf[usize::from(self.classes[row])] += self.weights[row]);
        leaf
    }

    /// `None` if a rule takes no row or all that are left, or goes against a direction.
    pub fn costed(&self, rules: Vec<Conjunction>) -> Option<Costed> {
        let (mut rest, mut leaves) = (self.all(), Vec::with_capacity(rules.len() + 1));
        for when in &rules {
            let taken = self.cover(when, &rest);
            rest -= &taken;
            if taken.is_empty() || rest.is_empty() {
                return None;
            }
            leaves.push(self.leaf(&taken));
        }
        leaves.push(self.leaf(&rest));
        let chance = |leaf: &Vec<f32>| {
            vec![self.chance(leaf, self.directed).into(); self.directions.score + 1]
        };
        if !(self.directions).admit_list(&rules, || leaves.iter().map(chance).collect()) {
            return None;
        }
        let nats = |leaf: &Vec<f32>| f64::from(leaf_nats(leaf, self.named));
        let label_nats: f64 = leaves.iter().map(nats).sum();
        let class_price = self.prices.rate * (self.named as f64).log2();
        let price = |when| self.prices.conjunction(when) + class_price;
        Some(Costed {
            nats: label_nats + rules.iter().map(price).sum::<f64>(),
            rules,
            leaves,
            label_nats,
        })
    }

    fn chance(&self, leaf: &[f32], class: usize) -> f32 {
        (leaf[class] + 0.5) / (leaf.iter().sum::<f32>() + 0.5 * leaf.len() as f32)
    }

    /// Sets the `costs` of `rows` to what they would cost in a `leaf` that stayed as it is.
    pub fn charge(&self, leaf: &[f32], rows: &RowSet, costs: &mut [f32]) {
        let said = (0..self.named).min_by(|&a, &b| leaf[b].total_cmp(&leaf[a]));
        let cost =
            |class| MISS_NATS * f32::from(Some(class) != said) - self.chance(leaf, class).ln();
        let by_class: Vec<f32> = (0..self.width).map(cost).collect();
        for row in rows.iter() {
            costs[row] = self.weights[row] * by_class[usize::from(self.classes[row])];
        }
    }
}
