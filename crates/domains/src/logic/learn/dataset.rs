//! A table with its target, and with the unit that each row belongs to.

use mdl_select::rules::unobserved;

use crate::logic::data::segments::Numbering;
use crate::logic::data::statistics::sorted;
use crate::logic::data::units::{HintError, Hints, Sampling, Signal, Survey, UnitSummary, Units};
use crate::logic::learn::search::{Guidance, Labels, LearnError, Miss, Settings, search_rows};
use crate::logic::{Column, Meaning, Model, Observation, Table, Values};

/// All that is learned from: a table, its labels and their weights, and its units.
///
/// Rows that err together, such as the visits of one patient, are found when it is made. Every
/// fold, bound and description length then counts them as one.
#[derive(Clone, Debug, PartialEq)]
pub struct Dataset {
    table: Table,
    labels: Labels,
    units: Units,
    /// The segments that figures are given by, and that of each row.
    segments: Option<(Numbering, Vec<usize>)>,
}

impl Dataset {
    /// The `labels` of a `table`'s rows.
    ///
    /// # Errors
    ///
    /// If there is not one label for each row.
    pub fn new(table: Table, labels: Labels) -> Result<Self, LearnError> {
        Self::with_hints(table, labels, &Hints::default())
    }

    /// As [`Dataset::new`], with what is known about how the rows are related.
    ///
    /// # Errors
    ///
    /// As [`Dataset::new`], or if the hints do not fit the table.
    pub fn with_hints(table: Table, labels: Labels, hints: &Hints) -> Result<Self, LearnError> {
        let (table, labels) = hints.observation.prepare(table, labels)?;
        let (rows, sampling) = surveyed_rows(&labels);
        let survey = survey(&table.take(&rows), &labels.take(&rows), sampling, hints)?;
        let mut dataset = Self::surveyed(table, labels, survey);
        if let Some(by) = (hints.by.as_deref()).and_then(|by| dataset.table.position(by)) {
            let Column { name, values } = &dataset.table.columns()[by];
            let mut numbering = Numbering::new(name);
            let places = numbering.places(values)?;
            dataset.segments = Some((numbering, places));
        }
        Ok(dataset)
    }

    /// As [`Dataset::with_hints`], with the key of each row given beside the table.
    ///
    /// # Errors
    ///
    /// As [`Dataset::with_hints`], or if there is not one key for each row, or the hints name another.
    pub fn with_groups(
        mut table: Table,
        labels: Labels,
        hints: &Hints,
        keys: Values,
    ) -> Result<Self, LearnError> {
        let (rows, given, what) = (table.rows(), keys.rows(), "groups");
        let mut name = String::from(what);
        while table.position(&name).is_some() {
            name.push('_');
        }
        if hints.group.is_some() {
            return Err(HintError::TwoGroupings.into());
        }
        let hints = Hints {
            group: Some(name.clone()),
            ..hints.clone()
        };
        (table.push(Column { name, values: keys }, Meaning::Plain))
            .map_err(|_| LearnError::Length { rows, given, what })?;
        let mut dataset = Self::with_hints(table, labels, &hints)?;
        dataset.table.remove(dataset.table.columns().len() - 1);
        Ok(dataset)
    }

    /// As [`Dataset::new`], for rows that are known to be in the order of time, as a stream's are.
    ///
    /// # Errors
    ///
    /// As [`Dataset::new`].
    pub fn in_order(table: Table, labels: Labels) -> Result<Self, LearnError> {
        labels.check_length(table.rows())?;
        let survey = Survey::in_order(&table, &labels.column());
        Ok(Self::surveyed(table, labels, survey))
    }

    pub(in crate::logic) fn surveyed(table: Table, labels: Labels, survey: Survey) -> Self {
        Self {
            units: Units::new(survey, &table),
            segments: None,
            table,
            labels,
        }
    }

