//! The loop and the comparison, through their public interface.

mod audits;
mod coins;
mod compare;
mod duels;
mod guarantees;
mod measures;
mod paper;
mod policies;
mod runs;
mod saving;
