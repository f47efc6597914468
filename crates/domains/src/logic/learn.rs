//! Learning a [`Model`](super::Model) from a [`Dataset`](super::Dataset): what is asked for, and what
//! comes of it.

pub use super::fit::learn;
pub use super::search::{
    ClassWeights, Crowded, Directed, DirectionError, Form, HintError, Labels, LearnError, Learned,
    LeftOut, Nearest, Reason, Settings, Step, are_amounts, plainly_amounts,
};
