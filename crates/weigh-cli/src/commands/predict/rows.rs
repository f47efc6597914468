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
    /// The reasons, if they were asked for, and how many of them to give after the total.
    pub reasons: Option<BoundReasons<'a>>,
    pub count: usize,
}

impl Rows<'_> {
    pub fn print(&self, out: &mut impl Write, as_json: bool) -> io::Result<()> {
        if !as_json {
            out.write_all(&self.header()?)?;
        }
        let rows = self.table.rows();
        let format = if as_json { Self::json } else { Self::csv };
        let block = |&start: &usize| format(self, start..rows.min(start + BLOCK));
        let starts: Vec<_> = (0..rows).step_by(BLOCK).collect();
        for starts in starts.chunks(BLOCKS_AHEAD) {
            for block in starts.par_iter().map(block).collect::<Vec<_>>() {
                out.write_all(&block?)?;
            }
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
        let reasons = self.reasons.as_ref();
        reasons.map_or(Vec::new(), |reasons| reasons.of(rows.clone(), self.count))
    }

    fn header(&self) -> io::Result<Vec<u8>> {
        let mut csv = CsvWriter::new(Vec::new());
        csv.texts(self.copied.iter().map(|&column| self.name(column)))?;
        csv.texts(self.model.output().estimate_names())?;
        csv.texts(self.model.classes().iter().map(|it| format!("p({it})")))?;
        csv.text("rules")?;
        csv.texts(self.reasons.iter().map(|_| "total"))?;
        for number in 1..=self.count {
            csv.texts(["reason", "points", "value"].map(|name| format!("{name}_{number}")))?;
        }
        csv.end_row()?;
        csv.into_inner()
    }

    fn csv(&self, rows: Range<usize>) -> io::Result<Vec<u8>> {
        let (mut csv, mut cursor) = (CsvWriter::new(Vec::new()), self.bound.cursor());
        let (mut fired, mut shown) = (String::new(), String::new());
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
                Some(amount) => self.columns(amount).try_for_each(|it| csv.number(it.1))?,
                None => csv.text(&self.model.classes()[prediction.class])?,
            }
            for &probability in &prediction.probabilities {
                csv.number(six_digits(probability))?;
            }
            csv.text(numbers(&prediction.fired, &mut fired))?;
            if self.reasons.is_some() {
                points(&mut csv, prediction.total)?;
            }
            for place in 0..self.count {
                reason(&mut csv, reasons[row - first].get(place))?;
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

/// A reason's name, points and value, or empty cells where there is none.
fn reason(csv: &mut CsvWriter<Vec<u8>>, reason: Option<&Reason>) -> io::Result<()> {
    csv.text(reason.map_or("", |reason| &reason.reason))?;
    points(csv, reason.and_then(|reason| reason.points))?;
    let value = reason.and_then(|it| it.value.as_deref()).unwrap_or("");
    match value.parse::<f64>() {
        Ok(number) if number.is_finite() && number.to_string() == value => csv.number(number),
        _ => csv.text(value),
    }
}

/// Points to four decimals, or an empty cell where there are none.
fn points(csv: &mut CsvWriter<Vec<u8>>, points: Option<f64>) -> io::Result<()> {
    csv.number(points.map_or(f64::NAN, |points| (points * 1e4).round() / 1e4 + 0.0))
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
