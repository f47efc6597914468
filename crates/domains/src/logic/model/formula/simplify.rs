//! Shorter formulas that hold for the same rows.

use itertools::{Itertools, chain};

use super::{Formula, Test};
use crate::logic::Cell;

impl Formula {
    /// A formula that holds for exactly the same rows, with no more conditions.
    ///
    /// Tests of one column merge into ranges and sets, repeated and absorbed parts go, and
    /// `a AND x <= 1 OR a AND 1 < x <= 2` becomes `a AND x <= 2`. Columns keep their order.
    #[must_use]
    pub fn simplified(&self) -> Self {
        let formula = match self {
            Self::Is { .. } => self.clone(),
            Self::Not(part) => match part.simplified() {
                Self::And(none) if none.is_empty() => Self::Or(none),
                Self::Or(none) if none.is_empty() => Self::And(none),
                other => !other,
            },
            Self::And(parts) => simplify_join(parts, true),
            Self::Or(parts) => simplify_join(parts, false),
        };
        formula.on_one_column().unwrap_or(formula)
    }

    /// The parts joined by AND if `all`, else by OR, with no needless level.
    pub(in crate::logic) fn joined(parts: Vec<Self>, all: bool) -> Self {
        let mut parts: Vec<_> = parts.into_iter().flat_map(|part| part.split(all)).collect();
        match (parts.len(), all) {
            (1, _) => parts.remove(0),
            (_, true) => Self::And(parts),
            (_, false) => Self::Or(parts),
        }
    }

    /// The inverse of `joined`.
    fn split(self, all: bool) -> Vec<Self> {
        match (self, all) {
            (Self::And(parts), true) | (Self::Or(parts), false) => parts,
            (other, _) => vec![other],
        }
    }

    /// The only column that it tests.
    pub(in crate::logic) fn column(&self) -> Option<usize> {
        let mut columns = Vec::new();
        self.for_each_test(&mut |column, _| columns.push(column));
        columns.dedup();
        (columns.len() == 1).then(|| columns[0])
    }

    /// A formula over one column, rebuilt from its answers to every cell that it can tell apart.
    fn on_one_column(&self) -> Option<Self> {
        // A set in order is as short as it can be, and may be too long to test each member against.
        if let Some((_, Test::In(texts), _)) = self.as_test()
            && self.depth() <= 1
            && !texts.is_empty()
            && texts.is_sorted_by(|a, b| a < b)
        {
            return None;
        }
        let column = self.column()?;
        let (mut cuts, mut texts, mut has_words) = (Vec::new(), Vec::new(), false);
        self.for_each_test(&mut |_, test| match test {
            Test::Above(cut) | Test::AtMost(cut) => cuts.push(*cut),
            Test::In(members) => texts.extend(members.iter().map(String::as_str)),
            Test::Has(_) => has_words = true,
            Test::Missing => {}
        });
        if has_words || !cuts.is_empty() && !texts.is_empty() {
            return None;
        }
        cuts.sort_by(f64::total_cmp);
        cuts.dedup();
        texts.sort_unstable();
        texts.dedup();
        // Longer than any of the texts, so it stands for all that are not named.
        let unnamed = texts.concat() + "?";
        let holds = |cell| self.holds_for(&|_| cell);

        // The cells that are not empty and get the answer `wanted`.
        let filled = |wanted: bool| {
            if !cuts.is_empty() {
                return ranges(column, &cuts, |x| holds(Cell::Number(x)) == wanted);
            }
            let others = holds(Cell::Text(&unnamed));
            let odd = texts.iter().filter(|it| holds(Cell::Text(it)) != others);
            let odd: Vec<_> = odd.map(|&text| text.to_owned()).collect();
            let odd = (!odd.is_empty()).then(|| Self::is(column, Test::In(odd)));
            if others != wanted {
                return Self::joined(odd.into_iter().collect(), false);
            }
            let excluded = chain!(odd, [Self::is(column, Test::Missing)]);
            Self::joined(excluded.map(|part| !part).collect(), true)
        };
        let empty = holds(Cell::Missing);
        let opposite = filled(!empty);
        let rebuilt = if opposite == Self::Or(Vec::new()) {
            Self::joined(Vec::new(), empty)
        } else if !empty {
            opposite
        } else if matches!(opposite, Self::And(_)) && cuts.is_empty() {
            Self::joined(vec![filled(true), Self::is(column, Test::Missing)], false)
        } else {
            !opposite
        };
        // Of two spellings with one length, a join of several tests keeps the one that it has.
        let (before, after) = (self.conditions(), rebuilt.conditions());
        (after < before || after == before && rebuilt.depth() <= self.depth()).then_some(rebuilt)
    }
}

