//! An answer as people read it.

use std::fmt::Display;

use super::tuning::{GLIMPSE, LISTED, REAL_CHANCE};
use super::{Answer, Doubt, Explanation, Family, Filled, Settings, notation};
use crate::figures::{confidence, count, counted, percent_down, when};
use crate::wording::{Document, Span, bold, good, plain, warn};

type Tone = fn(String) -> Span;

impl Answer {
    /// The answer in words: the next terms and their chance, then the rule and its rivals.
    /// `settings` are those that it was found with. `with_evidence` adds the strict verdict, the
    /// rule's record and Laird's bound, which an answer that stopped early always has.
    pub fn account(&self, settings: &Settings, with_evidence: bool) -> Document {
        let mut page = Page {
            answer: self,
            document: Document::default(),
        };
        let worth_reading = |best: &&Explanation| with_evidence || best.chance.get() >= REAL_CHANCE;
        let Some(best) = self.best().filter(worth_reading) else {
            page.add("No rule", warn, without_a_guess(self));
            return page.document;
        };
        page.terms(best, settings.next);
        page.rule(best);
        if with_evidence || self.stopped_early {
            page.evidence(best, settings);
        }
        let others = self.found.iter().chain(&self.runners_up).skip(1);
        others.for_each(|other| page.runner_up(other));
        page.document
    }
}

struct Page<'a> {
    answer: &'a Answer,
    document: Document,
}

impl Page<'_> {
    fn add(&mut self, label: &str, tone: Tone, text: impl Display) {
        self.document.line(tone(format!("{label:<11}{text}")));
    }

    fn add_each(&mut self, label: &str, tone: Tone, texts: Vec<String>) {
        let unlisted = texts.len().saturating_sub(LISTED);
        for text in texts.into_iter().take(LISTED) {
            self.add(label, tone, text);
        }
        if unlisted > 0 {
            self.add("", plain, format!("and {} more", count(unlisted)));
        }
    }

    /// What the term at `position`, from 1, is called.
    fn term(&self, position: usize) -> String {
        match self.answer.first_index {
            Some(first) => format!("a({})", first + position as i64 - 1),
            None => format!("term {position}"),
        }
    }

    fn filled(&self, rule: &Explanation) -> Vec<String> {
        let gap = |gap: &Filled| format!("{} is {}", self.term(gap.position), gap.value);
        rule.filled.iter().map(gap).collect()
    }

    /// The unknown terms, the next ones with their chance, and the typos.
    fn terms(&mut self, best: &Explanation, asked: usize) {
        self.add_each("Unknown", good, self.filled(best));
        if !best.next.is_empty() {
            self.add("Next", good, notation::list(&best.next));
        }
        if best.next.len() < asked {
            let label = when(best.next.is_empty(), "Next");
            self.add(label, plain, "further terms are past the limits of size");
        }
        let tone: Tone = if best.chance.get() < 0.5 { warn } else { plain };
        let promise = format!("{} that the next ten terms are right", chance(best));
        self.add("Chance", tone, promise);
        let should = self.answer.found.as_ref().map_or("would", |_| "should");
        let typos = best.corrections.iter().map(|typo| {
            let place = self.term(typo.position);
            format!("{place} {should} be {}, not {}", typo.value, typo.typed)
        });
        self.add_each("Typo", warn, typos.collect());
    }

    fn rule(&mut self, best: &Explanation) {
        if let Some(name) = best.known_as {
            self.add("Known as", plain, name);
        }
        let label = self.answer.found.as_ref().map_or("Best guess", |_| "Rule");
        let rule = notation::starting(&best.rule, &best.first_values);
        self.add(label, bold, rule);
        if let Some(words) = &best.words {
            self.add("", plain, words);
        }
        if best.opening > 0 {
            let from = self.term(best.opening + 1);
            self.add("Opening", plain, format!("the rule holds from {from}"));
        }
        let closed = best.closed_form.as_ref().zip(best.first_n);
        let closed = closed.map(|(form, n)| notation::explicit(form, n));
        if let Some(closed) =
            closed.filter(|closed| *closed != best.rule && best.family != Family::Constant)
        {
            self.add("Formula", plain, closed);
        }
        if let (Some(series), Family::Linear) = (&best.generating_function, best.family) {
            let text = format!("the terms are the coefficients of {series}");
            self.add("Series", plain, text);
        }
    }

    fn evidence(&mut self, best: &Explanation, settings: &Settings) {
        if let Some(doubt) = self.answer.doubt {
            let verdict = format!("only a guess: {}", reason(doubt, best));
            self.add("Verdict", warn, verdict);
        }
        let hits = count(best.record.hits());
        let tests = counted(best.record.trials(), "term");
        let record = format!("right on {hits} of the {tests} not used to fit it");
        self.add("Record", plain, record);
        self.add("Evidence", plain, saving(best, settings.risk.bits().get()));
        self.add("Trust", plain, trust(best, settings.risk.get()));
    }

    fn runner_up(&mut self, other: &Explanation) {
        let mut parts: Vec<String> = self.filled(other).into_iter().take(GLIMPSE).collect();
        let next = &other.next[..other.next.len().min(GLIMPSE)];
        parts.extend((!next.is_empty()).then(|| format!("next {}", notation::list(next))));
        parts.push(format!("chance {}", chance(other)));
        self.add("Runner-up", plain, parts.join("; "));
        let mut rule = notation::starting(&other.rule, &other.first_values);
        if let Some(name) = other.known_as {
            rule = format!("{name}: {rule}");
        }
        if other.opening > 0 {
            rule = format!("from {}: {rule}", self.term(other.opening + 1));
        }
        self.add("", plain, rule);
    }
}

