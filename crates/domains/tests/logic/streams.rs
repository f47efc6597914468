//! Rules that follow a stream.

use domains::logic::stream::{Settings, Stream, StreamError};
use domains::logic::{Cell, Field, Kind};
use rand::RngExt;
use rand::rngs::StdRng;

use crate::rows::{Concept, PLANTED, Row, accuracy, seeded, table};

const FIRST: Concept = |Row { x, c }| usize::from(x[0] > 0.6 || c[0] == "a" && x[1] > 0.3);
const SECOND: Concept = |Row { x, c }| usize::from(x[5] > 0.4 && c[1] != "b");

fn stream(settings: Settings) -> Stream {
    Stream::new("y", table(&[]).fields(), settings).unwrap()
}

fn cells(row: &Row) -> Vec<Cell<'static>> {
    row.x
        .map(Cell::Number)
        .into_iter()
        .chain(row.c.map(Cell::Text))
        .collect()
}

/// Feeds rows of which a tenth have a wrong label, and counts the predictions that miss the concept.
fn feed(stream: &mut Stream, concept: Concept, rows: usize, rng: &mut StdRng) -> usize {
    let miss = |_: &usize| {
        let row = Row::random(rng);
        let missed = stream.predict_one(&cells(&row)) != Some(&concept(&row).to_string());
        let label = concept(&row) ^ usize::from(rng.random_bool(0.1));
        stream.learn_one(&cells(&row), &label.to_string()).unwrap();
        missed
    };
    (0..rows).filter(miss).count()
}

#[test]
fn a_change_is_placed_and_explained_and_a_concept_that_returns_is_picked_up_sooner() {
    let (mut stream, mut rng) = (stream(Settings::default()), seeded(1));
    let misses =
        [PLANTED, SECOND, PLANTED].map(|concept| feed(&mut stream, concept, 4000, &mut rng));
    assert!(misses[0] < 400 && 2 * misses[2] < misses[0], "{misses:?}");

    let standing = stream.standing().unwrap();
    assert_eq!(standing.change_count, 2);
    for (change, (row, old, new)) in standing
        .changes
        .iter()
        .zip([(4001, "x0", "x5"), (8001, "x5", "x0")])
    {
        assert!(change.change.row.abs_diff(row) < 30, "{change:?}");
        assert!(
            change.difference.dropped.concat().contains(old),
            "{change:?}"
        );
        assert!(change.difference.added.concat().contains(new), "{change:?}");
    }
    assert!((0.85..0.9).contains(&standing.reliability));
}

#[test]
fn noise_alone_raises_no_alarm_and_leaves_exact_rules_as_they_are() {
    let letters: Concept = |Row { c, .. }| usize::from(c[0] == "a" || c[1] == "b" && c[2] == "c");
    for seed in 0..5 {
        let (mut stream, mut rng) = (stream(Settings::default()), seeded(seed));
        feed(&mut stream, letters, 4000, &mut rng);
        let rules = stream.model().unwrap().sentences();
        assert_eq!(feed(&mut stream, letters, 12_000, &mut rng), 0);
        assert_eq!(
            (
                stream.history().change_count,
                stream.model().unwrap().sentences()
            ),
            (0, rules)
        );
    }
}

#[test]
fn rules_are_endorsed_only_at_an_accuracy_that_they_have() {
    let endorsed_at = |min_accuracy, seed| {
        let settings = Settings {
            min_accuracy: Some(min_accuracy),
            ..Settings::default()
        };
        let (mut stream, mut rng) = (stream(settings), seeded(seed));
        (0..1500).find(|_| {
            feed(&mut stream, SECOND, 1, &mut rng);
            stream.is_endorsed()
        })?;
        // Against labels of which a tenth are wrong.
        Some(0.1 + 0.8 * accuracy(stream.model().unwrap(), SECOND))
    };
    assert!((0..20).filter_map(|seed| endorsed_at(0.9, seed)).count() <= 1);
    assert!((0..10).all(|seed| endorsed_at(0.75, seed).unwrap() > 0.75));
}

#[test]
fn a_new_column_a_new_category_and_a_new_class_can_come_at_any_row() {
    let (mut stream, mut rng) = (stream(Settings::default()), seeded(2));
    assert_eq!(stream.predict_one(&[]), None);
    feed(&mut stream, FIRST, 1000, &mut rng);
    stream
        .add_field(Field::new("sender", Kind::Categorical))
        .unwrap();
    let with = |row: &Row, sender| [cells(row), vec![Cell::Text(sender)]].concat();
    for _ in 0..1500 {
        let row = Row::random(&mut rng);
        let (sender, label) = match rng.random_bool(0.3) {
            true => ("robot", "spam".into()),
            false => ("person", FIRST(&row).to_string()),
        };
        stream.learn_one(&with(&row, sender), &label).unwrap();
    }
    assert_eq!(
        stream.predict_one(&with(&Row::random(&mut rng), "robot")),
        Some("spam")
    );
}

#[test]
fn a_saved_stream_resumes_exactly() {
    let [broken, unbroken] = [true, false].map(|is_broken| {
        let (mut stream, mut rng) = (stream(Settings::default()), seeded(3));
        for concept in [[FIRST; 20], [SECOND; 20]].concat() {
            feed(&mut stream, concept, 37, &mut rng);
            stream.learn_one(&[Cell::Missing], "1").unwrap();
            if is_broken {
                stream = serde_json::from_str(&serde_json::to_string(&stream).unwrap()).unwrap();
            }
        }
        assert_eq!(stream.history().change_count, 1);
        serde_json::to_string(&stream).unwrap()
    });
    assert!(broken == unbroken);
}

#[test]
fn texts_that_never_repeat_do_not_pile_up() {
    let note = Field::new("note", Kind::Categorical);
    let mut stream = Stream::new("y", [note], Settings::default()).unwrap();
    for row in 0..600 {
        let text = format!("{row:06}").repeat(10_000);
        stream
            .learn_one(&[Cell::Text(&text)], ["a", "b"][row % 2])
            .unwrap();
    }
    // 36 MB have gone by, and 16 MiB may stay.
    assert!(stream.standing().unwrap().claim_rows * 60_000 < 17 << 20);
}

#[test]
fn a_bad_row_is_refused_and_changes_nothing() {
    let (mut stream, mut rng) = (stream(Settings::default()), seeded(4));
    feed(&mut stream, FIRST, 100, &mut rng);
    let before = serde_json::to_string(&stream).unwrap();
    for (row, error) in [
        (
            vec![Cell::Text("tall")],
            StreamError::NotANumber("x0".into()),
        ),
        (
            vec![Cell::Number(f64::INFINITY)],
            StreamError::NotANumber("x0".into()),
        ),
        (
            vec![Cell::Number(1.0); 7],
            StreamError::NotAText("c0".into()),
        ),
        (
            vec![Cell::Missing; 11],
            StreamError::Width {
                cells: 11,
                fields: 10,
            },
        ),
    ] {
        assert_eq!(stream.learn_one(&row, "new"), Err(error));
    }
    assert!(serde_json::to_string(&stream).unwrap() == before);
    let damaged = before.replacen("\"labels\":[", "\"labels\":[7,", 1);
    assert!(serde_json::from_str::<Stream>(&damaged).is_err());
}
