//! Whether a target of numbers holds amounts, or the codes of classes.

use std::ops::ControlFlow;

use super::{Approach, quantile, sorted};
use crate::logic::data::units::scramble;
use crate::logic::learn::search::{Guidance, Labels, Settings, search_rows};
use crate::logic::{Categories, Model, Table};

/// Up to this many different numbers are classes.
const FEW_NUMBERS: usize = 12;
/// More numbers than this are amounts if each has only a few rows.
const MANY_NUMBERS: usize = 30;
const ROWS_PER_CLASS: usize = 3;
/// The descriptions are compared on about this many rows, or on this many for each number.
const COMPARED_ROWS: (u64, u64) = (1000, 10);
/// Amounts are taken to err by this share of the gap between two numbers. With less, hitting a
/// number exactly would save more bits than naming its class does.
const LEAST_ERROR: f64 = 0.6;
/// What a bit of a description counts for. Where both hit the numbers, the simpler must win.
const DESCRIPTION_WEIGHT: f64 = 2.0;

/// Whether a target that has these different `values` in so many `rows` holds amounts, where the
/// numbers alone settle it. Otherwise [`are_amounts`] does.
pub fn plainly_amounts(values: &[f64], rows: usize) -> Option<bool> {
    if values.len() <= FEW_NUMBERS {
        return Some(false);
    }
    let seldom_repeat = values.len() > MANY_NUMBERS && rows < ROWS_PER_CLASS * values.len();
    let have_fractions = values.iter().any(|value| value.fract() != 0.0);
    (seldom_repeat || have_fractions || values.len() > Model::MAX_CLASSES).then_some(true)
}

/// Whether the target of a `table` holds amounts, given its `numbers`, with NaN for a row that has
/// none. The columns to `ignore` take no part.
///
/// Up to a dozen different numbers are classes. More are amounts, unless they are whole and the
/// columns describe them more shortly as classes. Each description is measured against its own
/// "no rule", so that amounts are not blamed for the numbers that people prefer.
pub fn are_amounts(table: &Table, numbers: &[f64], ignore: &[String]) -> bool {
    let mut rows: Vec<u32> = (0..)
        .zip(numbers)
        .filter(|own| !own.1.is_nan())
        .map(|own| own.0)
        .collect();
    let mut values = Vec::new();
    for &row in &rows {
        let number = numbers[row as usize] + 0.0;
        if let Err(place) = values.binary_search_by(|value: &f64| value.total_cmp(&number)) {
            values.insert(place, number);
        }
        if values.len() > Model::MAX_CLASSES {
            return true;
        }
    }
    if let Some(are_amounts) = plainly_amounts(&values, rows.len()) {
        return are_amounts;
    }
    let wanted = COMPARED_ROWS.0.max(COMPARED_ROWS.1 * values.len() as u64);
    let all = rows.len() as u64;
    rows.retain(|&row| scramble(row.into()) % all < wanted);
    let (table, numbers) = (
        table.take(&rows),
        Vec::from_iter(rows.iter().map(|&row| numbers[row as usize])),
    );
    let gaps = sorted(values.windows(2).map(|two| two[1] - two[0]));
    let guidance = Guidance {
        ignored: ignore.into(),
        amounts: Approach {
            least_deviation: LEAST_ERROR * quantile(&gaps, 0.5),
            ..Approach::default()
        },
        ..Guidance::default()
    };
    let saving = |labels: Result<Labels, _>| {
        let asked = (&Settings::default(), &guidance);
        let learned = labels.and_then(|labels| {
            search_rows((&table, &labels), None, asked, &mut |_| {
                ControlFlow::Continue(())
            })
        });
        learned.map_or(0.0, |it| match it.model.rules() {
            0 => 0.0,
            _ => (it.no_rule_bits - it.label_bits - DESCRIPTION_WEIGHT * it.description_bits)
                .max(f64::EPSILON),
        })
    };
    let classes = Categories::from_texts(numbers.iter().map(|number| Some(number.to_string())));
    saving(Labels::new(String::new(), classes))
        <= saving(Labels::of_amounts(String::new(), numbers))
}
