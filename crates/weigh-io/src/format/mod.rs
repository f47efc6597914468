//! Each format, as a header and blocks of rows.

mod arff;
mod delimited;
mod header;
mod jsonl;
#[cfg(feature = "parquet")]
mod parquet;
#[cfg(feature = "arrow")]
pub(crate) mod typed;
#[cfg(feature = "xlsx")]
mod xlsx;

use weigh::remedy::Message;

use crate::batch::Batch;
use crate::cell::Declared;
use crate::source::Origin;
use crate::text::{Lines, Passage, Text};
use crate::tuning::BLOCK_BYTES;
use crate::{Error, Format, Layout, Options, Result, Source, limits};

/// The first bytes of formats that are not read, and what to do with such a file.
const UNREAD: [(&[u8], &str); 12] = [
    (
        b"\xd0\xcf\x11\xe0",
        "an old or encrypted Excel file (xls); save it as .xlsx or .csv",
    ),
    (b"\xfd7zXZ\0", "compressed with xz; unpack it, or use gzip"),
    (b"BZh91AY", "compressed with bzip2; unpack it, or use gzip"),
    (
        b"\x28\xb5\x2f\xfd",
        "compressed with zstd; unpack it, or use gzip",
    ),
    (b"7z\xbc\xaf", "a 7z archive; unpack it"),
    (b"ARROW1", "an Arrow (Feather) file; save it as Parquet"),
    (b"Obj\x01", "an Avro file; save it as Parquet"),
    (b"\x89HDF", "an HDF5 file; save the table as Parquet or CSV"),
    (
        b"SQLite format",
        "an SQLite database; export the table as CSV",
    ),
    (b"$FL2", "an SPSS file; export it as CSV"),
    (b"<stata_dta>", "a Stata file; export it as CSV"),
    (b"%PDF-", "a PDF document; export the table as CSV"),
];

/// Some rows. Splitting them into cells is left to the thread that will use them, where it can be.
pub(crate) enum Block {
    Lines(Passage, u8),
    Cells(Batch),
}

impl Block {
    pub fn into_batch(self) -> Batch {
        match self {
            Self::Lines(passage, separator) => Batch::split(passage, separator),
            Self::Cells(batch) => batch,
        }
    }
}

/// The rows of a file after its header.
pub(crate) trait Blocks: Send {
    /// The next block, which may have no rows. On a live pipe, the rows that have arrived.
    fn next(&mut self) -> Result<Option<Block>>;

    /// The encoding of the text so far.
    fn encoding(&self) -> Option<&'static str> {
        None
    }

    /// What the user should know about the rows so far.
    fn note(&self) -> Option<String> {
        None
    }
}

/// What the header of a file says.
#[derive(Default)]
pub(crate) struct Heading {
    /// The names as written. Some may be padded, empty, or the same.
    pub names: Vec<String>,
    /// What the file declares, for as many columns as it does.
    pub declared: Vec<Option<Declared>>,
    /// The time zones that it declares, likewise.
    pub zones: Vec<Option<String>>,
    /// The line that has the names.
    pub line: Option<u64>,
    /// The rows that were read with the header.
    pub rows: Batch,
    /// What the user should know about the header.
    pub notes: Vec<Message>,
}

/// A file whose header has been read.
pub(crate) struct Opened {
    pub layout: Layout,
    pub heading: Heading,
    /// Whether missing values are written in a way of their own, so that `NA` is a name.
    pub has_nulls: bool,
    pub rest: Box<dyn Blocks>,
    /// The same rows by column, where they have types.
    #[cfg(feature = "arrow")]
    pub typed: Option<std::sync::Arc<dyn typed::Typed>>,
    pub live: bool,
}

impl Opened {
    fn new(format: Format, heading: Heading, rest: impl Blocks + 'static) -> Self {
        let mut layout = Layout::default();
        (layout.format, layout.header_line) = (format, heading.line);
        Self {
            layout,
            heading,
            has_nulls: !matches!(format, Format::Csv | Format::Xlsx),
            rest: Box::new(rest),
            #[cfg(feature = "arrow")]
            typed: None,
            live: false,
        }
    }
}

