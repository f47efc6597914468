//! A column read as texts, made into whatever it holds.

use foldhash::{HashMap, HashSet};
use weigh::logic::{Categories, Kind, Meaning, Values};
use weigh::remedy::Message;

use super::Places;
use crate::cell::Declared;
use crate::cell::census::Census;
use crate::cell::number::{self, Reading};
use crate::cell::spellings::Grouping;
use crate::error::{listing, quoted, some_of};
use crate::schema::Schema;
use crate::tuning::MOST_RESPELT;
use crate::{DateOrder, Error, MISSING_NUMBERS, Options, Place, Result};

/// How many examples a note gives.
pub(super) const EXAMPLES: usize = 3;

/// A column as a table holds it.
pub(super) struct Finished {
    pub values: Values,
    pub meaning: Meaning,
    pub unit: Option<String>,
    pub symbol: Option<char>,
}

impl Finished {
    pub fn new(values: Values, meaning: Meaning) -> Self {
        Self {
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
pub(super) struct Texts {
    pub column: usize,
    pub levels: Vec<String>,
    pub counts: Vec<usize>,
    pub codes: Vec<u32>,
}

impl Texts {
    pub fn new(column: usize, known: HashMap<String, u32>, codes: Vec<u32>) -> Self {
        let mut levels = vec![String::new(); known.len()];
        let mut counts = vec![0; known.len()];
        known
            .into_iter()
            .for_each(|(level, code)| levels[code as usize] = level);
        codes.iter().for_each(|&code| counts[code as usize] += 1);
        Self {
            column,
            levels,
            counts,
            codes,
        }
    }

    pub fn name<'a>(&self, cx: Context<'a>) -> &'a str {
        &cx.schema.names.all()[self.column]
    }

    pub fn census(&self, cx: Context) -> Census {
        let levels = self.levels.iter().map(String::as_str);
        let numbers = cx.schema.declared[self.column] == Some(Declared::Amounts);
        let cells = levels.zip(self.counts.iter().copied());
        Census::of(cells, &cx.schema.missing, numbers)
    }

    /// The levels that pass `test`.
    pub fn those(&self, test: impl Fn(&str) -> bool) -> Vec<usize> {
        (0..self.levels.len())
            .filter(|&level| test(&self.levels[level]))
            .collect()
    }

    pub fn cells(&self, levels: &[usize]) -> usize {
        levels.iter().map(|&level| self.counts[level]).sum()
    }

    fn first_place(&self, cx: Context, level: usize) -> Place {
        let row = self.codes.iter().position(|&code| code as usize == level);
        cx.places.of(row.unwrap_or_default())
    }

    /// The first few of `levels`, each with the row where it first stands.
    pub fn examples(&self, cx: Context, levels: &[usize]) -> String {
        let example = |&level: &usize| {
            format!(
                "{} in {}",
                quoted(&self.levels[level]),
                self.first_place(cx, level)
            )
        };
        some_of(levels.iter().map(example), EXAMPLES)
    }

    /// An error at the first cell with this level.
    pub fn refuse(&self, cx: Context, level: usize, why: Message) -> Error {
        let error = cx.schema.told(why).at(self.first_place(cx, level));
        error.in_column(self.name(cx))
    }

    /// The column as it is declared, or as whatever it looks like. `None` if it has no values to
    /// tell by.
    pub fn finish(self, cx: Context, notes: &mut Vec<Message>) -> Result<Option<Finished>> {
        let is_named = |name: &String| cx.schema.names.find(name) == Ok(self.column);
        let meaning = match cx.schema.declared[self.column] {
            Some(Declared::Amounts) => return self.numbers(cx, &self.census(cx), notes).map(Some),
            Some(Declared::Times(meaning)) => return self.times(cx, meaning, notes),
            Some(Declared::Numbered) => return self.numbered(cx).map(Some),
            Some(Declared::Ordered) => Meaning::Ordered,
            Some(Declared::Words) => Meaning::Words,
            Some(Declared::Categories) if cx.options.categorical.iter().any(is_named) => {
                Meaning::Labels
            }
            Some(
                Declared::Categories | Declared::Codes | Declared::AsTyped | Declared::Nominal,
            ) => Meaning::Plain,
            Some(Declared::Numbers | Declared::Strings) | None => return self.guess(cx, notes),
        };
        Ok(Some(self.finish_categories(cx, meaning, notes)))
    }

    /// The column as categories, in which each number has one spelling.
    fn numbered(&self, cx: Context) -> Result<Finished> {
        let missing = &cx.schema.missing;
        let name = |(text, number): (&String, Option<f64>)| match number {
            _ if missing.text(text) || MISSING_NUMBERS.contains(&&*text.to_lowercase()) => None,
            Some(number) => Some((number + 0.0).to_string()),
            None => Some(text.clone()),
        };
        let numbers = self.numbers_of_levels(cx, &self.census(cx))?;
        let names = Vec::from_iter(self.levels.iter().zip(numbers).map(name));
        let Categories { levels, codes } = Categories::from_texts(names);
        let codes = self
            .codes
            .iter()
            .map(|&level| codes[level as usize])
            .collect();
        let values = Values::Categorical(Categories { levels, codes });
        Ok(Finished::new(values, Meaning::Plain))
    }

    fn guess(self, cx: Context, notes: &mut Vec<Message>) -> Result<Option<Finished>> {
        let (schema, census) = (cx.schema, self.census(cx));
        let are_strings = schema.declared[self.column] == Some(Declared::Strings);
        if census.kind() == Some(Kind::Numeric) && (!are_strings || census.has_unit()) {
            return self.numbers(cx, &census, notes).map(Some);
        }
        let is_blank = |text: &String| {
            schema.missing.text(text) || schema.missing.is_na(text) && !schema.has_nulls
        };
        if self.levels.iter().all(is_blank) {
            return Ok(None);
        }
        if let Some(meaning) = self.time_meaning(cx)
            && let Some(times) = self.times(cx, meaning, notes)?
        {
            return Ok(Some(times));
        }
        notes.extend(self.why_not_numbers(cx, &census));
        let meaning = match census.has_codes() && census.is_mostly_numbers() {
            true => Meaning::Undeclared,
            false => Meaning::Plain,
        };
        Ok(Some(self.finish_categories(cx, meaning, notes)))
    }

    /// Why a column that looks much like numbers is categories.
    fn why_not_numbers(&self, cx: Context, census: &Census) -> Option<Message> {
        let name = self.name(cx);
        let because = |cause: &str| {
            Message::new(format!(
                "column {} is read as categories, because {cause}",
                quoted(name)
            ))
        };
        let of = |levels: Vec<usize>| Some(format!("of {}", self.examples(cx, levels.get(..1)?)));
        if !census.is_mostly_numbers() {
            let measures = self.those(|text| {
                let number = text.trim_end_matches(|c: char| !c.is_ascii_digit());
                number.len() < text.len() && Reading::of(number) != Reading::Word
            });
            // In codes such as `7590-VHVEG`, the letters do not repeat as units do.
            let unit = |&level: &usize| self.levels[level].rsplit(char::is_numeric).next();
            let units: HashSet<_> = measures.iter().map(unit).collect();
            let all = measures.len() > 12.max(3 * units.len())
                && units.len() <= 12
                && 2 * self.cells(&measures) > self.codes.len();
            let cause = of(all.then_some(measures)?)?;
            return Some(because(&format!(
                "{cause}; with one unit they would be numbers"
            )));
        }
        let is_word = |text: &str| {
            Reading::of(&census.bare(text)) == Reading::Word && !cx.schema.missing.number(text)
        };
        let cause = match of(self.those(is_word)) {
            Some(word) => of(self.those(|text| number::is_code(text))).unwrap_or(word),
            // Rules may read these as amounts too.
            None if census.has_codes() => return None,
            None => (census.has_many_numbers()).then(|| "its numbers are strings".into())?,
        };
        Some(because(&cause).with(listing("numeric", name, "to read it as numbers")))
    }

    fn finish_categories(
        self,
        cx: Context,
        meaning: Meaning,
        notes: &mut Vec<Message>,
    ) -> Finished {
        let (column, name) = (self.column, self.name(cx));
        let kept = self.those(|text| !cx.schema.is_missing(column, text));
        let categories = self.into_categories(cx, &kept, Some(name), notes);
        Finished::new(Values::Categorical(categories), meaning)
    }

    /// The column with only the `kept` levels, each value in its commonest spelling. Notes speak of
    /// it by its `name`, or else as the labels.
    pub fn into_categories(
        mut self,
        cx: Context,
        kept: &[usize],
        name: Option<&str>,
        notes: &mut Vec<Message>,
    ) -> Categories {
        use Declared::{AsTyped, Nominal, Ordered, Words};
        let is_verbatim = matches!(
            cx.schema.declared[self.column],
            Some(AsTyped | Nominal | Ordered | Words)
        );
        let mut commonest: Vec<usize> = (0..kept.len()).collect();
        if !is_verbatim && kept.len() <= MOST_RESPELT {
            let counted = |&level: &usize| (self.levels[level].as_str(), self.counts[level]);
            let texts: Vec<_> = kept.iter().map(counted).collect();
            let grouping = Grouping::of(&texts, cx.options.keep_case);
            notes.extend(grouping.note(&texts, name, cx.options.keep_case));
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
