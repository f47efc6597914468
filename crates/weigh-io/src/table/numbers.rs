//! A column made into numbers: amounts, or times as seconds.

use weigh::logic::{Decimal as Shortest, Kind, Meaning, Values, spelling};
use weigh::remedy::Message;

use super::texts::{Context, Finished, Texts, time_meaning};
use crate::cell::census::Census;
use crate::cell::number::{self, Reading};
use crate::cell::order::{self, Evidence};
use crate::cell::times::{self, Times};
use crate::cell::{Declared, stamp};
use crate::error::{if_missing, of_column, quoted, setting};
use crate::row::ambiguous_mark;
use crate::{DateOrder, Decimal, Format, Result};

/// The `numbers` of a column, with what they stand for.
pub(super) fn finish(cx: Context, column: usize, mut numbers: Vec<f64>) -> Finished {
    cx.schema.missing.clear_codes(&mut numbers);
    let is_dated = times::is_named_for_time(&cx.schema.names.all[column]);
    let (numbers, meaning) = match cx.schema.declared[column] {
        Some(Declared::Times(meaning)) => (numbers, meaning),
        Some(Declared::Amounts | Declared::Codes) => (numbers, Meaning::Plain),
        _ if is_dated && let Some(times) = times::of_numbers(&numbers) => (times, Meaning::Time),
        _ => (numbers, Meaning::Undeclared),
    };
    Finished::new(Values::Numeric(numbers), meaning)
}

/// Notes on numbers that may stand for something else: a missing value, or a date.
pub(super) fn doubts(name: &str, values: &Values) -> impl Iterator<Item = Message> {
    let days = match values {
        Values::Numeric(numbers) => times::spreadsheet_days(name, numbers.iter().copied()),
        Values::Categorical(_) => None,
    };
    let codes = values.far_codes().into_iter().flatten().map(move |code| {
        let code = Shortest(code).to_string();
        let what = format!("has {code} far from its other numbers, so no slope runs through it");
        of_column(name, what).with(if_missing(&code))
    });
    codes.chain(days)
}

/// The order of the dates of a column with these different texts, if it holds dates and they show one.
pub(super) fn date_order(cx: Context, column: usize, levels: &[String]) -> Option<DateOrder> {
    let holds_dates = match cx.schema.declared[column] {
        Some(Declared::Strings) | None => time_meaning(cx, column, levels) == Some(Meaning::Time),
        declared => declared == Some(Declared::Times(Meaning::Time)),
    };
    let evidence = holds_dates.then(|| Evidence::of(levels.iter().map(String::as_str)))?;
    evidence.order(None).ok()?
}

