//! Rules that follow a stream.

use std::ops::ControlFlow;

use domains::logic::stream::{Key, Predictor, STRETCH, Settings, Stream, StreamError};
use domains::logic::{Cell, Field, Kind};
use proptest::prelude::{ProptestConfig, prop, prop_assert, proptest};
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
    // Two of its 24 stretches had a change in them, and the next may have one.
    assert!((0.85..0.9).contains(&standing.promise.steady_reliability));
    assert!(standing.promise.reliability < 0.85);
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
        Some(0.1 + 0.8 * accuracy(&stream.model().unwrap(), SECOND))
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

/// A stream of one number, `x`, that has learned from these rows, and whether each was predicted.
fn follow(rows: impl IntoIterator<Item = (f64, usize)>) -> (Stream, Vec<bool>) {
    let x = Field::new("x", Kind::Numeric);
    let mut stream = Stream::new("y", [x], Settings::default()).unwrap();
    let hit = |(x, class): (f64, usize)| {
        let (row, label) = ([Cell::Number(x)], class.to_string());
        let is_right = stream.predict_one(&row) == Some(&label);
        stream.learn_one(&row, &label).unwrap();
        is_right
    };
    let hits = rows.into_iter().map(hit).collect();
    (stream, hits)
}

fn share(hits: &[bool]) -> f64 {
    hits.iter().filter(|&&hit| hit).count() as f64 / hits.len() as f64
}

#[test]
fn many_classes_that_come_in_runs_are_predicted_by_no_change() {
    let (mut rng, mut class) = (seeded(5), 0);
    let (stream, hits) = follow((0..1000).map(|row| {
        class = if row % 10 == 0 {
            (class + rng.random_range(1..40)) % 40
        } else {
            class
        };
        (rng.random(), class)
    }));
    let standing = stream.standing().unwrap();
    assert_eq!(standing.predictor, Predictor::NoChange);
    assert_eq!(standing.baselines.no_change, Some(0.9));
    assert!(standing.baselines.commonest < Some(0.2) && share(&hits) > 0.89);
    assert!((0.8..0.9).contains(&standing.promise.reliability));
    assert!(standing.with_model_in_use().promise.reliability < 0.1);
    assert_eq!(stream.check_labels(), Ok(()));
}

#[test]
fn rules_read_the_previous_label_and_the_change_in_a_number_but_a_saved_model_does_not() {
    // A switch that flips when `x` is high, and the direction of a walk.
    let (mut rng, mut on, mut level) = (seeded(6), false, 0.0);
    let mut flip = || {
        let x: f64 = rng.random();
        on ^= x > 0.7;
        (x, usize::from(on))
    };
    let switch: Vec<_> = (0..2000).map(|_| flip()).collect();
    let mut step = || {
        let step = rng.random_range(-1.0..1.0);
        level += step;
        (level, usize::from(step > 0.0))
    };
    let walk: Vec<_> = (0..2000).map(|_| step()).collect();
    for (rows, column) in [(switch, "previous_y"), (walk, "change_in_x")] {
        let (mut stream, hits) = follow(rows);
        assert!(share(&hits[1000..]) > 0.98, "{column}");
        assert!(stream.standing().unwrap().text.contains(column));
        assert_eq!(stream.model().unwrap().fields(), stream.fields());
        // After a row with no label, there is no previous label to read.
        stream.skip_one();
        assert_eq!(stream.rules(), stream.model());
        assert!(stream.reliability() < 0.6);
    }
}

#[test]
fn a_stream_sorted_by_label_promises_nothing() {
    for rows in [100, 310, 900] {
        let (stream, _) = follow((0..rows).map(|row| (0.5, row / 300)));
        let standing = stream.standing().unwrap();
        let claims = standing
            .claims
            .rules
            .iter()
            .chain(&standing.claims.otherwise);
        assert_eq!(claims.map(|claim| claim.reliability).sum::<f64>(), 0.0);
        assert_eq!(standing.promise.reliability, 0.0);
    }
}

