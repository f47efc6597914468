//! The model of format version 2.

use evidence_math::{Bits, Probability};
use serde::{Deserialize, Serialize};

use super::version_1;
use crate::logic::model::amounts::{Amounts, Effects, Law, Margins};
use crate::logic::model::card::{Choice, Link, Odds, Points, Scorecard, Shape, Term};
use crate::logic::model::check::{ModelError, require};
use crate::logic::model::curve::Curve;
use crate::logic::model::description::{Body, Model};
use crate::logic::model::list::{Rule, RuleList, Verdict};
use crate::logic::model::slope::Slope;
use crate::logic::model::widening::Widening;
use crate::logic::{Durations, Field, Formula, Hazard, Target};

#[derive(Serialize, Deserialize)]
pub(super) struct Stored {
    target: String,
    classes: Vec<String>,
    fields: Vec<Field>,
    #[serde(default)]
    with_empty: Vec<usize>,
    #[serde(default)]
    costs: Option<Vec<f64>>,
    body: StoredBody,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    amounts: Option<StoredAmounts>,
    /// Since version 3. The amounts are then those of the risk.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    durations: Option<StoredDurations>,
}

#[derive(Serialize, Deserialize)]
struct StoredDurations {
    column: String,
    event: Option<String>,
    hazard: Hazard,
}

#[derive(Serialize, Deserialize)]
struct StoredAmounts {
    effects: Effects,
    levels: Vec<f64>,
    typical_levels: Vec<f64>,
    range: (f64, f64),
    margins: Margins,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    widenings: Vec<Widening>,
    /// These two are there since version 3.
    #[serde(default)]
    law: Law,
    #[serde(default)]
    exposure: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredBody {
    Formula {
        rules: Vec<StoredRule>,
        otherwise: StoredVerdict,
    },
    Points(StoredCard),
    #[serde(skip_serializing)]
    Scorecard(version_1::Card),
}

#[derive(Serialize, Deserialize)]
struct StoredRule {
    when: Formula,
    then: StoredVerdict,
    bits: Bits,
}

#[derive(Serialize, Deserialize)]
struct StoredVerdict {
    class: usize,
    probabilities: Vec<StoredShare>,
}

/// Among many classes most have the same probability, so a run of equal ones is written once.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum StoredShare {
    One(f64),
    Run(f64, u16),
}

impl StoredShare {
    fn all(verdict: &Verdict) -> Vec<Self> {
        let shares: Vec<f64> = verdict.shares().collect();
        let stored = |run: &[f64]| match run.len() {
            ..4 => run.iter().copied().map(Self::One).collect(),
            classes => vec![Self::Run(run[0], classes as u16)],
        };
        shares.chunk_by(|a, b| a == b).flat_map(stored).collect()
    }

