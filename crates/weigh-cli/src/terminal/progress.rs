//! A progress bar that appears only on a terminal, and only once the work has proved long.

use std::fmt::Display;
use std::io::{self, IsTerminal};
use std::sync::LazyLock;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressStyle};

use super::safe;

const DELAY: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);
const SPINNER: &str = "{spinner} {msg} {elapsed}";
const BAR: &str = "{spinner} {msg} [{bar:24}] {percent}% {elapsed}";

/// The bars that are showing, which a message must not be written over.
static SHOWING: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Shows progress on standard error until it is dropped. Drop it before printing results.
pub struct Progress {
    bar: ProgressBar,

    painter: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Progress {
    /// Starts as a spinner beside `doing`.
    pub fn new(doing: impl Display) -> Self {
        let bar = ProgressBar::hidden();
        let painter = io::stderr().is_terminal().then(|| {
            bar.set_style(style(SPINNER));
            let (stop, stopped) = mpsc::channel();
            let bar = bar.clone();
            let paint = move || {
                let waited = |time| stopped.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
                if waited(DELAY) {
                    let bar = SHOWING.add(bar);
                    while waited(TICK) {
                        bar.tick();
                    }
                    bar.finish_and_clear();
                }
            };
            (stop, thread::spawn(paint))
        });
        let progress = Self { bar, painter };
        progress.message(doing);
        progress
    }

    /// Says what is being done now.
    pub fn message(&self, doing: impl Display) {
        if self.painter.is_some() {
            self.bar.set_message(safe(&doing.to_string()).into_owned());
        }
    }

    /// Turns the spinner into a bar that is `done / total` full.
    pub fn set(&self, done: u64, total: u64) {
        if self.bar.length().is_none() {
            self.bar.set_style(style(BAR));
        }
        self.bar.set_length(total);
        self.bar.set_position(done);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((stop, painter)) = self.painter.take() {
            drop(stop);
            _ = painter.join();
        }
    }
}

/// Takes any bar off the screen while `write` runs.
pub(super) fn suspend(write: impl FnOnce()) {
    SHOWING.suspend(write);
}

fn style(template: &str) -> ProgressStyle {
    let style = ProgressStyle::with_template(template).expect("the templates are constants");
    style.progress_chars("=> ")
}
