//! What is said of a model of amounts.

use crate::figures::{confidence, count, counted, number, percent};
use crate::logic::trust::AmountFigures;
use crate::logic::trust::SuspectAmount;
use crate::logic::{Decimal, Suspects, Validation};

impl AmountFigures {
    /// The sentence that leads, for a `validation` that has these figures.
    pub(in crate::logic) fn verdict(&self, validation: &Validation) -> String {
        format!(
            "On {}, the mean error is {}: at most {} with {} confidence.",
            validation.scheme,
            number(self.mean_error),
            number(self.most_mean_error),
            confidence(validation.delta)
        )
    }

    /// The sentences that follow it. `tested` says which rows were.
    pub(in crate::logic) fn details(&self, validation: &Validation, tested: &str) -> Vec<String> {
        let least = match self.least_r2 {
            least if least > 0.0 => {
                format!(", and at least {:.2}", (100.0 * least).floor() / 100.0)
            }
            _ if self.r2 > 0.0 => ", but it may be no more than 0".into(),
            _ => String::new(),
        };
        let total = self.total_ratio.map(|ratio| {
            format!(
                " The predictions added up to {:.1}% of the amounts.",
                100.0 * ratio
            )
        });
        let mut lines = vec![
            format!(
                "R² is {}{least}. Always guessing {} gives a mean error of {}.",
                Self::share_explained(self.r2),
                number(self.baseline),
                number(self.baseline_error)
            ),
            format!(
                "{} of the amounts lay between low and high.{}",
                percent(validation.accuracy),
                total.unwrap_or_default()
            ),
            tested.into(),
        ];
        lines.extend((self.mistyped > 0).then(|| {
            format!(
                "The figures leave out {} that seem{} mistyped. With all rows, the mean error is {}.",
                counted(self.mistyped, "amount"),
                if self.mistyped == 1 { "s" } else { "" },
                number(self.mean_error_with_mistyped)
            )
        }));
        lines
    }

    /// That the rules are no better than none.
    pub(in crate::logic) fn warning(&self, validation: &Validation) -> String {
        format!(
            "These rules do no better than always guessing {}: a mean error of {} on {}, against {}.",
            number(self.baseline),
            number(self.mean_error),
            validation.scheme,
            number(self.baseline_error)
        )
    }

    /// An R². Only a perfect fit shows as 1.
    pub fn share_explained(r2: f64) -> String {
        match r2 {
            _ if r2 < 0.995 => format!("{:.2}", (100.0 * r2).round() / 100.0 + 0.0),
            _ => format!("{:.4}", (r2 * 1e4).floor() / 1e4),
        }
    }
}

impl SuspectAmount {
    /// The amount, with how it has slipped, and the likely one.
    pub(in crate::logic) fn words(&self) -> [String; 2] {
        let label = count(Decimal(self.label));
        let Some(factor) = self.factor else {
            return [label, format!("about {}", number(self.likely))];
        };
        let (times, how) = if factor > 1.0 {
            (factor, "large")
        } else {
            (factor.recip(), "small")
        };
        [
            format!("{label} ({} times too {how})", count(times.round())),
            count(Decimal(self.likely)),
        ]
    }
}

impl Suspects {
    /// How many amounts are in doubt.
    pub(in crate::logic) fn verdict_on_amounts(&self) -> Vec<String> {
        let slipped = self
            .doubted()
            .filter_map(|suspect| suspect.amount?.factor)
            .count();
        let rows = counted(self.rows.len(), "row");
        let mut lines = vec![match self.doubted().count() {
            0 => format!("No amount in {rows} is in doubt."),
            doubted => format!(
                "The amount is probably wrong in {} of {rows}.",
                count(doubted)
            ),
        }];
        let how_many = |slipped: usize| {
            format!(
                "A decimal point seems to have slipped in {}.",
                counted(slipped, "amount")
            )
        };
        lines.extend((slipped > 0).then(|| how_many(slipped)));
        lines
    }
}
