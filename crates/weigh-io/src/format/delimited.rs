//! CSV and its relatives.

use csv_core::{ReadFieldResult, ReaderBuilder};
use csv_nose::{Quote, Sniffer};
use itertools::Itertools;
use memchr::{memchr_iter, memmem};

use super::{Block, Blocks, Opened, header};
use crate::batch::Batch;
use crate::text::{Passage, Text};
use crate::tuning::{BLOCK_BYTES, SAMPLE_LINES, TITLE_LINES};
use crate::{Error, Format, Header, Options, Result, limits};

const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];

struct Delimited {
    text: Text,
    separator: u8,
    /// Whether the file quotes its texts, as R does, so that a bare `NA` is a missing value.
    quotes_texts: bool,
    quoted: Quoted,
}

/// The parser of quoted cells, which may stop in the middle of one.
#[derive(Default)]
struct Quoted {
    parser: csv_core::Reader,
    /// The cells of the row so far, and where each ends.
    cells: Vec<u8>,
    ends: Vec<usize>,
    used: usize,
    /// The line where the unfinished row starts, if there is one.
    open: Option<u64>,
    /// The cells of the last row, and the line of a row with a stray quote, at which reading stops.
    width: usize,
    stray: Option<u64>,
}

pub(super) fn open(mut text: Text, options: &Options) -> Result<Opened> {
    let live = text.is_live();
    let first_line = match options.header {
        Header::Line(line) => line,
        _ => 1,
    };
    let mut opening = text.opening(|opening| {
        let lines = opening.numbered().filter(|&(line, _)| line >= first_line);
        shows_a_table(lines.map(|(_, line)| line), live)
    })?;
    let announced = announced_separator(&opening.text);
    opening.skip_to(first_line.max(1 + u64::from(announced.is_some())));
    let separator = options.separator.or(announced);
    let separator = separator.unwrap_or_else(|| sniff(&opening.text));
    if !separator.is_ascii() || b"\"\n\r".contains(&separator) {
        let why = "the separator must be an ASCII character, and no quote or line end";
        return Err(Error::new(text.name(), why));
    }
    let quotes_texts = options.missing.is_none() && is_all_quoted(&opening.text, separator);
    let header_ends = opening.line + 1;
    text.unread(opening);
    let (file, mut quoted) = (text.name().to_owned(), Quoted::default());
    quoted.parser = ReaderBuilder::new().delimiter(separator).build();
    let mut rest = Delimited {
        text,
        separator,
        quotes_texts,
        quoted,
    };
    let mut heading = header::read(&file, &mut rest, options.header)?;
    // R's write.table gives its row names no cell in the header.
    let (named, rows) = (heading.names.len(), &heading.rows);
    if quotes_texts
        && heading.line < Some(header_ends)
        && rows.records().all(|row| row.len() == named + 1)
        && rows.records().any(|row| !row.cell(named).is_empty())
    {
        heading.names.insert(0, String::new());
    }
    rest.quoted.width = heading.names.len();
    // A block should hold many rows, however wide they are.
    rest.text.block_bytes = BLOCK_BYTES.max(256 * named.min(limits::COLUMNS));
    let mut opened = Opened::new(Format::Csv, heading, rest);
    (opened.layout.separator, opened.has_nulls) = (Some(separator.into()), quotes_texts);
    Ok(opened)
}

fn is_content(line: &&str) -> bool {
    !line.trim().is_empty() && !line.starts_with("sep=")
}

fn is_title(line: &str) -> bool {
    line.starts_with('#') || !line.trim_end_matches(SEPARATORS).contains(SEPARATORS)
}

/// Whether there are lines enough to find the header. A live pipe is asked for no more than the
/// header and one row: its writer may be waiting for the answer to that row.
fn shows_a_table<'a>(lines: impl Iterator<Item = &'a str>, live: bool) -> bool {
    let lines: Vec<&str> = lines.filter(is_content).take(SAMPLE_LINES).collect();
    match lines[..] {
        [.., a, b] if live && !b.starts_with('#') => {
            let one_column = !a.starts_with('#') && !lines.concat().contains(SEPARATORS);
            !is_title(a) || one_column || lines.len() == SAMPLE_LINES || is_header(a, b)
        }
        _ => lines.len() == SAMPLE_LINES,
    }
}

/// Whether a line that opens with `#` has the cells of the next, as NumPy's header has.
fn is_header(line: &str, next: &str) -> bool {
    line.starts_with('#') && line.matches(SEPARATORS).eq(next.matches(SEPARATORS))
}

