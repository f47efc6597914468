//! From the lines that a search finds to a scorecard with each column once.

use std::cmp::Ordering::Equal;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use itertools::Itertools;

use super::card::{Choice, Link, Odds, Points, Scorecard, Shape, Term, points_of};
use super::curve::{Curve, Ramp};
use super::slope::{Per, Slope};
use super::typical::Typical;
use crate::logic::{Cell, Field, Formula, Kind, Reading, Test};

/// A number read from a row.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::logic) enum Descriptor {
    /// One where the formula holds, else zero.
    When(Formula),
    /// What the ramp has gained at the column's number. An empty cell counts as the number `empty`.
    Ramp {
        column: usize,
        ramp: Ramp,
        empty: f64,
    },
    /// The same for a slope, which runs as far as the data do.
    Slope {
        column: usize,
        slope: Slope,
        empty: f64,
    },
}

impl Descriptor {
    /// Its value, where a row has this `cell` in the only column that it reads.
    fn value(&self, cell: Cell<'_>) -> f64 {
        match (self, cell) {
            (Self::When(when), _) => f64::from(when.holds_for(&|_| cell)),
            (Self::Ramp { ramp, .. }, Cell::Number(number)) => ramp.at(number),
            (Self::Ramp { ramp, empty, .. }, _) => ramp.at(*empty),
            (Self::Slope { slope, .. }, Cell::Number(number)) => slope.at(number),
            (Self::Slope { slope, empty, .. }, _) => slope.at(*empty),
        }
    }

    fn formula(&self) -> Option<&Formula> {
        match self {
            Self::When(when) => Some(when),
            _ => None,
        }
    }
}

/// A descriptor, and the points for each unit of it.
type Line = (Descriptor, Points);

/// Points for each class, as a sum of lines in which a column may come many times.
#[derive(Clone, Debug)]
pub(in crate::logic) struct Tally {
    /// The points that each class starts with.
    pub base: Vec<f64>,
    /// The strongest first.
    pub lines: Vec<Line>,
    /// The lead in points that doubles the odds.
    pub doubling: f64,
    pub link: Link,
}

/// What is known of the columns that a scorecard was learned from.
pub(in crate::logic) struct Facts<'a> {
    pub fields: &'a [Field],
    pub typical: &'a [Typical],
    /// The fields that had empty cells, in order.
    pub with_empty: &'a [usize],
    /// All the texts of each field, where they are few and known.
    pub levels: HashMap<usize, &'a [String]>,
    /// The fields whose only numbers are 0 and 1.
    pub flags: Vec<usize>,
}

impl Tally {
    /// The card that has a term for each line, and exactly their points. None may be a slope.
    pub fn line_by_line(self) -> Option<Scorecard> {
        let tally = self.for_event(1);
        let term = |(descriptor, points): &Line| match *descriptor {
            Descriptor::When(ref when) => Some(Term::fixed(Some(when.clone()), points.clone())),
            Descriptor::Slope { .. } => None,
            Descriptor::Ramp { ramp, .. } if ramp.low == ramp.high => {
                Some(Term::fixed(None, vec![]))
            }
            Descriptor::Ramp { column, ramp, .. } => {
                let curve = |&(total, points): &(usize, f64)| {
                    let corners = vec![(ramp.low, 0.0), (ramp.high, tidy(points * ramp.rise))];
                    Some((total, Curve::new(corners)?))
                };
                let units = descriptor.value(Cell::Missing);
                let empty = points.iter().map(|&(total, it)| (total, tidy(it * units)));
                let shape = Shape::Curves {
                    column,
                    curves: points.iter().map(curve).collect::<Option<_>>()?,
                    empty: empty.filter(|(_, points)| *points != 0.0).collect(),
                };
                Some(Term { when: None, shape })
            }
        };
        let terms = tally.lines.iter().map(term).collect::<Option<_>>()?;
        Some(tally.card(terms, 1))
    }

    /// The card that has each column once, in whole points counted from those of a typical row.
    /// Of two classes, the points speak for the `event`.
    pub fn by_column(self, event: usize, facts: &Facts<'_>) -> Scorecard {
        let mut tally = self.for_event(event);
        let (mut columns, mut conjunctions) = (Vec::new(), Vec::new());
        let has_entries = |&column: &usize| facts.fields[column].reading != Reading::Words;
        for line in &tally.lines {
            match line.0 {
                Descriptor::Ramp { column, .. } | Descriptor::Slope { column, .. } => {
                    columns.push((column, line));
                }
                Descriptor::When(ref when) => match when.column().filter(has_entries) {
                    Some(column) => columns.push((column, line)),
                    None => conjunctions.push(conjunction(when, &line.1, facts, &mut tally.base)),
                },
            }
        }
        let (lines, mut terms) = (columns.iter().copied().into_group_map(), Vec::new());
        for column in columns.iter().map(|own| own.0).unique() {
            let mut sum = ColumnSum {
                column,
                lines: &lines[&column],
                typical: BTreeMap::new(),
            };
            sum.typical = sum.gains(facts.typical[column].cell());
            for (&total, points) in &sum.typical {
                tally.base[total] += points;
            }
            terms.extend(sum.shape(facts).map(|shape| Term { when: None, shape }));
        }
        terms.extend(conjunctions);
        tally.base.iter_mut().for_each(|base| *base = whole(*base));
        tally.card(terms, event)
    }

