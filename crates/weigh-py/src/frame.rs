//! Columns from Python.

use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;
use serde::{Deserialize, Serialize};
use weigh::logic::learn::{Labels, LearnError};
use weigh::logic::{Categories, Column, Kind, Model, Table, Values};

use crate::work::invalid;

/// Texts, as the distinct ones and a `uint32` array of indices into them.
#[derive(FromPyObject, Serialize, Deserialize)]
pub struct Texts(Vec<String>, #[pyo3(from_py_with = copied)] Vec<u32>);

/// A `float64` array.
#[derive(FromPyObject, Serialize, Deserialize)]
pub struct Numbers(#[pyo3(from_py_with = copied)] pub Vec<f64>);

#[derive(FromPyObject, Serialize, Deserialize)]
pub enum Cells {
    Numbers(Numbers),
    Texts(Texts),
}

/// The number of rows, and each column with its name.
#[derive(FromPyObject, Serialize, Deserialize)]
pub struct Frame(pub usize, pub Vec<(String, Cells)>);

/// The name of the labels' column, the labels, and the weights of the rows.
#[derive(FromPyObject, Serialize, Deserialize)]
pub struct Target(String, Texts, Option<Numbers>);

fn copied<T: pyo3::buffer::Element>(array: &Bound<'_, PyAny>) -> PyResult<Vec<T>> {
    // An array that came over a network, as Dask's do, can start at any byte.
    let numpy = array.py().import("numpy")?;
    let aligned = numpy.call_method1("require", (array, array.py().None(), "A"))?;
    PyBuffer::get(&aligned)?.to_vec(array.py())
}

impl From<Texts> for Categories {
    fn from(Texts(levels, codes): Texts) -> Self {
        Self { levels, codes }
    }
}

impl Frame {
    pub fn of(table: &Table) -> Self {
        let column = |Column { name, values }| match values {
            Values::Numeric(numbers) => (name, Cells::Numbers(Numbers(numbers))),
            Values::Categorical(texts) => (name, Cells::Texts(Texts(texts.levels, texts.codes))),
        };
        Self(
            table.rows(),
            table.columns().iter().cloned().map(column).collect(),
        )
    }

    /// The table, with its texts read as a file's are.
    pub fn table(self) -> PyResult<Table> {
        self.convert(|_, cells| match cells {
            Cells::Numbers(Numbers(numbers)) => Values::Numeric(numbers),
            Cells::Texts(texts) => Values::Categorical(weigh_io::tidy(texts.into(), None)),
        })
    }

    /// The table as `model` knows it, whose own table had these words for a `missing` value.
    pub fn table_for(self, model: &Model, missing: Option<&[String]>) -> PyResult<Table> {
        let named = weigh_io::named_texts(model);
        let is_text = |name: &str| {
            let mut fields = model.fields().iter();
            fields.any(|field| field.name == name && field.kind == Kind::Categorical)
        };
        let table = self.convert(|name, cells| match cells {
            Cells::Numbers(Numbers(numbers)) if is_text(name) => {
                let named = named.get(name).map_or(&[][..], Vec::as_slice);
                Values::Categorical(as_texts(&numbers, named))
            }
            Cells::Numbers(Numbers(mut numbers)) => {
                for word in missing.into_iter().flatten() {
                    let sentinel = word.parse().unwrap_or(f64::NAN);
                    numbers
                        .iter_mut()
                        .filter(|x| **x == sentinel)
                        .for_each(|x| *x = f64::NAN);
                }
                Values::Numeric(numbers)
            }
            Cells::Texts(texts) if is_text(name) => {
                Values::Categorical(weigh_io::tidy(texts.into(), missing))
            }
            Cells::Texts(texts) => as_numbers(weigh_io::tidy(texts.into(), missing)),
        })?;
        Ok(weigh_io::respell(table, model))
    }

    fn convert(self, values: impl Fn(&str, Cells) -> Values) -> PyResult<Table> {
        let column = |(name, cells): (String, Cells)| Column {
            values: values(&name, cells),
            name,
        };
        Table::new(self.0, self.1.into_iter().map(column).collect()).map_err(invalid)
    }
}

/// What NumPy makes of a boolean.
pub fn truth(text: &str) -> Option<f64> {
    text.to_ascii_lowercase()
        .parse::<bool>()
        .ok()
        .map(f64::from)
}

/// Booleans as 0 and 1. Other texts stay, for the model to refuse.
fn as_numbers(texts: Categories) -> Values {
    let truths: Option<Vec<f64>> = texts.levels.iter().map(|level| truth(level)).collect();
    let Some(truths) = truths else {
        return Values::Categorical(texts);
    };
    let number = |&code: &u32| truths.get(code as usize).copied().unwrap_or(f64::NAN);
    Values::Numeric(texts.codes.iter().map(number).collect())
}

/// pandas reads the code `007` as 7, so a number stands for the `named` text that spells it.
fn as_texts(numbers: &[f64], named: &[&str]) -> Categories {
    let value = |text: &str| text.parse().ok().or_else(|| truth(text));
    let spelt: Vec<(f64, &str)> = named
        .iter()
        .filter_map(|&text| Some((value(text)?, text)))
        .collect();
    let text = |&number: &f64| match spelt.iter().find(|known| known.0 == number) {
        Some(&(_, text)) => Some(text.to_owned()),
        None => (!number.is_nan()).then(|| number.to_string()),
    };
    Categories::from_texts(numbers.iter().map(text))
}

impl Target {
    pub fn of(labels: &Labels) -> Self {
        let texts = Texts(labels.classes().to_vec(), labels.codes().to_vec());
        let weights = labels.weights().map(|weights| Numbers(weights.to_vec()));
        Self(labels.target().into(), texts, weights)
    }

    pub fn labels(self) -> PyResult<Labels> {
        self.with(Labels::new)
    }

    fn with(self, make: fn(String, Categories) -> Result<Labels, LearnError>) -> PyResult<Labels> {
        let labels = make(self.0, self.1.into());
        match self.2 {
            Some(Numbers(weights)) => labels.and_then(|labels| labels.weighted(weights)),
            None => labels,
        }
        .map_err(invalid)
    }
}
