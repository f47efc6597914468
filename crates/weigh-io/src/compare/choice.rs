//! Choosing how to judge a log, from the request and the first rows.

use weigh::evidence_math::Interval;
use weigh::learner_schema::compare::Measure;
use weigh::logic::{Cell, Kind};
use weigh::remedy::{Message, Remedy, Value};

use super::Request;
use super::columns::{Columns, holds_words};
use super::judging::{Judging, Method, outcome};
use super::tuning::{MOST_CLASSES, OFTEN, OPENING_ROWS, SAMPLE_ROWS};
use crate::cell::{Judge, Spellings};
use crate::error::{listing, quoted, setting};
use crate::{Error, Options, Reader, Result};

/// How the log is judged, and the measure that this gives.
pub(super) fn choose(
    reader: &Reader,
    options: &Options,
    request: &Request,
    columns: &Columns,
) -> Result<Judging> {
    let mut judge = Judge::new(request.tolerance.unwrap_or_default(), options.keep_case);
    let Some(truth) = columns.truth else {
        let range = request.range.unwrap_or(Interval::UNIT);
        let measure = if request.losses {
            Measure::Loss(range)
        } else {
            Measure::Score(range)
        };
        let judging = Judging::new(Method::Given, measure, judge, request);
        return check_minimum(reader, request, judging);
    };
    let is_among = |names: &[String]| names.iter().any(|name| reader.column(name) == Ok(truth));
    let sample = Sample::of(reader, truth, &columns.judged);
    sample.truths.iter().for_each(|&truth| judge.expect(truth));
    let dearest = request
        .costs
        .iter()
        .map(|&(_, cost)| cost)
        .fold(1.0, f64::max);
    let costs = Interval::new(0.0, dearest)
        .ok()
        .filter(|_| !request.costs.is_empty());
    let or_costs = |measure| costs.map_or(measure, Measure::Cost);
    let is_numeric = is_among(&options.numeric);
    let as_labels = is_among(&options.categorical);

    let (method, measure) = if request.tolerance.is_some() {
        check_numbers(reader, columns)?;
        (Method::Within, Measure::Accuracy)
    } else if request.event.is_some() {
        (Method::Probabilities, or_costs(Measure::Brier))
    } else if let Some(column) = sample.probabilities().filter(|_| !is_numeric) {
        if let Some(class) = sample
            .truths
            .iter()
            .find(|&&class| outcome(class).is_none())
        {
            let (name, class) = (&reader.names()[columns.judged[column]], spelt(*class));
            let text = format!(
                "column {} holds probabilities, but of which class is not known",
                quoted(name)
            );
            let event = Value::Text(class);
            return Err(Error::new(reader.file(), text)
                .with(Remedy::new("event", event, "or another class"))
                .with(listing("ignore", name, "if it is no predictor")));
        }
        (Method::Probabilities, or_costs(Measure::Brier))
    } else if costs.is_none() && !as_labels && (is_numeric || sample.is_continuous()) {
        check_numbers(reader, columns)?;
        if let Some(column) = sample.percentages().filter(|_| !is_numeric) {
            let name = quoted(&reader.names()[columns.judged[column]]);
            let text =
                format!("column {name} looks like probabilities in percent; divide it by 100");
            let truth = listing(
                "numeric",
                &reader.names()[truth],
                "if the truth is an amount",
            );
            return Err(Error::new(reader.file(), text).with(truth));
        }
        (Method::Distance, Measure::AbsoluteError)
    } else {
        let are_numbers = reader.kind(truth) == Some(Kind::Numeric);
        (
            Method::Classes {
                as_labels,
                are_numbers,
            },
            or_costs(Measure::Accuracy),
        )
    };
    check_minimum(
        reader,
        request,
        Judging::new(method, measure, judge, request),
    )
}

fn check_numbers(reader: &Reader, columns: &Columns) -> Result<()> {
    let mut numeric = columns.truth.iter().chain(&columns.judged);
    let Some(&column) = numeric.find(|&&column| holds_words(reader, column)) else {
        return Ok(());
    };
    let name = &reader.names()[column];
    let error = Error::new(
        reader.file(),
        format!(
            "numbers are compared, but column {} holds text",
            quoted(name)
        ),
    );
    Err(
        match Some(column) == columns.truth || columns.by.is_some() {
            true => error,
            false => error.with(listing("ignore", name, "if it is no predictor")),
        },
    )
}

fn check_minimum(reader: &Reader, request: &Request, judging: Judging) -> Result<Judging> {
    if request.min_accuracy.is_none() || judging.measure.is_gain() {
        return Ok(judging);
    }
    let refusal = |by: &str| {
        Message::new(format!(
            "the predictors are judged by {by}, so they have no accuracy to endorse"
        ))
    };
    let message = match judging.measure {
        Measure::Brier => refusal("the Brier score of their probabilities").with(setting(
            "tolerance",
            "of 0.5 to count a probability on the right side as right",
        )),
        Measure::AbsoluteError => refusal("the size of their errors")
            .with(setting("tolerance", "to say how near is right")),
        Measure::Cost(_) => refusal("what their errors cost"),
        _ => refusal("their losses"),
    };
    Err(Error::told(reader.file(), message))
}

