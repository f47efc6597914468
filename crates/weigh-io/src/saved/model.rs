//! A table model in a file: as weigh saves it, or as a text of rules.

#[cfg(feature = "arrow")]
mod lent;

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use serde::{Deserialize, Serialize};
use weigh::logic::check::{Check, CheckError, Outside, Promise};
use weigh::logic::{self, Field, Meaning, Model, Notation, Reading, SqlOptions, Table, spelling};
use weigh::remedy::Message;

use super::envelope::{Kind, Saved, read, save};
use crate::cell::affix::is_same_unit;
use crate::error::quoted;
use crate::names::Names;
use crate::{Decimal, Error, MISSING_TEXTS, Options, Result, Summary};

/// The content of a [`Kind::TableModel`]: a model, and how its table wrote its cells.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedModel {
    /// The rules.
    #[serde(flatten)]
    pub model: Model,
    /// How new rows are to be read.
    #[serde(flatten)]
    pub notation: Notation,
    /// What it promised, and what its columns were like. Version 1 has neither.
    #[serde(default, skip_serializing_if = "Promise::is_empty")]
    pub promise: Promise,
    /// By the name of their column, the time zones on whose wall clock its times were read.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub zones: BTreeMap<String, String>,
    /// Whether it was written as rules. Its columns are then in the order in which the text mentions
    /// them, which says nothing about those of a table.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_written: bool,
}

/// A file that a command was given as a model.
#[derive(Debug)]
pub enum ModelFile {
    /// A model of a table, saved or written as rules.
    Table(Box<SavedModel>),
    /// Something else that weigh saved, such as a load profile.
    Other(Saved),
}

impl ModelFile {
    /// Opens the file at `path`; `-` is standard input.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let (name, bytes) = read(path)?;
        Self::from_bytes(&name, &bytes)
    }

    /// Opens the contents of a file, which messages will call `name`.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self> {
        let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        if !text.trim_start().starts_with('{') && !text.trim().is_empty() {
            if malformed {
                let why = "this is not a model saved by weigh, nor a text of rules in UTF-8";
                return Err(Error::new(name, why));
            }
            return SavedModel::from_rules(name, &text).map(|saved| Self::Table(saved.into()));
        }
        let saved = Saved::from_bytes(name, bytes)?;
        Ok(match saved.kind() {
            Kind::TableModel => Self::Table(SavedModel::from_saved(&saved)?.into()),
            _ => Self::Other(saved),
        })
    }

    /// The model of a table. Anything else is an error that says what it is.
    pub fn table(self) -> Result<SavedModel> {
        match self {
            Self::Table(saved) => Ok(*saved),
            Self::Other(saved) => SavedModel::from_saved(&saved),
        }
    }
}

impl From<Model> for SavedModel {
    fn from(model: Model) -> Self {
        Self {
            model,
            notation: Notation::default(),
            promise: Promise::default(),
            zones: BTreeMap::new(),
            is_written: false,
        }
    }
}

fn outside_note(outside: &Outside) -> Option<Message> {
    (outside.rows > 0).then(|| Message::new(outside.to_string()))
}

impl SavedModel {
    /// A model of the table that `summary` tells of, which was read with these `missing` words.
    pub fn new(model: Model, missing: Option<Vec<String>>, summary: &Summary) -> Self {
        let mut saved = Self::from(model);
        saved.notation.missing = missing;
        saved.notation.decimal_comma = summary.decimal == Some(Decimal::Comma);
        let fields = saved.model.used_fields();
        let used: HashSet<_> = fields.iter().map(|field| &field.name).collect();
        let columns = summary
            .columns
            .iter()
            .filter(|column| used.contains(&column.name));
        let ornate = columns.clone().filter(|column| column.is_ornate);
        saved.notation.ornate = ornate.map(|column| column.name.clone()).collect();
        let headers = (columns.clone())
            .filter_map(|column| Some((column.name.clone(), column.padded.clone()?)));
        saved.notation.headers = headers.collect();
        let zones = (columns.clone())
            .filter_map(|column| Some((column.name.clone(), column.zone.clone()?)));
        saved.zones = zones.collect();
        let units = columns.filter_map(|column| Some((column.name.clone(), column.unit.clone()?)));
        saved.notation.units = units.collect();
        let has_dates = fields.iter().any(|field| field.source().1 == Meaning::Time);
        saved.notation.dates = summary.dates.filter(|_| has_dates);
        saved
    }

