//! What is said of held-out rows, for a model of durations.

use super::validation::{PerformanceWords, at_least, between};
use crate::figures::{confidence, count, counted, number, percent};
use crate::logic::{DurationPerformance, RiskBand, Smaller, Validation, Word};
use crate::wording::{Axis, Chart, Document, Ink, Table};

impl PerformanceWords for DurationPerformance {
    fn is_useful(&self) -> bool {
        self.concordance > 0.5
    }

    fn warning(&self, tested: &Validation) -> String {
        format!(
            "These rules order the events no better than chance: a concordance of {:.2} on {}, against 0.50.",
            self.concordance, tested.scheme
        )
    }

    fn details(&self, tested: &Validation) -> Vec<String> {
        vec![
            "That is how often, of two rows, the one with the higher risk had the event first. Chance gives 0.50.".into(),
            format!("{} They had {}.", tested.tested_in_words(), counted(self.events, "event")),
        ]
    }

    fn in_brief(&self, tested: &Validation) -> String {
        format!(
            "the concordance is {:.2}: {}",
            self.concordance,
            at_least(tested.reliability)
        )
    }

    fn of_smaller(&self, _: &Validation, smaller: &Smaller) -> Option<String> {
        Some(format!("{:.2}", smaller.concordance?))
    }

    fn illustrate(&self, tested: &Validation, document: &mut Document) {
        let (column, sure) = (Word(&self.duration), confidence(tested.delta));
        let detail = format!("{}; chance gives 0.50", at_least(tested.reliability));
        document.figure("Concordance", format!("{:.2}", self.concordance), detail);
        let by = |table: Table, time| table.right(format_args!("by {}", number(time)));
        let mut table = self
            .times
            .into_iter()
            .fold(Table::new().left("risk").right("rows"), by);
        let mut chart = Chart::new(
            "",
            Axis::number(column),
            Axis::percent("has had the event").including(0.0),
        );
        for (index, band) in self.risk_bands.iter().enumerate() {
            let cell = |[share, low, high]: [f64; 3]| {
                format!(
                    "{} ({:.0} to {:.0})",
                    percent(share),
                    (100.0 * low).floor(),
                    (100.0 * high).ceil()
                )
            };
            let shares = band.shares.map(|share| share.map_or("-".into(), cell));
            table.row([band.label(), count(band.rows)].into_iter().chain(shares));
            chart = chart.line(band.label(), Ink::Series(index), band.curve.iter().copied());
        }
        document.gap();
        document.line(format!(
            "The share that had had the event, by {column}, with its bounds at {sure} confidence:"
        ));
        document.table(table);
        document.chart(chart);
    }
}

impl RiskBand {
    /// The totals that it holds, such as `-20% to under +50%`.
    fn label(&self) -> String {
        let edge = |edge: f64| format!("{}{}%", if edge > 0.0 { "+" } else { "" }, number(edge));
        between(self.from.map(edge), self.below.map(edge))
    }
}
