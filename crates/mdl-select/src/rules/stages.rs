//! The stages of a search. Most of a description shows in a small share of many rows, so the
//! search starts there, and each later stage only refines it.

use std::iter::successors;
use std::ops::ControlFlow;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::choice::{self, Rivals};
use super::description::{Description, Grown, Outcome, Step};
use super::in_memory::InMemory;
use super::interrupted::Interrupted;
use super::loss::{Lists, Loss};
use super::rows::Rows;
use super::search::{Observer, SearchState};
use super::settings::{Effort, Form, Settings};
use super::space::Space;
use super::table::Table;
use super::thinning::Thinning;
use super::tuning::{
    DRAFT_CELLS, FIRST_STAGE_ROWS, FIRST_STAGE_ROWS_PER_SCORE, SETTLING_ROWS, SMALLER_BITS,
    STAGE_FACTOR,
};
use super::{list, scorecard};

/// Finds a short description of the labels of `rows`. One is returned only if its Q, without
/// much of its discount, is below that of "no rule".
///
/// # Errors
///
/// If the rows do not answer.
pub fn learn(
    space: &Space,
    rows: &mut dyn Rows,
    loss: &dyn Loss,
    settings: &Settings,
) -> Result<Outcome, Interrupted> {
    learn_observed(space, rows, loss, settings, &mut unobserved)
}

/// The [`Observer`] that lets a search run to its end.
pub fn unobserved(_: Step) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

/// As [`learn`], with an `observer` that sees each step.
///
/// # Errors
///
/// If the observer stops the search, or the rows do not answer.
pub fn learn_observed(
    space: &Space,
    rows: &mut dyn Rows,
    loss: &dyn Loss,
    settings: &Settings,
    observer: &mut Observer<'_>,
) -> Result<Outcome, Interrupted> {
    Draft::default().finish(space, rows, loss, settings, observer)
}

/// Descriptions within each of some falling `caps` on their conditions. Each is cut back from the one
/// before, and the first from the `outcome` of a search of these rows. That takes a small share of
/// the time of a search under the cap, which may find another.
///
/// # Errors
///
/// As [`learn_observed`].
pub fn cut_back(
    space: &Space,
    rows: &mut dyn Rows,
    loss: &dyn Loss,
    settings: &Settings,
    (outcome, caps): (&Outcome, &[usize]),
    observer: &mut Observer<'_>,
) -> Result<Vec<Outcome>, Interrupted> {
    let evidence = outcome.no_rule_bits.min(rows.count() as f64);
    let mut smaller = Vec::<Outcome>::new();
    for &cap in caps {
        let mut settings = Settings {
            max_conditions: Some(cap),
            effort: Effort::Brisk,
            start: None,
            ..settings.clone()
        };
        if let Description::Scorecard(card) = &smaller.last().unwrap_or(outcome).description {
            (settings.form, settings.start) = (Form::Scorecard, Some(card.clone().into()));
        }
        let mut search = SearchState::new(space, rows, loss, &settings, observer);
        let mut draft = Draft::default();
        let no_rule = draft.stage(&mut search, Thinning::NONE.times(SMALLER_BITS / evidence))?;
        let best = draft.rivals.best(settings.form).unwrap_or(no_rule);
        smaller.push(best.into_outcome(search.no_rule_bits, None));
    }
    Ok(smaller)
}

/// What the first stages of a search have found. Those stages take most of its rounds and few of
/// its rows, so where a round is slow, gather their rows in one place and make a draft there. The
/// outcome is the same as from [`learn`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Draft {
    /// The number of stages done.
    stages: usize,
    rivals: Rivals,
}

impl Draft {
    /// The share of `count` rows that a draft is made from. `None` if the search has one stage, or
    /// the rows of its first are too many to gather.
    pub fn thinning(
        space: &Space,
        count: u64,
        loss: &dyn Loss,
        settings: &Settings,
    ) -> Option<Thinning> {
        draft_stages(space, count, loss, settings).pop()
    }

