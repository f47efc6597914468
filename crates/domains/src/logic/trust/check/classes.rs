//! The labels of new rows, matched to a model's classes and counted.

use std::collections::HashMap;

use crate::logic::{Categories, Model, Reading};

#[derive(Clone, Debug)]
pub(super) struct Classes {
    /// The model's, and then those that have come since.
    pub names: Vec<String>,
    reading: Reading,
    by_key: HashMap<String, usize>,
    /// For each rule that decided, and then for the other rows, the rows of each class. A scorecard
    /// has only the other rows.
    counts: Vec<Vec<u64>>,
}

impl Classes {
    pub fn of(model: &Model) -> Self {
        let names = model.classes().to_vec();
        let reading = Reading::of_texts(names.iter().map(String::as_str));
        let keys = names.iter().map(|name| reading.key(name).into_owned());
        Self {
            by_key: keys.zip(0..).collect(),
            counts: vec![Vec::new(); model.rule_list().map_or(0, |list| list.rules.len()) + 1],
            names,
            reading,
        }
    }

    /// The class of each level of `labels`. `NA` is no label, unless the model has such a class.
    /// `None` if that would make more classes than a model can have.
    pub fn find(&mut self, labels: &Categories) -> Option<Vec<Option<usize>>> {
        let class = |level: &String| match self.by_key.get(&*self.reading.key(level)) {
            Some(&class) => Some(Some(class)),
            None if level == "NA" => Some(None),
            None if self.names.len() >= Model::MAX_CLASSES => None,
            None => {
                self.by_key
                    .insert(self.reading.key(level).into(), self.names.len());
                self.names.push(level.clone());
                Some(Some(self.names.len() - 1))
            }
        };
        labels.levels.iter().map(class).collect()
    }

    /// Counts a row of a `class`, which this `rule` decided.
    #[inline]
    pub fn count(&mut self, rule: Option<usize>, class: usize) {
        let otherwise = self.counts.len() - 1;
        let counts = &mut self.counts[rule.unwrap_or(otherwise)];
        if class >= counts.len() {
            counts.resize(class + 1, 0);
        }
        counts[class] += 1;
    }

    /// For each rule and then for the other rows, the rows of every class.
    pub fn by_rule(&self) -> impl Iterator<Item = Vec<u64>> {
        self.counts.iter().map(|counts| {
            let count = |class| counts.get(class).copied().unwrap_or(0);
            (0..self.names.len()).map(count).collect()
        })
    }

    /// The rows of every class.
    pub fn totals(&self) -> Vec<u64> {
        let add = |sums: Vec<u64>, counts: Vec<u64>| {
            sums.iter().zip(counts).map(|(a, b)| a + b).collect()
        };
        self.by_rule().reduce(add).unwrap_or_default()
    }
}

/// The length of labels with these `counts`: their entropy, and ½ log n for each frequency.
pub(super) fn label_bits(counts: &[u64]) -> f64 {
    let rows = counts.iter().sum::<u64>() as f64;
    let length = |&count: &u64| count as f64 * (rows / count as f64).log2();
    let entropy: f64 = counts.iter().filter(|&&count| count > 0).map(length).sum();
    entropy + (counts.len() - 1) as f64 * rows.max(1.0).log2() / 2.0
}
