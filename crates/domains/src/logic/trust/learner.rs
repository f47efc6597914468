//! Learning from all of a dataset, and again without some of its rows.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::amounts::Pilot;
use super::held::Held;
use super::split::{Deal, Pair, Scheme};
use super::tuning::{BITS_A_NUMBER, COMPARED_ROWS, FOLD_ROWS};
use crate::logic::data::units::{Units, is_within_share};
use crate::logic::learn::imposed::search_with_imposed;
use crate::logic::learn::offsets::{self, KeySums};
use crate::logic::learn::search::{Guidance, LearnError, Learned, Settings};
use crate::logic::learn::trend::search_with_time;
use crate::logic::model::costs_by_class;
use crate::logic::{Dataset, Model};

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
    /// For amounts, what the trial fits found, once it has settled.
    pub pilot: Option<Arc<Pilot>>,
    /// Whether its fits are for rows whose keys they have seen, and so have offsets for those.
    pub knows_keys: bool,
    /// The most rows that a fit in a fold learns from.
    pub needed_rows: f64,
}

/// What the fit of one fold says of the rows that it has not seen.
pub(super) struct Tested {
    pub model: Model,
    pub held: Vec<Held>,
    /// The same for some of those rows under each cap, unless the model could not be cut back to it.
    pub smaller: Vec<Option<Vec<Held>>>,
}

impl<'a> Learner<'a> {
    /// A learner that nobody watches.
    pub fn new(dataset: &'a Dataset, settings: &Settings) -> Self {
        let mut settings = settings.with_event_of(dataset.labels());
        let mut guidance = dataset.units().survey().guidance.clone();
        offsets::prepare(&mut settings, &mut guidance);
        let (units, rows) = (dataset.units(), 0..dataset.table().rows());
        guidance.keyed_units =
            (!guidance.keys.is_empty()).then(|| rows.map(|row| units.of(row)).collect());
        Self {
            dataset,
            settings,
            guidance,
            knows_keys: false,
            needed_rows: f64::MAX,
            watcher: &|_| ControlFlow::Continue(()),
            pilot: None,
        }
    }

    /// What is learned from all rows, and the learner that learns in the same way from fewer.
    pub fn settle(mut self) -> Result<(Self, Learned), LearnError> {
        // A mistake in the costs shows before the search.
        costs_by_class(self.dataset.labels().classes(), &self.settings.costs)?;
        if self.dataset.labels().amounts().is_some() {
            let (sample, share) = self.dataset.sample();
            let pilot = Pilot::run(&self, &sample, share)?;
            self.guidance.amounts = pilot.approach.clone();
            self.pilot = Some(Arc::new(pilot));
        }
        // Only the search of all rows may start from a card that some of them chose.
        let mut whole = self.clone();
        whole.guidance.start = self.pilot.as_ref().and_then(|pilot| pilot.start.clone());
        let learned = whole.search(None, |conditions| Progress::Searching { conditions })?;
        // Each known key needs all its rows. Otherwise more rows than these teach a fold little.
        if self.guidance.last_key.is_none() {
            let saved = learned.no_rule_bits - learned.label_bits;
            let share = BITS_A_NUMBER * (learned.model.size() + 1) as f64 / saved.max(1.0);
            self.needed_rows = FOLD_ROWS.max(share * learned.class_rows.iter().sum::<u64>() as f64);
        }
        Ok((self, learned))
    }

    /// The tested rows of a deal, in order, as the fits without them predict them.
    pub(super) fn hold_out(&self, deal: &Deal, units: &Units) -> Result<Vec<Held>, LearnError> {
        Ok(Tested::join(&self.test(deal, units, &[])?, units))
    }

