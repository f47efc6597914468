//! What a check has shown, in the words of the person who must act on it.

use learner_schema::{Breach, Finding};

use crate::figures::{confidence, count, counted, more_rows, number, percent};
use crate::logic::model::formula::words;
use crate::logic::trust::check::{
    Checked, ClassRecord, Division, ErrorRecord, PartRecord, Standing, TargetRecord,
};
use crate::logic::{Metric, Word};
use crate::remedy::{Message, Remedy, Value, Wording};
use crate::wording::{
    Axis, Chart, Document, Ink, Medium, Span, Table, bad, bold, dim, good, plain, warn,
};

/// From this many rows to a trial on, the reader is told of runs.
const NOTABLE_RUNS: f64 = 3.0;
/// The most new classes, or columns of a key, that are named.
const NAMED: usize = 5;

impl Checked {
    /// Adds all that it says to a `document`.
    pub fn tell(&self, wording: Wording, document: &mut Document) {
        let rows = counted(self.rows, "new row");
        document.title(
            format_args!("A check of the model of {}", self.target),
            format_args!("Checked on {rows}."),
        );
        let notes = self.notes().into_iter();
        document.lines(notes.map(|note| dim(format_args!("{}.", note.worded(wording)))));
        document.gap();
        document.verdict(self.headline());
        document.lines(self.details());
        document.gap();
        document.only(Medium::Page, |page| self.tell_history(page));
        let has_parts =
            self.classes().is_some() || self.errors().is_some_and(|it| it.coverage.is_some());
        if self.labelled_rows > 0 && has_parts {
            document.heading("Parts of the model");
            document.table(self.part_table());
            document.gap();
            document.lines(self.blame());
        }
        let new = self.classes().map_or(&[][..], |it| &it.new_classes);
        if !new.is_empty() {
            let some = words(&new[..new.len().min(NAMED)]);
            document.line(warn(format_args!(
                "The model never says {some}, so those labels count as errors."
            )));
        }
        if let Some(breakdown) = self.breakdown.as_ref().filter(|_| self.labelled_rows > 0) {
            breakdown.tell(self.delta, document);
            document.gap();
        }
        self.tell_drift(document);
    }

    /// The verdict, as a sentence.
    pub fn headline(&self) -> Span {
        if self.labelled_rows == 0 {
            let target = Word(&self.target);
            return bold(format_args!(
                "Undecided: no row has a label in column {target}, so only drift is checked."
            ));
        }
        let all = Vec::from_iter(self.standings.iter().filter_map(Standing::promise)).join(" and ");
        let sure = confidence(self.delta);
        match (self.verdict, self.shortfalls().first()) {
            _ if all.is_empty() => {
                bold("Undecided: this model promised nothing, so here is its record.")
            }
            (Finding::Broken, Some(first)) => bad(format_args!("Broken: the model {first}.")),
            (_, Some(first)) => bad(format_args!("Failing: the model {first}.")),
            (Finding::Holds, _) => {
                let shown = self
                    .standings
                    .iter()
                    .filter(|it| it.verdict == Finding::Holds);
                let shown = Vec::from_iter(shown.filter_map(Standing::promise)).join(" and ");
                let skill = if shown == all {
                    ""
                } else {
                    " Its skill is as promised so far."
                };
                good(format_args!(
                    "Holds: the model keeps its promise of {shown}, with {sure} confidence.{skill}"
                ))
            }
            _ => bold(format_args!(
                "Undecided: the promise of {all} is not yet shown to hold or to be broken."
            )),
        }
    }

    /// Each promise that is not kept, in words that follow the subject. Those that are broken come first.
    fn shortfalls(&self) -> Vec<String> {
        let mut standings = Vec::from_iter(&self.standings);
        standings.sort_by_key(|it| (it.verdict != Finding::Broken, it.metric == Metric::Coverage));
        let words = |standing: &Standing| {
            let (promise, shortfall) = (standing.promise()?, standing.shortfall?);
            let since = shortfall
                .began_at
                .map(|row| format!("from about row {} on it ", count(row)));
            let (since, value) = (
                since.unwrap_or_default(),
                standing.metric.show(shortfall.value),
            );
            Some(format!("promised {promise}, but {since}has {value}"))
        };
        standings.into_iter().filter_map(words).collect()
    }

    fn tell_history(&self, page: &mut Document) {
        page.figure("Rows", count(self.labelled_rows), "with a label");
        page.heading("The record over time");
        for standing in self.standings.iter().filter(|it| !it.history.is_empty()) {
            let (metric, name) = (standing.metric, standing.metric.name());
            if metric == Metric::Coverage && self.errors().is_none_or(|it| it.coverage.is_none()) {
                continue;
            }
            let promised = standing
                .promise()
                .map(|promise| format!("promised {promise}"));
            let value = standing.value.map(|value| metric.show(value));
            page.figure(
                name[..1].to_uppercase() + &name[1..],
                value.unwrap_or_default(),
                promised.unwrap_or_default(),
            );
            let axis = match metric {
                Metric::MeanError => Axis::number(name).including(0.0),
                _ => Axis::percent(name),
            };
            let points = standing
                .history
                .iter()
                .map(|&(row, value)| (row as f64, value));
            let began = standing
                .shortfall
                .and_then(|it| Some((it.began_at? as f64, "falls short from here")));
            let chart = Chart::new("", Axis::count("row"), axis).line(name, Ink::Series(0), points);
            let chart = (standing.promised.iter()).fold(chart, |chart, &level| {
                chart.level("promised", Ink::Muted, level)
            });
            page.chart(chart.events("falls short", Ink::Series(1), began));
        }
    }

