//! Fitting the points of lines that are given.
//!
//! A card is linear in its numbers. So each of its entries becomes a column, which holds what a row
//! would get if that entry had one point and the others none. The search fits a straight line in
//! each such column, with the loss that suits the target, and the slopes are the entries' points.
//! The entries of a formula are its rules.

use std::iter::zip;

use itertools::Itertools;

use super::describe::verdict;
use super::settings::MARK;
use super::{LearnError, Learned};
use crate::logic::data::statistics::distinct;
use crate::logic::model::points_of;
use crate::logic::{
    Amounts, Body, Choice, Column, Curve, Effects, Field, Model, Per, Points, Rule, RuleList,
    Scorecard, Shape, Slope, Table, Term, Values, Verdict,
};

/// The search screens the columns of wider tables.
const MOST_ENTRIES: usize = 1000;

/// One number of a line.
#[derive(Clone, Copy)]
enum Entry {
    /// One of a set that every row has one of, such as a column's bins.
    Bin {
        is_zero: bool,
    },
    /// A slope, whose points need not be whole.
    Slope,
    Other,
}

/// The same entries as `shape`, with the points that `next` gives for each in turn. Those of a slope
/// are for its furthest end.
fn refilled(shape: &Shape, next: &mut dyn FnMut(Entry) -> Points) -> Shape {
    let bin = |is_zero| Entry::Bin { is_zero };
    let mut shape = shape.clone();
    match &mut shape {
        Shape::Fixed(points) => *points = next(Entry::Other),
        Shape::Categories {
            groups,
            others,
            empty,
            ..
        } => {
            let named = groups.iter_mut().map(|group| &mut group.1);
            for points in named.chain([others, empty]) {
                *points = next(bin(points.is_empty()));
            }
        }
        Shape::Curves { curves, empty, .. } => {
            let knots = distinct(curves.iter().flat_map(|it| it.1.corners()).map(|it| it.0));
            let are_steps = knots
                .chunks(2)
                .all(|two| two.last() == Some(&two[0].next_up()));
            let mut corners: Vec<(f64, Points)> = Vec::new();
            for (place, &knot) in knots.iter().enumerate() {
                // Between two steps, both corners are of one bin.
                let same = corners
                    .last()
                    .filter(|_| are_steps && place % 2 == 0)
                    .map(|last| last.1.clone());
                let is_zero = curves.iter().all(|own| own.1.level_at(knot) == 0.0);
                corners.push((knot, same.unwrap_or_else(|| next(bin(is_zero)))));
            }
            let slope = curves.iter().find_map(|own| own.1.slope());
            let slope = slope.map(|slope| (slope, next(Entry::Slope)));
            *empty = next(if knots.is_empty() {
                Entry::Other
            } else {
                bin(empty.is_empty())
            });
            *curves = curves_through(&corners, slope);
        }
    }
    shape
}

/// A curve for each total that has points at the `corners` or on the `slope`.
fn curves_through(
    corners: &[(f64, Points)],
    slope: Option<(Slope, Points)>,
) -> Vec<(usize, Curve)> {
    let all = corners
        .iter()
        .map(|corner| &corner.1)
        .chain(slope.iter().map(|own| &own.1));
    let totals = std::collections::BTreeSet::from_iter(all.flatten().map(|&(total, _)| total));
    let curve = |total: usize| {
        let corners = corners
            .iter()
            .map(|(knot, points)| (*knot, points_of(points, total)));
        let slope = slope.as_ref().map(|(slope, points)| Slope {
            points: points_of(points, total) / slope.reach(),
            ..*slope
        });
        Some((total, Curve::sloped(corners.collect(), slope)?))
    };
    totals.into_iter().filter_map(curve).collect()
}

fn entries(shape: &Shape) -> Vec<Entry> {
    let mut entries = Vec::new();
    refilled(shape, &mut |entry| {
        entries.push(entry);
        Vec::new()
    });
    entries
}

fn lines(model: &Model) -> impl Iterator<Item = &Term> {
    let terms = model.scorecard().into_iter().flat_map(|card| &card.terms);
    terms.filter(|term| !term.is_start())
}

