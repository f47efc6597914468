//! A curve as a few lines of block characters.

use super::curve::{Curve, MINUTES};
use super::limits::{PLOT_COLUMNS, PLOT_ROWS};
use super::profile::Profile;
use crate::figures::number;

const BLOCKS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const HOURS: &str = "00:00       06:00       12:00       18:00";

/// The loads at the foot and the top of a plot.
#[derive(Clone, Copy)]
pub(super) struct Scale(f64, f64);

impl Scale {
    /// One scale for all day types, so that they can be compared. It includes zero.
    pub(super) fn of(profile: &Profile) -> Self {
        let knots = profile
            .day_types()
            .iter()
            .flat_map(|kind| kind.curve.knots());
        knots.fold(Self(0.0, 0.0), |Self(low, high), knot| {
            Self(low.min(knot.load), high.max(knot.load))
        })
    }
}

/// The plot from the top down, with the hours under it.
pub(super) fn lines(curve: &Curve, Scale(low, high): Scale) -> Vec<String> {
    let eighths = |column: u16| {
        let load = curve.at(f64::from(column * (MINUTES / PLOT_COLUMNS)));
        ((load - low) / (high - low) * (8 * PLOT_ROWS) as f64).round() as usize
    };
    let (top, foot) = (number(high), number(low));
    let width = top.len().max(foot.len());
    let line = |row: usize| {
        let label = match row {
            0 => foot.as_str(),
            _ if row == PLOT_ROWS - 1 => top.as_str(),
            _ => "",
        };
        let block = |column| BLOCKS[eighths(column).saturating_sub(8 * row).min(8)];
        let bars: String = (0..PLOT_COLUMNS).map(block).collect();
        format!("  {label:>width$} │{}", bars.trim_end())
    };
    (0..PLOT_ROWS)
        .rev()
        .map(line)
        .chain([format!("  {:width$}  {HOURS}", "")])
        .collect()
}
