use approx::assert_relative_eq;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use super::*;
use crate::logic::formula::tests::{fields, random_formula, rows};
use crate::logic::{Categories, Cell, Column, Table, Values};

pub(crate) fn model(classes: &[&str], body: Body) -> Model {
    let classes = classes.iter().map(|&class| class.into()).collect();
    Model {
        target: "y".into(),
        classes,
        fields: fields(),
        body,
    }
}

pub(crate) fn formula(text: &str) -> Formula {
    Formula::parse(text, &fields()).unwrap()
}

fn verdict(class: usize, classes: usize) -> Verdict {
    Verdict {
        class,
        probabilities: (0..classes)
            .map(|other| f64::from(other == class))
            .collect(),
    }
}

/// Rules of 10 bits each, with the first class where none holds.
pub(crate) fn list(rules: impl IntoIterator<Item = (Formula, usize)>, classes: usize) -> Body {
    let rule = |(when, class)| Rule {
        when,
        then: verdict(class, classes),
        bits: Bits::from(10),
    };
    Body::Formula(RuleList {
        rules: rules.into_iter().map(rule).collect(),
        otherwise: verdict(0, classes),
    })
}

/// Lines of 10 bits each, at 10 points to the bit.
pub(crate) fn card(
    base: &[f64],
    terms: impl IntoIterator<Item = (Descriptor, Vec<(usize, f64)>)>,
) -> Body {
    let term = |(descriptor, points)| Term {
        descriptor,
        points,
        bits: 10.0,
    };
    Body::Scorecard(Scorecard {
        base: base.to_vec(),
        terms: terms.into_iter().map(term).collect(),
        points_per_bit: 10.0,
        link: Link::Shared { blend: 0.1 },
    })
}

pub(crate) const SLOPE: Descriptor = Descriptor::Slope {
    column: 0,
    low: -0.5,
    high: 1.5,
    empty: 0.25,
};

/// Its points are small decimals, so that many rows tie.
pub(crate) fn random_model(rng: &mut StdRng) -> Model {
    let classes = &["it's", "\"b\"\n--", "\\c\u{202e}é"][..rng.random_range(2..=3)];
    let count = rng.random_range(0..6);
    let class = |rng: &mut StdRng| rng.random_range(0..classes.len());
    if rng.random_bool(0.4) {
        let rules = (0..count).map(|_| (random_formula(rng, 2), class(rng)));
        return model(classes, list(rules, classes.len()));
    }
    let term = |_| {
        let descriptor = if rng.random_bool(0.3) {
            SLOPE
        } else {
            Descriptor::When(random_formula(rng, 2))
        };
        (
            descriptor,
            vec![(class(rng), *[-0.1, 0.1, 0.2, 0.3].choose(rng).unwrap())],
        )
    };
    model(
        classes,
        card(&[0.0, 0.1, -0.2][..classes.len()], (0..count).map(term)),
    )
}

