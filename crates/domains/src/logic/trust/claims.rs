//! The least rate of each rule on new rows. It is the better of two bounds, which share the risk.
//!
//! One is from held-out rows, as every other part of a validation is bounded. The other is from the
//! rows that chose the rule, with the search paid for. A claim is a set of rows and a class. Its bound
//! is Clopper and Pearson's at risk δ·2⁻ˢ, where S is its length in a prefix code of all possible
//! claims. By Kraft's inequality those risks add up to at most δ, so the bounds hold all at once,
//! whichever claims the search picks. Both count related rows as the trials that they are worth.

use std::iter::zip;

use evidence_math::{Bits, Risk};
use itertools::{Itertools, chain};
use learner_schema::{Backtest, Caution, FixedSample, OneLook, Score};
use mdl_select::code;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::held::Held;
use super::tuning::CODE_LENGTH_PARTS;
use crate::logic::data::units::Sampling;
use crate::logic::learn::search::{Labels, LearnError};
use crate::logic::model::BLOCK;
use crate::logic::{
    BoundModel, Dataset, Model, Prediction, Rule, RuleList, Scheme, Table, Validation,
};

/// What one rule says of some rows, and how often it is right.
///
/// A rule in a list speaks of the rows for which it fires: it holds, and no rule above its group of
/// ORs does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Claim {
    /// The rule's formula.
    pub text: String,
    /// The class that it speaks for.
    pub class: String,
    /// The labelled rows that it speaks of. Each counts once, whatever its weight.
    pub rows: u64,
    /// Those whose labels disagree.
    pub errors: u64,
    /// The share of the rows that have the class, if there are rows.
    pub rate: Option<f64>,
    /// That rate over the class's share of all rows.
    pub lift: Option<f64>,
    /// The least share of such rows, among new ones, whose labels agree.
    pub reliability: f64,
    /// S: what was paid for having picked this claim.
    pub bits: f64,
}

/// The claims of a model. Their reliabilities all hold at once, with the confidence asked for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Claims {
    /// One for each rule. A scorecard has none.
    pub rules: Vec<Claim>,
    /// In a rule list, the claim about rows for which no rule holds.
    pub otherwise: Option<Claim>,
}

/// What is counted of a model's claims. It adds up over partitions.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(in crate::logic) struct Counts {
    /// The rows of each claim, and its errors.
    claims: Vec<[u64; 2]>,
    /// The rows of each of the model's classes, and then those of any other.
    classes: Vec<u64>,
}

/// How the errors of each claim are spread over units, in a sample of the rows.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::logic) struct Spreads {
    /// None if the rows are independent.
    tallies: Vec<FixedSample>,
    sampling: Sampling,
    correlation: f64,
}

/// A claim before its rows are counted.
struct Statement {
    class: usize,
    bits: Bits,
}

impl Dataset {
    /// Counts and bounds each rule of a formula on these rows, which may be those that chose it.
    ///
    /// # Errors
    ///
    /// If the table lacks a column of the model, or the labels do not begin with its classes.
    pub fn claims(&self, model: &Model, risk: Risk) -> Result<Claims, LearnError> {
        self.tested_claims(model, None, risk)
    }

    /// The same, with the closer bounds that a `validation` allows.
    pub(super) fn tested_claims(
        &self,
        model: &Model,
        validation: Option<&Validation>,
        risk: Risk,
    ) -> Result<Claims, LearnError> {
        let counts = Counts::of(model, self.table(), self.labels())?;
        let spreads = Spreads::of(model, self, Sampling::ALL)?;
        Ok(Claims::new(model, (&counts, &spreads), validation, risk))
    }
}

