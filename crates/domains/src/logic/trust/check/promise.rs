//! What a model promised when it was learned, and what its columns were like.

use evidence_math::{Probability, Record, Risk};
use serde::{Deserialize, Serialize};

use super::amounts::ErrorPromise;
use super::drift::Drift;
use super::profile::Profile;
use crate::logic::data::units::scramble;
use crate::logic::{Cell, Field, Findings, Measure, Model, Table, UnitSummary, Validation};

/// The most rows that a column's profile is drawn from.
const PROFILED_ROWS: usize = 10_000;
/// The most rows that are looked at for gross drift, so that a prediction is hardly slowed.
const GLANCED_ROWS: usize = 400;

/// What is saved with a model so that it can be checked later. It holds no rows.
///
/// The default promises nothing, as a rule written by hand does.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Promise {
    /// The least accuracy on new rows. An amount counts as right between its low and high end.
    pub reliability: Option<Probability>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) error: Option<ErrorPromise>,
    /// The same for each rule and then for the other rows, or for each band of a scorecard.
    pub(super) parts: Vec<PartPromise>,
    pub(super) banded_by: Option<Measure>,
    /// How the rows were related.
    pub(super) units: Option<UnitSummary>,
    pub(super) columns: Vec<Profile>,
}

/// The rate of a rule or a band.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct PartPromise {
    /// The least total of a band. The first band has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<f64>,
    /// What it was.
    pub rate: Option<Probability>,
    pub at_least: Option<Probability>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at_most: Option<Probability>,
}

pub(super) fn share(share: f64) -> Option<Probability> {
    Probability::new(share).ok()
}

impl Promise {
    /// What these `findings` promise.
    pub fn of(findings: &Findings) -> Self {
        let claims = findings
            .claims
            .rules
            .iter()
            .chain(&findings.claims.otherwise);
        let claims = claims.map(|claim| PartPromise {
            rate: claim.rate.and_then(share),
            at_least: share(claim.reliability),
            ..PartPromise::default()
        });
        let bands = findings.bands.iter().map(|band| PartPromise {
            from: band.from,
            rate: share(band.rate),
            at_least: share(band.low),
            at_most: share(band.high),
        });
        let tested = findings.validation.as_ref();
        let near = tested.and_then(Validation::errors);
        let reliability = tested.map(|tested| match near {
            Some(near) => promised_coverage(tested, near.mistyped),
            None => tested.reliability,
        });
        Self {
            reliability: reliability.and_then(share),
            error: near
                .filter(|near| near.most_mean_error > 0.0)
                .map(|near| ErrorPromise {
                    at_most: near.most_mean_error,
                    leaves_out_slips: near.mistyped > 0,
                }),
            parts: claims.chain(bands).collect(),
            banded_by: tested.and_then(|tested| tested.classes()?.banded_by.clone()),
            units: Some(findings.units.clone()),
            columns: Vec::new(),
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
        let columns = each_field(model, table, PROFILED_ROWS, |field, cells| {
            Some(Profile::of(field, cells))
        });
        Self { columns, ..self }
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
        let drift =
            |field: &Field, cells: &[Cell]| self.drift(field, cells).filter(|drift| drift.gross);
        once_a_column(each_field(model, table, GLANCED_ROWS, drift))
    }

    /// The rows, of so many, that [`gross_drifts`](Self::gross_drifts) looks at.
    pub fn glanced_rows(rows: usize) -> Vec<u32> {
        spread(rows, GLANCED_ROWS)
    }

    pub(super) fn drift(&self, field: &Field, cells: &[Cell]) -> Option<Drift> {
        let profile = self
            .columns
            .iter()
            .find(|profile| profile.field == *field)?;
        profile.drift(cells)
    }
}

/// The least share of all new amounts that are between their low and high ends.
fn promised_coverage(tested: &Validation, mistyped: u64) -> f64 {
    let (rows, risk) = (
        tested.rows as f64,
        Risk::new(tested.delta).unwrap_or_default(),
    );
    let least = |errors: f64| {
        Record::new(rows, errors)
            .unwrap_or_default()
            .reliability(risk)
            .get()
    };
    // The margins were drawn on the tested rows, so they promise no more than they were drawn for.
    let coverage = tested.reliability.min(least(rows * tested.delta));
    // A mistyped amount is outside its margins, and was left out of the stated figures.
    if mistyped > 0 {
        coverage * least(mistyped as f64)
    } else {
        coverage
    }
}

/// A column may be read in several ways, such as for its weekday and its hour.
pub(super) fn once_a_column(mut drifts: Vec<Drift>) -> Vec<Drift> {
    let mut seen = std::collections::HashSet::new();
    drifts.retain(|drift| seen.insert(drift.column.clone()));
    drifts
}

/// What `look` finds in each field that `model` reads, on at most so many rows from all over `table`.
fn each_field<T>(
    model: &Model,
    table: &Table,
    most: usize,
    look: impl Fn(&Field, &[Cell]) -> Option<T>,
) -> Vec<T> {
    let sample = table.take(&spread(table.rows(), most));
    let found = |field: &Field| {
        let values = sample.read(field).ok()?;
        look(
            field,
            &Vec::from_iter((0..sample.rows()).map(|row| values.cell(row))),
        )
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
