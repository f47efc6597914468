//! Excel workbooks.

mod archive;
mod shown;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::BufReader;
use std::sync::mpsc::{Receiver, sync_channel};
use std::thread::{self, JoinHandle};

use calamine::{DataRef, Dimensions, Reader, SheetType, SheetVisible, Xlsx, XlsxError};
use foldhash::HashMap;
use weigh::remedy::Message;

use super::{Block, Blocks, Opened, header};
use crate::batch::Batch;
use crate::error::{quoted, some_quoted};
use crate::source::Bytes;
use crate::tuning::{BLOCK_BYTES, HEADER_SAMPLE_ROWS};
use crate::{Error, Format, Options, Result, limits};
use archive::{Contents, damaged};
use shown::Look;

type Workbook = Xlsx<BufReader<File>>;
type Parsed<T> = std::result::Result<T, XlsxError>;

/// The library's reader of cells borrows the workbook, so a thread owns both.
struct Sheet {
    file: String,
    batches: Receiver<Batch>,
    thread: Option<JoinHandle<Parsed<()>>>,
}

pub(super) fn open(bytes: Bytes, options: &Options) -> Result<Opened> {
    let file = &bytes.name.clone();
    let handle = bytes.into_file()?;
    let (contents, broken) = (archive::inspect(file, &handle)?, |why| damaged(file, why));
    let mut workbook = Xlsx::new(BufReader::new(handle))
        .map_err(|e| damaged(file, format_args!("{e}; if it is an archive, unpack it")))?;
    let name = match &options.sheet {
        Some(name) => named(&workbook, name).map_err(|why| Error::new(file, why))?,
        None => first_table(&mut workbook).map_err(broken)?,
    };
    let totals = total_rows(&mut workbook, &name, &contents).map_err(broken)?;
    let left_out = |row: &u32| format!("line {} holds a table's totals, and is left out", row + 1);
    let notes: Vec<Message> = totals.iter().map(left_out).map(Message::new).collect();
    if contents.formulas {
        let found = unsolved_formula(&mut workbook, &name, &totals, contents.uncalculated);
        (found.map_err(broken)?).map_or(Ok(()), |cell| Err(unsolved(file, cell)))?;
    }
    let merged = match contents.merged_cells {
        true => workbook.merge_cells_by_sheet_name(&name).map_err(broken)?,
        false => Vec::new(),
    };
    let ((sender, batches), sheet) = (sync_channel(1), name.clone());
    let send = move |batch| sender.send(batch).is_ok();
    let thread =
        thread::Builder::new().spawn(move || read(&mut workbook, &sheet, &merged, &totals, send));
    let mut rest = Sheet {
        file: file.clone(),
        batches,
        thread: Some(thread.map_err(|error| Error::io(file, error))?),
    };

    let mut heading = header::read(file, &mut rest, options.header)?;
    let widths = heading.rows.records().map(|row| row.len());
    let width = widths.fold(heading.names.len(), usize::max);
    heading.names.resize(width, String::new());
    heading.notes.extend(notes);
    let mut opened = Opened::new(Format::Xlsx, heading, rest);
    opened.layout.sheet = Some(name);
    Ok(opened)
}

fn named(workbook: &Workbook, name: &str) -> std::result::Result<String, String> {
    let names = workbook.sheet_names();
    let is_it = |sheet: &&String| sheet.to_lowercase() == name.to_lowercase();
    names.iter().find(is_it).cloned().ok_or_else(|| {
        let names = some_quoted(&names, limits::LISTED_COLUMNS);
        format!("no sheet is named {}; there are {names}", quoted(name))
    })
}

/// The first visible sheet with two rows of two cells, or else the first with anything in it.
fn first_table(workbook: &mut Workbook) -> Parsed<String> {
    let sheets = workbook.sheets_metadata().iter();
    let sheets = sheets.filter(|sheet| {
        sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible
    });
    let names: Vec<String> = sheets.map(|sheet| sheet.name.clone()).collect();
    let mut fallback = None;
    for name in &names {
        let (mut rows, mut wide_rows) = (0, 0);
        read(workbook, name, &[], &[], |batch| {
            rows = batch.len();
            wide_rows = batch.records().filter(|row| row.filled() > 1).count();
            false
        })?;
        if wide_rows > 1 {
            return Ok(name.clone());
        }
        fallback = fallback.or((rows > 0).then_some(name));
    }
    let name = fallback.or(names.first()).cloned();
    name.ok_or(XlsxError::Unexpected("it has no visible sheet"))
}

/// The rows that the tables of a sheet declare to hold their totals.
fn total_rows(workbook: &mut Workbook, sheet: &str, contents: &Contents) -> Parsed<Vec<u32>> {
    if contents.total_rows.is_empty() {
        return Ok(Vec::new());
    }
    workbook.load_tables()?;
    let tables = workbook.table_names_in_sheet(sheet).into_iter();
    let rows = tables.filter_map(|table| contents.total_rows.get(table));
    Ok(rows.copied().collect())
}

