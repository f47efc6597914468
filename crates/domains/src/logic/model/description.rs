//! The model, and what can be asked of it without a table.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use itertools::{Itertools, chain};
use serde::{Deserialize, Serialize};

use super::amounts::{Amounts, Effects, Margins};
use super::card::{Choice, Scorecard, Shape};
use super::list::{RuleList, Verdict};
use super::target::Target;
use crate::logic::{Field, Formula, Kind, Reading, Test};

/// A description that predicts one column of a table from the others.
///
/// A model that exists is valid: it is checked when it is [made](Model::new), read or loaded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "super::saved::Stored", try_from = "super::saved::Stored")]
pub struct Model {
    pub(in crate::logic) target: String,
    pub(in crate::logic) output: Target,
    pub(in crate::logic) fields: Vec<Field>,
    /// The fields that had empty cells, in order.
    pub(in crate::logic) with_empty: Vec<usize>,

    pub(in crate::logic) body: Body,
}

/// The forms that a description takes.
#[derive(Clone, Debug, PartialEq)]
pub enum Body {
    /// The first rule that holds decides.
    Formula(RuleList),
    /// Points add up.
    Scorecard(Box<Scorecard>),
}

impl From<Scorecard> for Body {
    fn from(card: Scorecard) -> Self {
        Self::Scorecard(Box::new(card))
    }
}

/// Which form a model has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ModelForm {
    /// The first rule that holds decides.
    Formula,
    /// Points add up.
    Scorecard,
}

impl ModelForm {
    /// `formula` or `scorecard`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Formula => "formula",
            Self::Scorecard => "scorecard",
        }
    }
}

impl Model {
    /// A model whose parts the learner made, and which therefore fit.
    pub(in crate::logic) fn learned(
        target: &str,
        classes: &[String],
        fields: &[Field],
        with_empty: Vec<usize>,
        body: Body,
    ) -> Self {
        Self {
            target: target.into(),
            output: classes.to_vec().into(),
            fields: fields.into(),
            with_empty,

            body,
        }
    }

    /// The learned model, whose rules or points give these `amounts`.
    pub(in crate::logic) fn of_amounts(mut self, amounts: Amounts) -> Self {
        self.output = amounts.into();
        self
    }

    /// Gives a learned model of amounts its margins.
    pub(in crate::logic) fn set_margins(&mut self, margins: Margins) {
        if let Target::Amounts(amounts) = &mut self.output {
            amounts.margins = margins;
        }
    }

    /// The model with no rules, which gives every row this `amount`.
    pub(in crate::logic) fn constant_amount(target: &str, amount: f64) -> Self {
        Self::constant(target, &[], &[], Vec::new())
            .of_amounts(Amounts::new(Effects::Add, vec![amount]))
    }

    /// The model with no rules, which gives every row these `probabilities`.
    pub(in crate::logic) fn constant(
        target: &str,
        classes: &[String],
        fields: &[Field],
        probabilities: Vec<f64>,
    ) -> Self {
        let (rules, otherwise) = (Vec::new(), Verdict::of(probabilities));
        let body = Body::Formula(RuleList { rules, otherwise });
        Self::learned(target, classes, fields, Vec::new(), body)
    }

    /// The name of the predicted column.
    pub fn target(&self) -> &str {
        &self.target
    }

    /// What kind of thing it predicts.
    pub fn output(&self) -> &Target {
        &self.output
    }

    /// How its rules or points give an amount, if it predicts amounts and not classes.
    pub fn amounts(&self) -> Option<&Amounts> {
        self.output.amounts()
    }

    /// The field for each unit of which it predicts an amount, if it has one.
    pub fn exposure(&self) -> Option<usize> {
        let name = self.amounts()?.exposure.as_ref()?;
        (self.fields.iter()).position(|field| field.name == *name && field.kind == Kind::Numeric)
    }

    /// The classes, as they were typed. A model of amounts has none.
    pub fn classes(&self) -> &[String] {
        self.output.classes()
    }

    /// The columns that it was learned from. It needs only those that its rules mention.
    pub fn fields(&self) -> &[Field] {
        &self.fields
    }

    /// For each class, the cost of missing one of its rows, if [costs](Model::with_costs) were given.
    pub fn costs(&self) -> Option<&[f64]> {
        match &self.output {
            Target::Classes { costs, .. } => costs.as_deref(),
            _ => None,
        }
    }

    /// The rules or the points.
    pub fn body(&self) -> &Body {
        &self.body
    }

    /// The rules, if it is a formula.
    pub fn rule_list(&self) -> Option<&RuleList> {
        match &self.body {
            Body::Formula(list) => Some(list),
            Body::Scorecard(_) => None,
        }
    }

    /// The points, if it is a scorecard.
    pub fn scorecard(&self) -> Option<&Scorecard> {
        match &self.body {
            Body::Formula(_) => None,
            Body::Scorecard(card) => Some(card),
        }
    }

