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
const MARKERS: [char; 4] = ['▲', '▼', '◆', '■'];
/// Events that fall in the same one of this many slots share a marker.
const SLOTS: f64 = 120.0;
/// A lane with more markers than this draws no lines down through the plot.
const MAX_GUIDES: usize = 6;
#[derive(Template)]
#[template(path = "chart.html")]
pub struct Drawing {
    title: String,
    x_label: String,
    y_label: String,
    /// Each tick's place in percent, from the left or the top, and its label.
    x_ticks: Vec<(f64, String)>,
    y_ticks: Vec<(f64, String)>,
    strokes: Vec<Stroke>,
    lanes: Vec<Lane>,
    legend: Vec<Key>,
}

impl askama::filters::HtmlSafe for Drawing {}

struct Stroke {
    name: String,
    ink: &'static str,
    class: &'static str,
    path: String,
}

struct Lane {
    ink: &'static str,
    marker: char,
    guides: bool,
    events: Vec<(f64, String)>,
}

struct Key {
    name: String,
    ink: &'static str,
    class: &'static str,
    marker: Option<char>,
}

impl Drawing {
    pub(in crate::report) fn new(chart: &Chart) -> Self {
        let points = || chart.series.iter().flat_map(|series| series.shape.points());
        let x = fit(&chart.x, points().map(|point| point.0), false);
        let y = fit(&chart.y, points().map(|point| point.1), true);
        let marks = chart
            .x
            .marks
            .iter()
            .map(|(at, text)| (x.place(*at), text.text().to_owned()));
        let x_ticks = if marks.len() > 0 {
            marks.collect()
        } else {
            x.ticks()
        };
        let mut drawing = Self {
            title: chart.title.text().into(),
            x_label: chart.x.label.text().into(),
            y_label: chart.y.label.text().into(),
            x_ticks: x_ticks
                .into_iter()
                .map(|(at, text)| (100.0 * at, text))
                .collect(),
            y_ticks: y
                .ticks()
                .into_iter()
                .map(|(at, text)| (100.0 * (1.0 - at), text))
                .collect(),
            strokes: Vec::new(),
            lanes: Vec::new(),
            legend: Vec::new(),
        };
        for series in &chart.series {
            drawing.add(series, &x, &y);
        }
        drawing
    }

    fn add(&mut self, Series { name, ink, shape }: &Series, x: &Scale, y: &Scale) {
        let (name, ink) = (name.text().to_owned(), class_of(*ink));
        let place = |points: &[Point]| -> Vec<Point> {
            points
                .iter()
                .map(|point| (x.place(point.0), 1.0 - y.place(point.1)))
                .collect()
        };
        let mut stroke = |class, path: String| {
            if !path.is_empty() {
                self.strokes.push(Stroke {
                    name: name.clone(),
                    ink,
                    class,
                    path,
                });
            }
            class
        };
        let mut marker = None;
        let class = match shape {
            Shape::Line(points) => stroke("line", path::line(&place(points))),
            Shape::Band(lower, upper) => stroke("band", path::band(&place(lower), &place(upper))),
            Shape::Distribution(steps) => {
                let at = |top: f64| {
                    steps
                        .iter()
                        .map(|step| (x.place(step.0), 1.0 - top * step.1))
                        .collect()
                };
                let (foot, top): (Vec<Point>, Vec<Point>) = (at(0.0), at(1.0));
                stroke("band", path::band(&foot, &top))
            }
            Shape::Level(level) => {
                let at = 1.0 - y.place(*level);
                stroke("dashed", path::line(&[(0.0, at), (1.0, at)]))
            }
            Shape::Point(point) => stroke("ring", path::dots(&place(&[*point])).concat()),
            Shape::Scatter(points) => {
                let classes: [_; path::SHADES] = ["dots-1", "dots-2", "dots-3", "dots-4"];
                for (class, path) in classes.into_iter().zip(path::dots(&place(points))) {
                    stroke(class, path);
                }
                "dot"
            }
            Shape::Events(events) => {
                let lane = Lane::new(ink, MARKERS[self.lanes.len() % MARKERS.len()], events, x);
                marker = Some(lane.marker);
                self.lanes.push(lane);
                "marker"
            }
        };
        if !name.is_empty() {
            let key = Key {
                name,
                ink,
                class,
                marker,
            };
            // A line says more about a name than its band does.
            match self.legend.iter_mut().find(|old| old.name == key.name) {
                Some(old) if old.class == "band" => *old = key,
                Some(_) => {}
                None => self.legend.push(key),
            }
        }
    }

    /// The width of the longest label of the y axis, in characters.
    fn gutter(&self) -> usize {
        self.y_ticks
            .iter()
            .map(|(_, label)| label.len())
            .max()
            .unwrap_or(0)
    }
}

impl Lane {
    fn new(ink: &'static str, marker: char, events: &[(f64, Span)], x: &Scale) -> Self {
        let mut slots: BTreeMap<u16, (f64, &str, usize)> = BTreeMap::new();
        for (at, what) in events.iter().map(|(at, what)| (x.place(*at), what.text())) {
            if is_inside(at) {
                slots
                    .entry((at * SLOTS) as u16)
                    .or_insert((100.0 * at, what, 0))
                    .2 += 1;
            }
        }
        let describe = |(at, what, crowd): (f64, &str, usize)| match crowd {
            1 => (at, what.to_owned()),
            _ => (at, format!("{what}, and {} more", crowd - 1)),
        };
        let guides = slots.len() <= MAX_GUIDES;
        Self {
            ink,
            marker,
            guides,
            events: slots.into_values().map(describe).collect(),
        }
    }
}
