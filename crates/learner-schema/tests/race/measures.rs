//! Comparisons by scores and errors, in groups, in runs and in separate arms.

use learner_schema::compare::{Comparison, Leaderboard, Measure, Terms};
use learner_schema::{Dependence, Error, Groups, Interval};
use rand::RngExt;
use rand::rngs::StdRng;

use crate::coins::{seeded, share};
use crate::runs::sticky;

fn by(measure: Measure) -> Terms {
    Terms {
        measure,
        ..Terms::default()
    }
}

fn among(count: usize, terms: Terms) -> Comparison {
    Comparison::on_terms((0..count).map(|column| column.to_string()), terms).unwrap()
}

/// The leaderboard once the question is answered, or the rows have ended.
fn decide<const N: usize>(terms: Terms, rows: impl Iterator<Item = [f64; N]>) -> Leaderboard {
    let mut comparison = among(N, terms);
    for row in rows {
        comparison.observe_values(row.map(Some), None).unwrap();
        if comparison.is_decided() {
            break;
        }
    }
    comparison.leaderboard()
}

/// Close to a standard normal number.
fn normal(rng: &mut StdRng) -> f64 {
    (0..4).map(|_| rng.random::<f64>() - 0.5).sum::<f64>() * 3_f64.sqrt()
}

/// Four models on items of varying difficulty, with noise of 0.1. The first has a `lead`.
fn evaluation(seed: u64, lead: f64) -> impl Iterator<Item = [f64; 4]> {
    let mut rng = seeded(seed);
    std::iter::repeat_with(move || {
        let item = rng.random_range(0.4..0.6);
        [lead, 0.0, 0.0, 0.0].map(|lead| item + lead + 0.1 * normal(&mut rng))
    })
}

fn median(mut figures: Vec<u64>) -> u64 {
    figures.sort_unstable();
    figures[figures.len() / 2]
}

#[test]
fn four_equal_models_seldom_have_a_best_and_a_small_lead_is_found_within_600_rows() {
    let terms = by(Measure::Score(Interval::UNIT));
    let crowns = |&seed: &u64| {
        decide(terms, evaluation(seed, 0.0).take(2000))
            .best
            .is_some()
    };
    assert!((0..100).filter(crowns).count() <= 5);
    let rows = (0..100).map(|seed| {
        let board = decide(terms, evaluation(seed, 0.03));
        assert_eq!(board.best.as_deref(), Some("0"));
        board.rows
    });
    let rows = median(rows.collect());
    println!("decided after a median of {rows} rows");
    assert!(rows <= 600);
}

#[test]
fn calibrated_probabilities_beat_their_own_rounding() {
    let mut rng = seeded(1);
    let rows = std::iter::repeat_with(|| {
        let chance: f64 = rng.random();
        let outcome = f64::from(rng.random_bool(chance));
        [chance.round(), chance].map(|said| (said - outcome).powi(2))
    });
    let board = decide(by(Measure::Brier), rows.take(2000));
    assert_eq!(board.best.as_deref(), Some("1"));
    // The expected scores are 1/4 and 1/6.
    let duel = &board.duels[0];
    assert!(
        (duel.at_least..=duel.at_most).contains(&Some(1.0 / 12.0)),
        "{duel:?}"
    );
}

#[test]
fn errors_with_a_long_tail_keep_their_bounds() {
    let fails = |&seed: &u64| {
        let mut rng = seeded(seed);
        let rows = (0..600).map(|_| [0; 2].map(|_| normal(&mut rng).exp()));
        let board = decide(by(Measure::AbsoluteError), rows);
        let spans = board.predictors.iter().map(|one| one.span);
        // The mean of e^x, for this sum of four uniform numbers.
        let mean = ((3_f64.sqrt() / 2.0).sinh() / (3_f64.sqrt() / 2.0)).powi(4);
        board.best.is_some()
            || spans
                .into_iter()
                .any(|s| s.at_least > mean || s.at_most < mean)
    };
    assert!((0..100).filter(fails).count() <= 5);
    let few = decide(by(Measure::AbsoluteError), [[1.0, 2.0]; 3].into_iter());
    assert_eq!(
        (few.predictors[0].span.at_most, few.duels[0].at_least),
        (f64::INFINITY, None)
    );
}

#[test]
fn arms_that_share_no_rows_are_compared_by_their_means() {
    let trial = |seed, rates: [f64; 2], rows| {
        let (mut comparison, mut rng) = (among(2, Terms::default()), seeded(seed));
        for _ in 0..rows {
            let (arm, mut row) = (usize::from(rng.random_bool(0.3)), [None; 2]);
            row[arm] = Some(rng.random_bool(rates[arm]));
            comparison.observe(&row).unwrap();
        }
        comparison
    };
    let crowned = (0..60).filter(|&seed| trial(seed, [0.2; 2], 1500).is_decided());
    assert!(crowned.count() <= 3);
    let board = trial(1, [0.2, 0.3], 5000).leaderboard();
    let duel = &board.duels[0];
    assert_eq!((board.best.as_deref(), duel.paired), (Some("1"), false));
    assert!(
        (duel.at_least..=duel.at_most).contains(&Some(0.1)),
        "{duel:?}"
    );
}

