//! What a check has shown.

use std::borrow::Cow;
use std::collections::BTreeMap;

use evidence_math::{Dispersion, Interval, Risk};
use itertools::chain;
use learner_schema::{Breach, Dependence, Finding, Scale, Series};
use serde::Serialize;

use super::amounts::ErrorRecord;
use super::classes::ClassRecord;
use super::drift::{Binned, Drift};
use super::durations::EventRecord;
use super::order::{Basis, Sorting};
use super::parts::{Division, PartRecord};
use super::profile::{is_dated, score_cells};
use super::promise::once_a_column;
use super::sample::cells;
use super::tally::{Check, Seen};
use super::tracked::Standing;
use super::tuning::RUNS_IN_SORTED;
use crate::figures::count;
use crate::logic::trust::segments::{Bounded, Breakdown, Metric};

/// What new rows have shown of a model. Rows count from 1, and an amount counts as right between its
/// low and high end.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Checked {
    /// Whether the promise holds. It is undecided if there is none, or no row has a label.
    pub verdict: Finding,
    /// Whether the promise is broken, or the latest rows are far from it although that cannot be shown.
    pub failing: bool,
    /// How each promised figure stands.
    pub standings: Vec<Standing>,
    /// The accuracy that was promised.
    pub promised: Option<f64>,
    /// The share of the labelled rows that the model got right.
    pub accuracy: Option<f64>,
    /// The lower bound on that.
    pub reliability: Option<f64>,
    /// The upper bound.
    pub at_most: Option<f64>,
    /// The figures that suit the target. Amounts have none until a row has a label.
    #[serde(flatten)]
    pub record: Option<TargetRecord>,
    /// The rows that broke the promised accuracy, if that is broken.
    pub breach: Option<Breach>,
    /// If it is undecided, about how many more rows it takes. `None` if no answer is in sight.
    pub rows_needed: Option<u64>,
    /// The predicted column.
    pub target: String,
    /// All rows so far.
    pub rows: u64,
    /// Those that have a label.
    pub labelled_rows: u64,
    /// The independent trials that those are worth.
    pub trials: f64,
    /// The columns in which the rows of one unit agree.
    pub keys: Vec<String>,
    /// The column by which the rows are sorted, so that their order was not taken for time.
    pub sorted_by: Option<String>,
    /// Each rule and the other rows, or each band of a scorecard.
    pub parts: Vec<PartRecord>,
    /// Which of those they are.
    pub division: Division,
    /// The figures for each value of a column, if they were asked for.
    #[serde(flatten)]
    pub breakdown: Option<Breakdown>,
    /// The population stability index of the model's scores.
    pub psi: Option<f64>,
    /// The same of each column that it reads.
    pub column_psi: BTreeMap<String, f64>,
    /// The columns that have drifted.
    pub drifted: Vec<String>,
    /// How each has.
    pub drifts: Vec<Drift>,
    /// Whether the model came with a summary of its columns, without which no drift is seen.
    pub has_summary: bool,
    /// The risk that a stated bound is wrong.
    pub delta: f64,
}

/// The figures of a check that differ with the target.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum TargetRecord {
    /// How the classes compare with always guessing.
    Classes(ClassRecord),
    /// How near the predicted amounts came.
    Amounts(ErrorRecord),
    /// How many events came, and how many were expected.
    Durations(EventRecord),
}

impl Checked {
    /// The figures of classes, if those are the target.
    pub fn classes(&self) -> Option<&ClassRecord> {
        match &self.record {
            Some(TargetRecord::Classes(classes)) => Some(classes),
            _ => None,
        }
    }

    /// The errors of amounts, if those are the target and a row had one.
    pub fn errors(&self) -> Option<ErrorRecord> {
        match self.record {
            Some(TargetRecord::Amounts(errors)) => Some(errors),
            _ => None,
        }
    }
}

impl Check {
    /// Whether the rows so far break the promise.
    pub fn is_broken(&self) -> bool {
        let standings = self.counted().standings(self.basis().0);
        standings.iter().any(|it| it.verdict == Finding::Broken)
    }

    /// What the rows so far have shown.
    pub fn report(&self) -> Checked {
        self.counted().report_counted()
    }

