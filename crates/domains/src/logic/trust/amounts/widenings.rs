//! Finding the rows whose errors are larger, or smaller, than their predictions suggest.
//!
//! The largest errors of a trial fit are taken as a class, and the ordinary search looks for rules
//! that mark them out. So a condition must pay for itself in Q, and errors of one size give none.
//! Of those rules and their single tests, each model takes the few that suit its own errors best.

use std::iter::zip;

use mdl_select::rules::{Effort, unobserved};

use super::margins::Scales;
use crate::logic::data::statistics::{quantile, sorted};
use crate::logic::learn::search::{
    Approach, Form, Guidance, Labels, LearnError, Miss, Settings, search_rows,
};
use crate::logic::model::{power_below, to_step};
use crate::logic::trust::tuning::{
    LARGE_ERRORS, LEAST_WIDENING, MARGIN_ROWS, MOST_WIDENINGS, WIDENING_PRICE, WIDENING_PRIOR_ROWS,
    WIDENING_ROUNDS,
};
use crate::logic::{Categories, Cell, Formula, Model, Table, Test, Widening};

/// A formula that may become a widening.
struct Condition {
    when: Formula,
    /// For each of the misses.
    holds: Vec<bool>,
    factor: f64,
}

impl Condition {
    /// The sum of the sizes of the errors, and their number, where it fails and where it holds. Each
    /// side is given a few rows more, whose errors are those of a factor of 1.
    fn sides(&self, scales: &Scales, misses: &[Miss]) -> [(f64, f64); 2] {
        let prior = WIDENING_PRIOR_ROWS;
        let mut sides = [(prior, prior), (prior / self.factor, prior)];
        for (miss, &holds) in misses.iter().zip(&self.holds) {
            let (sum, rows) = &mut sides[usize::from(holds)];
            (*sum, *rows) = (*sum + scales.standardised(miss).abs(), *rows + 1.0);
        }
        sides
    }

    /// The nats that a factor would save in describing the errors by Laplace's law, less its price.
    fn gain(&self, scales: &Scales, misses: &[Miss]) -> f64 {
        let [out, within] = self.sides(scales, misses);
        let nats = |(sum, rows): (f64, f64)| rows * (sum / rows).ln();
        let price = WIDENING_PRICE * self.when.conditions() as f64;
        nats((out.0 + within.0, out.1 + within.1)) - nats(out) - nats(within) - price
    }

    fn refit(&mut self, scales: &Scales, misses: &mut [Miss]) {
        let [out, within] = self.sides(scales, misses).map(|(sum, rows)| sum / rows);
        self.factor *= within / out;
        for (miss, _) in misses.iter_mut().zip(&self.holds).filter(|it| *it.1) {
            miss.widening *= within / out;
        }
    }
}

impl Approach {
    /// The conditions under which `model` errs differently on these `rows`, if any pay.
    pub(super) fn find_conditions(
        &self,
        model: &Model,
        (table, labels): (&Table, &Labels),
        rows: &[u32],
        guidance: &Guidance,
    ) -> Result<Option<Model>, LearnError> {
        let (real, misses) = self.real_misses(model, (table, labels), rows)?;
        if real.len() < 2 * MARGIN_ROWS {
            return Ok(None);
        }
        let scales = Scales::of(self.effects, &misses);
        let sizes = || misses.iter().map(|miss| scales.standardised(miss).abs());
        let large = quantile(&sorted(sizes()), 1.0 - LARGE_ERRORS);
        if sizes().all(|size| size <= large) {
            return Ok(None);
        }
        let mut codes = vec![Categories::MISSING; table.rows()];
        for (&row, size) in real.iter().zip(sizes()) {
            codes[row as usize] = u32::from(size > large);
        }
        let levels = vec!["usual".into(), "large".into()];
        let errors = Labels::with_classes(labels.target().into(), Categories { levels, codes })?;
        let settings = Settings {
            form: Form::Formula,
            ..Settings::default()
        };
        let guidance = Guidance {
            effort: Effort::Brisk,
            amounts: Self::default(),
            ..guidance.clone()
        };
        let asked = (&settings, &guidance);
        let found = search_rows((table, &errors), None, asked, &mut unobserved)?.model;
        let mut conditions = Vec::new();
        for rule in found.formulas().take(2 * MOST_WIDENINGS) {
            let tests = if let Formula::And(tests) = rule {
                &tests[..]
            } else {
                &[]
            };
            conditions.extend(tests.iter().take(MOST_WIDENINGS).chain([rule]));
        }
        let holder = Model::constant_amount(labels.target(), 0.0);
        Ok((found.rules() > 0).then(|| holder.widened(conditions.into_iter(), &found)))
    }