/// The numbers that `holds`, which changes its answer only just above a cut.
fn ranges(column: usize, cuts: &[f64], holds: impl Fn(f64) -> bool) -> Formula {
    let mut runs = Vec::new();
    let mut open = holds(cuts[0]).then(Vec::new);
    for (index, &cut) in cuts.iter().enumerate() {
        let above = holds(cuts.get(index + 1).copied().unwrap_or(f64::INFINITY));
        if above {
            open.get_or_insert_with(|| vec![Formula::is(column, Test::Above(cut))]);
        } else if let Some(mut run) = open.take() {
            run.push(Formula::is(column, Test::AtMost(cut)));
            runs.push(Formula::joined(run, true));
        }
    }
    match open {
        Some(run) if run.is_empty() => return !Formula::is(column, Test::Missing),
        run => runs.extend(run.map(|run| Formula::joined(run, true))),
    }
    Formula::joined(runs, false)
}

fn simplify_join(parts: &[Formula], all: bool) -> Formula {
    let simple = parts.iter().flat_map(|part| part.simplified().split(all));
    let mut waiting = simple.rev().collect_vec();
    let mut kept: Vec<Formula> = Vec::new();
    while let Some(part) = waiting.pop() {
        let merger = |(index, earlier)| Some((index, merged(earlier, &part, all)?));
        match kept.iter().enumerate().find_map(merger) {
            // The merged part takes the earlier place, and meets all the others again.
            Some((index, both)) => {
                waiting.extend(kept.drain(index..).skip(1).rev());
                waiting.extend(both.split(all).into_iter().rev());
            }
            None => kept.push(part),
        }
    }
    // The two bounds of an interval stand together.
    let mut grouped: Vec<Formula> = Vec::new();
    for part in kept {
        let is_twin = |other: &Formula| part.column().is_some() && other.column() == part.column();
        let twin = grouped.iter().rposition(is_twin);
        grouped.insert(twin.map_or(grouped.len(), |index| index + 1), part);
    }
    Formula::joined(grouped, all)
}

/// Two neighbours in a join as something shorter, if they differ in at most one column.
fn merged(first: &Formula, second: &Formula, all: bool) -> Option<Formula> {
    let (left, right) = (first.clone().split(!all), second.clone().split(!all));
    let without = |parts: &[Formula], others: &[Formula]| {
        Vec::from_iter(parts.iter().filter(|it| !others.contains(it)).cloned())
    };
    let (only_left, only_right) = (without(&left, &right), without(&right, &left));
    if only_left.is_empty() || only_right.is_empty() {
        return Some(if only_left.is_empty() { first } else { second }.clone());
    }
    let mut parts = without(&left, &only_left);
    let rest = [only_left, only_right].map(|only| Formula::joined(only, !all));
    let rest = Formula::joined(rest.into(), all).on_one_column()?;
    parts.push(rest);
    let both = Formula::joined(parts, !all);
    // Either conditions or parts go down with each merger, so merging ends.
    let shorter = both.conditions() < first.conditions() + second.conditions();
    (shorter || both.clone().split(all).len() == 1).then_some(both)
}
