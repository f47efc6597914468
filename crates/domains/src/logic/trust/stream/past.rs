//! What rules can read of the row before: its label, and how far each number has moved since. Where
//! labels come late, that row is the latest whose label had come.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use super::tuning::{
    CHANGE_DIGITS, CORRELATED_ROWS, LATE_LABEL_ERRORS, LEAST_CORRELATION, ROWS_FOR_A_PAIR,
    WANDERING_CORRELATION, WANDERING_ROWS,
};
use super::window::Window;
use crate::logic::learn::search::Labels;
use crate::logic::{Categories, Cell, Column, Kind, Reading, Table, Values};

/// A column that is made from the row before.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Past {
    Label,
    /// The number in this column, less the number before it.
    Change(usize),
}

impl Past {
    /// Those that are worth a search of the window's `latest` rows.
    pub fn offered(window: &Window, latest: usize) -> Vec<Self> {
        let rows = window.latest(latest);
        let pairs = rows.clone().filter_map(|row| window.before(row)).count();
        // Where most rows come after one with no label, the past can seldom be read.
        if 2 * pairs < rows.len() || pairs < ROWS_FOR_A_PAIR * window.classes.list.len().pow(2) {
            return Vec::new();
        }
        let latest_pairs = |at| pairs_of(window, at, latest.min(CORRELATED_ROWS), Window::before);
        let is_smooth = |&column: &usize| correlation(&latest_pairs(column)) > LEAST_CORRELATION;
        let changes = (0..window.fields.len()).filter(is_smooth).map(Self::Change);
        let label = is_label_fresh(window, latest).then_some(Self::Label);
        changes.chain(label).collect()
    }

    /// Its cell in a row that has these `cells`, and comes after the kept row `before`.
    #[inline]
    pub fn cell<'a>(
        self,
        window: &'a Window,
        before: usize,
        cells: impl Fn(usize) -> Cell<'a>,
    ) -> Cell<'a> {
        match self {
            Self::Label => Cell::Text(&window.classes.list[window.labels[before] as usize]),
            Self::Change(at) => Cell::Number(difference(cells(at), window.cell(before, at))),
        }
    }

    /// Whether the window has what it reads.
    pub fn fits(self, window: &Window) -> bool {
        !matches!(self, Self::Change(column) if column >= window.fields.len())
    }

    fn name(self, window: &Window) -> String {
        match self {
            Self::Label => format!("previous_{}", window.target),
            Self::Change(column) => format!("change_in_{}", window.fields[column].name),
        }
    }

    /// Its cells in these `rows`, each of which has a row before it.
    fn values(self, window: &Window, rows: &[usize]) -> Values {
        let before = |row: usize| window.before(row).unwrap_or(row);
        if self == Self::Label {
            return Values::Categorical(classes(window, rows.iter().copied().map(before)));
        }
        let cell = |&row: &usize| self.cell(window, before(row), |column| window.cell(row, column));
        Values::Numeric(rows.iter().map(cell).map(Cell::number).collect())
    }
}

/// The window's `latest` rows, with its first `own` columns and then those of the `past`. A row whose
/// past cannot be read is left out if there are any of those.
pub(super) fn table(window: &Window, latest: usize, own: usize, past: &[Past]) -> (Table, Labels) {
    let is_whole = |&row: &usize| past.is_empty() || window.before(row).is_some();
    let rows: Vec<usize> = window.latest(latest).filter(is_whole).collect();
    let mut columns = window.columns(own, &rows);
    for past in past {
        let mut name = past.name(window);
        while columns.iter().any(|column| column.name == name) {
            name.push('_');
        }
        let values = past.values(window, &rows);
        columns.push(Column { name, values });
    }
    let labels = Labels::with_classes(window.target.clone(), classes(window, rows.iter().copied()));
    let table = Table::new(rows.len(), columns);
    let (mut table, labels) = table.ok().zip(labels.ok()).expect("a window is whole");
    for (column, field) in window.fields[..own].iter().enumerate() {
        if matches!(field.reading, Reading::TimeOfDay | Reading::Duration) {
            table = table.with_meaning(column, field.source().1);
        }
    }
    (table, labels)
}

