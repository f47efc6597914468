//! Segen's search as the source of Laird's hypotheses.

use learner_schema::{Candidate, Change, Entry, Family, Field, Id};
use serde::{Deserialize, Serialize};

use super::window::{Row, Window};
use crate::logic::Model;
use crate::logic::learn::{self, LearnError};
use crate::logic::{Dataset, Hints};

/// The wait for the next search, as a share of the age, by how many searches have changed nothing.
const GROWTH: [f64; 3] = [0.5, 1.0, 2.0];
/// The fewest rows between two searches.
const LEAST_WAIT: u64 = 12;
/// The fewest latest rows that are described by themselves.
const LEAST_PART: usize = 100;
/// The most descriptions of past concepts that are kept, in case one returns.
const REMEMBERED: usize = 16;
/// They are tried on this many of the latest rows.
const RECALL_ROWS: usize = 256;

/// A model in the race.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Proposal {
    pub model: Model,
    /// If it was learned from only the latest part of the window, the row where that began.
    pub only_from: Option<u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Proposer {
    pub window: Window,
    pub search: learn::Settings,
    /// The rows of the stream so far, with a label or without.
    pub rows: u64,
    /// The labelled rows since the concept last changed.
    age: u64,
    /// The age at which to search again.
    due: u64,
    /// Who led at the last search, and through how many searches before that.
    led: Option<(Id, u8)>,
    /// The descriptions of past concepts, the latest last.
    pub remembered: Vec<Model>,
    /// The description that stopped being right on the latest row, if one did.
    #[serde(skip)]
    pub failed: Option<Model>,
    /// A list with the rules of one in the race, and probabilities from more rows.
    pub recount: Option<Model>,
    /// Whether the latest search took the labels for measurements.
    pub is_continuous: bool,
}

impl Proposer {
    pub fn new(target: String, search: learn::Settings) -> Self {
        Self {
            window: Window::new(target),
            search,
            rows: 0,
            age: 0,
            due: 1,
            led: None,
            remembered: Vec::new(),
            failed: None,
            recount: None,
            is_continuous: false,
        }
    }

    /// Takes the concept to have begun with the `latest` rows.
    pub fn forget_all_but(&mut self, latest: usize) {
        self.window.keep(latest);
        self.age = self.window.len() as u64;
        self.due = self.due.min(self.age + self.wait());
    }

    /// The rows until the next search. They grow with the age, and faster once searches stop
    /// finding better rules, so that searching takes a bounded share of the time.
    fn wait(&self) -> u64 {
        let settled = self.led.map_or(0, |(_, searches)| searches);
        let growth = GROWTH[usize::from(settled).min(GROWTH.len() - 1)];
        ((self.age as f64 * growth) as u64).clamp(LEAST_WAIT, 2 * self.window.capacity() as u64)
    }

    /// The shortest description of the `latest` rows.
    fn describe(&mut self, latest: usize) -> Model {
        let (table, labels) = self.window.table(latest);
        let (constant, hints) = (
            self.constant(labels.codes()),
            Hints {
                independent: true,
                ..Hints::default()
            },
        );
        let rows = Dataset::with_hints(table, labels, &hints);
        let learned = rows.and_then(|rows| Ok(learn::learn(&rows, &self.search)?.into_model()));
        self.is_continuous = matches!(learned, Err(LearnError::Continuous { .. }));
        // There is one class so far, or there are too few rows for so many.
        learned.unwrap_or(constant)
    }

    fn constant(&self, labels: &[u32]) -> Model {
        let classes = self.window.classes.all();
        let mut probabilities = vec![0.0; classes.len()];
        for &label in labels {
            probabilities[label as usize] += 1.0 / labels.len() as f64;
        }
        Model::constant(
            &self.window.target,
            classes,
            &self.window.fields,
            probabilities,
        )
    }

