//! How well a model of two classes puts rows in order, wherever its cut-off is.

use learner_schema::{Backtest, Caution, OneLook};
use serde::{Deserialize, Serialize};

use super::held::Held;

/// The area under the ROC curve: the chance that a row of one class is ranked above a row of the
/// other, where a tie counts as half.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ranking {
    /// The area on unseen rows.
    pub auc: f64,
    /// Its lower bound on new rows.
    pub reliability: f64,
}

impl Ranking {
    /// The variance is DeLong's, from the share of the other class that each row is ranked rightly
    /// against. There is no ranking unless both classes were tested.
    pub(super) fn of(held: &[Held], caution: Caution) -> Option<Self> {
        let of_class = |class| held.iter().filter(move |held| held.label == class);
        let placements = |class: usize| {
            let mut others: Vec<f64> = of_class(1 - class).map(|it| it.of_class(class)).collect();
            others.sort_by(f64::total_cmp);
            Backtest::of_shares(of_class(class).map(|held| {
                let own = held.of_class(class);
                let below = others.partition_point(|&other| other < own);
                let at_most = others.partition_point(|&other| other <= own);
                held.scored((below + at_most) as f64 / (2 * others.len().max(1)) as f64)
            }))
        };
        let both = [placements(0), placements(1)];
        both.iter().all(|class| class.rows() > 0).then(|| {
            let trials = both
                .iter()
                .map(|class| class.trials(caution).recip())
                .sum::<f64>();
            Self {
                auc: both[1].mean(),
                reliability: OneLook::of_share(both[1].mean(), trials.recip())
                    .at_least(caution.risk),
            }
        })
    }
}
