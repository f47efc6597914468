//! Learning from rows that stay where they are, such as on the workers of a cluster.
//!
//! The steps are those of a [`Dataset`](crate::logic::Dataset) and its [`Fit`](crate::logic::Fit). The search sees
//! only sums. Units are found on a sample of the rows, which is brought together in one place.

mod messages;
mod sample;

use evidence_math::Risk;

pub use self::messages::{Answer, Partition, Request};
use self::messages::{Ask, Purpose, Reply};
use super::offsets;
use super::search::{self, LearnError, Settings};
use crate::logic::trust::{Spreads, leaks};
use crate::logic::{Claims, Findings, Hints, Model};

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
    let mut ask = |question| Ok(ask(&Request(question)).map_err(LearnError::Partitions)?.0);
    let Reply::Rows(rows) = ask(Ask::Rows)? else {
        return Err(LearnError::mismatch());
    };
    let sample = |purpose| Ask::Sample {
        rows: rows.clone(),
        purpose: Box::new(purpose),
    };
    let Reply::Survey {
        survey,
        units,
        are_amounts,
    } = ask(sample(Purpose::Survey(hints.clone())))?
    else {
        return Err(LearnError::mismatch());
    };
    let (mut survey, mut stretch, settings) = (*survey, None, &mut settings.clone());
    let units = survey.summary(units);
    offsets::prepare(settings, &mut survey.guidance);
    if are_amounts {
        let Reply::Pilot(found) = ask(sample(Purpose::Pilot(
            survey.clone(),
            settings.clone(),
            risk,
        )))?
        else {
            return Err(LearnError::mismatch());
        };
        let (approach, start, found) = *found;
        (survey.guidance.amounts, survey.guidance.start, stretch) = (approach, start, Some(found));
    }
    let mut timing = None;
    if survey.guidance.clock.is_some() {
        let Reply::Timing(found) = ask(sample(Purpose::Timing(
            settings.clone(),
            survey.guidance.clone(),
        )))?
        else {
            return Err(LearnError::mismatch());
        };
        timing = found;
    }
    let past = timing.as_ref().and_then(|timing| timing.past.as_ref());
    let asked = (timing.as_ref()).map_or((&*settings, &survey.guidance), |it| {
        (&it.settings, &it.guidance)
    });
    let search =
        &mut |request: &search::Request| match ask(Ask::Search(request.clone(), past.cloned())) {
            Ok(Reply::Search(answer)) => Ok(answer),
            other => Err(other.err().unwrap_or_else(LearnError::mismatch).to_string()),
        };
    let mut learned = search::search_partitions(search, asked)?;
    if let Some(timing) = timing {
        let Reply::Forecast(found) = ask(sample(Purpose::Forecast(*timing, learned.into())))?
        else {
            return Err(LearnError::mismatch());
        };
        learned = *found;
    }
    learned.model = settings.costed(learned.model)?;
    if let Some(stretch) = stretch {
        let (model, approach) = (learned.model.clone(), survey.guidance.amounts.clone());
        let Reply::Margins(model) = ask(sample(Purpose::Margins(model.into(), approach, stretch)))?
        else {
            return Err(LearnError::mismatch());
        };
        learned.model = *model;
    }
    if let Some(key) = &survey.guidance.last_key {
        learned = offsets::with_offsets(learned, key, |model| {
            let slips = survey.guidance.amounts.slips.clone();
            match ask(Ask::KeySums(model.clone().into(), slips))? {
                Reply::KeySums(sums) => Ok(sums),
                _ => Err(LearnError::mismatch()),
            }
        })?;
        learned.model = settings.costed(learned.model)?;
    }
    let (model, leaks) = (&learned.model, leaks(&survey, &learned.model));
    let mut claims = Claims::default();
    if model.rule_list().is_some() && !are_amounts {
        let spreads = match survey.are_rows_independent() {
            true => Reply::Spreads(Spreads::NONE),
            false => ask(sample(Purpose::Spreads(model.clone().into(), survey)))?,
        };
        let counts = ask(Ask::Counts(Box::new(model.clone())))?;
        let (Reply::Counts(counts), Reply::Spreads(spreads)) = (counts, spreads) else {
            return Err(LearnError::mismatch());
        };
        claims = Claims::new(model, &counts, &spreads, risk);
    }
    let findings = Findings::new((&learned, settings), units, claims, None, risk);
    Ok((learned.model, Findings { leaks, ..findings }))
}
