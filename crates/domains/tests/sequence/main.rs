//! `domains::sequence`, through its public interface.

#![cfg(feature = "sequence")]

mod chance;
mod forms;
mod fractions;
mod reading;
mod rules;
mod trust;

use domains::sequence::{Answer, BigInt, Explanation, Number, Settings, Terms, explain};
use evidence_math::Risk;

/// The answer with ten next terms.
fn answer<T: Clone + Into<BigInt>>(terms: &[T]) -> Answer {
    let terms = Terms::new(terms.iter().map(|term| Some(term.clone().into()))).unwrap();
    explain(&terms, &Settings::new(Risk::default(), 10).unwrap())
}

fn numbers(integers: &[BigInt]) -> Vec<Number> {
    integers.iter().cloned().map(Number::from).collect()
}

fn best(text: &str) -> Explanation {
    answer_to(text).best().expect(text).clone()
}

fn written(numbers: &[Number]) -> String {
    let words: Vec<String> = numbers.iter().map(Number::to_string).collect();
    words.join(" ")
}

fn answer_to(text: &str) -> Answer {
    explain(&text.parse().unwrap(), &Settings::default())
}
