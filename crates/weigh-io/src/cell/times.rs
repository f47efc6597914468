//! Dates, times of day and durations as seconds.

#[cfg(any(feature = "arrow", feature = "xlsx"))]
use jiff::SignedDuration;
use jiff::civil::Time;
use weigh::logic::{Meaning, Reading, time};
use weigh::remedy::Message;

use super::stamp::{self, Dates};
use crate::DateOrder;
use crate::error::of_column;
use crate::tuning::{LEAST_DURATIONS, SAMPLE_TEXTS};

type Test<'a> = &'a dyn Fn(&str) -> bool;

/// What most of these different texts are, if that is dates, times of day or durations.
pub(crate) fn meaning<'a>(texts: impl Iterator<Item = &'a str>) -> Option<Meaning> {
    let texts: Vec<&str> = texts.take(SAMPLE_TEXTS).collect();
    let is_duration = |text: &str| {
        let is_plain = match text.contains(':') {
            true => has_minutes(text),
            false => text.starts_with("PT") || texts.len() >= LEAST_DURATIONS,
        };
        is_plain && duration(text).is_some()
    };
    let has_negative = (texts.iter()).any(|text| text.starts_with('-') && is_duration(text));
    let tests: [(Meaning, Test); 3] = [
        (Meaning::Time, &|text| {
            stamp::has_date(text) && !is_version(text)
        }),
        (Meaning::TimeOfDay, &|text| {
            !has_negative && !text.contains("day") && time_of_day(text).is_some()
        }),
        (Meaning::Duration, &is_duration),
    ];
    let numbered = || (texts.iter()).filter(|text| text.bytes().any(|byte| byte.is_ascii_digit()));
    let holds = |test: Test| 2 * numbered().filter(|text| test(text)).count() > numbered().count();
    let found = tests.into_iter().find(|(_, test)| holds(*test));
    found.map(|(meaning, _)| meaning)
}

/// Whether two digits follow the first colon. A score such as `2:1` has only one.
fn has_minutes(text: &str) -> bool {
    let digits = |minutes: &str| minutes.bytes().take_while(u8::is_ascii_digit).count();
    text.split(':').nth(1).map(digits) == Some(2)
}

/// Whether `text` is more like the version `3.1.12` than like the date `03.01.12`.
fn is_version(text: &str) -> bool {
    text.len() < 8 && text.contains('.')
}

/// Whether a column's name says that it holds dates or moments.
pub(crate) fn is_named_for_time(name: &str) -> bool {
    let name = name.to_lowercase();
    let mentions = name.contains("time") || name.contains("date") || name.contains("epoch");
    (mentions || name == "ts" || name.ends_with("_at")) && !name.ends_with("id")
}

/// A note if a column is named for dates, and its `numbers` are those that a spreadsheet gives to
/// days. Spreadsheets count from 1900 or from 1904, so they are not read as dates.
pub(crate) fn spreadsheet_days(name: &str, numbers: impl Iterator<Item = f64>) -> Option<Message> {
    /// From 1954 to 2099.
    const DAYS: std::ops::Range<f64> = 20_000.0..73_000.0;
    let is_dated = is_named_for_time(name) && name.to_lowercase().contains("date");
    let mut filled = numbers.filter(|number| !number.is_nan()).peekable();
    let why = "is read as numbers; if they are a spreadsheet's days, format them as dates";
    (is_dated && filled.peek().is_some() && filled.all(|number| DAYS.contains(&number)))
        .then(|| of_column(name, why))
}

/// The moments that these numbers spell, such as `20240131` or Unix times, if they all do.
pub(crate) fn of_numbers(numbers: &[f64]) -> Option<Vec<f64>> {
    let mut times = Times::new(Meaning::Time, None);
    let moment = |&number: &f64| match number.is_nan() {
        true => Some(number),
        false => times.read(&number.to_string()),
    };
    let any = numbers.iter().any(|number| !number.is_nan());
    any.then(|| numbers.iter().map(moment).collect())?
}

/// Reads the cells of one column.
#[derive(Clone, Debug)]
pub(crate) struct Times {
    meaning: Meaning,
    dates: Dates,
}

impl Times {
    /// With no `order`, only dates that need none are read.
    pub fn new(meaning: Meaning, order: Option<DateOrder>) -> Self {
        let dates = Dates::new(order);
        Self { meaning, dates }
    }

    /// The seconds that `text` spells. A moment is taken as the clock on the wall showed it.
    pub fn read(&mut self, text: &str) -> Option<f64> {
        match self.meaning {
            Meaning::TimeOfDay => time_of_day(text),
            Meaning::Duration => duration(text).or_else(|| text.parse().ok()),
            _ => (self.moment(text)).or_else(|| Some(time::since_1970(stamp::compact(text)?.wall))),
        }
    }

    fn moment(&mut self, text: &str) -> Option<f64> {
        let (day, clock) = stamp::split(text);
        let date = self.dates.read(day)?;
        let clock = match clock {
            "" => stamp::TimeOfDay::default(),
            clock => stamp::time(clock)?,
        };
        let date = if clock.ends_day {
            date.tomorrow().ok()?
        } else {
            date
        };
        Some(time::since_1970(date.to_datetime(clock.time)))
    }
}

/// A time such as `15:30` or `3:30 PM`. Timetables and stopwatches run on past `24:00`.
fn time_of_day(text: &str) -> Option<f64> {
    // A span such as `9:00-10:00` is a category.
    if !has_minutes(text) || text.contains(['-', '–', '/']) {
        return None;
    }
    match stamp::time(text) {
        Some(clock) if clock.ends_day => Some(time::DAY),
        Some(clock) => Some(time::seconds(clock.time.duration_since(Time::midnight()))),
        None => Reading::TimeOfDay.parse(text),
    }
}

/// A length such as `1h 30m`, `PT90M`, `1:30:00`, or pandas's `2 days 01:30:00`.
fn duration(text: &str) -> Option<f64> {
    let clock = |text: &str| match text.strip_prefix('-') {
        Some(size) => Reading::TimeOfDay.parse(size).map(|seconds| -seconds),
        None => Reading::TimeOfDay.parse(text),
    };
    match text.split_once(" day").filter(|_| text.contains(':')) {
        Some((days, rest)) => {
            let rest = clock(rest.trim_start_matches(['s', ',', ' ', '+']))?;
            let seconds = f64::from(days.parse::<i32>().ok()?) * time::DAY + rest;
            Some((seconds * 1e6).round() / 1e6)
        }
        None => clock(text).or_else(|| Reading::Duration.parse(text)),
    }
}

/// A length as pandas writes it, such as `2 days 01:30:00`, so that it is not taken for a time of
/// day.
#[cfg(any(feature = "arrow", feature = "xlsx"))]
pub(crate) fn spell_duration(length: SignedDuration) -> String {
    const DAY: i128 = 86_400_000_000_000;
    let nanoseconds = length.as_nanos();
    let rest = SignedDuration::from_nanos(nanoseconds.rem_euclid(DAY) as i64);
    let (days, clock) = (nanoseconds.div_euclid(DAY), Time::midnight() + rest);
    format!("{days} days {}{clock}", if days < 0 { "+" } else { "" })
}
