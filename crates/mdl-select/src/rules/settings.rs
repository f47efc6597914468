//! What a caller may ask of a description.

use serde::{Deserialize, Serialize};

use super::description::Scorecard;
use super::directions::Directions;

/// The forms that a search may return.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Form {
    /// Whichever describes the labels better.
    #[default]
    Either,
    /// A [`RuleList`](super::RuleList), or [`Segments`](super::Segments) of amounts. A loss that
    /// has no lists then gets no rule.
    List,
    /// A [`Scorecard`](super::Scorecard), unless nothing is informative.
    Scorecard,
    /// The scorecard with a straight line in each ordered attribute and points for each level of a
    /// nominal one, whether or not they pay. Nothing is searched for.
    Linear,
}

/// How hard a search tries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Effort {
    /// A card grows until nothing more pays.
    #[default]
    Full,
    /// It has fewer candidates, and leaves out the last small gains. That suits a description which
    /// will soon be replaced.
    Brisk,
    /// It stops after its first few rounds, which is enough to compare two losses by.
    Sketch,
}

/// What a caller may ask of the description.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// Its form.
    pub form: Form,
    /// The most conditions that it may have.
    pub max_conditions: Option<usize>,
    /// The directions that it must keep to.
    pub directions: Directions,
    /// Whether each line of a card must read one attribute.
    pub additive: bool,
    /// Whether a card allows for no random labels, so that its totals are exactly the log odds.
    pub exact_odds: bool,
    /// Whether some attributes are the words of a text. Each says little, so a card may have more of them.
    pub has_words: bool,
    /// Of two classes, the one that a list must speak of. Its rules then come riskiest first.
    pub event: Option<usize>,
    /// How hard a card is searched for.
    pub effort: Effort,
    /// A card to grow on from, which an earlier search found in the same space with the same loss.
    pub start: Option<Box<Scorecard>>,
}
