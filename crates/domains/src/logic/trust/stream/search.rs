//! The table learner, put to a copy of the kept rows.

use std::ops::ControlFlow;

use evidence_math::Risk;

use super::description::Rules;
use super::past::{self, Past};
use super::settings::Settings;
use super::tuning::{MOST_GRADES, STAND_IN_ROWS, STAND_IN_ROWS_A_CLASS};
use super::window::Window;
use crate::logic::data::units::Survey;
use crate::logic::learn::search::{self, amounts_tuning::FEW_NUMBERS};
use crate::logic::trust::fit::learn_interim;
use crate::logic::{Claims, Dataset, Field, Model};

/// A search for better rules. It has its own copy of the rows, so the stream can be saved, or given
/// up, while it runs.
pub struct Search {
    pub(super) window: Window,
    pub(super) settings: Settings,
    /// The latest rows that are also described by themselves, if any are.
    pub(super) part: Option<usize>,
}

/// What a [`Search`] found, for [`Stream::adopt`](super::Stream::adopt).
#[derive(Default)]
pub struct Found {
    /// The rules that read only a row's own cells.
    pub(super) plain: Option<Rules>,
    /// Those that also read the row before, if that paid.
    pub(super) with_past: Option<Rules>,
    pub(super) of_part: Option<Rules>,
}

impl Search {
    /// Searches for as long as `flow` says to go on, and gives nothing if it was stopped.
    pub fn run(self, flow: &(dyn Fn() -> ControlFlow<()> + Sync)) -> Option<Found> {
        let (window, mut found) = (&self.window, Found::default());
        let with_past = |latest| self.describe(latest, Past::offered(window, latest), flow);
        found.plain = with_past(window.len());
        found.with_past = found.plain.take_if(|rules| !rules.past.is_empty());
        if found.with_past.is_some() {
            let enough = STAND_IN_ROWS.max(STAND_IN_ROWS_A_CLASS * window.classes.list.len());
            found.plain = self.describe(enough, Vec::new(), flow);
        }
        if let Some(part) = self.part {
            let only_from = window.place_of(part);
            found.of_part = with_past(part).map(|rules| Rules { only_from, ..rules });
        }
        flow().continue_value().map(|()| found)
    }

    /// The shortest description of the `latest` rows, unless no rule pays for itself.
    fn describe(
        &self,
        latest: usize,
        mut past: Vec<Past>,
        flow: &(dyn Fn() -> ControlFlow<()> + Sync),
    ) -> Option<Rules> {
        let own = self.window.fields.len();
        let (table, labels) = past::table(&self.window, latest, own, &past);
        let settings = search::Settings {
            form: self.settings.form,
            max_conditions: self.settings.max_conditions,
            ..search::Settings::default()
        };
        // The race judges the rules on later rows, so the search may take every row at face value.
        let rows = Dataset::surveyed(table, labels, Survey::default());
        // It fails if there is one class so far, or there are too few rows for so many.
        let mut model = (learn_interim(&rows, &settings, &|_| flow()).ok()?).into_model();
        if model.used_columns().iter().all(|&column| column < own) {
            model.fields.truncate(own);
            model.with_empty.retain(|&column| column < own);
        }
        // The window's table holds the parts of a date as columns of their own.
        for (field, kept) in model.fields.iter_mut().zip(&self.window.fields) {
            if kept.reading.function().is_some() {
                *field = kept.clone();
            }
        }
        past.truncate(model.fields.len() - own);
        (model.rules() > 0).then(|| Rules::new(model.into(), past))
    }
}

/// What each of the `rules` claims on the kept rows, where a run of rows counts as one trial.
pub(super) fn claims(rules: &Rules, window: &Window, risk: Risk) -> Option<Claims> {
    let (table, labels) = past::table(window, window.len(), rules.own(), &rules.past);
    let mut model = Model::clone(&rules.model);
    for field in &mut model.fields {
        if field.reading.function().is_some() {
            *field = Field::new(field.label(), field.kind);
        }
    }
    let rows = Dataset::in_order(table, labels).ok()?;
    rows.claims(&model, risk).ok()
}

/// Whether these `classes`, which so many `rows` have, look like measurements.
pub(super) fn are_amounts(classes: &[String], rows: u64) -> bool {
    let numbers: Option<Vec<f64>> = classes.iter().map(|class| class.parse().ok()).collect();
    // A stream cannot turn to amounts, so it goes on with a few grades that keep coming back.
    let are_grades = classes.len() <= MOST_GRADES && rows >= 2 * classes.len() as u64;
    let are_measured = |numbers: Vec<f64>| {
        rows < 3 * numbers.len() as u64 && numbers.len() > MOST_GRADES
            || numbers.len() > FEW_NUMBERS && numbers.iter().any(|number| number.fract() != 0.0)
    };
    !are_grades && numbers.is_some_and(are_measured)
}
