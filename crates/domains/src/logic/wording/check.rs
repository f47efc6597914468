//! What a check has shown, in the words of the person who must act on it.

use learner_schema::{Breach, Finding};

use crate::figures::{
    confidence, count, counted, more_rows, number, percent, percent_down, percent_up,
};
use crate::logic::Word;
use crate::logic::model::formula::words;
use crate::logic::trust::check::Checked;
use crate::logic::trust::check::ErrorRecord;
use crate::logic::trust::check::{Division, PartRecord};
use crate::remedy::{Message, Remedy, Value, Wording};
use crate::wording::{Document, Span, Table, bad, bold, dim, good, plain, warn};

/// From this many rows to a trial on, the reader is told of runs.
const NOTABLE_RUNS: f64 = 3.0;
/// The most new classes, or columns of a key, that are named.
const NAMED: usize = 5;

impl Checked {
    /// Adds all that it says to a `document`.
    pub fn tell(&self, wording: Wording, document: &mut Document) {
        for note in self.notes() {
            document.line(dim(format_args!("{}.", note.worded(wording))));
        }
        document.gap();
        document.line(self.headline());
        self.details()
            .into_iter()
            .for_each(|line| document.line(line));
        document.gap();
        if self.labelled_rows > 0 && self.errors().is_none_or(|errors| errors.coverage.is_some()) {
            document.table(self.part_table());
            document.gap();
            self.blame()
                .into_iter()
                .for_each(|line| document.line(line));
        }
        let new = self.classes().map_or(&[][..], |it| &it.new_classes);
        if !new.is_empty() {
            let some = words(&new[..new.len().min(NAMED)]);
            document.line(warn(format_args!(
                "The model never says {some}, so those labels count as errors."
            )));
        }
        for drift in &self.drifts {
            document.line(warn(format_args!("Drifted: {drift}.")));
        }
        match self.has_summary {
            true if self.drifts.is_empty() => document.line("No column has drifted."),
            true => {}
            false => document.line(dim(
                "The model has no summary of its columns, so drift cannot be seen.",
            )),
        }
    }

    /// The verdict, as a sentence.
    pub fn headline(&self) -> Span {
        if self.labelled_rows == 0 {
            let target = Word(&self.target);
            return bold(format_args!(
                "Undecided: no row has a label in column {target}, so only drift is checked."
            ));
        }
        let (sure, right) = (confidence(self.delta), self.right());
        let of_hits = self
            .promised
            .map(|share| format!("{} {right}", percent_down(share)));
        let promised_error = self.errors().and_then(|errors| errors.promised_error);
        let of_errors =
            promised_error.map(|error| format!("a mean error of at most {}", number(error)));
        let all =
            Vec::from_iter(of_errors.iter().chain(&of_hits).map(String::as_str)).join(" and ");
        match (
            self.verdict,
            self.breach.zip(of_hits),
            self.errors().zip(of_errors),
        ) {
            _ if all.is_empty() => {
                bold("Undecided: this model promised nothing, so here is its record.")
            }
            (_, Some((breach, promised)), _) if breach.began_at == 1 => bad(format_args!(
                "Broken: the model promised {promised}, but has {}.",
                rate(breach)
            )),
            (_, Some((breach, promised)), _) => bad(format_args!(
                "Broken: the model promised {promised}, but from about row {} on it has {}.",
                count(breach.began_at),
                rate(breach)
            )),
            (Finding::Broken, _, Some((errors, promised))) => bad(format_args!(
                "Broken: the model promised {promised}, but has {}, which is more with {sure} confidence.",
                number(errors.mean_error)
            )),
            (Finding::Holds, ..) => good(format_args!(
                "Holds: the model keeps its promise of {all}, with {sure} confidence."
            )),
            _ => bold(format_args!(
                "Undecided: the promise of {all} is not yet shown to hold or to be broken."
            )),
        }
    }

