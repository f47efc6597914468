//! The entries of a scorecard's line, as they are printed and counted.

use itertools::Itertools;

use crate::logic::model::word::{exact, members};
use crate::logic::notation::formula::{Threshold, Vocabulary};
use crate::logic::{Choice, Curve, Decimal, Model, Per, Points, Ramp, Shape, Slope, Word};

/// The cells that an entry speaks of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::logic::notation) enum Label<'a> {
    /// Any cell: the line has no column.
    All,
    Texts(&'a [String]),
    AnyOther,
    Empty,
    /// The numbers above the previous entry's, up to this one.
    UpTo(f64),
    /// The numbers above the previous entry's.
    Beyond,
    AnyNumber,
    /// A corner.
    At(f64),
    /// The corner that follows the previous one after a step.
    JustAbove,
    /// Each step of a slope, whose own points are left out.
    Each(Slope),
    /// The 1 of a flag, or else its 0.
    Flag(bool),
}

/// Cells and their points. At a corner a zero is an entry, and a total without one has no corner
/// there. Elsewhere a total without an entry gains nothing.
pub(in crate::logic::notation) type Entry<'a> = (Label<'a>, Points);

impl Label<'_> {
    pub fn text(self, vocabulary: Vocabulary<'_>, column: usize) -> String {
        match self {
            Self::All => String::new(),
            Self::Texts(texts) => members(texts),
            Self::AnyOther => "any other".into(),
            Self::Empty => "empty".into(),
            Self::UpTo(cut) => {
                let cut = Threshold::of(cut);
                let bound = if cut.is_above { "less than" } else { "up to" };
                format!("{bound} {}", vocabulary.value(column, cut.value))
            }
            Self::Beyond => "beyond that".into(),
            Self::AnyNumber => "any number".into(),
            Self::At(number) => format!("at {}", vocabulary.value(column, number)),
            Self::JustAbove => "just above".into(),
            Self::Each(slope) => {
                let [origin, low, high] =
                    [slope.origin, slope.low, slope.high].map(|own| vocabulary.value(column, own));
                let per = match slope.per {
                    Per::Units(per) => vocabulary.fields[column]
                        .period_name(per, slope.origin)
                        .map_or(exact(per), Into::into),
                    Per::Doubling => "doubling".into(),
                };
                format!("each {per} from {origin} (within {low} to {high})")
            }
            Self::Flag(yes) => if yes { "yes (1)" } else { "no (0)" }.into(),
        }
    }

    /// The thresholds, corners and categories that it names. The ends of a slope say only what
    /// was seen, as the range of the predictions does.
    fn size(self) -> usize {
        match self {
            Self::Texts(texts) => texts.len(),
            Self::Empty | Self::UpTo(_) | Self::At(_) | Self::Each(_) | Self::Flag(_) => 1,
            _ => 0,
        }
    }
}

pub(in crate::logic::notation) fn entries<'a>(
    shape: &'a Shape,
    words: Vocabulary,
) -> Vec<Entry<'a>> {
    let Some(column) = shape.column() else {
        return vec![(Label::All, shape.empty().clone())];
    };
    let (curves, mut entries) = (shape.curves(), slopes(shape.curves()));
    if let Shape::Categories { groups, others, .. } = shape {
        entries.extend(groups.iter().map(|it| (Label::Texts(&it.0), it.1.clone())));
        entries.push((Label::AnyOther, others.clone()));
    } else if !shape.ramps().all(Ramp::is_step) {
        entries.extend(corners(curves));
    } else if entries.is_empty() || curves.iter().any(|own| !own.1.corners().is_empty()) {
        entries.extend(steps(shape));
    }
    if !shape.empty().is_empty() || words.has_empty(column) {
        entries.push((Label::Empty, shape.empty().clone()));
    }
    entries
}

