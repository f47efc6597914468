//! The bound for a bounded mean.

use evidence_math::{Interval, Moments, Risk, trials_until};
use rand::{RngExt, SeedableRng, rngs::StdRng};

fn moments(values: impl IntoIterator<Item = f64>) -> Moments {
    let mut moments = Moments::default();
    values.into_iter().for_each(|x| moments.observe(x).unwrap());
    moments
}

#[test]
fn a_true_mean_is_seldom_refuted_however_often_it_is_tested() {
    type Draw = fn(f64) -> f64;
    let sources: [(Draw, f64); 4] = [
        (|u| u, 0.5),
        (|u| u.powi(9), 0.1),
        (|u| f64::from(u < 0.3), 0.3),
        (|u| if u < 0.02 { 0.0 } else { 0.9 }, 0.882),
    ];
    for (draw, truth) in sources {
        let mut refuted = [0; 2];
        for seed in 0..300 {
            let (mut rng, mut values, mut sides) =
                (StdRng::seed_from_u64(seed), Moments::default(), [false; 2]);
            for _ in 0..500 {
                values.observe(draw(rng.random())).unwrap();
                let mean = values.within(Interval::UNIT);
                sides[0] |= mean.proves_above(truth, Risk::default());
                sides[1] |= mean.proves_below(truth, Risk::default());
            }
            refuted = [0, 1].map(|side| refuted[side] + u32::from(sides[side]));
        }
        println!("mean {truth}: refuted from below and above in {refuted:?} of 300");
        assert!(refuted.iter().all(|&runs| runs <= 15));
    }
}

#[test]
fn the_evidence_is_a_close_floor_under_the_wealth_of_the_bets() {
    let mut rng = StdRng::seed_from_u64(1);
    let values: Vec<f64> = (0..400).map(|_| rng.random_range(0.3..0.8)).collect();
    let mean = moments(values.iter().copied()).within(Interval::UNIT);
    for level in [0.5, 0.53, 0.55, 0.6] {
        let wealth = (0..32).map(|k| {
            let share = if k == 0 {
                0.95
            } else {
                0.7 * 0.6_f64.powi(k - 1)
            };
            let gains = values.iter().map(|x| 1.0 + share * (x / level - 1.0));
            3.0 / f64::from((k + 3) * (k + 4)) * gains.product::<f64>()
        });
        let lost = wealth.sum::<f64>().log2() - mean.evidence_above(level).get();
        assert!((0.0..12.0).contains(&lost), "{level}: {lost}");
    }
}

#[test]
fn the_bounds_are_tighter_where_the_values_vary_less_and_move_with_their_range() {
    let width = |spread: f64, shift: f64| {
        let values = moments((0..2000).map(|i| shift + 0.5 + spread * f64::from(i % 2 * 2 - 1)));
        let mean = values.within(Interval::new(shift, shift + 1.0).unwrap());
        let (low, high) = (
            mean.anytime_lower(Risk::default()),
            mean.anytime_upper(Risk::default()),
        );
        assert!(low < shift + 0.5 && shift + 0.5 < high);
        high - low
    };
    assert!(width(0.05, 0.0) < width(0.5, 0.0) / 8.0);
    assert!((width(0.05, 1e6) - width(0.05, 0.0)).abs() < 1e-8);
}

#[test]
fn the_planned_number_of_values_is_what_it_takes() {
    let after = |count| moments((0..count).map(|i| [0.2, 0.9][i % 2])).within(Interval::UNIT);
    let enough =
        |more: f64| (after(20).projected(1.0 + more / 20.0)).proves_above(0.5, Risk::default());
    let total = 20 + trials_until(20.0, enough).unwrap() as usize;
    assert!(after(total.next_multiple_of(2)).proves_above(0.5, Risk::default()));
    assert!(!after(total / 2 * 2 - 2).proves_above(0.5, Risk::default()));
}

#[test]
fn no_values_give_the_whole_range_and_bad_values_are_refused() {
    let mut values = Moments::default();
    assert!(values.observe(f64::NAN).is_err() && values.observe(1e61).is_err());
    let mean = values.within(Interval::new(2.0, 5.0).unwrap());
    let risk = Risk::default();
    assert_eq!(
        (mean.anytime_lower(risk), mean.anytime_upper(risk)),
        (2.0, 5.0)
    );
    assert!(Interval::new(1.0, 0.0).is_err());
}
