//! The loop and the comparison, through their public interface.

mod coins;
mod compare;
mod duels;
mod guarantees;
mod paper;
mod policies;
mod runs;
mod saving;
