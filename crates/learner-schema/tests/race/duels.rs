//! The head-to-head preference.

use learner_schema::{Id, Preference, Retirement, Risk, Rules};

use crate::coins::{leader, race, seeded, toss};

fn head_to_head() -> Rules {
    Rules {
        preference: Preference::HeadToHead {
            risk: Risk::default(),
        },
        ..Rules::default()
    }
}

#[test]
fn seven_straight_wins_take_a_nimble_lead_however_many_errors_are_shared() {
    let risk = Risk::default();
    let rules = Rules {
        preference: Preference::Nimble { risk },
        ..Rules::default()
    };
    let mut race = race([0, 1], rules);
    // After w wins the evidence is (2^(w+1) − 1) / (w + 1): 18 at six, and 32 at seven.
    for wins in 1..=7 {
        assert_eq!(leader(&race), 0, "before win {wins}");
        for errors in [[1.0, 1.0], [0.0, 0.0], [1.0, 0.0]] {
            race.step(&errors, &1.0).unwrap();
        }
    }
    assert_eq!(
        (leader(&race), &race.family().gone[..]),
        (1, &[(0, Retirement::Failed)][..])
    );
}

#[test]
fn luck_takes_the_lead_from_an_equal_in_at_most_one_race_in_twenty() {
    let overtaken = (0..400).filter(|&seed| {
        let (mut race, mut rng) = (race([0, 1], head_to_head()), seeded(seed));
        (0..500).any(|_| {
            race.step(&toss(&mut rng, [0.3, 0.3]), &1.0).unwrap();
            leader(&race) == 1
        })
    });
    assert!(overtaken.count() <= 20);
}

#[test]
fn a_newer_hypothesis_that_keeps_level_takes_over_only_if_it_is_simpler() {
    for (newcomer, winner) in [(0, 0), (2, 1)] {
        let mut race = race([1], head_to_head());
        race.run(vec![([0.0; 3], 1.0); 100]).unwrap();
        race.family_mut().waiting.push(newcomer);
        race.run(vec![([0.0; 3], 1.0); 90]).unwrap();
        assert_eq!(leader(&race), 1);
        race.run(vec![([0.0; 3], 1.0); 20]).unwrap();
        assert_eq!(leader(&race), winner);
    }
}

#[test]
fn the_lead_can_be_handed_to_any_active_hypothesis() {
    let mut race = race([0, 1], head_to_head());
    assert!(race.prefer(Id(1)) && !race.prefer(Id(2)));
    race.step(&[0.0, 1.0], &1.0).unwrap();
    assert_eq!(leader(&race), 1);
}
