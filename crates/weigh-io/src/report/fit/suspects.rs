//! The rows whose labels are in doubt.

use weigh::figures::percent;
use weigh::logic::{Model, Suspects};

use crate::Places;
use crate::report::{Cell, Ink, Section, Table};

const MOST_SUSPECTS: usize = 25;

/// The worst of the rows that were `found`, numbered by their `places` in a file.
pub fn suspects(model: &Model, found: &Suspects, places: &Places) -> Section {
    let section = Section::new("Suspect rows").text(found.verdict(model).join(" "));
    let mut table = Table::new()
        .right("Row")
        .left("Label")
        .right("Its\u{a0}probability")
        .left("Likely")
        .left("Rules");
    let class = |class: usize| Cell::tag(&model.classes()[class], Ink::Series(class));
    for suspect in found.doubted().take(MOST_SUSPECTS) {
        let [label, likely] = match suspect.amount {
            Some(_) => suspect.words(model).map(Cell::text),
            None => [suspect.label, suspect.likely].map(class),
        };
        table.row([
            Cell::text(places.of(suspect.row).row),
            label,
            Cell::text(percent(suspect.probability)),
            likely,
            Cell::text(suspect.reasons()),
        ]);
    }
    match found.doubted().count() {
        0 => section,
        1..=MOST_SUSPECTS => section.table(table),
        _ => section.table(table).text(format!(
            "These are the first {MOST_SUSPECTS}. The command “weigh suspects” lists them all."
        )),
    }
}
