//! Cells as a sheet shows them, but with all their digits.

use std::borrow::Cow;

use calamine::{DataRef, ExcelDateTime, Style};
use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, Time};
use weigh::logic::time::DAY;

use crate::cell::times;
use crate::tuning::DRIFT_SECONDS;

/// What a number format does to the meaning of a number.
#[derive(Clone, Copy, Default)]
pub(super) enum Look {
    #[default]
    Plain,
    Percent,
    /// Padded with zeros to this many digits, as a code is.
    Padded(usize),
    /// With a year or a day.
    Date,
}

impl Look {
    pub fn of(style: &Style) -> Self {
        let code = (style.number_format.as_ref()).map_or("", |format| &format.format_code);
        let symbols = symbols(code);
        if symbols.contains('%') {
            Self::Percent
        } else if symbols.contains(['y', 'd', 'Y', 'D']) {
            Self::Date
        } else if (2..=20).contains(&code.len()) && code.bytes().all(|byte| byte == b'0') {
            Self::Padded(code.len())
        } else {
            Self::Plain
        }
    }

    pub fn text<'a>(self, cell: &'a DataRef) -> Cow<'a, str> {
        match cell {
            DataRef::Empty => "".into(),
            DataRef::Int(number) => self.number(*number as f64).into(),
            DataRef::Float(number) => self.number(*number).into(),
            DataRef::Bool(truth) => truth.to_string().into(),
            DataRef::Error(error) => error.to_string().into(),
            DataRef::SharedString(text) => (*text).into(),
            DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
                text.into()
            }
            DataRef::DateTime(moment) => self.moment(moment).into(),
        }
    }

    fn number(self, number: f64) -> String {
        match self {
            // Through its digits, since 0.07 × 100 is not 7.
            Self::Percent if let Ok(percent) = format!("{number}e2").parse::<f64>() => {
                format!("{percent}%")
            }
            Self::Padded(digits) if number >= 0.0 && number.fract() == 0.0 => {
                format!("{number:0digits$}")
            }
            _ => number.to_string(),
        }
    }

    /// To the millisecond. A column that is filled by adding 15 minutes drifts by a hair, so a
    /// moment that is very near a whole minute is taken to be on it.
    fn moment(self, moment: &ExcelDateTime) -> String {
        let serial = moment.as_f64();
        let length = |days: f64| SignedDuration::from_millis((days * DAY * 1e3).round() as i64);
        // A spreadsheet has no dates before its first, but does have negative times.
        if moment.is_duration() || serial < 0.0 && !matches!(self, Self::Date) {
            return times::spell_duration(length(serial));
        }
        let minute = (serial.fract() * DAY / 60.0).round();
        let time = match (serial.fract() * DAY - 60.0 * minute).abs() < DRIFT_SECONDS {
            true => SignedDuration::from_mins(minute as i64),
            false => length(serial.fract()),
        };
        let day = moment.to_ymd_hms_milli();
        let wall = Date::new(day.0 as i16, day.1 as i8, day.2 as i8).and_then(|date| {
            // The library rounds a moment within half a millisecond of midnight up to the next day.
            let is_next_day = day.3 == 0 && serial.fract() > 0.5;
            DateTime::from(date).checked_add(time * i32::from(!is_next_day))
        });
        match wall {
            _ if (0.0..1.0).contains(&serial) && time.as_hours() < 24 => {
                (Time::midnight() + time).to_string()
            }
            _ if serial > 0.0 && (serial - 1.0).abs() * DAY < DRIFT_SECONDS => "24:00:00".into(),
            Ok(wall) if serial > 0.0 && wall.time() == Time::midnight() => wall.date().to_string(),
            Ok(wall) if serial > 0.0 => format!("{} {}", wall.date(), wall.time()),
            _ => serial.to_string(),
        }
    }
}

/// The characters of a number format that act on the number. The others are text: those in quotes
/// or brackets, and the one after a `\`, after a `_` that reserves its width, or after a `*`.
fn symbols(code: &str) -> String {
    let (mut symbols, mut letters) = (String::new(), code.chars());
    while let Some(letter) = letters.next() {
        match letter {
            '"' => _ = letters.find(|&end| end == '"'),
            '[' => _ = letters.find(|&end| end == ']'),
            '\\' | '_' | '*' => _ = letters.next(),
            _ => symbols.push(letter),
        }
    }
    symbols
}
