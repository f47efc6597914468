//! Growing a list of segments, each with its own level of an amount.
//!
//! A step adds a rule that takes some of the remaining rows, or that splits an earlier rule by going
//! before it with one more literal. Rules are then revised in their places, or dropped.

use std::f64::consts::LN_2;
use std::sync::Arc;

use itertools::{Itertools, chain};

use super::beam::{self, NewtonStep};
use super::description::{Description, Grown, Length, Segments};
use super::feature::{Conjunction, conditions, spliced};
use super::interrupted::Interrupted;
use super::loss::{LevelFit, SegmentLevels};
use super::pair::Pair;
use super::prices::Prices;
use super::question::{Basis, Listing, Probe, Signal};
use super::search::SearchState;
use super::tuning::MAX_LITERALS;
use super::tuning::amounts::{FEWEST_SEGMENT_ROWS, SEGMENT_NATS_PER_ROW, TRIED_SEGMENTS};
use super::tuning::list::BEAM_WIDTH;
use super::{revise, split};
use crate::code;

/// Rules in order, with the level of each and then of the rest.
#[derive(Clone)]
struct Levelled {
    rules: Vec<Conjunction>,
    fit: SegmentLevels,
    length: Length,
}

/// The best list found, if it is shorter than "no rule". It starts from the rules of an `earlier`
/// one, which was found on fewer rows.
pub(super) fn grow(
    search: &mut SearchState<'_>,
    loss: &dyn LevelFit,
    earlier: Option<&Grown>,
) -> Result<Option<Grown>, Interrupted> {
    let starts = chain([Vec::new()], earlier.map(Grown::rules)).collect();
    let (mut path, mut best) = (search.start(), shortest(search, loss, starts)?);
    let mut informative = None;
    while let Some(list) = best.take() {
        let list = polished(search, loss, list)?;
        if !list.rules.is_empty() && list.length.total() < search.no_rule_bits {
            search.report(&mut path, conditions(&list.rules), list.length)?;
            informative = Some((list.clone(), path.clone()));
        }
        let longer = extensions(search, &list)?;
        best = shortest(search, loss, longer)?.filter(|longer| longer.beats(&list));
    }
    let points = |level: &f64| level * search.loss.points_per_score();
    Ok(informative.map(|(Levelled { rules, fit, length }, path)| {
        let levels = fit.levels.iter().map(points).collect();
        Grown {
            description: Description::Segments(Segments { rules, levels }),
            length,
            path,
        }
    }))
}

fn prices<'a>(search: &SearchState<'a>, rules: &[Conjunction]) -> Prices<'a> {
    let mut prices = search.list_prices(rules, 0.0);
    prices.per_condition = SEGMENT_NATS_PER_ROW * search.baseline.weight;
    prices
}

impl Levelled {
    /// `None` if a segment has too few rows, or the list passes the cap or goes against a direction.
    fn new(
        search: &SearchState<'_>,
        loss: &dyn LevelFit,
        rules: Vec<Conjunction>,
        parts: &[Vec<f64>],
    ) -> Option<Self> {
        let fit = loss.levels(&parts.iter().map(Vec::as_slice).collect_vec());
        let scores = || fit.levels.iter().map(|&level| vec![level]).collect();
        let is_allowed = fit.weights.iter().all(|&own| own >= FEWEST_SEGMENT_ROWS)
            && conditions(&rules) <= search.cap
            && search.directions.admit_list(&rules, scores);
        let prices = prices(search, &rules);
        let structure = prices.sent_bits + code::count(rules.len()).get();
        let blend = 1.0 + 0.25 * (1.0 + fit.blend * search.baseline.weight).log2();
        let (numbers, labels) = (search.baseline.bits + blend, fit.nats / LN_2);
        let charged = prices.rate * (structure + fit.precision / LN_2)
            + prices.per_condition * conditions(&rules) as f64;
        let length = Length {
            description: structure + numbers + fit.precision / LN_2,
            labels,
            objective: charged / LN_2 + numbers + labels,
        };
        is_allowed.then_some(Self { rules, fit, length })
    }

