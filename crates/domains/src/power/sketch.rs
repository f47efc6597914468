//! A curve in the making: peak and valley, splitting of ranges, hill climbing and pruning.

use itertools::Itertools;

use super::curve::{Curve, Knot, rounded};
use super::reading::Reading;
use super::slots::{Pull, Slots};
use super::tuning::{REACH_FLOOR, RELEVEL_SWEEPS};

/// A knot on a slot, at a level in the slots' unit.
#[derive(Clone, Copy, Debug)]
struct Node {
    slot: usize,
    level: f32,
}

/// Knots on the slots of one table, in order of time. There is always at least one.
#[derive(Clone, Debug)]
pub(super) struct Sketch {
    nodes: Vec<Node>,
}

/// The slots from `from` up to `to`, round midnight if need be, each with its share of the way.
fn range(slots: &Slots, from: usize, to: usize) -> impl Iterator<Item = (usize, f32)> {
    let to = if to > from { to } else { to + slots.len() };
    let start = slots.minute(from);
    let per_minute = 1.0 / (slots.minute(to) - start);
    (from..to).map(move |slot| (slots.wrap(slot), (slots.minute(slot) - start) * per_minute))
}

/// The slots of a range, each with the level of the line between its ends.
fn line(slots: &Slots, from: Node, to: Node) -> impl Iterator<Item = (usize, f32)> {
    range(slots, from.slot, to.slot)
        .map(move |(slot, way)| (slot, from.level + (to.level - from.level) * way))
}

/// The index and value of the first greatest.
fn greatest(values: impl Iterator<Item = f32>) -> (usize, f32) {
    let first = (0, f32::NEG_INFINITY);
    let greater =
        |best: (usize, f32), next: (usize, f32)| if next.1 > best.1 { next } else { best };
    values.enumerate().fold(first, greater)
}

/// How far a range falls short of its slots' own best levels, and the knot that would mend it.
#[derive(Clone, Copy)]
struct Split {
    shortfall: f32,
    node: Option<Node>,
}

impl Split {
    fn of(slots: &Slots, modes: &[(f32, f32)], from: Node, to: Node) -> Self {
        let (mut shortfall, mut node, mut worst) = (0.0, None, 0.0);
        for (slot, level) in line(slots, from, to).skip(1) {
            let (mode, best) = modes[slot];
            let lost = best - slots.score(slot, level);
            shortfall += lost;
            // Of slots that are missed outright, the farthest is the corner.
            let urgency = lost * (mode - level).abs();
            if urgency > worst {
                (worst, node) = (urgency, Some(Node { slot, level: mode }));
            }
        }
        let shortfall = node.map_or(0.0, |_| shortfall);
        Self { shortfall, node }
    }
}

impl Sketch {
    /// The curve of a meter's days, with the knots that each earn `price`, in slots hit.
    pub(super) fn fit(slots: &Slots, price: f32) -> Self {
        let modes = slots.modes();
        let mut flat = Self::flat(&modes);
        if slots.is_noise_around(flat.nodes[0].level) {
            flat.relevel(slots);
            return flat;
        }
        let mut sketch = Self::peak_and_valley(&modes);
        sketch.split(slots, &modes, price / 2.0, slots.len());
        // A knot's worth shows only once its neighbours have settled, so the price rises in steps.
        for share in [0.6, 1.0] {
            sketch.prune(slots, price * share);
            sketch.climb(slots);
        }
        sketch
    }

    /// One knot, at the middle one of the slots' levels.
    pub(super) fn flat(modes: &[(f32, f32)]) -> Self {
        let mut levels: Vec<f32> = modes.iter().map(|mode| mode.0).collect();
        let (_, &mut level, _) = levels.select_nth_unstable_by(modes.len() / 2, f32::total_cmp);
        let nodes = vec![Node { slot: 0, level }];
        Self { nodes }
    }

    /// Two knots, where the load is highest and lowest; one if it is the same all day.
    pub(super) fn peak_and_valley(modes: &[(f32, f32)]) -> Self {
        let extreme = |sign: f32| greatest(modes.iter().map(|mode| sign * mode.0)).0;
        let ends = [extreme(1.0), extreme(-1.0)].into_iter().sorted().dedup();
        let node = |slot: usize| Node {
            slot,
            level: modes[slot].0,
        };
        let nodes = ends.map(node).collect();
        Self { nodes }
    }

    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    fn next(&self, index: usize) -> usize {
        if index + 1 < self.len() { index + 1 } else { 0 }
    }

