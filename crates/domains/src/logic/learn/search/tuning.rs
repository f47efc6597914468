//! The numbers that decide what the search is offered, each with what it trades.

// What is counted before the search.

/// A partition reports only this many of a column's commonest texts. More makes a census larger.
pub(super) const REPORTED_LEVELS: usize = 20_000;
/// Thresholds lie between the numbers of about this many rows, over all partitions. More places
/// them better, and takes longer.
pub(super) const SAMPLED_ROWS: u64 = 10_000;

/// The rows of a fold are copied for its search if they have at most this many cells, or are at most
/// half of the table. Copying more saves a fifth of its time, and takes as much memory again.
pub(super) const COPIED_CELLS: usize = 2 << 20;

// Categories.

/// Outside a lookup, rules name only this many of a column's commonest texts. Each attribute that
/// they fill takes as long to search as a column does.
pub(super) const NAMED_LEVELS: usize = 32 * mdl_select::rules::MAX_LEVELS;
/// In fewer rows than this, values that all differ prove nothing.
pub(super) const IDENTIFIER_ROWS: u64 = 10;
/// A cut costs about as much as naming the classes of this many texts.
pub(super) const TEXTS_A_RANGE: usize = 10;

// Further readings of a column. Each that is offered costs time, and a little of every price.

/// A part of a date is offered if the dates span this many days. In less it does not come round
/// again, and would only stand in for the date itself.
pub(super) const LEAST_DAYS: [f64; 5] = [13.0, 300.0, 56.0, 1.0, 1.0];
/// A cut on the time leaves at least this share of the rows after it. Less follows a change sooner, and also a holiday.
pub(super) const LASTING_SHARE: f64 = 0.1;
/// With fewer different whole numbers, a cut or two says all that a set of them could.
pub(super) const LEAST_CODES: usize = 5;
/// Fewer different texts of digits are easily listed, and read better so.
pub(super) const LEAST_AMOUNTS: usize = 13;
/// A column with a greater design effect stays fixed within units. Its numbers would name the units,
/// so they are codes only if its name says so.
pub(super) const VARYING_EFFECT: f64 = 1.1;
/// The independent rows that each whole number has on average, if it is a code.
pub(super) const ROWS_A_CODE: f64 = 8.0;
/// The attributes that codes may add to a table where no name suggests codes. Each takes as long to
/// search as a column does.
pub(super) const UNNAMED_ATTRIBUTES: usize = 8;

// Finding free text. Looser numbers read more names and addresses for their words, and stricter
// ones leave more titles unread.

/// The fewest rows with a text that is too rare to be named.
pub(super) const LEAST_TEXTS: u64 = 30;
/// The fewest words that those have on average.
pub(super) const LEAST_MEAN_WORDS: usize = 3;
/// So many of them are looked at.
pub(super) const JUDGED_TEXTS: usize = 200;
/// So many stock texts, such as "no comment", may stand among them, in any number of rows.
pub(super) const STOCK_TEXTS: usize = 10;

// Choosing its phrases.

/// A phrase that fewer people wrote is never named. Fewer would let a model quote someone.
pub(super) const LEAST_WRITERS: usize = 10;
/// Where no key names the writers, so many copies of a text count as one. Stock texts and short lists
/// of tags are written by many.
pub(super) const COPIES_A_WRITER: usize = 2;
/// Phrases are chosen on about this many rows. One that is rare in those would not pay for its line.
pub(super) const PHRASED_ROWS: u64 = 20_000;
/// Texts have about one different phrase for so many bytes. Room is made for those at once.
pub(super) const BYTES_A_PHRASE: usize = 12;
/// A partition reports only this many of its commonest phrases.
pub(super) const REPORTED_PHRASES: usize = 50_000;
/// The nats that a phrase must save by itself. Less keeps more that matter only beside others, and
/// makes every other column dearer to name.
pub(super) const LEAST_GAIN: f64 = 2.0;
/// The most phrases of a column that are searched. The time of a search grows with them.
pub(super) const KEPT_PHRASES: usize = 300;
/// The share of the bits of that choice that the search is charged. With none, random labels get
/// rules; with all, the cards of real texts lose a point of accuracy.
pub(super) const CHOICE_RATE: f64 = 0.5;
/// Amounts are cut into this many parts, which then stand for classes.
pub(super) const AMOUNT_PARTS: usize = 4;
