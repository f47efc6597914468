//! Choosing, in one pass, the attributes of a wide table that are worth a search.

use std::sync::Arc;

use super::card::Card;
use super::feature::Conjunction;
use super::interrupted::Interrupted;
use super::loss::Loss;
use super::pair::Pair;
use super::prices::Tariff;
use super::question::{Basis, Probe, Signal};
use super::rows::Rows;
use super::search::{Observer, SearchState};
use super::settings::Settings;
use super::space::Space;
use super::split;
use super::thinning::Thinning;
use super::tuning::card::FIRST_BLEND;
use super::tuning::{
    KEPT_ATTRIBUTES, MAX_SET, SCREENED_SCORES, SCREENING_ROWS, UNSCREENED_ATTRIBUTES,
};

/// The attributes whose best single tests say most of the labels, in order, for [`Space::only`].
/// `None` if there are few enough to search them all.
///
/// # Errors
///
/// If the observer stops it, or the rows do not answer.
pub fn screen(
    space: &Space,
    rows: &mut dyn Rows,
    loss: &dyn Loss,
    observer: &mut Observer<'_>,
) -> Result<Option<Vec<usize>>, Interrupted> {
    let (count, attributes) = (rows.count(), space.attributes().len());
    let kept = count.clamp(KEPT_ATTRIBUTES.0, KEPT_ATTRIBUTES.1) as usize;
    if attributes <= UNSCREENED_ATTRIBUTES.max(2 * kept) {
        return Ok(None);
    }
    let settings = Settings::default();
    let mut search = SearchState::new(space, rows, loss, &settings, observer);
    search.enter_stage(Thinning::to(SCREENING_ROWS, count), true)?;
    search.pulse()?;
    let (basis, probes) = (
        Basis::Card(Arc::new(Card::bare(&search.baseline, FIRST_BLEND))),
        probes(&search),
    );
    let prices = search.prices(Tariff::CARD, &[], 0.0);
    let mut worths = vec![f64::NEG_INFINITY; attributes];
    search.histograms(&basis, &probes, |_, histogram| {
        let total = split::total(space, histogram);
        let gain = |inside: Pair| {
            let share = inside.weight / total.weight;
            split::nats(
                inside.value - share * total.value,
                inside.weight * (1.0 - share),
            )
        };
        for (attribute, worth) in worths.iter_mut().enumerate() {
            if let Some(split) =
                split::best(space, &prices, attribute, histogram, total, MAX_SET, gain)
            {
                *worth = worth.max(split.gain - split.price);
            }
        }
    })?;
    search.pulse()?;
    let mut best: Vec<usize> = (0..attributes).collect();
    best.sort_by(|&a, &b| worths[b].total_cmp(&worths[a]));
    best.truncate(kept);
    best.sort_unstable();
    Ok(Some(best))
}

fn probes(search: &SearchState<'_>) -> Vec<Probe> {
    let mut starts = search.baseline.starts.clone();
    starts.sort_by(|a, b| b.usual_gradient.total_cmp(&a.usual_gradient));
    let scores = starts.iter().take(SCREENED_SCORES).map(|start| start.score);
    let probe = |score| {
        Probe::new(
            Signal::Gradient { score, least: 0.0 },
            Conjunction::default(),
        )
    };
    scores.map(probe).collect()
}
