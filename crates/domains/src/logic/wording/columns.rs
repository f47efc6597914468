//! Each column's points, drawn over its distribution.

use itertools::Itertools;

use super::tuning::MOST_PANELS;
use crate::figures::{number, percent};
use crate::logic::{Cell, Curve, Distribution, Field, Model, Per, Shape, Slope, Term};
use crate::wording::{Axis, Block, Chart, Document, Ink, Table, plain};

/// Adds a panel for each column of a scorecard.
pub(super) fn add(model: &Model, distributions: &[Distribution], page: &mut Document) {
    let (Some(card), Some(sheet)) = (model.scorecard(), model.sheet()) else {
        return;
    };
    let has_classes = !model.classes().is_empty();
    let totals = Totals {
        model,
        names: &sheet.classes,
        unit: match model.output().multiplies() {
            _ if has_classes => "points".into(),
            false => format!("change in {}", model.target()),
            true => format!("change in {}, %", model.target()),
        },
    };
    let panels = (1..).zip(&card.terms);
    let panels = panels.filter_map(|(line, term)| totals.panel(line, term, distributions));
    let panels = Vec::from_iter(panels.take(MOST_PANELS));
    let towards = match totals.names {
        _ if !has_classes => "Each effect is from a typical row.".into(),
        [only] => format!("More points speak for {only}."),
        _ => "Each class has points of its own.".into(),
    };
    if !panels.is_empty() && totals.names.len() <= Ink::SERIES {
        page.heading("What each column does");
        page.line(format!("{towards} Grey shows where the rows are."));
        page.add(Block::Panels(panels));
    }
}

/// What a scorecard's points are of.
struct Totals<'a> {
    model: &'a Model,
    /// The class of each total. Two classes, or amounts, have one total.
    names: &'a [String],
    /// What a point is.
    unit: String,
}

impl Totals<'_> {
    /// The name of a total, unless it is the only one.
    fn name(&self, total: usize) -> &str {
        self.names.get(1).map_or("", |_| &self.names[total])
    }

    /// The panel of the `line`-th term, if it reads one column and has something to show.
    fn panel(&self, line: usize, term: &Term, distributions: &[Distribution]) -> Option<Document> {
        let field = &self.model.fields()[term.shape.column().filter(|_| term.when.is_none())?];
        let spread = distributions.iter().find(|own| own.column == field.label());
        let (spread, mut panel) = (spread.cloned().unwrap_or_default(), Document::default());
        panel.heading(format_args!("{line}. {}", field.label()));
        match &term.shape {
            Shape::Curves { curves, .. } => panel.chart(self.chart(field, curves, &spread)?),
            shape => panel.table(self.categories(shape, &spread)?),
        }
        if spread.empty > 0.0 {
            let (share, gains) = (
                percent(spread.empty),
                self.gains(&term.shape, Cell::Missing),
            );
            panel.line(format!("Empty in {share} of rows: {gains}."));
        }
        Some(panel)
    }

    fn chart(
        &self,
        field: &Field,
        curves: &[(usize, Curve)],
        spread: &Distribution,
    ) -> Option<Chart> {
        let knots = curves.iter().flat_map(|(_, curve)| curve.knots());
        let (start, end) = knots.minmax().into_option()?;
        let (first, last) = spread.range.unwrap_or((start, end));
        let (first, last) = (first.min(start), last.max(end));
        // A step at the very edge would not be seen.
        let has_width = last - first > 1e-9 * last.abs();
        let margin = if has_width {
            (last - first) / 40.0
        } else {
            1.0
        };
        let (low, high) = (first - margin, last + margin);
        let mark = |at: f64| Some((at, field.reading.show(at.round())?));
        let marks: Option<_> = [start, end].into_iter().map(mark).collect();
        let across = Axis::number("").range(low, high);
        let across = across.marked(marks.unwrap_or_default());
        let mut chart = Chart::new("", across, Axis::number(&self.unit).including(0.0));
        if let Some(range) = spread.range {
            chart = chart.distribution(range, &spread.bins);
        }
        let output = self.model.output();
        for (total, curve) in curves {
            let is_bowed = |slope: Slope| output.multiplies() || slope.per == Per::Doubling;
            let steps = curve.slope().filter(|&it| is_bowed(it)).map_or(1, |_| 100);
            let even =
                (0..=steps).map(|step| low + (high - low) * f64::from(step) / f64::from(steps));
            let numbers = even.chain(curve.knots()).sorted_by(f64::total_cmp);
            let points = numbers.map(|number| (number, output.shown(curve.at(number))));
            chart = chart.line(self.name(*total), Ink::Series(*total), points);
        }
        Some(chart)
    }

    /// The commonest categories, each with its share of the rows and its points.
    fn categories(&self, shape: &Shape, spread: &Distribution) -> Option<Table> {
        let mut table = Table::new().left("").left("rows").left(&self.unit);
        for (text, share) in &spread.categories {
            let (rows, points) = (plain(percent(*share)), self.gains(shape, Cell::Text(text)));
            table.row([plain(text), rows.bar(*share, Ink::Muted), plain(points)]);
        }
        (!spread.categories.is_empty()).then_some(table)
    }

    /// The points of a cell, such as `+12` or `van +3, bus -7`.
    fn gains(&self, shape: &Shape, cell: Cell<'_>) -> String {
        let mut gains = Vec::new();
        shape.add(cell, |total, points| {
            let gain = self.model.output().points_text(points, number);
            let gain = format!("{} {gain}", self.name(total));
            gains.extend((points != 0.0).then(|| gain.trim_start().to_owned()));
        });
        gains.first().map_or("0".into(), |_| gains.join(", "))
    }
}
