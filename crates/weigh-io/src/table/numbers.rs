//! A column made into numbers: amounts, or times as seconds.

use weigh::logic::{Decimal as Shortest, Kind, Meaning, Values, spelling};
use weigh::remedy::Message;

use super::texts::{Context, Finished, Texts};
use crate::cell::census::Census;
use crate::cell::number::{self, Reading};
use crate::cell::order::{self, Evidence};
use crate::cell::times::{self, Times};
use crate::cell::{Declared, stamp};
use crate::error::{listing, quoted, setting};
use crate::row::ambiguous_mark;
use crate::{DateOrder, Decimal, Format, Result};

/// The `numbers` of a column, with what they stand for.
pub(super) fn finish(cx: Context, column: usize, mut numbers: Vec<f64>) -> Finished {
    cx.schema.missing.clear_codes(&mut numbers);
    let is_named_for_time = || times::is_named_for_time(&cx.schema.names.all()[column]);
    let (numbers, meaning) = match cx.schema.declared[column] {
        Some(Declared::Times(meaning)) => (numbers, meaning),
        Some(Declared::Amounts | Declared::Codes) => (numbers, Meaning::Plain),
        _ if is_named_for_time()
            && let Some(times) = times::of_numbers(&numbers) =>
        {
            (times, Meaning::Time)
        }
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
    let name = quoted(name);
    let codes = values.far_codes().into_iter().flatten().map(move |code| {
        let code = Shortest(code).to_string();
        let note = format!(
            "column {name} has {code} far from its other numbers, so no slope runs through it"
        );
        Message::new(note).with(listing(
            "missing",
            &code,
            "if it stands for a missing value",
        ))
    });
    codes.chain(days)
}

impl Texts {
    /// The number that each of its different texts stands for, if any.
    pub fn numbers_of_levels(&self, cx: Context, census: &Census) -> Result<Vec<Option<f64>>> {
        let decimal = match cx.options.decimal {
            Some(decimal) => decimal,
            None => self.decimal(cx, census)?,
        };
        let is_blank = |text: &str| cx.schema.missing.number(text);
        // Programs write one column as `true` and `false`, or as 1 and 0.
        let are_truths =
            (self.levels.iter()).all(|text| is_blank(text) || spelling::truth(text).is_some());
        let numbers = self.levels.iter().map(|text| match spelling::truth(text) {
            Some(truth) if are_truths => Some(truth.into()),
            _ => number::parse(&census.bare(text), decimal),
        });
        Ok(numbers.collect())
    }

    pub fn numbers(
        &self,
        cx: Context,
        census: &Census,
        notes: &mut Vec<Message>,
    ) -> Result<Finished> {
        let numbers = self.numbers_of_levels(cx, census)?;
        let strays = self.strays(cx, &numbers);
        if self.are_too_many(&strays, &numbers) {
            let refusal = self.refuse_stray(cx, strays[0], Meaning::Plain);
            return Err(match Reading::of(&self.levels[strays[0]]) {
                Reading::Word => refusal,
                _ => refusal.with(setting("decimal", "")),
            });
        }
        notes.extend(self.mixed_units(cx, census, &numbers));
        Ok(Finished {
            symbol: census.symbol,
            unit: census.affix.as_ref().map(ToString::to_string),
            ..finish(
                cx,
                self.column,
                self.by_row(cx, &numbers, Meaning::Plain, notes),
            )
        })
    }

    /// A note if its `numbers` may be on two scales: in two currencies, or percentages and bare.
    fn mixed_units(
        &self,
        cx: Context,
        census: &Census,
        numbers: &[Option<f64>],
    ) -> Option<Message> {
        let symbol = census.symbol?;
        // Zero is the same on any scale.
        let counts = |&level: &usize| {
            numbers[level].is_some_and(|number| number != 0.0 && !cx.schema.missing.is_code(number))
        };
        let levels = (0..numbers.len()).filter(counts);
        let own = |level: usize| number::symbol(&census.bare(&self.levels[level]));
        let first = levels.clone().find(|&level| own(level) == Some(symbol))?;
        let other = levels.clone().find(|&level| match own(level) {
            Some(own) => own != symbol,
            None => symbol == '%' || census.affix.is_some(),
        })?;
        Some(Message::new(format!(
            "column {} mixes units, and its numbers are not converted: {}; write them in one unit",
            quoted(self.name(cx)),
            self.examples(cx, &[first.min(other), first.max(other)])
        )))
    }

    fn decimal(&self, cx: Context, census: &Census) -> Result<Decimal> {
        if let Some(decimal) = census.decimal(cx.schema.decimal.get().copied()) {
            return Ok(decimal);
        }
        let doubtful = self.those(|text| {
            let reading = Reading::of(&census.bare(text));
            matches!(reading, Reading::Either(mark) if cx.schema.presume(mark).is_none())
        });
        doubtful.first().map_or(Ok(Decimal::Point), |&level| {
            Err(self.refuse(cx, level, ambiguous_mark(&self.levels[level])))
        })
    }

    /// Whether it looks like dates, times of day or durations.
    pub fn time_meaning(&self, cx: Context) -> Option<Meaning> {
        let filled = || (self.levels.iter()).filter(|text| !cx.schema.missing.number(text));
        // Unix nanoseconds are too long for numbers, and so arrive here.
        let are_stamps = || filled().all(|text| stamp::compact(text).is_some());
        let is_unix = times::is_named_for_time(self.name(cx)) && are_stamps();
        times::meaning(filled().map(String::as_str)).or(is_unix.then_some(Meaning::Time))
    }

    /// What its dates show of their order.
    fn evidence(&self) -> Evidence {
        let (mut evidence, mut levels) = (Evidence::default(), self.levels.iter());
        while let Some(level) = levels.next().filter(|_| !evidence.is_settled()) {
            evidence.see(level);
        }
        evidence
    }

    /// The order that its dates have, if it holds dates and they show one.
    pub fn date_order(&self, cx: Context) -> Option<DateOrder> {
        let holds_dates = match cx.schema.declared[self.column] {
            Some(Declared::Strings) | None => self.time_meaning(cx) == Some(Meaning::Time),
            declared => declared == Some(Declared::Times(Meaning::Time)),
        };
        holds_dates.then(|| self.evidence().order(None).ok()?)?
    }

    /// The column as times of this `meaning`. `None` if that was a guess, and too many are not.
    pub fn times(
        &self,
        cx: Context,
        meaning: Meaning,
        notes: &mut Vec<Message>,
    ) -> Result<Option<Finished>> {
        let is_declared = matches!(cx.schema.declared[self.column], Some(Declared::Times(_)));
        let order = match cx.options.dates {
            None if meaning == Meaning::Time => match self.order(cx) {
                // A program can convert its own columns, and is told to.
                Err((level, _)) if cx.schema.layout.format == Format::Arrow && !is_declared => {
                    let (name, date) = (quoted(self.name(cx)), self.examples(cx, &[level]));
                    notes.push(Message::new(format!(
                        "column {name} is read as categories, because {date} may be either of two \
                         dates; convert the column to a type for dates"
                    )));
                    return Ok(None);
                }
                order => order.map_err(|(level, why)| self.refuse(cx, level, why))?,
            },
            stated => stated,
        };
        let mut times = Times::new(meaning, order);
        let seconds: Vec<Option<f64>> = self.levels.iter().map(|text| times.read(text)).collect();
        let strays = self.strays(cx, &seconds);
        let fault = |&level: &usize| Some((level, order::fault(&self.levels[level], order)?));
        match self.are_too_many(&strays, &seconds) {
            true if !is_declared => Ok(None),
            _ if let Some((level, why)) = strays.iter().find_map(fault) => {
                Err(self.refuse(cx, level, why))
            }
            true => Err(self.refuse_stray(cx, strays[0], meaning)),
            false => {
                let values = Values::Numeric(self.by_row(cx, &seconds, meaning, notes));
                Ok(Some(Finished::new(values, meaning)))
            }
        }
    }

    /// The order of its dates, or else the first level that leaves it open.
    fn order(&self, cx: Context) -> std::result::Result<Option<DateOrder>, (usize, Message)> {
        let evidence = self.evidence();
        evidence.order(cx.dates).map_err(|why| {
            let is_doubtful = |text: &String| Some(stamp::split(text).0) == evidence.doubtful();
            (self.levels.iter().position(is_doubtful).unwrap_or(0), why)
        })
    }

    /// The levels that have none of these `numbers`, and are no word for a missing value either.
    fn strays(&self, cx: Context, numbers: &[Option<f64>]) -> Vec<usize> {
        let is_stray = |&level: &usize| {
            numbers[level].is_none() && !cx.schema.missing.number(&self.levels[level])
        };
        (0..numbers.len()).filter(is_stray).collect()
    }

    /// Whether the `strays` are more than slips.
    fn are_too_many(&self, strays: &[usize], numbers: &[Option<f64>]) -> bool {
        let read = (0..numbers.len()).filter(|&level| numbers[level].is_some());
        let (cells, read) = (self.cells(strays), self.cells(&read.collect::<Vec<_>>()));
        cells > 1 && 2 * cells > read
    }

    fn refuse_stray(&self, cx: Context, level: usize, meaning: Meaning) -> crate::Error {
        let (text, wanted) = (&self.levels[level], meaning.words(Kind::Numeric));
        let why = format!(
            "this column must hold {wanted}, and {} is none",
            quoted(text)
        );
        let remedy = listing("missing", text, "if it stands for a missing value");
        self.refuse(cx, level, Message::new(why).with(remedy))
    }

    /// The number of each row, from those of the levels. Stray cells count as missing.
    fn by_row(
        &self,
        cx: Context,
        numbers: &[Option<f64>],
        meaning: Meaning,
        notes: &mut Vec<Message>,
    ) -> Vec<f64> {
        let strays = self.strays(cx, numbers);
        let cells = match self.cells(&strays) {
            0 => None,
            1 => Some("1 other cell counts".into()),
            cells => Some(format!("{cells} other cells count")),
        };
        notes.extend(cells.map(|cells| {
            Message::new(format!(
                "column {} holds {}, so {cells} as missing: {}",
                quoted(self.name(cx)),
                meaning.words(Kind::Numeric),
                self.examples(cx, &strays)
            ))
        }));
        let kept = |(number, text): (&Option<f64>, &String)| {
            number
                .filter(|_| !cx.schema.missing.text(text))
                .unwrap_or(f64::NAN)
        };
        let numbers: Vec<f64> = numbers.iter().zip(&self.levels).map(kept).collect();
        self.codes
            .iter()
            .map(|&code| numbers[code as usize])
            .collect()
    }
}
