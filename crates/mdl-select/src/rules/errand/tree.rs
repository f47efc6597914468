//! A tree for many classes, written out as a list.
//!
//! One test serves all the classes on either side of it, and a row is weighed only against the
//! classes that reach its node. So the time grows with the rows and the depth, not with the classes.

use super::proposal::{Outline, Proposal};
use super::ranked::{Fork, Ranked};
use crate::rules::feature::{Conjunction, Literal, Test};
use crate::rules::interrupted::{Interrupted, Pulse};
use crate::rules::tuning::list::{MAX_TREE_DEPTH, PRUNINGS};

/// A node with fewer rows is split before anyone could want to stop it.
const PULSE_ROWS: usize = 64;

struct Node {
    /// The commonest class of its rows.
    class: usize,
    /// The weight of those of other classes.
    misses: f64,
    /// One for each branch, and last one for the other rows. A leaf has none.
    children: Vec<Node>,
    branches: Vec<Literal>,
    /// The length of the branches.
    bits: f64,
}

pub(super) fn grow(rows: &Ranked<'_>, pulse: &mut Pulse<'_>) -> Result<Proposal, Interrupted> {
    let all: Vec<u32> = (0..rows.labels.len() as u32).collect();
    let weight = rows.mixture(&all).weight;
    let mut root = Node::grown(rows, all, 0, pulse)?;
    // What a miss costs depends on how common misses are, which depends on what is pruned.
    for _ in 0..PRUNINGS {
        let misses = root.leaf_misses();
        let odds = (weight - misses + 0.5) / (misses + 0.5) * (rows.classes - 1) as f64;
        root.prune(odds.ln().max(0.0), rows.prices.rate);
    }
    let mut outline = Outline {
        bits: rows.leaf_bits(),
        tests: 0,
    };
    let mut rules = Vec::new();
    root.write(&Conjunction::default(), &mut rules, &mut outline);
    // The last leaf is reached by failing every test.
    rules.pop();
    Ok(Proposal {
        rules,
        tree: Some(outline),
    })
}

impl Node {
    fn grown(
        ranked: &Ranked<'_>,
        rows: Vec<u32>,
        depth: usize,
        pulse: &mut Pulse<'_>,
    ) -> Result<Self, Interrupted> {
        let all = ranked.mixture(&rows);
        let (class, hits) = all.commonest();
        let mut node = Self {
            class,
            misses: all.weight - hits,
            children: Vec::new(),
            branches: Vec::new(),
            bits: 0.0,
        };
        if node.misses < 1.0 || depth == MAX_TREE_DEPTH {
            return Ok(node);
        }
        let mut best: Option<Fork> = None;
        for attribute in 0..ranked.prices.space.attributes().len() {
            if rows.len() >= PULSE_ROWS {
                pulse()?;
            }
            if let Some(split) = ranked.split(attribute, &rows, &all)
                && best.as_ref().is_none_or(|it| split.merit() > it.merit())
            {
                best = Some(split);
            }
        }
        if let Some(Fork { branches, bits, .. }) = best {
            for own in ranked.parted(&branches, rows) {
                node.children
                    .push(Self::grown(ranked, own, depth + 1, pulse)?);
            }
            (node.branches, node.bits) = (branches, bits);
        }
        Ok(node)
    }

    fn is_leaf(&self) -> bool {
        self.children.is_empty()
    }

    fn leaf_misses(&self) -> f64 {
        match self.is_leaf() {
            true => self.misses,
            false => self.children.iter().map(Self::leaf_misses).sum(),
        }
    }

    /// Makes a leaf of each node whose tests do not pay. Returns the nats that are then charged.
    fn prune(&mut self, miss_nats: f64, nats_per_bit: f64) -> f64 {
        let below = (self.children.iter_mut()).map(|child| child.prune(miss_nats, nats_per_bit));
        let split = below.sum::<f64>() + nats_per_bit * self.bits;
        let leaf = miss_nats * self.misses;
        if self.is_leaf() || leaf <= split {
            (self.children, self.branches, self.bits) = (Vec::new(), Vec::new(), 0.0);
            return leaf;
        }
        split
    }

    /// Adds a rule for each leaf. A rule needs only the tests that its rows passed on their way,
    /// since the rows that passed any other test have been taken by earlier rules.
    fn write(&self, passed: &Conjunction, rules: &mut Vec<Conjunction>, outline: &mut Outline) {
        let Some((rest, children)) = self.children.split_last() else {
            return rules.push(passed.clone());
        };
        outline.bits += self.bits;
        outline.tests += self.branches.len();
        let mut ways: Vec<(Literal, &Self)> = Vec::new();
        for (&literal, child) in self.branches.iter().zip(children) {
            let says_the_same =
                |other: &Self| child.is_leaf() && other.is_leaf() && other.class == child.class;
            let twin = ways.iter_mut().find(|(_, other)| says_the_same(other));
            match (twin.map(|(twin, _)| &mut twin.test), literal.test) {
                _ if says_the_same(rest) => {}
                (Some(Test::In(set)), Test::In(level)) => *set |= level,
                _ => ways.push((literal, child)),
            }
        }
        for (literal, child) in ways {
            child.write(&passed.with(literal), rules, outline);
        }
        rest.write(passed, rules, outline);
    }
}
