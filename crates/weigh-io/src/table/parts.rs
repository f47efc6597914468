//! A file as a series of small tables, read as [`read_fields`](super::read_fields) reads a whole one.

use weigh::logic::{Field, Model, Table, Target};

use super::Loaded;
use super::job::Job;
use super::scan::scan_rows;
use crate::batch::{Batch, Record};
use crate::cell::Declared;
use crate::limits::NOTES;
use crate::reader::place;
use crate::tuning::{PART_ROWS, PREVIEW_ROWS};
use crate::{Error, Options, Reader, Result, Role, Source, Summary};

/// Reads a table part by part, in fixed memory. On a live pipe, a part is whatever has come.
pub(crate) struct Parts<'a> {
    job: Job<'a>,
    target: Option<usize>,
    /// How the rows that have been given were read. Its columns are as in the latest part.
    pub summary: Summary,
    /// The bad row that ended the latest part.
    fault: Option<Error>,
}

impl<'a> Parts<'a> {
    /// Finds the columns of a model's `fields`.
    pub fn open(source: &Source, options: &'a Options, fields: &'a [Field]) -> Result<Self> {
        let mut job = Job::new(Reader::open(source, options)?, options);
        job.need(fields)?;
        Ok(Self {
            summary: job.reader.summary(),
            job,
            target: None,
            fault: None,
        })
    }

    /// Also reads a `column` of labels, under the name that the `model` has for it.
    pub fn add_target(&mut self, column: &str, model: &'a Model) -> Result<()> {
        let column = self.job.reader.column(column)?;
        self.target = Some(column);
        self.read_texts(column);
        let Job {
            reader,
            roles,
            needed,
            ..
        } = &mut self.job;
        needed.entry(column).or_insert((usize::MAX, model.target()));
        let numbers = match model.output() {
            Target::Classes { .. } => return Ok(()),
            Target::Amounts(_) => column,
            Target::Durations(durations) => {
                let column = reader.column(&durations.column)?;
                (needed.entry(column)).or_insert((usize::MAX - 1, &durations.column));
                column
            }
        };
        roles[numbers] = Role::Used;
        reader.schema.declare(numbers, Declared::Amounts);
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
        Ok(whole.or_else(|_| self.table(PREVIEW_ROWS))?.0.table)
    }

    /// The next rows. Those before a bad row are given first, and its error after them.
    pub fn next(&mut self) -> Result<Option<Table>> {
        self.fault.take().map_or(Ok(()), Err)?;
        self.read_ahead()?;
        if self.job.reader.ahead.is_empty() && self.summary.rows > 0 {
            return Ok(None);
        }
        let (part, fault) = self.table(usize::MAX)?;
        self.job.reader.ahead.clear();
        let before = std::mem::replace(&mut self.summary, part.summary);
        let summary = &mut self.summary;
        summary.rows += before.rows;
        for note in std::mem::replace(&mut summary.notes, before.notes) {
            if summary.notes.len() < NOTES && !summary.notes.contains(&note) {
                summary.notes.push(note);
            }
        }
        summary.columns.iter_mut().for_each(|it| it.missing = None);
        if let Some(target) = self.target {
            summary.columns[target].role = Role::Target;
        }
        self.fault = fault;
        Ok(Some(part.table))
    }

    fn read_ahead(&mut self) -> Result<()> {
        let reader = &mut self.job.reader;
        let wanted = if reader.live { 1 } else { PART_ROWS };
        while reader.ahead.iter().map(Batch::len).sum::<usize>() < wanted && reader.read_ahead()? {}
        Ok(())
    }

    /// At most so many of the rows that have been read ahead, up to the first bad one.
    fn table(&self, most: usize) -> Result<(Loaded, Option<Error>)> {
        let (schema, earlier) = (&self.job.reader.schema, self.summary.rows);
        let mut rows: Vec<Record> = self.job.reader.records().take(most).collect();
        let fault = rows.iter().enumerate().find_map(|(index, &row)| {
            let error = schema.told(schema.fault(row)?);
            Some((index, error.at(place(earlier + index + 1, row.line))))
        });
        match fault {
            Some((0, error)) => return Err(error),
            Some((index, _)) => rows.truncate(index),
            None => {}
        }
        let plans = self.job.plans();
        let scan = scan_rows(&rows, earlier, &plans, schema);
        let (loaded, _) = self.job.finish(scan, &plans, self.summary.dates)?;
        Ok((loaded, fault.map(|(_, error)| error)))
    }
}
