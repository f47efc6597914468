//! A model's figures by segment, as a table.

use crate::figures::{confidence, count, number, percent, percent_down, percent_up};
use crate::logic::{Breakdown, Metric, Segment, Word};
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
            _ => format!(
                "{}{}",
                if value < 0.0 { "-" } else { "" },
                percent(value.abs())
            ),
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
        let all = self
            .segments
            .iter()
            .flat_map(|segment| segment.figures.keys());
        let metrics = std::collections::BTreeSet::from_iter(all.copied());
        let table = Table::new().left(Word(&self.by)).right("rows");
        let mut table = metrics
            .iter()
            .fold(table, |table, it| table.right(it.name()));
        let name = |segment: &Segment| {
            segment
                .value
                .as_deref()
                .map_or("(empty)".into(), |it| Word(it).to_string())
        };
        for segment in &self.segments {
            let cell = |metric: &Metric| {
                let (value, bounds) = segment
                    .figures
                    .get(metric)
                    .zip(segment.bounds.get(metric))?;
                let [low, high] = metric.show_bounds(*bounds).map(|it| it.replace('%', ""));
                let text = format!("{} ({low} to {high})", metric.show(*value));
                Some(if segment.worse.contains(metric) {
                    bad(text)
                } else {
                    plain(text)
                })
            };
            let cells = metrics
                .iter()
                .map(|metric| cell(metric).unwrap_or_else(|| plain("-")));
            table.row(
                [name(segment), count(segment.rows)]
                    .map(plain)
                    .into_iter()
                    .chain(cells),
            );
        }
        document.gap();
        document.heading(format_args!("By {}", Word(&self.by)));
        document.table(table);
        document.gap();
        let worse = Vec::from_iter(self.segments.iter().filter(|it| !it.worse.is_empty()));
        for segment in &worse {
            let metrics = Vec::from_iter(segment.worse.iter().map(|metric| metric.name()));
            document.line(warn(format_args!(
                "Where {} is {}, the model does worse than on the other rows: in {}.",
                Word(&self.by),
                name(segment),
                metrics.join(", ")
            )));
        }
        document.lines(
            worse
                .is_empty()
                .then_some("No segment is shown to be worse than the others."),
        );
        let rates = self
            .selected_class
            .as_deref()
            .map(|class| format!("Selected means predicted {}. ", Word(class)));
        let (rates, sure) = (rates.unwrap_or_default(), confidence(delta));
        document.line(dim(format_args!(
            "{rates}The bounds in brackets hold together, with {sure} confidence."
        )));
    }
}
