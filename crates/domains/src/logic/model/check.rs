//! What makes a model valid.

use std::collections::{HashMap, HashSet};

use super::amounts::Amounts;
use super::card::{Choice, Points, Scorecard, Shape};
use super::description::{Body, Model};
use super::error::{Checked, ModelError, in_rule, require};
use super::list::Verdict;
use super::target::Target;
use crate::logic::data::table::words::Role;
use crate::logic::{Field, Formula, Kind, Reading, Test};

/// Far above any real total of points, and far enough below infinity to add up safely.
const HUGE: f64 = 1e100;

impl Model {
    /// The most classes that a model may have.
    pub const MAX_CLASSES: usize = 1_000;
    /// The most conditions, and the most rules, that a model may have.
    pub const MAX_CONDITIONS: usize = 100_000;

    /// The model of `target`, whose rules number the `classes` and the `fields` from 0.
    ///
    /// # Errors
    ///
    /// If an index is out of range, a number is unusable, or a limit is passed.
    pub fn new(
        target: String,
        classes: Vec<String>,
        fields: Vec<Field>,
        body: Body,
    ) -> Result<Self, ModelError> {
        Self {
            target,
            output: classes.into(),
            fields,
            with_empty: Vec::new(),
            body,
        }
        .checked()
    }

    /// The same model with other rules or points, such as the same ones with new probabilities.
    ///
    /// # Errors
    ///
    /// As [`Model::new`].
    pub fn with_body(self, body: Body) -> Result<Self, ModelError> {
        Self { body, ..self }.checked()
    }

    /// The same model with other levels, another range or other margins for its amounts.
    ///
    /// # Errors
    ///
    /// As [`Model::new`], or if it predicts classes.
    pub fn with_amounts(self, amounts: Amounts) -> Result<Self, ModelError> {
        self.with_output(amounts.into())
    }

    /// The same target with another `body`, on `fields` that start as its own do.
    pub(in crate::logic) fn with_parts(
        mut self,
        fields: &[Field],
        body: Body,
    ) -> Result<Self, ModelError> {
        self.with_empty
            .retain(|&column| self.fields.get(column) == fields.get(column));
        Self {
            fields: fields.into(),
            body,
            ..self
        }
        .checked()
    }

    pub(in crate::logic) fn with_output(self, output: Target) -> Result<Self, ModelError> {
        Self { output, ..self }.checked()
    }

    /// The same model, where each text field that is read plainly gets the reading that suits the
    /// categories that the rules name in it.
    pub fn with_readings(mut self, reading: impl Fn(&Field, &[&str]) -> Reading) -> Self {
        let mut named = HashMap::<_, Vec<_>>::new();
        self.for_each_text(|column, text| named.entry(column).or_default().push(text));
        let mut fields = self.fields.clone();
        for (column, mut texts) in named {
            texts.sort_unstable();
            texts.dedup();
            let field = &mut fields[column];
            match reading(field, &texts) {
                new @ (Reading::Exact | Reading::Truth) if field.reading.is_plain() => {
                    field.reading = new;
                }
                _ => {}
            }
        }
        if distinct(fields.iter()) {
            self.fields = fields;
        }
        self
    }

