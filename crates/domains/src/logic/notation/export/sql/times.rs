//! Dates, times and durations in SQL.

use super::syntax::Dialect;
use crate::logic::Reading;

/// The seconds that a reading of a time gives for a `cell`, unless it is no such reading.
pub(super) fn read(cell: &str, reading: &Reading, dialect: Dialect) -> Option<String> {
    let number = match dialect {
        Dialect::Duckdb | Dialect::Postgres => extracted(cell, reading)?,
        _ => from_text(cell, reading)?,
    };
    Some(format!("CAST({number} AS FLOAT8)"))
}

fn extracted(cell: &str, reading: &Reading) -> Option<String> {
    let kind = match reading {
        Reading::Time => "TIMESTAMP",
        Reading::TimeOfDay => "TIME",
        Reading::Duration => "INTERVAL",
        _ => return None,
    };
    Some(format!("EXTRACT(EPOCH FROM CAST({cell} AS {kind}))"))
}

/// As [`extracted`], from the ISO text that all three databases give: they share no function for
/// times. The text has the time on the wall clock, whatever zone follows it.
fn from_text(cell: &str, reading: &Reading) -> Option<String> {
    let digits =
        |from: usize, count: usize| format!("CAST('0' || SUBSTR(s, {from}, {count}) AS INTEGER)");
    // Cuts are at whole seconds, so it matters only whether there is a fraction.
    let clock = |from: usize| {
        let [hours, minutes, seconds] = [0, 3, 6].map(|skip| digits(from + skip, 2));
        format!(
            "(3600 * {hours} + 60 * {minutes}\n        + {seconds} \
             + CASE WHEN s LIKE '%.%' AND s NOT LIKE '%.000%' THEN 0.5 ELSE 0 END)"
        )
    };
    // The days since 1 March of the year 0, with the leap day last in each year.
    let days = || {
        let (year, month, day) = (digits(1, 4), digits(6, 2), digits(9, 2));
        format!(
            "(SELECT 365 * y + (y - y % 4) / 4 - (y - y % 100) / 100 + (y - y % 400) / 400\n        \
             + (m - m % 5) / 5 + d FROM (SELECT {day} - 1 AS d,\n        \
             153 * (({month} + 9) % 12) + 2 AS m,\n        \
             {year} - CASE WHEN SUBSTR(s, 6, 2) < '03' THEN 1 ELSE 0 END AS y) AS parts)"
        )
    };
    let (date, time) = ("____-__-__%", "__:__%");
    let (number, shape) = match reading {
        Reading::Time => (
            format!("86400.0 * ({} - 719468) + {}", days(), clock(12)),
            date,
        ),
        Reading::TimeOfDay => (clock(1), time),
        _ => return None,
    };
    Some(format!(
        "(SELECT {number}\n        FROM (SELECT CAST({cell} AS TEXT) AS s) AS iso WHERE s LIKE '{shape}')"
    ))
}
