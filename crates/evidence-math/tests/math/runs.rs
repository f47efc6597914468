//! Errors that come in runs: coverage, and the price where they do not.

use evidence_math::{Dispersion, Probability, Record, Risk, Runs};
use rand::{RngExt, SeedableRng, rngs::StdRng};

/// Errors at `rate`, drawn afresh after each row with a chance of one in `run`.
fn sticky(seed: u64, rate: f64, run: f64) -> impl Iterator<Item = bool> {
    let mut rng = StdRng::seed_from_u64(seed);
    let mut wrong = rng.random_bool(rate);
    std::iter::repeat_with(move || {
        if rng.random_bool(1.0 / run) {
            wrong = rng.random_bool(rate);
        }
        wrong
    })
}

/// The first row, of those `from` on, at which the error rate is shown to be below `target`.
fn proven_at(
    errors: impl Iterator<Item = bool>,
    target: f64,
    from: usize,
    counts_runs: bool,
) -> Option<usize> {
    let (mut record, mut runs) = (Record::EMPTY, Runs::default());
    let proves =
        |record: Record| record.proves_below(Probability::new(target).unwrap(), Risk::default());
    errors.enumerate().position(|(row, wrong)| {
        record.observe_miss(wrong);
        runs.observe(wrong.into());
        row >= from
            && proves(record)
            && (!counts_runs || proves(record.discounted(runs.dispersion())))
    })
}

#[test]
fn the_bound_holds_under_runs_once_a_few_can_have_been_seen() {
    for (rate, run) in [
        (0.1, 3.0),
        (0.1, 5.0),
        (0.1, 20.0),
        (0.3, 10.0),
        (0.5, 50.0),
    ] {
        // Until then, more than one series in twenty has had fewer than two runs of errors.
        let from = (5.0 * run / rate) as usize;
        let breaches = |counts_runs| {
            let errors = |seed| sticky(seed, rate, run).take(3000);
            (0..400)
                .filter_map(|seed| proven_at(errors(seed), rate, from, counts_runs))
                .count()
        };
        let (counted, ignored) = (breaches(true), breaches(false));
        println!("rate {rate}, runs of {run}: {counted} of 400, and {ignored} if runs are ignored");
        assert!(counted <= 20 && ignored > 80);
    }
}

#[test]
fn independent_errors_cost_under_half_as_many_more_rows() {
    for (rate, target) in [(0.02, 0.1), (0.05, 0.1), (0.08, 0.1), (0.3, 0.4)] {
        let rows = |counts_runs| {
            let rows =
                (0..100).map(|seed| proven_at(sticky(seed, rate, 1.0), target, 0, counts_runs));
            rows.map(Option::unwrap).sum::<usize>() as f64
        };
        let ratio = rows(true) / rows(false);
        println!("rate {rate}, target {target}: {ratio:.3} times the rows");
        assert!(ratio < 1.5);
    }
}

#[test]
fn the_dispersion_is_near_that_of_the_chain_which_made_the_errors() {
    // A chain that keeps its state with probability ρ has the dispersion (1 + ρ)/(1 − ρ).
    for run in [3.0, 30.0] {
        let mut runs = Runs::default();
        sticky(1, 0.2, run)
            .take(100_000)
            .for_each(|wrong| runs.observe(wrong.into()));
        let ratio = runs.dispersion().get() / (2.0 * run - 1.0);
        println!("runs of {run}: {ratio:.2} times the true dispersion");
        assert!((1.0..2.0).contains(&ratio));
        assert_eq!(runs.mirror().dispersion(), runs.dispersion());
    }
}

#[test]
fn a_series_that_has_not_varied_takes_the_usual_dispersion() {
    let (mut runs, usual) = (Runs::default(), Dispersion::new(16.0).unwrap());
    (0..1000).for_each(|_| runs.observe(0.1));
    assert_eq!(runs.testimony().1, 0.0);
    assert!((runs.dispersion_given(usual).get() - 16.0).abs() < 1e-12);
    assert!(Dispersion::new(0.5).is_err() && Dispersion::new(f64::NAN).is_err());
}
