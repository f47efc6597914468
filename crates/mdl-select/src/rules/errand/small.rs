//! The most accurate list of each small size.
//!
//! A few lists of each size are kept. Each is changed in every place, by a literal more, less or
//! replaced, and the results compete with those kept for their own size. The smallest lists are
//! changed first, so a good list that is found late still mends the sizes below it.

use foldhash::HashSet;

use super::gathered::{Costed, Gathered};
use super::literals::{self, Others};
use super::proposal::Proposal;
use crate::rules::feature::{Conjunction, conditions, spliced};
use crate::rules::interrupted::{Interrupted, Pulse};
use crate::rules::tuning::MAX_LITERALS;
use crate::rules::tuning::list::{IDLE_SIZES, MOST_KEPT, SMALL_WORK, ZOOM_STEPS};

/// The best list of each size that costs less than all smaller ones.
pub(super) fn best_lists(
    rows: &Gathered<'_>,
    cap: usize,
    start: &[Conjunction],
    pulse: &mut Pulse<'_>,
) -> Result<Vec<Proposal>, Interrupted> {
    // A list has about as many places as conditions, and each takes a histogram and a scan of it.
    let work = (rows.bins.len() + 8 * rows.space.all_bins() * rows.width) * cap * cap;
    let mut kept = Kept {
        by_size: vec![Vec::new(); cap + 1],
        most: (SMALL_WORK / work.max(1)).clamp(1, MOST_KEPT),
        seen: HashSet::default(),
    };
    kept.offer(rows, Vec::new());
    kept.offer(rows, start.to_vec());
    while let Some(list) = kept.next_to_change() {
        pulse()?;
        for rules in changes(rows, &list, cap - list.conditions()) {
            kept.offer(rows, rules);
        }
    }
    let (mut least, mut proposals) = (f64::INFINITY, Vec::new());
    for (list, _) in kept.by_size.iter().filter_map(|lists| lists.first()) {
        if list.nats < least {
            least = list.nats;
            pulse()?;
            let rules = sharpened(rows, list.clone()).rules;
            proposals.push(Proposal { rules, tree: None });
        }
    }
    Ok(proposals)
}

struct Kept {
    /// For each number of conditions, the cheapest lists first, and whether each has been changed.
    by_size: Vec<Vec<(Costed, bool)>>,
    most: usize,
    seen: HashSet<Vec<Conjunction>>,
}

impl Kept {
    fn offer(&mut self, rows: &Gathered<'_>, rules: Vec<Conjunction>) {
        let size = conditions(&rules);
        if size >= self.by_size.len() || !self.seen.insert(rules.clone()) {
            return;
        }
        let Some(list) = rows.costed(rules) else {
            return;
        };
        // Lists whose labels cost the same part the rows in the same way.
        let is_alike = |other: &Costed| (other.label_nats - list.label_nats).abs() < 1e-4;
        let is_no_worse =
            |(other, _): &(Costed, bool)| is_alike(other) && other.nats <= list.nats + 1e-4;
        if self.by_size[..=size].iter().flatten().any(is_no_worse) {
            return;
        }
        let lists = &mut self.by_size[size];
        lists.retain(|(other, _)| !is_alike(other));
        let place = lists.partition_point(|(other, _)| other.nats <= list.nats);
        lists.insert(place, (list, false));
        lists.truncate(self.most);
    }

    fn next_to_change(&mut self) -> Option<Costed> {
        let firsts = self.by_size.iter().filter_map(|lists| lists.first());
        let best = firsts.min_by(|a, b| a.0.nats.total_cmp(&b.0.nats))?;
        let sizes = best.0.conditions() + IDLE_SIZES + 1;
        let mut hopeful = self.by_size.iter_mut().take(sizes).flatten();
        let (list, is_changed) = hopeful.find(|(_, is_changed)| !is_changed)?;
        *is_changed = true;
        Some(list.clone())
    }
}

