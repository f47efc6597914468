//! The confusion matrix, shaded by each cell's share of its row.

use std::cmp::Reverse;
use std::fmt::Display;

use askama::Template;

use super::{Ink, Text};
use weigh::figures::{count, percent};

/// A larger grid cannot be read, so it shows only this many of the commonest classes.
const MAX_CLASSES: usize = 30;

#[derive(Template)]
#[template(path = "confusion.html")]
pub(super) struct Confusion {
    rows: Vec<Row>,
    classes: usize,
}

impl askama::filters::HtmlSafe for Confusion {}

struct Row {
    class: Text,
    squares: Vec<Square>,
}

struct Square {
    rows: String,
    share: String,
    ink: Ink,
    /// How much of the ink is mixed into the background, in percent; 0 for an empty square.
    shade: u8,
}

impl Confusion {
    pub(super) fn new(classes: &[impl Display], rows: impl Fn(usize, usize) -> u64) -> Self {
        let all = 0..classes.len();
        let totals: Vec<u64> = all
            .clone()
            .map(|label| all.clone().map(|said| rows(label, said)).sum())
            .collect();
        let mut shown: Vec<usize> = all.collect();
        shown.sort_by_key(|&class| Reverse(totals[class]));
        shown.truncate(MAX_CLASSES);
        shown.sort_unstable();
        let square = |label: usize, said: usize| {
            let rows = rows(label, said);
            let share = rows as f64 / totals[label].max(1) as f64;
            Square {
                rows: count(rows),
                share: percent(share),
                ink: if label == said {
                    Ink::Series(0)
                } else {
                    Ink::Bad
                },
                // The root keeps a few errors visible beside a full diagonal.
                shade: if rows == 0 {
                    0
                } else {
                    (6.0 + 44.0 * share.sqrt()) as u8
                },
            }
        };
        let row = |&label: &usize| Row {
            class: Text::new(&classes[label]),
            squares: shown.iter().map(|&said| square(label, said)).collect(),
        };
        Self {
            rows: shown.iter().map(row).collect(),
            classes: classes.len(),
        }
    }
}
