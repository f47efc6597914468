//! Finding the time among the columns.

use itertools::Itertools;

use super::tuning::{
    FEWEST_MOMENTS, MOMENTS_PER_SERIES, MOST_UNDATED, NAMED_ECHO, ROUGH_ORDER, STEP_ROUNDING,
    STEPS_PER_TURN, UNNAMED_ECHO, YEARS,
};
use super::{Clock, Unit, numbers};
use crate::logic::data::statistics::{correlation, distinct, finite, mean, sorted, steps};
use crate::logic::data::table::{Meaning, Table};
use crate::logic::data::units::names::{Named, words};

impl Clock {
    /// The finest time that the rows of `table` follow.
    pub fn find(table: &Table) -> Option<Self> {
        let candidates = numeric(table).filter(|&(name, _)| is_named_for_time(table, name));
        let unnamed = numeric(table).filter(|(_, numbers)| are_decimal_years(numbers));
        let followed = candidates.chain(unnamed).filter_map(|(name, _)| {
            let clock = Self::of_column(table, name);
            let times = clock.times(table);
            let moments = distinct(finite(&times)).len();
            // Of two that are equally fine, the calendar says more, and one column is simpler than two.
            let merit = (moments, clock.unit != Unit::Count, clock.parts.is_empty());
            (moments >= FEWEST_MOMENTS && clock.is_followed(&times, moments))
                .then_some((merit, clock))
        });
        let finest = followed.reduce(|best, next| if next.0 > best.0 { next } else { best });
        finest.map(|(_, clock)| clock.with_echoes(table))
    }

    /// The columns of dates that every row has, whether or not the rows follow them.
    pub fn all_dates(table: &Table) -> impl Iterator<Item = Self> {
        let are_dates = |name: &str| holds_dates(table, name) && is_named_for_time(table, name);
        let dates = numeric(table)
            .filter(move |(name, own)| are_dates(name) && !own.iter().any(|it| it.is_nan()));
        dates.map(|(name, _)| Self::named(table, name))
    }

    /// The time in a `column` that the user has named, whatever the order of the rows.
    pub fn named(table: &Table, column: &str) -> Self {
        Self::of_column(table, column).with_echoes(table)
    }

    fn of_column(table: &Table, column: &str) -> Self {
        let own = numbers(table, column);
        let known = || own.iter().filter(|time| !time.is_nan());
        let unit = match () {
            _ if holds_dates(table, column) => Unit::Seconds,
            _ if known().all(|time| YEARS.contains(time)) => Unit::Years,
            _ => Unit::Count,
        };
        let mut clock = Self {
            column: Some(column.into()),
            unit,
            ..Self::of_rows()
        };
        if unit == Unit::Years && known().all(|year| year.fract() == 0.0) {
            let month = part(table, &["month", "mon", "mo"], 12.0, 12.0);
            let day = month
                .as_ref()
                .and_then(|_| part(table, &["day"], 31.0, 372.0));
            let quarter = || part(table, &["quarter", "qtr", "q"], 4.0, 4.0);
            clock.parts = month.or_else(quarter).into_iter().chain(day).collect();
        }
        clock.step = step(&distinct(finite(&clock.times(table))));
        clock
    }

    fn with_echoes(mut self, table: &Table) -> Self {
        let times = self.times(table);
        let echoes = numeric(table).filter(|&(name, numbers)| {
            let least = if is_named_for_time(table, name) {
                NAMED_ECHO
            } else {
                UNNAMED_ECHO
            };
            self.column() != Some(name) && correlation(numbers, &times).abs() >= least
        });
        self.echoes = echoes.map(|(name, _)| name.into()).collect();
        self
    }
}

fn numeric(table: &Table) -> impl Iterator<Item = (&str, &[f64])> {
    (table.columns().iter()).filter_map(|it| Some((it.name.as_str(), it.values.numbers()?)))
}

fn meaning(table: &Table, column: &str) -> Option<Meaning> {
    table.position(column).map(|at| table.meaning(at))
}

fn holds_dates(table: &Table, column: &str) -> bool {
    meaning(table, column) == Some(Meaning::Time)
}

/// Whether a column holds dates, or plain numbers under a name such as `week`. A date of birth belongs
/// to a person, and not to the row.
fn is_named_for_time(table: &Table, column: &str) -> bool {
    match Named::of(column) {
        Named::Birth => false,
        Named::Time if meaning(table, column).is_some_and(|it| !it.is_temporal()) => true,
        _ => holds_dates(table, column),
    }
}

/// The column with one of these `names` that counts from 1 to at `most`, with its count `per_year`.
fn part(table: &Table, names: &[&str], most: f64, per_year: f64) -> Option<(String, f64)> {
    let is_place = |place: &f64| place.fract() == 0.0 && (1.0..=most).contains(place);
    let is_named = |name| words(name).pop().is_some_and(|it| names.contains(&&*it));
    let mut columns = table.columns().iter().map(|column| &column.name);
    let found =
        columns.find(|&name| is_named(name) && numbers(table, name).iter().all(is_place))?;
    Some((found.clone(), per_year))
}

/// The usual gap between `moments`. A sample skips many, so it is the mean of the shorter gaps, which
/// also evens out months of unequal length.
fn step(moments: &[f64]) -> f64 {
    let mut gaps = sorted(moments.windows(2).map(|two| two[1] - two[0]));
    let Some(&short) = gaps.get(gaps.len() / 10) else {
        return 1.0;
    };
    gaps.retain(|gap| (short / 1.5..short * 1.5).contains(gap));
    mean(gaps)
}

fn are_decimal_years(numbers: &[f64]) -> bool {
    numbers.iter().all(|number| YEARS.contains(number)) && {
        let moments = distinct(numbers);
        let is_step = |per_year: &f64| {
            let is_even =
                |two: &[f64]| ((two[1] - two[0]) * per_year - 1.0).abs() <= 2.0 * STEP_ROUNDING;
            moments.windows(2).all(is_even)
        };
        [4.0, 12.0].iter().any(is_step)
    }
}

impl Clock {
    /// Whether rows with these `times`, of so many different `moments`, follow them.
    fn is_followed(&self, times: &[f64], moments: usize) -> bool {
        let known = finite(times).collect_vec();
        let (onward, turns) = steps(&known);
        let places = Vec::from_iter((0..known.len()).map(|place| place as f64));
        let is_dated = self.unit == Unit::Seconds || !self.parts.is_empty();
        // Many short series in years or waves are a sample of people or states, and no history.
        let is_in_order =
            turns * STEPS_PER_TURN <= onward && (is_dated || turns * MOMENTS_PER_SERIES <= moments);
        known.len() as f64 >= (1.0 - MOST_UNDATED) * times.len() as f64
            && (is_in_order || is_dated && correlation(&known, &places).abs() >= ROUGH_ORDER)
    }
}
