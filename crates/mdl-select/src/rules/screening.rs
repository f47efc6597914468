//! Choosing, in one pass, the attributes of a wide table that are worth a search.

use std::sync::Arc;

use itertools::Itertools;

use super::beam::{Merit, NewtonStep};
use super::card::Card;
use super::interrupted::Interrupted;
use super::loss::Loss;
use super::prices::Tariff;
use super::question::{Basis, Probe};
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
    let basis = Basis::Card(Arc::new(Card::bare(&search.baseline, FIRST_BLEND)));
    let mut starts = search.baseline.starts.clone();
    starts.sort_by(|a, b| b.usual_gradient.total_cmp(&a.usual_gradient));
    starts.truncate(SCREENED_SCORES);
    let probes = Vec::from_iter(starts.iter().map(|start| Probe::gradient(start.score)));
    let prices = search.prices(Tariff::CARD, &[], 0.0);
    let mut worths = vec![f64::NEG_INFINITY; attributes];
    search.histograms(&basis, &probes, |_, histogram| {
        let total = split::total(space, histogram);
        let gain = |inside| NewtonStep::saving(inside, total);
        for split in split::each(&prices, histogram, MAX_SET, gain) {
            let worth = &mut worths[split.literal.attribute];
            *worth = worth.max(split.worth());
        }
    })?;
    search.pulse()?;
    let best = (0..attributes).sorted_by(|&a, &b| worths[b].total_cmp(&worths[a]));
    Ok(Some(best.take(kept).sorted().collect()))
}
