//! A table model.

use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;
use pyo3::prelude::*;
use weigh::logic::{Field, SqlOptions};
use weigh_io::saved::{self, Kind, SavedModel};

use crate::arguments::{Arguments, variant};
use crate::failure::Result;
use crate::frame::{Frame, Matrix};
use crate::work::{self, Buffer, buffer};

/// Fewer rows are predicted sooner than a thread for each core is started.
const PARALLEL_ROWS: usize = 20_000;

/// The rows whose reasons are worked out at a time.
const BLOCK: usize = 1024;

#[pyclass(frozen, module = "weigh._core")]
pub struct Model(pub Arc<SavedModel>);

/// The name, the points and the value of one reason, for each row.
type ReasonColumns = (Vec<Option<String>>, Vec<Option<f64>>, Vec<Option<String>>);

/// The name of each column that these `fields` read, once.
pub fn names(fields: &[Field]) -> Vec<String> {
    fields.iter().map(|it| &it.name).unique().cloned().collect()
}

/// The threads that the rows of a `frame` are worth, of those that are `allowed`.
fn threads_for(frame: &Frame, allowed: Option<usize>) -> Option<usize> {
    (frame.0 < PARALLEL_ROWS).then_some(1).or(allowed)
}

#[pymethods]
impl Model {
    #[new]
    fn new(saved: &[u8]) -> Result<Self> {
        Ok(Self(SavedModel::from_bytes("the pickle", saved)?.into()))
    }

    fn __getnewargs__(&self) -> Result<(Vec<u8>,)> {
        Ok((saved::to_bytes(Kind::TableModel, &*self.0)?,))
    }

    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> Result<Self> {
        Ok(Self(py.detach(|| SavedModel::open(path))?.into()))
    }

    #[staticmethod]
    fn from_rules(text: &str) -> Result<Self> {
        Ok(Self(SavedModel::from_rules("the rules", text)?.into()))
    }

    fn save(&self, py: Python, path: PathBuf) -> Result<()> {
        Ok(py.detach(|| self.0.save(path))?)
    }

    fn target(&self) -> &str {
        self.0.model.target()
    }

    /// How the effects make up an amount, unless it predicts classes.
    fn effects(&self) -> Option<&str> {
        self.0.model.amounts().map(|amounts| amounts.effects.name())
    }

    /// The same model of durations, predicting the chance of the event by this `time`.
    fn within(&self, time: f64) -> Result<Self> {
        let mut saved = SavedModel::clone(&self.0);
        saved.model = saved.model.within(time)?;
        Ok(Self(saved.into()))
    }

    /// The names of the numbers that it gives for a row, unless it predicts classes.
    fn estimate_names(&self) -> Vec<&str> {
        self.0.model.output().estimate_names().into()
    }

    fn classes(&self) -> Vec<String> {
        self.0.model.classes().into()
    }

    fn columns(&self) -> Vec<String> {
        names(self.0.model.fields())
    }

    /// Whether its `columns` are in the order of a text of rules, and not of a table.
    fn is_written(&self) -> bool {
        self.0.is_written
    }

    fn used_columns(&self) -> Vec<String> {
        names(&self.0.model.used_fields())
    }

    fn conditions(&self) -> usize {
        self.0.model.conditions()
    }

    fn size(&self) -> usize {
        self.0.model.size()
    }

    fn rules(&self) -> Vec<String> {
        let model = &self.0.model;
        (0..model.rules()).map(|it| model.rule_text(it)).collect()
    }

    /// The columns that can be lent to it as they are.
    fn plain_columns(&self) -> Vec<String> {
        self.0.plain_columns()
    }

    /// Each number of a scorecard: its line from 1, the column, the entry, the class, the points.
    /// For amounts, the target stands for the class.
    fn points(&self) -> Vec<(Option<usize>, String, String, String, f64)> {
        let (model, mut entries) = (&self.0.model, Vec::new());
        for part in model.sheet().into_iter().flat_map(|sheet| sheet.parts) {
            let line = part.term.map(|term| term + 1);
            for row in part.rows {
                entries.extend(row.cells.iter().filter_map(|(total, points)| {
                    let class = model.classes().get(model.event().unwrap_or(*total));
                    let class = class.map_or(model.target(), String::as_str).to_owned();
                    let points = points.replace([',', '%'], "").parse().ok()?;
                    Some((line, part.title.clone(), row.label.clone(), class, points))
                }));
            }
        }
        entries
    }

    fn to_rules(&self) -> String {
        self.0.to_rules()
    }

    fn to_sql(&self, asked: Arguments) -> Result<String> {
        Ok(self.0.to_sql(&SqlOptions {
            table: asked.get("table")?,
            dialect: variant(asked.get("dialect")?)?,
            exact_names: asked.get("exact_names")?,
            reasons: asked.get("reasons")?,
        }))
    }

    fn to_python(&self) -> String {
        self.0.to_python()
    }

    /// The class of each row as `uint32` and, `with_shares`, row after row the probabilities,
    /// or the amount with its two ends.
    fn predict(
        &self,
        py: Python,
        frame: Frame,
        matrix: Option<Matrix>,
        with_shares: bool,
        threads: Option<usize>,
    ) -> Result<[Buffer; 2]> {
        let (saved, threads) = (Arc::clone(&self.0), threads_for(&frame, threads));
        let predict = move |_: &_| frame.predict(&saved, matrix, with_shares);
        let mut said = work::run(py, threads, predict)?;
        said.probabilities
            .extend(said.amounts.iter().flat_map(|amount| amount.to_array()));
        let classes = buffer(py, &said.classes, u32::to_ne_bytes)?;
        Ok([classes, buffer(py, &said.probabilities, f64::to_ne_bytes)?])
    }

    /// Row after row: the class; the probabilities, or the amount with its two ends; and the total,
    /// which is NaN where there is none. Then the columns of each of `count` reasons.
    fn explain(
        &self,
        py: Python,
        frame: Frame,
        count: usize,
        threads: Option<usize>,
    ) -> Result<(Buffer, Vec<ReasonColumns>)> {
        let saved = Arc::clone(&self.0);
        let (numbers, reasons) = work::run(py, threads_for(&frame, threads), move |_| {
            let (table, reasons) = (frame.table_for(&saved)?, saved.model.reasons());
            let (bound, reasons) = (saved.model.bind(&table)?, reasons.bind(&table)?);
            let (mut cursor, mut numbers, rows) = (bound.cursor(), Vec::new(), table.rows());
            let mut columns = vec![ReasonColumns::default(); count];
            let block = |start: usize| reasons.of(start..rows.min(start + BLOCK), count);
            for (row, own) in (0..rows).step_by(BLOCK).flat_map(block).enumerate() {
                let said = cursor.predict(row);
                numbers.push(said.class as f64);
                numbers.extend(&said.probabilities);
                numbers.extend(said.amount.iter().flat_map(|amount| amount.to_array()));
                numbers.push(said.total.unwrap_or(f64::NAN));
                let mut own = (own.into_iter()).map(|it| (Some(it.reason), it.points, it.value));
                for columns in &mut columns {
                    columns.extend([own.next().unwrap_or_default()]);
                }
            }
            Ok((numbers, columns))
        })?;
        Ok((buffer(py, &numbers, f64::to_ne_bytes)?, reasons))
    }
}
