//! Columns that are fixed within a person pay by people.

use domains::logic::learn::{Settings, learn};
use domains::logic::{Dataset, Hints, Table};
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

    let hints = Hints {
        independent: true,
        ..Hints::default()
    };
    let unrelated = Dataset::with_hints(data.0.clone(), data.1.clone(), &hints).unwrap();
    let naive = learn(&unrelated, &Settings::default())
        .unwrap()
        .model()
        .to_string();
    assert!(names_a_fixed_column(&naive), "{naive}");

    let wary = fit(&data, &Settings::default()).model.to_string();
    assert!(
        wary.contains("x0") && !names_a_fixed_column(&wary),
        "{wary}"
    );
}
