//! What went wrong, and where.

use std::fmt::{self, Display};
use std::io;

use itertools::Itertools;
use serde::Serialize;
use weigh::remedy::{Message, Remedy, Value};

/// The result of reading or writing a file.
pub type Result<T> = std::result::Result<T, Error>;

/// A row as the user sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Place {
    /// The number of the row among the rows of data, from 1.
    pub row: usize,
    /// The line that an editor or a spreadsheet shows it on. Parquet has none.
    pub line: Option<u64>,
}

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "row {}", self.row)?;
        self.line.map_or(Ok(()), |line| write!(f, " (line {line})"))
    }
}

/// What is to blame for an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// What the file holds.
    Contents,
    /// What was asked.
    Settings,
    /// The system, which reported this.
    System(io::ErrorKind),
}

/// Why a file cannot be used. It prints as the file, the row, the column, and what to do.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.placed())]
pub struct Error {
    place: String,
    message: Message,
    /// What is to blame.
    pub fault: Fault,
}

impl Error {
    pub(crate) fn new(file: &str, message: impl Display) -> Self {
        Self::told(file, Message::new(message))
    }

    pub(crate) fn told(file: &str, message: Message) -> Self {
        Self {
            place: file.into(),
            message,
            fault: Fault::Contents,
        }
    }

    /// The same error with one more remedy.
    pub fn with(mut self, remedy: Remedy) -> Self {
        self.message = self.message.with(remedy);
        self
    }

    pub(crate) fn io(file: &str, error: io::Error) -> Self {
        let message = match error.kind() {
            io::ErrorKind::NotFound => "there is no such file or folder".into(),
            io::ErrorKind::IsADirectory => "this is a folder, not a file".into(),
            io::ErrorKind::UnexpectedEof => "the file is cut short".into(),
            _ => error.to_string(),
        };
        Self::new(file, message).blaming(Fault::System(error.kind()))
    }

    pub(crate) fn at(mut self, place: impl Display) -> Self {
        self.place = format!("{}, {place}", self.place);
        self
    }

    pub(crate) fn on_line(self, line: u64) -> Self {
        self.at(format_args!("line {line}"))
    }

    pub(crate) fn in_column(self, name: &str) -> Self {
        self.at(format_args!("column {}", quoted(name)))
    }

    pub(crate) fn blaming(self, fault: Fault) -> Self {
        Self { fault, ..self }
    }

    /// The message after its place, if it has one.
    fn placed(&self) -> Message {
        match self.place.as_str() {
            "" => self.message.clone(),
            place => self.message.clone().at(place),
        }
    }
}

/// What any of weigh's errors says, with its remedies for a front end to word.
pub fn message_of(error: &(dyn std::error::Error + 'static)) -> Message {
    if let Some(error) = error.downcast_ref::<Error>() {
        return error.placed();
    }
    let message = error.downcast_ref::<Message>().cloned();
    message.unwrap_or_else(|| Message::new(error))
}

/// The advice to turn `setting` on.
pub(crate) fn switch(setting: &'static str, purpose: &str) -> Remedy {
    Remedy::new(setting, Value::On, purpose)
}

/// The advice to give `setting` a value that only the user knows.
pub(crate) fn setting(setting: &'static str, purpose: &str) -> Remedy {
    Remedy::new(setting, Value::Unknown, purpose)
}

/// The advice to add `item` to the list that `setting` takes.
pub(crate) fn listing(setting: &'static str, item: &str, purpose: &str) -> Remedy {
    Remedy::new(setting, Value::Item(item.into()), purpose)
}

/// The advice to declare that `text` stands for a missing value.
pub(crate) fn if_missing(text: &str) -> Remedy {
    listing("missing", text, "if it stands for a missing value")
}

/// The advice to set `setting` to `value`.
pub(crate) fn choice(setting: &'static str, value: impl Display, purpose: &str) -> Remedy {
    Remedy::new(setting, Value::Text(value.to_string()), purpose)
}

/// A user's text within a message: in quotes, on one line, and cut if it is long.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{:?}", format!("{}…", &text[..end])),
        None => format!("{text:?}"),
    }
}

/// A note that says `what` of the column of this `name`.
pub(crate) fn of_column(name: &str, what: impl Display) -> Message {
    Message::new(format!("column {} {what}", quoted(name)))
}

/// The first few of `items`, and how many more there are.
pub(crate) fn some_of(items: impl ExactSizeIterator<Item = String>, most: usize) -> String {
    let more = items.len().saturating_sub(most);
    let shown = items.take(most).join(", ");
    match more {
        0 => shown,
        _ => format!("{shown} and {more} more"),
    }
}

/// The first few of a user's `texts`, in quotes, and how many more there are.
pub(crate) fn some_quoted(texts: &[impl AsRef<str>], most: usize) -> String {
    some_of(texts.iter().map(|text| quoted(text.as_ref())), most)
}
