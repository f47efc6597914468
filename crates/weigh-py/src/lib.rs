//! `weigh._core`: the libraries, as the Python package calls them. `_core.pyi` has the signatures.
//!
//! Tables come as Arrow. Results go back as buffers, or as the JSON that the program prints.

mod arguments;
mod check;
mod compare;
mod failure;
mod frame;
mod learn;
mod model;
mod partition;
mod profile;
mod reliability;
mod sequence;
mod stream;
mod work;

use pyo3::prelude::*;

#[pymodule]
mod _core {
    #[pymodule_export]
    use crate::{
        check::check_model,
        compare::compare,
        frame::spellings,
        learn::{account, are_amounts, learn, notes, suspects},
        model::Model,
        partition::{Partition, learn_partitions, merge},
        profile::{Profiles, profile},
        reliability::{reliability, reliability_of_one},
        sequence::sequence,
        stream::Stream,
    };

    #[pymodule_export]
    const MAX_TERMS: usize = weigh::sequence::MAX_TERMS;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
