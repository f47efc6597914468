//! What a model promised when it was learned, and what its columns were like.

use evidence_math::{Probability, Record, Risk};
use itertools::{Itertools, chain};
use serde::{Deserialize, Serialize};

use super::drift::{Binned, Drift};
use super::outside::{Outside, Reaches};
use super::profile::{Profile, score, score_cells};
use super::tuning::{GLANCED_ROWS, PROFILED_ROWS};
use crate::logic::data::units::scramble;
use crate::logic::trust::skill::Skill;
use crate::logic::{Cell, Field, Findings, Kind, Measure, Model, Table, UnitSummary, Validation};

/// What is saved with a model so that it can be checked later. It holds no rows.
///
/// The default promises nothing, as a rule written by hand does.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Promise {
    /// The least accuracy on new rows. An amount counts as right between its low and high end.
    pub reliability: Option<Probability>,
    pub(super) error: Option<ErrorPromise>,
    /// Its skill. The bound on that is promised, or 0 if that is more.
    pub(super) skill: Option<Skill>,
    /// The least AUC. It is shown beside the new one, and not tested.
    pub(super) least_auc: Option<f64>,
    /// The rows that the model was learned from.
    pub(super) rows: Option<u64>,
    /// The rate of each rule and then for the other rows, or for each band of a scorecard.
    pub(super) parts: Vec<PartPromise>,
    pub(super) banded_by: Option<Measure>,
    /// How the rows were related.
    pub(super) units: Option<UnitSummary>,
    pub(super) columns: Vec<Profile>,

    pub(super) reaches: Reaches,
    /// How the model's scores were spread.
    pub(super) score: Option<Profile>,
}

/// What a model of amounts promised of its errors.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct ErrorPromise {
    /// The greatest mean error, without the amounts that look mistyped.
    pub at_most: f64,
}

/// The rate of a rule or a band.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct PartPromise {
    /// The class whose rate it is, for a rule. That need not be the one that the rule predicts.
    pub class: Option<String>,
    /// The least total of a band. The first band has none.
    pub from: Option<f64>,
    /// What it was.
    pub rate: Option<Probability>,
    pub at_least: Option<Probability>,
    pub at_most: Option<Probability>,
}

pub(super) fn share(share: f64) -> Option<Probability> {
    Probability::new(share).ok()
}

impl Promise {
    /// What these `findings` promise.
    pub fn of(findings: &Findings) -> Self {
        let claims = chain!(&findings.claims.rules, &findings.claims.otherwise);
        let claims = claims.map(|claim| PartPromise {
            class: Some(claim.class.clone()),
            rate: claim.rate.and_then(share),
            at_least: share(claim.reliability),
            ..PartPromise::default()
        });
        let bands = findings.bands.iter().map(|band| PartPromise {
            class: None,
            from: band.from,
            rate: share(band.rate),
            at_least: share(band.low),
            at_most: share(band.high),
        });
        let tested = findings.validation.as_ref();
        let near = tested.and_then(Validation::errors);
        let classes = tested.and_then(Validation::classes);
        let reliability = tested.map(|tested| match near {
            Some(near) => promised_coverage(tested, near.mistyped),
            None => tested.reliability,
        });
        Self {
            reliability: reliability.and_then(share),
            error: (near.and_then(|near| near.promised_error()))
                .map(|at_most| ErrorPromise { at_most }),
            skill: classes.and_then(|classes| classes.skill.clone()),
            least_auc: classes.and_then(|classes| Some(classes.ranking?.reliability)),
            rows: Some(findings.class_rows.iter().sum()),
            parts: claims.chain(bands).collect(),
            banded_by: classes.and_then(|classes| classes.banded_by.clone()),
            units: Some(findings.units.clone()),
            ..Self::default()
        }
    }

    /// The promise of an accuracy, and of nothing else.
    pub fn of_accuracy(reliability: f64) -> Self {
        Self {
            reliability: share(reliability).filter(|_| reliability > 0.0),
            ..Self::default()
        }
    }