    /// Of two classes, only one's lead over the other matters, so that becomes the only total.
    fn for_event(mut self, event: usize) -> Self {
        let [first, second] = self.base[..] else {
            return self;
        };
        let mut share = if event == 1 { 1.0 } else { -1.0 };
        // Each class's odds against the other are in its own total, so the lead has them twice.
        if self.link == Link::EachAgainstRest {
            (share, self.link) = (share / 2.0, Link::SOFTMAX);
        }
        let lead = |first: f64, second: f64| tidy(second - first) * share + 0.0;
        for (_, points) in &mut self.lines {
            *points = vec![(0, lead(points_of(points, 0), points_of(points, 1)))];
        }
        self.base = vec![lead(first, second)];
        self
    }

    fn card(self, terms: Vec<Term>, event: usize) -> Scorecard {
        let mut odds = Odds {
            even: vec![0.0; self.base.len()],
            doubling: self.doubling,
            link: self.link,
        };
        let choice = if let [lead] = self.base[..] {
            odds.even[0] -= lead;
            Choice::Cutoff {
                event,
                points: odds.even[0],
                // A tie goes to the earlier class.
                inclusive: event == 0,
            }
        } else {
            Choice::Most { start: self.base }
        };
        let conditions = |line: &Line| line.0.formula().map_or(1, Formula::conditions);
        Scorecard {
            terms,
            choice,
            odds,
            averages: Vec::new(),
            conditions: self.lines.iter().map(conditions).sum(),
        }
    }
}

/// The term of a formula over several columns, or over words. One that holds for a typical row is turned round.
fn conjunction(when: &Formula, points: &Points, facts: &Facts<'_>, base: &mut [f64]) -> Term {
    let is_typical = when.holds_for(&|column| facts.typical[column].cell());
    let (mut when, mut points) = (when.clone(), points.clone());
    if is_typical {
        when = !when;
        for (total, points) in &mut points {
            base[*total] += *points;
            *points = -*points;
        }
    }
    points.sort_by_key(|(total, _)| *total);
    Term::fixed(Some(when.plain(facts.with_empty)), points)
}

/// The sum of the lines that read one column and no other.
struct ColumnSum<'a> {
    column: usize,
    lines: &'a [&'a Line],
    /// What each total gains in a typical row.
    typical: BTreeMap<usize, f64>,
}