impl Texts<'_> {
    /// The number that each of its different texts stands for, if any.
    pub fn numbers_of_levels(&self, census: &Census) -> Result<Vec<Option<f64>>> {
        let decimal = self.decimal(census)?;
        // Programs write one column as `true` and `false`, or as 1 and 0.
        let is_truth = |text: &String| self.missing.number(text) || spelling::truth(text).is_some();
        let are_truths = self.levels.iter().all(is_truth);
        let numbers = self.levels.iter().map(|text| match spelling::truth(text) {
            Some(truth) if are_truths => Some(truth.into()),
            _ => number::parse(&census.bare(text), decimal),
        });
        Ok(numbers.collect())
    }

    /// The column as amounts.
    pub fn numbers(&self, census: &Census, notes: &mut Vec<Message>) -> Result<Finished> {
        let numbers = self.numbers_of_levels(census)?;
        let (strays, are_too_many) = self.strays(&numbers);
        if are_too_many {
            let refusal = self.refuse_stray(strays[0], Meaning::Plain);
            return Err(match Reading::of(&self.levels[strays[0]]) {
                Reading::Word => refusal,
                _ => refusal.with(setting("decimal", "")),
            });
        }
        notes.extend(self.mixed_units(census, &numbers));
        notes.extend(self.note_on_strays(&strays, Meaning::Plain));
        let mut finished = finish(self.cx, self.column, self.by_row(&numbers));
        (finished.unit, finished.symbol) = (census.unit(), census.symbol);
        Ok(finished)
    }

    /// A note if its `numbers` may be on two scales: in two currencies, or percentages and bare.
    fn mixed_units(&self, census: &Census, numbers: &[Option<f64>]) -> Option<Message> {
        let symbol = census.symbol?;
        // Zero is the same on any scale.
        let counts = |number: f64| number != 0.0 && !self.missing.is_code(number);
        let mut levels = (0..numbers.len()).filter(|&level| numbers[level].is_some_and(counts));
        let own = |level: usize| number::symbol(&census.bare(&self.levels[level]));
        let first = levels.clone().find(|&level| own(level) == Some(symbol))?;
        let other = levels.find(|&level| match own(level) {
            Some(own) => own != symbol,
            None => symbol == '%' || census.affix.is_some(),
        })?;
        let both = self.examples(&[first.min(other), first.max(other)]);
        let what = "mixes units, and its numbers are not converted";
        Some(of_column(
            self.name,
            format!("{what}: {both}; write them in one unit"),
        ))
    }

    /// Its decimal mark, as stated, as the numbers show, or else the point if that is safe.
    fn decimal(&self, census: &Census) -> Result<Decimal> {
        let Context {
            schema, options, ..
        } = self.cx;
        if let Some(decimal) = options
            .decimal
            .or(census.decimal(schema.decimal.get().copied()))
        {
            return Ok(decimal);
        }
        let doubtful = self.those(|text| {
            let reading = Reading::of(&census.bare(text));
            matches!(reading, Reading::Either(mark) if schema.presume(mark).is_none())
        });
        doubtful.first().map_or(Ok(Decimal::Point), |&level| {
            Err(self.refuse(level, ambiguous_mark(&self.levels[level])))
        })
    }

    /// The column as times of this `meaning`. `None` if that was a guess, and too many are not.
    pub fn times(&self, meaning: Meaning, notes: &mut Vec<Message>) -> Result<Option<Finished>> {
        let is_declared = matches!(self.declared, Some(Declared::Times(_)));
        let order = match self.cx.options.dates {
            None if meaning == Meaning::Time => match self.order() {
                // A program can convert its own columns, and is told to.
                Err((level, _))
                    if self.cx.schema.layout.format == Format::Arrow && !is_declared =>
                {
                    let why = "may be either of two dates; convert the column to a type for dates";
                    notes.push(self.as_categories(&format!("{} {why}", self.examples(&[level]))));
                    return Ok(None);
                }
                order => order.map_err(|(level, why)| self.refuse(level, why))?,
            },
            stated => stated,
        };
        let mut times = Times::new(meaning, order);
        let seconds: Vec<Option<f64>> = self.levels.iter().map(|text| times.read(text)).collect();
        let (strays, are_too_many) = self.strays(&seconds);
        let fault = |&level: &usize| Some((level, order::fault(&self.levels[level], order)?));
        if are_too_many && !is_declared {
            return Ok(None);
        } else if let Some((level, why)) = strays.iter().find_map(fault) {
            return Err(self.refuse(level, why));
        } else if are_too_many {
            return Err(self.refuse_stray(strays[0], meaning));
        }
        notes.extend(self.note_on_strays(&strays, meaning));
        let values = Values::Numeric(self.by_row(&seconds));
        Ok(Some(Finished::new(values, meaning)))
    }

    /// The order of its dates, or else the first level that leaves it open.
    fn order(&self) -> std::result::Result<Option<DateOrder>, (usize, Message)> {
        let evidence = Evidence::of(self.levels.iter().map(String::as_str));
        evidence.order(self.cx.dates).map_err(|why| {
            let is_doubtful = |text: &String| Some(stamp::split(text).0) == evidence.doubtful();
            (self.levels.iter().position(is_doubtful).unwrap_or(0), why)
        })
    }

    /// The levels that have none of these `numbers` and are no word for a missing value either, and
    /// whether their cells are too many to be slips.
    fn strays(&self, numbers: &[Option<f64>]) -> (Vec<usize>, bool) {
        let levels = 0..numbers.len();
        let (read, mut strays): (Vec<_>, Vec<_>) = levels.partition(|&it| numbers[it].is_some());
        strays.retain(|&level| !self.missing.number(&self.levels[level]));
        let cells = self.cells(&strays);
        (strays, cells > 1 && 2 * cells > self.cells(&read))
    }

    fn refuse_stray(&self, level: usize, meaning: Meaning) -> crate::Error {
        let (text, wanted) = (&self.levels[level], meaning.words(Kind::Numeric));
        let why = format!(
            "this column must hold {wanted}, and {} is none",
            quoted(text)
        );
        self.refuse(level, Message::new(why).with(if_missing(text)))
    }

    fn note_on_strays(&self, strays: &[usize], meaning: Meaning) -> Option<Message> {
        let cells = match self.cells(strays) {
            0 => return None,
            1 => "1 other cell counts".into(),
            cells => format!("{cells} other cells count"),
        };
        let (held, examples) = (meaning.words(Kind::Numeric), self.examples(strays));
        let what = format!("holds {held}, so {cells} as missing: {examples}");
        Some(of_column(self.name, what))
    }

    /// The number of each row, from those of the levels. Stray cells count as missing.
    fn by_row(&self, numbers: &[Option<f64>]) -> Vec<f64> {
        let kept = |(number, text): (&Option<f64>, &String)| {
            (number.filter(|_| !self.missing.text(text))).unwrap_or(f64::NAN)
        };
        let numbers: Vec<f64> = numbers.iter().zip(&self.levels).map(kept).collect();
        Vec::from_iter(self.codes.iter().map(|&code| numbers[code as usize]))
    }
}
