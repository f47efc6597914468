//! Free text, and what a model may name of it.

use domains::logic::learn::{Labels, Settings, learn};
use domains::logic::{Categories, Column, Dataset, Hints, Model, Table, Values};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

fn column(name: &str, texts: impl Iterator<Item = String>) -> Column {
    Column {
        name: name.into(),
        values: Values::Categorical(Categories::from_texts(texts.map(Some))),
    }
}

fn filler(rng: &mut StdRng) -> String {
    Vec::from_iter((0..6).map(|_| format!("w{}", rng.random_range(0..200)))).join(" ")
}

fn model(columns: Vec<Column>, truths: &[bool], hints: &Hints) -> Model {
    let classes = Categories::from_texts(truths.iter().map(|truth| Some(truth.to_string())));
    let table = Table::new(truths.len(), columns).unwrap();
    let rows =
        Dataset::with_hints(table, Labels::new("y".into(), classes).unwrap(), hints).unwrap();
    learn(&rows, &Settings::default()).unwrap().into_model()
}

#[test]
fn a_word_is_named_only_if_many_customers_wrote_it() {
    let mut rng = StdRng::seed_from_u64(1);
    let customers = Vec::from_iter((0..1200).map(|row| row % 60));
    let asks = Vec::from_iter((0..1200).map(|_| rng.random_bool(0.2)));
    let truths = Vec::from_iter((0..1200).map(|row| asks[row] || customers[row] < 4));
    let note = |row: usize| {
        let signature = if customers[row] < 4 { "Okonkwo" } else { "" };
        let wish = if asks[row] { "Refund!" } else { "" };
        format!("{} {wish} {signature}", filler(&mut rng))
    };
    let columns = vec![
        column("note", (0..1200).map(note)),
        column("customer", customers.iter().map(|it| format!("c{it}"))),
    ];
    let hints = Hints {
        group: Some("customer".into()),
        ..Hints::default()
    };
    let text = model(columns, &truths, &hints).to_string();
    assert!(
        text.contains("note has \"refund\"") && !text.contains("okonkwo"),
        "{text}"
    );
}

#[test]
fn phone_numbers_and_messages_that_came_twice_are_not_named() {
    let mut rng = StdRng::seed_from_u64(2);
    let rows = || (0..2000).chain(0..400);
    let truths = Vec::from_iter((0..2000).map(|_| rng.random_bool(0.3)));
    let notes =
        Vec::from_iter((0..2000).map(|row| format!("{} call 555{row:04}", filler(&mut rng))));
    let columns = vec![
        column("note", rows().map(|row| notes[row].clone())),
        column("phone", rows().map(|row| format!("+1-555-{row:04}"))),
    ];
    let hints = Hints {
        independent: true,
        ..Hints::default()
    };
    let model = model(
        columns,
        &Vec::from_iter(rows().map(|row| truths[row])),
        &hints,
    );
    assert!(
        !serde_json::to_string(&model).unwrap().contains("555"),
        "{model}"
    );
}
