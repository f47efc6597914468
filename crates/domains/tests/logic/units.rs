//! Related rows are found with no option given, and unrelated ones are left alone.

use domains::logic::learn::{Reason, Settings, learn};
use domains::logic::{
    Categories, Column, Dataset, Hints, Meaning, Relation, Scheme, Split, Table, Values,
};
use rand::RngExt;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;

use crate::rows::{PLANTED, dataset, labels, numbers, sample, seeded};

pub fn texts(name: &str, codes: impl IntoIterator<Item = usize>) -> Column {
    let texts = codes.into_iter().map(|code| Some(format!("k{code}")));
    Column {
        name: name.into(),
        values: Values::Categorical(Categories::from_texts(texts)),
    }
}

pub fn uniform(rows: usize, rng: &mut StdRng) -> Vec<f64> {
    (0..rows).map(|_| rng.random()).collect()
}

/// The visits of `who`, each of whom has a label by the toss of a coin.
fn visits(who: &[usize], mut columns: Vec<Column>) -> Dataset {
    let (mut rng, people) = (seeded(1), who.iter().max().unwrap() + 1);
    let mut fixed = |range: std::ops::Range<u32>| {
        let values: Vec<u32> = (0..people)
            .map(|_| rng.random_range(range.clone()))
            .collect();
        Vec::from_iter(who.iter().map(|&person| f64::from(values[person])))
    };
    columns.extend([
        numbers("age", fixed(20..90)),
        numbers("height", fixed(150..200)),
    ]);
    let classes = fixed(0..2)
        .into_iter()
        .map(|class| class as usize)
        .collect();
    columns.push(numbers("pulse", uniform(who.len(), &mut rng)));
    dataset(columns, classes)
}

pub fn in_turn(people: usize, each: usize) -> Vec<usize> {
    (0..people * each).map(|row| row / each).collect()
}

fn shuffled(mut who: Vec<usize>) -> Vec<usize> {
    who.shuffle(&mut seeded(2));
    who
}

fn relation(rows: &Dataset) -> Relation {
    rows.unit_summary().kind
}

#[test]
fn a_key_is_no_feature_and_no_fold_divides_it() {
    let (together, mixed) = (in_turn(80, 10), shuffled(in_turn(80, 10)));
    let by_name = numbers("patient_id", mixed.iter().map(|&person| person as f64));
    for (who, key) in [
        (&mixed, by_name),
        (&together, texts("x", together.clone())),
        (&mixed, texts("x", mixed.clone())),
    ] {
        let rows = visits(who, vec![key]);
        assert_eq!(
            (relation(&rows), rows.unit_summary().count),
            (Relation::Key, Some(80))
        );
        let fit = learn(&rows, &Settings::default()).unwrap();
        assert_eq!(
            (fit.model().rules(), fit.learned().left_out[0].reason),
            (0, Reason::Key)
        );
        for pair in Split::Auto.pairs(&rows) {
            let tested: Vec<usize> = pair.test.iter().map(|&row| who[row as usize]).collect();
            assert!(
                pair.train
                    .iter()
                    .all(|&row| !tested.contains(&who[row as usize]))
            );
        }
    }
}

#[test]
fn people_are_found_by_their_fixed_columns_once_the_key_is_gone() {
    for (people, each) in [(100, 20), (600, 5), (2000, 8)] {
        let found = visits(&shuffled(in_turn(people, each)), Vec::new()).unit_summary();
        assert_eq!(
            (found.kind, found.columns.len()),
            (Relation::FixedColumns, 2),
            "{people}"
        );
    }
}

#[test]
fn copies_count_once_even_with_noise_added() {
    for noise in [0.0, 0.004] {
        let (who, mut rng) = (shuffled(in_turn(300, 4)), seeded(3));
        let originals: Vec<Vec<f64>> = (0..5).map(|_| uniform(300, &mut rng)).collect();
        let column = |(index, all): (usize, &Vec<f64>)| {
            let cells = who
                .iter()
                .map(|&row| all[row] + noise * rng.random::<f64>());
            numbers(&format!("x{index}"), cells)
        };
        let columns = originals.iter().enumerate().map(column).collect();
        let found = dataset(columns, who.iter().map(|row| row % 2).collect()).unit_summary();
        assert_eq!(
            (found.kind, found.count),
            (Relation::Copies, Some(300)),
            "{noise}"
        );
    }
}