/// Over several streams: how often the rules of the moment fall short of their promise on the next
/// stretch, and how far above it they are on average. `is_flipped` spoils the label of the next row.
fn broken_and_slack(mut is_flipped: impl FnMut(&mut StdRng) -> bool) -> (f64, f64) {
    let (stretch, mut gaps) = (STRETCH as usize, Vec::new());
    for seed in 0..8 {
        let mut rng = seeded(seed);
        let mut row = |_| {
            let x: f64 = rng.random();
            (x, usize::from((x > 0.5) != is_flipped(&mut rng)))
        };
        let rows: Vec<_> = (0..20 * stretch).map(&mut row).collect();
        let (mut stream, _) = follow(rows[..4 * stretch].iter().copied());
        for next in rows[4 * stretch..].chunks(stretch) {
            let (standing, model) = (stream.standing().unwrap(), stream.model().unwrap());
            let promised = standing.with_model_in_use().promise.reliability;
            let hit = |&(x, class): &(f64, usize)| {
                let said = model
                    .predict_row(&[(&model.fields()[0].name, Cell::Number(x))])
                    .unwrap();
                stream
                    .learn_one(&[Cell::Number(x)], &class.to_string())
                    .unwrap();
                model.classes()[said.class] == class.to_string()
            };
            gaps.push(share(&next.iter().map(hit).collect::<Vec<_>>()) - promised);
        }
    }
    let broken: Vec<bool> = gaps.iter().map(|&gap| gap < 0.0).collect();
    (share(&broken), gaps.iter().sum::<f64>() / gaps.len() as f64)
}

#[test]
fn promises_are_kept_and_close_on_a_steady_stream() {
    let (broken, slack) = broken_and_slack(|rng| rng.random_bool(0.1));
    assert!(broken <= 0.05 && slack < 0.06, "{broken} {slack}");
}

#[test]
fn promises_are_kept_when_errors_come_in_runs() {
    let mut is_out = false;
    let (broken, slack) = broken_and_slack(|rng| {
        is_out = rng.random_bool(if is_out { 0.95 } else { 0.005 });
        is_out
    });
    assert!(broken <= 0.05 && slack < 0.5, "{broken} {slack}");
}

