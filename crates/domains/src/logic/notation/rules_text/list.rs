//! Reading a formula: `no if late > 2, else yes`.

use evidence_math::Bits;

use super::reader::Reader;
use crate::logic::model::description::{Body, Model};
use crate::logic::model::formula::{Parsed, Scanner};
use crate::logic::model::list::{Rule, RuleList, Verdict};

/// A verdict as it is written, before all the classes are known.
struct Said<'a> {
    at: Scanner<'a>,
    class: usize,
    chances: Vec<(usize, f64)>,
    /// The chance of each class that is not named.
    others: f64,
}

impl<'a> Said<'a> {
    /// The `(chances: …)` of a class, if they come next. Without them the class is certain.
    fn read(reader: &mut Reader<'a>, class: usize) -> Parsed<Self> {
        let at = reader.parser.scan;
        let mut said = Self {
            at,
            class,
            chances: vec![(class, 1.0)],
            others: 0.0,
        };
        if reader.parser.scan.keyword("( chances :") {
            said.chances = reader.numbers_by_class()?;
            if reader.parser.scan.keyword(", any other") {
                said.others = reader.parser.scan.number()?;
            }
            reader.parser.scan.expect(")")?;
        }
        Ok(said)
    }

    fn verdict(self, classes: usize) -> Parsed<Verdict> {
        let mut shares = vec![self.others; classes];
        for (class, share) in self.chances {
            shares[class] = share;
        }
        let are_shares = shares.iter().all(|share| (0.0..=1.0).contains(share));
        if !are_shares || (shares.iter().sum::<f64>() - 1.0).abs() >= 1e-3 {
            return self
                .at
                .fail("these chances must lie between 0 and 1, and add up to 1");
        }
        Ok(Verdict {
            class: self.class,
            ..Verdict::of(shares)
        })
    }
}

pub(super) fn read(reader: &mut Reader<'_>) -> Parsed<Body> {
    let is_constant = reader.parser.scan.keyword("always");
    let mut rules = Vec::new();
    let otherwise = loop {
        let class = reader.class()?;
        if is_constant || !reader.parser.scan.keyword("if") {
            if rules.is_empty() && !is_constant {
                return reader.parser.scan.expected("`if`, or `from 20 points on`");
            }
            break Said::read(reader, class)?;
        } else if rules.len() == Model::MAX_CONDITIONS {
            return reader.parser.scan.fail("there are too many rules");
        }
        rules.push((reader.parser.formula()?, Said::read(reader, class)?));
        let scan = &mut reader.parser.scan;
        scan.symbol(",");
        if !(scan.keyword("else") || scan.keyword("otherwise")) {
            return scan.expected("AND, OR or `else` (a text with spaces needs quotes)");
        }
    };
    if !reader.parser.scan.is_at_end() {
        return reader.parser.scan.expected("`if` or the end");
    }
    let classes = reader.classes.len();
    let rule = |(when, said): (_, Said<'_>)| {
        let (then, bits) = (said.verdict(classes)?, Bits::ZERO);
        Ok(Rule { when, then, bits })
    };
    Ok(Body::Formula(RuleList {
        rules: rules.into_iter().map(rule).collect::<Parsed<_>>()?,
        otherwise: otherwise.verdict(classes)?,
    }))
}
