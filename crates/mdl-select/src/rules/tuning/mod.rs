//! The numbers that were tuned, each with what it trades.
//!
//! They were chosen for accuracy, size and time on the tables of `docs/benchmarks.md` and 26 others
//! from the same packages. Those that both forms share are here.

pub(super) mod amounts;
pub(super) mod card;
pub(super) mod list;
pub(super) mod ramps;

// The stages of a search on many rows.

/// Each stage has this many times the rows of the one before. More makes the early stages quicker,
/// and leaves more for the later ones to mend.
pub(super) const STAGE_FACTOR: u64 = 6;
/// A table with a third more than this many rows has a stage of this many, which is about where a card
/// settles. `cargo xtask bench everyday` shows what fewer cost in skill, and more in time.
pub(super) const SETTLING_ROWS: u64 = 36_000;
/// A description is cut back on as many rows as have this many bits of labels, at one a row at most.
/// A few conditions need no more.
pub(super) const SMALLER_BITS: f64 = 4000.0;
/// The fewest rows of the first stage.
pub(super) const FIRST_STAGE_ROWS: u64 = 2000;
/// The fewest rows of the first stage for each score that a row has.
pub(super) const FIRST_STAGE_ROWS_PER_SCORE: u64 = 50;
/// The most cells that are gathered in one place for the first stages. More saves rounds on very
/// large tables, and moves more rows.
pub(super) const DRAFT_CELLS: u64 = 8 << 20;

// Wide tables.

/// A space is screened if it has more attributes than this, and more than twice as many as are kept.
pub(super) const UNSCREENED_ATTRIBUTES: usize = 1024;
/// As many attributes are kept as there are rows, within these limits. More finds attributes that
/// matter only beside others, and takes longer.
pub(super) const KEPT_ATTRIBUTES: (u64, u64) = (256, 2048);
/// The most rows that screening looks at.
pub(super) const SCREENING_ROWS: u64 = 20_000;
/// The most scores that it looks at, those with the greatest gradients first.
pub(super) const SCREENED_SCORES: usize = 32;
/// With more than so many attributes, histograms visit only the cells outside each one's commonest
/// bin, if those are at most this share. Visiting one takes longer than a cell of a full row does.
pub(super) const SPARSE_ATTRIBUTES: usize = 64;
pub(super) const SPARSE_SHARE: f64 = 0.15;

/// A histogram is filled for this many attributes at a time, whose bins fit in the nearest cache.
pub(super) const CACHED_ATTRIBUTES: usize = 40;

// The space of descriptors.

/// The most literals in a conjunction.
pub(super) const MAX_LITERALS: usize = 8;
/// The most levels in a set that the search proposes at once.
pub(super) const MAX_SET: usize = 12;
/// The fewest and the most bins of an ordered attribute. More bins place a cut better before any
/// zooming, and make each cut dearer.
pub(super) const BINS: (f64, f64) = (8.0, 48.0);
/// The share of the code space that the cuts between bins have. The other gaps have the rest.
pub(super) const COARSE_SHARE: f64 = 0.8;

// The prices of structure.

/// A condition of a list must also save this share of the labels' length. More keeps the models of large
/// tables shorter, and less accurate.
pub(super) const CONDITION_SHARE: f64 = 1e-4;
/// The uses that each attribute is taken to have had at the start. Fewer favour using one again.
pub(super) const PRIOR_USES: f64 = 0.7;
/// About the bits of the shape and the weight that come with a test or ramp. A design effect
/// multiplies these too.
pub(super) const ATTENDANT_BITS: f64 = 6.0;

// The search for conjunctions.

/// A further literal is tried only if its gain is at least this share of its price. Less finds
/// more literals that pay only together, and takes longer.
pub(super) const MIN_GAIN_TO_PRICE: f64 = 0.5;
/// What is added to a variance when a gain is estimated: this share of the excess, and this
/// constant. They keep a few surprising rows from promising too much.
pub(super) const GAIN_DAMPING: (f64, f64) = (0.15, 0.1);
/// The nats that a change to a conjunction must save to be tried.
pub(super) const MIN_REVISION_NATS: f64 = 0.1;