    fn previous(&self, index: usize) -> usize {
        index.checked_sub(1).unwrap_or(self.len() - 1)
    }

    /// Splits the worst range in two, until none falls short by `enough` or there are `most` knots.
    pub(super) fn split(&mut self, slots: &Slots, modes: &[(f32, f32)], enough: f32, most: usize) {
        let split = |sketch: &Self, index: usize| {
            let [from, to] = [index, sketch.next(index)].map(|at| sketch.nodes[at]);
            Split::of(slots, modes, from, to)
        };
        let mut splits = (0..self.len()).map(|at| split(self, at)).collect_vec();
        while self.len() < most {
            let (index, shortfall) = greatest(splits.iter().map(|split| split.shortfall));
            let Some(node) = splits[index].node.filter(|_| shortfall > enough) else {
                break;
            };
            self.nodes.insert(index + 1, node);
            splits[index] = split(self, index);
            splits.insert(index + 1, split(self, index + 1));
        }
        self.nodes.sort_unstable_by_key(|node| node.slot);
    }

    /// Drops the knot that earns least, until each earns `price`.
    pub(super) fn prune(&mut self, slots: &Slots, price: f32) {
        let score = |sketch: &Self, from: usize, to: usize| -> f32 {
            let levels = line(slots, sketch.nodes[from], sketch.nodes[to]);
            levels.map(|(slot, level)| slots.score(slot, level)).sum()
        };
        let bridge =
            |sketch: &Self, index| score(sketch, sketch.previous(index), sketch.next(index));
        // For each knot, the score of the range that it starts, and of the line that would skip it.
        let mut ranges = Vec::from_iter((0..self.len()).map(|at| score(self, at, self.next(at))));
        let mut bridges: Vec<f32> = (0..self.len()).map(|index| bridge(self, index)).collect();
        while self.len() > 1 {
            let gain = |index: usize| bridges[index] - ranges[self.previous(index)] - ranges[index];
            let (index, gain) = greatest((0..self.len()).map(gain));
            if -gain >= price {
                break;
            }
            ranges[self.previous(index)] = bridges.remove(index);
            ranges.remove(index);
            self.nodes.remove(index);
            for neighbour in [self.previous(index), index % self.len()] {
                bridges[neighbour] = bridge(self, neighbour);
            }
        }
    }

    /// Each slot's pull on the curve as it stands.
    fn pulls(&self, slots: &Slots) -> Vec<Pull> {
        let mut pulls = vec![Pull::default(); slots.len()];
        for (index, &node) in self.nodes.iter().enumerate() {
            for (slot, level) in line(slots, node, self.nodes[self.next(index)]) {
                pulls[slot] = slots.pull(slot, level);
            }
        }
        pulls
    }

    /// One round of hill climbing, on the knots' levels and then their times.
    pub(super) fn climb(&mut self, slots: &Slots) {
        let pulls = self.pulls(slots);
        self.settle(slots, &pulls);
        if self.len() > 1 {
            (0..self.len()).for_each(|index| self.shift(slots, &pulls, index));
            self.nodes.sort_unstable_by_key(|node| node.slot);
        }
    }

    /// Multiplies all levels.
    pub(super) fn scale(&mut self, factor: f32) {
        self.nodes.iter_mut().for_each(|node| node.level *= factor);
    }

    /// One round of hill climbing on the levels alone.
    pub(super) fn relevel(&mut self, slots: &Slots) {
        self.settle(slots, &self.pulls(slots));
    }

