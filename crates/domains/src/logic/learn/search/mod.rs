//! The search for a [`Model`](crate::logic::Model) in a table, or in its partitions.
//!
//! The search itself is [`mdl_select::rules`]. This module turns columns into its attributes, and
//! its result into formulas over the table's own words.

mod amounts;
mod census;
mod describe;
mod error;
mod given;
mod labels;
mod layout;
mod learned;
mod lookup;
mod narrow;
mod partition;
mod phrases;
mod readings;
mod remote;
mod segen;
mod settings;
mod steering;
mod tuning;

use std::ops::ControlFlow;

pub use mdl_select::rules::Step;
use mdl_select::rules::{self, Observer};

pub(in crate::logic) use self::amounts::{
    Approach, Counting, Miss, POWERS, Slips, Start, Sums, balanced, quantile, sorted,
    tuning as amounts_tuning,
};
pub use self::amounts::{are_amounts, plainly_amounts};
pub use self::error::{DirectionError, HintError, LearnError};
pub(in crate::logic) use self::given::with_entries;
pub use self::labels::Labels;
use self::layout::Plan;
pub use self::layout::{Crowded, LeftOut, Reason};
pub use self::learned::{Learned, Nearest};
pub(in crate::logic) use self::partition::{Answer, Partition, Request};
use self::partition::{Ask, Part, Reply};
use self::remote::{Asker, Remote};
pub use self::settings::{ClassWeights, Form, Settings};
pub(in crate::logic) use self::settings::{Effort, Guidance, Scope};
pub use self::steering::Directed;
use self::tuning::COPIED_CELLS;
use crate::logic::Table;

/// Searches these `rows` of a table. The model still has all the classes of `labels`.
pub(in crate::logic) fn search_rows(
    (table, labels): (&Table, &Labels),
    rows: Option<&[u32]>,
    (settings, guidance): (&Settings, &Guidance),
    observer: &mut Observer<'_>,
) -> Result<Learned, LearnError> {
    let extended = guidance
        .scope
        .given()
        .map(|given| with_entries(given, table))
        .transpose()?;
    let table = extended.as_ref().unwrap_or(table);
    let part = Part::new(table, labels, rows)?;
    let mut binned = None;
    let ask = &mut |request: &Request| Ok(part.answer(0, request, &mut binned));
    let plan = match guidance.effort {
        Effort::Model | Effort::Interim => plan(ask, settings, guidance)?,
        Effort::Trial | Effort::Sketch => {
            let whole = Part::new(table, labels, None)?;
            plan(
                &mut |request| Ok(whole.answer(0, request, &mut None)),
                settings,
                guidance,
            )?
        }
    };
    if settings.form != Form::Segen {
        let plan = plan.with_phrases(ask, guidance)?;
        // Sums run over all rows of a table, so it pays to copy those that are searched.
        let is_cheap = |rows: &&[u32]| {
            2 * rows.len() <= table.rows() || rows.len() * table.columns().len() <= COPIED_CELLS
        };
        let copy = rows
            .filter(is_cheap)
            .map(|rows| (table.take(rows), labels.take(rows)));
        let copied = copy
            .as_ref()
            .map(|(table, labels)| Part::new(table, labels, None))
            .transpose()?;
        let (part, mut binned) = (copied.as_ref().unwrap_or(&part), None);
        let ask = &mut |request: &Request| Ok(part.answer(0, request, &mut binned));
        let plan = plan.narrowed(ask, settings.max_conditions, observer)?;
        let (rows, loss) = (&mut Remote::new(&plan.layout, ask), plan.layout.loss());
        let settings = steering::settings(&plan, settings, guidance)?;
        let outcome = rules::learn_observed(&plan.space, rows, loss, &settings, observer)?;
        let smaller = rules::cut_back(
            &plan.space,
            rows,
            loss,
            &settings,
            (&outcome, &guidance.caps),
            observer,
        )?;
        let mut described = |outcome| with_means(plan.describe(outcome), ask, guidance);
        return Ok(Learned {
            smaller: smaller
                .into_iter()
                .map(&mut described)
                .collect::<Result<_, _>>()?,
            ..described(outcome)?
        });
    }
    if labels.amounts().is_some() {
        return Err(LearnError::NeedsClasses("Segen's method as published is"));
    }
    if part.labels.weights().is_some() || settings.class_weights != ClassWeights::Equal {
        return Err(LearnError::SegenNeedsPlainTable);
    }
    if settings.has_directions() {
        return Err(DirectionError::Segen.into());
    }
    let place = |class| plan.layout.classes.iter().position(|known| known == class);
    let places: Vec<_> = part.labels.classes().iter().map(place).collect();
    let class = |row| places[part.labels.of(row).filter(|_| part.rows.contains(row))?.0];
    let classes: Vec<_> = (0..part.table.rows()).map(class).collect();
    let levels = layout::Levels::new(&plan.layout, part.table);
    let values = levels.values(&plan.layout, part.table);
    segen::learn(&plan, &values, &classes, settings.max_conditions, observer)
}

