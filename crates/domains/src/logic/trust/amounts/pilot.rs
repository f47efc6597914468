//! The trial fits that come before a model of amounts, on a sample of the rows.
//!
//! They settle the loss, whether effects add or multiply, and which amounts are mistakes. Their errors
//! on units that they have not seen give the margins.

use std::collections::HashSet;
use std::f64::consts::LN_2;
use std::iter::zip;

use mdl_select::rules::{self, Effects, Effort};

use super::margins::Errors;
use crate::logic::data::statistics::mean;
use crate::logic::learn::search::amounts_tuning::{
    CLUSTER_OF_ZEROS, LEAST_PREDICTION, SETTLED_DISPERSION,
};
use crate::logic::learn::search::{
    Approach, Counting, Form, LearnError, Learned, Miss, Slips, Start, Sums, balanced,
};
use crate::logic::trust::learner::{Learner, Progress};
use crate::logic::trust::split::Deal;
use crate::logic::trust::tuning::{CALIBRATING_SPAN, CALIBRATING_UNITS, HEAVY_TAIL, TRIAL_FOLDS};
use crate::logic::{Dataset, Model};

/// What the trial fits have found.
#[derive(Debug)]
pub(in crate::logic) struct Pilot {
    pub approach: Approach,
    pub errors: Errors,
    /// The card of the first trial, if the sample had all the rows.
    pub start: Option<Start>,
}

/// One trial fit, which gives means.
struct Trial {
    approach: Approach,
    learned: Learned,
    /// Of its own rows that have real amounts.
    seen: Vec<Miss>,
}

impl Pilot {
    /// Tries the `learner` on a `sample`, which has this `share` of the rows that it is for.
    pub fn run(learner: &Learner<'_>, sample: &Dataset, share: f64) -> Result<Self, LearnError> {
        let learner = &mut learner.clone();
        learner.dataset = sample;
        learner.guidance.thin(share);
        let data @ (_, labels) = sample.data();
        if sample.observation().duration.is_some() {
            return Self::of_durations(learner);
        }
        let units = sample.units();
        let deal = match units.are_in_time() {
            true => Deal::in_time(labels, units, None, CALIBRATING_SPAN),
            false => Deal::at_random(labels, units, TRIAL_FOLDS, 0),
        };
        let (mut first, mut unseen, mut held_units) = (None::<Trial>, Vec::new(), HashSet::new());
        // Of rows in time, the latest are the most like those to come.
        for pair in (0..deal.folds).rev().map(|fold| deal.pair(fold)) {
            if held_units.len() >= CALIBRATING_UNITS || pair.train.is_empty() {
                break;
            }
            let model = match &first {
                Some(Trial { approach, .. }) => {
                    let learned = search(learner, approach, &pair.train, Effort::Full, None)?;
                    approach.widen(learned.model, data, &pair.train)?.0
                }
                None => {
                    let best = Trial::best(learner, &pair.train)?.widened(learner, &pair.train)?;
                    first.insert(best).learned.model.clone()
                }
            };
            unseen.extend(Miss::all(&model, data, &pair.test)?);
            held_units.extend(pair.test.iter().map(|&row| units.of(row as usize)));
        }
        let rows = labels.trial_rows();
        let trial = first.map_or_else(|| Trial::best(learner, &rows), Ok)?;
        let (mut approach, mut seen) = (trial.approach, trial.seen);
        let slips = Slips::of(&Miss::all(&trial.learned.model, data, &rows)?);
        seen.retain(|&miss| slips.is_real(miss));
        unseen.retain(|&miss| slips.is_real(miss));
        approach.slips = Some(slips);
        let errors = Errors {
            effects: approach.effects,
            seen,
            unseen,
            units: held_units.len(),
            share: share * (TRIAL_FOLDS - 1) as f64 / TRIAL_FOLDS as f64,
        };
        Ok(Self {
            approach,
            errors,
            start: trial.learned.start.filter(|_| share == 1.0),
        })
    }