    /// The same check, with no amount still waiting to be told from a slip.
    fn counted(&self) -> Cow<'_, Self> {
        if !matches!(self.seen, Seen::Amounts(_)) {
            return Cow::Borrowed(self);
        }
        let mut check = self.clone();
        if let Seen::Amounts(misses) = &mut check.seen {
            misses.count_waiting(0, &mut check.segments);
        }
        Cow::Owned(check)
    }

    /// That of the hits, and then that of the skill or the mean error.
    fn standings(&self, basis: Basis) -> Vec<Standing> {
        let second = match &self.seen {
            Seen::Classes(classes) => classes.standing(basis.sorting, self.rows),
            Seen::Durations(_) => None,
            Seen::Amounts(misses) => Some(misses.standing(basis)),
        };
        chain!([self.hits.standing(basis.sorting, self.rows)], second).collect()
    }

    fn report_counted(&self) -> Checked {
        let (basis @ Basis { sorting, .. }, sorted_by) = self.basis();
        let (audit, standings) = (sorting.apply(&self.hits.audit), self.standings(basis));
        let (estimate, labelled_rows) = (audit.estimate(), audit.hits().count());
        let if_labelled = |figure: f64| (labelled_rows > 0).then_some(figure);
        let (accuracy, dependence) = (standings[0].value, sorting.dependence(self.keys.dependence));
        let record = match &self.seen {
            Seen::Classes(classes) => {
                let (known, skill) = (self.model.classes().len(), standings.get(1));
                Some(TargetRecord::Classes(classes.record(
                    known,
                    skill,
                    &self.promise,
                )))
            }
            Seen::Durations(lives) => Some(TargetRecord::Durations(lives.record)),
            Seen::Amounts(misses) => {
                let margins = self.model.amounts().and_then(|it| it.margins.bands.first());
                let (coverage, learned) = (margins.and(accuracy), self.promise.learned_rows());
                (misses.record(&standings[1], coverage, learned, basis)).map(TargetRecord::Amounts)
            }
        };
        let failing = standings.iter().any(|it| it.shortfall.is_some());
        let open = || standings.iter().filter(|it| it.is_open());
        let verdict = if standings.iter().any(|it| it.verdict == Finding::Broken) {
            Finding::Broken
        } else if open().count() == 0 && standings.iter().any(|it| it.verdict == Finding::Holds) {
            Finding::Holds
        } else {
            Finding::Undecided
        };
        let rows_needed = open().filter_map(|it| it.rows_needed).max();
        let (drifts, column_psi) = self.drifts(sorting);
        let scores = score_cells(self.sample.all.iter().map(|kept| kept.score));
        let bound = |metric, series: &Series, risk| bounded(metric, series, dependence, risk);
        Checked {
            verdict,
            failing,
            record,
            promised: self.hits.promised,
            accuracy,
            reliability: if_labelled(estimate.at_least(self.risk)),
            at_most: if_labelled(estimate.at_most(self.risk)),
            breach: audit.breach(),
            rows_needed: rows_needed.filter(|_| verdict == Finding::Undecided && !failing),
            standings,
            target: self.model.target().into(),
            rows: self.rows,
            labelled_rows,
            trials: estimate.trials(),
            keys: self.keys.columns.clone(),
            parts: self.parts.records(&self.model, sorting),
            division: self.parts.division.clone(),
            sorted_by: sorted_by.map(String::from),
            breakdown: (self.segments.as_ref())
                .map(|segments| segments.breakdown(self.risk, bound)),
            psi: (self.promise.score.as_ref()).map(|profile| Binned::new(profile, &scores).psi()),
            column_psi,
            drifted: drifts.iter().map(|drift| drift.column.clone()).collect(),
            drifts,
            has_summary: !self.promise.columns.is_empty() || self.fields.is_empty(),
            delta: self.risk.get(),
        }
    }

    /// What the order of the rows means, and the column that they are sorted by. Rows that follow a
    /// date are in the order of time, even if their amounts only grow.
    fn basis(&self) -> (Basis, Option<&str>) {
        let fields = self.fields.iter().zip(&self.orders);
        let mut sorted = fields.filter_map(|(field, order)| order.is_sorted().then_some(field));
        let (sorting, column) = match (sorted.clone().any(is_dated), sorted.next()) {
            (true, _) => (Sorting::InTime, None),
            (_, Some(field)) if self.has_runs() => (Sorting::WithRuns, Some(&*field.name)),
            (_, Some(field)) => (Sorting::Mere, Some(&*field.name)),
            _ if self.seen.is_sorted() => (Sorting::Mere, Some(self.model.target())),
            _ => (Sorting::InTime, None),
        };
        let basis = Basis {
            sorting,
            dependence: self.keys.dependence,
            risk: self.risk,
            rows: self.rows,
        };
        (basis, column)
    }

    /// Whether neighbours err alike. The model allows for the columns that it reads, so sorting by one
    /// of those does not make them.
    fn has_runs(&self) -> bool {
        let both = [&self.surprises, self.hits.audit.hits().runs()];
        both.iter()
            .any(|runs| runs.short_dispersion().get() > RUNS_IN_SORTED)
    }

    /// The drifts, and the index of each column. A fault that began lately is lost among all the
    /// rows, so the latest are looked at as well.
    fn drifts(&self, sorting: Sorting) -> (Vec<Drift>, BTreeMap<String, f64>) {
        let (mut drifts, mut indices) = (Vec::new(), BTreeMap::new());
        let scores = Vec::from_iter(self.sample.all.iter().map(|kept| kept.score));
        for (place, field) in self.fields.iter().enumerate() {
            let Some(profile) = self.promise.profile(field) else {
                continue;
            };
            let [all, latest] = [&self.sample.all, &self.sample.latest].map(|it| cells(it, place));
            let all = Binned::new(profile, &all);
            let index = indices.entry(field.name.clone()).or_insert(0.0);
            *index = all.psi().max(*index);
            let lately = || {
                let drift = Binned::new(profile, &latest).drift(&[])?;
                let rows = self.rows - self.sample.latest.first()?.row + 1;
                let detail = format!("{}, in the latest {} rows", drift.detail, count(rows));
                (drift.gross && sorting == Sorting::InTime).then_some(Drift { detail, ..drift })
            };
            drifts.extend(match all.drift(&scores) {
                Some(drift) if drift.gross => Some(drift),
                throughout => lately().or(throughout),
            });
        }
        (once_a_column(drifts), indices)
    }
}

/// The mean of a segment's scores, with the bounds of one look.
fn bounded(metric: Metric, series: &Series, dependence: Dependence, risk: Risk) -> Bounded {
    let scale = match metric {
        Metric::MeanError => Scale::Within(series.values().seen().hull(Interval::ZERO).doubled()),
        _ => Scale::Binary,
    };
    let look = series.estimate(scale, dependence, Dispersion::NONE).once();
    Bounded {
        rows: series.count(),
        mean: series.values().mean().unwrap_or(0.0),
        low: look.at_least(risk),
        high: look.at_most(risk),
    }
}
