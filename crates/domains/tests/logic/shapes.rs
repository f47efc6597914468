//! Small formulas, and tables with many classes, categories or columns.

use std::ops::ControlFlow;

use domains::logic::learn::{Form, Labels, Settings, learn};
use domains::logic::partitions::{self, Answer, Partition, Request};
use domains::logic::{Categories, Column, Dataset, Hints, Model, Table, Values, learn_watched};
use evidence_math::Risk;
use rand::RngExt;

use crate::rows::{Concept, PLANTED, Row, accuracy, fit, labels, numbers, sample, seeded};

fn capped(cap: usize) -> Settings {
    Settings {
        form: Form::Formula,
        max_conditions: Some(cap),
        ..Settings::default()
    }
}

fn texts(name: &str, codes: &[usize]) -> Column {
    let texts = codes.iter().map(|code| Some(format!("t{code}")));
    Column {
        name: name.into(),
        values: Values::Categorical(Categories::from_texts(texts)),
    }
}

fn noise(rows: usize, seed: u64) -> Column {
    let mut rng = seeded(seed);
    numbers(&format!("noise{seed}"), (0..rows).map(|_| rng.random()))
}

fn draws(rows: usize, options: usize, seed: u64) -> Vec<usize> {
    let mut rng = seeded(seed);
    (0..rows).map(|_| rng.random_range(0..options)).collect()
}

fn rows(columns: Vec<Column>, classes: &[usize]) -> (Table, Labels) {
    let texts = classes.iter().map(|class| Some(format!("c{class}")));
    let labels = Labels::new("y".into(), Categories::from_texts(texts)).unwrap();
    (Table::new(classes.len(), columns).unwrap(), labels)
}

fn share_right(model: &Model, (table, truth): &(Table, Labels)) -> f64 {
    let said = model.bind(table).unwrap().classes();
    let is_right = |&(&said, &code): &(&u32, &u32)| {
        model.classes()[said as usize] == truth.classes()[code as usize]
    };
    said.iter().zip(truth.codes()).filter(is_right).count() as f64 / said.len() as f64
}

/// What is learned from the same rows in three partitions.
fn from_partitions((table, labels): &(Table, Labels), settings: &Settings) -> Model {
    let build = |number: usize| {
        let end = |number: usize| (table.rows() * number / 3) as u32;
        let own: Vec<u32> = (end(number)..end(number + 1)).collect();
        let class = |&row: &u32| Some(&labels.classes()[labels.codes()[row as usize] as usize]);
        let labels = Labels::new("y".into(), Categories::from_texts(own.iter().map(class)));
        Partition::new(number, table.take(&own), labels.unwrap()).unwrap()
    };
    let mut parts = [0, 1, 2].map(build);
    let mut ask = |request: &Request| {
        let answers = parts.iter_mut().map(|part| part.answer(request));
        let merged = answers.reduce(|all, later| Answer::merge(all?, later?));
        Ok(merged.unwrap().unwrap().digest(request).unwrap())
    };
    let learned = partitions::learn(&mut ask, &Hints::default(), settings, Risk::default());
    learned.unwrap().0
}

#[test]
fn a_nested_concept_is_found_within_as_many_conditions_as_it_has() {
    let nested: Concept =
        |Row { x, c }| usize::from(x[0] > 0.3 && (x[1] > 0.7 || c[0] == "a" || x[2] > 0.8));
    let rows = sample(nested, 3000, 0.1, 1);
    let model = fit(&rows, &capped(4)).model;
    assert_eq!(model.conditions(), 4, "{model}");
    assert!(accuracy(&model, nested) > 0.98, "{model}");
    assert_eq!(from_partitions(&rows, &capped(4)), model);
}

#[test]
fn a_small_formula_spends_its_conditions_on_the_common_classes() {
    // Class 3 is rare and easy, and would take both conditions.
    let four: Concept = |Row { x, c }| match () {
        () if c[0] == "a" && c[1] == "a" => 3,
        () if x[0] > 0.7 => 2,
        () => usize::from(x[1] > 0.5),
    };
    let model = fit(&sample(four, 2000, 0.0, 2), &capped(2)).model;
    assert!(accuracy(&model, four) > 0.92, "{model}");
}

#[test]
fn a_roomy_cap_is_not_filled_with_noise() {
    for rows in [3000, 15_000] {
        let model = fit(&sample(PLANTED, rows, 0.1, 3), &capped(20)).model;
        assert_eq!(model.conditions(), 7, "{model}");
        assert!(accuracy(&model, PLANTED) > 0.985, "{model}");
    }
}

#[test]
fn a_category_that_decides_among_many_classes_gets_one_rule_for_each() {
    let class = draws(4000, 200, 4);
    let rows = rows(vec![noise(4000, 1), texts("product", &class)], &class);
    let model = fit(&rows, &Settings::default()).model;
    assert_eq!((model.conditions(), share_right(&model, &rows)), (199, 1.0));
    assert_eq!(from_partitions(&rows, &Settings::default()), model);
    for cap in [8, 50] {
        let settings = Settings {
            max_conditions: Some(cap),
            ..Settings::default()
        };
        assert!((1..=cap).contains(&fit(&rows, &settings).model.conditions()));
    }
}

