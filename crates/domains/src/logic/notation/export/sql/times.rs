//! Dates, times and durations in SQL.
//!
//! The databases share no function for times, and each would guess the order of day and month in
//! its own way. So a time is read from its text, which shows the wall clock whatever zone follows.

use super::syntax::{Cell, DIGITS, Dialect, LETTERS, steps};
use crate::logic::DateOrder;
use crate::logic::time::MONTHS;

/// The seconds since midnight, from what [`clock`] has taken apart.
const SECONDS: &str = "3600 * CASE WHEN noon = 'pm' AND hours < 12 THEN hours + 12\n          \
     WHEN noon = 'am' AND hours = 12 THEN 0 ELSE hours END + 60 * minutes + seconds";

impl Cell<'_> {
    /// The seconds since 1970 of a date or a moment.
    pub fn moment(&self) -> String {
        let is_number = |text: &str| format!("LTRIM({text}, '{DIGITS}') = ''");
        let mut stages = vec![
            format!("LOWER({}) AS raw", self.text()),
            // A column of floats gives a date such as 20240422 a fraction.
            "CASE WHEN raw LIKE '%.0' AND raw NOT LIKE '%:%'\n          \
             THEN SUBSTR(raw, 1, LENGTH(raw) - 2) ELSE raw END AS n"
                .into(),
            format!(
                "*, CASE WHEN {} AND LENGTH(n) IN (8, 12, 14) AND SUBSTR(n, 1, 2) IN ('19', '20', '21')\n          \
                 THEN SUBSTR(n, 1, 4) || '-' || SUBSTR(n, 5, 2) || '-' || SUBSTR(n, 7, 2)\n          \
                 || ' ' || SUBSTR(n || '00', 9, 2) || ':' || SUBSTR(n || '0000', 11, 2)\n          \
                 || ':' || SUBSTR(n || '000000', 13, 2) ELSE n END AS s",
                is_number("n")
            ),
        ];
        stages.extend(clock());
        stages.push(format!(
            "*, SUBSTR(dated, 1, LENGTH(dated) - LENGTH(LTRIM(dated, '{DIGITS}{LETTERS}'))) AS a,\n          \
             TRIM(RTRIM(LTRIM(dated, '{DIGITS}{LETTERS}'), '{DIGITS}'), ' -/.,') AS b,\n          \
             SUBSTR(dated, LENGTH(RTRIM(dated, '{DIGITS}')) + 1) AS c"
        ));
        let learned = match self.notation.dates {
            Some(DateOrder::DayFirst) => "'dmy'",
            Some(DateOrder::MonthFirst) => "'mdy'",
            Some(DateOrder::YearFirst) => "'ymd'",
            None => "NULL",
        };
        stages.push(format!(
            "*, CASE WHEN NOT {} THEN 'mdy' WHEN LENGTH(a) = 4 THEN 'ymd'\n          \
             WHEN NOT {} THEN 'dmy' ELSE {learned} END AS form",
            is_number("a"),
            is_number("b")
        ));
        stages.push(
            "*, CASE form WHEN 'ymd' THEN a ELSE c END AS yy, CASE form WHEN 'mdy' THEN a ELSE b END AS mm,\n          \
             CASE form WHEN 'ymd' THEN c WHEN 'mdy' THEN b WHEN 'dmy' THEN a END AS dd"
                .into(),
        );
        let named =
            |(number, name): (u8, &str)| format!(" WHEN '{}' THEN {number}", name.to_lowercase());
        stages.push(format!(
            "*, {} + CASE WHEN LENGTH(yy) = 4 THEN 0\n          \
             WHEN LENGTH(yy) = 2 THEN CASE WHEN yy < '40' THEN 2000 ELSE 1900 END END AS y,\n          \
             CASE SUBSTR(mm, 1, 3){}\n          ELSE {} END AS m,\n          {} AS d",
            whole("yy"),
            String::from_iter((1..).zip(MONTHS).map(named)),
            whole("mm"),
            whole("dd"),
        ));
        // Years are counted from March, so that the leap day comes last in each.
        stages.push("*, y - CASE WHEN m < 3 THEN 1 ELSE 0 END AS years".into());
        let seconds = format!(
            "CASE WHEN m BETWEEN 1 AND 12 AND hours <= 24 AND d BETWEEN 1 AND CASE\n          \
             WHEN m IN (4, 6, 9, 11) THEN 30 WHEN m <> 2 THEN 31\n          \
             WHEN y % 4 = 0 AND y % 100 <> 0 OR y % 400 = 0 THEN 29 ELSE 28 END\n        \
             THEN 86400.0 * (365 * years + FLOOR(years / 4.0) - FLOOR(years / 100.0) + FLOOR(years / 400.0)\n          \
             + FLOOR((153 * ((m + 9) % 12) + 2) / 5.0) + d - 719469)\n          + {SECONDS}\n        \
             WHEN {} AND n LIKE '1%' AND LENGTH(n) IN (10, 13)\n        \
             THEN CAST(n AS FLOAT8) / CASE LENGTH(n) WHEN 10 THEN 1 ELSE 1000 END END",
            is_number("n")
        );
        self.or_unread(&steps(&stages, &seconds), "a date")
    }

    /// The seconds since midnight of a time of day.
    pub fn time_of_day(&self) -> String {
        let mut stages = vec![format!("LOWER({}) AS s", self.text())];
        stages.extend(clock());
        let seconds =
            format!("CASE WHEN s <> '' AND dated = '' AND s NOT LIKE '%-%' THEN {SECONDS} END");
        self.or_unread(&steps(&stages, &seconds), "a time of day")
    }

    /// The seconds of a duration.
    pub fn duration(&self) -> String {
        match self.options.dialect {
            Dialect::Duckdb | Dialect::Postgres => {
                let name = &self.name;
                format!("CAST(EXTRACT(EPOCH FROM CAST({name} AS INTERVAL)) AS FLOAT8)")
            }
            _ => self.number(true),
        }
    }

    fn or_unread(&self, seconds: &str, what: &str) -> String {
        let unread = self.unread(what);
        format!("COALESCE(CAST({seconds} AS FLOAT8),\n        {unread})")
    }
}