/// The calibration is too coarse for decimals, or for certainty.
fn chance(rule: &Explanation) -> String {
    match 100.0 * rule.chance.get() {
        ..1.0 => "under 1%".into(),
        99.0.. => "over 99%".into(),
        percent => format!("{percent:.0}%"),
    }
}

fn without_a_guess(answer: &Answer) -> &'static str {
    match answer.doubt {
        _ if answer.terms <= 3 => "these terms are too few to show one",
        Some(Doubt::TooManyTypos) => {
            "the nearest rule has more exceptions than typos would explain"
        }
        Some(Doubt::MayHaveEnded) => "the nearest rule fails on the last terms; give more terms",
        Some(Doubt::NothingFits) => "none of the known kinds fits these terms",
        _ => "none of the known kinds is likely; more terms may show one",
    }
}

/// If `best` has no typos, a doubt about typos concerns another rule, which is not shown.
fn reason(doubt: Doubt, best: &Explanation) -> &'static str {
    match (doubt, best.corrections.is_empty()) {
        (Doubt::TooManyTypos, false) => "it has more exceptions than typos would explain",
        (Doubt::MayHaveEnded, false) => "it fails on the last terms",
        (Doubt::Rivals, _) => "other rules fit about as well, and go on differently",
        _ => "the terms are too few to rule out luck",
    }
}

fn saving(rule: &Explanation, needed: f64) -> String {
    let bits = rule.evidence_bits.get();
    // Near what is needed, whole bits would not show on which side it is.
    let saved = match bits {
        ..0.1 => "no".into(),
        _ if bits < needed + 1.0 => format!("{:.1} bits", (10.0 * bits).floor() / 10.0),
        _ => counted(bits.floor(), "bit"),
    };
    let unit = when(bits < 0.1, " bits");
    format!("{saved} shorter than the terms without a rule; {needed:.1}{unit} are needed")
}

fn trust(rule: &Explanation, delta: f64) -> String {
    let (share, sure) = (percent_down(rule.reliability.get()), confidence(delta));
    match rule.horizon {
        Some(_) if rule.reliability.get() == 0.0 => {
            format!("too few terms to promise any of the next with {sure} confidence")
        }
        Some(terms) => format!(
            "at least {share} of the next {} terms match, with {sure} confidence",
            count(terms)
        ),
        None => format!(
            "at least {share} of further terms match, with {sure} confidence, if they go on like these"
        ),
    }
}
