//! A scorecard in round points, as it is printed and used.

use std::iter::zip;

use itertools::Itertools;

use crate::rules::card::{Card, Slot};
use crate::rules::decimal::rounded;
use crate::rules::description::{Line, Scorecard};
use crate::rules::feature::{Conjunction, Feature};
use crate::rules::loss::{Loss, Noise};

fn unit(feature: &Feature) -> f64 {
    feature.ramp().map_or(1.0, |ramp| ramp.unit)
}

/// The round points for a weight: whole, or for a ramp within about a point over its usual range.
/// A ramp is never rounded away.
fn points(feature: &Feature, weight: f64, per_score: f64) -> f64 {
    let exact = weight * per_score / unit(feature);
    let step = if feature.when().is_some() || exact == 0.0 {
        1.0
    } else {
        (3.0 / unit(feature)).min(exact.abs())
    };
    rounded(exact, step)
}

/// The weight that round points stand for.
pub(super) fn round_weight(feature: &Feature, weight: f64, per_score: f64) -> f64 {
    points(feature, weight, per_score) * unit(feature) / per_score
}

pub(super) fn round_blend(blend: f64) -> f64 {
    rounded(blend, blend / 10.0)
}

/// `card` in points. `strengths` has a number for each of its features.
pub(super) fn scorecard(card: &Card, loss: &dyn Loss, strengths: &[f64]) -> Scorecard {
    let line = |feature: &Feature| Line {
        feature: feature.clone(),
        points: Vec::new(),
    };
    let mut lines = zip(card.features.iter().map(line), strengths).collect_vec();
    for (slot, weight) in card.entries() {
        let line = &mut lines[slot.feature].0;
        let points = points(&line.feature, weight, loss.points_per_score());
        line.points.push((slot.score, points));
    }
    let mut base = vec![0.0; loss.scores()];
    for (score, points) in lines.remove(0).0.points {
        base[score] = points;
    }
    lines.sort_by(|a, b| b.1.total_cmp(a.1));
    let lines = lines.into_iter().filter_map(|(mut line, _)| {
        line.points.retain(|&(_, points)| points != 0.0);
        line.points.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
        (!line.points.is_empty()).then_some(line)
    });
    Scorecard {
        base,
        lines: lines.collect(),
        blend: card.noise.blend,
        parameters: card.noise.parameters.clone(),
    }
}

/// The card that some points stand for.
pub(super) fn card(points: &Scorecard, loss: &dyn Loss) -> Card {
    // Of two classes, only one has points.
    let moved = points.lines.first().filter(|_| points.base.len() == 2);
    let is_moved = |&(score, _): &(usize, f64)| moved.is_none_or(|line| line.points[0].0 == score);
    let base = points.base.iter().copied().enumerate();
    let start = Line {
        feature: Feature::When(Conjunction::default()),
        points: base.filter(is_moved).collect(),
    };
    let (mut features, mut entries) = (Vec::new(), Vec::new());
    for (feature, line) in [&start].into_iter().chain(&points.lines).enumerate() {
        let per_point = unit(&line.feature) / loss.points_per_score();
        for &(score, points) in &line.points {
            entries.push((Slot { score, feature }, points * per_point));
        }
        features.push(line.feature.clone());
    }
    let (blend, parameters) = (points.blend, points.parameters.clone());
    Card::of(&features, entries, Noise { blend, parameters })
}
