//! The offsets of a key that may also be a category, such as the state in a panel of states.
//!
//! A search that may name states learns each one's level, and has nothing to say of a new one. So the
//! general effects are fitted first, without the key. Each known key then gets an offset on a last
//! line, shrunk towards 0 as in a model with random intercepts. A new key gets the general model.

mod sums;
mod tuning;

use std::f64::consts::LN_2;

use evidence_math::Probability;
use mdl_select::rules::POINTS_PER_BIT;

pub(in crate::logic) use self::sums::KeySums;
use self::sums::OfKey;
use self::tuning::{
    CLEAR_SPREAD, FEWEST_ROWS, FINEST_STEP, LEAST_OFFSET, LONGEST_STEP, MOST_KEYS, PASSES,
};
use super::search::{ClassWeights, Form, Guidance, LearnError, Learned, Settings};
use crate::logic::model::{Descriptor, Tally, points_of, power_below, to_step};
use crate::logic::{
    Body, Choice, Effects, Kind, Link, Model, Odds, Points, Reading, RuleList, Scorecard, Shape,
    Term, Verdict,
};

/// Makes a search ready for offsets, which need a scorecard. Where the `settings` leave no room for
/// them, the key is a column like any other.
pub(in crate::logic) fn prepare(settings: &mut Settings, guidance: &mut Guidance) {
    let has_room = matches!(settings.form, Form::Auto | Form::Scorecard)
        && settings.max_conditions.is_none()
        && !settings.imposes_lines()
        && guidance.amounts.observation.duration.is_none()
        && settings.class_weights == ClassWeights::Equal;
    let is_ignored = |key: &mut String| guidance.ignored.contains(key);
    if let Some(key) = guidance
        .last_key
        .take_if(|key| !has_room || is_ignored(key))
    {
        guidance.keys.retain(|other| *other != key);
    } else if guidance.last_key.is_some() {
        settings.form = Form::Scorecard;
    }
}

/// What was `learned` without the `key`, with a line for those of its values that differ. `sums`
/// gives the [`KeySums`] of a model over the rows that it was learned from.
pub(in crate::logic) fn with_offsets(
    mut learned: Learned,
    key: &str,
    mut sums: impl FnMut(&Model) -> Result<KeySums, LearnError>,
) -> Result<Learned, LearnError> {
    learned.left_out.retain(|out| out.column != key);
    let Some(general) = General::new(&learned.model, key) else {
        return Ok(learned);
    };
    let mut all = Vec::from_iter(sums(&general.with(&[], &[]))?.0);
    all.retain(|(_, key)| key.rows >= FEWEST_ROWS);
    all.sort_by(|a, b| b.1.rows.total_cmp(&a.1.rows));
    all.truncate(MOST_KEYS);
    let (names, mut keys): (Vec<String>, Vec<OfKey>) = all.into_iter().unzip();
    let totals = general.card.start().len();
    let mut offsets = vec![vec![Offset::default(); totals]; keys.len()];
    let (mut dispersion, mut differing) = (0.0, Vec::from_iter(0..totals));
    for pass in 0..PASSES {
        // It stays above 0 even where the offsets leave no error at all.
        dispersion = general.dispersion(&keys).max(FINEST_STEP * dispersion);
        differing.retain(|&total| {
            let spread = general.step(&keys, total, dispersion, &mut offsets);
            let differs = pass > 0 || spread > CLEAR_SPREAD;
            if !differs {
                (offsets.iter_mut()).for_each(|own| own[total] = Offset::default());
            }
            differs
        });
        if differing.is_empty() {
            return Ok(learned);
        }
        let exact = |own: &Vec<Offset>| {
            Points::from_iter(own.iter().map(|it| general.points(it.value)).enumerate())
        };
        let mut found = sums(&general.with(&keys, &Vec::from_iter(offsets.iter().map(exact))))?.0;
        let found = names.iter().map(|name| found.remove(name));
        keys = found
            .collect::<Option<_>>()
            .ok_or_else(LearnError::mismatch)?;
    }
    let mut printed = vec![Points::new(); keys.len()];
    for (own, points) in offsets.iter().zip(&mut printed) {
        for (total, offset) in own.iter().enumerate() {
            let z = offset.value / offset.error;
            if z.abs() > LEAST_OFFSET {
                points.push((total, general.rounded(offset)));
                learned.description_bits += offset.bits;
                learned.label_bits -= z * z / (2.0 * LN_2);
            }
        }
        points.retain(|(_, points)| *points != 0.0);
    }
    if printed.iter().any(|points| !points.is_empty()) {
        (learned.model, learned.nearest) = (general.with(&keys, &printed).checked()?, None);
    }
    if learned.model.amounts().is_none() {
        learned.label_bits = learned.label_bits.max(0.0);
    }
    Ok(learned)
}

