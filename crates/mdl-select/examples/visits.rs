//! A loss from outside the crate: counts that follow Poisson's law, over unequal exposures.

use mdl_select::rules::{
    Column, InMemory, Interrupted, Label, Names, RowCost, RowLoss, Settings, Table, learn,
};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use rand_distr::Poisson;

/// A score is the logarithm of a rate.
#[derive(Clone, Debug)]
struct Counts;

impl RowLoss for Counts {
    fn cost(&self, label: Label, score: f64) -> RowCost {
        let mean = f64::from(label.exposure) * score.exp();
        let ln_factorial: f64 = (1..=label.value as u32).map(|k| f64::from(k).ln()).sum();
        RowCost {
            nats: mean - label.value * mean.ln() + ln_factorial,
            slope: mean - label.value,
            curvature: mean,
        }
    }

    fn prediction(&self, score: f64) -> f64 {
        score.exp()
    }
}

/// Smokers see a doctor 4 times a year, and others twice. Each is followed for 1 to 5 years.
fn visits() -> Table {
    let mut rng = StdRng::seed_from_u64(1);
    let habits: Vec<u32> = (0..2000).map(|_| rng.random_range(0..2)).collect();
    let label = |&smokes: &u32| {
        let years = rng.random_range(1.0..5.0);
        let mean = f64::from(years) * f64::from(2 + 2 * smokes);
        Label {
            exposure: years,
            ..Label::new(rng.sample(Poisson::new(mean).expect("the mean is positive")))
        }
    };
    let labels = habits.iter().map(label).collect();
    Table::new(vec![Column::Nominal(habits)], labels)
}

fn main() -> Result<(), Interrupted> {
    let table = visits();
    let space = table.space();
    let rows = &mut InMemory::new(&table, &space, &Counts);
    let description = learn(&space, rows, &Counts, &Settings::default())?.description;
    let names = Names {
        attributes: &[("smokes", &["no", "yes"])],
        scores: &["visits"],
    };
    print!("{}", description.to_text(&Counts, names));

    let rates = description.predict(&Counts, &[Column::Nominal(vec![0, 1])]);
    println!(
        "Visits a year: {:.1}, and {:.1} for smokers.",
        rates[0][0], rates[1][0]
    );
    assert!((rates[0][0] - 2.0).abs() < 0.1 && (rates[1][0] - 4.0).abs() < 0.1);
    Ok(())
}

#[test]
fn a_loss_from_outside_finds_the_rates_that_made_the_counts() -> Result<(), Interrupted> {
    main()
}
