//! Why a command ended without a result, and the exit code that says so.

use std::error::Error;
use std::fmt::Display;
use std::io;
use std::process::ExitCode;

use weigh::remedy::Message;
use weigh_io::Fault;

use crate::terminal::{self, as_option};

/// A command's failure. `?` turns any error into a failure of the data, with that error's message
/// and remedies.
#[derive(Debug)]
pub struct Failure(Cause, Message);

/// Each is also the program's exit code.
#[derive(Debug, PartialEq)]
enum Cause {
    /// The reader of standard output has seen enough, which is nobody's fault.
    ClosedPipe = 0,
    Data = 1,
    Usage = 2,
    /// The command worked, and found that a model has broken its promise.
    Broken = 3,
}

impl Failure {
    /// The input is at fault.
    pub fn data(message: impl Display) -> Self {
        Self(Cause::Data, Message::new(message))
    }

    /// The arguments are at fault.
    pub fn usage(message: impl Display) -> Self {
        Self(Cause::Usage, Message::new(message))
    }

    /// A model has broken its promise.
    pub fn broken(message: impl Display) -> Self {
        Self(Cause::Broken, Message::new(message))
    }

    /// Puts a place, such as a file's name, before the message.
    pub fn at(self, place: impl Display) -> Self {
        Self(self.0, self.1.at(place))
    }

    /// What is left of a failure to print. A reader that has seen enough is no reason to stop.
    pub fn unless_closed_pipe(self) -> Result<(), Self> {
        (self.0 == Cause::ClosedPipe).then_some(()).ok_or(self)
    }

    /// Tells the user and gives the exit code.
    pub fn report(self) -> ExitCode {
        if self.0 != Cause::ClosedPipe {
            terminal::error(self.1.worded(as_option));
        }
        ExitCode::from(self.0 as u8)
    }
}

impl<E: Error + 'static> From<E> for Failure {
    fn from(error: E) -> Self {
        let error: &(dyn Error + 'static) = &error;
        let system = error.downcast_ref().map(io::Error::kind).map(Fault::System);
        let fault = error.downcast_ref().map(|it: &weigh_io::Error| it.fault);
        let cause = match fault.or(system) {
            Some(Fault::System(io::ErrorKind::BrokenPipe)) => Cause::ClosedPipe,
            Some(Fault::Settings) => Cause::Usage,
            _ => Cause::Data,
        };
        Self(cause, weigh_io::message_of(error))
    }
}

/// Makes a failure of an error, with the name of the `file` that it is about.
pub fn in_file<E: Into<Failure>>(file: impl Display) -> impl FnOnce(E) -> Failure {
    move |error| error.into().at(file)
}