    /// One trial fit, which shows the hazard of a typical row.
    fn of_durations(learner: &Learner<'_>) -> Result<Self, LearnError> {
        if learner.settings.form == Form::Formula {
            return Err(LearnError::Unsuited(
                "a model of durations is a scorecard, and cannot be a formula",
            ));
        }
        let data @ (_, labels) = learner.dataset.data();
        let counting = Counting::new(learner.dataset.observation(), data)?;
        let first = counted(learner, counting.clone());
        let trial = search(learner, &first, &labels.trial_rows(), Effort::Full, None)?;
        let saved = trial.no_rule_bits - trial.description_bits - trial.label_bits;
        let approach = counted(learner, counting.timed((&trial.model, saved), data)?);
        let errors = Errors {
            effects: approach.effects,
            ..Errors::default()
        };
        Ok(Self {
            approach,
            errors,
            start: None,
        })
    }
}

fn counted(learner: &Learner<'_>, counting: Counting) -> Approach {
    Approach {
        effects: Effects::Multiply,
        counting: Some(counting),
        observation: learner.dataset.observation().clone(),
        ..Approach::default()
    }
}

fn search(
    learner: &Learner<'_>,
    approach: &Approach,
    rows: &[u32],
    effort: Effort,
    start: Option<Start>,
) -> Result<Learned, LearnError> {
    let mut own = learner.clone();
    (own.guidance.amounts, own.guidance.start) = (approach.clone(), start);
    (own.guidance.effort, own.guidance.is_trial) = (effort, true);
    own.search_some(rows, |conditions| Progress::Searching { conditions })
}

impl Trial {
    /// The fit of these `rows` by the approach that suits them best.
    fn best(learner: &Learner<'_>, rows: &[u32]) -> Result<Self, LearnError> {
        let data = learner.dataset.data();
        let given = data.1.amounts().unwrap_or_default();
        let given = Vec::from_iter(data.1.trials().map(|row| given[row]));
        if learner.dataset.observation().exposure.is_some() {
            return Ok(Self::of_counts(learner, rows)?.0);
        }
        let robust = Self::new(learner, rows, Self::effects(learner, rows)?)?;
        // In time the largest amounts come in bursts, which the loss of counts would learn by heart.
        let has_zeros = Counting::zero_share(&given) >= CLUSTER_OF_ZEROS;
        let is_bursty = learner.guidance.clock.is_some() && !has_zeros;
        if is_bursty || !Counting::suits(&given, robust.has_tail()) {
            return Ok(robust);
        }
        // Both are set against the loss of counts, since both are to give the mean.
        let (counts, counting) = Self::of_counts(learner, rows)?;
        let misses = |trial: &Self| Miss::all(&trial.learned.model, data, rows);
        let (of_robust, of_counts) = (misses(&robust)?, misses(&counts)?);
        let (judge, judged) = if has_zeros {
            (&counts, &of_counts)
        } else {
            (&robust, &of_robust)
        };
        let least = LEAST_PREDICTION * mean(counts.seen.iter().map(|miss| miss.given));
        let nats =
            |miss: &Miss| half_deviance(miss.given.min(counting.most), miss.predicted.max(least));
        let bits = |trial: &Self, misses: &[Miss]| {
            let real = zip(misses, judged).filter(|own| judge.approach.is_real(*own.1));
            let mut description = trial.learned.description_bits;
            // Where the robust loss suits the rows, its further rules have paid under it already.
            if !has_zeros {
                description = description.min(counts.learned.description_bits);
            }
            description + real.map(|own| nats(own.0)).sum::<f64>() / counting.dispersion / LN_2
        };
        let is_robust = bits(&robust, &of_robust) < bits(&counts, &of_counts);
        Ok(if is_robust { robust } else { counts })
    }

