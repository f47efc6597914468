//! The derivatives of a block's log likelihood in the weights of a card.

use std::ops::Range;

use itertools::Itertools;

use super::block::Block;
use super::features::FeatureValues;
use crate::rules::card::Slot;
use crate::rules::kernel;
use crate::rules::loss::Likelihood;
use crate::rules::question::{Curvature, Fit, FitSums, Moments, Products, Quadratic, Screen};
use crate::rules::table::Values;

pub(super) fn fit(block: &mut Block, Fit(card): &Fit, values: &[Values<'_>]) -> FitSums {
    let readings = block.reader.read_all(&card.features, values);
    let likelihood = block.likelihood(card);
    let total = likelihood.total();
    FitSums {
        nats: total.nats,
        blend: total.blend,
        parameters: total.parameters,
        gradient: gradient(&*likelihood, &card.slots, &readings, &mut block.scratch()),
    }
}

pub(super) fn curvature(
    block: &mut Block,
    asked: &Curvature,
    values: &[Values<'_>],
) -> Vec<Quadratic> {
    let readings = block.reader.read_all(&asked.features, values);
    let likelihood = block.likelihood(&asked.card);
    let mut parts = block.scratch();
    let quadratic = |group: &Vec<Slot>| {
        let size = group.len();
        let mut information = vec![0.0; size * (size + 1) / 2];
        let mut runs: Vec<Range<usize>> = Vec::new();
        for run in group.chunk_by(|a, b| a.score == b.score) {
            let start = runs.last().map_or(0, |last| last.end);
            runs.push(start..start + run.len());
        }
        let dense = |slot: &Slot| readings[slot.feature].dense(parts.len());
        let dense = group.iter().map(dense).collect_vec();
        for (index, first) in runs.iter().enumerate() {
            for second in &runs[index..] {
                let scores = (group[first.start].score, group[second.start].score);
                likelihood.information(scores, &mut parts);
                let others = (second != first).then(|| &dense[second.clone()]);
                let gram = kernel::gram(&parts, &dense[first.clone()], others);
                for (i, sums) in first.clone().zip(gram) {
                    let row = &mut information[i * size - i * (i + 1) / 2..];
                    let from = second.start.max(i);
                    row[from..second.end].copy_from_slice(&sums[from - second.start..]);
                }
            }
        }
        Quadratic {
            gradient: gradient(&*likelihood, group, &readings, &mut parts),
            information,
        }
    };
    asked.groups.iter().map(quadratic).collect()
}

pub(super) fn screen(
    block: &mut Block,
    asked: &Screen,
    scores: usize,
    values: &[Values<'_>],
) -> Vec<Vec<Moments>> {
    let readings = block.reader.read_all(&asked.features, values);
    let likelihood = block.likelihood(&asked.card);
    let [mut gradient, mut information, mut products] = [(); 3].map(|()| block.scratch());
    let of_score = |score: usize| {
        likelihood.gradient(score, &mut gradient);
        likelihood.information((score, score), &mut information);
        let moments = |reading: &FeatureValues| {
            let first = reading.dot(&information);
            let second = match reading {
                FeatureValues::Flags(_) => first,
                FeatureValues::Numbers(numbers) => {
                    kernel::multiply(numbers, &information, &mut products);
                    reading.dot(&products)
                }
            };
            Moments {
                gradient: reading.dot(&gradient),
                first,
                second,
            }
        };
        readings.iter().map(moments).collect()
    };
    (0..scores).map(of_score).collect()
}

pub(super) fn products(
    block: &mut Block,
    asked: &Products,
    values: &[Values<'_>],
) -> Vec<Vec<f64>> {
    let readings = block.reader.read_all(&asked.features, values);
    let (likelihood, mut gradient) = (block.likelihood(&asked.card), block.scratch());
    likelihood.gradient(asked.score, &mut gradient);
    let dense = Vec::from_iter(readings.iter().map(|own| own.dense(gradient.len())));
    kernel::gram(&gradient, &dense, None)
}

/// The derivative in the weight of each slot.
fn gradient(
    likelihood: &dyn Likelihood,
    slots: &[Slot],
    readings: &[FeatureValues],
    scratch: &mut [f32],
) -> Vec<f64> {
    let mut gradient = Vec::with_capacity(slots.len());
    for run in slots.chunk_by(|a, b| a.score == b.score) {
        likelihood.gradient(run[0].score, scratch);
        gradient.extend(run.iter().map(|slot| readings[slot.feature].dot(scratch)));
    }
    gradient
}
