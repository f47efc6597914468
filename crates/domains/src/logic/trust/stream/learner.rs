//! One row after another: predicting it, and learning from its label whenever that comes.
//!
//! A label is scored against what was known when its row was predicted. So a stream whose labels
//! come late is credited only with what it really said, and learns rules that can be used that early.

use learner_schema::{Entry, Id};

use super::blanks::EmptyColumn;
use super::description::Description;
use super::history::{Change, Event, EventKind, remember};
use super::limits::{KEPT_CHANGES, KEPT_EVENTS};
use super::row::{Known, is_empty};
use super::settings::StreamError;
use super::state::Stream;
use super::track::{Track, steady_bound};
use super::tuning::ENDORSEMENT_ROWS;
use super::waiting::{Asked, Key, Said};
use crate::logic::Cell;
use crate::logic::model::kept::Kept;

impl Stream {
    /// The class for the next row, given as a cell for each field. `None` until a label has been seen.
    ///
    /// Nothing is remembered. If other rows may come before this one's label, [`ask`](Self::ask).
    pub fn predict_one(&self, row: &[Cell<'_>]) -> Option<&str> {
        let cells = |column: usize| row.get(column).copied().unwrap_or(Cell::Missing);
        let (description, before) = (self.predictor().hypothesis(), self.before_next());
        let class = description.classify(self.window(), before, &cells)?;
        Some(&self.classes()[class as usize])
    }

    /// As [`predict_one`](Self::predict_one), with the probabilities and the rules that fired.
    pub fn say(&self, row: &[Cell<'_>]) -> Option<Said> {
        (self.predictor().hypothesis()).say(self.window(), self.before_next(), row)
    }

    /// Predicts a row whose label may come later, and keeps what was said for [`answer`](Self::answer).
    ///
    /// A row that is still waiting gets its first prediction again. One whose [`Key::id`] has had
    /// its label gets none, since that would be no prediction.
    ///
    /// ```
    /// use domains::logic::stream::{Key, Settings, Stream};
    /// use domains::logic::{Cell, Field, Kind};
    ///
    /// let mut stream = Stream::new("fare", [Field::new("age", Kind::Numeric)], Settings::default())?;
    /// stream.ask(Key::id("A7"), &[Cell::Number(9.0)])?;
    /// stream.ask(Key::id("A8"), &[Cell::Number(40.0)])?;
    /// stream.answer(Key::id("A7"), &[], "half")?;
    /// assert_eq!((stream.rows(), stream.labelled_rows()), (2, 1));
    /// # Ok::<(), domains::logic::stream::StreamError>(())
    /// ```
    pub fn ask(&mut self, key: Key, row: &[Cell<'_>]) -> Result<Option<&Said>, StreamError> {
        self.check_row(row)?;
        self.blanks.news.clear();
        if self.waiting.is_answered(key) {
            return Ok(None);
        }
        let known = self.waiting.asked_again(key, self.rows());
        let place = known.unwrap_or_else(|| {
            let asked = Asked {
                said: self.say(row),
                known: self.arrive(row),
                cells: (key.is_id).then(|| row.iter().map(|&cell| cell.into()).collect()),
                key,
                copies: 0,
            };
            self.waiting.add(asked)
        });
        Ok(self.waiting.said_of(place))
    }

    /// As [`take_one`](Self::take_one), for a row that may have been [asked](Self::ask) about.
    ///
    /// [`search_if_due`](Self::search_if_due) does the rest. A row with an id is learned with the cells that it had then, and only once.
    pub fn answer(
        &mut self,
        key: Key,
        row: &[Cell<'_>],
        label: &str,
    ) -> Result<&[Event], StreamError> {
        self.check(row, label)?;
        self.events.clear();
        self.blanks.news.clear();
        if self.waiting.is_answered(key) {
            self.waiting.tally.repeated += 1;
            return Ok(&[]);
        }
        let latest = self.window().place_of(1).unwrap_or(0);
        let asked = self.waiting.take(key, latest);
        let first = asked.as_ref().and_then(|asked| asked.cells.as_ref());
        let first = first.map(|cells| Vec::from_iter(cells.iter().map(Kept::cell)));
        let cells = first.as_deref().unwrap_or(row);
        if key.is_id && cells.iter().all(|&cell| is_empty(cell)) && !self.fields().is_empty() {
            self.waiting.tally.unmatched += 1;
            return Ok(&[]);
        }
        self.waiting.note_answered(key);
        let said = (asked.as_ref()).map(|asked| asked.said.as_ref().map(|said| said.class as u32));
        let known = (asked.as_ref()).map_or_else(|| self.arrive(cells), |asked| asked.known);
        // Rows that are alike may have been asked about as one.
        let labelled = self.labelled_rows() + 1;
        self.race.family_mut().rows = self.rows().max(labelled);
        self.learn(cells, known, said, label);
        Ok(&self.events)
    }

    /// The quick part of [`learn_one`](Self::learn_one), for a caller that must stay responsive. The
    /// rest is to run the [search that is due](Self::due_search), if one is, and to
    /// [adopt](Self::adopt) what it finds.
    pub fn take_one(&mut self, row: &[Cell<'_>], label: &str) -> Result<&[Event], StreamError> {
        self.check(row, label)?;
        self.events.clear();
        let known = self.arrive(row);
        self.learn(row, known, None, label);
        Ok(&self.events)
    }

    /// Counts a row that will get no label. Nothing is learned, but its empty cells are noticed.
    pub fn pass_one(&mut self, row: &[Cell<'_>]) {
        self.arrive(row);
    }

    /// Counts a row that could not be read.
    pub fn skip_one(&mut self) {
        self.blanks.news.clear();
        self.race.family_mut().rows += 1;
    }

    /// The columns that the latest row has shown to have gone empty, or to be filled again.
    pub fn column_news(&self) -> &[EmptyColumn] {
        &self.blanks.news
    }

    /// Counts a new row, and says what is known as it comes.
    fn arrive(&mut self, row: &[Cell<'_>]) -> Known {
        self.skip_one();
        let (place, window) = (self.rows(), &self.race.family().window);
        self.blanks.watch(place, &window.fields, row);
        let latest = window.place_of(1);
        Known {
            place,
            latest,
            readable: self.known_at(place).is_some(),
            label: latest.and_then(|latest| Some(window.labels[window.find(latest)?])),
            commonest: window.commonest(),
        }
    }

    /// Learns from a row. If it was predicted earlier, `said` is the class that it got then, if any.
    fn learn(&mut self, row: &[Cell<'_>], known: Known, said: Option<Option<u32>>, label: &str) {
        let classes = self.classes().len();
        let window = &mut self.race.family_mut().window;
        let class = window.classes.add(label);
        let before = known.latest.filter(|_| known.readable);
        self.row
            .fill(row, known, before.and_then(|it| window.find(it)));
        (self.history).add_guesses(class, known, window, class as usize == classes);
        let is_right = self.score_promises(class);
        let is_right = said.map_or(is_right, |said| said == Some(class));
        self.step(class);
        self.waiting.gaps.push(known.gap());
        if Track::is_due(self.labelled_rows()) {
            // Records that were earned with fresher labels would promise too much.
            if self.waiting.renew_reach() && self.leader().hypothesis().reads_past() {
                self.race.restart();
            }
            self.begin_trials();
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
    }

    fn begin_trials(&mut self) {
        let trial = |entry: &Entry<Description>| {
            let bound = steady_bound(entry, self.settings.risk);
            (entry.hypothesis().frozen(self.window()), bound)
        };
        let (leader, for_tables, rows) =
            (trial(self.leader()), trial(self.for_tables()), self.rows());
        self.track.begin(leader.0, leader.1, rows);
        self.table_track.begin(for_tables.0, for_tables.1, rows);
    }

    /// Scores the running trials on the current row, and says whether today's rules get it right.
    fn score_promises(&mut self, class: u32) -> bool {
        let predictor = self.predictor_after(self.row.before).hypothesis();
        let said = predictor.classify_row(self.window(), &self.row);
        let identity = predictor.identity();
        self.row.said.push((identity, said));
        let (window, row) = (&self.race.family().window, &mut self.row);
        let (place, is_predicted) = (row.known.place, said == Some(class));
        let is_right = &mut |description: &Description| {
            let own = description.classify_row(window, row);
            row.said.push((description.identity(), own));
            // Where it cannot speak, the stand-in has spoken for it.
            own.or(said) == Some(class)
        };
        self.track.score(place, is_right);
        self.table_track.score(place, is_right);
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
            let change = Change {
                row: (proposer.window.place_of(usize::MAX)).unwrap_or(proposer.rows),
                detected_at: proposer.rows,
                reliability_before: 1.0 - change.error_bound,
                accuracy_since: change.since.hits() / change.since.trials(),
                before,
            };
            remember(&mut self.history.changes, change, KEPT_CHANGES);
            self.history.change_count += 1;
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
        remember(&mut self.history.events, event, KEPT_EVENTS);
    }
}
