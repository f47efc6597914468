//! The charts of how well held-out rows were ranked, and of whether their probabilities came true.

use crate::logic::{Curves, Word};
use crate::wording::{Axis, Chart, Document, Ink};

fn panel(heading: &str, chart: Chart) -> Document {
    let mut panel = Document::default();
    panel.heading(heading);
    panel.chart(chart);
    panel
}

pub(super) fn panels(curves: &Curves) -> Vec<Document> {
    let class = curves.class.as_deref().map(|class| Word(class).to_string());
    let share = |label: String, most: f64| Axis::percent(label).range(0.0, most);
    let diagonal = |most| [(0.0, 0.0), (most, most)];
    let roc = class
        .as_ref()
        .filter(|_| !curves.roc.is_empty())
        .map(|class| {
            let chart = Chart::new(
                "",
                share("other rows flagged".into(), 1.0),
                share(format!("{class} found"), 1.0),
            )
            .line("chance", Ink::Muted, diagonal(1.0))
            .line(
                "as the cut-off falls",
                Ink::Series(0),
                curves.roc.iter().copied(),
            );
            panel("ROC curve", chart)
        });
    let calibration = (curves.calibration.len() > 1).then(|| {
        let most = curves
            .calibration
            .iter()
            .map(|&(x, y)| x.max(y))
            .fold(0.0, f64::max);
        let most = ((10.0 * most).ceil() / 10.0).clamp(0.1, 1.0);
        let observed = class.map_or("share right".into(), |class| {
            format!("share that are {class}")
        });
        let chart = Chart::new(
            "",
            share("stated probability".into(), most),
            share(observed, most),
        )
        .line("as stated", Ink::Muted, diagonal(most))
        .line(
            "observed",
            Ink::Series(0),
            curves.calibration.iter().copied(),
        );
        panel("Calibration", chart)
    });
    roc.into_iter().chain(calibration).collect()
}
