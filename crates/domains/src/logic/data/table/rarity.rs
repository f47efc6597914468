//! Which texts of a column a model may name.
//!
//! Whatever a model names is printed, saved and passed on. A text must therefore be common enough
//! to pay for its own spelling: the longer it is, the more rows it needs. Where new texts keep
//! coming, as names, phone numbers and messages do, a few repeats are accidents, and each letter is
//! dearer than among categories that all come again.

use super::limits::{COMMON_ROWS, COMMON_SHARE, LABEL_BYTES, ROWS_A_LONG_BYTE, ROWS_A_NEW_BYTE};

/// How rare the texts of one column are.
#[derive(Clone, Copy, Debug)]
pub(in crate::logic) struct Rarity {
    rows: f64,
    /// The share of rows whose text no other row has, and so the chance that the next text is new.
    novelty: f64,
}

impl Rarity {
    /// Of a column with so many filled `rows`, from the rows of each text that comes more than once.
    pub fn of(rows: u64, counts: impl IntoIterator<Item = u64>) -> Self {
        let repeated: u64 = counts.into_iter().filter(|&count| count > 1).sum();
        Self {
            rows: rows as f64,
            novelty: 1.0 - repeated as f64 / rows.max(1) as f64,
        }
    }

    /// Whether a `text` that so many `rows` have may be named.
    pub fn may_name(self, text: &str, rows: u64) -> bool {
        let bytes = text.len() as f64;
        let price =
            (bytes * self.novelty * ROWS_A_NEW_BYTE).max((bytes - LABEL_BYTES) * ROWS_A_LONG_BYTE);
        let enough = (2.0 + price).min(COMMON_ROWS).min(COMMON_SHARE * self.rows);
        rows >= 2 && rows >= enough as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_needs_more_rows_the_longer_it_is_and_the_more_are_new() {
        let message = "Please call me back on 555 0134 about the parcel that never came.";
        let (categories, accidents) = (Rarity::of(3000, [2; 1500]), Rarity::of(3000, [2; 300]));
        assert!(categories.may_name("555 0134", 2) && !accidents.may_name("555 0134", 2));
        assert!(!categories.may_name(message, 2) && !categories.may_name("a", 1));
        assert!(accidents.may_name(message, 20));
    }
}
