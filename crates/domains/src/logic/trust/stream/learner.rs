//! One row after another: predicting it, learning from it, and what is promised of the next.

use std::collections::BTreeSet;
use std::sync::Arc;

use evidence_math::Risk;
use learner_schema::{Candidate, Entry, Id, Preference, Race, Share};
use serde::{Deserialize, Serialize};

use super::description::{Description, Predictor, Rules};
use super::history::{Change, Event, EventKind, History};
use super::past;
use super::promise::{Promise, Track, steady_bound};
use super::proposer::Proposer;
use super::search::are_amounts;
use super::settings::{Settings, StreamError};
use super::window::{Row, Window};
use crate::logic::{Cell, Field, Kind, Model, Prediction};

/// The chance that a description takes the lead although it is no better. That costs little, and no
/// stated bound depends on it.
const SUCCESSION_RISK: f64 = 0.2;
/// The descriptions that race at once, among them "no change" and the commonest class.
const CAPACITY: usize = 8;
/// The part of the risk that each of those two takes, which leaves most of it to the rules.
const BASELINE_SHARE: Share = Share::OneOf(16);
/// Nothing is promised until the label has gone back to an earlier class this often. In a stream
/// that is sorted by label it never does.
const LEAST_RETURNS: u64 = 3;
/// An endorsement picks the moment that looks best, so rows in runs must show more stretches for it.
const ENDORSING_STRETCHES: usize = 3;
/// A bound takes a root search, so an endorsement is looked for once in this many labelled rows.
const ENDORSEMENT_ROWS: u64 = 8;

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
    pub(super) settings: Settings,
    pub(super) race: Race<Proposer>,
    history: History,
    /// How the promises made of the leaders have fared.
    track: Track,
    /// The same for the descriptions that predict a table by themselves.
    table_track: Track,
    /// The description that was endorsed at the latest look.
    endorsed: Option<Id>,
    #[serde(skip)]
    row: Row,
    #[serde(skip)]
    pub(super) events: Vec<Event>,
    /// Whether each description that has been tried on the current row was right.
    #[serde(skip)]
    tried: Vec<(usize, bool)>,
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
        let mut stream = Self::resumed(Saved {
            settings,
            race,
            history: History::default(),
            track: Track::default(),
            table_track: Track::default(),
            endorsed: None,
        });
        for field in fields {
            stream.add_field(field)?;
        }
        Ok(stream)
    }

    /// Adds a column, which was empty in all rows so far, and gives its place in a row.
    pub fn add_field(&mut self, field: Field) -> Result<usize, StreamError> {
        if self
            .fields()
            .iter()
            .any(|known| known.label() == field.label())
        {
            return Err(StreamError::SameName(field.name));
        }
        self.race.family_mut().window.add_field(field);
        Ok(self.fields().len() - 1)
    }

    /// The class for the next row, given as a cell for each field. `None` until a label has been seen.
    pub fn predict_one(&self, row: &[Cell<'_>]) -> Option<&str> {
        let cells = |column: usize| row.get(column).copied().unwrap_or(Cell::Missing);
        let (description, before) = (self.predictor().hypothesis(), self.before_next());
        let class = description.classify(self.window(), before, &cells)?;
        Some(&self.classes()[class as usize])
    }

    /// As [`predict_one`](Self::predict_one), with the rules that fired and the probabilities of
    /// the stream's first classes: those that were known when the rules were learned.
    pub fn predict_row(&self, row: &[Cell<'_>], into: &mut Prediction) -> Option<&str> {
        let description = self.predictor().hypothesis();
        description.predict(self.window(), self.before_next(), row, into)?;
        Some(&self.classes()[into.class])
    }

    /// The quick part of [`learn_one`](Self::learn_one), for a caller that must stay responsive. The
    /// rest is to run the [search that is due](Self::due_search), if one is, and to
    /// [adopt](Self::adopt) what it finds.
    pub fn take_one(&mut self, row: &[Cell<'_>], label: &str) -> Result<&[Event], StreamError> {
        self.check(row, label)?;
        self.events.clear();
        let known = self.classes().len();
        let class = self.race.family_mut().window.classes.add(label);
        self.count_guesses(class, (class as usize) < known);
        let is_right = self.score_promises(row, class);
        self.row.fill(row);
        self.step(class);
        if Track::is_due(self.labelled_rows()) {
            let trial = |entry: &Entry<Description>| {
                let bound = steady_bound(entry, self.settings.risk);
                (entry.hypothesis().frozen(self.window()), bound)
            };
            let (leader, for_tables) = (trial(self.leader()), trial(self.for_tables()));
            self.track.begin(leader.0, leader.1);
            self.table_track.begin(for_tables.0, for_tables.1);
        }
        if self.labelled_rows().is_multiple_of(ENDORSEMENT_ROWS) {
            let endorsed = self.is_endorsed().then(|| self.predictor().id());
            if let Some(id) = endorsed.filter(|_| endorsed != self.endorsed) {
                self.tell(EventKind::Endorsed, id);
            }
            self.endorsed = endorsed;
        }
        if self.history.add_row(is_right) {
            self.history.add_sample(self.rows(), self.reliability());
        }
        Ok(&self.events)
    }

    /// Counts a row that has no label. Nothing is learned, and the next row has no previous label.
    pub fn skip_one(&mut self) {
        self.race.family_mut().rows += 1;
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

    /// The [least accuracy](Promise::reliability) on the rows to come of what predicts now.
    pub fn reliability(&self) -> f64 {
        self.promise().reliability
    }

    /// Whether what predicts now has been shown to have the minimum accuracy, and so has the
    /// [model](Self::model), which is what remains once the stream is no longer read.
    pub fn is_endorsed(&self) -> bool {
        self.settings.min_accuracy.is_some_and(|least| {
            let rate = self.for_tables().record().error_rate();
            rate.is_some_and(|rate| 1.0 - rate.get() >= least)
                && self.table_promise().reliability >= least
                && self.reliability() >= least
                && !self.is_untried(ENDORSING_STRETCHES)
        })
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
        self.window().classes.all()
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

    fn before_next(&self) -> Option<usize> {
        self.race.family().before_next()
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
        match self.before_next() {
            Some(_) => self.leader(),
            None => self.for_tables(),
        }
    }

    pub(super) fn baseline(&self, kind: Predictor) -> Option<&Entry<Description>> {
        let mut entries = self.race.field().entries().iter();
        entries.find(|entry| entry.hypothesis().kind() == kind)
    }

    pub(super) fn promise(&self) -> Promise {
        match self.before_next() {
            Some(_) => self.promise_of(self.leader(), &self.track),
            None => self.table_promise(),
        }
    }

    pub(super) fn table_promise(&self) -> Promise {
        self.promise_of(self.for_tables(), &self.table_track)
    }

    fn promise_of(&self, entry: &Entry<Description>, track: &Track) -> Promise {
        let (record, risk) = (entry.record(), self.settings.risk);
        let steady = match self.is_sorted() {
            true => 0.0,
            false => steady_bound(entry, risk),
        };
        Promise {
            unseen_rows: record.trials() as u64,
            accuracy: record.error_rate().map(|rate| 1.0 - rate.get()),
            reliability: if self.is_untried(1) {
                0.0
            } else {
                steady.min(track.ceiling(risk))
            },
            steady_reliability: steady,
        }
    }

    /// Whether the classes have so far come one after another.
    pub(super) fn is_sorted(&self) -> bool {
        self.history.returns < LEAST_RETURNS
    }

    /// Whether its rows come in runs, and fewer than so many `stretches` have shown how one follows
    /// another.
    pub(super) fn is_untried(&self, stretches: usize) -> bool {
        // Rules that read only steady columns are not moved by the others.
        let wanders = |column| past::wanders(self.window(), column);
        let reads_wandering = || match self.for_tables().hypothesis().rules() {
            Some(rules) => rules.used_columns().any(wanders),
            None => (0..self.fields().len()).any(wanders),
        };
        self.track.stretches() < stretches
            && (self.history.guesses.show_runs() || reads_wandering())
    }

    fn count_guesses(&mut self, class: u32, has_come_before: bool) {
        let window = &self.race.family().window;
        let repeats = window.labels().last() == Some(&class);
        let guesses = &mut self.history.guesses;
        guesses.rows += 1;
        guesses.no_change += u64::from(repeats);
        guesses.commonest +=
            u64::from(has_come_before && window.counts().commonest == class as usize);
        self.history.returns += u64::from(has_come_before && !repeats);
    }

    /// Scores the running trials on a row, and says whether the row was predicted rightly.
    fn score_promises(&mut self, row: &[Cell<'_>], class: u32) -> bool {
        let predictor = self.predictor().hypothesis().clone();
        let (window, before) = (&self.race.family().window, self.race.family().before_next());
        let cells = |column: usize| row.get(column).copied().unwrap_or(Cell::Missing);
        let is_predicted = predictor.classify(window, before, &cells) == Some(class);
        let tried = &mut self.tried;
        tried.clear();
        tried.push((predictor.identity(), is_predicted));
        let is_right = &mut |description: &Description| {
            if let Some(known) = tried.iter().find(|known| known.0 == description.identity()) {
                return known.1;
            }
            // Where it cannot speak, the stand-in has spoken for it.
            let said = description.classify(window, before, &cells);
            let is_right = said.map_or(is_predicted, |said| said == class);
            tried.push((description.identity(), is_right));
            is_right
        };
        self.track.score(is_right);
        self.table_track.score(is_right);
        is_predicted
    }

    /// One step of the race, on the current row.
    fn step(&mut self, class: u32) {
        let (mut events, mut change, mut only_from) = (Vec::new(), None, None);
        let step = self.race.step_observed(&self.row, &class, |event| {
            use learner_schema::Event as Of;
            events.push(match event {
                Of::Preferred(entry) => {
                    only_from = entry.hypothesis().rules().and_then(|rules| rules.only_from);
                    (EventKind::Preferred, entry.id())
                }
                Of::Retired(entry, _) => (EventKind::Retired, entry.id()),
                Of::Changed(found) => (EventKind::Changed, change.insert(found).id),
                _ => return,
            });
        });
        step.expect("an error is 0 or 1");
        let proposer = self.race.family_mut();
        if let Some((change, before)) = change.zip(proposer.failed.take()) {
            self.history.add_change(Change {
                row: (proposer.window.place_of(usize::MAX)).unwrap_or(proposer.rows),
                detected_at: proposer.rows,
                reliability_before: 1.0 - change.error_bound,
                accuracy_since: change.since.hits() / change.since.trials(),
                before,
            });
        } else if let Some(from) = only_from {
            proposer.forget_all_but(proposer.window.rows_from(from));
        }
        for (kind, id) in events {
            self.tell(kind, id);
        }
    }

    pub(super) fn tell(&mut self, kind: EventKind, id: Id) {
        let event = Event {
            row: self.rows(),
            kind,
            description: id.0 + 1,
        };
        self.events.push(event);
        self.history.add_event(event);
    }

    /// Refuses a row whose cells do not suit the columns, as [`learn_one`](Self::learn_one) would.
    pub fn check_row(&self, row: &[Cell<'_>]) -> Result<(), StreamError> {
        if row.len() > self.fields().len() {
            return Err(StreamError::Width {
                cells: row.len(),
                fields: self.fields().len(),
            });
        }
        for (cell, Field { name, kind, .. }) in row.iter().zip(self.fields()) {
            match (kind, *cell) {
                (Kind::Numeric, Cell::Text(_)) => {
                    return Err(StreamError::NotANumber(name.clone()));
                }
                (Kind::Categorical, Cell::Number(number)) if !number.is_nan() => {
                    return Err(StreamError::NotAText(name.clone()));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn check(&self, row: &[Cell<'_>], label: &str) -> Result<(), StreamError> {
        self.check_row(row)?;
        if self.classes().len() >= Model::MAX_CLASSES && self.window().classes.find(label).is_none()
        {
            self.check_labels()?;
            return Err(StreamError::TooManyClasses(self.target().into()));
        }
        Ok(())
    }

    fn resumed(saved: Saved) -> Self {
        let mut stream = Self {
            settings: saved.settings,
            race: saved.race,
            history: saved.history,
            track: saved.track,
            table_track: saved.table_track,
            endorsed: saved.endorsed,
            row: Row::default(),
            events: Vec::new(),
            tried: Vec::new(),
        };
        stream.race.family_mut().window.recount();
        for baseline in [Description::Commonest, Description::NoChange] {
            if stream.baseline(baseline.kind()).is_none() {
                (stream.race).admit(Candidate::with_share(baseline, BASELINE_SHARE));
            }
        }
        stream
    }
}

/// A stream as it was written, not yet checked.
#[derive(Deserialize)]
struct Saved {
    settings: Settings,
    race: Race<Proposer>,
    history: History,
    track: Track,
    table_track: Track,
    endorsed: Option<Id>,
}

impl TryFrom<Saved> for Stream {
    type Error = &'static str;

    fn try_from(saved: Saved) -> Result<Self, Self::Error> {
        let (proposer, field) = (saved.race.family(), saved.race.field());
        let fits = |description: &Description| description.fits(&proposer.window);
        let stand_in = proposer.stand_in.and_then(|id| field.get(id));
        let is_whole = proposer.is_whole()
            && saved.race.rules().capacity == CAPACITY
            && proposer.window.classes.all().len() <= Model::MAX_CLASSES
            && saved.history.is_whole(field.examples())
            && field.entries().iter().map(Entry::hypothesis).all(fits)
            && stand_in.is_none_or(|entry| !entry.hypothesis().reads_past())
            && saved.track.is_whole(fits)
            && saved.table_track.is_whole(fits);
        is_whole
            .then(|| Self::resumed(saved))
            .ok_or("its parts do not belong together")
    }
}