    /// Opens a saved model or a text of rules at `path`; `-` is standard input.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        ModelFile::open(path)?.table()
    }

    /// Reads a text of rules, which messages will call `name`.
    pub fn from_rules(name: &str, text: &str) -> Result<Self> {
        let mistake = |error: weigh::logic::ParseError| match text
            .to_lowercase()
            .split_whitespace()
            .any(|word| word == "is")
        {
            true => Error::new(name, error),
            false => Error::new(
                name,
                "this is not a model saved by weigh, nor a text of rules",
            ),
        };
        let (model, notation) = Model::from_rules(text).map_err(mistake)?;
        Ok(Self {
            notation,
            is_written: true,
            ..model.into()
        })
    }

    fn from_saved(saved: &Saved) -> Result<Self> {
        let mut loaded: Self = saved.load(Kind::TableModel)?;
        if saved.version() == 1 {
            // Its queries read any number that was spelt with signs or separators.
            let fields = loaded.model.used_fields().into_iter();
            let numeric = fields.filter(|field| field.kind == logic::Kind::Numeric);
            loaded.notation.ornate = numeric.map(|field| field.name).collect();
            // It did not record whether a column's spellings may be taken for one another.
            // It told `007` from `7`, so such a column keeps doing that.
            let is_padded = |text: &&str| {
                text.len() > 1 && text.starts_with('0') && spelling::whole(text).is_some()
            };
            let reading = |_: &_, named: &[&str]| match named.iter().any(is_padded) {
                true => Reading::Exact,
                false => Reading::of_named(named.iter().copied()),
            };
            loaded.model = loaded.model.with_readings(reading);
        }
        Ok(loaded)
    }

    /// The `given` options, and where they are silent, how the model's own table was read.
    pub fn options(&self, mut given: Options) -> Options {
        given.missing = given.missing.or_else(|| self.notation.missing.clone());
        given.dates = given.dates.or(self.notation.dates);
        given
    }

    /// The columns whose numbers the model takes just as they are, so that they can be lent to it.
    pub fn plain_columns(&self) -> Vec<String> {
        let is_plain =
            |field: &Field| field.kind == logic::Kind::Numeric && field.reading.is_plain();
        let (plain, others): (Vec<_>, Vec<_>) =
            self.model.used_fields().into_iter().partition(is_plain);
        let others: HashSet<_> = others.into_iter().map(|field| field.name).collect();
        let names = plain.into_iter().map(|field| field.name);
        // A word for an empty cell may be a number.
        names
            .filter(|name| self.notation.missing.is_none() && !others.contains(name))
            .collect()
    }

    /// The same model with the probabilities, and the promise, that a `check` of it gives.
    pub fn refitted(&self, check: &Check) -> std::result::Result<Self, CheckError> {
        let (model, promise) = check.refit()?;
        Ok(Self {
            model,
            promise,
            ..self.clone()
        })
    }

    /// Notes on the columns of `table` that are so unlike the model's own that its predictions are
    /// in doubt.
    pub fn doubts(&self, table: &Table) -> Vec<Message> {
        let mut notes = self.unlikenesses(table);
        notes.extend(outside_note(&self.promise.outside(table)));
        notes
    }

    fn unlikenesses(&self, table: &Table) -> Vec<Message> {
        let drifts = self.promise.gross_drifts(&self.model, table).into_iter();
        drifts
            .map(Message::new)
            .chain(crate::unmatched(table, &self.model))
            .collect()
    }

    /// Notes on the columns that were `read` in another unit or time zone than the model was learned in.
    pub fn other_units(&self, read: &Summary) -> Vec<Message> {
        if self.notation.units.is_empty() && self.zones.is_empty() {
            return Vec::new();
        }
        let header = read.columns.iter().map(|column| column.name.clone());
        let names = Names::verbatim(&Vec::from_iter(header));
        let note = |(name, learned): (&String, &String)| {
            let column = &read.columns[names.find(name).ok()?];
            let found = (column.unit.clone()).or(column.symbol.map(String::from))?;
            (!is_same_unit(&found, learned)).then(|| {
                Message::new(format!(
                    "column {} is in {}, but the model was learned in {}; convert its numbers, \
                     which are taken as they stand",
                    quoted(&column.name),
                    quoted(&found),
                    quoted(learned)
                ))
            })
        };
        let zone_note = |(name, learned): (&String, &String)| {
            let column = &read.columns[names.find(name).ok()?];
            let found = column
                .zone
                .as_ref()
                .filter(|found| !is_same_zone(found, learned))?;
            Some(Message::new(format!(
                "column {} is in the time zone {}, but the model was learned in {}; convert its \
                 times, which are taken as their wall clock shows them",
                quoted(&column.name),
                quoted(found),
                quoted(learned)
            )))
        };
        let units = self.notation.units.iter().filter_map(note);
        units
            .chain(self.zones.iter().filter_map(zone_note))
            .collect()
    }

    /// A text that a person can edit, and that [`SavedModel::open`] reads back.
    pub fn to_rules(&self) -> String {
        self.model.to_rules(&self.notation)
    }

    /// A query that adds a prediction to each row of a table.
    pub fn to_sql(&self, options: &SqlOptions) -> String {
        self.model.to_sql(options, &self.explicit_notation())
    }

    /// A Python module that predicts rows.
    pub fn to_python(&self) -> String {
        self.model.to_python(&self.explicit_notation())
    }

    /// The notation with the usual words for an empty cell spelt out, since code has no others.
    fn explicit_notation(&self) -> Notation {
        let mut notation = self.notation.clone();
        notation
            .missing
            .get_or_insert_with(|| MISSING_TEXTS.map(String::from).into());
        notation
    }

    /// Saves it at `path`, atomically.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        save(path, Kind::TableModel, self)
    }
}

/// Writers have several names for UTC.
fn is_same_zone(a: &str, b: &str) -> bool {
    let is_utc = |name| matches!(name, "UTC" | "Etc/UTC" | "Z" | "+00:00");
    a.eq_ignore_ascii_case(b) || is_utc(a) && is_utc(b)
}
