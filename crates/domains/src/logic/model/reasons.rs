//! Why a row got its prediction, in terms that can go in a letter.
//!
//! On a scorecard, a reason is a column of the table. Its points are what the row got for that
//! column beyond what the average row gets. A line with a condition counts only where it holds, and
//! its points go to the columns that made it hold. For a formula, the reason is the deciding rule.

use std::collections::BTreeSet;
use std::iter::zip;
use std::ops::Range;

use super::bound::{BoundModel, PredictError};
use super::card::{Choice, Points, Term};
use super::description::{Body, Model};
use crate::logic::{Cell, Decimal, Formula, Table};

/// Something that speaks for a prediction.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Reason {
    /// The column, or the rule.
    pub reason: String,
    /// The row's points for the column, less those of the average row. With many classes they are
    /// the predicted class's, less the mean of the others'. For amounts they are an effect, as printed.
    pub points: Option<f64>,
    /// The row's cell in the column, unless it is empty.
    pub value: Option<String>,
}

/// What a model's reasons are made of.
#[derive(Clone, Debug)]
pub struct Reasons<'a> {
    model: &'a Model,
    /// The columns that can be reasons, or the texts of a formula's rules.
    pub(in crate::logic) names: Vec<String>,
    /// A model whose lines give the points beyond the average row's.
    excesses: Model,
    /// For each of those lines, the place of the name that it counts for, and with what share.
    owners: Vec<(usize, f64)>,
}

/// [`Reasons`] that have found their columns in a table.
#[derive(Debug)]
pub struct BoundReasons<'a> {
    reasons: &'a Reasons<'a>,
    table: &'a Table,
    said: BoundModel<'a>,
    excesses: BoundModel<'a>,
}

impl Model {
    /// What is needed to give the reasons of rows.
    pub fn reasons(&self) -> Reasons<'_> {
        let (mut names, mut owners, mut excesses) = (Vec::new(), Vec::new(), self.clone());
        if let Body::Scorecard(card) = &mut excesses.body {
            for (line, term) in std::mem::take(&mut card.terms).iter().enumerate() {
                let average = card.averages.get(line).into_iter().flatten();
                let less: Points = average.map(|&(total, points)| (total, -points)).collect();
                for (name, when, share) in self.causes(term) {
                    let place = names.iter().take_while(|own| *own != name).count();
                    names.extend((place == names.len()).then(|| name.to_owned()));
                    let (less, shape) =
                        (Term::fixed(when.clone(), less.clone()), term.shape.clone());
                    card.terms.extend([Term { when, shape }, less]);
                    owners.extend([(place, share); 2]);
                }
            }
        } else {
            names.extend((0..self.rules()).map(|rule| self.rule_text(rule)));
        }
        Reasons {
            model: self,
            names,
            excesses,
            owners,
        }
    }

    /// Each column that a line counts for, with the rows in which it does and its share there.
    fn causes(&self, term: &Term) -> Vec<(&str, Option<Formula>, f64)> {
        let name = |column: usize| self.fields[column].name.as_str();
        let names_in = |formula: &Formula| {
            let mut names = BTreeSet::new();
            formula.for_each_test(&mut |column, _| _ = names.insert(name(column)));
            names
        };
        let mut names = term.when.as_ref().map(names_in).unwrap_or_default();
        names.extend(term.shape.column().map(name));
        let share = 1.0 / names.len() as f64;
        let cause = |own| match &term.when {
            Some(Formula::Or(parts)) if term.shape.column().is_none() => {
                let parts = parts.iter().filter(|part| names_in(part).contains(own));
                (own, Some(Formula::Or(parts.cloned().collect())), 1.0)
            }
            when => (own, when.clone(), share),
        };
        names.into_iter().map(cause).collect()
    }

    /// The same model, which knows the mean points of each of its lines over the rows of a `table`.
    pub(in crate::logic) fn with_averages(mut self, table: &Table) -> Result<Self, PredictError> {
        let bound = self.bind(table)?;
        let mean = |points: &Vec<f64>| points.iter().sum::<f64>() / points.len().max(1) as f64;
        let of_line = |line: usize| -> Points {
            let points = bound.line_points(line, 0..table.rows());
            let means = points.iter().map(|it| self.output.rounded(mean(it)));
            means.enumerate().filter(|it| it.1 != 0.0).collect()
        };
        let averages = (0..self.shapes().count()).map(of_line).collect();
        if let Body::Scorecard(card) = &mut self.body {
            card.averages = averages;
        }
        Ok(self)
    }
}

