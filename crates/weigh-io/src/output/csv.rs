//! CSV that is safe to open in a spreadsheet.

use std::io::{self, Write};

use crate::Decimal;
use crate::cell::number;

/// Writes CSV, a cell at a time, with a buffer of its own.
pub struct CsvWriter<W: Write> {
    writer: csv::Writer<W>,
    cell: Vec<u8>,
}

impl<W: Write> CsvWriter<W> {
    /// A writer with commas between cells and `\n` after rows.
    pub fn new(writer: W) -> Self {
        Self {
            writer: csv::WriterBuilder::new().flexible(true).from_writer(writer),
            cell: Vec::new(),
        }
    }

    /// Writes a text. One that a spreadsheet would run as a formula gets a `'` before it; a number
    /// such as `-1`, or a bare sign, does not.
    pub fn text(&mut self, text: &str) -> io::Result<()> {
        let is_number = |decimal| number::parse(text, decimal).is_some();
        let is_sign = || text.bytes().all(|byte| matches!(byte, b'+' | b'-'));
        let harmless = || is_sign() || is_number(Decimal::Point) || is_number(Decimal::Comma);
        if text.trim_start().starts_with(['=', '+', '-', '@']) && !harmless() {
            return self.writer.write_field(format!("'{text}")).map_err(into_io);
        }
        self.writer.write_field(text).map_err(into_io)
    }

    /// Writes each of these texts.
    pub fn texts(&mut self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> io::Result<()> {
        (texts.into_iter()).try_for_each(|text| self.text(text.as_ref()))
    }

    /// Writes the shortest decimal that reads back as `number`, or an empty cell for NaN.
    pub fn number(&mut self, number: f64) -> io::Result<()> {
        self.cell.clear();
        match number.abs() {
            size if size.is_nan() => {}
            0.0 | 1e-6..1e16 => write!(self.cell, "{number}")?,
            _ => write!(self.cell, "{number:e}")?,
        }
        self.writer.write_field(&self.cell).map_err(into_io)
    }

    /// Ends the row.
    pub fn end_row(&mut self) -> io::Result<()> {
        self.writer.write_record(None::<&[u8]>).map_err(into_io)
    }

    /// Sends on all that was written.
    pub fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }

    /// Flushes, and gives the writer back.
    pub fn into_inner(self) -> io::Result<W> {
        self.writer.into_inner().map_err(|error| error.into_error())
    }
}

/// The library's own conversion hides the kind, and with it a closed pipe.
fn into_io(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}
