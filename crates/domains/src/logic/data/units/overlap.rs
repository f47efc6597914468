//! Whether a table that is said to be held out was in fact learned from.

use std::hash::BuildHasher;

use foldhash::HashSet;
use foldhash::quality::FixedState;

use super::groups::scramble;
use super::tuning::FEWEST_ROWS;
use crate::logic::{Cell, Table};

/// Whether most rows of `test` are rows of `learned`, in the columns that both have. Where the rows
/// of `learned` often repeat one another, new rows will repeat them too, and that is no sign.
pub(in crate::logic) fn repeats(test: &Table, learned: &Table) -> bool {
    let names = || test.columns().iter().map(|column| column.name.as_str());
    let prints = |table: &Table| -> Vec<u64> {
        let shared = names().filter(|name| learned.position(name).is_some());
        let columns: Vec<usize> = shared.filter_map(|name| table.position(name)).collect();
        let cell = |row, column| match table.cell(row, column) {
            Cell::Missing => 0,
            Cell::Number(number) => number.to_bits(),
            Cell::Text(text) => FixedState::default().hash_one(text),
        };
        let print = |row| {
            columns
                .iter()
                .fold(0, |print, &it| scramble(print ^ cell(row, it)))
        };
        (0..table.rows()).map(print).collect()
    };
    let seen: HashSet<u64> = prints(learned).into_iter().collect();
    let repeated = prints(test)
        .iter()
        .filter(|print| seen.contains(print))
        .count();
    seen.len() * 10 > learned.rows() * 9 && repeated * 2 > test.rows() && repeated >= FEWEST_ROWS
}
