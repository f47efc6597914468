//! Generated tables.

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::rules::{
    Classes, Column, Description, InMemory, Label, Loss, Outcome, Settings, Table, learn,
};

/// Three numbers from 0 to 1 in hundredths, which are attributes 0 to 2, and two levels below 4.
pub struct Row {
    pub x: [f64; 3],
    pub c: [u32; 2],
}

/// `label` may change the row too, such as by making a value unknown.
pub fn table(rows: usize, seed: u64, label: impl Fn(&mut Row, &mut StdRng) -> Label) -> Table {
    let mut rng = StdRng::seed_from_u64(seed);
    let labelled = (0..rows).map(|_| {
        let mut row = Row {
            x: std::array::from_fn(|_| f64::from(rng.random_range(0..100)) / 100.0),
            c: std::array::from_fn(|_| rng.random_range(0..4)),
        };
        (label(&mut row, &mut rng), row)
    });
    let (labels, rows): (Vec<Label>, Vec<Row>) = labelled.unzip();
    let numbers = (0..3).map(|i| Column::Ordered(rows.iter().map(|row| row.x[i]).collect()));
    let levels = (0..2).map(|i| Column::Nominal(rows.iter().map(|row| row.c[i]).collect()));
    Table::new(numbers.chain(levels).collect(), labels)
}

/// Class 1 with these log odds, and otherwise class 0.
pub fn logistic(log_odds: f64, rng: &mut StdRng) -> Label {
    Label::class(usize::from(
        rng.random_bool(1.0 / (1.0 + (-log_odds).exp())),
    ))
}

pub fn fit(table: &Table, loss: &dyn Loss, settings: &Settings) -> Outcome {
    let space = table.space();
    learn(
        &space,
        &mut InMemory::new(table, &space, loss),
        loss,
        settings,
    )
    .unwrap()
}

/// The probability of each class, for each row of `table`.
pub fn probabilities(description: &Description, table: &Table) -> Vec<Vec<f64>> {
    let classes = match description {
        Description::Scorecard(card) => card.base.len(),
        _ => 2,
    };
    description.predict(&Classes::new(classes), table.columns())
}
