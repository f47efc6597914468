//! The code is run: by `python3`, and by the SQLite that comes with it.

use std::process::{Command, Stdio};

use rand::SeedableRng;
use rand::rngs::StdRng;
use serde_json::{Value, json};

use crate::logic::model::Descriptor;
use crate::logic::model::formula::tests::{fields, rows};
use crate::logic::model::tests::{formula, list, model, random_model, table, tally};
use crate::logic::{Body, Cell, Model, Notation, SqlOptions};

/// A class, and the probability of each.
type Said = (String, Vec<f64>);

fn assert_code_predicts_as(models: &[Model], rows: &[[Cell<'_>; 4]]) {
    let notation = &Notation {
        missing: Some(vec!["?".into(), "-999".into()]),
        ..Notation::default()
    };
    // A cell as a database holds it, or as a file does.
    let cell = |row: usize, column: usize, typed: bool| match rows[row][column] {
        Cell::Number(number) if typed => json!(number),
        Cell::Number(number) => json!(format!(" {number}")),
        Cell::Text(text) => json!(text),
        Cell::Missing if typed && column < 2 && row.is_multiple_of(5) => json!(-999.0),
        Cell::Missing if typed => Value::Null,
        Cell::Missing if column < 2 && row.is_multiple_of(5) => json!("NA"),
        Cell::Missing => json!(["", " ? "][row / 7 % 2]),
    };
    let cells = |typed| {
        Value::from_iter(
            (0..rows.len())
                .map(|row| Value::from_iter((0..4).map(|column| cell(row, column, typed)))),
        )
    };
    let job = json!({
        "names": Value::from_iter(fields().into_iter().map(|field| field.name)),
        "typed": cells(true),
        "texts": cells(false),
        "sql": Value::from_iter(models.iter().map(|model| model.to_sql(&SqlOptions::new("my rows"), notation))),
        "python": Value::from_iter(models.iter().map(|model| model.to_python(notation))),
    });
    let mut python = Command::new("python3");
    python
        .args(["-c", include_str!("run.py")])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let mut python = python
        .spawn()
        .expect("python3 is needed to run the exported code");
    serde_json::to_writer(std::io::BufWriter::new(python.stdin.take().unwrap()), &job).unwrap();
    let answers: [Vec<Vec<Said>>; 4] =
        serde_json::from_slice(&python.wait_with_output().unwrap().stdout).unwrap();

    let table = table(rows);
    for (index, model) in models.iter().enumerate() {
        let expected = model.predict(&table).unwrap();
        let shares = expected.probabilities.chunks(model.classes().len());
        for (row, (&class, shares)) in expected.classes.iter().zip(shares).enumerate() {
            for (way, answer) in answers.iter().enumerate() {
                let (said, chances) = &answer[index][row];
                let agree = |(ours, theirs): (&f64, &f64)| (ours - theirs).abs() < 1e-9;
                assert!(
                    *said == model.classes()[class as usize]
                        && (chances.len() == shares.len() || shares.len() == Model::MAX_CLASSES)
                        && chances.iter().zip(shares).all(agree),
                    "way {way} says {said} {chances:?} of {:?}, not {shares:?}, for\n{model}",
                    rows[row]
                );
            }
        }
    }
}

#[test]
fn sql_and_python_predict_as_the_model_does() {
    let mut rng = StdRng::seed_from_u64(5);
    let models: Vec<_> = (0..60).map(|_| random_model(&mut rng)).collect();
    assert_code_predicts_as(&models, &rows().into_iter().step_by(5).collect::<Vec<_>>());
}

#[test]
fn the_code_runs_with_the_most_classes_and_thousands_of_lines() {
    let names: Vec<_> = (0..Model::MAX_CLASSES)
        .map(|class| class.to_string())
        .collect();
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    let line = |text, class, points| (Descriptor::When(formula(text)), vec![(class, points)]);
    let lines = vec![line("x > 0", 900, 0.1); 1500]
        .into_iter()
        .chain([line("x > 1", 700, 150.0)]);
    let large = model(
        &names,
        Body::from(
            tally(&vec![0.0; names.len()], lines)
                .line_by_line()
                .unwrap(),
        ),
    );
    let rule = |place: usize| {
        (
            formula(&format!("x > {}", 5000.0 - place as f64)),
            place % 2,
        )
    };
    let long = model(&["a", "b"], list((0..5002).map(rule), 2));
    assert_code_predicts_as(&[large, long], &rows()[..6]);
}
