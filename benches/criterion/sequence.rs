//! The time to explain one sequence: with a rule, with typos, of fractions, and with every family tried in vain.

use criterion::Criterion;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use weigh::sequence::{BigInt, Settings, Terms, explain};

fn fibonacci(count: usize) -> Vec<BigInt> {
    let mut terms = vec![BigInt::from(1); count];
    (2..count).for_each(|n| terms[n] = &terms[n - 1] + &terms[n - 2]);
    terms
}

fn main() {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    let mut group = criterion.benchmark_group("sequence");
    let mut rng = StdRng::seed_from_u64(1);
    for count in [25, 1000] {
        let mut mistyped = fibonacci(count);
        mistyped[7] += 9;
        mistyped[18] *= 10;
        let random = (0..count).map(|_| rng.random_range(0..100).into());
        for (name, terms) in [
            ("Fibonacci", fibonacci(count)),
            ("Fibonacci with two typos", mistyped),
            ("random", random.collect()),
        ] {
            let terms = Terms::new(terms.into_iter().map(Some)).unwrap();
            group.bench_function(format!("{name}, {count} terms"), |bencher| {
                bencher.iter(|| explain(&terms, &Settings::default()));
            });
        }
    }
    let fractions: String = (1..=25).map(|n| format!("{n}/{} ", n * n + 1)).collect();
    let fractions: Terms = fractions.parse().unwrap();
    group.bench_function("fractions, 25 terms", |bencher| {
        bencher.iter(|| explain(&fractions, &Settings::default()));
    });
    group.finish();
    criterion.final_summary();
}
