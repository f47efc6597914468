//! The steps of a fit that need some rows in one place. One worker takes them, on a sample.

use evidence_math::Risk;
use serde::{Deserialize, Serialize};

use crate::logic::check::Promise;
use crate::logic::data::dataset::survey;
use crate::logic::data::units::{Hints, Sampling, Survey, UnitSummary};
use crate::logic::learn::offsets;
use crate::logic::learn::search::{Guidance, Labels, LearnError, Learned, Settings};
use crate::logic::learn::trend::{History, Timing};
use crate::logic::trust::{Counts, Learner, Pilot, Spreads, Stretch, leaks};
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

/// What a step gives.
pub(super) enum Taken {
    Prepared(Box<Prepared>),
    Finished(Box<Learned>),
    Assessed(Box<(Findings, Promise)>),
}

impl Step {
    /// The share of so many labelled `rows` that it needs.
    pub fn sampling(&self, rows: u64) -> Sampling {
        match self {
            Self::Assess(.., Some(_)) => Sampling::for_folds(rows),
            _ => Sampling::of(rows),
        }
    }

    /// Takes the step on a `sample` of so many labelled `rows`.
    pub fn take(&self, sample: (Table, Labels), rows: u64) -> Result<Taken, LearnError> {
        let share = sample.0.rows() as f64 / rows as f64;
        let sampled = (self.sampling(rows), share);
        Ok(match self {
            Self::Prepare(hints, settings, risk) => {
                Taken::Prepared(Prepared::new(sample, sampled, hints, settings, *risk)?.into())
            }
            Self::Forecast(timing, learned) => {
                let history = History::of((&sample.0, &sample.1), None, &timing.guidance);
                Taken::Finished(
                    history
                        .ok_or_else(LearnError::mismatch)?
                        .finish(timing, learned.clone())?
                        .into(),
                )
            }
            Self::Margins(prepared, learned) => Taken::Finished(
                prepared
                    .with_margins((&sample.0, &sample.1), learned.clone())?
                    .into(),
            ),
            Self::Average(learned) => {
                let model = learned.model.clone().with_averages(&sample.0)?;
                Taken::Finished(
                    Learned {
                        model,
                        ..learned.clone()
                    }
                    .into(),
                )
            }
            Self::Assess(prepared, learned, counts, split) => Taken::Assessed(
                prepared
                    .assess(sample, sampled, (learned, counts), *split)?
                    .into(),
            ),
        })
    }
}

impl Prepared {
    fn new(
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

    fn with_margins(
        &self,
        sample: (&Table, &Labels),
        mut learned: Learned,
    ) -> Result<Learned, LearnError> {
        if let Some(stretch) = &self.stretch {
            let approach = &self.guidance.amounts;
            let rows = Vec::from_iter(sample.1.trials().map(|row| row as u32));
            learned.model = approach.widen(learned.model, sample, &rows)?;
            let misses = approach.real_misses(&learned.model, sample, sample.1.trials())?;
            (learned.model).set_margins(stretch.margins(approach.effects, &misses));
        }
        Ok(learned)
    }

    /// The fits of the folds learn from fewer rows than the model did, so their figures err low.
    fn assess(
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
        let at = |risk| match model.amounts() {
            None => Ok::<_, LearnError>(Claims::new(model, counts, &spreads, risk)),
            Some(_) => Ok(Claims::default()),
        };
        let claims = Claims::tested(at, validation.as_ref(), self.risk)?;
        let (learned, units) = ((learned, &self.settings), self.units.clone());
        let findings = Findings {
            leaks: leaks(&self.survey, model),
            ..Findings::new(learned, units, claims, validation, self.risk)
        };
        let promise = Promise::of(&findings).about(model, sample.table());
        Ok((findings, promise))
    }
}
