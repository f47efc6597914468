//! The numbers that were chosen for reading, each with what it trades.

// Guessing the layout. More rows guess better, and a live pipe waits for them

/// How many rows the kinds of the columns and the decimal mark are guessed from.
pub(crate) const SAMPLE_ROWS: usize = 100;
/// How many lines the sniffer is shown.
pub(crate) const SAMPLE_LINES: usize = 40;
/// How far down an empty line may end a title.
pub(crate) const TITLE_LINES: usize = 12;
/// How many rows are looked at to find the header.
pub(crate) const HEADER_SAMPLE_ROWS: usize = 100;
/// The rows of values that must follow a row of words for it to be one of units.
pub(crate) const LEAST_ROWS_BELOW_UNITS: usize = 3;
/// How much text chardetng is shown.
pub(crate) const GUESS_BYTES: usize = 16 << 10;
/// So many columns that are named for times of day make each row a day.
pub(crate) const LEAST_TIMES: usize = 4;

// What a column holds

/// Up to this many distinct numbers may be the names of categories, as in `1`, `2`, `3`, `4+`.
pub(crate) const FEW_NUMBERS: usize = 12;
/// The different numbers that it takes to tell `36 months` from the name of a category.
pub(crate) const LEAST_NUMBERS: usize = 3;
/// The different numbers that it takes where no space sets the letters off, as in `4G`.
pub(crate) const LEAST_JOINED_NUMBERS: usize = 6;
/// Case may be all that tells words apart if they have at most this many letters, as in `hId`.
pub(crate) const SHORT_WORD: usize = 4;
/// A column with more different texts than this is no list of categories, and is taken as typed.
pub(crate) const MOST_RESPELT_IN_A_STREAM: usize = 256;
/// A column with more different texts than this, or more bytes in them, is no list of categories, and
/// is kept as typed.
pub(crate) const MOST_RESPELT: (usize, usize) = (100_000, 4 << 20);
/// A word in a target with more different numbers than this is a mistake, and not one more class.
pub(crate) const MOST_CODES_BESIDE_WORDS: usize = 20;
/// In fewer rows, a category may well be absent.
pub(crate) const TELLING_ROWS: usize = 100;

// Dates and times

/// How many of a column's different texts show what it holds.
pub(crate) const SAMPLE_TEXTS: usize = 100;
/// Fewer different texts such as `2d` and `3d` are taken for categories.
pub(crate) const LEAST_DURATIONS: usize = 13;
/// Dates of two-digit parts have their year at the end that takes so many times fewer values.
pub(crate) const FEWER_YEARS: u32 = 13;
/// A year of two digits is one of the hundred that end with this one.
pub(crate) const LAST_SHORT_YEAR: i16 = 2039;
/// A moment this near a whole minute is on it. A year of quarter-hours drifts by up to 0.01.
#[cfg(feature = "xlsx")]
pub(crate) const DRIFT_SECONDS: f64 = 0.1;

// Inputs that are given again

/// The rows by which a stream knows an input again.
pub(crate) const OPENING_ROWS: usize = 32;
/// Fewer rows than this could agree with an earlier input by chance, so the file's name must agree
/// too.
pub(crate) const CONVINCING_ROWS: usize = 16;

// Speed against memory; `benches/peers/reading.py` measures both

/// Enough to make a read worth its system call, and little enough to stay in the cache.
pub(crate) const BLOCK_BYTES: usize = 128 << 10;
/// How many cells make a block of rows.
#[cfg(feature = "arrow")]
pub(crate) const BLOCK_CELLS: usize = 1 << 15;
/// With fewer rows, waking another thread costs more than it saves.
pub(crate) const PARALLEL_ROWS: usize = 30_000;
/// The least rows in a part of a file that is read in parts, unless the file ends first.
pub(crate) const PART_ROWS: usize = 16_384;
/// The first rows, in which a check looks for keys and runs.
pub(crate) const PREVIEW_ROWS: usize = 2000;
/// How many blocks each thread has in hand.
pub(crate) const BLOCKS_A_THREAD: usize = 4;
/// The rows that are decoded at a time: few enough to stay in the cache.
#[cfg(feature = "arrow")]
pub(crate) const STRETCH_ROWS: usize = 1 << 15;
/// Starting a reader takes time for each column of the table, so a wide one is read in bundles.
#[cfg(feature = "arrow")]
pub(crate) const MOST_BUNDLES: usize = 32;
/// The rows between two calls of an observer.
pub(crate) const ROWS_BETWEEN_CALLS: usize = 1 << 12;
/// The memory that the database may keep pages in.
pub(crate) const CACHE_BYTES: usize = 32 << 20;
/// Up to this size all pages are checked on opening, in a few milliseconds. In a larger state each
/// record is still checked as it is read.
pub(crate) const CHECKED_BYTES: u64 = 16 << 20;
