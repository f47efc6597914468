//! What a scorecard's total means: how unseen rows fared in each band of it.

use learner_schema::{Backtest, Caution};
use serde::{Deserialize, Serialize};

use super::held::Held;

use crate::logic::trust::tuning::{BAND_PROBABILITIES, BAND_ROWS, BAND_SHARES};
use crate::logic::{BoundModel, Model};

/// What bands are of, and what their rates mean.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    /// A row's points. The rate is the share of rows that have this class.
    Points(String),
    /// The probability of a row's predicted class. The rate is the share of rows that have it.
    Probability,
}

/// The unseen rows from one total up to another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Band {
    /// The least total. The first band has none.
    pub from: Option<f64>,
    /// The least total of the next band.
    pub below: Option<f64>,
    /// Its rows.
    pub rows: u64,
    /// The share of them that have the class.
    pub rate: f64,
    /// The least rate on new rows. Each band's two bounds hold together.
    pub low: f64,
    /// The greatest rate on new rows.
    pub high: f64,
}

/// Where a band begins, as it is printed and as a probability. The fits that did not see a row have
/// other points than the printed model, so rows are placed by their probabilities.
#[derive(Clone, Copy)]
struct Edge {
    printed: f64,
    probability: f64,
}

/// For a scorecard, what its bands are of, and two or more bands of the `held` rows, the lowest first.
pub(super) fn bands(
    (model, bound): (&Model, &BoundModel<'_>),
    held: &[Held],
    caution: Caution,
) -> Option<(Measure, Vec<Band>)> {
    model.scorecard()?;
    let edge = |probability| Edge {
        printed: probability,
        probability,
    };
    let (measure, edges) = match model.event() {
        Some(event) => {
            let edges = edges_of_points((model, bound), event, held.len());
            (Measure::Points(model.classes()[event].clone()), edges)
        }
        None => (Measure::Probability, BAND_PROBABILITIES.map(edge).to_vec()),
    };
    let bands = divide(held, |held| held.forecast(model.event()), &edges, caution);
    (bands.len() > 1).then_some((measure, bands))
}

/// The cut-off, and then round totals near the [`BAND_SHARES`] of rows.
fn edges_of_points(
    (model, bound): (&Model, &BoundModel<'_>),
    event: usize,
    rows: usize,
) -> Vec<Edge> {
    let mut cursor = bound.cursor();
    let scored = |row| {
        let said = cursor.predict(row);
        Some((said.total?, said.probabilities[event]))
    };
    let mut rows: Vec<(f64, f64)> = (0..rows).filter_map(scored).collect();
    rows.sort_by(|a, b| a.0.total_cmp(&b.0));
    let total_at = |share: f64| {
        rows.get((share * rows.len() as f64) as usize)
            .map(|row| row.0)
    };
    let width = total_at(0.9)
        .zip(total_at(0.1))
        .map_or(0.0, |(high, low)| high - low);
    let step = [50.0, 10.0, 5.0]
        .into_iter()
        .find(|step| width >= 5.0 * step)
        .unwrap_or(1.0);
    let round = BAND_SHARES
        .into_iter()
        .filter_map(total_at)
        .map(|it| (it / step).round() * step + 0.0);
    let cut_off = model.cut_off();
    let apart = round.filter(|total| cut_off.is_none_or(|cut| (total - cut).abs() >= step));
    let edge = |printed: f64| {
        let first = rows.partition_point(|row| row.0 < printed);
        let probability = rows
            .get(first.checked_sub(1)?)?
            .1
            .midpoint(rows.get(first)?.1);
        Some(Edge {
            printed,
            probability,
        })
    };
    cut_off.into_iter().chain(apart).filter_map(edge).collect()
}

/// Divides the rows at as many of the `edges` as leave enough in each band, the earlier ones first.
/// `place` gives a row's probability, and whether it counts towards the rate.
fn divide(
    held: &[Held],
    place: impl Fn(&Held) -> (f64, bool),
    edges: &[Edge],
    caution: Caution,
) -> Vec<Band> {
    let mut rows: Vec<&Held> = held.iter().collect();
    rows.sort_by(|a, b| place(a).0.total_cmp(&place(b).0));
    let mut starts = vec![(0, None), (rows.len(), None)];
    for edge in edges {
        let start = rows.partition_point(|held| place(held).0 < edge.probability);
        if starts
            .iter()
            .all(|&(other, _)| start.abs_diff(other) >= BAND_ROWS)
        {
            starts.push((start, Some(edge.printed)));
        }
    }
    starts.sort_by_key(|&(start, _)| start);
    let band = |two: &[(usize, Option<f64>)]| {
        let own = rows[two[0].0..two[1].0].iter();
        let hits = Backtest::of_shares(own.map(|held| held.scored(place(held).1)));
        Band {
            from: two[0].1,
            below: two[1].1,
            rows: hits.rows(),
            rate: hits.mean(),
            low: hits.at_least(caution.split(2)),
            high: hits.at_most(caution.split(2)),
        }
    };
    starts.windows(2).map(band).collect()
}