/// The stages that cut the text `s` into what is `dated`, and the `hours`, `minutes`, `seconds` and
/// side of `noon` that follow. One of the numbers is null if the time is not well formed.
fn clock() -> [String; 4] {
    [
        format!("*, LTRIM(s, '{DIGITS}{LETTERS} -/.,_') AS rest"),
        format!(
            "*, SUBSTR(s, 1, LENGTH(s) - LENGTH(rest)) AS head, LTRIM(rest, '{DIGITS}:.') AS tail"
        ),
        format!(
            "*, CASE rest WHEN '' THEN head ELSE RTRIM(RTRIM(head, '{DIGITS}'), ' t,_') END AS dated,\n          \
             CASE rest WHEN '' THEN '0' ELSE SUBSTR(head, LENGTH(RTRIM(head, '{DIGITS}')) + 1) END AS hh,\n          \
             CASE rest WHEN '' THEN ':00' ELSE SUBSTR(rest, 1, LENGTH(rest) - LENGTH(tail)) END AS ms,\n          \
             SUBSTR(REPLACE(REPLACE(LTRIM(tail, ' \u{a0}\u{202f}'), '.', ''), ' ', ''), 1, 2) AS noon"
        ),
        format!(
            "*, {} AS hours,\n          \
             CASE WHEN ms LIKE ':__%' AND SUBSTR(ms, 2, 1) < '6' THEN {} END AS minutes,\n          \
             CASE WHEN noon NOT IN ('', 'am', 'pm', 'z', 'ut', 'gm') AND SUBSTR(noon, 1, 1) NOT IN ('+', '-')\n          \
             THEN NULL WHEN LENGTH(ms) = 3 THEN 0\n          \
             WHEN ms LIKE ':__:__%' AND ms NOT LIKE ':%:%:%' THEN CAST(SUBSTR(ms, 5) AS FLOAT8) END AS seconds",
            whole("hh"),
            whole("SUBSTR(ms, 2, 2)")
        ),
    ]
}

/// The number that a text of up to four digits spells, or null.
fn whole(text: &str) -> String {
    format!(
        "CASE WHEN LTRIM({text}, '{DIGITS}') = '' AND LENGTH({text}) BETWEEN 1 AND 4 \
         THEN CAST({text} AS INTEGER) END"
    )
}
