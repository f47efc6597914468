//! The one way from a [`Dataset`] to a model, and to all that is said about it.

use evidence_math::Risk;
use mdl_select::rules::Effort;

use super::cases::leaks;
use super::learner::Learner;
use crate::logic::data::units::repeats;
use crate::logic::learn::dataset::surveyed_rows;
use crate::logic::learn::search::{LearnError, Learned, Miss, Settings};
use crate::logic::trust::check::outside::Reaches;
use crate::logic::trust::{EntryRecord, Watcher};
use crate::logic::{Claims, Dataset, Distribution, Findings, Model, Split, Suspects, Validation};

/// Learns the shortest description of a dataset's labels.
///
/// ```
/// use domains::logic::learn::{Labels, Settings, learn};
/// use domains::logic::{Categories, Column, Dataset, Split, Table, Values};
///
/// let ages: Vec<f64> = (0..200).map(|row| f64::from(row * 7 % 60)).collect();
/// let fares = ages.iter().map(|&age| Some(if age > 17.0 { "full" } else { "half" }));
/// let labels = Labels::new("fare".into(), Categories::from_texts(fares))?;
/// let table = Table::new(200, vec![Column { name: "age".into(), values: Values::Numeric(ages) }])?;
/// let tickets = Dataset::new(table, labels)?;
///
/// let fit = learn(&tickets, &Settings::default())?;
/// assert_eq!(fit.model().conditions(), 1);
/// assert!(fit.validate(Split::default())?.reliability > 0.9);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// If all labels are the same, or a limit is passed. See [`LearnError`].
pub fn learn<'a>(dataset: &'a Dataset, settings: &Settings) -> Result<Fit<'a>, LearnError> {
    Fit::of(Learner::new(dataset, settings))
}

/// As [`learn`], with a `watcher` of this search and of those that the fit makes later.
///
/// # Errors
///
/// As [`learn`], or if the watcher stops it.
pub fn learn_watched<'a>(
    dataset: &'a Dataset,
    settings: &Settings,
    watcher: &'a Watcher<'a>,
) -> Result<Fit<'a>, LearnError> {
    Fit::of(Learner {
        watcher,
        ..Learner::new(dataset, settings)
    })
}

/// As [`learn_watched`], but briskly, for a model that more rows will soon replace.
pub(in crate::logic) fn learn_interim<'a>(
    dataset: &'a Dataset,
    settings: &Settings,
    watcher: &'a Watcher<'a>,
) -> Result<Fit<'a>, LearnError> {
    let mut learner = Learner::new(dataset, settings);
    (learner.watcher, learner.guidance.effort) = (watcher, Effort::Brisk);
    Fit::of(learner)
}

/// A model, with the dataset and the settings that it was learned from.
#[derive(Clone)]
pub struct Fit<'a> {
    learner: Learner<'a>,
    learned: Learned,
    risk: Risk,
    /// For amounts, the model's errors on a sample of its own rows.
    misses: Vec<Miss>,
}

impl<'a> Fit<'a> {
    fn of(learner: Learner<'a>) -> Result<Self, LearnError> {
        let (learner, mut learned) = learner.settle()?;
        let (dataset, mut misses) = (learner.dataset, Vec::new());
        let (rows, _) = surveyed_rows(dataset.labels());
        if let Some(pilot) = &learner.pilot {
            (learned.model, misses) = pilot.approach.widen(learned.model, dataset.data(), &rows)?;
        }
        learned = learner.with_offsets(learned, None)?;
        if learned.model.scorecard().is_some() {
            learned.model = learned.model.with_averages(&dataset.table().take(&rows))?;
        }
        let risk = Risk::default();
        let fit = Self {
            learned,
            learner,
            risk,
            misses,
        };
        Ok(fit.at_risk(risk))
    }

    /// The same fit, whose bounds are wrong with this `risk` and not with one in twenty.
    /// Of new amounts, that share is outside their low and high ends.
    pub fn at_risk(mut self, risk: Risk) -> Self {
        if let Some(pilot) = &self.learner.pilot {
            let stretch = pilot.errors.stretch(risk);
            (self.learned.model).set_margins(stretch.margins(pilot.approach.effects, &self.misses));
            let (dataset, model) = (self.learner.dataset, &mut self.learned.model);
            Reaches::of(model, dataset.table())
                .widen(model, dataset.units().survey().time_column());
        }
        Self { risk, ..self }
    }

    /// The description. It has no rules if nothing was informative.
    pub fn model(&self) -> &Model {
        &self.learned.model
    }

    /// The description, given up by the fit.
    pub fn into_model(self) -> Model {
        self.learned.model
    }

    /// How the model was chosen.
    pub fn learned(&self) -> &Learned {
        &self.learned
    }

    /// What it was learned from.
    pub fn dataset(&self) -> &'a Dataset {
        self.learner.dataset
    }

    /// What each rule of a formula claims, on the rows that chose it. The [findings](Self::findings)
    /// of a validation have closer bounds.
    ///
    /// # Errors
    ///
    /// As [`Dataset::claims`].
    pub fn claims(&self) -> Result<Claims, LearnError> {
        self.dataset().claims(self.model(), self.risk)
    }

    /// Learns again without some units at a time, and measures how their rows fare.
    ///
    /// # Errors
    ///
    /// If the watcher stops it.
    pub fn validate(&self, split: Split) -> Result<Validation, LearnError> {
        Validation::by_folds(&self.learner, self.model(), split, self.risk)
    }

    /// Measures how the rows of another dataset fare. Its classes are matched by their texts, and
    /// its rows are taken to be related as those are that were learned from.
    ///
    /// # Errors
    ///
    /// If it lacks a column that the model uses, has no labels, or is mostly rows that were learned from.
    pub fn test(&self, held_out: &Dataset) -> Result<Validation, LearnError> {
        if repeats(held_out.table(), self.dataset().table()) {
            return Err(LearnError::NotHeldOut);
        }
        let sum = |of: fn(&Miss) -> f64| self.misses.iter().map(of).sum::<f64>();
        let mean = (!self.misses.is_empty()).then(|| sum(|it| it.given) / sum(|it| it.exposure));
        let units = (self.dataset().units()).carried_to((held_out.table(), held_out.units()));
        Validation::by_test(self.model(), (held_out, &units), mean, self.risk)
    }

    /// Judges the label of each row.
    ///
    /// # Errors
    ///
    /// If the watcher stops it.
    pub fn suspects(&self) -> Result<Suspects, LearnError> {
        Suspects::find(&self.learner, self.model())
    }

    /// Everything that is said about the model, with a `validation` of it if there is one.
    ///
    /// # Errors
    ///
    /// As [`Fit::claims`].
    pub fn findings(&self, validation: Option<Validation>) -> Result<Findings, LearnError> {
        let (dataset, model) = (self.dataset(), self.model());
        let claims = dataset.tested_claims(model, validation.as_ref(), self.risk)?;
        let (learned, units) = (
            (&self.learned, &self.learner.settings),
            dataset.unit_summary(),
        );
        let findings = Findings::new(learned, units, claims, validation, self.risk);
        let event = (model.classes().iter()).position(|it| Some(it) == findings.event.as_ref());
        Ok(Findings {
            leaks: leaks(dataset.units().survey(), model),
            distributions: Distribution::all(model, dataset.table()),
            entries: EntryRecord::all(model, dataset, event.unwrap_or(0))?,
            ..findings
        })
    }
}
