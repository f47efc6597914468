//! Rules that keep up with a noisy, changing stream: Segen's criterion inside Laird's loop.
//!
//! Now and then the table learner describes a bounded window of the latest rows. A
//! [`Race`] scores each description on the rows that come after it, and picks the one that predicts.

mod history;
mod proposer;
mod standing;
mod window;

use evidence_math::{Probability, Risk};
use learner_schema::{Entry, Preference, Race, Rules};
use serde::{Deserialize, Serialize};

pub use self::history::{Change, Difference, Event, EventKind, History, Sample};
use self::proposer::{Proposal, Proposer};
pub use self::standing::{ChangeOfRules, Standing};
use self::window::Row;
use super::learn::{self, Form};
use super::{Cell, Field, Kind, Model, Prediction};

/// The chance that a description takes the lead although it is no better. That costs little, and no
/// stated bound depends on it.
const SUCCESSION_RISK: f64 = 0.2;
/// The descriptions that race at once.
const CAPACITY: usize = 4;

/// The defaults need no tuning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// The form of the description.
    pub form: Form,
    /// A hard cap on its conditions.
    pub max_conditions: Option<usize>,
    /// The accuracy at which a description is endorsed.
    pub min_accuracy: Option<f64>,
    /// The chance that a stated bound is wrong, and that a steady stream is ever said to change.
    pub risk: Risk,
}

/// Why a stream refused something. It is then as it was before.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum StreamError {
    /// A setting is out of range.
    #[error("{0}")]
    Settings(String),
    /// Two columns have one name.
    #[error("two columns are called {0:?}; rename one")]
    SameName(String),
    /// A row has cells beyond the columns.
    #[error("the row has {cells} cells, but there are {fields} columns")]
    Width {
        /// The cells of the row.
        cells: usize,
        /// The columns of the stream.
        fields: usize,
    },
    /// A column of numbers was given a text, or an infinity.
    #[error("column {0:?} holds finite numbers, and this row's cell is not one")]
    NotANumber(String),
    /// A column of texts was given a number.
    #[error("column {0:?} holds texts, and this row has a number there")]
    NotAText(String),
    /// The label would be one class too many.
    #[error("{0:?} has more than {limit} classes; if it is continuous, group the numbers into ranges first", limit = Model::MAX_CLASSES)]
    TooManyClasses(String),
}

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
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Saved")]
pub struct Stream {
    settings: Settings,
    race: Race<Proposer>,
    history: History,
    #[serde(skip)]
    row: Row,
    #[serde(skip)]
    events: Vec<Event>,
}

impl Stream {
    /// A learner of the column `target` from these `fields`. More can be added later.
    pub fn new(
        target: impl Into<String>,
        fields: impl IntoIterator<Item = Field>,
        settings: Settings,
    ) -> Result<Self, StreamError> {
        let refuse = |why: &dyn std::fmt::Display| StreamError::Settings(why.to_string());
        let target_error = settings.min_accuracy.map(|accuracy| {
            let error = Probability::new(1.0 - accuracy)
                .ok()
                .filter(|_| 0.0 < accuracy && accuracy < 1.0);
            error.ok_or_else(|| refuse(&"the minimum accuracy must be above 0 and below 1"))
        });
        let rules = Rules {
            risk: settings.risk,
            target_error: target_error.transpose()?,
            preference: Preference::HeadToHead {
                risk: Risk::new(SUCCESSION_RISK).expect("it is in range"),
            },
            capacity: CAPACITY,
            detect_change: true,
            ..Rules::default()
        };
        let search = learn::Settings {
            form: settings.form,
            max_conditions: settings.max_conditions,
            ..learn::Settings::default()
        };
        let race = Race::new(Proposer::new(target.into(), search), rules)
            .map_err(|error| refuse(&error))?;
        let mut stream = Self::resumed(Saved {
            settings,
            race,
            history: History::default(),
        });
        for field in fields {
            stream.add_field(field)?;
        }
        Ok(stream)
    }

    /// Adds a column, which was empty in all rows so far, and gives its place in a row.
    pub fn add_field(&mut self, field: Field) -> Result<usize, StreamError> {
        if self.fields().iter().any(|known| known.name == field.name) {
            return Err(StreamError::SameName(field.name));
        }
        self.race.family_mut().window.add_field(field);
        Ok(self.fields().len() - 1)
    }

