//! Why a command ended without a result, and the exit code that says so.

use std::error::Error;
use std::fmt::Display;
use std::io;
use std::process::ExitCode;

use weigh::remedy::{Message, Value};

use crate::terminal;

/// A command's failure. `?` turns any error into a failure of the data, with that error's message
/// and remedies.
#[derive(Debug)]
pub struct Failure {
    message: Message,
    cause: Cause,
}

#[derive(Debug)]
enum Cause {
    /// The reader of standard output has seen enough, which is nobody's fault.
    ClosedPipe,
    Data,
    Usage,
    /// The command worked, and found that a model has broken its promise.
    Broken,
}

impl Failure {
    /// The input is at fault: exit 1.
    pub fn data(message: impl Display) -> Self {
        Self {
            message: Message::new(message),
            cause: Cause::Data,
        }
    }

    /// The arguments are at fault: exit 2.
    pub fn usage(message: impl Display) -> Self {
        Self {
            message: Message::new(message),
            cause: Cause::Usage,
        }
    }

    /// A model has broken its promise: exit 3.
    pub fn broken(message: impl Display) -> Self {
        Self {
            cause: Cause::Broken,
            ..Self::data(message)
        }
    }

    /// Puts a place, such as a file's name, before the message.
    pub fn at(self, place: impl Display) -> Self {
        Self {
            message: self.message.at(place),
            ..self
        }
    }

    /// What is left of a failure to print. A reader that has seen enough is no reason to stop.
    pub fn unless_closed_pipe(self) -> Result<(), Self> {
        match self.cause {
            Cause::ClosedPipe => Ok(()),
            _ => Err(self),
        }
    }

    /// Tells the user and gives the exit code.
    pub fn report(self) -> ExitCode {
        let code = match self.cause {
            Cause::ClosedPipe => return ExitCode::SUCCESS,
            Cause::Data => 1,
            Cause::Usage => 2,
            Cause::Broken => 3,
        };
        terminal::error(self.message.worded(as_option));
        ExitCode::from(code)
    }
}

impl<E: Error + 'static> From<E> for Failure {
    fn from(error: E) -> Self {
        let error: &(dyn Error + 'static) = &error;
        let kind = match error.downcast_ref::<weigh_io::Error>() {
            Some(error) => error.io_kind(),
            None => error.downcast_ref().map(io::Error::kind),
        };
        Self {
            message: weigh_io::message_of(error),
            cause: match kind {
                Some(io::ErrorKind::BrokenPipe) => Cause::ClosedPipe,
                _ if error
                    .downcast_ref()
                    .is_some_and(weigh_io::Error::is_of_settings) =>
                {
                    Cause::Usage
                }
                _ => Cause::Data,
            },
        }
    }
}

/// A remedy's setting as an option of the program: `--day-first`, or `--keep "late payments"`.
pub fn as_option(setting: &str, value: &Value) -> String {
    let option = format!("--{}", setting.replace('_', "-"));
    let is_plain = |letter: char| letter.is_alphanumeric() || "_-.,=/:".contains(letter);
    match value {
        Value::On | Value::Unknown => option,
        Value::Text(text) | Value::Item(text) if !text.is_empty() && text.chars().all(is_plain) => {
            format!("{option} {text}")
        }
        Value::Text(text) | Value::Item(text) => format!("{option} {text:?}"),
    }
}
