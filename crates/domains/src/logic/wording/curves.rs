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
    let mut panels = Vec::new();
    if let Some(class) = class.as_ref().filter(|_| !curves.roc.is_empty()) {
        let flagged = share("other rows flagged".into(), 1.0);
        let chart = Chart::new("", flagged, share(format!("{class} found"), 1.0))
            .line("chance", Ink::Muted, diagonal(1.0))
            .line("as the cut-off falls", Ink::Series(0), curves.roc.clone());
        panels.push(panel("ROC curve", chart));
    }
    if curves.calibration.len() > 1 {
        let most = curves.calibration.iter().map(|&(x, y)| x.max(y));
        let most = ((10.0 * most.fold(0.0, f64::max)).ceil() / 10.0).clamp(0.1, 1.0);
        let observed = class.map_or("share right".into(), |it| format!("share that are {it}"));
        let stated = share("stated probability".into(), most);
        let chart = Chart::new("", stated, share(observed, most))
            .line("as stated", Ink::Muted, diagonal(most))
            .line("observed", Ink::Series(0), curves.calibration.clone());
        panels.push(panel("Calibration", chart));
    }
    panels
}
