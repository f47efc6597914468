//! What those who approve a scorecard ask of its report, beyond how well it predicts.

use crate::figures::{count, counted, number, percent};
use crate::logic::model::word::{between, signed};
use crate::logic::{ClassPerformance, Findings, Measure, Model, Word};
use crate::wording::{Document, Ink, Table, plain};

impl Findings {
    /// Adds the rows and the observed rate of each entry.
    pub(super) fn tell_of_entries(&self, model: &Model, page: &mut Document) {
        if self.entries.is_empty() {
            return;
        }
        page.heading("Each entry");
        page.line(
            "These are the rows that were learned from. The points are their mean on that line.",
        );
        let observed = match &self.event {
            Some(event) => Word(event).to_string(),
            None => format!("mean {}", Word(model.target())),
        };
        let mut table = Table::new()
            .right("line")
            .left("entry")
            .right("rows")
            .right(observed)
            .right("points");
        for entry in &self.entries {
            let observed = match self.event {
                Some(_) => plain(percent(entry.observed)).bar(entry.observed, Ink::Series(0)),
                None => plain(number(entry.observed)),
            };
            table.row([
                plain(entry.line),
                plain(&entry.entry).code(),
                plain(count(entry.rows)),
                observed,
                plain(signed(entry.points, number)),
            ]);
        }
        page.table(table);
    }

    /// Adds what each cut-off would accept, and how often each column came back.
    pub(super) fn tell_of_choices(&self, page: &mut Document) {
        let Some(tested) = &self.validation else {
            return;
        };
        if let Some((classes, event)) = tested.classes().zip(self.event.as_ref()) {
            classes.tell_of_cut_offs(event, page);
        }
        if !tested.recurrence.is_empty() {
            page.heading("Which columns came back");
            let fits = counted(tested.folds_tested, "fit");
            page.line(format!("The search ran again for each of the {fits} without some rows. A column that few of them chose may owe its place to chance."));
            let mut table = Table::new().left("column").right("fits that used it");
            for (column, used) in &tested.recurrence {
                let share = *used as f64 / tested.folds_tested as f64;
                table.row([plain(Word(column)), plain(used).bar(share, Ink::Series(0))]);
            }
            page.table(table);
        }
    }
}

impl ClassPerformance {
    fn tell_of_cut_offs(&self, event: &str, page: &mut Document) {
        let (Some(ranking), Some(Measure::Points(class))) = (self.ranking, &self.banded_by) else {
            return;
        };
        page.heading("Cut-offs");
        let gaps = self.curves.roc.iter().map(|(alarms, found)| found - alarms);
        let gap = gaps.fold(0.0, f64::max);
        page.line(format!("On unseen rows, the Gini coefficient is {:.2} and the Kolmogorov-Smirnov statistic {gap:.2}.", 2.0 * ranking.auc - 1.0));
        // The safe end is the low one, unless the points speak against the event.
        let (is_low, mut bands) = (class == event, Vec::from_iter(&self.bands));
        if !is_low {
            bands.reverse();
        }
        let all: u64 = bands.iter().map(|band| band.rows).sum();
        let mut table = Table::new()
            .left("accept a total of")
            .right("accepted")
            .right(format_args!("{} among them", Word(event)));
        let (mut rows, mut events) = (0.0, 0.0);
        for band in bands {
            rows += band.rows as f64;
            events += band.rows as f64 * if is_low { band.rate } else { 1.0 - band.rate };
            let totals = match [band.from.filter(|_| !is_low), band.below.filter(|_| is_low)] {
                [None, None] => "any size".into(),
                edges => between(edges, number),
            };
            let bar = |share: f64| plain(percent(share)).bar(share, Ink::Series(0));
            table.row([plain(totals), bar(rows / all as f64), bar(events / rows)]);
        }
        page.table(table);
    }
}