/// Opens `source` in the format that its first bytes show, whatever its name.
pub(crate) fn open(source: &Source, options: &Options) -> Result<Opened> {
    match &source.origin {
        #[cfg(feature = "arrow")]
        Origin::Arrow(batches) => return typed::open_batches(source.name(), batches),
        Origin::Path(path) if cfg!(feature = "parquet") && path.is_dir() => {
            #[cfg(feature = "parquet")]
            return parquet::open_folder(source.name(), path);
        }
        _ => {}
    }
    let bytes = source.open()?;
    let (gzip, live) = (bytes.gzip, bytes.live);
    let refuse = |why: &str| Err(Error::new(source.name(), why));
    let mut opened = match (options.format, bytes.reader.buffer()) {
        (Some(Format::Xlsx), _) | (None, [b'P', b'K', 3, 4, ..]) => cfg_select! {
            feature = "xlsx" => xlsx::open(bytes, options),
            _ => refuse("this build reads no workbooks: it lacks the feature `xlsx`"),
        },
        (Some(Format::Parquet), _) | (None, [b'P', b'A', b'R', b'1', 0..0x20, ..]) => cfg_select! {
            feature = "parquet" => parquet::open(bytes),
            _ => refuse("this build reads no Parquet: it lacks the feature `parquet`"),
        },
        (None, first) if let Some((_, what)) = UNREAD.iter().find(|it| first.starts_with(it.0)) => {
            refuse(&format!("this is {what}"))
        }
        _ => open_text(Text::new(bytes, options), source, options),
    }?;
    if opened.heading.names.len() > limits::COLUMNS {
        return Err(too_wide(source.name()));
    }
    (opened.layout.gzip, opened.live) = (gzip, live);
    Ok(opened)
}

fn open_text(mut text: Text, source: &Source, options: &Options) -> Result<Opened> {
    // ARFF files open with any number of comments.
    fn first_line(passage: &Passage) -> Option<&str> {
        let mut lines = passage.text.lines().map(str::trim);
        lines.find(|line| !line.is_empty() && !line.starts_with('%'))
    }
    let opening = text.opening(|opening| first_line(opening).is_some())?;
    if opening.text.trim().is_empty() {
        return Err(Error::new(text.name(), "it is empty, so there are no rows"));
    }
    let line = first_line(&opening).unwrap_or_default();
    let format = match options.format {
        None if arff::opens_with(line) => Some(Format::Arff),
        None if jsonl::opens_with(line) => Some(Format::Jsonl),
        stated => stated,
    };
    text.unread(opening);
    match format {
        Some(Format::Arff) => arff::open(text),
        Some(Format::Jsonl) => jsonl::open(text, source, options),
        _ => delimited::open(text, options),
    }
}

/// The rows that `parse` makes of the lines at hand. Those before a bad line go out before its
/// error does.
fn block_of_lines(
    lines: &mut Lines,
    mut parse: impl FnMut(u64, &str, &mut Batch) -> std::result::Result<(), String>,
) -> Result<Option<Block>> {
    let mut batch = Batch::default();
    loop {
        let number = lines.line() + 1;
        let Some(line) = lines.next_line()? else {
            return Ok(None);
        };
        let (line, length) = (line.trim(), line.len());
        if !line.is_empty()
            && let Err(why) = parse(number, line, &mut batch)
        {
            if batch.len() == 0 {
                return Err(lines.text.error(number, why));
            }
            lines.unread(length);
            break;
        }
        // A sparse row is far longer as cells than as text.
        if lines.is_drained() || batch.bytes() > 8 * BLOCK_BYTES {
            break;
        }
    }
    Ok(Some(Block::Cells(batch)))
}

fn too_wide(file: &str) -> Error {
    let why = format!("more columns than the limit of {}", limits::COLUMNS);
    Error::new(file, why)
}
