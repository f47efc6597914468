//! What a model says of single rows of a table, and why.

use std::ops::Range;

use super::binding::BoundModel;
use super::mask::WORD;
use super::scoring::Sums;
use crate::logic::model::card::Scorecard;
use crate::logic::model::description::Body;
use crate::logic::model::prediction::Prediction;

/// Predicts rows of a table, fastest in increasing order.
#[derive(Debug)]
pub struct Cursor<'a> {
    bound: &'a BoundModel<'a>,
    /// Which 64 rows the masks and sums are of.
    word: Option<usize>,
    /// For each rule, the rows where it holds; for each line, those that it gave points.
    masks: Vec<u64>,
    sums: Vec<Sums>,
    widenings: [f64; WORD],
    prediction: Prediction,
}

impl BoundModel<'_> {
    /// For each total of a scorecard, the points that one `line` gives to each of some `rows`.
    pub(in crate::logic) fn line_points(&self, line: usize, rows: Range<usize>) -> Vec<Vec<f64>> {
        let totals = self.model.scorecard().map_or(0, |card| card.start().len());
        let (mut points, mut sums) = (vec![Vec::new(); totals], vec![[0.0; WORD]; totals]);
        for start in rows.clone().step_by(WORD) {
            let word = start..rows.end.min(start + WORD);
            sums.fill([0.0; WORD]);
            self.add_line::<false>(line, &word, &mut sums);
            for (points, sums) in points.iter_mut().zip(&sums) {
                points.extend(&sums[..word.len()]);
            }
        }
        points
    }

    /// A reader of predictions. Each thread takes its own.
    pub fn cursor(&self) -> Cursor<'_> {
        Cursor {
            bound: self,
            word: None,
            masks: Vec::new(),
            sums: Vec::new(),
            widenings: [1.0; WORD],
            prediction: Prediction::default(),
        }
    }
}

impl Cursor<'_> {
    /// What the model says of a row, from 0.
    ///
    /// # Panics
    /// If the table has no such row.
    pub fn predict(&mut self, row: usize) -> &Prediction {
        assert!(row < self.bound.rows, "the table has no row {row}");
        let (model, word) = (self.bound.model, row / WORD);
        if self.word.replace(word) != self.word {
            self.widenings = self.bound.widenings(&self.bound.rows_of(word));
            self.masks.clear();
            match &model.body {
                Body::Formula(_) => self.masks.extend(self.bound.masks(word)),
                Body::Scorecard(card) => {
                    let (rows, fired) = (self.bound.rows_of(word), |mask| self.masks.push(mask));
                    self.bound
                        .add_up::<true>(card, &rows, &mut self.sums, fired);
                }
            }
        }
        let holds = |index: usize| self.masks[index] >> (row % WORD) & 1 == 1;
        let said = &mut self.prediction;
        said.fired.clear();
        match &model.body {
            Body::Formula(list) => {
                let verdict = list.decide(holds, &mut said.fired);
                said.follow(verdict);
            }
            Body::Scorecard(card) => {
                said.fired
                    .extend((0..card.terms.len()).filter(|&line| holds(line)));
                said.totals.clear();
                said.totals
                    .extend(self.sums.iter().map(|sums| sums[row % WORD]));
                said.settle(card, model.classes().len());
            }
        }
        said.widening = self.widenings[row % WORD];
        model.output.settle(said, self.bound.exposure(row));
        &self.prediction
    }

    /// The rule that decided a row, or the lines that moved its only total, the furthest first.
    pub(in crate::logic) fn movers(&mut self, row: usize) -> Vec<usize> {
        let (model, said) = (self.bound.model, self.predict(row));
        let Some(card) = model.scorecard() else {
            return said.fired.clone();
        };
        let mut leads = self.leads(card, row, 0, 1);
        leads.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
        leads.into_iter().map(|(line, _)| line).collect()
    }

    /// The rules, from 0, that speak for the predicted class of a row over its `label`, the
    /// strongest first.
    ///
    /// # Panics
    /// If the table has no such row.
    pub fn witnesses(&mut self, row: usize, label: usize) -> Vec<usize> {
        let model = self.bound.model;
        let said = self.predict(row);
        let class = said.class;
        match model.scorecard() {
            _ if class == label => Vec::new(),
            None => said.fired.clone(),
            Some(card) => {
                let mut leads = self.leads(card, row, class, label);
                leads.retain(|(_, lead)| *lead > 0.0);
                leads.sort_by(|a, b| b.1.total_cmp(&a.1));
                leads.into_iter().map(|(line, _)| line).collect()
            }
        }
    }

    /// Each line that gave points to the row just predicted, and those for a class over another.
    fn leads(&self, card: &Scorecard, row: usize, class: usize, over: usize) -> Vec<(usize, f64)> {
        let mut sums = vec![[0.0; WORD]; card.start().len()];
        let mut gains = Vec::new();
        let lead = |&line: &usize| {
            self.bound
                .add_line::<false>(line, &(row..row + 1), &mut sums);
            gains.clear();
            gains.extend(sums.iter_mut().map(|sums| std::mem::take(&mut sums[0])));
            (line, card.lead(&gains, class, over))
        };
        self.prediction.fired.iter().map(lead).collect()
    }
}
