//! The same rows give the same rules, wherever they are held.

use domains::logic::learn::{Labels, Settings};
use domains::logic::partitions::{self, Answer, Partition, Request};
use domains::logic::{Categories, Hints};
use evidence_math::Risk;

use crate::rows::{Concept, PLANTED, Row, accuracy, fit, sample};

#[test]
fn the_model_is_the_same_on_any_number_of_threads() {
    let sum: Concept = |Row { x, c }| usize::from(x[0] + x[1] > 1.0 || c[0] == "a");
    let rows = sample(sum, 40_000, 0.1, 1);
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| fit(&rows, &Settings::default()))
    });
    assert_eq!(one, three);
}

#[test]
fn partitions_that_are_rebuilt_midway_give_the_rules_of_the_whole_table() {
    let rows = sample(PLANTED, 15_000, 0.1, 2);
    let (table, labels) = &rows;
    let build = |number: usize| {
        let ends = [0, 10, 10, 9000, 15_000];
        let own: Vec<u32> = (ends[number]..ends[number + 1]).collect();
        let texts = own
            .iter()
            .map(|&row| Some(&labels.classes()[labels.codes()[row as usize] as usize]));
        let labels = Labels::new("y".into(), Categories::from_texts(texts)).unwrap();
        Partition::new(number, table.take(&own), labels).unwrap()
    };
    let (mut partitions, mut rounds) = ([0, 1, 2, 3].map(build), 0);
    let mut ask = |request: &Request| {
        rounds += 1;
        if rounds % 7 == 0 {
            partitions[2] = build(2);
        }
        let answers = partitions
            .iter_mut()
            .map(|partition| partition.answer(request));
        let merged = answers.reduce(|all, later| Answer::merge(all?, later?));
        Ok(merged.unwrap().unwrap().digest(request).unwrap())
    };
    let spread = partitions::learn(
        &mut ask,
        &Hints::default(),
        &Settings::default(),
        Risk::default(),
    );
    assert_eq!(spread.unwrap().0, fit(&rows, &Settings::default()).model);
}

#[test]
fn a_large_table_takes_few_rounds() {
    let sum: Concept = |Row { x, c }| usize::from(x[0] + x[1] > 1.0 || c[0] == "a");
    for concept in [PLANTED, sum] {
        let (table, labels) = sample(concept, 250_000, 0.1, 3);
        let (mut partition, mut rounds) = (Partition::new(0, table, labels).unwrap(), 0);
        let mut ask = |request: &Request| {
            rounds += 1;
            Ok(partition.answer(request).unwrap().digest(request).unwrap())
        };
        let (hints, settings) = (Hints::default(), Settings::default());
        let (model, _) = partitions::learn(&mut ask, &hints, &settings, Risk::default()).unwrap();
        assert!(accuracy(&model, concept) > 0.98, "{model}");
        assert!(rounds <= 100, "{rounds} rounds for {model}");
    }
}
