//! A table row by row, in bounded memory.

use std::collections::VecDeque;
use std::sync::OnceLock;

use weigh::logic::Kind;
use weigh::remedy::Message;

use crate::batch::{Batch, Record};
use crate::census::{self, Census};
use crate::error::quoted;
use crate::format::{self, Blocks};
use crate::names::{self, Names};
use crate::words::Missing;
use crate::{
    ColumnSummary, DateOrder, Decimal, Error, Format, Layout, Options, Place, Result, Role, Row,
    Source, Summary, limits,
};

/// How many rows the kinds of the columns and the decimal mark are guessed from.
pub(crate) const SAMPLE_ROWS: usize = 100;

/// What is known of a file from its header and its first rows.
pub(crate) struct Schema {
    pub file: String,
    pub layout: Layout,
    pub names: Names,
    /// The kinds that the caller or the file states.
    pub stated: Vec<Option<Kind>>,
    pub sample: Vec<Census>,
    pub missing: Missing,
    pub has_nulls: bool,
    /// Unset until some number shows the mark.
    pub decimal: OnceLock<Decimal>,
    /// A row may stop after this many cells: the columns beyond have no names.
    least_cells: usize,
}

impl Schema {
    pub fn error(&self, message: impl std::fmt::Display) -> Error {
        Error::new(&self.file, message)
    }

    pub fn width(&self) -> usize {
        self.names.all().len()
    }

    /// Why `record` is no row of this table, if it is not.
    #[inline]
    pub fn fault(&self, record: Record) -> Option<String> {
        let (cells, width) = (record.len(), self.width());
        if cells == width && record.bytes() <= limits::CELL_BYTES {
            return None;
        }
        if let Some(column) = record
            .cells()
            .position(|cell| cell.len() > limits::CELL_BYTES)
        {
            let (column, limit) = (column + 1, limits::CELL_BYTES >> 20);
            return Some(format!(
                "cell {column} is longer than the limit of {limit} MiB"
            ));
        }
        let count = |n: usize| format!("{n} cell{}", if n == 1 { "" } else { "s" });
        let mismatch = format!("{} where the header has {width}", count(cells));
        if let Some(extra) = record.cells().skip(width).find(|cell| !cell.is_empty()) {
            let hint =
                "quote a cell that holds the separator, or give --separator or --header-line";
            return Some(format!(
                "{mismatch}, so {} has no column; {hint}",
                quoted(extra)
            ));
        }
        (cells < self.least_cells && !record.is_empty()).then(|| {
            let name = quoted(&self.names.all()[cells]);
            format!("{mismatch}, so column {name} has none; complete the row or remove it, or give --separator or --header-line")
        })
    }

    /// The mark of a number such as `1.234`, which contains `mark`, when nothing else settles it.
    pub fn presume(&self, mark: Decimal) -> Option<Decimal> {
        (mark == Decimal::Point && self.layout.separator != Some(';')).then_some(mark)
    }

    pub fn is_index(&self, column: usize) -> bool {
        let unnamed = self.layout.header_line.is_some() && self.names.is_unnamed(column);
        let blank = |c: usize| self.names.is_unnamed(c) && self.sample[c].kind().is_none();
        unnamed && !blank(column) && (0..column).all(blank)
            || names::is_index(&self.names.all()[column])
    }
}

/// Reads the rows of a table one at a time, in any format.
///
/// On a live pipe each row is given as soon as its line is complete.
pub struct Reader {
    pub(crate) schema: Schema,
    pub(crate) blocks: Box<dyn Blocks>,
    /// The rows read ahead. Those of the first batch from `next` on are still to be given.
    pub(crate) ahead: VecDeque<Batch>,
    pub(crate) next: usize,
    pub(crate) dates: Option<DateOrder>,
    pub(crate) rows: usize,
    pub(crate) empty_rows: usize,
    keep_empty_rows: bool,
    guesses_encoding: bool,
    live: bool,
}

impl Reader {
    /// Reads the header and the first rows. Rows whose cells are all empty are passed over.
    pub fn open(source: &Source, options: &Options) -> Result<Self> {
        Self::with_empty_rows(source, options, false)
    }

    pub(crate) fn with_empty_rows(source: &Source, options: &Options, keep: bool) -> Result<Self> {
        let opened = format::open(source, options)?;
        let mut stated = opened.declared;
        stated.resize(opened.header.len(), None);
        let least_cells = match opened.header.iter().rposition(|name| !name.is_empty()) {
            _ if opened.layout.format == Format::Xlsx => 0,
            Some(last) => last + 1,
            None => opened.header.len(),
        };
        let mut reader = Self {
            schema: Schema {
                file: source.name().into(),
                layout: opened.layout,
                names: Names::new(&opened.header),
                stated,
                sample: Vec::new(),
                missing: Missing(options.missing.clone()),
                has_nulls: opened.has_nulls,
                decimal: OnceLock::new(),
                least_cells,
            },
            blocks: opened.rest,
            ahead: VecDeque::new(),
            next: 0,
            dates: options.dates,
            rows: 0,
            empty_rows: 0,
            keep_empty_rows: keep,
            guesses_encoding: options.encoding.is_none(),
            live: opened.live,
        };
        for (names, kind) in [
            (&options.numeric, Kind::Numeric),
            (&options.categorical, Kind::Categorical),
        ] {
            for name in names {
                let column = reader.column(name)?;
                reader.schema.stated[column] = Some(kind);
            }
        }
        if !reader.queue(opened.first) {
            reader.read_ahead()?;
        }
        reader.study(options.decimal);
        Ok(reader)
    }

    fn study(&mut self, decimal: Option<Decimal>) {
        let schema = &mut self.schema;
        let rows = self.ahead.iter().flat_map(Batch::records);
        let rows: Vec<Record> = rows.take(SAMPLE_ROWS).collect();
        let census = |c| Census::of(rows.iter().map(|row| (row.cell(c), 1)), &schema.missing);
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
        schema.decimal = decimal.or(shown).map(OnceLock::from).unwrap_or_default();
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
            let doubt = self.encoding_doubt().filter(|_| !name.is_ascii());
            self.schema.error(
                [why]
                    .into_iter()
                    .chain(doubt)
                    .collect::<Vec<_>>()
                    .join("; "),
            )
        })
    }

    /// A few letters are too few to be sure of an encoding by.
    fn encoding_doubt(&self) -> Option<String> {
        let guess = self
            .blocks
            .encoding()
            .filter(|name| self.guesses_encoding && !name.starts_with("UTF"))?;
        Some(format!(
            "the encoding {guess} is a guess; if letters look wrong, give --encoding"
        ))
    }

    /// What a column holds, as stated or as the first rows show. `None` if it is empty so far.
    pub fn kind(&self, column: usize) -> Option<Kind> {
        let census = &self.schema.sample[column];
        let shown = census.kind().filter(|_| !census.is_blank_as_numbers());
        self.schema.stated[column].or(shown)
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
            Some(fault) => Err(self.schema.error(fault).at(place)),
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
            notes: self
                .encoding_doubt()
                .into_iter()
                .chain(self.blocks.note())
                .map(Message::new)
                .collect(),
        }
    }
}

pub(crate) fn place(row: usize, line: u64) -> Place {
    let line = (line > 0).then_some(line);
    Place { row, line }
}
