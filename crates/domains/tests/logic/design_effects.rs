//! Columns that are fixed within a person pay by people.

use domains::logic::Table;
use domains::logic::learn::Settings;
use rand::RngExt;

use crate::rows::{Row, fit, labels, seeded, table};

#[test]
fn people_are_not_learned_by_heart_but_what_varies_within_them_is_found() {
    const VISITS: usize = 30;
    let mut rng = seeded(1);
    let (mut rows, mut classes) = (Vec::new(), Vec::new());
    for _ in 0..60 {
        let (mut row, chance) = (Row::random(&mut rng), rng.random_range(0.0..0.8));
        for _ in 0..VISITS {
            row.x[0] = rng.random();
            rows.push(row);
            classes.push(usize::from(
                rng.random_bool(chance + 0.2 * row.x[0].round()),
            ));
        }
    }
    let data: (Table, _) = (table(&rows), labels(classes));
    let fixed: Vec<String> = data
        .0
        .fields()
        .into_iter()
        .skip(1)
        .map(|field| field.name)
        .collect();
    let names_a_fixed_column = |text: &str| fixed.iter().any(|name| text.contains(name));

    let naive = fit(&data, &Settings::default()).model.to_string();
    assert!(names_a_fixed_column(&naive), "{naive}");

    // The correlation of two labels of one person is about 0.8² / 12 / 0.25.
    let effect = 1.0 + (VISITS - 1) as f64 * 0.21;
    let settings = Settings {
        design_effects: fixed.iter().map(|name| (name.clone(), effect)).collect(),
        ..Settings::default()
    };
    let wary = fit(&data, &settings).model.to_string();
    assert!(
        wary.contains("x0") && !names_a_fixed_column(&wary),
        "{wary}"
    );
}
