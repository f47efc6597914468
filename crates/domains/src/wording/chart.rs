//! The data of a chart. A page lays it out and draws it.

use std::fmt::Display;

use super::axis::Axis;
use super::span::{Ink, Span, plain};

type Point = (f64, f64);

/// Data on two axes, drawn in the order of adding.
///
/// Each name appears once in the legend, and an empty one does not. Lines and bands take their
/// points in order of x, and break where a value is not a number. Large data is thinned.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Chart {
    /// Its caption, which may be empty.
    pub title: Span,
    /// The horizontal axis.
    pub x: Axis,
    /// The vertical axis.
    pub y: Axis,
    /// What is drawn.
    pub series: Vec<Series>,
}

/// One thing that a [`Chart`] draws.
#[derive(Clone, Debug)]
pub struct Series {
    /// Its name in the legend.
    pub name: Span,
    /// Its colour.
    pub ink: Ink,
    /// Its data.
    pub shape: Shape,
}

/// The data of a [`Series`].
#[derive(Clone, Debug)]
pub enum Shape {
    /// A line through points.
    Line(Vec<Point>),
    /// The area between a lower line and an upper one.
    Band(Vec<Point>, Vec<Point>),
    /// Dots.
    Scatter(Vec<Point>),
    /// Steps along x, whose heights are shares of the plot and not values of y.
    Distribution(Vec<Point>),
    /// A value of y, across the chart.
    Level(f64),
    /// One point, with a ring around it.
    Point(Point),
    /// Values of x, each with what happened there.
    Events(Vec<(f64, Span)>),
}

impl Chart {
    /// A chart with no data yet. Its title may be empty.
    pub fn new(title: impl Display, x: Axis, y: Axis) -> Self {
        Self {
            title: plain(title),
            x,
            y,
            series: Vec::new(),
        }
    }

    /// Adds a line through `(x, y)` points.
    pub fn line(
        self,
        name: impl Display,
        ink: Ink,
        points: impl IntoIterator<Item = Point>,
    ) -> Self {
        self.with(name, ink, Shape::Line(points.into_iter().collect()))
    }

    /// Adds a shaded band through `(x, low, high)` points.
    pub fn band(
        self,
        name: impl Display,
        ink: Ink,
        points: impl IntoIterator<Item = (f64, f64, f64)>,
    ) -> Self {
        let (lower, upper) = points
            .into_iter()
            .map(|(x, low, high)| ((x, low), (x, high)))
            .unzip();
        self.with(name, ink, Shape::Band(lower, upper))
    }

    /// Shades the foot of the chart by the `shares` of rows in equal bins of a range of x.
    pub fn distribution(self, (low, high): (f64, f64), shares: &[f64]) -> Self {
        let most = shares.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        let edge = |bin: usize| low + (high - low) * bin as f64 / shares.len() as f64;
        let bar =
            |(bin, share): (usize, &f64)| [bin, bin + 1].map(|at| (edge(at), share / most / 2.0));
        let steps = shares.iter().enumerate().flat_map(bar).collect();
        self.with("", Ink::Muted, Shape::Distribution(steps))
    }

    /// Adds dots, which are darker where they crowd.
    pub fn scatter(
        self,
        name: impl Display,
        ink: Ink,
        points: impl IntoIterator<Item = Point>,
    ) -> Self {
        self.with(name, ink, Shape::Scatter(points.into_iter().collect()))
    }

    /// Adds a dashed level across the chart, such as a target.
    pub fn level(self, name: impl Display, ink: Ink, y: f64) -> Self {
        self.with(name, ink, Shape::Level(y))
    }

    /// Rings one point, such as the chosen one.
    pub fn point(self, name: impl Display, ink: Ink, point: Point) -> Self {
        self.with(name, ink, Shape::Point(point))
    }

    /// Adds a lane of markers above the chart, for one kind of event: each x, and what happened.
    pub fn events(
        self,
        kind: impl Display,
        ink: Ink,
        events: impl IntoIterator<Item = (f64, impl Display)>,
    ) -> Self {
        let events: Vec<_> = events
            .into_iter()
            .map(|(x, what)| (x, plain(what)))
            .collect();
        if events.is_empty() {
            self
        } else {
            self.with(kind, ink, Shape::Events(events))
        }
    }

    fn with(mut self, name: impl Display, ink: Ink, shape: Shape) -> Self {
        self.series.push(Series {
            name: plain(name),
            ink,
            shape,
        });
        self
    }
}

impl Shape {
    /// Every point that the axes should reach. A coordinate that the shape lacks is NaN.
    pub fn points(&self) -> Box<dyn Iterator<Item = Point> + '_> {
        match self {
            Self::Line(points) | Self::Scatter(points) => Box::new(points.iter().copied()),
            Self::Band(lower, upper) => Box::new(lower.iter().chain(upper).copied()),
            Self::Distribution(steps) => Box::new(steps.iter().map(|(x, _)| (*x, f64::NAN))),
            Self::Level(y) => Box::new([(f64::NAN, *y)].into_iter()),
            Self::Point(point) => Box::new([*point].into_iter()),
            Self::Events(events) => Box::new(events.iter().map(|(x, _)| (*x, f64::NAN))),
        }
    }
}