    /// The rows that a survey takes, and their share of all that have labels.
    pub(in crate::logic) fn sample(&self) -> (Self, f64) {
        let labelled = self.labels.trials().count();
        let (rows, _) = surveyed_rows(&self.labels);
        let sample = Self {
            table: self.table.take(&rows),
            labels: self.labels.take(&rows),
            units: self.units.take(&rows),
            segments: None,
        };
        (sample, rows.len() as f64 / labelled as f64)
    }

    /// The columns other than the target.
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// The target, and the weights of the rows.
    pub fn labels(&self) -> &Labels {
        &self.labels
    }

    /// The table and its labels.
    pub(in crate::logic) fn data(&self) -> (&Table, &Labels) {
        (&self.table, &self.labels)
    }

    /// How the rows were observed.
    pub fn observation(&self) -> &Observation {
        &self.units.survey().guidance.amounts.observation
    }

    /// The unit of each row.
    pub fn units(&self) -> &Units {
        &self.units
    }

    pub(in crate::logic) fn segments(&self) -> Option<&(Numbering, Vec<usize>)> {
        self.segments.as_ref()
    }

    /// How the rows are related.
    pub fn unit_summary(&self) -> UnitSummary {
        let count = self.units.count(self.labels.trials());
        self.units.survey().summary(Some(count))
    }
}

/// The labelled rows that `sampling` takes, after so many `earlier` ones in other partitions.
pub(in crate::logic) fn sampled(labels: &Labels, sampling: Sampling, earlier: u64) -> Vec<u32> {
    let places = labels.trials().zip(earlier..);
    let taken = places.filter(|&(_, place)| sampling.takes(place));
    taken.map(|(row, _)| row as u32).collect()
}

/// The labelled rows that a survey of one table takes, and how they were picked.
pub(in crate::logic) fn surveyed_rows(labels: &Labels) -> (Vec<u32>, Sampling) {
    let sampling = Sampling::of(labels.trials().count() as u64);
    (sampled(labels, sampling, 0), sampling)
}

/// How the rows are related of which these are a sample.
pub(in crate::logic) fn survey(
    sample: &Table,
    labels: &Labels,
    sampling: Sampling,
    hints: &Hints,
) -> Result<Survey, LearnError> {
    let pilot = |guidance: &Guidance| {
        let asked = (&Settings::default(), guidance);
        let learned = search_rows((sample, labels), None, asked, &mut unobserved).ok()?;
        residuals(&learned.model, sample, labels)
    };
    let mut hints = hints.clone();
    hints.ignore.extend(hints.observation.columns().cloned());
    // The cases of one row look like copies, and are not.
    hints.independent |=
        hints.observation.counts.is_some() && hints.group.is_none() && hints.time.is_none();
    let mut survey = Survey::of((sample, &labels.column()), sampling, &hints, pilot)?;
    survey.guidance.amounts.observation = hints.observation;
    Ok(survey)
}

/// How each row's label differs from what `model` expects.
fn residuals(model: &Model, table: &Table, labels: &Labels) -> Option<Signal> {
    if model.amounts().is_some() {
        // Ranks keep a few wild amounts from deciding how alike rows are.
        let misses = Miss::all(model, (table, labels), &labels.trial_rows()).ok()?;
        let order = sorted(misses.iter().map(|miss| miss.error()));
        let rank = |miss: &Miss| {
            order.partition_point(|&error| error < miss.error()) as f32 / order.len() as f32
        };
        return Some(Signal::new(vec![misses.iter().map(rank).collect()]));
    }
    let bound = model.bind(table).ok()?;
    let mut cursor = bound.cursor();
    let expected = |row, shares: &mut [f32]| {
        let said = shares.iter_mut().zip(&cursor.predict(row).probabilities);
        said.for_each(|(share, &probability)| *share = probability as f32);
    };
    let classes = labels.classes().len();
    Some(Signal::of_surprises(classes, labels.codes(), expected))
}
