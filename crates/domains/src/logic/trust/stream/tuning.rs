//! The numbers that were chosen for streams, each with what it trades.
//!
//! `benches/peers/stream.py` shows their effect on accuracy and speed.

use learner_schema::Share;

// The race

/// The chance that a description takes the lead although it is no better. That costs little, and no
/// stated bound depends on it.
pub(super) const SUCCESSION_RISK: f64 = 0.2;
/// The descriptions that race at once, among them "no change" and the commonest class.
pub(super) const CAPACITY: usize = 8;
/// The part of the risk that each of those two takes, which leaves most of it to the rules.
pub(super) const BASELINE_SHARE: Share = Share::OneOf(16);
/// Two descriptions are compared on this many of the latest rows.
pub(super) const COMPARED_ROWS: usize = 1024;
/// The most descriptions of past concepts that are kept, in case one returns.
pub(super) const REMEMBERED_CONCEPTS: usize = 16;
/// Past concepts are tried on this many of the latest rows.
pub(super) const RECALL_ROWS: usize = 256;

// When to search, and which rows

/// Below this age a search costs little and finds much, so the wait is only a small share of it.
pub(super) const YOUNG: u64 = 200;
/// The wait for the next search at such an age, as a share of it.
pub(super) const YOUNG_GROWTH: f64 = 0.3;
/// The same share later on, by how many searches have changed nothing. With 0.5 throughout, real
/// streams gain a tenth of a point, and most take about half as long again.
pub(super) const GROWTH: [f64; 3] = [0.5, 1.0, 2.0];
/// From this age, a leader that reads the past waits as if it had kept the lead through a search, and
/// if it is a scorecard, no formula is looked for. It follows a moving level by itself, and its
/// searches cost double. The longer wait saves a third of the time of such streams, and costs them up
/// to half a point. Applied to other leaders, it loses up to six points on concepts that drift.
pub(super) const MATURE: u64 = 1000;
/// The fewest rows between two searches.
pub(super) const LEAST_WAIT: u64 = 12;
/// A search waits for more than this many rows a class. Many classes make it slow, and with fewer
/// rows no rule would pay.
pub(super) const ROWS_A_CLASS: usize = 3;
/// The fewest latest rows that are described by themselves, to follow a slow drift.
pub(super) const LEAST_PART: usize = 100;
/// The fewest such rows for each class.
pub(super) const PART_ROWS_A_CLASS: usize = 20;
/// Where the past pays, the rules that do without it are learned from at most so many of the latest
/// rows. More take as long as the main search, and predict no better.
pub(super) const STAND_IN_ROWS: usize = 2048;
/// Or from so many for each class, where that is more.
pub(super) const STAND_IN_ROWS_A_CLASS: usize = 200;
/// The most grades, such as 1, 1.5 and 2, that a stream takes as classes.
pub(super) const MOST_GRADES: usize = 30;

// The row before

/// The past is offered once there are this many rows for each pair of classes. With fewer, rules on
/// the previous label seldom pay, and "no change" stands in for them at no cost.
pub(super) const ROWS_FOR_A_PAIR: usize = 4;
/// The change in a column is offered if the column's correlation with its previous value is at least
/// this. So independent rows, whose changes are noise, are searched no more slowly.
pub(super) const LEAST_CORRELATION: f64 = 0.3;
/// The latest rows on which a column's correlation with its previous value is measured.
pub(super) const CORRELATED_ROWS: usize = 1024;
/// A column wanders if its correlation with its previous value is above this. A promise then waits
/// for a trial.
pub(super) const WANDERING_CORRELATION: f64 = 0.7;
/// The latest rows on which it is measured whether a column wanders.
pub(super) const WANDERING_ROWS: usize = 64;
/// A change is rounded to this many digits of its terms, so that 0.3 − 0.2 equals 0.2 − 0.1.
pub(super) const CHANGE_DIGITS: i32 = 12;
/// A late label is offered if it agrees with the row's own by so many standard errors beyond chance.
/// Fewer let stale labels into the rules, and more keep out those that are only a little late.
pub(super) const LATE_LABEL_ERRORS: f64 = 2.5;

// Promises

/// The trials that run at once, each begun a part of a stretch after the one before.
pub(super) const OVERLAP: u32 = 4;
/// The latest trials that are remembered: those of 50,000 rows.
pub(super) const REMEMBERED_TRIALS: usize = 400;
/// Nothing is promised until the label has gone back to an earlier class this often. In a stream
/// that is sorted by label it never does.
pub(super) const LEAST_RETURNS: u64 = 3;
/// An endorsement picks the moment that looks best, so rows in runs must show more stretches for it.
pub(super) const ENDORSING_STRETCHES: usize = 3;
/// Once a column that the rules read has gone empty, nothing is promised until so many rows without
/// it have had a label. The detector of changes needs about as many.
pub(super) const ROWS_WITHOUT_A_COLUMN: usize = 125;
/// A bound takes a root search, so an endorsement is looked for once in this many labelled rows.
pub(super) const ENDORSEMENT_ROWS: u64 = 8;

// Columns that go empty

/// A column has gone empty once a run of empty cells is so long, and twice as long as any that was
/// not listed. Shorter runs would tell sooner, and also of every night that a sensor sleeps.
pub(super) const LEAST_EMPTY_RUN: u64 = 30;
/// The run must also have less than this chance, given how often the column has been filled.
pub(super) const EMPTY_RUN_CHANCE: f64 = 1e-9;
