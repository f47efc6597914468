//! Rules are not seen where there are none, and stated reliabilities hold.

use domains::sequence::{Settings, Watch};
use evidence_math::Probability;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::{answer, answer_to};

#[test]
fn fewer_than_one_random_sequence_in_a_hundred_gets_an_even_chance() {
    let mut rng = StdRng::seed_from_u64(1);
    let mut ruled = 0;
    for run in 0..600 {
        let (length, range) = ([6, 12, 25][run % 3], [2, 3, 10, 100, 100_000][run % 5]);
        let mut total = 0;
        let term = |_| {
            total = total * (run % 2) + rng.random_range(0..range);
            total
        };
        let terms: Vec<usize> = (0..length).map(term).collect();
        let answer = answer(&terms);
        ruled += usize::from(answer.best().is_some_and(|best| best.chance.get() > 0.5));
    }
    assert!(ruled < 6, "{ruled} of 600");
}

#[test]
fn terms_that_fitted_a_rule_are_no_part_of_its_record() {
    // Two seeds and two coefficients use up four of the twelve terms.
    let found = answer_to("4 1 5 6 11 17 28 54 73 118 191 309")
        .found
        .unwrap();
    assert_eq!((found.record.trials(), found.record.errors()), (8.0, 1.0));
}

#[test]
fn small_terms_are_weak_evidence() {
    assert_eq!(answer_to("1 2 1 2 1 2").found, None);
    assert!(answer_to("9041 277 9041 277 9041 277").found.is_some());
}

/// Squares, of which a share are mistyped.
fn squares(typos: f64, rng: &mut StdRng) -> impl Iterator<Item = i64> {
    (1..).map(move |n| n * n + i64::from(rng.random_bool(typos)) * rng.random_range(1..100))
}

#[test]
fn the_stated_reliability_holds() {
    let mut rng = StdRng::seed_from_u64(2);
    let mut stated = |_| answer(&squares(0.1, &mut rng).take(60).collect::<Vec<_>>()).found;
    let stated: Vec<_> = (0..40).filter_map(&mut stated).collect();
    assert!(stated.len() > 30);
    assert!(stated.iter().all(|found| found.reliability.get() <= 0.9));
    assert!(stated.iter().any(|found| found.reliability.get() > 0.6));
}

#[test]
fn the_stated_reliability_holds_where_rules_end() {
    // Multiples of 37 that stop after `end` terms, which has the weight 1 / (end (end + 1)). As
    // much weight again is on those that never stop.
    for seen in 5..=25 {
        let terms: Vec<i64> = (1..=seen).map(|n| 37 * n).collect();
        let found = answer(&terms).found.unwrap();
        let promised = found.reliability.get() * found.horizon.unwrap() as f64;
        let weight = |end: i64| 1.0 / (end * (end + 1)) as f64;
        let too_soon: f64 = (seen..seen + promised.ceil() as i64).map(weight).sum();
        assert!(too_soon / (1.0 + 1.0 / seen as f64) <= 0.05, "{seen}");
        assert!(promised > 0.0 || seen == 5, "{seen}");
    }
}

#[test]
fn two_tests_promise_nothing_however_large_the_terms() {
    let found = answer_to("1000003 2000006 3000009 4000012").found.unwrap();
    assert_eq!(found.reliability, Probability::ZERO);
}

#[test]
fn a_watch_stops_for_a_good_rule_and_seldom_for_one_that_falls_short() {
    let mut rng = StdRng::seed_from_u64(3);
    let mut stops = |typos| {
        let mut watch = Watch::new(Settings::default(), Probability::new(0.9).unwrap()).unwrap();
        let mut terms = squares(typos, &mut rng).take(400);
        terms.any(|term| watch.push(Some(term.into())).unwrap().is_some())
    };
    assert!((0..5).all(|_| stops(0.01)));
    assert!((0..20).filter(|_| stops(0.1)).count() <= 1);
}
