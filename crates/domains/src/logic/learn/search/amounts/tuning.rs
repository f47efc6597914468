//! The tuned numbers of amounts, counts and durations. `cargo xtask bench corpus` shows their effect.

// Classes or amounts.

/// Up to this many different numbers are classes, unless they seldom repeat or tail off as counts do.
pub const FEW_NUMBERS: usize = 12;
/// Up to this many are classes even if they seldom repeat, as in a tiny table of three grades.
pub const FEWEST_AMOUNTS: usize = 5;
/// Numbers seldom repeat if each has fewer rows than this: among few numbers, and among many.
pub const ROWS_PER_CLASS: (f64, f64) = (1.5, 3.0);
/// More numbers than this are many.
pub const MANY_NUMBERS: usize = 30;
/// Few numbers from 0 are counts if each is rarer than the last, and the greatest has at most this
/// share of the rows. More takes the grades of a disease for counts.
pub const COUNTS_TAIL: f64 = 0.01;
/// Numbers may be codes if this share of some column's variance lies between them. Less takes
/// amounts for codes by chance.
pub const CODES_EXPLAIN: f64 = 0.25;
/// They are codes if neighbours differ by this share of what any two do. Codes give about 1, and
/// amounts about 0.
pub const CODES_ROUGHNESS: f64 = 0.5;
/// The most rows that are looked at for that.
pub const JUDGED_ROWS: usize = 5000;

// Counts.

/// The loss of counts is tried if this share of the amounts are zero. Less costs a trial fit more often.
pub const FEWEST_ZEROS: f64 = 0.02;
/// With this share of zeros, a robust fit is not trusted to say which amounts are mistakes.
pub const CLUSTER_OF_ZEROS: f64 = 0.1;
/// Whole amounts are called counts if those above zero have at most this median. Prices have more.
pub const LARGEST_USUAL_COUNT: f64 = 100.0;
/// A count is absurd beyond a gap of this ratio. A real tail seldom has one above 5.
pub const ABSURD_GAP: f64 = 30.0;
/// A trial fit lowers the dispersion to no less than this share. With less, a card spends its lines
/// on amounts that follow a formula exactly.
pub const LEAST_DISPERSION: f64 = 0.01;
/// The trial is made again if the dispersion has fallen below this share.
pub const SETTLED_DISPERSION: f64 = 0.7;
/// Where fits are compared, a prediction counts as at least this share of the mean amount, since one
/// of 0 would make any amount above it infinitely long.
pub const LEAST_PREDICTION: f64 = 0.02;

// Durations.

/// The events between two corners of a hazard. Fewer follow it closer, and fit more chance.
pub const EVENTS_PER_CORNER: usize = 10;
/// The most corners. Each is a line of the rules as text.
pub const MOST_CORNERS: usize = 20;
