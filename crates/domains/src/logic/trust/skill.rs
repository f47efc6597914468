//! Skill: how much better a model's probabilities foretell the labels than the classes' shares do.
//!
//! Accuracy says nothing where a class is rare, since a model that has lost all its skill is still
//! right on nearly every row. Skill is the share of the logarithmic loss of always giving the shares
//! that the model saves (McFadden's R²). It is 1 for a perfect model and 0 for one that knows only the
//! shares, and it is below 0 once the labels no longer go with the rows.

use learner_schema::{Backtest, Caution};
use serde::{Deserialize, Serialize};

use super::held::Held;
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

impl Skill {
    /// Of a model with so many `classes`. The bound on the ratio is that of its linear part.
    pub(super) fn of(held: &[Held], classes: usize, caution: Caution) -> Option<Self> {
        let mut counts = vec![0.5; classes];
        for held in held.iter().filter(|held| held.label < classes) {
            counts[held.label] += 1.0;
        }
        let total: f64 = counts.iter().sum();
        let shares = Vec::from_iter(counts.iter().map(|count| count / total));
        let gain = |held: &Held| Gain::of(held.of_label, *shares.get(held.label).unwrap_or(&0.0));
        let gains = Vec::from_iter(held.iter().map(gain));
        let possible: f64 = gains.iter().map(|gain| gain.possible).sum();
        let skill = gains.iter().map(|gain| gain.saved).sum::<f64>() / possible;
        let rest = |(held, gain): (&Held, &Gain)| held.scored(gain.saved - skill * gain.possible);
        skill.is_finite().then(|| {
            let rests = Backtest::of_amounts(held.iter().zip(&gains).map(rest));
            Self {
                skill,
                reliability: skill + rests.at_least(caution) * held.len() as f64 / possible,
                shares,
            }
        })
    }
}
