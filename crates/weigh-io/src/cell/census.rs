//! What a column holds, judged from its cells.

use std::borrow::Cow;

use weigh::logic::Kind;

use super::affix::Affix;
use super::missing::{self, Missing};
use super::number::{self, Reading};
use crate::Decimal;
use crate::tuning::FEW_NUMBERS;

/// Counts of the cells of a column, by what they could be.
#[derive(Clone, Debug, Default)]
pub(crate) struct Census {
    /// Numbers with either mark.
    plain: usize,
    /// Numbers only with a decimal point, and only with a decimal comma.
    pub only: [usize; 2],
    /// Numbers whose value depends on the mark, by the mark that they contain.
    pub either: [usize; 2],
    words: usize,
    abbreviations: usize,
    codes: usize,
    /// Whole numbers that an `f64` may not hold.
    huge: usize,
    /// Numbers with a currency sign or a percent sign.
    signed: usize,
    /// The first such sign.
    pub symbol: Option<char>,
    /// Numbers with more than digits, a sign and a point, such as `$5` or `1,200`.
    pub ornate: usize,
    /// The unit that its numbers share. They are counted without it.
    pub affix: Option<Affix>,
    /// Cells that are missing among numbers, but may be categories.
    doubtful: usize,
    /// Hashes of the first few distinct numbers.
    distinct: Vec<u64>,
}

impl Census {
    /// Counts texts, each with the number of cells that hold it. If the column is known to hold
    /// `numbers`, one cell is enough to show their unit.
    pub fn of<'a>(
        cells: impl Iterator<Item = (&'a str, usize)> + Clone,
        missing: &Missing,
        numbers: bool,
    ) -> Self {
        let bare = Self::with(None, cells.clone(), missing);
        let filled = cells.clone().filter(|(text, _)| !missing.number(text));
        let affix = (bare.words > 0 && bare.words >= bare.numbers())
            .then(|| Affix::shared(filled, numbers));
        let affixed = (affix.flatten()).map(|affix| Self::with(Some(affix), cells, missing));
        let holds = |affixed: &Self| numbers || affixed.kind() == Some(Kind::Numeric);
        affixed.filter(holds).unwrap_or(bare)
    }

    fn with<'a>(
        affix: Option<Affix>,
        cells: impl Iterator<Item = (&'a str, usize)>,
        missing: &Missing,
    ) -> Self {
        let mut census = Self {
            affix,
            ..Self::default()
        };
        for (cell, count) in cells.filter(|(cell, _)| !missing.text(cell)) {
            let text = &*census.bare(cell);
            let reading = Reading::of(text);
            *match reading {
                Reading::Word if missing.number(cell) => &mut census.doubtful,
                Reading::Word => {
                    census.abbreviations += count * usize::from(missing::is_abbreviation(text));
                    &mut census.words
                }
                Reading::Plain(number) => {
                    census.huge += count * usize::from(number::is_huge(text, number));
                    &mut census.plain
                }
                Reading::Only(decimal, _) => &mut census.only[decimal as usize],
                Reading::Either(decimal) => &mut census.either[decimal as usize],
            } += count;
            if reading == Reading::Word {
                continue;
            }
            census.codes += count * usize::from(number::is_code(text));
            if number::short(text.as_bytes(), Decimal::Point).is_none() {
                let symbol = number::symbol(text);
                census.symbol = census.symbol.or(symbol);
                census.ornate += count * usize::from(text.parse::<f64>().is_err());
                census.signed += count * usize::from(symbol.is_some());
            }
            if census.distinct.len() <= FEW_NUMBERS {
                let value = number::parse(text, Decimal::Point);
                let value = value.or_else(|| number::parse(text, Decimal::Comma));
                let bits = value.unwrap_or_default().to_bits();
                if !census.distinct.contains(&bits) {
                    census.distinct.push(bits);
                }
            }
        }
        census
    }

    /// The cell without the column's unit.
    #[inline]
    pub fn bare<'a>(&self, cell: &'a str) -> Cow<'a, str> {
        (self.affix.as_ref()).map_or(cell.into(), |affix| affix.strip(cell))
    }

    /// The unit that its numbers share, as people write it.
    pub fn unit(&self) -> Option<String> {
        self.affix.as_ref().map(Affix::to_string)
    }

    /// Whether its numbers carry a unit, so that a typed file could hold them only as strings.
    pub fn has_unit(&self) -> bool {
        self.affix.is_some() || 2 * self.signed > self.numbers()
    }

    /// Whether it has more different numbers than are likely to name categories.
    pub fn has_many_numbers(&self) -> bool {
        self.distinct.len() > FEW_NUMBERS
    }

    /// The cells that are numbers with one mark or the other.
    pub fn numbers(&self) -> usize {
        self.plain + self.only.iter().chain(&self.either).sum::<usize>()
    }

    pub fn is_mostly_numbers(&self) -> bool {
        self.numbers() > self.words
    }

    /// Whether only texts keep its numbers as they are: some have leading zeros, or all are whole
    /// and some are huge.
    pub fn has_codes(&self) -> bool {
        self.codes > 0 || self.huge > 0 && self.plain == self.numbers()
    }

    /// Numbers, if any words among them look like slips. `None` if there are no values.
    pub fn kind(&self) -> Option<Kind> {
        let (numbers, words) = (self.numbers(), self.words);
        if numbers + words + self.doubtful == 0 {
            return None;
        }
        let slips = if self.has_many_numbers() && self.affix.is_none() {
            numbers / 4
        } else {
            (numbers / 100).max(1)
        };
        match self.is_mostly_numbers() && words <= slips && !self.has_codes() {
            true => Some(Kind::Numeric),
            false => Some(Kind::Categorical),
        }
    }

    /// Whether the column has nothing but words that would be missing among numbers.
    pub fn is_blank_as_numbers(&self) -> bool {
        self.numbers() + self.words == 0
    }

    /// The mark of this column, in a file whose other numbers use `file`.
    pub fn decimal(&self, file: Option<Decimal>) -> Option<Decimal> {
        let Some(file) = file else {
            return by_majority(self.only);
        };
        let agreeing = self.only[file as usize] + self.either[file as usize];
        let overruled = self.only[file.other() as usize] > agreeing;
        Some(if overruled { file.other() } else { file })
    }

    /// Whether the other words are all abbreviations, so that `NA` is one too.
    pub fn has_abbreviations(&self) -> bool {
        self.words > 0 && self.abbreviations == self.words
    }
}

/// The mark that more cells call for, given the counts for a point and for a comma.
pub(crate) fn by_majority([point, comma]: [usize; 2]) -> Option<Decimal> {
    match comma > point {
        true => Some(Decimal::Comma),
        false => (point > 0).then_some(Decimal::Point),
    }
}
