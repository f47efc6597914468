//! Generated tables.

use std::ops::Range;

use jiff::ToSpan;
use jiff::civil::{DateTime, date};
use weigh_io::Source;
use weigh_io::meters::{Job, Run, learn};

/// The hourly loads of an office on these days, counted from Monday 2025-03-03, with a little noise.
pub fn office(days: Range<i64>) -> impl Iterator<Item = (DateTime, f64)> {
    (24 * days.start..24 * days.end).map(|hour| {
        let open = hour / 24 % 7 < 5 && (8..18).contains(&(hour % 24));
        let noise = (hour * hour % 11) as f64 / 8.0;
        (
            date(2025, 3, 3).at(0, 0, 0, 0) + hour.hours(),
            noise + if open { 90.0 } else { 20.0 },
        )
    })
}

pub fn table(header: &str, rows: impl IntoIterator<Item = String>) -> Source {
    let rows: String = rows.into_iter().map(|row| row + "\n").collect();
    Source::bytes("t.csv", format!("{header}\n{rows}"))
}

pub fn plain(days: Range<i64>) -> Source {
    table(
        "time,kW",
        office(days).map(|(time, load)| format!("{time},{load}")),
    )
}

/// A run that has been committed.
pub fn run(source: &Source, job: &Job) -> Run {
    let mut run = learn(source, job).unwrap();
    run.commit().unwrap();
    run
}
