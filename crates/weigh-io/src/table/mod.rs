//! A whole file as typed columns.
//!
//! A column that starts with numbers is read straight into numbers. Should some cell spoil that,
//! a second pass reads the column as texts, and it is judged on all of them.

mod labels;
mod scan;
mod texts;

use std::mem;

use rayon::prelude::*;
use weigh::logic::{Categories, Column, Field, Kind, Table, Values};

use crate::error::quoted;
use crate::reader::place;
use crate::{Options, Place, Reader, Result, Role, Source, Summary};
use scan::{Gathered, Plan, Scan, scan};
use texts::Texts;

/// With fewer rows, waking another thread costs more than it saves.
const PARALLEL_ROWS: usize = 30_000;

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
    /// How the file was read.
    pub summary: Summary,
    /// Where each row is in the file.
    pub places: Places,
}

/// Where the rows of a table are in its file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Places {
    rows: usize,
    /// The row and the line that start each run of rows on consecutive lines.
    runs: Vec<(usize, u64)>,
}

impl Places {
    /// The place of the row with this index, from 0.
    pub fn of(&self, row: usize) -> Place {
        let run = self
            .runs
            .partition_point(|&(first, _)| first <= row)
            .checked_sub(1);
        let line = run.map(|run| self.runs[run].1 + (row - self.runs[run].0) as u64);
        place(row + 1, line.unwrap_or_default())
    }

    fn push(&mut self, line: u64) {
        let follows = |&(row, first): &(usize, u64)| first + (self.rows - row) as u64 == line;
        if line > 0 && !self.runs.last().is_some_and(follows) {
            self.runs.push((self.rows, line));
        }
        self.rows += 1;
    }
}

/// Reads every column but those in `ignore`, an unnamed index, and those without values.
pub fn read_table(source: &Source, options: &Options, ignore: &[String]) -> Result<Loaded> {
    let mut job = Job::open(source, options, false)?;
    job.choose(ignore)?;
    job.run().map(|(loaded, _)| loaded)
}

/// As [`read_table`], with the column `target` set apart as labels. It must hold from two to
/// [`limits::CLASSES`](crate::limits::CLASSES) classes, and not be continuous.
pub fn read_labelled(
    source: &Source,
    options: &Options,
    target: &str,
    ignore: &[String],
) -> Result<Labelled> {
    let mut job = Job::open(source, options, false)?;
    let column = job.reader.column(target)?;
    let target = job.reader.names()[column].clone();
    job.choose(ignore)?;
    job.roles[column] = Role::Target;
    let (
        Loaded {
            table,
            summary,
            places,
        },
        labels,
    ) = job.run()?;
    Ok(Labelled {
        table,
        target,
        labels,
        summary,
        places,
    })
}

/// Reads the columns that a model knows, under its names, in its order and as its kinds.
///
/// A row of empty cells is a row here, since each row is owed a prediction. Two or more at the end
/// are what a spreadsheet leaves behind, and are passed over.
pub fn read_fields(source: &Source, options: &Options, fields: &[Field]) -> Result<Loaded> {
    let mut job = Job::open(source, options, true)?;
    job.roles.fill(Role::Unneeded);
    let mut positions = Vec::new();
    for field in fields {
        let schema = &mut job.reader.schema;
        let column = schema.names.find(&field.name);
        let column = column.map_err(|why| schema.error(format!("{why} (the model needs it)")))?;
        if mem::replace(&mut job.roles[column], Role::Used) == Role::Used {
            let why = format!(
                "the model needs two columns named much like {}",
                quoted(&field.name)
            );
            return Err(schema.error(why));
        }
        schema.stated[column] = Some(field.kind);
        positions.push(column);
    }
    let (mut loaded, _) = job.run()?;
    let rows = loaded.table.rows();
    let mut order: Vec<usize> = (0..fields.len()).collect();
    order.sort_by_key(|&field| positions[field]);
    let mut columns: Vec<_> = order.into_iter().zip(loaded.table.into_columns()).collect();
    columns.sort_by_key(|&(field, _)| field);
    let rename = |(field, column): (usize, Column)| Column {
        name: fields[field].name.clone(),
        ..column
    };
    loaded.table = table(
        source.name(),
        rows,
        columns.into_iter().map(rename).collect(),
    )?;
    Ok(loaded)
}

fn table(file: &str, rows: usize, columns: Vec<Column>) -> Result<Table> {
    Table::new(rows, columns).map_err(|error| crate::Error::new(file, error))
}

fn count_missing(values: &Values) -> usize {
    match values {
        Values::Numeric(numbers) => numbers.iter().filter(|number| number.is_nan()).count(),
        Values::Categorical(Categories { codes, .. }) => codes
            .iter()
            .filter(|&&code| code == Categories::MISSING)
            .count(),
    }
}

struct Job<'a> {
    reader: Reader,
    again: Source,
    options: &'a Options,
    keep_empty_rows: bool,
    roles: Vec<Role>,
}

