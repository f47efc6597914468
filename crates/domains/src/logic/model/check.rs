//! What makes a model valid, checked whenever one is loaded.

use std::collections::HashSet;

use serde::Deserialize;

use super::{Body, Descriptor, Link, Model, Scorecard, Verdict};
use crate::logic::{Field, Formula, Kind, Test};

/// Far above any real total of bits or points, and far enough below infinity to add up safely.
const HUGE: f64 = 1e100;

/// Why a model cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ModelError(String);

type Checked = Result<(), ModelError>;

fn require(holds: bool, problem: impl std::fmt::Display) -> Checked {
    if holds {
        Ok(())
    } else {
        Err(ModelError(problem.to_string()))
    }
}

fn in_rule(index: usize) -> impl Fn(ModelError) -> ModelError {
    move |error| ModelError(format!("rule {}: {error}", index + 1))
}

#[derive(Deserialize)]
pub(super) struct Unchecked {
    target: String,
    classes: Vec<String>,
    fields: Vec<Field>,
    body: Body,
}

impl TryFrom<Unchecked> for Model {
    type Error = ModelError;

    fn try_from(
        Unchecked {
            target,
            classes,
            fields,
            body,
        }: Unchecked,
    ) -> Result<Self, ModelError> {
        let model = Self {
            target,
            classes,
            fields,
            body,
        };
        model.check().map(|()| model)
    }
}

impl Model {
    /// The most classes that a model may have.
    pub const MAX_CLASSES: usize = 1_000;
    /// The most conditions, and the most rules, that a model may have.
    pub const MAX_CONDITIONS: usize = 100_000;

    /// Checks that every index is in range, every number is usable, and no limit is passed.
    pub fn check(&self) -> Result<(), ModelError> {
        require(
            (1..=Self::MAX_CLASSES).contains(&self.classes.len()),
            format_args!("a model has from 1 to {} classes", Self::MAX_CLASSES),
        )?;
        require(distinct(self.classes.iter()), "two classes have one name")?;
        require(
            distinct(self.fields.iter().map(|f| &f.name)),
            "two columns have one name",
        )?;
        require(
            self.conditions().max(self.rules()) <= Self::MAX_CONDITIONS,
            format_args!("a model has at most {} conditions", Self::MAX_CONDITIONS),
        )?;
        match &self.body {
            Body::Formula(list) => {
                for (index, rule) in list.rules.iter().enumerate() {
                    self.check_formula(&rule.when)
                        .and(self.check_verdict(&rule.then))
                        .and(check_bits(rule.bits.get()))
                        .map_err(in_rule(index))?;
                }
                self.check_verdict(&list.otherwise)
            }
            Body::Scorecard(card) => self.check_scorecard(card),
        }
    }

    fn check_formula(&self, formula: &Formula) -> Checked {
        require(
            formula.depth() <= Formula::MAX_DEPTH,
            format_args!("its formula nests more than {} deep", Formula::MAX_DEPTH),
        )?;
        let mut fits = true;
        formula.for_each_test(&mut |column, test| {
            fits &= match test {
                Test::Above(cut) | Test::AtMost(cut) => {
                    cut.is_finite() && self.has(column, Kind::Numeric)
                }
                Test::In(texts) => !texts.is_empty() && self.has(column, Kind::Categorical),
                Test::Missing => column < self.fields.len(),
            }
        });
        require(fits, "a test does not fit its column")
    }

    fn has(&self, column: usize, kind: Kind) -> bool {
        self.fields
            .get(column)
            .is_some_and(|field| field.kind == kind)
    }

    fn check_verdict(
        &self,
        Verdict {
            class,
            probabilities,
        }: &Verdict,
    ) -> Checked {
        require(*class < self.classes.len(), "a rule names no known class")?;
        require(
            probabilities.len() == self.classes.len()
                && probabilities
                    .iter()
                    .all(|share| (0.0..=1.0).contains(share))
                && (probabilities.iter().sum::<f64>() - 1.0).abs() < 1e-3,
            "probabilities must be one for each class, and add up to 1",
        )
    }

    fn check_scorecard(&self, card: &Scorecard) -> Checked {
        require(
            card.base.len() == self.classes.len() && card.base.iter().all(|base| base.abs() < HUGE),
            "starting points must be one number for each class",
        )?;
        require(
            (1.0 / HUGE..HUGE).contains(&card.points_per_bit),
            "points per bit must be positive",
        )?;
        if let Link::Shared { blend } = card.link {
            require(
                (0.0..1.0).contains(&blend),
                "the blend must be at least 0 and below 1",
            )?;
        }
        for (index, term) in card.terms.iter().enumerate() {
            let (descriptor, units) = match term.descriptor {
                Descriptor::When(ref formula) => (self.check_formula(formula), 1.0),
                Descriptor::Slope {
                    column,
                    low,
                    high,
                    empty,
                } => {
                    let fits = self.has(column, Kind::Numeric) && low <= high && empty.is_finite();
                    (
                        require(fits, "its slope does not fit its column"),
                        high - low,
                    )
                }
            };
            let usable = |&(class, points): &(usize, f64)| {
                class < self.classes.len() && (points * units).abs() < HUGE
            };
            let points = !term.points.is_empty()
                && term.points.iter().all(usable)
                && distinct(term.points.iter().map(|(class, _)| class));
            descriptor
                .and(require(
                    points,
                    "its points must be numbers, for different known classes",
                ))
                .and(check_bits(term.bits))
                .map_err(in_rule(index))?;
        }
        Ok(())
    }
}

fn check_bits(bits: f64) -> Checked {
    require(
        (0.0..HUGE).contains(&bits),
        "its length in bits must not be negative",
    )
}

fn distinct<T: Eq + std::hash::Hash>(mut items: impl Iterator<Item = T>) -> bool {
    let mut seen = HashSet::new();
    items.all(|item| seen.insert(item))
}
