use std::ops::ControlFlow;

use approx::assert_abs_diff_eq;
use rand::prelude::*;

use crate::logic::learn::search::{
    Form, Guidance, Labels, LearnError, Learned, Settings, search_rows,
};
use crate::logic::{Categories, Cell, Column, Formula, Table, Values};

const ROWS: usize = 3000;

fn settings(max_conditions: Option<usize>) -> Settings {
    Settings {
        form: Form::Segen,
        max_conditions,
        ..Settings::default()
    }
}

fn fit(table: &Table, labels: &Labels, max_conditions: Option<usize>) -> Learned {
    let go_on = &mut |_| ControlFlow::Continue(());
    search_rows(
        (table, labels),
        None,
        (&settings(max_conditions), &Guidance::default()),
        go_on,
    )
    .unwrap()
}

/// Digits `a` to `d`, of which `d` is often missing, and a `colour`.
fn table(random: &mut StdRng) -> Table {
    let mut digits = |name: &str, missing| {
        let digit = |_| {
            if random.random_bool(missing) {
                f64::NAN
            } else {
                random.random_range(0..10).into()
            }
        };
        Column {
            name: name.into(),
            values: Values::Numeric((0..ROWS).map(digit).collect()),
        }
    };
    let mut columns = vec![
        digits("a", 0.0),
        digits("b", 0.0),
        digits("c", 0.0),
        digits("d", 0.2),
    ];
    let colours = (0..ROWS).map(|_| ["red", "green", "blue"].choose(random).copied());
    let values = Values::Categorical(Categories::from_texts(colours));
    columns.push(Column {
        name: "colour".into(),
        values,
    });
    Table::new(ROWS, columns).unwrap()
}

/// For each row, the number of the first formula that holds, or of none.
fn truth(table: &Table, formulas: &[&str]) -> Vec<usize> {
    let parse = |text: &&str| Formula::parse(text, &table.fields()).unwrap();
    let formulas: Vec<Formula> = formulas.iter().map(parse).collect();
    let class = |row| {
        let cells: Vec<Cell<'_>> = (0..5).map(|column| table.cell(row, column)).collect();
        formulas
            .iter()
            .take_while(|formula| !formula.holds(&cells))
            .count()
    };
    (0..ROWS).map(class).collect()
}

fn labels(classes: impl Iterator<Item = usize>) -> Labels {
    let texts = classes.map(|class| Some(["0", "1", "2"][class]));
    Labels::new("class".into(), Categories::from_texts(texts)).unwrap()
}

fn predicted(learned: &Learned, table: &Table) -> Vec<usize> {
    let classes = learned.model.predict(table).unwrap().classes;
    classes.into_iter().map(|class| class as usize).collect()
}

const PLANTED: &str = "a > 4 AND colour = red OR b <= 3 AND c > 2 AND d > 4";

#[test]
fn a_planted_formula_is_found_despite_wrong_labels_and_empty_cells() {
    let mut random = StdRng::seed_from_u64(1);
    let table = table(&mut random);
    let truth = truth(&table, &[PLANTED]);
    let labels = labels(
        truth
            .iter()
            .map(|class| class ^ usize::from(random.random_bool(0.1))),
    );
    let learned = fit(&table, &labels, None);
    assert_eq!((learned.model.rules(), learned.model.conditions()), (1, 5));
    assert_eq!(predicted(&learned, &table), truth);
    assert!(learned.description_bits + learned.label_bits < learned.no_rule_bits);

    // Equation 7 with one descriptor gives back the frequencies: a tenth of the labels are wrong.
    let probabilities = learned.model.predict(&table).unwrap().probabilities;
    for (row, &class) in truth.iter().enumerate() {
        assert_abs_diff_eq!(probabilities[2 * row + class], 0.9, epsilon = 0.03);
    }
}

#[test]
fn three_classes_are_told_apart_and_no_cap_is_passed() {
    let table = table(&mut StdRng::seed_from_u64(2));
    let truth = truth(&table, &["a > 6 AND b > 2", "colour = blue"]);
    let labels = labels(truth.iter().copied());
    assert_eq!(predicted(&fit(&table, &labels, None), &table), truth);
    for cap in 0..8 {
        let conditions = fit(&table, &labels, Some(cap)).model.conditions();
        assert!(
            conditions <= cap && (conditions > 0 || cap == 0),
            "{conditions} for {cap}"
        );
    }
}

#[test]
fn pure_noise_gets_no_rule_but_a_nearest_candidate() {
    for seed in 0..10 {
        let mut random = StdRng::seed_from_u64(seed);
        let table = table(&mut random);
        let learned = fit(
            &table,
            &labels((0..ROWS).map(|_| random.random_range(0..2))),
            None,
        );
        assert_eq!(learned.model.rules(), 0);
        assert!(learned.nearest.unwrap().bits_short > 0.0);
    }
}

#[test]
fn rows_that_are_left_out_teach_nothing() {
    let table = table(&mut StdRng::seed_from_u64(3));
    let truth = truth(&table, &[PLANTED]);
    // Two rows in three have the opposite label.
    let labels = labels((0..ROWS).map(|row| truth[row] ^ usize::from(row % 3 != 0)));
    let rows: Vec<u32> = (0..ROWS as u32).step_by(3).collect();
    let go_on = &mut |_| ControlFlow::Continue(());
    let learned = search_rows(
        (&table, &labels),
        Some(&rows),
        (&settings(None), &Guidance::default()),
        go_on,
    )
    .unwrap();
    assert_eq!(predicted(&learned, &table), truth);
}

#[test]
fn a_table_with_no_columns_gets_no_rule() {
    let learned = fit(
        &Table::new(9, Vec::new()).unwrap(),
        &labels((0..9).map(|row| row % 3)),
        None,
    );
    assert_eq!((learned.model.rules(), learned.nearest), (0, None));
}

#[test]
fn weights_are_refused_and_an_observer_can_stop_the_search() {
    let table = table(&mut StdRng::seed_from_u64(4));
    let labels = labels(truth(&table, &[PLANTED]).into_iter());
    let stopped = |labels: &Labels| {
        search_rows(
            (&table, labels),
            None,
            (&settings(None), &Guidance::default()),
            &mut |_| ControlFlow::Break(()),
        )
    };
    assert_eq!(stopped(&labels), Err(LearnError::Stopped));
    let weighted = labels
        .weighted((1..=ROWS).map(|row| row as f64).collect())
        .unwrap();
    assert_eq!(stopped(&weighted), Err(LearnError::SegenNeedsPlainTable));
}
