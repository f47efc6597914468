//! Predicting and learning a stream, a row at a time.

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use rand::prelude::*;
use weigh::logic::stream::{Settings, Stream};
use weigh::logic::{Cell, Field, Kind};

const ROWS: usize = 100_000;

/// Five numbers and a label that is wrong one time in ten. At each change, other columns matter.
fn rows(changes: usize) -> Vec<([Cell<'static>; 5], &'static str)> {
    let mut random = StdRng::seed_from_u64(1);
    let row = |row: usize| {
        let mut x: [f64; 5] = random.random();
        let holds = x[0] > 0.6 && x[1] < 0.5 || x[2] < 0.2;
        x.rotate_left(row * (changes + 1) / ROWS % 5);
        (
            x.map(Cell::Number),
            ["no", "yes"][usize::from(holds != random.random_bool(0.1))],
        )
    };
    (0..ROWS).map(row).collect()
}

/// Five numbers that wander, and a label that follows the first one's steps, or else stays as it was.
fn wandering() -> Vec<([Cell<'static>; 5], &'static str)> {
    let (mut random, mut x, mut label) = (StdRng::seed_from_u64(1), [0.0; 5], "no");
    let row = |_| {
        let steps: [f64; 5] = random.random();
        for (level, step) in x.iter_mut().zip(steps) {
            *level = 0.95 * *level + step - 0.5;
        }
        if random.random_bool(0.2) {
            label = ["no", "yes"][usize::from(steps[0] > 0.5)];
        }
        (x.map(Cell::Number), label)
    };
    (0..ROWS).map(row).collect()
}

fn streaming(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("stream");
    group
        .sample_size(10)
        .throughput(Throughput::Elements(ROWS as u64));
    for (name, rows) in [
        ("steady", rows(0)),
        ("nine changes", rows(9)),
        ("previous row", wandering()),
    ] {
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                let fields = (0..5).map(|i| Field::new(format!("x{i}"), Kind::Numeric));
                let mut stream = Stream::new("y", fields, Settings::default()).unwrap();
                for (cells, label) in &rows {
                    black_box(stream.predict_one(cells));
                    stream.learn_one(cells, label).unwrap();
                }
            })
        });
    }
}

criterion_group!(benches, streaming);
criterion_main!(benches);
