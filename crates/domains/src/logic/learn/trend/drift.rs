//! Columns that drift, such as a price index. Later rows will lie beyond all that was seen of them, so
//! their lines must not stop there.

use super::rounded;
use super::series::tamed;
use super::tuning::{DRIFT_CORRELATION, DRIFT_LAG, DRIFT_REACH, OUTER_SHARE};
use crate::logic::data::statistics::{correlation, finite, mean, sorted};
use crate::logic::model::{power_below, to_step};
use crate::logic::{Curve, Effects, Field, Per, Scorecard, Shape, Slope, Table, Values};

/// Draws on the lines of a `card` whose columns drift along a `table` in the order of time. Returns
/// whether there were any.
pub(super) fn draw_on(
    card: &mut Scorecard,
    fields: &[Field],
    table: &Table,
    effects: Effects,
) -> bool {
    let mut any = false;
    for term in &mut card.terms {
        if let Shape::Curves { column, curves, .. } = &mut term.shape
            && let ([(_, line)], None) = (&mut curves[..], &term.when)
            && fields[*column].reading.is_plain()
            && let Ok(Values::Numeric(numbers)) = table.read(&fields[*column]).as_deref()
            && let Some(longer) = drawn_on(line, numbers, effects)
        {
            (*line, any) = (longer, true);
        }
    }
    any
}

/// The `line`, going on past the end that the latest `numbers` are near, if it still moves there.
fn drawn_on(line: &Curve, numbers: &[f64], effects: Effects) -> Option<Curve> {
    let lag = ((DRIFT_LAG * numbers.len() as f64) as usize).max(1);
    if correlation(numbers, &numbers[lag..]) < DRIFT_CORRELATION {
        return None;
    }
    let known = Vec::from_iter(finite(&tamed(numbers)));
    let seen = sorted(&known);
    let latest = mean(&known[known.len().saturating_sub(lag)..]);
    let (least, most) = (seen[0], seen[seen.len() - 1]);
    let (middle, width) = (least.midpoint(most), most - least);
    let (end, side) = if latest > middle {
        (most, 1.0)
    } else {
        (least, -1.0)
    };
    if line.at(end) == line.at(end - side * OUTER_SHARE * width)
        || line.is_steps() && line.slope().is_none()
    {
        return None;
    }
    let far = to_step(end + side * DRIFT_REACH * width, power_below(width / 10.0));
    // What has always been positive stays so.
    let far = if least > 0.0 {
        far.max(power_below(least) / 10.0)
    } else {
        far
    };
    let slope = line.slope().unwrap_or_else(|| {
        let knots = sorted(line.knots());
        let origin = if side > 0.0 {
            knots[knots.len() - 1]
        } else {
            knots[0]
        };
        // Where effects multiply, a straight line would grow exponentially.
        let (per, steps) = match effects == Effects::Multiply && least.min(origin) > 0.0 {
            true => (Per::Doubling, (end / middle).log2()),
            false => (
                Per::Units(power_below(width)),
                (end - middle) / power_below(width),
            ),
        };
        let exact = (line.at(end) - line.at(middle)) / steps;
        let points = rounded(effects, exact, exact.abs() / 50.0);
        Slope {
            per,
            origin,
            low: origin,
            high: origin,
            points,
        }
    });
    let (low, high) = (slope.low.min(far), slope.high.max(far));
    Curve::sloped(line.corners().to_vec(), Some(Slope { low, high, ..slope }))
}