/// The row and the column of the first formula whose value the workbook does not store.
///
/// XlsxWriter stores 0 unless it is given the value. So in a workbook that is marked as
/// `uncalculated`, a column whose formulas are all 0 has no values either.
fn unsolved_formula(
    workbook: &mut Workbook,
    sheet: &str,
    totals: &[u32],
    uncalculated: bool,
) -> Parsed<Option<(u32, u32)>> {
    let mut cells = workbook.worksheet_cells_reader(sheet)?;
    // By column, its first formula, as long as all have been 0.
    let mut zeros = HashMap::default();
    while let Some(cell) = cells.next_cell_with_formula_metadata()? {
        if cell.formula.is_none() || totals.contains(&cell.pos.0) {
            continue;
        }
        let is_zero = match cell.value {
            DataRef::Empty => return Ok(Some(cell.pos)),
            DataRef::Float(number) => number == 0.0,
            DataRef::DateTime(moment) => moment.as_f64() == 0.0,
            _ => false,
        };
        let first = zeros.entry(cell.pos.1).or_insert(Some(cell.pos));
        *first = first.filter(|_| is_zero);
    }
    Ok(zeros.into_values().flatten().min().filter(|_| uncalculated))
}

fn unsolved(file: &str, (row, column): (u32, u32)) -> Error {
    let places = std::iter::successors(Some(column), |rest| (rest / 26).checked_sub(1));
    let letters = places.map(|rest| char::from(b'A' + (rest % 26) as u8));
    let letters = letters.fold(String::new(), |later, letter| format!("{letter}{later}"));
    let why = "this formula has no stored value; open the workbook in a spreadsheet, and save it";
    let cell = format!("cell {letters}{}", u64::from(row) + 1);
    Error::new(file, why).at(cell)
}

/// Gives the rows of a sheet, but for those of `totals`, to `take`, until that returns false.
fn read(
    workbook: &mut Workbook,
    sheet: &str,
    merged: &[Dimensions],
    totals: &[u32],
    mut take: impl FnMut(Batch) -> bool,
) -> Parsed<()> {
    let mut cells = workbook.worksheet_cells_reader(sheet)?;
    let looks: Vec<Look> = cells.styles().iter().map(Look::of).collect();
    let mut rows = Rows::default();
    rows.last_rows
        .extend(merged.iter().map(|cells| (cells.start, cells.end.0)));
    while let Some((cell, style)) = cells.next_cell_with_style_id()? {
        let (row, column) = cell.get_position();
        if *cell.get_value() == DataRef::Empty || totals.contains(&row) {
            continue;
        } else if column as usize >= limits::COLUMNS || Some((row, column)) < rows.open {
            return Err(XlsxError::Unexpected("a cell is out of place"));
        }
        if rows.open.is_some_and(|(last, _)| last != row) {
            rows.end_row()?;
            // The header is looked for in the first batch, which so needs enough rows.
            let most = match rows.batch.len() {
                ..HEADER_SAMPLE_ROWS => limits::ROW_BYTES,
                _ => BLOCK_BYTES,
            };
            if rows.batch.bytes() > most && !take(std::mem::take(&mut rows.batch)) {
                return Ok(());
            }
        }
        let look = looks.get(style).copied().unwrap_or_default();
        rows.push(row, column, &look.text(cell.get_value()))?;
    }
    rows.end_row()?;
    take(rows.batch);
    Ok(())
}

/// Rows in the making. A merged cell holds its value in each of its rows, but only in its first
/// column, since a title that spans the table is no row of it.
#[derive(Default)]
struct Rows {
    batch: Batch,
    /// The row being filled, and its next column.
    open: Option<(u32, u32)>,
    /// The last row of each merged cell, by its first row and column.
    last_rows: HashMap<(u32, u32), u32>,
    /// By column, the last row and the text of the latest merged cell.
    above: BTreeMap<u32, (u32, String)>,
}

impl Rows {
    fn push(&mut self, row: u32, column: u32, text: &str) -> Parsed<()> {
        self.fill(row, column)?;
        self.batch.push(text);
        self.open = Some((row, column + 1));
        if let Some(&last) = self.last_rows.get(&(row, column)) {
            self.above.insert(column, (last, text.into()));
        }
        Ok(())
    }

    /// Adds the cells before column `end` that the file leaves out.
    fn fill(&mut self, row: u32, end: u32) -> Parsed<()> {
        let mut columns = self.open.map_or(0, |(_, next)| next)..end;
        while self.batch.bytes() <= 2 * limits::ROW_BYTES {
            let Some(column) = columns.next() else {
                return Ok(());
            };
            let merged = self.above.get(&column).filter(|(last, _)| row <= *last);
            self.batch.push(merged.map_or("", |(_, text)| text));
        }
        Err(XlsxError::Unexpected("a row is longer than the limit"))
    }

    fn end_row(&mut self) -> Parsed<()> {
        if let Some((row, _)) = self.open {
            self.above.retain(|_, (last, _)| row <= *last);
            let last = self.above.keys().next_back();
            self.fill(row, last.map_or(0, |column| column + 1))?;
            self.batch.end_row(u64::from(row) + 1);
            self.open = None;
        }
        Ok(())
    }
}

impl Blocks for Sheet {
    fn next(&mut self) -> Result<Option<Block>> {
        if let Ok(batch) = self.batches.recv() {
            return Ok(Some(Block::Cells(batch)));
        }
        match self.thread.take().map(JoinHandle::join) {
            None | Some(Ok(Ok(()))) => Ok(None),
            Some(Ok(Err(error))) => Err(damaged(&self.file, error)),
            Some(Err(_)) => Err(damaged(&self.file, "it is damaged")),
        }
    }
}
