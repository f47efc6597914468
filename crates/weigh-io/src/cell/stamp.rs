//! The spellings of dates and times. jiff parses them; this is the list of those to try.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::strtime;
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;
use weigh::logic::time::WEEKDAYS;

use crate::DateOrder::{self, DayFirst, MonthFirst, YearFirst};
use crate::tuning::LAST_SHORT_YEAR;

/// A moment as a file gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    /// What the clock on the wall showed.
    pub wall: DateTime,
    /// How far that clock was ahead of UTC, if the file says.
    pub offset: Option<Offset>,
}

pub(crate) const ORDERS: [DateOrder; 3] = [DayFirst, MonthFirst, YearFirst];
/// What stands between the start and the end of an interval.
const UNTIL: [&str; 4] = [" to ", " - ", "–", "/"];

const YEAR_FIRST: [&str; 4] = ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y年%m月%d日"];
const NAMED_MONTH: [&str; 9] = [
    "%d %b %Y",
    "%d-%b-%Y",
    "%d/%b/%Y",
    "%d%b%Y",
    "%b %d, %Y",
    "%b %d %Y",
    "%d %B %Y",
    "%B %d, %Y",
    "%B %d %Y",
];

/// What follows a time on a clock of twelve hours, in any case, and the hours that it adds.
const HALVES: [(&str, i8); 6] = [
    ("am", 0),
    ("pm", 12),
    ("a.m.", 0),
    ("p.m.", 12),
    ("a. m.", 0),
    ("p. m.", 12),
];
/// The abbreviations of time zones. Other letters after a time may change what it means.
const ZONES: &str = "ACDT ACST ADT AEDT AEST AET AKDT AKST AMT ART AST AWST BOT BRST BRT BST CAT CDT \
    CEST CET CLST CLT COT CST CT EAT ECT EDT EEST EET EST ET FJT GET GST HDT HKT HST ICT IDT IRST IST JST \
    KST MDT MEST MESZ MET MEZ MMT MSD MSK MST MT MYT NDT NPT NST NZDT NZST NZT PDT PET PHT PKT PST PT PYT \
    SAST SGT SST TRT UT UYT UZT VET WAT WEST WET WIB WIT WITA";

/// Cuts a cell before its time of day. Either part may be empty.
pub(crate) fn split(text: &str) -> (&str, &str) {
    let Some(colon) = text.bytes().position(|byte| byte == b':') else {
        return (text, "");
    };
    let hour = text[..colon].bytes().rev().take_while(u8::is_ascii_digit);
    let (date, time) = text.split_at(colon - hour.take(2).count());
    (date.trim_end_matches([' ', 'T', ',', '_']), time)
}

/// The date that `text` spells, with its parts in `order` where the spelling leaves that open.
pub(crate) fn date(text: &str, order: DateOrder) -> Option<Date> {
    let text = without_weekday(text);
    let digits = |bytes: &mut dyn Iterator<Item = u8>| bytes.take_while(u8::is_ascii_digit).count();
    let (leading, trailing) = (digits(&mut text.bytes()), digits(&mut text.bytes().rev()));
    let parse = |format: &str| match trailing {
        2 if leading != 4 && leading != 8 => {
            let date = Date::strptime(format.replace('Y', "y"), text).ok()?;
            let century = 100 * i16::from(date.year() > LAST_SHORT_YEAR);
            date.with().year(date.year() - century).build().ok()
        }
        _ => Date::strptime(format, text).ok(),
    };
    match (leading, text.as_bytes().get(leading)) {
        // ISO 8601 is the commonest spelling, and jiff's own parser for it is the quickest.
        (4, Some(b'-')) if text.len() == 10 => text.parse().ok(),
        (4, _) => YEAR_FIRST.into_iter().find_map(parse),
        (8, None) => parse("%Y%m%d").filter(|date| (1900..2200).contains(&date.year())),
        // The shortest date that is left is `1.2.24`.
        _ if trailing != 2 && trailing != 4 || text.len() < 6 => None,
        // A lone number is no day and year: `May 2021` is not 20 May of the year 21.
        (0, _) if text.bytes().filter(u8::is_ascii_digit).count() == trailing => month(text),
        // A name such as `x1_2024` is no date.
        (0, _) if !text.contains(' ') => None,
        _ if text.bytes().any(|b| b.is_ascii_alphabetic()) => {
            NAMED_MONTH.into_iter().find_map(parse)
        }
        (1 | 2, Some(&mark @ (b'/' | b'-' | b'.'))) => {
            let mark = char::from(mark);
            parse(&match order {
                DayFirst => format!("%d{mark}%m{mark}%Y"),
                MonthFirst => format!("%m{mark}%d{mark}%Y"),
                // Those who put the year first give each part two digits.
                YearFirst if text.len() != 8 || trailing != 2 => return None,
                YearFirst => format!("%Y{mark}%m{mark}%d"),
            })
        }
        _ => None,
    }
}

