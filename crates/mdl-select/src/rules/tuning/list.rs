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
/// A rule may lengthen Q by this share of its own bits, until the list is polished. The first of
/// several rules saves less than its share, because the rest of the rows are still mixed.
pub const SLACK_SHARE: f64 = 0.6;
/// The bits by which such rules may take a list past its best.
pub const OVERSHOOT_BITS: f64 = 20.0;
/// The share of its bits that a rule pays when rules are ranked by reliability. More favours short
/// rules over pure ones.
pub const RANKING_RATE: f64 = 0.5;
