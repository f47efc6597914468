//! The same rules or points, with probabilities and a promise from the checked rows.

use evidence_math::{Dispersion, Probability, Record};

use super::classes::Classes;
use super::error::CheckError;
use super::parts::Division;
use super::profile::Profile;
use super::promise::{ErrorPromise, Promise, share};
use super::report::Checked;
use super::sample::{Outcome, cells};
use super::tally::{Check, Seen};
use super::tuning::{LEAST_SLOPE, MOST_TOTALS, RIDGE, ROUNDS};
use crate::logic::trust::Errors;
use crate::logic::trust::skill::Skill;
use crate::logic::{
    Amounts, Body, Link, Model, Odds, Relation, RuleList, Scorecard, Target, UnitSummary, Verdict,
};

impl Check {
    /// The model with its probabilities estimated from the rows so far, and what those promise of
    /// it. A model of amounts gets its margins instead. Every row keeps its prediction.
    ///
    /// # Errors
    ///
    /// If no row had a label.
    pub fn refit(&self) -> Result<(Model, Promise), CheckError> {
        let (model, checked) = (Model::clone(&self.model), self.report());
        if checked.labelled_rows == 0 {
            return Err(CheckError::NoLabels(checked.target));
        }
        let classes = match (self.model.output(), &self.seen) {
            (Target::Amounts(amounts), _) => {
                let (amounts, promise) = self.refit_amounts(amounts, &checked);
                return Ok((model.with_amounts(amounts)?, promise));
            }
            (_, Seen::Classes(classes)) => classes,
            (_, Seen::Durations(lives)) => {
                return Ok((
                    model.with_output(lives.refitted().into())?,
                    self.new_promise(&checked),
                ));
            }
            _ => return Err(CheckError::NoLabels(checked.target)),
        };
        let model = match self.model.body() {
            Body::Formula(list) if classes.names == model.classes() => {
                model.with_body(Body::Formula(refit_list(list, classes)))?
            }
            Body::Formula(list) => {
                let body = Body::Formula(refit_list(list, classes));
                Model::new(
                    model.target().into(),
                    classes.names.clone(),
                    model.fields().into(),
                    body,
                )?
            }
            Body::Scorecard(card) => model.with_body(self.refit_card(card).into())?,
        };
        // The new probabilities were fitted to these very rows, so they promise only to have some skill.
        let share = |&rows: &u64| (rows as f64 + 0.5) / (checked.labelled_rows as f64 + 1.0);
        let skill = Some(Skill {
            skill: 0.0,
            reliability: 0.0,
            shares: classes.totals().iter().map(share).collect(),
        });
        Ok((
            model,
            Promise {
                skill,
                ..self.new_promise(&checked)
            },
        ))
    }

    fn new_promise(&self, checked: &Checked) -> Promise {
        // After a fall, only the rows since say what is to come.
        let dispersion =
            Dispersion::new(checked.labelled_rows as f64 / checked.trials).unwrap_or_default();
        let since = (checked.breach).map(|breach| {
            breach
                .since
                .discounted(dispersion)
                .anytime_upper(self.risk)
                .reliability
        });
        let reliability = checked
            .reliability
            .and_then(share)
            .into_iter()
            .chain(since)
            .min();
        let units = UnitSummary {
            kind: if checked.keys.len() > 1 {
                Relation::FixedColumns
            } else {
                Relation::Key
            },
            columns: checked.keys.clone(),
            ..UnitSummary::default()
        };
        let profile = |(place, field)| Profile::of(field, &cells(self.sample.all(), place));
        // Bands of probabilities hold other rows once the probabilities have changed.
        let keeps_parts = checked.division != Division::Probability;
        Promise {
            reliability: reliability.filter(|&least| least > Probability::ZERO),
            parts: if keeps_parts {
                self.parts.promises(&checked.parts)
            } else {
                Vec::new()
            },
            rows: self.promise.learned_rows(),
            banded_by: checked.division.measure().filter(|_| keeps_parts),
            units: (!checked.keys.is_empty()).then_some(units),
            columns: self.fields.iter().enumerate().map(profile).collect(),
            ..Promise::default()
        }
    }

    /// The margins are drawn to hold all but δ of the sample, so that is their record.
    fn refit_amounts(&self, amounts: &Amounts, checked: &Checked) -> (Amounts, Promise) {
        let misses = self.sample.all().filter_map(|kept| match kept.outcome {
            Some(Outcome::Amount(miss)) => Some(miss),
            _ => None,
        });
        let misses: Vec<_> = misses.collect();
        let trials = checked.trials.min(misses.len() as f64).max(1.0);
        let errors = Errors {
            share: 1.0,
            effects: amounts.effects,
            seen: misses.clone(),
            unseen: misses,
            units: trials as usize,
        };
        let margins = errors.margins(self.risk);
        let held = Record::new(trials, trials * margins.delta).unwrap_or_default();
        let most_error = checked.errors().and_then(|errors| errors.most_mean_error);
        let promise = Promise {
            reliability: Some(held.clopper_pearson_upper(self.risk).reliability),
            error: most_error.map(|at_most| ErrorPromise { at_most }),
            parts: Vec::new(),
            score: self.promise.score.clone(),
            ..self.new_promise(checked)
        };
        (
            Amounts {
                margins,
                ..amounts.clone()
            },
            promise,
        )
    }

