//! The numbers that were tuned, each with what it trades. `cargo xtask bench sequence` shows the
//! effect of a change.

// The search.

/// Rules are fitted on this many terms at most, and checked on all.
pub(super) const FITTED_ON: usize = 512;
/// A rule for integers must give this many further ones. Two rules count as one if they agree on
/// those that a chance speaks of.
pub(super) const OUTLOOK: usize = 16;
/// A rule that is this much longer than the best, or than no rule, is not worth a mention.
pub(super) const MENTION_BITS: f64 = 20.0;
/// The most rules that are kept as rivals.
pub(super) const POOL_CAPACITY: usize = 6;
/// Up to this many terms, rules are sought after each one; later, each time that their number doubles.
pub(super) const EAGER_TERMS: usize = 64;
/// Typos are rarer than the code of counts supposes.
pub(super) const TYPO_BITS: f64 = 1.0;
/// A wrong last term has no later one to show that the rule goes on.
pub(super) const LAST_TYPO_BITS: f64 = 3.0;

// The code of terms without a rule.

/// How much less likely a miss becomes with each bit of distance from the expected size.
pub(super) const DECAY: f64 = 0.42;
/// The share of belief that is spread out again after each term, so that one typo is forgotten.
pub(super) const FORGETTING: f64 = 0.04;
/// For this many terms a trend is expected to miss by at least 1: an exact one is itself a rule.
pub(super) const SCEPTICAL_TERMS: usize = 10;

// The verdict.

/// The least chance of a rule that is not a guess. A lower one gives more rules that are right, and
/// about as many more that are wrong.
pub(super) const CONVINCING: f64 = 0.6;
/// The least chance of a guess that calls a term a typo.
pub(super) const CORRECTING: f64 = 1.0 / 3.0;
/// The least chance of a runner-up, and of a guess that is worth reading.
pub(super) const REAL_CHANCE: f64 = 0.05;
/// A smaller share would still promise the very next term, on the least evidence that allows it.
/// That promise fails too often where a well-known sequence is imitated.
pub(super) const LEAST_SHARE: f64 = 0.01;

// The terms that each family reads. More tell rules apart better, and take longer.

/// Enough to get past typos at the highest degree.
pub(super) const POLYNOMIAL_WINDOW: usize = 96;
/// For quotients that are rounded down.
pub(super) const QUOTIENT_WINDOW: usize = 40;
/// Twelve rows of a triangle that is a product of two sequences.
pub(super) const TRIANGLE_WINDOW: usize = 78;
/// For multiples of well-known sequences.
pub(super) const CLASSIC_WINDOW: usize = 40;
/// For generating functions over factors 1 − xᵏ.
pub(super) const FRACTION_WINDOW: usize = 40;
/// The most terms that a transform other than totals is undone on.
pub(super) const TRANSFORM_WINDOW: usize = 40;

// How far each family searches. Further finds rarer rules, and takes longer on terms without one.

/// The highest degree of a polynomial.
pub(super) const POLYNOMIAL_DEGREE: usize = 30;
/// The n of the first term is below this.
pub(super) const QUOTIENT_ORIGINS: usize = 4;
/// The greatest q for which the digits of 1/q are tried.
pub(super) const MAX_DENOMINATOR: u32 = 2000;
/// The most earlier terms that a linear recurrence reads, if it may read each.
pub(super) const MAX_ORDER: usize = 24;
/// The longest step between the terms that a recurrence reads.
pub(super) const MAX_STRIDE: usize = 12;
/// How far back a recurrence reaches that reads only a few terms.
pub(super) const MAX_SPARSE_ORDER: usize = 32;
/// In a long sample the search starts afresh this many equations earlier, to get past more typos.
pub(super) const RESTART: usize = 30;
/// The solutions of a set of equations that are offered as rules.
pub(super) const KEPT_SOLUTIONS: usize = 2;
/// The longest rule that is sought among small coefficients.
pub(super) const DECODED_BITS: f64 = 80.0;
/// The greatest base b of a rule that gives a(bm + r) from a(m).
pub(super) const HALVING_BASE: usize = 4;
/// The most first terms that such a rule starts from.
pub(super) const HALVING_SEEDS: usize = 5;
/// The most sequences that take turns.
pub(super) const MAX_STRANDS: usize = 8;
/// The highest degree of the denominator of a generating function.
pub(super) const FRACTION_DEGREE: usize = 28;
/// The most factors other than 1 − x.
pub(super) const MAX_FACTORS: usize = 4;
/// The most irregular opening terms that the numerator takes in.
pub(super) const MAX_OPENING: usize = 6;
/// Each term reads all before it, and those of an exponential generating function are huge.
pub(super) const SERIES_REACH: usize = 600;
/// Each term reads all before it, so the time grows with the square of this.
pub(super) const EULER_REACH: usize = 12_000;

// Well-known sequences.

/// The length of the choice to name a sequence, in place of that of its family.
pub(super) const FAME_BITS: f64 = 2.5;
/// The share of that choice which goes to the few sequences that are taught at school.
pub(super) const SHARE_OF_SCHOOL: f64 = 0.5;

// What is shown.

/// The most rivals of a rule that are given.
pub(super) const RUNNERS_UP: usize = 3;
/// The most corrections of each kind that are listed.
pub(super) const LISTED: usize = 20;
/// The most terms that are shown of a runner-up.
pub(super) const GLIMPSE: usize = 5;
/// The most summands in a sum of powers that is still simple.
pub(super) const MAX_SUMMANDS: usize = 6;
/// The greatest numerator or denominator of a base that is sought in a sum of several powers.
pub(super) const MAX_BASE: i128 = 1000;
/// A form with numbers of more bits than this, or a greater n or degree, would not be simple.
pub(super) const MAX_SIZE: usize = 100;

// The chance.

/// A rule that is longer than the terms without a rule, by these bits over the number of terms, is
/// never more likely than not. A few terms leave a true rule no room to pay for itself, but many do.
pub(super) const ALLOWANCE: f64 = 150.0;

/// What each sign of a rule adds to the natural logarithm of its odds, and how rivals share a chance.
/// The example `chance_weights` shows how well these are calibrated at each length, and fits others.
/// Those that it fits have a smaller loss, but understate the chance of five to seven terms.
pub const CHANCE_WEIGHTS: [f64; 12] = [
    -3.91, // any rule
    0.7,   // the bits by which the tests that were passed outweigh the search and the typos
    0.95,  // the tests that were passed, as a share of all terms
    1.3,   // the bits of the terms without a rule, since small terms begin many sequences
    3.39,  // their share that a random walk takes, since small steps fall into patterns by luck
    1.64,  // their share that the rule saves
    -9.36, // the share of the terms that are irregular or mistyped
    0.94,  // a family that sequences often belong to, and do not just imitate for a while
    1.22,  // a linear recurrence, besides
    -1.6,  // three terms, which nearly any rule fits; it fades fast with more
    0.15,  // how fast a rival's share falls with each bit; at ln 2 the code would be the true prior
    0.5,   // how far a rival's share follows its own chance
];