    /// The past concept that suits the latest rows best, if it suits them better than `leader`.
    fn recall(&self, leader: &Model) -> Option<&Model> {
        self.remembered.last()?;
        let (table, labels) = self.window.table(RECALL_ROWS);
        let errors = |model: &Model| {
            let wrong = |&(row, &label): &(usize, &u32)| {
                model.classify(|column| table.cell(row, column)) != label as usize
            };
            labels.codes().iter().enumerate().filter(wrong).count()
        };
        let tried = self
            .remembered
            .iter()
            .rev()
            .map(|model| (errors(model), model));
        let (fewest, best) = tried.min_by_key(|&(errors, _)| errors)?;
        (fewest < errors(leader)).then_some(best)
    }

    pub fn is_whole(&self) -> bool {
        self.window.is_whole()
            && self.rows.max(self.age) < 1 << 62
            && self.remembered.len() <= REMEMBERED
            && self
                .remembered
                .iter()
                .chain(&self.recount)
                .all(|model| self.knows(model))
    }

    /// Whether `model` numbers its columns and classes as the window does.
    pub fn knows(&self, model: &Model) -> bool {
        self.window.fields.starts_with(model.fields())
            && self.window.classes.all().starts_with(model.classes())
    }
}

impl Family for Proposer {
    type Input = Row;
    type Value = u32;
    type Hypothesis = Proposal;

    fn predict(&self, proposal: &Proposal, row: &Row, _: &[u32]) -> Option<u32> {
        Some(proposal.model.classify(|column| row.cell(column)) as u32)
    }

    fn update(&self, proposal: &mut Proposal, _: &Row, _: &u32, _: Option<f64>) {
        // It predicts as before, so its record stands.
        if let Some(recount) = self
            .recount
            .as_ref()
            .filter(|new| new.decides_as(&proposal.model))
        {
            proposal.model = recount.clone();
        }
    }

    fn observe(&mut self, row: &Row, &class: &u32, _: &Field<Proposal>) {
        self.window.push(row, class, self.rows);
        self.age += 1;
        self.recount = None;
    }

    fn changed(&mut self, change: Change, field: &Field<Proposal>) {
        self.forget_all_but((change.detected_at - change.began_at) as usize + 1);
        (self.due, self.led) = (self.age, None);
        self.failed = field
            .get(change.id)
            .map(|entry| entry.hypothesis().model.clone());
        if let Some(failed) = &self.failed {
            self.remembered.retain(|model| !model.decides_as(failed));
            self.remembered
                .drain(..self.remembered.len().saturating_sub(REMEMBERED - 1));
            self.remembered.push(failed.clone());
        }
    }

    fn introduce(&mut self, field: &Field<Proposal>, fresh: &mut Vec<Candidate<Proposal>>) {
        let rows = self.window.len();
        if self.age < self.due || rows == 0 {
            return;
        }
        let leader = field
            .preferred()
            .filter(|leader| leader.hypothesis().model.rules() > 0);
        let is_settled = leader.is_some() && leader.map(Entry::id) == self.led.map(|(id, _)| id);
        self.led = match self.led {
            Some((id, searches)) if is_settled => Some((id, searches.saturating_add(1))),
            _ => leader.map(|leader| (leader.id(), 0)),
        };
        self.due = self.age + self.wait();
        let racing = || field.entries().iter().map(Entry::hypothesis);
        let mut offer = |model: &Model, only_from| {
            let mut known = racing().chain(fresh.iter().map(|new| &new.hypothesis));
            if !known.any(|known| known.model.decides_as(model)) {
                fresh.push(Candidate::new(Proposal {
                    model: model.clone(),
                    only_from,
                }));
            }
        };
        if let Some(model) = field
            .preferred()
            .and_then(|leader| self.recall(&leader.hypothesis().model))
        {
            offer(model, None);
        }
        // A concept that drifts slowly sets off no alarm, but the latest rows describe it better.
        let part = rows / 4;
        if !is_settled && part >= LEAST_PART {
            offer(&self.describe(part), self.window.place_of(part));
        }
        let model = self.describe(rows);
        offer(&model, None);
        self.recount = Some(model);
    }

    fn complexity(&self, proposal: &Proposal) -> f64 {
        proposal.model.conditions() as f64
    }
}
