//! What is counted before the search: it merges over partitions.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::iter::zip;

use derive_more::AddAssign;
use itertools::Itertools;
use mdl_select::RowSet;
use serde::{Deserialize, Serialize};

use super::error::LearnError;
use super::labels::{Labels, class_order};
use super::settings::{ClassWeights, Settings};
use super::tuning::REPORTED_LEVELS;
use crate::logic::data::statistics::widest;
use crate::logic::{Categories, Field, Meaning, Model, Reading, Table, Values, spelling};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Census {
    pub target: String,
    pub fields: Vec<Field>,
    /// The rows that each partition learns from.
    pub partition_rows: Vec<u64>,
    /// Amounts count as one class, with no name.
    pub classes: Vec<(String, ClassTotal)>,
    /// The least and the greatest label, if they are amounts. With no rows, the least is the greater.
    pub amounts: Option<(f64, f64)>,
    pub columns: Vec<ColumnTotal>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, AddAssign)]
pub(super) struct ClassTotal {
    pub rows: u64,
    weight: f64,
    squared_weight: f64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct ColumnTotal {
    /// The rows learned from whose cell is not empty.
    pub known: u64,
    /// The least and greatest finite number among those.
    pub range: Option<(f64, f64)>,
    /// The rows of each text among those.
    pub levels: BTreeMap<String, u64>,
    pub counter: Counter,
    pub meaning: Meaning,
    /// The rows of each number, while the numbers may be codes.
    pub wholes: Option<BTreeMap<i64, u64>>,
    /// Whether one partition has two texts that differ only in spelling, and so kept them apart.
    pub has_twins: bool,
    /// The texts of an ordered column, from the least.
    pub order: Vec<String>,
}

/// Whether a column's numbers rise by one from each row to the next, labelled or not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Counter {
    #[default]
    NoRows,
    From {
        first: f64,
        next: f64,
    },
    No,
}

impl Counter {
    fn of(numbers: &[f64]) -> Self {
        match numbers {
            [] => Self::NoRows,
            &[first, ..]
                if first.is_finite() && numbers.windows(2).all(|two| two[1] == two[0] + 1.0) =>
            {
                Self::From {
                    first,
                    next: first + numbers.len() as f64,
                }
            }
            _ => Self::No,
        }
    }

    fn then(self, later: Self) -> Self {
        match (self, later) {
            (Self::NoRows, only) | (only, Self::NoRows) => only,
            (Self::From { first, next: end }, Self::From { first: start, next })
                if end == start =>
            {
                Self::From { first, next }
            }
            _ => Self::No,
        }
    }
}

/// Visits the cells of `rows`.
fn for_each<T: Copy>(cells: &[T], rows: &RowSet, mut visit: impl FnMut(T)) {
    for (cells, &word) in cells.chunks(64).zip(rows.words()) {
        if word == u64::MAX {
            cells.iter().for_each(|&cell| visit(cell));
        } else {
            let chosen = cells
                .iter()
                .enumerate()
                .filter(|(bit, _)| word >> bit & 1 == 1);
            chosen.for_each(|(_, &cell)| visit(cell));
        }
    }
}

/// The rows of each number among `rows`, unless one is not whole or there are too many.
fn wholes(numbers: &[f64], rows: &RowSet) -> Option<BTreeMap<i64, u64>> {
    let mut counts = foldhash::HashMap::default();
    for number in rows
        .iter()
        .map(|row| numbers[row])
        .filter(|number| !number.is_nan())
    {
        if number as i64 as f64 != number || counts.len() > REPORTED_LEVELS {
            return None;
        }
        *counts.entry(number as i64).or_default() += 1;
    }
    Some(counts.into_iter().collect())
}

