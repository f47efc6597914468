//! The result of a search, in the table's own words.

use mdl_select::rules::{self, Conjunction, Description, Feature, Line, Literal, Outcome};

use super::{Learned, Nearest, Plan};
use crate::logic::{
    Body, Descriptor, Formula, Link, Model, Rule, RuleList, Scorecard, Term, Test, Verdict,
};

impl Plan {
    pub(super) fn describe(&self, outcome: Outcome) -> Learned {
        let body = match outcome.description {
            Description::List(list) => {
                let rule = |rule: rules::Rule| Rule {
                    when: self.formula(&rule.when),
                    then: Verdict::of(rule.probabilities),
                    bits: self.space.conjunction_bits(&rule.when),
                };
                let rules = list.rules.into_iter().map(rule).collect();
                Body::Formula(RuleList {
                    rules,
                    otherwise: Verdict::of(list.otherwise),
                })
            }
            Description::Scorecard(card) => Body::Scorecard(Scorecard {
                base: card.base,
                terms: card.lines.into_iter().map(|line| self.term(line)).collect(),
                points_per_bit: rules::POINTS_PER_BIT,
                link: Link::Shared { blend: card.blend },
            }),
        };
        let nearest = |nearest: rules::Nearest| Nearest {
            when: self.formula(&nearest.when),
            bits_short: nearest.bits_short,
        };
        Learned {
            model: self.model(body),
            description_bits: outcome.length.description,
            label_bits: outcome.length.labels,
            no_rule_bits: outcome.no_rule_bits,
            path: outcome.path,
            nearest: outcome.nearest.map(nearest),
            left_out: self.left_out.clone(),
            class_rows: self.class_rows.clone(),
        }
    }

    pub fn model(&self, body: Body) -> Model {
        debug_assert_eq!(self.typical.len(), self.fields.len());
        Model::learned(&self.target, &self.layout.classes, &self.fields, body)
    }

    pub fn literal(&self, literal: Literal) -> Formula {
        let (column, texts) = &self.layout.sources[literal.attribute];
        let is = |test| Formula::is(*column, test);
        let test = match literal.test {
            rules::Test::Above(cut) => is(Test::Above(cut.value)),
            rules::Test::AtMost(cut) => is(Test::AtMost(cut.value)),
            rules::Test::In(set) => {
                let texts: Vec<String> = rules::Test::levels(set)
                    .map(|level| texts[level].clone())
                    .collect();
                let named = (!texts.is_empty()).then(|| is(Test::In(texts)));
                let missing = (set & rules::Test::UNKNOWN != 0).then(|| is(Test::Missing));
                Formula::Or(named.into_iter().chain(missing).collect())
            }
        };
        if literal.negated { !test } else { test }
    }

    fn formula(&self, when: &Conjunction) -> Formula {
        Formula::And(
            when.literals()
                .iter()
                .map(|&literal| self.literal(literal))
                .collect(),
        )
        .simplified()
    }

    fn term(&self, Line { feature, points }: Line) -> Term {
        let descriptor = match &feature {
            Feature::When(when) => Descriptor::When(self.formula(when)),
            Feature::Ramp(slope) => Descriptor::Slope {
                column: self.layout.sources[slope.attribute].0,
                low: slope.low,
                high: slope.high,
                empty: slope.unknown,
            },
        };
        Term {
            descriptor,
            points,
            bits: self.space.feature_bits(&feature).get(),
        }
    }
}
