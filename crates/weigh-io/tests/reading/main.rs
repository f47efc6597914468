//! What each cell is read as. The program's tests save whole files in many ways.

#[cfg(feature = "parquet")]
mod arrow;
mod cells;
mod dates;
mod formats;
mod limits;
mod spellings;
mod times;
mod writing;
#[cfg(feature = "xlsx")]
mod xlsx;

use weigh::logic::{Cell, Table};
use weigh_io::{Loaded, Options, Source, read_table};

/// A file with these cells in its first column.
fn beside_words(cells: &[&str]) -> String {
    let rows: String = cells.iter().map(|cell| format!("{cell}\tw\n")).collect();
    format!("a\tb\n{rows}")
}

fn read_with(text: impl AsRef<[u8]>, options: &Options) -> weigh_io::Result<Loaded> {
    read_table(&Source::bytes("t", text), options, &[])
}

fn read(text: impl AsRef<[u8]>) -> Loaded {
    read_with(text, &Options::default()).unwrap()
}

#[track_caller]
fn refused(text: impl AsRef<[u8]>, words: &[&str]) {
    let message = read_with(text, &Options::default())
        .unwrap_err()
        .to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}

fn column(table: &Table, index: usize) -> Vec<Cell<'_>> {
    (0..table.rows())
        .map(|row| table.cell(row, index))
        .collect()
}

fn names(table: &Table) -> Vec<&str> {
    table
        .columns()
        .iter()
        .map(|column| column.name.as_str())
        .collect()
}
