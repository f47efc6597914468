//! The zip archive around a workbook.

use std::fs::File;
use std::io::{self, BufReader, Read, Write};

use foldhash::HashMap;
use memchr::memmem;
use quick_xml::events::Event;
use zip::ZipArchive;

use crate::{Error, Result, limits};

/// Parts that only another format has, and what to do with such a file.
const FOREIGN: [(&str, &str); 3] = [
    ("content.xml", "an OpenDocument (ods) file"),
    ("xl/workbook.bin", "a binary Excel (xlsb) workbook"),
    ("Index/Document.iwa", "a Numbers document"),
];

/// What the sheets may hold. Finding either takes a pass of its own over a sheet.
#[derive(Default)]
pub(super) struct Contents {
    pub formulas: bool,
    pub merged_cells: bool,
    /// Whether its writer calculated nothing, and asks the spreadsheet to do so on opening.
    pub uncalculated: bool,
    /// By the name of a table, the row from 0 that it declares to hold its totals.
    pub total_rows: HashMap<String, u32>,
    /// The last bytes seen, since a tag may lie across two writes.
    tail: Vec<u8>,
}

/// Unpacks each part without keeping it. The library holds a cell whole however long it is, and an
/// archive may understate its sizes, so nothing less would do.
pub(super) fn inspect(name: &str, file: &File) -> Result<Contents> {
    let size = file.metadata().map_err(|error| damaged(name, error))?.len();
    let mut archive = ZipArchive::new(BufReader::new(file)).map_err(|e| damaged(name, e))?;
    let has = |part: &str| archive.index_for_name(part).is_some();
    if let Some((_, what)) = FOREIGN.iter().find(|(part, _)| has(part)) {
        let why = format!("this is {what}; save it as .xlsx or .csv");
        return Err(Error::new(name, why));
    }
    let (mut contents, mut left) = (Contents::default(), limits::WORKBOOK.bytes(size));
    for index in 0..archive.len() {
        let mut part = (archive.by_index(index).map_err(|e| damaged(name, e))?).take(left + 1);
        let path = String::from_utf8_lossy(part.get_ref().name_raw()).into_owned();
        if path.ends_with("/workbook.xml") {
            let mark = attributes(&mut part, "calcPr").remove("fullCalcOnLoad");
            contents.uncalculated = matches!(mark.as_deref(), Some("1" | "true"));
        } else if path.contains("/tables/") {
            let totals = total_row(&attributes(&mut part, "table"));
            contents.total_rows.extend(totals);
        }
        let copied = match path.contains("sheet") {
            true => io::copy(&mut part, &mut contents),
            false => io::copy(&mut part, &mut io::sink()),
        };
        copied.map_err(|error| damaged(name, error))?;
        let exceeded = || Error::new(name, limits::WORKBOOK.exceeded());
        left = part.limit().checked_sub(1).ok_or_else(exceeded)?;
    }
    Ok(contents)
}

pub(super) fn damaged(file: &str, why: impl std::fmt::Display) -> Error {
    Error::new(file, format!("cannot be read as an .xlsx workbook: {why}"))
}

/// The attributes of the first element of this name. The library keeps these to itself.
fn attributes(part: impl Read, element: &str) -> HashMap<String, String> {
    let mut xml = quick_xml::Reader::from_reader(BufReader::new(part));
    let mut buffer = Vec::new();
    loop {
        match xml.read_event_into(&mut buffer) {
            Ok(Event::Start(tag) | Event::Empty(tag)) if tag.local_name().as_ref() == element => {
                let pairs = tag.attributes().flatten();
                return (pairs.map(|it| (it.key.as_ref().into(), it.value.into()))).collect();
            }
            Ok(Event::Eof) | Err(_) => return HashMap::default(),
            Ok(_) => buffer.clear(),
        }
    }
}

/// The name and the last row of a table, if that row holds its totals.
fn total_row(table: &HashMap<String, String>) -> Option<(String, u32)> {
    table.get("totalsRowCount").filter(|count| *count != "0")?;
    let last = table.get("ref")?.rsplit(char::is_alphabetic).next()?;
    let last: u32 = last.parse().ok()?;
    Some((table.get("displayName")?.clone(), last.checked_sub(1)?))
}

impl Write for Contents {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        const MERGED: &[u8] = b"mergeCell";
        self.tail.extend_from_slice(bytes);
        self.formulas |= memmem::find(&self.tail, b"f>").is_some();
        self.merged_cells |= memmem::find(&self.tail, MERGED).is_some();
        self.tail
            .drain(..self.tail.len().saturating_sub(MERGED.len()));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