/// The `table`, with a column for each entry of the `given` models.
pub(in crate::logic) fn with_entries(given: &[Model], table: &Table) -> Result<Table, LearnError> {
    let of_model = |model: &Model| {
        lines(model)
            .map(|term| entries(&term.shape).len())
            .sum::<usize>()
            .max(model.rules() + 1)
    };
    if given.iter().map(of_model).sum::<usize>() > MOST_ENTRIES {
        return Err(LearnError::Unsuited(
            "the points of at most 1,000 entries can be fitted",
        ));
    }
    let mut columns = Vec::new();
    for model in given {
        let Some(card) = model.scorecard() else {
            let (bound, rules) = (model.bind(table)?, model.rules());
            let mut cursor = bound.cursor();
            let first = |row| cursor.predict(row).fired.first().copied().unwrap_or(rules);
            let firsts = Vec::from_iter((0..table.rows()).map(first));
            columns.extend(
                (0..=rules).map(|rule| firsts.iter().map(|&own| f64::from(own == rule)).collect()),
            );
            continue;
        };
        let units = lines(model).flat_map(|term| {
            (0..entries(&term.shape).len()).map(|own| {
                let mut places = 0..;
                let unit =
                    &mut |_| Vec::from_iter((places.next() == Some(own)).then_some((0, 1.0)));
                Term {
                    when: term.when.clone(),
                    shape: refilled(&term.shape, unit),
                }
            })
        });
        let card = Scorecard {
            terms: units.collect(),
            averages: Vec::new(),
            ..card.clone()
        };
        let units = model.clone().with_body(card.into())?;
        let bound = units.bind(table)?;
        columns.extend(
            (0..units.rules()).map(|line| bound.line_points(line, 0..table.rows()).swap_remove(0)),
        );
    }
    let column = |(place, numbers)| Column {
        name: format!("{MARK}{place}"),
        values: Values::Numeric(numbers),
    };
    Ok(table.with_columns(columns.into_iter().enumerate().map(column)))
}

/// The straight lines that a search has fitted to the columns of entries.
struct Slopes<'a> {
    model: &'a Model,
    card: &'a Scorecard,
    /// For each entry, its points for each total, unless no row has it or every row has.
    points: Vec<Option<Vec<f64>>>,
    /// What the lines add to each total in a row that has no entry.
    offsets: Vec<f64>,
}

impl<'a> Slopes<'a> {
    fn of(learned: &'a Learned) -> Option<Self> {
        let (model, card) = (&learned.model, learned.model.scorecard()?);
        let mut offsets = vec![0.0; card.start().len()];
        let first = (model.fields().iter()).position(|field| field.name.starts_with(MARK))?;
        let is_fitted = |field: &Field| learned.left_out.iter().all(|out| out.column != field.name);
        let blank = |field| is_fitted(field).then(|| offsets.clone());
        let mut points = model.fields()[first..].iter().map(blank).collect_vec();
        for term in &card.terms {
            let Shape::Curves { column, curves, .. } = &term.shape else {
                return None;
            };
            for (total, curve) in curves {
                let slope = curve.slope()?;
                let Per::Units(per) = slope.per else {
                    return None;
                };
                points[column - first].as_mut()?[*total] = slope.points / per;
                offsets[*total] -= slope.points / per * slope.origin;
            }
        }
        Some(Self {
            model,
            card,
            points,
            offsets,
        })
    }

    /// The `given` lines with these points. Each column's are counted from the bin that had none.
    fn scorecard(mut self, given: &[Model], fields: &mut Vec<Field>) -> Result<Model, LearnError> {
        let (output, mut fitted, mut terms) =
            (self.model.output(), self.points.into_iter(), Vec::new());
        for (model, term) in given
            .iter()
            .flat_map(|model| lines(model).map(move |term| (model, term)))
        {
            let own = Vec::from_iter(entries(&term.shape).into_iter().zip(&mut fitted));
            let bins = own.iter().filter_map(|(entry, points)| match *entry {
                Entry::Bin { is_zero } if term.when.is_none() => Some((is_zero, points.clone()?)),
                _ => None,
            });
            let zero = bins
                .min_by_key(|(is_zero, _)| !is_zero)
                .unwrap_or_default()
                .1;
            zip(&mut self.offsets, &zero).for_each(|(offset, zero)| *offset += zero);
            let mut own = own.into_iter().map(|(_, points)| points);
            let mut shape = refilled(&term.shape, &mut |entry| {
                let points = own.next().flatten().into_iter().flatten().enumerate();
                let from_zero = |(total, points): (usize, f64)| match entry {
                    Entry::Bin { .. } => (total, points - zero.get(total).unwrap_or(&0.0)),
                    _ => (total, points),
                };
                let whole = |points: f64| {
                    if matches!(entry, Entry::Slope) || output.classes().is_empty() {
                        output.rounded(points)
                    } else {
                        points.round()
                    }
                };
                points
                    .map(from_zero)
                    .map(|(total, points)| (total, whole(points)))
                    .filter(|own| own.1 != 0.0)
                    .collect()
            });
            let mut place = |column: usize| place_of(&model.fields()[column], fields);
            if let Shape::Curves { curves, .. } = &mut shape {
                let round = |slope: Slope| Slope {
                    points: output.rounded(slope.points),
                    ..slope
                };
                curves
                    .iter_mut()
                    .for_each(|own| own.1.map_points(|points| points, round));
            }
            if let Shape::Curves { column, .. } | Shape::Categories { column, .. } = &mut shape {
                *column = place(*column);
            }
            terms.push(Term {
                when: term.when.as_ref().map(|when| when.on_columns(&mut place)),
                shape,
            });
        }
        let conditions = terms.iter().map(Term::conditions).sum();
        let mut card = Scorecard {
            terms,
            conditions,
            ..self.card.clone()
        };
        let mut model = self.model.clone();
        match &mut card.choice {
            Choice::Cutoff { points, .. } => {
                *points -= self.offsets[0].round();
                card.odds.even = vec![*points];
            }
            Choice::Most { start } => start
                .iter_mut()
                .zip(self.offsets)
                .for_each(|(start, more)| *start += more.round()),
            Choice::Amount => model = with_levels(model, &self.offsets),
        }
        Ok(model.with_parts(fields, card.into())?)
    }

