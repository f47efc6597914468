//! Cells as a sheet shows them, but with all their digits.

use std::borrow::Cow;

use calamine::{DataRef, ExcelDateTime, Style};
use jiff::SignedDuration;

use crate::cell::times;

/// What a number format does to the meaning of a number.
#[derive(Clone, Copy, Default)]
pub(super) enum Look {
    #[default]
    Plain,
    Percent,
    /// Padded with zeros to this many digits, as a code is.
    Padded(usize),
}

impl Look {
    pub fn of(style: &Style) -> Self {
        let code = (style.number_format.as_ref()).map_or("", |format| &format.format_code);
        // A sign in quotes or after a backslash is only text.
        let mut bare = code.split('"').step_by(2);
        if bare.any(|part| part.replace("\\%", "").contains('%')) {
            Self::Percent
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
            DataRef::DateTime(moment) => moment_text(moment).into(),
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
}

/// To the nearest second, since a column filled by adding 15 minutes drifts by a hair. Durations are
/// kept to the millisecond.
fn moment_text(moment: &ExcelDateTime) -> String {
    if moment.is_duration() {
        let length = SignedDuration::from_millis((moment.as_f64() * 86_400_000.0).round() as i64);
        return times::spell_duration(length);
    }
    let seconds = (moment.as_f64() * 86_400.0).round() as u64;
    let clock = |s: u64| format!("{:02}:{:02}:{:02}", s / 3600, s / 60 % 60, s % 60);
    if seconds <= 86_400 {
        return clock(seconds);
    }
    let (year, month, day, hour, ..) = moment.to_ymd_hms_milli();
    let date = jiff::civil::Date::new(year as i16, month as i8, day as i8);
    let date = match hour == 23 && seconds.is_multiple_of(86_400) {
        true => date.and_then(|date| date.tomorrow()),
        false => date,
    };
    match (date, seconds % 86_400) {
        (Ok(date), 0) => date.to_string(),
        (Ok(date), time) => format!("{date} {}", clock(time)),
        (Err(_), _) => moment.as_f64().to_string(),
    }
}
