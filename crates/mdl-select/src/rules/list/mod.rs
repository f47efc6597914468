//! Growing a rule list.
//!
//! Rules are added most reliable first, in Laird's sense, among those that shorten Q. Each is then
//! revised in its place, and dropped if it no longer pays.

mod code;
mod polish;
mod proposed;

use std::iter::zip;

use evidence_math::{Bits, Record, Risk};
use itertools::Itertools;

use self::code::{Tallied, prices, tally};
use super::beam::{self, Beam, Merit};
use super::description::{Description, Grown, Nearest, Rule, RuleList, Scorecard, Step};
use super::feature::Conjunction;
use super::interrupted::Interrupted;
use super::pair::Pair;
use super::question::{Coverage, Signal};
use super::search::SearchState;
use super::tuning::MAX_LITERALS;
use super::tuning::list::{
    BEAM_WIDTH, CATCH_UP_SHARE, NAMED_CLASSES, POOLED_LINES, RANKING_RATE, SHORT_CARD_LINES,
};

use self::polish::polish;
pub(super) use self::proposed::{small, tree};

/// Rows are given their own frequency of a class, if it is higher than that of the others.
struct OwnFrequency;

impl Merit for OwnFrequency {
    fn variance(share: f64) -> f64 {
        share * (1.0 - share)
    }

    fn saving(sum: Pair, root: Pair) -> f64 {
        let nats = |Pair { value, weight }: Pair| {
            let part = |count: f64| match count > 0.0 {
                true => count * (weight / count).ln(),
                false => 0.0,
            };
            part(value) + part(weight - value)
        };
        if sum.value * root.weight > root.value * sum.weight {
            nats(root) - nats(sum) - nats(root - sum)
        } else {
            0.0
        }
    }
}

pub(super) fn no_rule(search: &SearchState<'_>) -> Grown {
    let length = Tallied::empty(search).length;
    let total = search.baseline.weight + 0.5 * search.totals.len() as f64;
    let otherwise = search.totals.iter().map(|weight| (weight + 0.5) / total);
    let (rules, otherwise) = (Vec::new(), otherwise.collect());
    let (conditions, bits) = (0, length.total());
    Grown {
        description: Description::List(RuleList { rules, otherwise }),
        length,
        path: vec![Step { conditions, bits }],
    }
}

/// The best list found, if it is shorter than "no rule". The conjunctions of `card` give one
/// start, and lists are also started `afresh`, if asked. If the list is to compete with the card,
/// `was_behind` says how it did on fewer rows, and one that falls far behind is given up.
pub(super) fn grow(
    search: &mut SearchState<'_>,
    card: Option<&Grown>,
    was_behind: Option<bool>,
    afresh: bool,
) -> Result<Option<Grown>, Interrupted> {
    let Some((card, Description::Scorecard(Scorecard { lines, .. }))) =
        card.map(|card| (card, &card.description))
    else {
        return grow_from(search, None, afresh);
    };
    let pool = Vec::from_iter(lines.iter().filter_map(|line| line.feature.when().cloned()));
    // For two classes, a card that has hardly a ramp, or is led by several literals together,
    // often stands for a formula that it has not quite found.
    let strongest = lines.first().and_then(|line| line.feature.when());
    let is_joint = strongest.is_some_and(|when| when.literals().len() > 1);
    let is_logical = search.totals.len() == 2
        && !search.settings.has_words
        && (is_joint || lines.len() <= pool.len() + 1);
    let list = from_pool(search, pool)?;
    let saved = |grown: f64| search.no_rule_bits - grown;
    if was_behind.is_none_or(|was_behind| is_logical && !was_behind)
        || saved(list.length.objective) >= CATCH_UP_SHARE * saved(card.length.objective) - 10.0
    {
        return grow_from(search, Some(list), afresh);
    } else if lines.len() > SHORT_CARD_LINES || !search.is_first_stage {
        return Ok(None);
    }
    // A few steep ramps may stand for as many thresholds, but a long staircase would not beat them.
    let cap = 2 * card.conditions() + 1;
    search.within(cap, |search| grow_from(search, None, afresh))
}