impl Claims {
    /// Each claim has the better of its own bound and that from a `validation`. Of later rows, only a
    /// validation says anything.
    pub(super) fn new(
        model: &Model,
        (counts, spreads): (&Counts, &Spreads),
        validation: Option<&Validation>,
        risk: Risk,
    ) -> Self {
        let Some(judge) = Judge::new(model) else {
            return Self::default();
        };
        let tested = validation.and_then(|it| Some((it.scheme, &it.classes()?.least_rates)));
        let risk = tested.map_or(risk, |_| risk.split(CODE_LENGTH_PARTS));
        let all_rows: u64 = counts.classes.iter().sum();
        let claim = |(index, Statement { class, bits }): (usize, Statement)| {
            // One more bit tells a rule from what is left when no rule holds.
            let ([rows, errors], bits) = (counts.claims[index], bits + code::choice(2));
            let rate = (rows > 0).then(|| 1.0 - errors as f64 / rows as f64);
            let share =
                (counts.classes[class] > 0).then(|| counts.classes[class] as f64 / all_rows as f64);
            let risk = risk.paying(bits);
            let trials = rows as f64 / spreads.design_effect(index, rows, risk);
            let mut reliability = OneLook::of_share(rate.unwrap_or(0.0), trials).at_least(risk);
            if let Some((scheme, least)) = tested
                && let Some(least) = least.get(index)
            {
                reliability *= f64::from(scheme != Scheme::LaterRows);
                reliability = reliability.max(least.min(rate.unwrap_or(0.0)));
            }
            Claim {
                text: if index < model.rules() {
                    model.rule_text(index)
                } else {
                    "otherwise".into()
                },
                class: model.classes()[class].clone(),
                rows,
                errors,
                rate,
                lift: rate.zip(share).map(|(rate, share)| rate / share),
                reliability,
                bits: bits.get(),
            }
        };
        let mut rules = zip(0.., judge.statements).map(claim).collect_vec();
        let otherwise = rules.pop();
        Self { rules, otherwise }
    }
}

impl Counts {
    pub fn of(model: &Model, table: &Table, labels: &Labels) -> Result<Self, LearnError> {
        if !labels.classes().starts_with(model.classes()) {
            return Err(LearnError::OtherClasses);
        }
        let Some(judge) = Judge::new(model) else {
            return Ok(Self::default());
        };
        let bound = model.bind(table)?;
        let none = Self {
            claims: vec![[0; 2]; judge.statements.len()],
            classes: vec![0; model.classes().len() + 1],
        };
        let count_block = |block: usize| {
            let (mut counts, mut cursor) = (none.clone(), bound.cursor());
            let rows = block * BLOCK..table.rows().min((block + 1) * BLOCK);
            for (row, (label, _)) in rows.filter_map(|row| Some((row, labels.of(row)?))) {
                counts.classes[label.min(model.classes().len())] += 1;
                for (claim, class) in judge.claims(cursor.predict(row)) {
                    counts.claims[claim][0] += 1;
                    counts.claims[claim][1] += u64::from(label != class);
                }
            }
            counts
        };
        let blocks = (0..table.rows().div_ceil(BLOCK)).into_par_iter();
        Ok(blocks.map(count_block).reduce(|| none.clone(), Self::merge))
    }

    pub fn merge(mut self, other: Self) -> Self {
        let sums = chain(self.claims.as_flattened_mut(), &mut self.classes);
        let more = chain(other.claims.as_flattened(), &other.classes);
        zip(sums, more).for_each(|(sum, more)| *sum += more);
        self
    }
}

impl Spreads {
    pub fn of(model: &Model, sample: &Dataset, sampling: Sampling) -> Result<Self, LearnError> {
        let (units, mut scores) = (sample.units(), Vec::new());
        if let Some(judge) = Judge::new(model).filter(|_| !units.are_rows()) {
            let bound = model.bind(sample.table())?;
            scores.resize(judge.statements.len(), Vec::new());
            let (labels, mut cursor) = (sample.labels(), bound.cursor());
            for row in labels.trials() {
                for (claim, class) in judge.claims(cursor.predict(row)) {
                    scores[claim].push(Score::new(units.of(row), labels.class(row) == class));
                }
            }
        }
        Ok(Self {
            tallies: scores.into_iter().map(FixedSample::of_shares).collect(),
            sampling,
            correlation: units.survey().assumed_correlation,
        })
    }

