//! The options that say how to read a file, and the account of how it was read.

use clap::ValueEnum;
use itertools::Itertools;
use weigh::logic::{Kind, Meaning};
use weigh::wording::{Document, dim};
use weigh_io::{
    ColumnSummary, DateOrder, Decimal, Encoding, Format, Header, Options, Role, Summary,
};

use crate::figures::{count, counted};
use crate::limits::SHOWN_NAMES;
use crate::terminal::as_option;

const HEADING: &str = "Reading the file (all guessed, if not given)";

/// Keeps these options out of the short help.
fn hide(option: clap::Arg) -> clap::Arg {
    let is_ours = option.get_help_heading() == Some(HEADING);
    option.hide_short_help(is_ours)
}

// Overrides for what is otherwise guessed. A doc comment here would replace each command's help.
#[derive(clap::Args, Clone, Debug, Default)]
#[group(id = "reading")]
#[command(next_help_heading = HEADING, mut_args = hide)]
pub struct Flags {
    /// The format, whatever the first bytes suggest
    #[arg(long, value_name = "FORMAT")]
    format: Option<FormatName>,

    /// The text encoding, such as utf-8, windows-1252 or shift_jis
    #[arg(long, value_name = "NAME", value_parser = parse_encoding)]
    encoding: Option<&'static Encoding>,

    /// The character between cells, or `tab` or `space`
    #[arg(long, visible_alias = "delimiter", value_name = "CHAR", value_parser = parse_separator)]
    separator: Option<u8>,

    /// The line that names the columns, from 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    header_line: Option<u64>,

    /// No line names the columns: call them column1, column2 and so on
    #[arg(long, conflicts_with = "header_line")]
    no_header: bool,

    /// The sheet of a workbook
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,

    /// The decimal mark
    #[arg(long, value_name = "MARK")]
    decimal: Option<Mark>,

    /// Read 01/02/2024 as the first of February
    #[arg(long)]
    day_first: bool,

    /// Read 01/02/2024 as the second of January
    #[arg(long, conflicts_with = "day_first")]
    month_first: bool,

    /// Read 24/02/01 as the first of February 2024
    #[arg(long, conflicts_with_all = ["day_first", "month_first"])]
    year_first: bool,

    /// What stands for a missing value, in place of the usual words; an empty cell always does
    #[arg(long, value_name = "WORDS", value_delimiter = ',')]
    #[arg(allow_hyphen_values = true)]
    pub missing: Option<Vec<String>>,

    /// Columns to read as numbers
    #[arg(long, value_name = "COLS", value_delimiter = ',')]
    numeric: Vec<String>,

    /// Columns to read as categories, though they look like numbers
    #[arg(long, value_name = "COLS", value_delimiter = ',')]
    categorical: Vec<String>,

    /// Columns to read as free text, for their words
    #[arg(long, value_name = "COLS", value_delimiter = ',')]
    text: Vec<String>,

    /// Labels and categories that differ only in case or leading zeros are different values
    #[arg(long)]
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
    let used = || summary.columns.iter().filter(|it| it.role == Role::Used);
    let kind = |column: &ColumnSummary| match (column.time, column.kind?) {
        (None, Kind::Numeric) => Some((0, "numeric column")),
        (None, Kind::Categorical) => Some((1, "text column")),
        (Some(Meaning::Time), _) => Some((2, "date column")),
        (Some(Meaning::TimeOfDay), _) => Some((3, "time column")),
        (Some(_), _) => Some((4, "duration column")),
    };
    let kinds = used().filter_map(kind).sorted().dedup_with_count();
    let missing: usize = used().filter_map(|column| column.missing).sum();
    let contents = (kinds.map(|(columns, (_, noun))| counted(columns, noun)))
        .chain((missing > 0).then(|| counted(missing, "missing cell")))
        .join(", ");

    let (rows, habits) = (counted(summary.rows, "row"), habits(summary));
    let mut first = format!("Read {rows} from {}", summary.file);
    first.extend((!habits.is_empty()).then(|| format!(" ({habits})")));
    first.extend((!contents.is_empty()).then(|| format!(": {contents}")));
    let notes = (summary.notes.iter()).map(|note| format!("Note: {}.", note.worded(as_option)));
    ([first + "."]
        .into_iter()
        .chain(left_out(summary))
        .chain(notes))
    .collect()
}

/// A document that starts with how its file was read.
pub fn document(summary: &Summary) -> Document {
    let mut document = Document::default();
    document.heading("The data");
    document.lines(describe(summary).iter().map(dim));
    document
}

/// The ways in which the file is not plain CSV.
fn habits(summary: &Summary) -> String {
    let layout = &summary.layout;
    let format = match (layout.format, layout.separator) {
        (Format::Csv, Some(',') | None) | (Format::Arrow, _) => None,
        (Format::Csv, Some(';')) => Some("semicolons".into()),
        (Format::Csv, Some('\t')) => Some("tabs".into()),
        (Format::Csv, Some(other)) => Some(format!("separator {other:?}")),
        (Format::Jsonl, _) => Some("JSON Lines".into()),
        (Format::Arff, _) => Some("ARFF".into()),
        (Format::Parquet, _) => Some("Parquet".into()),
        (Format::Xlsx, _) => layout.sheet.as_ref().map(|name| format!("sheet {name:?}")),
    };
    let encoding = layout.encoding.filter(|&name| name != "UTF-8");
    let header_line = layout.header_line.filter(|&line| line > 1);
    let habits = [
        layout.gzip.then(|| "gzip".into()),
        format,
        encoding.map(String::from),
        header_line.map(|line| format!("header on line {line}")),
        (summary.decimal == Some(Decimal::Comma)).then(|| "decimal commas".into()),
        summary.dates.map(|order| order.words().into()),
    ];
    habits.into_iter().flatten().join(", ")
}

fn left_out(summary: &Summary) -> Option<String> {
    let reasons = [
        (Role::Ignored, "as asked"),
        (Role::Index, "an unnamed index"),
        (Role::Empty, "no values"),
    ];
    let columns = reasons.into_iter().filter_map(|(role, why)| {
        let columns = summary.columns.iter().filter(|column| column.role == role);
        let mut names = columns.map(|column| &column.name).peekable();
        names.peek()?;
        let shown = names.by_ref().take(SHOWN_NAMES).join(", ");
        Some(match names.count() {
            0 => format!("{shown} ({why})"),
            more => format!("{shown} and {} more ({why})", count(more)),
        })
    });
    let rows = (summary.empty_rows > 0).then(|| counted(summary.empty_rows, "empty row"));
    let parts = columns.chain(rows).join("; ");
    (!parts.is_empty()).then(|| format!("Ignored: {parts}."))
}
