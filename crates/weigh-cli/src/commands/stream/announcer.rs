//! Tells of changes as they happen, on a pipe whose end may be far off.

use weigh::logic::stream::{Difference, Event, EventKind, Stream};

use crate::figures::count;
use crate::terminal;

/// The dropped rules, and the added ones, that are told of when the lead changes.
const LINES: usize = 6;

pub struct Announcer {
    /// The rules that were last told of.
    told: Vec<String>,
}

impl Announcer {
    pub fn new(stream: &Stream) -> Self {
        Self {
            told: stream
                .rules()
                .map(|rules| rules.sentences())
                .unwrap_or_default(),
        }
    }

    pub fn tell(&mut self, events: &[Event], stream: &Stream) {
        for event in events {
            let is_guess = || stream.rules().is_some_and(|rules| rules.rules() == 0);
            match (event.kind, stream.history().changes.back()) {
                (EventKind::Changed, Some(latest)) => terminal::note(latest),
                (EventKind::Preferred, _) if !is_guess() => {
                    let before = std::mem::replace(&mut self.told, stream.sentences());
                    for line in Difference::between(&before, &self.told).lines(LINES) {
                        terminal::note(format!("row {}, {line}", count(event.row)));
                    }
                }
                _ => {}
            }
        }
    }
}
