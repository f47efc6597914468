//! Each policy, on errors that the test dictates.

use approx::assert_relative_eq;
use learner_schema::{
    Candidate, Error, Event, Family, Id, Race, Retention, Retirement, Risk, Rules, Stop, Stopping,
};
use rand::RngExt;

use crate::coins::{Coins, leader, race, seeded, share, toss};

#[test]
fn reliability_decides_and_simplicity_only_breaks_ties() {
    let mut race = race([2, 1, 0], Rules::default());
    assert_eq!(leader(&race), 0);
    race.step(&[0.01, 0.0, 0.0], &1.0).unwrap();
    assert_eq!(leader(&race), 1);
    let order: Vec<_> = race.ranking().iter().map(|e| *e.hypothesis()).collect();
    assert_eq!(order, [1, 2, 0]);
}

#[test]
fn the_preferred_has_the_least_p_hat_at_every_step() {
    let mut rng = seeded(1);
    for half_life in [None, Some(30.0)] {
        let mut race = race(
            [],
            Rules {
                half_life,
                capacity: 12,
                ..Rules::default()
            },
        );
        for step in 0..600 {
            if step % 7 == 0 {
                race.admit(Candidate::new(rng.random_range(0..4)));
            }
            race.step(&toss(&mut rng, [0.1, 0.12, 0.15, 0.3]), &1.0)
                .unwrap();
            let p_hat = |entry: &learner_schema::Entry<usize>| {
                entry.recent().error_bound(Risk::default()).get()
            };
            let least = race.field().entries().iter().map(p_hat).fold(1.0, f64::min);
            assert_relative_eq!(
                p_hat(race.preferred().unwrap()),
                least,
                max_relative = 1e-12
            );
        }
    }
}

#[test]
fn an_example_is_one_trial_unless_bits_are_counted() {
    for (rules, trials, errors) in [(Rules::default(), 1.0, 0.25), (Rules::laird(), 16.0, 4.0)] {
        let mut race = race([0, 1], rules);
        race.step(&[4.0], &16.0).unwrap();
        race.step(&[0.0], &0.0).unwrap();
        let [scored, abstainer] = [0, 1].map(|at| race.field().entries()[at].record());
        assert_eq!((scored.trials(), scored.errors()), (trials, errors));
        assert_eq!(abstainer.trials(), 0.0);
    }
}

#[test]
fn an_impossible_example_is_refused_and_changes_nothing() {
    let mut race = race([0, 1], Rules::default());
    let before = serde_json::to_string(&race).unwrap();
    for divergence in [-0.1, 2.1, f64::NAN] {
        let refusal = race.step(&[1.0, divergence], &2.0);
        assert!(matches!(refusal, Err(Error::Divergence { id: Id(1), .. })));
    }
    for length in [-1.0, f64::INFINITY, f64::NAN] {
        assert!(matches!(race.step(&[0.0], &length), Err(Error::Length(_))));
    }
    assert_eq!(serde_json::to_string(&race).unwrap(), before);
}

#[test]
fn rules_out_of_range_are_refused() {
    for rules in [
        Rules {
            capacity: 1,
            ..Rules::default()
        },
        Rules {
            half_life: Some(f64::NAN),
            ..Rules::default()
        },
        Rules {
            half_life: Some(0.0),
            ..Rules::default()
        },
        Rules::until(share(0.0)),
        Rules::until(share(1.0)),
    ] {
        let refusal = Race::<Coins>::new(Coins::default(), rules);
        assert!(matches!(refusal, Err(Error::Setting { .. })));
    }
}

#[test]
fn a_faultless_hypothesis_is_endorsed_when_the_closed_forms_say() {
    // With r = 0, p̂ < t once (1 − t)ⁿ⁺¹ < δ, and the evidence is (1 − q^(n+1)) / (t (n + 1) qⁿ).
    // A record that has shown no run yet counts 1.25 examples as one trial.
    let evidence = |n: f64| (1.0 - 0.9_f64.powf(n + 1.0)) / (0.1 * (n + 1.0) * 0.9_f64.powf(n));
    let anytime = (1..)
        .find(|&n| evidence(f64::from(n) / 1.25) >= 2.0 / 0.05)
        .unwrap();
    let laird = (1..).find(|&n| 0.9_f64.powi(n + 1) < 0.05).unwrap();
    for (stopping, expected) in [(Stopping::Anytime, anytime), (Stopping::Laird, laird)] {
        let mut race = race(
            [0],
            Rules {
                stopping,
                ..Rules::until(share(0.1))
            },
        );
        let stop = race.run(std::iter::repeat_n(([0.0], 1.0), 1000));
        assert_eq!(stop, Ok(Stop::Endorsed(Id(0))));
        assert_eq!(
            race.endorsed().unwrap().endorsed_at(),
            Some(expected as u64)
        );
    }
}

#[test]
fn a_race_says_when_hypotheses_or_examples_run_out() {
    let always_wrong = || std::iter::repeat_n(([1.0, 1.0], 1.0), 100);
    let mut hopeless = race([0, 1], Rules::until(share(0.1)));
    assert_eq!(hopeless.run(always_wrong()), Ok(Stop::Exhausted));
    assert_eq!(hopeless.predict(&[1.0, 1.0]), Some(1.0));
    assert_eq!(
        race([], Rules::default()).run(always_wrong()),
        Ok(Stop::Exhausted)
    );
    assert_eq!(
        race([0], Rules::default()).run(always_wrong()),
        Ok(Stop::NoExamples)
    );
}