    /// The class for a row, given as a cell for each field. `None` until a label has been seen.
    pub fn predict_one(&self, row: &[Cell<'_>]) -> Option<&str> {
        let model = self.model()?;
        Some(
            &model.classes()
                [model.classify(|column| row.get(column).copied().unwrap_or(Cell::Missing))],
        )
    }

    /// As [`predict_one`](Self::predict_one), with the rules that fired and the probabilities of
    /// the [model](Self::model)'s classes, which are the first of the stream's.
    pub fn predict_row(&self, row: &[Cell<'_>], into: &mut Prediction) -> Option<&str> {
        let model = self.model()?;
        model.predict_row(row, into);
        Some(&model.classes()[into.class])
    }

    /// Scores the descriptions on a row, learns from it, and says what happened. A short row ends
    /// in empty cells.
    pub fn learn_one(&mut self, row: &[Cell<'_>], label: &str) -> Result<&[Event], StreamError> {
        self.check(row, label)?;
        let predictor = self.leader().map(Entry::id);
        let proposer = self.race.family_mut();
        proposer.rows += 1;
        let (class, place) = (proposer.window.classes.add(label), proposer.rows);
        self.row.fill(row);
        self.events.clear();
        let (mut change, mut error, mut only_from) = (None, None, None);
        let step = self.race.step_observed(&self.row, &class, |event| {
            use learner_schema::Event as Of;
            let (kind, id) = match event {
                Of::Admitted(entry) => (EventKind::Admitted, entry.id()),
                Of::Endorsed(entry) => (EventKind::Endorsed, entry.id()),
                Of::Preferred(entry) => {
                    only_from = entry.hypothesis().only_from;
                    (EventKind::Preferred, entry.id())
                }
                Of::Retired(entry, _) => {
                    error = error.or(entry.last_error().filter(|_| Some(entry.id()) == predictor));
                    (EventKind::Retired, entry.id())
                }
                Of::Changed(found) => (EventKind::Changed, change.insert(found).id),
                _ => return,
            };
            self.events.push(Event {
                row: place,
                kind,
                description: id.0 + 1,
            });
        });
        step.expect("an error is 0 or 1");

        let proposer = self.race.family_mut();
        if let Some((change, failed)) = change.zip(proposer.failed.take()) {
            self.history.add_change(Change {
                row: proposer.window.place_of(usize::MAX).unwrap_or(place),
                detected_at: place,
                reliability_before: 1.0 - change.error_bound,
                accuracy_since: change.since.hits() / change.since.trials(),
                before: failed.sentences(),
            });
        } else if let Some(from) = only_from {
            proposer.forget_all_but(proposer.window.rows_from(from));
        }
        self.events
            .iter()
            .for_each(|&event| self.history.add_event(event));
        let error = error.or_else(|| self.race.field().get(predictor?)?.last_error());
        self.history
            .add_row(place, error == Some(0.0), || reliability(&self.race));
        Ok(&self.events)
    }

    /// Counts a row that has no label, so that rows keep their numbers. Nothing is learned.
    pub fn skip_one(&mut self) {
        self.race.family_mut().rows += 1;
    }

    /// The rules that predict now, once a row has had a label.
    pub fn model(&self) -> Option<&Model> {
        Some(&self.leader()?.hypothesis().model)
    }

    /// The least accuracy of the model, on the rows since it was learned and since the latest
    /// change. However often it is read, the chance that it is ever too high is at most the risk.
    pub fn reliability(&self) -> f64 {
        reliability(&self.race)
    }

    /// Whether the model has been shown to have the minimum accuracy.
    pub fn is_endorsed(&self) -> bool {
        self.race.endorsed().is_some()
    }

    /// Whether the labels so far look like measurements, of which no rules are learned.
    pub fn is_continuous(&self) -> bool {
        self.race.family().is_continuous
    }

    /// The name of the predicted column.
    pub fn target(&self) -> &str {
        &self.race.family().window.target
    }

    /// The columns of a row.
    pub fn fields(&self) -> &[Field] {
        &self.race.family().window.fields
    }

    /// The classes, in the order in which they came.
    pub fn classes(&self) -> &[String] {
        self.race.family().window.classes.all()
    }

    /// The rows so far, with a label or without.
    pub fn rows(&self) -> u64 {
        self.race.family().rows
    }

    /// What has happened.
    pub fn history(&self) -> &History {
        &self.history
    }

    /// Its settings.
    pub fn settings(&self) -> Settings {
        self.settings
    }

    fn leader(&self) -> Option<&Entry<Proposal>> {
        leader(&self.race)
    }

    fn check(&self, row: &[Cell<'_>], label: &str) -> Result<(), StreamError> {
        let window = &self.race.family().window;
        if row.len() > window.fields.len() {
            return Err(StreamError::Width {
                cells: row.len(),
                fields: window.fields.len(),
            });
        }
        for (cell, Field { name, kind, .. }) in row.iter().zip(&window.fields) {
            match (kind, *cell) {
                (_, Cell::Missing) | (Kind::Categorical, Cell::Text(_)) => {}
                (_, Cell::Number(number)) if number.is_nan() => {}
                (Kind::Numeric, Cell::Number(number)) if number.is_finite() => {}
                (Kind::Numeric, _) => return Err(StreamError::NotANumber(name.clone())),
                (Kind::Categorical, _) => return Err(StreamError::NotAText(name.clone())),
            }
        }
        if self.classes().len() >= Model::MAX_CLASSES && window.classes.find(label).is_none() {
            return Err(StreamError::TooManyClasses(window.target.clone()));
        }
        Ok(())
    }

    fn resumed(
        Saved {
            settings,
            race,
            history,
        }: Saved,
    ) -> Self {
        Self {
            settings,
            race,
            history,
            row: Row::default(),
            events: Vec::new(),
        }
    }
}

/// An endorsed description goes before one that only leads.
fn leader(race: &Race<Proposer>) -> Option<&Entry<Proposal>> {
    race.endorsed().or(race.preferred())
}

fn reliability(race: &Race<Proposer>) -> f64 {
    leader(race).map_or(0.0, |leader| 1.0 - leader.error_bound().get())
}

/// A stream as it was written, not yet checked.
#[derive(Deserialize)]
struct Saved {
    settings: Settings,
    race: Race<Proposer>,
    history: History,
}

impl TryFrom<Saved> for Stream {
    type Error = &'static str;

    fn try_from(saved: Saved) -> Result<Self, Self::Error> {
        let (proposer, field) = (saved.race.family(), saved.race.field());
        let is_whole = proposer.is_whole()
            && proposer.window.classes.all().len() <= Model::MAX_CLASSES
            && saved.history.is_whole(field.examples())
            && field
                .entries()
                .iter()
                .all(|entry| proposer.knows(&entry.hypothesis().model));
        is_whole
            .then(|| Self::resumed(saved))
            .ok_or("its parts do not belong together")
    }
}
