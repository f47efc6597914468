//! The timestamps of a table, in one column or two.

use itertools::Itertools;
use jiff::SignedDuration;
use jiff::civil::{DateTime, Time};
use weigh::logic::{Kind, Meaning};

use crate::cell::order::{self, Evidence};
use crate::cell::stamp::{self, Dates, TimeOfDay};
use crate::cell::{Declared, times};
use crate::error::{quoted, setting};
use crate::limits::LOOKAHEAD_BYTES;
use crate::tuning::SAMPLE_ROWS;
use crate::{DateOrder, Error, Reader, Result, Row, Stamp};

/// Reads the timestamp of each row. Give it the rows in order.
#[derive(Clone, Debug)]
pub struct Clock {
    date: usize,
    time: Option<usize>,
    dates: Dates,
    day: Day,
}

/// The times so far under one date, while they rise from after midnight. Some meters close such a
/// day with `00:00` under the same date, for `24:00`.
#[derive(Clone, Copy, Debug, Default)]
struct Day {
    last: DateTime,
    step: SignedDuration,
    rising: bool,
    closed: bool,
}

impl Day {
    /// Whether `wall` is the midnight that ends the day.
    fn ends_at(&mut self, wall: DateTime) -> bool {
        let midnight = wall.time() == Time::midnight();
        if wall.date() != self.last.date() {
            *self = Self::default();
            (self.last, self.rising) = (wall, !midnight);
        } else if wall != self.last {
            let step = self.last.time().duration_until(wall.time());
            self.closed =
                midnight && self.rising && step + SignedDuration::from_hours(24) == self.step;
            self.rising &= step.is_positive();
            (self.last, self.step) = (wall, step);
        }
        self.closed
    }
}

impl Reader {
    /// The clock of the named column, or of a column of dates and one of times. With no names, the
    /// first column of dates is taken, and the first column of times if the dates have none.
    ///
    /// Call it before reading rows. It reads ahead until a date tells the day from the month.
    pub fn clock(&mut self, names: &[&str]) -> Result<Clock> {
        let named: Vec<usize> = names.iter().map(|name| self.column(name)).try_collect()?;
        let holds_times = |column| self.mostly(column, |cell| stamp::time(cell).is_some());
        let with_times = |date| {
            let is_bare = self.mostly(date, |cell| stamp::split(cell).1.is_empty());
            (
                date,
                (0..self.schema.width()).find(|&column| is_bare && holds_times(column)),
            )
        };
        let (date, time) = match named[..] {
            [] => with_times(self.find_dates()?),
            [time, date] if holds_times(time) => (date, Some(time)),
            [date, time] => (date, Some(time)),
            [time] if holds_times(time) => (self.find_dates()?, Some(time)),
            [date] => with_times(date),
            _ => return Err(self.error("a timestamp is in one column or two, not more")),
        };
        if self.dates.is_none() {
            self.dates = self.date_order(date, LOOKAHEAD_BYTES)?;
        }
        let (dates, day) = (Dates::new(self.dates), Day::default());
        Ok(Clock {
            date,
            time,
            dates,
            day,
        })
    }

    /// The values of a column in the first rows.
    pub(crate) fn first_values(&self, column: usize) -> impl Iterator<Item = &str> {
        let cells = self
            .records()
            .take(SAMPLE_ROWS)
            .map(move |row| row.cell(column));
        cells.filter(|cell| !self.schema.missing.number(cell))
    }

    /// Whether a column holds dates, times of day or durations, as declared or as its first rows
    /// show. It is [`Meaning::Undeclared`] if those are empty.
    pub fn meaning(&self, column: usize) -> Meaning {
        let cells: Vec<&str> = self.first_values(column).unique().collect();
        let has_times = |meaning: &Meaning| {
            let is_time = |cell: &&&str| times::meaning([**cell].into_iter()) == Some(*meaning);
            *meaning == Meaning::Duration || 2 * cells.iter().filter(is_time).count() > cells.len()
        };
        match self.schema.declared[column] {
            Some(Declared::Times(meaning)) => meaning,
            _ if self.kind(column) == Some(Kind::Numeric) => Meaning::Plain,
            Some(Declared::Strings) | None if cells.is_empty() => Meaning::Undeclared,
            Some(Declared::Strings) | None => {
                let meaning = times::meaning(cells.iter().copied());
                meaning.filter(has_times).unwrap_or(Meaning::Plain)
            }
            Some(_) => Meaning::Plain,
        }
    }

    /// The order of the dates in these `columns`, as stated or as the first that tell it have it.
    /// Call it before reading rows. On a live pipe it goes by the rows that have arrived.
    pub fn order_of_dates(&mut self, columns: &[usize]) -> Result<Option<DateOrder>> {
        let most = if self.live { 0 } else { LOOKAHEAD_BYTES };
        let mut doubt = None;
        for &column in columns {
            if self.dates.is_none() {
                match self.date_order(column, most) {
                    Ok(order) => self.dates = order,
                    Err(error) => doubt = doubt.or(Some(error)),
                }
            }
        }
        doubt
            .filter(|_| self.dates.is_none())
            .map_or(Ok(self.dates), Err)
    }

