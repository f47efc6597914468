//! Learning from rows that stay where they are, such as on the workers of a cluster.
//!
//! The steps are those of a [`Dataset`](crate::logic::Dataset) and its [`Fit`](crate::logic::Fit).
//! The search sees only sums. Units are found, and folds are held out, on a sample of the rows, which
//! is brought together in one place.

mod messages;
mod sample;
mod steps;

use evidence_math::Risk;

use self::messages::{Ask, Reply};
use self::steps::{Prepared, Step};
use super::claims::Counts;
use crate::logic::check::Promise;
use crate::logic::learn::imposed::search_with_imposed;
use crate::logic::learn::offsets;
use crate::logic::learn::search::{self, LearnError, Learned, Scope, Settings};
use crate::logic::{Findings, Hints, Model, Split};

pub use self::messages::{Answer, Partition, Request};

/// Puts a question to all partitions, and gives the contents of the reply that it must have.
fn put<T: TryFrom<Reply>>(ask: &mut Asker<'_>, question: Ask) -> Result<T, LearnError> {
    let Answer(reply) = ask(&Request(question)).map_err(LearnError::Partitions)?;
    T::try_from(reply).map_err(|_| LearnError::mismatch())
}

type Asker<'a> = dyn FnMut(&Request) -> Result<Answer, String> + 'a;

/// Learns a model, and bounds its rules at this `risk`.
///
/// `ask` must put each request to every [`Partition`], [merge](Answer::merge) their answers in the
/// order of their numbers, and [digest](Answer::digest) the result. It stops the work by failing.
///
/// # Errors
///
/// As [`learn`](crate::logic::learn::learn), or with the message of `ask`. Segen's form needs a whole table.
pub fn learn(
    ask: &mut dyn FnMut(&Request) -> Result<Answer, String>,
    hints: &Hints,
    settings: &Settings,
    risk: Risk,
) -> Result<(Model, Findings), LearnError> {
    let (model, findings, _) = learn_validated(ask, hints, settings, None, risk)?;
    Ok((model, findings))
}

/// As [`learn`], with a validation by this `split` of a sample, and with what the model promises.
///
/// # Errors
///
/// As [`learn`].
pub fn learn_validated(
    ask: &mut dyn FnMut(&Request) -> Result<Answer, String>,
    hints: &Hints,
    settings: &Settings,
    split: Option<Split>,
    risk: Risk,
) -> Result<(Model, Findings, Promise), LearnError> {
    let rows: Vec<u64> = put(ask, Ask::Rows)?;
    let on_sample = |step| Ask::Sample(rows.clone(), Box::new(step));
    let finish =
        |ask: &mut Asker<'_>, step| put::<Box<Learned>>(ask, on_sample(step)).map(|it| *it);
    let prepare = Step::Prepare(hints.clone(), settings.clone(), risk);
    let prepared = *put::<Box<Prepared>>(ask, on_sample(prepare))?;
    let mut learned =
        search_with_imposed((&prepared.settings, &prepared.guidance), &mut |asked| {
            let timing = prepared
                .timing
                .as_ref()
                .filter(|_| asked.1.scope == Scope::All);
            let asked = timing.map_or(asked, |timing| (&timing.settings, &timing.guidance));
            let past = timing.and_then(|timing| timing.past.clone());
            let given = asked.1.scope.given().map(Vec::from);
            let search = &mut |request: &search::Request| {
                let question = Ask::Search(request.clone().into(), past.clone(), given.clone());
                put(ask, question).map_err(|error| error.to_string())
            };
            let learned = search::search_partitions(search, asked)?;
            match timing {
                Some(timing) => finish(ask, Step::Forecast(timing.clone(), learned)),
                None => Ok(learned),
            }
        })?;
    learned.model = settings.costed(learned.model)?;
    if learned.model.amounts().is_some() {
        learned = finish(ask, Step::Margins(prepared.clone(), learned))?;
    }
    if let Some(key) = &prepared.guidance.last_key {
        let slips = &prepared.guidance.amounts.slips;
        learned = offsets::with_offsets(learned, key, |model| {
            put(ask, Ask::KeySums(model.clone().into(), slips.clone()))
        })?;
    }
    learned.model = settings.costed(learned.model)?;
    if learned.model.scorecard().is_some() {
        learned = finish(ask, Step::Average(learned))?;
    }
    let (model, mut counts) = (learned.model.clone(), Counts::default());
    if model.rule_list().is_some() && model.amounts().is_none() {
        counts = put(ask, Ask::Counts(model.clone().into()))?;
    }
    let assess = Step::Assess(prepared, learned, counts, split);
    let (findings, promise) = *put::<Box<(Findings, Promise)>>(ask, on_sample(assess))?;
    Ok((model, findings, promise))
}
