//! What is said of a stream, in the words of the person who must act on it.

use std::fmt;

use super::tuning::{CHANGES, LINES};
use crate::figures::{confidence, count, counted, number, percent, percent_down};
use crate::logic::model::word::clause;
use crate::logic::trust::stream::{
    Change, Difference, EmptyColumn, Lateness, News, Promise, STRETCH, Standing,
};
use crate::logic::{Claims, Model};
use crate::wording::{Document, bold, dim, plain, warn};

impl Standing {
    /// Adds the latest changes, the [`rules`](crate::logic::trust::stream::Stream::rules) that predict now, and all that
    /// is said of them, to a `document`.
    pub fn tell(&self, rules: Option<&Model>, document: &mut Document) {
        self.figures(rules, document);
        document.heading("Changes");
        let shown = &self.changes[self.changes.len().saturating_sub(CHANGES)..];
        if self.change_count > shown.len() as u64 {
            let all = counted(self.change_count, "time");
            document.line(format!("The concept changed {all}. These are the latest."));
        }
        for one in shown {
            document.line(one.change.to_string());
            for line in one.difference.lines() {
                document.line(plain(format!("  {line}")).code());
            }
            document.gap();
        }
        document.heading("Rules");
        if self.conditions == 0 {
            document.line(bold("No rule found yet."));
        }
        match rules {
            Some(rules) => document.table(self.claims.table(rules)),
            None => document.line(plain(format!("  {}", self.text)).code()),
        }
        document.gap();
        if self.claims.otherwise.is_some() {
            let rows = counted(self.claim_rows, "labelled row");
            document.line(dim(format!("The rules are counted on the latest {rows}.")));
            document.line(dim(Claims::meaning(self.delta)));
            document.gap();
        }
        document.heading("Accuracy");
        let is_tried = self.conditions > 0 && !(self.sorted_by_label || self.untried);
        let is_good = self.endorsed || self.min_accuracy.is_none() && is_tried;
        document.verdict(if is_good { bold } else { warn }(self.verdict()));
        document.lines(self.details().into_iter().chain(self.endorsement()));
    }

    fn figures(&self, rules: Option<&Model>, document: &mut Document) {
        let (rows, classes) = (counted(self.rows, "row"), self.classes.len());
        let size = format!("{rows}, {}", counted(classes, "class"));
        document.title(format_args!("What decides {} now", self.target), size);
        let (right, sure) = (percent(self.overall_accuracy), confidence(self.delta));
        document.figure("Predicted rightly", right, "over the whole stream");
        let sure = format!("of the next {STRETCH} rows, with {sure} confidence");
        document.figure("At least", percent_down(self.promise.reliability), sure);
        let rules = format!("in {}", counted(rules.map_or(1, Model::rules), "rule"));
        document.figure("Conditions", count(self.conditions), rules);
        document.figure("Changes", count(self.change_count), "of concept");
    }

    /// The sentence that leads: the record of what predicts now, and what is promised of it.
    pub fn verdict(&self) -> String {
        self.promised(&self.promise)
    }

    /// The sentences that follow the verdict.
    fn details(&self) -> Vec<String> {
        let mut lines = Vec::new();
        let steady = percent_down(self.promise.steady_reliability);
        if self.sorted_by_label {
            lines.push("So far the classes have come one after another, as if sorted.".into());
        } else if let Some(column) = &self.lost_column {
            lines.push(format!(
                "The rules read {column:?}, and few rows have had a label since it went empty."
            ));
        } else if self.untried {
            lines.push(format!(
                "The rows come in runs, so the rules must first be tried on {STRETCH} of them."
            ));
        } else if percent_down(self.promise.reliability) != steady {
            lines.push(format!(
                "That allows for earlier stretches that fell short. If nothing changes, at least {steady}."
            ));
        }
        let empty = (self.empty_columns.iter()).filter(|column| column.filled_at.is_none());
        lines.extend(empty.map(EmptyColumn::to_string));
        lines.push(self.overall());
        lines.extend(self.late.sentences());
        if let Some((same, commonest)) = self.baselines.no_change.zip(self.baselines.commonest) {
            lines.push(format!(
                "Guessing no change from the previous label got {}, and the commonest class {}.",
                percent(same),
                percent(commonest)
            ));
        }
        if let Some(model) = &self.table_model {
            lines.push(format!(
                "A table has no previous row, so a saved model has other rules, with {}:",
                counted(model.conditions, "condition")
            ));
            lines.push(format!("  {}", self.promised(&model.promise)));
        }
        lines
    }

