//! A column read as texts, made into whatever it holds.

use foldhash::HashSet;
use itertools::Itertools;
use weigh::logic::{Categories, Kind, Meaning, Values};
use weigh::remedy::Message;

use super::Places;
use crate::cell::census::Census;
use crate::cell::missing::Missing;
use crate::cell::number::{self, Reading};
use crate::cell::spellings::Grouping;
use crate::cell::{Declared, stamp, times};
use crate::error::{listing, of_column, quoted, some_of};
use crate::limits::EXAMPLES;
use crate::schema::Schema;
use crate::tuning::{FEW_NUMBERS, MOST_RESPELT};
use crate::{DateOrder, Error, Options, Place, Result};

/// A column as a table holds it.
pub(super) struct Finished {
    /// The number of cells that are missing.
    pub missing: usize,
    pub values: Values,
    pub meaning: Meaning,
    pub unit: Option<String>,
    pub symbol: Option<char>,
}

impl Finished {
    pub fn new(values: Values, meaning: Meaning) -> Self {
        Self {
            missing: values.missing(),
            values,
            meaning,
            unit: None,
            symbol: None,
        }
    }
}

/// What the columns of one table share.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub schema: &'a Schema,
    pub places: &'a Places,
    pub options: &'a Options,
    /// The order of dates that the caller states, or else that some column shows.
    pub dates: Option<DateOrder>,
}

/// Every distinct text of a column, in order of appearance, and the one in each row.
pub(super) struct Texts<'a> {
    pub cx: Context<'a>,
    pub column: usize,
    pub name: &'a str,
    pub declared: Option<Declared>,
    pub missing: &'a Missing,
    pub levels: Vec<String>,
    pub counts: Vec<usize>,
    pub codes: Vec<u32>,
}

impl<'a> Texts<'a> {
    pub fn new(cx: Context<'a>, column: usize, Categories { levels, codes }: Categories) -> Self {
        let mut counts = vec![0; levels.len()];
        codes.iter().for_each(|&code| counts[code as usize] += 1);
        Self {
            cx,
            column,
            name: &cx.schema.names.all[column],
            declared: cx.schema.declared[column],
            missing: &cx.schema.missing,
            levels,
            counts,
            codes,
        }
    }

    pub fn census(&self) -> Census {
        let cells = (self.levels.iter().map(String::as_str)).zip(self.counts.iter().copied());
        Census::of(
            cells,
            self.missing,
            self.declared == Some(Declared::Amounts),
        )
    }

    /// The levels that pass `test`.
    pub fn those(&self, test: impl Fn(&str) -> bool) -> Vec<usize> {
        self.levels.iter().positions(|text| test(text)).collect()
    }

    pub fn cells(&self, levels: &[usize]) -> usize {
        levels.iter().map(|&level| self.counts[level]).sum()
    }

    fn first_place(&self, level: usize) -> Place {
        let row = self.codes.iter().position(|&code| code as usize == level);
        self.cx.places.of(row.unwrap_or_default())
    }

    /// The first few of `levels`, each with the row where it first stands.
    pub fn examples(&self, levels: &[usize]) -> String {
        let example =
            |&it: &usize| format!("{} in {}", quoted(&self.levels[it]), self.first_place(it));
        some_of(levels.iter().map(example), EXAMPLES)
    }

    /// An error at the first cell with this level.
    pub fn refuse(&self, level: usize, why: Message) -> Error {
        (self.cx.schema.told(why).at(self.first_place(level))).in_column(self.name)
    }

    /// The column as it is declared, or as whatever it looks like. `None` if it has no values to
    /// tell by.
    pub fn finish(self, notes: &mut Vec<Message>) -> Result<Option<Finished>> {
        let is_named = |name: &String| self.cx.schema.names.find(name) == Ok(self.column);
        let meaning = match self.declared {
            Some(Declared::Amounts) => return self.numbers(&self.census(), notes).map(Some),
            Some(Declared::Times(meaning)) => return self.times(meaning, notes),
            Some(Declared::Numbered) => return self.numbered().map(Some),
            Some(Declared::Numbers | Declared::Strings) | None => return self.guess(notes),
            Some(Declared::Ordered) => Meaning::Ordered,
            Some(Declared::Words) => Meaning::Words,
            Some(Declared::Categories) if self.cx.options.categorical.iter().any(is_named) => {
                Meaning::Labels
            }
            Some(_) => Meaning::Plain,
        };
        Ok(Some(self.finish_categories(meaning, notes)))
    }

    /// The column as categories, in which each number has one spelling.
    fn numbered(&self) -> Result<Finished> {
        let name = |(text, number): (&String, Option<f64>)| match number {
            _ if self.missing.text(text) || Missing::default().number(text) => None,
            Some(number) => Some((number + 0.0).to_string()),
            None => Some(text.clone()),
        };
        let numbers = self.numbers_of_levels(&self.census())?;
        let mut texts = Categories::from_texts(self.levels.iter().zip(numbers).map(name));
        texts.codes = Vec::from_iter(self.codes.iter().map(|&level| texts.codes[level as usize]));
        Ok(Finished::new(Values::Categorical(texts), Meaning::Plain))
    }

