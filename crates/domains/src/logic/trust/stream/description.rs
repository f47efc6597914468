//! What races to predict a stream.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::past::Past;
use super::row::Row;
use super::waiting::Said;
use super::window::Window;
use crate::logic::{Cell, Field, Model, Word};

/// The kinds of description that can predict a stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Predictor {
    /// The commonest class of the kept rows.
    Commonest,
    /// The label of the row before.
    NoChange,
    /// Rules that were learned.
    Rules,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Description {
    Commonest,
    NoChange,
    Rules(Rules),
}

/// A model whose fields are the stream's first columns, and then those of the `past`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Rules {
    pub model: Arc<Model>,
    /// Empty unless the model reads some of it.
    pub past: Vec<Past>,
    /// If it was learned from only the latest part of the window, the row where that began.
    pub only_from: Option<u64>,
    /// The rows that had come when it entered the race. It could not have predicted those.
    #[serde(default)]
    pub admitted_after: u64,
}

impl Rules {
    pub fn new(model: Arc<Model>, past: Vec<Past>) -> Self {
        Self {
            model,
            past,
            only_from: None,
            admitted_after: 0,
        }
    }

    /// How many of its fields are the stream's own.
    pub fn own(&self) -> usize {
        self.model.fields().len() - self.past.len()
    }

    /// The stream's columns that it reads, by themselves or through their changes.
    pub fn used_columns(&self) -> impl Iterator<Item = usize> {
        let source = |field: usize| match field.checked_sub(self.own()).map(|at| self.past[at]) {
            None => Some(field),
            Some(Past::Change(column)) => Some(column),
            Some(Past::Label) => None,
        };
        self.model.used_columns().into_iter().filter_map(source)
    }

    /// Whether the two are written to give the same class to every row.
    pub fn decides_as(&self, other: &Self) -> bool {
        self.past == other.past
            && (self.past.is_empty() || self.own() == other.own())
            && self.model.decides_as(&other.model)
    }

    /// Whether it numbers its columns and classes as the window does.
    pub fn fits(&self, window: &Window) -> bool {
        let is_same =
            |(own, kept): (&Field, &Field)| own.name == kept.name && own.kind == kept.kind;
        self.past.len() <= self.model.fields().len()
            && self.past.iter().all(|past| past.fits(window))
            && self.own() <= window.fields.len()
            && (self.model.fields()[..self.own()].iter().zip(&window.fields)).all(is_same)
            && window.classes.list.starts_with(self.model.classes())
    }

    /// The cell in each of its fields, unless it reads a past that is not known.
    #[inline]
    fn cells<'a>(
        &self,
        window: &'a Window,
        before: Option<usize>,
        cells: &impl Fn(usize) -> Cell<'a>,
    ) -> Option<impl Fn(usize) -> Cell<'a>> {
        let (own, before) = (self.own(), before.or(self.past.is_empty().then_some(0))?);
        Some(move |field: usize| match field.checked_sub(own) {
            None => cells(field),
            Some(index) => self.past[index].cell(window, before, cells),
        })
    }
}

impl Description {
    pub fn kind(&self) -> Predictor {
        match self {
            Self::Commonest => Predictor::Commonest,
            Self::NoChange => Predictor::NoChange,
            Self::Rules(_) => Predictor::Rules,
        }
    }

    pub fn rules(&self) -> Option<&Rules> {
        match self {
            Self::Rules(rules) => Some(rules),
            Self::Commonest | Self::NoChange => None,
        }
    }

    pub fn reads_past(&self) -> bool {
        matches!(self, Self::NoChange) || self.rules().is_some_and(|it| !it.past.is_empty())
    }

    pub fn conditions(&self) -> usize {
        match self {
            Self::Commonest => 0,
            Self::NoChange => 1,
            Self::Rules(rules) => rules.model.conditions(),
        }
    }

    /// The class of a row that has these `cells`, and comes after the kept row `before`. There is
    /// none if it reads a past that is not known, or no row is kept.
    #[inline]
    pub fn classify<'a>(
        &self,
        window: &'a Window,
        before: Option<usize>,
        cells: &impl Fn(usize) -> Cell<'a>,
    ) -> Option<u32> {
        match self {
            Self::Commonest => window.commonest(),
            Self::NoChange => Some(window.labels[before?]),
            Self::Rules(it) => Some(it.model.classify(it.cells(window, before, cells)?) as u32),
        }
    }

    /// The class that it would have given to `row` when that came.
    #[inline]
    pub fn classify_row(&self, window: &Window, row: &Row) -> Option<u32> {
        match row.said.iter().find(|said| said.0 == self.identity()) {
            Some(&(_, class)) => class,
            None if matches!(self, Self::Commonest) => row.known.commonest,
            None => self.classify(window, row.before, &|column| row.cell(column)),
        }
    }

    /// As [`classify`](Self::classify), with the probabilities and the rules that fired.
    pub fn say<'a>(
        &self,
        window: &'a Window,
        before: Option<usize>,
        row: &[Cell<'a>],
    ) -> Option<Said> {
        let cells = |column: usize| row.get(column).copied().unwrap_or(Cell::Missing);
        let (class, probabilities, fired) = if let Self::Rules(rules) = self {
            let said = (rules.model).predict_cells(rules.cells(window, before, &cells)?);
            (said.class, said.probabilities, said.fired)
        } else {
            let class = self.classify(window, before, &cells)? as usize;
            match self {
                Self::NoChange => (class, chances_after(class, window), Vec::new()),
                _ => (class, window.shares().collect(), Vec::new()),
            }
        };
        Some(Said {
            class,
            probabilities,
            fired,
        })
    }

    /// The model that it is just now. "No change" cannot be written as one.
    pub fn model(&self, window: &Window) -> Option<Arc<Model>> {
        match self {
            Self::Commonest if window.len() > 0 => {
                let (classes, shares) = (&window.classes.list, window.shares().collect());
                Some(Model::constant(&window.target, classes, &window.fields, shares).into())
            }
            _ => Some(Arc::clone(&self.rules()?.model)),
        }
    }

    /// A description that will go on predicting as this one does now.
    pub fn frozen(&self, window: &Window) -> Self {
        match (self, self.model(window)) {
            (Self::Commonest, Some(model)) => Self::Rules(Rules::new(model, Vec::new())),
            _ => self.clone(),
        }
    }

    /// Its [sentences](Model::sentences).
    pub fn sentences(&self, window: &Window) -> Vec<String> {
        let target = Word(&window.target);
        match self.model(window) {
            Some(model) => model.sentences(),
            None => vec![format!("{target} is the same as in the previous row")],
        }
    }

    /// A number that it shares with its clones, and with no other description that exists now.
    pub fn identity(&self) -> usize {
        let address = |rules: &Rules| Arc::as_ptr(&rules.model).addr();
        self.rules().map_or(self.kind() as usize, address)
    }

    pub fn fits(&self, window: &Window) -> bool {
        self.rules().is_none_or(|rules| rules.fits(window))
    }
}

/// A label repeats as often as labels have, and at least as often as any other class follows it.
fn chances_after(class: usize, window: &Window) -> Vec<f64> {
    let classes = window.classes.list.len();
    if classes == 1 {
        return vec![1.0];
    }
    let repeats = (f64::from(window.counts.repeats) + 1.0) / (window.len() as f64 + 1.0);
    let repeats = repeats.max(1.0 / classes as f64);
    let mut chances = vec![(1.0 - repeats) / (classes - 1) as f64; classes];
    chances[class] = repeats;
    chances
}
