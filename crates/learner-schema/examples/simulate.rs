//! Measures the risks and delays that the documentation states, in seeded runs.
//!
//! `simulate memory N` only runs N noisy examples through a race, for measuring its memory.

use std::error::Error;

use learner_schema::compare::{Comparison, Leaderboard, MilestoneKind as Kind};
use learner_schema::{Change, Event, Family, Probability, Race, Risk, Rules, Stop, Stopping};
use rand::{RngExt, SeedableRng, rngs::StdRng};

type Outcome<T> = Result<T, Box<dyn Error>>;

/// An endless supply of hypotheses, each of which is right when its place in the input is true.
struct Coins<const N: usize>;

impl<const N: usize> Family for Coins<N> {
    type Input = [bool; N];
    type Value = bool;
    type Hypothesis = usize;

    fn nth(&self, index: u64) -> Option<usize> {
        Some(index as usize % N)
    }

    fn predict(&self, &place: &usize, input: &[bool; N], _past: &[bool]) -> Option<bool> {
        Some(input[place])
    }
}

fn toss<const N: usize>(rng: &mut StdRng, errors: [f64; N]) -> [bool; N] {
    errors.map(|rate| !rng.random_bool(rate))
}

fn seeded<T>(runs: u64, run: impl Fn(StdRng) -> Outcome<T>) -> Outcome<Vec<T>> {
    (0..runs).map(StdRng::seed_from_u64).map(run).collect()
}

fn print_share<T>(what: &str, runs: &[T], holds: impl Fn(&T) -> bool) {
    let count = runs.iter().filter(|run| holds(run)).count();
    println!("{what}: {count} of {} runs", runs.len());
}

/// A run without a figure counts as the longest.
fn print_median(what: &str, figures: impl Iterator<Item = Option<u64>>) {
    let mut figures: Vec<_> = figures.map(|figure| figure.unwrap_or(u64::MAX)).collect();
    figures.sort_unstable();
    println!("{what}: median {}", figures[figures.len() / 2]);
}

fn compare(mut rng: StdRng, errors: [f64; 20], rows: u32) -> Outcome<Leaderboard> {
    let names = (0..errors.len()).map(|column| column.to_string());
    let mut comparison = Comparison::new(names, Some(Probability::new(0.9)?), Risk::default())?;
    for _ in 0..rows {
        comparison.observe(&toss(&mut rng, errors).map(Some))?;
    }
    Ok(comparison.leaderboard())
}

fn comparisons() -> Outcome<()> {
    println!("20 predictors of error 0.10, target 0.10, 5,000 rows");
    let runs = seeded(200, |rng| compare(rng, [0.1; 20], 5000))?;
    for kind in [Kind::Endorsed, Kind::RuledOut, Kind::Best, Kind::Declined] {
        print_share(&format!("  ever {kind:?}"), &runs, |board| {
            board.milestones.iter().any(|mark| mark.kind == kind)
        });
    }
    println!("the same, but one of error 0.02");
    let mut errors = [0.1; 20];
    errors[7] = 0.02;
    let runs = seeded(200, |rng| compare(rng, errors, 1500))?;
    print_share("  that one is endorsed first", &runs, |board| {
        board.endorsed.as_deref() == Some("7")
    });
    print_median(
        "  rows until endorsed",
        runs.iter().map(|board| board.predictors[0].endorsed_at),
    );
    print_median("  rows until best", runs.iter().map(|board| board.best_at));
    Ok(())
}

fn stopping_rules() -> Outcome<()> {
    println!("a race of 20 hypotheses of error 0.10, target 0.10, 10,000 examples");
    for stopping in [Stopping::Anytime, Stopping::Laird] {
        let rules = Rules {
            stopping,
            capacity: 20,
            ..Rules::until(Probability::new(0.1)?)
        };
        let runs = seeded(1000, |mut rng| {
            let examples = (0..10_000).map(|_| (toss(&mut rng, [0.1; 20]), true));
            Ok(Race::new(Coins::<20>, rules)?.run(examples)?)
        })?;
        print_share(&format!("  {stopping:?} endorses"), &runs, |stop| {
            matches!(stop, Stop::Endorsed(_))
        });
    }
    Ok(())
}

/// The first change that is reported, when all hypotheses err as `error_at` says.
fn first_change(
    mut rng: StdRng,
    examples: u64,
    error_at: impl Fn(u64) -> f64,
) -> Outcome<Option<Change>> {
    let rules = Rules {
        detect_change: true,
        capacity: 2,
        ..Rules::default()
    };
    let (mut race, mut found) = (Race::new(Coins::<2>, rules)?, None);
    while found.is_none() && race.field().examples() < examples {
        let input = toss(&mut rng, [error_at(race.field().examples()); 2]);
        race.step_observed(&input, &true, |event| {
            if let Event::Changed(change) = event {
                found = Some(change);
            }
        })?;
    }
    Ok(found)
}

fn changes() -> Outcome<()> {
    let runs = seeded(100, |rng| first_change(rng, 1_000_000, |_| 0.1))?;
    print_share(
        "a change in a million steady examples",
        &runs,
        Option::is_some,
    );
    for after in [0.15, 0.2, 0.3, 0.5] {
        println!("error 0.10 for 10,000 examples, then {after}");
        let error_at = |example| if example < 10_000 { 0.1 } else { after };
        let runs = seeded(100, |rng| first_change(rng, 30_000, error_at))?;
        let distance = |example: u64| example.abs_diff(10_000);
        print_median(
            "  delay",
            runs.iter()
                .map(|run| run.map(|found| distance(found.detected_at))),
        );
        print_median(
            "  error of the onset",
            runs.iter()
                .map(|run| run.map(|found| distance(found.began_at))),
        );
    }
    Ok(())
}

/// Bad hypotheses are retired and replaced all the time, so a leak would show.
fn churn(examples: u64) -> Outcome<()> {
    let rules = Rules {
        half_life: Some(1000.0),
        detect_change: true,
        ..Rules::default()
    };
    let (mut race, mut rng) = (
        Race::new(
            Coins::<4>,
            Rules {
                capacity: 8,
                ..rules
            },
        )?,
        StdRng::seed_from_u64(0),
    );
    for example in 0..examples {
        let mut errors = [0.5; 4];
        errors[(example / 10_000 % 4) as usize] = 0.1;
        race.step(&toss(&mut rng, errors), &true)?;
    }
    println!("{} hypotheses admitted", race.field().admitted());
    Ok(())
}

fn main() -> Outcome<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["compare"] => comparisons(),
        ["stopping"] => stopping_rules(),
        ["change"] => changes(),
        ["memory", examples] => churn(examples.parse()?),
        _ => Err("give compare, stopping, change or memory EXAMPLES".into()),
    }
}
