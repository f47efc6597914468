//! Which columns hold the loads: one, or one for each time of day.

use itertools::Itertools;
use jiff::SignedDuration;
use jiff::civil::Time;
use weigh::logic::Kind;

use super::columns::FoundColumns;
use crate::cell::stamp;
use crate::error::{setting, some_quoted};
use crate::limits::LISTED_COLUMNS;
use crate::tuning::LEAST_TIMES;
use crate::{Reader, Result};

/// Among several numeric columns, one with just such a name is the load.
const LOAD_NAMES: [&str; 8] = [
    "load",
    "value",
    "power",
    "demand",
    "consumption",
    "usage",
    "kw",
    "kwh",
];
/// So many numbered columns are the intervals of a day.
const INTERVALS: [usize; 5] = [24, 48, 96, 144, 288];
const DAY: SignedDuration = SignedDuration::from_hours(24);

/// A column of loads, and how long after its row's time they are.
pub(super) type Load = (usize, SignedDuration);

/// The columns of loads, if only one reading of the header is possible.
pub(super) fn find(reader: &Reader, places: &FoundColumns) -> Result<Vec<Load>> {
    if let Some(column) = places.value {
        return Ok(vec![(column, SignedDuration::ZERO)]);
    }
    let (names, taken) = (reader.names().iter().map(String::as_str), places.taken());
    let mut columns: Vec<(usize, &str)> = names.enumerate().collect();
    columns.retain(|(column, _)| !taken.contains(column) && !reader.is_index(*column));
    if let Some(day) = by_time(&columns).or_else(|| by_number(&columns)) {
        return Ok(day);
    }
    // Numbers count for more than a name.
    let likelihood = |&(column, name): &(usize, &str)| {
        let is_named_so = LOAD_NAMES.iter().any(|it| name.eq_ignore_ascii_case(it));
        (reader.kind(column) == Some(Kind::Numeric), is_named_so)
    };
    match columns.into_iter().max_set_by_key(likelihood)[..] {
        [(only, _)] => Ok(vec![(only, SignedDuration::ZERO)]),
        [] => Err(reader.error("there is no column of loads beside the time")),
        ref several => {
            let listed = some_quoted(&several.iter().map(|it| it.1).collect_vec(), LISTED_COLUMNS);
            let error = reader.error("several columns may hold the load");
            Err(error.with(setting("value", &format!("with one of {listed}"))))
        }
    }
}

/// Columns such as `00:30`, `kWh 00:30` or `00:30-01:00`, in the order of a day that may end at
/// `00:00` or `24:00`. Of several for one time, such as a load and its quality, the first is the load.
fn by_time(columns: &[(usize, &str)]) -> Option<Vec<Load>> {
    let mut loads: Vec<Load> = Vec::new();
    for &(column, name) in columns {
        let clock = stamp::split(name).1;
        let bare = clock.split(|it| !matches!(it, '0'..=':')).next();
        let Some(time) = stamp::time(clock).or_else(|| stamp::time(bare?)) else {
            continue;
        };
        let mut after = time.time.duration_since(Time::midnight());
        let last = loads.last().map(|load| load.1);
        if time.ends_day || Some(after) < last {
            after += DAY;
        }
        loads.extend((Some(after) > last).then_some((column, after)));
    }
    (loads.len() >= LEAST_TIMES).then_some(loads)
}

/// Columns such as `H1` to `H24`, or `hh_0` to `hh_47`. The first starts at midnight.
fn by_number<'a>(columns: &[(usize, &'a str)]) -> Option<Vec<Load>> {
    let numbered = |&(column, name): &(usize, &'a str)| {
        let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        Some((column, stem, name[stem.len()..].parse::<u16>().ok()?))
    };
    let numbered: Vec<_> = columns.iter().filter_map(numbered).collect();
    let mut runs = numbered.chunk_by(|a, b| a.1 == b.1 && a.2.checked_add(1) == Some(b.2));
    let day = runs.find(|run| run[0].2 <= 1 && INTERVALS.contains(&run.len()))?;
    let starts = (0..).map(|index| DAY / day.len() as i32 * index);
    Some(day.iter().map(|it| it.0).zip(starts).collect())
}
