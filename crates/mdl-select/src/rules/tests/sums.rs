//! The sums that rows give, against finite differences and against each other.

use std::sync::Arc;

use approx::assert_relative_eq;
use rand::RngExt;

use super::tables::table;
use crate::RowSet;
use crate::rules::card::{Card, Slot};
use crate::rules::cluster::{Part, Query, Rows, Shard, Thinning};
use crate::rules::loss::Noise;
use crate::rules::question::{
    Basis, Coverage, Curvature, Fit, Histograms, Listing, Probe, Question, Screen, Signal,
};
use crate::rules::{Classes, Conjunction, Feature, InMemory, Label, Literal, Table, Test};

const CLASSES: usize = 3;

fn weighted(rows: usize) -> Table {
    table(rows, 1, |row, rng| {
        if rng.random_bool(0.1) {
            row.x[0] = f64::NAN;
        }
        Label {
            weight: rng.random_range(0.5..2.0),
            ..Label::class(rng.random_range(0..CLASSES))
        }
    })
}

/// A card with a ramp, a set and a conjunction, each for every class.
fn card(table: &Table) -> Card {
    let space = table.space();
    let set = Conjunction::of(Literal::new(3, Test::In(0b110)));
    let cut = Literal::new(1, Test::Above(space.ordered(1).unwrap().cuts[3]));
    let features = [
        Feature::When(Conjunction::default()),
        Feature::Ramp(space.ordered(0).unwrap().knots.as_ref().unwrap().ramp(0, 3)),
        Feature::When(set.with(cut)),
        Feature::When(set),
    ];
    let entry = |index: usize| {
        (
            Slot {
                score: index / 4,
                feature: index % 4,
            },
            (index as f64).sin(),
        )
    };
    let noise = Noise {
        blend: 0.2,
        parameters: Vec::new(),
    };
    Card::of(&features, (0..4 * CLASSES).map(entry).collect(), noise)
}

fn ask<Q: Question>(table: &Table, question: Q) -> Q::Answer {
    let loss = Classes::new(CLASSES);
    let query = Query {
        questions: vec![question.into_any()],
        thinning: Thinning::NONE,
    };
    let mut answers = InMemory::new(table, &table.space(), &loss)
        .answer(query)
        .unwrap();
    Q::read(answers.0.remove(0)).unwrap()
}

fn curvature(card: &Card) -> Curvature {
    Curvature {
        card: Arc::new(card.clone()),
        features: card.features.clone(),
        groups: vec![card.slots.clone()],
    }
}

fn moved(card: &Card, slot: usize, step: f64) -> Fit {
    let mut card = card.clone();
    *card.weights.get_mut(slot).unwrap_or(&mut card.noise.blend) += step;
    Fit(Arc::new(card))
}

#[test]
fn gradients_match_finite_differences() {
    let table = weighted(300);
    let card = card(&table);
    let sums = ask(&table, moved(&card, 0, 0.0));
    for (index, &gradient) in sums.gradient.iter().chain([&sums.blend.value]).enumerate() {
        let [below, above] =
            [-0.005, 0.005].map(|step| ask(&table, moved(&card, index, step)).nats);
        assert_relative_eq!(
            gradient,
            (below - above) / 0.01,
            epsilon = 0.02,
            max_relative = 1e-3
        );
    }
    assert_eq!(ask(&table, curvature(&card))[0].gradient, sums.gradient);
}

#[test]
fn the_information_matches_finite_differences_where_labels_follow_the_card() {
    // Each row comes once for each class, weighted by the probability that the card gives it.
    let rows = weighted(40);
    let (card, space, loss) = (card(&rows), rows.space(), Classes::new(CLASSES));
    let values = rows.values();
    let answer = |question: Fit, part: Part<'_>| {
        let query = Query {
            questions: vec![question.into_any()],
            thinning: Thinning::NONE,
        };
        let mut sample = Shard::new(&space.binnings(), &loss, part, Thinning::NONE);
        Fit::read(sample.answer(&query, &values).0.remove(0)).unwrap()
    };
    let probability = |row: usize, class: usize| {
        let part = Part {
            values: &values,
            rows: &RowSet::from_fn(40, |other| other == row),
            label: &|_| Label::class(class),
            earlier: 0,
        };
        (-answer(moved(&card, 0, 0.0), part).nats).exp() as f32
    };
    let copy = |class: usize| {
        let weights: Vec<f32> = (0..40).map(|row| probability(row, class)).collect();
        let label = &|row| Label {
            weight: weights[row],
            ..Label::class(class)
        };
        Part {
            values: &values,
            rows: &RowSet::full(40),
            label,
            earlier: 0,
        }
        .excerpt(Thinning::NONE)
    };
    let expected = (0..CLASSES)
        .map(copy)
        .reduce(|all, more| all.followed_by(more).unwrap())
        .unwrap();

    let mut information = ask(&expected, curvature(&card))
        .remove(0)
        .information
        .into_iter();
    let screen = ask(
        &expected,
        Screen {
            card: Arc::new(card.clone()),
            features: card.features.clone(),
        },
    );
    for (i, slot) in card.slots.iter().enumerate() {
        let [below, above] =
            [-0.01, 0.01].map(|step| ask(&expected, moved(&card, i, step)).gradient);
        let difference = |j: usize| (below[j] - above[j]) / 0.02;
        for j in i..card.slots.len() {
            assert_relative_eq!(information.next().unwrap(), difference(j), epsilon = 2e-3);
        }
        assert_relative_eq!(
            screen[slot.score][slot.feature].second,
            difference(i),
            epsilon = 2e-3
        );
    }
}

