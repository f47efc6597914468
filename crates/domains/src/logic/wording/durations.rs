//! What is said of held-out rows, for a model of durations.

use itertools::chain;

use super::validation::{PerformanceWords, at_least};
use crate::figures::{confidence, count, counted, number, percent};
use crate::logic::model::word::{between, signed};
use crate::logic::{DurationPerformance, Smaller, Validation, Word};
use crate::wording::{Axis, Chart, Document, Ink, Table};

impl PerformanceWords for DurationPerformance {
    fn is_useful(&self) -> bool {
        self.concordance > 0.5
    }

    fn comparison(&self) -> [String; 3] {
        let own = format!("a concordance of {:.2}", self.concordance);
        let fails = "order the events no better than chance";
        [fails.into(), own, "0.50".into()]
    }

    fn details(&self, tested: &Validation) -> Vec<String> {
        vec![
            "That is how often, of two rows, the one with the higher risk had the event first. Chance gives 0.50.".into(),
            format!("{} They had {}.", tested.tested_in_words(), counted(self.events, "event")),
        ]
    }

    fn in_brief(&self, tested: &Validation) -> String {
        let least = at_least(tested.reliability);
        format!("the concordance is {:.2}: {least}", self.concordance)
    }

    fn of_smaller(&self, _: &Validation, smaller: &Smaller) -> Option<String> {
        Some(format!("{:.2}", smaller.concordance?))
    }

    fn illustrate(&self, tested: &Validation, document: &mut Document) {
        let (column, sure) = (Word(&self.duration), confidence(tested.delta));
        let detail = format!("{}; chance gives 0.50", at_least(tested.reliability));
        document.figure("Concordance", format!("{:.2}", self.concordance), detail);
        let by = |table: Table, time| table.right(format_args!("by {}", number(time)));
        let table = Table::new().left("risk").right("rows");
        let mut table = self.times.into_iter().fold(table, by);
        let shares = Axis::percent("has had the event").including(0.0);
        let mut chart = Chart::new("", Axis::number(column), shares);
        for (index, band) in self.risk_bands.iter().enumerate() {
            let cell = |[share, low, high]: [f64; 3]| {
                let (low, high) = ((100.0 * low).floor(), (100.0 * high).ceil());
                format!("{} ({low:.0} to {high:.0})", percent(share))
            };
            let label = between([band.from, band.below], |edge| signed(edge, number) + "%");
            let shares = band.shares.map(|share| share.map_or("-".into(), cell));
            table.row(chain!([label.clone(), count(band.rows)], shares));
            chart = chart.line(label, Ink::Series(index), band.curve.iter().copied());
        }
        document.gap();
        document.line(format!(
            "The share that had had the event, by {column}, with its bounds at {sure} confidence:"
        ));
        document.table(table);
        document.chart(chart);
    }
}
