//! What a search of a table gives back.

use mdl_select::rules::Step;
use serde::{Deserialize, Serialize};

use super::Start;
use super::chosen::{Crowded, LeftOut};
use crate::logic::{Formula, Model};

/// A model, and how it was chosen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Learned {
    /// The description. It has no rules if nothing was informative.
    pub model: Model,
    /// The bits of the description.
    pub description_bits: f64,
    /// The bits of the labels, given the description.
    pub label_bits: f64,
    /// The bits of the labels, given only that classes have frequencies.
    pub no_rule_bits: f64,
    /// Q against size, from "no rule" to the model.
    pub path: Vec<Step>,
    /// Where nothing was informative, the best candidate.
    pub nearest: Option<Nearest>,
    /// The columns that the search did not use.
    pub left_out: Vec<LeftOut>,
    /// The columns with more categories than rules could name.
    pub crowded: Vec<Crowded>,
    /// The number of rows learned from, in each class. Amounts count as one.
    pub class_rows: Vec<u64>,
    /// What a later search of amounts can grow on from.
    #[serde(skip)]
    pub(in crate::logic) start: Option<Start>,
    /// The same, cut back to each cap that the search was given.
    #[serde(skip)]
    pub(in crate::logic) smaller: Vec<Learned>,
}

/// The best rule, where none was informative.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Nearest {
    /// The rows that it speaks of.
    pub when: Formula,
    /// By how much its Q exceeds that of "no rule".
    pub bits_short: f64,
}

/// A model that no search chose.
impl From<Model> for Learned {
    fn from(model: Model) -> Self {
        Self {
            model,
            description_bits: 0.0,
            label_bits: 0.0,
            no_rule_bits: 0.0,
            path: Vec::new(),
            nearest: None,
            left_out: Vec::new(),
            crowded: Vec::new(),
            class_rows: Vec::new(),
            start: None,
            smaller: Vec::new(),
        }
    }
}
