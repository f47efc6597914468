//! The reliability of each rule, on the rows that chose it, with the search paid for.
//!
//! A claim is a set of rows and a class. Its bound is Clopper and Pearson's at risk δ·2⁻ˢ, where S
//! is its length in a prefix code of all possible claims. By Kraft's inequality those risks add up
//! to at most δ, so the bounds hold all at once, whichever claims the search picks.

use evidence_math::{Bits, Record, Risk};
use mdl_select::code;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{TrustError, bind_earlier, is_trial};
use crate::logic::learn::Labels;
use crate::logic::model::{BLOCK, WORD, bits};
use crate::logic::{BoundModel, Model, RuleList, Table};

/// A claim is of a rule, of what is left when no rule holds, or of a scorecard's line.
const KINDS: usize = 3;

/// What one rule says of some rows, and how often it is right.
///
/// A rule in a list speaks of the rows for which it fires: it holds, and no rule above its group of
/// ORs does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Claim {
    /// The rule's formula or slope.
    pub text: String,
    /// The class that it speaks for.
    pub class: String,
    /// Whether it speaks against the class instead, as a line that only takes points away does.
    pub against: bool,
    /// The labelled rows that it speaks of. Each counts once, whatever its weight.
    pub rows: u64,
    /// Those whose labels disagree.
    pub errors: u64,
    /// The least share of such rows, among new ones, whose labels agree.
    pub reliability: f64,
    /// S: what was paid for having picked this claim.
    pub bits: f64,
}

/// The claims of a model. Their reliabilities all hold at once, with the confidence asked for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Claims {
    /// One for each rule. A scorecard has none.
    pub rules: Vec<Claim>,
    /// In a rule list, the claim about rows for which no rule holds.
    pub otherwise: Option<Claim>,
}

impl Claims {
    /// The claims of one model on these rows and on the `other` ones together.
    pub fn merge(mut self, other: Self, risk: Risk) -> Self {
        let others = other.rules.into_iter().chain(other.otherwise);
        for (claim, other) in self.rules.iter_mut().chain(&mut self.otherwise).zip(others) {
            claim.rows += other.rows;
            claim.errors += other.errors;
            let risk = risk.paying(Bits::saturating(claim.bits));
            claim.reliability = reliability(claim.rows, claim.errors, risk);
        }
        self
    }
}

fn reliability(rows: u64, errors: u64, risk: Risk) -> f64 {
    let bound = Record::tally(rows - errors, errors).clopper_pearson_upper(risk);
    bound.reliability.get()
}

/// A claim before its rows are counted.
struct Statement {
    class: usize,
    against: bool,
    bits: Bits,
}

impl Model {
    /// Counts and bounds each rule on a table, which may be the one that it was learned from.
    pub fn claims(&self, table: &Table, labels: &Labels, risk: Risk) -> Result<Claims, TrustError> {
        let bound = bind_earlier(self, table, labels)?;
        let Some(list) = self.rule_list() else {
            return Ok(Claims {
                rules: Vec::new(),
                otherwise: None,
            });
        };
        let statements = list_statements(list, self.classes().len());
        let counts = Self::count(list, &bound, labels, &statements);
        let claim = |(index, (statement, [rows, errors])): (usize, (Statement, [u64; 2]))| {
            let bits = statement.bits + code::choice(KINDS);
            Claim {
                text: if index < self.rules() {
                    self.rule_text(index)
                } else {
                    "otherwise".into()
                },
                class: self.classes()[statement.class].clone(),
                against: statement.against,
                rows,
                errors,
                reliability: reliability(rows, errors, risk.paying(bits)),
                bits: bits.get(),
            }
        };
        let mut rules: Vec<_> = statements
            .into_iter()
            .zip(counts)
            .enumerate()
            .map(claim)
            .collect();
        let otherwise = rules.split_off(self.rules()).pop();
        Ok(Claims { rules, otherwise })
    }

    /// The rows and the errors of each statement.
    fn count(
        list: &RuleList,
        bound: &BoundModel<'_>,
        labels: &Labels,
        statements: &[Statement],
    ) -> Vec<[u64; 2]> {
        let zero = || vec![[0; 2]; statements.len()];
        let count_block = |(block, codes): (usize, &[u32])| {
            let (mut counts, mut masks) = (zero(), Vec::new());
            for (word, codes) in (block * BLOCK / WORD..).zip(codes.chunks(WORD)) {
                let rows = word * WORD..word * WORD + codes.len();
                let trials = bits(rows, |row| is_trial(labels, row));
                masks.clear();
                masks.extend(bound.masks(word));
                narrow(list, &mut masks);
                for ((statement, mask), count) in statements.iter().zip(&masks).zip(&mut counts) {
                    let members = bits(codes.iter(), |&code| code as usize == statement.class);
                    let wrong = if statement.against { members } else { !members };
                    count[0] += u64::from((trials & mask).count_ones());
                    count[1] += u64::from((trials & mask & wrong).count_ones());
                }
            }
            counts
        };
        // A small table is done before a thread would have started.
        if labels.codes().len() <= 4 * BLOCK {
            return count_block((0, labels.codes()));
        }
        let blocks = labels.codes().par_chunks(BLOCK).enumerate();
        blocks.map(count_block).reduce(zero, |mut sums, more| {
            for (sum, more) in sums.as_flattened_mut().iter_mut().zip(more.as_flattened()) {
                *sum += more;
            }
            sums
        })
    }
}

/// Turns the rows where each formula holds into the rows that each claim speaks of.
fn narrow(list: &RuleList, masks: &mut Vec<u64>) {
    let (mut above_group, mut taken, mut class) = (0, 0, None);
    for (rule, mask) in list.rules.iter().zip(masks.iter_mut()) {
        if class.replace(rule.then.class) != class {
            above_group = taken;
        }
        taken |= *mask;
        *mask &= !above_group;
    }
    masks.push(!taken);
}

/// A rule's rows depend on the rules above its group, so it pays for those too, in any order.
fn list_statements(list: &RuleList, classes: usize) -> Vec<Statement> {
    let statement = |class, above: usize, formulas: f64| {
        let bits = Bits::saturating(formulas) - code::order(above);
        let bits = bits + code::natural(above as u64) + code::choice(classes);
        Statement {
            class,
            against: false,
            bits,
        }
    };
    let (mut statements, mut bits_above) = (Vec::new(), 0.0);
    for group in list.rules.chunk_by(|a, b| a.then.class == b.then.class) {
        let above = statements.len();
        statements.extend(
            group
                .iter()
                .map(|rule| statement(rule.then.class, above, bits_above + rule.bits.get())),
        );
        bits_above += group.iter().map(|rule| rule.bits.get()).sum::<f64>();
    }
    statements.push(statement(
        list.otherwise.class,
        list.rules.len(),
        bits_above,
    ));
    statements
}
