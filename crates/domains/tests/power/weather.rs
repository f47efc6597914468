//! Temperatures and holidays.

use std::f64::consts::TAU;

use domains::power::{Conditions, Oddity, Reading, Side, Summary, Weekday};
use jiff::civil::{Date, DateTime};

use crate::meters::*;

/// From 2 to 34 degrees, in spells of some days, and warmest in the afternoon.
fn temperature(time: DateTime) -> f64 {
    let (day, hour) = (f64::from(time.date().day_of_year()), f64::from(time.hour()));
    18.0 + 8.0 * (day * TAU / 11.3).sin() + 4.0 * (day * 2.1).sin()
        - 4.0 * ((hour - 3.0) * TAU / 24.0).cos()
}

fn in_weather(
    days: i64,
    temperature: impl Fn(DateTime) -> f64,
    load: impl Fn(DateTime, f64) -> f64,
) -> Summary {
    let under = |reading: Reading| {
        reading.under(Conditions::new(Some(temperature(reading.time())), false).unwrap())
    };
    let all = readings(days, 60, |time| load(time, temperature(time)));
    summary(all.into_iter().map(under).collect())
}

fn heated_and_cooled(time: DateTime, degrees: f64) -> f64 {
    office(time) + 2.0 * (14.0 - degrees).max(0.0) + 3.0 * (degrees - 22.0).max(0.0)
}

/// The mean distance of the forecasts for a later fortnight from `truth`, as a share of it.
fn error(summary: &Summary, truth: impl Fn(DateTime, f64) -> f64) -> f64 {
    let error = |time| {
        let conditions = Conditions::new(Some(temperature(time)), false).unwrap();
        (summary.profile.forecast(time, conditions).prediction / truth(time, temperature(time))
            - 1.0)
            .abs()
    };
    times(100..114, 60).map(error).sum::<f64>() / (14.0 * 24.0)
}

#[test]
fn heating_and_cooling_are_found_with_their_balance_points() {
    let summary = in_weather(56, temperature, heated_and_cooled);
    assert_eq!(day_types(&summary)[0], "Mon-Fri");
    let terms = &summary.profile.day_types()[0].weather;
    assert_eq!(terms.len(), 2, "{terms:?}");
    for (term, (side, balance, slope)) in terms
        .iter()
        .zip([(Side::Below, 14.0, 2.0), (Side::Above, 22.0, 3.0)])
    {
        assert_eq!((term.side, term.per_degree.knots().len()), (side, 1));
        assert!(
            (term.balance - balance).abs() <= 1.0
                && (term.per_degree.at(0.0) / slope - 1.0).abs() < 0.2,
            "{term:?}"
        );
    }
    assert!(error(&summary, heated_and_cooled) < 0.025, "{summary:?}");
}

#[test]
fn cooling_only_in_working_hours_is_told_from_the_rest() {
    let load = |time, degrees: f64| {
        office(time) + (office(time) - 20.0) / 20.0 * (degrees - 18.0).max(0.0)
    };
    let summary = in_weather(56, temperature, load);
    assert!(error(&summary, load) < 0.035, "{summary:?}");
}

#[test]
fn the_unit_of_temperature_does_not_matter() {
    let fahrenheit = |time| 32.0 + 1.8 * temperature(time);
    let profile = in_weather(42, fahrenheit, |time, degrees| {
        heated_and_cooled(time, (degrees - 32.0) / 1.8)
    })
    .profile;
    let said = profile.forecast(
        day(50).at(12, 0, 0, 0),
        Conditions::new(Some(86.0), false).unwrap(),
    );
    assert!((said.prediction - 124.0).abs() < 3.0, "{said:?}");
}

#[test]
fn weather_that_explains_nothing_is_left_out() {
    for seed in 0..10 {
        let mut noise = noise(0.2, seed);
        let under = |reading: Reading| {
            reading.under(Conditions::new(Some(temperature(reading.time())), false).unwrap())
        };
        let summary = summary(
            readings(42, 60, |time| office(time) * noise())
                .into_iter()
                .map(under)
                .collect(),
        );
        assert!(
            !summary.profile.uses_weather() && summary.days_with_weather == 42,
            "{summary:?}"
        );
    }
}

#[test]
fn a_day_is_unusual_only_for_its_weather() {
    // The meter has seen no day as hot as day 40. On the mild day 50 something is left on.
    let weather = |time: DateTime| {
        if time.date() == day(40) {
            38.0
        } else {
            temperature(time)
        }
    };
    let left_on = |time: DateTime| if time.date() == day(50) { 30.0 } else { 0.0 };
    let summary = in_weather(56, weather, |time, degrees| {
        heated_and_cooled(time, degrees) + left_on(time)
    });
    let [flag] = summary.unusual_days[..] else {
        panic!("{:?}", summary.unusual_days)
    };
    assert_eq!((flag.date, flag.kind), (day(50), Oddity::Higher));
    assert!(
        (flag.excess.unwrap() / (24.0 * 30.0) - 1.0).abs() < 0.1,
        "{flag:?}"
    );
}

fn with_holidays(
    days: i64,
    is_holiday: impl Fn(Date) -> bool,
    load: impl Fn(DateTime) -> f64,
) -> Summary {
    let under = |reading: Reading| {
        reading.under(Conditions::new(None, is_holiday(reading.time().date())).unwrap())
    };
    summary(readings(days, 60, load).into_iter().map(under).collect())
}

#[test]
fn holidays_join_the_day_that_they_resemble() {
    let is_holiday = |date| [17, 23, 31, 38].map(day).contains(&date);
    let shop = |weekday, time| match weekday {
        Weekday::Sun => 20.0,
        Weekday::Sat => working_day(time) / 2.0,
        _ => working_day(time),
    };
    for (like, at_noon) in [
        (Weekday::Sun, 20.0),
        (Weekday::Sat, 50.0),
        (Weekday::Wed, 100.0),
    ] {
        let load = |time: DateTime| {
            shop(
                if is_holiday(time.date()) {
                    like
                } else {
                    Weekday::of(time.date())
                },
                time,
            )
        };
        let summary = with_holidays(42, is_holiday, load);
        let said = summary.profile.forecast(
            day(50).at(12, 0, 0, 0),
            Conditions::new(None, true).unwrap(),
        );
        assert!(
            (said.prediction / at_noon - 1.0).abs() < 0.05,
            "{like}: {summary:?}"
        );
        assert_eq!(summary.unusual_days, [], "{like}");
    }
}

#[test]
fn working_days_outlast_a_long_holiday() {
    let is_holiday = |date| date >= day(42);
    let summary = with_holidays(112, is_holiday, |time| {
        if is_holiday(time.date()) {
            20.0
        } else {
            office(time)
        }
    });
    assert!(worst_error(&summary, office) < 0.05, "{summary:?}");
}
