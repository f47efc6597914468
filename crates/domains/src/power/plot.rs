//! A curve as a few lines of block characters.

use super::curve::{Curve, MINUTES};
use super::limits::{PLOT_COLUMNS, PLOT_ROWS};
use super::profile::Profile;
use crate::figures::number;

const BLOCKS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const HOURS: &str = "00:00       06:00       12:00       18:00";

/// The plot of one of a profile's curves from the top down, with the hours under it. All its curves
/// have one scale, which includes zero, so that they can be compared.
pub(super) fn lines(curve: &Curve, profile: &Profile) -> Vec<String> {
    let loads = || profile.all_knots().map(|knot| knot.load);
    let (low, high) = (loads().fold(0.0, f64::min), loads().fold(0.0, f64::max));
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
    let hours = format!("  {:width$}  {HOURS}", "");
    (0..PLOT_ROWS).rev().map(line).chain([hours]).collect()
}
