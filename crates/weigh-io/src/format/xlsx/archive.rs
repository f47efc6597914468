//! The zip archive around a workbook.

use std::fs::File;
use std::io::{self, BufReader, Read, Write};

use memchr::memmem;
use zip::ZipArchive;

use crate::limits;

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
    /// The last bytes seen, since a tag may lie across two writes.
    tail: Vec<u8>,
}

/// Unpacks each part without keeping it. The library holds a cell whole however long it is, and an
/// archive may understate its sizes, so nothing less would do.
pub(super) fn inspect(file: &File) -> Result<Contents, String> {
    let unreadable =
        |why: &dyn std::fmt::Display| format!("cannot be read as an .xlsx workbook: {why}");
    let size = file.metadata().map_err(|error| unreadable(&error))?.len();
    let mut archive = ZipArchive::new(BufReader::new(file)).map_err(|error| unreadable(&error))?;
    let has = |part: &str| archive.index_for_name(part).is_some();
    if let Some((_, what)) = FOREIGN.iter().find(|(part, _)| has(part)) {
        return Err(format!("this is {what}; save it as .xlsx or .csv"));
    }
    let (mut contents, mut left) = (Contents::default(), limits::unpacked(size));
    for index in 0..archive.len() {
        let part = archive
            .by_index(index)
            .map_err(|error| unreadable(&error))?;
        let is_sheet = memmem::find(part.name_raw(), b"sheet").is_some();
        let sink: &mut dyn Write = if is_sheet {
            &mut contents
        } else {
            &mut io::sink()
        };
        let bytes = io::copy(&mut part.take(left + 1), sink).map_err(|error| unreadable(&error))?;
        left = left
            .checked_sub(bytes)
            .ok_or_else(limits::too_well_packed)?;
    }
    Ok(contents)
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