/// The first day of a month such as `May 2021`, `May-2021` or `January 2021`.
fn month(text: &str) -> Option<Date> {
    let (name, year) = text.split_at_checked(text.len().checked_sub(4)?)?;
    let name = name.trim_end_matches([' ', '-', '/', ',', '.']);
    let parse = |format| Date::strptime(format, format!("1 {name} {year}")).ok();
    let date = ["%d %b %Y", "%d %B %Y"].into_iter().find_map(parse);
    date.filter(|date| date.year() >= 1000)
}

/// `31 Jan 2024` of `Wed, 31 Jan 2024`.
fn without_weekday(text: &str) -> &str {
    let is_named = |day: &&str| text.starts_with(day);
    match text.split_once(' ') {
        Some((_, rest)) if WEEKDAYS.iter().any(is_named) => rest,
        _ => text,
    }
}

/// Reads the dates of one column. Rows in time repeat a date all day, so the last one is kept.
#[derive(Clone, Debug, Default)]
pub(crate) struct Dates {
    pub order: Option<DateOrder>,
    last: Option<(String, Date)>,
}

impl Dates {
    /// With no `order`, only dates that need none are read.
    pub fn new(order: Option<DateOrder>) -> Self {
        Self { order, last: None }
    }

    pub fn read(&mut self, text: &str) -> Option<Date> {
        if self.last.as_ref().is_none_or(|(last, _)| last != text) {
            self.last = Some((text.into(), date_in(text, self.order)?));
        }
        self.last.as_ref().map(|&(_, date)| date)
    }
}

/// The date that `text` spells in this `order`. With none, it must have only one reading.
pub(crate) fn date_in(text: &str, order: Option<DateOrder>) -> Option<Date> {
    if let Some(order) = order {
        return date(text, order);
    }
    let mut dates = ORDERS.into_iter().filter_map(|order| date(text, order));
    let first = dates.next()?;
    let has_year_first = text.bytes().take(4).all(|byte| byte.is_ascii_digit());
    (has_year_first || dates.all(|other| other == first)).then_some(first)
}

/// Whether `text` is a date, with or without a time, in a spelling that is no number.
pub(crate) fn has_date(text: &str) -> bool {
    let (day, _) = split(text);
    let is_date = || ORDERS.into_iter().any(|order| date(day, order).is_some());
    text.parse::<f64>().is_err() && (is_date() || compact(text).is_some())
}

/// A time of day.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TimeOfDay {
    pub time: Time,
    /// Whether it is `24:00`, the midnight that ends the day.
    pub ends_day: bool,
    pub offset: Option<Offset>,
}

