//! A whole file as typed columns.
//!
//! A column that starts with numbers or timestamps is read straight into numbers. Should some cell spoil that,
//! a second pass reads the column as texts, and it is judged on all of them.

mod job;
pub(crate) mod labels;
mod numbers;
mod parts;
mod plan;
mod scan;
mod texts;
#[cfg(feature = "arrow")]
mod typed;

use weigh::logic::{Categories, Field, Table};

use crate::reader::place;
use crate::{Error, Options, Place, Result, Role, Source, Summary};
use job::Job;
pub(crate) use parts::Parts;

/// A table, and how it was read.
#[derive(Clone, Debug)]
pub struct Loaded {
    /// The columns that were asked for.
    pub table: Table,
    /// How the file was read.
    pub summary: Summary,
    /// Where each row is in the file.
    pub places: Places,
}

/// A table to learn from, and how it was read.
#[derive(Clone, Debug)]
pub struct Labelled {
    /// The columns other than the target.
    pub table: Table,
    /// The name of the target, as the file has it.
    pub target: String,
    /// The classes, as they were typed, and the class of each row that has one.
    pub labels: Categories,
    /// The target's numbers, if they may be amounts. Where they must be, there are no classes.
    pub amounts: Option<Vec<f64>>,
    /// How the file was read.
    pub summary: Summary,
    /// Where each row is in the file.
    pub places: Places,
}

/// Where the rows of a table are in its file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Places {
    /// The rows of the file that came before the table, if it is only a part.
    earlier: usize,
    rows: usize,
    /// The row and the line that start each run of rows on consecutive lines.
    runs: Vec<(usize, u64)>,
}

impl Places {
    /// The place of the row with this index, from 0.
    pub fn of(&self, row: usize) -> Place {
        let begun = self.runs.partition_point(|&(first, _)| first <= row);
        let run = begun.checked_sub(1);
        let line = run.map(|run| self.runs[run].1 + (row - self.runs[run].0) as u64);
        place(self.earlier + row + 1, line.unwrap_or_default())
    }

    fn push(&mut self, line: u64) {
        let follows = |&(row, first): &(usize, u64)| first + (self.rows - row) as u64 == line;
        if line > 0 && !self.runs.last().is_some_and(follows) {
            self.runs.push((self.rows, line));
        }
        self.rows += 1;
    }
}

/// Reads every column but those in `ignore`. A file also loses an unnamed index, and columns without
/// values.
pub fn read_table(source: &Source, options: &Options, ignore: &[String]) -> Result<Loaded> {
    Ok(Job::run(source, options, false, |job| job.use_all(ignore))?.0)
}

/// Reads every column, and those of a model's `fields` as [`read_fields`] does.
pub fn read_table_for(source: &Source, options: &Options, fields: &[Field]) -> Result<Loaded> {
    let read = Job::run(source, options, false, |job| {
        job.use_all(&[])?;
        job.need(fields)
    });
    Ok(read?.0)
}

/// As [`read_table`], with the column `target` set apart as labels. It must hold amounts, or from
/// two to [`limits::CLASSES`](crate::limits::CLASSES) classes.
pub fn read_labelled(
    source: &Source,
    options: &Options,
    target: &str,
    ignore: &[String],
) -> Result<Labelled> {
    read_labelled_for(source, options, (target, false), ignore, &[])
}

/// As [`read_labelled`], with the columns of a model's `fields` as [`read_fields`] gives them. A
/// target that says whether `events` came may have only one class.
pub(crate) fn read_labelled_for(
    source: &Source,
    options: &Options,
    (target, events): (&str, bool),
    ignore: &[String],
    fields: &[Field],
) -> Result<Labelled> {
    let (loaded, target) = Job::run(source, options, false, |job| {
        let column = job.reader.column(target)?;
        job.use_all(ignore)?;
        job.need(fields)?;
        job.roles[column] = Role::Target;
        Ok(())
    })?;
    if let Some(why) = target.fault(events) {
        return Err(Error::new(source.name(), why).in_column(&target.name));
    }
    Ok(Labelled {
        table: loaded.table,
        target: target.name,
        labels: target.classes,
        amounts: target.amounts,
        summary: loaded.summary,
        places: loaded.places,
    })
}

/// Reads the columns that a model's `fields` come from: each once, under the model's name for it, in
/// its order and as what it holds there.
///
/// A row of empty cells is a row here, since each row is owed a prediction. Two or more at the end
/// are what a spreadsheet leaves behind, and are passed over.
pub fn read_fields(source: &Source, options: &Options, fields: &[Field]) -> Result<Loaded> {
    Ok(Job::run(source, options, true, |job| job.need(fields))?.0)
}