#[test]
fn the_savings_of_a_feature_are_what_dropping_it_loses() {
    let table = weighted(300);
    let card = card(&table);
    let within = card.features[2].when().unwrap().clone();
    let probes = vec![Probe::new(Signal::Holding(2), within)];
    let histogram = ask(
        &table,
        Histograms {
            basis: Basis::Card(Arc::new(card.clone())),
            probes,
        },
    )
    .remove(0);
    let others = card
        .entries()
        .filter(|(slot, _)| slot.feature != 2)
        .collect();
    let without = Card::of(&card.features, others, card.noise.clone());
    let lost = ask(&table, Fit(Arc::new(without))).nats - ask(&table, Fit(Arc::new(card))).nats;
    let saved: f64 = histogram[table.space().bins(0)]
        .iter()
        .map(|bin| bin.value)
        .sum();
    assert_relative_eq!(saved, lost, epsilon = 1e-2);
}

fn numbers(value: &serde_json::Value) -> Vec<f64> {
    match value {
        serde_json::Value::Array(items) => items.iter().flat_map(numbers).collect(),
        serde_json::Value::Object(fields) => fields.values().flat_map(numbers).collect(),
        number => vec![number.as_f64().unwrap()],
    }
}

#[test]
fn the_answers_of_parts_add_up_to_those_of_the_whole() {
    const ROWS: usize = 9000;
    let table = weighted(ROWS);
    let (card, binnings, values) = (
        Arc::new(card(&table)),
        table.space().binnings(),
        table.values(),
    );
    let rules: Vec<Conjunction> = card.features[2..]
        .iter()
        .filter_map(Feature::when)
        .cloned()
        .collect();
    let probe = |signal, zoom| Probe {
        signal,
        within: rules[1].clone(),
        zoom,
    };
    let verdicts = vec![
        vec![-0.1, -3.0, -3.0],
        vec![-2.0, -0.3, -2.0],
        vec![-1.1; 3],
    ];
    let under_card = Histograms {
        basis: Basis::Card(card.clone()),
        probes: vec![
            probe(
                Signal::Gradient {
                    score: 1,
                    least: 0.1,
                },
                None,
            ),
            probe(Signal::Misfit(2), None),
            probe(Signal::Holding(2), Some((0, vec![0.4, 0.45, 0.5]))),
        ],
    };
    let under_list = Histograms {
        basis: Basis::List(Arc::new(Listing {
            rules: rules.clone(),
            verdicts,
        })),
        probes: vec![
            probe(Signal::Statistic(0), None),
            probe(Signal::Holding(0), None),
        ],
    };
    let questions = vec![
        Coverage {
            rules: rules[..1].to_vec(),
            candidates: rules.clone(),
        }
        .into_any(),
        Fit(card.clone()).into_any(),
        curvature(&card).into_any(),
        Screen {
            card: card.clone(),
            features: card.features.clone(),
        }
        .into_any(),
        under_card.into_any(),
        under_list.into_any(),
    ];
    for thinning in [Thinning::NONE, Thinning::to(1, 3)] {
        let query = Query {
            questions: questions.clone(),
            thinning,
        };
        let answers = |ends: &[usize]| {
            let of_part = |ends: &[usize]| {
                let part = Part {
                    values: &values,
                    rows: &RowSet::from_fn(ROWS, |row| (ends[0]..ends[1]).contains(&row)),
                    label: &|row| table.labels()[row],
                    earlier: ends[0] as u64,
                };
                Shard::new(&binnings, &Classes::new(CLASSES), part, thinning)
                    .answer(&query, &values)
            };
            let all = ends
                .windows(2)
                .map(of_part)
                .reduce(|all, more| all.plus(&more).unwrap());
            numbers(&serde_json::to_value(all).unwrap())
        };
        let whole = answers(&[0, ROWS]);
        for ends in [&[0, 1, ROWS][..], &[0, 0, 4000, 4000, 8500, ROWS]] {
            assert_relative_eq!(
                answers(ends)[..],
                whole[..],
                epsilon = 1e-3,
                max_relative = 1e-5
            );
        }
    }
}
