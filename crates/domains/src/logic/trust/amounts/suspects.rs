//! Amounts that are probably wrong.
//!
//! Given the typical amount of its row, an amount is one of: near it, with the errors of Student's
//! law; astray, about as far off as another row's; either of those with its decimal point slipped;
//! or absurd. The share of each is fitted by expectation and maximisation.

use std::f64::consts::PI;

use mdl_select::rules::{self, Effects};
use serde::{Deserialize, Serialize};

use crate::logic::data::statistics::{quantile, sorted};
use crate::logic::learn::search::{LearnError, Miss, POWERS, Slips};
use crate::logic::model::tidy;
use crate::logic::trust::held::Held;
use crate::logic::trust::tuning::{MIXTURE_STEPS, SCALE_ROWS, SUREST_STRAY};
use crate::logic::{Dataset, Law, Model, Suspect, Suspects};

/// The places of the first kinds among the shares. Those of [`POWERS`] follow.
const NEAR: usize = 0;
const ASTRAY: usize = 1;
const ABSURD: usize = 2;
const KINDS: usize = 3 + POWERS.len();

/// The amount of a [`Suspect`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SuspectAmount {
    /// The amount that the row has.
    pub label: f64,
    /// The one that it probably should have.
    pub likely: f64,
    /// If its decimal point has probably slipped, what it was multiplied by, such as 10 or 0.01.
    pub factor: Option<f64>,
}

/// The densities of a row's amount: near and astray as it stands, then the same for each slip.
struct Densities {
    plain: [f64; 2],
    absurd: f64,
    slipped: [[f64; 2]; POWERS.len()],
}

impl Densities {
    /// `near` and `far` are the scales of the two kinds of error, in amounts or their logarithms.
    fn of(miss: Miss, effects: Effects, near: f64, far: f64) -> Self {
        let both = |factor: f64| {
            let error = error(effects, miss.given / factor, miss.typical);
            let stretch = if effects == Effects::Add { factor } else { 1.0 };
            let student = 0.375 / near * (1.0 + (error / near).powi(2) / 4.0).powf(-2.5);
            let normal = (-0.5 * (error / far).powi(2)).exp() / (far * (2.0 * PI).sqrt());
            [student / stretch, normal / stretch]
        };
        let error = error(effects, miss.given, miss.typical) / far;
        Self {
            plain: both(1.0),
            absurd: 1.0 / (PI * far * (1.0 + error * error).min(1e200)),
            slipped: POWERS.map(|power| {
                if miss.given == 0.0 {
                    [0.0; 2]
                } else {
                    both(10f64.powi(power))
                }
            }),
        }
    }

    /// The probability of each kind, if they have these `shares`.
    fn kinds(&self, shares: &[f64; KINDS]) -> [f64; KINDS] {
        let astray = shares[ASTRAY] / (shares[NEAR] + shares[ASTRAY]);
        let density = |kind: usize| match kind {
            NEAR | ASTRAY => self.plain[kind],
            ABSURD => self.absurd,
            _ => (1.0 - astray) * self.slipped[kind - 3][0] + astray * self.slipped[kind - 3][1],
        };
        let joint: [f64; KINDS] = std::array::from_fn(|kind| shares[kind] * density(kind));
        let total = joint.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        joint.map(|own| own / total)
    }
}

/// An amount that has no logarithm is as far off as any can be.
fn error(effects: Effects, amount: f64, typical: f64) -> f64 {
    match effects {
        Effects::Add => amount - typical,
        Effects::Multiply => (amount / typical).ln().max(-100.0),
    }
}

fn densities(misses: &[Miss], effects: Effects) -> Option<Vec<Densities>> {
    let loss = rules::Amounts::new(misses.iter().map(|miss| miss.given).collect(), effects)?;
    let mut order: Vec<usize> = (0..misses.len()).collect();
    order.sort_by(|&a, &b| misses[a].typical.total_cmp(&misses[b].typical));
    let mut near = vec![0.0; misses.len()];
    for band in order.chunks(misses.len().div_ceil((misses.len() / SCALE_ROWS).max(1))) {
        let size = |miss: Miss| error(effects, miss.given, miss.typical).abs() / miss.widening;
        let size = |&row: &usize| size(misses[row]);
        // Two thirds of the errors of Student's law with four degrees are within about its scale.
        let scale = quantile(&sorted(band.iter().map(size)), 0.65).max(loss.least_deviation());
        band.iter()
            .for_each(|&row| near[row] = scale * misses[row].widening);
    }
    let of_row = |(&miss, near): (&Miss, f64)| {
        Densities::of(miss, effects, near, near.hypot(1.4 * loss.spread()))
    };
    Some(misses.iter().zip(near).map(of_row).collect())
}

