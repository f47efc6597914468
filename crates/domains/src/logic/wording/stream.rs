//! What is said of a stream, in the words of the person who must act on it.

use std::fmt;

use super::tuning::{CHANGES, LINES};
use crate::figures::{confidence, count, counted, number, percent, percent_down};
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
            for line in one.difference.lines(LINES) {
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
            document.line(dim(self.counted_on()));
            document.line(dim(Claims::meaning(self.delta)));
            document.gap();
        }
        document.heading("Accuracy");
        let is_tried = self.conditions > 0 && !(self.sorted_by_label || self.untried);
        let is_good = self.endorsed || self.min_accuracy.is_none() && is_tried;
        document.verdict(if is_good {
            bold(self.verdict())
        } else {
            warn(self.verdict())
        });
        document.lines(self.details().into_iter().chain(self.endorsement()));
    }

    fn figures(&self, rules: Option<&Model>, document: &mut Document) {
        let size = [
            counted(self.rows, "row"),
            counted(self.classes.len(), "class"),
        ];
        document.title(
            format_args!("What decides {} now", self.target),
            size.join(", "),
        );
        let right = percent(self.overall_accuracy);
        document.figure("Predicted rightly", right, "over the whole stream");
        let sure = format!(
            "of the next {STRETCH} rows, with {} confidence",
            confidence(self.delta)
        );
        document.figure("At least", percent_down(self.promise.reliability), sure);
        let rules = format!("in {}", counted(rules.map_or(1, Model::rules), "rule"));
        document.figure("Conditions", count(self.conditions), rules);
        document.figure("Changes", count(self.change_count), "of concept");
    }

    /// The rows on which each rule's record is counted.
    fn counted_on(&self) -> String {
        let rows = counted(self.claim_rows, "labelled row");
        format!("The rules are counted on the latest {rows}.")
    }

    /// The sentence that leads: the record of what predicts now, and what is promised of it.
    pub fn verdict(&self) -> String {
        self.promised(&self.promise)
    }

    /// The sentences that follow the verdict.
    fn details(&self) -> Vec<String> {
        let mut lines = Vec::new();
        let (bound, steady) = (self.promise.reliability, self.promise.steady_reliability);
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
        } else if percent_down(bound) != percent_down(steady) {
            lines.push(format!(
                "That allows for earlier stretches that fell short. If nothing changes, at least {}.",
                percent_down(steady)
            ));
        }
        let empty = self
            .empty_columns
            .iter()
            .filter(|column| column.filled_at.is_none());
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
        match self.sorted_by_label || self.untried || self.lost_column.is_some() {
            true => format!("{record} Nothing is promised for the rows to come."),
            false => format!(
                "{record} Of the next {STRETCH}, at least {} with {} confidence.",
                percent_down(promise.reliability),
                confidence(self.delta)
            ),
        }
    }

    fn overall(&self) -> String {
        let unlabelled = match self
            .rows
            .saturating_sub(self.labelled_rows + self.late.waiting)
        {
            0 => String::new(),
            rows => format!(
                " Nothing was learned from {} besides.",
                counted(rows, "row")
            ),
        };
        format!(
            "Over all {}, the predictions were {} right.{unlabelled}",
            counted(self.labelled_rows, "labelled row"),
            percent(self.overall_accuracy)
        )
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
        match self.filled_at {
            None => write!(
                f,
                "Column {:?} has been empty since row {}.",
                self.column,
                count(self.row)
            ),
            Some(row) => write!(
                f,
                "Column {:?} has values again from row {}.",
                self.column,
                count(row)
            ),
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
                let lines = difference.lines(LINES).into_iter();
                lines
                    .map(|line| format!("row {}, {line}", count(row)))
                    .collect()
            }
        }
    }
}

impl Lateness {
    /// What there is to say of it.
    pub fn sentences(&self) -> Vec<String> {
        let counts = [
            (
                self.delay,
                "row",
                "Labels come about",
                "late, and each is scored against what was predicted then",
            ),
            (self.waiting, "row", "No label has come yet for", ""),
            (self.repeated, "label", "Left out", "whose id had had one"),
            (
                self.unmatched,
                "label",
                "Left out",
                "for which no row was waiting",
            ),
            (
                self.expired,
                "row",
                "Gave up waiting for the labels of",
                "to make room for newer ones",
            ),
        ];
        let sentence = |(number, noun, before, after)| {
            format!(
                "{}.",
                format!("{before} {} {after}", counted(number, noun)).trim_end()
            )
        };
        counts
            .into_iter()
            .filter(|counted| counted.0 > 0)
            .map(sentence)
            .collect()
    }
}

impl Difference {
    /// At `most` so many dropped rules and as many added ones, marked as in a diff.
    pub fn lines(&self, most: usize) -> Vec<String> {
        let mut lines = Vec::new();
        for (mark, rules) in [("was", &self.dropped), ("now", &self.added)] {
            let shown = rules.iter().take(most);
            lines.extend(shown.map(|rule| format!("{mark}: {rule}")));
            if rules.len() > most {
                lines.push(format!("{mark}: and {} more", count(rules.len() - most)));
            }
        }
        lines
    }
}
