//! All that a stream knows, and which of its descriptions speaks for it.

use std::collections::BTreeSet;
use std::sync::Arc;

use evidence_math::Risk;
use learner_schema::{Candidate, Entry, Id, Preference, Race};
use serde::Serialize;

use super::blanks::Blanks;
use super::description::{Description, Predictor, Rules};
use super::history::{Event, History};
use super::proposer::Proposer;
use super::row::Row;
use super::search::are_amounts;
use super::settings::{Settings, StreamError};
use super::track::Track;
use super::tuning::{BASELINE_SHARE, CAPACITY, SUCCESSION_RISK};
use super::waiting::Waiting;
use super::window::Window;
use crate::logic::{Cell, Field, Kind, Model};

/// Predicts each row of a stream, and learns from it, in bounded memory.
///
/// Saved through serde in a format that keeps every bit of an `f64`, it resumes exactly.
///
/// ```
/// use domains::logic::stream::{Settings, Stream};
/// use domains::logic::{Cell, Field, Kind};
///
/// let age = Field::new("age", Kind::Numeric);
/// let mut stream = Stream::new("fare", [age], Settings::default())?;
/// for row in 0..2000 {
///     let (age, adult) = (f64::from(row * 7 % 60), if row < 1000 { 18.0 } else { 26.0 });
///     stream.learn_one(&[Cell::Number(age)], if age < adult { "half" } else { "full" })?;
/// }
/// assert_eq!(stream.history().change_count, 1);
/// assert_eq!(stream.predict_one(&[Cell::Number(21.0)]), Some("half"));
/// # Ok::<(), domains::logic::stream::StreamError>(())
/// ```
#[derive(Clone, Debug, Serialize)]
pub struct Stream {
    pub(super) settings: Settings,
    pub(super) race: Race<Proposer>,
    pub(super) history: History,
    /// How the promises made of the leaders have fared.
    pub(super) track: Track,
    /// The same for the descriptions that predict a table by themselves.
    pub(super) table_track: Track,
    /// The description that was endorsed at the latest look.
    pub(super) endorsed: Option<Id>,
    pub(super) waiting: Waiting,
    pub(super) blanks: Blanks,
    /// The row that is being learned from, and what has happened since its label came.
    #[serde(skip)]
    pub(super) row: Row,
    #[serde(skip)]
    pub(super) events: Vec<Event>,
}

impl Stream {
    /// A learner of the column `target` from these `fields`. More can be added later.
    pub fn new(
        target: impl Into<String>,
        fields: impl IntoIterator<Item = Field>,
        settings: Settings,
    ) -> Result<Self, StreamError> {
        if (settings.min_accuracy).is_some_and(|accuracy| !(0.0 < accuracy && accuracy < 1.0)) {
            let why = "the minimum accuracy must be above 0 and below 1";
            return Err(StreamError::Settings(why.into()));
        }
        let rules = learner_schema::Rules {
            risk: settings.risk,
            preference: Preference::Nimble {
                risk: Risk::new(SUCCESSION_RISK).expect("it is in range"),
            },
            capacity: CAPACITY,
            detect_change: true,
            ..learner_schema::Rules::default()
        };
        let race = Race::new(Proposer::new(target.into()), rules)
            .map_err(|error| StreamError::Settings(error.to_string()))?;
        let mut stream = Self {
            settings,
            race,
            history: History::default(),
            track: Track::default(),
            table_track: Track::default(),
            endorsed: None,
            waiting: Waiting::default(),
            blanks: Blanks::default(),
            row: Row::default(),
            events: Vec::new(),
        };
        stream.admit_baselines();
        for field in fields {
            stream.add_field(field)?;
        }
        Ok(stream)
    }

    /// Adds a column, which was empty in all rows so far, and gives its place in a row.
    pub fn add_field(&mut self, field: Field) -> Result<usize, StreamError> {
        let mut labels = self.fields().iter().map(Field::label);
        if labels.any(|known| known == field.label()) {
            return Err(StreamError::SameName(field.name));
        }
        self.race.family_mut().window.add_field(field);
        Ok(self.fields().len() - 1)
    }

    /// The best rules that read only a row's own cells, and so can predict any table, once a row has
    /// had a label. Those that predict the stream may read the row before as well.
    pub fn model(&self) -> Option<Arc<Model>> {
        self.for_tables().hypothesis().model(self.window())
    }

    /// The rules that predict the next row, unless its label is expected to repeat the latest.
    pub fn rules(&self) -> Option<Arc<Model>> {
        self.predictor().hypothesis().model(self.window())
    }

    /// Whatever predicts the next row, as [sentences](Model::sentences).
    pub fn sentences(&self) -> Vec<String> {
        self.predictor().hypothesis().sentences(self.window())
    }

