//! The course of a stream, as a chart.

use crate::figures::count;
use crate::logic::trust::stream::{EventKind, History, Progress, Standing};
use crate::wording::{Axis, Chart, Document, Ink, Medium};

impl History {
    /// Adds a chart of the stream that has come to this `standing`.
    pub fn tell(&self, standing: &Standing, document: &mut Document) {
        let of_samples = |figure: fn(&Progress) -> f64| {
            (self.samples.iter()).map(move |sample| (sample.row as f64, figure(sample)))
        };
        let (right, promised) = (
            of_samples(|it| it.accuracy),
            of_samples(|it| it.reliability),
        );
        let rows = Axis::count("row").including(0.0);
        let accuracy = Axis::percent("accuracy").range(0.0, 1.0);
        let mut chart = Chart::new("Accuracy and its lower bound", rows, accuracy)
            .line("predicted rightly", Ink::Series(0), right)
            .line("promised for the rows to come", Ink::Series(1), promised);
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
                let (row, number) = (count(event.row), event.description);
                let what = format!("Row {row}: description {number} {lane}");
                (event.row as f64, what)
            });
            chart = chart.events(lane, ink, marks);
        }
        let changes = (self.changes.iter()).map(|change| (change.row as f64, change));
        let about = "Each description is scored only on rows that come after it. A bound starts again \
                     from nothing when the concept changes.";
        document.only(Medium::Page, |page| {
            page.heading("Bounds over time");
            page.line(about);
            page.chart(chart.events("changed", Ink::Bad, changes));
        });
    }
}
