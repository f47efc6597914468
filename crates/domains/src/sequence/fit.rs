//! The length of the terms given a rule: Segen's Q for sequences.

use mdl_select::code;

use super::number::Fraction;
use super::rule::Rule;
use super::sample::Sample;
use super::surprise::surprises;
use super::tuning::{LAST_TYPO_BITS, TYPO_BITS};
use super::{cost, notation};

/// A position where the input has another value than the rule, or none.
#[derive(Clone)]
pub(super) struct Miss {
    pub position: usize,
    pub value: Fraction,
}

/// A rule laid against a sample, with each disagreement put down to the opening or to a typo.
#[derive(Clone)]
pub(super) struct Fit {
    pub rule: Rule,
    /// The number of irregular terms at the start.
    pub opening: usize,
    /// The disagreements within the opening, and those after it.
    pub irregular: Vec<Miss>,
    pub typos: Vec<Miss>,
    /// The rule's values for the unknown terms after the opening.
    pub filled: Vec<Miss>,
    /// The length of the rule with its seeds.
    pub rule_bits: f64,
    /// The length of the typos.
    pub typo_bits: f64,
    /// The length of everything: rule, opening and typos.
    pub bits: f64,
}

/// The most disagreements that a rule may have with `terms` terms, opening included.
pub(super) fn tolerated(terms: usize) -> usize {
    terms.min(16) / 3 + terms.saturating_sub(8) / 5
}

impl Fit {
    /// The shortest account of `misses`, which are in order.
    pub fn new(rule: Rule, misses: Vec<Miss>, sample: &Sample) -> Self {
        let (mut filled, mut typos): (Vec<_>, Vec<_>) = misses
            .into_iter()
            .partition(|miss| sample.terms[miss.position].is_none());
        let differing = |miss: &Miss| {
            let typed = sample.term(miss.position).expect("the term is known");
            cost::differing(&typed, &miss.value)
        };
        let typo_length = |miss: &Miss| {
            let last = miss.position + 1 == sample.len();
            let [typed, meant] = differing(miss);
            cost::typo(&typed, &meant, sample.surprises[miss.position])
                + TYPO_BITS
                + if last { LAST_TYPO_BITS } else { 0.0 }
        };
        let lengths: Vec<f64> = typos.iter().map(typo_length).collect();
        let listed = |from: usize, count: usize| -> f64 {
            sample.surprises.iter().skip(from).take(count).sum()
        };

        // The opening takes the first `excused` disagreements.
        let account = |excused: usize| {
            let opening = excused
                .checked_sub(1)
                .map_or(rule.start, |i| typos[i].position + 1);
            let left = typos.len() - excused;
            let typo_bits = cost::count(left)
                + code::subset(sample.len() - opening, left).get()
                + lengths[excused..].iter().sum::<f64>();
            let rule_bits = rule.bits() + listed(opening, rule.seeds);
            // An irregular term is often near the value that the rule would give.
            let saved = typos[..excused].iter().map(|miss| {
                let [typed, meant] = differing(miss);
                (sample.surprises[miss.position] - cost::integer(&(typed - meant))).max(0.0)
            });
            let opening_bits = cost::count(opening) + listed(0, opening) - saved.sum::<f64>();
            let bits = rule_bits + opening_bits + typo_bits;
            (excused, opening, rule_bits, typo_bits, bits)
        };
        // An opening has few terms that follow the rule: a wrong term after a regular run is a typo.
        let is_opening = |&excused: &usize| {
            excused == 0 || typos[excused - 1].position - rule.start < 2 * excused - 1
        };
        let accounts = (0..=typos.len().min(64)).filter(is_opening).map(account);
        let (excused, opening, rule_bits, typo_bits, bits) = accounts
            .min_by(|a, b| a.4.total_cmp(&b.4))
            .expect("no opening is one account");
        let irregular = typos.drain(..excused).collect();
        filled.retain(|miss| miss.position >= opening);
        Self {
            rule,
            opening,
            irregular,
            typos,
            filled,
            rule_bits,
            typo_bits,
            bits,
        }
    }

    /// The positions of the terms that test the rule: known, past the opening, and not among those
    /// that fitting used up.
    pub fn tests<'a>(&'a self, sample: &'a Sample) -> impl Iterator<Item = usize> + 'a {
        let mut used = 0;
        (self.opening..sample.len()).filter(move |&position| {
            if sample.terms[position].is_none() {
                return false;
            }
            if self.is_typo(position) {
                return true;
            }
            used += 1;
            used > self.rule.fitted
        })
    }

    /// The positions of the [`tests`](Self::tests) that it passed.
    pub fn passed<'a>(&'a self, sample: &'a Sample) -> impl Iterator<Item = usize> + 'a {
        self.tests(sample)
            .filter(|&position| !self.is_typo(position))
    }

    /// The bits by which the tests that it passed outweigh the search for it and its typos.
    pub fn surplus(&self, sample: &Sample) -> f64 {
        let passed: f64 = self
            .passed(sample)
            .map(|position| sample.surprises[position])
            .sum();
        passed - self.rule.search_bits() - self.typo_bits
    }

    /// How many of the very last terms are typos.
    pub fn last_typos(&self, sample: &Sample) -> usize {
        (0..sample.len())
            .rev()
            .take_while(|&position| self.is_typo(position))
            .count()
    }

    pub fn text(&self) -> String {
        self.rule.formula.text(self.opening - self.rule.start)
    }

    /// The rule's values after the opening.
    pub fn regular(&self) -> impl Iterator<Item = Fraction> + use<> {
        self.rule.fractions().skip(self.opening - self.rule.start)
    }

    /// The values after the opening from which a recurrence gives the rest.
    pub fn first_values(&self) -> Vec<Fraction> {
        self.regular().take(self.rule.formula.order()).collect()
    }

    /// The rule as it is written within another one.
    pub fn quoted(&self) -> String {
        format!(
            "[{}]",
            notation::starting(&self.text(), &self.first_values())
        )
    }

    /// The rule as it is paid for within another one, whose sample does not hold its seeds.
    pub fn as_part(&self) -> Rule {
        Rule {
            seeds: 0,
            number_bits: self.rule_bits - self.rule.search_bits(),
            ..self.rule.clone()
        }
    }

    pub fn is_typo(&self, position: usize) -> bool {
        self.typos
            .binary_search_by_key(&position, |miss| miss.position)
            .is_ok()
    }

    /// The length of the sample without a rule. It may plead the same typos, since a typo makes
    /// its neighbours look surprising too.
    pub fn bits_without_rule(&self, sample: &Sample) -> f64 {
        let mended = || self.typos.iter().chain(&self.filled);
        if mended().next().is_none() {
            return sample.bits();
        }
        if !sample.denominators.is_empty() {
            // A fraction is no guide to its neighbours, so only the typo itself is pleaded.
            let typed = self
                .typos
                .iter()
                .map(|miss| sample.surprises[miss.position]);
            return sample.bits() - (typed.sum::<f64>() - self.typo_bits).max(0.0);
        }
        let mut corrected: Vec<_> = sample.terms.iter().map(Option::as_ref).collect();
        for miss in mended() {
            corrected[miss.position] = Some(miss.value.numer());
        }
        let lengths = surprises(corrected.into_iter());
        let known = lengths
            .iter()
            .zip(sample.terms)
            .filter(|(_, term)| term.is_some());
        sample
            .bits()
            .min(known.map(|(bits, _)| bits).sum::<f64>() + self.typo_bits)
    }
}
