//! A table row by row, in bounded memory.

use std::collections::VecDeque;
use std::sync::OnceLock;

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
use crate::{
    ColumnSummary, DateOrder, Decimal, Format, Layout, Options, Place, Result, Role, Row, Source,
    Summary, limits,
};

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
    keep_empty_rows: bool,
    guesses_encoding: bool,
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
    pub(crate) fn at_header(
        source: &Source,
        options: &Options,
        keep_empty_rows: bool,
    ) -> Result<Self> {
        let opened = format::open(source, options)?;
        let (mut declared, width) = (opened.declared, opened.header.len());
        declared.resize(width, None);
        let least_cells = match opened.header.iter().rposition(|name| !name.is_empty()) {
            _ if opened.layout.format == Format::Xlsx => 0,
            Some(last) => last + 1,
            None => opened.header.len(),
        };
        let names = match opened.layout.format {
            Format::Arrow => Names::verbatim(&opened.header),
            _ => Names::new(&opened.header),
        };
        let mut reader = Self {
            schema: Schema {
                file: source.name().into(),
                layout: opened.layout,
                names,
                declared,
                zones: opened.zones,
                padded: (opened.padded.into_iter().rev())
                    .map(|header| (header.trim().to_owned(), header))
                    .collect(),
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
            notes: opened.notes,
            dates: options.dates,
            rows: 0,
            empty_rows: 0,
            keep_empty_rows,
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
        reader.queue(opened.first);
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
        let mut lengths: Vec<usize> = rows.iter().map(|row| row.len()).collect();
        lengths.sort_unstable();
        schema.usual_cells = *lengths
            .get(lengths.len().saturating_sub(1) / 2)
            .unwrap_or(&0);
        let census = |column: usize| {
            let cells = rows.iter().map(|row| (row.cell(column), 1));
            Census::of(
                cells,
                &schema.missing,
                schema.declared[column] == Some(Declared::Amounts),
            )
        };
        schema.sample = (0..schema.width()).map(census).collect();
        let numeric = schema
            .sample
            .iter()
            .filter(|census| census.is_mostly_numbers());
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

    /// Reads ahead until a row fails a test, the rows end, or too many bytes are held.
    /// In a file, a batch more is then read, so that there are rows after that one.
    pub(crate) fn read_ahead_while(&mut self, mut passes: impl FnMut(Row) -> bool) -> Result<()> {
        let mut held = 0;
        for at in 0.. {
            if held > limits::LOOKAHEAD_BYTES || at == self.ahead.len() && !self.read_ahead()? {
                return Ok(());
            }
            held += self.ahead[at].bytes();
            let passes = |record| {
                self.schema.fault(record).is_none()
                    && passes(Row::new(&self.schema, record, place(0, 0)))
            };
            if !self.ahead[at].records().all(passes) {
                break;
            }
        }
        if !self.live {
            self.read_ahead()?;
        }
        Ok(())
    }

    /// Whether its rows come from a pipe that may never end.
    pub(crate) fn is_live(&self) -> bool {
        self.live
    }

    /// The name of the file, as messages give it.
    pub fn file(&self) -> &str {
        &self.schema.file
    }

    /// The names of the columns, all different.
    pub fn names(&self) -> &[String] {
        self.schema.names.all()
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

    /// A few letters are too few to be sure of an encoding by.
    fn encoding_doubt(&self) -> Option<Message> {
        let guess = self
            .blocks
            .encoding()
            .filter(|name| self.guesses_encoding && !name.starts_with("UTF"))?;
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
        if self
            .ahead
            .front()
            .is_some_and(|batch| self.next == batch.len())
        {
            self.ahead.pop_front();
            self.next = 0;
        }
        if self.ahead.is_empty() && !self.read_ahead()? {
            return Ok(None);
        }
        let record = self.ahead[0].record(self.next);
        self.next += 1;
        self.rows += 1;
        let place = place(self.rows, record.line);
        match self.schema.fault(record) {
            Some(fault) => Err(self.schema.told(fault).at(place)),
            None => Ok(Some(Row::new(&self.schema, record, place))),
        }
    }

    /// How many rows have been given, or refused for their number of cells.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The rows that have been read ahead, up to the first that has too many or too few cells.
    pub fn upcoming(&self) -> impl Iterator<Item = Row<'_>> {
        let records = self.ahead.iter().flat_map(Batch::records).skip(self.next);
        let whole = records.take_while(|&record| self.schema.fault(record).is_none());
        whole
            .zip(self.rows + 1..)
            .map(|(record, row)| Row::new(&self.schema, record, place(row, record.line)))
    }

    /// How the file has been read so far.
    pub fn summary(&self) -> Summary {
        let column = |(column, name): (usize, &String)| ColumnSummary {
            name: name.clone(),
            role: match self.is_index(column) {
                true if self.kind(column).is_none() => Role::Empty,
                true => Role::Index,
                false => Role::Used,
            },
            kind: self.kind(column),
            time: None,
            padded: self
                .schema
                .padded
                .get(name)
                .filter(|it| *it != name)
                .cloned(),
            zone: self.schema.zones.get(column).cloned().flatten(),
            unit: (self.schema.sample[column].affix.as_ref()).map(ToString::to_string),
            symbol: self.schema.sample[column].symbol,
            is_ornate: self.schema.sample[column].ornate > 0,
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
