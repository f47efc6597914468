//! A model as numbered lines.

use std::fmt::{self, Display};

use itertools::Itertools;

use super::grid::{Layout, sentence};
use super::wrap::{self, WIDTH, hang};
use crate::logic::model::word::{clause, grouped};
use crate::logic::{Body, Decimal, Model, RuleList, Scorecard, Target, Verdict, Widening, Word};

/// One line of a model's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// The rule that begins on it, if any.
    pub subject: Option<Subject>,
    /// Whether it says what the rules below it decide.
    pub is_heading: bool,
    /// The line, with its number and indentation.
    pub text: String,
}

/// A part of a model that speaks of some rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// A rule or a line of the scorecard, from 0.
    Rule(usize),
    /// What a rule list says when no rule holds.
    Otherwise,
}

/// Lines in the making, with a margin for the numbers of the rules.
struct Page {
    lines: Vec<Line>,
    width: usize,
    margin: usize,
}

impl Page {
    fn room(&self) -> usize {
        self.width.saturating_sub(self.margin)
    }

    fn push(&mut self, mut subject: Option<Subject>, is_heading: bool, texts: Vec<String>) {
        let line = |text| Line {
            subject: subject.take(),
            is_heading,
            text,
        };
        self.lines.extend(texts.into_iter().map(line));
    }

    fn heading(&mut self, subject: Option<Subject>, text: &str) {
        self.push(subject, true, wrap::prose(text, self.width));
    }

    fn numbered(&mut self, index: Option<usize>, texts: Vec<String>) {
        let number = clause(index, |index| format!("{}  ", index + 1));
        let texts = hang(&format!("{number:>0$}", self.margin), texts);
        self.push(index.map(Subject::Rule), false, texts);
    }

    fn rule(&mut self, index: usize, lead: &str, formula: &str) {
        let room = self.room().saturating_sub(lead.len());
        self.numbered(Some(index), hang(lead, wrap::formula(formula, room)));
    }
}

impl Model {
    /// The whole model, a line at a time. It is all that is needed to classify a row by hand, and
    /// fits 100 columns.
    pub fn lines(&self) -> Vec<Line> {
        self.lines_within(WIDTH)
    }

    /// As [`Model::lines`], within this many columns. Only a single name or test can be longer.
    pub fn lines_within(&self, width: usize) -> Vec<Line> {
        let mut page = Page {
            lines: Vec::new(),
            width,
            margin: self.rules().to_string().len() + 2,
        };
        let notes = match &self.body {
            Body::Formula(list) => self.write_list(list, &mut page),
            Body::Scorecard(card) => self.write_card(card, &mut page),
        };
        for note in notes {
            page.push(None, false, wrap::prose(&note, width));
        }
        for Widening { when, factor, .. } in self.widenings().iter().filter(|it| !it.is_outside) {
            let (when, factor) = (self.vocabulary().formula(when), Decimal(*factor));
            let note = format!("They lie {factor} times as far from the prediction if {when}.");
            page.push(None, false, wrap::formula(&note, width));
        }
        page.lines
    }

    /// The model as sentences that each stand alone, so that two models can be compared by them.
    pub fn sentences(&self) -> Vec<String> {
        match &self.body {
            Body::Formula(list) => {
                let (risks, usual) = (list.first_risk(), self.class_word(&list.otherwise));
                let rules = list.rules.iter().enumerate().map(|(index, rule)| {
                    let (class, when) = (self.class_word(&rule.then), self.rule_text(index));
                    if index < risks {
                        return format!("{class} if {when}");
                    }
                    let [own, other] = [&rule.then, &list.otherwise].map(risk);
                    let degree = if own > other { "more" } else { "less" };
                    format!("{} is {degree} likely if {when}", self.rival(list))
                });
                rules.chain([format!("else {usual}")]).collect()
            }
            Body::Scorecard(card) => {
                let sheet = self.sheet_of(card);
                let parts = sheet.parts.iter().map(|part| sentence(&sheet, part));
                let cutoff = self.event().map(|_| self.choice_text(&card.choice));
                let cutoff = cutoff.or_else(|| self.output.heading(&self.target));
                cutoff.into_iter().chain(parts).collect()
            }
        }
    }

    /// The class or the amount that a verdict gives.
    fn class_word(&self, verdict: &Verdict) -> String {
        match self.output {
            Target::Durations(_) if self.output.levels().len() == 1 => "equally likely".into(),
            _ => self.output.verdict_text(verdict, grouped),
        }
    }

    /// What a row is if it is not of the class that the list ends with.
    fn rival(&self, list: &RuleList) -> String {
        match self.classes().len() {
            2 => Word(&self.classes()[1 - list.otherwise.class]).to_string(),
            _ => "another class".into(),
        }
    }

    /// Writes the rules, and gives the notes that follow them.
    fn write_list(&self, list: &RuleList, page: &mut Page) -> Vec<String> {
        let (target, risks) = (Word(&self.target), list.first_risk());
        let mut previous = None;
        for (index, rule) in list.rules[..risks].iter().enumerate() {
            let joint = match previous.replace(rule.then.class) {
                Some(same) if same == rule.then.class => "OR ",
                earlier => {
                    let lead = earlier.map_or(format!("{target} is"), |_| "else".into());
                    page.heading(None, &format!("{lead} {} if", self.class_word(&rule.then)));
                    "   "
                }
            };
            page.rule(index, joint, &self.rule_text(index));
        }
        let lead = previous.map_or(format!("{target} is always"), |_| "else".into());
        let usual = format!("{lead} {}", self.class_word(&list.otherwise));
        if risks == list.rules.len() {
            page.heading(Some(Subject::Otherwise), &usual);
            return self.output.output_notes();
        }
        let rival = self.rival(list);
        page.heading(None, &format!("{usual}, and the chance of {rival} is"));
        for (index, rule) in list.rules.iter().enumerate().skip(risks) {
            let joint = if index > risks { "else" } else { "" };
            let lead = format!("{joint:4} {:>5} if ", percent(risk(&rule.then)));
            page.rule(index, &lead, &self.rule_text(index));
        }
        let last = format!("else {:>5}", percent(risk(&list.otherwise)));
        let last = hang(&" ".repeat(page.margin), vec![last]);
        page.push(Some(Subject::Otherwise), false, last);
        self.output.output_notes()
    }

    /// The same for a scorecard.
    fn write_card(&self, card: &Scorecard, page: &mut Page) -> Vec<String> {
        let sheet = self.sheet_of(card);
        let layout = Layout::new(&sheet, page.room());
        page.heading(None, &sheet.heading);
        page.numbered(None, layout.header());
        for part in &sheet.parts {
            page.numbered(part.term, layout.lines(part));
        }
        sheet.notes
    }
}

/// The chance that a row is not of the verdict's class.
fn risk(verdict: &Verdict) -> f64 {
    verdict.probabilities[verdict.class].complement().get()
}

fn percent(share: f64) -> String {
    let decimals = if share < 0.001 { 2 } else { 1 };
    format!("{:.decimals$}%", 100.0 * share)
}

impl Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.lines().iter().map(|line| &line.text).join("\n"))
    }
}
