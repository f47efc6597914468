//! What is said of a model of amounts.

use super::validation::{PerformanceWords, at_least};
use crate::figures::{confidence, count, counted, number, percent};
use crate::logic::model::word::clause;
use crate::logic::{AmountPerformance, Smaller, Validation};
use crate::wording::{Document, Table};

impl PerformanceWords for AmountPerformance {
    fn is_useful(&self) -> bool {
        self.errors.r2 > 0.0 || self.errors.mean_error < self.errors.baseline_error
    }

    fn in_brief(&self, _: &Validation) -> String {
        let (error, most) = (number(self.errors.mean_error), self.errors.most_mean_error);
        let most = clause(most, |most| format!(": at most {}", number(most)));
        format!("the mean error is {error}{most}")
    }

    fn of_smaller(&self, _: &Validation, smaller: &Smaller) -> Option<String> {
        Some(format!("R² {}", explained(smaller.r2?)))
    }

    fn illustrate(&self, tested: &Validation, document: &mut Document) {
        let (near, sure) = (&self.errors, confidence(tested.delta));
        let most = near.most_mean_error.map_or("with no bound".into(), |most| {
            format!("at most {}, with {sure} confidence", number(most))
        });
        let [error, guessed] = [near.mean_error, near.baseline_error].map(number);
        document.figure(format!("Mean error on {}", tested.scheme), error, most);
        document.figure("Always guessing", guessed, "is the mean error of no rule");
        document.figure("R²", explained(near.r2), "of the variance is explained");
        if let Some(totals) = self.totals.as_ref().filter(|totals| totals.bands.len() > 1) {
            let share = percent(totals.top_tenth);
            document.figure("In the top tenth", share, "of the total; chance gives 10%");
            let headings = ["rows", "expected", "observed"].into_iter();
            let mut table = headings.fold(Table::new(), Table::right);
            for band in &totals.bands {
                let [expected, observed] = [band.expected, band.observed].map(number);
                table.row([count(band.rows), expected, observed]);
            }
            document.gap();
            document.line("The mean for each row or each unit of exposure, from the lowest predictions to the highest:");
            document.table(table);
        }
    }

    fn details(&self, tested: &Validation) -> Vec<String> {
        let (near, covered) = (&self.errors, percent(self.coverage));
        let least = (near.least_r2 >= 0.01).then_some(near.least_r2);
        let least = clause(least, |least| format!(", and {}", at_least(least)));
        let total = clause(near.total_ratio.map(|ratio| 100.0 * ratio), |share| {
            format!(" The predictions added up to {share:.1}% of the amounts.")
        });
        let latest = (tested.outlook.as_ref()).and_then(|outlook| outlook.latest_error.map(number));
        let latest = clause(latest, |it| format!(", and \"same as the latest\" {it}"));
        let (r2, guess) = (explained(near.r2), number(near.baseline));
        let error = number(near.baseline_error);
        let mut lines = vec![
            format!(
                "R² is {r2}{least}. Always guessing {guess} gives a mean error of {error}{latest}."
            ),
            format!("{covered} of the amounts lay between low and high.{total}"),
            tested.tested_in_words(),
        ];
        let by_weight = "The errors, R² and the total count each row by its weight.";
        lines.extend(near.most_unweighted_error.map(|_| by_weight.into()));
        if let Some(share) = self.totals.as_ref().map(|totals| percent(totals.top_tenth)) {
            lines.push(format!(
                "The tenth with the highest predictions had {share} of the total. Chance gives 10%."
            ));
        }
        if near.mistyped > 0 {
            let seem = if near.mistyped == 1 { "seems" } else { "seem" };
            lines.push(format!(
                "The figures leave out {} that {seem} mistyped. With all rows, the mean error is {}.",
                counted(near.mistyped, "amount"),
                number(near.mean_error_with_mistyped)
            ));
        }
        lines
    }

    fn comparison(&self) -> [String; 3] {
        let near = &self.errors;
        let guess = format!(
            "do no better than always guessing {}",
            number(near.baseline)
        );
        let own = format!("a mean error of {}", number(near.mean_error));
        [guess, own, number(near.baseline_error)]
    }
}

/// An R². Only a perfect fit shows as 1.
fn explained(r2: f64) -> String {
    match r2 {
        _ if r2 < 0.995 => format!("{:.2}", (100.0 * r2).round() / 100.0 + 0.0),
        _ => format!("{:.4}", (r2 * 1e4).floor() / 1e4),
    }
}