#[test]
fn rows_in_time_are_tested_on_later_ones_whichever_way_the_table_runs() {
    for direction in [1.0, -1.0] {
        let (table, labels) = sample(PLANTED, 600, 0.05, 4);
        let (mut table, time) = (table, |row: u32| 1e9 + direction * f64::from(row) * 3600.0);
        table
            .push(numbers("seen", (0..600).map(time)), Meaning::Time)
            .unwrap();
        let rows = Dataset::new(table, labels).unwrap();
        assert_eq!(Split::Auto.pairs(&rows).count(), 3);
        for pair in Split::Auto.pairs(&rows) {
            let last = pair.train.iter().map(|&row| time(row)).fold(0.0, f64::max);
            assert!(pair.test.iter().all(|&row| time(row) > last));
        }
        let tested = learn(&rows, &Settings::default())
            .unwrap()
            .validate(Split::Auto)
            .unwrap();
        assert_eq!(tested.scheme, Scheme::LaterRows);
        assert!(
            tested.classes().unwrap().accuracy - tested.reliability < 0.1,
            "{tested}"
        );
    }
}

#[test]
fn independent_rows_stay_so_however_they_are_sorted() {
    let (table, classes) = sample(PLANTED, 2000, 0.05, 5);
    let key = |column: usize, row: u32| match &table.columns()[column].values {
        Values::Numeric(numbers) => (1000.0 * numbers[row as usize]) as u32,
        Values::Categorical(texts) => texts.codes[row as usize],
    };
    let label = |row: u32| classes.codes()[row as usize];
    let orders: [&dyn Fn(u32) -> [u32; 2]; 5] = [
        &|row| [row, 0],
        &|row| [label(row), 0],
        &|row| [key(0, row), 0],
        &|row| [label(row), key(1, row)],
        &|row| [key(6, row), key(0, row)],
    ];
    for (index, order) in orders.into_iter().enumerate() {
        let mut rows: Vec<u32> = (0..2000).collect();
        rows.sort_by_key(|&row| order(row));
        let sorted = labels(rows.iter().map(|&row| label(row) as usize));
        let found = Dataset::new(table.take(&rows), sorted)
            .unwrap()
            .unit_summary();
        assert_eq!(
            (found.kind, found.unclear),
            (Relation::Independent, None),
            "{index}"
        );
    }
}

#[test]
fn a_sorted_table_stays_independent_after_rows_are_added_or_another_is_joined_to_it() {
    let (table, classes) = sample(PLANTED, 1200, 0.05, 13);
    let label = |row: u32| classes.codes()[row as usize];
    for parts in [&[0..1190, 1190..1195, 1195..1200][..], &[0..600, 600..1200]] {
        let mut rows: Vec<u32> = (0..1200).collect();
        for part in parts {
            rows[part.clone()].sort_by_key(|&row| label(row));
        }
        let sorted = labels(rows.iter().map(|&row| label(row) as usize));
        let found = Dataset::new(table.take(&rows), sorted).unwrap();
        assert_eq!(relation(&found), Relation::Independent, "{parts:?}");
    }
}

#[test]
fn a_dozen_people_are_found_by_two_fixed_measurements() {
    let found = visits(&shuffled(in_turn(14, 60)), Vec::new()).unit_summary();
    assert_eq!(
        (found.kind, found.count),
        (Relation::FixedColumns, Some(14))
    );
}

#[test]
fn a_category_stays_a_feature_and_an_unclear_one_gets_both_figures() {
    for (name, values, is_unclear) in [
        ("region", 40, false),
        ("plant", 8, false),
        ("plant", 40, true),
    ] {
        let (who, mut rng) = (in_turn(values, 1600 / values), seeded(6));
        let classes = who
            .iter()
            .map(|it| usize::from((it % 3 == 0) != rng.random_bool(0.05)))
            .collect();
        let rows = dataset(
            vec![texts(name, who), numbers("x", uniform(1600, &mut rng))],
            classes,
        );
        let tested = learn(&rows, &Settings::default())
            .unwrap()
            .validate(Split::Auto)
            .unwrap();
        assert_eq!(tested.known_keys.is_some(), is_unclear, "{name} {values}");
        assert!(
            tested
                .known_keys
                .as_ref()
                .map_or(tested.reliability, |known| known.reliability)
                > 0.9
        );
        assert_eq!(tested.reliability < 0.7, is_unclear);
    }
}

#[test]
fn a_category_that_is_seen_once_a_year_may_be_the_key_of_a_panel() {
    let mut rng = seeded(9);
    let leanings = uniform(40, &mut rng);
    let mut unclear = |years: Vec<usize>| {
        let cells = shuffled((0..480).collect());
        let classes = cells
            .iter()
            .map(|cell| leanings[cell / 12] > rng.random_range(0.3..0.7));
        let classes = classes.map(usize::from).collect();
        let state = texts("state", cells.iter().map(|cell| cell / 12));
        let year = numbers("year", cells.iter().map(|&cell| years[cell] as f64));
        dataset(vec![state, year], classes).unit_summary().unclear
    };
    let in_order: Vec<usize> = (0..480).map(|cell| 2000 + cell % 12).collect();
    assert_eq!(unclear(in_order.clone()), Some("state".into()));
    let mut drawn = in_order;
    drawn.shuffle(&mut seeded(10));
    assert_eq!(unclear(drawn), None);
}