/// In log odds, in the logarithm of an amount, or in its unit.
#[derive(Clone, Copy, Debug, Default)]
struct Offset {
    value: f64,
    /// Its standard error.
    error: f64,
    /// What it takes to state it as finely as that.
    bits: f64,
}

/// The model without the key, as a scorecard.
struct General {
    model: Model,
    card: Scorecard,
    /// The field that reads the key as a category.
    field: usize,
    effects: Option<Effects>,
}

impl General {
    fn new(model: &Model, key: &str) -> Option<Self> {
        let mut model = model.clone();
        let card = match model.body.clone() {
            Body::Scorecard(card) => *card,
            Body::Formula(list) => as_card(&mut model, list)?,
        };
        let mut field = model.fields.iter().position(|field| field.name == key)?;
        if model.fields[field].kind == Kind::Numeric {
            let as_code = model.fields[field].read_as(Reading::Code);
            field = model.fields.len();
            model.fields.push(as_code);
        }
        let effects = model.amounts().map(|amounts| amounts.effects);
        Some(Self {
            model,
            card,
            field,
            effects,
        })
    }

    /// The model with a last line that gives each of the `keys` its `points`.
    fn with(&self, keys: &[OfKey], points: &[Points]) -> Model {
        let mut named = Vec::from_iter(keys.iter().zip(points).filter(|it| !it.1.is_empty()));
        named.sort_by(|a, b| points_of(b.1, 0).total_cmp(&points_of(a.1, 0)));
        let group = |alike: &[(&OfKey, &Points)]| {
            let mut texts = Vec::from_iter(alike.iter().map(|it| it.0.text.clone()));
            texts.sort_unstable();
            (texts, alike[0].1.clone())
        };
        let shape = Shape::Categories {
            column: self.field,
            groups: named.chunk_by(|a, b| a.1 == b.1).map(group).collect(),
            others: Points::new(),
            empty: Points::new(),
        };
        let mut card = self.card.clone();
        card.conditions += named.len();
        card.terms.push(Term { when: None, shape });
        Model {
            body: card.into(),
            ..self.model.clone()
        }
    }

    /// The variance of a label over that which its sums assume, from the spread within the `keys`.
    fn dispersion(&self, keys: &[OfKey]) -> f64 {
        let sum = |of: &dyn Fn(&OfKey) -> f64| keys.iter().map(of).sum::<f64>();
        if self.effects.is_none() {
            return sum(&|key| key.weight) / sum(&|key| key.rows);
        }
        let between = |key: &OfKey| {
            key.totals[0].excess.powi(2) / key.totals[0].variance.max(f64::MIN_POSITIVE)
        };
        let all = sum(&|key| key.totals[0].pearson);
        (all - sum(&between)).max(f64::EPSILON * all) / sum(&|key| key.rows - 1.0).max(1.0)
    }

