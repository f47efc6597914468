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

    /// The model with a widening by 1 for each of the `conditions`, which read the fields of `other`.
    pub(in crate::logic) fn widened<'a>(
        mut self,
        conditions: impl Iterator<Item = &'a Formula>,
        other: &Self,
    ) -> Self {
        for condition in conditions {
            let used = self.used_columns();
            let when = condition.on_columns(&mut |column| self.adopt(other, column, &used));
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
        let alike = used.iter().find(|&&own| is_alike(&self.fields[own]));
        let known = (alike.copied()).or_else(|| self.fields.iter().position(|own| own == field));
        known.unwrap_or_else(|| {
            let (place, has_empty) = (self.fields.len(), other.with_empty.contains(&column));
            self.with_empty.extend(has_empty.then_some(place));
            self.fields.push(field.clone());
            place
        })
    }
}
