//! The bounds of one record, or of many.

use pyo3::prelude::*;

use rayon::prelude::*;
use weigh::evidence_math::{Error, Record, Risk};

use crate::failure::{Result, invalid};
use crate::frame::Numbers;
use crate::work::{self, Buffer, buffer};

/// The records between two looks at the caller.
const BLOCK: usize = 4096;

type Method = fn(Record, Risk) -> weigh::evidence_math::Bound;

fn method_named(name: &str) -> Result<Method> {
    match name {
        "laird" => Ok(Record::bound),
        "clopper-pearson" => Ok(Record::clopper_pearson_upper),
        "anytime" => Ok(Record::anytime_upper),
        _ => Err(invalid(format!(
            "method is {name:?}, not \"laird\", \"clopper-pearson\" or \"anytime\""
        ))),
    }
}

/// The least accuracy and the greatest error rate.
fn bounds(method: Method, n: f64, r: f64, delta: f64) -> std::result::Result<[f64; 2], Error> {
    let bound = method(Record::new(n, r)?, Risk::new(delta)?);
    Ok([bound.reliability.get(), bound.error.get()])
}

/// The bounds of one record. That takes far less time than to start a thread or release the GIL.
#[pyfunction]
pub fn reliability_of_one(n: f64, r: f64, delta: f64, method: &str) -> Result<(f64, f64)> {
    Ok(bounds(method_named(method)?, n, r, delta)?.into())
}

/// The bounds of each record, given the arrays of n, r and delta.
#[pyfunction]
pub fn reliability(py: Python, records: [Numbers; 3], method: &str) -> Result<Buffer> {
    let ([n, r, delta], method) = (records.map(|it| it.0), method_named(method)?);
    let count = n.len();
    let of_record = move |index: usize| {
        bounds(method, n[index], r[index], delta[index]).map_err(|error| match count {
            1 => invalid(error),
            _ => invalid(format!("at index {index}: {error}")),
        })
    };
    let all: Vec<[f64; 2]> = if count < BLOCK {
        (0..count).map(of_record).collect::<Result<_>>()?
    } else {
        work::run(py, None, move |caller| {
            let mut all = Vec::with_capacity(count);
            for start in (0..count).step_by(BLOCK) {
                caller.check()?;
                let block = (start..count.min(start + BLOCK)).into_par_iter();
                // Collected in order, so that the first bad record is the one that is named.
                for pair in block.map(&of_record).collect::<Vec<_>>() {
                    all.push(pair?);
                }
            }
            Ok(all)
        })?
    };
    buffer(py, all.as_flattened(), f64::to_ne_bytes)
}
