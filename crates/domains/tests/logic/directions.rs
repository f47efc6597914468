//! `rising` and `falling` hold for every row of the printed model.

use domains::logic::learn::{DirectionError, Form, LearnError, Settings, learn};
use domains::logic::{Dataset, Model};

use crate::rows::{Concept, Row, dataset, fit, numbers, sample, seeded, table};

/// Class 1 comes with `x0`, but for a dip and for the letter `a`.
const DIPPED: Concept = |Row { x, c }| {
    let x0 = if c[0] == "a" { 1.0 - x[0] } else { x[0] };
    usize::from(x0 + 0.3 * x[1] > 0.7 && !(0.8..0.9).contains(&x[0]))
};

/// The least and the greatest change in the probability of class 1, as `x0` takes a step up.
fn changes(model: &Model) -> (f64, f64) {
    let rng = &mut seeded(9);
    let mut rows: Vec<Row> = (0..3000).map(|_| Row::random(rng)).collect();
    let before = model.predict(&table(&rows)).unwrap().probabilities;
    rows.iter_mut().for_each(|row| row.x[0] += 0.05);
    let after = model.predict(&table(&rows)).unwrap().probabilities;
    let changes = after
        .iter()
        .zip(before)
        .skip(1)
        .step_by(2)
        .map(|(after, before)| after - before);
    changes.fold((0.0, 0.0), |(least, most), change| {
        (change.min(least), change.max(most))
    })
}

#[test]
fn the_chance_of_the_event_never_goes_against_a_direction() {
    let rows = sample(DIPPED, 3000, 0.05, 1);
    for form in [Form::Scorecard, Form::Formula] {
        let free = Settings {
            form,
            ..Settings::default()
        };
        assert!(changes(&fit(&rows, &free).model).0 < -0.1);
        let rising = Settings {
            rising: vec!["x0".into()],
            ..free.clone()
        };
        let falling = Settings {
            falling: vec!["x0".into()],
            event: Some("0".into()),
            ..free
        };
        for settings in [rising, falling] {
            let model = fit(&rows, &settings).model;
            let (least, most) = changes(&model);
            assert!(least > -1e-12 && most > 0.05, "{model}");
        }
    }
}

#[test]
fn directions_that_mean_nothing_are_refused() {
    let (table, labels) = sample(|row| (3.0 * row.x[0]) as usize, 100, 0.0, 1);
    let rows = Dataset::new(table, labels).unwrap();
    let refusal = |column: &str, change: fn(&mut Settings)| {
        let mut settings = Settings {
            rising: vec![column.into()],
            event: Some("2".into()),
            ..Settings::default()
        };
        change(&mut settings);
        match learn(&rows, &settings) {
            Err(LearnError::Direction(error)) => error,
            _ => panic!("{settings:?} was not refused"),
        }
    };
    assert_eq!(
        refusal("x9", |_| ()),
        DirectionError::UnknownColumn("x9".into())
    );
    assert_eq!(
        refusal("c0", |_| ()),
        DirectionError::Unordered("c0".into())
    );
    assert_eq!(
        refusal("x0", |s| s.falling = s.rising.clone()),
        DirectionError::BothWays("x0".into())
    );
    assert_eq!(
        refusal("x0", |s| s.event = None),
        DirectionError::NoEvent(3)
    );
    assert_eq!(
        refusal("x0", |s| s.form = Form::Segen),
        DirectionError::Segen
    );
    let unknown = refusal("x0", |s| s.event = Some("7".into()));
    assert!(matches!(unknown, DirectionError::UnknownEvent { .. }));
}

#[test]
fn the_findings_say_whose_chance_was_kept_to_a_direction() {
    let dose = Vec::from_iter((0..300).map(f64::from));
    let classes = dose.iter().map(|&dose| usize::from(dose < 220.0)).collect();
    let rows = dataset(vec![numbers("dose", dose)], classes);
    let settings = Settings {
        rising: vec!["dose".into()],
        ..Settings::default()
    };
    let findings = learn(&rows, &settings).unwrap().findings(None).unwrap();
    let rarer = &rows.labels().classes()[0];
    let said = format!("In any row, the chance of {rarer} never falls as dose grows.");
    assert_eq!(findings.directions.unwrap().to_string(), said);
}
