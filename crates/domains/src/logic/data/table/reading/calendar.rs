//! The parts of a date or a moment.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;

use super::derivation::Derivation;
use crate::logic::data::table::columns::{Kind, Meaning};
use crate::logic::data::table::time::{self, DAY, HOUR, MONTHS, WEEKDAYS};

/// A part of what the calendar and the clock on the wall show.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Weekday,
    Month,
    Day,
    Hour,
    Clock,
}

/// The three databases share no function for dates. In a year that starts in March the months
/// repeat their lengths every 153 days, so this number is 153 times the month (from 3 to 14), plus
/// five times the days since its first, plus less than five. The steps before that drop whole
/// centuries and then whole years, in quarters of a day.
const MONTH_AND_DAY: &str = "(5 * (((((4 * CAST(FLOOR(x / 86400) AS BIGINT) + 2877875) % 146097) | 3) \
                             % 1461) >> 2) + 461)";

impl Derivation for Part {
    fn function(&self) -> &'static str {
        match self {
            Self::Weekday => "weekday",
            Self::Month => "month",
            Self::Day => "day",
            Self::Hour => "hour",
            Self::Clock => "time",
        }
    }

    fn source(&self) -> (Kind, Meaning) {
        (Kind::Numeric, Meaning::Time)
    }

    fn number(&self, seconds: f64) -> f64 {
        // Whole numbers divide far more quickly than floats do.
        let whole = seconds as i64;
        let whole = whole.saturating_sub((seconds < whole as f64).into());
        let (days, clock) = (whole.div_euclid(DAY as i64), whole.rem_euclid(DAY as i64));
        let date = |part: fn(DateTime) -> i8| {
            Timestamp::from_second(whole)
                .map_or(f64::NAN, |it| part(Offset::UTC.to_datetime(it)).into())
        };
        match self {
            _ if !seconds.is_finite() => f64::NAN,
            // 1970 began on a Thursday.
            Self::Weekday => (days + 3).rem_euclid(7) as f64,
            Self::Month => date(|wall| wall.month() - 1),
            Self::Day => date(|wall| wall.day()),
            Self::Hour => (clock / HOUR as i64) as f64,
            Self::Clock => seconds - days as f64 * DAY,
        }
    }

    fn sql(&self) -> String {
        match self {
            Self::Weekday => "FLOOR(x / 86400) + 3 - 7 * FLOOR((x / 86400 + 3) / 7)".into(),
            Self::Month => format!("CAST(FLOOR({MONTH_AND_DAY} / 153.0) - 1 AS INTEGER) % 12"),
            Self::Day => format!("FLOOR({MONTH_AND_DAY} % 153 / 5.0) + 1"),
            Self::Hour => "FLOOR(x / 3600) - 24 * FLOOR(x / 86400)".into(),
            Self::Clock => "x - 86400 * FLOOR(x / 86400)".into(),
        }
    }

    fn python(&self) -> String {
        let date = "(datetime.date(1970, 1, 1) + datetime.timedelta(x // 86400))";
        match self {
            Self::Weekday => "(x // 86400 + 3) % 7".into(),
            Self::Month => format!("{date}.month - 1"),
            Self::Day => format!("{date}.day"),
            Self::Hour => "x // 3600 % 24".into(),
            Self::Clock => "x % 86400".into(),
        }
    }

    fn names(&self) -> Option<&'static [&'static str]> {
        match self {
            Self::Weekday => Some(&WEEKDAYS),
            Self::Month => Some(&MONTHS),
            _ => None,
        }
    }

    fn show(&self, seconds: f64) -> Option<String> {
        time::show_time_of_day(seconds).filter(|_| *self == Self::Clock)
    }

    fn parse(&self, text: &str) -> Option<f64> {
        time::parse_time_of_day(text).filter(|_| *self == Self::Clock)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_half_second_of_1969_is_on_wednesday_the_31st_of_december() {
        let parts = [
            Part::Weekday,
            Part::Month,
            Part::Day,
            Part::Hour,
            Part::Clock,
        ];
        assert_eq!(
            parts.map(|part| part.number(-0.5)),
            [2.0, 11.0, 31.0, 23.0, 86_399.5]
        );
    }
}
