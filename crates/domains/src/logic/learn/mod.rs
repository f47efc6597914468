//! Learning a [`Model`](super::Model) from a table, or from its partitions.
//!
//! The search itself is [`mdl_select::rules`]. This module turns columns into its attributes, and
//! its result into formulas over the table's own words.

mod census;
mod describe;
mod error;
mod labels;
mod layout;
mod learned;
mod partition;
mod remote;
mod segen;
mod settings;

use mdl_select::rules;
pub use mdl_select::rules::{Observer, Step};

pub use self::error::LearnError;
pub use self::labels::Labels;
use self::layout::Plan;
pub use self::layout::{LeftOut, Reason};
pub use self::learned::{Learned, Nearest};
pub use self::partition::{Answer, Partition, Request};
use self::partition::{Ask, Part, Reply};
use self::remote::{Asker, Remote};
pub use self::settings::{ClassWeights, Form, Settings};
use super::Table;

/// Learns a description of `labels` from the columns of `table`.
///
/// ```
/// use std::ops::ControlFlow;
///
/// use domains::logic::learn::{Labels, Settings, learn};
/// use domains::logic::{Categories, Column, Table, Values};
///
/// let ages: Vec<f64> = (0..200).map(|row| f64::from(row * 7 % 60)).collect();
/// let fares = ages.iter().map(|&age| Some(if age > 17.0 { "full" } else { "half" }));
/// let labels = Labels::new("fare".into(), Categories::from_texts(fares))?;
/// let table = Table::new(200, vec![Column { name: "age".into(), values: Values::Numeric(ages) }])?;
///
/// let learned = learn(&table, &labels, &Settings::default(), &mut |_| ControlFlow::Continue(()))?;
/// assert_eq!(learned.model.conditions(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// If the labels are not those of a classification, or a limit is passed. See [`LearnError`].
pub fn learn(
    table: &Table,
    labels: &Labels,
    settings: &Settings,
    observer: &mut Observer<'_>,
) -> Result<Learned, LearnError> {
    learn_part(Part::new(table, labels, None)?, settings, observer)
}

/// As [`learn`], from only these `rows`. The model still has all the classes of `labels`.
///
/// # Errors
///
/// As [`learn`].
///
/// # Panics
///
/// If the table has no such row.
pub fn learn_rows(
    table: &Table,
    labels: &Labels,
    rows: &[u32],
    settings: &Settings,
    observer: &mut Observer<'_>,
) -> Result<Learned, LearnError> {
    learn_part(Part::new(table, labels, Some(rows))?, settings, observer)
}

/// As [`learn`], from rows that stay where they are. `ask` must put each request to every
/// [`Partition`] and [merge](Answer::merge) their answers, always in the order of their numbers.
///
/// # Errors
///
/// As [`learn`], or with the message of `ask` if it fails. [`Form::Segen`] needs a whole table.
pub fn learn_partitions(
    ask: &mut dyn FnMut(&Request) -> Result<Answer, String>,
    settings: &Settings,
    observer: &mut Observer<'_>,
) -> Result<Learned, LearnError> {
    if settings.form == Form::Segen {
        return Err(LearnError::SegenNeedsPlainTable);
    }
    let plan = plan(ask, settings)?;
    search(&plan, ask, settings, observer)
}

fn learn_part(
    part: Part<'_>,
    settings: &Settings,
    observer: &mut Observer<'_>,
) -> Result<Learned, LearnError> {
    let mut binned = None;
    let ask = &mut |request: &Request| Ok(part.answer(0, request, &mut binned));
    let plan = plan(ask, settings)?;
    if settings.form != Form::Segen {
        return search(&plan, ask, settings, observer);
    }
    if part.labels.weights().is_some() || settings.class_weights != ClassWeights::Equal {
        return Err(LearnError::SegenNeedsPlainTable);
    }
    let place = |class| plan.layout.classes.iter().position(|known| known == class);
    let places: Vec<_> = part.labels.classes().iter().map(place).collect();
    let class = |row| places[part.labels.of(row).filter(|_| part.rows.contains(row))?.0];
    let classes: Vec<_> = (0..part.table.rows()).map(class).collect();
    let levels = layout::Levels::new(&plan.layout, part.table);
    let values = levels.values(&plan.layout, part.table);
    segen::learn(&plan, &values, &classes, settings.max_conditions, observer)
}

fn plan(ask: &mut Asker<'_>, settings: &Settings) -> Result<Plan, LearnError> {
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
    Plan::new(census, samples, factors, settings)
}

fn search(
    plan: &Plan,
    ask: &mut Asker<'_>,
    settings: &Settings,
    observer: &mut Observer<'_>,
) -> Result<Learned, LearnError> {
    let form = match settings.form {
        Form::Auto => rules::Form::Either,
        Form::Formula => rules::Form::List,
        Form::Scorecard | Form::Segen => rules::Form::Scorecard,
    };
    let settings = rules::Settings {
        form,
        max_conditions: settings.max_conditions,
    };
    let outcome = rules::learn_observed(
        &plan.space,
        &mut Remote::new(&plan.layout, ask),
        &plan.layout.loss(),
        &settings,
        observer,
    )?;
    Ok(plan.describe(outcome))
}
