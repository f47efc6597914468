//! What a check has shown, in the words of the person who must act on it.

use itertools::{Itertools, chain};
use learner_schema::{Breach, Finding};

use crate::figures::{confidence, count, counted, more_rows, number, percent};
use crate::logic::model::word::{clause, signed, words};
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
        let title = format!("A check of the model of {}", self.target);
        document.title(title, format_args!("Checked on {rows}."));
        let notes = self.notes().into_iter();
        document.lines(notes.map(|note| dim(format_args!("{}.", note.worded(wording)))));
        document.gap();
        document.verdict(self.headline());
        document.lines(self.details());
        document.gap();
        document.only(Medium::Page, |page| self.tell_history(page));
        let has_parts = self.classes().is_some() || self.has_coverage();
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

    /// Whether it is of amounts that have a low and a high end.
    fn has_coverage(&self) -> bool {
        self.errors().is_some_and(|own| own.coverage.is_some())
    }

    /// The verdict, as a sentence.
    fn headline(&self) -> Span {
        let promises = |is_named: fn(&&Standing) -> bool| {
            let named = self.standings.iter().filter(is_named);
            named.filter_map(Standing::promise).join(" and ")
        };
        let (all, shown) = (
            promises(|_| true),
            promises(|own| own.verdict == Finding::Holds),
        );
        let (target, sure) = (Word(&self.target), confidence(self.delta));
        match (self.verdict, self.shortfalls().first()) {
            _ if self.labelled_rows == 0 => bold(format_args!(
                "Undecided: no row has a label in column {target}, so only drift is checked."
            )),
            _ if all.is_empty() => {
                bold("Undecided: this model promised nothing, so here is its record.")
            }
            (Finding::Broken, Some(first)) => bad(format_args!("Broken: the model {first}.")),
            (_, Some(first)) => bad(format_args!("Failing: the model {first}.")),
            (Finding::Holds, _) => {
                let skill = (shown != all).then_some(" Its skill is as promised so far.");
                good(format_args!(
                    "Holds: the model keeps its promise of {shown}, with {sure} confidence.{}",
                    skill.unwrap_or_default()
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
            let since = shortfall.began_at.map(count);
            let since = clause(since, |row| format!("from about row {row} on it "));
            let value = standing.metric.show(shortfall.value);
            Some(format!("promised {promise}, but {since}has {value}"))
        };
        standings.into_iter().filter_map(words).collect()
    }

    fn tell_history(&self, page: &mut Document) {
        page.figure("Rows", count(self.labelled_rows), "with a label");
        page.heading("The record over time");
        for standing in self.standings.iter().filter(|it| !it.history.is_empty()) {
            let (metric, name) = (standing.metric, standing.metric.name());
            let axis = match metric {
                Metric::Coverage if !self.has_coverage() => continue,
                Metric::MeanError => Axis::number(name).including(0.0),
                _ => Axis::percent(name),
            };
            let promised = clause(standing.promise(), |promise| format!("promised {promise}"));
            let value = clause(standing.value, |value| metric.show(value));
            page.figure(name[..1].to_uppercase() + &name[1..], value, promised);
            let points = (standing.history.iter()).map(|&(row, value)| (row as f64, value));
            let mut chart =
                Chart::new("", Axis::count("row"), axis).line(name, Ink::Series(0), points);
            if let Some(level) = standing.promised {
                chart = chart.level("promised", Ink::Muted, level);
            }
            let began = standing.shortfall.and_then(|shortfall| shortfall.began_at);
            let began = began.map(|row| (row as f64, "falls short from here"));
            page.chart(chart.events("falls short", Ink::Series(1), began));
        }
    }

    fn tell_drift(&self, document: &mut Document) {
        document.heading("Drift");
        for drift in &self.drifts {
            document.line(warn(format_args!("Drifted: {drift}.")));
        }
        if !self.has_summary {
            document.line(dim(
                "The model has no summary of its columns, so drift cannot be seen.",
            ));
        } else if self.drifts.is_empty() {
            document.line("No column has drifted.");
        }
        let columns = self.column_psi.iter().sorted_by(|a, b| b.1.total_cmp(a.1));
        let columns = columns.map(|(name, psi)| [Word(name).to_string(), format!("{psi:.3}")]);
        let scores = (self.psi).map(|psi| ["the predictions".into(), format!("{psi:.3}")]);
        let all = Vec::from_iter(chain!(scores, columns));
        if all.is_empty() {
            return;
        }
        let named = (all.iter().take(NAMED)).map(|[name, psi]| format!("{psi} for {name}"));
        let rest = all
            .get(NAMED)
            .map(|_| "and less for the other columns".into());
        let sentence = format!("The PSI is {}.", named.chain(rest).join(", "));
        document.only(Medium::Text, |text| text.line(dim(sentence)));
        let mut table = Table::new().left("").right("population stability index");
        all.into_iter().for_each(|row| table.row(row));
        document.only(Medium::Page, |page| page.table(table));
    }

    /// How the rows were counted, if not one by one in the order of time.
    pub fn notes(&self) -> Vec<Message> {
        if self.labelled_rows == 0 {
            return Vec::new();
        }
        let why = match &self.keys[..] {
            // A fall looks like one long run, and has been told of already.
            [] if self.verdict == Finding::Broken => None,
            [] if (self.labelled_rows as f64) < NOTABLE_RUNS * self.trials => None,
            [] => Some("Errors come in runs, so the rows".into()),
            keys if keys.len() > NAMED => {
                Some("Rows that are alike count as one unit, so all".into())
            }
            keys => Some(format!(
                "Rows with the same {} count as one unit, so all",
                words(keys)
            )),
        };
        let independent = Remedy::new("independent", Value::On, "if the rows are unrelated");
        let trials = counted(number(self.trials.round()), "trial");
        let related = why.map(|why| Message::new(format!("{why} are worth about {trials}")));
        let sorted = (self.sorted_by.as_deref().map(Word)).map(|column| {
            format!("The rows are sorted by {column}, so they are weighed all together")
        });
        let related = related.map(|message| message.with(independent));
        chain!(related, sorted.map(Message::new)).collect()
    }

    /// The sentences that follow the verdict.
    fn details(&self) -> Vec<String> {
        let sure = confidence(self.delta);
        let others = self.shortfalls().into_iter().skip(1);
        let mut lines = Vec::from_iter(others.map(|shortfall| format!("It also {shortfall}.")));
        let shown = (self.standings.iter()).filter_map(|it| it.shortfall?.detected_at);
        lines.extend(match shown.min() {
            Some(row) => Some(format!("The breach was shown at row {}, with {sure} confidence.", count(row))),
            None if self.failing => Some("That is far from the promise, although the rows are too few, or err too much alike, to rule out chance.".into()),
            None => (self.rows_needed).map(|rows| format!("At this rate, an answer takes {}.", more_rows(rows))),
        });
        let hits = |trials: &str, how: &str| {
            let (right, least) = (percent(self.accuracy?), at_least(self.reliability?));
            Some(format!(
                "{trials}, {right} {how}: at least {least} with {sure} confidence."
            ))
        };
        let rows = format!("On {}", counted(self.labelled_rows, "labelled row"));
        match &self.record {
            Some(TargetRecord::Classes(classes)) => {
                lines.extend(chain!(hits(&rows, "right"), classes.sentences()));
            }
            Some(TargetRecord::Durations(seen)) => {
                let pairs = format!("Of {} of rows", counted(self.labelled_rows, "pair"));
                lines.extend(hits(&pairs, "were put in the right order"));
                let (events, expected) =
                    (counted(seen.events, "event"), number(seen.expected_events));
                lines.push(format!(
                    "The rows had {events}, where {expected} were expected."
                ));
            }
            Some(TargetRecord::Amounts(errors)) => {
                let covered = errors.coverage.and(hits(&rows, "between low and high"));
                lines.extend(chain!(covered, errors.sentences(&sure)));
            }
            None => {}
        }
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
            let (least, most) = (part.promised_least, part.promised_most);
            let promised = chain!(least.map(at_least), most.map(at_most)).join(" to ");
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
    fn blame(&self) -> impl Iterator<Item = Span> {
        (1..).zip(&self.parts).filter_map(|(number, part)| {
            let Breach {
                began_at, since, ..
            } = part.breach?;
            let (row, rate) = (count(began_at), percent(since.hits() / since.trials()));
            let subject = match self.division {
                Division::Rules if number == self.parts.len() => "the last line".into(),
                Division::Rules => format!("rule {number}"),
                _ => format!("the band {}", part.text),
            };
            let hit = self.classes().map_or("within its range", |_| "right");
            let what = (part.class.as_ref()).map_or(hit.into(), |class| Word(class).to_string());
            Some(warn(format!(
                "From about row {row} on, {subject} is {rate} {what}."
            )))
        })
    }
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
        let bounded = |bound| clause(bound, |bound| format!(": {bound} with {sure} confidence"));
        let share = |share: f64| format!("{:+.1}%", 100.0 * share);
        let most = (self.most_mean_error).map(|most| format!("at most {}", number(most)));
        let error = number(self.mean_error);
        let mut lines = vec![format!("The mean error is {error}{}.", bounded(most))];
        if let Some((cv_rmse, nmbe)) = self.cv_rmse.zip(self.nmbe) {
            let (cv_rmse, nmbe) = (100.0 * cv_rmse, share(nmbe));
            lines.push(format!("CV(RMSE) is {cv_rmse:.1}%, and NMBE is {nmbe}."));
        }
        let predicted = self.predicted_total;
        let [total, expected] = [predicted + self.excess, predicted].map(number);
        lines.push(format!(
            "The total is {total}, where {expected} was predicted."
        ));
        let both = |excess: f64| match self.change {
            Some(_) => format!("{} ({})", share(excess / predicted), signed(excess, number)),
            None => signed(excess, number),
        };
        let ends = |(low, high)| format!("from {} to {}", both(low), both(high));
        let (change, ends) = (both(self.excess), bounded(self.excess_bounds.map(ends)));
        lines.push(format!("That is a change of {change}{ends}."));
        if self.mistyped > 0 {
            let amounts = counted(self.mistyped, "amount");
            lines.push(format!(
                "The errors and the total leave out {amounts} that may be mistyped."
            ));
        }
        lines
    }
}
