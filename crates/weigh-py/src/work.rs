//! Work that releases the GIL, answers Ctrl-C, and fails with ordinary exceptions.

use std::cell::RefCell;

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use pyo3::exceptions::{PyKeyboardInterrupt, PyRuntimeError};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use weigh::remedy::Message;

use crate::failure::{Result, as_argument};

/// How long a signal may go unnoticed.
const PATIENCE: Duration = Duration::from_millis(50);

thread_local! {
    /// What the job on this thread has noted. It cannot warn by itself, since it lacks the GIL, and
    /// warnings belong to the thread that called.
    static NOTES: RefCell<Vec<Message>> = const { RefCell::new(Vec::new()) };
}

/// Has Python warn of these `notes` when the job of [`run`] or [`here`] that calls this has ended.
pub fn note(notes: impl IntoIterator<Item = Message>) {
    NOTES.with_borrow_mut(|noted| noted.extend(notes));
}

fn warn<T>(py: Python<'_>, (result, notes): (Result<T>, Vec<Message>)) -> Result<T> {
    for note in notes {
        (py.import("weigh._notes")?).call_method1("warn", (note.worded(as_argument),))?;
    }
    result
}

/// Whoever waits for a job.
pub struct Caller(Weak<()>);

impl Caller {
    /// What an observer answers: the job goes on while it is waited for.
    pub fn flow(&self) -> ControlFlow<()> {
        match self.0.strong_count() {
            0 => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        }
    }

    /// An error once nobody waits.
    pub fn check(&self) -> Result<()> {
        let waits = self.flow().continue_value();
        Ok(waits.ok_or_else(|| PyKeyboardInterrupt::new_err(()))?)
    }
}

/// Runs `job` on so many `threads`, or on all cores, while this thread watches for signals.
///
/// Each job has a pool of its own: a shared one would have no threads after a `fork`.
pub fn run<T: Send + 'static>(
    py: Python<'_>,
    threads: Option<usize>,
    job: impl FnOnce(&Caller) -> Result<T> + Send + 'static,
) -> Result<T> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0));
    let pool = (pool.build()).map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
    let (waiting, (sender, receiver)) = (Arc::new(()), channel());
    let caller = Caller(Arc::downgrade(&waiting));
    pool.spawn(move || _ = sender.send((guarded(|| job(&caller)), NOTES.take())));
    let ended = py.detach(move || {
        loop {
            match receiver.recv_timeout(PATIENCE) {
                Ok(ended) => return Ok(ended),
                Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())?,
                Err(lost) => return Err(PyRuntimeError::new_err(lost.to_string())),
            }
        }
    });
    warn(py, ended?)
}

/// Runs a short `job` on this thread alone, without the GIL.
pub fn here<T: Send>(py: Python<'_>, job: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    thread_local! {
        /// As the only thread of a pool, it does parallel work itself.
        static POOL: Option<rayon::ThreadPool> =
            rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build().ok();
    }
    let ended = py.detach(|| POOL.with(|_| (guarded(job), NOTES.take())));
    warn(py, ended)
}

/// Take it only without the GIL.
pub fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// PyO3 would raise a panic as a `BaseException`, which `except Exception` lets through.
fn guarded<T>(job: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(job)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let why = (text.or(panic.downcast_ref::<&str>().copied())).unwrap_or("no reason given");
        Err(PyRuntimeError::new_err(format!("a bug in weigh: {why}")).into())
    })
}

/// Bytes for `numpy.frombuffer`.
pub type Buffer = Py<PyByteArray>;

pub fn buffer<T: Copy, const N: usize>(
    py: Python,
    values: &[T],
    bytes: fn(T) -> [u8; N],
) -> Result<Buffer> {
    let filled = PyByteArray::new_with(py, values.len() * N, |all| {
        for (place, &value) in all.as_chunks_mut().0.iter_mut().zip(values) {
            *place = bytes(value);
        }
        Ok(())
    });
    Ok(filled?.unbind())
}
