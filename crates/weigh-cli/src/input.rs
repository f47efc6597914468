//! The options that say how to read a file, and the account of how it was read.

use clap::ValueEnum;
use weigh::logic::{Kind, Meaning};
use weigh::wording::{Document, dim};
use weigh_io::{
    ColumnSummary, DateOrder, Decimal, Encoding, Format, Header, Options, Role, Summary,
};

use crate::failure::as_option;
use crate::figures::{count, counted};
use crate::limits::SHOWN_NAMES;
use crate::terminal;

// Overrides for what is otherwise guessed. A doc comment here would replace each command's help.
#[derive(clap::Args, Clone, Debug, Default)]
#[group(id = "reading")]
#[command(next_help_heading = "Reading the file (all guessed, if not given)")]
pub struct Flags {
    /// The format, whatever the first bytes suggest
    #[arg(long, value_name = "FORMAT", hide_short_help = true)]
    format: Option<FormatName>,

    /// The text encoding, such as utf-8, windows-1252 or shift_jis
    #[arg(long, value_name = "NAME", value_parser = parse_encoding, hide_short_help = true)]
    encoding: Option<&'static Encoding>,

    /// The character between cells, or `tab` or `space`
    #[arg(long, visible_alias = "delimiter", value_name = "CHAR", value_parser = parse_separator)]
    #[arg(hide_short_help = true)]
    separator: Option<u8>,

    /// The line that names the columns, from 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    #[arg(hide_short_help = true)]
    header_line: Option<u64>,

    /// No line names the columns: call them column1, column2 and so on
    #[arg(long, conflicts_with = "header_line", hide_short_help = true)]
    no_header: bool,

    /// The sheet of a workbook
    #[arg(long, value_name = "NAME", hide_short_help = true)]
    sheet: Option<String>,

    /// The decimal mark
    #[arg(long, value_name = "MARK", hide_short_help = true)]
    decimal: Option<Mark>,

    /// Read 01/02/2024 as the first of February
    #[arg(long, hide_short_help = true)]
    day_first: bool,

    /// Read 01/02/2024 as the second of January
    #[arg(long, conflicts_with = "day_first", hide_short_help = true)]
    month_first: bool,

    /// Read 24/02/01 as the first of February 2024
    #[arg(long, conflicts_with_all = ["day_first", "month_first"], hide_short_help = true)]
    year_first: bool,

    /// What stands for a missing value, in place of the usual words; an empty cell always does
    #[arg(
        long,
        value_name = "WORDS",
        value_delimiter = ',',
        allow_hyphen_values = true
    )]
    #[arg(hide_short_help = true)]
    missing: Option<Vec<String>>,

    /// Columns to read as numbers
    #[arg(
        long,
        value_name = "COLS",
        value_delimiter = ',',
        hide_short_help = true
    )]
    numeric: Vec<String>,

    /// Columns to read as categories, though they look like numbers
    #[arg(
        long,
        value_name = "COLS",
        value_delimiter = ',',
        hide_short_help = true
    )]
    categorical: Vec<String>,

    /// Columns to read as free text, for their words
    #[arg(
        long,
        value_name = "COLS",
        value_delimiter = ',',
        hide_short_help = true
    )]
    text: Vec<String>,

    /// Labels and categories that differ only in case or leading zeros are different values
    #[arg(long, hide_short_help = true)]
    keep_case: bool,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum FormatName {
    #[value(alias = "tsv")]
    Csv,
    Jsonl,
    Arff,
    Xlsx,
    Parquet,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Mark {
    #[value(alias = ".")]
    Point,
    #[value(alias = ",")]
    Comma,
}

fn parse_encoding(name: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(name.as_bytes())
        .ok_or("give a name such as utf-8, utf-16le, latin1, windows-1250 or shift_jis")
}

fn parse_separator(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        b"space" => Ok(b' '),
        &[byte] if !b"\"\r\n".contains(&byte) => Ok(byte),
        _ => Err("give one ASCII character other than a quote, or `tab` or `space`"),
    }
}

impl Flags {
    /// The flags as the reader takes them.
    pub fn options(&self) -> Options {
        Options {
            format: self.format.map(|name| match name {
                FormatName::Csv => Format::Csv,
                FormatName::Jsonl => Format::Jsonl,
                FormatName::Arff => Format::Arff,
                FormatName::Xlsx => Format::Xlsx,
                FormatName::Parquet => Format::Parquet,
            }),
            encoding: self.encoding,
            separator: self.separator,
            header: match self.header_line {
                Some(line) => Header::Line(line),
                None if self.no_header => Header::Absent,
                None => Header::Guess,
            },
            sheet: self.sheet.clone(),
            decimal: self.decimal.map(|mark| match mark {
                Mark::Point => Decimal::Point,
                Mark::Comma => Decimal::Comma,
            }),
            dates: (self.day_first.then_some(DateOrder::DayFirst))
                .or(self.month_first.then_some(DateOrder::MonthFirst))
                .or(self.year_first.then_some(DateOrder::YearFirst)),
            missing: self.missing.clone(),
            numeric: self.numeric.clone(),
            categorical: self.categorical.clone(),
            text: self.text.clone(),
            keep_case: self.keep_case,
        }
    }
}