impl Reasons<'_> {
    /// Points that differ by less than this are the same, so that every route ranks them alike.
    pub(in crate::logic) const TIE: f64 = 1e-7;

    /// Finds the model's columns in a table.
    ///
    /// # Errors
    ///
    /// As [`Model::bind`].
    pub fn bind<'a>(&'a self, table: &'a Table) -> Result<BoundReasons<'a>, PredictError> {
        Ok(BoundReasons {
            reasons: self,
            table,
            said: self.model.bind(table)?,
            excesses: self.excesses.bind(table)?,
        })
    }

    /// The lines that count for the name in one `place`, each with its share.
    pub(in crate::logic) fn lines(&self, place: usize) -> impl Iterator<Item = (&Term, f64)> {
        let terms = self.excesses.scorecard().map_or(&[][..], |it| &it.terms);
        let own = zip(terms, &self.owners).filter(move |(_, owner)| owner.0 == place);
        own.map(|(term, owner)| (term, owner.1))
    }
}

impl BoundReasons<'_> {
    /// For each of some `rows`, up to `count` reasons, the strongest first. Each speaks for the
    /// predicted class. For an amount, they are the largest effects in either direction.
    ///
    /// # Panics
    ///
    /// If the table lacks one of the rows.
    pub fn of(&self, rows: Range<usize>, count: usize) -> Vec<Vec<Reason>> {
        let Reasons { model, names, .. } = self.reasons;
        let mut cursor = self.said.cursor();
        let Some(card) = model.scorecard() else {
            let rule = |&rule: &usize| Reason {
                reason: names[rule].clone(),
                points: None,
                value: None,
            };
            let of_row = |row| cursor.predict(row).fired.first().map(rule);
            let first = |rule: Option<Reason>| rule.into_iter().take(count).collect();
            return rows.map(of_row).map(first).collect();
        };
        let classes = Vec::from_iter(rows.clone().map(|row| cursor.predict(row).class));
        let mut points = vec![vec![0.0; names.len()]; rows.len()];
        for (line, &(place, share)) in self.reasons.owners.iter().enumerate() {
            let totals = self.excesses.line_points(line, rows.clone());
            for (row, points) in points.iter_mut().enumerate() {
                points[place] += share * lead(&totals, row, classes[row]);
            }
        }
        let of_row = |((row, points), class): ((usize, Vec<f64>), usize)| {
            let strength = |&place: &usize| match card.choice {
                Choice::Cutoff { event, .. } if class != event => -points[place],
                Choice::Amount => points[place].abs(),
                _ => points[place],
            };
            let mut places =
                Vec::from_iter((0..names.len()).filter(|place| strength(place) > Reasons::TIE));
            places.sort_by_key(|place| -(strength(place) / Reasons::TIE).round() as i64);
            let reason = |place: usize| Reason {
                reason: names[place].clone(),
                points: Some(model.output.shown(points[place])),
                value: self.value(row, &names[place]),
            };
            places.into_iter().take(count).map(reason).collect()
        };
        rows.zip(points).zip(classes).map(of_row).collect()
    }

    fn value(&self, row: usize, name: &str) -> Option<String> {
        let column = self.table.position(name)?;
        match self.table.cell(row, column) {
            Cell::Missing => None,
            Cell::Text(text) => Some(text.into()),
            Cell::Number(number) => {
                let shown = self.table.meaning(column).reading().show(number);
                Some(shown.unwrap_or_else(|| Decimal(number).to_string()))
            }
        }
    }
}

/// A row's points for the only total, or else those for its `class` less the mean of the others.
fn lead(totals: &[Vec<f64>], row: usize, class: usize) -> f64 {
    let all: f64 = totals.iter().map(|total| total[row]).sum();
    let count = totals.len() as f64;
    match totals {
        [_] => all,
        _ => (count * totals[class][row] - all) / (count - 1.0),
    }
}
