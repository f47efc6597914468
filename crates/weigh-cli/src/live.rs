//! Reading a pipe that may never end, in a way that Ctrl-C can break off without losing the result.

use std::path::Path;
use std::sync::mpsc::RecvTimeoutError;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::{Duration, Instant};

use rayon::ThreadPoolBuilder;

use crate::failure::Failure;

/// Whether rows may have to be waited for, and cannot be read again.
pub fn is_live(path: &Path) -> bool {
    path.as_os_str() == "-" || !path.is_file()
}

/// What a reading has gathered so far.
pub struct Gathered<T>(Mutex<Option<T>>);

impl<T> Gathered<T> {
    fn lock(&self) -> MutexGuard<'_, Option<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Changes it, unless the reading has been broken off.
    pub fn with<R>(&self, change: impl FnOnce(&mut T) -> R) -> Option<R> {
        self.lock().as_mut().map(change)
    }
}

/// Lets `read` add to a `state`. Gives that state, and what `read` returned unless Ctrl-C came first.
///
/// The state gets a `checkpoint` about every second, or less often if that would take more than a
/// twentieth of the time.
pub fn until_interrupted<T: Send + 'static, R: Send + 'static>(
    state: T,
    read: impl FnOnce(&Gathered<T>) -> R + Send + 'static,
    checkpoint: impl Fn(&mut T) -> Result<(), Failure>,
) -> Result<(T, Option<R>), Failure> {
    let (sender, endings) = mpsc::channel();
    let interrupt = sender.clone();
    crate::interrupt::on_request(move || _ = interrupt.send(None))?;

    let state = Arc::new(Gathered(Mutex::new(Some(state))));
    let gathered = Arc::clone(&state);
    // A read cannot be cancelled, so it has a thread that can be left behind. That is in a pool of
    // its own: this thread may be the only one of the program's pool, and it only waits.
    let pool = ThreadPoolBuilder::new().num_threads(rayon::current_num_threads());
    (pool.build()?).spawn(move || _ = sender.send(Some(read(&gathered))));
    let mut wait = Duration::ZERO;
    let ending = loop {
        match endings.recv_timeout(wait.max(Duration::from_secs(1))) {
            Err(RecvTimeoutError::Timeout) => {
                let start = Instant::now();
                state.with(&checkpoint).transpose()?;
                wait = 20 * start.elapsed();
            }
            ending => break ending.ok().flatten(),
        }
    };
    Ok((state.lock().take().expect("it is taken only here"), ending))
}