    /// What a row is called that the model got right.
    fn right(&self) -> &'static str {
        if self.classes().is_some_and(|it| it.baseline.is_some()) {
            "right"
        } else {
            "between low and high"
        }
    }

    /// How the rows were counted, if not one by one in the order of time.
    pub fn notes(&self) -> Vec<Message> {
        let independent = Remedy::new("independent", Value::On, "if the rows are unrelated");
        let trials = counted(number(self.trials.round()), "trial");
        let related = match &self.keys[..] {
            _ if self.labelled_rows == 0 => None,
            // A fall looks like one long run, and has been told of already.
            [] if self.breach.is_some() => None,
            [] if (self.labelled_rows as f64) < NOTABLE_RUNS * self.trials => None,
            [] => Some(format!(
                "Errors come in runs, so the rows are worth about {trials}"
            )),
            keys if keys.len() > NAMED => Some(format!(
                "Rows that are alike count as one unit, so all are worth about {trials}"
            )),
            keys => Some(format!(
                "Rows with the same {} count as one unit, so all are worth about {trials}",
                words(keys)
            )),
        };
        let sorted = (self.sorted_by.iter().filter(|_| self.labelled_rows > 0)).map(|column| {
            Message::new(format_args!(
                "The rows are sorted by {}, so they are weighed all together",
                Word(column)
            ))
        });
        let related = related.map(|text| Message::new(text).with(independent));
        related.into_iter().chain(sorted).collect()
    }

    /// The sentences that follow the verdict.
    fn details(&self) -> Vec<String> {
        let (sure, rows) = (
            confidence(self.delta),
            counted(self.labelled_rows, "labelled row"),
        );
        let mut lines = Vec::new();
        lines.extend((self.breach).map(|breach| {
            format!(
                "That was shown at row {}, with {sure} confidence.",
                count(breach.detected_at)
            )
        }));
        lines.extend(
            (self.rows_needed)
                .map(|rows| format!("At this rate, an answer takes {}.", more_rows(rows))),
        );
        if let Some((accuracy, least)) = self.accuracy.zip(self.reliability)
            && self.errors().is_none_or(|errors| errors.coverage.is_some())
        {
            let (accuracy, right, least) = (percent(accuracy), self.right(), at_least(least));
            lines.push(format!(
                "On {rows}, {accuracy} {right}: at least {least} with {sure} confidence."
            ));
        }
        if let Some(((class, baseline), bits)) = self
            .classes()
            .and_then(|it| it.baseline.as_ref().zip(it.bits_saved))
        {
            let saving = match bits.round() {
                bits if bits > 0.0 => format!("{} less", counted(number(bits), "bit")),
                _ => "no fewer bits".into(),
            };
            let (class, baseline) = (Word(class), percent(*baseline));
            lines.push(format!("Always guessing {class} gets {baseline}. The labels take {saving} than with no rule."));
        }
        lines.extend(
            self.errors()
                .iter()
                .flat_map(|errors| errors.sentences(&sure)),
        );
        lines
    }

    fn part_table(&self) -> Table {
        let right = if self.classes().is_some_and(|it| it.baseline.is_some()) {
            "right"
        } else {
            "within"
        };
        let (of, rate) = match &self.division {
            Division::Rules => ("rule", right.into()),
            Division::Points(class) => ("points", Word(class).to_string()),
            Division::Probability => ("probability", right.into()),
            Division::Amount => ("prediction", right.into()),
        };
        let has_promises = self.parts.iter().any(|part| part.promised_least.is_some());
        let mut table = Table::new()
            .left(of)
            .right("rows")
            .right(rate)
            .right("at least")
            .right("at most");
        if has_promises {
            table = table.right("was").right("promised").left("");
        }
        for (index, part) in self.parts.iter().enumerate() {
            let share = |share: Option<f64>| share.map_or("-".into(), percent);
            let promised = match (
                part.promised_least.map(at_least),
                part.promised_most.map(at_most),
            ) {
                (Some(least), Some(most)) => format!("{least} to {most}"),
                (least, _) => least.unwrap_or_default(),
            };
            let now = [
                self.name(index),
                count(part.rows),
                share(part.rate),
                at_least(part.at_least),
                at_most(part.at_most),
            ];
            let status = bad(if part.breach.is_some() {
                "gave way"
            } else {
                ""
            });
            let before = [plain(share(part.was)), plain(promised), status];
            table.row(
                now.map(plain)
                    .into_iter()
                    .chain(before.into_iter().filter(|_| has_promises)),
            );
        }
        table
    }

    fn name(&self, index: usize) -> String {
        let PartRecord { text, class, .. } = &self.parts[index];
        match (&self.division, class) {
            (Division::Rules, Some(class)) if index + 1 == self.parts.len() => {
                format!("else {}", Word(class))
            }
            (Division::Rules, Some(class)) => format!("{}  {} if {text}", index + 1, Word(class)),
            _ => text.clone(),
        }
    }

    /// The parts that gave way or, if the model did and none is shown to have, the likeliest.
    fn blame(&self) -> Vec<Span> {
        let is_banded = self.division != Division::Rules;
        let subject = |index: usize| match index + 1 {
            _ if is_banded => format!("the band {}", self.parts[index].text),
            last if last == self.parts.len() => "the last line".into(),
            number => format!("rule {number}"),
        };
        let gave_way = self.parts.iter().enumerate().filter_map(|(index, part)| {
            let (row, rate) = (count(part.breach?.began_at), rate(part.breach?));
            let what = match &self.division {
                Division::Points(class) => Word(class).to_string(),
                _ => "right".into(),
            };
            Some(warn(format_args!(
                "From about row {row} on, {} is {rate} {what}.",
                subject(index)
            )))
        });
        let lines: Vec<Span> = gave_way.collect();
        if !lines.is_empty() || self.breach.is_none() {
            return lines;
        }
        let moved = |(index, part): (usize, &PartRecord)| {
            let change = part.was? - part.rate?;
            Some((
                index,
                part.rows as f64 * if is_banded { change.abs() } else { change },
            ))
        };
        let furthest = self
            .parts
            .iter()
            .enumerate()
            .filter_map(moved)
            .max_by(|a, b| a.1.total_cmp(&b.1));
        Vec::from_iter(furthest.map(|(index, _)| {
            warn(format_args!(
                "No part is shown to have given way, but {} has moved most.",
                subject(index)
            ))
        }))
    }
}