#[test]
fn a_hundred_intervals_take_one_threshold_each() {
    let [train, test] = [5, 6].map(|seed| {
        let place = draws(2000, 100_000, seed);
        let class: Vec<usize> = place.iter().map(|place| place / 1000).collect();
        let x = numbers("x", place.iter().map(|&place| place as f64 / 1000.0));
        rows(vec![noise(2000, 1), x], &class)
    });
    let model = fit(&train, &Settings::default()).model;
    assert_eq!(model.conditions(), 99);
    assert!(share_right(&model, &test) > 0.97);
}

#[test]
fn many_classes_that_nothing_tells_apart_get_no_rule() {
    let columns = vec![
        noise(3000, 1),
        noise(3000, 2),
        texts("shop", &draws(3000, 40, 7)),
    ];
    let rows = rows(columns, &draws(3000, 300, 8));
    assert_eq!(fit(&rows, &Settings::default()).model.rules(), 0);
}

#[test]
fn thousands_of_categories_are_looked_up_beside_another_column() {
    let class_of = draws(3000, 2, 9);
    let [train, test] = [(10, 30_000, 0.03), (12, 3000, 0.0)].map(|(seed, count, wrong)| {
        let (zip, age, mut rng) = (
            draws(count, 3000, seed),
            draws(count, 100, seed + 1),
            seeded(0),
        );
        let class = |row: usize| {
            usize::from((class_of[zip[row]] == 1 && age[row] >= 10) != rng.random_bool(wrong))
        };
        let classes: Vec<usize> = (0..count).map(class).collect();
        let age = numbers("age", age.iter().map(|&age| age as f64));
        rows(vec![texts("zip", &zip), age], &classes)
    });
    let model = fit(&train, &Settings::default()).model;
    // The codes alone get 95%.
    assert!(share_right(&model, &test) > 0.98);
    assert!(model.conditions() < 1600, "{}", model.conditions());
    assert_eq!(from_partitions(&train, &Settings::default()), model);
    assert_eq!(fit(&train, &Settings::default()).crowded, []);
}

#[test]
fn a_column_with_more_categories_than_rules_can_name_is_pointed_out() {
    let shop: Vec<usize> = (0..4200).map(|row| row / 2).collect();
    let (table, labels) = rows(vec![texts("shop", &shop)], &draws(4200, 2, 1));
    let hints = Hints {
        independent: true,
        ..Hints::default()
    };
    let rows = Dataset::with_hints(table, labels, &hints).unwrap();
    let notes = learn(&rows, &capped(2))
        .unwrap()
        .findings(None)
        .unwrap()
        .notes();
    assert!(
        notes[0]
            .text
            .starts_with("Rules name only the 1,984 commonest categories of shop")
    );
}

#[test]
fn a_short_rule_on_regions_is_preferred_to_a_lookup_of_their_towns() {
    let town = draws(6000, 300, 14);
    let region: Vec<usize> = town.iter().map(|town| town % 6).collect();
    let class: Vec<usize> = region
        .iter()
        .map(|&region| usize::from(region < 2))
        .collect();
    let rows = rows(vec![texts("town", &town), texts("region", &region)], &class);
    let model = fit(&rows, &Settings::default()).model;
    assert_eq!((model.conditions(), share_right(&model, &rows)), (2, 1.0));
}

#[test]
fn two_columns_are_found_among_thousands_and_none_where_none_matters() {
    let columns: Vec<Column> = (0..1500).map(|seed| noise(150, seed)).collect();
    let above = |column: usize, row: usize| matches!(&columns[column].values, Values::Numeric(x) if x[row] > 0.3);
    let class: Vec<usize> = (0..150)
        .map(|row| usize::from(above(700, row) && above(1499, row)))
        .collect();
    let model = fit(&rows(columns.clone(), &class), &Settings::default()).model;
    assert_eq!(model.used_columns(), [700, 1499], "{model}");
    let unrelated = rows(columns, &draws(150, 2, 2000));
    assert_eq!(fit(&unrelated, &Settings::default()).model.rules(), 0);
}

#[test]
fn a_tree_can_be_stopped_before_it_has_a_result() {
    let class = draws(4000, 200, 15);
    let table = Table::new(4000, vec![noise(4000, 1)]).unwrap();
    let rows = Dataset::new(table, labels(class)).unwrap();
    assert!(learn(&rows, &Settings::default()).is_ok());
    assert!(learn_watched(&rows, &Settings::default(), &|_| ControlFlow::Break(())).is_err());
}

#[test]
fn one_row_is_predicted_from_named_cells_in_any_order_and_spelling() {
    use domains::logic::{Cell::Text, Model};

    let rules = "y is yes if home = rent AND weekday(day) = Sat AND age > 30, else no";
    let (model, _) = Model::from_rules(rules).unwrap();
    let class = |day, age| {
        let said = model.predict_row(&[
            ("age", Text(age)),
            ("day", Text(day)),
            ("home", Text("Rent")),
        ]);
        said.map(|said| model.classes()[said.class].as_str()).ok()
    };
    assert_eq!(
        [
            class("2024-03-02", "31"),
            class("2024-03-03", "31"),
            class("2024-03-02", "")
        ],
        [Some("yes"), Some("no"), Some("no")]
    );
    assert_eq!(
        [class("soon", "31"), class("2024-03-02", "old")],
        [None, None]
    );
    assert!(model.predict_row(&[("age", Text("31"))]).is_err());
}
