//! The same rules or points, with probabilities and a promise from the checked rows.

use std::f64::consts::{LN_2, LOG2_E};
use std::iter::zip;

use evidence_math::{Dispersion, Probability, Record};
use itertools::{Itertools, chain, izip};

use super::classes::Classes;
use super::error::CheckError;
use super::parts::Division;
use super::profile::{Profile, moments};
use super::promise::{ErrorPromise, Promise, share};
use super::report::Checked;
use super::sample::{Outcome, cells};
use super::tally::{Check, Seen};
use super::tuning::{LEAST_SLOPE, MOST_TOTALS, RIDGE, ROUNDS};
use crate::logic::trust::Errors;
use crate::logic::trust::skill::Skill;
use crate::logic::{
    Amounts, Body, Link, Measure, Model, Odds, Relation, RuleList, Scorecard, Target, UnitSummary,
    Verdict,
};

impl Check {
    /// The model with its probabilities estimated from the rows so far, and what those promise of
    /// it. A model of amounts gets its margins instead. Every row keeps its prediction.
    ///
    /// # Errors
    ///
    /// If no row had a label.
    pub fn refit(&self) -> Result<(Model, Promise), CheckError> {
        let (mut model, checked) = (Model::clone(&self.model), self.report());
        if checked.labelled_rows == 0 {
            return Err(CheckError::NoLabels(checked.target));
        }
        let mut promise = self.new_promise(&checked);
        match (&self.seen, &mut model.output, &mut model.body) {
            (_, Target::Amounts(amounts), _) => self.refit_margins(amounts, &checked, &mut promise),
            (Seen::Durations(lives), Target::Durations(durations), _) => {
                // The hazard at which the model would have expected the events so far.
                let ratio =
                    (lives.record.events as f64 + 0.5) / (lives.record.expected_events + 0.5);
                durations.hazard.0.iter_mut().for_each(|it| it.1 *= ratio);
            }
            (Seen::Classes(classes), output, body) => {
                match body {
                    Body::Scorecard(card) => self.refit_odds(card),
                    Body::Formula(list) => refit_list(list, classes),
                }
                if matches!(body, Body::Formula(_)) && classes.names != output.classes() {
                    *output = classes.names.clone().into();
                }
                // The new probabilities were fitted to these very rows, so they promise only some skill.
                let share =
                    |&rows: &u64| (rows as f64 + 0.5) / (checked.labelled_rows as f64 + 1.0);
                promise.skill = Some(Skill {
                    skill: 0.0,
                    reliability: 0.0,
                    shares: classes.totals().iter().map(share).collect(),
                });
            }
            _ => unreachable!("what is seen is of the model's own target"),
        }
        Ok((model.checked()?, promise))
    }

    fn new_promise(&self, checked: &Checked) -> Promise {
        // After a fall, only the rows since say what is to come.
        let dispersion = Dispersion::new(checked.labelled_rows as f64 / checked.trials);
        let since = (checked.breach).map(|it| it.since.discounted(dispersion.unwrap_or_default()));
        let since = since.map(|record| record.anytime_upper(self.risk).reliability);
        let reliability = chain!(checked.reliability.and_then(share), since).min();
        let units = UnitSummary {
            kind: match checked.keys.len() {
                ..=1 => Relation::Key,
                _ => Relation::FixedColumns,
            },
            columns: checked.keys.clone(),
            ..UnitSummary::default()
        };
        let profile = |(place, field)| Profile::of(field, &cells(&self.sample.all, place));
        let mut promise = Promise {
            reliability: reliability.filter(|&least| least > Probability::ZERO),
            rows: self.promise.learned_rows(),
            parts: self.parts.promises(&checked.parts),
            units: (!checked.keys.is_empty()).then_some(units),
            columns: self.fields.iter().enumerate().map(profile).collect(),
            ..Promise::default()
        };
        match &checked.division {
            Division::Points(class) => promise.banded_by = Some(Measure::Points(class.clone())),
            // Bands of probabilities hold other rows once the probabilities have changed.
            Division::Probability => promise.parts.clear(),
            Division::Rules | Division::Amount => {}
        }
        promise
    }

    /// The margins are drawn to hold all but δ of the sample, so that is their record.
    fn refit_margins(&self, amounts: &mut Amounts, checked: &Checked, promise: &mut Promise) {
        let misses = Vec::from_iter(self.sample.all.iter().filter_map(|row| match row.outcome {
            Some(Outcome::Amount(miss)) => Some(miss),
            _ => None,
        }));
        let trials = checked.trials.min(misses.len() as f64).max(1.0);
        let errors = Errors {
            share: 1.0,
            effects: amounts.effects,
            seen: misses.clone(),
            unseen: misses,
            units: trials as usize,
        };
        amounts.margins = errors.margins(self.risk);
        let held = Record::new(trials, trials * amounts.margins.delta).unwrap_or_default();
        let most_error = checked.errors().and_then(|errors| errors.most_mean_error);
        promise.reliability = Some(held.clopper_pearson_upper(self.risk).reliability);
        promise.error = most_error.map(|at_most| ErrorPromise { at_most });
        (promise.parts, promise.score) = (Vec::new(), self.promise.score.clone());
    }

