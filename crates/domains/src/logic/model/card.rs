//! A table of points that add up.

use std::collections::BTreeSet;
use std::iter::zip;

use evidence_math::Probability;
use itertools::{Itertools, chain};
use serde::{Deserialize, Serialize};

use super::curve::{Curve, Ramp};
use super::slope::Slope;
use crate::logic::{Cell, Formula};

/// Totals, each with the points that it gains. A card of two classes keeps one total, and any
/// other card one for each class.
pub type Points = Vec<(usize, f64)>;

/// The points that a total gains.
pub(in crate::logic) fn points_of(points: &Points, total: usize) -> f64 {
    let own = points.iter().find(|(gainer, _)| *gainer == total);
    own.map_or(0.0, |(_, points)| *points)
}

/// Points of evidence, and what their totals mean.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scorecard {
    /// The numbered lines. A learned card has each column once, and then its conjunctions.
    pub terms: Vec<Term>,
    /// How the totals decide the class.
    pub choice: Choice,
    /// How they give the probabilities.
    #[serde(flatten)]
    pub odds: Odds,
    /// For each term, its mean points over the rows that were learned from, if those are known.
    #[serde(default)]
    pub averages: Vec<Points>,
    /// The comparisons and slopes that the terms were summed from.
    pub conditions: usize,
}

/// How a scorecard's totals decide the class.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Choice {
    /// Of two classes, one is predicted where the only total is high enough.
    Cutoff {
        /// The class that the points speak for.
        event: usize,
        /// The total above which it is predicted.
        points: f64,
        /// Whether it is predicted at that very total too.
        inclusive: bool,
    },
    /// The first of the classes with the most points is predicted.
    Most {
        /// The points that each class starts with.
        start: Vec<f64>,
    },
    /// There is no class. The only total moves the model's [amount](super::Amounts).
    Amount,
}

/// How a scorecard's totals become probabilities.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Odds {
    /// The totals at which all classes are equally likely.
    pub even: Vec<f64>,
    /// The lead in points that doubles the odds.
    pub doubling: f64,
    /// How the odds of the classes are put together.
    #[serde(rename = "blend")]
    pub link: Link,
}

impl Odds {
    /// Those of a card of amounts, which has no probabilities.
    pub const NONE: Self = Self {
        even: Vec::new(),
        doubling: 1.0,
        link: Link::EachAgainstRest,
    };
}

/// How the classes' totals, in bits, become probabilities.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Option<Probability>", into = "Option<Probability>")]
pub enum Link {
    /// Shares are proportional to 2^total, and the probability is
    /// `(1 - blend) * share + blend / classes`.
    Shared {
        /// The share of labels that the fit treats as drawn at random. It is no estimate of the
        /// true rate of wrong labels, which cannot be told apart from a weak rule.
        blend: Probability,
    },
    /// A total is the log odds of its class against the rest (Segen, eq. 7). The resulting
    /// probabilities are scaled to add up to one.
    EachAgainstRest,
}

impl Link {
    /// Shares that are proportional to 2^total, with no label taken as random.
    pub const SOFTMAX: Self = Self::Shared {
        blend: Probability::ZERO,
    };

    /// The share of labels that count as drawn at random.
    pub fn blend(self) -> f64 {
        match self {
            Self::Shared { blend } => blend.get(),
            Self::EachAgainstRest => 0.0,
        }
    }

    /// Turns the total of each class, in bits, into its probability.
    #[inline]
    pub fn apply(self, shares: &mut [f64]) {
        let most = shares.iter().copied().fold(f64::MIN, f64::max);
        for share in shares.iter_mut() {
            *share = match self {
                Self::Shared { .. } if *share == most => 1.0,
                Self::Shared { .. } => (*share - most).exp2(),
                // 1 / (1 + 2^-bits), scaled so that the winner's cannot underflow.
                Self::EachAgainstRest => {
                    let scale = most.min(0.0);
                    1.0 / (scale.exp2() + (scale - *share).exp2())
                }
            };
        }
        let scale = (1.0 - self.blend()) / shares.iter().sum::<f64>();
        let floor = self.blend() / shares.len() as f64;
        for share in shares {
            *share = *share * scale + floor;
        }
    }
}

