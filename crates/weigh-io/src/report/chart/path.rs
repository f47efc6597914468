//! SVG path data, thinned so that its size depends on the picture and not on the data.
//!
//! Points come as shares of the plot's width and height, measured from its top left corner.

use std::collections::BTreeMap;
use std::fmt::Write;

pub(super) type Point = (f64, f64);

/// The side of the plot, in the units of the template's `viewBox`.
const SIDE: f64 = 4000.0;
/// A line keeps at most four points in each of this many columns, which are about a pixel wide.
const COLUMNS: f64 = 800.0;
/// A scatter keeps one dot in each cell of this grid, whose cells are about the size of a dot.
const GRID: Point = (288.0, 96.0);
/// How many opacities show how crowded a scatter's cells are.
pub(super) const SHADES: usize = 4;

/// A line through points in order of x. A point that is not a number leaves a gap.
pub(super) fn line(points: &[Point]) -> String {
    let mut path = String::new();
    let runs = points.split(|&point| !is_number(point));
    for run in runs.filter(|run| !run.is_empty()) {
        trace(&mut path, thin(run));
        // A round cap makes a lone point visible.
        path.push_str("h0");
    }
    path
}

/// The area between two lines that have the same x's.
pub(super) fn band(lower: &[Point], upper: &[Point]) -> String {
    let pairs: Vec<(Point, Point)> = lower.iter().copied().zip(upper.iter().copied()).collect();
    let mut path = String::new();
    for run in pairs.split(|&(low, high)| !is_number(low) || !is_number(high)) {
        let (lower, upper): (Vec<Point>, Vec<Point>) = run.iter().copied().unzip();
        let back = thin(&upper).into_iter().rev();
        trace(&mut path, thin(&lower).into_iter().chain(back));
    }
    path
}

/// Dots, as one path for each shade from the loneliest to the most crowded.
pub(super) fn dots(points: &[Point]) -> [String; SHADES] {
    let mut cells: BTreeMap<(u16, u16), (Point, u64)> = BTreeMap::new();
    for &(x, y) in points
        .iter()
        .filter(|it| is_inside(it.0) && is_inside(it.1))
    {
        let cell = ((x * GRID.0) as u16, (y * GRID.1) as u16);
        cells.entry(cell).or_insert(((x, y), 0)).1 += 1;
    }
    let most = cells.values().map(|&(_, crowd)| crowd).fold(8, u64::max) as f64;
    let mut paths = [const { String::new() }; SHADES];
    for (point, crowd) in cells.into_values() {
        let shade = ((crowd as f64).log(most) * (SHADES - 1) as f64).round() as usize;
        trace(&mut paths[shade], [point]);
        paths[shade].push_str("h0");
    }
    paths
}

pub(super) fn is_inside(place: f64) -> bool {
    (-1e-6..=1.0 + 1e-6).contains(&place)
}

fn is_number((x, y): Point) -> bool {
    x.is_finite() && y.is_finite()
}

/// Keeps the first, lowest, highest and last point of each column, so that no spike is lost.
fn thin(points: &[Point]) -> Vec<Point> {
    let column = |point: &Point| (point.0 * COLUMNS).clamp(-1.0, COLUMNS + 1.0).floor();
    let mut kept = Vec::new();
    for run in points.chunk_by(|a, b| column(a) == column(b)) {
        let by_height = |&a: &usize, &b: &usize| run[a].1.total_cmp(&run[b].1);
        let all = 0..run.len();
        let (top, bottom) = (all.clone().min_by(by_height), all.clone().max_by(by_height));
        let mut ends = [Some(0), top, bottom, all.last()];
        ends.sort_unstable();
        kept.extend(ends.into_iter().flatten().map(|index| run[index]));
    }
    kept.dedup();
    kept
}

fn trace(path: &mut String, points: impl IntoIterator<Item = Point>) {
    // Browsers draw in single precision, so a point far outside is brought nearer.
    let units = |place: f64| (place.clamp(-1000.0, 1000.0) * SIDE).round() as i32;
    for (index, (x, y)) in points.into_iter().enumerate() {
        let step = if index == 0 { 'M' } else { ' ' };
        _ = write!(path, "{step}{} {}", units(x), units(y));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_line_is_thinned_and_keeps_its_one_spike() {
        let mut points: Vec<Point> = (0..200_000).map(|k| (f64::from(k) / 2e5, 0.5)).collect();
        points[100_001].1 = 0.125;
        let path = line(&points);
        assert!(path.len() < 20_000 && path.contains(" 2000 500 "));
    }

    #[test]
    fn a_missing_value_breaks_a_line() {
        let path = line(&[(0.0, 0.0), (0.25, 0.5), (0.5, f64::NAN), (1.0, 1.0)]);
        assert_eq!(path, "M0 0 1000 2000h0M4000 4000h0");
    }

    #[test]
    fn a_crowd_is_one_dark_dot_and_an_outlier_one_light_dot() {
        let mut points = vec![(0.5, 0.5); 1000];
        points.extend([(0.25, 0.0), (0.5, 1.5)]);
        assert_eq!(dots(&points), ["M1000 0h0", "", "", "M2000 2000h0"]);
    }
}
