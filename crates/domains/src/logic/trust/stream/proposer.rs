//! The family of the race: the kept rows, and when to search them again.

use std::collections::VecDeque;

use learner_schema::{Change, Entry, Family, Field, Id};
use serde::{Deserialize, Serialize};

use super::description::{Description, Rules};
use super::history::remember;
use super::row::Row;
use super::tuning::{COMPARED_ROWS, GROWTH, LEAST_PART, LEAST_WAIT, MATURE, PART_ROWS_A_CLASS};
use super::tuning::{RECALL_ROWS, REMEMBERED_CONCEPTS, ROWS_A_CLASS, YOUNG, YOUNG_GROWTH};
use super::window::Window;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Proposer {
    pub window: Window,
    /// The rows of the stream so far, with a label or without.
    pub rows: u64,
    /// The labelled rows since the concept last changed.
    age: u64,
    /// The age at which to search again.
    due: u64,
    /// Who led at the last search, and through how many searches before that.
    led: Option<(Id, u8)>,
    /// The best description that does not read the past. It predicts where the past is not known.
    pub stand_in: Option<Id>,
    /// The descriptions of past concepts, the latest last.
    remembered: VecDeque<Rules>,
    /// The sentences of the description that stopped being right on the latest row, if one did.
    #[serde(skip)]
    pub failed: Option<Vec<String>>,
    /// Rules that are in the race already, with probabilities from more rows.
    pub recounts: Vec<Rules>,
}

impl Proposer {
    pub fn new(target: String) -> Self {
        let mut proposer = Self::default();
        (proposer.window.target, proposer.due) = (target, LEAST_WAIT);
        proposer
    }

    /// Takes the concept to have begun with the `latest` rows.
    pub fn forget_all_but(&mut self, latest: usize) {
        self.window.keep(latest.max(1));
        self.age = self.window.len() as u64;
        self.due = self.due.min(self.age + self.wait());
    }

    pub fn is_due(&self) -> bool {
        self.age >= self.due && self.window.len() > ROWS_A_CLASS * self.window.counts.present
    }

    /// Whether only scorecards are worth a search, because the `leader` is one that follows a moving
    /// level by reading the past. A formula can be shorter on the kept rows, and then predicts worse.
    pub fn has_settled_on_a_card(&self, leader: &Description) -> bool {
        let is_a_card = |rules: &Rules| rules.model.scorecard().is_some();
        self.age >= MATURE && leader.reads_past() && leader.rules().is_some_and(is_a_card)
    }

    /// The latest rows to describe by themselves. A concept that drifts slowly sets off no alarm,
    /// but they describe it better. There is no need while one `leader` keeps the lead.
    pub fn part(&self, leader: &Entry<Description>) -> Option<usize> {
        let part = self.window.len() / 4;
        let least = LEAST_PART.max(PART_ROWS_A_CLASS * self.window.counts.present);
        let is_settled = self.led.is_some_and(|(id, _)| id == leader.id());
        (!is_settled && part >= least).then_some(part)
    }

    /// Sets the time of the next search, now that one has been made. The `leader` is none if it only
    /// guesses the commonest class.
    pub fn schedule(&mut self, leader: Option<Id>, reads_past: bool) {
        self.led = match self.led {
            Some((id, searches)) if Some(id) == leader && self.age >= YOUNG => {
                Some((id, searches.saturating_add(1)))
            }
            _ => leader.map(|id| (id, u8::from(reads_past && self.age >= MATURE))),
        };
        self.due = self.age + self.wait();
    }

    /// The rows until the next search. They grow with the age, and faster once searches stop
    /// finding better rules, so that searching takes a bounded share of the time.
    fn wait(&self) -> u64 {
        let settled = self.led.map_or(0, |(_, searches)| searches);
        let growth = match self.age < YOUNG {
            true => YOUNG_GROWTH,
            false => GROWTH[usize::from(settled).min(GROWTH.len() - 1)],
        };
        ((self.age as f64 * growth) as u64).clamp(LEAST_WAIT, 2 * self.window.capacity() as u64)
    }

