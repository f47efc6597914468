//! Rows held in one place, binned once, which answer a search's queries.

pub(super) mod bins;
mod block;
mod derivatives;
mod features;
mod histogram;

use std::sync::Arc;

use rayon::prelude::*;

use self::block::Block;

use super::card::Card;
use super::loss::Loss;
use super::question::{Answers, AnyAnswer, AnyQuestion, Query, Sums};
use super::space::{self, Binning};
use super::table::{Part, Table, Values};
use super::thinning::Thinning;

/// Sums are taken over blocks of this many rows and added in order, whatever the threads.
const BLOCK: usize = 8192;
/// With fewer blocks, waking another thread costs more than it saves.
const PARALLEL_BLOCKS: usize = 4;
/// The bytes of cached readings, and of sums that wait to be added.
const SCRATCH: usize = 8 << 20;
/// With more rows times scores, the predictions of a card are worked out anew for each question.
const KEPT_PREDICTIONS: usize = 32 << 20;

/// The binned rows that one [`Thinning`] takes, and their labels.
#[derive(Debug)]
pub struct Shard {
    thinning: Thinning,
    /// A copy of the rows, unless they are all the rows of a part.
    excerpt: Option<Table>,
    binned: Binned,
}

impl Shard {
    /// Bins the rows of `part` that `thinning` takes.
    ///
    /// # Panics
    ///
    /// If the values do not match `binnings`, or a label is not one that `loss` knows.
    pub fn new(binnings: &[Binning], loss: &dyn Loss, part: Part<'_>, thinning: Thinning) -> Self {
        if thinning != Thinning::NONE {
            return Self::of_excerpt(binnings, loss, part.excerpt(thinning), thinning);
        }
        Self {
            thinning,
            excerpt: None,
            binned: Binned::new(binnings, loss, part),
        }
    }

    /// As [`Self::new`], from the rows that `thinning` has taken.
    pub(super) fn of_excerpt(
        binnings: &[Binning],
        loss: &dyn Loss,
        excerpt: Table,
        thinning: Thinning,
    ) -> Self {
        Self {
            thinning,
            binned: excerpt.as_part(|part| Binned::new(binnings, loss, part)),
            excerpt: Some(excerpt),
        }
    }

    /// The thinning of the queries that it can answer.
    pub fn thinning(&self) -> Thinning {
        self.thinning
    }

    /// Its answers. The `values` are those of the part that it was made from.
    ///
    /// # Panics
    ///
    /// If the query has another thinning.
    pub fn answer(&mut self, query: &Query, values: &[Values<'_>]) -> Answers {
        assert_eq!(query.thinning, self.thinning, "the query is for other rows");
        let own = self.excerpt.as_ref().map(Table::values);
        let values = own.as_deref().unwrap_or(values);
        let answer = |question| self.binned.answer(question, values);
        Answers(query.questions.iter().map(answer).collect())
    }
}

#[derive(Debug)]
struct Binned {
    /// At least one, so that no rows give sums of the right shape too.
    blocks: Vec<Block>,
    scores: usize,
    binnings: Vec<Binning>,
    /// Where each attribute's bins start in a histogram, and where the last ends.
    offsets: Vec<usize>,
    /// The card whose predictions the blocks hold.
    card: Option<Arc<Card>>,
}

impl Binned {
    fn new(binnings: &[Binning], loss: &dyn Loss, part: Part<'_>) -> Self {
        assert_eq!(
            binnings.len(),
            part.values.len(),
            "one column of values for each attribute"
        );
        let rows = part.rows.rows();
        let count = rows.div_ceil(BLOCK).max(1);
        let block = |index: usize| {
            let range = index * BLOCK..rows.min((index + 1) * BLOCK);
            Block::new(loss, part, range, SCRATCH / count)
        };
        let blocks = if count < PARALLEL_BLOCKS {
            (0..count).map(block).collect()
        } else {
            (0..count).into_par_iter().map(block).collect()
        };
        Self {
            blocks,
            scores: loss.scores(),
            binnings: binnings.to_vec(),
            offsets: space::offsets(binnings),
            card: None,
        }
    }

    fn answer(&mut self, question: &AnyQuestion, values: &[Values<'_>]) -> AnyAnswer {
        let keeps_predictions = self.blocks.len() * BLOCK * self.scores <= KEPT_PREDICTIONS;
        let new_card = question.card().filter(|&card| {
            !keeps_predictions || self.card.replace(card.clone()).as_ref() != Some(card)
        });
        let (scores, offsets) = (self.scores, &self.offsets[..]);
        let answer = |block: &mut Block| {
            if let Some(card) = new_card {
                block.apply(card, scores, values);
            }
            let answer = match question {
                AnyQuestion::Coverage(asked) => AnyAnswer::Coverage(block.tally(asked, values)),
                AnyQuestion::Fit(asked) => AnyAnswer::Fit(derivatives::fit(block, asked, values)),
                AnyQuestion::Curvature(asked) => {
                    AnyAnswer::Curvature(derivatives::curvature(block, asked, values))
                }
                AnyQuestion::Screen(asked) => {
                    AnyAnswer::Screen(derivatives::screen(block, asked, scores, values))
                }
                AnyQuestion::Products(asked) => {
                    AnyAnswer::Products(derivatives::products(block, asked, values))
                }
                AnyQuestion::Histograms(asked) => AnyAnswer::Histograms(histogram::histograms(
                    block,
                    asked,
                    (&self.binnings, offsets),
                    values,
                )),
            };
            if !keeps_predictions {
                block.predictions = Vec::new();
            }
            answer
        };
        let add = |mut total: AnyAnswer, answer: AnyAnswer| {
            total.add(&answer).expect("the blocks answer one question");
            total
        };
        let total = if self.blocks.len() < PARALLEL_BLOCKS {
            self.blocks.iter_mut().map(answer).reduce(add)
        } else {
            let bytes = 8 * question.numbers(scores, offsets[offsets.len() - 1]);
            let wave = (SCRATCH / (bytes + 1)).max(2 * rayon::current_num_threads());
            let waves = self.blocks.chunks_mut(wave);
            waves
                .flat_map(|blocks| blocks.par_iter_mut().map(answer).collect::<Vec<_>>())
                .reduce(add)
        };
        total.expect("there is a block")
    }
}