#[test]
fn promises_are_kept_when_the_concept_keeps_changing() {
    let mut is_reversed = false;
    let (broken, _) = broken_and_slack(|rng| {
        is_reversed ^= rng.random_bool(1.0 / 1300.0);
        is_reversed != rng.random_bool(0.05)
    });
    assert!(broken <= 0.05, "{broken}");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_stream_may_be_stopped_anywhere_and_goes_on_as_an_unbroken_one(
        seed: u64,
        classes in 1..5_usize,
        stickiness in 0.0..1.0,
        stops in prop::collection::hash_set(0..900_usize, 1..12),
    ) {
        let [broken, unbroken] = [true, false].map(|is_broken| {
            let (mut stream, mut rng, mut class) = (stream(Settings::default()), seeded(seed), 0);
            for place in 0..900 {
                let row = Row::random(&mut rng);
                if !rng.random_bool(stickiness) {
                    class = (usize::from(row.x[place / 450] > 0.5) + place / 300) % classes;
                }
                match rng.random_range(0..30) {
                    0 => stream.skip_one(),
                    1 => _ = stream.take_one(&[Cell::Number(f64::INFINITY)], "odd").unwrap(),
                    _ => _ = stream.take_one(&cells(&row), &class.to_string()).unwrap(),
                }
                // Also between a row and the search that it has made due.
                if is_broken && stops.contains(&place) {
                    stream = serde_json::from_str(&serde_json::to_string(&stream).unwrap()).unwrap();
                }
                if let Some(search) = stream.due_search() {
                    stream.adopt(search.run(&|| ControlFlow::Continue(())).unwrap());
                }
            }
            (serde_json::to_string(&stream).unwrap(), stream.standing())
        });
        prop_assert!(broken == unbroken);
    }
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

#[test]
fn rows_in_runs_are_promised_nothing_until_a_stretch_has_tried_the_rules() {
    // The label follows `x0` alone.
    for (wandering, is_wandering) in [(4, false), (0, true)] {
        let settings = Settings {
            min_accuracy: Some(0.7),
            ..Settings::default()
        };
        let (mut stream, mut rng) = (stream(settings), seeded(21));
        let mut run = |stream: &mut Stream, rows: std::ops::Range<u32>| {
            for place in rows {
                let mut row = Row::random(&mut rng);
                row.x[wandering] = 0.5 + (f64::from(place) / 3.0).sin() / 2.0;
                let label = usize::from(row.x[0] > 0.5).to_string();
                stream.learn_one(&cells(&row), &label).unwrap();
            }
            (stream.reliability() > 0.0, stream.is_endorsed())
        };
        assert_eq!(run(&mut stream, 0..400), (!is_wandering, !is_wandering));
        assert_eq!(run(&mut stream, 400..900), (true, !is_wandering));
        assert_eq!(run(&mut stream, 900..2000), (true, true));
    }
}

#[test]
fn a_saved_guess_waits_for_a_stretch_of_its_own_while_no_change_predicts() {
    // The rare class comes in long runs, and from row 2,000 on in short ones.
    let class = |row: usize| match row {
        ..2000 => usize::from(row % 200 >= 170),
        _ => usize::from(row % 16 >= 12),
    };
    let promised = |rows: usize| {
        let (stream, _) = follow((0..rows).map(|row| (0.0, class(row))));
        let standing = stream.standing().unwrap();
        assert_eq!(standing.change_count, 1);
        let saved = standing.table_model.unwrap().promise;
        (saved.unseen_rows >= STRETCH.into(), saved.reliability > 0.0)
    };
    assert_eq!(promised(2450), (false, false));
    assert_eq!(promised(3000), (true, true));
}

/// Rows whose label lasts for about `run` rows and shows weakly in a number, each answered `delay`
/// rows after it was asked about. Gives the stream, and whether each prediction was right.
fn with_late_labels(run: f64, delay: usize) -> (Stream, Vec<bool>) {
    let (mut rng, mut class) = (seeded(3), 0);
    let mut row = |_| {
        class ^= usize::from(rng.random_bool(1.0 / run));
        (class as f64 + 2.0 * rng.random::<f64>(), class.to_string())
    };
    let rows: Vec<(f64, String)> = (0..2000).map(&mut row).collect();
    let field = Field::new("x", Kind::Numeric);
    let (mut stream, mut hits) = (
        Stream::new("y", [field], Settings::default()).unwrap(),
        vec![],
    );
    let key = |row: usize| Key::id(&row.to_string());
    for (place, (x, label)) in rows.iter().enumerate() {
        let said = stream
            .ask(key(place), &[Cell::Number(*x)])
            .unwrap()
            .map(|said| said.class);
        hits.push(said.is_some_and(|class| stream.classes()[class] == *label));
        if let Some(late) = place.checked_sub(delay) {
            stream.answer(key(late), &[], &rows[late].1).unwrap();
            stream.search_if_due();
        }
        if place == 1000 {
            stream = serde_json::from_str(&serde_json::to_string(&stream).unwrap()).unwrap();
        }
    }
    (stream, hits)
}

#[test]
fn late_labels_are_scored_against_what_was_said_and_promise_no_more() {
    let (stream, hits) = with_late_labels(30.0, 60);
    let standing = stream.standing().unwrap();
    assert_eq!(
        (standing.rows, standing.late.waiting, standing.late.delay),
        (2000, 60, 60)
    );
    assert_eq!(standing.overall_accuracy, share(&hits[..1940]));
    assert!(standing.baselines.no_change.unwrap() < 0.65);
    // The number alone gets three rows in four right.
    let live = share(&hits[1000..]);
    assert!(live > 0.68 && stream.reliability() < live, "{live}");
    let promises = stream.history().samples.iter().map(|at| at.reliability);
    let boldest = promises.fold(0.0, f64::max);
    assert!((0.4..0.75).contains(&boldest), "{boldest}");
}

#[test]
fn a_label_that_is_only_a_little_late_is_still_read() {
    let (_, hits) = with_late_labels(100.0, 3);
    assert!(share(&hits[1000..]) > 0.92, "{}", share(&hits[1000..]));
}

#[test]
fn a_column_that_goes_empty_is_noticed_without_labels_and_ends_the_promise() {
    let (mut stream, mut rng) = (stream(Settings::default()), seeded(1));
    feed(&mut stream, FIRST, 600, &mut rng);
    assert!(stream.reliability() > 0.6);
    let mut news = Vec::new();
    for place in 601..=700 {
        let mut row = cells(&Row::random(&mut rng));
        if place <= 680 {
            row[0] = Cell::Missing;
        }
        stream.pass_one(&row);
        news.extend(
            stream
                .column_news()
                .iter()
                .map(|it| (it.column.clone(), it.row, it.filled_at)),
        );
        assert_eq!(stream.reliability() == 0.0, (630..=680).contains(&place));
    }
    assert_eq!(
        news,
        [("x0".into(), 601, None), ("x0".into(), 601, Some(681))]
    );
}