    /// Whether most of the first values of a column pass `test`.
    fn mostly(&self, column: usize, test: impl Fn(&str) -> bool) -> bool {
        let vote = |cell| if test(cell) { 1 } else { -1 };
        self.first_values(column).take(9).map(vote).sum::<i32>() > 0
    }

    fn find_dates(&self) -> Result<usize> {
        if self.ahead.is_empty() {
            return Err(self.error("there are no rows under the header"));
        }
        let columns = || 0..self.schema.width();
        let named_so = |&column: &usize| times::is_named_for_time(&self.names()[column]);
        let timed = |cell: &str| stamp::has_date(cell) && !stamp::split(cell).1.is_empty();
        // A column that is named for the time is taken even if it cannot be read, so that the
        // error shows its cell.
        let found = (columns().find(|&column| self.mostly(column, timed)))
            .or_else(|| columns().find(|&column| self.mostly(column, stamp::has_date)))
            .or_else(|| columns().find(named_so));
        found.ok_or_else(|| {
            let names = self.schema.names.listed();
            let error = self.error("no column holds dates");
            error.with(setting("time", &format!("with one of {names}")))
        })
    }

    /// The order that the first telling dates have, or `None` if the order does not matter. It
    /// reads ahead by at `most` so many bytes.
    fn date_order(&mut self, column: usize, most: usize) -> Result<Option<DateOrder>> {
        let (mut evidence, mut last, mut doubted_at) = (Evidence::default(), String::new(), None);
        self.look_ahead(most, |row| {
            let date = stamp::split(row.raw(column)).0;
            if date != last {
                date.clone_into(&mut last);
                evidence.see(row.raw(column));
                doubted_at = doubted_at.or(evidence.doubtful().map(|_| row.place()));
            }
            evidence.is_settled()
        })?;
        evidence.order(None).map_err(|why| {
            let error = doubted_at.iter().fold(self.schema.told(why), Error::at);
            error.in_column(&self.names()[column])
        })
    }
}

impl Clock {
    /// The column of dates, and that of times if they stand apart.
    pub fn columns(&self) -> Vec<usize> {
        [self.date].into_iter().chain(self.time).collect()
    }

    /// The timestamp of `row`, unless it is missing. A date alone is its first moment.
    pub fn read(&mut self, row: &Row) -> Result<Option<Stamp>> {
        let Some(cell) = row.label(self.date) else {
            return Ok(None);
        };
        let (date, time) = stamp::split(cell);
        let Some(date) = self.dates.read(date) else {
            let compact = time.is_empty().then(|| stamp::compact(cell)).flatten();
            return compact.map(Some).ok_or_else(|| self.no_date(row, date));
        };
        let (column, text) = match self.time {
            Some(column) => match row.label(column) {
                // In a column of times, `08:00-08:15` is an interval, and no offset.
                Some(cell) => (column, cell.split('-').next().unwrap_or(cell).trim_end()),
                None => return Ok(None),
            },
            None => (self.date, time),
        };
        let unreadable = || {
            let why = "is not a time of day such as 15:30, 3:30 PM or 15:30:00+01:00";
            row.error(column, format!("{} {why}", quoted(text)))
        };
        let time = time_of_day(text).ok_or_else(unreadable)?;
        let mut wall = date.to_datetime(time.time);
        if time.ends_day || self.day.ends_at(wall) {
            wall = wall.tomorrow().map_err(|_| unreadable())?;
        }
        let offset = time.offset;
        Ok(Some(Stamp { wall, offset }))
    }

    /// Why the `text` in a row's column of dates is no date.
    fn no_date(&self, row: &Row, text: &str) -> Error {
        let cell = row.raw(self.date);
        if let Some(fault) = order::fault(cell, self.dates.order) {
            return row.told(self.date, fault);
        }
        let why = match text.parse::<f64>() {
            Ok(_) => "is a number, not a date; in a spreadsheet, format the column as dates",
            Err(_) => "is not a date such as 2024-01-31 15:30 or 31/01/2024 15:30",
        };
        row.error(self.date, format!("{} {why}", quoted(cell)))
    }
}

/// A column of times may also hold whole hours, or the times of a spreadsheet's day zero.
fn time_of_day(text: &str) -> Option<TimeOfDay> {
    match stamp::split(text) {
        ("", "") => Some(TimeOfDay::default()),
        (hour, "") => stamp::time(&format!("{hour}:00")),
        (days, _) if days.ends_with(" days") => stamp::time(text),
        (_, time) => stamp::time(time),
    }
}