    /// Fits one slope for all totals, and an offset for each, by maximum likelihood.
    fn refit_card(&self, card: &Scorecard) -> Scorecard {
        let (classes, width) = (self.model.classes().len(), card.start().len());
        let outcomes = self.sample.all().filter_map(|kept| match &kept.outcome {
            Some(Outcome::Class(totals, class)) if *class < classes => Some((totals, *class)),
            _ => None,
        });
        let mut rows: Vec<_> = outcomes.collect();
        let stride = (rows.len() * width).div_ceil(MOST_TOTALS).max(1);
        rows = rows.into_iter().step_by(stride).collect();
        if rows.is_empty() {
            return card.clone();
        }
        let mean =
            |total: usize| rows.iter().map(|row| row.0[total]).sum::<f64>() / rows.len() as f64;
        let means: Vec<f64> = (0..width).map(mean).collect();
        let squares = rows.iter().flat_map(|row| {
            row.0
                .iter()
                .zip(&means)
                .map(|(total, mean)| (total - mean).powi(2))
        });
        let spread = (squares.sum::<f64>() / (rows.len() * width) as f64)
            .sqrt()
            .max(1e-6);
        let scored = |(totals, class): &(&Vec<f64>, usize)| {
            let mut scores: Vec<f64> = totals
                .iter()
                .zip(&means)
                .map(|(total, mean)| (total - mean) / spread)
                .collect();
            // With two classes, the event comes first and the other class always scores 0.
            scores.resize(classes, 0.0);
            (
                scores,
                self.model
                    .event()
                    .map_or(*class, |event| usize::from(*class != event)),
            )
        };
        let (slope, offsets) = fit_odds(&Vec::from_iter(rows.iter().map(scored)), width);
        let even = means
            .iter()
            .zip(offsets)
            .map(|(mean, offset)| mean - offset * spread / slope);
        let odds = Odds {
            even: even.collect(),
            doubling: std::f64::consts::LN_2 * spread / slope,
            link: Link::Shared {
                blend: share(1.0 / (rows.len() as f64 + 1.0)).unwrap_or_default(),
            },
        };
        Scorecard {
            odds,
            ..card.clone()
        }
    }
}

/// Each verdict gets its frequencies, with half a count for each class.
fn refit_list(list: &RuleList, classes: &Classes) -> RuleList {
    let mut list = list.clone();
    let ruled = list.rules.iter_mut().map(|rule| &mut rule.then);
    for (verdict, counts) in ruled.chain([&mut list.otherwise]).zip(classes.by_rule()) {
        let rows = counts.iter().sum::<u64>() as f64;
        let mut shares: Vec<f64> = verdict.shares().collect();
        shares.resize(counts.len(), 0.0);
        for (share, &count) in shares.iter_mut().zip(&counts).filter(|_| rows > 0.0) {
            *share = (count as f64 + 0.5) / (rows + 0.5 * counts.len() as f64);
        }
        verdict.probabilities = Verdict::of(shares).probabilities;
    }
    list
}

/// The slope and the first `width` offsets at which a softmax of the scores best fits the classes.
fn fit_odds(rows: &[(Vec<f64>, usize)], width: usize) -> (f64, Vec<f64>) {
    let (mut slope, mut offsets) = (LEAST_SLOPE, vec![0.0; rows[0].0.len()]);
    let mut shares = offsets.clone();
    for round in 0..2 * ROUNDS {
        // The gradient and the curvature in the slope, and in each offset.
        let mut of_slope = (-RIDGE * slope, RIDGE);
        let mut of_offsets: Vec<_> = offsets
            .iter()
            .map(|offset| (-RIDGE * offset, RIDGE))
            .collect();
        for (scores, class) in rows {
            for ((share, score), offset) in shares.iter_mut().zip(scores).zip(&offsets) {
                *share = (slope * score + offset) * std::f64::consts::LOG2_E;
            }
            Link::Shared {
                blend: Probability::ZERO,
            }
            .apply(&mut shares);
            let moment = |power| {
                shares
                    .iter()
                    .zip(scores)
                    .map(|(share, score)| share * score.powi(power))
                    .sum::<f64>()
            };
            of_slope = (
                of_slope.0 + scores[*class] - moment(1),
                of_slope.1 + moment(2) - moment(1).powi(2),
            );
            for (index, (sums, share)) in of_offsets.iter_mut().zip(&shares).enumerate() {
                *sums = (
                    sums.0 + f64::from(index == *class) - share,
                    sums.1 + share * (1.0 - share),
                );
            }
        }
        let step = |(gradient, curvature): (f64, f64)| (gradient / curvature).clamp(-1.0, 1.0);
        if round % 2 == 0 {
            slope = (slope + step(of_slope)).max(LEAST_SLOPE);
        } else {
            // Offsets that all move at once would overshoot by whole steps.
            let damping = if width > 1 { 0.5 } else { 1.0 };
            (offsets.iter_mut().zip(of_offsets).take(width))
                .for_each(|(offset, sums)| *offset += damping * step(sums));
        }
    }
    offsets.truncate(width);
    (slope, offsets)
}
