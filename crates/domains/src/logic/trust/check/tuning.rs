//! The tuned numbers of a check, with what each trades.
//!
//! The seeded tests in `tests/logic/checks.rs` measure the false alarms and the failures found.

// The verdict.

/// In the test that can break a promised mean error, an error counts as at most this many times the
/// promise. More sees a growing tail, and is slower to show a rise in the usual errors.
pub(super) const MOST_ERROR: f64 = 8.0;
/// An error this many times the promised one is told of, even if runs allow no verdict. Less would
/// tell of more ordinary runs of bad luck.
pub(super) const FAR_OFF: f64 = 1.5;
/// The same for a skill that is below 0, and this far below the promise.
pub(super) const FAR_OFF_SKILL: f64 = 0.05;
/// The recent rows are the last one in this many. Fewer show a late failure, and more of luck.
pub(super) const RECENT_PART: usize = 4;
/// The most periods in the record over time. It has between half as many and all of them.
pub(super) const MOST_PERIODS: usize = 512;
/// The points of its chart. More are noisier.
pub(super) const CHARTED_PERIODS: usize = 32;
/// Fewer cells than this may be in order by chance.
pub(super) const FEWEST_SORTED: u64 = 50;
/// In a sorted table, runs count if neighbours show this many rows to a trial. More calls steady models
/// broken, and less leaves more tables undecided.
pub(super) const RUNS_IN_SORTED: f64 = 1.5;
/// The probabilities at which the bands of a scorecard begin, if it came with none.
pub(super) const BAND_EDGES: [f64; 3] = [0.5, 0.75, 0.9];
/// A label that a scorecard rules out costs as many bits as one of this probability.
pub(super) const LEAST_PROBABILITY: f64 = 1e-9;
/// For the AUC, odds are told apart between 2 to the power of this and its inverse.
pub(super) const ODDS_DOUBLINGS: u32 = 16;
/// Each doubling of the odds has 2 to the power of this many bins. Rows in one bin count as tied.
pub(super) const ODDS_BITS: u32 = 6;

// Amounts.

/// The largest amount, and the largest error, whose fourth power can be summed.
pub(super) const LARGEST_AMOUNT: f64 = 1e50;
/// Mistyped amounts are looked for among this many rows at a time. Fewer show a bump less clearly.
pub(super) const SLIP_ROWS: usize = 4096;
/// The rows that stay for the next look, so that the last rows of a table are not judged alone.
pub(super) const SLIP_OVERLAP: usize = 512;
/// An amount within this factor of the typical one is never mistyped, which spares most looks.
pub(super) const LEAST_SLIP: f64 = 3.0;
/// The blocks whose spread bounds a total. Fewer allow for longer runs, and give wider bounds.
pub(super) const TOTAL_BLOCKS: usize = 16;

// The rows that are kept. More cost memory and time, and show smaller drift.

/// The most rows that a column's profile is drawn from.
pub(super) const PROFILED_ROWS: usize = 10_000;
/// The most rows that are looked at for gross drift, so that a prediction is hardly slowed.
pub(super) const GLANCED_ROWS: usize = 400;
/// The first rows, in which units are looked for if none are known.
pub(super) const SURVEYED_ROWS: usize = 2000;
/// The most new rows that stand for all.
pub(super) const SAMPLED_ROWS: usize = 8192;
/// The rows that stand for the latest.
pub(super) const LATEST_ROWS: usize = 128;
/// Those are one in this many of the latest.
pub(super) const LATEST_SPACING: u64 = 4;

// Profiles. Finer ones show more drift, and more of the rows that a model was learned from.

/// The shares of a column's numbers at which it is cut into bins.
pub(super) const QUANTILES: [f64; 5] = [0.05, 0.25, 0.5, 0.75, 0.95];
/// The most categories that are named.
pub(super) const MOST_CATEGORIES: usize = 200;
/// A category in fewer rows is not named, since it might point to a person. Nor are fewer empty cells
/// or new categories taken for drift.
pub(super) const FEWEST_ROWS: usize = 3;

// Drift. Lower limits name more columns, and more that need no action.

/// The standard errors by which a single difference must exceed chance.
pub(super) const SURE: f64 = 3.0;
/// The population stability index from which a shift is named, as is customary.
pub(super) const NOTABLE_PSI: f64 = 0.1;
/// A smaller shift is named if it moves the mean prediction by this many standard deviations.
pub(super) const NOTABLE_EFFECT: f64 = 0.1;
/// The rise in the share of empty cells, or of unknown categories, that is named in any case.
pub(super) const NOTABLE_RISE: [f64; 2] = [0.02, 0.005];
/// The least factor that is taken for a change of unit, such as pounds for kilograms.
pub(super) const UNIT_FACTOR: f64 = 1.8;
/// Numbers whose logarithms spread more than this may reach down to zero, where one number is any
/// factor below the others. Those drawn evenly from zero upwards have a spread of 1.
pub(super) const WIDE_SPREAD: f64 = 0.5;
/// The rows that it takes to show that such numbers have become smaller.
pub(super) const LEAST_SMALLER_ROWS: f64 = 5.0;
/// From here on, a rise in a share is gross, and `predict` warns of it.
pub(super) const GROSS_SHARE: f64 = 0.4;
/// The same for a factor.
pub(super) const GROSS_FACTOR: f64 = 8.0;
/// The new categories that are named.
pub(super) const EXAMPLES: usize = 3;

// The refit of a scorecard's odds.

/// Its rounds. Each takes a Newton step in every parameter.
pub(super) const ROUNDS: usize = 60;
/// The most totals that it looks at in one round. More are slower.
pub(super) const MOST_TOTALS: usize = 100_000;
/// The precision of the prior on each parameter, which keeps it finite if no row is ever wrong.
pub(super) const RIDGE: f64 = 0.02;
/// The least slope, for points that say nothing or speak for the wrong class.
pub(super) const LEAST_SLOPE: f64 = 1e-6;

// Rows outside what was seen.

/// A number is outside if it is beyond the seen ones by this share of their range. Less would name
/// more rows that are only a little further out by chance.
pub(super) const OUTSIDE_LEEWAY: f64 = 0.1;
/// Out there, a range allows for this share of the column's whole effect again. More keeps it true
/// further out, and makes it say less nearby.
pub(super) const OUTSIDE_EFFECT: f64 = 1.0;
/// The least and the most that this multiplies the margins by.
pub(super) const LEAST_OUTSIDE_FACTOR: f64 = 2.0;
pub(super) const MOST_OUTSIDE_FACTOR: f64 = 1000.0;
