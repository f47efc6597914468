//! Each column's points, drawn over its distribution.

use super::tuning::MOST_PANELS;
use crate::figures::{number, percent};
use crate::logic::model::slope::Per;
use crate::logic::{Cell, Curve, Distribution, Effects, Field, Model, Shape, Term};
use crate::wording::{Axis, Block, Chart, Document, Ink, Table, plain};

/// What a scorecard's points are of.
struct Totals {
    /// The class of each total. Two classes, or amounts, have one total.
    names: Vec<String>,
    /// What a point is.
    unit: String,
    /// Whether points add to the logarithm of an amount, and so are shown as percentages.
    multiply: bool,
}

impl Totals {
    fn shown(&self, points: f64) -> f64 {
        if self.multiply {
            100.0 * points.exp_m1()
        } else {
            points
        }
    }

    fn name(&self, total: usize) -> &str {
        if self.names.len() > 1 {
            &self.names[total]
        } else {
            ""
        }
    }
}

/// Adds a panel for each column of a scorecard.
pub(super) fn add(model: &Model, distributions: &[Distribution], page: &mut Document) {
    if let Some((towards, panels)) = panels(model, distributions) {
        page.heading("What each column does");
        page.line(format!("{towards} Grey shows where the rows are."));
        page.add(Block::Panels(panels));
    }
}

/// What the points speak for, and the panels.
fn panels(model: &Model, distributions: &[Distribution]) -> Option<(String, Vec<Document>)> {
    let (card, effects) = (
        model.scorecard()?,
        model.amounts().map(|amounts| amounts.effects),
    );
    let totals = Totals {
        names: model.sheet()?.classes,
        unit: match effects {
            None => "points".into(),
            Some(Effects::Add) => format!("change in {}", model.target()),
            Some(Effects::Multiply) => format!("change in {}, %", model.target()),
        },
        multiply: effects == Some(Effects::Multiply),
    };
    let panel = |(index, term): (usize, &Term)| {
        let field = &model.fields()[term.shape.column().filter(|_| term.when.is_none())?];
        let spread = distributions
            .iter()
            .find(|spread| spread.column == field.label());
        let (spread, title) = (
            spread.cloned().unwrap_or_default(),
            format!("{}. {}", index + 1, field.label()),
        );
        let mut panel = Document::default();
        panel.heading(title);
        match &term.shape {
            Shape::Curves { curves, .. } => panel.chart(chart(field, curves, &spread, &totals)?),
            _ => panel.table(categories(&term.shape, &spread, &totals)?),
        }
        let empty = format!(
            "Empty in {} of rows: {}.",
            percent(spread.empty),
            gains(&term.shape, Cell::Missing, &totals)
        );
        panel.lines((spread.empty > 0.0).then_some(empty));
        Some(panel)
    };
    let panels: Vec<Document> = card
        .terms
        .iter()
        .enumerate()
        .filter_map(panel)
        .take(MOST_PANELS)
        .collect();
    let towards = match &totals.names[..] {
        _ if effects.is_some() => "Each effect is from a typical row.".into(),
        [only] => format!("More points speak for {only}."),
        _ => "Each class has points of its own.".into(),
    };
    (!panels.is_empty() && totals.names.len() <= Ink::SERIES).then_some((towards, panels))
}

fn chart(
    field: &Field,
    curves: &[(usize, Curve)],
    spread: &Distribution,
    totals: &Totals,
) -> Option<Chart> {
    let corners = || curves.iter().flat_map(|(_, curve)| curve.knots());
    let ends = || corners().chain(spread.range.into_iter().flat_map(<[f64; 2]>::from));
    let (first, last) = (ends().reduce(f64::min)?, ends().reduce(f64::max)?);
    // A step at the very edge would not be seen.
    let margin = if last - first > 1e-9 * last.abs() {
        (last - first) / 40.0
    } else {
        1.0
    };
    let (low, high) = (first - margin, last + margin);
    let mut across = Axis::number("").range(low, high);
    let marks = [corners().reduce(f64::min)?, corners().reduce(f64::max)?];
    if let Some(marks) = marks
        .iter()
        .map(|&at| Some((at, field.reading.show(at.round())?)))
        .collect()
    {
        across = across.marked(marks);
    }
    let mut chart = Chart::new("", across, Axis::number(&totals.unit).including(0.0));
    if let Some(range) = spread.range {
        chart = chart.distribution(range, &spread.bins);
    }
    let draw = |chart: Chart, (total, curve): &(usize, Curve)| {
        let is_bowed = curve
            .slope()
            .is_some_and(|slope| totals.multiply || slope.per == Per::Doubling);
        let steps = if is_bowed { 100 } else { 1 };
        let even = (0..=steps).map(|step| low + (high - low) * f64::from(step) / f64::from(steps));
        let mut numbers: Vec<f64> = even.chain(curve.knots()).collect();
        numbers.sort_by(f64::total_cmp);
        let points = numbers.into_iter().map(|number| (number, curve.at(number)));
        chart.line(
            totals.name(*total),
            Ink::Series(*total),
            points.map(|(x, y)| (x, totals.shown(y))),
        )
    };
    Some(curves.iter().fold(chart, draw))
}

/// The commonest categories, each with its share of the rows and its points.
fn categories(shape: &Shape, spread: &Distribution, totals: &Totals) -> Option<Table> {
    let mut table = Table::new().left("").left("rows").left(&totals.unit);
    for (text, share) in &spread.categories {
        let points = gains(shape, Cell::Text(text), totals);
        table.row([
            plain(text),
            plain(percent(*share)).bar(*share, Ink::Muted),
            plain(points),
        ]);
    }
    (!spread.categories.is_empty()).then_some(table)
}

/// The points of a cell, such as `+12` or `van +3, bus -7`.
fn gains(shape: &Shape, cell: Cell<'_>, totals: &Totals) -> String {
    let mut gains = Vec::new();
    shape.add(cell, |total, points| {
        let (sign, unit) = (
            if points > 0.0 { "+" } else { "" },
            if totals.multiply { "%" } else { "" },
        );
        let gain = format!(
            "{} {sign}{}{unit}",
            totals.name(total),
            number(totals.shown(points))
        );
        gains.extend((points != 0.0).then(|| gain.trim_start().to_owned()));
    });
    if gains.is_empty() {
        "0".into()
    } else {
        gains.join(", ")
    }
}
