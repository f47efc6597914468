//! The chart of a comparison's report.

use itertools::Itertools;
use weigh::learner_schema::compare::{Comparison, Leaderboard, Measure, MilestoneKind};
use weigh::wording::{Axis, Chart, Document, Ink};

use super::values::Values;
use super::wording;

/// Beyond this many rows, the axis is logarithmic, so that the early verdicts can be seen.
const LINEAR_ROWS: u64 = 2000;
/// The predictors whose bounds are shaded. More would hide one another.
const SHADED: usize = 3;

pub fn add(board: &Leaderboard, comparison: &Comparison, page: &mut Document) {
    let mut chart = frame(board);
    for (place, one) in board.predictors.iter().take(Ink::SERIES).enumerate() {
        let mut course = comparison.course(&one.name).unwrap_or_default();
        course.retain(|at| at.span.at_most.is_finite());
        let spans = || course.iter().map(|at| (at.row as f64, at.span));
        if place < SHADED {
            let bounds = spans().map(|(row, span)| (row, span.at_least, span.at_most));
            chart = chart.band(&one.name, Ink::Series(place), bounds);
        }
        let means = spans().filter_map(|(row, span)| Some((row, span.mean?)));
        chart = chart.line(&one.name, Ink::Series(place), means);
    }
    if let Some(minimum) = board.min_accuracy {
        chart = chart.level("minimum accuracy", Ink::Muted, minimum);
    }
    for (kind, lane, ink) in [
        (MilestoneKind::Joined, "joined", Ink::Muted),
        (MilestoneKind::Endorsed, "endorsed", Ink::Good),
        (MilestoneKind::RuledOut, "ruled out", Ink::Bad),
        (MilestoneKind::Best, "shown to be best", Ink::Good),
        (MilestoneKind::Declined, "became worse", Ink::Warn),
    ] {
        let marks = (board.milestones.iter()).filter(|mark| mark.kind == kind && mark.row > 1);
        let events = marks.map(|mark| (mark.row as f64, wording::milestone(mark)));
        chart = chart.events(lane, ink, events);
    }
    page.heading("Bounds over time");
    page.chart(chart);
    if board.predictors.len() > SHADED {
        let lines = board.predictors.len().min(Ink::SERIES);
        page.line(format!(
            "The first {lines} have lines, and the first {SHADED} their bounds too."
        ));
    }
}

/// The axes. The first rows have very wide bounds, which would flatten all that follows, so the
/// range is set by the last row.
fn frame(board: &Leaderboard) -> Chart {
    let shown = board.predictors.iter().take(Ink::SERIES);
    let ends = shown
        .filter(|one| one.predictions > 0 && one.span.accuracy != Some(0.0))
        .flat_map(|one| [one.span.at_least, one.span.at_most])
        .filter(|end| end.is_finite())
        .chain(board.min_accuracy);
    let (lowest, highest) = ends.minmax().into_option().unwrap_or_default();
    let (room, name) = ((highest - lowest) / 2.0, Values::of(board).name());
    let (floor, ceiling) =
        (board.measure.range()).map_or((0.0, f64::MAX), |it| (it.low(), it.high()));
    let y = match board.measure {
        Measure::Accuracy => Axis::percent(name),
        _ => Axis::number(name),
    };
    let y = y.range((lowest - room).max(floor), (highest + room).min(ceiling));
    let x = match board.rows {
        0..=LINEAR_ROWS => Axis::count("row"),
        rows => Axis::log_count("row").range(10.0, rows as f64),
    };
    Chart::new(format_args!("{} so far", heading(name)), x, y)
}

/// `words` with a capital, as a heading has.
pub fn heading(words: &str) -> String {
    let (first, rest) = words.split_at(1);
    first.to_uppercase() + rest
}