    /// Whether `description` is right about each of the `latest` rows, where it can speak.
    fn hits(&self, description: &Description, latest: usize) -> impl Iterator<Item = Option<bool>> {
        let window = &self.window;
        window.latest(latest).map(move |row| {
            let cells = |column| window.cell(row, column);
            let class = description.classify(window, window.before(row), &cells)?;
            Some(class == window.labels[row])
        })
    }

    /// On how many of the latest rows the `first` alone is right, and the `second` alone.
    pub fn compare(&self, first: &Description, second: &Description) -> (f64, f64) {
        let (mut wins, mut losses) = (0.0, 0.0);
        for hits in (self.hits(first, COMPARED_ROWS)).zip(self.hits(second, COMPARED_ROWS)) {
            wins += f64::from(hits == (Some(true), Some(false)));
            losses += f64::from(hits == (Some(false), Some(true)));
        }
        (wins, losses)
    }

    /// Whether `new`, which was learned from the kept rows, is clearly better on them than `old`. It
    /// must lead by a standard error, after giving up a row for each condition that it has fitted.
    pub fn is_clearly_better(&self, new: &Description, old: &Description) -> bool {
        let (wins, losses) = self.compare(new, old);
        let compared = (COMPARED_ROWS as f64 / self.window.len() as f64).min(1.0);
        wins - losses - compared * new.conditions() as f64 > (wins + losses).sqrt()
    }

    /// The past concept that suits the latest rows best, if it suits them better than `leader`.
    pub fn recall(&self, leader: &Description) -> Option<Rules> {
        let errors = |description: &Description| {
            let hits = self.hits(description, RECALL_ROWS);
            hits.filter(|&hit| hit != Some(true)).count()
        };
        let tried = (self.remembered.iter().rev())
            .map(|rules| (errors(&Description::Rules(rules.clone())), rules));
        let (fewest, best) = tried.min_by_key(|&(errors, _)| errors)?;
        (fewest < errors(leader)).then(|| best.clone())
    }

    pub fn is_whole(&self) -> bool {
        self.window.is_whole()
            && self.rows.max(self.age) < 1 << 62
            && self.remembered.len() <= REMEMBERED_CONCEPTS
            && (self.remembered.iter().chain(&self.recounts)).all(|rules| rules.fits(&self.window))
    }
}

impl Family for Proposer {
    type Input = Row;
    type Value = u32;
    type Hypothesis = Description;

    fn predict(&self, description: &Description, row: &Row, _: &[u32]) -> Option<u32> {
        // A late label is next to the rows that the rules were learned from, and would flatter them.
        let is_in_time = (description.rules()).is_none_or(|it| it.admitted_after < row.known.place);
        is_in_time.then(|| description.classify_row(&self.window, row))?
    }

    fn update(&self, description: &mut Description, _: &Row, _: &u32, _: Option<f64>) {
        // It predicts as before, so its record stands.
        if let Description::Rules(rules) = description
            && let Some(recount) = self.recounts.iter().find(|new| new.decides_as(rules))
        {
            rules.model = recount.model.clone();
        }
    }

    fn observe(&mut self, row: &Row, &class: &u32, _: &Field<Description>) {
        self.age += 1;
        self.window.push(row, class);
        self.recounts.clear();
    }

    fn changed(&mut self, change: Change, field: &Field<Description>) {
        let failed = field.get(change.id).map(Entry::hypothesis);
        self.failed = failed.map(|failed| failed.sentences(&self.window));
        if let Some(failed) = failed.and_then(Description::rules) {
            self.remembered.retain(|rules| !rules.decides_as(failed));
            let rules = Rules::new(failed.model.clone(), failed.past.clone());
            remember(&mut self.remembered, rules, REMEMBERED_CONCEPTS);
        }
        self.forget_all_but((change.detected_at - change.began_at) as usize + 1);
        (self.due, self.led) = (self.age, None);
    }

    fn retain(&self, entry: &Entry<Description>, _: &Field<Description>) -> Option<bool> {
        (entry.hypothesis().rules().is_none() || Some(entry.id()) == self.stand_in).then_some(true)
    }

    fn complexity(&self, description: &Description) -> f64 {
        description.conditions() as f64
    }
}