    fn shares(self) -> impl Iterator<Item = f64> {
        match self {
            Self::One(share) => std::iter::repeat_n(share, 1),
            Self::Run(share, classes) => std::iter::repeat_n(share, classes.into()),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct StoredCard {
    choice: StoredChoice,
    even: Vec<f64>,
    doubling: f64,
    /// There is none where each class stands against the rest.
    blend: Option<Probability>,
    centred: bool,
    conditions: usize,
    terms: Vec<StoredTerm>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredChoice {
    Cutoff {
        event: usize,
        points: f64,
        inclusive: bool,
    },
    Most {
        start: Vec<f64>,
    },
    Amount,
}

#[derive(Serialize, Deserialize)]
struct StoredTerm {
    when: Option<Formula>,
    shape: StoredShape,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredShape {
    Fixed(Points),
    Categories {
        column: usize,
        groups: Vec<(Vec<String>, Points)>,
        others: Points,
        empty: Points,
    },
    Curves {
        column: usize,
        corners: Vec<(usize, Vec<(f64, f64)>)>,
        /// One for each of those curves. Version 2 has none.
        #[serde(default)]
        slopes: Vec<Option<Slope>>,
        empty: Points,
    },
}

impl From<Model> for Stored {
    fn from(model: Model) -> Self {
        let Model {
            target,
            output,
            fields,
            with_empty,
            body,
        } = model;
        let amounts = output.amounts().cloned();
        let (classes, costs, durations) = match output {
            Target::Classes { names, costs } => (names, costs, None),
            Target::Amounts(_) => (Vec::new(), None, None),
            Target::Durations(it) => (
                Vec::new(),
                None,
                Some(StoredDurations {
                    column: it.column,
                    event: it.event,
                    hazard: it.hazard,
                }),
            ),
        };
        let verdict = |verdict: Verdict| StoredVerdict {
            class: verdict.class,
            probabilities: StoredShare::all(&verdict),
        };
        let rule = |Rule { when, then, bits }| StoredRule {
            when,
            then: verdict(then),
            bits,
        };
        let body = match body {
            Body::Formula(list) => StoredBody::Formula {
                rules: list.rules.into_iter().map(rule).collect(),
                otherwise: verdict(list.otherwise),
            },
            Body::Scorecard(card) => StoredBody::Points((*card).into()),
        };
        Self {
            target,
            classes,
            fields,
            with_empty,
            costs,
            body,
            durations,
            amounts: amounts.map(|it| StoredAmounts {
                effects: it.effects,
                levels: it.levels,
                typical_levels: it.typical_levels,
                range: it.range,
                margins: it.margins,
                widenings: it.widenings,
                law: it.law,
                exposure: it.exposure,
            }),
        }
    }
}

impl TryFrom<Stored> for Model {
    type Error = ModelError;

    fn try_from(stored: Stored) -> Result<Self, ModelError> {
        let Stored {
            target,
            classes,
            fields,
            with_empty,
            costs,
            body,
            amounts,
            durations,
        } = stored;
        let rule = |StoredRule { when, then, bits }| {
            Ok(Rule {
                when,
                then: then.try_into()?,
                bits,
            })
        };
        let body = match body {
            StoredBody::Formula { rules, otherwise } => Body::Formula(RuleList {
                rules: rules
                    .into_iter()
                    .map(rule)
                    .collect::<Result<_, ModelError>>()?,
                otherwise: otherwise.try_into()?,
            }),
            StoredBody::Points(card) => Scorecard::try_from(card)?.into(),
            StoredBody::Scorecard(card) => card.migrate(classes.len())?.into(),
        };
        let output = match amounts {
            None => Target::Classes {
                names: classes,
                costs,
            },
            Some(it) => {
                require(classes.is_empty(), "a model of amounts has no classes")?;
                let risk = Amounts {
                    effects: it.effects,
                    levels: it.levels,
                    typical_levels: it.typical_levels,
                    range: it.range,
                    margins: it.margins,
                    widenings: it.widenings,
                    law: it.law,
                    exposure: it.exposure,
                };
                match durations {
                    None => risk.into(),
                    Some(it) => Durations {
                        risk,
                        ..Durations::new(it.column, it.event, it.hazard)
                    }
                    .into(),
                }
            }
        };
        Self {
            target,
            output,
            fields,
            with_empty,
            body,
        }
        .checked()
    }
}

impl TryFrom<StoredVerdict> for Verdict {
    type Error = ModelError;

    fn try_from(
        StoredVerdict {
            class,
            probabilities,
        }: StoredVerdict,
    ) -> Result<Self, ModelError> {
        let shares = probabilities.into_iter().flat_map(StoredShare::shares);
        let probabilities: Vec<f64> = shares.take(Model::MAX_CLASSES + 1).collect();
        // Version 1 summed the shares of a stream's classes, and could end a little above 1.
        let is_share = |share: &f64| (0.0..=1.0 + 1e-9).contains(share);
        require(
            probabilities.iter().all(is_share),
            "probabilities must lie between 0 and 1",
        )?;
        Ok(Self {
            class,
            ..Self::of(probabilities)
        })
    }
}

impl From<Scorecard> for StoredCard {
    fn from(card: Scorecard) -> Self {
        let term = |Term { when, shape }| {
            let shape = match shape {
                Shape::Fixed(points) => StoredShape::Fixed(points),
                Shape::Categories {
                    column,
                    groups,
                    others,
                    empty,
                } => StoredShape::Categories {
                    column,
                    groups,
                    others,
                    empty,
                },
                Shape::Curves {
                    column,
                    curves,
                    empty,
                } => {
                    let corners = curves
                        .iter()
                        .map(|(total, curve)| (*total, curve.corners().into()));
                    StoredShape::Curves {
                        column,
                        corners: corners.collect(),
                        slopes: curves.iter().map(|(_, curve)| curve.slope()).collect(),
                        empty,
                    }
                }
            };
            StoredTerm { when, shape }
        };
        Self {
            choice: match card.choice {
                Choice::Cutoff {
                    event,
                    points,
                    inclusive,
                } => StoredChoice::Cutoff {
                    event,
                    points,
                    inclusive,
                },
                Choice::Most { start } => StoredChoice::Most { start },
                Choice::Amount => StoredChoice::Amount,
            },
            even: card.odds.even,
            doubling: card.odds.doubling,
            blend: match card.odds.link {
                Link::Shared { blend } => Some(blend),
                Link::EachAgainstRest => None,
            },
            centred: card.is_centred,
            conditions: card.conditions,
            terms: card.terms.into_iter().map(term).collect(),
        }
    }
}

impl TryFrom<StoredCard> for Scorecard {
    type Error = ModelError;

    fn try_from(card: StoredCard) -> Result<Self, ModelError> {
        let term = |StoredTerm { when, shape }| {
            let shape = match shape {
                StoredShape::Fixed(points) => Shape::Fixed(points),
                StoredShape::Categories {
                    column,
                    groups,
                    others,
                    empty,
                } => Shape::Categories {
                    column,
                    groups,
                    others,
                    empty,
                },
                StoredShape::Curves {
                    column,
                    corners,
                    slopes,
                    empty,
                } => {
                    let slopes = slopes.into_iter().chain(std::iter::repeat(None));
                    let curve = |((total, own), slope)| Some((total, Curve::sloped(own, slope)?));
                    let curves = corners
                        .into_iter()
                        .zip(slopes)
                        .map(curve)
                        .collect::<Option<_>>()?;
                    Shape::Curves {
                        column,
                        curves,
                        empty,
                    }
                }
            };
            Some(Term { when, shape })
        };
        let terms = card.terms.into_iter().map(term).collect::<Option<_>>();
        Ok(Self {
            terms: terms.ok_or_else(|| {
                ModelError(
                    "the corners of a curve must rise, and a slope must start within its ends"
                        .into(),
                )
            })?,
            choice: match card.choice {
                StoredChoice::Cutoff {
                    event,
                    points,
                    inclusive,
                } => Choice::Cutoff {
                    event,
                    points,
                    inclusive,
                },
                StoredChoice::Most { start } => Choice::Most { start },
                StoredChoice::Amount => Choice::Amount,
            },
            odds: Odds {
                even: card.even,
                doubling: card.doubling,
                link: (card.blend).map_or(Link::EachAgainstRest, |blend| Link::Shared { blend }),
            },
            is_centred: card.centred,
            conditions: card.conditions,
        })
    }
}
