//! The arguments of a Python function, by name.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde::de::DeserializeOwned;
use weigh::evidence_math::Risk;

use crate::failure::{Failure, Result};

/// A dictionary of arguments. One that is absent or `None` has the default of its type.
#[derive(FromPyObject)]
pub struct Arguments<'py>(Bound<'py, PyDict>);

impl<'py> Arguments<'py> {
    pub fn get<T: FromPyObjectOwned<'py> + Default>(&self, name: &str) -> Result<T> {
        let Some(value) = self.0.get_item(name)?.filter(|value| !value.is_none()) else {
            return Ok(T::default());
        };
        let refuse =
            |why: PyErr| PyTypeError::new_err(format!("{name}: {}", why.value(value.py())));
        Ok(value.extract::<T>().map_err(|why| refuse(why.into()))?)
    }

    /// What `new` makes of an argument, if it was given.
    pub fn checked<A: FromPyObjectOwned<'py>, T, E: Into<Failure>>(
        &self,
        name: &str,
        new: impl FnOnce(A) -> std::result::Result<T, E>,
    ) -> Result<Option<T>> {
        (self.get::<Option<A>>(name)?.map(new).transpose()).map_err(E::into)
    }

    /// How cells are to be read.
    pub fn reading(&self) -> Result<weigh_io::Options> {
        Ok(weigh_io::Options {
            missing: self.get("missing")?,
            numeric: self.get("numeric")?,
            categorical: self.get("categorical")?,
            text: self.get("text")?,
            keep_case: self.get("keep_case")?,
            dates: self.checked("dates", |json: String| serde_json::from_str(&json))?,
            ..weigh_io::Options::default()
        })
    }

    /// The risk that `delta` states.
    pub fn risk(&self) -> Result<Risk> {
        Ok(Risk::new(self.get("delta")?)?)
    }
}

/// The variant of an enum that has this `name`.
pub fn variant<T: DeserializeOwned>(name: String) -> serde_json::Result<T> {
    serde_json::from_value(name.into())
}
