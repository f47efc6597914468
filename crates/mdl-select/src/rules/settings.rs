//! What a caller may ask of a description.

/// The forms that a search may return.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// Whichever describes the labels better.
    #[default]
    Either,
    /// A [`RuleList`](super::RuleList).
    List,
    /// A [`Scorecard`](super::Scorecard), unless nothing is informative.
    Scorecard,
}

/// What a caller may ask of the description.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    /// Its form.
    pub form: Form,
    /// The most conditions that it may have.
    pub max_conditions: Option<usize>,
}
