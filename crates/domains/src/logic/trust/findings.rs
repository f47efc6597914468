//! Everything that is said about a learned model, as one value.

use evidence_math::Risk;
use serde::{Deserialize, Serialize};

use super::bands::Band;
use super::claims::Claims;
use super::distribution::Distribution;
use super::entries::EntryRecord;
use super::segments::Breakdown;
use super::validation::{Smaller, Validation};
use crate::logic::data::units::{Relation, UnitSummary};
use crate::logic::learn::search::{Crowded, Directed, Learned, LeftOut, Settings, Step};
use crate::logic::{Effects, Law, Target};

/// A learned model's rules, what they save, and how far they can be trusted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    /// The predicted column.
    pub target: String,
    /// Where it holds amounts, whether the lines of a scorecard add to them or multiply them.
    #[serde(default)]
    pub effects: Option<Effects>,
    /// How those amounts were taken to scatter.
    #[serde(default)]
    pub law: Option<Law>,
    /// Its classes. Amounts have none.
    pub classes: Vec<String>,
    /// The rows that were learned from, by class.
    pub class_rows: Vec<u64>,
    /// Those that are copies of others, and so are no new evidence.
    pub copies: u64,
    /// How the rows are related.
    #[serde(default)]
    pub units: UnitSummary,
    /// `formula` or `scorecard`.
    pub form: String,
    /// The model as a person reads it.
    pub text: String,
    /// The comparisons and slopes in it.
    pub conditions: usize,
    /// The thresholds, categories, corners and numbers of points that are printed.
    #[serde(default)]
    pub size: usize,
    /// What each rule claims.
    #[serde(flatten)]
    pub claims: Claims,
    /// The length of the model.
    pub description_bits: f64,
    /// The length of the labels, given the model.
    pub label_bits: f64,
    /// The length of the labels with no rule.
    pub no_rule_bits: f64,
    /// How much shorter the model and labels are together.
    pub bits_saved: f64,
    /// Q against size, from no rule to the model.
    #[serde(default)]
    pub path: Vec<Step>,
    /// How the rows are spread over the columns of a scorecard, if they were in one table.
    #[serde(default)]
    pub distributions: Vec<Distribution>,
    /// Where nothing was informative, the candidate that came nearest.
    pub nearest: Option<NearestRule>,
    /// Columns that the search did not use, each with the reason.
    pub left_out: Vec<(String, String)>,
    /// Columns that give the label away, and so may not be known when it is to be predicted.
    #[serde(default)]
    pub leaks: Vec<String>,
    /// Columns with more categories than rules could name.
    #[serde(default)]
    pub crowded: Vec<Crowded>,
    /// The columns whose effect was kept to one direction, if any were.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub directions: Option<Directed>,
    /// What else was imposed on the model, in sentences.
    #[serde(default)]
    pub imposed: Vec<String>,
    /// Of two classes, the one that was named as the event, or else the rarer.
    #[serde(default)]
    pub event: Option<String>,
    /// The rows of each entry of a scorecard, if they were in one table.
    #[serde(default)]
    pub entries: Vec<EntryRecord>,
    /// The risk that a stated bound is wrong.
    pub delta: f64,
    /// The accuracy on unseen rows, if it was measured.
    pub accuracy: Option<f64>,
    /// Its lower bound.
    pub reliability: Option<f64>,
    /// With two classes, the area under the ROC curve on unseen rows.
    pub auc: Option<f64>,
    /// For amounts, the share of their variance that is explained on unseen rows.
    #[serde(default)]
    pub r2: Option<f64>,
    /// The mean distance of those rows' predictions from their amounts.
    #[serde(default)]
    pub mean_error: Option<f64>,
    /// For durations, the concordance on unseen rows. `reliability` is then its lower bound.
    #[serde(default)]
    pub concordance: Option<f64>,
    /// For a scorecard, how unseen rows fared by their totals.
    #[serde(default)]
    pub bands: Vec<Band>,
    /// How smaller models fared on unseen rows.
    #[serde(default)]
    pub smaller: Vec<Smaller>,
    /// For rows in time, how far ahead the bounds reach, such as `18 months`.
    #[serde(default)]
    pub horizon: Option<String>,
    /// How unseen rows fared for each value of a column, if that was asked for.
    #[serde(flatten)]
    pub breakdown: Option<Breakdown>,
    /// The details of all those.
    pub validation: Option<Validation>,
}

/// The best candidate, where none paid for its own description.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NearestRule {
    /// Its formula.
    pub text: String,
    /// The bits that it would have had to save besides.
    pub bits_short: f64,
}

impl Findings {
    pub(in crate::logic) fn new(
        (learned, settings): (&Learned, &Settings),
        units: UnitSummary,
        claims: Claims,
        validation: Option<Validation>,
        risk: Risk,
    ) -> Self {
        let (model, tested) = (&learned.model, validation.as_ref());
        let rows: u64 = learned.class_rows.iter().sum();
        let reason = |out: &LeftOut| (out.column.clone(), out.reason.to_string());
        let near = tested.and_then(Validation::errors);
        let of_classes = tested.and_then(Validation::classes);
        let outlook = tested.and_then(|tested| tested.outlook.as_ref());
        let originals = units.count.filter(|_| units.kind == Relation::Copies);
        Self {
            target: model.target().into(),
            effects: model.amounts().map(|amounts| amounts.effects),
            classes: model.classes().into(),
            class_rows: learned.class_rows.clone(),
            copies: rows - originals.unwrap_or(rows),
            units,
            form: model.form().name().into(),
            text: model.to_string(),
            conditions: model.conditions(),
            size: model.size(),
            claims,
            description_bits: learned.description_bits,
            label_bits: learned.label_bits,
            no_rule_bits: learned.no_rule_bits,
            bits_saved: learned.no_rule_bits - (learned.description_bits + learned.label_bits),
            path: learned.path.clone(),
            distributions: Vec::new(),
            nearest: learned.nearest.as_ref().map(|nearest| NearestRule {
                text: nearest.when.display(model.fields()).to_string(),
                bits_short: nearest.bits_short,
            }),
            left_out: learned.left_out.iter().map(reason).collect(),
            leaks: Vec::new(),
            crowded: learned.crowded.clone(),
            directions: settings.directed(model.classes(), &learned.class_rows),
            imposed: settings.imposed(),
            event: settings.event_among(model.classes(), &learned.class_rows),
            entries: Vec::new(),
            delta: risk.get(),
            r2: near.map(|near| near.r2),
            mean_error: near.map(|near| near.mean_error),
            accuracy: of_classes.map(|tested| tested.accuracy),
            reliability: tested
                .filter(|_| near.is_none() && outlook.is_none_or(|it| it.withheld.is_none()))
                .map(|tested| tested.reliability),
            concordance: tested.and_then(|tested| Some(tested.durations()?.concordance)),
            law: match model.output() {
                Target::Amounts(amounts) => Some(amounts.law),
                _ => None,
            },
            auc: of_classes.and_then(|tested| Some(tested.ranking?.auc)),
            bands: of_classes.map_or(Vec::new(), |tested| tested.bands.clone()),
            smaller: tested.map_or(Vec::new(), |tested| tested.smaller.clone()),
            horizon: outlook.map(|outlook| outlook.horizon.clone()),
            breakdown: tested.and_then(|tested| tested.breakdown.clone()),
            validation,
        }
    }
}
