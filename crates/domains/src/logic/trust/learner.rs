//! Learning from all of a dataset, and again without some of its rows.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::held::Held;
use super::split::{Deal, Scheme, Split};
use crate::logic::learn::{Guidance, LearnError, Learned, Settings, search_rows};
use crate::logic::model::costs_by_class;
use crate::logic::units::Units;
use crate::logic::{Dataset, Field, Model, Reading};

/// How far a piece of work has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// The search on all rows has taken a step.
    Searching {
        /// The size of its best description so far.
        conditions: usize,
    },
    /// A search on some of the rows has taken a step.
    Refitting {
        /// The fits of this series that are finished.
        done: usize,
        /// The fits that it will have.
        total: usize,
    },
}

/// Sees the progress of the work, from any thread, and can stop it.
pub type Watcher<'a> = dyn Fn(Progress) -> ControlFlow<()> + Sync + 'a;

/// All that decides what is learned from some rows of a dataset.
#[derive(Clone)]
pub(in crate::logic) struct Learner<'a> {
    pub dataset: &'a Dataset,
    pub settings: Settings,
    pub guidance: Guidance,
    pub watcher: &'a Watcher<'a>,
}

impl<'a> Learner<'a> {
    /// A learner that nobody watches.
    pub fn new(dataset: &'a Dataset, settings: &Settings) -> Self {
        Self {
            dataset,
            settings: settings.with_event_of(dataset.labels()),
            guidance: dataset.units().survey().guidance.clone(),
            watcher: &|_| ControlFlow::Continue(()),
        }
    }

    /// What is learned from all rows, and the learner that learns in the same way from fewer.
    pub fn settle(self) -> Result<(Self, Learned), LearnError> {
        // A mistake in the costs shows before the search.
        costs_by_class(self.dataset.labels().classes(), &self.settings.costs)?;
        let learned = self.learn()?;
        match self.without_idle_dates(&learned.model)? {
            Some(undated) => undated.learn().map(|learned| (undated, learned)),
            None => Ok((self, learned)),
        }
    }

    fn learn(&self) -> Result<Learned, LearnError> {
        self.search(None, |conditions| Progress::Searching { conditions })
    }

    /// The learner that makes no cut on the time itself, if `model` has one that does later rows no
    /// good. Every later row is beyond such a cut, so it may only have fitted what has passed.
    fn without_idle_dates(&self, model: &Model) -> Result<Option<Self>, LearnError> {
        let (labels, units) = (self.dataset.labels(), self.dataset.units());
        let is_the_time = |field: &Field| {
            let is_named = units.survey().time_column() == Some(&field.name);
            field.reading == Reading::Time || is_named && field.reading == Reading::Plain
        };
        let times = model.used_fields().into_iter().filter(is_the_time);
        let mut undated = self.clone();
        undated.guidance.undated = times.map(|field| field.name).collect();
        if undated.guidance.undated.is_empty() || !units.are_in_time() {
            return Ok(None);
        }
        let deal = Split::Auto.deal(labels, units);
        let (with, without) = (
            self.hold_out(&deal, units)?,
            undated.hold_out(&deal, units)?,
        );
        Ok((Held::log_loss(&without) < Held::log_loss(&with)).then_some(undated))
    }

    /// The tested rows of a deal, in order, as the fits without them predict them.
    pub(super) fn hold_out(&self, deal: &Deal, units: &Units) -> Result<Vec<Held>, LearnError> {
        let (table, labels) = (self.dataset.table(), self.dataset.labels());
        let finished = AtomicUsize::new(0);
        let progress = |_| Progress::Refitting {
            done: finished.load(Ordering::Relaxed),
            total: deal.tested,
        };
        let test = |fold: usize| {
            let pair = deal.pair(fold);
            let model = match self.only_class(&pair.train) {
                Some(model) => model,
                None => self.search(Some(&pair.train), progress)?.model,
            };
            finished.fetch_add(1, Ordering::Relaxed);
            let stretch = if deal.scheme == Scheme::LaterRows {
                fold as u32
            } else {
                0
            };
            let rows = pair.test.iter().map(|&row| row as usize);
            let rows = rows.map(|row| (row, units.of(row), labels.codes()[row] as usize));
            Held::all(&model, table, stretch, rows)
        };
        let folds: Result<Vec<_>, _> = (0..deal.tested).into_par_iter().map(test).collect();
        let mut held = folds?.concat();
        held.sort_by_key(|held| held.row);
        Ok(held)
    }

    fn search(
        &self,
        rows: Option<&[u32]>,
        progress: impl Fn(usize) -> Progress,
    ) -> Result<Learned, LearnError> {
        let (table, labels) = (self.dataset.table(), self.dataset.labels());
        let asked = (&self.settings, &self.guidance);
        let mut learned = search_rows((table, labels), rows, asked, &mut |step| {
            (self.watcher)(progress(step.conditions))
        })?;
        learned.model = self.settings.costed(learned.model)?;
        Ok(learned)
    }

    /// The search refuses rows of one class, but all that they can teach is to name it.
    fn only_class(&self, rows: &[u32]) -> Option<Model> {
        let labels = self.dataset.labels();
        let mut classes = rows
            .iter()
            .map(|&row| labels.codes()[row as usize] as usize);
        let first = classes.next().unwrap_or(0);
        classes.all(|class| class == first).then(|| {
            let shares = (0..labels.classes().len()).map(|class| f64::from(class == first));
            Model::constant(labels.target(), labels.classes(), &[], shares.collect())
        })
    }
}
