//! The tuned numbers of rule lists.

/// The share of its structure's bits that a list is charged. It is more than a card's, since no
/// prior softens a rule.
pub const STRUCTURE_RATE: f64 = 0.7;
/// The conjunctions of each length that a beam extends.
pub const BEAM_WIDTH: usize = 3;
/// A list of a card's conjunctions that has less than this share of the card's saving will not
/// catch up with it, and is given up to save time.
pub const CATCH_UP_SHARE: f64 = 0.85;
/// A card with at most this many lines may stand for a few thresholds, so a list is tried.
pub const SHORT_CARD_LINES: usize = 5;

/// The strongest lines of a large card, which show well enough how a list would do.
pub const POOLED_LINES: usize = 48;
/// The share of its bits that a rule pays when rules are ranked by reliability. More favours short
/// rules over pure ones.
pub const RANKING_RATE: f64 = 0.5;

// Small lists, which are searched for the accuracy of the classes that they print.

/// The nats that each wrong prediction is charged, besides the length of its label. More favours
/// accuracy over probabilities, and fits chance more.
pub const MISS_NATS: f32 = 2.0;
/// The literals, each of another attribute, that are tried in each place of a list.
pub const LITERALS_PER_PLACE: usize = 2;
/// The most lists of each size that are kept.
pub const MOST_KEPT: usize = 6;
/// Fewer are kept where the search would pass over more cells than this. Six times as much gained
/// 0.1 to 0.2 points of accuracy.
pub const SMALL_WORK: usize = 50_000_000;
/// The largest cap that this search is used for. Its time goes with the square of the cap.
pub const SMALL_CAP: usize = 24;
/// The most rows that it looks at.
pub const SMALL_ROWS: u64 = 16_000;
/// The commonest classes, which are all that a small list may predict.
pub const NAMED_CLASSES: usize = 32;
/// The most levels in a set that it proposes at once.
pub const SMALL_SET: usize = 6;
/// How many conditions more than the best list has are still tried, in case they pay together.
pub const IDLE_SIZES: usize = 2;
/// The gaps that are tried in each step of zooming in on a threshold.
pub const ZOOM_STEPS: usize = 6;

// Trees, for many classes.

/// With more classes than this, a tree is grown too.
pub const TREE_CLASSES: usize = 32;
/// If the labels are as uncertain as among more than this many equal classes, only a tree is grown.
/// A card is often more accurate, but its time goes with the rows times the classes.
pub const TREE_ONLY_CLASSES: f64 = 128.0;
/// A tree has no rival if it has at most this many leaves for each class, and leaves at most this
/// share of the labels' bits.
pub const PLAIN_TREE: (f64, f64) = (1.2, 0.3);
/// The most tests on the way to a leaf.
pub const MAX_TREE_DEPTH: usize = 100;
/// The times that a tree is pruned, each with the error rate that the last one left.
pub const PRUNINGS: usize = 3;

// Segments, for levels.

/// A card with more conditions than this is not set against a list, which would be longer still.
pub const RIVALLED_CONDITIONS: usize = 12;
