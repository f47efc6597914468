//! A table row by row, in bounded memory.

use std::collections::VecDeque;
use std::sync::OnceLock;

use itertools::Itertools;
use weigh::logic::Kind;
use weigh::remedy::Message;

use crate::batch::{Batch, Record};
use crate::cell::census::{self, Census};
use crate::cell::missing::Missing;
use crate::cell::{Declared, times};
use crate::error::setting;
use crate::format::{self, Blocks};
use crate::names::Names;
use crate::schema::Schema;
use crate::tuning::SAMPLE_ROWS;
use crate::{ColumnSummary, DateOrder, Decimal, Error, Format, Layout, Options, Place};
use crate::{Result, Role, Row, Source, Summary};

/// Reads the rows of a table one at a time, in any format.
///
/// On a live pipe each row is given as soon as its line is complete.
pub struct Reader {
    pub(crate) schema: Schema,
    pub(crate) blocks: Box<dyn Blocks>,
    /// The rows read ahead. Those of the first batch from `next` on are still to be given.
    pub(crate) ahead: VecDeque<Batch>,
    pub(crate) next: usize,
    #[cfg(feature = "arrow")]
    pub(crate) typed: Option<std::sync::Arc<dyn format::typed::Typed>>,
    notes: Vec<Message>,
    pub(crate) dates: Option<DateOrder>,
    pub(crate) rows: usize,
    pub(crate) empty_rows: usize,
    pub(crate) keep_empty_rows: bool,
    guesses_encoding: bool,
    /// Whether its rows come from a pipe that may never end.
    pub(crate) live: bool,
}

impl Reader {
    /// Reads the header and the first rows. Rows whose cells are all empty are passed over.
    pub fn open(source: &Source, options: &Options) -> Result<Self> {
        let mut reader = Self::at_header(source, options, false)?;
        reader.study(options)?;
        let days = |(column, name): (usize, &String)| {
            let cells = reader.upcoming().take(SAMPLE_ROWS);
            times::spreadsheet_days(name, cells.filter_map(|row| row.raw(column).parse().ok()))
        };
        let notes: Vec<_> = reader.names().iter().enumerate().filter_map(days).collect();
        reader.notes.extend(notes);
        Ok(reader)
    }

    /// A reader that has yet to [study](Self::study) its first rows.
    pub(crate) fn at_header(source: &Source, options: &Options, keep_empty: bool) -> Result<Self> {
        let opened = format::open(source, options)?;
        let (mut heading, format) = (opened.heading, opened.layout.format);
        let width = heading.names.len();
        heading.declared.resize(width, None);
        let names = Names::new(heading.names, format == Format::Arrow);
        let least_cells = match (0..width).rfind(|&column| !names.is_unnamed(column)) {
            _ if format == Format::Xlsx => 0,
            last => last.map_or(width, |last| last + 1),
        };
        let mut reader = Self {
            schema: Schema {
                file: source.name().into(),
                layout: opened.layout,
                names,
                declared: heading.declared,
                zones: heading.zones,
                sample: vec![Census::default(); width],
                missing: Missing::new(options.missing.as_deref()),
                has_nulls: opened.has_nulls,
                decimal: OnceLock::new(),
                least_cells,
                usual_cells: width,
            },
            blocks: opened.rest,
            ahead: VecDeque::new(),
            next: 0,
            #[cfg(feature = "arrow")]
            typed: opened.typed,
            notes: heading.notes,
            dates: options.dates,
            rows: 0,
            empty_rows: 0,
            keep_empty_rows: keep_empty,
            guesses_encoding: options.encoding.is_none(),
            live: opened.live,
        };
        for (names, declared) in [
            (&options.numeric, Declared::Amounts),
            (&options.categorical, Declared::Categories),
            (&options.text, Declared::Words),
        ] {
            for name in names {
                let column = reader.column(name)?;
                reader.schema.declare(column, declared);
            }
        }
        reader.queue(heading.rows);
        Ok(reader)
    }