/// Searches rows that stay where they are. `ask` must put each request to every [`Partition`] and
/// [merge](Answer::merge) their answers, always in the order of their numbers.
pub(in crate::logic) fn search_partitions(
    ask: &mut Asker<'_>,
    (settings, guidance): (&Settings, &Guidance),
) -> Result<Learned, LearnError> {
    if settings.form == Form::Segen {
        return Err(LearnError::SegenNeedsPlainTable);
    }
    let unwatched = &mut |_| ControlFlow::Continue(());
    let plan = plan(ask, settings, guidance)?
        .with_phrases(ask, guidance)?
        .narrowed(ask, settings.max_conditions, unwatched)?;
    let (rows, settings) = (
        &mut Remote::new(&plan.layout, ask),
        steering::settings(&plan, settings, guidance)?,
    );
    let draft = rows.draft(&plan.space, &settings)?;
    let outcome = draft.finish(&plan.space, rows, plan.layout.loss(), &settings, unwatched)?;
    with_means(plan.describe(outcome), ask, guidance)
}

/// What was learned, with its typical amounts moved to means once it is known which are mistakes.
fn with_means(
    mut learned: Learned,
    ask: &mut Asker<'_>,
    guidance: &Guidance,
) -> Result<Learned, LearnError> {
    if let Some(given) = guidance.scope.given() {
        learned = given::refitted(given, learned)?;
    }
    if let Some(counting) = &guidance.amounts.counting {
        learned.model = counting.finish(learned.model)?;
    }
    if let Some(slips) = &guidance.amounts.slips {
        learned.model = balanced(learned.model, |model| {
            let request = Request(Ask::Totals(Box::new(model.clone()), slips.clone()));
            match ask(&request).map_err(LearnError::Partitions)? {
                Answer(Reply::Totals(Some(sums))) => Ok(sums),
                _ => Err(LearnError::mismatch()),
            }
        })?;
    }
    Ok(learned)
}

fn plan(ask: &mut Asker<'_>, settings: &Settings, guidance: &Guidance) -> Result<Plan, LearnError> {
    let mut ask = |question| ask(&Request(question)).map_err(LearnError::Partitions);
    let Answer(Reply::Census(census)) = ask(Ask::Census)? else {
        return Err(LearnError::mismatch());
    };
    let factors = census.class_factors(settings)?;
    let Answer(Reply::Numbers(samples)) = ask(Ask::Numbers {
        rows: census.partition_rows.clone(),
    })?
    else {
        return Err(LearnError::mismatch());
    };
    let plan = Plan::new(census, samples, factors, guidance)?;
    let classes = &plan.layout.classes;
    if settings.scale.is_some() && classes.len() != 2 {
        return Err(LearnError::Unsuited(
            "a scale is for a target of two classes",
        ));
    }
    Ok(Plan {
        event: classes
            .iter()
            .position(|class| Some(class) == settings.event.as_ref())
            .filter(|_| classes.len() == 2),
        keeps_card: settings.needs_a_card(),
        ..plan
    })
}
