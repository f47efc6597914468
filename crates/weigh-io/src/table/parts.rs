//! A file as a series of small tables, read as [`read_fields`](super::read_fields) reads a whole one.

use weigh::logic::{Field, Model, Table};
use weigh::remedy::Message;

use super::job::Job;
use super::scan::{Plan, scan_rows};
use crate::batch::{Batch, Record};
use crate::cell::Declared;
use crate::reader::place;
use crate::{ColumnSummary, DateOrder, Error, Options, Reader, Result, Role, Source, Summary};
use weigh::logic::Target;

/// A part of a file has at least this many rows, unless the file ends first.
const PART_ROWS: usize = 16_384;
/// The rows that a preview has at most.
const PREVIEW_ROWS: usize = 2000;
/// The most notes that are kept. Each part may repeat a note with other examples.
const MOST_NOTES: usize = 8;

/// Reads a table part by part, in fixed memory. On a live pipe, a part is whatever has come.
pub(crate) struct Parts<'a> {
    job: Job<'a>,
    target: Option<usize>,
    /// The rows that have been given.
    rows: usize,
    /// The order of dates, once a part has shown it.
    dates: Option<DateOrder>,
    notes: Vec<Message>,
    /// What the columns held in the latest part.
    columns: Vec<ColumnSummary>,
    /// The bad row that ended the latest part.
    fault: Option<Error>,
}

impl<'a> Parts<'a> {
    /// Finds the columns of a model's `fields`.
    pub fn open(source: &Source, options: &'a Options, fields: &'a [Field]) -> Result<Self> {
        let mut job = Job::of(Reader::open(source, options)?, options);
        job.roles.fill(Role::Unneeded);
        job.need(fields)?;
        Ok(Self {
            job,
            target: None,
            rows: 0,
            dates: options.dates,
            notes: Vec::new(),
            columns: Vec::new(),
            fault: None,
        })
    }

    /// Also reads a `column` of labels, under the name that the `model` has for it.
    pub fn add_target(&mut self, column: &str, model: &'a Model) -> Result<()> {
        let column = self.job.reader.column(column)?;
        self.job
            .needed
            .entry(column)
            .or_insert((usize::MAX, model.target()));
        self.target = Some(column);
        self.read_texts(column);
        let numbers = match model.output() {
            Target::Classes { .. } => return Ok(()),
            Target::Amounts(_) => column,
            Target::Durations(durations) => {
                let column = self.job.reader.column(&durations.column)?;
                self.job
                    .needed
                    .entry(column)
                    .or_insert((usize::MAX - 1, &durations.column));
                self.job.roles[column] = Role::Used;
                column
            }
        };
        self.job.reader.schema.declare(numbers, Declared::Amounts);
        Ok(())
    }

    /// Also reads a column of keys, and gives the name that it has in the parts.
    pub fn add_key(&mut self, name: &str) -> Result<String> {
        let mut needed = self.job.needed.iter();
        let column = match needed.find(|(_, known)| known.1 == name) {
            Some((&column, _)) => column,
            None => self.job.reader.column(name)?,
        };
        self.read_texts(column);
        let known = self.job.needed.get(&column).map(|&(_, name)| name);
        Ok(known.unwrap_or(&self.job.reader.names()[column]).into())
    }

    fn read_texts(&mut self, column: usize) {
        if std::mem::replace(&mut self.job.roles[column], Role::Used) != Role::Used {
            self.job.reader.schema.declare(column, Declared::AsTyped);
        }
    }

    /// The first rows, with the other columns too if those can be read. They are still to be given.
    pub fn preview(&mut self) -> Result<Table> {
        self.read_ahead()?;
        let needed = self.job.roles.clone();
        for (column, role) in self.job.roles.iter_mut().enumerate() {
            if !self.job.reader.is_index(column) {
                *role = Role::Used;
            }
        }
        let whole = self.table(PREVIEW_ROWS);
        self.job.roles = needed;
        Ok(whole.or_else(|_| self.table(PREVIEW_ROWS))?.0)
    }

    /// The next rows. Those before a bad row are given first, and its error after them.
    pub fn next(&mut self) -> Result<Option<Table>> {
        self.fault.take().map_or(Ok(()), Err)?;
        self.read_ahead()?;
        if self.job.reader.ahead.is_empty() && self.rows > 0 {
            return Ok(None);
        }
        let (table, summary, fault) = self.table(usize::MAX)?;
        self.job.reader.ahead.clear();
        (self.rows, self.dates, self.fault) = (self.rows + table.rows(), summary.dates, fault);
        self.columns = summary.columns;
        for note in summary.notes {
            if self.notes.len() < MOST_NOTES && !self.notes.contains(&note) {
                self.notes.push(note);
            }
        }
        Ok(Some(table))
    }

    /// How the rows so far have been read.
    pub fn summary(&self) -> Summary {
        let mut summary = self.job.reader.summary();
        for (about, latest) in summary.columns.iter_mut().zip(&self.columns) {
            *about = ColumnSummary {
                missing: None,
                ..latest.clone()
            };
        }
        if let Some(target) = self.target {
            summary.columns[target].role = Role::Target;
        }
        Summary {
            rows: self.rows,
            dates: self.dates,
            notes: self.notes.clone(),
            ..summary
        }
    }

    fn read_ahead(&mut self) -> Result<()> {
        let reader = &mut self.job.reader;
        let wanted = if reader.live { 1 } else { PART_ROWS };
        while reader.ahead.iter().map(Batch::len).sum::<usize>() < wanted && reader.read_ahead()? {}
        Ok(())
    }

    /// At most so many of the rows that have been read ahead, up to the first bad one.
    fn table(&self, most: usize) -> Result<(Table, Summary, Option<Error>)> {
        let Reader { schema, ahead, .. } = &self.job.reader;
        let mut rows: Vec<Record> = ahead.iter().flat_map(Batch::records).take(most).collect();
        let fault = rows.iter().enumerate().find_map(|(index, &row)| {
            let error = schema.told(schema.fault(row)?);
            Some((index, error.at(place(self.rows + index + 1, row.line))))
        });
        match fault {
            Some((0, error)) => return Err(error),
            Some((index, _)) => rows.truncate(index),
            None => {}
        }
        let plans: Vec<Plan> = (0..schema.width())
            .map(|column| self.job.plan(column))
            .collect();
        let scan = scan_rows(&rows, self.rows, &plans, schema);
        let (loaded, ..) = self.job.finish(scan, rows.len(), self.dates)?;
        Ok((loaded.table, loaded.summary, fault.map(|(_, error)| error)))
    }
}