impl ColumnTotal {
    pub fn of(values: &Values, rows: &RowSet) -> Self {
        match values {
            Values::Numeric(numbers) => {
                let (mut known, mut low, mut high) = (0, f64::INFINITY, f64::NEG_INFINITY);
                for_each(numbers, rows, |number| {
                    known += u64::from(!number.is_nan());
                    if (number < low || number > high) && number.is_finite() {
                        (low, high) = (low.min(number), high.max(number));
                    }
                });
                let range = (low <= high).then_some((low, high));
                Self {
                    known,
                    range,
                    counter: Counter::of(numbers),
                    ..Self::default()
                }
            }
            Values::Categorical(Categories { levels, codes }) => {
                let mut counts = vec![0; levels.len() + 1];
                for_each(codes, rows, |code| {
                    counts[code.wrapping_add(1) as usize] += 1
                });
                let mut seen =
                    Vec::from_iter(zip(levels, counts.split_off(1)).filter(|it| it.1 > 0));
                let known = seen.iter().map(|level| level.1).sum();
                if seen.len() > REPORTED_LEVELS {
                    seen.select_nth_unstable_by_key(REPORTED_LEVELS, |&(text, count)| {
                        (u64::MAX - count, text)
                    });
                    seen.truncate(REPORTED_LEVELS);
                }
                let texts = seen.iter().map(|(text, _)| text.as_str());
                let has_twins = Reading::of_texts(texts) == Reading::Exact;
                let levels = seen.iter().map(|it| (it.0.clone(), it.1)).collect();
                Self {
                    known,
                    levels,
                    counter: Counter::No,
                    has_twins,
                    ..Self::default()
                }
            }
        }
    }

    fn merge(&mut self, later: Self) {
        if self.known == 0 {
            (self.meaning, self.wholes, self.order) = (later.meaning, later.wholes, later.order);
        } else if later.known > 0 {
            if self.order != later.order {
                self.meaning = Meaning::Plain;
            } else if later.meaning == Meaning::Undeclared && !later.levels.is_empty() {
                // One code with a leading zero makes it so, in whichever partition.
                self.meaning = later.meaning;
            }
            self.wholes = (self.wholes.take().zip(later.wholes)).map(|(mut wholes, later)| {
                (later.into_iter())
                    .for_each(|(code, rows)| *wholes.entry(code).or_default() += rows);
                wholes
            });
        }
        self.known += later.known;
        self.range = self.range.into_iter().chain(later.range).reduce(widest);
        self.counter = self.counter.then(later.counter);
        self.has_twins |= later.has_twins;
        for (text, count) in later.levels {
            *self.levels.entry(text).or_default() += count;
        }
    }

    /// Each partition gives a value in its own commonest spelling. This joins those under the
    /// commonest of all, unless the column is one in which spelling tells values apart.
    pub fn join_spellings(&mut self) {
        let mut spellings = BTreeMap::<_, Vec<_>>::new();
        for (text, &rows) in &self.levels {
            spellings
                .entry(spelling::key(text))
                .or_default()
                .push((rows, text));
        }
        let are_letters = |(key, texts): (&Cow<str>, &Vec<_>)| {
            texts.len() > 1 && key.len() <= 2 && spelling::truth(key).is_none()
        };
        if self.has_twins || spellings.iter().any(are_letters) {
            return;
        }
        let joined = spellings.values().filter_map(|texts| {
            let rows = texts.iter().map(|(rows, _)| rows).sum();
            Some((texts.iter().max()?.1.clone(), rows))
        });
        self.levels = joined.collect();
    }
}

impl Census {
    pub fn of(
        table: &Table,
        labels: &Labels,
        rows: &RowSet,
        mut columns: Vec<ColumnTotal>,
    ) -> Self {
        let meant = table.each_column(|column, meaning| match (&column.values, meaning) {
            (Values::Numeric(numbers), Meaning::Undeclared) => {
                (meaning, wholes(numbers, rows), Vec::new())
            }
            (Values::Categorical(texts), Meaning::Ordered) => (meaning, None, texts.levels.clone()),
            _ => (meaning, None, Vec::new()),
        });
        for (total, meant) in columns.iter_mut().zip(meant) {
            (total.meaning, total.wholes, total.order) = meant;
        }
        let blank = |class: &String| (class.clone(), ClassTotal::default());
        let mut classes = labels.classes().iter().map(blank).collect_vec();
        let amounts = labels.amounts().map(|amounts| {
            classes.push(Default::default());
            let own = rows.iter().map(|row| (amounts[row], amounts[row]));
            own.fold((f64::MAX, f64::MIN), widest)
        });
        for (class, weight) in rows.iter().filter_map(|row| labels.of(row)) {
            classes[class].1 += ClassTotal {
                rows: 1,
                weight,
                squared_weight: weight * weight,
            };
        }
        Self {
            target: labels.target().into(),
            fields: table.fields(),
            partition_rows: vec![rows.count() as u64],
            classes,
            amounts,
            columns,
        }
    }

