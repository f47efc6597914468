//! How the rows fared that were held out.

use weigh::figures::{count, percent, percent_down};
use weigh::logic::{Curves, Validation, Word};
use weigh::remedy::Wording;

use crate::report::{Axis, Cell, Chart, Ink, Section, Table};

pub(super) fn section(validation: &Validation, wording: Wording) -> Section {
    let mut section = Section::new("Unseen rows").text(validation.details(wording).join(" "));
    let Some(classes) = validation.classes() else {
        let tables = validation.tables();
        return tables.iter().map(Table::from).fold(section, Section::table);
    };
    let mut table = Table::new()
        .left("Class")
        .right("Rows")
        .left("Recall")
        .right("At\u{a0}least")
        .left("Precision");
    for (index, class) in classes.classes.iter().enumerate() {
        let ink = Ink::Series(index);
        let bar = |share: Option<f64>| {
            Cell::bar(share.unwrap_or(0.0), share.map_or("-".into(), percent), ink)
        };
        table.row([
            Cell::tag(&class.class, ink),
            Cell::text(count(class.rows)),
            bar(class.recall),
            Cell::text(percent_down(class.reliability)),
            bar(class.precision),
        ]);
    }
    let names: Vec<&String> = classes.classes.iter().map(|class| &class.class).collect();
    if let Some(bands) = classes.band_table(validation.delta) {
        section = section.table(Table::from(&bands));
    }
    section
        .panels(panels(&classes.curves))
        .table(table)
        .confusion(&names, |label, said| classes.confusion[label][said])
}

fn panels(curves: &Curves) -> Vec<Section> {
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
            Section::new("ROC curve").chart(chart)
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
        Section::new("Calibration").chart(chart)
    });
    roc.into_iter().chain(calibration).collect()
}