/// How a file was read, a sentence a line. For JSON, serialize the summary itself.
pub fn describe(summary: &Summary) -> Vec<String> {
    let used = || {
        summary
            .columns
            .iter()
            .filter(|column| column.role == Role::Used)
    };
    let word = |column: &ColumnSummary| match (column.time, column.kind?) {
        (Some(Meaning::Time), _) => Some("date"),
        (Some(Meaning::TimeOfDay), _) => Some("time"),
        (Some(_), _) => Some("duration"),
        (None, Kind::Numeric) => Some("numeric"),
        (None, Kind::Categorical) => Some("text"),
    };
    let kinds = ["numeric", "text", "date", "time", "duration"].into_iter();
    let mut contents: Vec<String> = kinds
        .map(|kind| {
            (
                used().filter(|column| word(column) == Some(kind)).count(),
                kind,
            )
        })
        .filter(|&(columns, _)| columns > 0)
        .map(|(columns, kind)| counted(columns, &format!("{kind} column")))
        .collect();
    let missing: usize = used().filter_map(|column| column.missing).sum();
    contents.extend((missing > 0).then(|| counted(missing, "missing cell")));

    let mut first = format!(
        "Read {} from {}",
        counted(summary.rows, "row"),
        summary.file
    );
    let habits = habits(summary);
    if !habits.is_empty() {
        first += &format!(" ({})", habits.join(", "));
    }
    if !contents.is_empty() {
        first += &format!(": {}", contents.join(", "));
    }
    let mut lines = vec![first + "."];
    lines.extend(left_out(summary));
    lines.extend(
        summary
            .notes
            .iter()
            .map(|note| format!("Note: {}.", note.worded(as_option))),
    );
    lines
}

/// Starts a `document` with how its file was read.
pub fn tell(summary: &Summary, document: &mut Document) {
    document.heading("The data");
    document.lines(describe(summary).iter().map(dim));
}

/// Tells the notes alone, on standard error, for a command whose output is data.
pub fn tell_notes(summary: &Summary) {
    for note in &summary.notes {
        terminal::note(note.worded(as_option));
    }
}

/// The ways in which the file is not plain CSV.
fn habits(summary: &Summary) -> Vec<String> {
    let layout = &summary.layout;
    let format = match (layout.format, layout.separator) {
        (Format::Csv, Some(',') | None) => None,
        (Format::Csv, Some(';')) => Some("semicolons".into()),
        (Format::Csv, Some('\t')) => Some("tabs".into()),
        (Format::Csv, Some(other)) => Some(format!("separator {other:?}")),
        (Format::Jsonl, _) => Some("JSON Lines".into()),
        (Format::Arff, _) => Some("ARFF".into()),
        (Format::Parquet, _) => Some("Parquet".into()),
        (Format::Arrow, _) => None,
        (Format::Xlsx, _) => layout.sheet.as_ref().map(|name| format!("sheet {name:?}")),
    };
    let habits = [
        layout.gzip.then(|| "gzip".into()),
        format,
        layout
            .encoding
            .filter(|&name| name != "UTF-8")
            .map(String::from),
        layout
            .header_line
            .filter(|&line| line > 1)
            .map(|line| format!("header on line {line}")),
        (summary.decimal == Some(Decimal::Comma)).then(|| "decimal commas".into()),
        summary.dates.map(|order| order.words().into()),
    ];
    habits.into_iter().flatten().collect()
}

fn left_out(summary: &Summary) -> Option<String> {
    let reasons = [
        (Role::Ignored, "as asked"),
        (Role::Index, "an unnamed index"),
        (Role::Empty, "no values"),
    ];
    let columns = reasons.into_iter().filter_map(|(role, why)| {
        let columns = summary.columns.iter().filter(|column| column.role == role);
        let names: Vec<&str> = columns.map(|column| column.name.as_str()).collect();
        let shown = names.get(..SHOWN_NAMES).unwrap_or(&names).join(", ");
        match names.len() {
            0 => None,
            1..=SHOWN_NAMES => Some(format!("{shown} ({why})")),
            all => Some(format!(
                "{shown} and {} more ({why})",
                count(all - SHOWN_NAMES)
            )),
        }
    });
    let rows = (summary.empty_rows > 0).then(|| counted(summary.empty_rows, "empty row"));
    let parts: Vec<String> = columns.chain(rows).collect();
    (!parts.is_empty()).then(|| format!("Ignored: {}.", parts.join("; ")))
}