#[test]
fn retention_drops_the_bad_and_keeps_the_close() {
    let laird = Retention::Laird {
        threshold: share(0.4),
        grace: 100,
    };
    let failed = vec![(2, Retirement::Failed)];
    for (retention, gone) in [
        (Retention::Plausible, failed.clone()),
        (laird, failed),
        (Retention::KeepAll, vec![]),
    ] {
        let mut rng = seeded(2);
        let mut race = race(
            0..3,
            Rules {
                retention,
                ..Rules::default()
            },
        );
        race.run((0..1000).map(|_| (toss(&mut rng, [0.1, 0.12, 0.5]), 1.0)))
            .unwrap();
        assert_eq!(race.family().gone, gone);
    }
}

#[test]
fn a_full_field_gives_up_its_worst_and_spares_a_newcomer() {
    let mut race = race(
        0..3,
        Rules {
            capacity: 4,
            ..Rules::default()
        },
    );
    race.step(&[0.0, 1.0, 0.5], &1.0).unwrap();
    race.admit(Candidate::new(3));
    race.admit(Candidate::new(4));
    assert_eq!(race.family().gone, [(1, Retirement::Displaced)]);
}

#[test]
fn a_half_life_halves_the_recent_record_only() {
    let mut race = race(
        [0],
        Rules {
            half_life: Some(10.0),
            ..Rules::default()
        },
    );
    race.step(&[1.0], &1.0).unwrap();
    race.run(std::iter::repeat_n(([0.0], 1.0), 10)).unwrap();
    let entry = race.preferred().unwrap();
    assert_relative_eq!(entry.recent().errors(), 0.5, max_relative = 1e-12);
    assert_eq!(entry.record().errors(), 1.0);
}

#[test]
fn the_observer_hears_of_each_event_once() {
    let mut race = race([0], Rules::until(share(0.2)));
    race.family_mut().waiting.push(1);
    let mut heard = Vec::new();
    for _ in 0..100 {
        let observer = |event: Event<usize>| {
            heard.push(match event {
                Event::Admitted(entry) => ("admitted", entry.id().0),
                Event::Preferred(entry) => ("preferred", entry.id().0),
                Event::Retired(entry, _) => ("retired", entry.id().0),
                Event::Endorsed(entry) => ("endorsed", entry.id().0),
                other => panic!("{other:?}"),
            });
        };
        race.step_observed(&[1.0, 0.0], &1.0, observer).unwrap();
    }
    assert_eq!(
        heard,
        [
            ("admitted", 1),
            ("preferred", 1),
            ("retired", 0),
            ("endorsed", 1)
        ]
    );
}

#[test]
fn threads_do_not_change_the_result() {
    fn final_state<const PARALLEL_FROM: usize>() -> String {
        let coins = Coins::<PARALLEL_FROM> {
            waiting: (0..60).collect(),
            gone: Vec::new(),
        };
        let mut race = Race::new(coins, Rules::default()).unwrap();
        let mut rng = seeded(3);
        let rates: [f64; 60] = std::array::from_fn(|k| k as f64 / 100.0);
        race.run((0..100).map(|_| (toss(&mut rng, rates), 1.0)))
            .unwrap();
        serde_json::to_string(&race).unwrap()
    }
    assert_eq!(final_state::<2>(), final_state::<1000>());
}

/// Hypothesis k says: "a number is flagged if it is at least k".
struct Thresholds;

impl Family for Thresholds {
    type Input = u64;
    type Value = bool;
    type Hypothesis = u64;

    fn nth(&self, index: u64) -> Option<u64> {
        (index < 1000).then_some(index)
    }

    fn predict(&self, k: &u64, number: &u64, _: &[bool]) -> Option<bool> {
        Some(number >= k)
    }
}

#[test]
fn every_one_of_a_thousand_thresholds_gets_its_turn() {
    for (truth, retention) in [
        (30, Retention::Plausible),
        (750, Retention::Plausible),
        (990, Retention::KeepAll),
    ] {
        let rules = Rules {
            retention,
            ..Rules::default()
        };
        let (mut race, mut rng) = (Race::new(Thresholds, rules).unwrap(), seeded(truth));
        // A guest takes a place in the field, but none in the list.
        race.admit(Candidate::new(5000));
        let mut admitted = Vec::from_iter(0..64);
        for _ in 0..20_000 {
            let number = rng.random_range(0..1000);
            let label = (number >= truth) != rng.random_bool(0.05);
            let note = |event: Event<u64>| {
                if let Event::Admitted(entry) = event {
                    admitted.push(*entry.hypothesis());
                }
            };
            race.step_observed(&number, &label, note).unwrap();
        }
        assert_eq!(admitted, Vec::from_iter(0..1000));
        let preferred = *race.preferred().unwrap().hypothesis();
        assert!(preferred.abs_diff(truth) <= 10, "{preferred} for {truth}");
    }
}