    /// The `given` rules, with the verdicts that these points give to their rows.
    fn formula(
        self,
        (given, list): (&Model, &RuleList),
        fields: &mut Vec<Field>,
    ) -> Result<Model, LearnError> {
        let totals_of = |points: &Option<Vec<f64>>| {
            let own = |total: usize| points.as_ref().map_or(0.0, |points| points[total]);
            let starts = self.card.start().iter().enumerate();
            Vec::from_iter(starts.map(|(total, start)| start + self.offsets[total] + own(total)))
        };
        let totals = Vec::from_iter(self.points.iter().map(totals_of));
        let said = |rule: usize| match self.model.classes().len() {
            0 => Verdict::level(rule),
            classes => {
                let mut shares = vec![0.0; classes];
                self.card.probabilities(&totals[rule], &mut shares);
                verdict(shares)
            }
        };
        let rule = |(index, rule): (usize, &Rule)| Rule {
            when: rule
                .when
                .on_columns(&mut |column| place_of(&given.fields()[column], fields)),
            then: said(index),
            bits: rule.bits,
        };
        let rules = list.rules.iter().enumerate().map(rule).collect();
        let list = RuleList {
            rules,
            otherwise: said(list.rules.len()),
        };
        Ok(with_levels(self.model.clone(), &totals.concat())
            .with_parts(fields, Body::Formula(list))?)
    }
}

/// A `model` of amounts with a level for each of these `totals` of points.
fn with_levels(model: Model, totals: &[f64]) -> Model {
    let Some((effects, start)) = model.amounts().map(|own| (own.effects, own.levels[0])) else {
        return model;
    };
    let level = |total: &f64| match effects {
        Effects::Add => start + total,
        Effects::Multiply => start * total.exp(),
    };
    model.of_amounts(Amounts::new(effects, totals.iter().map(level).collect()))
}

/// The place of a `field` among the `fields`, which get it if they lack it.
pub(in crate::logic) fn place_of(field: &Field, fields: &mut Vec<Field>) -> usize {
    if !fields.contains(field) {
        fields.push(field.clone());
    }
    fields.iter().take_while(|&own| own != field).count()
}

/// What was `learned` from the columns of entries, as the `given` lines with their new points.
pub(super) fn refitted(given: &[Model], mut learned: Learned) -> Result<Learned, LearnError> {
    let mut fields = learned.model.fields().to_vec();
    fields.retain(|field| !field.name.starts_with(MARK));
    learned.model = match (Slopes::of(&learned), given) {
        (Some(slopes), [model]) if let Some(list) = model.rule_list() => {
            slopes.formula((model, list), &mut fields)?
        }
        (Some(slopes), _) => slopes.scorecard(given, &mut fields)?,
        // No entry moves the amount.
        (None, _) => learned
            .model
            .clone()
            .with_parts(&fields, learned.model.body().clone())?,
    };
    learned.left_out.retain(|out| !out.column.starts_with(MARK));
    (learned.path, learned.start) = (Vec::new(), None);
    Ok(learned)
}
