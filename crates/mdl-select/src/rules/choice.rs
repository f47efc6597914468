//! The stages of a search, and the choice between forms.

use std::iter::successors;
use std::ops::ControlFlow;

use super::description::{Grown, Outcome};
use super::list;
use super::loss::Loss;
use super::rows::{Interrupted, Rows, Thinning};
use super::scorecard::{self, Seed};
use super::search::{Observer, Search};
use super::settings::{Form, Settings};
use super::space::Space;
use super::tuning::{
    CARD_MARGIN_BITS, FIRST_STAGE_ROWS, FIRST_STAGE_ROWS_PER_SCORE, SIGNIFICANT_BITS, STAGE_FACTOR,
};

/// Finds a short description of the labels of `rows`. One is returned only if its Q is below that
/// of "no rule".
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
    learn_observed(space, rows, loss, settings, &mut |_| {
        ControlFlow::Continue(())
    })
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
    let cap = settings.max_conditions.unwrap_or(usize::MAX);
    let is_open = cap > 0 && !space.attributes().is_empty();
    let form = if loss.counts_classes() {
        settings.form
    } else {
        Form::Scorecard
    };
    // Most of a description shows in a small share of many rows. The rest only has to refine it.
    let count = rows.count();
    let fewest = FIRST_STAGE_ROWS.max(FIRST_STAGE_ROWS_PER_SCORE * loss.scores() as u64);
    let mut sizes: Vec<u64> = successors(Some(count), |rows| {
        Some(rows / STAGE_FACTOR).filter(|&rows| is_open && rows >= fewest)
    })
    .collect();
    let mut search = Search::new(space, rows, loss, cap, observer);
    let mut rivals = Rivals::default();
    let no_rule = loop {
        let rows = sizes.pop().unwrap_or(count);
        search.enter_stage(Thinning::to(rows, count))?;
        let no_rule = no_rule(&mut search)?;
        search.no_rule_bits = no_rule.length.total();
        if is_open {
            rivals = rivals.grown(&mut search, form)?;
        }
        if sizes.is_empty() {
            break no_rule;
        }
    };
    let best = rivals.best(form);
    let nearest = match best {
        None if is_open && loss.counts_classes() => list::nearest(&mut search)?,
        _ => None,
    };
    let Grown {
        description,
        length,
        path,
    } = best.unwrap_or(no_rule);
    Ok(Outcome {
        description,
        length,
        no_rule_bits: search.no_rule_bits,
        path,
        nearest,
    })
}

fn no_rule(search: &mut Search<'_>) -> Result<Grown, Interrupted> {
    if search.loss.counts_classes() {
        Ok(list::no_rule(search))
    } else {
        scorecard::bare(search)
    }
}

/// The best description of each form, where that is shorter than "no rule".
#[derive(Default)]
struct Rivals {
    list: Option<Grown>,
    card: Option<(Grown, Seed)>,
}

impl Rivals {
    /// The descriptions of the search's rows, starting from these, which are of fewer rows.
    fn grown(self, search: &mut Search<'_>, form: Form) -> Result<Self, Interrupted> {
        let mut list = None;
        if let Some(earlier) = self.list.as_ref().filter(|_| self.list_leads(form)) {
            list = list::resume(search, earlier)?;
            // If many more rows add nothing, the concept is that formula.
            if list
                .as_ref()
                .is_some_and(|list| form == Form::List || list.conditions() <= earlier.conditions())
            {
                return Ok(Self { list, card: None });
            }
        }
        let card = scorecard::grow(search, self.card.map(|(_, seed)| seed))?;
        if form != Form::Scorecard {
            let other = list::grow(
                search,
                card.as_ref().map(|(card, _)| card),
                form == Form::Either,
                list.is_none(),
            )?;
            list = list
                .into_iter()
                .chain(other)
                .min_by(|a, b| a.length.objective.total_cmp(&b.length.objective));
        }
        Ok(Self { list, card })
    }

    fn list_leads(&self, form: Form) -> bool {
        match (&self.list, &self.card) {
            (Some(list), Some((card, _))) if form == Form::Either => {
                // A card's discount is for weak evidence that adds up. It must not beat a formula
                // that is shorter in full, by a clear margin or with the labels as well explained.
                let as_well = list.length.labels <= card.length.labels + SIGNIFICANT_BITS;
                list.length.objective + CARD_MARGIN_BITS <= card.length.objective
                    || list.least_bits() + SIGNIFICANT_BITS <= card.least_bits()
                    || as_well && list.length.total() <= card.length.total()
            }
            (list, _) => list.is_some() || form == Form::List,
        }
    }

    fn best(self, form: Form) -> Option<Grown> {
        if self.list_leads(form) {
            self.list
        } else {
            self.card.map(|(card, _)| card)
        }
    }
}
