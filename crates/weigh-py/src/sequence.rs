//! The rule of a sequence.

use itertools::Itertools;
use pyo3::prelude::*;
use weigh::sequence::{BigInt, Number, Settings, Terms, explain};

use crate::arguments::Arguments;
use crate::failure::Result;
use crate::work;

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

/// The answer as JSON, and in words.
#[pyfunction]
pub fn sequence(py: Python, given: Given, asked: Arguments) -> Result<[String; 2]> {
    let settings = Settings::new(asked.risk()?, asked.get("next")?)?;
    let evidence = asked.get("evidence")?;
    let number = |term: Term| match term {
        Term::Text(text) => text.parse::<Number>(),
        Term::Integer(bytes) => Ok(BigInt::from_signed_bytes_le(&bytes).into()),
    };
    work::run(py, None, move |_| {
        let terms = match given {
            Given::Text(text) => text.parse()?,
            Given::Terms(terms) => {
                let numbers = terms.into_iter().map(|term| term.map(number).transpose());
                Terms::of_numbers(numbers.try_collect::<_, Vec<_>, _>()?)?
            }
        };
        let answer = explain(&terms, &settings);
        let words = answer.account(&settings, evidence).to_string();
        Ok([serde_json::to_string(&answer)?, words])
    })
}
