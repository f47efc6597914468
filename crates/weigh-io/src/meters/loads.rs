//! Which columns hold the loads: one, or one for each time of day.

use jiff::SignedDuration;
use jiff::civil::Time;
use weigh::logic::Kind;

use super::columns::FoundColumns;
use crate::cell::stamp;
use crate::error::{quoted, setting, some_of};
use crate::limits::LISTED_COLUMNS;
use crate::tuning::LEAST_TIMES;
use crate::{Error, Reader, Result};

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
    let (names, taken) = (reader.names(), places.taken());
    let mut columns: Vec<usize> = (0..names.len())
        .filter(|column| !taken.contains(column) && !reader.is_index(*column))
        .collect();
    let named = || {
        columns
            .iter()
            .map(|&column| (column, names[column].as_str()))
    };
    if let Some(day) = by_time(named()).or_else(|| by_number(named())) {
        return Ok(day);
    }
    let numeric = |column: usize| reader.kind(column) == Some(Kind::Numeric);
    let named_so = |column: usize| {
        LOAD_NAMES
            .iter()
            .any(|name| names[column].eq_ignore_ascii_case(name))
    };
    for test in [&numeric as &dyn Fn(usize) -> bool, &named_so] {
        if columns.iter().any(|&column| test(column)) {
            columns.retain(|&column| test(column));
        }
    }
    match columns[..] {
        [only] => Ok(vec![(only, SignedDuration::ZERO)]),
        [] => Err(Error::new(
            reader.file(),
            "there is no column of loads beside the time",
        )),
        _ => {
            let listed = some_of(
                columns.iter().map(|&column| quoted(&names[column])),
                LISTED_COLUMNS,
            );
            let remedy = setting("value", &format!("with one of {listed}"));
            Err(Error::new(reader.file(), "several columns may hold the load").with(remedy))
        }
    }
}

/// Columns such as `00:30`, `kWh 00:30` or `00:30-01:00`, in the order of a day that may end at
/// `00:00` or `24:00`. Of several for one time, such as a load and its quality, the first is the load.
fn by_time<'a>(columns: impl Iterator<Item = (usize, &'a str)>) -> Option<Vec<Load>> {
    let mut loads: Vec<Load> = Vec::new();
    for (column, name) in columns {
        let clock = stamp::split(name).1;
        let bare = clock
            .split(|letter: char| letter != ':' && !letter.is_ascii_digit())
            .next();
        let Some(time) = [Some(clock), bare]
            .into_iter()
            .find_map(|text| stamp::time(text?, &mut 0))
        else {
            continue;
        };
        let after = time.time.duration_since(Time::midnight());
        let last = loads.last().map(|load| load.1);
        let after = if time.ends_day || Some(after) < last {
            after + DAY
        } else {
            after
        };
        loads.extend((Some(after) > last).then_some((column, after)));
    }
    (loads.len() >= LEAST_TIMES).then_some(loads)
}

/// Columns such as `H1` to `H24`, or `hh_0` to `hh_47`. The first starts at midnight.
fn by_number<'a>(columns: impl Iterator<Item = (usize, &'a str)>) -> Option<Vec<Load>> {
    let numbered = |(column, name): (usize, &'a str)| {
        let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        Some((column, stem, name[stem.len()..].parse::<u16>().ok()?))
    };
    let numbered: Vec<_> = columns.filter_map(numbered).collect();
    let mut runs = numbered.chunk_by(|a, b| a.1 == b.1 && a.2.checked_add(1) == Some(b.2));
    let day = runs.find(|run| run[0].2 <= 1 && INTERVALS.contains(&run.len()))?;
    Some(
        (0..)
            .zip(day)
            .map(|(index, interval)| (interval.0, DAY / day.len() as i32 * index))
            .collect(),
    )
}
