//! Reading a pipe that may never end, in a way that Ctrl-C can break off without losing the result.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread;

use crate::failure::Failure;

/// Whether rows may have to be waited for, and cannot be read again.
pub fn is_live(path: &Path) -> bool {
    path.as_os_str() == "-" || !path.is_file()
}

/// What a reading has gathered so far.
pub struct Gathered<T>(Arc<Mutex<Option<T>>>);

impl<T> Gathered<T> {
    /// Changes it, unless the reading has been broken off.
    pub fn with<R>(&self, change: impl FnOnce(&mut T) -> R) -> Option<R> {
        let mut state = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        state.as_mut().map(change)
    }
}

/// Lets `read` add to a `state`. Gives that state, and what `read` returned unless Ctrl-C came first.
pub fn until_interrupted<T: Send + 'static, R: Send + 'static>(
    state: T,
    read: impl FnOnce(&Gathered<T>) -> R + Send + 'static,
) -> Result<(T, Option<R>), Failure> {
    let (sender, endings) = mpsc::channel();
    let interrupt = sender.clone();
    crate::interrupt::on_request(move || _ = interrupt.send(None))?;

    let state = Arc::new(Mutex::new(Some(state)));
    let gathered = Gathered(Arc::clone(&state));
    // A read cannot be cancelled, so it has a thread that can be left behind.
    thread::spawn(move || _ = sender.send(Some(read(&gathered))));
    let ending = endings.recv()?;
    let state = state.lock().unwrap_or_else(PoisonError::into_inner).take();
    Ok((state.expect("it is taken only here"), ending))
}