    /// Tests each fold of a deal. The first fits are also cut back to the `caps`.
    pub(super) fn test(
        &self,
        deal: &Deal,
        units: &Units,
        caps: &[usize],
    ) -> Result<Vec<Tested>, LearnError> {
        let (table, labels) = self.dataset.data();
        let (finished, compared) = (AtomicUsize::new(0), deal.compared());
        let progress = |_| Progress::Refitting {
            done: finished.load(Ordering::Relaxed),
            total: deal.tested,
        };
        let test = |fold: usize| {
            let (Pair { mut train, test }, mut own) = (deal.pair(fold), self.clone());
            let share = (self.needed_rows / train.len() as f64).min(1.0);
            train.retain(|&row| is_within_share(row, share));
            own.guidance.thin(share);
            if fold < compared {
                own.guidance.caps = caps.to_vec();
            }
            let learned = own.search_some(&train, progress)?;
            finished.fetch_add(1, Ordering::Relaxed);

            let stretch = u32::from(deal.scheme == Scheme::LaterRows) * fold as u32;
            let about = |row| (units.of(row), labels.class(row));
            let held = |model: &Model, rows: &[u32]| {
                Held::all(model, (table, labels), stretch, rows, about)
            };
            let some = Vec::from_iter(test.iter().copied().step_by(test.len() / COMPARED_ROWS + 1));
            let smaller = own.guidance.caps.iter().enumerate().map(|(place, &cap)| {
                let model = &learned.smaller.get(place).unwrap_or(&learned).model;
                (model.conditions() <= cap)
                    .then(|| held(model, &some))
                    .transpose()
            });
            Ok(Tested {
                smaller: smaller.collect::<Result<_, _>>()?,
                held: held(&learned.model, &test)?,
                model: learned.model,
            })
        };
        (0..deal.tested).into_par_iter().map(test).collect()
    }

    fn search(
        &self,
        rows: Option<&[u32]>,
        progress: impl Fn(usize) -> Progress,
    ) -> Result<Learned, LearnError> {
        let (table, labels) = self.dataset.data();
        let asked = (&self.settings, &self.guidance);
        let mut learned = search_with_imposed(asked, &mut |asked| {
            search_with_time((table, labels), rows, asked, &mut |step| {
                (self.watcher)(progress(step.conditions))
            })
        })?;
        learned.model = self.settings.costed(learned.model)?;
        for own in &mut learned.smaller {
            own.model = self.settings.costed(own.model.clone())?;
        }
        match self.knows_keys {
            true => self.with_offsets(learned, rows),
            false => Ok(learned),
        }
    }

    /// What was `learned` from these `rows`, or from all, with the offsets of the keys that they have.
    pub(super) fn with_offsets(
        &self,
        learned: Learned,
        rows: Option<&[u32]>,
    ) -> Result<Learned, LearnError> {
        let Some(key) = &self.guidance.last_key else {
            return Ok(learned);
        };
        let slips = self.guidance.amounts.slips.as_ref();
        let sums = |model: &Model| KeySums::of(model, slips, self.dataset.data(), rows);
        let mut learned = offsets::with_offsets(learned, key, sums)?;
        learned.model = self.settings.costed(learned.model)?;
        Ok(learned)
    }

    /// Searches some `rows`. The search refuses rows that all have one label, but all that they can
    /// teach is to name it.
    pub(super) fn search_some(
        &self,
        rows: &[u32],
        progress: impl Fn(usize) -> Progress,
    ) -> Result<Learned, LearnError> {
        let labels = self.dataset.labels();
        let mut classes = rows.iter().map(|&row| labels.class(row as usize));
        let first = classes.next().unwrap_or(0);
        if labels.amounts().is_none() && classes.all(|class| class == first) {
            let shares = (0..labels.classes().len()).map(|class| f64::from(class == first));
            return Ok(
                Model::constant(labels.target(), labels.classes(), &[], shares.collect()).into(),
            );
        }
        match self.search(Some(rows), progress) {
            Err(LearnError::OneAmount { target, amount }) => {
                Ok(Model::constant_amount(&target, amount).into())
            }
            learned => learned,
        }
    }
}

impl Tested {
    /// The rows of all the `folds`, in order.
    pub fn join(folds: &[Self], units: &Units) -> Vec<Held> {
        let mut held = Vec::from_iter(folds.iter().flat_map(|fold| &fold.held).copied());
        held.sort_by_key(|held| held.row);
        let error = |held: &Held| {
            held.amount
                .map_or(f64::from(!held.is_right()), |miss| miss.error().abs())
        };
        let eras = units.eras_of(&Vec::from_iter(held.iter().map(error)));
        (held.iter_mut().zip(eras.into_iter().flatten()))
            .for_each(|(held, era)| held.stretch = era);
        held
    }
}
