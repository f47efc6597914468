//! The tuned numbers of amounts. They were chosen on the ten tables of amounts in
//! `docs/benchmarks.md`, clean and with a tenth of the amounts wrong.

// The scale of the amounts.

/// The points of a score of 1. They are fine enough for the caller to round as it sees fit.
pub const POINTS_PER_SCORE: f64 = 1e5;
/// The least σ, as a share of the amounts' own spread. With less, a card spends its lines on
/// amounts that follow a formula exactly, and gains next to nothing in the mean error.
pub const LEAST_DEVIATION: f64 = 0.03;
/// Effects may multiply if this share of the amounts is positive. The others then count as wild.
pub const LEAST_POSITIVE_SHARE: f64 = 0.9;
/// The most amounts at one end that a gap may part from the bulk, as one in so many.
pub const OUTLYING_ONE_IN: usize = 16;
/// There is a gap where an amount is this many times as far from the median as the one before.
pub const GAP_RATIO: f64 = 4.0;

// Counts.

/// A rate is at most e to this power times the mean rate, so that sums stay finite.
pub const GREATEST_RATE_SCORE: f32 = 20.0;
/// A row's information is at least this share of its squared error, so that no line rests on a few
/// huge counts. More than this slows the fit of rare events.
pub const SURPRISE_AS_INFORMATION: f32 = 0.3;
/// What is added to a segment's real and expected count. It keeps the level of all zeros finite.
pub const PSEUDO_COUNT: f64 = 0.5;

// The search.

/// An error counts as at most this many σ when patterns are sought among the wild rows.
pub const MISFIT_LIMIT: f32 = 6.0;
/// A conjunction comes before the ramps if it is worth this many times the best single test.
pub const DOMINANCE: f64 = 2.0;
/// The best conjunctions of a beam, whose tests are tried as the conditions of ramps.
pub const CONDITIONS_FROM_BEAM: usize = 6;
/// The most conditions that one round tries. Each costs a pass over its rows.
pub const TRIED_CONDITIONS: usize = 24;
/// The ramps within a condition that one round may choose among.
pub const POOLED_RAMPS_WITHIN: usize = 10;

// Segments.

/// A condition of a list must save this many nats for each row, so that the list stays short.
pub const SEGMENT_NATS_PER_ROW: f64 = 0.002;
/// The next rules that are put to the exact Q in each step.
pub const TRIED_SEGMENTS: usize = 8;

/// A segment has at least this many rows. Fewer may be wrong amounts that happen to lie together.
pub const FEWEST_SEGMENT_ROWS: f64 = 5.0;
