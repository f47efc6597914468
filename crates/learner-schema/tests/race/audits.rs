//! A promised share of hits, in seeded simulations.

use learner_schema::{Audit, Dependence, Finding, Groups, Risk};
use rand::RngExt;

use crate::coins::{seeded, share};
use crate::runs::sticky;

fn audit(promised: f64, dependence: Dependence) -> Audit {
    Audit::new(share(promised), dependence, Risk::default())
}

/// Whether the promise is found broken at any of many looks.
fn is_ever_broken(audit: &mut Audit, hits: impl Iterator<Item = bool>) -> bool {
    (1..).zip(hits).any(|(row, is_hit)| {
        audit.observe(row, is_hit, None);
        row % 10 == 0 && audit.breach().is_some()
    })
}

#[test]
fn a_share_that_is_exactly_as_promised_is_seldom_called_broken() {
    for run in [1.0, 5.0] {
        let is_broken = |&seed: &u64| {
            let hits = sticky::<1>(seed, 0.1, run).map(|[error]| error == 0.0);
            // A run that begins at the first row cannot be told from a model that always errs.
            is_ever_broken(
                &mut audit(0.9, Dependence::Runs),
                hits.skip_while(|&hit| run > 1.0 && !hit).take(3000),
            )
        };
        let broken = (0..200).filter(is_broken).count();
        println!("runs of {run}: broken in {broken} of 200");
        assert!(broken <= 10);
    }
}

#[test]
fn a_fall_from_90_to_75_percent_is_found_within_2000_rows_however_late_it_comes() {
    for steady in [0, 5000] {
        let mut delays = Vec::new();
        for seed in 0..60 {
            let (mut audit, mut rng) = (audit(0.87, Dependence::Runs), seeded(seed));
            for row in 1..=steady + 2000 {
                audit.observe(
                    row,
                    rng.random_bool(if row <= steady { 0.9 } else { 0.75 }),
                    None,
                );
            }
            delays.extend(audit.breach().map(|breach| {
                (
                    breach.detected_at - steady,
                    breach.began_at.abs_diff(steady),
                )
            }));
        }
        delays.sort_unstable();
        println!(
            "after {steady} rows: {} of 60, the median in {} rows",
            delays.len(),
            delays[30].0
        );
        assert!(delays.len() >= 57);
        assert!(delays.iter().filter(|(_, off_by)| *off_by < 200).count() >= 54);
    }
}

#[test]
fn a_few_unlucky_groups_do_not_break_a_promise_but_many_do() {
    let finding = |seed, groups: usize, accuracy| {
        let (mut audit, mut rng, mut numbers) = (
            audit(0.8, Dependence::Groups),
            seeded(seed),
            Groups::default(),
        );
        let is_right: Vec<_> = (0..groups).map(|_| rng.random_bool(accuracy)).collect();
        for row in 1..=2000 {
            let group = rng.random_range(0..groups);
            audit.observe(row, is_right[group], Some(numbers.of(Some(group))));
        }
        audit.finding()
    };
    assert!(
        (0..60)
            .filter(|&seed| finding(seed, 10, 0.8) != Finding::Undecided)
            .count()
            <= 3
    );
    assert_eq!(finding(1, 400, 0.6), Finding::Broken);
}

#[test]
fn a_lapse_that_later_rows_have_made_up_for_no_longer_counts() {
    let mut audit = audit(0.8, Dependence::Independent);
    (1..=1100).for_each(|row| audit.observe(row, row <= 1000 && row % 20 != 0, None));
    assert_eq!(audit.finding(), Finding::Broken);
    (1101..=3000).for_each(|row| audit.observe(row, row % 20 != 0, None));
    assert_eq!(audit.finding(), Finding::Holds);
}

/// Errors of a mean size of 1 and a `memory`, as parts of hits, where a mean of 1.05 is promised.
/// They are shifted by what `drift` gives for each row.
fn audit_of_errors(seed: u64, memory: f64, rows: u64, drift: impl Fn(f64) -> f64) -> Finding {
    let (mut audit, mut rng) = (audit(1.0 - 1.05 / 8.0, Dependence::Runs), seeded(seed));
    let mut normal = || (0..12).map(|_| rng.random::<f64>()).sum::<f64>() - 6.0;
    let mut error = normal();
    for row in 1..=rows {
        error = memory * error + (1.0 - memory * memory).sqrt() * normal();
        let size = (error + drift(row as f64 / rows as f64)).abs() / 0.798;
        audit.observe(row, share(1.0 - (size / 8.0).min(1.0)), None);
    }
    audit.finding()
}

#[test]
fn errors_that_wander_are_seldom_taken_for_a_fall_but_a_step_and_a_steady_rise_are() {
    let broken = |memory, rows, drift: fn(f64) -> f64| {
        let is_broken = |&seed: &u64| audit_of_errors(seed, memory, rows, drift) == Finding::Broken;
        (0..200).filter(is_broken).count()
    };
    let steady =
        [(0.8, 720), (0.97, 720), (0.99, 2000)].map(|(memory, rows)| broken(memory, rows, |_| 0.0));
    let step = broken(0.5, 720, |time| if time > 0.9 { 3.0 } else { 0.0 });
    let rise = broken(0.5, 720, |time| 4.0 * time);
    println!("of 200: {steady:?} steady ones, {step} steps and {rise} rises are broken");
    assert!(steady.iter().all(|&broken| broken <= 5) && step >= 175 && rise >= 190);
}
