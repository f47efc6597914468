//! What an errand sends back.

use serde::{Deserialize, Serialize};

use crate::rules::feature::Conjunction;

/// Rules in order, as an errand found them. They hold no row.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Proposal {
    pub(in crate::rules) rules: Vec<Conjunction>,
    /// Set if the rules spell out a tree, which is shorter to send than they are.
    pub(in crate::rules) tree: Option<Outline>,
}

/// The size of a tree.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(in crate::rules) struct Outline {
    /// The length of its shape, its tests and the classes of its leaves.
    pub bits: f64,
    pub tests: usize,
}
