//! The rule of a sequence.

use pyo3::prelude::*;
use weigh::sequence::{BigInt, Number, Settings, Terms, explain};

use crate::work::{self, invalid, json};

#[derive(FromPyObject)]
pub enum Given {
    Text(String),
    Terms(Vec<Option<Term>>),
}

#[derive(FromPyObject)]
pub enum Term {
    /// A fraction or a decimal.
    Text(String),
    /// Two's complement, the lowest byte first. Python refuses to write a long integer as text.
    Integer(Vec<u8>),
}

impl Term {
    fn number(self) -> PyResult<Number> {
        match self {
            Self::Text(text) => text.parse().map_err(invalid),
            Self::Integer(bytes) => Ok(BigInt::from_signed_bytes_le(&bytes).into()),
        }
    }
}

/// The answer as JSON, and in words.
#[pyfunction]
pub fn sequence(
    py: Python<'_>,
    given: Given,
    next: usize,
    delta: f64,
    evidence: bool,
) -> PyResult<(String, String)> {
    work::run(py, None, move |_| {
        let settings = Settings::new(work::risk(delta)?, next).map_err(invalid)?;
        let terms = match given {
            Given::Text(text) => text.parse(),
            Given::Terms(terms) => {
                let numbers = terms
                    .into_iter()
                    .map(|term| term.map(Term::number).transpose());
                Terms::of_numbers(numbers.collect::<PyResult<Vec<_>>>()?)
            }
        };
        let answer = explain(&terms.map_err(invalid)?, &settings);
        Ok((
            json(&answer)?,
            answer.account(&settings, evidence).to_string(),
        ))
    })
}