    fn beats(&self, other: &Self) -> bool {
        self.length.objective < other.length.objective - 1e-3
    }

    /// The list cut short before one of its segments, which then is the rest.
    fn basis_before(&self, segment: usize) -> Basis {
        Basis::List(Arc::new(Listing {
            rules: self.rules[..segment].to_vec(),
            verdicts: self.fit.verdicts[..=segment].to_vec(),
        }))
    }
}

/// The shortest of some lists that is allowed.
fn shortest(
    search: &mut SearchState<'_>,
    loss: &dyn LevelFit,
    lists: Vec<Vec<Conjunction>>,
) -> Result<Option<Levelled>, Interrupted> {
    let answers = search.tally(&lists)?;
    let levelled = |(rules, parts): (_, &Vec<_>)| Levelled::new(search, loss, rules, parts);
    let all = lists.into_iter().zip(&answers).filter_map(levelled);
    Ok(all.min_by(|a, b| a.length.objective.total_cmp(&b.length.objective)))
}

/// The most promising lists that have one rule more than `list`.
fn extensions(
    search: &mut SearchState<'_>,
    list: &Levelled,
) -> Result<Vec<Vec<Conjunction>>, Interrupted> {
    let (space, prices, last) = (search.space, prices(search, &list.rules), list.rules.len());
    let (room, signal) = (search.cap - conditions(&list.rules), Signal::Statistic(0));
    let basis = list.basis_before(last);
    let found = beam::conjunctions(search, (&basis, &prices), (signal, BEAM_WIDTH), room)?;
    let mut ranked = Vec::from_iter(found.iter().map(|it| (it.worth, last, it.when.clone())));
    // What stands out among the remaining rows may do so among those of earlier rules too.
    if let Some(best) = found.first().filter(|_| last > 0) {
        ranked.push((best.worth, 0, best.when.clone()));
    }
    for (index, rule) in list.rules.iter().enumerate() {
        if rule.conditions() >= room || rule.literals().len() >= MAX_LITERALS {
            continue;
        }
        let probe = Probe::new(signal, rule.clone());
        search.histograms(&list.basis_before(index), &[probe], |_, histogram| {
            let (total, room) = (split::total(space, histogram), room - rule.conditions());
            let gain = |inside: Pair| <NewtonStep as beam::Merit>::saving(inside, total);
            let splits = split::each(&prices, histogram, room, gain);
            if let Some(split) = splits.max_by(|a, b| a.worth().total_cmp(&b.worth())) {
                for (literal, _) in split.sides(space) {
                    let when = rule.with(literal);
                    ranked.push((split.gain - prices.conjunction(&when), index, when));
                }
            }
        })?;
    }
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked.truncate(TRIED_SEGMENTS);
    let inserted = |(_, index, when)| spliced(&list.rules, index..index, &[when]);
    Ok(ranked.into_iter().map(inserted).collect())
}

/// Revises and drops rules while Q falls.
fn polished(
    search: &mut SearchState<'_>,
    loss: &dyn LevelFit,
    mut list: Levelled,
) -> Result<Levelled, Interrupted> {
    loop {
        let (rules, prices) = (&list.rules, prices(search, &list.rules));
        let targets = rules.iter().cloned().enumerate().collect_vec();
        let (basis, room) = (
            list.basis_before(rules.len()),
            search.cap - conditions(rules),
        );
        let revisions = revise::revisions(search, &basis, &prices, &targets, Some(room))?;
        let revised = revisions.into_iter().take(TRIED_SEGMENTS);
        let revised = revised.map(|it| spliced(rules, it.index..it.index + 1, &[it.when]));
        let shorter = (0..rules.len()).map(|index| spliced(rules, index..index + 1, &[]));
        match shortest(search, loss, revised.chain(shorter).collect())? {
            Some(other) if other.beats(&list) => list = other,
            _ => return Ok(list),
        }
    }
}
