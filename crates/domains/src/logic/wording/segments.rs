//! A model's figures by segment, as a table.

use std::collections::BTreeSet;

use itertools::{Itertools, chain};

use crate::figures::{confidence, count, number, percent, percent_down, percent_up};
use crate::logic::model::word::clause;
use crate::logic::{Breakdown, Metric, Word};
use crate::wording::{Document, Table, bad, dim, plain, warn};

impl Metric {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Accuracy => "accuracy",
            Self::Skill => "skill",
            Self::SelectionRate => "selected",
            Self::FalseAlarmRate => "false alarms",
            Self::MissRate => "misses",
            Self::MeanError => "mean error",
            Self::Concordance => "concordance",
            Self::Coverage => "coverage",
        }
    }

    pub(super) fn show(self, value: f64) -> String {
        match self {
            Self::MeanError => number(value),
            _ if value < 0.0 => format!("-{}", percent(-value)),
            _ => percent(value.abs()),
        }
    }

    /// Bounds on it, rounded outwards, without the digits that would only tell a share from 0 or 1.
    pub(super) fn show_bounds(self, (low, high): (f64, f64)) -> [String; 2] {
        match self {
            Self::MeanError => [number(low), number(high)],
            _ => [
                percent_down(if low < 1e-3 { 0.0 } else { low }),
                percent_up(if high > 1.0 - 1e-3 { 1.0 } else { high }),
            ],
        }
    }
}

impl Breakdown {
    /// Adds its table to a `document`, and names the segments that are shown to be worse.
    pub(super) fn tell(&self, delta: f64, document: &mut Document) {
        let metrics = BTreeSet::from_iter(self.segments.iter().flat_map(|it| it.figures.keys()));
        let (by, headings) = (Word(&self.by), metrics.iter().map(|metric| metric.name()));
        let mut table = headings.fold(Table::new().left(by).right("rows"), Table::right);
        let mut verdicts = Vec::new();
        for segment in &self.segments {
            let cell = |metric: &&Metric| {
                let bounds = metric.show_bounds(*segment.bounds.get(metric)?);
                let [low, high] = bounds.map(|bound| bound.replace('%', ""));
                let value = metric.show(*segment.figures.get(metric)?);
                let tone = if segment.worse.contains(metric) {
                    bad
                } else {
                    plain
                };
                Some(tone(format!("{value} ({low} to {high})")))
            };
            let name =
                (segment.value.as_deref()).map_or("(empty)".into(), |it| Word(it).to_string());
            let cells = metrics.iter().map(|it| cell(it).unwrap_or(plain("-")));
            table.row(chain!([plain(&name), plain(count(segment.rows))], cells));
            if !segment.worse.is_empty() {
                let worse = segment.worse.iter().map(|metric| metric.name()).join(", ");
                verdicts.push(warn(format_args!(
                    "Where {by} is {name}, the model does worse than on the other rows: in {worse}."
                )));
            }
        }
        if verdicts.is_empty() {
            verdicts.push(plain("No segment is shown to be worse than the others."));
        }
        document.gap();
        document.heading(format_args!("By {by}"));
        document.table(table);
        document.gap();
        document.lines(verdicts);
        let (selected, sure) = (self.selected_class.as_deref().map(Word), confidence(delta));
        let rates = clause(selected, |class| {
            format!("Selected means predicted {class}. ")
        });
        document.line(dim(format_args!(
            "{rates}The bounds in brackets hold together, with {sure} confidence."
        )));
    }
}
