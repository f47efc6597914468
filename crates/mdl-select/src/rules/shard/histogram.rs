//! Histograms of a block's rows.

use std::cell::RefCell;
use std::sync::Arc;

use super::bins::{Bins, Sparse};
use super::block::Block;

use crate::RowSet;
use crate::rules::card::Card;
use crate::rules::feature::{Conjunction, MAX_LEVELS};
use crate::rules::kernel::{self, dispatched};
use crate::rules::loss::Likelihood;
use crate::rules::pair::Pair;
use crate::rules::question::{Basis, Histograms, Listing, Signal};
use crate::rules::space::Binning;
use crate::rules::table::Values;
use crate::rules::tuning::CACHED_ATTRIBUTES;

thread_local! {
    /// All zeros between uses. Clearing so much anew would take longer than a small table does.
    static SUMS: RefCell<Vec<Sums>> = const { RefCell::new(Vec::new()) };
}

/// What each row adds, and the rows that add anything.
struct Parts {
    values: Vec<f32>,
    weights: Vec<f32>,
    rows: RowSet,
}

/// The bins of each attribute start at its place in `offsets`.
pub(super) fn histograms(
    block: &mut Block,
    Histograms { basis, probes }: &Histograms,
    (binnings, offsets): (&[Binning], &[usize]),
    values: &[Values<'_>],
) -> Vec<Vec<Pair>> {
    if block.bins.is_none() && probes.iter().any(|probe| probe.zoom.is_none()) {
        block.bins = Some(Bins::new(binnings, values, block.reader.rows.clone()));
    }
    let mut cover = |when: &Conjunction| block.reader.cover(when, values);
    let withins: Vec<_> = probes.iter().map(|probe| cover(&probe.within)).collect();
    let all = Conjunction::default();
    let covers: Vec<_> = match basis {
        Basis::Card(card) => (card.features.iter())
            .map(|feature| cover(feature.when().unwrap_or(&all)))
            .collect(),
        Basis::List(list) => list.rules.iter().map(cover).collect(),
    };
    let block = &*block;
    let mut likelihood = None;
    let mut parts = Parts {
        values: block.scratch(),
        weights: block.weights.clone(),
        rows: block.reader.labelled.clone(),
    };
    let mut histograms: Vec<Vec<Pair>> = Vec::with_capacity(probes.len());
    // The first histogram of all attributes for this signal, and its rows.
    let mut first: Option<(usize, RowSet)> = None;
    for (index, (probe, within)) in probes.iter().zip(&withins).enumerate() {
        if index == 0 || probes[index - 1].signal != probe.signal {
            parts.rows.clone_from(&block.reader.labelled);
            first = None;
            match basis {
                Basis::List(list) => parts.under_list(block, list, &covers, probe.signal),
                Basis::Card(card) => {
                    let likelihood = likelihood.get_or_insert_with(|| block.likelihood(card));
                    parts.under_card(block, card, &**likelihood, &covers, probe.signal);
                }
            }
        }
        let rows = &**within & &parts.rows;
        if let Some((attribute, cuts)) = &probe.zoom {
            histograms.push(zoom(
                &rows,
                &parts,
                &block.reader.numbers(*attribute, values),
                cuts,
            ));
            continue;
        }
        // A conjunction without one of its literals only adds rows to those that it had.
        let (mut histogram, added) =
            match first.as_ref().filter(|(_, own)| (own - &rows).is_empty()) {
                Some((earlier, own)) => (histograms[*earlier].clone(), &rows - own),
                None => (vec![Pair::ZERO; offsets[offsets.len() - 1]], rows.clone()),
            };
        SUMS.with_borrow_mut(|sums| {
            sums.resize(offsets.len() - 1, [Pair::ZERO; _]);
            match block.bins.as_ref().expect("they were found above") {
                Bins::Sparse(sparse) => scatter_unusual(&added, &parts, sparse, offsets, sums),
                Bins::Dense(dense) => scatter(&added, &parts, dense, sums),
            }
            for (sums, ends) in sums.iter_mut().zip(offsets.windows(2)) {
                for (bin, sum) in histogram[ends[0]..ends[1]].iter_mut().zip(sums) {
                    *bin += std::mem::take(sum);
                }
            }
        });
        histograms.push(histogram);
        first.get_or_insert((index, rows));
    }
    histograms
}

impl Parts {
    fn under_card(
        &mut self,
        block: &Block,
        card: &Card,
        likelihood: &dyn Likelihood,
        covers: &[Arc<RowSet>],
        signal: Signal,
    ) {
        match signal {
            Signal::Gradient { score, least } => {
                likelihood.gradient(score, &mut self.values);
                likelihood.information((score, score), &mut self.weights);
                let gradients = &self.values[..block.reader.rows.len()];
                self.rows = RowSet::from_values(gradients, |gradient| gradient.abs() >= least);
            }
            Signal::Misfit(score) => likelihood.misfit(score, &mut self.values, &mut self.weights),
            Signal::Holding(feature) => {
                let own = card.entries().filter(|(slot, _)| slot.feature == feature);
                let shifts: Vec<_> = own.map(|(slot, weight)| (slot.score, weight)).collect();
                likelihood.savings(&shifts, &covers[feature], &mut self.values);
                self.weights.copy_from_slice(&block.weights);
            }
            Signal::Statistic(_) => unreachable!("only a list has this signal"),
        }
    }

    fn under_list(
        &mut self,
        block: &Block,
        list: &Listing,
        covers: &[Arc<RowSet>],
        signal: Signal,
    ) {
        match signal {
            Signal::Statistic(index) => {
                covers.iter().for_each(|cover| self.rows -= cover);
                block
                    .labels
                    .statistic(index, &list.verdicts[covers.len()], &mut self.values);
            }
            Signal::Holding(rule) => {
                covers[..rule].iter().for_each(|cover| self.rows -= cover);
                let mut rest = self.rows.clone();
                for later in rule + 1..=covers.len() {
                    let taken = &rest & covers.get(later).map_or(&rest, |cover| cover);
                    rest -= &taken;
                    let (with, without) = (&list.verdicts[rule], &list.verdicts[later]);
                    block
                        .labels
                        .verdict_savings(with, without, &taken, &mut self.values);
                }
            }
            Signal::Gradient { .. } | Signal::Misfit(_) => {
                unreachable!("only a card has this signal")
            }
        }
    }

    #[inline(always)]
    fn of(&self, row: usize) -> Pair {
        Pair {
            value: f64::from(self.values[row]),
            weight: f64::from(self.weights[row]),
        }
    }
}

/// Sums rows by `cuts`, which span a small part of the range.
fn zoom(rows: &RowSet, parts: &Parts, numbers: &[f64], cuts: &[f64]) -> Vec<Pair> {
    let mut histogram = vec![Pair::ZERO; cuts.len() + 2];
    let (first, last) = (cuts[0], cuts[cuts.len() - 1]);
    let below = rows & &RowSet::from_values(numbers, |x| x <= first);
    let above = rows & &RowSet::from_values(numbers, |x| x > last);
    for (bin, rows) in [(1, &below), (cuts.len() + 1, &above)] {
        histogram[bin] = Pair {
            value: kernel::sum_where(rows.words(), &parts.values),
            weight: kernel::sum_where(rows.words(), &parts.weights),
        };
    }
    for row in (&(rows - &below) - &above).iter() {
        let number = numbers[row];
        let bin = usize::from(!number.is_nan()) + cuts.partition_point(|&cut| cut < number);
        histogram[bin] += parts.of(row);
    }
    histogram
}

/// The bins of one attribute. With room for any, adding needs no check; one more keeps attributes
/// from sharing the same lines of the cache.
type Sums = [Pair; MAX_LEVELS + 3];

fn scatter_unusual(
    rows: &RowSet,
    parts: &Parts,
    sparse: &Sparse,
    offsets: &[usize],
    sums: &mut [Sums],
) {
    let mut total = Pair::ZERO;
    for row in rows.iter() {
        let part = parts.of(row);
        total += part;
        for &(attribute, bin) in &sparse.rows[row] {
            sums[attribute as usize][usize::from(bin)] += part;
        }
    }
    for ((sums, &usual), ends) in sums.iter_mut().zip(&sparse.usual).zip(offsets.windows(2)) {
        let rest = (sums[..ends[1] - ends[0]].iter()).fold(total, |rest, &bin| rest - bin);
        // Rounding may leave a trace of weight in a bin that has no row.
        if rest.weight > 1e-12 * total.weight || rest.value.abs() > 1e-9 {
            sums[usize::from(usual)] = rest;
        }
    }
}

dispatched! {
    fn scatter(rows: &RowSet, parts: &Parts, bins: &[u8], sums: &mut [Sums]) {
        let width = sums.len();
        let strip = width.div_ceil(width.div_ceil(CACHED_ATTRIBUTES).max(1)).max(1);
        for (first, sums) in (0..).step_by(strip).zip(sums.chunks_mut(strip)) {
            for (index, &word) in rows.words().iter().enumerate() {
                let mut rest = word;
                while rest != 0 {
                    let row = index * 64 + rest.trailing_zeros() as usize;
                    rest &= rest - 1;
                    let part = parts.of(row);
                    for (&bin, sums) in bins[row * width + first..][..sums.len()].iter().zip(&mut *sums) {
                        sums[usize::from(bin) % (MAX_LEVELS + 2)] += part;
                    }
                }
            }
        }
    }
}
