//! The numbers by which a trend is found and carried on. `cargo xtask bench series` shows their effect
//! on bare series, and `cargo xtask bench corpus` on tables with further columns.

/// Fewer moments than this show no trend that a backtest could confirm.
pub(super) const FEWEST_MOMENTS: usize = 12;
/// Numbers further than this many times their bulk's width outside it are held there, so that a
/// mistyped one cannot bend the trend. The bulk leaves out `BULK_TAIL` at either end.
pub(super) const BULK_WIDTHS: f64 = 1.0;
/// The share of numbers at either end that may be mistyped.
pub(super) const BULK_TAIL: f64 = 0.05;
/// A wild amount is told by this many rows on either side. A change that lasts longer is real.
pub(super) const NEIGHBOURS: usize = 3;
/// A row's error counts as at most this many times the median error. More follows a late change
/// sooner, and also a mistyped amount.
pub(super) const MOST_MEDIAN_ERRORS: f64 = 6.0;

/// The regression that sets the other columns aside has at most this many coefficients, which bounds
/// its time. The search still sees every column.
pub(super) const MOST_COEFFICIENTS: usize = 160;
/// Of those, a column of categories gets at most this many.
pub(super) const MOST_LEVELS: usize = 64;
/// In it, the level may bend at this many times. With fewer, columns that drift take the trend's credit.
pub(super) const MOST_BENDS: usize = 12;
/// Each bend needs this many moments. With fewer, the level takes the credit of columns that move slowly.
pub(super) const MOMENTS_PER_BEND: usize = 12;
/// Its ridge penalty for each row, which only keeps columns that repeat each other solvable.
pub(super) const RIDGE: f64 = 1e-4;
/// A season is told from the trend once it has come round this many times.
pub(super) const FEWEST_ROUNDS: f64 = 1.5;
/// The shares of the span after which that regression is tested with a trend and without.
pub(super) const RIVAL_ORIGINS: [f64; 3] = [0.5, 0.67, 0.83];

/// The past is told in at most this many straight pieces. More fit it better, and take longer to read.
pub(super) const MOST_PIECES: usize = 6;
/// A piece has at least this share of the moments, so that a step must have lasted to be believed.
pub(super) const SHORTEST_PIECE: f64 = 0.05;
/// A further piece must save this many times log n in units of the errors' long-run variance. It has
/// a place, a level and a slope.
pub(super) const PIECE_PRICE: f64 = 3.0;
/// Two pieces are joined by a step if they miss each other by this many standard errors of a moment.
pub(super) const STEP_ERRORS: f64 = 4.0;

/// The memories of the slopes that race, as shares of the moments. The first forgets nothing.
pub(super) const SLOPE_MEMORIES: [f64; 3] = [f64::INFINITY, 0.15, 0.05];
/// Forecasts are backtested from this many origins.
pub(super) const ORIGINS: usize = 24;
/// The first origin comes after this share of the moments.
pub(super) const FIRST_ORIGIN: f64 = 0.3;
/// Each backtest looks at about this many moments.
pub(super) const TESTED_MOMENTS: usize = 30;
/// A forecast's weight falls with these powers of its errors over the horizon and one step ahead.
/// Higher powers pick the winner, who in so few independent tests is often only lucky.
pub(super) const WEIGHT_POWERS: [i32; 2] = [5, 4];
/// Time is left out unless some forecast has at most this share of the error of the plain mean.
pub(super) const LEAST_GAIN: f64 = 0.95;
/// Ranges widen in steps that end at these shares of the horizon. Each is twice the one before.
pub(super) const DISTANCES: [f64; 3] = [0.25, 0.5, 1.0];
/// A step that widens them by less is not worth its line.
pub(super) const LEAST_WIDENING: f64 = 1.3;
/// A trend goes on for this many horizons, or for as long as it was seen if that is longer.
pub(super) const REACH_IN_HORIZONS: f64 = 2.0;

/// The longest cycle that is looked for in a counter: the weeks of a year.
pub(super) const LONGEST_CYCLE: u16 = 52;
/// Each place in a cycle must save this many times log n. The search then prices it again.
pub(super) const PLACE_PRICE: f64 = 1.5;

/// A column drifts if its values `DRIFT_LAG` of the rows apart are correlated by this much. Later rows
/// will then lie beyond what was seen, so its line goes on.
pub(super) const DRIFT_CORRELATION: f64 = 0.7;
/// The distance of those values, as a share of the rows.
pub(super) const DRIFT_LAG: f64 = 0.02;
/// Such a line goes on for this many times the width of what was seen.
pub(super) const DRIFT_REACH: f64 = 2.0;
/// It does so only if it still moves in this outermost share of that width.
pub(super) const OUTER_SHARE: f64 = 0.25;

/// The trend is found on at most about this many rows. More take longer, and hardly change it.
pub(super) const MOST_ROWS: usize = 10_000;
/// A year in a column of its own carries a trend only over this many. In fewer, the line of the
/// months could not tell its seasons from that trend.
pub(super) const FEWEST_YEARS: f64 = 3.0;
/// Where amounts multiply and some are 0, this share of their mean is added before the logarithm.
pub(super) const ZERO_SHIFT: f64 = 0.25;
/// The line of the time is exact to this share of the errors' deviation. Less gives longer numbers.
pub(super) const NOISE_SHARE: f64 = 0.125;
/// Levels that differ by at most this many such shares are told as one.
pub(super) const SAME_LEVEL: f64 = 6.0;
/// The bits of a corner of that line: its place and its points.
pub(super) const CORNER_BITS: f64 = 12.0;