/// The separator of a first line `sep=;`, which Excel reads.
fn announced_separator(text: &str) -> Option<u8> {
    match text.lines().next()?.trim_matches('"').as_bytes() {
        [b's', b'e', b'p', b'=', separator, ..] => Some(*separator),
        _ => None,
    }
}

/// csv-nose's choice. It takes milliseconds to start, so it is asked only when there is one to make.
fn sniff(text: &str) -> u8 {
    let sample = below_titles(text);
    let present = SEPARATORS.into_iter().filter(|&c| sample.contains(c));
    let mut usual: Vec<u8> = present.map(|c| c as u8).collect();
    if usual.is_empty() && sample.lines().all(|line| line.trim().contains(' ')) {
        usual = vec![b',', b' '];
    } else if opens_with_lone_name(text) {
        usual.retain(|&mark| mark == b',' || makes_a_table(&sample, mark.into()));
    }
    // Commas stand in names and numbers too, but a tab or a semicolon on every line parts cells.
    for mark in [b'\t', b';'] {
        if usual.contains(&mark) && is_regular(&sample, mark.into()) {
            return mark;
        }
    }
    let sniffed = || {
        let mut sniffer = Sniffer::new();
        sniffer.quote(Quote::Some(b'"'));
        let found = sniffer.sniff_bytes(sample.as_bytes()).ok()?;
        // It would also cut a lone column of times at their colons.
        Some(found.dialect.delimiter).filter(|found| usual.contains(found))
    };
    let chosen = (usual.len() > 1).then(sniffed).flatten();
    chosen.or(usual.first().copied()).unwrap_or(b',')
}

/// Whether the first line has no separator and stands right above the next. It is then a title if
/// the rest is a table. Otherwise it names the one column, whose texts may hold any mark.
fn opens_with_lone_name(text: &str) -> bool {
    let (first, second) = text.lines().next_tuple().unwrap_or_default();
    !first.contains(SEPARATORS) && !first.starts_with('#') && [first, second].iter().all(is_content)
}

/// Whether four in five of the later `lines` have `mark` equally often outside quotes.
fn makes_a_table(lines: &str, mark: char) -> bool {
    let bare: String = lines.split('"').step_by(2).collect();
    let counts = Vec::from_iter(bare.lines().map(|line| line.matches(mark).count()));
    let later = &counts[counts.len() / 2..];
    let mut tally = later.iter().counts().into_iter();
    tally.any(|(&count, lines)| count > 0 && 5 * lines >= 4 * later.len())
}

/// Whether each line has `mark` equally often outside quotes, and at least once.
fn is_regular(lines: &str, mark: char) -> bool {
    let bare = |line: &str| String::from_iter(line.split('"').step_by(2));
    let mut counts = lines.lines().map(|line| bare(line).matches(mark).count());
    matches!(counts.all_equal_value(), Ok(1..))
}

/// The first lines of the table. csv-nose takes the first line that it is shown for the header.
fn below_titles(text: &str) -> String {
    let lines: Vec<&str> = text.lines().take(TITLE_LINES + SAMPLE_LINES).collect();
    let is_words = |line: &str| !is_title(line) && !line.split(SEPARATORS).any(header::is_value);
    let set_off = |&at: &usize| lines[at - 1].trim().is_empty() && is_words(lines[at]);
    let start = (1..lines.len().min(TITLE_LINES)).find(set_off);
    let start = start.or_else(|| lines.iter().position(|line| !is_title(line)));
    let table = lines.into_iter().skip(start.unwrap_or(0));
    table.filter(is_content).join("\n") + "\n"
}

fn is_all_quoted(text: &str, separator: u8) -> bool {
    let line = text.lines().next().unwrap_or_default();
    let between = format!("\"{}\"", char::from(separator));
    let inner = line.strip_prefix('"').and_then(|it| it.strip_suffix('"'));
    inner.is_some_and(|inner| inner.split(&between).all(|name| !name.contains('"')))
}