/// The promising lists that differ from `list` in one place, by at most `room` conditions more.
fn changes(rows: &Gathered<'_>, list: &Costed, room: usize) -> Vec<Vec<Conjunction>> {
    let (rules, all) = (&list.rules, rows.all());
    let spliced = |from, to, between: &[Conjunction]| spliced(rules, from..to, between);
    let mut reaching = vec![all.clone()];
    for (index, when) in rules.iter().enumerate() {
        reaching.push(&reaching[index] - &rows.cover(when, &all));
    }
    // What each row costs under the rules from `index` on, as that goes from the last to the first.
    let mut costs = vec![0.0; all.rows()];
    rows.charge(&list.leaves[rules.len()], &all, &mut costs);
    let mut changes = Vec::new();
    for (index, reaching) in reaching.iter().enumerate().rev() {
        let classes = rows.leaf(reaching);
        // Puts `base` with one more literal in the place of the rules from `index` to `end`.
        let mut extend = |base: &Conjunction, end: usize, room: usize, costs: &[f32]| {
            if room == 0 || base.literals().len() >= MAX_LITERALS {
                return;
            }
            let others = match end == rules.len() {
                true => Others::Rest(&classes),
                false => Others::Ruled(costs),
            };
            for literal in literals::best(rows, &rows.cover(base, reaching), others, room) {
                changes.push(spliced(index, end, &[base.with(literal)]));
            }
        };
        if let Some(when) = rules.get(index) {
            extend(when, index + 1, room, &costs);
            for (position, literal) in when.literals().iter().enumerate() {
                let room = literal.conditions() + room.min(1);
                extend(&when.without(position), index + 1, room, &costs);
            }
            rows.charge(&list.leaves[index], &rows.cover(when, &all), &mut costs);
        }
        extend(&Conjunction::default(), index, room, &costs);
    }
    for (index, when) in rules.iter().enumerate() {
        changes.push(spliced(index, index + 1, &[]));
        if let Some(next) = rules.get(index + 1) {
            changes.push(spliced(index, index + 2, &[next.clone(), when.clone()]));
        }
        for (position, &literal) in when.literals().iter().enumerate() {
            let others = when.without(position);
            if others.literals().is_empty() {
                continue;
            }
            // The rows that fail the literal may as well leave first, and so leave the later rules too.
            let leaving = Conjunction::of(rows.space.negation(literal));
            changes.push(spliced(index, index + 1, &[leaving, others.clone()]));
            changes.push(spliced(index, index + 1, &[others]));
        }
    }
    changes
}

/// `list` with each threshold moved to a gap that histograms do not resolve, where that pays.
fn sharpened(rows: &Gathered<'_>, mut list: Costed) -> Costed {
    for index in 0..list.rules.len() {
        for position in 0..list.rules[index].literals().len() {
            let literal = list.rules[index].literals()[position];
            let ordered = rows.space.ordered(literal.attribute);
            let Some(((cut, _), ordered)) = literal.bound().zip(ordered) else {
                continue;
            };
            let (before, mut gaps) = (list.clone(), ordered.around(cut));
            while gaps.len() > 1 {
                let step = gaps.len().div_ceil(ZOOM_STEPS);
                let moved = |gap: usize| {
                    let mut rules = before.rules.clone();
                    let others = rules[index].without(position);
                    rules[index] = others.with(literal.at(ordered.cut(gap)));
                    Some((gap, rows.costed(rules)?))
                };
                let tried = gaps.clone().step_by(step).filter_map(moved);
                let best = tried.min_by(|a, b| a.1.label_nats.total_cmp(&b.1.label_nats));
                let Some((gap, best)) = best else {
                    break;
                };
                if best.nats < list.nats {
                    list = best;
                }
                gaps = (gap + 1).saturating_sub(step).max(gaps.start)..(gap + step).min(gaps.end);
            }
        }
    }
    list
}
