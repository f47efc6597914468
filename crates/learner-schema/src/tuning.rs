//! The tuned numbers of the race, the change detector and the comparison, with what each trades.
//!
//! None of them can make an endorsement false. `examples/simulate.rs` and the seeded tests in
//! `tests/race` measure the delays and the false alarms that they do change.

// The race.

/// The examples that a listed hypothesis is given before it may lose its place to the next in the
/// list. A longer turn tells close hypotheses apart better, and reaches the list's end later.
pub(crate) const TURN: u64 = 256;
/// The fewest shared examples on which a simpler hypothesis can be called level with the leader.
/// With fewer, luck changes the lead more often.
pub(crate) const LEVEL_AFTER: u64 = 30;
/// The field's usual dispersion is measured again after this many examples, and before any
/// endorsement. More often is slower.
pub(crate) const DISPERSION_RENEWAL: u64 = 64;
/// The dispersion from before a restart counts as much as that of this many active hypotheses. More
/// guards better against runs just after a change, and delays the next endorsement.
pub(crate) const FORMER_WEIGHT: f64 = 4.0;
/// The longest example. It keeps every record far inside the range of an `f64`.
pub(crate) const MAX_LENGTH: f64 = 1e12;

// The change detector.

/// The rises that are bet on, as factors on the odds of an error. Each further one costs time and a
/// share of the stake.
pub(crate) const ODDS: [f64; 4] = [1.4, 2.5, 8.0, 100.0];
/// Half of the prior on the time of a change lies within this many examples. More finds a late
/// change sooner, and an early one later.
pub(crate) const PRIOR_SPAN: f64 = 1000.0;
/// A rise may be under way once a stake has grown by this factor, and the dispersion is then not
/// measured. With more, a slow rise passes for a run; with less, runs pass for rises.
pub(crate) const CALM_GROWTH: f64 = 8.0;
/// A faultless record shorter than this may not have met a run yet, so its dispersion is taken to
/// be at least this over its length. More gives fewer false alarms, and later early ones.
pub(crate) const MATURE_TRIALS: f64 = 1500.0;
/// What was shown at one dispersion is tested again once that has grown by this factor.
pub(crate) const DISCREDITING_GROWTH: f64 = 2.0;
/// A baseline takes a root search, so it is renewed only after this many examples.
pub(crate) const BASELINE_RENEWAL: u64 = 16;

// Audits and comparisons. Skipping a look never makes an anytime test wrong, only a little late.

/// A comparison makes its tests whenever the rows have grown by one part in this many.
pub(crate) const LOOKS: u64 = 512;
/// The same where a look may go through all the groups, as in an audit.
pub(crate) const LOOKS_AT_GROUPS: u64 = 64;
/// The large shares of its wealth that an audit of parts of hits stakes on each row. They show a gross
/// failure in few rows, and each takes a share of the risk.
pub(crate) const STAKES: [f64; 3] = [0.9, 0.6, 0.3];
/// With up to this many predictors, every pair is followed on every row. The time grows with its
/// square.
pub(crate) const ALL_PAIRS_UP_TO: usize = 32;
/// With more predictors, a pair is followed while one of the two is among this many at the top.
pub(crate) const CONTENDERS: usize = 8;
/// Two predictors are compared as separate arms if they share less than this part of the rows of
/// the one that has fewer. Pairing is the more powerful, but uses only the shared rows.
pub(crate) const LEAST_SHARED: f64 = 0.05;
/// The standard errors that a mean is marked down by in the ranking, as p̂ is at 95%.
pub(crate) const RANKING_MARGIN: f64 = 1.645;
/// The largest error whose fourth power can be summed.
pub(crate) const LARGEST_ERROR: f64 = 1e50;