    fn guess(self, notes: &mut Vec<Message>) -> Result<Option<Finished>> {
        let (census, are_strings) = (self.census(), self.declared == Some(Declared::Strings));
        if census.kind() == Some(Kind::Numeric) && (!are_strings || census.has_unit()) {
            return self.numbers(&census, notes).map(Some);
        }
        let is_na = |text: &str| self.missing.is_na(text) && !self.cx.schema.has_nulls;
        if (self.levels.iter()).all(|text| self.missing.text(text) || is_na(text)) {
            return Ok(None);
        }
        if let Some(meaning) = time_meaning(self.cx, self.column, &self.levels)
            && let Some(times) = self.times(meaning, notes)?
        {
            return Ok(Some(times));
        }
        notes.extend(self.why_not_numbers(&census));
        let meaning = match census.has_codes() && census.is_mostly_numbers() {
            true => Meaning::Undeclared,
            false => Meaning::Plain,
        };
        Ok(Some(self.finish_categories(meaning, notes)))
    }

    /// The note that it is read as categories, with the `cause`.
    pub fn as_categories(&self, cause: &str) -> Message {
        of_column(self.name, format!("is read as categories, because {cause}"))
    }

    /// Why a column that looks much like numbers is categories.
    fn why_not_numbers(&self, census: &Census) -> Option<Message> {
        let of = |levels: Vec<usize>| Some(format!("of {}", self.examples(levels.get(..1)?)));
        if !census.is_mostly_numbers() {
            let measures = self.those(|text| {
                let number = text.trim_end_matches(|c: char| !c.is_ascii_digit());
                number.len() < text.len() && Reading::of(number) != Reading::Word
            });
            // In codes such as `7590-VHVEG`, the letters do not repeat as units do.
            let unit = |&level: &usize| self.levels[level].rsplit(char::is_numeric).next();
            let units: HashSet<_> = measures.iter().map(unit).collect();
            let all = measures.len() > FEW_NUMBERS.max(3 * units.len())
                && units.len() <= FEW_NUMBERS
                && 2 * self.cells(&measures) > self.codes.len();
            let cause = of(all.then_some(measures)?)? + "; with one unit they would be numbers";
            return Some(self.as_categories(&cause));
        }
        let is_word = |text: &str| {
            Reading::of(&census.bare(text)) == Reading::Word && !self.missing.number(text)
        };
        let cause = match of(self.those(is_word)) {
            Some(word) => of(self.those(|text| number::is_code(text))).unwrap_or(word),
            // Rules may read these as amounts too.
            None if census.has_codes() => return None,
            None => (census.has_many_numbers()).then(|| "its numbers are strings".into())?,
        };
        let remedy = listing("numeric", self.name, "to read it as numbers");
        Some(self.as_categories(&cause).with(remedy))
    }

    fn finish_categories(self, meaning: Meaning, notes: &mut Vec<Message>) -> Finished {
        let kept = self.those(|text| !self.cx.schema.is_missing(self.column, text));
        let name = Some(self.name);
        let categories = self.into_categories(&kept, name, notes);
        Finished::new(Values::Categorical(categories), meaning)
    }

    /// The column with only the `kept` levels, each value in its commonest spelling. Notes speak of
    /// it by its `name`, or else as the labels.
    pub fn into_categories(
        mut self,
        kept: &[usize],
        name: Option<&str>,
        notes: &mut Vec<Message>,
    ) -> Categories {
        use Declared::{AsTyped, Nominal, Ordered, Words};
        let is_verbatim = matches!(self.declared, Some(AsTyped | Nominal | Ordered | Words));
        let mut commonest: Vec<usize> = (0..kept.len()).collect();
        let bytes: usize = self.levels.iter().map(String::len).sum();
        if !is_verbatim && kept.len() <= MOST_RESPELT.0 && bytes <= MOST_RESPELT.1 {
            let counted = |&level: &usize| (self.levels[level].as_str(), self.counts[level]);
            let texts: Vec<_> = kept.iter().map(counted).collect();
            let grouping = Grouping::of(&texts, self.cx.options.keep_case);
            notes.extend(grouping.note(&texts, name, self.cx.options.keep_case));
            commonest = grouping.commonest(kept.len());
        }
        let (mut levels, mut renamed) = (Vec::new(), vec![Categories::MISSING; self.levels.len()]);
        for (&level, place) in kept.iter().zip(commonest) {
            let value = kept[place];
            if renamed[value] == Categories::MISSING {
                renamed[value] = levels.len() as u32;
                levels.push(std::mem::take(&mut self.levels[value]));
            }
            renamed[level] = renamed[value];
        }
        let mut codes = self.codes;
        if !renamed.iter().copied().eq(0..renamed.len() as u32) {
            (codes.iter_mut()).for_each(|code| *code = renamed[*code as usize]);
        }
        Categories { levels, codes }
    }
}

/// Whether a column with these different texts looks like dates, times of day or durations.
pub(super) fn time_meaning(cx: Context, column: usize, levels: &[String]) -> Option<Meaning> {
    let filled = || levels.iter().filter(|text| !cx.schema.missing.number(text));
    // Unix nanoseconds are too long for numbers, and so arrive here.
    let are_stamps = || filled().all(|text| stamp::compact(text).is_some());
    let is_unix = times::is_named_for_time(&cx.schema.names.all[column]) && are_stamps();
    times::meaning(filled().map(String::as_str)).or(is_unix.then_some(Meaning::Time))
}