    pub fn merge(mut self, mut later: Self) -> Result<Self, LearnError> {
        // A column with no filled cell is of any kind.
        let totals = self.columns.iter().zip(&later.columns);
        for ((own, other), totals) in self.fields.iter_mut().zip(&mut later.fields).zip(totals) {
            match (totals.0.known, totals.1.known) {
                _ if own.name != other.name => {}
                (_, 0) => other.clone_from(own),
                (0, _) => own.clone_from(other),
                _ => {}
            }
        }
        if self.fields != later.fields {
            return Err(LearnError::other_columns());
        }
        self.amounts = (self.amounts.zip(later.amounts)).map(|(own, later)| widest(own, later));
        self.partition_rows.extend(later.partition_rows);
        self.classes.extend(later.classes);
        self.classes.sort_by(|a, b| class_order(&a.0, &b.0));
        self.classes
            .dedup_by(|second, first| (first.0 == second.0).then(|| first.1 += second.1).is_some());
        zip(&mut self.columns, later.columns).for_each(|(own, later)| own.merge(later));
        Ok(self)
    }

    pub fn rows(&self) -> u64 {
        self.partition_rows.iter().sum()
    }

    /// What the weights of each class's rows are multiplied by. They then add up to the number of
    /// equal rows that would say as much (Kish), so that heavy rows cannot fake evidence.
    pub fn class_factors(&self, settings: &Settings) -> Result<Vec<f64>, LearnError> {
        self.check_classes()?;
        let mut factors = vec![1.0; self.classes.len()];
        match &settings.class_weights {
            ClassWeights::Equal => {}
            _ if self.amounts.is_some() => {
                return Err(LearnError::NeedsClasses("class weights are"));
            }
            ClassWeights::Balanced => {
                let present = zip(&mut factors, &self.classes).filter(|it| it.1.1.rows > 0);
                present.for_each(|(factor, class)| *factor = 1.0 / class.1.weight);
            }
            ClassWeights::ByName(weights) => {
                for (class, weight) in weights.iter().cloned() {
                    let names = self.classes.iter().map(|class| &class.0);
                    let Some(index) = names.clone().position(|name| *name == class) else {
                        return Err(LearnError::UnknownClass {
                            class,
                            classes: names.take(20).cloned().collect(),
                        });
                    };
                    if !(1e-9..=1e9).contains(&weight) {
                        return Err(LearnError::ClassWeight { class, weight });
                    }
                    factors[index] = weight;
                }
            }
        }
        let totals = || self.classes.iter().map(|class| class.1).zip(&factors);
        let weight: f64 = totals().map(|(total, factor)| factor * total.weight).sum();
        let squared: f64 = totals()
            .map(|(total, factor)| factor * factor * total.squared_weight)
            .sum();
        if !squared.is_normal() {
            return Err(LearnError::NoRows);
        }
        Ok(factors.iter().map(|own| own * weight / squared).collect())
    }

    fn check_classes(&self) -> Result<(), LearnError> {
        let (target, classes) = (self.target.clone(), self.classes.len());
        match &self.classes[..] {
            _ if self.rows() == 0 => Err(LearnError::NoRows),
            _ if self.amounts.is_some() => Ok(()),
            [(class, _)] => Err(LearnError::OneClass {
                target,
                class: class.clone(),
            }),
            _ if classes > Model::MAX_CLASSES => Err(LearnError::TooManyClasses {
                target,
                classes,
                limit: Model::MAX_CLASSES,
            }),
            _ => Ok(()),
        }
    }
}
