//! The rows in one place, and the messages between them and the search.
//!
//! Answers are counts, sums, and a bounded sample of each numeric column by itself. Only for a
//! draft or an errand do rows travel, and [`Answer::digest`] leaves none of them.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use derive_more::TryInto;
use mdl_select::RowSet;
use mdl_select::rules::cluster::{self, Answers, Draft, Errand, Proposal, Query, Shard, Thinning};
use mdl_select::rules::{self, Label, Space};
use serde::{Deserialize, Serialize};

use super::amounts::{Slips, Sums};
use super::census::{Census, ColumnTotal};
use super::error::LearnError;
use super::labels::Labels;
use super::layout::{Coding, Layout, Levels};
use super::lookup::Crosstab;
use super::phrases::{PhraseCounts, Phrases, writer};
use super::tuning::{LEAST_WRITERS, PHRASED_ROWS, SAMPLED_ROWS};
use crate::logic::{Column, Model, Table};

/// A question for every partition. A partition that was rebuilt can answer it too.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request(pub(super) Ask);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Ask {
    Census,
    /// A sample of each numeric column. Each partition learns from this many rows.
    Numbers(Vec<u64>),
    /// The classes of each text of these fields.
    Crosstabs(Arc<Layout>, Vec<usize>),
    /// The labels of the phrases in free texts.
    Phrases(Arc<Layout>, Phrases),
    /// A part of the search that needs some rows in one place.
    Errand(Arc<Layout>, Errand, Space),
    /// The first stages of the search, on the rows that the thinning takes.
    Draft(Arc<Layout>, Thinning, Space, rules::Settings),
    /// How the predictions of a model compare with the amounts that are no slips.
    Totals(Box<Model>, Slips),
    Sums {
        /// The same number for all requests of one search.
        search: u64,
        /// It comes with the first request, and again when a partition asks for it.
        layout: Option<Arc<Layout>>,
        query: Query,
    },
}

/// The answer of one partition, or of several in a row.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Answer(pub(super) Reply);

#[derive(Clone, Debug, Serialize, Deserialize, TryInto)]
pub(super) enum Reply {
    Census(Census),
    Numbers(Vec<Vec<f64>>),
    Crosstabs(Vec<Crosstab>),
    Phrases(Vec<PhraseCounts>),
    Excerpt(rules::Table),
    Proposals(Vec<Proposal>),
    Draft(Box<Draft>),
    Sums(Answers),
    /// There are none if a partition cannot be read as the model reads it.
    Totals(Option<Sums>),
    /// A partition has not seen the layout of this search, because it was rebuilt.
    NeedsLayout,
}

impl Request {
    /// Whether the partitions answer with some of their rows.
    pub fn gathers_rows(&self) -> bool {
        matches!(self.0, Ask::Draft(..) | Ask::Errand(..))
    }
}

impl Answer {
    /// What the merged answer of all partitions to `request` comes to. It holds no row.
    pub fn digest(self, Request(ask): &Request) -> Self {
        let Reply::Excerpt(excerpt) = &self.0 else {
            return self;
        };
        Self(match ask {
            Ask::Errand(_, errand, space) => {
                let proposals = errand.run(space, excerpt, &mut || Ok(()));
                Reply::Proposals(proposals.expect("nothing stops it"))
            }
            Ask::Draft(layout, _, space, settings) => {
                let rows = layout.partition_rows.iter().sum();
                Reply::Draft(Draft::new(space, excerpt, rows, layout.loss(), settings).into())
            }
            _ => return self,
        })
    }

    /// The answer of these partitions and the `later` ones together.
    ///
    /// # Errors
    ///
    /// If they answer different requests, or their columns differ.
    pub fn merge(self, later: Self) -> Result<Self, LearnError> {
        Ok(Self(match (self.0, later.0) {
            (Reply::Census(census), Reply::Census(later)) => Reply::Census(census.merge(later)?),
            (Reply::Numbers(own), Reply::Numbers(later)) => {
                Reply::Numbers(each(own, later, Vec::extend)?)
            }
            (Reply::Crosstabs(own), Reply::Crosstabs(later)) => {
                Reply::Crosstabs(each(own, later, Crosstab::merge)?)
            }
            (Reply::Phrases(own), Reply::Phrases(later)) => {
                Reply::Phrases(each(own, later, PhraseCounts::merge)?)
            }
            (Reply::Sums(sums), Reply::Sums(later)) => {
                Reply::Sums(sums.plus(&later).ok_or_else(LearnError::mismatch)?)
            }
            (Reply::Excerpt(rows), Reply::Excerpt(later)) => {
                Reply::Excerpt(rows.followed_by(later).ok_or_else(LearnError::mismatch)?)
            }
            (Reply::Totals(sums), Reply::Totals(later)) => {
                Reply::Totals(sums.zip(later).map(|(sums, later)| sums.merge(later)))
            }
            (Reply::NeedsLayout, _) | (_, Reply::NeedsLayout) => Reply::NeedsLayout,
            _ => return Err(LearnError::mismatch()),
        }))
    }
}