impl ColumnSum<'_> {
    /// What each total gains for this cell, beyond what it does in a typical row.
    fn gains(&self, cell: Cell<'_>) -> BTreeMap<usize, f64> {
        let mut gains: BTreeMap<_, _> = self.typical.iter().map(|(&t, p)| (t, -p)).collect();
        for (descriptor, points) in self.lines {
            let units = descriptor.value(cell);
            for (total, points) in points.iter().filter(|_| units != 0.0) {
                *gains.entry(*total).or_default() += points * units;
            }
        }
        gains
    }

    fn points(&self, cell: Cell<'_>) -> Points {
        let gains = self.gains(cell).into_iter();
        let rounded = gains.map(|(total, points)| (total, whole(points)));
        rounded.filter(|(_, points)| *points != 0.0).collect()
    }

    /// The column's entries, unless its lines cancel.
    fn shape(&self, facts: &Facts<'_>) -> Option<Shape> {
        let column = self.column;
        let empty = match facts.with_empty.binary_search(&column) {
            Ok(_) => self.points(Cell::Missing),
            Err(_) => Vec::new(),
        };
        if facts.fields[column].kind == Kind::Numeric {
            let curves = self.curves(facts);
            let matters = !(curves.is_empty() && empty.is_empty());
            return matters.then_some(Shape::Curves {
                column,
                curves,
                empty,
            });
        }
        let (groups, others) = self.groups(facts.levels.get(&column).copied());
        let matters = !(groups.is_empty() && others.is_empty() && empty.is_empty());
        matters.then_some(Shape::Categories {
            column,
            groups,
            others,
            empty,
        })
    }

    fn curves(&self, facts: &Facts<'_>) -> Vec<(usize, Curve)> {
        let of_totals = self.lines.iter().flat_map(|(descriptor, points)| {
            (points.iter()).map(move |&(total, points)| (total, (descriptor, points)))
        });
        let lines_of = BTreeMap::from_iter(of_totals.into_group_map());
        let typical = match facts.typical[self.column] {
            Typical::Number(number) => number,
            _ => 0.0,
        };
        let curve = |(total, lines): (usize, Vec<(&Descriptor, f64)>)| {
            if !facts.flags.contains(&self.column) {
                return Some((total, curve(lines, typical)?));
            }
            let yes = typical < 0.5;
            let points = whole(gain(&lines, f64::from(yes)) - gain(&lines, typical));
            let slope = (points != 0.0).then(|| Slope::flag(yes, points));
            Some((total, Curve::sloped(Vec::new(), slope)?))
        };
        lines_of.into_iter().filter_map(curve).collect()
    }

    /// The texts that have points of their own, and the points of all others. `levels` are all
    /// the column's texts, if those are known.
    fn groups(&self, levels: Option<&[String]>) -> (Vec<(Vec<String>, Points)>, Points) {
        let mut named: BTreeSet<&String> = levels.into_iter().flatten().collect();
        for when in self.lines.iter().filter_map(|line| line.0.formula()) {
            when.for_each_test(&mut |_, test| {
                if let Test::In(texts) = test {
                    named.extend(texts);
                }
            });
        }
        // Longer than any of the texts, so it stands for all that are not named.
        let unnamed = named.iter().fold("?".to_owned(), |all, text| all + text);
        let mut others = self.points(Cell::Text(&unnamed));
        let mut groups: Vec<(Vec<String>, Points)> = Vec::new();
        for text in named {
            let points = self.points(Cell::Text(text));
            match groups.iter_mut().find(|group| group.1 == points) {
                Some(group) => group.0.push(text.clone()),
                None => groups.push((vec![text.clone()], points)),
            }
        }
        let count = |points: &[(usize, f64)]| {
            let group = groups.iter().find(|group| group.1 == points);
            group.map_or(0, |group| group.0.len())
        };
        // A text that was never seen then counts as a typical one, and no more are named.
        if levels.is_some() && count(&others) <= count(&[]) {
            others.clear();
        }
        groups.retain(|group| group.1 != others);
        let rank = |points: &Points| points.first().copied().unwrap_or((0, 0.0));
        groups.sort_by(|a, b| rank(&a.1).partial_cmp(&rank(&b.1)).unwrap_or(Equal));
        (groups, others)
    }
}

/// The points that some `lines` of one column give to a number.
fn gain(lines: &[(&Descriptor, f64)], number: f64) -> f64 {
    let gain = |(own, points): &(&Descriptor, f64)| own.value(Cell::Number(number)) * points;
    lines.iter().map(gain).sum()
}

/// The sum of some `lines` of one column, counted from a `typical` number, unless it is level.
fn curve(mut lines: Vec<(&Descriptor, f64)>, typical: f64) -> Option<Curve> {
    // A straight line that a ramp bends is told by its corners. Doublings have no such form.
    let is_bent = (lines.iter()).any(|(own, _)| matches!(own, Descriptor::Ramp { .. }));
    let stays = |slope: Slope| !is_bent || slope.per == Per::Doubling;
    let slopes = (lines.iter().enumerate()).filter_map(|(place, line)| match *line.0 {
        Descriptor::Slope { slope, .. } if stays(slope) => Some((place, slope, line.1)),
        _ => None,
    });
    let slope = slopes.max_by_key(|own| own.1.per == Per::Doubling);
    let slope = slope.map(|(place, slope, points)| {
        lines.remove(place);
        Slope {
            origin: typical.clamp(slope.low, slope.high),
            points: tidy(points * slope.points),
            ..slope
        }
    });
    let mut numbers = Vec::new();
    for (descriptor, _) in &lines {
        match descriptor {
            Descriptor::Ramp { ramp, .. } => numbers.extend([ramp.low, ramp.high]),
            Descriptor::Slope { slope, .. } => numbers.extend([slope.low, slope.high]),
            Descriptor::When(when) => when.for_each_test(&mut |_, test| {
                if let Test::Above(cut) | Test::AtMost(cut) = test {
                    numbers.extend([*cut, cut.next_up()]);
                }
            }),
        }
    }
    numbers.sort_by(f64::total_cmp);
    numbers.dedup();
    let corner = |number: f64| (number, whole(gain(&lines, number) - gain(&lines, typical)));
    Curve::sloped(numbers.into_iter().map(corner).collect(), slope)?.simplified()
}

/// Adding zero turns −0 into 0.
fn whole(points: f64) -> f64 {
    points.round() + 0.0
}

/// A sum or product of short decimals, without the dust that binary arithmetic leaves.
fn tidy(number: f64) -> f64 {
    super::amounts::to_digits(number, 15)
}