    /// Judges the columns, the decimal mark and the length of a row by the first rows.
    pub(crate) fn study(&mut self, options: &Options) -> Result<()> {
        if self.ahead.is_empty() {
            self.read_ahead()?;
        }
        let schema = &mut self.schema;
        let rows = self.ahead.iter().flat_map(Batch::records);
        let rows: Vec<Record> = rows.take(SAMPLE_ROWS).collect();
        let mut lengths = rows.iter().map(|row| row.len()).sorted();
        schema.usual_cells = lengths.nth(rows.len().saturating_sub(1) / 2).unwrap_or(0);
        let census = |column: usize| {
            let cells = rows.iter().map(|row| (row.cell(column), 1));
            let are_numbers = schema.declared[column] == Some(Declared::Amounts);
            Census::of(cells, &schema.missing, are_numbers)
        };
        schema.sample = (0..schema.width()).map(census).collect();
        let numeric = schema.sample.iter().filter(|it| it.is_mostly_numbers());
        let votes = numeric.fold([0; 2], |[a, b], c| [a + c.only[0], b + c.only[1]]);
        let shown = match (schema.layout.format, schema.layout.separator) {
            (Format::Csv, Some(',')) => census::by_majority(votes).or(Some(Decimal::Point)),
            (Format::Csv, _) => census::by_majority(votes),
            _ => Some(Decimal::Point),
        };
        schema.decimal = (options.decimal.or(shown).map(OnceLock::from)).unwrap_or_default();
        Ok(())
    }

    /// Whether its columns have types, and can be read without being spelt out as rows.
    pub(crate) fn is_typed(&self) -> bool {
        matches!(self.schema.layout.format, Format::Parquet | Format::Arrow)
    }

    /// Whether `batch` had rows to keep.
    fn queue(&mut self, mut batch: Batch) -> bool {
        if !self.keep_empty_rows {
            self.empty_rows += batch.drop_empty_rows();
        }
        let has_rows = batch.len() > 0;
        self.ahead.extend(has_rows.then_some(batch));
        has_rows
    }

    /// Adds a batch of rows to those read ahead, unless the file has ended.
    pub(crate) fn read_ahead(&mut self) -> Result<bool> {
        while let Some(block) = self.blocks.next()? {
            if self.queue(block.into_batch()) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The rows that have been read ahead and are still to be given, whole or not.
    pub(crate) fn records(&self) -> impl Iterator<Item = Record<'_>> {
        self.ahead.iter().flat_map(Batch::records).skip(self.next)
    }

    /// Shows `is_enough` the rows to come, without giving them, until it says so of one. That is
    /// the result. It reads ahead while fewer than `most` bytes are held.
    pub(crate) fn look_ahead(
        &mut self,
        most: usize,
        mut is_enough: impl FnMut(Row) -> bool,
    ) -> Result<bool> {
        let (mut at, mut held, mut rows) = (0, 0, self.rows + 1..);
        while at < self.ahead.len() || held < most && self.read_ahead()? {
            let records = self.ahead[at]
                .records()
                .skip(if at == 0 { self.next } else { 0 });
            let mut ahead = records.zip(&mut rows);
            if ahead.any(|(record, row)| is_enough(Row::new(&self.schema, record, row))) {
                return Ok(true);
            }
            (at, held) = (at + 1, held + self.ahead[at].bytes());
        }
        Ok(false)
    }

    /// An error that names the file, and then says `message`.
    pub fn error(&self, message: impl std::fmt::Display) -> Error {
        self.schema.error(message)
    }

    /// The name of the file, as messages give it.
    pub fn file(&self) -> &str {
        &self.schema.file
    }

    /// The names of the columns, all different.
    pub fn names(&self) -> &[String] {
        &self.schema.names.all
    }

    /// The column of that name; case and spacing count only where two names differ in no more.
    /// The error suggests the nearest name.
    pub fn column(&self, name: &str) -> Result<usize> {
        self.schema.names.find(name).map_err(|why| {
            self.schema.told(match self.encoding_doubt() {
                Some(doubt) if !name.is_ascii() => Message {
                    text: format!("{why}; {}", doubt.text),
                    ..doubt
                },
                _ => Message::new(why),
            })
        })
    }

    /// The same for a name that may not have been given.
    pub fn column_if(&self, name: &Option<String>) -> Result<Option<usize>> {
        name.as_ref().map(|name| self.column(name)).transpose()
    }

    /// The same for several names.
    pub fn columns<'a>(&self, names: impl IntoIterator<Item = &'a String>) -> Result<Vec<usize>> {
        names.into_iter().map(|name| self.column(name)).collect()
    }

