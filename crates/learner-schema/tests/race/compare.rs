//! The comparison of a fixed set of predictors.

use learner_schema::compare::{Comparison, Terms, Tolerance, Verdict};
use learner_schema::{Dependence, Error, Risk};
use rand::RngExt;
use rand::rngs::StdRng;

use crate::coins::{seeded, share};

fn among(count: usize, min_accuracy: Option<f64>) -> Comparison {
    let names = (0..count).map(|column| column.to_string());
    Comparison::new(names, min_accuracy.map(share), Risk::default()).unwrap()
}

fn feed<const N: usize>(
    comparison: &mut Comparison,
    rng: &mut StdRng,
    errors: [f64; N],
    rows: u32,
) {
    for _ in 0..rows {
        comparison
            .observe(&errors.map(|rate| Some(!rng.random_bool(rate))))
            .unwrap();
    }
}

#[test]
fn twenty_predictors_on_the_target_are_seldom_endorsed_ruled_out_or_ranked() {
    let mut claims = [0; 3];
    for seed in 0..100 {
        let mut comparison = among(20, Some(0.9));
        feed(&mut comparison, &mut seeded(seed), [0.1; 20], 1500);
        let board = comparison.leaderboard();
        let all = &board.predictors;
        claims[0] += u32::from(all.iter().any(|one| one.endorsed_at.is_some()));
        claims[1] += u32::from(all.iter().any(|one| one.ruled_out_at.is_some()));
        claims[2] += u32::from(board.duels.iter().any(|duel| duel.better));
    }
    assert!(claims.iter().all(|&runs| runs <= 5), "{claims:?}");
}

#[test]
fn a_good_predictor_among_twenty_is_endorsed_within_a_median_of_200_rows() {
    let mut errors = [0.1; 20];
    errors[13] = 0.02;
    let in_time = |&seed: &u64| {
        let mut comparison = among(20, Some(0.9));
        feed(&mut comparison, &mut seeded(seed), errors, 200);
        comparison.leaderboard().endorsed.as_deref() == Some("13")
    };
    assert!((0..100).filter(in_time).count() > 50);
}

#[test]
fn duels_count_the_rows_where_both_predict_and_one_is_right() {
    let (mut comparison, mut rng) = (among(2, None), seeded(1));
    let (mut wins, mut losses) = (0, 0);
    for _ in 0..1000 {
        let row = [0.9, 0.6].map(|rate| rng.random_bool(0.8).then(|| rng.random_bool(rate)));
        wins += u64::from(row == [Some(true), Some(false)]);
        losses += u64::from(row == [Some(false), Some(true)]);
        comparison.observe(&row).unwrap();
    }
    let duel = &comparison.leaderboard().duels[0];
    assert_eq!((duel.wins, duel.losses, duel.better), (wins, losses, true));
}

#[test]
fn pairing_separates_predictors_whose_bounds_overlap() {
    let terms = Terms {
        dependence: Dependence::Independent,
        ..Terms::default()
    };
    let mut comparison = Comparison::on_terms(["0", "1"], terms).unwrap();
    for row in 0..1000 {
        let shared = row % 5 != 0;
        comparison
            .observe(&[Some(shared && row % 50 != 1), Some(shared)])
            .unwrap();
    }
    let board = comparison.leaderboard();
    assert!(board.predictors[0].span.at_least < board.predictors[1].span.at_most);
    // k straight wins are evidence of (2^(k+1) − 1)/(k + 1), which first reaches 2/δ at k = 8.
    assert_eq!(
        (board.best.as_deref(), board.best_at),
        (Some("1"), Some(352))
    );
    assert!(comparison.is_decided());
}

#[test]
fn the_forecast_of_rows_comes_true_at_a_steady_pace() {
    let mut comparison = among(1, Some(0.9));
    let mut forecast = 0;
    for row in 1..=5000 {
        match row % 3 {
            0 => comparison.skip(),
            1 => drop(comparison.observe(&[None])),
            _ => drop(comparison.observe(&[Some(row % 60 != 2)])),
        }
        if row == 120 {
            forecast = row + comparison.leaderboard().rows_needed.unwrap();
        }
    }
    let endorsed_at = comparison.leaderboard().endorsed_at.unwrap();
    assert!(
        endorsed_at.abs_diff(forecast) < forecast / 5,
        "{endorsed_at} {forecast}"
    );
    assert_eq!(endorsed_at % 3, 2);
}

