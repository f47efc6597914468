//! Columns with many categories, each of which decides the class.
//!
//! A search that names such categories a few at a time is slow, and gives up long before the last.
//! So they are grouped by their commonest class, and the search names whole groups.

use std::collections::{BTreeMap, HashMap};
use std::iter::zip;

use evidence_math::Bits;
use mdl_select::code;
use mdl_select::rules::Label;
use serde::{Deserialize, Serialize};

use super::tuning::TEXTS_A_RANGE;
use crate::logic::data::table::Rarity;
use crate::logic::{Model, Values};

/// A lookup names at most this many texts, the commonest, so that a model can name each twice.
const MOST_TEXTS: usize = Model::MAX_CONDITIONS / 2;

/// The labels of the texts of a field. It adds up over partitions.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Crosstab {
    /// For each text, its number of rows, and their classes in order with their weights.
    texts: BTreeMap<String, (u64, Vec<(usize, f64)>)>,
}

/// A field's texts in groups. The largest group is left out: it is all texts that are not named.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::logic) struct Lookup {
    /// The texts of each group, in order, by the first of them.
    pub groups: BTreeMap<String, Vec<String>>,
    /// Its length in a prefix code that no label has shaped.
    pub bits: f64,
}

impl Crosstab {
    /// Of these `rows` of a field's `values`, each with its label.
    pub fn of(values: &Values, rows: impl Iterator<Item = (usize, Label)>) -> Self {
        let Values::Categorical(texts) = values else {
            return Self::default();
        };
        let mut cells = vec![(0, Vec::new()); texts.levels.len()];
        for (row, label) in rows {
            if let Some((rows, classes)) = cells.get_mut(texts.codes[row] as usize) {
                add(classes, (label.value as usize, label.weight.into()));
                *rows += 1;
            }
        }
        let texts = zip(texts.levels.iter().cloned(), cells);
        Self {
            texts: texts.filter(|(_, (rows, _))| *rows > 0).collect(),
        }
    }

    pub fn merge(&mut self, later: Self) {
        for (text, (rows, classes)) in later.texts {
            let own = self.texts.entry(text).or_default();
            own.0 += rows;
            classes.into_iter().for_each(|class| add(&mut own.1, class));
        }
    }

    /// Whether the texts are numbers whose classes come in long ranges, which cuts describe better.
    fn is_by_ranges(&self) -> bool {
        let numbered = self.texts.iter().map(|(text, (_, own))| {
            let commonest = own.iter().min_by(|a, b| b.1.total_cmp(&a.1))?;
            Some((text.parse::<i64>().ok()?, commonest.0))
        });
        numbered
            .collect::<Option<Vec<_>>>()
            .is_some_and(|mut numbers| {
                numbers.sort_unstable();
                numbers.chunk_by(|a, b| a.1 == b.1).count() * TEXTS_A_RANGE < numbers.len()
            })
    }

    /// The lookup, if it shortens the labels of its rows. It must also do so more than each text's
    /// own frequencies would, unless there are more texts than a search can name `singly`. Those
    /// frequencies win where categories only shift the odds, which groups would hide.
    pub fn lookup(self, classes: usize, singly: usize) -> Option<Lookup> {
        let weight = |own: &[(usize, f64)]| own.iter().map(|class| class.1).sum::<f64>();
        if self.is_by_ranges() {
            return None;
        }
        let rows = self.texts.values().map(|own| own.0);
        let rarity = Rarity::of(rows.clone().sum(), rows);
        let nameable = (self.texts.into_iter()).filter(|(text, own)| rarity.may_name(text, own.0));
        let mut texts = Vec::from_iter(nameable.map(|(text, (_, classes))| (text, classes)));
        let whole = |weight: f64| weight.round() as u64;
        texts.sort_by(|a, b| weight(&b.1).total_cmp(&weight(&a.1)));
        texts.truncate(MOST_TEXTS);
        let (mut totals, mut sizes) = (vec![0; classes], vec![0; classes]);
        let (mut hits, mut own_bits) = (0, 0.0);
        let (count, mut regrets) = (texts.len(), HashMap::new());
        let mut by_class = BTreeMap::<usize, Vec<String>>::new();
        for (text, own) in texts {
            let counts: Vec<u64> = own.iter().map(|class| whole(class.1)).collect();
            let rows = counts.iter().sum::<u64>();
            let regret = regrets
                .entry(rows)
                .or_insert_with(|| code::regret(classes, rows));
            own_bits += (code::frequencies(&counts) + *regret).get();
            own.iter()
                .for_each(|&(class, weight)| totals[class] += whole(weight));
            let &(class, weight) = own.iter().min_by(|a, b| b.1.total_cmp(&a.1))?;
            hits += whole(weight);
            sizes[class] += 1;
            by_class.entry(class).or_default().push(text);
        }
        let misses = totals.iter().sum::<u64>() - hits;
        let bits = code::krichevsky_trofimov(&sizes);
        let labels =
            code::krichevsky_trofimov(&[hits, misses]) + code::choice(classes - 1) * misses as f64;
        let length: Bits = bits + labels;
        let is_shorter = length < code::normalised_likelihood(&totals)
            && (count > singly || length.get() < own_bits);
        // With about a text for each class, there is nothing to group.
        if !is_shorter || by_class.len() < 2 || 2 * by_class.len() > count {
            return None;
        }
        by_class.remove(&(0..classes).max_by_key(|&class| sizes[class])?);
        let group = |mut texts: Vec<String>| {
            texts.sort_unstable();
            (texts[0].clone(), texts)
        };
        Some(Lookup {
            groups: by_class.into_values().map(group).collect(),
            bits: bits.get(),
        })
    }
}

fn add(classes: &mut Vec<(usize, f64)>, (class, weight): (usize, f64)) {
    match classes.binary_search_by_key(&class, |own| own.0) {
        Ok(place) => classes[place].1 += weight,
        Err(place) => classes.insert(place, (class, weight)),
    }
}

impl Lookup {
    /// For each text that it names, the first of its group.
    pub fn leaders(&self) -> HashMap<&String, &String> {
        let groups = self.groups.iter();
        (groups.flat_map(|(first, texts)| texts.iter().map(move |text| (text, first)))).collect()
    }
}