fn grow_from(
    search: &mut SearchState<'_>,
    start: Option<Tallied>,
    afresh: bool,
) -> Result<Option<Grown>, Interrupted> {
    let mut best = Tallied::empty(search);
    let rarest_first = rarest_first(search);
    let orders = match rarest_first[..] {
        _ if !afresh => Vec::new(),
        [rarer, commoner] => vec![vec![rarer], vec![commoner]],
        [ref rarer @ .., _] => vec![rarer.to_vec()],
        [] => Vec::new(),
    };
    for classes in orders {
        let list = complete(search, Tallied::empty(search), &classes)?;
        best = better(search, best, list);
    }
    if let Some(list) = start {
        let list = polish(search, list)?;
        let rarer = &rarest_first[..rarest_first.len().saturating_sub(1)];
        let list = complete(search, list, rarer)?;
        best = better(search, best, list);
    }
    finish(search, best)
}

/// `earlier`, which was found on fewer rows, revised and completed.
pub(super) fn resume(
    search: &mut SearchState<'_>,
    earlier: &Grown,
) -> Result<Option<Grown>, Interrupted> {
    let list = tally(search, earlier.rules())?;
    let list = polish(search, list)?;
    let usual = code::majority(&list.counts[list.rules.len()]);
    let mut classes = rarest_first(search);
    classes.retain(|&class| class != usual);
    let list = complete(search, list, &classes)?;
    finish(search, better(search, Tallied::empty(search), list))
}

/// The classes in the order in which rules are sought for them: the event, and then the rarest.
fn rarest_first(search: &SearchState<'_>) -> Vec<usize> {
    let mut classes = Vec::from_iter(search.totals.iter().positions(|&weight| weight > 0.0));
    classes.sort_by(|&a, &b| search.totals[a].total_cmp(&search.totals[b]));
    classes.sort_by_key(|&class| search.settings.event != Some(class));
    classes
}

/// At a tie the earlier stays, so that rules are about the rarer class.
fn better(search: &SearchState<'_>, best: Tallied, other: Tallied) -> Tallied {
    let is_better = other.length.objective < best.length.objective - 1e-6
        && other.length.total() < search.no_rule_bits;
    if is_better { other } else { best }
}

fn finish(search: &mut SearchState<'_>, best: Tallied) -> Result<Option<Grown>, Interrupted> {
    if best.rules.is_empty() {
        return Ok(None);
    }
    let mut path = search.start();
    for count in 1..=best.rules.len() {
        let (own, later) = best.counts.split_at(count);
        let rest = (0..search.totals.len()).map(|class| later.iter().map(|it| it[class]).sum());
        let counts = [own, &[rest.collect()]].concat();
        let part = Tallied::new(search, best.rules[..count].to_vec(), counts);
        search.report(&mut path, part.conditions(), part.length)?;
    }
    Ok(Some(grown(best, path)))
}

fn grown(best: Tallied, path: Vec<Step>) -> Grown {
    let mut probabilities = best.probabilities();
    let otherwise = probabilities.pop().unwrap_or_default();
    let rule = |(when, probabilities)| Rule {
        when,
        probabilities,
    };
    let rules = zip(best.rules, probabilities).map(rule).collect();
    let description = Description::List(RuleList { rules, otherwise });
    Grown {
        description,
        length: best.length,
        path,
    }
}

/// The single rule with the least Q.
pub(super) fn nearest(search: &mut SearchState<'_>) -> Result<Option<Nearest>, Interrupted> {
    let (list, mut classes) = (Tallied::empty(search), rarest_first(search));
    classes.drain(..classes.len().saturating_sub(NAMED_CLASSES));
    classes.sort_unstable();
    let candidates = candidates(search, &list, &classes)?;
    let best = extensions(search, &list, &candidates)?
        .into_iter()
        .min_by(|a, b| a.length.total().total_cmp(&b.length.total()));
    Ok(best.map(|mut best| Nearest {
        when: best.rules.remove(0),
        bits_short: (best.length.total() - search.no_rule_bits).max(0.0),
    }))
}

/// The most promising next rules for `classes`.
fn candidates(
    search: &mut SearchState<'_>,
    list: &Tallied,
    classes: &[usize],
) -> Result<Vec<Conjunction>, Interrupted> {
    let beam = |&class| Beam::new(Signal::Statistic(class));
    let mut beams = classes.iter().map(beam).collect_vec();
    let (basis, prices) = (list.basis(), prices(search, list));
    let (size, room) = ((BEAM_WIDTH, MAX_LITERALS), search.cap - list.conditions());
    beam::run::<OwnFrequency>(search, &basis, &prices, &mut beams, size, room)?;
    let promising = beams.into_iter().flat_map(|beam| {
        let ranked = beam.found.into_iter().enumerate();
        ranked.take_while(|(rank, found)| *rank < 4 || found.worth > 0.0)
    });
    Ok(promising.map(|(_, found)| found.when).collect())
}