/// The time of day that `text` spells, or the start of an interval such as `08:00 to 08:15`.
pub(crate) fn time(text: &str) -> Option<TimeOfDay> {
    let text = match text {
        // Typed files give the hours of a day as durations.
        "1 days 00:00:00" => "24:00",
        _ => text.strip_prefix("0 days ").unwrap_or(text),
    };
    let is_clock = |byte: &u8| matches!(byte, b'0'..=b':' | b'.');
    let (clock, rest) = text.split_at(text.bytes().take_while(is_clock).count());
    let (half, rest) = half_of_day(rest).map_or((None, rest), |(half, rest)| (Some(half), rest));
    let offset = if rest.is_empty() { None } else { zone(rest)? };
    let ends_day = clock.strip_prefix("24:00");
    let ends_day = ends_day.is_some_and(|rest| rest.bytes().all(|byte| b":.0".contains(&byte)));
    let time = match clock.bytes().filter(|&byte| byte == b':').count() {
        _ if ends_day => Time::midnight(),
        1 => Time::strptime("%H:%M", clock).ok()?,
        _ => Time::strptime("%H:%M:%S%.f", clock).ok()?,
    };
    let time = match (half, time.hour()) {
        (None, _) | (Some(12), 13..) => time,
        (Some(half), hour @ ..=12) => time.with().hour(hour % 12 + half).build().ok()?,
        _ => return None,
    };
    Some(TimeOfDay {
        time,
        ends_day,
        offset,
    })
}

/// The hours that an `AM` or `PM` at the start of `text` adds, and what follows it.
fn half_of_day(text: &str) -> Option<(i8, &str)> {
    HALVES.into_iter().find_map(|(word, hours)| {
        let (start, rest) = text.trim_start().split_at_checked(word.len())?;
        let is_word = start.eq_ignore_ascii_case(word) && !rest.starts_with(char::is_alphabetic);
        is_word.then_some((hours, rest))
    })
}

/// The offset in what follows a time of day, or `None` if that is no zone. An abbreviation such as
/// `CST` has several meanings, so it gives no offset, and the wall clock stands as it is.
fn zone(text: &str) -> Option<Option<Offset>> {
    let text = text.split('[').next()?;
    let until = UNTIL.iter().filter_map(|until| text.find(until)).min();
    let text = text[..until.unwrap_or(text.len())].trim();
    let is_letter = |letter: char| letter.is_ascii_uppercase() || "()".contains(letter);
    match text.trim_matches(is_letter).trim() {
        _ if matches!(text, "Z" | "z" | "UTC" | "GMT") => Some(Some(Offset::UTC)),
        "" => {
            let name = text.trim_matches(['(', ')']);
            let mut known = ZONES.split(' ').chain(["", "UTC", "GMT"]);
            known.any(|zone| zone == name).then_some(None)
        }
        numeric => {
            let parse = |format| strtime::parse(format, numeric).ok()?.offset();
            ["%:::z", "%z"].into_iter().find_map(parse).map(Some)
        }
    }
}

/// A moment written without colons: Unix time from 2001 on, in seconds or a thousandth, millionth or
/// billionth of one; `202401311530`; or ISO 8601 such as `20240131T153000Z`.
pub(crate) fn compact(text: &str) -> Option<Stamp> {
    let local = |format| {
        let wall = DateTime::strptime(format, text).ok()?;
        Some(Stamp { wall, offset: None })
    };
    if text.starts_with(|digit: char| digit.is_ascii_digit()) && text.contains('T') {
        let pieces = Pieces::parse(text.split('/').next()?).ok()?;
        let wall = pieces.date().to_datetime(pieces.time()?);
        let offset = pieces.to_numeric_offset();
        return Some(Stamp { wall, offset });
    }
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    if !(whole.bytes().chain(fraction.bytes())).all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let nanoseconds_each: i128 = match whole.len() {
        // 2024013115 is an hour of a day in 2024, and as Unix time a moment in 2034.
        10 if whole.starts_with("20") && local("%Y%m%d%H").is_some() => return None,
        12 => return local("%Y%m%d%H%M"),
        14 => return local("%Y%m%d%H%M%S"),
        digits @ (10 | 13 | 16 | 19) => 10_i128.pow(19 - digits as u32),
        _ => return None,
    };
    let instant = Timestamp::from_nanosecond(whole.parse::<i128>().ok()? * nanoseconds_each);
    let wall = Offset::UTC.to_datetime(instant.ok()?);
    let offset = Some(Offset::UTC);
    Some(Stamp { wall, offset })
}
