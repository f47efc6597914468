//! What is said of held-out rows, for a model of classes.

use itertools::chain;

use super::claims::{least_share, share};
use super::curves;
use super::tuning::{GOOD_RECALL, RARE_SHARE};
use super::validation::{PerformanceWords, at_least};
use crate::figures::{confidence, count, number, percent, percent_down, percent_up};
use crate::logic::model::word::{between, clause, whole_percent};
use crate::logic::{ClassPerformance, Measure, Smaller, Validation, Word};
use crate::wording::{Block, Confusion, Document, Ink, Table, plain};

impl PerformanceWords for ClassPerformance {
    fn is_useful(&self) -> bool {
        self.accuracy > self.baseline_accuracy
            || (self.cost.as_ref()).is_some_and(|cost| cost.mean < cost.baseline)
            || self.ranking.is_some_and(|it| it.reliability > 0.5)
    }

    fn comparison(&self) -> [String; 3] {
        let class = Word(&self.baseline_class);
        let [own, guessed] = [self.accuracy, self.baseline_accuracy].map(percent);
        let fails = format!("do no better than always guessing {class}");
        [fails, own + " right", guessed]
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
        let weighted = clause(weighted, |share| {
            format!(" By weight, the rules get {share} right.")
        });
        let (class, right) = (Word(&self.baseline_class), percent(self.baseline_accuracy));
        let rows = tested.tested_in_words();
        lines.push(format!(
            "Always guessing {class} gets {right}. {rows}{weighted}"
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
        let [right, guessed] = [self.accuracy, self.baseline_accuracy].map(percent);
        document.figure(format_args!("Right on {}", tested.scheme), right, least);
        document.figure("Always guessing", guessed, Word(&self.baseline_class));
        if let Some(ranking) = self.ranking {
            let least = format!("{}; chance gives 0.50", at_least(ranking.reliability));
            document.figure("AUC", auc(ranking.auc), least);
        }
        for table in chain!(self.band_table(tested.delta), [self.class_table()]) {
            document.gap();
            document.table(table);
        }
        document.add(Block::Panels(curves::panels(&self.curves)));
        document.add(Block::Confusion(Confusion {
            classes: self.classes.iter().map(|own| plain(&own.class)).collect(),
            rows: self.confusion.clone(),
        }));
    }
}

impl ClassPerformance {
    /// The bands of a scorecard, if it has some.
    fn band_table(&self, delta: f64) -> Option<Table> {
        let (of, rate, edge): (_, _, fn(f64) -> String) = match self.banded_by.as_ref()? {
            Measure::Points(class) => ("points", Word(class).to_string(), number),
            Measure::Probability => ("probability", "right".into(), whole_percent),
        };
        let sure = format!("with {} confidence", confidence(delta));
        let mut table = Table::new().left(of).right("rows").right(rate).right(sure);
        for band in &self.bands {
            let least = percent_down((1000.0 * band.low).floor() / 1000.0);
            let range = format!("{least} to {:>5}", percent_up(band.high));
            table.row([
                plain(between([band.from, band.below], edge)),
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
        let (rows, sure) = (tested.scheme, confidence(tested.delta));
        Some(format!(
            "AUC on {rows}: {auc}, and {least} with {sure} confidence. Chance gives 0.50."
        ))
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
