//! What is said of a model of amounts.

use super::validation::{PerformanceWords, at_least};
use crate::figures::{confidence, count, counted, number, percent};
use crate::logic::{AmountPerformance, Smaller, Validation};
use crate::wording::{Document, Table};

impl PerformanceWords for AmountPerformance {
    fn is_useful(&self) -> bool {
        self.errors.r2 > 0.0 || self.errors.mean_error < self.errors.baseline_error
    }

    fn in_brief(&self, _: &Validation) -> String {
        let most = self
            .errors
            .most_mean_error
            .map(|most| format!(": at most {}", number(most)));
        format!(
            "the mean error is {}{}",
            number(self.errors.mean_error),
            most.unwrap_or_default()
        )
    }

    fn of_smaller(&self, _: &Validation, smaller: &Smaller) -> Option<String> {
        Some(format!("R² {}", explained(smaller.r2?)))
    }

    fn illustrate(&self, tested: &Validation, document: &mut Document) {
        let (near, sure) = (&self.errors, confidence(tested.delta));
        let most = near.most_mean_error.map_or("with no bound".into(), |most| {
            format!("at most {}, with {sure} confidence", number(most))
        });
        document.figure(
            format_args!("Mean error on {}", tested.scheme),
            number(near.mean_error),
            most,
        );
        document.figure(
            "Always guessing",
            number(near.baseline_error),
            "is the mean error of no rule",
        );
        document.figure("R²", explained(near.r2), "of the variance is explained");
        if let Some(totals) = self.totals.as_ref().filter(|totals| totals.bands.len() > 1) {
            document.figure(
                "In the top tenth",
                percent(totals.top_tenth),
                "of the total; chance gives 10%",
            );
            let mut table = Table::new()
                .right("rows")
                .right("expected")
                .right("observed");
            for band in &totals.bands {
                table.row([
                    count(band.rows),
                    number(band.expected),
                    number(band.observed),
                ]);
            }
            document.gap();
            document.line("The mean for each row or each unit of exposure, from the lowest predictions to the highest:");
            document.table(table);
        }
    }

    fn details(&self, tested: &Validation) -> Vec<String> {
        let near = &self.errors;
        let least = match near.least_r2 {
            least if least >= 0.01 => format!(", and {}", at_least(least)),
            _ => String::new(),
        };
        let total = near.total_ratio.map(|ratio| {
            format!(
                " The predictions added up to {:.1}% of the amounts.",
                100.0 * ratio
            )
        });
        let latest = tested
            .outlook
            .as_ref()
            .and_then(|outlook| outlook.latest_error);
        let latest = latest.map_or(String::new(), |error| {
            format!(", and \"same as the latest\" {}", number(error))
        });
        let mut lines = vec![
            format!(
                "R² is {}{least}. Always guessing {} gives a mean error of {}{latest}.",
                explained(near.r2),
                number(near.baseline),
                number(near.baseline_error)
            ),
            format!(
                "{} of the amounts lay between low and high.{}",
                percent(self.coverage),
                total.unwrap_or_default()
            ),
            tested.tested_in_words(),
        ];
        let by_weight = "The errors, R² and the total count each row by its weight.";
        lines.extend(near.most_unweighted_error.map(|_| by_weight.into()));
        lines.extend(self.totals.iter().map(|totals| {
            format!(
                "The tenth with the highest predictions had {} of the total. Chance gives 10%.",
                percent(totals.top_tenth)
            )
        }));
        lines.extend((near.mistyped > 0).then(|| {
            format!(
                "The figures leave out {} that seem{} mistyped. With all rows, the mean error is {}.",
                counted(near.mistyped, "amount"),
                if near.mistyped == 1 { "s" } else { "" },
                number(near.mean_error_with_mistyped)
            )
        }));
        lines
    }

    fn warning(&self, tested: &Validation) -> String {
        let near = &self.errors;
        format!(
            "These rules do no better than always guessing {}: a mean error of {} on {}, against {}.",
            number(near.baseline),
            number(near.mean_error),
            tested.scheme,
            number(near.baseline_error)
        )
    }
}

/// An R². Only a perfect fit shows as 1.
fn explained(r2: f64) -> String {
    match r2 {
        _ if r2 < 0.995 => format!("{:.2}", (100.0 * r2).round() / 100.0 + 0.0),
        _ => format!("{:.4}", (r2 * 1e4).floor() / 1e4),
    }
}
