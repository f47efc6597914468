//! What a run starts from, and leaves behind.

use std::path::Path;

use weigh::evidence_math::{Probability, Risk};
use weigh::logic::learn::Form;
use weigh::logic::stream::{Lateness, Settings, Stream};
use weigh_io::StateFile;
use weigh_io::saved::{Saved, SavedStream};

use super::args::Args;
use crate::failure::Failure;

/// A stream, and the file that `--state` keeps it in.
pub struct State {
    pub saved: SavedStream,
    pub file: Option<StateFile>,
    /// How far the stream in the file has got.
    in_file: Progress,
}

/// The rows of a stream, and what has become of their labels.
type Progress = (u64, u64, Lateness);

fn progress(stream: &Stream) -> Progress {
    (stream.rows(), stream.labelled_rows(), stream.lateness())
}

impl State {
    pub fn new(saved: SavedStream, file: Option<StateFile>) -> Self {
        Self {
            in_file: progress(&saved.stream),
            saved,
            file,
        }
    }

    /// Whether the file lacks rows. Rows for which the run would be refused are never saved.
    pub fn is_behind(&self) -> bool {
        let stream = &self.saved.stream;
        self.file.is_some()
            && progress(stream) != self.in_file
            && stream.labelled_rows() + stream.lateness().waiting > 0
            && stream.check_labels().is_ok()
    }

    pub fn save(&mut self) -> Result<(), Failure> {
        if let Some(file) = self.file.as_ref().filter(|_| self.is_behind()) {
            file.write(&self.saved.to_bytes()?)?;
            self.in_file = progress(&self.saved.stream);
        }
        Ok(())
    }
}

/// What an earlier run has left at `path`, which must have been begun with the same options.
pub fn resume(path: &Path, args: &Args, risk: Risk) -> Result<SavedStream, Failure> {
    let state = SavedStream::load(&Saved::open(path)?)?;
    let (saved, asked) = (state.stream.settings(), settings(args, risk));
    fn differs<T: PartialEq>(asked: &Option<T>, saved: &Option<T>) -> bool {
        asked.is_some() && asked != saved
    }
    let flag = match asked.form {
        _ if asked.risk != saved.risk => "--delta",
        form if form != Form::Auto && form != saved.form => "--form",
        _ if differs(&asked.max_conditions, &saved.max_conditions) => "--max-conditions",
        _ if differs(&asked.min_accuracy, &saved.min_accuracy) => "--min-accuracy",
        _ if differs(&args.input.missing, &state.missing) => "--missing",
        _ => return Ok(state),
    };
    Err(conflict(flag).at(path.display()))
}

pub fn begin(args: &Args, target: &str, risk: Risk) -> Result<SavedStream, Failure> {
    let mut state = SavedStream::new(Stream::new(target, [], settings(args, risk))?);
    state.missing.clone_from(&args.input.missing);
    Ok(state)
}

pub fn conflict(flag: &str) -> Failure {
    Failure::usage(format!(
        "the state was begun with another {flag}; go on as it was begun, or begin another state"
    ))
}

fn settings(args: &Args, risk: Risk) -> Settings {
    let search = args.search.settings();
    Settings {
        form: search.form,
        max_conditions: search.max_conditions,
        min_accuracy: args.min_accuracy.map(Probability::get),
        risk,
    }
}