    /// Moves all levels to the least squares of `pulls`, by Gauss-Seidel sweeps.
    fn settle(&mut self, slots: &Slots, pulls: &[Pull]) {
        /// A row of the normal equations, which are tridiagonal round the clock.
        #[derive(Clone, Copy, Default)]
        struct Row {
            own: f32,
            with_next: f32,
            moment: f32,
        }

        let mut rows = vec![Row::default(); self.len()];
        for (index, node) in self.nodes.iter().enumerate() {
            let next = self.next(index);
            let (mut start, mut end) = (Row::default(), Row::default());
            for (slot, way) in range(slots, node.slot, self.nodes[next].slot) {
                // A lone knot is both ends of its range.
                let way = if next == index { 0.0 } else { way };
                let Pull { towards, strength } = pulls[slot];
                let (before, after) = (strength * (1.0 - way), strength * way);
                start.own += before * (1.0 - way);
                start.with_next += before * way;
                start.moment += before * towards;
                end.own += after * way;
                end.moment += after * towards;
            }
            for (row, part) in [(index, start), (next, end)] {
                rows[row].own += part.own;
                rows[row].with_next += part.with_next;
                rows[row].moment += part.moment;
            }
        }
        if let ([node], [row]) = (self.nodes.as_mut_slice(), rows.as_slice()) {
            // It stands for the whole day, so its hour does not bound it.
            if row.own > 0.0 {
                node.level = row.moment / row.own;
            }
            return;
        }
        for _ in 0..RELEVEL_SWEEPS {
            let last = self.len() - 1;
            let (mut with_previous, mut previous) = (rows[last].with_next, self.nodes[last].level);
            for (index, row) in rows.iter().enumerate() {
                let next = self.nodes[self.next(index)].level;
                let node = &mut self.nodes[index];
                if row.own > 0.0 {
                    // Only the last product has to wait for the knot before.
                    let alone = (row.moment - row.with_next * next) / row.own;
                    let level = alone - with_previous / row.own * previous;
                    node.level = slots.bounded(node.slot, level);
                }
                (with_previous, previous) = (row.with_next, node.level);
            }
        }
    }

    /// Slides a knot between its neighbours, in steps that double while they help.
    fn shift(&mut self, slots: &Slots, pulls: &[Pull], index: usize) {
        let [from, to] = [self.previous(index), self.next(index)].map(|at| self.nodes[at]);
        let offset = |slot: usize| slots.wrap(slot + slots.len() - from.slot);
        let span = match offset(to.slot) {
            0 => slots.len(),
            span => span,
        };
        let level = self.nodes[index].level;
        // The best knot so many slots after `from`, and the squares that it leaves.
        let place = |offset: usize| {
            let slot = slots.wrap(from.slot + offset);
            let node = Node { slot, level };
            let (mut own, mut moment, mut squares) = (0.0, 0.0, 0.0);
            for (start, end, rising) in [(from, node, true), (node, to, false)] {
                for (slot, way) in range(slots, start.slot, end.slot) {
                    let Pull { towards, strength } = pulls[slot];
                    let gap = towards - start.level - (end.level - start.level) * way;
                    let share = if rising { way } else { 1.0 - way };
                    own += strength * share * share;
                    moment += strength * share * gap;
                    squares += strength * gap * gap;
                }
            }
            let rise = if own > 0.0 { moment / own } else { 0.0 };
            let level = slots.bounded(slot, level + rise);
            (Node { slot, level }, squares - rise * moment)
        };
        let start = offset(self.nodes[index].slot);
        let (mut at, mut best) = (start, place(start));
        for direction in [1, -1] {
            let mut step: isize = direction;
            while let Some(next) = at.checked_add_signed(step)
                && (1..span).contains(&next)
                && let trial = place(next)
                && trial.1 < best.1
            {
                (at, best, step) = (next, trial, step * 2);
            }
            if at != start {
                break;
            }
        }
        self.nodes[index] = best.0;
    }

    /// The curve in the meter's unit, less `offset` but at least `lowest`, to four significant digits.
    pub(super) fn curve(&self, slots: &Slots, offset: f64, lowest: f64) -> Curve {
        let knot = |node: &Node| {
            let load = f64::from(node.level) * slots.unit() - offset;
            // Only an exact zero hits a reading of zero.
            let load = if load.abs() > f64::from(REACH_FLOOR / 10.0) * slots.unit() {
                rounded(load, 4).clamp(lowest, Reading::MAX_LOAD)
            } else {
                0.0
            };
            let minute = slots.minute(node.slot) as u16;
            Knot { minute, load }
        };
        Curve(self.nodes.iter().map(knot).collect())
    }
}
