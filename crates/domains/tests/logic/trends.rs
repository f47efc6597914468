//! Rows in time: trends, seasons, and bounds with a horizon.

use domains::logic::learn::{Labels, Settings, learn};
use domains::logic::time::{DAY, YEAR};
use domains::logic::{
    Column, Dataset, Estimate, Hints, Meaning, Model, Split, Table, Validation, Values, Withheld,
};
use rand::RngExt;

use crate::rows::seeded;

/// Writes the time of each of some months, which count from January 2005.
type Writing = fn(&[f64]) -> Table;

fn table(columns: &[(&str, &dyn Fn(f64) -> f64)], places: &[f64]) -> Table {
    let column = |(name, of): &(&str, &dyn Fn(f64) -> f64)| Column {
        name: name.to_string(),
        values: Values::Numeric(places.iter().map(|&place| of(place)).collect()),
    };
    Table::new(places.len(), columns.iter().map(column).collect()).unwrap()
}

const DATES: Writing = |months| {
    let middle = |month: f64| ((35.0 + (month + 0.5) / 12.0) * YEAR / DAY).floor() * DAY;
    table(&[("date", &middle)], months).with_meaning(0, Meaning::Time)
};
const DECIMAL_YEARS: Writing = |months| table(&[("x", &|month| 2005.0 + month / 12.0)], months);
const COUNTER: Writing = |months| table(&[("t", &|month| month + 1.0)], months);
const TWO_COLUMNS: Writing = |months| {
    let year = |month: f64| 2005.0 + (month / 12.0).floor();
    table(
        &[("year", &year), ("month", &|month| month % 12.0 + 1.0)],
        months,
    )
};

fn months(range: std::ops::Range<u32>) -> Vec<f64> {
    range.map(f64::from).collect()
}

/// Errors with a deviation of 1.
fn noise(count: usize, seed: u64) -> Vec<f64> {
    let mut rng = seeded(seed);
    let normal = |_| (0..12).map(|_| rng.random::<f64>()).sum::<f64>() - 6.0;
    (0..count).map(normal).collect()
}

fn walk(count: usize, seed: u64) -> Vec<f64> {
    let step = |level: &mut f64, step: f64| {
        *level += step;
        Some(*level)
    };
    noise(count, seed).into_iter().scan(100.0, step).collect()
}

/// Up by 9.6 a year, with a season.
fn growing(month: f64) -> f64 {
    100.0 + 0.8 * month + 12.0 * (month * std::f64::consts::PI / 6.0).cos()
}

fn noisy(months: &[f64], law: impl Fn(f64) -> f64) -> Vec<f64> {
    let rows = months.iter().zip(noise(months.len(), 1));
    rows.map(|(&month, error)| law(month) + 2.0 * error)
        .collect()
}

fn fitted(table: Table, amounts: Vec<f64>, horizon: Option<&str>) -> (Model, Validation) {
    let hints = Hints {
        horizon: horizon.map(|text| text.parse().unwrap()),
        ..Hints::default()
    };
    let labels = Labels::of_amounts("y".into(), amounts).unwrap();
    let dataset = Dataset::with_hints(table, labels, &hints).unwrap();
    let fit = learn(&dataset, &Settings::default()).unwrap();
    (fit.model().clone(), fit.validate(Split::Auto).unwrap())
}

fn mean_error(said: &[Estimate], truth: impl IntoIterator<Item = f64>) -> f64 {
    let errors = said
        .iter()
        .zip(truth)
        .map(|(said, truth)| (said.prediction - truth).abs());
    errors.sum::<f64>() / said.len() as f64
}

/// The mean error in the next four years of a model of 16 years, against the law without its noise.
fn error_ahead(model: &Model, writing: Writing, law: impl Fn(f64) -> f64) -> f64 {
    let later = months(192..240);
    let said = model.predict(&writing(&later)).unwrap().amounts;
    mean_error(&said, later.into_iter().map(law))
}

