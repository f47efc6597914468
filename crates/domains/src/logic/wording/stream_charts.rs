//! The course of a stream, as a chart.

use crate::figures::count;
use crate::logic::trust::stream::{EventKind, History, Standing};
use crate::wording::{Axis, Chart, Document, Ink, Medium};

impl History {
    /// Adds a chart of the stream that has come to this `standing`.
    pub fn tell(&self, standing: &Standing, document: &mut Document) {
        let samples = || self.samples.iter();
        let mut chart = Chart::new(
            "Accuracy and its lower bound",
            Axis::count("row").including(0.0),
            Axis::percent("accuracy").range(0.0, 1.0),
        )
        .line(
            "predicted rightly",
            Ink::Series(0),
            samples().map(|at| (at.row as f64, at.accuracy)),
        )
        .line(
            "promised for the rows to come",
            Ink::Series(1),
            samples().map(|at| (at.row as f64, at.reliability)),
        );
        if let Some(minimum) = standing.min_accuracy {
            chart = chart.level("minimum accuracy", Ink::Muted, minimum);
        }
        for (kind, lane, ink) in [
            (EventKind::Admitted, "admitted", Ink::Muted),
            (EventKind::Preferred, "took the lead", Ink::Series(0)),
            (EventKind::Retired, "retired", Ink::Muted),
            (EventKind::Endorsed, "endorsed", Ink::Good),
        ] {
            let events = self.events.iter().filter(|event| event.kind == kind);
            let marks = events.map(|event| {
                (
                    event.row as f64,
                    format!(
                        "Row {}: description {} {lane}",
                        count(event.row),
                        event.description
                    ),
                )
            });
            chart = chart.events(lane, ink, marks);
        }
        let changes = self
            .changes
            .iter()
            .map(|change| (change.row as f64, change.to_string()));
        document.only(Medium::Page, |page| {
page.heading("Bounds over time");
page.line("Each description is scored only on rows that come after it. A bound starts again from nothing when the concept changes.");
page.chart(chart.events("changed", Ink::Bad, changes));
});
    }
}
