//! One small change to a conjunction whose consequences stay as they are: a literal dropped,
//! added or replaced, or a threshold moved to any gap. With the consequences fixed, each row's
//! gain from being covered is known exactly, so one histogram prices all changes of a kind.

use itertools::Itertools;

use super::feature::{Conjunction, Cut, Literal};
use super::interrupted::Interrupted;
use super::pair::Pair;
use super::prices::Prices;
use super::question::{Basis, Probe, Signal};
use super::search::SearchState;
use super::split;
use super::tuning::MIN_REVISION_NATS;

#[derive(Clone, Debug)]
pub(super) struct Revision {
    /// The feature or rule.
    pub index: usize,
    pub when: Conjunction,
    /// The nats that it saves if made alone, after its price.
    pub worth: f64,
}

/// The best change to each of `targets` that has one, the best first. None adds more than `room`
/// conditions. Without any, only thresholds move, and only between their neighbouring coarse cuts.
pub(super) fn revisions(
    search: &mut SearchState<'_>,
    basis: &Basis,
    prices: &Prices<'_>,
    targets: &[(usize, Conjunction)],
    room: Option<usize>,
) -> Result<Vec<Revision>, Interrupted> {
    let (space, is_free, room) = (search.space, room.is_some(), room.unwrap_or(0));
    let mut probes = Vec::new();
    // For each probe: its target, and for a zoom the literal and its possible cuts.
    let mut about = Vec::new();
    for (target, (index, when)) in targets.iter().enumerate() {
        let signal = Signal::Holding(*index);
        if is_free {
            probes.push(Probe::new(signal, when.clone()));
            about.push((target, None));
        }
        for (position, &literal) in when.literals().iter().enumerate() {
            let within = when.without(position);
            // A lone flag has no other form, and the selection of slots swaps it more cheaply.
            if is_free && (when.literals().len() > 1 || !space.is_flag(literal.attribute)) {
                probes.push(Probe::new(signal, within.clone()));
                about.push((target, None));
            }
            if let Some(((cut, _), ordered)) = literal.bound().zip(space.ordered(literal.attribute))
                && ordered.around(cut).len() > 1
            {
                let cuts: Vec<Cut> = ordered.around(cut).map(|gap| ordered.cut(gap)).collect();
                let values = cuts.iter().map(|cut| cut.value).collect();
                probes.push(Probe {
                    zoom: Some((literal.attribute, values)),
                    ..Probe::new(signal, within)
                });
                about.push((target, Some((literal, cuts))));
            }
        }
    }
    let mut best: Vec<Option<Revision>> = vec![None; targets.len()];
    let mut saved_now = 0.0;
    search.histograms(basis, &probes, |number, histogram| {
        let (within, (target, zoom)) = (&probes[number].within, &about[number]);
        let (index, now) = &targets[*target];
        let room = room.saturating_add(now.conditions());
        let mut options = Vec::new();
        if let Some((literal, cuts)) = zoom {
            let (literal, more) = best_cut(prices, *literal, cuts, histogram);
            options.push((within.with(literal), saved_now + more));
        } else {
            let total = split::total(space, histogram);
            if within == now {
                saved_now = total.value;
            } else if !within.literals().is_empty() {
                options.push((within.clone(), total.value));
            }
            let gain = |inside: Pair| inside.value.max(total.value - inside.value);
            let room = room - within.conditions();
            let splits = split::each(prices, histogram, room, gain);
            // The last of equals is kept, so go backwards to prefer the first attribute.
            if let Some(split) = splits.rev().max_by(|a, b| a.worth().total_cmp(&b.worth())) {
                for (literal, sum) in split.sides(space) {
                    options.push((within.with(literal), sum.value));
                }
            }
        }
        for (when, saved) in options {
            let price = prices.conjunction(&when) - prices.conjunction(now);
            let worth = saved - saved_now - price;
            let (index, best) = (*index, &mut best[*target]);
            let least = best.as_ref().map_or(MIN_REVISION_NATS, |best| best.worth);
            if worth > least && when.conditions() <= room && &when != now {
                *best = Some(Revision { index, when, worth });
            }
        }
    })?;
    let revised = best.into_iter().zip(targets);
    let revised = revised.filter_map(|(revision, (_, now))| Some((revision?, now)));
    let (mut room, mut revisions) = (room, Vec::new());
    for (revision, now) in revised.sorted_by(|a, b| b.0.worth.total_cmp(&a.0.worth)) {
        let added = revision.when.conditions().saturating_sub(now.conditions());
        if added <= room {
            room -= added;
            revisions.push(revision);
        }
    }
    Ok(revisions)
}

/// `literal` at the best of `cuts`, and how many more nats its rows save there than they do now.
fn best_cut(
    prices: &Prices<'_>,
    literal: Literal,
    cuts: &[Cut],
    histogram: &[Pair],
) -> (Literal, f64) {
    let from_below = literal.bound().is_some_and(|(_, from_below)| from_below);
    let mut below = 0.0;
    let option = |(&cut, bin): (&Cut, &Pair)| {
        below += bin.value;
        let (moved, saved) = (literal.at(cut), if from_below { -below } else { below });
        (moved, saved, saved - prices.literal(moved))
    };
    let options = cuts.iter().zip(&histogram[1..]).map(option).collect_vec();
    // Of cuts that do equally well, the middle one leaves the widest margin.
    let top = (options.iter()).fold(f64::NEG_INFINITY, |top, option| top.max(option.2));
    let ties = Vec::from_iter(options.iter().filter(|option| option.2 >= top - 1e-6));
    let now = options.iter().find(|option| option.0 == literal);
    let moved = ties.get(ties.len() / 2).zip(now);
    moved.map_or((literal, 0.0), |(best, now)| (best.0, best.1 - now.1))
}
