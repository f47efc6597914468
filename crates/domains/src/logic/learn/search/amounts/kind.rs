//! Whether a target of numbers holds amounts, or the codes of classes.

use super::tuning::{
    BUNCHED, CODES_EXPLAIN, CODES_ROUGHNESS, COUNTS_TAIL, FEW_NUMBERS, FEWEST_AMOUNTS, JUDGED_ROWS,
    MANY_NUMBERS, ROWS_PER_CLASS,
};
use crate::logic::data::statistics::{mean, quantile, sorted};
use crate::logic::data::units::scramble;
use crate::logic::{Column, Model, Table, Values};

/// Whether a target holds amounts, where its numbers alone settle it. Otherwise [`are_amounts`] does.
/// `values` has each different number, in rising order, with its rows.
pub fn plainly_amounts(values: &[(f64, usize)]) -> Option<bool> {
    let rows = values.iter().map(|own| own.1).sum::<usize>() as f64;
    let (count, rows_each) = (values.len(), rows / values.len() as f64);
    if count <= FEW_NUMBERS {
        let seldom_repeat = count > FEWEST_AMOUNTS && rows_each < ROWS_PER_CLASS.0;
        return (!tail_off(values)).then_some(seldom_repeat);
    }
    let (least, most) = (values[0].0, values[count - 1].0);
    // Codes are numbered one after another, or all have about as many digits.
    let are_spread = most - least > 2.0 * count as f64 && most > 10.0 * least;
    let seldom_repeat = rows_each
        < if count > MANY_NUMBERS {
            ROWS_PER_CLASS.1
        } else {
            ROWS_PER_CLASS.0
        };
    let have_fractions = values.iter().any(|own| own.0.fract() != 0.0);
    (are_spread || seldom_repeat || have_fractions || count > Model::MAX_CLASSES).then_some(true)
}

/// Whether the `values` grow rarer as counts do. A few from 1 with no gap are more likely grades.
fn tail_off(values: &[(f64, usize)]) -> bool {
    let (count, rows) = (values.len(), values.iter().map(|own| own.1).sum::<usize>());
    count > 3
        && (values[0].0 == 0.0
            || values[0].0 == 1.0 && values[count - 1].0 > count.min(FEW_NUMBERS) as f64)
        && values[..3].is_sorted_by(|a, b| a.0 + 1.0 == b.0 && a.1 > b.1)
        && values[3..].iter().all(|own| own.1 <= values[2].1)
        && values[count - 1].1 as f64 <= COUNTS_TAIL * rows as f64
}

/// Whether the middle half of some `sorted` numbers lie close together, as measurements do.
fn are_bunched(sorted: &[f64]) -> bool {
    let [least, low, high, most] = [0.0, 0.25, 0.75, 1.0].map(|share| quantile(sorted, share));
    high - low < BUNCHED * (most - least)
}

/// Whether the target of a `table` holds amounts, given its `numbers`, with NaN for a row that has
/// none. The columns to `ignore` take no part.
///
/// Numbers that tail off are counts. Of others, up to a dozen that repeat are classes. More are
/// amounts, unless they are whole, some column tells them apart, and the rows of neighbouring numbers
/// are no more alike than those of any two.
pub fn are_amounts(table: &Table, numbers: &[f64], ignore: &[String]) -> bool {
    let known = sorted(numbers.iter().map(|it| it + 0.0).filter(|it| !it.is_nan()));
    let values = Vec::from_iter(known.chunk_by(|a, b| a == b).map(|it| (it[0], it.len())));
    if let Some(plain) = plainly_amounts(&values) {
        return plain;
    } else if tail_off(&values) || values.len() > MANY_NUMBERS && are_bunched(&known) {
        return true;
    }
    let is_judged = |&row: &usize| {
        !numbers[row].is_nan() && scramble(row as u64) as usize % known.len() < JUDGED_ROWS
    };
    let mut rows = Vec::from_iter((0..numbers.len()).filter(is_judged));
    rows.sort_by(|&a, &b| numbers[a].total_cmp(&numbers[b]));
    let groups = Vec::from_iter(rows.chunk_by(|&a, &b| numbers[a] == numbers[b]));
    let mut spreads = Vec::new();
    let is_used = |column: &&Column| !ignore.contains(&column.name);
    for column in table.columns().iter().filter(is_used) {
        match &column.values {
            Values::Numeric(cells) => {
                let order = sorted(rows.iter().map(|&row| cells[row]).filter(|it| !it.is_nan()));
                let rank = |row: usize| order.partition_point(|&cell| cell < cells[row]) as f64;
                spreads.extend(Spread::of(&groups, rank));
            }
            Values::Categorical(texts) => {
                // Each bit of a scrambled code splits the texts in two at random.
                let half = |bit: u32| {
                    Spread::of(&groups, |row| {
                        (scramble(texts.codes[row].into()) >> bit & 1) as f64
                    })
                };
                spreads.extend((0..8).filter_map(half));
            }
        }
    }
    spreads.retain(|spread| spread.between_any >= CODES_EXPLAIN);
    let sum = |of: fn(&Spread) -> f64| spreads.iter().map(of).sum::<f64>();
    sum(|it| it.between_neighbours) <= CODES_ROUGHNESS * sum(|it| it.between_any)
}

/// How a signal's mean differs between groups of rows, as shares of its variance, beyond chance.
struct Spread {
    between_any: f64,
    /// What that would be if any two groups differed as neighbours do (von Neumann's ratio).
    between_neighbours: f64,
}

impl Spread {
    fn of(groups: &[&[usize]], signal: impl Fn(usize) -> f64) -> Option<Self> {
        let (mut means, mut within) = (Vec::new(), 0.0);
        for rows in groups {
            let cells = Vec::from_iter(rows.iter().map(|&row| signal(row)));
            let centre = mean(&cells);
            within += cells.iter().map(|it| (it - centre).powi(2)).sum::<f64>();
            means.push((centre, cells.len() as f64));
        }
        let rows: f64 = means.iter().map(|own| own.1).sum();
        let gaps = means.len() as f64 - 1.0;
        let centre = means.iter().map(|own| own.0 * own.1).sum::<f64>() / rows;
        let between: f64 = means.iter().map(|it| it.1 * (it.0 - centre).powi(2)).sum();
        let step = |two: &[(f64, f64)]| {
            (two[1].0 - two[0].0).powi(2) / (two[0].1.recip() + two[1].1.recip())
        };
        let by_chance = gaps * within / (rows - gaps - 1.0).max(1.0);
        let share = |squares: f64| (squares - by_chance) / (between + within);
        (between > 0.0).then(|| Self {
            between_any: share(between),
            between_neighbours: share(means.windows(2).map(step).sum()),
        })
    }
}
