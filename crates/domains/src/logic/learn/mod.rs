//! Learning a [`Model`](super::Model) from a [`Dataset`](super::Dataset): what is asked for, and what
//! comes of it.

pub(super) mod dataset;
pub(super) mod imposed;
mod observed;
pub(super) mod offsets;
pub(super) mod search;
pub(super) mod trend;

pub use self::search::{
    ClassWeights, Crowded, Directed, DirectionError, Form, HintError, Labels, LearnError, Learned,
    LeftOut, Nearest, Reason, Settings, Step, are_amounts, plainly_amounts,
};
pub use super::trust::fit::learn;
pub use super::trust::partitions;
