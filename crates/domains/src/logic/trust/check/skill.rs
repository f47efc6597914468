//! Skill: how much better a model's probabilities foretell the labels than the classes' shares do.
//!
//! Accuracy says nothing where a class is rare, since a model that has lost all its skill is still
//! right on nearly every row. Skill is the share of the logarithmic loss of always giving the shares
//! that the model saves (McFadden's R²). It is 1 for a perfect model and 0 for one that knows only the
//! shares, and it is below 0 once the labels no longer go with the rows.

use serde::{Deserialize, Serialize};

use super::tuning::MOST_GAIN;

/// What one row adds to the skill, in nats. Both are cut off at [`MOST_GAIN`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Gain {
    /// The loss that the model saved.
    pub saved: f64,
    /// The loss that a perfect model would have saved.
    pub possible: f64,
}

impl Gain {
    /// For a label that the model gave this `probability`, and whose class has this `share`.
    #[inline]
    pub fn of(probability: f64, share: f64) -> Self {
        let share = share.clamp(f64::MIN_POSITIVE, 1.0);
        Self {
            saved: (probability / share).ln().clamp(-MOST_GAIN, MOST_GAIN),
            possible: (-share.ln()).min(MOST_GAIN),
        }
    }
}

/// The skill of a model on rows that it had not seen: the share of the logarithmic loss that it
/// saves, against always giving the shares of the classes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Skill {
    /// The skill on those rows.
    pub skill: f64,
    /// Its lower bound on new rows.
    pub reliability: f64,
    /// The share of each of the model's classes.
    pub shares: Vec<f64>,
}
