//! The result of a search, in the table's own words.

use std::collections::{BTreeSet, HashMap};

use evidence_math::{Bits, Probability};
use itertools::Itertools;
use mdl_select::rules::{
    self, Attribute, Conjunction, Description, Feature, Literal, Outcome, RampKind,
};

use super::plan::Plan;
use super::{Learned, Nearest, Start};
use crate::logic::model::slope::{Per, Slope};
use crate::logic::model::{Descriptor, Facts, Tally};
use crate::logic::{
    Body, Formula, Link, Model, Ramp, Rule, RuleList, Scorecard, Test, Typical, Verdict,
};

impl Plan {
    pub(super) fn describe(&self, outcome: Outcome) -> Learned {
        let start = Start::of(&outcome, &self.layout);
        let model = match (outcome.description, self.layout.amounts()) {
            (Description::Segments(segments), Some(loss)) => self.segments(loss, segments),
            (Description::Segments(_), None) => unreachable!("only amounts have segments"),
            (Description::Scorecard(card), Some(loss)) => self.card_of_amounts(loss, card),
            (Description::List(list), _) => self.model(Body::Formula(self.rule_list(list))),
            (Description::Scorecard(card), None) => {
                self.model(match as_one_rule(&card).filter(|_| !self.keeps_card) {
                    Some(list) => Body::Formula(self.about_the_event(list)),
                    None => Body::from(self.scorecard(self.tally(card))),
                })
            }
        };
        let nearest = |nearest: rules::Nearest| Nearest {
            when: self.formula(&nearest.when),
            bits_short: nearest.bits_short,
        };
        let mut path = outcome.path;
        if let Some(last) = path.last_mut().filter(|_| !self.layout.lookups.is_empty()) {
            // The search counted each group of texts as one condition.
            last.conditions = model.conditions();
        }
        Learned {
            description_bits: outcome.length.description,
            label_bits: outcome.length.labels,
            no_rule_bits: outcome.no_rule_bits,
            path,
            nearest: outcome.nearest.map(nearest),
            start,
            ..self.learned(model)
        }
    }

    /// The `model`, with what is known of its columns and rows.
    pub fn learned(&self, model: Model) -> Learned {
        Learned {
            left_out: self.chosen.left_out.clone(),
            crowded: self.chosen.crowded.values().cloned().collect(),
            class_rows: self.class_rows.clone(),
            ..model.into()
        }
    }

    pub fn model(&self, body: Body) -> Model {
        let (classes, fields) = (&self.layout.classes, &self.chosen.fields);
        Model::learned(&self.target, classes, fields, self.with_empty(), body)
    }

    /// The tally with each column once. Of two classes, its points speak for the event, or the rarer.
    pub fn scorecard(&self, tally: Tally) -> Scorecard {
        self.scorecard_from(tally, &self.chosen.typical)
    }

    /// The same, with its points counted from these cells of each field.
    pub(super) fn scorecard_from(&self, tally: Tally, typical: &[Typical]) -> Scorecard {
        let (mut levels, mut flags) = (HashMap::new(), Vec::new());
        for (attribute, (column, texts)) in self.attributes() {
            match attribute {
                _ if attribute.all_levels().is_some() => {
                    levels.insert(*column, texts.as_slice());
                }
                Attribute::Ordered(ordered) if ordered.is_flag() => flags.push(*column),
                _ => {}
            }
        }
        let facts = Facts {
            fields: &self.chosen.fields,
            typical,
            flags,
            with_empty: &self.with_empty(),
            levels,
        };
        tally.by_column(self.event_or_rarer(), &facts)
    }

    fn event_or_rarer(&self) -> usize {
        let rarer = usize::from(self.class_rows.first() >= self.class_rows.get(1));
        self.event.unwrap_or(rarer)
    }

    /// A `list` of one rule, turned round if it then names where the event is likelier, as shortly.
    fn about_the_event(&self, list: rules::RuleList) -> RuleList {
        let event = self.event_or_rarer();
        let is_backward = self.class_rows.len() == 2
            && list.rules[0].probabilities[event] < list.otherwise[event];
        let mut list = self.rule_list(list);
        let only = &mut list.rules[0];
        let turned = (!only.when.clone()).plain(&self.with_empty());
        if is_backward && turned.conditions() <= only.when.conditions() {
            only.when = turned;
            std::mem::swap(&mut only.then, &mut list.otherwise);
        }
        list
    }

    pub fn literal(&self, literal: Literal) -> Formula {
        let (column, texts) = &self.layout.sources[literal.attribute];
        let is = |test| Formula::is(*column, test);
        let test = match literal.test {
            rules::Test::Above(cut) => is(Test::Above(cut.value)),
            rules::Test::AtMost(cut) => is(Test::AtMost(cut.value)),
            rules::Test::In(set) if self.phrase_bits.contains_key(column) => {
                let has = match &texts[0] {
                    no_words if no_words.is_empty() => is(Test::Missing),
                    phrase => is(Test::Has(phrase.clone())),
                };
                if rules::Test::levels(set).eq([1]) {
                    has
                } else {
                    !has
                }
            }
            rules::Test::In(set) => {
                let group = |level: usize| match self.layout.lookups.get(column) {
                    Some(lookup) => &lookup.groups[&texts[level]][..],
                    None => &texts[level..=level],
                };
                let mut texts: Vec<String> =
                    (rules::Test::levels(set).flat_map(group).cloned()).collect();
                texts.sort_unstable();
                let named = (!texts.is_empty()).then(|| is(Test::In(texts)));
                let missing = (set & rules::Test::UNKNOWN != 0).then(|| is(Test::Missing));
                Formula::Or(named.into_iter().chain(missing).collect())
            }
        };
        if literal.negated { !test } else { test }
    }