    pub(in crate::logic) fn checked(self) -> Result<Self, ModelError> {
        self.output.check()?;
        let has_exposure = self
            .amounts()
            .is_some_and(|amounts| amounts.exposure.is_some());
        require(
            has_exposure == self.exposure().is_some(),
            "the exposure must be a column of numbers",
        )?;
        let names = self
            .fields
            .iter()
            .map(|field| (&field.name, &field.reading));
        require(distinct(names), "two columns have one name")?;
        let is_read_as_its_kind = |f: &Field| f.reading.kind().is_none_or(|kind| kind == f.kind);
        require(
            self.fields.iter().all(is_read_as_its_kind),
            "a column's reading does not fit its kind",
        )?;
        require(
            self.with_empty.is_sorted() && self.with_empty.last() < Some(&self.fields.len()),
            "the columns with empty cells must be known ones, in order",
        )?;
        let terms = self.scorecard().into_iter().flat_map(|card| &card.terms);
        let printed = terms.map(|term| term.conditions()).sum();
        require(
            self.conditions().max(self.rules()).max(printed) <= Self::MAX_CONDITIONS,
            format_args!("a model has at most {} conditions", Self::MAX_CONDITIONS),
        )?;
        (self.widenings().iter()).try_for_each(|widening| self.check_formula(&widening.when))?;
        match &self.body {
            Body::Formula(list) => {
                for (index, rule) in list.rules.iter().enumerate() {
                    let bits = (0.0..HUGE).contains(&rule.bits.get());
                    self.check_formula(&rule.when)
                        .and(self.output.check_verdict(&rule.then))
                        .and(require(bits, "its length in bits must not be negative"))
                        .map_err(in_rule(index))?;
                }
                self.output.check_verdict(&list.otherwise)?;
            }
            Body::Scorecard(card) => self.check_scorecard(card)?,
        }
        Ok(self)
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
                Test::Has(phrase) => {
                    self.fields
                        .get(column)
                        .is_some_and(|it| it.reading == Reading::Words)
                        && phrase.split(' ').all(|word| {
                            !word.is_empty() && word.chars().all(|c| Role::of(c) != Role::Gap)
                        })
                }
                Test::Missing => column < self.fields.len(),
            }
        });
        require(fits, "a test does not fit its column")
    }

    fn has(&self, column: usize, kind: Kind) -> bool {
        (self.fields.get(column))
            .is_some_and(|field| field.kind == kind && field.reading != Reading::Words)
    }

    fn check_scorecard(&self, card: &Scorecard) -> Checked {
        let (classes, totals) = (self.classes().len(), card.start().len());
        let chooses = match card.choice {
            Choice::Cutoff { event, points, .. } => classes == 2 && event < 2 && is_usable(points),
            Choice::Most { .. } => classes == totals && classes > 0,
            Choice::Amount => self.output.levels().len() == 1,
        };
        let even = &card.odds.even;
        require(
            chooses
                && even.len() == totals.min(classes)
                && card.start().iter().chain(even).all(|&x| is_usable(x)),
            "the starting points or the cut-off do not fit the classes",
        )?;
        require(
            (1.0 / HUGE..HUGE).contains(&card.odds.doubling),
            "the points that double the odds must be positive",
        )?;
        require(card.odds.link.blend() < 1.0, "the blend must be below 1")?;
        for points in &card.averages {
            self.check_shape(&Shape::Fixed(points.clone()), totals)?;
        }
        for (index, term) in card.terms.iter().enumerate() {
            let when = term
                .when
                .iter()
                .try_for_each(|when| self.check_formula(when));
            when.and(self.check_shape(&term.shape, totals))
                .map_err(in_rule(index))?;
        }
        Ok(())
    }

    fn check_shape(&self, shape: &Shape, totals: usize) -> Checked {
        let fit = |points: &Points| {
            distinct(points.iter().map(|(total, _)| total))
                && (points.iter()).all(|&(total, points)| total < totals && is_usable(points))
        };
        let (reads, adds) = match shape {
            Shape::Fixed(points) => (true, fit(points)),
            Shape::Categories {
                column,
                groups,
                others,
                empty,
            } => (
                self.has(*column, Kind::Categorical)
                    && groups.iter().all(|(texts, _)| !texts.is_empty())
                    && distinct(groups.iter().flat_map(|(texts, _)| texts)),
                groups
                    .iter()
                    .map(|group| &group.1)
                    .chain([others, empty])
                    .all(fit),
            ),
            Shape::Curves {
                column,
                curves,
                empty,
            } => {
                let greatest = curves.iter().map(|(total, curve)| {
                    let points = curve.corners().iter().map(|corner| corner.1.abs());
                    let slope = curve.slope().map(|own| own.points.abs() * own.reach());
                    (*total, points.chain(slope).fold(0.0, f64::max))
                });
                (
                    self.has(*column, Kind::Numeric),
                    fit(&greatest.collect()) && fit(empty),
                )
            }
        };
        require(
            reads,
            "its entries do not fit its column, or one comes twice",
        )?;
        require(
            adds,
            "its points must be numbers, for different known classes",
        )
    }
}

impl Target {
    fn check(&self) -> Checked {
        match self {
            Self::Classes { names, costs } => {
                require(
                    (1..=Model::MAX_CLASSES).contains(&names.len()),
                    format_args!("a model has from 1 to {} classes", Model::MAX_CLASSES),
                )?;
                require(distinct(names.iter()), "two classes have one name")?;
                let fit =
                    |costs: &Vec<f64>| costs.len() == names.len() && costs.iter().all(is_cost);
                require(
                    costs.as_ref().is_none_or(fit),
                    "each class must have a cost from 1e-9 to 1e9",
                )
            }
            Self::Amounts(amounts) => amounts.check(),
            Self::Durations(durations) => durations.check(),
        }
    }

    fn check_verdict(&self, verdict: &Verdict) -> Checked {
        let Self::Classes { names, .. } = self else {
            let fits = verdict.class < self.levels().len() && verdict.probabilities.is_empty();
            return require(fits, "a rule names no known amount");
        };
        require(verdict.class < names.len(), "a rule names no known class")?;
        require(
            verdict.probabilities.len() == names.len()
                && (verdict.shares().sum::<f64>() - 1.0).abs() < 1e-3,
            "probabilities must be one for each class, and add up to 1",
        )
    }
}

fn is_usable(points: f64) -> bool {
    points.abs() < HUGE
}

fn distinct<T: Eq + std::hash::Hash>(mut items: impl Iterator<Item = T>) -> bool {
    let mut seen = HashSet::new();
    items.all(|item| seen.insert(item))
}

pub(in crate::logic) fn is_cost(cost: &f64) -> bool {
    (1e-9..=1e9).contains(cost)
}
