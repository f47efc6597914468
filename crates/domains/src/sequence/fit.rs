//! The length of the terms given a rule: Segen's Q for sequences.

use itertools::Itertools;
use mdl_select::code;

use super::number::Fraction;
use super::rule::{Fractions, Rule};
use super::sample::Sample;
use super::surprise::surprises;
use super::tuning::{FITTED_ON, LAST_TYPO_BITS, TYPO_BITS};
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
    /// Compares the rule's `values` with the terms, and takes the shortest account of where they
    /// differ. `None` if the values end too soon, or differ too often.
    pub fn new(rule: Rule, values: &mut Fractions, sample: &Sample) -> Option<Self> {
        let (mut filled, mut typos) = (Vec::new(), Vec::new());
        for position in rule.start..sample.len() {
            let value = values.next()?;
            match sample.term(position) {
                None => filled.push(Miss { position, value }),
                Some(term) if term != value => typos.push(Miss { position, value }),
                Some(_) => {}
            }
            if typos.len() > tolerated(sample.len().min(FITTED_ON).max(position + 1)) {
                return None;
            }
        }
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
            let last = typos[..excused].last();
            let opening = last.map_or(rule.start, |miss| miss.position + 1);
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
        let shortest = accounts.min_by(|a, b| a.4.total_cmp(&b.4));
        let (excused, opening, rule_bits, typo_bits, bits) = shortest?;
        let irregular = typos.drain(..excused).collect();
        filled.retain(|miss| miss.position >= opening);
        Some(Self {
            rule,
            opening,
            irregular,
            typos,
            filled,
            rule_bits,
            typo_bits,
            bits,
        })
    }

    /// The positions of the terms that bear the rule out: known, past the opening, no typos, and not
    /// among those that fitting used up.
    pub fn passed<'a>(&'a self, sample: &'a Sample) -> impl Iterator<Item = usize> + 'a {
        let is_right = |&at: &usize| sample.terms[at].is_some() && !self.is_typo(at);
        let right = (self.opening..sample.len()).filter(is_right);
        right.skip(self.rule.fitted)
    }

    /// How many of the very last terms are typos.
    pub fn last_typos(&self, sample: &Sample) -> usize {
        let backwards = (0..sample.len()).rev();
        backwards.take_while(|&at| self.is_typo(at)).count()
    }

    pub fn text(&self) -> String {
        self.rule.formula.text(self.opening - self.rule.start)
    }

    /// The rule's values after the opening.
    pub fn regular(&self) -> Fractions {
        self.rule.fractions_from(self.opening)
    }

    /// The values after the opening from which a recurrence gives the rest.
    pub fn first_values(&self) -> impl Iterator<Item = Fraction> {
        self.regular().take(self.rule.formula.order())
    }

    /// The rule as it is written within another one.
    pub fn quoted(&self) -> String {
        let rule = notation::starting(&self.text(), self.first_values());
        format!("[{rule}]")
    }

    /// `whole`, once it has paid for this rule as one of its parts.
    pub fn within(&self, mut whole: Rule) -> Rule {
        whole.fitted += self.rule.fitted;
        let searched = self.rule.search_bits();
        whole.paying(searched, self.rule_bits - searched)
    }

    fn is_typo(&self, position: usize) -> bool {
        let place = self.typos.binary_search_by_key(&position, |it| it.position);
        place.is_ok()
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
            let typed = self.typos.iter().map(|it| sample.surprises[it.position]);
            return sample.bits() - (typed.sum::<f64>() - self.typo_bits).max(0.0);
        }
        let mut corrected: Vec<_> = sample.terms.iter().map(Option::as_ref).collect();
        for miss in mended() {
            corrected[miss.position] = Some(miss.value.numer());
        }
        let lengths = surprises(corrected.into_iter());
        let known = sample.terms.iter().positions(Option::is_some);
        let bits: f64 = known.map(|at| lengths[at]).sum();
        sample.bits().min(bits + self.typo_bits)
    }
}