    /// The same promise, with a summary of the columns of `table` that `model` reads.
    #[must_use]
    pub fn about(self, model: &Model, table: &Table) -> Self {
        let sample = table.take(&spread(table.rows(), PROFILED_ROWS));
        let score = model.bind(&sample).ok().map(|bound| {
            let mut cursor = bound.cursor();
            let scores = (0..sample.rows()).map(|row| score(cursor.predict(row)));
            Profile::of(&Field::new("score", Kind::Numeric), &score_cells(scores))
        });
        Self {
            columns: each_field(model, &sample, |it, cells| Some(Profile::of(it, cells))),
            score,
            reaches: Reaches::of(model, table),
            ..self
        }
    }

    /// The rows of `table` that lie outside the numbers that the model was learned from.
    pub fn outside(&self, table: &Table) -> Outside {
        self.reaches.outside(table)
    }

    /// Whether there is nothing in it.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The columns of `table` that differ so grossly from those that `model` was learned from that
    /// its predictions are in doubt.
    pub fn gross_drifts(&self, model: &Model, table: &Table) -> Vec<Drift> {
        if self.columns.is_empty() {
            return Vec::new();
        }
        let drift = |field: &Field, cells: &[Cell]| {
            (Binned::new(self.profile(field)?, cells).drift(&[])).filter(|drift| drift.gross)
        };
        let sample = table.take(&Self::glanced_rows(table.rows()));
        once_a_column(each_field(model, &sample, drift))
    }

    /// The rows, of so many, that [`gross_drifts`](Self::gross_drifts) looks at.
    pub fn glanced_rows(rows: usize) -> Vec<u32> {
        spread(rows, GLANCED_ROWS)
    }

    pub(super) fn profile(&self, field: &Field) -> Option<&Profile> {
        self.columns.iter().find(|profile| profile.field == *field)
    }

    /// The least skill. A model that was validated before skill was measured must still do no worse
    /// than one that has none.
    pub(super) fn least_skill(&self) -> Option<f64> {
        let was_validated =
            self.reliability.is_some() && !(self.parts.is_empty() && self.columns.is_empty());
        let least = self.skill.as_ref().map(|it| it.reliability.clamp(0.0, 1.0));
        least.or(was_validated.then_some(0.0))
    }

    /// The rows that the model was learned from, or as many of them as its summary has.
    pub(super) fn learned_rows(&self) -> Option<u64> {
        self.rows.or_else(|| Some(self.columns.first()?.rows))
    }
}

/// The least share of all new amounts that are between their low and high ends.
fn promised_coverage(tested: &Validation, mistyped: u64) -> f64 {
    let (rows, risk) = (tested.rows as f64, Risk::new(tested.delta));
    let record = |errors: f64| Record::new(rows, errors).unwrap_or_default();
    let least = |errors: f64| record(errors).reliability(risk.unwrap_or_default()).get();
    // The margins were drawn on the tested rows, so they promise no more than they were drawn for.
    let coverage = tested.reliability.min(least(rows * tested.delta));
    // A mistyped amount is outside its margins, and was left out of the stated figures.
    match mistyped {
        0 => coverage,
        _ => coverage * least(mistyped as f64),
    }
}

/// A column may be read in several ways, such as for its weekday and its hour.
pub(super) fn once_a_column(drifts: Vec<Drift>) -> Vec<Drift> {
    Vec::from_iter(drifts.into_iter().unique_by(|drift| drift.column.clone()))
}

/// What `look` finds in each field that `model` reads from a `sample`.
fn each_field<T>(
    model: &Model,
    sample: &Table,
    look: impl Fn(&Field, &[Cell]) -> Option<T>,
) -> Vec<T> {
    let found = |field: &Field| {
        let values = sample.read(field).ok()?;
        let cells = Vec::from_iter((0..sample.rows()).map(|row| values.cell(row)));
        look(field, &cells)
    };
    model.used_fields().iter().filter_map(found).collect()
}

/// At most so many of `all` rows: one at random from each stretch, since a fixed stride could keep
/// step with a period.
fn spread(all: usize, most: usize) -> Vec<u32> {
    let count = all.min(most);
    let row = |index: usize| {
        let (start, end) = (index * all / count, (index + 1) * all / count);
        (start + scramble(index as u64) as usize % (end - start)) as u32
    };
    (0..count).map(row).collect()
}
