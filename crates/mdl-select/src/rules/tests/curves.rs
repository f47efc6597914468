//! What a card makes of one number.

use rand::RngExt;
use rand_distr::StandardNormal;

use super::tables::{fit, table};
use crate::rules::{
    Amounts, Column, Description, Effects, Feature, Form, InMemory, Label, RampKind, Settings,
    Table, learn,
};

fn loss(table: &Table) -> Amounts {
    let amounts = table.labels().iter().map(|label| label.value).collect();
    Amounts::new(amounts, Effects::Add).unwrap()
}

fn features(description: Description) -> Vec<Feature> {
    let Description::Scorecard(card) = description else {
        panic!("{description:?}");
    };
    card.lines.into_iter().map(|line| line.feature).collect()
}

/// The features that describe a `curve` over the numbers from 1 to 100, with normal errors.
fn drawn(seed: u64, curve: impl Fn(f64) -> f64) -> Vec<Feature> {
    let table = table(3000, seed, |row, rng| {
        row.x[0] = (100.0 * row.x[0]).round() + 1.0;
        Label::amount(curve(row.x[0]) + rng.sample::<f64, _>(StandardNormal))
    });
    features(fit(&table, &loss(&table), &Settings::default()).description)
}

#[test]
fn a_smooth_curve_has_no_steps_and_a_true_jump_has_one() {
    let steps = |features: Vec<Feature>| features.iter().filter_map(Feature::when).count();
    for seed in 0..3 {
        assert_eq!(steps(drawn(seed, |x| 10.0 * (x / 16.0).cos())), 0, "{seed}");
        assert_eq!(
            steps(drawn(seed, |x| 0.2 * x + 3.0 * f64::from(x > 65.0))),
            1,
            "{seed}"
        );
    }
}

#[test]
fn a_line_a_logarithm_and_a_hinge_take_one_ramp_each() {
    let ramp = |curve: fn(f64) -> f64| match drawn(1, curve)[..] {
        [Feature::Ramp(ramp)] => (ramp.kind, ramp.low, ramp.high),
        ref other => panic!("{other:?}"),
    };
    assert_eq!(
        ramp(|x| 0.1 * x),
        (RampKind::Line { per: 10.0 }, 1.0, 100.0)
    );
    assert_eq!(ramp(|x| 3.0 * x.ln()), (RampKind::Doublings, 1.0, 100.0));
    assert_eq!(
        ramp(|x| 0.2 * (x - 40.0).max(0.0)),
        (RampKind::Part, 40.0, 100.0)
    );
}

#[test]
fn a_column_that_is_read_as_numbers_and_as_levels_gets_points_in_one_way() {
    let codes: Vec<u32> = (0..2000).map(|row| row % 20).collect();
    let amount = |(&code, row): (&u32, u32)| {
        Label::amount(f64::from(code + 4 * u32::from(code % 7 == 3)) + f64::from(row).sin())
    };
    let labels = codes.iter().zip(0..).map(amount).collect();
    let numbers = Column::Ordered(codes.iter().copied().map(f64::from).collect());
    let table = Table::new(vec![numbers, Column::Nominal(codes)], labels);
    let readings = |columns: [usize; 2]| {
        let (space, loss) = (table.space().with_columns(columns.into()), loss(&table));
        let rows = &mut InMemory::new(&table, &space, &loss);
        let settings = Settings {
            form: Form::Scorecard,
            ..Settings::default()
        };
        let found = features(learn(&space, rows, &loss, &settings).unwrap().description);
        let is_read = |attribute| {
            found
                .iter()
                .flat_map(Feature::attributes)
                .any(|own| own == attribute)
        };
        (0..2).filter(|&attribute| is_read(attribute)).count()
    };
    assert_eq!([readings([0, 1]), readings([0, 0])], [2, 1]);
}

#[test]
fn a_line_with_a_jump_is_told_by_numbers_though_levels_come_first() {
    let codes: Vec<u32> = (0..1500).map(|row| row % 60).collect();
    let amount = |(&code, row): (&u32, u32)| {
        Label::amount(30.0 * f64::from(code > 37) - f64::from(code) + 5.0 * f64::from(row).sin())
    };
    let labels = codes.iter().zip(0..).map(amount).collect();
    let numbers = Column::Ordered(codes.iter().copied().map(f64::from).collect());
    let table = Table::new(vec![numbers, Column::Nominal(codes)], labels);
    let (space, loss) = (table.space().with_columns(vec![0, 0]), loss(&table));
    let rows = &mut InMemory::new(&table, &space, &loss);
    let found = features(
        learn(&space, rows, &loss, &Settings::default())
            .unwrap()
            .description,
    );
    assert_eq!(
        Vec::from_iter(found.iter().map(Feature::attribute)),
        [Some(0); 2]
    );
}
