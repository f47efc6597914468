//! The steps of a fit that need some rows in one place. One worker takes them, on a sample.

use evidence_math::Risk;
use serde::{Deserialize, Serialize};

use crate::logic::check::Promise;
use crate::logic::data::units::{Hints, Sampling, Survey, UnitSummary};
use crate::logic::learn::dataset::survey;
use crate::logic::learn::offsets;
use crate::logic::learn::search::{Guidance, Labels, LearnError, Learned, Settings};
use crate::logic::learn::trend::{History, Timing};
use crate::logic::trust::amounts::{Pilot, Stretch};
use crate::logic::trust::cases::leaks;
use crate::logic::trust::claims::{Counts, Spreads};
use crate::logic::trust::learner::Learner;
use crate::logic::{Claims, Dataset, Findings, Split, Table, Validation};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Step {
    Prepare(Hints, Settings, Risk),
    /// Carries what was learned on beyond the latest row.
    Forecast(Timing, Learned),
    /// Gives a model of amounts its margins.
    Margins(Prepared, Learned),
    /// Gives a scorecard the mean points of its lines.
    Average(Learned),
    /// Says how far it can be trusted, by its counts on all rows and by folds of the sample.
    Assess(Prepared, Learned, Counts, Option<Split>),
}

/// All that is settled before the search.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Prepared {
    survey: Survey,
    units: UnitSummary,
    risk: Risk,
    pub settings: Settings,
    pub guidance: Guidance,
    pub timing: Option<Timing>,
    /// For amounts, by how much the errors of unseen rows exceed a fit's own.
    stretch: Option<Stretch>,
}

impl Step {
    /// The share of so many labelled `rows` that it needs.
    pub fn sampling(&self, rows: u64) -> Sampling {
        match self {
            Self::Assess(.., Some(_)) => Sampling::for_folds(rows),
            _ => Sampling::of(rows),
        }
    }
}

impl Prepared {
    pub fn new(
        (table, labels): (Table, Labels),
        (sampling, share): (Sampling, f64),
        hints: &Hints,
        settings: &Settings,
        risk: Risk,
    ) -> Result<Self, LearnError> {
        let survey = survey(&table, &labels, sampling, hints)?;
        let sample = Dataset::surveyed(table, labels, survey.clone());
        let (mut settings, mut guidance) = (settings.clone(), survey.guidance.clone());
        offsets::prepare(&mut settings, &mut guidance);
        let mut stretch = None;
        if sample.labels().amounts().is_some() {
            let pilot = Pilot::run(&Learner::new(&sample, &settings), &sample, share)?;
            stretch = Some(pilot.errors.stretch(risk));
            (guidance.amounts, guidance.start) = (pilot.approach, pilot.start);
        }
        let history = History::of((sample.table(), sample.labels()), None, &guidance);
        let count = sample.unit_summary().count;
        Ok(Self {
            units: survey.summary(count.filter(|_| sampling == Sampling::ALL)),
            timing: history.map(|history| history.timing((&settings, &guidance))),
            survey,
            risk,
            settings,
            guidance,
            stretch,
        })
    }

    pub fn with_margins(
        &self,
        sample: (&Table, &Labels),
        mut learned: Learned,
    ) -> Result<Learned, LearnError> {
        if let Some(stretch) = &self.stretch {
            let approach = &self.guidance.amounts;
            let (mut model, misses) =
                approach.widen(learned.model, sample, &sample.1.trial_rows())?;
            model.set_margins(stretch.margins(approach.effects, &misses));
            learned.model = model;
        }
        Ok(learned)
    }

    /// The fits of the folds learn from fewer rows than the model did, so their figures err low.
    pub fn assess(
        &self,
        (table, mut labels): (Table, Labels),
        (sampling, share): (Sampling, f64),
        (learned, counts): (&Learned, &Counts),
        split: Option<Split>,
    ) -> Result<(Findings, Promise), LearnError> {
        let model = &learned.model;
        if labels.amounts().is_none() {
            labels = labels.among(model.classes());
        }
        let sample = Dataset::surveyed(table, labels, self.survey.clone());
        let mut learner = Learner::new(&sample, &self.settings);
        learner.guidance.amounts = self.guidance.amounts.clone();
        learner.guidance.thin(share);
        let validate = |split| Validation::by_folds(&learner, model, split, self.risk);
        let validation = split.map(validate).transpose()?;
        let spreads = Spreads::of(model, &sample, sampling)?;
        let claims = Claims::new(model, (counts, &spreads), validation.as_ref(), self.risk);
        let (learned, units) = ((learned, &self.settings), self.units.clone());
        let findings = Findings {
            leaks: leaks(&self.survey, model),
            ..Findings::new(learned, units, claims, validation, self.risk)
        };
        let promise = Promise::of(&findings).about(model, sample.table());
        Ok((findings, promise))
    }
}