    fn tell_drift(&self, document: &mut Document) {
        document.heading("Drift");
        document.lines(
            self.drifts
                .iter()
                .map(|drift| warn(format_args!("Drifted: {drift}."))),
        );
        match self.has_summary {
            true if self.drifts.is_empty() => document.line("No column has drifted."),
            true => {}
            false => document.line(dim(
                "The model has no summary of its columns, so drift cannot be seen.",
            )),
        }
        let mut columns = Vec::from_iter(&self.column_psi);
        columns.sort_by(|a, b| b.1.total_cmp(a.1));
        let columns = columns
            .into_iter()
            .map(|(name, &psi)| (Word(name).to_string(), psi));
        let all = (self
            .psi
            .map(|psi| ("the predictions".to_owned(), psi))
            .into_iter())
        .chain(columns);
        let all = Vec::from_iter(all.map(|(name, psi)| [name, format!("{psi:.3}")]));
        if all.is_empty() {
            return;
        }
        let named = Vec::from_iter(
            all.iter()
                .take(NAMED)
                .map(|[name, psi]| format!("{psi} for {name}")),
        );
        let rest = if all.len() > NAMED {
            ", and less for the other columns"
        } else {
            ""
        };
        document.only(Medium::Text, |text| {
            text.line(dim(format_args!("The PSI is {}{rest}.", named.join(", "))))
        });
        let mut table = Table::new().left("").right("population stability index");
        all.into_iter().for_each(|row| table.row(row));
        document.only(Medium::Page, |page| page.table(table));
    }

