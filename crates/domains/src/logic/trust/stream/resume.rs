//! Opening a saved stream, which is checked first.

use learner_schema::{Entry, Id, Race};
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::blanks::Blanks;
use super::description::Description;
use super::history::History;
use super::proposer::Proposer;
use super::settings::Settings;
use super::state::Stream;
use super::track::Track;
use super::tuning::CAPACITY;
use super::waiting::Waiting;
use crate::logic::Model;

/// A stream as it was written, not yet checked.
#[derive(Deserialize)]
struct Saved {
    settings: Settings,
    race: Race<Proposer>,
    history: History,
    track: Track,
    table_track: Track,
    endorsed: Option<Id>,
    #[serde(default)]
    waiting: Waiting,
    #[serde(default)]
    blanks: Blanks,
}

impl Saved {
    fn is_whole(&self) -> bool {
        let (proposer, field) = (self.race.family(), self.race.field());
        let fits = |description: &Description| description.fits(&proposer.window);
        let stand_in = proposer.stand_in.and_then(|id| field.get(id));
        let classes = proposer.window.classes.list.len();
        proposer.is_whole()
            && self.race.rules().capacity == CAPACITY
            && classes <= Model::MAX_CLASSES
            && self.history.is_whole(field.examples())
            && field.entries().iter().map(Entry::hypothesis).all(fits)
            && stand_in.is_none_or(|entry| !entry.hypothesis().reads_past())
            && self.track.is_whole(fits)
            && self.table_track.is_whole(fits)
            && self.waiting.is_whole(proposer.rows, classes)
            && self.blanks.is_whole(proposer.rows)
    }
}

impl<'de> Deserialize<'de> for Stream {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        let saved = Saved::deserialize(source)?;
        if !saved.is_whole() {
            return Err(D::Error::custom("its parts do not belong together"));
        }
        let mut stream = Self {
            settings: saved.settings,
            race: saved.race,
            history: saved.history,
            track: saved.track,
            table_track: saved.table_track,
            endorsed: saved.endorsed,
            waiting: saved.waiting,
            blanks: saved.blanks,
            row: Default::default(),
            events: Vec::new(),
        };
        stream.race.family_mut().window.restore();
        stream.waiting.restore();
        stream.admit_baselines();
        Ok(stream)
    }
}
