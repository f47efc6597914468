//! Finding a model's columns in a table, and predicting all its rows.

use std::collections::HashMap;
use std::iter::zip;
use std::ops::Range;

use rayon::prelude::*;

use super::cells::{Cells, Named};
use super::mask::{Mask, WORD, ones};
use super::scoring::{Scoring, Sums};
use crate::logic::model::predict::exposure_of;
use crate::logic::{Body, Estimate, Kind, Misfit, Model, Reading, RuleList, Scorecard, Table};
use crate::logic::{Target, Verdict};

/// The rows in one parallel task.
pub(in crate::logic) const BLOCK: usize = 64 * WORD;

/// Why a model cannot read a table.
pub type PredictError = Misfit;

/// What a model says of every row of a table.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Predictions {
    /// For each row, an index into the model's classes.
    pub classes: Vec<u32>,
    /// Row after row, the probability of each class.
    pub probabilities: Vec<f64>,
    /// What a model of amounts says of each row, in place of those two.
    pub amounts: Vec<Estimate>,
}

impl Predictions {
    /// From what [`BoundModel::fill`] has written for a `model`.
    pub fn new(model: &Model, classes: Vec<u32>, numbers: Vec<f64>) -> Self {
        let mut said = Self::default();
        if model.classes().is_empty() {
            said.amounts = numbers.as_chunks().0.iter().map(|&it| it.into()).collect();
        } else {
            (said.classes, said.probabilities) = (classes, numbers);
        }
        said
    }
}

/// A model that has found its columns in a table.
#[derive(Debug)]
pub struct BoundModel<'a> {
    pub(super) model: &'a Model,
    pub(super) rows: usize,
    columns: Vec<Cells<'a>>,
    /// For each rule or line, its formula, if it has one.
    masks: Vec<Option<Mask>>,
    /// For each line of a scorecard, its points.
    scorings: Vec<Scoring<'a>>,
    /// The field of the exposure, if there is one.
    exposure: Option<usize>,
    /// For each widening of the margins, its formula and its factor.
    widenings: Vec<(Mask, f64)>,
}

impl Model {
    /// Finds by name the columns that the rules mention. Other columns are ignored.
    pub fn bind<'a>(&'a self, table: &'a Table) -> Result<BoundModel<'a>, PredictError> {
        let mut named = vec![Named::default(); self.fields.len()];
        for (column, texts) in self.texts() {
            named[column] = Named::new(texts);
        }
        let names = table.columns().iter().map(|column| &column.name);
        let positions: HashMap<_, usize> = names.zip(0..).collect();
        let mut columns: Vec<_> = self.fields.iter().map(|_| Cells::default()).collect();
        for index in self.used_columns() {
            let field = &self.fields[index];
            let absent = || Misfit::NoColumn(field.name.clone());
            let position = *positions.get(&field.name).ok_or_else(absent)?;
            // A number has lost its spelling, so 7 will do for the code 007.
            let reading = match (table.columns()[position].values.kind(), &field.reading) {
                (Kind::Numeric, Reading::Exact) => &Reading::Plain,
                (_, reading) => reading,
            };
            columns[index] =
                Cells::new(table.read_column(position, field)?, reading, &named[index]);
        }
        let exposure = self.exposure();
        if let Some(column) = exposure
            && let Some(&cell) = columns[column].numbers.iter().find(|&&cell| cell < 0.0)
        {
            let name = self.fields[column].name.clone();
            return Err(Misfit::Exposure(name, cell.to_string()));
        }
        let mask = |index| Some(Mask::new(self.formula(index)?, &self.fields, &named));
        let totals = self.scorecard().map_or(0, |card| card.start().len());
        let scoring = |shape| Scoring::new(shape, &named, totals);
        Ok(BoundModel {
            model: self,
            rows: table.rows(),
            exposure,
            columns,
            masks: (0..self.rules()).map(mask).collect(),
            scorings: self.shapes().map(scoring).collect(),
            widenings: (self.widenings().iter())
                .map(|it| (Mask::new(&it.when, &self.fields, &named), it.factor))
                .collect(),
        })
    }

    /// Predicts every row, in parallel. [`Model::bind`] gives the classes alone, which is quicker,
    /// and each row's rules, total and reasons.
    pub fn predict(&self, table: &Table) -> Result<Predictions, PredictError> {
        let (bound, width) = (self.bind(table)?, self.numbers_per_row());
        let mut classes = vec![0; table.rows()];
        let mut probabilities = vec![0.0; table.rows() * width];
        let blocks = classes.par_chunks_mut(BLOCK);
        let blocks = blocks.zip(probabilities.par_chunks_mut(BLOCK * width));
        blocks.enumerate().for_each(|(block, (classes, shares))| {
            bound.fill(block * BLOCK, classes, shares);
        });
        Ok(Predictions::new(self, classes, probabilities))
    }

    /// The numbers that are said of a row: the probability of each class, or an amount with its low
    /// and its high end.
    pub fn numbers_per_row(&self) -> usize {
        match &self.output {
            Target::Classes { names, .. } => names.len(),
            _ => 3,
        }
    }
}

