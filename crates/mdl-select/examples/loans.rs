//! Learns a scorecard from rows in memory, and prints it.

use mdl_select::rules::{
    Classes, Column, InMemory, Interrupted, Label, Names, Settings, Table, learn,
};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

const NAMES: Names<'_> = Names {
    attributes: &[
        ("income", &[]),
        ("age", &[]),
        ("home", &["own", "rent", "parents"]),
    ],
    scores: &["good", "bad"],
};

/// Loans that go bad more often with a low income and a rented home. Age plays no part.
fn loans() -> Table {
    let mut rng = StdRng::seed_from_u64(1);
    let (mut incomes, mut ages, mut homes, mut labels) = (vec![], vec![], vec![], vec![]);
    for _ in 0..5000 {
        let (income, home) = (f64::from(rng.random_range(50..300)), rng.random_range(0..3));
        let log_odds = 1.0 - income / 70.0 + f64::from(home == 1);
        labels.push(Label::class(usize::from(
            rng.random_bool(1.0 / (1.0 + (-log_odds).exp())),
        )));
        incomes.push(income);
        ages.push(f64::from(rng.random_range(18..70)));
        homes.push(home);
    }
    Table::new(
        vec![
            Column::Ordered(incomes),
            Column::Ordered(ages),
            Column::Nominal(homes),
        ],
        labels,
    )
}

fn main() -> Result<(), Interrupted> {
    let (table, loss) = (loans(), Classes::new(2));
    let space = table.space();
    let outcome = learn(
        &space,
        &mut InMemory::new(&table, &space, &loss),
        &loss,
        &Settings::default(),
    )?;
    println!(
        "Q is {:.0} bits, against {:.0} with no rule.",
        outcome.length.total(),
        outcome.no_rule_bits
    );
    print!("{}", outcome.description.to_text(&loss, NAMES));
    Ok(())
}
