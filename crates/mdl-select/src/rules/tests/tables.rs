//! Generated tables.

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::RowSet;
use crate::rules::{
    Column, Conjunction, Description, Feature, InMemory, Label, Loss, Outcome, POINTS_PER_BIT,
    Settings, Table, Values, learn,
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
    let (values, rows) = (table.values(), table.labels().len());
    let cover = |when: &Conjunction| {
        let literals = when.literals().iter();
        literals.fold(RowSet::full(rows), |cover, literal| {
            &cover & &literal.rows(&values)
        })
    };
    match description {
        Description::Segments(_) => unreachable!("the labels are classes"),
        Description::List(list) => {
            let mut all = vec![list.otherwise.clone(); rows];
            for rule in list.rules.iter().rev() {
                cover(&rule.when)
                    .iter()
                    .for_each(|row| all[row].clone_from(&rule.probabilities));
            }
            all
        }
        Description::Scorecard(card) => {
            let mut totals = vec![card.base.clone(); rows];
            for line in &card.lines {
                let mut add = |row: usize, units: f64| {
                    line.points
                        .iter()
                        .for_each(|&(class, points)| totals[row][class] += units * points);
                };
                match line.feature {
                    Feature::When(ref when) => cover(when).iter().for_each(|row| add(row, 1.0)),
                    Feature::RampWithin(..) => unreachable!("the labels are classes"),
                    Feature::Ramp(ramp) => {
                        let Values::Ordered(numbers) = values[ramp.attribute] else {
                            panic!("a ramp reads numbers");
                        };
                        (0..rows).for_each(|row| {
                            add(row, numbers[row].clamp(ramp.low, ramp.high) - ramp.low)
                        });
                    }
                }
            }
            let shares = |totals: Vec<f64>| {
                let odds = totals.iter().map(|total| (total / POINTS_PER_BIT).exp2());
                let (sum, floor) = (odds.clone().sum::<f64>(), card.blend / totals.len() as f64);
                odds.map(|odds| (1.0 - card.blend) * odds / sum + floor)
                    .collect()
            };
            totals.into_iter().map(shares).collect()
        }
    }
}
