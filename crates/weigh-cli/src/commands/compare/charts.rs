//! The charts of a comparison's report.

use weigh::learner_schema::compare::{
    Comparison, Leaderboard, Measure, MilestoneKind, Snapshot, Span,
};
use weigh::wording::{Axis, Chart, Document, Ink};

use super::values::Values;
use super::wording;

/// Beyond this many rows, the axis is logarithmic, so that the early verdicts can be seen.
const LINEAR_ROWS: u64 = 2000;

/// The courses of the first predictors of a leaderboard.
struct Courses<'a> {
    board: &'a Leaderboard,
    courses: Vec<(&'a str, Vec<Snapshot>)>,
}

pub fn add(board: &Leaderboard, comparison: &Comparison, page: &mut Document) {
    let courses = board.predictors.iter().take(Ink::SERIES).filter_map(|one| {
        let mut course = comparison.course(&one.name)?;
        course.retain(|at| at.span.mean.is_some() && at.span.at_most.is_finite());
        Some((one.name.as_str(), course))
    });
    let courses = Courses {
        board,
        courses: courses.collect(),
    };

    let (leader, course) = &courses.courses[0];
    let band = course
        .iter()
        .map(|at| (at.row as f64, at.span.at_least, at.span.at_most));
    let measure = Values::of(board).name();
    let means = courses.frame(&format!(
        "{} so far, with the leader's bounds",
        heading(measure)
    ));
    let means = courses.draw(
        means.band(leader, Ink::Series(0), band),
        |span| span.mean.unwrap_or(f64::NAN),
        &[
            MilestoneKind::Joined,
            MilestoneKind::Best,
            MilestoneKind::Declined,
        ],
    );
    let lower = courses.frame(&format!("Lower bounds: the {measure} is at least"));
    let upper = courses.frame(&format!("Upper bounds: the {measure} is at most"));
    page.heading("Bounds over time");
    page.chart(means);
    page.chart(courses.draw(lower, |span| span.at_least, &[MilestoneKind::Endorsed]));
    page.chart(courses.draw(upper, |span| span.at_most, &[MilestoneKind::RuledOut]));
    if board.predictors.len() > Ink::SERIES {
        page.line(format!(
            "The lines are those of the first {} on the leaderboard.",
            Ink::SERIES
        ));
    }
}

impl Courses<'_> {
    /// The axes. The first rows have very wide bounds, which would flatten all that follows, so
    /// the range is set by the last row.
    fn frame(&self, title: &str) -> Chart {
        let shown = self.board.predictors.iter().take(Ink::SERIES);
        let ends = shown
            .filter(|one| one.predictions > 0 && one.span.accuracy != Some(0.0))
            .flat_map(|one| [one.span.at_least, one.span.at_most])
            .filter(|end| end.is_finite())
            .chain(self.board.min_accuracy);
        let (lowest, highest) = ends
            .fold(None, |so_far: Option<(f64, f64)>, end| {
                Some(so_far.map_or((end, end), |(low, high)| (low.min(end), high.max(end))))
            })
            .unwrap_or((0.0, 1.0));
        let (measure, room) = (self.board.measure, (highest - lowest) / 2.0);
        let (floor, ceiling) = measure
            .range()
            .map_or((0.0, f64::INFINITY), |range| (range.low(), range.high()));
        let y = match measure {
            Measure::Accuracy => Axis::percent("accuracy"),
            _ => Axis::number(Values::of(self.board).name()),
        };
        let y = y.range((lowest - room).max(floor), (highest + room).min(ceiling));
        let x = match self.board.rows {
            0..=LINEAR_ROWS => Axis::count("row"),
            rows => Axis::log_count("row").range(10.0, rows as f64),
        };
        Chart::new(title, x, y)
    }

    /// Adds a line of `figure` for each predictor, the minimum, and milestones of these `kinds`.
    fn draw(&self, mut chart: Chart, figure: fn(&Span) -> f64, kinds: &[MilestoneKind]) -> Chart {
        for (place, (name, course)) in self.courses.iter().enumerate() {
            let line = course.iter().map(|at| (at.row as f64, figure(&at.span)));
            chart = chart.line(name, Ink::Series(place), line);
        }
        if let Some(minimum) = self.board.min_accuracy {
            chart = chart.level("minimum accuracy", Ink::Muted, minimum);
        }
        for &kind in kinds {
            let (lane, ink) = match kind {
                MilestoneKind::Joined => ("joined", Ink::Muted),
                MilestoneKind::Endorsed => ("endorsed", Ink::Good),
                MilestoneKind::RuledOut => ("ruled out", Ink::Bad),
                MilestoneKind::Best => ("shown to be best", Ink::Good),
                MilestoneKind::Declined => ("became worse", Ink::Warn),
            };
            let marks = (self.board.milestones.iter())
                .filter(|mark| mark.kind == kind && mark.row > 1)
                .map(|mark| (mark.row as f64, wording::milestone(mark)));
            chart = chart.events(lane, ink, marks);
        }
        chart
    }
}

/// `words` with a capital, as a heading has.
pub fn heading(words: &str) -> String {
    let (first, rest) = words.split_at(1);
    first.to_uppercase() + rest
}