fn classes(window: &Window, rows: impl Iterator<Item = usize>) -> Categories {
    Categories {
        levels: window.classes.list.to_vec(),
        codes: rows.map(|row| window.labels[row]).collect(),
    }
}

/// Whether the labels that the `latest` rows could read were recent enough to say something.
///
/// The search takes each row for a trial, so where labels come in runs it would find a use for any
/// old label. A late one must agree or disagree beyond chance with each run counted as one trial.
fn is_label_fresh(window: &Window, latest: usize) -> bool {
    let (labels, rows) = (&window.labels, window.latest(latest));
    let pairs = Vec::from_iter(
        rows.clone()
            .filter_map(|row| Some((row, window.before(row)?))),
    );
    let count = pairs.len() as f64;
    let late = pairs.iter().filter(|it| it.0 - it.1 > 1).count() as f64;
    let agrees = |&&(row, before): &&(usize, usize)| labels[row] == labels[before];
    let agreeing = pairs.iter().filter(agrees).count() as f64;
    let runs = labels[rows].chunk_by(u32::eq).count() as f64;
    let chance: f64 = window.shares().map(|share| share * share).sum();
    let error = (chance * (1.0 - chance) / runs).sqrt();
    2.0 * late < count || (agreeing / count - chance).abs() > LATE_LABEL_ERRORS * error
}

/// Whether a column drifts up and down from row to row, as it does in time.
pub(super) fn wanders(window: &Window, column: usize) -> bool {
    let pairs = pairs_of(window, column, WANDERING_ROWS, Window::previous);
    let goes = |way| pairs.iter().any(|pair| pair.0.total_cmp(&pair.1) == way);
    // Chance gives a correlation of about one over the root of the count.
    let least = WANDERING_CORRELATION.max(4.0 / (pairs.len() as f64).sqrt());
    correlation(&pairs) > least && goes(Ordering::Less) && goes(Ordering::Greater)
}

/// The `latest` numbers of a column of measurements, each with that of an `earlier` row.
fn pairs_of(
    window: &Window,
    column: usize,
    latest: usize,
    earlier: fn(&Window, usize) -> Option<usize>,
) -> Vec<(f64, f64)> {
    let field = &window.fields[column];
    if field.kind != Kind::Numeric || !field.reading.is_plain() {
        return Vec::new();
    }
    let number = |row| window.cell(row, column).number();
    (window.latest(latest))
        .filter_map(|row| Some((number(row), number(earlier(window, row)?))))
        .filter(|(now, before)| now.is_finite() && before.is_finite())
        .collect()
}

/// For a steady column, the mean squared change is 2·(1 − correlation) times the variance.
fn correlation(pairs: &[(f64, f64)]) -> f64 {
    let mean = pairs.iter().map(|(now, _)| now).sum::<f64>() / pairs.len() as f64;
    let spread: f64 = pairs.iter().map(|(now, _)| (now - mean).powi(2)).sum();
    let changes: f64 = pairs.iter().map(|pair| (pair.0 - pair.1).powi(2)).sum();
    if changes > 0.0 {
        1.0 - changes / (2.0 * spread)
    } else {
        0.0
    }
}

fn difference(now: Cell<'_>, before: Cell<'_>) -> f64 {
    let (now, before) = (now.number(), before.number());
    // Three tenths of the binary exponent is near enough to the decimal one, and is the same on
    // every machine.
    let exponent = (now.abs().max(before.abs()).to_bits() >> 52) as i32 - 1023;
    let places = (CHANGE_DIGITS - exponent * 3 / 10).clamp(0, 22);
    let scale = 10_u128.pow(places as u32) as f64;
    ((now - before) * scale).round() / scale
}