/// The rate in the rows of a breach.
fn rate(breach: Breach) -> String {
    percent(breach.since.hits() / breach.since.trials())
}

/// A lower bound, without the digits that would only tell it from 0.
fn at_least(bound: f64) -> String {
    percent_down(if bound < 1e-3 { 0.0 } else { bound })
}

/// An upper bound, without the digits that would only tell it from 1.
fn at_most(bound: f64) -> String {
    percent_up(if bound > 1.0 - 1e-3 { 1.0 } else { bound })
}

impl ErrorRecord {
    fn sentences(&self, sure: &str) -> Vec<String> {
        let bounded = |bound: Option<String>| {
            bound.map_or(".".into(), |bound| {
                format!(": {bound} with {sure} confidence.")
            })
        };
        let signed = |bias: f64| match (if bias > 0.0 { "+" } else { "" }, self.bias_is_share) {
            (sign, true) => format!("{sign}{:.1}%", 100.0 * bias),
            (sign, false) => format!("{sign}{} a row", number(bias)),
        };
        let most = self
            .most_mean_error
            .map(|most| format!("at most {}", number(most)));
        let ends = self
            .bias_bounds
            .map(|(low, high)| format!("from {} to {}", signed(low), signed(high)));
        let mut lines = vec![
            format!(
                "The mean error is {}{}",
                number(self.mean_error),
                bounded(most)
            ),
            format!(
                "The total of the predictions is off by {}{}",
                signed(self.bias),
                bounded(ends)
            ),
        ];
        if self.mistyped > 0 {
            lines.push(format!(
                "Those two figures leave out the amounts that seem mistyped: {}.",
                count(self.mistyped)
            ));
        }
        lines
    }
}
