//! How a search ends early.

/// Why a search ended without a result.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Interrupted {
    /// The observer asked it to.
    #[error("the search was stopped")]
    Stopped,
    /// The rows could not answer.
    #[error("{0}")]
    Unanswered(String),
}

/// Is called often during an errand, and can stop it.
pub type Pulse<'a> = dyn FnMut() -> Result<(), Interrupted> + 'a;