    /// A few letters are too few to be sure of an encoding by.
    fn encoding_doubt(&self) -> Option<Message> {
        let is_doubtful = |name: &&str| self.guesses_encoding && !name.starts_with("UTF");
        let guess = self.blocks.encoding().filter(is_doubtful)?;
        let doubt = Message::new(format!("the encoding {guess} is a guess"));
        Some(doubt.with(setting("encoding", "if letters look wrong")))
    }

    /// What a column holds, as stated or as the first rows show. `None` if it is empty so far.
    pub fn kind(&self, column: usize) -> Option<Kind> {
        let census = &self.schema.sample[column];
        let shown = census.kind().filter(|_| !census.is_blank_as_numbers());
        match self.schema.declared[column] {
            Some(Declared::Strings) if census.has_unit() => shown,
            Some(Declared::Numbers) if census.has_codes() => shown,
            declared => declared.map(Declared::kind).or(shown),
        }
    }

    /// Whether a column is no part of the data: the unnamed index that pandas and R write, or the
    /// empty column that a separator at the end of each line makes.
    pub fn is_index(&self, column: usize) -> bool {
        let nameless =
            self.schema.layout.header_line.is_some() && self.schema.names.is_unnamed(column);
        self.schema.is_index(column) || nameless && self.kind(column).is_none()
    }

    /// Whether the next row may have to be waited for, so that output should be flushed now.
    pub fn would_block(&self) -> bool {
        self.live && self.ahead.len() <= 1 && self.ahead.iter().all(|b| self.next == b.len())
    }

    /// The next row. After the error for a row with too many or too few cells, reading can go on.
    #[inline]
    pub fn next_row(&mut self) -> Result<Option<Row<'_>>> {
        if self.ahead.front().map(Batch::len) == Some(self.next) {
            self.ahead.pop_front();
            self.next = 0;
        }
        if self.ahead.is_empty() && !self.read_ahead()? {
            return Ok(None);
        }
        let record = self.ahead[0].record(self.next);
        self.next += 1;
        self.rows += 1;
        let row = Row::new(&self.schema, record, self.rows);
        match self.schema.fault(record) {
            Some(fault) => Err(self.schema.told(fault).at(row.place())),
            None => Ok(Some(row)),
        }
    }

    /// How many rows have been given, or refused for their number of cells.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The rows that have been read ahead, up to the first that has too many or too few cells.
    pub fn upcoming(&self) -> impl Iterator<Item = Row<'_>> {
        let whole = self
            .records()
            .take_while(|&it| self.schema.fault(it).is_none());
        (whole.zip(self.rows + 1..)).map(|(record, row)| Row::new(&self.schema, record, row))
    }

    /// How the file has been read so far.
    pub fn summary(&self) -> Summary {
        let schema = &self.schema;
        let column = |(column, name): (usize, &String)| ColumnSummary {
            name: name.clone(),
            role: match self.is_index(column) {
                true if self.kind(column).is_none() => Role::Empty,
                true => Role::Index,
                false => Role::Used,
            },
            kind: self.kind(column),
            time: None,
            padded: Some(schema.names.written[column].clone())
                .filter(|written| written != name && written.trim() == name),
            zone: schema.zones.get(column).cloned().flatten(),
            unit: schema.sample[column].unit(),
            symbol: schema.sample[column].symbol,
            is_ornate: schema.sample[column].ornate > 0,
            missing: None,
        };
        Summary {
            file: self.schema.file.clone(),
            layout: Layout {
                encoding: self.blocks.encoding(),
                ..self.schema.layout.clone()
            },
            decimal: self.schema.decimal.get().copied(),
            dates: self.dates,
            rows: self.rows,
            empty_rows: self.empty_rows,
            columns: self.names().iter().enumerate().map(column).collect(),
            notes: (self.notes.iter().cloned())
                .chain(self.encoding_doubt())
                .chain(self.blocks.note().map(Message::new))
                .collect(),
        }
    }
}

pub(crate) fn place(row: usize, line: u64) -> Place {
    let line = (line > 0).then_some(line);
    Place { row, line }
}