/// The answers for each column, with the `later` ones merged in.
fn each<T>(
    mut own: Vec<T>,
    later: Vec<T>,
    merge: impl Fn(&mut T, T),
) -> Result<Vec<T>, LearnError> {
    if own.len() != later.len() {
        return Err(LearnError::mismatch());
    }
    (own.iter_mut().zip(later)).for_each(|(own, later)| merge(own, later));
    Ok(own)
}

/// Finite `numbers` in order. Whole keys are sorted in half the time that floats take.
fn ascending(numbers: Vec<f64>) -> Vec<f64> {
    // Flipping all but the sign of a negative number orders the bits, and is its own inverse.
    let flipped = |bits: i64| bits ^ (bits >> 63 & i64::MAX);
    let keys = numbers
        .into_iter()
        .map(|number| flipped(number.to_bits() as i64));
    let mut keys: Vec<i64> = keys.collect();
    keys.sort_unstable();
    (keys
        .into_iter()
        .map(|key| f64::from_bits(flipped(key) as u64)))
    .collect()
}

/// What a partition keeps between the requests of a search.
pub(in crate::logic) struct Binned {
    search: u64,
    layout: Arc<Layout>,
    levels: Levels,
    sample: Option<Shard>,
}

/// A table, and the rows of it to learn from.
pub(in crate::logic) struct Part<'a> {
    pub table: &'a Table,
    pub labels: &'a Labels,
    pub rows: Cow<'a, RowSet>,
}

impl<'a> Part<'a> {
    pub fn new(
        table: &'a Table,
        labels: &'a Labels,
        only: Option<&[u32]>,
    ) -> Result<Self, LearnError> {
        let count = table.rows();
        labels.check_length(count)?;
        let mut rows = RowSet::from_fn(count, |row| labels.of(row).is_some());
        if let Some(only) = only {
            let mut chosen = RowSet::empty(count);
            only.iter().for_each(|&row| chosen.insert(row as usize));
            rows &= &chosen;
        }
        Ok(Self {
            table,
            labels,
            rows: Cow::Owned(rows),
        })
    }

    pub fn answer(
        &self,
        number: usize,
        Request(ask): &Request,
        binned: &mut Option<Binned>,
    ) -> Answer {
        Answer(match ask {
            Ask::Census => {
                let total = |column: &Column, _| ColumnTotal::of(&column.values, &self.rows);
                let columns = self.table.each_column(total);
                Reply::Census(Census::of(self.table, self.labels, &self.rows, columns))
            }
            Ask::Numbers(rows) => {
                let thinning = Thinning::to(SAMPLED_ROWS, rows.iter().sum());
                let taken = thinning.of(self.rows.iter().zip(rows[..number].iter().sum()..));
                Reply::Numbers(self.numbers(&taken.map(|(row, _)| row).collect::<Vec<_>>()))
            }
            Ask::Crosstabs(layout, fields) => {
                let label = self.labeller(layout);
                let crosstab = |&field: &usize| {
                    let (column, field) = &layout.fields[field];
                    let rows = self.rows.iter().map(|row| (row, label(row)));
                    // A column that cannot be read has no cell in the rows learned from.
                    let values = self.table.read_column(*column, field);
                    values
                        .map(|values| Crosstab::of(&values, rows))
                        .unwrap_or_default()
                };
                Reply::Crosstabs(fields.iter().map(crosstab).collect())
            }
            Ask::Phrases(layout, asked) => Reply::Phrases(self.phrases(number, layout, asked)),
            Ask::Errand(layout, Errand { thinning, .. }, _) | Ask::Draft(layout, thinning, ..) => {
                let fresh;
                let levels = match binned {
                    Some(binned) if binned.layout == *layout => &binned.levels,
                    _ => {
                        fresh = Levels::new(layout, self.table);
                        &fresh
                    }
                };
                let values = levels.values(layout, self.table);
                Reply::Excerpt(self.lend(number, layout, &values, |part| part.excerpt(*thinning)))
            }
            Ask::Totals(model, slips) => Reply::Totals(
                Sums::of(model, slips, (self.table, self.labels), self.rows.iter()).ok(),
            ),
            Ask::Sums {
                search,
                layout,
                query,
            } => {
                binned.take_if(|binned| binned.search != *search);
                if let Some(layout) = layout {
                    binned.get_or_insert_with(|| Binned {
                        search: *search,
                        layout: layout.clone(),
                        levels: Levels::new(layout, self.table),
                        sample: None,
                    });
                }
                match binned {
                    Some(binned) => Reply::Sums(self.sums(number, binned, query)),
                    None => Reply::NeedsLayout,
                }
            }
        })
    }