impl<'a> Job<'a> {
    fn open(source: &Source, options: &'a Options, keep_empty_rows: bool) -> Result<Self> {
        let (first, again) = source.twice()?;
        let reader = Reader::with_empty_rows(&first, options, keep_empty_rows)?;
        Ok(Self {
            roles: vec![Role::Used; reader.names().len()],
            reader,
            again,
            options,
            keep_empty_rows,
        })
    }

    fn choose(&mut self, ignore: &[String]) -> Result<()> {
        for (column, role) in self.roles.iter_mut().enumerate() {
            if self.reader.schema.is_index(column) {
                *role = Role::Index;
            }
        }
        for name in ignore {
            self.roles[self.reader.column(name)?] = Role::Ignored;
        }
        Ok(())
    }

    fn plan(&self, column: usize) -> Plan {
        let schema = &self.reader.schema;
        let decimal = schema.sample[column].decimal(schema.decimal.get().copied());
        match (self.roles[column], self.reader.kind(column)) {
            (Role::Used, Some(Kind::Numeric)) => Plan::Numbers(self.options.decimal.or(decimal)),
            (Role::Used | Role::Target, _) => Plan::Texts,
            _ => Plan::Skip,
        }
    }

    fn gather(&mut self) -> Result<Scan> {
        let plans: Vec<Plan> = (0..self.roles.len())
            .map(|column| self.plan(column))
            .collect();
        let mut whole = scan(&mut self.reader, &plans, self.keep_empty_rows)?;
        let spoiled = |gathered: &Gathered| match gathered {
            Gathered::Spoiled => Plan::Texts,
            _ => Plan::Skip,
        };
        let plans: Vec<Plan> = whole.columns.iter().map(spoiled).collect();
        if plans.contains(&Plan::Texts) {
            let changed = || {
                self.reader
                    .schema
                    .error("it changed while it was being read")
            };
            let mut reader =
                Reader::with_empty_rows(&self.again, self.options, self.keep_empty_rows)?;
            // A pipe's keys are those of its first lines, and so are those of its copy.
            if reader.names() != self.reader.names() {
                return Err(changed());
            }
            let second = scan(&mut reader, &plans, self.keep_empty_rows)?;
            if second.places != whole.places {
                return Err(changed());
            }
            for (gathered, texts) in whole.columns.iter_mut().zip(second.columns) {
                if matches!(gathered, Gathered::Spoiled) {
                    *gathered = texts;
                }
            }
        }
        if whole.empty_tail > 1 && whole.empty_tail < self.reader.rows {
            self.reader.rows -= whole.empty_tail;
            self.reader.empty_rows += whole.empty_tail;
            whole
                .columns
                .iter_mut()
                .for_each(|gathered| gathered.truncate(self.reader.rows));
        }
        Ok(whole)
    }

    fn run(mut self) -> Result<(Loaded, Categories)> {
        let Scan {
            columns, places, ..
        } = self.gather()?;
        let (schema, mut summary) = (&self.reader.schema, self.reader.summary());
        if summary.rows == 0 {
            return Err(schema.error("there are no rows under the header"));
        }
        let (roles, options) = (&self.roles, self.options);
        let finish = |(column, gathered)| {
            let mut notes = Vec::new();
            let values = match gathered {
                Gathered::Skipped | Gathered::Spoiled => None,
                Gathered::Numbers(numbers) => Some(Values::Numeric(numbers)),
                Gathered::Texts(known, codes) => {
                    let texts = Texts::new((schema, &places, column), known, codes);
                    if roles[column] == Role::Target {
                        let classes = labels::classes(texts, options.keep_case, &mut notes)?;
                        Some(Values::Categorical(classes))
                    } else {
                        texts.into_values(schema.stated[column], options.decimal, &mut notes)?
                    }
                }
            };
            Ok((values.map(|values| (count_missing(&values), values)), notes))
        };
        let finished: Vec<Result<_>> = if summary.rows < PARALLEL_ROWS {
            columns.into_iter().enumerate().map(finish).collect()
        } else {
            columns.into_par_iter().enumerate().map(finish).collect()
        };
        let (mut used, mut labels) = (Vec::new(), Categories::default());
        for ((finished, about), &role) in finished.into_iter().zip(&mut summary.columns).zip(roles)
        {
            let (values, notes) = finished?;
            summary
                .notes
                .extend(notes.into_iter().map(weigh::remedy::Message::new));
            (about.role, about.kind) = (role, None);
            let Some((missing, values)) = values else {
                if role == Role::Used {
                    about.role = Role::Empty;
                }
                continue;
            };
            about.missing = Some(missing);
            about.kind = Some(match values {
                Values::Numeric(_) => Kind::Numeric,
                Values::Categorical(_) => Kind::Categorical,
            });
            match values {
                Values::Categorical(classes) if role == Role::Target => labels = classes,
                values => used.push(Column {
                    name: about.name.clone(),
                    values,
                }),
            }
        }
        let table = table(&schema.file, summary.rows, used)?;
        Ok((
            Loaded {
                table,
                summary,
                places,
            },
            labels,
        ))
    }
}
