//! Which row of a sheet or a CSV file names the columns.

use weigh::remedy::Message;

use super::{Blocks, Heading};
use crate::batch::{Batch, Record};
use crate::cell::missing::Missing;
use crate::cell::number::Reading;
use crate::cell::stamp;
use crate::error::{choice, quoted, some_quoted, switch};
use crate::limits::EXAMPLES;
use crate::tuning::{HEADER_SAMPLE_ROWS, LEAST_ROWS_BELOW_UNITS};
use crate::{Error, Header, Result};

/// Reads the header from the first of the `blocks`, past any titles above it and a row of units
/// below it.
pub(super) fn read(file: &str, blocks: &mut dyn Blocks, header: Header) -> Result<Heading> {
    let (mut heading, mut batch) = (Heading::default(), Batch::default());
    while batch.len() == 0
        && let Some(block) = blocks.next()?
    {
        batch = block.into_batch();
        if let Header::Line(line) = header {
            batch.skip(batch.records().take_while(|row| row.line < line).count());
        }
    }
    let rows = (0..).zip(batch.records()).filter(|row| !row.1.is_empty());
    let (indices, rows): (Vec<usize>, Vec<Record>) = rows.take(HEADER_SAMPLE_ROWS).unzip();
    let Some(first) = rows.first() else {
        return Err(Error::new(file, "it is empty, so there are no rows"));
    };
    let mut at = match header {
        Header::Absent => {
            (heading.names, heading.rows) = (vec![String::new(); first.len()], batch);
            return Ok(heading);
        }
        Header::Line(line) if first.line == line => 0,
        Header::Line(line) => return Err(Error::new(file, "no header is here").on_line(line)),
        Header::Guess => find(&rows),
    };
    let (names, line) = (rows[at], rows[at].line);
    if header == Header::Guess
        && let Some(value) = rows.get(at + 1).and_then(|&next| as_data(names, next))
    {
        let why = "looks like a value, not the name of a column";
        let error = Error::new(file, format!("{} {why}", quoted(value))).on_line(line);
        let named = choice("header_line", line, "if these are the names");
        return Err(error.with(switch("no_header", "")).with(named));
    }
    if let [row, below @ ..] = &rows[at + 1..]
        && are_units(*row, below)
    {
        let units: Vec<&str> = row.cells().filter(|cell| !cell.is_empty()).collect();
        let (line, units) = (row.line, some_quoted(&units, EXAMPLES));
        let note = format!("line {line} is read as units, not as a row: {units}");
        heading.notes.push(Message::new(note));
        at += 1;
    }
    let name = |column| String::from_utf8_lossy(names.padded(column)).into_owned();
    (heading.names, heading.line) = ((0..names.len()).map(name).collect(), Some(line));
    batch.skip(indices[at] + 1);
    heading.rows = batch;
    Ok(heading)
}

/// Whether `row` has words above columns of values, and nothing that the rows `below` it have.
fn are_units(row: Record, below: &[Record]) -> bool {
    let is_blank = |cell: &str| Missing::default().number(cell);
    let words = || row.cells().enumerate().filter(|(_, cell)| !is_blank(cell));
    let cells = |column| below.iter().map(move |other| other.cell(column));
    let holds_values = |column| {
        cells(column).any(is_value) && cells(column).all(|cell| is_blank(cell) || is_value(cell))
    };
    // A dash is the unit of a plain number.
    let is_dash = |(column, cell)| cell == "-" && holds_values(column);
    let has_dashes = row.len() > 1 && row.cells().enumerate().any(is_dash);
    below.len() >= LEAST_ROWS_BELOW_UNITS
        && words().all(|(column, word)| !is_value(word) && cells(column).all(|cell| cell != word))
        && (words().any(|(column, _)| holds_values(column)) || has_dashes && words().count() == 0)
}

/// The first row that fills most of the width of the table.
fn find(rows: &[Record]) -> usize {
    let later = &rows[rows.len() / 2..];
    let median = |measure: fn(Record) -> usize| {
        let mut sizes: Vec<usize> = later.iter().map(|&row| measure(row)).collect();
        sizes.sort_unstable();
        sizes[sizes.len() / 2]
    };
    let (cells, filled) = (median(|row| row.len()), median(|row| row.filled()));
    let start = |row: &Record| row.cells().position(|cell| !cell.is_empty());
    let left = later.iter().filter_map(start).min().unwrap_or(0);
    let has_values = |row: &Record| row.cells().any(is_value);
    let is_marked = |row: &Record| row.cell(0).starts_with('#');
    // NumPy's header opens with `#` too, and stands right above the values.
    let heads = |next: &Record| {
        is_marked(next) == later.iter().all(is_marked)
            && (has_values(next) || !later.iter().any(has_values))
    };
    let spans_table = |&at: &usize| {
        let row = &rows[at];
        // The index that pandas writes has no name.
        let names = row.filled() + usize::from(row.cell(left).is_empty());
        let comment = is_marked(row) && !(row.len() == cells && rows.get(at + 1).is_none_or(heads));
        2 * names > filled && !comment
    };
    let Some(mut at) = (0..rows.len()).find(spans_table) else {
        return 0;
    };
    // Above a narrow table a title is as wide as the header, but an empty line sets it off.
    let gap = (at + 1..rows.len()).find(|&next| rows[next].line > rows[next - 1].line + 1);
    let is_datum = |cell| is_value(cell) || !cell.is_empty() && Missing::default().number(cell);
    if let Some((next, &data)) = gap.and_then(|next| Some((next, rows.get(next + 1)?)))
        && rows[next].filled() >= filled
        && !rows[next].cells().any(is_datum)
        && has_values(&data)
        && !(rows[at..next].iter()).any(|&row| has_values(&row) && alike(row, data))
    {
        return next;
    }
    // Details such as "Site, A", and names of groups of columns, stand above a fuller row of words.
    let fuller = (at + 1..rows.len()).find(|&next| rows[next].filled() > rows[at].filled());
    if let Some(next) = fuller
        && (left + 1..cells).any(|c| rows[at].cell(c).is_empty())
        && !has_values(&rows[next])
        && (rows[at].len() + 1 < cells || rows.get(next + 1).is_some_and(has_values))
        && rows[at..next].iter().all(|row| row.filled() < filled)
    {
        at = next;
    }
    // A row of values is no header: the rows are then wider than the true one, which is an error.
    if at > 0 && has_values(&rows[at]) && rows[at - 1].filled() > 1 && !has_values(&rows[at - 1]) {
        let values = rows[at].cells().filter(|cell| is_value(cell)).count();
        return at - usize::from(2 * values > rows[at].filled() && rows[at - 1].len() < cells);
    }
    at
}

pub(super) fn is_value(cell: &str) -> bool {
    // A column may well be called `inf`.
    let has_digits = cell.contains(char::is_numeric);
    has_digits && (Reading::of(cell) != Reading::Word || stamp::has_date(cell))
}

/// A cell that shows `row` to be data like `next`. Whole numbers do not: pandas numbers columns.
fn as_data<'a>(row: Record<'a>, next: Record) -> Option<&'a str> {
    let telling = |cell: &&str| is_value(cell) && !matches!(Reading::of(cell), Reading::Plain(_));
    let value = row.cells().find(telling)?;
    alike(row, next).then_some(value)
}

/// Whether two rows have their values in the same columns.
fn alike(row: Record, other: Record) -> bool {
    let mut pairs = row.cells().zip(other.cells());
    pairs.all(|(a, b)| a.is_empty() || b.is_empty() || is_value(a) == is_value(b))
}
