//! The numbers by which units are found. They were chosen on seeded simulations and on the
//! benchmark tables, with and without related rows.

/// Fewer rows than this show no pattern in how they are related.
pub(super) const FEWEST_ROWS: usize = 20;
/// Units are looked for in at least this many rows. More find smaller units, and take longer.
pub(super) const SURVEYED_ROWS: f64 = 5000.0;
/// A table of n rows has this many times √n surveyed, so that about 128 pairs are seen whole if
/// every row has one copy.
pub(super) const SURVEYED_PER_ROOT: f64 = 16.0;
/// A table in partitions is validated on at least this many rows. More give figures nearer to those
/// of the whole table, and keep one worker busy for longer.
pub(super) const VALIDATED_ROWS: f64 = 25_000.0;
/// Only this many columns are examined, besides those that are named like a key or hold times.
pub(super) const SURVEYED_COLUMNS: usize = 200;

/// The standard errors by which a sign must exceed chance. Many columns are tried, so it is high.
pub(super) const CLEAR_Z: f64 = 4.5;
/// The same for the errors of units that have been found, which are tested only once.
pub(super) const SOME_Z: f64 = 2.0;
/// Units that nothing names are not worth a mention unless they cost this many rows for a trial.
pub(super) const LEAST_DESIGN_EFFECT: f64 = 1.15;

/// The share of a design effect's excess over 1 that a condition is charged. A price in bits is
/// cautious already: the whole of it misses real effects, and far less learns units by heart.
pub(super) const CHARGED_SHARE: f64 = 0.6;
/// The pilot fit takes a key's errors to be at least this alike. Outcomes that grow with time can
/// hide how the keys differ, and a trusting pilot would then learn each by heart.
pub(super) const PILOT_CORRELATION: f64 = 0.5;

/// A column with fewer values is a category, whatever its name.
pub(super) const FEWEST_KEYS: usize = 4;
/// With fewer values than this, only a name or a panel makes a column even an unclear key.
pub(super) const FEW_KEYS: usize = 8;
/// A column with fewer values is a key only if its name says so.
pub(super) const MANY_KEYS: usize = 20;
/// A column is the wave of a panel if chance would give this many times as many equal pairs within
/// a key as there are, and at least this many.
pub(super) const MISSED_PAIRS: f64 = 40.0;
/// Sorted whole numbers are serial numbers if none repeats where this many would by chance.
pub(super) const MISSED_TIES: f64 = 20.0;

/// The pairs of rows on which a column is judged.
pub(super) const PAIRS: usize = 1500;
/// A column is fixed if it agrees in this share of pairs, beyond chance. The rest are slips.
pub(super) const FIXED_SHARE: f64 = 0.95;
/// A column restates another if its quantile moves less than this from one value of the other to
/// the next. Between unrelated columns it moves by a third.
pub(super) const SMOOTH_STEP: f32 = 0.04;
/// A column of numbers needs this many values for equal ones to be a sign.
pub(super) const FEWEST_SEED_VALUES: usize = 8;
/// Fixed columns are looked for from this many columns, those with the most values first.
pub(super) const SEEDS: usize = 12;
/// This many of those are followed up.
pub(super) const SEEDS_GROWN: usize = 3;

/// The rows whose neighbourhood is searched for copies.
pub(super) const PROBES: usize = 64;
/// This many of them must have copies.
pub(super) const COPIED_PROBES: usize = 12;
/// More rows than this near one another are a cluster in the data, and not copies.
pub(super) const MOST_COPIES: usize = 50;
/// Distances are taken in this many columns.
pub(super) const NEAR_COLUMNS: usize = 32;
/// A row is compared with at most this many originals, which keeps the time linear.
pub(super) const RECENT_ORIGINALS: usize = 256;

/// A table is taken to be sorted by at most this many columns.
pub(super) const SORT_COLUMNS: usize = 8;
/// Sorted tables that were joined give a class up to this many blocks. Runs in time give more.
pub(super) const BLOCKS_A_CLASS: usize = 4;
/// A column is smooth if its squared change from one row to the next is at most this share of that
/// over `SMOOTH_LAG` rows. A random walk has a quarter, and places listed in order about 0.4.
pub(super) const SMOOTH_SHARE: f64 = 1.0 / 3.0;
pub(super) const SMOOTH_LAG: usize = 4;
/// Rows in time are cut into this many stretches, each of which is a unit. Fewer would cover longer
/// runs, and estimate the spread between them less well.
pub(super) const STRETCHES: usize = 40;
/// Runs are held out in this many blocks. A run that crosses the edge of a block is both learned from
/// and tested: with 40 blocks as short as the runs, a fifth of the simulated bounds fail.
pub(super) const FEWEST_BLOCKS: usize = 10;
/// Each sorted part of a table, such as a class, is cut into this many, so that no fold takes it all.
pub(super) const BLOCKS_A_PART: usize = 5;
/// A slow drift is looked for between this many eras. Fewer show it sooner, and miss quicker ones.
pub(super) const ERAS: usize = 8;
/// The eras must differ this many times as much as by chance, which one column in 100,000 does.
pub(super) const CLEAR_DRIFT: f64 = 4.4;

/// A group with more of the `rows` than this is a common case, and not one thing.
pub(super) fn largest_unit(rows: usize) -> usize {
    rows / 10
}

/// A column is a likely leak if it leaves less than this share of the variance of the classes, as
/// one wrong label in 130 does. Strong but honest columns of public tables leave more.
pub(super) const LEAKED_CLASS: f64 = 0.03;
/// The same for the ranks of amounts, which honest columns follow more closely.
pub(super) const LEAKED_AMOUNT: f64 = 0.002;