    /// The `model`, with a widening for each condition under which it errs differently on `rows`, and
    /// what it then says of those of them that have real amounts.
    pub(in crate::logic) fn widen(
        &self,
        model: Model,
        (table, labels): (&Table, &Labels),
        rows: &[u32],
    ) -> Result<(Model, Vec<Miss>), LearnError> {
        let (real, mut misses) = self.real_misses(&model, (table, labels), rows)?;
        let Some(conditions) = &self.conditions else {
            return Ok((model, misses));
        };
        let bound = conditions.bind(table)?;
        let candidate = |(index, widening): (usize, &Widening)| {
            let holds = (real.iter()).map(|&row| bound.is_widened(index, row as usize));
            // A condition names the fewer rows, so that the plain margins are those of most.
            let is_common = 2 * holds.clone().filter(|&holds| holds).count() > real.len();
            let holds = Vec::from_iter(holds.map(|holds| holds != is_common));
            let rows = zip(&real, &holds).filter_map(|(&row, holds)| holds.then_some(row as usize));
            let when = widening.when.with_nots_inside(is_common);
            Condition {
                when: the_other_text(&when, conditions, table, rows)
                    .unwrap_or_else(|| when.plain(&conditions.with_empty)),
                holds,
                factor: 1.0,
            }
        };
        let mut open = Vec::from_iter(conditions.widenings().iter().enumerate().map(candidate));
        let mut chosen = Vec::new();
        while chosen.len() < MOST_WIDENINGS && !misses.is_empty() {
            let scales = Scales::of(self.effects, &misses);
            let gains = open.iter().map(|it| it.gain(&scales, &misses)).enumerate();
            let paying = gains.filter(|&(_, gain)| gain > 0.0);
            let Some((best, _)) = paying.max_by(|a, b| a.1.total_cmp(&b.1)) else {
                break;
            };
            chosen.push(open.remove(best));
            // Bands and factors are fitted in turn, so that neither counts what the others explain.
            for _ in 0..WIDENING_ROUNDS {
                let scales = Scales::of(self.effects, &misses);
                (chosen.iter_mut()).for_each(|it| it.refit(&scales, &mut misses));
            }
        }
        chosen.retain(|it| it.factor.max(it.factor.recip()) >= LEAST_WIDENING);
        let mut model = model.widened(chosen.iter().map(|it| &it.when), conditions);
        let added = model.widenings_mut().iter_mut().rev();
        for (widening, Condition { factor, .. }) in added.zip(chosen.into_iter().rev()) {
            widening.factor = to_step(factor, power_below(factor / 10.0));
        }
        let misses = Miss::all(&model, (table, labels), &real)?;
        Ok((model, misses))
    }
}

/// `courier = yes` for `courier != no`, if all the `rows` for which that holds have one text.
fn the_other_text(
    when: &Formula,
    model: &Model,
    table: &Table,
    mut rows: impl Iterator<Item = usize>,
) -> Option<Formula> {
    let (column, Test::In(_), true) = when.as_test()? else {
        return None;
    };
    let values = table.read(&model.fields()[column]).ok()?;
    let first @ Cell::Text(text) = values.cell(rows.next()?) else {
        return None;
    };
    let test = Formula::is(column, Test::In(vec![text.into()]));
    rows.all(|row| values.cell(row) == first).then_some(test)
}
