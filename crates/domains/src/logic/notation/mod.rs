//! A model written out: for the eye, as rules that can be edited, and as SQL and Python.

pub(super) mod export;
pub(super) mod formula;
mod rules_text;
pub(super) mod text;
