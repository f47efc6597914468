//! The library's errors as Python's exceptions, and its remedies as arguments.

use std::error::Error;
use std::fmt::Display;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use weigh::remedy::Value;
use weigh_io::Fault;

pub type Result<T> = std::result::Result<T, Failure>;

/// An exception. `?` makes an `OSError` of a failure of the system, and a `ValueError` of any other
/// of the library's errors.
#[derive(Debug)]
pub struct Failure(PyErr);

impl<E: Error + 'static> From<E> for Failure {
    fn from(error: E) -> Self {
        let error = match Box::<dyn Error>::from(error).downcast::<PyErr>() {
            Ok(raised) => return Self(*raised),
            Err(error) => error,
        };
        let message = weigh_io::message_of(&*error).worded(as_argument);
        match error.downcast_ref().map(|it: &weigh_io::Error| it.fault) {
            Some(Fault::System(kind)) => Self(std::io::Error::new(kind, message).into()),
            _ => invalid(message),
        }
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}

/// A `ValueError`.
pub fn invalid(why: impl Display) -> Failure {
    Failure(PyValueError::new_err(why.to_string()))
}

/// A remedy's setting as an argument in Python: `independent=True`, or `keep=["id"]`.
pub fn as_argument(setting: &str, value: &Value) -> String {
    match value {
        Value::On => format!("{setting}=True"),
        Value::Unknown => format!("{setting}=…"),
        Value::Text(text) => format!("{setting}={text:?}"),
        Value::Item(text) => format!("{setting}=[{text:?}]"),
    }
}