    /// The names of the columns that the [rules](Self::rules) or the [model](Self::model) read.
    pub fn used_columns(&self) -> Vec<String> {
        let both = [self.predictor(), self.for_tables()].map(Entry::hypothesis);
        let rules = both.into_iter().filter_map(Description::rules);
        let used: BTreeSet<usize> = rules.flat_map(Rules::used_columns).collect();
        let name = |column: usize| self.fields()[column].name.clone();
        used.into_iter().map(name).collect()
    }

    /// Refuses the labels so far if they look like measurements.
    pub fn check_labels(&self) -> Result<(), StreamError> {
        match are_amounts(self.classes(), self.labelled_rows()) {
            true => Err(StreamError::Amounts(self.target().into())),
            false => Ok(()),
        }
    }

    /// The name of the predicted column.
    pub fn target(&self) -> &str {
        &self.window().target
    }

    /// The different texts that a field has in the rows that are kept.
    pub fn texts(&self, field: usize) -> &[String] {
        self.window().texts(field)
    }

    /// The columns of a row.
    pub fn fields(&self) -> &[Field] {
        &self.window().fields
    }

    /// The classes, in the order in which they came.
    pub fn classes(&self) -> &[String] {
        &self.window().classes.list
    }

    /// The rows so far, with a label or without.
    pub fn rows(&self) -> u64 {
        self.race.family().rows
    }

    /// Those that had a label.
    pub fn labelled_rows(&self) -> u64 {
        self.race.field().examples()
    }

    /// What has happened.
    pub fn history(&self) -> &History {
        &self.history
    }

    /// Its settings.
    pub fn settings(&self) -> Settings {
        self.settings
    }

    pub(super) fn window(&self) -> &Window {
        &self.race.family().window
    }

    /// The kept row whose label a prediction of the next row may read.
    pub(super) fn before_next(&self) -> Option<usize> {
        self.window().find(self.known_at(self.rows() + 1)?)
    }

    /// The latest row with a label, unless it is further back from the row at this `place` than
    /// labels usually are. The records of the descriptions would not hold for such a row.
    pub(super) fn known_at(&self, place: u64) -> Option<u64> {
        let latest = self.window().place_of(1)?;
        (place.saturating_sub(latest) <= self.waiting.reach()).then_some(latest)
    }

    pub(super) fn admit_baselines(&mut self) {
        for baseline in [Description::Commonest, Description::NoChange] {
            if self.baseline(baseline.kind()).is_none() {
                (self.race).admit(Candidate::with_share(baseline, BASELINE_SHARE));
            }
        }
    }

    pub(super) fn leader(&self) -> &Entry<Description> {
        self.race.preferred().expect("the baselines never leave")
    }

    /// The leader, or its stand-in if it reads the row before.
    pub(super) fn for_tables(&self) -> &Entry<Description> {
        let stand_in = self.race.family().stand_in;
        Some(self.leader())
            .filter(|leader| !leader.hypothesis().reads_past())
            .or_else(|| self.race.field().get(stand_in?))
            .or_else(|| self.baseline(Predictor::Commonest))
            .expect("the baselines never leave")
    }

    /// What predicts the next row.
    pub(super) fn predictor(&self) -> &Entry<Description> {
        self.predictor_after(self.before_next())
    }

    /// What predicts a row that may read the kept row `before`, if there is one.
    pub(super) fn predictor_after(&self, before: Option<usize>) -> &Entry<Description> {
        before.map_or_else(|| self.for_tables(), |_| self.leader())
    }

    pub(super) fn baseline(&self, kind: Predictor) -> Option<&Entry<Description>> {
        let mut entries = self.race.field().entries().iter();
        entries.find(|entry| entry.hypothesis().kind() == kind)
    }

    /// Refuses a row whose cells do not suit the columns, as [`learn_one`](Self::learn_one) would.
    pub fn check_row(&self, row: &[Cell<'_>]) -> Result<(), StreamError> {
        let (cells, fields) = (row.len(), self.fields().len());
        if cells > fields {
            return Err(StreamError::Width { cells, fields });
        }
        let check = |(&cell, field): (&Cell, &Field)| match (field.kind, cell) {
            (Kind::Numeric, Cell::Text(_)) => Err(StreamError::NotANumber(field.name.clone())),
            (Kind::Categorical, Cell::Number(number)) if !number.is_nan() => {
                Err(StreamError::NotAText(field.name.clone()))
            }
            _ => Ok(()),
        };
        row.iter().zip(self.fields()).try_for_each(check)
    }

    pub(super) fn check(&self, row: &[Cell<'_>], label: &str) -> Result<(), StreamError> {
        self.check_row(row)?;
        if self.classes().len() >= Model::MAX_CLASSES && self.window().classes.find(label).is_none()
        {
            self.check_labels()?;
            return Err(StreamError::TooManyClasses(self.target().into()));
        }
        Ok(())
    }
}