    /// The class that the points speak for, if it is a scorecard of two classes.
    pub fn event(&self) -> Option<usize> {
        match self.scorecard()?.choice {
            Choice::Cutoff { event, .. } => Some(event),
            Choice::Most { .. } | Choice::Amount => None,
        }
    }

    /// The total that parts the classes, if it is a scorecard of two. [`Choice::Cutoff`] says
    /// which class that very total gets.
    pub fn cut_off(&self) -> Option<f64> {
        match self.scorecard()?.choice {
            Choice::Cutoff { points, .. } => Some(points),
            Choice::Most { .. } | Choice::Amount => None,
        }
    }

    /// Whether it is a formula or a scorecard.
    pub fn form(&self) -> ModelForm {
        match self.body {
            Body::Formula(_) => ModelForm::Formula,
            Body::Scorecard(_) => ModelForm::Scorecard,
        }
    }

    /// Its comparisons and slopes. An interval is two, and a set of k categories is k.
    pub fn conditions(&self) -> usize {
        match &self.body {
            Body::Formula(_) => self.formulas().map(Formula::conditions).sum(),
            Body::Scorecard(card) => card.conditions,
        }
    }

    /// The number of rules, or of lines on the scorecard. With none, nothing was informative.
    pub fn rules(&self) -> usize {
        match &self.body {
            Body::Formula(list) => list.rules.len(),
            Body::Scorecard(card) => card.terms.len(),
        }
    }

    /// Whether the two are written to give the same class to every row.
    pub fn decides_as(&self, other: &Self) -> bool {
        self.output.levels() == other.output.levels()
            && match (&self.body, &other.body) {
                (Body::Formula(first), Body::Formula(second)) => {
                    let class = |verdict: &Verdict| verdict.class;
                    self.formulas().eq(other.formulas())
                        && first.verdicts().map(class).eq(second.verdicts().map(class))
                }
                (Body::Scorecard(first), Body::Scorecard(second)) => {
                    (&first.terms, &first.choice, &first.odds)
                        == (&second.terms, &second.choice, &second.odds)
                }
                _ => false,
            }
    }

    /// The indices of the fields that the rules mention, in order.
    pub fn used_columns(&self) -> Vec<usize> {
        let scored = self.shapes().filter_map(Shape::column);
        let mut columns = BTreeSet::from_iter(scored.chain(self.exposure()));
        self.for_each_test(|column, _| _ = columns.insert(column));
        columns.into_iter().collect()
    }

    /// The fields that the rules mention: all that a table needs to be predicted.
    pub fn used_fields(&self) -> Vec<Field> {
        let columns = self.used_columns();
        let fields = columns.iter().map(|&column| self.fields[column].clone());
        fields.unique().collect()
    }

    /// The categories that the rules name, by the name of their column.
    pub fn named_texts(&self) -> HashMap<&str, Vec<&str>> {
        let mut named = HashMap::<_, Vec<_>>::new();
        for (column, texts) in self.texts() {
            let Field { name, reading, .. } = &self.fields[column];
            if reading.function().is_none() && *reading != Reading::Words {
                named.entry(name.as_str()).or_default().extend(texts);
            }
        }
        named
    }

    /// By their field, the different categories or phrases that the rules name, as they first come.
    pub(in crate::logic) fn texts(&self) -> BTreeMap<usize, Vec<&str>> {
        let mut all = Vec::new();
        for shape in self.shapes() {
            let texts = shape.groups().iter().flat_map(|(texts, _)| texts);
            all.extend(texts.filter_map(|text| Some((shape.column()?, text))));
        }
        self.for_each_test(|column, test| match test {
            Test::In(texts) => all.extend(texts.iter().map(|text| (column, text))),
            Test::Has(phrase) => all.push((column, phrase)),
            _ => {}
        });
        let all = all.into_iter().map(|(at, text)| (at, text.as_str()));
        all.unique().into_group_map().into_iter().collect()
    }

    /// Visits each test of its rules and of its widenings, with its field.
    pub(in crate::logic) fn for_each_test<'a>(&'a self, mut visit: impl FnMut(usize, &'a Test)) {
        let widenings = self.widenings().iter().map(|widening| &widening.when);
        chain!(self.formulas(), widenings).for_each(|it| it.for_each_test(&mut visit));
    }

    /// The formulas of the rules, or of the scorecard's lines that have one.
    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        (0..self.rules()).filter_map(|index| self.formula(index))
    }

    pub(in crate::logic) fn formula(&self, index: usize) -> Option<&Formula> {
        match &self.body {
            Body::Formula(list) => Some(&list.rules[index].when),
            Body::Scorecard(card) => card.terms[index].when.as_ref(),
        }
    }

    pub(in crate::logic) fn shapes(&self) -> impl Iterator<Item = &Shape> {
        let terms = self.scorecard().into_iter().flat_map(|card| &card.terms);
        terms.map(|term| &term.shape)
    }
}
