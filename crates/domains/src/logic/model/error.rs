//! Why a model is refused.

/// Why parts do not make a model.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ModelError(pub(in crate::logic) String);

pub(super) type Checked = Result<(), ModelError>;

pub(in crate::logic) fn require(holds: bool, problem: impl std::fmt::Display) -> Checked {
    if holds {
        Ok(())
    } else {
        Err(ModelError(problem.to_string()))
    }
}

pub(in crate::logic) fn in_rule(index: usize) -> impl Fn(ModelError) -> ModelError {
    move |error| ModelError(format!("rule {}: {error}", index + 1))
}