    /// Fits one slope for all totals, and an offset for each, by maximum likelihood.
    fn refit_odds(&self, card: &mut Scorecard) {
        let (classes, width) = (self.model.classes().len(), card.start().len());
        // With two classes, the event comes first and the other class always scores 0.
        let place = |class: usize| {
            self.model
                .event()
                .map_or(class, |it| usize::from(class != it))
        };
        let outcomes = self.sample.all.iter().filter_map(|row| match &row.outcome {
            Some(Outcome::Class(totals, class)) if *class < classes => {
                Some((totals, place(*class)))
            }
            _ => None,
        });
        let stride = (outcomes.clone().count() * width)
            .div_ceil(MOST_TOTALS)
            .max(1);
        let rows = Vec::from_iter(outcomes.step_by(stride));
        let of_total = |total: usize| moments(&Vec::from_iter(rows.iter().map(|it| it.0[total])));
        let Some(moments) = (0..width).map(of_total).collect::<Option<Vec<_>>>() else {
            return;
        };
        let variance = moments.iter().map(|it| it.1.powi(2)).sum::<f64>() / width as f64;
        let spread = variance.sqrt().max(1e-6);
        let scored = |&(totals, class): &(&Vec<f64>, usize)| {
            let scores = zip(totals, &moments).map(|(total, (mean, _))| (total - mean) / spread);
            (scores.pad_using(classes, |_| 0.0).collect(), class)
        };
        let (slope, offsets) = fit_odds(&Vec::from_iter(rows.iter().map(scored)), width);
        let even = zip(&moments, offsets).map(|((mean, _), offset)| mean - offset * spread / slope);
        let blend = share(1.0 / (rows.len() as f64 + 1.0)).unwrap_or_default();
        card.odds = Odds {
            even: even.collect(),
            doubling: LN_2 * spread / slope,
            link: Link::Shared { blend },
        };
    }
}

/// Each verdict gets its frequencies, with half a count for each class.
fn refit_list(list: &mut RuleList, classes: &Classes) {
    for (verdict, counts) in list.verdicts_mut().zip(classes.by_rule()) {
        let rows = counts.iter().sum::<u64>() as f64;
        let share = |&count: &u64| (count as f64 + 0.5) / (rows + 0.5 * counts.len() as f64);
        if rows > 0.0 {
            verdict.probabilities = Verdict::of(counts.iter().map(share)).probabilities;
        }
        (verdict.probabilities).resize(counts.len(), Probability::ZERO);
    }
}

/// The slope and the offsets at which a softmax of the scores best fits the classes. All but the
/// first `width` offsets are 0. It takes Newton steps in the slope and in the offsets by turns.
fn fit_odds(rows: &[(Vec<f64>, usize)], width: usize) -> (f64, Vec<f64>) {
    let (mut slope, mut offsets) = (LEAST_SLOPE, vec![0.0; rows[0].0.len()]);
    let mut shares = offsets.clone();
    for round in 0..2 * ROUNDS {
        // The gradient and the curvature in the slope, and in each offset.
        let mut of_slope = (-RIDGE * slope, RIDGE);
        let mut of_offsets = Vec::from_iter(offsets.iter().map(|it| (-RIDGE * it, RIDGE)));
        for (scores, class) in rows {
            for (share, score, offset) in izip!(&mut shares, scores, &offsets) {
                *share = (slope * score + offset) * LOG2_E;
            }
            Link::SOFTMAX.apply(&mut shares);
            let moment =
                |power| zip(&shares, scores).map(move |(share, it)| share * it.powi(power));
            let [mean, square]: [f64; 2] = [1, 2].map(|power| moment(power).sum());
            of_slope.0 += scores[*class] - mean;
            of_slope.1 += square - mean.powi(2);
            for (index, sums, share) in izip!(0.., &mut of_offsets, &shares) {
                sums.0 += f64::from(index == *class) - share;
                sums.1 += share * (1.0 - share);
            }
        }
        let step = |(gradient, curvature): (f64, f64)| (gradient / curvature).clamp(-1.0, 1.0);
        if round % 2 == 0 {
            slope = (slope + step(of_slope)).max(LEAST_SLOPE);
        } else {
            // Offsets that all move at once would overshoot by whole steps.
            let damping = if width > 1 { 0.5 } else { 1.0 };
            zip(&mut offsets[..width], of_offsets)
                .for_each(|(it, sums)| *it += damping * step(sums));
        }
    }
    (slope, offsets)
}
