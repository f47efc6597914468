//! What is said of held-out rows, for a model of classes.

use super::claims::{least_share, share};
use super::curves;
use super::tuning::{GOOD_RECALL, RARE_SHARE};
use super::validation::{PerformanceWords, at_least, between};
use crate::figures::{confidence, count, number, percent, percent_down, percent_up};
use crate::logic::{Band, ClassPerformance, Measure, Smaller, Validation, Word};
use crate::wording::{Block, Confusion, Document, Ink, Table, plain};

impl PerformanceWords for ClassPerformance {
    fn is_useful(&self) -> bool {
        self.accuracy > self.baseline_accuracy
            || (self.cost.as_ref()).is_some_and(|cost| cost.mean < cost.baseline)
            || self.ranking.is_some_and(|it| it.reliability > 0.5)
    }

    fn warning(&self, tested: &Validation) -> String {
        format!(
            "These rules do no better than always guessing {}: {} right on {}, against {}.",
            Word(&self.baseline_class),
            percent(self.accuracy),
            tested.scheme,
            percent(self.baseline_accuracy)
        )
    }

    /// The AUC where accuracy would mislead, and else the accuracy.
    fn verdict(&self, tested: &Validation) -> String {
        self.ranking_in_words(tested)
            .filter(|_| self.accuracy_misleads(tested))
            .unwrap_or_else(|| tested.in_full())
    }

    fn details(&self, tested: &Validation) -> Vec<String> {
        let mut lines = Vec::new();
        if self.accuracy_misleads(tested) {
            lines.push(tested.in_full());
        } else if !self.bands.is_empty() {
            lines.extend(self.ranking_in_words(tested));
        }
        let weighted = self.weighted_accuracy.map(percent);
        let weighted = weighted.map(|share| format!(" By weight, the rules get {share} right."));
        lines.push(format!(
            "Always guessing {} gets {}. {}{}",
            Word(&self.baseline_class),
            percent(self.baseline_accuracy),
            tested.tested_in_words(),
            weighted.unwrap_or_default()
        ));
        lines.extend(self.cost.as_ref().map(|cost| {
            let (mean, class, baseline) = (cost.mean, Word(&cost.baseline_class), cost.baseline);
            format!(
                "The mistakes cost {mean:.3} a row. Always guessing {class} costs {baseline:.3}."
            )
        }));
        lines
    }

    fn in_brief(&self, tested: &Validation) -> String {
        let least = percent_down(tested.reliability);
        format!("{} right: at least {least}", percent(self.accuracy))
    }

    fn of_smaller(&self, tested: &Validation, smaller: &Smaller) -> Option<String> {
        match smaller.auc.filter(|_| self.accuracy_misleads(tested)) {
            Some(area) => Some(format!("AUC {}", auc(area))),
            None => smaller.accuracy.map(percent),
        }
    }

    fn illustrate(&self, tested: &Validation, document: &mut Document) {
        let (least, sure) = (percent_down(tested.reliability), confidence(tested.delta));
        let least = format!("at least {least}, with {sure} confidence");
        document.figure(
            format_args!("Right on {}", tested.scheme),
            percent(self.accuracy),
            least,
        );
        let guessed = percent(self.baseline_accuracy);
        document.figure("Always guessing", guessed, Word(&self.baseline_class));
        if let Some(ranking) = self.ranking {
            let least = format!("{}; chance gives 0.50", at_least(ranking.reliability));
            document.figure("AUC", auc(ranking.auc), least);
        }
        for table in self
            .band_table(tested.delta)
            .into_iter()
            .chain([self.class_table()])
        {
            document.gap();
            document.table(table);
        }
        document.add(Block::Panels(curves::panels(&self.curves)));
        document.add(Block::Confusion(Confusion {
            classes: self
                .classes
                .iter()
                .map(|class| plain(&class.class))
                .collect(),
            rows: self.confusion.clone(),
        }));
    }
}

impl ClassPerformance {
    /// The bands of a scorecard, if it has some.
    fn band_table(&self, delta: f64) -> Option<Table> {
        let measure = self.banded_by.as_ref()?;
        let (of, rate) = match measure {
            Measure::Points(class) => ("points", Word(class).to_string()),
            Measure::Probability => ("probability", "right".into()),
        };
        let sure = format!("with {} confidence", confidence(delta));
        let mut table = Table::new().left(of).right("rows").right(rate).right(sure);
        for band in &self.bands {
            let range = format!(
                "{} to {:>5}",
                percent_down((1000.0 * band.low).floor() / 1000.0),
                percent_up(band.high)
            );
            table.row([
                plain(band.label(measure)),
                plain(count(band.rows)),
                share(Some(band.rate), Ink::Series(0)),
                plain(range),
            ]);
        }
        Some(table)
    }

    /// The recall and the precision of each class.
    fn class_table(&self) -> Table {
        let mut table = Table::new().left("class").right("rows").right("recall");
        table = table.right("at least").right("precision");
        for (index, class) in self.classes.iter().enumerate() {
            let ink = Ink::Series(index);
            table.row([
                plain(Word(&class.class)).tag(ink),
                plain(count(class.rows)),
                share(class.recall, ink),
                least_share(class.reliability, class.recall),
                share(class.precision, ink),
            ]);
        }
        table
    }

    fn accuracy_misleads(&self, tested: &Validation) -> bool {
        let is_missed = |recall: Option<f64>| recall.is_some_and(|recall| recall < GOOD_RECALL);
        let hides_a_class = 1.0 - self.baseline_accuracy < RARE_SHARE
            && self.classes.iter().any(|class| is_missed(class.recall));
        self.ranking
            .is_some_and(|ranking| ranking.reliability > 0.5)
            && (hides_a_class || tested.reliability <= self.baseline_accuracy)
    }

    fn ranking_in_words(&self, tested: &Validation) -> Option<String> {
        let (auc, least) = (auc(self.ranking?.auc), at_least(self.ranking?.reliability));
        Some(format!(
            "AUC on {}: {auc}, and {least} with {} confidence. Chance gives 0.50.",
            tested.scheme,
            confidence(tested.delta)
        ))
    }
}

impl Band {
    /// The totals that it holds, such as `10 to under 20`.
    pub fn label(&self, measure: &Measure) -> String {
        let edge = |edge: f64| match measure {
            Measure::Points(_) => number(edge),
            Measure::Probability => format!("{:.0}%", 100.0 * edge),
        };
        between(self.from.map(edge), self.below.map(edge))
    }
}

/// Only a perfect order shows as 1.00.
fn auc(area: f64) -> String {
    if area < 0.995 {
        format!("{area:.2}")
    } else {
        format!("{:.3}", (area * 1000.0).floor() / 1000.0)
    }
}
