//! The steps of a query that rank a row's reasons.

use super::query::{Sql, Step, first_of};
use super::syntax::{chain, literal, number};
use crate::logic::Reasons;
use crate::logic::notation::export::language::Language;
use crate::logic::notation::export::reasons::{excess, points_and_strength};

impl Sql<'_> {
    /// Adds `count` reasons, each with its points, to the `steps` that end with the prediction.
    pub(super) fn add_reasons(&self, steps: &mut Vec<Step>, count: usize) {
        let reasons = self.model.reasons();
        let (places, name) = (0..reasons.names.len(), |place: usize| {
            literal(&reasons.names[place])
        });
        // All answers but the prediction stay last: a subquery would rename `p(a)` beside `p(A)`.
        let mut last = steps.pop().unwrap_or_default();
        steps.push(Step::from_iter(last.pop()));
        let Some(card) = self.model.scorecard() else {
            for rank in 1..=count {
                let case = |rule: usize| (format!("prediction_rule = {}", rule + 1), name(rule));
                let cases = places.clone().filter(|_| rank == 1).map(case).collect();
                last.push((first_of(cases, "NULL".into()), format!("reason_{rank}")));
                last.push(("NULL".into(), format!("points_{rank}")));
            }
            return steps.push(last);
        };
        let column = |what: &str, place: usize| format!("prediction_{what}_{}", place + 1);
        let (mut weighed, mut ranked) = (Step::new(), Step::new());
        for place in places.clone() {
            let totals = Vec::from_iter(
                (0..card.start().len())
                    .map(|total| format!("{}_{}", column("excess", place), total + 1)),
            );
            for (total, own) in totals.iter().enumerate() {
                let points = self.with_cells(excess(self, &reasons, place, total));
                steps[0].push((format!("CAST({points} AS FLOAT8)"), own.clone()));
            }
            let is_predicted = |class| format!("prediction = {}", self.class(class));
            let both = points_and_strength::<Self>((self.model, card), &totals, is_predicted);
            weighed.extend(
                both.into_iter()
                    .zip([column("points", place), column("strength", place)]),
            );
            let (own, tie) = (column("strength", place), Reasons::TIE);
            // At a tie the earlier column comes first.
            let is_ahead = |other: usize| {
                let margin = number(if other < place { -tie / 2.0 } else { tie / 2.0 });
                Self::choose(
                    vec![(
                        format!("{} - {own} > {margin}", column("strength", other)),
                        "1".into(),
                    )],
                    "0".into(),
                )
            };
            let ahead = ["1".into()]
                .into_iter()
                .chain(places.clone().filter(|&other| other != place).map(is_ahead));
            let rank = (
                format!("{own} > {}", number(tie)),
                chain(&Vec::from_iter(ahead), " + "),
            );
            ranked.push((Self::choose(vec![rank], "0".into()), column("rank", place)));
        }
        for rank in 1..=count {
            let of = |value: &dyn Fn(usize) -> String| {
                let case = |place| (format!("{} = {rank}", column("rank", place)), value(place));
                first_of(places.clone().map(case).collect(), "NULL".into())
            };
            last.push((of(&name), format!("reason_{rank}")));
            last.push((
                of(&|place| column("points", place)),
                format!("points_{rank}"),
            ));
        }
        steps.extend([weighed, ranked, last]);
    }
}