/// The rows as a table, with its columns in reverse order.
pub(crate) fn table(rows: &[[Cell<'_>; 4]]) -> Table {
    let column = |(index, field): (usize, Field)| {
        let (mut numbers, mut texts) = (Vec::new(), Categories::default());
        for row in rows {
            let (number, code) = match row[index] {
                Cell::Missing => (f64::NAN, Categories::MISSING),
                Cell::Number(number) => (number, 0),
                Cell::Text(text) => {
                    let known = texts.levels.iter().position(|level| level == text);
                    let code = known.unwrap_or(texts.levels.len());
                    texts.levels.extend(known.is_none().then(|| text.into()));
                    (0.0, code as u32)
                }
            };
            numbers.push(number);
            texts.codes.push(code);
        }
        let values = if index < 2 {
            Values::Numeric(numbers)
        } else {
            Values::Categorical(texts)
        };
        Column {
            name: field.name,
            values,
        }
    };
    Table::new(
        rows.len(),
        fields().into_iter().enumerate().rev().map(column).collect(),
    )
    .unwrap()
}

fn said(model: &Model, row: &[Cell<'_>]) -> Prediction {
    let mut prediction = Prediction::default();
    model.predict_row(row, &mut prediction);
    prediction
}

fn two_class_card() -> Model {
    let terms = [
        (Descriptor::When(formula("c = a")), vec![(0, 0.1), (1, 0.4)]),
        (SLOPE, vec![(1, 10.0)]),
    ];
    model(&["no", "yes"], card(&[0.3, 0.0], terms))
}

#[test]
fn a_table_is_predicted_as_its_rows_are() {
    let rows = rows().repeat(4);
    let table = table(&rows);
    let mut rng = StdRng::seed_from_u64(3);
    for _ in 0..30 {
        let model = random_model(&mut rng);
        let (all, bound) = (model.predict(&table).unwrap(), model.bind(&table).unwrap());
        let mut cursor = bound.cursor();
        for (index, shares) in all.probabilities.chunks(model.classes.len()).enumerate() {
            let one = said(&model, &rows[index]);
            assert_eq!(cursor.predict(index), &one);
            assert_eq!(
                (all.classes[index] as usize, shares),
                (one.class, &one.probabilities[..])
            );
        }
    }
}

#[test]
fn a_list_reads_as_groups_of_ors_and_a_whole_group_fires() {
    let rules = [("x > 0 AND c = a", 1), ("x > 1", 1), ("c = a", 2)]
        .map(|(text, class)| (formula(text), class));
    let model = model(&["low", "high", "in between"], list(rules, 3));
    let text = "y is high if\n1     x > 0 AND c = a\n2  OR x > 1\nelse \"in between\" if\n3     c = a\nelse low";
    assert_eq!(model.to_string(), text);
    let prediction = said(&model, &[Cell::Number(2.0), Cell::Missing, Cell::Text("a")]);
    assert_eq!((prediction.class, prediction.fired), (1, vec![0, 1]));
}

#[test]
fn a_scorecard_predicts_as_it_is_scored_by_hand() {
    let model = two_class_card();
    assert_eq!(
        model.to_string(),
        "y is yes if the points add up to more than 0, else no\n   \
         -0.3 to start\n\
         1  +0.3 if c = a\n\
         2   +10 per unit of x above -0.5, up to 1.5 (empty is 0.25)\n\
         a lead of 10 more about doubles the odds"
    );
    let row = |x| said(&model, &[Cell::Number(x), Cell::Missing, Cell::Text("a")]);
    // Exactly 0 points, which binary arithmetic makes a little more or less.
    assert_eq!((row(-3.0).class, row(-3.0).fired), (0, vec![0]));
    // 20 points are odds of 4 to 1, and a tenth of the labels are taken as random.
    assert_relative_eq!(row(7.0).probabilities[1], 0.9 * 0.8 + 0.05, epsilon = 1e-12);
}

#[test]
fn odds_against_the_rest_become_probabilities_at_any_size() {
    let shares = |base: &[f64]| {
        let Body::Scorecard(card) = card(base, []) else {
            unreachable!()
        };
        let card = Scorecard {
            link: Link::EachAgainstRest,
            ..card
        };
        said(&model(&["a", "b"], Body::Scorecard(card)), &[]).probabilities
    };
    // 4/5 and 1/2, scaled.
    assert_relative_eq!(shares(&[20.0, 0.0])[0], 8.0 / 13.0, epsilon = 1e-12);
    assert_relative_eq!(shares(&[-1e6, -1e6 - 10.0])[0], 2.0 / 3.0, epsilon = 1e-12);
}

#[test]
fn a_column_must_be_there_and_of_its_kind_unless_it_is_empty() {
    let model = model(&["no", "yes"], list([(formula("c IS EMPTY"), 1)], 2));
    let predict = |name: &str, number| {
        let column = Column {
            name: name.into(),
            values: Values::Numeric(vec![number]),
        };
        model
            .predict(&Table::new(1, vec![column]).unwrap())
            .map(|said| said.classes)
    };
    assert_eq!(predict("c", f64::NAN), Ok(vec![1]));
    assert_eq!(predict("c", 1.0), Err(PredictError::NotTexts("c".into())));
    assert_eq!(predict("d", 1.0), Err(PredictError::NoColumn("c".into())));
}

/// The JSON pointer of every value.
fn pointers(value: &Value, path: String, found: &mut Vec<String>) {
    match value {
        Value::Array(items) => (0..)
            .zip(items)
            .for_each(|(key, item)| pointers(item, format!("{path}/{key}"), found)),
        Value::Object(items) => items
            .iter()
            .for_each(|(key, item)| pointers(item, format!("{path}/{key}"), found)),
        _ => {}
    }
    found.push(path);
}

#[test]
fn a_damaged_model_is_refused_or_still_gives_probabilities() {
    let rows: Vec<_> = rows().into_iter().step_by(97).collect();
    let damages = [
        json!(0),
        json!(3),
        json!(-1),
        json!(1e308),
        json!([]),
        json!("x"),
        json!("missing"),
    ];
    let mut rng = StdRng::seed_from_u64(4);
    let mut refused = 0;
    for _ in 0..20 {
        let model = random_model(&mut rng);
        let sound = serde_json::to_value(&model).unwrap();
        assert_eq!(
            serde_json::from_value::<Model>(sound.clone()).unwrap(),
            model
        );
        let mut places = Vec::new();
        pointers(&sound, String::new(), &mut places);
        for (place, damage) in places
            .iter()
            .flat_map(|place| damages.iter().map(move |damage| (place, damage)))
        {
            let mut damaged = sound.clone();
            *damaged.pointer_mut(place).unwrap() = damage.clone();
            let Ok(model) = serde_json::from_value::<Model>(damaged) else {
                refused += 1;
                continue;
            };
            assert!(
                model
                    .to_python(Default::default())
                    .contains(&model.lines()[0].text)
            );
            for row in &rows {
                let prediction = said(&model, row);
                assert!(prediction.class < model.classes.len());
                assert_relative_eq!(
                    prediction.probabilities.iter().sum::<f64>(),
                    1.0,
                    epsilon = 1e-3
                );
            }
        }
    }
    assert!(refused > 1000);
}

#[test]
fn a_model_past_a_limit_is_refused() {
    let deep =
        (0..=Formula::MAX_DEPTH).fold(formula("x > 0"), |inner, _| Formula::And(vec![inner]));
    let wide = Formula::Or(vec![formula("x > 0"); Model::MAX_CONDITIONS + 1]);
    for (formula, words) in [
        (deep, "rule 1: its formula nests"),
        (wide, "at most 100000 conditions"),
    ] {
        let error = model(&["no", "yes"], list([(formula, 1)], 2))
            .check()
            .unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}
