//! What makes a model valid.

use itertools::{Itertools, chain};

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
        let mut model = Self::learned(&target, &classes, &[], Vec::new(), body);
        model.fields = fields;
        model.checked()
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
        (self.with_empty).retain(|&column| self.fields.get(column) == fields.get(column));
        self.fields = fields.into();
        self.with_body(body)
    }

    pub(in crate::logic) fn with_output(self, output: Target) -> Result<Self, ModelError> {
        Self { output, ..self }.checked()
    }

    /// The same model, where each text field that is read plainly gets the reading that suits the
    /// categories that the rules name in it.
    pub fn with_readings(mut self, reading: impl Fn(&Field, &[&str]) -> Reading) -> Self {
        let mut fields = self.fields.clone();
        for (column, texts) in self.texts() {
            let field = &mut fields[column];
            let new = reading(field, &texts);
            if matches!(new, Reading::Exact | Reading::Truth) && field.reading.is_plain() {
                field.reading = new;
            }
        }
        if fields.iter().all_unique() {
            self.fields = fields;
        }
        self
    }

    pub(in crate::logic) fn checked(self) -> Result<Self, ModelError> {
        self.output.check()?;
        let exposure = self.amounts().and_then(|amounts| amounts.exposure.as_ref());
        let is_found = exposure.is_some() == self.exposure().is_some();
        require(is_found, "the exposure must be a column of numbers")?;
        let mut names = self.fields.iter().map(|it| (&it.name, &it.reading));
        require(names.all_unique(), "two columns have one name")?;
        let fits = |field: &Field| field.reading.kind().is_none_or(|kind| kind == field.kind);
        let all_fit = self.fields.iter().all(fits);
        require(all_fit, "a column's reading does not fit its kind")?;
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
                    let is_word = |word: &str| {
                        !word.is_empty() && word.chars().all(|c| Role::of(c) != Role::Gap)
                    };
                    let reading = self.fields.get(column).map(|field| &field.reading);
                    reading == Some(&Reading::Words) && phrase.split(' ').all(is_word)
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
        let are_usable = chain!(card.start(), even).all(|&points| is_usable(points));
        require(
            chooses && are_usable && even.len() == totals.min(classes),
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
            (term.when.iter().try_for_each(|it| self.check_formula(it)))
                .and(self.check_shape(&term.shape, totals))
                .map_err(in_rule(index))?;
        }
        Ok(())
    }

    fn check_shape(&self, shape: &Shape, totals: usize) -> Checked {
        let reads = match *shape {
            Shape::Fixed(_) => true,
            Shape::Categories { column, .. } => self.has(column, Kind::Categorical),
            Shape::Curves { column, .. } => self.has(column, Kind::Numeric),
        };
        let groups = || shape.groups().iter().map(|(texts, _)| texts);
        require(
            reads && !groups().any(Vec::is_empty) && groups().flatten().all_unique(),
            "its entries do not fit its column, or one comes twice",
        )?;
        let fit = |points: &Points| {
            points.iter().map(|(total, _)| total).all_unique()
                && (points.iter()).all(|&(total, points)| total < totals && is_usable(points))
        };
        let greatest = shape.curves().iter().map(|(total, curve)| {
            let points = curve.corners().iter().map(|corner| corner.1.abs());
            let slope = curve.slope().map(|own| own.points.abs() * own.reach());
            (*total, points.chain(slope).fold(0.0, f64::max))
        });
        require(
            shape.listed().all(fit) && fit(&greatest.collect()),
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
                require(names.iter().all_unique(), "two classes have one name")?;
                let fit = |it: &Vec<f64>| it.len() == names.len() && it.iter().all(is_cost);
                let are_costs = costs.iter().all(fit);
                require(are_costs, "each class must have a cost from 1e-9 to 1e9")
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

pub(in crate::logic) fn is_cost(cost: &f64) -> bool {
    (1e-9..=1e9).contains(cost)
}