    /// Whether the accuracy that was asked for has been shown, if one was.
    pub fn endorsement(&self) -> Option<String> {
        let minimum = number(100.0 * self.min_accuracy?);
        Some(match self.endorsed {
            true => format!("Endorsed: the rules are at least {minimum}% right."),
            false => format!("Not yet endorsed at {minimum}%."),
        })
    }

    fn promised(&self, promise: &Promise) -> String {
        let Some(accuracy) = promise.accuracy else {
            return "These rules have not been tried on an unseen row yet.".into();
        };
        let rows = counted(promise.unseen_rows, "unseen row");
        let record = format!("On {rows}, {} right.", percent(accuracy));
        let (least, sure) = (percent_down(promise.reliability), confidence(self.delta));
        match promise.reliability {
            0.0 => format!("{record} Nothing is promised for the rows to come."),
            _ => {
                format!("{record} Of the next {STRETCH}, at least {least} with {sure} confidence.")
            }
        }
    }

    fn overall(&self) -> String {
        let besides = (self.rows).saturating_sub(self.labelled_rows + self.late.waiting);
        let besides = clause((besides > 0).then(|| counted(besides, "row")), |rows| {
            format!(" Nothing was learned from {rows} besides.")
        });
        let rows = counted(self.labelled_rows, "labelled row");
        let right = percent(self.overall_accuracy);
        format!("Over all {rows}, the predictions were {right} right.{besides}")
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Changed near row {}: by row {}, rules that had been at least {} right got {}.",
            count(self.row),
            count(self.detected_at),
            percent_down(self.reliability_before),
            percent(self.accuracy_since)
        )
    }
}

impl fmt::Display for EmptyColumn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (column, row) = (&self.column, count(self.filled_at.unwrap_or(self.row)));
        match self.filled_at {
            None => write!(f, "Column {column:?} has been empty since row {row}."),
            Some(_) => write!(f, "Column {column:?} has values again from row {row}."),
        }
    }
}

impl News {
    /// It in words.
    pub fn lines(&self) -> Vec<String> {
        match self {
            Self::Change(change) => vec![change.to_string()],
            Self::Empty(column) | Self::Filled(column) => vec![column.to_string()],
            Self::Rules { row, difference } => {
                let at_row = |line: String| format!("row {}, {line}", count(row));
                difference.lines().into_iter().map(at_row).collect()
            }
        }
    }
}

impl Lateness {
    /// What there is to say of it.
    pub fn sentences(&self) -> Vec<String> {
        let some = |number: u64, noun: &str| (number > 0).then(|| counted(number, noun));
        let sentences = [
            some(self.delay, "row").map(|rows| {
                format!("Labels come about {rows} late, and each is scored against what was predicted then.")
            }),
            some(self.waiting, "row").map(|rows| format!("No label has come yet for {rows}.")),
            some(self.repeated, "label").map(|labels| format!("Left out {labels} whose id had had one.")),
            some(self.unmatched, "label").map(|labels| format!("Left out {labels} for which no row was waiting.")),
            some(self.expired, "row").map(|rows| {
                format!("Gave up waiting for the labels of {rows} to make room for newer ones.")
            }),
        ];
        sentences.into_iter().flatten().collect()
    }
}

impl Difference {
    /// The first of the dropped rules and of the added ones, each with its mark.
    fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (mark, rules) in [("was", &self.dropped), ("now", &self.added)] {
            let shown = rules.iter().take(LINES);
            lines.extend(shown.map(|rule| format!("{mark}: {rule}")));
            if rules.len() > LINES {
                lines.push(format!("{mark}: and {} more", count(rules.len() - LINES)));
            }
        }
        lines
    }
}
