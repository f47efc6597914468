//! What is told as it happens, on a stream whose end may be far off.

use serde::Serialize;

use super::blanks::EmptyColumn;
use super::history::{Change, Difference, Event, EventKind};
use super::state::Stream;

/// Something that whoever runs a stream may want to act on.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum News {
    /// The concept has changed.
    Change(Change),
    /// Other rules predict from now on.
    Rules {
        /// The row at which they took over.
        row: u64,
        /// How they differ from those that were last told of.
        #[serde(flatten)]
        difference: Difference,
    },
    /// A column has gone empty.
    Empty(EmptyColumn),
    /// It has values again.
    Filled(EmptyColumn),
}

impl From<EmptyColumn> for News {
    fn from(column: EmptyColumn) -> Self {
        match column.filled_at {
            None => Self::Empty(column),
            Some(_) => Self::Filled(column),
        }
    }
}

/// Turns a stream's events into news.
pub struct Announcer {
    /// The rules that were last told of.
    told: Vec<String>,
}

impl Announcer {
    /// An announcer for one who knows the rules that predict now.
    pub fn new(stream: &Stream) -> Self {
        let sentences = stream.rules().map(|rules| rules.sentences());
        let told = sentences.unwrap_or_default();
        Self { told }
    }

    /// The news in these `events`, which are the latest of `stream`.
    pub fn news(&mut self, events: &[Event], stream: &Stream) -> Vec<News> {
        let is_guess = || stream.rules().is_some_and(|rules| rules.rules() == 0);
        let news = |event: &Event| match event.kind {
            EventKind::Changed => stream.history().changes.back().cloned().map(News::Change),
            EventKind::Preferred if !is_guess() => {
                let before = std::mem::replace(&mut self.told, stream.sentences());
                let difference = Difference::between(&before, &self.told);
                (difference != Difference::default()).then_some(News::Rules {
                    row: event.row,
                    difference,
                })
            }
            _ => None,
        };
        events.iter().filter_map(news).collect()
    }
}