    fn phrases(&self, number: usize, layout: &Layout, asked: &Phrases) -> Vec<PhraseCounts> {
        let (label, rows) = (self.labeller(layout), &layout.partition_rows);
        let key = asked.keys.iter().find_map(|key| self.table.position(key));
        // A trial fit on a sample has other rows.
        let units = (asked.writers.as_ref()).filter(|units| units.len() == self.table.rows());
        let about = |(row, _): (usize, _)| {
            let label = label(row);
            let class = match self.labels.amounts() {
                Some(amounts) => asked.cuts.partition_point(|&cut| cut < amounts[row]),
                None => label.value as usize,
            };
            let named = key.and_then(|key| writer(self.table.cell(row, key)));
            let writer = units.map(|units| units[row].into()).or(named);
            (row, (class, label.weight.into()), writer)
        };
        let thinning = Thinning::to(PHRASED_ROWS, rows.iter().sum());
        let taken = thinning.of(self.rows.iter().zip(rows[..number].iter().sum()..));
        let taken = Vec::from_iter(taken.map(about));
        // Only a table in one place knows which phrases are rare.
        let least = if rows.len() == 1 { LEAST_WRITERS } else { 1 };
        let counts = |&field: &usize| {
            let (column, field) = &layout.fields[field];
            let texts = self.table.read_column(*column, field);
            texts.map_or(PhraseCounts::default(), |texts| {
                PhraseCounts::of(&texts, &taken, least)
            })
        };
        asked.fields.iter().map(counts).collect()
    }

    fn numbers(&self, rows: &[usize]) -> Vec<Vec<f64>> {
        let sample = |numbers: &[f64]| {
            let mut sample: Vec<f64> = rows.iter().map(|&row| numbers[row]).collect();
            sample.retain(|number| number.is_finite());
            // Once each column is sorted, no row can be put together again.
            ascending(sample)
        };
        let mut samples =
            (self.table).each_column(|it, _| it.values.numbers().map_or(Vec::new(), sample));
        samples.push(self.labels.amounts().map(sample).unwrap_or_default());
        samples
    }

    fn sums(&self, number: usize, binned: &mut Binned, query: &Query) -> Answers {
        let (layout, sample) = (&binned.layout, &mut binned.sample);
        let values = binned.levels.values(layout, self.table);
        sample.take_if(|sample| sample.thinning() != query.thinning);
        let sample = sample.get_or_insert_with(|| {
            self.lend(number, layout, &values, |part| {
                Shard::new(&layout.binnings, layout.loss(), part, query.thinning)
            })
        });
        sample.answer(query, &values)
    }

    /// Calls `work` with its rows as a search sees them.
    fn lend<T>(
        &self,
        number: usize,
        layout: &Layout,
        values: &[rules::Values<'_>],
        work: impl FnOnce(cluster::Part<'_>) -> T,
    ) -> T {
        work(cluster::Part {
            values,
            rows: &self.rows,
            label: &self.labeller(layout),
            earlier: layout.partition_rows[..number].iter().sum(),
        })
    }

    /// Gives the label of a row that is learned from, with its class numbered as in `layout`.
    fn labeller<'b>(&'b self, layout: &'b Layout) -> impl Fn(usize) -> Label + Sync {
        let places: HashMap<&String, usize> = layout.classes.iter().zip(0..).collect();
        let classes = Vec::from_iter(self.labels.classes().iter().map(|class| places[class]));
        let counting = match &layout.coding {
            Coding::Counts(_, counting) => Some((counting, counting.spans(self.table))),
            _ => None,
        };
        move |row| {
            let (class, weight) = self.labels.of(row).expect("the row has a label");
            let (class, label) = match self.labels.amounts() {
                Some(amounts) => (0, Label::amount(amounts[row])),
                None => (classes[class], Label::class(classes[class])),
            };
            Label {
                weight: (weight * layout.factors[class]) as f32,
                exposure: counting.map_or(1.0, |(it, spans)| {
                    it.exposure(spans, row, label.value) as f32
                }),
                ..label
            }
        }
    }
}
