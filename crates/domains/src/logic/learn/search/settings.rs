//! What a user may ask of the learner.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::logic::data::clock::Clock;
use crate::logic::{Field, Model, ModelError};

use super::{Approach, Start};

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
#[serde(default)]
pub struct Settings {
    /// The form of the description.
    pub form: Form,
    /// A hard cap on its conditions.
    pub max_conditions: Option<usize>,
    /// How much each class counts.
    pub class_weights: ClassWeights,
    /// Classes, each with the cost of missing one of its rows. The others cost 1. Costs move the
    /// [decisions](Model::with_costs), and not the probabilities.
    pub costs: Vec<(String, f64)>,
    /// Columns with which the chance of the event never falls, whatever else a row holds.
    pub rising: Vec<String>,
    /// Columns with which it never rises.
    pub falling: Vec<String>,
    /// The class whose chance those speak of. Of two classes, it is the rarer unless named.
    pub event: Option<String>,
}

impl Settings {
    /// The model, deciding by the costs if there are any.
    pub(in crate::logic) fn costed(&self, model: Model) -> Result<Model, ModelError> {
        if self.costs.is_empty() {
            Ok(model)
        } else {
            model.with_costs(&self.costs)
        }
    }
}

/// What the search must know about units, and about amounts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::logic) struct Guidance {
    /// Columns that are no features, because they name the units.
    pub keys: Vec<String>,
    /// One of those that may also be a category. Its values get offsets once all else is fitted.
    pub last_key: Option<String>,
    /// Columns that are no features, because they number the rows.
    pub serials: Vec<String>,
    /// The unit of each row, where units have keys.
    #[serde(skip)]
    pub keyed_units: Option<Arc<[u32]>>,
    /// Columns that are no features, because the user said so.
    pub ignored: Vec<String>,
    /// Columns to use although they look like identifiers.
    pub keep: Vec<String>,
    /// For each column, how many rows say as much about it as one independent row would.
    pub design_effects: Vec<(String, f64)>,
    /// Columns of times whose parts, such as the weekday, may be used, but not the date itself.
    pub undated: Vec<String>,
    /// The time of the rows, if later ones are to be predicted.
    pub clock: Option<Clock>,
    /// The season of a time that is a plain number.
    pub cycle: Option<Field>,
    pub amounts: Approach,
    pub effort: Effort,
    /// It must come from no rows but those that are searched.
    pub start: Option<Start>,
}

/// What a search is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(in crate::logic) enum Effort {
    #[default]
    Model,
    /// A model that a later search will soon replace.
    Interim,
    /// A trial on some rows. Its space is that of all rows, so that they can grow on from its card.
    Trial,
    /// A trial that stops after its first few rounds.
    Sketch,
}