impl BoundModel<'_> {
    /// For each row, an index into the model's classes. The rows are shared among threads.
    pub fn classes(&self) -> Vec<u32> {
        let mut classes = vec![0; self.rows];
        let blocks = classes.par_chunks_mut(BLOCK).enumerate();
        blocks.for_each(|(block, classes)| self.fill(block * BLOCK, classes, &mut []));
        classes
    }

    /// Writes the `classes` of the rows from `first` on, on this thread. Their
    /// [numbers](Model::numbers_per_row) go into `shares`, row after row, unless that is empty.
    ///
    /// # Panics
    ///
    /// If the table has too few rows, or `shares` is too short.
    pub fn fill(&self, first: usize, classes: &mut [u32], shares: &mut [f64]) {
        assert!(first + classes.len() <= self.rows, "the table is short");
        let width = usize::from(!shares.is_empty()) * self.model.numbers_per_row();
        let (mut sums, mut totals) = (Vec::new(), Vec::new());
        for (word, classes) in classes.chunks_mut(WORD).enumerate() {
            let rows = first + word * WORD..first + word * WORD + classes.len();
            let shares = &mut shares[word * WORD * width..][..classes.len() * width];
            let widenings = (width > 0).then(|| self.widenings(&rows));
            // Writes a row's amount, unless it has `probabilities` to write.
            let mut write = |row: usize, start, probabilities: &dyn Fn(&mut [f64])| {
                let Some(widenings) = &widenings else { return };
                let numbers = &mut shares[row * width..][..width];
                let exposure = self.exposure(rows.start + row);
                match self.model.output.estimate(start, exposure, widenings[row]) {
                    Some(estimate) => numbers.copy_from_slice(&estimate.to_array()),
                    None => probabilities(numbers),
                }
            };
            match &self.model.body {
                Body::Formula(list) => self.decide(list, &rows, |row, verdict| {
                    classes[row] = verdict.class as u32;
                    write(row, (verdict.class, 0.0), &|numbers| {
                        zip(numbers, verdict.shares()).for_each(|(to, share)| *to = share);
                    });
                }),
                Body::Scorecard(card) => {
                    self.add_up::<false>(card, &rows, &mut sums, |_| {});
                    if let ([only], 0) = (&sums[..], width) {
                        zip(classes, only).for_each(|(to, &sum)| *to = card.class(&[sum]) as u32);
                        continue;
                    }
                    for (row, class) in classes.iter_mut().enumerate() {
                        let totals = if let [only] = &sums[..] {
                            &only[row..=row]
                        } else {
                            totals.clear();
                            totals.extend(sums.iter().map(|sums| sums[row]));
                            &totals[..]
                        };
                        *class = card.class(totals) as u32;
                        write(row, (0, totals[0]), &|to| card.probabilities(totals, to));
                    }
                }
            }
        }
    }

    /// For each of at most 64 rows, the product of the factors of the widenings that hold.
    pub(super) fn widenings(&self, rows: &Range<usize>) -> [f64; WORD] {
        let mut factors = [1.0; WORD];
        for (mask, factor) in &self.widenings {
            ones(all_of(rows) & mask.of(&self.columns, rows))
                .for_each(|row| factors[row] *= factor);
        }
        factors
    }

    /// Whether the widening with this `index` holds for a row.
    pub(in crate::logic) fn is_widened(&self, index: usize, row: usize) -> bool {
        self.widenings[index].0.of(&self.columns, &(row..row + 1)) & 1 == 1
    }

    #[inline]
    pub(super) fn exposure(&self, row: usize) -> f64 {
        exposure_of(self.exposure.map(|at| self.columns[at].numbers[row]))
    }

    /// Gives `take` each of at most 64 rows, counted from the first of them, with its verdict.
    #[inline]
    fn decide(&self, list: &RuleList, rows: &Range<usize>, mut take: impl FnMut(usize, &Verdict)) {
        let mut open = all_of(rows);
        for (index, rule) in list.rules.iter().enumerate() {
            let taken = open & self.holds(index, rows);
            ones(taken).for_each(|row| take(row, &rule.then));
            open &= !taken;
            if open == 0 {
                break;
            }
        }
        ones(open).for_each(|row| take(row, &list.otherwise));
    }

    /// Sets `sums` to each total of at most 64 rows. If `TELL`, `fired` is told, for each line in
    /// turn, which of the rows it gave points.
    #[inline]
    pub(super) fn add_up<const TELL: bool>(
        &self,
        card: &Scorecard,
        rows: &Range<usize>,
        sums: &mut Vec<Sums>,
        mut fired: impl FnMut(u64),
    ) {
        sums.clear();
        sums.extend(card.start().iter().map(|&start| [start; WORD]));
        for line in 0..self.scorings.len() {
            fired(self.add_line::<TELL>(line, rows, sums));
        }
    }

    #[inline]
    pub(super) fn add_line<const TELL: bool>(
        &self,
        line: usize,
        rows: &Range<usize>,
        sums: &mut [Sums],
    ) -> u64 {
        self.scorings[line].add::<TELL>(&self.columns, rows, self.holds(line, rows), sums)
    }

    /// A bit for each of at most 64 rows, set where a rule's formula holds.
    pub(super) fn holds(&self, index: usize, rows: &Range<usize>) -> u64 {
        let mask = self.masks[index].as_ref();
        all_of(rows) & mask.map_or(u64::MAX, |mask| mask.of(&self.columns, rows))
    }
}

/// A bit for each of from 1 to 64 rows.
fn all_of(rows: &Range<usize>) -> u64 {
    u64::MAX >> (WORD - rows.len())
}