#[test]
fn a_trend_and_a_season_go_on_however_the_time_is_written() {
    let (oldest_first, mut newest_first) = (months(0..192), months(0..192));
    newest_first.reverse();
    let writings = [DATES, DECIMAL_YEARS, COUNTER, TWO_COLUMNS].map(|it| (it, &oldest_first));
    for (writing, past) in writings.into_iter().chain([(DATES, &newest_first)]) {
        let (model, _) = fitted(writing(past), noisy(past, growing), None);
        assert!(error_ahead(&model, writing, growing) < 2.5, "{model}");
    }
}

#[test]
fn a_trend_is_stated_for_a_year_and_the_latest_amount_is_a_rival() {
    let past = months(0..192);
    let (model, tested) = fitted(DATES(&past), noisy(&past, growing), Some("2y"));
    assert!(
        model.to_string().contains("each year from 2020-12"),
        "{model}"
    );
    let outlook = tested.outlook.unwrap();
    assert_eq!(outlook.horizon, "2 years");
    // Over two years the trend alone leaves the latest amount 10 behind on average.
    assert!(outlook.latest_error.unwrap() > 9.0);
}

#[test]
fn neither_a_mistyped_amount_nor_a_mistyped_date_bends_the_trend() {
    let mut past = months(0..192);
    let mut amounts = noisy(&past, growing);
    (amounts[50], amounts[190], past[70]) = (amounts[50] * 100.0, amounts[190] * 10.0, -12_000.0);
    let (model, _) = fitted(DATES(&past), amounts, None);
    assert!(error_ahead(&model, DATES, growing) < 4.0, "{model}");
}

#[test]
fn a_step_carries_on_once_it_has_lasted_and_noise_gets_no_trend() {
    let (past, stepped) = (
        months(0..192),
        |month| if month < 130.0 { 50.0 } else { 80.0 },
    );
    let (model, _) = fitted(DATES(&past), noisy(&past, stepped), None);
    assert!(error_ahead(&model, DATES, stepped) < 3.0, "{model}");
    assert_eq!(
        fitted(DATES(&past), noisy(&past, |_| 50.0), None).0.rules(),
        0
    );
}

#[test]
fn the_ranges_and_the_bound_of_a_random_walk_grow_with_the_distance() {
    let tested = |horizon| fitted(COUNTER(&months(0..400)), walk(400, 2), Some(horizon));
    let ((_, near), (model, far)) = (tested("5"), tested("120"));
    let bound = |tested: &Validation| tested.errors().unwrap().most_mean_error.unwrap();
    assert!(bound(&far) > 2.0 * bound(&near));
    let said = model.predict(&COUNTER(&[401.0, 519.0])).unwrap().amounts;
    assert!(said[1].high - said[1].low > 1.25 * (said[0].high - said[0].low));
}

#[test]
fn a_horizon_longer_than_any_backtest_gets_no_bound() {
    let (_, tested) = fitted(COUNTER(&months(0..100)), walk(100, 3), Some("80"));
    assert_eq!(tested.errors().unwrap().most_mean_error, None);
    assert!(
        tested
            .to_string()
            .contains("There is no bound for 80 steps ahead")
    );
    assert_eq!(tested.outlook.unwrap().withheld, Some(Withheld::ShortPast));
}

#[test]
fn a_column_that_drifts_is_followed_beyond_what_was_seen() {
    let (index, errors) = (walk(400, 4), noise(400, 5));
    let price = |day: f64| index[day as usize] + 0.5 * day;
    let rows = |days: &[f64]| table(&[("day", &|day| day), ("open", &price)], days);
    let (past, later) = (months(0..300), months(300..400));
    let closes = past
        .iter()
        .zip(&errors)
        .map(|(&day, error)| price(day) + 0.2 * error);
    let (model, _) = fitted(rows(&past), closes.collect(), None);
    let said = model.predict(&rows(&later)).unwrap().amounts;
    assert!(
        mean_error(&said, later.iter().map(|&day| price(day))) < 1.0,
        "{model}"
    );
}
