//! Whether a column is fixed within groups, judged on pairs of rows.

use super::groups::{Groups, cell_key};
use super::ranked::Ranked;
use super::tuning::{CLEAR_Z, FIXED_SHARE, PAIRS, SMOOTH_STEP};

pub(super) struct Pairs {
    /// Two rows of one group.
    within: Vec<[u32; 2]>,
    /// The first of those rows, and a row of a neighbouring group.
    across: Vec<[u32; 2]>,
}

/// How often a column's cells are equal in [`Pairs`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Agreement {
    pub within: f64,
    pub across: f64,
    pairs: f64,
}

impl Pairs {
    /// Pairs from the groups that have at most `most` rows, and a cell in `column`.
    pub fn of(groups: &Groups, column: &Ranked<'_>, most: usize) -> Self {
        let (mut within, mut across) = (Vec::new(), Vec::new());
        let mut members = groups.members();
        members.retain(|&row| cell_key(&column.column.values, row as usize).is_some());
        let same = |a: &u32, b: &u32| groups.of[*a as usize] == groups.of[*b as usize];
        let all: Vec<&[u32]> = members.chunk_by(same).collect();
        let every = (groups.rows() - groups.count()).div_ceil(PAIRS).max(1);
        let places = all
            .iter()
            .enumerate()
            .filter(|(_, rows)| rows.len() <= most);
        let pairs = places.flat_map(|(group, rows)| rows.windows(2).map(move |two| (group, two)));
        for (count, (group, two)) in pairs.step_by(every).enumerate() {
            let neighbour = all.get(group + 1).unwrap_or(&all[group.saturating_sub(1)]);
            within.push([two[0], two[1]]);
            across.push([two[0], neighbour[count % neighbour.len()]]);
        }
        Self { within, across }
    }

    pub fn agreement(&self, column: &Ranked<'_>) -> Agreement {
        let pairs = self.within.len().max(1) as f64;
        let value = |row: u32| column.values.of[row as usize];
        let share = |all: &[[u32; 2]]| {
            all.iter().filter(|&&[a, b]| value(a) == value(b)).count() as f64 / pairs
        };
        Agreement {
            within: share(&self.within),
            across: share(&self.across),
            pairs,
        }
    }

    /// Whether `other` says the same as the `column` that these pairs are of, in another way: as
    /// its name, or as a number that changes little from one value to the next.
    pub fn is_restated(&self, column: &Ranked<'_>, other: &Ranked<'_>) -> bool {
        match (column.numbers(), other.numbers()) {
            (Some(_), Some(_)) => {
                let quantiles = other.quantiles();
                let step =
                    |&[a, b]: &[u32; 2]| (quantiles[a as usize] - quantiles[b as usize]).abs();
                let mean = self.across.iter().map(step).sum::<f32>() / self.across.len() as f32;
                mean < SMOOTH_STEP.max(1.5 / column.values.count() as f32)
            }
            (_, None) => column.could_be_a_code() && column.values.count() == other.values.count(),
            (None, Some(_)) => other.could_be_a_code() && other.is_sorted(),
        }
    }
}

impl Agreement {
    /// The share of pairs that agree for a reason other than chance.
    pub fn beyond_chance(self) -> f64 {
        (self.within - self.across) / (1.0 - self.across).max(f64::EPSILON)
    }

    /// Whether equal rows agree far more than nearly equal ones, as rows of one thing do.
    pub fn is_abrupt(self) -> bool {
        let variance = |share: f64| (share * (1.0 - share) + 1.0 / self.pairs) / self.pairs;
        let error = (variance(self.within) + variance(self.across)).sqrt();
        self.within - self.across > CLEAR_Z * error
            && (self.within > 2.0 * self.across || self.beyond_chance() > 0.75)
    }

    pub fn is_fixed(self) -> bool {
        self.is_abrupt() && self.beyond_chance() >= FIXED_SHARE
    }
}
