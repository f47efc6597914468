//! Requests to stop, for commands that still have results to give when one comes.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{io, thread};

use signal_hook::{consts, flag};

/// How long a request may go unnoticed.
const PATIENCE: Duration = Duration::from_millis(50);
/// The exit code of a program that Ctrl-C has ended.
const INTERRUPTED: i32 = 130;

/// Calls `stop` at Ctrl-C, at `kill`, or when the terminal closes, unless the program runs under
/// `nohup`. A second Ctrl-C ends the program at once, in case its output has stalled.
pub fn on_request(stop: impl FnOnce() + Send + 'static) -> io::Result<()> {
    let is_asked = Arc::new(AtomicBool::new(false));
    for signal in [consts::SIGINT, consts::SIGTERM] {
        flag::register_conditional_shutdown(signal, INTERRUPTED, Arc::clone(&is_asked))?;
        flag::register(signal, Arc::clone(&is_asked))?;
    }
    #[cfg(unix)]
    if is_ignored(consts::SIGHUP) == Some(false) {
        flag::register(consts::SIGHUP, Arc::clone(&is_asked))?;
    }
    thread::spawn(move || {
        while !is_asked.load(Ordering::Relaxed) {
            thread::sleep(PATIENCE);
        }
        stop();
    });
    Ok(())
}

/// Whether the program was started with `signal` ignored. Only Linux tells this to safe code.
#[cfg(unix)]
fn is_ignored(signal: i32) -> Option<bool> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|it| it.strip_prefix("SigIgn:"))?;
    Some(u128::from_str_radix(mask.trim(), 16).ok()? >> (signal - 1) & 1 == 1)
}
