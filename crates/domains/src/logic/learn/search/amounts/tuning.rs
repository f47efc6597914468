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
/// Numbers from 0 or 1 are counts if they grow rarer, and the greatest has at most this
/// share of the rows. More takes the grades of a disease for counts.
pub const COUNTS_TAIL: f64 = 0.01;
/// Many numbers are amounts if the middle half of the rows spans less than this share of their range.
/// Codes that are equally common span a half, and normal amounts a quarter.
pub const BUNCHED: f64 = 0.35;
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
/// The search takes this many of the greatest amounts for the next one. With none, one row can pay
/// for a rule, and with more the lines of a card add up less well.
pub const CAPPED_AMOUNTS: usize = 3;
/// A trial fit lowers the dispersion to no less than this share. With less, a card spends its lines
/// on amounts that follow a formula exactly.
pub const LEAST_DISPERSION: f64 = 0.01;
/// The trial is made again if the dispersion has fallen below this share.
pub const SETTLED_DISPERSION: f64 = 0.7;
/// Where fits are compared, a prediction counts as at least this share of the mean amount, since one
/// of 0 would make any amount above it infinitely long.
pub const LEAST_PREDICTION: f64 = 0.02;

// Durations.

/// What a score of 1 adds to the logarithm of a risk. Most effects on a risk are small, and a prior
/// that expects as much finds more of them: the concordance is 0.66 at 0.3, in longer cards.
pub const RISK_UNIT: f64 = 0.12;
/// The same for counts. With 1, the prior draws a large effect in by several percent, so that the
/// predictions on each side of its line do not add up.
pub const COUNT_UNIT: f64 = 1.4;
/// With few events a rule is charged this share of its price, and with so many, halfway to all of it.
/// At the full price, a study of 60 events gets no rule. With less, cards fit chance.
pub const FEW_EVENTS: (f64, f64) = (0.5, 3000.0);
/// The bits that a trial must save at that price, or rules are charged in full. Without this, a
/// fifth of the tables of pure noise get a rule. With more, small studies get none.
pub const CLEAR_SAVING: f64 = 13.0;
/// The events between two corners of a hazard. Fewer follow it closer, and fit more chance.
pub const EVENTS_PER_CORNER: usize = 10;
/// The most corners. Each is a line of the rules as text.
pub const MOST_CORNERS: usize = 20;

// Mistyped amounts.

/// Bumps are looked for among about this many rows. More would show only slips too rare to matter.
pub const JUDGED_MISSES: usize = 20_000;
/// A bump reaches this many times the median distance of the ratios from 1.
pub const REACH_IN_MEDIANS: f64 = 5.0;
/// The least and the most that it reaches, in powers of ten. Beyond that, bumps would merge.
pub const REACH: (f64, f64) = (0.05, 0.33);
/// A bump has at most this share of the rows that are near a ratio of 1.
pub const LARGEST_BUMP: f64 = 0.25;
/// A bump of this many rows tells how common slips are.
pub const CLEAR_BUMP: f64 = 4.0;
/// The most strata, and the fewest rows of one.
pub const MOST_STRATA: usize = 3;
/// For each slip in a bump, at most about this many lie outside.
pub const MISSED_SLIPS: f64 = 0.3;
/// Beyond a gap, an amount is absurd at this many times the bulk's distance from the median.
pub const FENCE_AT_GAP: f64 = 2.0;
/// The same where the sample showed no gap. More rows may well have a longer tail.
pub const FENCE_WITHOUT_GAP: f64 = 25.0;

// From typical amounts to means.

/// The most times that the levels are moved. More than one is needed only where predictions are
/// held at an end of the range.
pub const PASSES: usize = 6;
/// A level is rounded to at most this share of its rows' mean error, and of their mean amount.
pub const ROUNDING: (f64, f64) = (0.02, 0.005);

// The rounding of a card.

/// Points are rounded to at most this share of σ, so that all their rounding adds little to it.
pub const STEP_PER_DEVIATION: f64 = 1.0 / 16.0;
/// Rounding a slope moves its furthest end by at most about this many of those steps.
pub const SLOPE_STEPS: f64 = 4.0;
/// The coarsest step of effects that multiply: one in a hundred.
pub const COARSEST_SHARE: f64 = 0.01;
