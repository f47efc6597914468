//! What a check has shown, in the words of the person who must act on it.

use learner_schema::{Breach, Finding};

use super::parts::PartRecord;
use super::report::Checked;
use crate::figures::{
    confidence, count, counted, more_rows, number, percent, percent_down, percent_up,
};
use crate::logic::formula::words;
use crate::logic::{Measure, Word};
use crate::remedy::{Message, Remedy, Value, Wording};
use crate::wording::{Account, Span, Table, bad, bold, dim, good, plain, warn};

/// From this many rows to a trial on, the reader is told of runs.
const NOTABLE_RUNS: f64 = 3.0;
/// The most new classes, or columns of a key, that are named.
const NAMED: usize = 5;

impl Checked {
    /// Adds all that it says to an `account`.
    pub fn tell(&self, wording: Wording, account: &mut Account) {
        for note in self.notes() {
            account.line(dim(format_args!("{}.", note.worded(wording))));
        }
        account.gap();
        account.line(self.headline());
        if let Some(record) = self.record() {
            record.into_iter().for_each(|line| account.line(line));
            account.gap();
            account.table(self.part_table());
            account.gap();
            self.blame().into_iter().for_each(|line| account.line(line));
        }
        if !self.new_classes.is_empty() {
            let some = words(&self.new_classes[..self.new_classes.len().min(NAMED)]);
            account.line(warn(format_args!(
                "The model never says {some}, so those labels count as errors."
            )));
        }
        for drift in &self.drifts {
            account.line(warn(format_args!("Drifted: {drift}.")));
        }
        match self.has_summary {
            true if self.drifts.is_empty() => account.line("No column has drifted."),
            true => {}
            false => account.line(dim(
                "The model has no summary of its columns, so drift cannot be seen.",
            )),
        }
    }

    /// The verdict, as a sentence.
    pub fn headline(&self) -> Span {
        let (sure, target) = (confidence(self.delta), Word(&self.target));
        let Some(promised) = self
            .promised
            .map(percent_down)
            .filter(|_| self.labelled_rows > 0)
        else {
            return bold(match self.labelled_rows {
                0 => format!(
                    "Undecided: no row has a label in column {target}, so only drift is checked."
                ),
                _ => "Undecided: this model promised nothing, so here is its record.".into(),
            });
        };
        match (self.verdict, self.breach) {
            (_, Some(breach)) => bad(format_args!(
                "Broken: the model promised {promised}, but from about row {} on it is {} right.",
                count(breach.began_at),
                rate(breach)
            )),
            (Finding::Holds, _) => good(format_args!(
                "Holds: the model is above the {promised} that it promised, with {sure} confidence."
            )),
            _ => bold(format_args!(
                "Undecided: the model is not yet shown to be above or below the {promised} that it promised."
            )),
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

    fn record(&self) -> Option<Vec<String>> {
        let ((class, baseline), bits) = (self.baseline.as_ref()?, self.bits_saved?);
        let saving = match bits.round() {
            bits if bits > 0.0 => format!(
                "The labels take {} less than with no rule.",
                counted(number(bits), "bit")
            ),
            _ => "The labels take no fewer bits than with no rule.".into(),
        };
        let sure = confidence(self.delta);
        let shown = (self.breach).map(|breach| {
            format!(
                "That was shown at row {}, with {sure} confidence.",
                count(breach.detected_at)
            )
        });
        let outlook = (self.rows_needed)
            .map(|rows| format!("At this rate, an answer takes {}.", more_rows(rows)));
        let (rows, accuracy, least) = (
            counted(self.labelled_rows, "labelled row"),
            percent(self.accuracy?),
            percent_down(self.reliability?),
        );
        let record = [
            format!("On {rows}, {accuracy} right: at least {least} with {sure} confidence."),
            format!(
                "Always guessing {} gets {}. {saving}",
                Word(class),
                percent(*baseline)
            ),
        ];
        Some(shown.into_iter().chain(outlook).chain(record).collect())
    }

    fn part_table(&self) -> Table {
        let (of, rate) = match &self.banded_by {
            None => ("rule", "right".into()),
            Some(Measure::Points(class)) => ("points", Word(class).to_string()),
            Some(Measure::Probability) => ("probability", "right".into()),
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
                part.promised_least.map(percent_down),
                part.promised_most.map(percent_up),
            ) {
                (Some(least), Some(most)) => format!("{least} to {most}"),
                (least, _) => least.unwrap_or_default(),
            };
            let now = [
                self.name(index),
                count(part.rows),
                share(part.rate),
                percent_down(part.at_least),
                percent_up(part.at_most),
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
        match (&self.banded_by, class) {
            (None, Some(class)) if index + 1 == self.parts.len() => format!("else {}", Word(class)),
            (None, Some(class)) => format!("{}  {} if {text}", index + 1, Word(class)),
            _ => text.clone(),
        }
    }

    /// The parts that gave way or, if the model did and none is shown to have, the likeliest.
    fn blame(&self) -> Vec<Span> {
        let subject = |index: usize| match self.banded_by {
            Some(_) => format!("the band {}", self.parts[index].text),
            None if index + 1 == self.parts.len() => "the last line".into(),
            None => format!("rule {}", index + 1),
        };
        let gave_way = self.parts.iter().enumerate().filter_map(|(index, part)| {
            let (row, rate) = (count(part.breach?.began_at), rate(part.breach?));
            let what = match &self.banded_by {
                Some(Measure::Points(class)) => Word(class).to_string(),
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
                part.rows as f64
                    * if self.banded_by.is_some() {
                        change.abs()
                    } else {
                        change
                    },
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
