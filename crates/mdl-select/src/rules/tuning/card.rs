//! The tuned numbers of scorecards.

use crate::rules::settings::Effort;

// What a card is charged.

/// The share of its structure's bits that a card is charged. A code spends bits on telling apart
/// descriptions that predict much alike, so at full price small tables are underfitted.
pub const STRUCTURE_RATE: f64 = 0.55;
/// What a line or doublings are charged beside a conjunction of as many bits. With no knot to
/// choose they have little room to fit chance, and small tables need many weak ones.
pub const LINE_RATE: f64 = 0.25;
/// The same for a ramp between knots, and for a single test that has no threshold. Less gives
/// longer cards, which are a little more accurate.
pub const PLAIN_RATE: f64 = 0.7;
/// A card is a rule at all only if it would still beat "no rule" without this share of its
/// discounts: for classes, and for a loss of one score, which fits chance more easily. With 1 weak
/// effects in a few hundred rows are missed, and with 0 shuffled labels often get a rule.
pub const PROOF_SHARE: (f64, f64) = (0.4, 0.7);
/// The share of the bits of a weight's precision that is charged. The prior shrinks a weak weight,
/// so it does less harm than its bits suggest.
pub const PRECISION_RATE: f64 = 0.22;
/// Each threshold, knot, category and number that is printed must save this share of the bits of
/// "no rule", or of one bit a row if that is less. More gives shorter cards, which are less
/// accurate. It grows with the rows, so a card does not.
pub const READING_SHARE: f64 = 4.3e-4;
/// The share of that price where there are words. With all of it, cards of real texts are a quarter
/// shorter and lose 0.7 points of accuracy.
pub const WORDS_READING: f64 = 0.5;
/// Under a loss of one score, a number must also save this many nats, however few the rows.
pub const READING_NATS: f64 = 0.1;
/// Under such a loss, the price of reading goes with the share of the variance that is left, to
/// minus this power, and up to this factor. With 0, close fits spend many lines on small errors.
pub const CLOSENESS: (f64, f64) = (0.2, 6.0);
/// A card gives up this share of the bits that it saves and this many bits more, but never over
/// half, so that a formula that is about as accurate is chosen. More chooses less accurate ones.
pub const FORMULA_PREFERENCE: (f64, f64) = (0.04, 5.0);
/// A smaller card than this gives up less of that share, since it reads as easily as a formula.
pub const FULL_PREFERENCE_SIZE: f64 = 16.0;

// The priors.

/// The variance of the weights, before there are any to estimate it from.
pub const WEIGHT_VARIANCE: f64 = 2.0;
/// The greatest such variance. Labels with no errors would let it grow without end.
pub const MAX_WEIGHT_VARIANCE: f64 = 100.0;
/// The number of weights that the expected variance counts for, when the variance is estimated.
pub const VARIANCE_PSEUDO_COUNT: f64 = 2.0;
/// Pseudo-counts of labels drawn at random, and of labels not so drawn.
pub const BLEND_PSEUDO_COUNTS: (f64, f64) = (0.3, 2.0);
/// The blend that a fit starts from when the blend is first set free.
pub const FIRST_BLEND: f64 = 0.05;

// The fit of the weights.

/// A fit of a small card ends when a step promises fewer nats than this.
pub const FIT_TOLERANCE: f64 = 0.3;
/// The most slots whose curvature is worked out across scores. Its time goes with their square.
pub const JOINT_SLOTS: usize = 40;
/// The steps of a fit before the curvature is worked out anew.
pub const STEPS_PER_CURVATURE: usize = 7;
/// The most that a weight may move on the word of a quadratic model.
pub const MAX_STEP: f64 = 5.0;

// One round of growth.

/// A beam passes over a row whose gradient is below this share of the usual one, to save time.
pub const NEGLIGIBLE_GRADIENT: f64 = 0.06;
/// The attributes whose pairs are tried. The time goes with their square.
pub const PAIRED_ATTRIBUTES: usize = 512;
/// Of those, a beam starts from a half of this many. Each costs a histogram.
pub const TRIED_HALVES: usize = 20;
/// Among more than that, a test that takes a smaller share of the rows is no half. Rare words are such.
pub const LEAST_HALF: f64 = 0.05;
/// A gain below this share of the round's best waits for the next round's candidates.
pub const SMALL_GAIN_SHARE: f64 = 0.08;
/// The slots that may be changed at a loss, in case they pay together.
pub const LOOKAHEAD: usize = 2;
/// The slots that are tried in place of each of the card's own: this many with the greatest gains,
/// and as many that only restate what the card has.
pub const SWAP_CANDIDATES: usize = 6;
/// A slot restates the card if less than this share of its information is new.
pub const RESTATING_NOVELTY: f64 = 0.05;
/// The selections that one round may put to the exact Q.
pub const SELECTIONS: usize = 3;
/// What the quadratic model's gains are multiplied by as a last resort. It sees only half the gain
/// of rows that a new weight would explain completely.
pub const OPTIMISM: f64 = 2.0;
/// Two weights cancel if their sum is under this share of one. More tries joins that the exact Q refuses.
pub const CANCELLED_SHARE: f64 = 0.25;
/// The small changes that one round may make to a conjunction.
pub const REVISIONS: usize = 2;

// The course of growth.

/// The first rounds, which add only single literals and whole ramps.
pub const LINEAR_ROUNDS: usize = 5;
/// Growth ends after this many stalls.
pub const STALLS: usize = 2;
/// Pairs of attributes are tried again once the objective has fallen to this share of what it was.
pub const PAIRS_AGAIN_SHARE: f64 = 0.95;
/// Once each printed number must save this many nats, which is far more than chance gives, a card
/// is only revised and refitted on more rows. Less saves time on large tables.
pub const SETTLED_NATS: f64 = 8.0;

/// The numbers that go with an [`Effort`].
pub struct Pace {
    /// The conjunctions that a round takes from its beams, for all scores together.
    pub pooled_conjunctions: usize,
    /// Growth stalls when a round gains less than this share of the objective, and these bits more.
    pub stall: (f64, f64),
    /// The most rounds of a climb.
    pub rounds: usize,
}

impl Pace {
    pub fn of(effort: Effort) -> Self {
        let full = Self {
            pooled_conjunctions: 40,
            stall: (0.002, 1.0),
            // Growth ends long before this, unless rounding lets two changes undo each other.
            rounds: 200,
        };
        match effort {
            Effort::Full => full,
            // On the streams of `docs/benchmarks.md`, this halves the time and loses no accuracy.
            Effort::Brisk => Self {
                pooled_conjunctions: 12,
                stall: (0.02, 4.0),
                ..full
            },
            // With fewer, it has no conjunction yet, and effects that add within a condition look
            // as if they multiplied.
            Effort::Sketch => Self { rounds: 6, ..full },
        }
    }
}

/// How often the prior of a card whose features are given is fitted to its weights. More changes little.
pub(in crate::rules) const PRIOR_ROUNDS: usize = 3;
/// What each weight of such a card starts from. With 0, a line that gains nothing would drop out.
pub(in crate::rules) const FIRST_WEIGHT: f64 = 1e-4;