#[test]
fn items_that_every_person_answers_stay_a_feature_beside_the_key() {
    let mut rng = seeded(11);
    let (ease, skill) = (uniform(25, &mut rng), uniform(60, &mut rng));
    let (item, person) = (
        in_turn(25, 60),
        Vec::from_iter((0..1500).map(|row| row % 60)),
    );
    let solves = |row: usize| usize::from(2.0 * ease[item[row]] + skill[person[row]] > 1.5);
    let columns = vec![
        texts("item", item.clone()),
        texts("topic", item.iter().map(|item| item * 7 % 3)),
        texts("id", person.clone()),
    ];
    let rows = dataset(columns, (0..1500).map(solves).collect());
    assert_eq!(rows.unit_summary().columns, ["id"]);
    let fit = learn(&rows, &Settings::default()).unwrap();
    assert!(fit.model().used_columns().contains(&0), "{}", fit.model());
}

#[test]
fn a_concept_that_turns_puts_the_rows_in_time_though_its_classes_stay_even() {
    let mut rng = seeded(12);
    let [x, y] = [(); 2].map(|()| uniform(2000, &mut rng));
    for (turn, expected) in [(1.2, Relation::Time), (0.0, Relation::Independent)] {
        let class = |row: usize| {
            let (sine, cosine) = (turn * row as f64 / 2000.0).sin_cos();
            usize::from(cosine * (x[row] - 0.5) + sine * (y[row] - 0.5) > 0.0)
        };
        let columns = vec![numbers("x", x.clone()), numbers("y", y.clone())];
        assert_eq!(
            relation(&dataset(columns, (0..2000).map(class).collect())),
            expected
        );
    }
}

#[test]
fn columns_that_follow_from_others_make_no_units() {
    let mut rng = seeded(7);
    let prices: Vec<f64> = (0..3000)
        .map(|_| f64::from(rng.random_range(10..90)))
        .collect();
    let counts: Vec<f64> = (0..3000)
        .map(|_| f64::from(rng.random_range(1..5)))
        .collect();
    let totals = Vec::from_iter(
        prices
            .iter()
            .zip(&counts)
            .map(|(price, count)| price * count),
    );
    let classes = totals
        .iter()
        .map(|&it| usize::from((it > 120.0) != rng.random_bool(0.1)))
        .collect();
    let squares = numbers("square", prices.iter().map(|price| price * price));
    let columns = vec![
        squares,
        numbers("price", prices),
        numbers("count", counts),
        numbers("total", totals),
    ];
    assert_eq!(relation(&dataset(columns, classes)), Relation::Independent);
}

#[test]
fn hints_override_what_would_be_found_and_must_fit_the_table() {
    let who = in_turn(40, 10);
    let found = visits(
        &who,
        vec![
            texts("patient", who.clone()),
            texts("ward", who.iter().map(|it| it / 8)),
        ],
    );
    let with = |hints: Hints| {
        Dataset::with_hints(Table::clone(found.table()), found.labels().clone(), &hints)
    };
    let count = |hints| with(hints).unwrap().unit_summary().count;
    assert_eq!(
        count(Hints {
            group: Some("ward".into()),
            ..Hints::default()
        }),
        Some(5)
    );
    assert_eq!(
        count(Hints {
            independent: true,
            ..Hints::default()
        }),
        Some(400)
    );
    assert_eq!(
        count(Hints {
            keep: vec!["patient".into()],
            ..Hints::default()
        }),
        Some(400)
    );
    assert_eq!(
        count(Hints {
            ignore: vec!["patient".into()],
            ..Hints::default()
        }),
        Some(40)
    );
    let given = with(Hints {
        group: Some("ward".into()),
        ..Hints::default()
    });
    let said = |rows: &Dataset| rows.unit_summary().messages().next().unwrap().to_string();
    assert!(said(&found).contains("override") && !said(&given.unwrap()).contains("override"));
    let refused = with(Hints {
        time: Some("ward".into()),
        ..Hints::default()
    });
    assert!(
        refused
            .unwrap_err()
            .to_string()
            .contains("no order in time")
    );
}

#[test]
fn a_cut_on_the_date_stays_only_if_it_helps_later_rows() {
    let lasting = |row: usize| row > 600;
    let passing = |row: usize| row / 150 % 2 == 1;
    for (is_changed, stays) in [
        (&lasting as &dyn Fn(usize) -> bool, true),
        (&passing, false),
    ] {
        let mut rng = seeded(8);
        let x = uniform(1500, &mut rng);
        let class = |row| usize::from((x[row] > 0.5 || is_changed(row)) != rng.random_bool(0.1));
        let classes = (0..1500).map(class).collect();
        let rows = dataset(
            vec![
                numbers("day", (0..1500).map(|row| f64::from(row / 3))),
                numbers("x", x),
            ],
            classes,
        );
        let text = learn(&rows, &Settings::default())
            .unwrap()
            .model()
            .to_string();
        assert_eq!(text.contains("day"), stays, "{text}");
    }
}
