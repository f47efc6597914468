//! Everything that is said about a learned model, as one value.

use std::collections::HashSet;
use std::ops::ControlFlow;

use evidence_math::Risk;
use serde::{Deserialize, Serialize};

use super::copies::copies;
use super::{Claims, Folds, Refit, TrustError, Validation, bind, validate};
use crate::logic::Table;
use crate::logic::learn::{Labels, Learned, Settings};

/// A learned model's rules, what they save, and how far they can be trusted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    /// The predicted column.
    pub target: String,
    /// Its classes.
    pub classes: Vec<String>,
    /// The rows that were learned from, by class.
    pub class_rows: Vec<u64>,
    /// Those that are copies of others, and so are in no count and no bound.
    pub copies: u64,
    /// `formula` or `scorecard`.
    pub form: String,
    /// The model as a person reads it.
    pub text: String,
    /// The comparisons and slopes in it.
    pub conditions: usize,
    /// What each rule claims.
    #[serde(flatten)]
    pub claims: Claims,
    /// The length of the model.
    pub description_bits: f64,
    /// The length of the labels, given the model.
    pub label_bits: f64,
    /// The length of the labels with no rule.
    pub no_rule_bits: f64,
    /// How much shorter the model and labels are together.
    pub bits_saved: f64,
    /// Where nothing was informative, the candidate that came nearest.
    pub nearest: Option<NearestRule>,
    /// Columns that the search did not use, each with the reason.
    pub left_out: Vec<(String, String)>,
    /// The risk that a stated bound is wrong.
    pub delta: f64,
    /// The accuracy on unseen rows, if it was measured.
    pub accuracy: Option<f64>,
    /// Its lower bound.
    pub reliability: Option<f64>,
    /// The details of both.
    pub validation: Option<Validation>,
}

/// The best candidate, where none paid for its own description.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NearestRule {
    /// Its formula.
    pub text: String,
    /// The bits that it would have had to save besides.
    pub bits_short: f64,
}

impl Findings {
    /// Judges what was `learned` from this table with these `settings`, and validates it if there
    /// are `folds`. Rows that are copies of others count once.
    pub fn new(
        learned: &Learned,
        (table, labels, settings): (&Table, &Labels, &Settings),
        folds: Option<Folds>,
        risk: Risk,
        observer: &mut dyn FnMut(Refit) -> ControlFlow<()>,
    ) -> Result<Self, TrustError> {
        let model = &learned.model;
        bind(model, table, labels)?;
        // Copies often differ in an identifier.
        let left_out: HashSet<&str> = learned
            .left_out
            .iter()
            .map(|out| out.column.as_str())
            .collect();
        let used = table
            .columns()
            .iter()
            .filter(|column| !left_out.contains(column.name.as_str()));
        let copies = copies(
            table,
            &used.map(|column| &column.values).collect::<Vec<_>>(),
            labels,
        );
        let labels = &labels.clone().without(&copies);
        let validation =
            folds.map(|folds| validate(model, table, labels, settings, folds, risk, observer));
        let claims = model.claims(table, labels, risk)?;
        Ok(Self {
            copies: copies.len() as u64,
            ..Self::with_claims(learned, claims, validation.transpose()?, risk)
        })
    }

    /// As [`Findings::new`], with the `claims` counted elsewhere, as over partitions.
    pub fn with_claims(
        learned: &Learned,
        claims: Claims,
        validation: Option<Validation>,
        risk: Risk,
    ) -> Self {
        let model = &learned.model;
        let left_out = learned.left_out.iter();
        Self {
            target: model.target().into(),
            classes: model.classes().into(),
            class_rows: learned.class_rows.clone(),
            copies: 0,
            form: model.form().name().into(),
            text: model.to_string(),
            conditions: model.conditions(),
            claims,
            description_bits: learned.description_bits,
            label_bits: learned.label_bits,
            no_rule_bits: learned.no_rule_bits,
            bits_saved: learned.no_rule_bits - (learned.description_bits + learned.label_bits),
            nearest: learned.nearest.as_ref().map(|nearest| NearestRule {
                text: nearest.when.display(model.fields()).to_string(),
                bits_short: nearest.bits_short,
            }),
            left_out: left_out
                .map(|out| (out.column.clone(), out.reason.to_string()))
                .collect(),
            delta: risk.get(),
            accuracy: validation.as_ref().map(|validation| validation.accuracy),
            reliability: validation.as_ref().map(|validation| validation.reliability),
            validation,
        }
    }
}
