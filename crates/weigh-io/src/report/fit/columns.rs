//! Each column's points, drawn over its distribution.

use weigh::figures::{number, percent};
use weigh::logic::{self, Curve, Distribution, Field, Model, Shape, Word};

use crate::report::{Axis, Cell, Chart, Ink, Section, Table};

/// More lines than there are colours could not be told apart.
const MOST_CLASSES: usize = 8;
const MOST_PANELS: usize = 30;

/// A panel for each column of a scorecard.
pub(super) fn section(model: &Model, distributions: &[Distribution]) -> Option<Section> {
    let (card, totals) = (model.scorecard()?, model.sheet()?.classes);
    let panel = |(index, term): (usize, &logic::Term)| {
        let field = &model.fields()[term.shape.column().filter(|_| term.when.is_none())?];
        let spread = distributions.iter().find(|spread| spread.column == field.label());
        let (spread, title) = (spread.cloned().unwrap_or_default(), format!("{}. {}", index + 1, field.label()));
        let panel = match &term.shape {
            Shape::Curves { curves, .. } => Section::new(title).chart(chart(field, curves, &spread, &totals)?),
            _ => Section::new(title).table(categories(&term.shape, &spread, &totals)?),
        };
        let empty = format!("Empty in {} of rows: {}.", percent(spread.empty), gains(&term.shape, logic::Cell::Missing, &totals));
        Some(if spread.empty > 0.0 { panel.text(empty) } else { panel })
    };
    let panels: Vec<Section> = card.terms.iter().enumerate().filter_map(panel).take(MOST_PANELS).collect();
    let towards = match &totals[..] {
        [only] => format!("More points speak for {only}."),
        _ => "Each class has points of its own.".into(),
    };
    (!panels.is_empty() && totals.len() <= MOST_CLASSES).then(|| {
        Section::new("What each column does").text(format!("{towards} Grey shows where the rows are.")).panels(panels)
    })
}

fn chart(field: &Field, curves: &[(usize, Curve)], spread: &Distribution, totals: &[String]) -> Option<Chart> {
    let corners = || curves.iter().flat_map(|(_, curve)| curve.corners()).map(|corner| corner.0);
    let ends = || corners().chain(spread.range.into_iter().flat_map(<[f64; 2]>::from));
    let (first, last) = (ends().reduce(f64::min)?, ends().reduce(f64::max)?);
    // A step at the very edge would not be seen.
    let margin = if last - first > 1e-9 * last.abs() { (last - first) / 40.0 } else { 1.0 };
    let (low, high) = (first - margin, last + margin);
    let mut across = Axis::number("").range(low, high);
    let marks = [corners().reduce(f64::min)?, corners().reduce(f64::max)?];
    if let Some(marks) = marks.iter().map(|&at| Some((at, field.reading.show(at.round())?))).collect() {
        across = across.marked(marks);
    }
    let mut chart = Chart::new("", across, Axis::number("points").including(0.0));
    if let Some(range) = spread.range {
        chart = chart.distribution(range, &spread.bins);
    }
    let draw = |chart: Chart, (total, curve): &(usize, Curve)| {
        let (start, end) = ((low, curve.at(low)), (high, curve.at(high)));
        let name = if totals.len() > 1 { &totals[*total] } else { "" };
        chart.line(name, Ink::Series(*total), [start].into_iter().chain(curve.corners().iter().copied()).chain([end]))
    };
    Some(curves.iter().fold(chart, draw))
}

/// The commonest categories, each with its share of the rows and its points.
fn categories(shape: &Shape, spread: &Distribution, totals: &[String]) -> Option<Table> {
    let mut table = Table::new().left("").left("Rows").left("Points");
    for (text, share) in &spread.categories {
        let points = gains(shape, logic::Cell::Text(text), totals);
        table.row([Cell::text(Word(text)), Cell::bar(*share, percent(*share), Ink::Muted), Cell::text(points)]);
    }
    (!spread.categories.is_empty()).then_some(table)
}

/// The points of a cell, such as `+12` or `van +3, bus -7`.
fn gains(shape: &Shape, cell: logic::Cell<'_>, totals: &[String]) -> String {
    let mut gains = Vec::new();
    shape.add(cell, |total, points| {
        let name = if totals.len() > 1 { format!("{} ", totals[total]) } else { String::new() };
        gains.extend((points != 0.0).then(|| format!("{name}{}{}", if points > 0.0 { "+" } else { "" }, number(points))));
    });
    if gains.is_empty() { "0".into() } else { gains.join(", ") }
}
