//! Conditions under which an amount lies further from its prediction than others do, or nearer.

use super::amounts::Widening;
use super::description::Model;
use super::target::Target;
use crate::logic::{Field, Formula, Reading};

impl Model {
    /// The widenings of its margins. Only a model of amounts has any.
    pub fn widenings(&self) -> &[Widening] {
        self.amounts().map_or(&[], |amounts| &amounts.widenings)
    }

    pub(in crate::logic) fn widenings_mut(&mut self) -> &mut [Widening] {
        match &mut self.output {
            Target::Amounts(amounts) => &mut amounts.widenings,
            _ => &mut [],
        }
    }

    /// The formulas of its rules and of its widenings.
    pub(in crate::logic) fn all_formulas(&self) -> impl Iterator<Item = &Formula> {
        let widenings = self.widenings().iter();
        self.formulas().chain(widenings.map(|it| &it.when))
    }

    /// The model with a widening by 1 for each of the `conditions`, which read the fields of `other`.
    pub(in crate::logic) fn widened<'a>(
        mut self,
        conditions: impl Iterator<Item = &'a Formula>,
        other: &Self,
    ) -> Self {
        for condition in conditions {
            let mut when = condition.clone();
            let used = self.used_columns();
            renumber(&mut when, &mut |column| self.adopt(other, column, &used));
            if let Target::Amounts(amounts) = &mut self.output {
                amounts.widenings.push(Widening::new(when, 1.0));
            }
        }
        self
    }

    /// Its own place for a `column` of `other`. A column that is `used` already is read as it was.
    fn adopt(&mut self, other: &Self, column: usize, used: &[usize]) -> usize {
        let field = &other.fields[column];
        let is_alike = |own: &Field| {
            let are_words = [own, field].map(|it| it.reading == Reading::Words);
            own.kind == field.kind && own.label() == field.label() && are_words[0] == are_words[1]
        };
        let known = (used
            .iter()
            .copied()
            .find(|&own| is_alike(&self.fields[own])))
        .or_else(|| self.fields.iter().position(|own| own == field));
        known.unwrap_or_else(|| {
            let has_empty = other.with_empty.contains(&column);
            self.with_empty
                .extend(has_empty.then_some(self.fields.len()));
            self.fields.push(field.clone());
            self.fields.len() - 1
        })
    }
}

fn renumber(formula: &mut Formula, place: &mut impl FnMut(usize) -> usize) {
    match formula {
        Formula::Is { column, .. } => *column = place(*column),
        Formula::Not(part) => renumber(part, place),
        Formula::And(parts) | Formula::Or(parts) => {
            parts.iter_mut().for_each(|part| renumber(part, place));
        }
    }
}
