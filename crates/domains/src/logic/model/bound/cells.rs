//! The cells of one field, as a model's tests read them.

use std::borrow::Cow;
use std::collections::HashMap;

use mdl_select::RowSet;

use crate::logic::data::table::words::find_all;
use crate::logic::{Categories, Reading, Values};

/// The place of an empty cell among a field's named texts.
pub(super) const EMPTY: usize = 0;
/// The place of any text that the rules do not name.
pub(super) const OTHER: usize = 1;

/// The texts that the rules name in one field, each with its place after [`EMPTY`] and [`OTHER`].
#[derive(Clone, Debug, Default)]
pub(super) struct Named<'a>(HashMap<&'a str, usize>);

impl<'a> Named<'a> {
    pub fn new(texts: Vec<&'a str>) -> Self {
        Self(texts.into_iter().zip(OTHER + 1..).collect())
    }

    pub fn places(&self) -> usize {
        self.0.len() + 2
    }

    /// The place of a text that was added.
    pub fn place(&self, text: &str) -> usize {
        self.0[text]
    }

    /// For an empty cell, and then for each of the `levels`, the place of the text that it spells.
    fn places_of(&self, levels: &[String], reading: &Reading) -> Vec<u32> {
        let mut by_key = HashMap::new();
        for (text, &place) in &self.0 {
            let first = by_key.entry(reading.key(text)).or_insert(place);
            *first = place.min(*first);
        }
        let place = |level: &String| {
            let exact = self.0.get(level.as_str());
            *(exact.or_else(|| by_key.get(&reading.key(level)))).unwrap_or(&OTHER)
        };
        let places = [EMPTY].into_iter().chain(levels.iter().map(place));
        places.map(|place| place as u32).collect()
    }

    /// For each place, the codes of the `texts` that have its phrase, each raised by one.
    fn havers(&self, texts: &Categories) -> Vec<RowSet> {
        let (phrases, places): (Vec<&str>, Vec<usize>) = self.0.iter().unzip();
        let mut havers = vec![RowSet::empty(texts.levels.len() + 1); self.places()];
        for (codes, place) in find_all(texts, &phrases).into_iter().zip(places) {
            (codes.into_iter()).for_each(|code| havers[place].insert(code as usize + 1));
        }
        havers
    }
}

/// The cells of a field. Those of the other kind are none, and so are both if it is not used.
#[derive(Debug, Default)]
pub(super) struct Cells<'a> {
    pub numbers: Cow<'a, [f64]>,
    pub codes: Cow<'a, [u32]>,
    /// The place of each code among the named texts, where the missing code comes first.
    places: Vec<u32>,
    /// Of a free text, the codes that have the phrase of each place, likewise.
    havers: Vec<RowSet>,
}

impl<'a> Cells<'a> {
    pub fn new(values: Cow<'a, Values>, reading: &Reading, named: &Named<'_>) -> Self {
        let mut cells = Self::default();
        match &*values {
            Values::Numeric(_) => {}
            Values::Categorical(texts) if *reading == Reading::Words => {
                cells.places = vec![OTHER as u32; texts.levels.len() + 1];
                (cells.places[0], cells.havers) = (EMPTY as u32, named.havers(texts));
            }
            Values::Categorical(texts) => cells.places = named.places_of(&texts.levels, reading),
        }
        match values {
            Cow::Borrowed(Values::Numeric(numbers)) => cells.numbers = numbers.into(),
            Cow::Owned(Values::Numeric(numbers)) => cells.numbers = numbers.into(),
            Cow::Borrowed(Values::Categorical(texts)) => cells.codes = (&texts.codes).into(),
            Cow::Owned(Values::Categorical(texts)) => cells.codes = texts.codes.into(),
        }
        cells
    }

    /// Whether the text with this code has the phrase of this place.
    #[inline]
    pub fn has(&self, code: u32, place: usize) -> bool {
        self.havers[place].contains(code.wrapping_add(1) as usize)
    }

    /// The place among the named texts of the cell with this code.
    #[inline]
    pub fn place(&self, code: u32) -> usize {
        // Adding one wraps the missing code round to zero.
        self.places[code.wrapping_add(1) as usize] as usize
    }
}
