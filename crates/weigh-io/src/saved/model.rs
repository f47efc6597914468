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
use super::meters::SavedProfiles;
use crate::cell::affix::is_same_unit;
use crate::error::{of_column, quoted};
use crate::{Decimal, Error, Loaded, MISSING_TEXTS, Options, Result, Source, Summary, read_fields};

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
    /// Load profiles.
    Profiles(SavedProfiles),
}

impl ModelFile {
    /// Opens the file at `path`; `-` is standard input.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let (name, bytes) = read(path)?;
        match Saved::from_bytes(&name, &bytes) {
            Ok(saved) if saved.kind == Kind::Profile => saved.load(saved.kind).map(Self::Profiles),
            Ok(saved) => Ok(Self::Table(SavedModel::from_saved(&saved)?.into())),
            Err(_) => Ok(Self::Table(SavedModel::from_bytes(&name, &bytes)?.into())),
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
        for column in summary.columns.iter().filter(|it| used.contains(&it.name)) {
            let named = |value: &Option<String>| Some((column.name.clone(), value.clone()?));
            saved
                .notation
                .ornate
                .extend(column.is_ornate.then(|| column.name.clone()));
            saved.notation.headers.extend(named(&column.padded));
            saved.notation.units.extend(named(&column.unit));
            saved.zones.extend(named(&column.zone));
        }
        let has_dates = fields.iter().any(|field| field.source().1 == Meaning::Time);
        saved.notation.dates = summary.dates.filter(|_| has_dates);
        saved
    }

    /// Opens a saved model or a text of rules at `path`; `-` is standard input.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let (name, bytes) = read(path)?;
        Self::from_bytes(&name, &bytes)
    }

    /// Opens the contents of such a file, which messages will call `name`.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self> {
        let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        let foreign = "this is not a model saved by weigh, nor a text of rules in UTF-8";
        match text.trim_start().chars().next() {
            None | Some('{') => Self::from_saved(&Saved::from_bytes(name, bytes)?),
            _ if malformed => Err(Error::new(name, foreign)),
            _ => Self::from_rules(name, &text),
        }
    }

    /// Reads a text of rules, which messages will call `name`.
    pub fn from_rules(name: &str, text: &str) -> Result<Self> {
        let (model, notation) = Model::from_rules(text).map_err(|error| {
            let foreign = "this is not a model saved by weigh, nor a text of rules";
            match (text.split_whitespace()).any(|word| word.eq_ignore_ascii_case("is")) {
                true => Error::new(name, error),
                false => Error::new(name, foreign),
            }
        })?;
        let mut saved = Self::from(model);
        (saved.notation, saved.is_written) = (notation, true);
        Ok(saved)
    }

    fn from_saved(saved: &Saved) -> Result<Self> {
        let mut loaded: Self = saved.load(Kind::TableModel)?;
        if saved.version == 1 {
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

    /// The columns of `source` that the model reads and the `others`, and notes on those that are
    /// unlike the model's own.
    pub fn read(
        &self,
        source: &Source,
        options: Options,
        others: &[String],
    ) -> Result<(Loaded, Vec<Message>)> {
        let mut fields = self.model.used_fields();
        for name in others {
            if fields.iter().all(|field| field.name != *name) {
                fields.push(Field::new(name, logic::Kind::Categorical));
            }
        }
        let read = read_fields(source, &self.options(options), &fields)?;
        let mut notes = [
            self.other_units(&read.summary),
            self.unlikenesses(&read.table),
        ]
        .concat();
        notes.extend(outside_note(&self.promise.outside(&read.table)));
        Ok((read, notes))
    }

    /// The columns whose numbers the model takes just as they are, so that they can be lent to it.
    pub fn plain_columns(&self) -> Vec<String> {
        let is_plain = |it: &Field| it.kind == logic::Kind::Numeric && it.reading.is_plain();
        let (mut plain, others): (Vec<_>, Vec<_>) =
            self.model.used_fields().into_iter().partition(is_plain);
        let others: HashSet<_> = others.into_iter().map(|field| field.name).collect();
        // A word for an empty cell may be a number.
        plain.retain(|field| self.notation.missing.is_none() && !others.contains(&field.name));
        plain.into_iter().map(|field| field.name).collect()
    }

    /// The same model with the probabilities, and the promise, that a `check` of it gives.
    pub fn refitted(&self, check: &Check) -> std::result::Result<Self, CheckError> {
        let mut refitted = self.clone();
        (refitted.model, refitted.promise) = check.refit()?;
        Ok(refitted)
    }

    /// Notes on the columns of `table` that are so unlike the model's own that its predictions are
    /// in doubt.
    fn unlikenesses(&self, table: &Table) -> Vec<Message> {
        let drifts = self.promise.gross_drifts(&self.model, table).into_iter();
        let unmatched = crate::unmatched(table, &self.model);
        drifts.map(Message::new).chain(unmatched).collect()
    }

    /// Notes on the columns that were `read` in another unit or time zone than the model was learned in.
    pub fn other_units(&self, read: &Summary) -> Vec<Message> {
        if self.notation.units.is_empty() && self.zones.is_empty() {
            return Vec::new();
        }
        let names = read.names();
        let column = |name| Some(&read.columns[names.find(name).ok()?]);
        let note = |name: &str, found: String, learned: &str, advice: &str| {
            let learned = format!("the model was learned in {}", quoted(learned));
            of_column(name, format!("is in {found}, but {learned}; {advice}"))
        };
        let units = self.notation.units.iter().filter_map(|(name, learned)| {
            let column = column(name)?;
            let found = (column.unit.clone()).or(column.symbol.map(String::from))?;
            let advice = "convert its numbers, which are taken as they stand";
            (!is_same_unit(&found, learned))
                .then(|| note(&column.name, quoted(&found), learned, advice))
        });
        let zones = self.zones.iter().filter_map(|(name, learned)| {
            let column = column(name)?;
            let found = (column.zone.as_ref()).filter(|found| !is_same_zone(found, learned))?;
            let found = format!("the time zone {}", quoted(found));
            let advice = "convert its times, which are taken as their wall clock shows them";
            Some(note(&column.name, found, learned, advice))
        });
        units.chain(zones).collect()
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
        notation.missing = notation
            .missing
            .or(Some(MISSING_TEXTS.map(String::from).into()));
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