/// For each row, the probability of each kind.
fn kinds(densities: &[Densities], slips: &Slips) -> Vec<[f64; KINDS]> {
    let (rows, mut shares) = (densities.len() as f64, [0.01; KINDS]);
    shares[NEAR] = 0.9;
    for _ in 0..MIXTURE_STEPS {
        let mut counts = [0.1; KINDS];
        for row in densities {
            counts
                .iter_mut()
                .zip(row.kinds(&shares))
                .for_each(|(count, own)| *count += own);
        }
        // Without a bump to show for them, slips and absurd amounts would only mimic a real tail.
        for kind in (ABSURD..KINDS).filter(|&kind| kind == ABSURD || !slips.has_bump(kind - 3)) {
            counts[kind] = counts[kind].min(0.3);
        }
        shares = counts.map(|count| count / rows);
    }
    densities.iter().map(|row| row.kinds(&shares)).collect()
}

impl Suspects {
    /// Judges each of the `held` rows by its prediction. `model` gives the rules.
    pub(in crate::logic::trust) fn of_amounts(
        model: &Model,
        effects: Effects,
        dataset: &Dataset,
        held: &[Held],
    ) -> Result<Self, LearnError> {
        let bound = model.bind(dataset.table())?;
        let (mut cursor, mut rows) = (bound.cursor(), Vec::new());
        // A large error is no surprise where the model expects one.
        let miss = |held: &Held| {
            let widening = cursor.predict(held.row).widening;
            Some(Miss {
                widening,
                ..held.amount?
            })
        };
        let misses: Vec<Miss> = held.iter().filter_map(miss).collect();
        let Some(densities) =
            densities(&misses, effects).or_else(|| densities(&misses, Effects::Add))
        else {
            return Ok(Self::default());
        };
        let slips = Slips::of(&misses);
        // A count is in doubt only if it is absurd.
        let of_count = |&miss: &Miss| {
            let own = if slips.is_real(miss) { NEAR } else { ABSURD };
            std::array::from_fn(|kind| f64::from(kind == own))
        };
        let kinds = match misses[0].law {
            Law::Robust => kinds(&densities, &slips),
            _ => misses.iter().map(of_count).collect(),
        };
        // Mistakes stray both ways, and a real tail only one.
        let strays = |is_above: bool| {
            let own = misses
                .iter()
                .zip(&kinds)
                .filter(|(miss, _)| (miss.given > miss.typical) == is_above);
            1.0 + own.map(|(_, kinds)| kinds[ASTRAY]).sum::<f64>()
        };
        let (above, below) = (strays(true), strays(false));
        let wrong_strays = SUREST_STRAY * 2.0 * above.min(below) / (above + below);
        for ((held, miss), kinds) in held.iter().zip(&misses).zip(&kinds) {
            let probability = kinds[NEAR] + (1.0 - wrong_strays) * kinds[ASTRAY];
            let slip = POWERS
                .iter()
                .zip(&kinds[3..])
                .find(|(_, chance)| **chance > 0.5);
            let factor = slip.map(|(&power, _)| tidy(10f64.powi(power)));
            let likely = factor.map_or(miss.typical, |factor| tidy(miss.given / factor));
            let doubted = probability < 0.5;
            let movers = if doubted {
                cursor.movers(held.row)
            } else {
                Vec::new()
            };
            rows.push(Suspect {
                row: held.row,
                label: 0,
                likely: 0,
                amount: Some(SuspectAmount {
                    label: miss.given,
                    likely,
                    factor,
                }),
                probability,
                doubted,
                rules: movers,
            });
        }
        rows.sort_by(|a, b| a.probability.total_cmp(&b.probability));
        Ok(Self {
            rows,
            ..Self::default()
        })
    }
}
