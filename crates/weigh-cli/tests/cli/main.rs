//! The `weigh` program, run as a user runs it. One binary, because each costs a link.

mod cards;
mod check;
mod compare;
mod demo;
#[cfg(unix)]
mod docs;
mod io;
mod learn;
mod predict;
mod profile;
mod reliability;
mod sandbox;
mod sequence;
mod show;
mod stream;
mod suspects;
mod version_1;
mod version_2;
