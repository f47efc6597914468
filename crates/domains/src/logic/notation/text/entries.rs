//! The entries of a scorecard's line, as they are printed and counted.

use crate::logic::model::card::{Choice, Points, Shape};
use crate::logic::model::curve::Curve;
use crate::logic::model::description::Model;
use crate::logic::model::formula::{Threshold, Vocabulary, members};
use crate::logic::model::slope::{Per, Slope};
use crate::logic::{Decimal, Word};

/// The cells that an entry speaks of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::logic) enum Label<'a> {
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
pub(in crate::logic) type Entry<'a> = (Label<'a>, Points);

impl Label<'_> {
    pub fn is_corner(self) -> bool {
        matches!(self, Self::At(_) | Self::JustAbove)
    }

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
                        .map_or_else(|| Decimal(per).to_string(), Into::into),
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

pub(in crate::logic) fn entries<'a>(
    shape: &'a Shape,
    vocabulary: Vocabulary<'_>,
) -> Vec<Entry<'a>> {
    let (mut entries, column, empty) = match shape {
        Shape::Fixed(points) => return vec![(Label::All, points.clone())],
        Shape::Categories {
            column,
            groups,
            others,
            empty,
        } => {
            let named = groups
                .iter()
                .map(|(texts, points)| (Label::Texts(texts), points.clone()));
            (
                named.chain([(Label::AnyOther, others.clone())]).collect(),
                column,
                empty,
            )
        }
        Shape::Curves {
            column,
            curves,
            empty,
        } => {
            let mut entries = slopes(curves);
            if !curves.iter().all(|own| own.1.is_steps()) {
                entries.extend(corners(curves));
            } else if entries.is_empty() || curves.iter().any(|own| !own.1.corners().is_empty()) {
                entries.extend(steps(curves));
            }
            (entries, column, empty)
        }
    };
    if !empty.is_empty() || vocabulary.has_empty(*column) {
        entries.push((Label::Empty, empty.clone()));
    }
    entries
}

fn slopes<'a>(curves: &[(usize, Curve)]) -> Vec<Entry<'a>> {
    let mut entries: Vec<Entry<'a>> = Vec::new();
    for (total, slope) in curves
        .iter()
        .filter_map(|own| Some((own.0, own.1.slope()?)))
    {
        let (label, points) = match slope.as_flag() {
            Some((yes, points)) => (Label::Flag(yes), points),
            None => (
                Label::Each(Slope {
                    points: 0.0,
                    ..slope
                }),
                slope.points,
            ),
        };
        match entries.iter_mut().find(|entry| entry.0 == label) {
            Some(entry) => entry.1.push((total, points)),
            None => entries.push((label, vec![(total, points)])),
        }
    }
    entries
}

fn steps<'a>(curves: &[(usize, Curve)]) -> Vec<Entry<'a>> {
    let ramps = curves.iter().flat_map(|(_, curve)| curve.ramps());
    let mut cuts: Vec<f64> = ramps.map(|ramp| ramp.low).collect();
    cuts.sort_by(f64::total_cmp);
    cuts.dedup();
    let points = |number: f64| {
        let all = curves
            .iter()
            .map(|(total, curve)| (*total, curve.level_at(number)));
        all.filter(|(_, points)| *points != 0.0).collect()
    };
    let last = if cuts.is_empty() {
        Label::AnyNumber
    } else {
        Label::Beyond
    };
    let bands = cuts.into_iter().map(|cut| (Label::UpTo(cut), points(cut)));
    bands.chain([(last, points(f64::INFINITY))]).collect()
}

fn corners<'a>(curves: &[(usize, Curve)]) -> Vec<Entry<'a>> {
    let mut all = Vec::new();
    for (total, curve) in curves {
        all.extend(
            curve
                .corners()
                .iter()
                .map(|&(number, points)| (number, *total, points)),
        );
    }
    all.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut previous = None;
    let entry = |same: &[(f64, usize, f64)]| {
        let number = same[0].0;
        let is_step = previous.replace(number).map(f64::next_up) == Some(number);
        let label = if is_step {
            Label::JustAbove
        } else {
            Label::At(number)
        };
        (
            label,
            same.iter()
                .map(|&(_, total, points)| (total, points))
                .collect(),
        )
    };
    all.chunk_by(|a, b| a.0 == b.0).map(entry).collect()
}

pub(in crate::logic) fn signed(points: f64) -> String {
    format!("{}{}", if points > 0.0 { "+" } else { "" }, Decimal(points))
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
        let column = self
            .scorecard()
            .and_then(|card| card.terms[index].shape.column());
        let name = column.map(|column| vocabulary.name(column));
        match (
            name,
            self.formula(index).map(|when| vocabulary.formula(when)),
        ) {
            (Some(name), Some(when)) => format!("{name} if {when}"),
            (name, when) => name.or(when).unwrap_or_else(|| "TRUE".into()),
        }
    }

    /// `y is bad from 20 points on, else good`, or what stands for it with many classes.
    pub(in crate::logic) fn choice_text(&self, choice: &Choice) -> String {
        let target = Word(&self.target);
        if let [start] = self.output.levels() {
            return format!("{target} is {} before the points", Decimal(*start));
        }
        let Choice::Cutoff {
            event,
            points,
            inclusive,
        } = *choice
        else {
            return format!("{target} is the class with the most points");
        };
        let [event, other] = [event, 1 - event].map(|class| Word(&self.classes()[class]));
        let (before, after) = if inclusive {
            ("from", " on")
        } else {
            ("above", "")
        };
        format!(
            "{target} is {event} {before} {} points{after}, else {other}",
            Decimal(points)
        )
    }
}