#[test]
fn equals_that_err_in_runs_are_seldom_ranked_or_endorsed() {
    let mut claims = [0; 2];
    for seed in 0..100 {
        for (claim, min_accuracy) in [None, Some(share(0.85))].into_iter().enumerate() {
            let terms = Terms {
                min_accuracy,
                ..Terms::default()
            };
            let rows = sticky::<4>(seed, 0.15, 10.0).map(|row| row.map(|error| 1.0 - error));
            let board = decide(terms, rows.take(1000));
            claims[claim] +=
                u32::from(board.best.or(board.endorsed).is_some() && board.rows < 1000);
        }
    }
    println!("ranked and endorsed in {claims:?} of 100");
    assert!(claims.iter().all(|&runs| runs <= 5));
}

#[test]
fn independent_errors_cost_at_most_half_as_many_rows_again() {
    for (min_accuracy, rates) in [
        (None, [0.05, 0.1]),
        (None, [0.1, 0.4]),
        (Some(0.9), [0.02, 0.1]),
    ] {
        let rows = |dependence| {
            let terms = Terms {
                dependence,
                min_accuracy: min_accuracy.map(share),
                ..Terms::default()
            };
            let rows = (0..200).map(|seed| {
                let mut rng = seeded(seed);
                let row = || rates.map(|rate| f64::from(!rng.random_bool(rate)));
                decide(terms, std::iter::repeat_with(row)).rows
            });
            median(rows.collect()) as f64
        };
        let ratio = rows(Dependence::Runs) / rows(Dependence::Independent);
        println!("{rates:?}: {ratio:.2} times the rows");
        assert!(ratio <= 1.5);
    }
}

#[test]
fn groups_of_unequal_size_count_once_wherever_their_rows_stand() {
    // Each model fails on all the rows of a fifth of the groups.
    let misleads = |seed, groups: usize, dependence| {
        let (mut rng, mut numbers) = (seeded(seed), Groups::default());
        let right: Vec<_> = (0..groups)
            .map(|_| [0; 2].map(|_| rng.random_bool(0.8)))
            .collect();
        let mut comparison = among(
            2,
            Terms {
                dependence,
                ..Terms::default()
            },
        );
        for _ in 0..1500 {
            let group = (rng.random::<f64>().powi(2) * groups as f64) as usize;
            let row = right[group].map(|right| Some(right.into()));
            comparison
                .observe_values(row, Some(numbers.of(Some(group))))
                .unwrap();
        }
        let is_off = |one: &learner_schema::compare::Standing| {
            !(one.span.at_least..one.span.at_most).contains(&0.8)
        };
        comparison.is_decided() || comparison.leaderboard().predictors.iter().any(is_off)
    };
    for groups in [6, 60] {
        let runs = |dependence| {
            (0..60)
                .filter(|&seed| misleads(seed, groups, dependence))
                .count()
        };
        assert!(runs(Dependence::Groups) <= 3 && runs(Dependence::Runs) > 30);
    }
}

#[test]
fn more_groups_than_are_kept_apart_still_give_tight_bounds() {
    let terms = Terms {
        dependence: Dependence::Groups,
        ..Terms::default()
    };
    let (mut comparison, mut rng, mut groups) = (among(1, terms), seeded(1), Groups::default());
    for row in 0..40_000 {
        let value = f64::from(rng.random_bool(0.8));
        comparison
            .observe_values([Some(value)], Some(groups.of(Some(row / 2))))
            .unwrap();
    }
    let span = comparison.leaderboard().predictors[0].span;
    assert!((0.785..0.8).contains(&span.at_least) && (0.8..0.815).contains(&span.at_most));
}

#[test]
fn the_best_of_many_is_found_although_not_every_pair_is_followed() {
    let mut rng = seeded(1);
    let row = || {
        std::array::from_fn::<_, 60, _>(|column| {
            rng.random_bool(if column == 47 { 0.97 } else { 0.8 })
                .into()
        })
    };
    let board = decide(Terms::default(), std::iter::repeat_with(row).take(1500));
    assert_eq!(board.best.as_deref(), Some("47"));
}

#[test]
fn a_value_outside_the_range_is_named_and_changes_nothing() {
    let mut comparison = among(2, by(Measure::Loss(Interval::UNIT)));
    let refusal = Error::Value {
        name: "1".into(),
        value: 1.5,
    };
    assert_eq!(
        comparison.observe_values([Some(0.5), Some(1.5)], None),
        Err(refusal)
    );
    assert_eq!(comparison.rows(), 0);
}

#[test]
fn one_look_at_skewed_errors_decides_as_a_paired_t_test_does() {
    let terms = Terms {
        once: true,
        ..by(Measure::AbsoluteError)
    };
    for factor in [1.0, 1.1] {
        let (mut rng, mut by_weigh, mut by_t_test) = (seeded(4), 0, 0);
        for _ in 0..200 {
            let (mut comparison, mut sum, mut squares) = (among(2, terms), 0.0, 0.0);
            for _ in 0..300 {
                let hardness = normal(&mut rng).exp();
                let [a, b] = [1.0, factor].map(|it| it * hardness * (0.3 * normal(&mut rng)).exp());
                comparison.observe_values([Some(a), Some(b)], None).unwrap();
                (sum, squares) = (sum + b - a, squares + (b - a) * (b - a));
            }
            by_weigh += u32::from(comparison.leaderboard().best.is_some());
            let variance = (squares - sum * sum / 300.0) / 299.0;
            by_t_test += u32::from(sum.abs() > 1.968 * (300.0 * variance).sqrt());
        }
        println!(
            "a factor of {factor}: {by_weigh} of 200 have a best, and {by_t_test} by a t-test"
        );
        assert!(by_weigh <= by_t_test && by_weigh + 25 >= by_t_test);
    }
}