fn slopes<'a>(curves: &[(usize, Curve)]) -> Vec<Entry<'a>> {
    let mut entries: Vec<Entry<'a>> = Vec::new();
    for (total, mut slope) in curves.iter().filter_map(|it| Some((it.0, it.1.slope()?))) {
        let (flag, points) = (slope.as_flag(), std::mem::take(&mut slope.points));
        let (label, points) =
            flag.map_or((Label::Each(slope), points), |it| (Label::Flag(it.0), it.1));
        match entries.iter_mut().find(|entry| entry.0 == label) {
            Some(entry) => entry.1.push((total, points)),
            None => entries.push((label, vec![(total, points)])),
        }
    }
    entries
}

fn steps(shape: &Shape) -> Vec<Entry<'_>> {
    let points = |number: f64| {
        let all = (shape.curves().iter()).map(|(total, curve)| (*total, curve.level_at(number)));
        all.filter(|(_, points)| *points != 0.0).collect()
    };
    let cuts = shape.ramps().map(|ramp| ramp.low).sorted_by(f64::total_cmp);
    let mut bands = Vec::from_iter(cuts.dedup().map(|cut| (Label::UpTo(cut), points(cut))));
    let last = bands.first().map_or(Label::AnyNumber, |_| Label::Beyond);
    bands.push((last, points(f64::INFINITY)));
    bands
}

fn corners<'a>(curves: &[(usize, Curve)]) -> Vec<Entry<'a>> {
    let all = curves.iter().flat_map(|(total, curve)| {
        (curve.corners().iter()).map(|&(number, points)| (number, (*total, points)))
    });
    let (all, mut previous) = (all.sorted_by(|a, b| a.0.total_cmp(&b.0)), None);
    let entry = |same: &[(f64, (usize, f64))]| {
        let (number, points) = (same[0].0, same.iter().map(|own| own.1).collect());
        match previous.replace(number).map(f64::next_up) == Some(number) {
            true => (Label::JustAbove, points),
            false => (Label::At(number), points),
        }
    };
    (all.as_slice().chunk_by(|a, b| a.0 == b.0).map(entry)).collect()
}

impl Model {
    /// What a reader must read: each threshold, corner, category and non-zero number of points
    /// that is printed. "Empty" is a category.
    pub fn size(&self) -> usize {
        let vocabulary = self.vocabulary();
        let tests: usize = self.formulas().map(|when| vocabulary.size(when)).sum();
        let all = self.shapes().flat_map(|shape| entries(shape, vocabulary));
        let size = |(label, points): Entry<'_>| {
            label.size() + points.iter().filter(|(_, points)| *points != 0.0).count()
        };
        let choice = self.scorecard().map_or(0, |card| match &card.choice {
            Choice::Cutoff { .. } => 1,
            Choice::Amount => 0,
            Choice::Most { start } => start.iter().filter(|points| **points != 0.0).count(),
        });

        tests + all.map(size).sum::<usize>() + choice + self.output.levels().len()
    }

    /// What a rule or a scorecard's line reads from a row: a formula, a column, or both.
    pub fn rule_text(&self, index: usize) -> String {
        let vocabulary = self.vocabulary();
        let column = (self.scorecard()).and_then(|card| card.terms[index].shape.column());
        let when = self.formula(index).map(|when| vocabulary.formula(when));
        match (column.map(|column| vocabulary.name(column)), when) {
            (Some(name), Some(when)) => format!("{name} if {when}"),
            (name, when) => name.or(when).unwrap_or_else(|| "TRUE".into()),
        }
    }

    /// `y is bad from 20 points on, else good`, or what stands for it with many classes.
    pub(in crate::logic) fn choice_text(&self, choice: &Choice) -> String {
        let target = Word(&self.target);
        match (choice, self.output.levels()) {
            (_, [start]) => format!("{target} is {} before the points", Decimal(*start)),
            (
                &Choice::Cutoff {
                    event,
                    points,
                    inclusive,
                },
                _,
            ) => {
                let [event, other] = [event, 1 - event].map(|class| Word(&self.classes()[class]));
                match (Decimal(points), inclusive) {
                    (cut, true) => {
                        format!("{target} is {event} from {cut} points on, else {other}")
                    }
                    (cut, false) => format!("{target} is {event} above {cut} points, else {other}"),
                }
            }
            _ => format!("{target} is the class with the most points"),
        }
    }
}
