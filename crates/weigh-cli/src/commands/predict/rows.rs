//! Predictions as CSV or as lines of JSON.

use std::fmt::Write as _;
use std::io::{self, Write};
use std::ops::Range;

use rayon::prelude::*;
use serde_json::{Map, Value, json};
use weigh::logic::{BoundModel, BoundReasons, Cell, Estimate, Model, Reason, Table, tidy};
use weigh_io::CsvWriter;

/// The rows that one thread formats at a time.
const BLOCK: usize = 1024;
/// The blocks that are held before they are printed.
const BLOCKS_AHEAD: usize = 32;

pub struct Rows<'a> {
    pub model: &'a Model,
    pub bound: BoundModel<'a>,
    pub table: &'a Table,
    /// The columns of the table to print as well.
    pub copied: Vec<usize>,
    /// The reasons, and how many to give after the total, if any were asked for.
    pub reasons: Option<(BoundReasons<'a>, usize)>,
}

impl Rows<'_> {
    pub fn print(&self, out: &mut impl Write, as_json: bool) -> io::Result<()> {
        if !as_json {
            out.write_all(&self.header()?)?;
        }
        let rows = self.table.rows();
        let format = |start: &usize| {
            let block = *start..rows.min(start + BLOCK);
            if as_json {
                self.json(block)
            } else {
                self.csv(block)
            }
        };
        let starts: Vec<_> = (0..rows).step_by(BLOCK).collect();
        for starts in starts.chunks(BLOCKS_AHEAD) {
            let blocks: Vec<_> = starts.par_iter().map(format).collect();
            blocks
                .into_iter()
                .try_for_each(|block| out.write_all(&block?))?;
        }
        Ok(())
    }

    fn name(&self, column: usize) -> &str {
        &self.table.columns()[column].name
    }

    /// A cell to copy. A time is written into `shown`, as people write it.
    fn cell<'a>(&'a self, row: usize, column: usize, shown: &'a mut String) -> Cell<'a> {
        let cell = self.table.cell(row, column);
        if let Cell::Number(number) = cell
            && let Some(text) = self.table.meaning(column).reading().show(number)
        {
            *shown = text;
            return Cell::Text(shown);
        }
        cell
    }

    /// The numbers that are printed of an `amount`, each with its name.
    fn columns(&self, amount: Estimate) -> impl Iterator<Item = (&'static str, f64)> {
        let names = self.model.output().estimate_names().iter().copied();
        names.zip(amount.to_array().map(tidy))
    }

    fn reasons_of(&self, rows: &Range<usize>) -> Vec<Vec<Reason>> {
        let reasons = self
            .reasons
            .as_ref()
            .map(|(reasons, count)| reasons.of(rows.clone(), *count));
        reasons.unwrap_or_default()
    }

    fn header(&self) -> io::Result<Vec<u8>> {
        let mut csv = CsvWriter::new(Vec::new());
        for &column in &self.copied {
            csv.text(self.name(column))?;
        }
        for name in self.model.output().estimate_names() {
            csv.text(name)?;
        }
        for class in self.model.classes() {
            csv.text(&format!("p({class})"))?;
        }
        csv.text("rules")?;
        if let Some((_, count)) = self.reasons {
            csv.text("total")?;
            for number in 1..=count {
                csv.text(&format!("reason_{number}"))?;
                csv.text(&format!("points_{number}"))?;
                csv.text(&format!("value_{number}"))?;
            }
        }
        csv.end_row()?;
        csv.into_inner()
    }

    fn csv(&self, rows: Range<usize>) -> io::Result<Vec<u8>> {
        let (mut csv, mut cursor, mut fired) = (
            CsvWriter::new(Vec::new()),
            self.bound.cursor(),
            String::new(),
        );
        let mut shown = String::new();
        let (first, reasons) = (rows.start, self.reasons_of(&rows));
        for row in rows {
            for &column in &self.copied {
                match self.cell(row, column, &mut shown) {
                    Cell::Missing => csv.text("")?,
                    Cell::Number(number) => csv.number(number)?,
                    Cell::Text(text) => csv.text(text)?,
                }
            }
            let prediction = cursor.predict(row);
            match prediction.amount {
                Some(amount) => self
                    .columns(amount)
                    .try_for_each(|(_, number)| csv.number(number))?,
                None => csv.text(&self.model.classes()[prediction.class])?,
            }
            for &probability in &prediction.probabilities {
                csv.number(six_digits(probability))?;
            }
            csv.text(numbers(&prediction.fired, &mut fired))?;
            if let Some((_, count)) = self.reasons {
                points(&mut csv, prediction.total)?;
                for reason in (0..count).map(|place| reasons[row - first].get(place)) {
                    csv.text(reason.map_or("", |reason| &reason.reason))?;
                    points(&mut csv, reason.and_then(|reason| reason.points))?;
                    let value = reason
                        .and_then(|reason| reason.value.as_deref())
                        .unwrap_or("");
                    match value
                        .parse()
                        .ok()
                        .filter(|number: &f64| number.is_finite() && number.to_string() == value)
                    {
                        Some(number) => csv.number(number)?,
                        None => csv.text(value)?,
                    }
                }
            }
            csv.end_row()?;
        }
        csv.into_inner()
    }

    fn json(&self, rows: Range<usize>) -> io::Result<Vec<u8>> {
        let (mut lines, mut cursor) = (Vec::new(), self.bound.cursor());
        let mut shown = String::new();
        let (first, reasons) = (rows.start, self.reasons_of(&rows));
        for row in rows {
            let prediction = cursor.predict(row);
            let shares = prediction.probabilities.iter().map(|&share| json!(share));
            let mut line = match prediction.amount {
                Some(amount) => Value::from_iter(self.columns(amount)),
                None => json!({
                    "prediction": self.model.classes()[prediction.class],
                    "probabilities": Map::from_iter(self.model.classes().iter().cloned().zip(shares)),
                }),
            };
            line["rules"] = prediction.fired.iter().map(|index| index + 1).collect();
            if self.reasons.is_some() {
                line["total"] = json!(prediction.total);
                line["reasons"] = json!(reasons[row - first]);
            }
            for &column in &self.copied {
                line["cells"][self.name(column)] = match self.cell(row, column, &mut shown) {
                    Cell::Missing => Value::Null,
                    Cell::Number(number) => json!(number),
                    Cell::Text(text) => json!(text),
                };
            }
            serde_json::to_writer(&mut lines, &line)?;
            lines.push(b'\n');
        }
        Ok(lines)
    }
}

/// Points to four decimals, or an empty cell where there are none.
fn points(csv: &mut CsvWriter<Vec<u8>>, points: Option<f64>) -> io::Result<()> {
    match points {
        Some(points) => csv.number((points * 1e4).round() / 1e4 + 0.0),
        None => csv.text(""),
    }
}

/// The numbers of the rules that `fired`, written into `text`.
pub fn numbers<'a>(fired: &[usize], text: &'a mut String) -> &'a str {
    text.clear();
    for index in fired {
        _ = write!(text, " {}", index + 1);
    }
    text.trim_start()
}

/// Rounds to six significant digits, so that a small probability does not become zero.
pub fn six_digits(probability: f64) -> f64 {
    // Powers of ten are exact up to 1e22.
    let scale = 10f64.powi(5 - probability.log10().floor().max(-17.0) as i32);
    if probability < 1e-17 {
        probability
    } else {
        (probability * scale).round() / scale
    }
}
