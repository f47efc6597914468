//! The latest labelled rows, from which descriptions are proposed.

use std::collections::HashMap;
use std::ops::Range;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::limits::{WINDOW_BYTES, WINDOW_ROWS};
use super::row::Row;
use crate::logic::{Categories, Cell, Column, Field, Kind, Values};

/// Distinct texts, numbered in the order in which they came.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Vec<String>", into = "Vec<String>")]
pub(super) struct Texts {
    pub list: Vec<String>,
    codes: HashMap<String, u32>,
}

impl From<Vec<String>> for Texts {
    fn from(list: Vec<String>) -> Self {
        Self {
            codes: list.iter().cloned().zip(0..).collect(),
            list,
        }
    }
}

impl From<Texts> for Vec<String> {
    fn from(texts: Texts) -> Self {
        texts.list
    }
}

impl Texts {
    pub fn find(&self, text: &str) -> Option<u32> {
        // Among a few texts, comparing is quicker than hashing.
        match self.list.len() {
            0..=8 => Some(self.list.iter().position(|known| known == text)? as u32),
            _ => self.codes.get(text).copied(),
        }
    }

    pub fn add(&mut self, text: &str) -> u32 {
        self.find(text).unwrap_or_else(|| {
            let code = self.list.len() as u32;
            self.codes.insert(text.into(), code);
            self.list.push(text.into());
            code
        })
    }