/// `list` with each of `candidates` as its last rule, where that takes some rows but not all.
fn extensions(
    search: &mut SearchState<'_>,
    list: &Tallied,
    candidates: &[Conjunction],
) -> Result<Vec<Tallied>, Interrupted> {
    let sums = search.ask(Coverage {
        rules: list.rules.clone(),
        candidates: candidates.to_vec(),
    })?;
    let last = list.rules.len();
    let extend = |(when, taken): (&Conjunction, Vec<f64>)| {
        let left = zip(&sums.parts[last], &taken)
            .map(|(rest, taken)| rest - taken)
            .collect();
        let parts = code::counts(&[taken, left]);
        let splits = parts.iter().all(|part| part.iter().any(|&count| count > 0));
        (splits && list.conditions() + when.conditions() <= search.cap).then(|| {
            let rules = list.rules.iter().chain([when]).cloned().collect();
            Tallied::new(search, rules, [&list.counts[..last], &parts].concat())
        })
    };
    Ok(zip(candidates, sums.candidates)
        .filter_map(extend)
        .collect())
}

/// `list` with the most reliable of the `candidates` that shorten it. The `aim` is a class, and
/// the least share of a rule's rows that it must have; without one, any class will do.
fn extended(
    search: &mut SearchState<'_>,
    list: &Tallied,
    candidates: &[Conjunction],
    aim: Option<(usize, f64)>,
) -> Result<Option<Tallied>, Interrupted> {
    let class = aim.map(|(class, _)| class);
    let is_on_aim = |longer: &Tallied| {
        let counts = &longer.counts[list.rules.len()];
        aim.is_none_or(|(class, least)| {
            counts[class] as f64 >= least * counts.iter().sum::<u64>() as f64
        })
    };
    let longer = extensions(search, list, candidates)?
        .into_iter()
        .filter(is_on_aim)
        .filter(|longer| longer.length.objective < list.length.objective);
    let reliability = |longer: &Tallied| {
        let last = list.rules.len();
        let counts = &longer.counts[last];
        let hits = counts[class.unwrap_or(code::majority(counts))];
        let paid = search.space.conjunction_bits(&longer.rules[last]).get() * RANKING_RATE;
        Record::<f64>::tally(hits, counts.iter().sum::<u64>() - hits)
            .reliability(Risk::default().paying(Bits::saturating(paid)))
    };
    Ok(longer.rev().max_by_key(reliability))
}

/// A list made of conjunctions from `pool`, or of the opposites of its single literals.
fn from_pool(
    search: &mut SearchState<'_>,
    mut pool: Vec<Conjunction>,
) -> Result<Tallied, Interrupted> {
    pool.truncate(POOLED_LINES);
    for index in 0..pool.len() {
        if let &[literal] = pool[index].literals() {
            pool.push(Conjunction::of(search.space.negation(literal)));
        }
    }
    let mut list = Tallied::empty(search);
    while let Some(longer) = extended(search, &list, &pool, None)? {
        list = longer;
    }
    Ok(list)
}

/// Adds rules for each of `classes` in turn, polishes the list, and tries again while that helps.
fn complete(
    search: &mut SearchState<'_>,
    mut list: Tallied,
    classes: &[usize],
) -> Result<Tallied, Interrupted> {
    // Among many classes a rule that is mostly wrong can still shorten Q, but it takes rows that
    // the rules of later classes would get right. So such rules come last.
    if search.totals.len() > 2 {
        list = cover(search, list, classes, 0.5)?;
    }
    cover(search, list, classes, 0.0)
}

/// As [`complete`], with rules that are right on at least the `least` share of their rows.
fn cover(
    search: &mut SearchState<'_>,
    mut list: Tallied,
    classes: &[usize],
    least: f64,
) -> Result<Tallied, Interrupted> {
    for _ in 0..3 {
        let (before, objective) = (list.rules.len(), list.length.objective);
        for &class in classes {
            loop {
                let candidates = candidates(search, &list, &[class])?;
                let Some(longer) = extended(search, &list, &candidates, Some((class, least)))?
                else {
                    break;
                };
                list = longer;
                search.report(&mut Vec::new(), list.conditions(), list.length)?;
            }
        }
        if list.rules.len() == before {
            break;
        }
        let grown = list.rules.clone();
        list = polish(search, list)?;
        if list.rules == grown || list.length.objective >= objective {
            break;
        }
    }
    Ok(list)
}
