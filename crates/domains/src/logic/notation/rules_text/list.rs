//! Reading a formula: `no if late > 2, else yes`.

use evidence_math::Bits;

use super::reader::Reader;
use crate::logic::notation::formula::{Parsed, Scanner};
use crate::logic::{Model, Rule, RuleList, Verdict};

/// A verdict as it is written, before all the classes are known.
struct Said<'a> {
    at: Scanner<'a>,
    class: usize,
    chances: Vec<(usize, f64)>,
    /// The chance of each class that is not named.
    others: f64,
}

impl Said<'_> {
    fn verdict(self, classes: usize) -> Parsed<Verdict> {
        let mut shares = vec![self.others; classes];
        for (class, share) in self.chances {
            shares[class] = share;
        }
        let are_shares = shares.iter().all(|share| (0.0..=1.0).contains(share));
        if !are_shares || (shares.iter().sum::<f64>() - 1.0).abs() >= 1e-3 {
            return (self.at).fail("these chances must lie between 0 and 1, and add up to 1");
        }
        let mut verdict = Verdict::of(shares);
        verdict.class = self.class;
        Ok(verdict)
    }
}

impl<'a> Reader<'a> {
    pub fn list(&mut self) -> Parsed<RuleList> {
        let is_constant = self.scan().keyword("always");
        let (mut rules, mut class) = (Vec::new(), self.class()?);
        while !is_constant && self.scan().keyword("if") {
            if rules.len() == Model::MAX_CONDITIONS {
                return self.scan().fail("there are too many rules");
            }
            rules.push((self.parser.formula()?, self.said(class)?));
            let scan = self.scan();
            scan.symbol(",");
            if !(scan.keyword("else") || scan.keyword("otherwise")) {
                return scan.expected("AND, OR or `else` (a text with spaces needs quotes)");
            }
            class = self.class()?;
        }
        if rules.is_empty() && !is_constant {
            return self.scan().expected("`if`, or `from 20 points on`");
        }
        let otherwise = self.said(class)?;
        if !self.scan().is_at_end() {
            return self.scan().expected("`if` or the end");
        }
        let rule = |(when, said): (_, Said<'_>)| {
            let (then, bits) = (said.verdict(self.classes.len())?, Bits::ZERO);
            Ok(Rule { when, then, bits })
        };
        Ok(RuleList {
            rules: rules.into_iter().map(rule).collect::<Parsed<_>>()?,
            otherwise: otherwise.verdict(self.classes.len())?,
        })
    }

    /// The `(chances: …)` of a class, if they come next. Without them the class is certain.
    fn said(&mut self, class: usize) -> Parsed<Said<'a>> {
        let mut said = Said {
            at: *self.scan(),
            class,
            chances: vec![(class, 1.0)],
            others: 0.0,
        };
        if self.scan().keyword("( chances :") {
            said.chances = self.numbers_by_class()?;
            if self.scan().keyword(", any other") {
                said.others = self.scan().number()?;
            }
            self.scan().expect(")")?;
        }
        Ok(said)
    }
}