#[test]
fn an_endorsement_is_withdrawn_when_accuracy_falls_although_the_average_is_still_good() {
    let (mut comparison, mut rng) = (among(1, Some(0.9)), seeded(1));
    feed(&mut comparison, &mut rng, [0.02], 5000);
    assert!(comparison.is_decided());
    feed(&mut comparison, &mut rng, [0.4], 200);
    let board = comparison.leaderboard();
    let only = &board.predictors[0];
    assert!(only.span.accuracy > Some(0.9));
    assert_eq!((&board.endorsed, only.verdict), (&None, Verdict::Reversed));
    assert!(only.decline.unwrap().began_at.abs_diff(5000) < 100);
}

#[test]
fn a_leader_that_has_fallen_below_a_rival_is_not_called_the_best() {
    let (mut comparison, mut rng) = (among(2, None), seeded(1));
    feed(&mut comparison, &mut rng, [0.02, 0.1], 5000);
    assert_eq!(comparison.leaderboard().best.as_deref(), Some("0"));
    feed(&mut comparison, &mut rng, [0.4, 0.1], 200);
    let board = comparison.leaderboard();
    assert_eq!((board.leader.as_deref(), board.best), (Some("0"), None));
}

#[test]
fn the_course_is_short_and_ends_at_the_leaderboard() {
    let mut comparison = among(2, None);
    feed(&mut comparison, &mut seeded(1), [0.3, 0.1], 50_000);
    let course = comparison.course("1").unwrap();
    assert!((100..400).contains(&course.len()));
    let last = course.last().unwrap();
    assert_eq!(last.row, 50_000);
    assert_eq!(last.span, comparison.leaderboard().predictors[0].span);
}

#[test]
fn no_rows_give_no_claims() {
    let board = among(3, Some(0.5)).leaderboard();
    assert_eq!(
        (board.leader, board.endorsed, board.rows_needed),
        (None, None, None)
    );
    let span = board.predictors[0].span;
    assert_eq!(
        (span.accuracy, span.at_least, span.at_most),
        (None, 0.0, 1.0)
    );
}

#[test]
fn bad_arguments_are_refused() {
    let new = |names: &[&str], accuracy| {
        Comparison::new(
            names.iter().copied(),
            Some(share(accuracy)),
            Risk::default(),
        )
        .err()
    };
    assert_eq!(new(&["a", "a"], 0.9), Some(Error::SameName("a".into())));
    for refusal in [new(&[], 0.9), new(&["a"], 1.0), new(&["a"], 0.0)] {
        assert!(matches!(refusal, Some(Error::Setting { .. })));
    }
    let expected = Error::RowLength {
        found: 1,
        expected: 2,
    };
    assert_eq!(among(2, None).observe(&[None]), Err(expected));
    assert!(Tolerance::absolute(f64::NAN).is_err() && Tolerance::relative(-1.0).is_err());
}

#[test]
fn a_tolerance_includes_its_limit_as_written_in_decimals() {
    let tenth = Tolerance::absolute(0.1).unwrap();
    for tenths in -2000..2000 {
        let [truth, near] = [tenths, tenths + 1].map(|tenths| f64::from(tenths) / 10.0);
        assert!(tenth.admits(truth, near) && tenth.admits(near, truth));
        assert!(!tenth.admits(truth, near + 1e-9));
    }
    let five_percent = Tolerance::relative(0.05).unwrap();
    assert!(five_percent.admits(-200.0, -210.0) && !five_percent.admits(200.0, 211.0));
    assert!(!five_percent.admits(f64::INFINITY, 1.0));
    assert!(!Tolerance::default().admits(1.0, 1.0_f64.next_up()));
}
