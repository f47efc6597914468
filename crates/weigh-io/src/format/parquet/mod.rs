//! Apache Parquet, in one file or in a folder of parts.

mod folder;
mod part;

use std::path::Path;
use std::sync::Arc;

use arrow_array::{ArrayRef, StringArray, new_null_array};
use arrow_schema::{DataType, Field};
use foldhash::HashMap;
use weigh::remedy::Message;

use super::Opened;
use super::typed::{self, Stretches, Typed};
use crate::error::some_quoted;
use crate::limits::EXAMPLES;
use crate::source::Bytes;
use crate::{Error, Format, Result};
use part::Part;

/// The parts of a table, in order.
struct Parquet(Vec<(Part, Vec<Origin>)>);

/// Where a part has one of the table's columns.
enum Origin {
    Leaf(usize),
    /// In the name of a folder above it, such as `year=2024`.
    Folder(String),
}

pub(super) fn open(bytes: Bytes) -> Result<Opened> {
    let name = bytes.name.clone();
    let part = Part::of_file(&name, bytes.into_file()?)?;
    table(&name, vec![(part, Vec::new())])
}

pub(super) fn open_folder(name: &str, path: &Path) -> Result<Opened> {
    let paths = folder::parts(path).map_err(|error| Error::io(name, error))?;
    let part = |file: &Path| Ok((Part::at(file)?, folder::keys(path, file)));
    let parts = paths.iter().map(|file| part(file));
    table(name, parts.collect::<Result<_>>()?)
}

/// The table of these parts, each with the keys and values in the names of its folders.
fn table(name: &str, parts: Vec<(Part, Vec<(String, String)>)>) -> Result<Opened> {
    let Some((first, keys)) = parts.first() else {
        return Err(Error::new(name, "this is a folder, with no Parquet files"));
    };
    let mut fields: Vec<Field> = first.fields().cloned().collect();
    if fields.is_empty() {
        return Err(Error::new(name, "it has no column of single values"));
    }
    let new_keys = (keys.iter()).filter(|(key, _)| first.fields().all(|field| field.name() != key));
    // A folder's name has no type, and so declares nothing.
    fields.extend(new_keys.map(|(key, _)| Field::new(key, DataType::Null, true)));
    let mut notes = Vec::new();
    for (what, names) in [
        ("lists are not read, unless they hold texts", &first.unread),
        ("these times are read in UTC", &first.in_utc()),
    ] {
        let note = Message::new(format!("{what}: {}", some_quoted(names, EXAMPLES)));
        notes.extend((!names.is_empty()).then_some(note));
    }

    let mut placed = Vec::new();
    for (part, keys) in parts {
        let origins = origins(&part, &keys, &fields)?;
        placed.push((part, origins));
    }
    let mut opened = typed::open(name, Format::Parquet, &fields, Arc::new(Parquet(placed)))?;
    opened.heading.notes = notes;
    Ok(opened)
}

fn origins(part: &Part, keys: &[(String, String)], fields: &[Field]) -> Result<Vec<Origin>> {
    let own: Vec<&String> = part.fields().map(Field::name).collect();
    let mut unplaced: HashMap<&String, usize> = own.iter().copied().zip(0..).collect();
    let differs = |name: &str, why| Error::new(&part.name, why).in_column(name);
    let origin = |(column, field): (usize, &Field)| {
        let (name, found) = (field.name(), unplaced.remove(field.name()));
        let leaf = (own.get(column) == Some(&name)).then_some(column).or(found);
        let key = || keys.iter().find(|(key, _)| key == name);
        let origin = (leaf.map(Origin::Leaf)).or_else(|| Some(Origin::Folder(key()?.1.clone())));
        let why = "the first part has this column, and this one does not";
        origin.ok_or_else(|| differs(name, why))
    };
    let origins = fields.iter().enumerate().map(origin).collect();
    match unplaced.keys().min() {
        Some(name) => Err(differs(name, "the first part does not have this column")),
        None => origins,
    }
}

impl Typed for Parquet {
    fn rows(&self) -> usize {
        self.0.iter().map(|(part, _)| part.rows()).sum()
    }

    fn read(self: Arc<Self>, columns: Vec<usize>, rows: usize) -> Stretches {
        let groups = |(index, (part, _)): (usize, &(Part, _))| {
            (0..part.groups()).map(move |group| (index, group))
        };
        let groups: Vec<_> = self.0.iter().enumerate().flat_map(groups).collect();
        Box::new(groups.into_iter().flat_map(move |(index, group)| {
            let (table, columns) = (self.clone(), columns.clone());
            let (part, origins) = &self.0[index];
            let leaves = columns.iter().filter_map(|&column| match origins[column] {
                Origin::Leaf(leaf) => Some(leaf),
                Origin::Folder(_) => None,
            });
            let stretches = part.read(group, leaves.collect(), rows);
            stretches.map(move |stretch| {
                let (rows, leaves) = stretch?;
                let mut leaves = leaves.into_iter();
                let array = |&column: &usize| match &table.0[index].1[column] {
                    Origin::Leaf(_) => leaves.next(),
                    Origin::Folder(value) => Some(repeated(value, rows)),
                };
                Ok(columns.iter().filter_map(array).collect())
            })
        }))
    }
}

fn repeated(value: &str, rows: usize) -> ArrayRef {
    match value {
        "__HIVE_DEFAULT_PARTITION__" => new_null_array(&DataType::Null, rows),
        _ => Arc::new(StringArray::from_iter_values((0..rows).map(|_| value))),
    }
}
