//! A table model in a file.

use std::path::Path;

use serde::{Deserialize, Serialize};
use weigh::logic::{Model, Notation};

use super::envelope::{Kind, save};
use crate::{Decimal, MISSING_TEXTS, Result, Summary};

/// The content of a [`Kind::TableModel`]: a model, and how its table wrote its cells.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedModel {
    /// The rules.
    #[serde(flatten)]
    pub model: Model,
    /// The [`Options::missing`](crate::Options::missing) that the table was read with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub missing: Option<Vec<String>>,
    /// Whether the table had decimal commas.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub decimal_comma: bool,
}

impl SavedModel {
    /// A model of the table that `summary` tells of, which was read with these `missing` words.
    pub fn new(model: Model, missing: Option<Vec<String>>, summary: &Summary) -> Self {
        Self {
            model,
            missing,
            decimal_comma: summary.decimal == Some(Decimal::Comma),
        }
    }

    /// A query that adds a prediction to `table`, whose cells are written as the model's table was.
    pub fn to_sql(&self, table: &str) -> String {
        self.export(|notation| self.model.to_sql(table, notation))
    }

    /// A Python module that predicts such rows.
    pub fn to_python(&self) -> String {
        self.export(|notation| self.model.to_python(notation))
    }

    fn export(&self, code: impl FnOnce(Notation<'_>) -> String) -> String {
        let empty = match &self.missing {
            Some(words) => words.iter().map(String::as_str).collect(),
            None => MISSING_TEXTS.to_vec(),
        };
        code(Notation {
            empty: &empty,
            decimal_comma: self.decimal_comma,
        })
    }

    /// Saves it at `path`, atomically.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        save(path, Kind::TableModel, self)
    }
}
