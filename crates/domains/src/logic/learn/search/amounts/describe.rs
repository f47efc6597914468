//! The result of a search for amounts, in the target's own unit.

use mdl_select::rules::{self, Effects, Feature};

use crate::logic::learn::search::layout::Plan;
use crate::logic::model::{power_below, to_step};
use crate::logic::{
    Amounts, Body, Choice, Model, Odds, Rule, RuleList, Scorecard, Shape, Term, Verdict,
};

/// Points are rounded to at most this share of σ, so that all their rounding adds little to it.
const STEP_PER_DEVIATION: f64 = 1.0 / 16.0;
/// The coarsest step of effects that multiply: one in a hundred.
const COARSEST_SHARE: f64 = 0.01;

/// The amount that a total of the search's points stands for.
fn level(loss: &rules::Amounts, points: f64) -> f64 {
    let value = loss.origin() + points * loss.point();
    match loss.effects() {
        Effects::Add => value,
        Effects::Multiply => value.exp(),
    }
}

impl Plan {
    pub(in crate::logic::learn::search) fn segments(
        &self,
        loss: &rules::Amounts,
        segments: rules::Segments,
    ) -> Model {
        let with_empty = self.with_empty();
        let rule = |(index, when): (usize, &rules::Conjunction)| Rule {
            when: self.formula(when).plain(&with_empty),
            then: Verdict::level(index),
            bits: self.bits(when),
        };
        let list = RuleList {
            rules: segments.rules.iter().enumerate().map(rule).collect(),
            otherwise: Verdict::level(segments.rules.len()),
        };
        let levels = segments.levels.iter().map(|&points| level(loss, points));
        (self.model(Body::Formula(list))).of_amounts(Amounts::new(loss.effects(), levels.collect()))
    }

    /// The card with each column once, in round amounts or percentages. Its ramps that hold within
    /// a condition follow.
    pub(in crate::logic::learn::search) fn card_of_amounts(
        &self,
        loss: &rules::Amounts,
        mut card: rules::Scorecard,
    ) -> Model {
        let bare = |levels| {
            self.segments(
                loss,
                rules::Segments {
                    rules: Vec::new(),
                    levels,
                },
            )
        };
        let step = power_below(STEP_PER_DEVIATION * loss.deviation(&card.parameters));
        let step = if loss.effects() == Effects::Add {
            step
        } else {
            step.min(COARSEST_SHARE)
        };
        let (steps_per_point, start) = (loss.point() / step, card.base[0]);
        let conditions = card
            .lines
            .iter()
            .map(|line| line.feature.conditions())
            .sum();
        let mut groups: Vec<(Option<rules::Conjunction>, Vec<rules::Line>)> =
            vec![(None, Vec::new())];
        let mut conjunctions = Vec::new();
        for mut line in std::mem::take(&mut card.lines) {
            line.points[0].1 *= steps_per_point;
            if let Feature::When(when) = &line.feature
                && let when = self.formula(when)
                && when.column().is_none()
            {
                // It stays as it was found, even where it holds for a typical row.
                let steps = line.points[0].1.round();
                let (when, shape) = (
                    Some(when.plain(&self.with_empty())),
                    Shape::Fixed(vec![(0, steps)]),
                );
                conjunctions.extend((steps != 0.0).then_some(Term { when, shape }));
                continue;
            }
            let mut within = None;
            if let Feature::RampWithin(ramp, when) = line.feature {
                (within, line.feature) = (Some(when), Feature::Ramp(ramp));
            }
            match groups.iter_mut().find(|group| group.0 == within) {
                Some(group) => group.1.push(line),
                None => groups.push((within, vec![line])),
            }
        }
        let by_column = |lines| {
            self.scorecard(self.tally(rules::Scorecard {
                base: vec![0.0],
                lines,
                ..card.clone()
            }))
        };
        // A card of one total has what a typical row gains as its cut-off, with the sign turned.
        let typical = |card: &Scorecard| -card.odds.even[0];
        let mut whole = by_column(groups.remove(0).1);
        whole.terms.extend(conjunctions);
        for (when, mut lines) in groups {
            let when = when.map(|when| self.formula(&when).plain(&self.with_empty()));
            let column = |line: &rules::Line| line.feature.ramp().map(|ramp| ramp.attribute);
            lines.sort_by_key(column);
            for own in lines.chunk_by(|a, b| column(a) == column(b)) {
                let part = by_column(own.to_vec());
                for mut term in part.terms.clone() {
                    term.shape.map_points(|points| points + typical(&part));
                    if let Shape::Curves { column, empty, .. } = &mut term.shape
                        && !self.with_empty().contains(column)
                    {
                        // Such a cell is not spoken of, as on the other lines.
                        empty.clear();
                    }
                    term.when.clone_from(&when);
                    whole.terms.push(term);
                }
            }
        }
        let start = start + typical(&whole) / steps_per_point;
        let round = |steps: f64| match loss.effects() {
            Effects::Add => to_step(steps * step, step),
            Effects::Multiply => {
                let factor = (steps * step).exp();
                to_step(
                    factor - 1.0,
                    power_below(2.0 * step * factor).min(COARSEST_SHARE),
                )
                .ln_1p()
            }
        };
        whole
            .terms
            .iter_mut()
            .for_each(|term| term.shape.map_points(round));
        if whole.terms.is_empty() {
            return bare(vec![start]);
        }
        (whole.choice, whole.odds, whole.conditions) = (Choice::Amount, Odds::NONE, conditions);
        (self.model(whole.into()))
            .of_amounts(Amounts::new(loss.effects(), vec![level(loss, start)]))
    }
}
