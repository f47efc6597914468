//! Rules that keep up with a noisy, changing stream: Segen's criterion inside Laird's loop.
//!
//! Now and then the table learner describes a bounded window of the latest rows. A
//! [`Race`](learner_schema::Race) scores each description on the rows that come after it, and picks
//! the one that predicts. What is promised of it is checked against how earlier promises fared.

mod blanks;
mod description;
mod history;
mod learner;
mod limits;
mod news;
mod past;
mod promise;
mod proposer;
mod resume;
mod row;
mod search;
mod settings;
mod standing;
mod state;
mod succession;
mod track;
mod tuning;
mod waiting;
mod window;

pub use self::blanks::EmptyColumn;
pub use self::description::Predictor;
pub use self::history::{Change, Difference, Event, EventKind, History, Progress};
pub use self::news::{Announcer, News};
pub use self::promise::Promise;
pub use self::search::{Found, Search};
pub use self::settings::{Settings, StreamError};
pub use self::standing::{Baselines, ChangeOfRules, Standing, TableModel};
pub use self::state::Stream;
pub use self::track::STRETCH;
pub use self::waiting::{Key, Lateness, Said};