/// One numbered line of a scorecard.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Term {
    /// The rows that it gives points to, unless that is all of them.
    pub when: Option<Formula>,
    /// The points.
    pub shape: Shape,
}

/// What a [`Term`]'s points depend on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    /// Nothing more.
    Fixed(Points),
    /// The text in a column.
    Categories {
        /// An index into the model's fields.
        column: usize,
        /// Texts that have the same points.
        groups: Vec<(Vec<String>, Points)>,
        /// The points of any other text.
        others: Points,
        /// The points of an empty cell.
        empty: Points,
    },
    /// The number in a column.
    Curves {
        /// An index into the model's fields.
        column: usize,
        /// Totals, each with its own curve.
        #[serde(flatten, with = "super::saved::curves")]
        curves: Vec<(usize, Curve)>,
        /// The points of an empty cell.
        empty: Points,
    },
}

impl Shape {
    /// The field that it reads.
    pub fn column(&self) -> Option<usize> {
        match self {
            Self::Fixed(_) => None,
            Self::Categories { column, .. } | Self::Curves { column, .. } => Some(*column),
        }
    }

    /// The groups of categories that it names, each with its points.
    pub(in crate::logic) fn groups(&self) -> &[(Vec<String>, Points)] {
        match self {
            Self::Categories { groups, .. } => groups,
            _ => &[],
        }
    }

    /// The totals that depend on a number, each with its curve.
    pub(in crate::logic) fn curves(&self) -> &[(usize, Curve)] {
        match self {
            Self::Curves { curves, .. } => curves,
            _ => &[],
        }
    }

    /// The stretches of all its curves that are not level.
    pub(in crate::logic) fn ramps(&self) -> impl Iterator<Item = Ramp> {
        self.curves().iter().flat_map(|(_, curve)| curve.ramps())
    }

    /// The points of a row whose cell is empty.
    pub(in crate::logic) fn empty(&self) -> &Points {
        let (Self::Fixed(empty) | Self::Categories { empty, .. } | Self::Curves { empty, .. }) =
            self;
        empty
    }

    /// The points of a category that it does not name. Without categories, those of an empty cell.
    pub(in crate::logic) fn others(&self) -> &Points {
        match self {
            Self::Categories { others, .. } => others,
            _ => self.empty(),
        }
    }

    /// All its points but those of its curves.
    pub(super) fn listed(&self) -> impl Iterator<Item = &Points> {
        let named = self.groups().iter().map(|(_, points)| points);
        named.chain([self.others(), self.empty()])
    }

    /// Replaces each number of points, and each slope, on a card of one total.
    pub(in crate::logic) fn map_points(
        &mut self,
        new: impl Fn(f64) -> f64,
        sloped: impl Fn(Slope) -> Slope,
    ) {
        let map = |points: &mut Points| {
            *points = vec![(0, new(points_of(points, 0)))];
            points.retain(|(_, points)| *points != 0.0);
        };
        if let Self::Categories { groups, others, .. } = self {
            chain!(groups.iter_mut().map(|group| &mut group.1), [others]).for_each(map);
        } else if let Self::Curves { curves, .. } = self {
            (curves.iter_mut()).for_each(|(_, curve)| curve.map_points(&new, &sloped));
        }
        let (Self::Fixed(empty) | Self::Categories { empty, .. } | Self::Curves { empty, .. }) =
            self;
        map(empty);
    }

    /// The totals that it can give points to.
    pub fn totals(&self) -> BTreeSet<usize> {
        let listed = self.listed().flatten().map(|(total, _)| *total);
        chain!(listed, self.curves().iter().map(|(total, _)| *total)).collect()
    }

    /// Gives `add` each total and the points that it gains for this cell.
    #[inline]
    pub fn add(&self, cell: Cell<'_>, mut add: impl FnMut(usize, f64)) {
        let points = match (self, cell) {
            (Self::Curves { curves, .. }, Cell::Number(number)) if !number.is_nan() => {
                return (curves.iter()).for_each(|(total, curve)| add(*total, curve.at(number)));
            }
            (Self::Categories { groups, others, .. }, Cell::Text(text)) => {
                let group = (groups.iter()).find(|(texts, _)| texts.iter().any(|own| own == text));
                group.map_or(others, |(_, points)| points)
            }
            _ => self.empty(),
        };
        for &(total, points) in points {
            add(total, points);
        }
    }
}

