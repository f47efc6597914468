//! Readings a second that one core learns from, at the usual sampling steps and with the weather,
//! and the time that one meter's day takes in fleets of different sizes.

use std::hint::black_box;

use criterion::{BatchSize, Criterion, Throughput};
use jiff::ToSpan;
use jiff::civil::date;
use rand::SeedableRng;
use rand::rngs::StdRng;
use rand_distr::{Distribution, LogNormal};
use weigh::power::{Conditions, Meter, Reading, Settings, Weekday, minute_of_day};
use weigh_io::Source;
use weigh_io::meters::{self, Columns, Job};

/// A year of a building that is busy on weekdays and half so on Saturdays.
fn year(step: i64, noise: f64) -> Vec<Reading> {
    let noise = LogNormal::new(0.0, noise)
        .unwrap()
        .sample_iter(StdRng::seed_from_u64(1));
    let times = date(2025, 1, 1).at(0, 0, 0, 0).series(step.minutes());
    let times = times.take_while(|time| time.year() == 2025);
    times
        .zip(noise)
        .map(|(time, noise)| {
            let busy = match Weekday::of(time.date()) {
                Weekday::Sun => 0.1,
                Weekday::Sat => 0.5,
                _ => 1.0,
            };
            let hump = (-((minute_of_day(time.time()) - 780.0) / 240.0).powi(2)).exp();
            Reading::new(time, (20.0 + 80.0 * busy * hump) * noise).unwrap()
        })
        .collect()
}

/// The same building, heated below 15 degrees.
fn heated(readings: &[Reading]) -> Vec<Reading> {
    let heat = |reading: &Reading| {
        let day = f64::from(reading.time().day_of_year());
        let degrees = 12.0 - 10.0 * (day / 58.0).cos() + 4.0 * day.sin();
        let load = reading.load() + 2.0 * (15.0 - degrees).max(0.0);
        Reading::new(reading.time(), load)
            .unwrap()
            .under(Conditions::new(Some(degrees), false).unwrap())
    };
    readings.iter().map(heat).collect()
}

/// Opening a state, giving one meter a day's readings, and saving.
fn one_meter_of_a_fleet(criterion: &mut Criterion) {
    let (folder, readings) = (tempfile::tempdir().unwrap(), year(15, 0.05));
    let run = |job: &Job, meters: usize, readings: &[Reading]| {
        let mut table = String::from("id,time,kW\n");
        for meter in 0..meters {
            table.extend(
                readings
                    .iter()
                    .map(|reading| format!("{meter},{},{:.2}\n", reading.time(), reading.load())),
            );
        }
        meters::learn(&Source::bytes("readings", table), job)
            .unwrap()
            .commit()
            .unwrap();
    };
    let mut group = criterion.benchmark_group("profile state");
    for meters in [1_000, 10_000] {
        let job = Job {
            columns: Columns {
                meter: Some("id".into()),
                ..Columns::default()
            },
            state: Some(folder.path().join(meters.to_string())),
            ..Job::default()
        };
        run(&job, meters, &readings[..4 * 96]);
        group.bench_function(format!("one meter of {meters}"), |bencher| {
            bencher.iter(|| run(&job, 1, &readings[4 * 96..5 * 96]))
        });
    }
    group.finish();
}

fn main() {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    let mut group = criterion.benchmark_group("profile");
    let steps = [
        (1, 0.05),
        (1, 0.3),
        (15, 0.05),
        (15, 0.3),
        (30, 0.05),
        (60, 0.05),
        (60, 0.3),
    ];
    let years = steps.map(|(step, noise)| {
        (
            format!("every {step} min, noise {noise}"),
            year(step, noise),
        )
    });
    let weather = (
        "every 15 min, with temperatures".into(),
        heated(&year(15, 0.05)),
    );
    for (name, readings) in years.into_iter().chain([weather]) {
        let learn = |readings: &mut Vec<Reading>| {
            let mut meter = Meter::new(Settings::default()).unwrap();
            meter.extend(readings);
            black_box(meter.summary())
        };
        group.throughput(Throughput::Elements(readings.len() as u64));
        group.bench_function(name, |bencher| {
            bencher.iter_batched_ref(|| readings.clone(), learn, BatchSize::LargeInput);
        });
    }
    group.finish();
    one_meter_of_a_fleet(&mut criterion);
    criterion.final_summary();
}
