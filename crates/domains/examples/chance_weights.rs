//! Fits the weights of a sequence's chance by maximum likelihood.
//!
//! ```sh
//! cargo run --release -p domains --example chance_weights -- SAMPLE.tsv
//! ```
//!
//! The file has a header, then a name and at least 35 terms with commas between them, as for
//! `cargo xtask bench sequence`. Every other sequence is fitted on, cut to each of several lengths,
//! together with random sequences. The others show how well the weights carry over.

use std::error::Error;

use domains::sequence::Terms;
use domains::sequence::calibration::{CHANCE_WEIGHTS, Rival, Weights, chances, rivals};
use rand::prelude::*;

const LENGTHS: [usize; 8] = [3, 4, 5, 6, 7, 9, 14, 25];
const RANDOM_SEQUENCES: usize = 100;

/// The rules for the first terms of a sequence, and the one that went on rightly, if any did.
struct Case {
    length: usize,
    rivals: Vec<Rival>,
    right: Option<usize>,
}

fn cases(sequences: &[Vec<String>]) -> Result<Vec<Case>, Box<dyn Error>> {
    let mut cases = Vec::new();
    for terms in sequences {
        for length in LENGTHS {
            let (seen, ahead) = terms.split_at_checked(length).ok_or("too few terms")?;
            let (rivals, next): (_, Vec<_>) = rivals(&seen.join(",").parse::<Terms>()?)
                .into_iter()
                .unzip();
            let right = next.iter().position(|next| {
                next.iter()
                    .map(ToString::to_string)
                    .eq(ahead.iter().take(10).cloned())
            });
            cases.push(Case {
                length,
                rivals,
                right,
            });
        }
    }
    Ok(cases)
}

/// Draws from 2 to a million values, and running totals of such draws.
fn random_sequences() -> Vec<Vec<String>> {
    let mut rng = StdRng::seed_from_u64(0);
    let sequence = |index: usize| {
        let (values, mut total) = (10_f64.powf(rng.random_range(0.31..6.0)) as u64, 0);
        let term = |_| {
            total = total * (index % 2) as u64 + rng.random_range(0..values);
            total.to_string()
        };
        (0..35).map(term).collect()
    };
    (0..RANDOM_SEQUENCES).map(sequence).collect()
}

fn loss(cases: &[Case], weights: &Weights) -> f64 {
    let surprise = |case: &Case| {
        let chances = chances(&case.rivals, weights);
        let of_outcome = case
            .right
            .map_or(1.0 - chances.iter().sum::<f64>(), |right| chances[right]);
        -of_outcome.max(1e-9).ln()
    };
    cases.iter().map(surprise).sum::<f64>() / cases.len() as f64
}

/// Moves one weight at a time while that helps, in ever smaller steps.
fn fitted(cases: &[Case]) -> Weights {
    let mut weights = CHANCE_WEIGHTS;
    let mut least = loss(cases, &weights);
    for step in [0.32, 0.08, 0.02, 0.01] {
        let mut has_moved = true;
        while std::mem::take(&mut has_moved) {
            for (index, sign) in (0..weights.len()).flat_map(|index| [(index, 1.0), (index, -1.0)])
            {
                let mut moved = weights;
                moved[index] += sign * step;
                let loss = loss(cases, &moved);
                if loss < least - 1e-6 {
                    (weights, least, has_moved) = (moved, loss, true);
                }
            }
        }
    }
    weights
}

/// For each length, the mean chance of the best guesses above one half, and the share that were right.
fn print_calibration(cases: &[Case], weights: &Weights) {
    println!("loss {:.4}", loss(cases, weights));
    for length in LENGTHS {
        let (mut count, mut stated, mut right) = (0.0, 0.0, 0.0);
        for case in cases.iter().filter(|case| case.length == length) {
            let chances = chances(&case.rivals, weights);
            if let Some(best) = chances.iter().position(|&chance| chance > 0.5) {
                count += 1.0;
                stated += chances[best];
                right += f64::from(case.right == Some(best));
            }
        }
        let [stated, right] = [stated, right].map(|sum| 100.0 * sum / f64::max(count, 1.0));
        println!(
            "  {length:2} terms: {count:3} above one half, stated {stated:.0}%, right {right:.0}%"
        );
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("give a file of sequences")?;
    let mut halves = [random_sequences(), Vec::new()];
    for (index, line) in std::fs::read_to_string(path)?.lines().skip(1).enumerate() {
        let terms = line.split('\t').nth(1).ok_or("a line has no terms")?;
        halves[index % 2].push(terms.split(',').map(String::from).collect());
    }
    let (fitted_on, others) = (cases(&halves[0])?, cases(&halves[1])?);
    for (name, weights) in [("In use", CHANCE_WEIGHTS), ("Fitted", fitted(&fitted_on))] {
        print!("{name}: {weights:.2?}\nOn the other sequences: ");
        print_calibration(&others, &weights);
    }
    Ok(())
}