    /// How many of a claim's `rows` make one trial. Rows that the sample missed may all be one unit.
    fn design_effect(&self, claim: usize, rows: u64, risk: Risk) -> f64 {
        let caution = Caution {
            correlation: self.correlation,
            ..Caution::at(risk)
        };
        match self.tallies.get(claim) {
            None => 1.0,
            Some(tally) if tally.rows() == 0 => rows.max(1) as f64,
            Some(tally) => self
                .sampling
                .whole_effect(tally.rows() as f64 / tally.trials(caution)),
        }
    }
}

/// A formula, with what each of its claims states.
struct Judge<'a> {
    list: &'a RuleList,
    statements: Vec<Statement>,
}

impl<'a> Judge<'a> {
    /// A scorecard has none, and nor has a model of amounts.
    fn new(model: &'a Model) -> Option<Self> {
        let list = model.rule_list().filter(|_| model.amounts().is_none())?;
        let statements = list_statements(list, model.classes().len());
        Some(Self { list, statements })
    }

    /// The claims that speak of a row of which the formula has `said` this, each with its class.
    fn claims(&self, said: &Prediction) -> impl Iterator<Item = (usize, usize)> {
        let otherwise = said.fired.is_empty().then_some(self.list.rules.len());
        let claims = chain(self.list.counting(&said.fired).iter().copied(), otherwise);
        claims.map(|claim| (claim, self.statements[claim].class))
    }
}

/// For each claim of a formula, its least rate by the `held` rows that it speaks of.
///
/// Those rows helped to choose the rule, so their own rate flatters it. A label that agrees counts in
/// full only if the fit that had not seen it gave it as high a probability as `model` does, and else
/// in proportion. A rule that no other fit finds thus falls back to the rate without it.
pub(super) fn least_rates(
    (model, bound): (&Model, &BoundModel<'_>),
    held: &[Held],
    caution: Caution,
) -> Vec<f64> {
    let Some(judge) = Judge::new(model) else {
        return Vec::new();
    };
    let (mut scores, mut whole) = (vec![Vec::new(); judge.statements.len()], bound.cursor());
    for (row, held) in held.iter().enumerate() {
        let said = whole.predict(row);
        for (claim, class) in judge.claims(said) {
            let borne_out = (held.of_label / said.probabilities[class]).min(1.0);
            scores[claim].push(held.scored(if held.label == class { borne_out } else { 0.0 }));
        }
    }
    let share = (1.0 - (CODE_LENGTH_PARTS as f64).recip()) / scores.len() as f64;
    let caution = Caution {
        risk: caution.risk.paying(Bits::saturating(-share.log2())),
        ..caution
    };
    let least = |scores| Backtest::of_shares(scores).at_least(caution);
    scores.into_iter().map(least).collect()
}

/// The runs of rules that are joined by OR. Each rule that marks out risk stands alone.
fn groups(list: &RuleList) -> impl Iterator<Item = &[Rule]> {
    let (deciding, risks) = list.rules.split_at(list.first_risk());
    deciding
        .chunk_by(|a, b| a.then.class == b.then.class)
        .chain(risks.chunks(1))
}

/// A rule's rows depend on the rules above its group, so it pays for those too, in any order.
fn list_statements(list: &RuleList, classes: usize) -> Vec<Statement> {
    // Where rules mark out the risk of one of two classes, it is that class that they speak of.
    let risks = Some(list.first_risk()).filter(|&first| classes == 2 && first < list.rules.len());
    let statement = |class, above: usize, formulas: f64| {
        let bits = Bits::saturating(formulas) - code::order(above);
        Statement {
            class: if risks.is_some_and(|first| above >= first) {
                1 - class
            } else {
                class
            },
            bits: bits + code::natural(above as u64) + code::choice(classes),
        }
    };
    let (mut statements, mut bits_above) = (Vec::new(), 0.0);
    for group in groups(list) {
        let above = statements.len();
        let of_rule = |rule: &Rule| statement(rule.then.class, above, bits_above + rule.bits.get());
        statements.extend(group.iter().map(of_rule));
        bits_above += group.iter().map(|rule| rule.bits.get()).sum::<f64>();
    }
    statements.push(statement(
        list.otherwise.class,
        list.rules.len(),
        bits_above,
    ));
    statements
}
