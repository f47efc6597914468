//! Generated rows.

use domains::logic::learn::{Labels, Learned, Settings, learn};
use domains::logic::{Categories, Column, Dataset, Model, Table, Values};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

/// Six numbers from 0 to 1, called `x0` to `x5`, and four letters from a to d, `c0` to `c3`.
#[derive(Clone, Copy)]
pub struct Row {
    pub x: [f64; 6],
    pub c: [&'static str; 4],
}

pub type Concept = fn(&Row) -> usize;

/// Seven conditions.
pub const PLANTED: Concept = |Row { x, c }| {
    usize::from(
        x[0] > 0.5 && c[0] == "a"
            || x[1] <= 0.4 && x[2] > 0.3 && x[3] > 0.5
            || c[1] == "b" && c[2] == "c",
    )
};

pub fn seeded(seed: u64) -> StdRng {
    StdRng::seed_from_u64(seed)
}

impl Row {
    pub fn random(rng: &mut StdRng) -> Self {
        Self {
            x: std::array::from_fn(|_| f64::from(rng.random_range(0..1000)) / 1000.0),
            c: std::array::from_fn(|_| ["a", "b", "c", "d"][rng.random_range(0..4)]),
        }
    }
}

pub fn table(rows: &[Row]) -> Table {
    let numbers = (0..6).map(|i| Column {
        name: format!("x{i}"),
        values: Values::Numeric(rows.iter().map(|row| row.x[i]).collect()),
    });
    let letters = (0..4).map(|i| Column {
        name: format!("c{i}"),
        values: Values::Categorical(Categories::from_texts(
            rows.iter().map(|row| Some(row.c[i])),
        )),
    });
    Table::new(rows.len(), numbers.chain(letters).collect()).unwrap()
}

pub fn labels(classes: impl IntoIterator<Item = usize>) -> Labels {
    let texts = classes.into_iter().map(|class| Some(class.to_string()));
    Labels::new("y".into(), Categories::from_texts(texts)).unwrap()
}

/// In a share `noise` of the rows, classes 0 and 1 are swapped.
pub fn sample(concept: Concept, rows: usize, noise: f64, seed: u64) -> (Table, Labels) {
    let mut rng = seeded(seed);
    let rows: Vec<Row> = (0..rows).map(|_| Row::random(&mut rng)).collect();
    let label = |row| match concept(row) {
        class @ (0 | 1) => class ^ usize::from(rng.random_bool(noise)),
        class => class,
    };
    (table(&rows), labels(rows.iter().map(label)))
}

pub fn fit((table, labels): &(Table, Labels), settings: &Settings) -> Learned {
    let rows = Dataset::new(table.clone(), labels.clone()).unwrap();
    learn(&rows, settings).unwrap().learned().clone()
}

/// On new rows with no wrong label.
pub fn accuracy(model: &Model, concept: Concept) -> f64 {
    let (table, truth) = sample(concept, 5000, 0.0, 999);
    let said = model.predict(&table).unwrap().classes;
    let names = truth.classes();
    let is_right =
        |&(&said, &truth): &(&u32, &u32)| model.classes()[said as usize] == names[truth as usize];
    said.iter().zip(truth.codes()).filter(is_right).count() as f64 / 5000.0
}

/// A column of numbers.
pub fn numbers(name: &str, numbers: impl IntoIterator<Item = f64>) -> Column {
    Column {
        name: name.into(),
        values: Values::Numeric(numbers.into_iter().collect()),
    }
}

pub fn dataset(columns: Vec<Column>, classes: Vec<usize>) -> Dataset {
    Dataset::new(Table::new(classes.len(), columns).unwrap(), labels(classes)).unwrap()
}
