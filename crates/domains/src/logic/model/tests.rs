mod damage;
mod rules_text;

use approx::assert_relative_eq;
use evidence_math::{Bits, Probability};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use super::*;
use crate::logic::model::formula::tests::{fields, random_formula, rows};
use crate::logic::{Categories, Cell, Column, Field, Formula, Table, Values};

pub(crate) fn model(classes: &[&str], body: Body) -> Model {
    let classes = classes.iter().map(|&class| class.into()).collect();
    Model::new("y".into(), classes, fields(), body).unwrap()
}

pub(crate) fn formula(text: &str) -> Formula {
    Formula::parse(text, &fields()).unwrap()
}

fn verdict(class: usize, classes: usize) -> Verdict {
    Verdict::of((0..classes).map(|other| f64::from(other == class)))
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

/// At 10 points to the bit, with a tenth of the labels taken as random.
pub(in crate::logic) fn tally(
    base: &[f64],
    lines: impl IntoIterator<Item = (Descriptor, Points)>,
) -> Tally {
    let blend = Probability::new(0.1).unwrap();
    Tally {
        base: base.to_vec(),
        lines: lines.into_iter().collect(),
        doubling: 10.0,
        link: Link::Shared { blend },
    }
}

fn slope(low: f64, high: f64) -> Descriptor {
    let ramp = Ramp {
        low,
        high,
        rise: high - low,
    };
    Descriptor::Ramp {
        column: 0,
        ramp,
        empty: 0.25,
    }
}

fn when(text: &str) -> Descriptor {
    Descriptor::When(formula(text))
}

fn typical() -> [Typical; 4] {
    let text = || Typical::Text("a".into());
    [Typical::Number(0.5), Typical::Number(0.0), text(), text()]
}

/// The tally by column, where the columns `with_empty` had empty cells.
fn by_column(classes: &[&str], tally: Tally, with_empty: &[usize]) -> Model {
    let facts = Facts {
        flags: Vec::new(),
        fields: &fields(),
        typical: &typical(),
        with_empty,
        levels: Default::default(),
    };
    let mut model = model(classes, Body::from(tally.by_column(0, &facts)));
    model.with_empty = with_empty.into();
    model
}

const CLASSES: [&str; 5] = ["it's", "\"b\"\n--", "\\c\u{202e}é", "points", "0"];

/// Its slopes have whole points at every number where a line starts or ends.
fn random_tally(rng: &mut StdRng, classes: usize, unit: f64) -> Tally {
    let count = rng.random_range(0..8);
    let line = |_| {
        let descriptor = match rng.random_range(0..6) {
            0 => slope(-0.5, 1.5),
            1 => slope(0.0, 1.0),
            choice => Descriptor::When(random_formula(rng, choice % 3)),
        };
        let points = [-1.0, 1.0, 2.0, 3.0].choose(rng).unwrap() * unit;
        (descriptor, vec![(rng.random_range(0..classes), points)])
    };
    let base = [0.0, 1.0, -2.0, 0.0, 1.0].map(|points| points * unit);
    tally(&base[..classes], (0..count).map(line))
}

/// A model of any form. Its points are small, so that many rows tie.
pub(crate) fn random_model(rng: &mut StdRng) -> Model {
    let classes = &CLASSES[..*[2, 2, 3, 5].choose(rng).unwrap()];
    let model = match rng.random_range(0..5) {
        0 | 1 => {
            let verdict = |rng: &mut StdRng| {
                let weights = Vec::from_iter(classes.iter().map(|_| rng.random_range(1..4)));
                let sum = f64::from(weights.iter().sum::<u8>());
                Verdict::of(weights.into_iter().map(|weight| f64::from(weight) / sum))
            };
            let (count, otherwise) = (rng.random_range(0..6), verdict(rng));
            let rule = |_| Rule {
                when: random_formula(rng, 2),
                then: verdict(rng),
                bits: Bits::ZERO,
            };
            let rules = (0..count).map(rule).collect();
            model(classes, Body::Formula(RuleList { rules, otherwise }))
        }
        2 => {
            let mut tally = random_tally(rng, classes.len(), 0.1);
            if rng.random_bool(0.3) {
                tally.link = Link::EachAgainstRest;
            }
            let mut card = tally.line_by_line().unwrap();
            for term in card.terms.iter_mut().filter(|term| term.when.is_none()) {
                term.when = rng.random_bool(0.3).then(|| random_formula(rng, 1));
            }
            model(classes, Body::from(card))
        }
        _ => by_column(classes, random_tally(rng, classes.len(), 2.0), &[0, 2]),
    };
    match rng.random_bool(0.2) {
        true => model.with_costs(&[(classes[1].into(), 1.5)]).unwrap(),
        false => model,
    }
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
    model.predict_cells(|column| row.get(column).copied().unwrap_or(Cell::Missing))
}

fn read(text: &str) -> Model {
    Model::from_rules(text).unwrap().0
}

/// Lines as a search finds them, with `x` scattered over four.
fn loans() -> Model {
    let lines = [
        (when("c != a"), vec![(0, 26.0)]),
        (slope(0.0, 2.0), vec![(1, 20.0)]),
        (when("NOT (x <= 3)"), vec![(0, 7.0)]),
        (when("x > 4"), vec![(0, 5.0)]),
        (when("x <= 4"), vec![(0, 5.0)]),
        (when("x > 1 AND c = b"), vec![(0, 9.0)]),
    ];
    by_column(&["bad", "good"], tally(&[0.0, 15.0], lines), &[0])
}

#[test]
fn a_table_is_predicted_as_its_rows_are() {
    let rows = rows().repeat(4);
    let table = table(&rows);
    let mut rng = StdRng::seed_from_u64(3);
    for _ in 0..60 {
        let model = random_model(&mut rng);
        let (all, bound) = (model.predict(&table).unwrap(), model.bind(&table).unwrap());
        assert_eq!(bound.classes(), all.classes);
        let mut cursor = bound.cursor();
        for (index, shares) in all.probabilities.chunks(model.classes().len()).enumerate() {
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
fn rules_that_change_no_class_are_worded_as_risks() {
    let model = read(
        "y is bad if x > 9 else good if x > 3 (chances: good 0.7, bad 0.3)
         else good if x > 1 (chances: good 0.9, bad 0.1) else good (chances: good 0.99, bad 0.01)",
    );
    let text = "\
y is bad if
1     x > 9
else good, and the chance of bad is
2       30.0% if x > 3
3  else 10.0% if x > 1
   else  1.0%";
    assert_eq!(model.to_string(), text);
}

#[test]
fn a_scorecard_has_each_column_once_and_predicts_as_it_is_scored_by_hand() {
    let model = loans();
    let text = "\
y is bad from 20 points on, else good.
1  c  a: 0   any other: +26
2  x  at 0: +10   at 2: -30   at 3: -30   just above: -23   empty: +7
3  +9 if x > 1 AND c = b
Between two \"at\" entries the points follow a straight line. Beyond the ends they stay level.
What is not listed has no points. 10 points more about double the odds.";
    assert_eq!(model.to_string(), text);
    // The cut-off; a, +26; three corners, "empty" and five numbers; two tests and +9.
    assert_eq!(model.size(), 1 + 2 + 9 + 3);
    let row = |x, c| said(&model, &[Cell::Number(x), Cell::Missing, Cell::Text(c)]);
    assert_eq!(
        (row(0.5, "a").total, row(0.5, "a").fired),
        (Some(0.0), vec![])
    );
    assert_eq!(row(1.5, "b").total, Some(26.0 - 20.0 + 9.0));
    // Exactly 20 points, which binary arithmetic makes a little more or less.
    assert_eq!([row(0.8, "new").class, row(0.81, "new").class], [0, 1]);
    // 20 points below the cut-off are odds of 1 to 4, and a tenth of the labels are random.
    assert_relative_eq!(
        row(0.5, "a").probabilities[0],
        0.9 * 0.2 + 0.05,
        epsilon = 1e-12
    );
}

#[test]
fn many_classes_make_a_grid() {
    let lines = [
        (slope(0.0, 2.0), vec![(0, 10.0)]),
        (slope(1.0, 3.0), vec![(2, -4.0)]),
        (when("c IN (b, d)"), vec![(1, 5.0)]),
        (when("x <= 1 AND c = a"), vec![(2, 3.0)]),
    ];
    let model = by_column(&["bus", "car", "van"], tally(&[1.0, 0.0, -2.0], lines), &[]);
    let text = "\
y is the class with the most points, or in a tie the first.
                       bus  car  van
   to start             +6    0   +1
1  x  at 0              -5         |
      at 1               |         0
      at 2             +15         |
      at 3               |        -8
2  c  b, d                   +5
      any other               0
3  if x > 1 OR c != a             -3";
    assert_eq!(model.to_string().get(..text.len()), Some(text), "\n{model}");
}

#[test]
fn grouping_by_column_keeps_the_points_and_gives_a_typical_row_none() {
    let mut rng = StdRng::seed_from_u64(8);
    for round in 0..200 {
        let classes = &CLASSES[..2 + round % 3];
        let tally = random_tally(&mut rng, classes.len(), 2.0);
        let lines = model(classes, Body::from(tally.clone().line_by_line().unwrap()));
        let grouped = by_column(classes, tally, &[0, 1, 2, 3]);
        // An empty cell counts as 0.25 on a slope, whose points are rounded.
        for row in rows()
            .iter()
            .step_by(7)
            .filter(|row| row[0] != Cell::Missing)
        {
            let (ours, theirs) = (said(&grouped, row), said(&lines, row));
            assert_eq!(ours.class, theirs.class, "{row:?}\n{lines}\n{grouped}");
            assert_relative_eq!(
                ours.probabilities[..],
                theirs.probabilities[..],
                epsilon = 1e-9
            );
        }
        let typical = typical();
        assert_eq!(
            said(&grouped, &typical.each_ref().map(Typical::cell)).fired,
            [0; 0],
            "{grouped}"
        );
        let columns: Vec<_> = grouped.shapes().filter_map(Shape::column).collect();
        assert_eq!(
            columns.len(),
            std::collections::HashSet::<_>::from_iter(&columns).len()
        );
    }
}

#[test]
fn long_rules_and_many_classes_fit_100_columns() {
    let names = Vec::from_iter((0..40).map(|index| format!("category-{index}")));
    let long = format!("c IN ({}) AND x > 1 AND not NOT IN ({0})", names.join(", "));
    let long = long.replace("not NOT", "\"not\" NOT");
    let set = format!("c IN ({})", names.join(", "));
    for count in [2, 4, 40] {
        let classes = Vec::from_iter(names[..count].iter().map(String::as_str));
        let points = || Vec::from_iter((0..count).map(|class| (class, class as f64 + 1.0)));
        let lines = [when(&long), when(&set), slope(0.0, 9.0)].map(|line| (line, points()));
        let card = by_column(&classes, tally(&vec![0.0; count], lines), &[0, 2]);
        for model in [card, model(&classes, list([(formula(&long), 1)], count))] {
            let text = model.to_string() + "\n" + &model.to_rules(&Notation::default());
            assert!(
                text.lines().all(|line| line.chars().count() <= 100),
                "{text}"
            );
        }
    }
}

#[test]
fn reasons_are_the_columns_that_speak_for_the_prediction() {
    let rows = [[
        Cell::Number(1.5),
        Cell::Missing,
        Cell::Text("b"),
        Cell::Missing,
    ]];
    let (model, table) = (loans(), table(&rows));
    let bound = model.bind(&table).unwrap();
    let reasons = model.reasons();
    let told = reasons.bind(&table).unwrap().of(0..1, 3).remove(0);
    // The 20 points of `x` for the predicted class, less its half of the conjunction's 9 against it.
    let expected = super::Reason {
        reason: "x".into(),
        points: Some(-15.5),
        value: Some("1.5".into()),
    };
    assert_eq!(told, [expected]);
    // The row is good, and only `x` says so.
    assert_eq!(bound.cursor().witnesses(0, 0), [1]);
}

#[test]
fn a_saved_cost_has_the_limits_of_a_given_one() {
    for (cost, is_valid) in [(1e9, true), (1e99, false), (1e-99, false)] {
        let mut saved = serde_json::to_value(loans()).unwrap();
        saved["costs"] = serde_json::json!([cost, 1.0]);
        assert_eq!(serde_json::from_value::<Model>(saved).is_ok(), is_valid);
        assert_eq!(
            loans().with_costs(&[("bad".into(), cost)]).is_ok(),
            is_valid
        );
    }
}

#[test]
fn costs_choose_the_cheapest_class_and_leave_the_probabilities() {
    let formula =
        read("y is ok if x > 1 (chances: ok 0.7, bad 0.3) else ok (chances: ok 0.9, bad 0.1)");
    for plain in [loans(), formula] {
        let bad = plain
            .classes()
            .iter()
            .position(|class| class == "bad")
            .unwrap();
        let costly = plain.clone().with_costs(&[("bad".into(), 4.0)]).unwrap();
        let mut moved = 0;
        for step in 0..200 {
            let row = [
                Cell::Number(f64::from(step) / 100.0),
                Cell::Missing,
                Cell::Text("a"),
            ];
            let (before, after) = (said(&plain, &row), said(&costly, &row));
            assert_eq!(before.probabilities, after.probabilities);
            assert_eq!(after.class == bad, after.probabilities[bad] > 0.2, "{step}");
            moved += usize::from(before.class != after.class);
        }
        assert!(moved > 20);
    }
    let error = loans().with_costs(&[("fraud".into(), 4.0)]).unwrap_err();
    assert!(
        error.to_string().contains("fraud, which is no class"),
        "{error}"
    );
}

#[test]
fn odds_against_the_rest_become_probabilities_at_any_size() {
    let shares = |mut bits: [f64; 2]| {
        Link::EachAgainstRest.apply(&mut bits);
        bits
    };
    // 4/5 and 1/2, scaled.
    assert_relative_eq!(shares([2.0, 0.0])[0], 8.0 / 13.0, epsilon = 1e-12);
    assert_relative_eq!(shares([-1e5, -1e5 - 1.0])[0], 2.0 / 3.0, epsilon = 1e-12);
}

#[test]
fn a_column_must_be_there_and_a_category_may_be_in_any_spelling() {
    let more = String::from_iter((100..5000).map(|code| format!(", {code}")));
    let models =
        ["", &more].map(|more| read(&format!("y is yes if c IN (rent, 007{more}), else no")));
    let predict = |name: &str| {
        let texts = ["Rent", "7", "own"].map(Some);
        let values = Values::Categorical(Categories::from_texts(texts));
        let table = Table::new(
            3,
            vec![Column {
                name: name.into(),
                values,
            }],
        )
        .unwrap();
        models
            .each_ref()
            .map(|model| model.predict(&table).map(|said| said.classes))
    };
    assert_eq!(predict("c"), [Ok(vec![0, 0, 1]), Ok(vec![0, 0, 1])]);
    assert_eq!(predict("d")[0], Err(PredictError::NoColumn("c".into())));
}
