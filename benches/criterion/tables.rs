//! Learning from a table, and predicting it.

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use rand::prelude::*;
use rand_distr::StandardNormal;
use weigh::logic::learn::{Form, Labels, Settings, learn};
use weigh::logic::{Categories, Column, Dataset, Model, Split, Table, Values};
use weigh::mdl_select::RowSet;

/// Ten numeric and ten four-valued columns, a formula of seven conditions, and 10% wrong labels.
fn planted(rows: usize) -> (Table, Labels) {
    let mut random = StdRng::seed_from_u64(1);
    let n: [Vec<f64>; 10] = std::array::from_fn(|_| (0..rows).map(|_| random.random()).collect());
    let c: [Vec<usize>; 10] =
        std::array::from_fn(|_| (0..rows).map(|_| random.random_range(0..4)).collect());
    let label = |row: usize| {
        let holds = n[0][row] > 0.5 && c[0][row] == 0
            || n[1][row] < 0.4 && n[2][row] > 0.3 && n[3][row] > 0.5
            || c[1][row] == 1 && c[2][row] == 2;
        Some(if holds != random.random_bool(0.1) {
            "yes"
        } else {
            "no"
        })
    };
    let labels = Categories::from_texts((0..rows).map(label));

    let letters = c.map(|codes| {
        let texts = codes
            .into_iter()
            .map(|code| Some(["a", "b", "c", "d"][code]));
        Values::Categorical(Categories::from_texts(texts))
    });
    let columns = n.map(Values::Numeric).into_iter().chain(letters);
    let labels = Labels::new("class".into(), labels).unwrap();
    (numbered(rows, columns), labels)
}

fn numbered(rows: usize, columns: impl Iterator<Item = Values>) -> Table {
    let columns = columns.enumerate().map(|(place, values)| Column {
        name: format!("x{place}"),
        values,
    });
    Table::new(rows, columns.collect()).unwrap()
}

fn fit(table: &Table, labels: &Labels, form: Form) -> Model {
    let settings = Settings {
        form,
        ..Settings::default()
    };
    let rows = Dataset::new(table.clone(), labels.clone()).unwrap();
    learn(&rows, &settings).unwrap().into_model()
}

fn learning(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("learn");
    group.sample_size(10);
    for rows in [1_000, 100_000] {
        let (table, labels) = planted(rows);
        group.throughput(Throughput::Elements(rows as u64));
        for form in [Form::Auto, Form::Formula, Form::Scorecard, Form::Segen] {
            let id = BenchmarkId::new(format!("{form:?}").to_lowercase(), rows);
            group.bench_function(id, |bencher| bencher.iter(|| fit(&table, &labels, form)));
        }
        let dataset = Dataset::new(table, labels).unwrap();
        let settings = Settings {
            rising: vec!["x0".into()],
            falling: vec!["x1".into()],
            ..Settings::default()
        };
        group.bench_function(BenchmarkId::new("directions", rows), |bencher| {
            bencher.iter(|| learn(&dataset, &settings).unwrap().into_model())
        });
    }
}

/// Twelve columns of numbers and five of categories, and a noisy score with smooth effects of some.
fn smooth(rows: usize) -> (Table, Vec<f64>) {
    let mut random = StdRng::seed_from_u64(1);
    let mut normal = || -> Vec<f64> { (0..rows).map(|_| random.sample(StandardNormal)).collect() };
    let n: [Vec<f64>; 12] = std::array::from_fn(|_| normal());
    let mut scores = normal();
    let c = [3, 5, 8, 12, 30]
        .map(|levels| -> Vec<u8> { (0..rows).map(|_| random.random_range(0..levels)).collect() });
    for (row, score) in scores.iter_mut().enumerate() {
        *score += n[0][row] + (1.5 * n[1][row]).sin() + 0.3 * n[2][row].powi(2);
        *score += 0.5 * n[3][row] * f64::from(n[4][row] > 0.0);
        *score += 0.5 * f64::from(c[0][row]) + 0.3 * f64::from(c[4][row]).sin();
    }
    let names: Vec<String> = (0..30).map(|code| format!("level {code}")).collect();
    let levels = c.map(|codes| {
        let texts = codes
            .into_iter()
            .map(|code| Some(&*names[usize::from(code)]));
        Values::Categorical(Categories::from_texts(texts))
    });
    let columns = n.map(Values::Numeric).into_iter().chain(levels);
    (numbered(rows, columns), scores)
}

/// A fit with its validation, as `weigh learn` makes them with no option.
fn everyday(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("everyday");
    group.sample_size(10);
    for rows in [100_000, 1_000_000] {
        let (table, scores) = smooth(rows);
        group.throughput(Throughput::Elements(rows as u64));
        let texts = scores
            .iter()
            .map(|&score| Some(if score > 1.5 { "yes" } else { "no" }));
        let classes = Labels::new("class".into(), Categories::from_texts(texts));
        let amounts = Labels::of_amounts("amount".into(), scores);
        for (name, labels) in [("classes", classes), ("amounts", amounts)] {
            let dataset = Dataset::new(table.clone(), labels.unwrap()).unwrap();
            let validated = || learn(&dataset, &Settings::default())?.validate(Split::Auto);
            group.bench_function(BenchmarkId::new(name, rows), |bencher| {
                bencher.iter(|| validated().unwrap())
            });
        }
    }
}

fn predicting(criterion: &mut Criterion) {
    let (table, labels) = planted(100_000);
    let model = fit(&table, &labels, Form::Auto);
    let mut group = criterion.benchmark_group("predict");
    group.throughput(Throughput::Elements(table.rows() as u64));
    group.bench_function("planted", |bencher| {
        bencher.iter(|| model.predict(black_box(&table)))
    });
}

fn counting(criterion: &mut Criterion) {
    let rows = 1 << 16;
    let [first, second] = [2, 3].map(|step| RowSet::from_fn(rows, |row| row % step == 0));
    let mut group = criterion.benchmark_group("rows in both sets");
    group.throughput(Throughput::Elements(rows as u64));
    group.bench_function("dispatched", |bencher| {
        bencher.iter(|| black_box(&first).count_and(&second))
    });
    group.bench_function("plain", |bencher| {
        bencher.iter(|| {
            let words = black_box(&first).words().iter().zip(second.words());
            words.map(|(a, b)| (a & b).count_ones()).sum::<u32>()
        })
    });
}

criterion_group!(benches, learning, everyday, predicting, counting);
criterion_main!(benches);
