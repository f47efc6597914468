//! The confusion matrix, shaded by each cell's share of its row.

use std::cmp::Reverse;

use askama::Template;

use weigh::figures::{count, percent};
use weigh::wording::{self, Ink};

use super::ink::class_of;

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
    class: String,
    squares: Vec<Square>,
}

struct Square {
    rows: String,
    share: String,
    ink: &'static str,
    /// How much of the ink is mixed into the background, in percent; 0 for an empty square.
    shade: u8,
}

impl Confusion {
    pub(super) fn new(wording::Confusion { classes, rows }: &wording::Confusion) -> Self {
        let totals: Vec<u64> = rows.iter().map(|row| row.iter().sum()).collect();
        let mut shown: Vec<usize> = (0..classes.len()).collect();
        shown.sort_by_key(|&class| Reverse(totals[class]));
        shown.truncate(MAX_CLASSES);
        shown.sort_unstable();
        let square = |label: usize, said: usize| {
            let rows = rows[label][said];
            let share = rows as f64 / totals[label].max(1) as f64;
            let (right, wrong) = (class_of(Ink::Series(0)), class_of(Ink::Bad));
            Square {
                rows: count(rows),
                share: percent(share),
                ink: if label == said { right } else { wrong },
                // The root keeps a few errors visible beside a full diagonal.
                shade: u8::from(rows > 0) * (6.0 + 44.0 * share.sqrt()) as u8,
            }
        };
        let row = |&label: &usize| Row {
            class: classes[label].text().into(),
            squares: shown.iter().map(|&said| square(label, said)).collect(),
        };
        Self {
            rows: shown.iter().map(row).collect(),
            classes: classes.len(),
        }
    }
}