    /// Each attribute of the search, with its column and the texts of its levels.
    fn attributes(&self) -> impl Iterator<Item = (&Attribute, &(usize, Vec<String>))> {
        self.space.attributes().iter().zip(&self.layout.sources)
    }

    /// The fields that had empty cells, in order.
    pub(super) fn with_empty(&self) -> Vec<usize> {
        let sparse = self.attributes().filter(|own| own.0.has_unknown());
        sparse
            .map(|(_, source)| source.0)
            .sorted()
            .dedup()
            .collect()
    }

    pub(super) fn formula(&self, when: &Conjunction) -> Formula {
        let literals = when.literals().iter().map(|&literal| self.literal(literal));
        Formula::And(literals.collect()).simplified()
    }

    /// The length of a rule's formula, with each lookup that it needs and the choice of its phrases.
    pub(super) fn bits(&self, when: &Conjunction) -> Bits {
        let field = |literal: &Literal| self.layout.sources[literal.attribute].0;
        let fields: BTreeSet<usize> = when.literals().iter().map(field).collect();
        let lookups = fields
            .iter()
            .filter_map(|field| self.layout.lookups.get(field));
        let phrases =
            (when.literals().iter()).filter_map(|literal| self.phrase_bits.get(&field(literal)));
        self.space.conjunction_bits(when)
            + Bits::saturating(lookups.map(|lookup| &lookup.bits).chain(phrases).sum())
    }

    fn rule_list(&self, list: rules::RuleList) -> RuleList {
        let with_empty = self.with_empty();
        let rule = |rule: rules::Rule| Rule {
            when: self.formula(&rule.when).plain(&with_empty),
            then: verdict(rule.probabilities),
            bits: self.bits(&rule.when),
        };
        RuleList {
            rules: list.rules.into_iter().map(rule).collect(),
            otherwise: verdict(list.otherwise),
        }
    }

    /// What gives a row the ramp's units.
    fn descriptor(&self, ramp: rules::Ramp) -> Descriptor {
        let (column, empty) = (self.layout.sources[ramp.attribute].0, ramp.unknown);
        let (low, high) = (ramp.low, ramp.high);
        let (per, points) = match ramp.kind {
            RampKind::Line { per } => (Per::Units(per), per),
            RampKind::Doublings => (Per::Doubling, 1.0),
            RampKind::Part => {
                let ramp = Ramp {
                    low,
                    high,
                    rise: high - low,
                };
                return Descriptor::Ramp {
                    column,
                    ramp,
                    empty,
                };
            }
        };
        let slope = Slope {
            per,
            origin: low,
            low,
            high,
            points,
        };
        Descriptor::Slope {
            column,
            slope,
            empty,
        }
    }

    pub(super) fn tally(&self, card: rules::Scorecard) -> Tally {
        let line = |rules::Line { feature, points }| {
            let descriptor = match feature {
                Feature::When(when) => Descriptor::When(self.formula(&when)),
                Feature::Ramp(ramp) | Feature::RampWithin(ramp, _) => self.descriptor(ramp),
            };
            (descriptor, points)
        };
        Tally {
            base: card.base,
            lines: card.lines.into_iter().map(line).collect(),
            doubling: rules::POINTS_PER_BIT,
            link: link(card.blend),
        }
    }
}

fn link(blend: f64) -> Link {
    let blend = Probability::new(blend).unwrap_or_default();
    Link::Shared { blend }
}

/// A card of one comparison says no more than a rule does.
fn as_one_rule(card: &rules::Scorecard) -> Option<rules::RuleList> {
    let [line] = &card.lines[..] else {
        return None;
    };
    let Feature::When(when) = &line.feature else {
        return None;
    };
    let probabilities = |gains: &[(usize, f64)]| {
        let mut totals = card.base.clone();
        gains
            .iter()
            .for_each(|&(class, points)| totals[class] += points);
        let bits = totals.iter().map(|total| total / rules::POINTS_PER_BIT);
        let mut shares: Vec<_> = bits.collect();
        link(card.blend).apply(&mut shares);
        shares
    };
    (when.conditions() == 1).then(|| rules::RuleList {
        rules: vec![rules::Rule {
            when: when.clone(),
            probabilities: probabilities(&line.points),
        }],
        otherwise: probabilities(&[]),
    })
}

/// The verdict with probabilities that are short to write, and still add up to 1.
pub(super) fn verdict(mut shares: Vec<f64>) -> Verdict {
    let likeliest = Verdict::of(shares.iter().copied()).class;
    let decimals = 3 + shares.len().ilog10() as usize;
    let rounded = |text: String| text.parse().unwrap_or_default();
    // Among many classes, most have no row here and so the same share.
    for run in shares.chunk_by_mut(|a, b| a == b) {
        run.fill(rounded(format!("{:.decimals$e}", run[0])));
    }
    shares[likeliest] = 0.0;
    shares[likeliest] = rounded(format!("{:.12}", 1.0 - shares.iter().sum::<f64>()));
    Verdict::of(shares)
}