fn spelt(cell: Cell) -> String {
    match cell {
        Cell::Number(number) => number.to_string(),
        Cell::Text(text) => text.into(),
        Cell::Missing => String::new(),
    }
}

/// Reads ahead until a truth of numbers has varied. Forecasts may begin with a long run of zeros,
/// which could as well be a class.
pub(super) fn read_past_opening(reader: &mut Reader, truth: usize) -> Result<()> {
    let mut first = None;
    reader.read_ahead_while(|row| match row.value(truth) {
        Ok(Cell::Number(number)) => *first.get_or_insert(number) == number,
        cell => cell == Ok(Cell::Missing),
    })
}

/// The first rows that have a truth, with no more than the end of an opening run of one value.
struct Sample<'a> {
    truths: Vec<Cell<'a>>,
    /// For each judged column, its numbers with their truths.
    said: Vec<Vec<(f64, Cell<'a>)>>,
    classes: usize,
    /// The true numbers that have a fractional part, in order.
    fractions: Vec<f64>,
}

impl<'a> Sample<'a> {
    fn of(reader: &'a Reader, truth: usize, judged: &[usize]) -> Self {
        let (mut truths, mut said) = (Vec::new(), vec![Vec::new(); judged.len()]);
        let mut classes = Spellings::new(false);
        let rows = || {
            let cells = (reader.upcoming()).filter_map(|row| Some((row.value(truth).ok()?, row)));
            cells.filter(|&(cell, _)| cell != Cell::Missing)
        };
        let first = rows().next().map(|(cell, _)| cell);
        let opening = rows().position(|(cell, _)| Some(cell) != first);
        let skipped = opening.unwrap_or(0).saturating_sub(OPENING_ROWS);
        for (truth, row) in rows().skip(skipped).take(SAMPLE_ROWS) {
            truths.push(truth);
            classes.adopt(&spelt(truth));
            for (numbers, &column) in said.iter_mut().zip(judged) {
                if let Ok(Cell::Number(number)) = row.value(column) {
                    numbers.push((number, truth));
                }
            }
        }
        let fraction = |truth: &Cell| match *truth {
            Cell::Number(number) if number.fract() != 0.0 => Some(number),
            _ => None,
        };
        let mut fractions: Vec<f64> = truths.iter().filter_map(fraction).collect();
        fractions.sort_by(f64::total_cmp);
        Self {
            fractions,
            truths,
            said,
            classes: classes.values().len(),
        }
    }

    /// Whether a prediction has a fractional part, and is none of the true values.
    fn is_between_classes(&self, said: f64) -> bool {
        said.fract() != 0.0
            && self
                .fractions
                .binary_search_by(|truth| truth.total_cmp(&said))
                .is_err()
    }

    /// The first judged column that gives probabilities for a truth of two classes.
    fn probabilities(&self) -> Option<usize> {
        if self.classes > 2 || !self.fractions.is_empty() {
            return None;
        }
        self.said.iter().position(|numbers| {
            numbers
                .iter()
                .all(|&(said, _)| Interval::UNIT.contains(said))
                && numbers
                    .iter()
                    .any(|&(said, _)| self.is_between_classes(said))
        })
    }

    /// The first judged column that runs up to 100, for a truth of 0 or 1.
    fn percentages(&self) -> Option<usize> {
        let are_outcomes = self.truths.iter().all(|&truth| outcome(truth).is_some());
        let are_percentages = |numbers: &Vec<(f64, Cell)>| {
            let said = || numbers.iter().map(|&(said, _)| said);
            said().all(|said| (0.0..=100.0).contains(&said)) && said().any(|said| said > 10.0)
        };
        self.said
            .iter()
            .position(are_percentages)
            .filter(|_| are_outcomes)
    }

    /// Whether the truth is an amount: most predictors answer between its values, or it has many
    /// values or fractional ones, and nobody hits them often.
    fn is_continuous(&self) -> bool {
        let numbers = self
            .truths
            .iter()
            .filter(|truth| matches!(truth, Cell::Number(_)));
        let speakers = || self.said.iter().filter(|numbers| !numbers.is_empty());
        if 2 * numbers.count() <= self.truths.len() || speakers().next().is_none() {
            return false;
        }
        let is_often = |numbers: &[(f64, Cell)], holds: &dyn Fn(f64, Cell) -> bool| {
            let count = numbers
                .iter()
                .filter(|&&(said, truth)| holds(said, truth))
                .count();
            count as f64 >= OFTEN * numbers.len() as f64
        };
        let between = speakers()
            .filter(|numbers| is_often(numbers, &|said, _| self.is_between_classes(said)));
        let is_hit =
            speakers().any(|numbers| is_often(numbers, &|said, truth| truth == Cell::Number(said)));
        let has_many = self.classes > MOST_CLASSES.min(self.truths.len() / 2).max(2);
        2 * between.count() >= speakers().count()
            || (has_many || !self.fractions.is_empty()) && !is_hit
    }
}
