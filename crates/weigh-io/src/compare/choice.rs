//! Choosing how to judge a log, from the request and the first rows.

use foldhash::HashSet;
use weigh::evidence_math::Interval;
use weigh::learner_schema::compare::Measure;
use weigh::logic::{Cell, Kind, spelling};

use super::Request;
use super::columns::{Columns, holds_words};
use super::judging::{Judging, Method, Spelt, outcome};
use super::tuning::{MOST_CLASSES, OFTEN, OPENING_ROWS, SAMPLE_ROWS};
use crate::cell::Judge;
use crate::error::{choice, listing, quoted, setting};
use crate::limits::LOOKAHEAD_BYTES;
use crate::{Options, Reader, Result};

/// How the log is judged, and the measure that this gives. It reads ahead as far as that takes.
pub(super) fn choose(
    reader: &mut Reader,
    options: &Options,
    request: &Request,
    columns: &Columns,
) -> Result<Judging> {
    let mut judge = Judge::new(request.tolerance.unwrap_or_default(), options.keep_case);
    let method = match columns.truth {
        Some(truth) => {
            let is_stated = request.tolerance.is_some() || request.event.is_some();
            let is_numeric = reader.columns(&options.numeric)?.contains(&truth);
            let is_categorical = reader.columns(&options.categorical)?.contains(&truth);
            if !(is_stated || is_numeric || is_categorical) {
                read_past_opening(reader, truth)?;
            }
            let sample = Sample::of(reader, truth, &columns.judged);
            sample.truths.iter().for_each(|&truth| judge.expect(truth));
            sample.method(request, columns, is_numeric, is_categorical)?
        }
        None => Method::Given,
    };
    let range = request.range.unwrap_or(Interval::UNIT);
    let dearest = request.costs.iter().map(|it| it.1).fold(1.0, f64::max);
    let (measure, by) = match (method, Interval::new(0.0, dearest)) {
        (_, Ok(costs)) if !request.costs.is_empty() => {
            (Measure::Cost(costs), "what their errors cost")
        }
        (Method::Given, _) if request.losses => (Measure::Loss(range), "their losses"),
        (Method::Given, _) => (Measure::Score(range), "their scores"),
        (Method::Probabilities, _) => (Measure::Brier, "the Brier score of their probabilities"),
        (Method::Distance, _) => (Measure::AbsoluteError, "the size of their errors"),
        _ => (Measure::Accuracy, "their accuracy"),
    };
    if request.min_accuracy.is_none() || measure.is_gain() {
        return Ok(Judging::new(method, measure, judge, request));
    }
    let why = format!("the predictors are judged by {by}, so they have no accuracy to endorse");
    let purpose = match measure {
        Measure::Brier => "of 0.5 to count a probability on the right side as right",
        Measure::AbsoluteError => "to say how near is right",
        _ => return Err(reader.error(why)),
    };
    Err(reader.error(why).with(setting("tolerance", purpose)))
}

