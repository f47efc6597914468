//! Errors that come in runs, in seeded simulations.

use learner_schema::{Event, Preference, Retention, Risk, Rules, Stop};
use rand::RngExt;

use crate::coins::{leader, race, seeded, share};

/// Errors at `rate` for each of N hypotheses, each drawn afresh with a chance of one in `run`.
pub fn sticky<const N: usize>(seed: u64, rate: f64, run: f64) -> impl Iterator<Item = [f64; N]> {
    let mut rng = seeded(seed);
    let mut errors = [0.0; N].map(|_| f64::from(rng.random_bool(rate)));
    std::iter::repeat_with(move || {
        for error in &mut errors {
            if rng.random_bool(1.0 / run) {
                *error = rng.random_bool(rate).into();
            }
        }
        errors
    })
}

#[test]
fn hypotheses_on_the_target_are_seldom_endorsed_although_they_err_in_runs() {
    let rules = Rules {
        retention: Retention::KeepAll,
        ..Rules::until(share(0.1))
    };
    for run in [3.0, 10.0] {
        let endorses = |&seed: &u64| {
            let examples = sticky::<8>(seed, 0.1, run)
                .take(1000)
                .map(|errors| (errors, 1.0));
            matches!(race(0..8, rules).run(examples), Ok(Stop::Endorsed(_)))
        };
        let endorsed = (0..100).filter(endorses).count();
        println!("runs of {run}: {endorsed} of 100");
        assert!(endorsed <= 5);
    }
}

#[test]
fn runs_of_luck_seldom_take_the_lead_from_an_equal() {
    let risk = Risk::default();
    let rules = Rules {
        preference: Preference::HeadToHead { risk },
        retention: Retention::KeepAll,
        ..Rules::default()
    };
    let overtakes = |&seed: &u64| {
        let mut race = race([0, 1], rules);
        // A run that begins at the first example cannot be told from a hypothesis that always errs.
        let errors = sticky::<2>(seed, 0.15, 20.0).skip_while(|errors| errors[0] > 0.0);
        errors
            .take(1500)
            .any(|errors| race.step(&errors, &1.0).is_ok() && leader(&race) == 1)
    };
    let overtaken = (0..100).filter(overtakes).count();
    println!("overtaken in {overtaken} of 100");
    assert!(overtaken <= 5);
}

#[test]
fn runs_are_seldom_taken_for_changes_and_a_change_is_still_found_among_them() {
    let rules = Rules {
        detect_change: true,
        ..Rules::default()
    };
    let (mut alarms, mut found) = (0, 0);
    for seed in 0..60 {
        let mut race = race([0], rules);
        let steady = sticky::<1>(seed, 0.15, 10.0).take(4000);
        for errors in steady.chain(sticky(!seed, 0.7, 10.0).take(3000)) {
            let observer = |event: Event<usize>| match event {
                Event::Changed(change) if change.detected_at <= 4000 => alarms += 1,
                Event::Changed(_) => found += 1,
                _ => {}
            };
            race.step_observed(&errors, &1.0, observer).unwrap();
        }
    }
    println!("{alarms} false alarms, and {found} changes found, in 60");
    assert!(alarms <= 3 && found >= 48);
}
