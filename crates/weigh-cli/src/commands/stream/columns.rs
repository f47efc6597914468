//! A file's columns, as the stream knows them.

use std::collections::HashMap;

use weigh::logic::stream::{Event, Stream};
use weigh::logic::{Cell, Field, Kind};
use weigh::remedy::Message;
use weigh_io::saved::SavedStream;
use weigh_io::{Reader, Role, Row, Summary, is_abbreviation, label_key};

use super::args::Args;
use super::doubts::Doubt;
use super::state::conflict;
use crate::failure::Failure;
use crate::figures::counted;

/// The most other spellings of labels that are remembered and named.
const SPELLINGS: usize = 100;

pub struct Columns {
    target: usize,
    /// For each of the stream's fields, its column and kind.
    used: Vec<(usize, Kind)>,
    /// Columns that have been empty so far, each with its name and the kind that it seems to have.
    waiting: Vec<(usize, String, Option<Kind>)>,
    ignored: Vec<usize>,
    /// For each column of the file.
    doubts: Vec<Doubt>,
    /// A label such as `NA` that was taken for a missing one, and how often one was.
    unlabelled: Option<(String, u64)>,
    keep_case: bool,
    /// Labels that differ from a class only in case or spelling, each with that class.
    spellings: HashMap<String, String>,
}

impl Columns {
    pub fn new(reader: &Reader, args: &Args, state: &mut SavedStream) -> Result<Self, Failure> {
        let (target, names) = (reader.column(&args.target)?, reader.names());
        if reader.column(state.stream.target()).ok() != Some(target) {
            return Err(conflict("--target"));
        }
        let known = |field: &Field| match reader.column(&field.name) {
            Ok(column) => Ok((column, field.kind)),
            Err(error) => Err(Failure::data(format!(
                "{error} (the state has learned from it)"
            ))),
        };
        let used = state
            .stream
            .fields()
            .iter()
            .map(known)
            .collect::<Result<Vec<_>, _>>()?;
        let mut is_free = vec![true; names.len()];
        used.iter().for_each(|&(column, _)| is_free[column] = false);
        for name in &args.ignore {
            let column = reader.column(name)?;
            if !is_free[column] {
                return Err(conflict("--ignore"));
            } else if !state.ignored.contains(&names[column]) {
                state.ignored.push(names[column].clone());
            }
        }
        let ignored: Vec<usize> = state
            .ignored
            .iter()
            .filter_map(|name| reader.column(name).ok())
            .collect();
        ignored
            .iter()
            .chain([&target])
            .for_each(|&column| is_free[column] = false);
        let waiting = (0..names.len())
            .filter(|&column| is_free[column] && !reader.is_index(column))
            .map(|column| (column, names[column].clone(), reader.kind(column)));
        let options = args.input.options();
        let mut doubts: Vec<_> = names.iter().map(|_| Doubt::default()).collect();
        for name in options.numeric.iter().chain(&options.categorical) {
            doubts[reader.column(name)?] = Doubt::NONE;
        }
        Ok(Self {
            doubts,
            unlabelled: None,
            target,
            used,
            waiting: waiting.collect(),
            ignored,
            keep_case: options.keep_case,
            spellings: HashMap::new(),
        })
    }

    /// The cells of `row`. A column joins the stream at its first value, so that the result does
    /// not depend on where one run ends and the next begins.
    pub fn cells<'a>(
        &mut self,
        row: &Row<'a>,
        stream: &mut Stream,
    ) -> weigh_io::Result<Vec<Cell<'a>>> {
        self.waiting.retain(|(column, name, kind)| {
            let shown = match kind {
                Some(Kind::Categorical) => row.text(*column).and(*kind),
                _ => row.kind(*column).map(|shown| kind.unwrap_or(shown)),
            };
            if let Some(kind) = shown
                && stream.add_field(Field::new(name.as_str(), kind)).is_ok()
            {
                self.used.push((*column, kind));
            }
            shown.is_none()
        });
        let mut cells = Vec::with_capacity(self.used.len());
        for &(column, kind) in &self.used {
            let cell = row.cell(column, kind)?;
            self.doubts[column].watch(row, column, cell);
            // Programs spell truths in different ways, and the writer of a stream may change.
            cells.push(match cell {
                Cell::Text("True" | "TRUE") => Cell::Text("true"),
                Cell::Text("False" | "FALSE") => Cell::Text("false"),
                cell => cell,
            });
        }
        Ok(cells)
    }

    /// Learns from the row if it has a label, which is spelt as its class first was.
    pub fn learn<'s>(
        &mut self,
        row: &Row<'_>,
        cells: &[Cell<'_>],
        stream: &'s mut Stream,
    ) -> weigh_io::Result<&'s [Event]> {
        let classes = stream.classes();
        let na_is_class =
            || !classes.is_empty() && classes.iter().all(|class| is_abbreviation(class));
        let text = row.text(self.target);
        let Some(label) = row
            .label(self.target)
            .or_else(|| text.filter(|_| na_is_class()))
        else {
            if let Some(text) = text {
                self.unlabelled.get_or_insert_with(|| (text.into(), 0)).1 += 1;
            }
            stream.skip_one();
            return Ok(&[]);
        };
        let respelt = self.respelt(label, stream.classes());
        stream
            .take_one(cells, respelt.as_deref().unwrap_or(label))
            .map_err(|error| row.error(self.target, error))
    }

    fn respelt(&mut self, label: &str, classes: &[String]) -> Option<String> {
        if self.keep_case || classes.iter().any(|class| class == label) {
            return None;
        } else if let Some(class) = self.spellings.get(label) {
            return Some(class.clone());
        }
        let key = label_key(label);
        let class = classes.iter().find(|class| label_key(class) == key)?;
        if self.spellings.len() < SPELLINGS {
            self.spellings.insert(label.into(), class.clone());
        }
        Some(class.clone())
    }

    /// Adds to `summary` what became of each column.
    pub fn describe(&self, summary: &mut Summary) {
        for &(column, kind) in &self.used {
            summary.columns[column].kind = Some(kind);
        }
        let empty = self
            .waiting
            .iter()
            .filter(|(.., kind)| kind.is_none())
            .map(|(column, ..)| (column, Role::Empty));
        let ignored = self.ignored.iter().map(|column| (column, Role::Ignored));
        for (&column, role) in empty.chain(ignored).chain([(&self.target, Role::Target)]) {
            summary.columns[column].role = role;
        }
        if let Some((label, rows)) = &self.unlabelled {
            let rows = counted(rows, "row");
            summary.notes.push(Message::new(format!(
                "{label:?} was taken for no label in {rows}; if it is a class, give --missing ''"
            )));
        }
        if let Some((label, class)) = self.spellings.iter().min() {
            summary.notes.push(Message::new(format!("labels that differ only in case or spelling are one class: {label:?} was read as {class:?}")));
        }
    }
}
