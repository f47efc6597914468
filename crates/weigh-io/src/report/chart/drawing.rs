//! A chart laid out for its template.
//!
//! Places are percentages of the plot, and paths stretch with it. So a chart fills any width while
//! its text and strokes keep their size, with no script.

use std::collections::BTreeMap;

use askama::Template;
use weigh::wording::{Chart, Series, Shape, Span};

use super::axis::{Scale, fit};
use super::path::{self, Point, is_inside};
use crate::report::ink::class_of;

/// The marker of each lane of events, so that lanes differ by more than colour.
const MARKERS: [&str; 4] = ["▲", "▼", "◆", "■"];
/// Events that fall in the same one of this many slots share a marker.
const SLOTS: f64 = 120.0;
/// A lane with more markers than this draws no lines down through the plot.
const MAX_GUIDES: usize = 6;

#[derive(Template)]
#[template(path = "chart.html")]
pub struct Drawing<'a> {
    chart: &'a Chart,
    /// Each tick's place, from 0 at the low end to 1 at the high end, and its label.
    x_ticks: Vec<(f64, String)>,
    y_ticks: Vec<(f64, String)>,
    /// Each stroke's look, and its path.
    strokes: Vec<(Key<'a>, String)>,
    lanes: Vec<Lane<'a>>,
    legend: Vec<Key<'a>>,
}

impl askama::filters::HtmlSafe for Drawing<'_> {}

/// What a series is called, and how it is drawn.
#[derive(Clone, Copy)]
struct Key<'a> {
    name: &'a str,
    ink: &'static str,
    class: &'static str,
    marker: &'static str,
}

struct Lane<'a> {
    key: Key<'a>,
    guides: bool,
    events: Vec<(f64, String)>,
}

impl<'a> Drawing<'a> {
    pub(in crate::report) fn new(chart: &'a Chart) -> Self {
        let points = || chart.series.iter().flat_map(|series| series.shape.points());
        let x = fit(&chart.x, points().map(|point| point.0), false);
        let y = fit(&chart.y, points().map(|point| point.1), true);
        let mark = |(at, text): &(f64, Span)| (x.place(*at), text.text().to_owned());
        let mut drawing = Self {
            chart,
            x_ticks: match &chart.x.marks[..] {
                [] => x.ticks(),
                marks => marks.iter().map(mark).collect(),
            },
            y_ticks: y.ticks(),
            strokes: Vec::new(),
            lanes: Vec::new(),
            legend: Vec::new(),
        };
        for series in &chart.series {
            drawing.add(series, &x, &y);
        }
        drawing
    }

    fn add(&mut self, Series { name, ink, shape }: &'a Series, x: &Scale, y: &Scale) {
        let mut key = Key {
            name: name.text(),
            ink: class_of(*ink),
            class: "",
            marker: "",
        };
        let point = |&(across, up): &Point| (x.place(across), 1.0 - y.place(up));
        let place = |points: &[Point]| Vec::from_iter(points.iter().map(point));
        let mut stroke = |class, path: String| {
            self.strokes
                .extend((!path.is_empty()).then_some((Key { class, ..key }, path)));
            class
        };
        key.class = match shape {
            Shape::Line(points) => stroke("line", path::line(&place(points))),
            Shape::Band(lower, upper) => stroke("band", path::band(&place(lower), &place(upper))),
            Shape::Distribution(steps) => {
                let ends = |&(at, share): &Point| ((x.place(at), 1.0), (x.place(at), 1.0 - share));
                let (foot, top): (Vec<Point>, Vec<Point>) = steps.iter().map(ends).unzip();
                stroke("band", path::band(&foot, &top))
            }
            Shape::Level(level) => {
                let at = 1.0 - y.place(*level);
                stroke("dashed", path::line(&[(0.0, at), (1.0, at)]))
            }
            Shape::Point(only) => stroke("ring", path::dots(&[point(only)]).concat()),
            Shape::Scatter(points) => {
                let classes: [_; path::SHADES] = ["dots-1", "dots-2", "dots-3", "dots-4"];
                for (class, path) in classes.into_iter().zip(path::dots(&place(points))) {
                    stroke(class, path);
                }
                "dot"
            }
            Shape::Events(events) => {
                key.marker = MARKERS[self.lanes.len() % MARKERS.len()];
                self.lanes.push(Lane::new(key, events, x));
                "marker"
            }
        };
        // A line says more about a name than its band does.
        match self.legend.iter_mut().find(|old| old.name == key.name) {
            Some(old) if old.class == "band" => *old = key,
            None if !key.name.is_empty() => self.legend.push(key),
            _ => {}
        }
    }

    /// The width of the longest label of the y axis, in characters.
    fn gutter(&self) -> usize {
        self.y_ticks.iter().map(|it| it.1.len()).max().unwrap_or(0)
    }
}

impl<'a> Lane<'a> {
    fn new(key: Key<'a>, events: &[(f64, Span)], x: &Scale) -> Self {
        let mut slots: BTreeMap<u16, Vec<(f64, &str)>> = BTreeMap::new();
        let placed = events.iter().map(|(at, what)| (x.place(*at), what.text()));
        for event in placed.filter(|event| is_inside(event.0)) {
            slots
                .entry((event.0 * SLOTS) as u16)
                .or_default()
                .push(event);
        }
        let describe = |slot: Vec<(f64, &str)>| match slot.len() - 1 {
            0 => (slot[0].0, slot[0].1.to_owned()),
            more => (slot[0].0, format!("{}, and {more} more", slot[0].1)),
        };
        let guides = slots.len() <= MAX_GUIDES;
        let events = slots.into_values().map(describe).collect();
        Self {
            key,
            guides,
            events,
        }
    }
}
