//! What is said about a sequence. In serde's formats the terms are strings, to keep them exact.

use evidence_math::{Bits, Probability, Record};
use serde::{Serialize, Serializer};

use super::{Family, Number};

/// The rule of a sequence, or the best guesses if none is convincing.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Answer {
    /// The OEIS number that stood before the terms.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The rule. Its fields are serialized in place, and `rule` is null without one.
    #[serde(flatten, serialize_with = "found_or_null")]
    pub found: Option<Explanation>,
    /// Why there is no rule.
    pub doubt: Option<Doubt>,
    /// Other rules that have a real chance, each with other next terms, the likeliest first. Without
    /// a rule, the first is the best guess, whatever its chance.
    pub runners_up: Vec<Explanation>,
    /// The number of terms that were read.
    pub terms: usize,
    /// The index of the first term, if it came from a b-file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_index: Option<i64>,
    /// The evidence that a rule needs, at the risk that was set.
    pub needed_bits: Bits,
    /// Whether reading stopped because the rule had become reliable enough.
    pub stopped_early: bool,
}

impl Answer {
    /// The rule, or else the best guess.
    pub fn best(&self) -> Option<&Explanation> {
        self.found.as_ref().or(self.runners_up.first())
    }
}

/// Why no rule is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Doubt {
    /// No rule of any family comes near the terms.
    NothingFits,
    /// The best rule could fit by chance.
    TooLittleEvidence,
    /// The best rule has more exceptions than typing would explain.
    TooManyTypos,
    /// The best rule fails on the last two terms.
    MayHaveEnded,
    /// Two rules are about as good, and go on differently.
    Rivals,
}

/// One rule, and how it fares on the terms.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Explanation {
    /// The rule as a formula.
    pub rule: String,
    /// The rule in plain words, if it has a natural wording.
    pub words: Option<String>,
    /// The probability that its next ten terms are all right. It is calibrated on sequences from the
    /// OEIS, and the chances of rivals add up to at most 1.
    pub chance: Probability,
    /// The name of the sequence, if it is well known.
    pub known_as: Option<&'static str>,
    /// A formula in n alone, such as `2^n - 1`, if there is a simple one.
    pub closed_form: Option<String>,
    /// The n of the first term in the closed form.
    pub first_n: Option<i64>,
    /// For a linear rule, the power series in x whose coefficients are the terms, from x⁰ on.
    pub generating_function: Option<String>,
    /// For a recurrence, the terms after the opening from which it gives the rest.
    pub first_values: Vec<Number>,
    /// The kind of rule.
    pub family: Family,
    /// The terms that come next. There are fewer than were asked for if the rule outgrows the
    /// limits of size.
    pub next: Vec<Number>,
    /// The terms that are taken for typos.
    pub corrections: Vec<Correction>,
    /// The unknown terms, but for any in the opening.
    pub filled: Vec<Filled>,
    /// The number of irregular terms at the start. The rule does not apply to them.
    pub opening: usize,
    /// What the rule would give in the opening, where it reaches back that far and differs.
    pub irregular: Vec<Correction>,
    /// Its trials and errors on the terms that were not used to fit it.
    pub record: Record,
    /// With probability 1 − δ, it matches at least this share of the next `horizon` terms as they
    /// are typed. The search that found it is paid for, and so are the chances that it fits by luck
    /// and that it ends. With few terms it is zero.
    pub reliability: Probability,
    /// The number of terms that the reliability speaks of. A [`Watch`](super::Watch) that has stopped
    /// has none: its bound is for as long as the terms go on like those so far.
    pub horizon: Option<usize>,
    /// How much shorter the terms are with the rule and its corrections than without a rule.
    pub evidence_bits: Bits,
    /// The length of the rule.
    pub rule_bits: Bits,
}

/// A term that the rule disagrees with.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Correction {
    /// Its place, from 1.
    pub position: usize,
    /// What the rule says it is.
    pub value: Number,
    /// What was given.
    pub typed: Number,
}

/// The value of an unknown term.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Filled {
    /// Its place, from 1.
    pub position: usize,
    /// What the rule says it is.
    pub value: Number,
}

fn found_or_null<S: Serializer>(
    found: &Option<Explanation>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    #[derive(Default, Serialize)]
    struct Nothing {
        rule: Option<String>,
        chance: Option<Probability>,
        known_as: Option<String>,
        closed_form: Option<String>,
        generating_function: Option<String>,
        next: Vec<String>,
        corrections: Vec<Correction>,
        filled: Vec<Filled>,
    }
    match found {
        Some(explanation) => explanation.serialize(serializer),
        None => Nothing::default().serialize(serializer),
    }
}
