//! The reasons of a scorecard, as expressions.

use super::language::Language;
use crate::logic::{Choice, Model, Reasons, Scorecard};

/// What a row gets for one total in the column in a `place`, beyond what the average row gets.
pub(super) fn excess<L: Language>(
    language: &L,
    reasons: &Reasons<'_>,
    place: usize,
    total: usize,
) -> String {
    let part = |(term, share)| {
        Some(format!(
            "{} * {}",
            L::number(share),
            language.points(term, total)?
        ))
    };
    let parts = reasons.lines(place).filter_map(part);
    Vec::from_iter([L::number(0.0)].into_iter().chain(parts)).join(" + ")
}

/// A reason's points, from its `excesses` for each total, and how strongly they speak for the
/// prediction. `is_predicted` tests for a class.
pub(super) fn points_and_strength<L: Language>(
    (model, card): (&Model, &Scorecard),
    excesses: &[String],
    is_predicted: impl Fn(usize) -> String,
) -> [String; 2] {
    let only = || excesses[0].clone();
    match card.choice {
        Choice::Cutoff { event, .. } => [
            only(),
            L::choose(
                vec![(is_predicted(event), only())],
                format!("0 - {}", only()),
            ),
        ],
        Choice::Most { .. } if excesses.len() > 1 => {
            let cases = excesses
                .iter()
                .enumerate()
                .map(|(class, own)| (is_predicted(class), own.clone()));
            let (own, count) = (L::choose(cases.collect(), L::number(0.0)), excesses.len());
            let lead = format!(
                "({count} * {own} - ({})) / {}",
                excesses.join(" + "),
                L::number(count as f64 - 1.0)
            );
            [lead.clone(), lead]
        }
        _ => match model.amounts() {
            Some(amounts) => [
                super::amounts::shown_total::<L>(amounts, &only()),
                format!("{}({})", L::ABS, only()),
            ],
            None => [only(), only()],
        },
    }
}
