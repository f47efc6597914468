//! Rules that keep up with a noisy, changing stream: Segen's criterion inside Laird's loop.
//!
//! Now and then the table learner describes a bounded window of the latest rows. A
//! [`Race`](learner_schema::Race) scores each description on the rows that come after it, and picks
//! the one that predicts. What is promised of it is checked against how earlier promises fared.

mod description;
mod history;
mod learner;
mod past;
mod promise;
mod proposer;
mod search;
mod settings;
mod standing;
mod succession;
mod window;

pub use self::description::Predictor;
pub use self::history::{Change, Difference, Event, EventKind, History, Sample};
pub use self::learner::Stream;
pub use self::promise::{Promise, STRETCH};
pub use self::search::{Found, Search};
pub use self::settings::{Settings, StreamError};
pub use self::standing::{Baselines, ChangeOfRules, Standing, TableModel};