    /// Takes one step of Newton's method in the `offsets` of one `total`, under a normal prior whose
    /// variance is DerSimonian and Laird's. Gives the standard errors by which the keys differ.
    fn step(
        &self,
        keys: &[OfKey],
        total: usize,
        dispersion: f64,
        offsets: &mut [Vec<Offset>],
    ) -> f64 {
        let longest = if self.effects == Some(Effects::Add) {
            f64::MAX
        } else {
            LONGEST_STEP
        };
        // The classes of a card move at once, and each would also make up for the others.
        let share = if self.card.start().len() > 1 {
            0.5
        } else {
            1.0
        };
        let unshrunk = |(key, own): (&OfKey, &Vec<Offset>)| {
            let sums = key.totals[total];
            let step = sums.excess / sums.variance.max(f64::MIN_POSITIVE);
            (
                own[total].value + step.clamp(-longest, longest),
                sums.variance / dispersion,
            )
        };
        let found = Vec::from_iter(keys.iter().zip(offsets.iter()).map(unshrunk));
        let squares: f64 = found
            .iter()
            .map(|(value, precision)| value * value * precision)
            .sum();
        let (count, precisions) = (keys.len() as f64, found.iter().map(|it| it.1).sum::<f64>());
        let prior = ((squares - count) / precisions).max(0.0);
        for (own, (value, precision)) in offsets.iter_mut().zip(found) {
            let (before, gain) = (own[total].value, 1.0 + prior * precision);
            own[total] = Offset {
                value: before + share * (value * (1.0 - 1.0 / gain) - before),
                error: (prior / gain).sqrt().max(f64::MIN_POSITIVE),
                bits: gain.log2() / 2.0 + 1.0,
            };
        }
        (squares - count) / (2.0 * count).sqrt()
    }

    fn points(&self, value: f64) -> f64 {
        match self.effects {
            Some(_) => value,
            None => value * self.card.odds.doubling / LN_2,
        }
    }

    /// The points of an offset, as round as its error allows.
    fn rounded(&self, offset: &Offset) -> f64 {
        let round = |value: f64, error: f64| {
            to_step(
                value,
                power_below((2.0 * error).max(FINEST_STEP * value.abs())),
            )
        };
        match self.effects {
            None => round(self.points(offset.value), self.points(offset.error)).round(),
            Some(Effects::Add) => round(offset.value, offset.error),
            Some(Effects::Multiply) => {
                let factor = offset.value.exp();
                (round(factor, offset.error.min(0.5) * factor) - 1.0).ln_1p()
            }
        }
    }
}

/// The scorecard that says what a `list` of at most one rule does. A `model` of amounts keeps the
/// level of the rows that the rule does not take.
fn as_card(model: &mut Model, list: RuleList) -> Option<Scorecard> {
    let rule = list.rules.first();
    if list.rules.len() > 1 {
        return None;
    }
    let Some(mut amounts) = model.amounts().cloned() else {
        let points = |verdict: &Verdict| {
            let of = |share: f64| (POINTS_PER_BIT * share.max(1e-6).log2()).round();
            Vec::from_iter(verdict.shares().map(of))
        };
        let base = points(&list.otherwise);
        let line = rule.map(|rule| {
            let gains = points(&rule.then)
                .into_iter()
                .zip(&base)
                .map(|(own, base)| own - base);
            (
                Descriptor::When(rule.when.clone()),
                gains.enumerate().collect(),
            )
        });
        let (lines, blend) = (Vec::from_iter(line), Probability::ZERO);
        let tally = Tally {
            base,
            lines,
            doubling: POINTS_PER_BIT,
            link: Link::Shared { blend },
        };
        return tally.line_by_line();
    };
    let (rest, level) = (list.otherwise.class, amounts.levels[list.otherwise.class]);
    let term = rule.map(|rule| {
        let own = amounts.levels[rule.then.class];
        let points = match amounts.effects {
            Effects::Add => crate::logic::tidy(own - level),
            Effects::Multiply => to_step(own / level, power_below(own / level / 100.0)).ln(),
        };
        Term {
            when: Some(rule.when.clone()),
            shape: Shape::Fixed(vec![(0, points)]),
        }
    });
    (amounts.levels, amounts.typical_levels) = (vec![level], vec![amounts.typical_levels[rest]]);
    model.output = amounts.into();
    Some(Scorecard {
        terms: Vec::from_iter(term),
        choice: Choice::Amount,
        odds: Odds::NONE,
        averages: Vec::new(),
        conditions: list.rules.len(),
    })
}
