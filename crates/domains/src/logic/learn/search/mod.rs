//! The search for a [`Model`](crate::logic::Model) in a table, or in its partitions.
//!
//! The search itself is [`mdl_select::rules`]. This module turns columns into its attributes, and
//! its result into formulas over the table's own words.

mod amounts;
mod census;
mod chosen;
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
mod plan;
mod readings;
mod remote;
mod segen;
mod settings;
mod steering;
mod tuning;

use itertools::Itertools;
use mdl_select::rules::{self, Observer, unobserved};

use self::census::Census;
use self::partition::Ask;
use self::plan::Plan;
use self::remote::{Asker, Remote, put};
use self::tuning::COPIED_CELLS;
use crate::logic::Table;

pub use mdl_select::rules::Step;

pub(in crate::logic) use self::amounts::{
    Approach, Counting, Miss, POWERS, Slips, Start, Sums, balanced, tuning as amounts_tuning,
};
pub use self::amounts::{are_amounts, plainly_amounts};
pub use self::chosen::{Crowded, LeftOut, Reason};
pub use self::error::{DirectionError, LearnError};
pub(in crate::logic) use self::given::{place_of, with_entries};
pub use self::labels::Labels;
pub use self::learned::{Learned, Nearest};
pub(in crate::logic) use self::partition::{Answer, Binned, Part, Request};
pub use self::settings::{ClassWeights, Form, Settings};
pub(in crate::logic) use self::settings::{Guidance, Scope};
pub use self::steering::Directed;
pub use crate::logic::data::units::HintError;

/// Searches these `rows` of a table. The model still has all the classes of `labels`.
pub(in crate::logic) fn search_rows(
    (table, labels): (&Table, &Labels),
    rows: Option<&[u32]>,
    (settings, guidance): (&Settings, &Guidance),
    observer: &mut Observer<'_>,
) -> Result<Learned, LearnError> {
    let given = guidance.scope.given();
    let extended = given.map(|given| with_entries(given, table)).transpose()?;
    let table = extended.as_ref().unwrap_or(table);
    let part = Part::new(table, labels, rows)?;
    let asked = (settings, guidance);
    let plan = match guidance.is_trial {
        true => plan(&mut asker(&Part::new(table, labels, None)?), asked)?,
        false => plan(&mut asker(&part), asked)?,
    };
    if settings.form == Form::Segen {
        return segen::learn(&plan, &part, settings, observer);
    }
    let plan = plan.with_phrases(&mut asker(&part), guidance)?;
    // Sums run over all rows of a table, so it pays to copy those that are searched.
    let is_cheap = |rows: &&[u32]| {
        2 * rows.len() <= table.rows() || rows.len() * table.columns().len() <= COPIED_CELLS
    };
    let Some(rows) = rows.filter(is_cheap) else {
        return search(plan, &mut asker(&part), asked, false, observer);
    };
    let (table, labels) = (table.take(rows), labels.take(rows));
    let copy = Part::new(&table, &labels, None)?;
    search(plan, &mut asker(&copy), asked, false, observer)
}

/// Answers requests from the rows of one `part`.
fn asker(part: &Part<'_>) -> impl FnMut(&Request) -> Result<Answer, String> {
    let mut binned = None;
    move |request| Ok(part.answer(0, request, &mut binned))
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
    let plan = plan(ask, (settings, guidance))?.with_phrases(ask, guidance)?;
    search(plan, ask, (settings, guidance), true, &mut unobserved)
}

/// Carries out a `plan`. Where the rows `are_remote`, its first stages are drafted in one place.
fn search(
    plan: Plan,
    ask: &mut Asker<'_>,
    (settings, guidance): (&Settings, &Guidance),
    are_remote: bool,
    observer: &mut Observer<'_>,
) -> Result<Learned, LearnError> {
    let plan = plan.narrowed(ask, settings.max_conditions, observer)?;
    let (space, loss) = (&plan.space, plan.layout.loss());
    let rows = &mut Remote::new(&plan.layout, ask);
    let settings = &steering::settings(&plan, settings, guidance)?;
    let draft = are_remote
        .then(|| rows.draft(space, settings))
        .transpose()?;
    let outcome = (draft.unwrap_or_default()).finish(space, rows, loss, settings, observer)?;
    let capped = (&outcome, &guidance.caps[..]);
    let smaller = rules::cut_back(space, rows, loss, settings, capped, observer)?;
    let mut described = |outcome| with_means(plan.describe(outcome), ask, guidance);
    Ok(Learned {
        smaller: smaller.into_iter().map(&mut described).try_collect()?,
        ..described(outcome)?
    })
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
            let sums: Option<Sums> = put(ask, Ask::Totals(model.clone().into(), slips.clone()))?;
            sums.ok_or_else(LearnError::mismatch)
        })?;
    }
    Ok(learned)
}

fn plan(ask: &mut Asker<'_>, asked: (&Settings, &Guidance)) -> Result<Plan, LearnError> {
    let census: Census = put(ask, Ask::Census)?;
    let samples = put(ask, Ask::Numbers(census.partition_rows.clone()))?;
    Plan::new(census, samples, asked)
}
