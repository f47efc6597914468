//! The curves of unseen rows, thinned for drawing.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::held::Held;
use crate::logic::trust::tuning::{BAND_ROWS, CALIBRATION_GROUPS, ROC_POINTS};

/// With two classes both curves are of the rarer one. With more, there is only the calibration of
/// the class that was predicted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Curves {
    /// The rarer of two classes.
    pub class: Option<String>,
    /// As the cut-off falls, the share of other rows that are flagged and that of the class's.
    pub roc: Vec<(f64, f64)>,
    /// For groups of rows, their mean probability and the share that have the class.
    pub calibration: Vec<(f64, f64)>,
}

impl Curves {
    pub(super) fn of(held: &[Held], classes: &[String]) -> Self {
        let of_last = held.iter().filter(|held| held.label == 1).count();
        let rare = (classes.len() == 2).then_some(usize::from(2 * of_last <= held.len()));
        let mut rows = held.iter().map(|held| held.forecast(rare)).collect_vec();
        rows.sort_by(|a, b| b.0.total_cmp(&a.0));
        let members = |rows: &[(f64, bool)]| rows.iter().filter(|row| row.1).count() as f64;
        let (all, others) = (members(&rows), rows.len() as f64 - members(&rows));
        let (mut roc, mut found, mut flagged) = (vec![(0.0, 0.0)], 0.0, 0.0);
        for part in parts(&rows, rows.len() / ROC_POINTS) {
            (found, flagged) = (found + members(part), flagged + part.len() as f64);
            roc.push(rounded((flagged - found) / others, found / all));
        }
        let calibrate = |part: &[(f64, bool)]| {
            let (sum, size) = (part.iter().map(|row| row.0).sum::<f64>(), part.len() as f64);
            rounded(sum / size, members(part) / size)
        };
        let groups = parts(&rows, (rows.len() / CALIBRATION_GROUPS).max(BAND_ROWS));
        Self {
            class: rare.map(|class| classes[class].clone()),
            roc: if rare.is_some() && all * others > 0.0 {
                roc
            } else {
                Vec::new()
            },
            calibration: groups.into_iter().rev().map(calibrate).collect(),
        }
    }
}

/// Consecutive parts of at least `size` rows, none of which divides rows of equal probability.
fn parts(mut rows: &[(f64, bool)], size: usize) -> Vec<&[(f64, bool)]> {
    let (mut parts, size) = (Vec::new(), size.max(1));
    while !rows.is_empty() {
        let is_end = |&end: &usize| rows[end].0 != rows[end - 1].0;
        let end = (size..=rows.len().saturating_sub(size)).find(is_end);
        let (part, rest) = rows.split_at(end.unwrap_or(rows.len()));
        parts.push(part);
        rows = rest;
    }
    parts
}

fn rounded(x: f64, y: f64) -> (f64, f64) {
    ((1e4 * x).round() / 1e4, (1e4 * y).round() / 1e4)
}