    /// The fit by the loss of counts, and their dispersion. That falls as rules explain them.
    fn of_counts(learner: &Learner<'_>, rows: &[u32]) -> Result<(Self, Counting), LearnError> {
        let data = learner.dataset.data();
        let first = Counting::new(learner.dataset.observation(), data)?;
        let mut counting = first.clone();
        loop {
            let mut trial = Self::new(learner, rows, (counted(learner, counting.clone()), None))?;
            let next = first.dispersed(&trial.seen, trial.learned.model.size());
            if next.dispersion >= SETTLED_DISPERSION * counting.dispersion {
                trial.approach.counting = Some(next.clone());
                return Ok((trial, next));
            }
            counting = next;
        }
    }

    /// Whether its means lie far from its typical amounts. So large a tail may follow the columns in a
    /// way of its own, which a robust fit ignores.
    fn has_tail(&self) -> bool {
        let sum = |of: &dyn Fn(&Miss) -> f64| self.seen.iter().map(of).sum::<f64>();
        let centre = sum(&|miss| miss.predicted) / self.seen.len() as f64;
        let spread = sum(&|miss| (miss.predicted - centre).powi(2));
        sum(&|miss| (miss.predicted - miss.typical).powi(2)) > HEAVY_TAIL.powi(2) * spread
    }

    /// The approach whose effects give the shorter sketch, with the card of that.
    fn effects(
        learner: &Learner<'_>,
        rows: &[u32],
    ) -> Result<(Approach, Option<Start>), LearnError> {
        let amounts = learner.dataset.labels().amounts().unwrap_or_default();
        let sample = rows.iter().map(|&row| amounts[row as usize]).collect();
        let [adding, multiplying] = [Effects::Add, Effects::Multiply].map(|effects| Approach {
            effects,
            ..Approach::default()
        });
        if rules::Amounts::new(sample, Effects::Multiply).is_none() {
            return Ok((adding, None));
        }
        let sketch = |approach: Approach| {
            let it = search(learner, &approach, rows, Effort::Sketch, None)?;
            Ok::<_, LearnError>((it.description_bits + it.label_bits, (approach, it.start)))
        };
        let (adding, multiplying) = (sketch(adding)?, sketch(multiplying)?);
        Ok(if multiplying.0 < adding.0 {
            multiplying.1
        } else {
            adding.1
        })
    }

    fn new(
        learner: &Learner<'_>,
        rows: &[u32],
        (mut approach, start): (Approach, Option<Start>),
    ) -> Result<Self, LearnError> {
        let (data, places) = (learner.dataset.data(), rows.iter().map(|&row| row as usize));
        let mut learned = search(learner, &approach, rows, Effort::Full, start)?;
        let slips = Slips::of(&Miss::all(&learned.model, data, rows)?);
        let sums = |model: &Model| Sums::of(model, &slips, data, places.clone());
        learned.model = balanced(learned.model, sums)?;
        approach.slips = Some(slips);
        let (_, seen) = approach.real_misses(&learned.model, data, rows)?;
        Ok(Self {
            approach,
            learned,
            seen,
        })
    }

    /// The same fit of these `rows`, with wider margins where its errors are larger.
    fn widened(mut self, learner: &Learner<'_>, rows: &[u32]) -> Result<Self, LearnError> {
        let (data, approach, model) = (
            learner.dataset.data(),
            &mut self.approach,
            self.learned.model,
        );
        approach.conditions = approach.find_conditions(&model, data, rows, &learner.guidance)?;
        (self.learned.model, self.seen) = approach.widen(model, data, rows)?;
        Ok(self)
    }
}

/// The nats by which a count is longer under Poisson's law if so many are `expected` than if
/// exactly it is.
fn half_deviance(count: f64, expected: f64) -> f64 {
    match count > 0.0 {
        true => expected - count + count * (count / expected).ln(),
        false => expected - count,
    }
}
