//! The result of a search for amounts, in the target's own unit.

use mdl_select::rules::{self, Effects, Feature};

use super::tuning::{COARSEST_SHARE, SLOPE_STEPS, STEP_PER_DEVIATION};
use crate::logic::learn::search::plan::Plan;
use crate::logic::model::slope::{Per, Slope};
use crate::logic::model::{power_below, to_step};
use crate::logic::{
    Amounts, Body, Choice, Model, Odds, Rule, RuleList, Shape, Term, Typical, Verdict,
};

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
        let step = power_below(STEP_PER_DEVIATION * loss.deviation(&card.parameters));
        let step = if loss.effects() == Effects::Add {
            step
        } else {
            step.min(COARSEST_SHARE)
        };
        let (steps_per_point, start) = (loss.point() / step, card.base[0]);
        let conditions = card.lines.iter().map(|it| it.feature.conditions()).sum();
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
                let when = Some(when.plain(&self.with_empty()));
                let shape = Shape::Fixed(vec![(0, steps)]);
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
        let by_column = |lines, typical: &[Typical]| {
            let mut own = card.clone();
            (own.base, own.lines) = (vec![0.0], lines);
            self.scorecard_from(self.tally(own), typical)
        };
        let mut whole = by_column(groups.remove(0).1, &self.chosen.typical);
        whole.terms.extend(conjunctions);
        // Within a condition a ramp counts from its low end, where it gives what other rows get.
        let lowest = vec![Typical::Number(f64::MIN); self.chosen.typical.len()];
        for (when, lines) in groups {
            let when = when.map(|when| self.formula(&when).plain(&self.with_empty()));
            for Term { shape, .. } in by_column(lines, &lowest).terms {
                let when = when.clone();
                whole.terms.push(Term { when, shape });
            }
        }
        // A card of one total has what a typical row gains as its cut-off, with the sign turned.
        let start = start - whole.odds.even[0] / steps_per_point;
        let round = |points: f64, step: f64| match loss.effects() {
            Effects::Add => to_step(points, step),
            Effects::Multiply => {
                let step = power_below(2.0 * step * points.exp()).min(COARSEST_SHARE);
                to_step(points.exp_m1(), step).ln_1p()
            }
        };
        let round_slope = |slope: Slope| {
            if let Some((yes, steps)) = slope.as_flag() {
                return Slope::flag(yes, round(steps * step, step));
            }
            let mut slope = Slope {
                points: slope.points * step,
                ..slope
            };
            // An amount is plainest for each single unit, as a price is.
            if let (Effects::Add, Per::Units(per)) = (loss.effects(), slope.per)
                && (1.0..100.0 * slope.points.abs()).contains(&per)
            {
                (slope.per, slope.points) = (Per::Units(1.0), slope.points / per);
            }
            let finest = power_below(step * (SLOPE_STEPS / slope.reach()).min(1.0));
            Slope {
                points: round(slope.points, finest),
                ..slope
            }
        };
        whole.terms.iter_mut().for_each(|term| {
            term.shape
                .map_points(|steps| round(steps * step, step), round_slope)
        });
        if whole.terms.is_empty() {
            let (rules, levels) = (Vec::new(), vec![start]);
            return self.segments(loss, rules::Segments { rules, levels });
        }
        (whole.choice, whole.odds, whole.conditions) = (Choice::Amount, Odds::NONE, conditions);
        (self.model(whole.into()))
            .of_amounts(Amounts::new(loss.effects(), vec![level(loss, start)]))
    }
}