fn check_numbers(reader: &Reader, columns: &Columns) -> Result<()> {
    let mut numeric = columns.truth.iter().chain(&columns.judged);
    let Some(&column) = numeric.find(|&&column| holds_words(reader, column)) else {
        return Ok(());
    };
    let name = &reader.names()[column];
    let why = format!(
        "numbers are compared, but column {} holds text",
        quoted(name)
    );
    match Some(column) == columns.truth || columns.by.is_some() {
        true => Err(reader.error(why)),
        false => Err((reader.error(why)).with(listing("ignore", name, "if it is no predictor"))),
    }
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
fn read_past_opening(reader: &mut Reader, truth: usize) -> Result<()> {
    let mut first = None;
    let has_varied = reader.look_ahead(LOOKAHEAD_BYTES, |row| match row.value(truth) {
        Ok(Cell::Number(number)) => *first.get_or_insert(number) != number,
        cell => cell != Ok(Cell::Missing),
    })?;
    // The sample needs rows after that one too.
    if has_varied && !reader.live {
        reader.read_ahead()?;
    }
    Ok(())
}

/// The first rows that have a truth, with no more than the end of an opening run of one value.
struct Sample<'a> {
    reader: &'a Reader,
    /// The column of the truth, and its cells.
    truth: usize,
    truths: Vec<Cell<'a>>,
    /// For each judged column, its numbers with their truths.
    said: Vec<Vec<(f64, Cell<'a>)>>,
    classes: usize,
    /// The bits of the true numbers that have a fractional part.
    fractions: HashSet<u64>,
}

impl<'a> Sample<'a> {
    fn of(reader: &'a Reader, truth: usize, judged: &[usize]) -> Self {
        let (mut truths, mut said) = (Vec::new(), vec![Vec::new(); judged.len()]);
        let (mut classes, mut fractions) = (HashSet::default(), HashSet::default());
        let rows = || {
            let cells = (reader.upcoming()).filter_map(|row| Some((row.value(truth).ok()?, row)));
            cells.filter(|&(cell, _)| cell != Cell::Missing)
        };
        let first = rows().next().map(|(cell, _)| cell);
        let opening = rows().position(|(cell, _)| Some(cell) != first);
        let skipped = opening.unwrap_or(0).saturating_sub(OPENING_ROWS);
        for (truth, row) in rows().skip(skipped).take(SAMPLE_ROWS) {
            truths.push(truth);
            let class = spelt(truth);
            classes.insert(spelling::truth(&class).ok_or(spelling::key(&class).into_owned()));
            if let Cell::Number(number) = truth {
                fractions.extend((number.fract() != 0.0).then_some(number.to_bits()));
            }
            for (numbers, &column) in said.iter_mut().zip(judged) {
                if let Ok(Cell::Number(number)) = row.value(column) {
                    numbers.push((number, truth));
                }
            }
        }
        Self {
            reader,
            truth,
            truths,
            said,
            classes: classes.len(),
            fractions,
        }
    }

    /// How to judge a log whose truth may be stated to be `numeric`, or `as_labels`.
    fn method(
        &self,
        request: &Request,
        columns: &Columns,
        numeric: bool,
        as_labels: bool,
    ) -> Result<Method> {
        let (reader, names) = (self.reader, self.reader.names());
        let judged = |place: Option<usize>| {
            place
                .map(|place| &names[columns.judged[place]])
                .filter(|_| !numeric)
        };
        let refuse = |name: &str, what| reader.error(format!("column {} {what}", quoted(name)));
        if request.tolerance.is_some() {
            check_numbers(reader, columns).map(|()| Method::Within)
        } else if request.event.is_some() {
            Ok(Method::Probabilities)
        } else if let Some(name) = judged(self.probabilities()) {
            let Some(&class) = self.truths.iter().find(|&&class| outcome(class).is_none()) else {
                return Ok(Method::Probabilities);
            };
            Err(
                refuse(name, "holds probabilities, but of which class is not known")
                    .with(choice("event", spelt(class), "or another class"))
                    .with(listing("ignore", name, "if it is no predictor")),
            )
        } else if request.costs.is_empty() && !as_labels && (numeric || self.is_continuous()) {
            check_numbers(reader, columns)?;
            let Some(name) = judged(self.percentages()) else {
                return Ok(Method::Distance);
            };
            let error = refuse(
                name,
                "looks like probabilities in percent; divide it by 100",
            );
            Err(error.with(listing(
                "numeric",
                &names[self.truth],
                "if the truth is an amount",
            )))
        } else if as_labels {
            Ok(Method::Classes(Spelt::AsLabels))
        } else if reader.kind(self.truth) == Some(Kind::Numeric) {
            Ok(Method::Classes(Spelt::AsNumbers))
        } else {
            Ok(Method::Classes(Spelt::Anyhow))
        }
    }

    /// Whether a prediction has a fractional part, and is none of the true values.
    fn is_between_classes(&self, said: f64) -> bool {
        said.fract() != 0.0 && !self.fractions.contains(&said.to_bits())
    }

    /// The first judged column that gives probabilities for a truth of two classes.
    fn probabilities(&self) -> Option<usize> {
        if self.classes > 2 || !self.fractions.is_empty() {
            return None;
        }
        self.said.iter().position(|numbers| {
            let said = || numbers.iter().map(|&(said, _)| said);
            said().all(|it| Interval::UNIT.contains(it))
                && said().any(|it| self.is_between_classes(it))
        })
    }

    /// The first judged column that runs up to 100, for a truth of 0 or 1.
    fn percentages(&self) -> Option<usize> {
        let are_outcomes = self.truths.iter().all(|&truth| outcome(truth).is_some());
        let are_percentages = |numbers: &Vec<(f64, Cell)>| {
            let said = || numbers.iter().map(|&(said, _)| said);
            said().all(|said| (0.0..=100.0).contains(&said)) && said().any(|said| said > 10.0)
        };
        are_outcomes.then(|| self.said.iter().position(are_percentages))?
    }

    /// Whether the truth is an amount: most predictors answer between its values, or it has many
    /// values or fractional ones, and nobody hits them often.
    fn is_continuous(&self) -> bool {
        let numbers = (self.truths.iter()).filter(|truth| matches!(truth, Cell::Number(_)));
        let speakers = || self.said.iter().filter(|numbers| !numbers.is_empty());
        if 2 * numbers.count() <= self.truths.len() || speakers().next().is_none() {
            return false;
        }
        let is_often = |numbers: &[(f64, Cell)], holds: &dyn Fn(f64, Cell) -> bool| {
            let rows = numbers.iter().filter(|&&(said, truth)| holds(said, truth));
            rows.count() as f64 >= OFTEN * numbers.len() as f64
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
