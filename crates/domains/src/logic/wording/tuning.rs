//! How much a document shows, and which figure leads. They trade completeness against a reader's time.

/// The columns that a scorecard's text may take, so that it fits 100 when it is indented.
pub(super) const CARD_WIDTH: usize = 98;
/// The same for a formula, which has figures beside it.
pub(super) const FORMULA_WIDTH: usize = 66;
/// Accuracy hides how a class fares that has less than this share of the rows.
pub(super) const RARE_SHARE: f64 = 0.25;
/// It does not if that class is found this often.
pub(super) const GOOD_RECALL: f64 = 0.8;
/// The most columns of a scorecard that a page draws.
pub(super) const MOST_PANELS: usize = 30;
/// The latest changes of a stream that a document tells of.
pub(super) const CHANGES: usize = 5;
/// The dropped rules, and the added ones, that it shows of each.
pub(super) const LINES: usize = 6;
