//! A model as it is stored: in a file, a stream's state, a pickle or a request to a cluster.
//!
//! The names by which serde knows a model's parts are the format. A later version may add a field
//! with a default, or a variant, and may change the meaning of no tag.

mod version_1;

use evidence_math::Probability;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::error::ModelError;
use super::{Amounts, Body, Durations, Link, Model, RuleList, Scorecard, Target};
use crate::logic::{Curve, Field, Slope, Verdict};

#[derive(Serialize, Deserialize)]
pub(super) struct Stored {
    target: String,
    classes: Vec<String>,
    fields: Vec<Field>,
    #[serde(default)]
    with_empty: Vec<usize>,
    costs: Option<Vec<f64>>,
    body: StoredBody,
    #[serde(skip_serializing_if = "Option::is_none")]
    amounts: Option<Box<Amounts>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    durations: Option<Box<Durations>>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredBody {
    Formula(RuleList),
    Points(Box<Scorecard>),
    #[serde(skip_serializing)]
    Scorecard(version_1::Card),
}

impl From<Model> for Stored {
    fn from(model: Model) -> Self {
        let mut stored = Self {
            target: model.target,
            classes: Vec::new(),
            fields: model.fields,
            with_empty: model.with_empty,
            costs: None,
            body: match model.body {
                Body::Formula(list) => StoredBody::Formula(list),
                Body::Scorecard(card) => StoredBody::Points(card),
            },
            amounts: None,
            durations: None,
        };
        match model.output {
            Target::Classes { names, costs } => (stored.classes, stored.costs) = (names, costs),
            Target::Amounts(amounts) => stored.amounts = Some(amounts),
            Target::Durations(durations) => stored.durations = Some(durations),
        }
        stored
    }
}

impl TryFrom<Stored> for Model {
    type Error = ModelError;

    fn try_from(stored: Stored) -> Result<Self, ModelError> {
        let (names, costs) = (stored.classes, stored.costs);
        let classes = names.len();
        let output = match (classes, stored.amounts, stored.durations) {
            (_, None, None) => Target::Classes { names, costs },
            (0, Some(amounts), None) => Target::Amounts(amounts),
            (0, None, Some(durations)) => Target::Durations(durations),
            _ => {
                return Err(ModelError(
                    "a model has either classes, amounts or durations".into(),
                ));
            }
        };
        let body = match stored.body {
            StoredBody::Formula(list) => Body::Formula(list),
            StoredBody::Points(card) => Body::Scorecard(card),
            StoredBody::Scorecard(card) => card.migrate(classes)?.into(),
        };
        let model = Self {
            target: stored.target,
            output,
            fields: stored.fields,
            with_empty: stored.with_empty,
            body,
        };
        model.checked()
    }
}

/// There is no blend where each class stands against the rest.
impl From<Option<Probability>> for Link {
    fn from(blend: Option<Probability>) -> Self {
        blend.map_or(Self::EachAgainstRest, |blend| Self::Shared { blend })
    }
}

impl From<Link> for Option<Probability> {
    fn from(link: Link) -> Self {
        match link {
            Link::Shared { blend } => Some(blend),
            Link::EachAgainstRest => None,
        }
    }
}

/// Among many classes most have the same probability, so a run of equal ones is written once.
pub(super) mod shares {
    use super::*;

    #[derive(Serialize, Deserialize)]
    #[serde(untagged)]
    enum Share {
        One(f64),
        Run(f64, u16),
    }

    pub fn serialize<S: Serializer>(shares: &[Probability], to: S) -> Result<S::Ok, S::Error> {
        let stored = |run: &[Probability]| match run.len() {
            ..4 => run.iter().map(|share| Share::One(share.get())).collect(),
            classes => vec![Share::Run(run[0].get(), classes as u16)],
        };
        Vec::from_iter(shares.chunk_by(|a, b| a == b).flat_map(stored)).serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Probability>, D::Error> {
        let run = |stored| match stored {
            Share::One(share) => std::iter::repeat_n(share, 1),
            Share::Run(share, classes) => std::iter::repeat_n(share, classes.into()),
        };
        let shares = Vec::deserialize(from)?.into_iter().flat_map(run);
        let shares: Vec<f64> = shares.take(Model::MAX_CLASSES + 1).collect();
        // Version 1 summed the shares of a stream's classes, and could end a little above 1.
        match shares.iter().all(|it| (0.0..=1.0 + 1e-9).contains(it)) {
            true => Ok(Verdict::of(shares).probabilities),
            false => Err(D::Error::custom("probabilities must lie between 0 and 1")),
        }
    }
}

/// The curves of one column are written as their corners, and since version 3 their slopes.
pub(super) mod curves {
    use super::*;

    #[derive(Serialize, Deserialize)]
    struct Curves {
        corners: Vec<(usize, Vec<(f64, f64)>)>,
        #[serde(default)]
        slopes: Vec<Option<Slope>>,
    }

    pub fn serialize<S: Serializer>(curves: &[(usize, Curve)], to: S) -> Result<S::Ok, S::Error> {
        let parts =
            |(total, curve): &(usize, Curve)| ((*total, curve.corners().into()), curve.slope());
        let (corners, slopes) = curves.iter().map(parts).unzip();
        Curves { corners, slopes }.serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(
        from: D,
    ) -> Result<Vec<(usize, Curve)>, D::Error> {
        let Curves { corners, slopes } = Curves::deserialize(from)?;
        let slopes = slopes.into_iter().chain(std::iter::repeat(None));
        let curve = |((total, own), slope)| Some((total, Curve::sloped(own, slope)?));
        let curves: Option<_> = corners.into_iter().zip(slopes).map(curve).collect();
        let why = "the corners of a curve must rise, and a slope must start within its ends";
        curves.ok_or_else(|| D::Error::custom(why))
    }
}
