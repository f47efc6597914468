//! Times as seconds, and as people write them.

use jiff::civil::{DateTime, Time};
use jiff::fmt::friendly::{Spacing, SpanPrinter};
use jiff::{SignedDuration, Span, SpanRelativeTo};

/// The seconds in a day.
pub const DAY: f64 = 86_400.0;
/// The seconds in an hour.
pub const HOUR: f64 = 3_600.0;
/// The seconds in an average year.
pub const YEAR: f64 = 365.25 * DAY;
/// The lengths of time for which a trend is stated, from the longest.
pub const PERIODS: [(&str, f64); 5] = [
    ("year", YEAR),
    ("month", YEAR / 12.0),
    ("day", DAY),
    ("hour", HOUR),
    ("minute", 60.0),
];
/// The days of the week, as rules name them.
pub const WEEKDAYS: [&str; 7] = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
/// The months, as rules name them.
pub const MONTHS: [&str; 12] = [
    "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec",
];

const EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);

/// A duration in seconds, to the microsecond. Whatever its source, it is rounded here alone.
pub fn seconds(duration: SignedDuration) -> f64 {
    let microseconds = duration.as_secs() as f64 * 1e6 + f64::from(duration.subsec_micros());
    microseconds / 1e6
}

/// The seconds from the start of 1970 to what a clock on the wall shows.
pub fn since_1970(wall: DateTime) -> f64 {
    seconds(wall.duration_since(EPOCH))
}

/// What the clock on the wall shows so many `seconds` after the start of 1970.
pub fn wall(seconds: f64) -> Option<DateTime> {
    EPOCH.checked_add(duration(seconds)?).ok()
}

fn duration(seconds: f64) -> Option<SignedDuration> {
    let microseconds = (seconds * 1e6).round();
    (microseconds.abs() < 9e18).then(|| SignedDuration::from_micros(microseconds as i64))
}

/// `2024-03-01`, or `2024-03-01 15:30` if it is not midnight.
pub(super) fn show_moment(seconds: f64) -> Option<String> {
    let wall = wall(seconds)?;
    Some(match wall.time() == Time::midnight() {
        true => wall.date().to_string(),
        false => format!("{} {}", wall.date(), on_a_clock(wall.time())),
    })
}

pub(super) fn parse_moment(text: &str) -> Option<f64> {
    text.parse().ok().map(since_1970)
}

/// `15:30`, or `15:30:20`. A column of times such as these may run past midnight, to `26:00`.
pub(super) fn show_time_of_day(seconds: f64) -> Option<String> {
    let rest = on_a_clock(wall(seconds)?.time());
    (seconds >= 0.0).then(|| format!("{:02}{}", (seconds / HOUR).floor(), &rest[2..]))
}

pub(super) fn parse_time_of_day(text: &str) -> Option<f64> {
    let (hours, rest) = text.split_once(':')?;
    let formats = ["%H:%M", "%H:%M:%S%.f"].into_iter();
    let mut times = formats.filter_map(|format| Time::strptime(format, format!("00:{rest}")).ok());
    let rest = times.next()?;
    let hours = SignedDuration::from_hours(hours.parse::<u32>().ok()?.into());
    Some(seconds(hours + rest.duration_since(Time::midnight())))
}

fn on_a_clock(time: Time) -> String {
    let text = time.to_string();
    text.strip_suffix(":00").unwrap_or(&text).into()
}

/// `45m`, `1h30m` or `3d`.
pub(super) fn show_duration(seconds: f64) -> Option<String> {
    let length = duration(seconds.abs())?;
    let (days, rest) = (length.as_hours() / 24, wall(seconds.abs() % DAY)?);
    let span = Span::new().try_days(days).ok()?;
    let span = (span.hours(rest.hour()).minutes(rest.minute())).seconds(rest.second());
    let span = (span.milliseconds(rest.millisecond())).microseconds(rest.microsecond());
    let text = SpanPrinter::new()
        .spacing(Spacing::None)
        .span_to_string(&span);
    Some(format!("{}{text}", if seconds < 0.0 { "-" } else { "" }))
}

pub(super) fn parse_duration(text: &str) -> Option<f64> {
    let span: Span = text.parse().ok()?;
    let length = span.to_duration(SpanRelativeTo::days_are_24_hours());
    length.ok().map(seconds)
}