    fn covers(&self, codes: &[u32]) -> bool {
        let is_known =
            |&code: &u32| code == Categories::MISSING || (code as usize) < self.list.len();
        self.codes.len() == self.list.len() && codes.iter().all(is_known)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Cells {
    /// JSON has neither NaN nor infinities, so an empty cell is `None`, and an infinity is the
    /// greatest finite number.
    Numbers(Vec<Option<f64>>),
    Texts(Texts, Vec<u32>),
}

/// The number that a kept cell stands for.
fn restored(kept: Option<f64>) -> f64 {
    match kept {
        None => f64::NAN,
        Some(number) if number.abs() == f64::MAX => number * f64::INFINITY,
        Some(number) => number,
    }
}

/// How often each class comes among the kept rows, and how often a label repeats the one before.
#[derive(Clone, Debug, Default)]
pub(super) struct Counts {
    pub classes: Vec<u32>,
    /// The classes that come at all.
    pub present: usize,
    /// The first of the commonest classes.
    pub commonest: usize,
    pub repeats: u32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Window {
    pub target: String,
    pub fields: Vec<Field>,
    pub classes: Texts,
    columns: Vec<Cells>,
    pub labels: Vec<u32>,
    /// The number of each row in the stream, from 1. A row whose label was overtaken by that of a
    /// later one has the number of that one, so these never fall.
    places: Vec<u64>,
    /// For each row, how many kept rows back the one is whose label it could read, or 0.
    #[serde(default)]
    backs: Vec<u32>,
    /// Of the distinct texts in `columns`.
    text_bytes: usize,
    /// After loading, [`restore`](Self::restore) fills these in.
    #[serde(skip)]
    pub counts: Counts,
}

impl Window {
    pub fn len(&self) -> usize {
        self.labels.len()
    }

    /// The most rows that it holds.
    pub fn capacity(&self) -> usize {
        (WINDOW_BYTES / (8 * self.columns.len() + 1)).clamp(64, WINDOW_ROWS)
    }

    /// The number in the stream of the first of the `latest` rows, as far as they are kept.
    pub fn place_of(&self, latest: usize) -> Option<u64> {
        self.places.get(self.len().saturating_sub(latest)).copied()
    }

    /// How many rows it has from this number in the stream on.
    pub fn rows_from(&self, place: u64) -> usize {
        self.len() - self.places.partition_point(|&earlier| earlier < place)
    }

    pub fn texts(&self, column: usize) -> &[String] {
        match &self.columns[column] {
            Cells::Numbers(_) => &[],
            Cells::Texts(texts, _) => &texts.list,
        }
    }

    pub fn add_field(&mut self, field: Field) {
        let rows = self.len();
        self.columns.push(match field.kind {
            Kind::Numeric => Cells::Numbers(vec![None; rows]),
            Kind::Categorical => Cells::Texts(Texts::default(), vec![Categories::MISSING; rows]),
        });
        self.fields.push(field);
    }

    pub fn push(&mut self, row: &Row, class: u32) {
        let back = row.before.map_or(0, |before| self.len() - before);
        if self.len() >= self.capacity() || self.text_bytes > WINDOW_BYTES {
            self.keep(self.len() * 3 / 4);
        }
        for (column, cells) in self.columns.iter_mut().enumerate() {
            match (cells, row.cell(column)) {
                (Cells::Numbers(numbers), cell) => {
                    let number = cell.number().clamp(f64::MIN, f64::MAX);
                    numbers.push(Some(number).filter(|number| !number.is_nan()))
                }
                (Cells::Texts(texts, codes), Cell::Text(text)) => {
                    let known = texts.list.len();
                    codes.push(texts.add(text));
                    self.text_bytes += (texts.list.len() - known) * text.len();
                }
                (Cells::Texts(_, codes), _) => codes.push(Categories::MISSING),
            }
        }
        self.labels.push(class);
        let latest = self.place_of(1);
        self.places.push(row.known.place.max(latest.unwrap_or(0)));
        self.backs.push(back as u32);
        self.count(self.len() - 1);
    }

    /// Forgets all but the `latest` rows, and the texts that only the others had.
    pub fn keep(&mut self, latest: usize) {
        let old = ..self.len().saturating_sub(latest);
        self.labels.drain(old);
        self.places.drain(old);
        self.backs.drain(old);
        for cells in &mut self.columns {
            match cells {
                Cells::Numbers(numbers) => _ = numbers.drain(old),
                Cells::Texts(texts, codes) => {
                    codes.drain(old);
                    let before = std::mem::take(texts);
                    let is_filled = |code: &&mut u32| **code != Categories::MISSING;
                    for code in codes.iter_mut().filter(is_filled) {
                        *code = texts.add(&before.list[*code as usize]);
                    }
                }
            }
        }
        self.text_bytes = self.count_text_bytes();
        self.recount();
    }

    /// Fills in what a loaded window lacks. Before format version 3, labels were never late.
    pub fn restore(&mut self) {
        if self.backs.is_empty() {
            let backs = (0..self.len()).map(|row| self.previous(row).is_some().into());
            self.backs = backs.collect();
        }
        self.recount();
    }

    fn recount(&mut self) {
        self.counts = Counts::default();
        (0..self.len()).for_each(|row| self.count(row));
    }

    fn count(&mut self, row: usize) {
        let before = self.before(row).or(row.checked_sub(1));
        let (counts, class) = (&mut self.counts, self.labels[row] as usize);
        counts.repeats += u32::from(before.is_some_and(|at| self.labels[at] == self.labels[row]));
        let rows = &mut counts.classes;
        rows.resize(rows.len().max(class + 1), 0);
        counts.present += usize::from(rows[class] == 0);
        rows[class] += 1;
        if (rows[class], counts.commonest) > (rows[counts.commonest], class) {
            counts.commonest = class;
        }
    }

    fn count_text_bytes(&self) -> usize {
        let texts = (0..self.columns.len()).flat_map(|column| self.texts(column));
        texts.map(String::len).sum()
    }

    /// Where its `latest` rows are.
    pub fn latest(&self, latest: usize) -> Range<usize> {
        self.len().saturating_sub(latest)..self.len()
    }

    /// The first of the commonest classes, if any row is kept.
    pub fn commonest(&self) -> Option<u32> {
        (self.len() > 0).then_some(self.counts.commonest as u32)
    }

    /// The share of the kept rows that each class has.
    pub fn shares(&self) -> impl Iterator<Item = f64> {
        let rows = |class| self.counts.classes.get(class).copied().unwrap_or(0);
        (0..self.classes.list.len()).map(move |class| f64::from(rows(class)) / self.len() as f64)
    }

    /// The kept row that has this number in the stream.
    pub fn find(&self, place: u64) -> Option<usize> {
        let row = match self.places[..] {
            [.., earlier, last] if earlier < place && last == place => self.len() - 1,
            _ => self.len() - self.rows_from(place),
        };
        (self.places.get(row) == Some(&place)).then_some(row)
    }

    /// The kept row whose label was the latest known when `row` came, if rules could read it.
    pub fn before(&self, row: usize) -> Option<usize> {
        row.checked_sub(self.backs[row] as usize)
            .filter(|&before| before < row)
    }

    /// The kept row that came just before `row`, unless the row before has had no label.
    pub fn previous(&self, row: usize) -> Option<usize> {
        let earlier = row.checked_sub(1)?;
        (self.places[row].checked_sub(1) == Some(self.places[earlier])).then_some(earlier)
    }

    #[inline]
    pub fn cell(&self, row: usize, column: usize) -> Cell<'_> {
        match &self.columns[column] {
            Cells::Numbers(numbers) => Cell::Number(restored(numbers[row])),
            Cells::Texts(texts, codes) => {
                (texts.list.get(codes[row] as usize)).map_or(Cell::Missing, |text| Cell::Text(text))
            }
        }
    }

    /// Its first `count` columns, with these of its `rows`.
    pub fn columns(&self, count: usize, rows: &[usize]) -> Vec<Column> {
        let column = |(field, cells): (&Field, &Cells)| Column {
            name: field.label().into(),
            values: match cells {
                Cells::Numbers(numbers) => {
                    Values::Numeric(rows.iter().map(|&row| restored(numbers[row])).collect())
                }
                Cells::Texts(texts, codes) => Values::Categorical(Categories {
                    levels: texts.list.clone(),
                    codes: rows.iter().map(|&row| codes[row]).collect(),
                }),
            },
        };
        let columns = self.fields.iter().zip(&self.columns);
        columns.take(count).map(column).collect()
    }

    /// Whether a loaded window is one that could have been saved.
    pub fn is_whole(&self) -> bool {
        let fits = |(field, cells): (&Field, &Cells)| match (field.kind, cells) {
            (Kind::Numeric, Cells::Numbers(numbers)) => numbers.len() == self.len(),
            (Kind::Categorical, Cells::Texts(texts, codes)) => {
                codes.len() == self.len() && texts.covers(codes)
            }
            _ => false,
        };
        self.fields.len() == self.columns.len()
            && self.fields.iter().zip(&self.columns).all(fits)
            && self.fields.iter().map(Field::label).all_unique()
            && self.classes.covers(&self.labels)
            && !self.labels.contains(&Categories::MISSING)
            && self.places.len() == self.len()
            && [0, self.len()].contains(&self.backs.len())
            && self.text_bytes == self.count_text_bytes()
    }
}
