//! What a user may ask of the learner.

use std::sync::Arc;

use mdl_select::rules::Effort;
use serde::{Deserialize, Serialize};

use super::{Approach, Start};
use crate::logic::data::clock::Clock;
use crate::logic::{Field, Model, ModelError, Scale};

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
    /// The class that directions, rules and points speak of. Of two classes, it is the rarer unless named.
    pub event: Option<String>,
    /// Whether each line must read one column. The model is then a scorecard.
    pub additive: bool,
    /// The scale of the points, for a scorecard of two classes.
    pub scale: Option<Scale>,
    /// A model whose lines, bins and conditions are kept, so that only their points are fitted.
    pub from: Option<Model>,
    /// Columns that a scorecard must have. Their bins are searched for, even if `from` has some.
    pub require: Vec<String>,
}

impl Settings {
    /// The model on its scale and deciding by the costs, if there are any.
    pub(in crate::logic) fn costed(&self, mut model: Model) -> Result<Model, ModelError> {
        if let Some(scale) = self.scale {
            model = model.with_scale(scale);
        }
        if self.costs.is_empty() {
            Ok(model)
        } else {
            model.with_costs(&self.costs)
        }
    }

    /// Whether something is asked for that only a scorecard has.
    pub(in crate::logic) fn needs_a_card(&self) -> bool {
        self.additive || self.scale.is_some() || !self.require.is_empty()
    }

    /// Whether some lines are fitted that the search did not choose.
    pub(in crate::logic) fn imposes_lines(&self) -> bool {
        self.from.is_some() || !self.require.is_empty()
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
    /// Whether it is a trial on some rows. Its space is then that of all rows, so that a search of
    /// those can grow on from its card.
    pub is_trial: bool,
    pub scope: Scope,
    /// It must come from no rows but those that are searched.
    pub start: Option<Start>,
    /// The caps on conditions, from the greatest, to which the result is also cut back.
    pub caps: Vec<usize>,
}

impl Guidance {
    /// Makes it fit a random `share` of the rows, among which each row has fewer relatives.
    pub fn thin(&mut self, share: f64) {
        for (_, effect) in &mut self.design_effects {
            *effect = 1.0 + (*effect - 1.0) * share;
        }
    }
}

/// What a search may use.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::logic) enum Scope {
    #[default]
    All,
    /// One column.
    Column(String),
    /// One column, which gets a straight line or points for each category, whether or not they pay.
    Forced(String),
    /// The lines of these models, whose points are to be fitted together.
    Given(Vec<Model>),
}

impl Scope {
    pub(super) fn has(&self, column: &str) -> bool {
        match self {
            Self::All => true,
            Self::Column(only) | Self::Forced(only) => only == column,
            Self::Given(_) => column.starts_with(MARK),
        }
    }

    /// Whether all that it has goes into the model.
    pub(super) fn is_fixed(&self) -> bool {
        matches!(self, Self::Forced(_) | Self::Given(_))
    }

    pub fn given(&self) -> Option<&[Model]> {
        match self {
            Self::Given(models) => Some(models),
            _ => None,
        }
    }
}

/// The names of the columns that stand for given lines start with this, as those of a table cannot.
pub(super) const MARK: char = '\0';
