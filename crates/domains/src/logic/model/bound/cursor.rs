//! What a model says of single rows of a table, and why.

use std::ops::Range;

use itertools::Itertools;

use super::binding::BoundModel;
use super::mask::WORD;
use super::scoring::Sums;
use crate::logic::{Body, Prediction, Scorecard};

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
        let (bound, word, bit) = (self.bound, row / WORD, row % WORD);
        if self.word.replace(word) != self.word {
            let rows = word * WORD..bound.rows.min((word + 1) * WORD);
            self.widenings = bound.widenings(&rows);
            self.masks.clear();
            match &bound.model.body {
                Body::Formula(list) => {
                    (self.masks).extend((0..list.rules.len()).map(|rule| bound.holds(rule, &rows)))
                }
                Body::Scorecard(card) => {
                    bound.add_up::<true>(card, &rows, &mut self.sums, |it| self.masks.push(it));
                }
            }
        }
        let holds = |index: usize| self.masks[index] >> bit & 1 == 1;
        let said = &mut self.prediction;
        said.fired.clear();
        match bound.model.rule_list() {
            Some(list) => said.fired.extend(list.fired(holds)),
            None => (said.fired).extend((0..self.masks.len()).filter(|&line| holds(line))),
        }
        said.totals.clear();
        said.totals.extend(self.sums.iter().map(|sums| sums[bit]));
        said.widening = self.widenings[bit];
        bound.model.conclude(said, bound.exposure(row));
        said
    }

    /// The rule that decided a row, or the lines that moved its only total, the furthest first.
    pub(in crate::logic) fn movers(&mut self, row: usize) -> Vec<usize> {
        self.strongest(row, |_, gains| gains[0].abs())
    }

    /// The rules, from 0, that speak for the predicted class of a row over its `label`, the
    /// strongest first.
    ///
    /// # Panics
    /// If the table has no such row.
    pub fn witnesses(&mut self, row: usize, label: usize) -> Vec<usize> {
        match self.predict(row).class {
            class if class == label => Vec::new(),
            class => self.strongest(row, |card, gains| card.lead(gains, class, label)),
        }
    }

    /// The rules that fired for a row. Of a scorecard's lines, it gives those whose gains for each
    /// total have some `strength`, the strongest first.
    fn strongest(
        &mut self,
        row: usize,
        strength: impl Fn(&Scorecard, &[f64]) -> f64,
    ) -> Vec<usize> {
        let (bound, fired) = (self.bound, self.predict(row).fired.clone());
        let Some(card) = bound.model.scorecard() else {
            return fired;
        };
        let gains = |line| bound.line_points(line, row..row + 1).concat();
        let lines = fired.iter().map(|&it| (it, strength(card, &gains(it))));
        let lines = (lines.filter(|it| it.1 > 0.0)).sorted_by(|a, b| b.1.total_cmp(&a.1));
        lines.map(|(line, _)| line).collect()
    }
}