    /// From the `excerpt` that [`Self::thinning`] takes of `count` rows.
    pub fn new(
        space: &Space,
        excerpt: &Table,
        count: u64,
        loss: &dyn Loss,
        settings: &Settings,
    ) -> Self {
        let (rows, observer) = (&mut InMemory::new(excerpt, space, loss), &mut unobserved);
        let mut search = SearchState::new(space, rows, loss, settings, observer);
        let mut draft = Self::default();
        let done = draft.advance(&mut search, &draft_stages(space, count, loss, settings));
        done.expect("rows in memory answer, and nothing stops the search");
        draft
    }

    /// Runs the remaining stages on all `rows`.
    ///
    /// # Errors
    ///
    /// As [`learn_observed`].
    pub fn finish(
        mut self,
        space: &Space,
        rows: &mut dyn Rows,
        loss: &dyn Loss,
        settings: &Settings,
        observer: &mut Observer<'_>,
    ) -> Result<Outcome, Interrupted> {
        let count = rows.count();
        let mut search = SearchState::new(space, rows, loss, settings, observer);
        if settings.form == Form::Linear {
            search.enter_stage(Thinning::NONE, true)?;
            search.no_rule_bits = choice::no_rule(&mut search)?.length.total();
            return Ok(scorecard::linear(&mut search)?.into_outcome(search.no_rule_bits, None));
        }
        let early = early_stages(space, count, loss, settings).into_iter();
        let early = early
            .skip(self.stages)
            .map(|rows| Thinning::to(rows, count));
        self.advance(&mut search, &early.collect_vec())?;
        let no_rule = self.stage(&mut search, Thinning::NONE)?;
        let best = self.rivals.best(settings.form);
        let mut nearest = None;
        if best.is_none() && is_open(space, settings) && matches!(loss.lists(), Lists::Classes) {
            nearest = list::nearest(&mut search)?;
        }
        let best = best.unwrap_or(no_rule);
        Ok(best.into_outcome(search.no_rule_bits, nearest))
    }

    /// Runs these `stages`, until more rows would change nothing.
    fn advance(
        &mut self,
        search: &mut SearchState<'_>,
        stages: &[Thinning],
    ) -> Result<(), Interrupted> {
        for &thinning in stages {
            if !self.rivals.have_settled(search.settings.form) {
                self.stage(search, thinning)?;
            }
        }
        Ok(())
    }

    /// Runs the next stage. Returns the description of its rows that has no rule.
    fn stage(
        &mut self,
        search: &mut SearchState<'_>,
        thinning: Thinning,
    ) -> Result<Grown, Interrupted> {
        search.enter_stage(thinning, self.stages == 0)?;
        self.stages += 1;
        let no_rule = choice::no_rule(search)?;
        search.no_rule_bits = no_rule.length.total();
        if is_open(search.space, search.settings) {
            self.rivals.grow(search)?;
        }
        Ok(no_rule)
    }
}

/// Whether there can be a rule at all.
fn is_open(space: &Space, settings: &Settings) -> bool {
    settings.max_conditions != Some(0)
        && settings.form != Form::Linear
        && !space.attributes().is_empty()
}

/// The rows of each stage but the last, which has all `count`.
fn early_stages(space: &Space, count: u64, loss: &dyn Loss, settings: &Settings) -> Vec<u64> {
    let fewest = FIRST_STAGE_ROWS.max(FIRST_STAGE_ROWS_PER_SCORE * loss.scores() as u64);
    let fewer = |rows: &u64| {
        Some(rows / STAGE_FACTOR).filter(|&rows| rows >= fewest && is_open(space, settings))
    };
    // A card has usually settled by one of these stages, and is then only refitted.
    let more = |rows: &u64| rows.checked_mul(STAGE_FACTOR);
    let fits = |&rows: &u64| rows <= count - count / 4 && is_open(space, settings);
    let settling = successors(Some(SETTLING_ROWS.max(fewest)), more);
    let last = settling.take_while(fits).last();
    let mut stages: Vec<u64> = successors(last.or_else(|| fewer(&count)), fewer).collect();
    stages.reverse();
    stages
}

fn draft_stages(space: &Space, count: u64, loss: &dyn Loss, settings: &Settings) -> Vec<Thinning> {
    let stages = early_stages(space, count, loss, settings).into_iter();
    let small = stages
        .take_while(|&rows| rows.saturating_mul(space.attributes().len() as u64) <= DRAFT_CELLS);
    small.map(|rows| Thinning::to(rows, count)).collect()
}