impl Term {
    /// The line that gives these `points` where a formula holds, or else to every row.
    pub(in crate::logic) fn fixed(when: Option<Formula>, points: Points) -> Self {
        let shape = Shape::Fixed(points);
        Self { when, shape }
    }

    /// Whether it gives every row the same points.
    pub(in crate::logic) fn is_start(&self) -> bool {
        self.when.is_none() && self.shape.column().is_none()
    }

    /// Gives `add` each total and the points that it gains for a row with these cells.
    #[inline]
    pub(super) fn add<'a>(&self, cell: &impl Fn(usize) -> Cell<'a>, add: impl FnMut(usize, f64)) {
        if self.when.as_ref().is_none_or(|when| when.holds_for(cell)) {
            (self.shape).add(self.shape.column().map_or(Cell::Missing, cell), add);
        }
    }

    /// Its comparisons, named categories, steps and slopes.
    pub fn conditions(&self) -> usize {
        let shape = &self.shape;
        let named: usize = shape.groups().iter().map(|(texts, _)| texts.len()).sum();
        let ends = shape.ramps().map(|it| [it.low, it.high].map(f64::to_bits));
        let has_slope = shape.curves().iter().any(|own| own.1.slope().is_some());
        let has_empty = shape.column().is_some() && !shape.empty().is_empty();
        let own = named + ends.unique().count() + usize::from(has_slope) + usize::from(has_empty);
        own + self.when.as_ref().map_or(0, Formula::conditions)
    }
}

impl Scorecard {
    /// Totals this close are a tie, so that sums by hand, in decimals and in binary all agree.
    pub const TIE: f64 = 1e-9;

    /// The totals before any term is added.
    pub fn start(&self) -> &[f64] {
        match &self.choice {
            Choice::Cutoff { .. } | Choice::Amount => &[0.0],
            Choice::Most { start } => start,
        }
    }

    /// The class that these totals give.
    #[inline]
    pub fn class(&self, totals: &[f64]) -> usize {
        match self.choice {
            // A branch here would be mispredicted for every other row.
            Choice::Cutoff { event, .. } => (1 - event) ^ usize::from(totals[0] > self.bar()),
            Choice::Amount => 0,
            Choice::Most { .. } => {
                let most = totals.iter().copied().fold(f64::MIN, f64::max);
                let first = totals.iter().position(|total| *total >= most - Self::TIE);
                first.unwrap_or(0)
            }
        }
    }

    /// What the total must exceed for the event, with ties settled. It is 0 with many classes.
    #[inline]
    pub(in crate::logic) fn bar(&self) -> f64 {
        match self.choice {
            Choice::Cutoff {
                points, inclusive, ..
            } => points + if inclusive { -Self::TIE } else { Self::TIE },
            Choice::Most { .. } | Choice::Amount => 0.0,
        }
    }

    /// The points that `totals` give to one class over another.
    pub(super) fn lead(&self, totals: &[f64], class: usize, over: usize) -> f64 {
        match self.choice {
            Choice::Cutoff { event, .. } => {
                totals[0] * (f64::from(class == event) - f64::from(over == event))
            }
            Choice::Amount => totals[0],
            Choice::Most { .. } => totals[class] - totals.get(over).unwrap_or(&0.0),
        }
    }

    /// Writes the probability of each class, for these totals.
    #[inline]
    pub fn probabilities(&self, totals: &[f64], shares: &mut [f64]) {
        let odds = &self.odds;
        let bits = zip(totals, &odds.even).map(|(total, even)| (total - even) / odds.doubling);
        match self.choice {
            Choice::Cutoff { event, .. } => (shares[event], shares[1 - event]) = (bits.sum(), 0.0),
            Choice::Amount => return,
            Choice::Most { .. } => zip(&mut *shares, bits).for_each(|(to, bits)| *to = bits),
        }
        odds.link.apply(shares);
    }
}
