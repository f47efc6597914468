//! What a user may ask of the learner.

use serde::{Deserialize, Serialize};

/// The form of the description.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    /// A formula or a scorecard, whichever has the least Q.
    #[default]
    Auto,
    /// Rules in order; the first that holds decides.
    Formula,
    /// Points of evidence that add up.
    Scorecard,
    /// Segen's method as published.
    Segen,
}

/// How much the rows of each class count. Only the ratios matter.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ClassWeights {
    /// Every row counts the same.
    #[default]
    Equal,
    /// Every class counts the same in total.
    Balanced,
    /// These classes have these positive weights, and the others have 1.
    ByName(Vec<(String, f64)>),
}

/// The defaults need no tuning.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// The form of the description.
    pub form: Form,
    /// A hard cap on its conditions.
    pub max_conditions: Option<usize>,
    /// How much each class counts.
    pub class_weights: ClassWeights,
    /// Columns to use even if they look like identifiers.
    pub keep: Vec<String>,
    /// For these columns, how many rows hold as much evidence as one independent row. A condition
    /// on such a column must gain that many times its price. The other columns have 1.
    #[serde(skip)]
    pub design_effects: Vec<(String, f64)>,
}