impl Blocks for Delimited {
    fn next(&mut self) -> Result<Option<Block>> {
        if let Some(line) = self.quoted.stray {
            let why = "a stray quote (\") makes one cell of this line and those after it; remove \
                       it, or double it and quote the cell";
            return Err(self.text.error(line, why));
        }
        let open = self.quoted.open;
        let Some(passage) = self.text.next()? else {
            let unclosed = |line| Err(self.text.error(line, "a quote (\") is never closed"));
            return open.map_or(Ok(None), unclosed);
        };
        let bare_na = self.quotes_texts && memmem::find(passage.text.as_bytes(), b"NA").is_some();
        if open.is_none() && !bare_na && self.separator != b' ' && !passage.text.contains('"') {
            return Ok(Some(Block::Lines(passage, self.separator)));
        }
        let quoted = &mut self.quoted;
        let batch = quoted.split(&passage, self.separator, self.quotes_texts);
        if let Some(line) = quoted.open
            && (quoted.used - quoted.cell_start() > limits::CELL_BYTES
                || quoted.used > limits::ROW_BYTES)
        {
            let limit = limits::CELL_BYTES >> 20;
            let why = format!("a quote (\") is not closed within the limit of {limit} MiB a cell");
            return Err(self.text.error(line, why));
        }
        Ok(Some(Block::Cells(batch)))
    }

    fn encoding(&self) -> Option<&'static str> {
        Some(self.text.encoding())
    }
}

impl Quoted {
    fn cell_start(&self) -> usize {
        self.ends.last().copied().unwrap_or(0)
    }

    fn split(&mut self, passage: &Passage, separator: u8, bare_na: bool) -> Batch {
        let mut batch = Batch::default();
        let mut input = passage.text.as_bytes();
        self.cells.resize(self.used + input.len() + 1, 0);
        // A passage ends with a line, so a row that is still open is inside quotes.
        let mut inside = self.open.is_some();
        let (mut line, mut counted) = (passage.line, input);
        while !input.is_empty() {
            if !inside {
                // The parser takes a quote after padding for an ordinary character.
                input = &input[input.iter().take_while(|&&byte| byte == b' ').count()..];
            }
            if self.open.is_none() {
                if let [b'\n', rest @ ..] = input {
                    input = rest;
                    continue;
                }
                let passed = &counted[..counted.len() - input.len()];
                (line, counted) = (line + memchr_iter(b'\n', passed).count() as u64, input);
                self.open = Some(line);
            }
            let missing = bare_na
                && !inside
                && matches!(input, [b'N', b'A', end, ..] if *end == separator || *end == b'\n');
            let (result, read, written) =
                self.parser.read_field(input, &mut self.cells[self.used..]);
            let written_as = &input[..read];
            (input, inside) = (&input[read..], false);
            self.used += if missing { 0 } else { written };
            if let ReadFieldResult::Field { record_end } = result {
                if self.has_swallowed(written_as, separator) {
                    self.stray = self.open.take();
                    break;
                }
                self.ends.push(self.used);
                if record_end {
                    self.end_row(&mut batch);
                }
            }
        }
        batch
    }

    /// Whether the cell just read, whose last bytes were `written_as` so, is rows that two stray
    /// quotes have joined. It then has a quote in its middle, or each of its lines is a whole row.
    fn has_swallowed(&self, written_as: &[u8], separator: u8) -> bool {
        let cell = &self.cells[self.cell_start()..self.used];
        if !cell.contains(&b'\n') {
            return false;
        }
        let count = |line: &[u8]| memchr_iter(separator, line).count();
        let counts: Vec<usize> = cell.split(|&byte| byte == b'\n').map(count).collect();
        let (in_a_row, inner) = (self.width.saturating_sub(1), &counts[1..counts.len() - 1]);
        // Prose has commas, so it takes more of those to show rows.
        let telling = if b", ".contains(&separator) { 5 } else { 1 };
        let are_rows = counts[0] + self.ends.len() == in_a_row
            && counts[counts.len() - 1] == self.ends.len()
            && inner.iter().all(|&count| count == in_a_row)
            && count(cell) >= telling;
        let before_separator = written_as[..written_as.len() - 1].trim_ascii_end();
        are_rows || !before_separator.ends_with(b"\"")
    }

    fn end_row(&mut self, batch: &mut Batch) {
        // Only ASCII was taken out of the text, so nothing is lost here.
        let (cells, _) = encoding_rs::UTF_8.decode_without_bom_handling(&self.cells[..self.used]);
        let mut start = 0;
        self.width = self.ends.len();
        for end in self.ends.drain(..) {
            batch.push(&cells[start..end]);
            start = end;
        }
        batch.end_row(self.open.take().unwrap_or_default());
        self.used = 0;
    }
}
