//! Decisions that weigh what each mistake costs.

use super::card::{Choice, Odds};
use super::check::is_cost;
use super::description::{Body, Model};
use super::error::{ModelError, require};
use super::list::first_greatest;
use super::target::Target;
use super::word::some_of;
use crate::logic::{Reading, Word};

/// The least share that a cut-off is moved to. Under a large blend, a costly class can be the
/// cheaper guess at every total, and no cut-off would be far enough.
const LEAST_SHARE: f64 = 1e-9;

/// For each of the `classes`, its cost among those `given`, or else 1.
pub(in crate::logic) fn costs_by_class(
    classes: &[String],
    given: &[(String, f64)],
) -> Result<Vec<f64>, ModelError> {
    require(
        given.is_empty() || !classes.is_empty(),
        "costs are for classes, and the target holds amounts",
    )?;
    let reading = Reading::of_texts(classes.iter().map(String::as_str));
    let mut costs = vec![None; classes.len()];
    for (name, cost) in given {
        let word = Word(name);
        let is_it = |class: &String| reading.key(class) == reading.key(name);
        let Some(class) = classes.iter().position(is_it) else {
            let problem = format!("there is a cost for {word}, which is no class; there are");
            return Err(ModelError(format!("{problem} {}", some_of(classes))));
        };
        require(
            is_cost(cost),
            format_args!("the cost for {word} is {cost}; it must be from 1e-9 to 1e9"),
        )?;
        require(
            costs[class].replace(*cost).is_none(),
            format_args!("there are two costs for {word}"),
        )?;
    }
    Ok(costs.into_iter().map(|cost| cost.unwrap_or(1.0)).collect())
}

impl Model {
    /// The model that predicts the class with the least expected cost. Each class that is named
    /// comes with the cost of missing one of its rows, and the others cost 1. The probabilities
    /// stay as they are.
    ///
    /// # Errors
    ///
    /// If a name is no class, or a cost is not positive.
    pub fn with_costs(mut self, given: &[(String, f64)]) -> Result<Self, ModelError> {
        let costs = costs_by_class(self.classes(), given)?;
        match &mut self.body {
            Body::Formula(list) => {
                for verdict in list.verdicts_mut() {
                    let at_stake = verdict.shares().zip(&costs).map(|(p, cost)| p * cost);
                    verdict.class = first_greatest(at_stake);
                }
            }
            Body::Scorecard(card) => {
                let cheapest = costs.iter().copied().fold(f64::MAX, f64::min);
                let head_start = |cost: &f64| head_start(&card.odds, cost / cheapest, costs.len());
                let head_starts: Vec<_> = costs.iter().map(head_start).collect();
                match &mut card.choice {
                    Choice::Cutoff { event, points, .. } => {
                        let lead = head_starts[*event] - head_starts[1 - *event];
                        *points = hundredths(card.odds.even[0] - lead);
                    }
                    Choice::Amount => {}
                    Choice::Most { start } => {
                        let totals = start.iter_mut().zip(&mut card.odds.even);
                        for ((start, even), head_start) in totals.zip(head_starts) {
                            let moved = hundredths(*start - *even + head_start);
                            *even = ((*even + moved - *start) * 1e9).round() / 1e9;
                            *start = moved;
                        }
                    }
                }
            }
        }
        if let Target::Classes { costs: own, .. } = &mut self.output {
            *own = Some(costs);
        }
        Ok(self)
    }
}

/// The points by which a class may trail one that costs `ratio` times less to miss, where those two
/// are the only contenders, and still be the cheaper guess.
fn head_start(odds: &Odds, ratio: f64, classes: usize) -> f64 {
    let blend = odds.link.blend();
    let floor = blend / classes as f64;
    let probability = (1.0 - blend + 2.0 * floor) / (1.0 + ratio);
    let share = ((probability - floor) / (1.0 - blend)).max(LEAST_SHARE);
    odds.doubling * ((1.0 - share) / share).log2()
}

fn hundredths(points: f64) -> f64 {
    (points * 100.0).round() / 100.0 + 0.0
}