    /// How the rows were counted, if not one by one in the order of time.
    pub fn notes(&self) -> Vec<Message> {
        let independent = Remedy::new("independent", Value::On, "if the rows are unrelated");
        let trials = counted(number(self.trials.round()), "trial");
        let related = match &self.keys[..] {
            _ if self.labelled_rows == 0 => None,
            // A fall looks like one long run, and has been told of already.
            [] if self.verdict == Finding::Broken => None,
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
        let sure = confidence(self.delta);
        let others = self.shortfalls().into_iter().skip(1);
        let mut lines = Vec::from_iter(others.map(|shortfall| format!("It also {shortfall}.")));
        let shown = self
            .standings
            .iter()
            .filter_map(|it| it.shortfall?.detected_at);
        lines.extend(match shown.min() {
            Some(row) => Some(format!("The breach was shown at row {}, with {sure} confidence.", count(row))),
            None if self.failing => Some("That is far from the promise, although the rows are too few, or err too much alike, to rule out chance.".into()),
            None => (self.rows_needed).map(|rows| format!("At this rate, an answer takes {}.", more_rows(rows))),
        });
        if let Some(TargetRecord::Durations(seen)) = self.record {
            let (events, pairs) = (
                counted(seen.events, "event"),
                counted(self.labelled_rows, "pair"),
            );
            if let Some((right, least)) = self.accuracy.zip(self.reliability) {
                let (right, least) = (percent(right), at_least(least));
                lines.push(format!(
                    "Of {pairs} of rows, {right} were put in the right order: at least {least} with {sure} confidence."
                ));
            }
            lines.push(format!(
                "The rows had {events}, where {} were expected.",
                number(seen.expected_events)
            ));
        } else if let Some((accuracy, least)) = self.accuracy.zip(self.reliability)
            && self.errors().is_none_or(|errors| errors.coverage.is_some())
        {
            let (rows, accuracy) = (
                counted(self.labelled_rows, "labelled row"),
                percent(accuracy),
            );
            let right = self.classes().map_or("between low and high", |_| "right");
            lines.push(format!(
                "On {rows}, {accuracy} {right}: at least {} with {sure} confidence.",
                at_least(least)
            ));
        }
        lines.extend(self.classes().into_iter().flat_map(ClassRecord::sentences));
        lines.extend(self.errors().iter().flat_map(|it| it.sentences(&sure)));
        lines
    }

    fn part_table(&self) -> Table {
        let (of, rate) = match (&self.division, self.classes()) {
            (Division::Rules, Some(_)) => ("rule", String::from("rate")),
            (Division::Rules, None) => ("rule", "within".into()),
            (Division::Points(class), _) => ("points", Word(class).to_string()),
            (Division::Probability, _) => ("probability", "right".into()),
            (Division::Amount, _) => ("prediction", "within".into()),
        };
        let has_promises = self.parts.iter().any(|part| part.promised_least.is_some());
        let shown = if has_promises { 8 } else { 5 };
        let headings = ["rows", &rate, "at least", "at most", "was", "promised", ""];
        let headings = headings.into_iter().take(shown - 1);
        let mut table = headings.fold(Table::new().left(of), Table::right);
        for (index, part) in self.parts.iter().enumerate() {
            let share = |share: Option<f64>| share.map_or("-".into(), percent);
            let ends = [
                part.promised_least.map(at_least),
                part.promised_most.map(at_most),
            ];
            let promised = Vec::from_iter(ends.into_iter().flatten()).join(" to ");
            let cells = [
                self.name(index),
                count(part.rows),
                share(part.rate),
                at_least(part.at_least),
                at_most(part.at_most),
                share(part.was),
                promised,
            ];
            let status = bad(part.breach.map_or("", |_| "gave way"));
            table.row(cells.map(plain).into_iter().chain([status]).take(shown));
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

    /// The parts that gave way.
    fn blame(&self) -> Vec<Span> {
        let is_banded = self.division != Division::Rules;
        let subject = |index: usize| match index + 1 {
            _ if is_banded => format!("the band {}", self.parts[index].text),
            last if last == self.parts.len() => "the last line".into(),
            number => format!("rule {number}"),
        };
        let gave_way = self.parts.iter().enumerate().filter_map(|(index, part)| {
            let (row, rate) = (count(part.breach?.began_at), rate(part.breach?));
            let hit = self.classes().map_or("within its range", |_| "right");
            let what = part
                .class
                .as_ref()
                .map_or(hit.into(), |class| Word(class).to_string());
            Some(warn(format_args!(
                "From about row {row} on, {} is {rate} {what}.",
                subject(index)
            )))
        });
        gave_way.collect()
    }
}

/// The rate in the rows of a breach.
fn rate(breach: Breach) -> String {
    percent(breach.since.hits() / breach.since.trials())
}

fn at_least(bound: f64) -> String {
    Metric::Accuracy.show_bounds((bound, 1.0))[0].clone()
}

fn at_most(bound: f64) -> String {
    Metric::Accuracy.show_bounds((0.0, bound))[1].clone()
}

impl Standing {
    fn promise(&self) -> Option<String> {
        let (promised, least) = (self.promised?, at_least(self.promised?));
        Some(match self.metric {
            Metric::MeanError => format!("a mean error of at most {}", number(promised)),
            Metric::Coverage => format!("{least} between low and high"),
            Metric::Concordance => format!("a concordance of at least {least}"),
            Metric::Skill => format!("a skill of at least {least}"),
            _ => format!("{least} right"),
        })
    }
}

impl ClassRecord {
    fn sentences(&self) -> Vec<String> {
        let baseline = (self.baseline.iter()).map(|(class, right)| {
            format!("Always guessing {} gets {}.", Word(class), percent(*right))
        });
        let skill = self.skill.map(|skill| {
            let skill = Metric::Skill.show(skill);
            format!("Its skill is {skill}, where knowing only how common each class is gives 0% and a perfect model 100%.")
        });
        let auc = self.auc.map(|auc| match self.promised_auc {
            Some(least) => format!("Its AUC is {auc:.3}, where at least {least:.3} was promised."),
            None => format!("Its AUC is {auc:.3}."),
        });
        baseline.chain(skill).chain(auc).collect()
    }
}

impl ErrorRecord {
    fn sentences(&self, sure: &str) -> Vec<String> {
        let bounded = |bound: Option<String>| {
            bound.map_or(".".into(), |bound| {
                format!(": {bound} with {sure} confidence.")
            })
        };
        let share = |share: f64| format!("{:+.1}%", 100.0 * share);
        let units =
            |excess: f64| format!("{}{}", if excess > 0.0 { "+" } else { "" }, number(excess));
        let most = (self.most_mean_error).map(|most| format!("at most {}", number(most)));
        let mut lines = vec![format!(
            "The mean error is {}{}",
            number(self.mean_error),
            bounded(most)
        )];
        if let Some((cv_rmse, nmbe)) = self.cv_rmse.zip(self.nmbe) {
            lines.push(format!(
                "CV(RMSE) is {:.1}%, and NMBE is {}.",
                100.0 * cv_rmse,
                share(nmbe)
            ));
        }
        let (total, predicted) = (self.predicted_total + self.excess, self.predicted_total);
        lines.push(format!(
            "The total is {}, where {} was predicted.",
            number(total),
            number(predicted)
        ));
        let both = |excess: f64| match self.change {
            Some(_) => format!("{} ({})", share(excess / predicted), units(excess)),
            None => units(excess),
        };
        let ends =
            (self.excess_bounds).map(|(low, high)| format!("from {} to {}", both(low), both(high)));
        lines.push(format!(
            "That is a change of {}{}",
            both(self.excess),
            bounded(ends)
        ));
        if self.mistyped > 0 {
            lines.push(format!(
                "The errors and the total leave out {} that may be mistyped.",
                counted(self.mistyped, "amount")
            ));
        }
        lines
    }
}
