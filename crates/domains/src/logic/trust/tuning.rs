//! The numbers by which held-out rows become figures, bounds, margins and suspects.
//!
//! Those of bounds and margins were chosen on `cargo xtask bench corpus`, among the values that
//! kept 95% coverage in seeded simulations such as those of `tests/logic/coverage.rs`.

// Validation

/// The trials that one held-out row is worth, in a tiny table and in a large one. The fits share most
/// of their rows, so their errors go together, and most where a few rows can change a model. With
/// the second number throughout, a bound on 100 rows fails in up to a tenth of the simulations.
pub(super) const TRIALS_PER_ROW: (f64, f64) = (0.5, 0.75);
/// With this many rows, a row is worth the mean of those two.
pub(super) const STEADY_ROWS: f64 = 500.0;
/// The share of its trials that a bound on R² counts, since its variance is that of a linearised
/// ratio. With all of them, it fails in a tenth of the simulations with heavy tails.
pub(super) const TRIALS_FOR_R2: f64 = 0.55;
/// Where rules have held-out rows, the bounds from their code lengths get one part in this many of
/// the risk. Those pay many bits already, so that three more cost them little.
pub(super) const CODE_LENGTH_PARTS: u64 = 8;
/// The caps on conditions at which smaller models are tried, if they are at most two thirds as large.
pub(super) const SMALLER_CAPS: [usize; 3] = [20, 8, 3];
/// They are compared with the full model on this many units, which tells accuracies to about a point.
pub(super) const COMPARED_UNITS: usize = 1500;
/// Of each fold, at most this many rows are compared. More would not change the printed figure much.
pub(super) const COMPARED_ROWS: usize = 5000;
/// The fit of a fold learns from only as many rows as let each number of the model save this many bits.
/// It then falls about 1% of the skill short of the model, so that its figures err low by as much.
pub(super) const BITS_A_NUMBER: f64 = 150.0;
/// It learns from this many rows in any case. Fewer would save little time.
pub(super) const FOLD_ROWS: f64 = 11_000.0;

// Bands, curves and histograms

/// A band or a point of a curve has at least this many rows. With fewer, its rate says little.
pub(super) const BAND_ROWS: usize = 25;
/// The shares of rows at which bands of points begin, besides the cut-off.
pub(super) const BAND_SHARES: [f64; 4] = [0.25, 0.5, 0.75, 0.9];
/// The probabilities at which bands begin where there are many classes.
pub(super) const BAND_PROBABILITIES: [f64; 3] = [0.5, 0.75, 0.9];
/// The ROC curve has about this many points. More look no smoother, and lengthen the JSON.
pub(super) const ROC_POINTS: usize = 50;
/// Calibration is shown in at most this many groups of rows.
pub(super) const CALIBRATION_GROUPS: usize = 10;
/// A column's histogram counts about this many rows. More would not show, and take longer.
pub(super) const HISTOGRAM_ROWS: usize = 5000;
/// The bins of a histogram of numbers.
pub(super) const HISTOGRAM_BINS: usize = 24;
/// They leave out this share of the numbers at each end, so that outliers do not squeeze them.
pub(super) const HISTOGRAM_TAIL: f64 = 0.01;
/// The most categories in a histogram of texts.
pub(super) const HISTOGRAM_CATEGORIES: usize = 10;
/// A category in fewer rows is not named, since it might point to a person.
pub(super) const NAMED_ROWS: usize = 3;

// Low and high

/// A trial fit leaves out one of this many parts of the units.
pub(super) const TRIAL_FOLDS: usize = 4;
/// Further parts are left out in turn until this many units have been. They set the coverage to within
/// 2 points, and each further part costs a fit.
pub(super) const CALIBRATING_UNITS: usize = 100;
/// Least squares are tried too if means and typical amounts differ by this share of their spread.
pub(super) const HEAVY_TAIL: f64 = 0.2;
/// The shares of the predictions at which bands of margins end. The outer bands are narrow, since
/// errors change fastest there: with equal bands, 93.8% of the top tenth lay within, and now 94.7%.
pub(super) const BAND_ENDS: [f64; 7] = [0.05, 0.12, 0.25, 0.5, 0.75, 0.88, 0.95];
/// The fewest rows of such a band. They give the size of its errors to within a sixth.
pub(super) const MARGIN_ROWS: usize = 30;
/// The nats that each further band must save. At 2, the top tenth loses 0.7 points of coverage.
pub(super) const BAND_PRICE: f64 = 0.5;
/// The tails of all bands count as this many rows of each. More hide a band's own skew.
pub(super) const POOLED_ROWS: f64 = 50.0;
/// The share of errors that count as large, where rules are sought that mark them out.
pub(super) const LARGE_ERRORS: f64 = 0.2;
/// The most conditions that widen the margins. Each is one more for a person to read.
pub(super) const MOST_WIDENINGS: usize = 3;
/// The nats that each test of such a condition must save. Chance gives that once in 2,000 tests.
pub(super) const WIDENING_PRICE: f64 = 6.0;
/// A factor nearer to 1 than this is left out. It would move the coverage of its rows by 5 points at most.
pub(super) const LEAST_WIDENING: f64 = 1.2;
/// A factor is drawn towards 1 as by this many more rows, so that a few rows make no narrow margin.
pub(super) const WIDENING_PRIOR_ROWS: f64 = 10.0;
/// The rounds in which factors and bands are fitted in turn.
pub(super) const WIDENING_ROUNDS: usize = 3;

// Suspects

/// Rows are dealt into folds again until about this many have been judged, up to three times. More
/// deals steady the order of the suspects, and each costs as much as a validation.
pub(super) const ENOUGH_JUDGED: usize = 60_000;
/// The folds of each deal.
pub(super) const JUDGING_FOLDS: usize = 5;
/// A class is recognised if this share of its rows get it with a probability above a half.
pub(super) const RECOGNISED_SHARE: f64 = 0.15;
/// Wrong labels are counted in this share of the rows that are least like a class. A larger share
/// counts them more exactly, and leans more on what the model expects there.
pub(super) const LEAST_ALIKE: f64 = 0.25;
/// The standard deviations by which those labels must exceed what the model expects.
pub(super) const BEYOND_CHANCE: f64 = 2.5;
/// A formula states chances, and not a law with wrong labels, if one of the classes that it gives is
/// wrong more often than the first number, and more than the second times as often as all are.
pub(super) const UNSURE_CLASS: (f64, f64) = (0.25, 1.5);
/// The rates of wrong labels that are tried as a floor under a scorecard's chances. A lower floor is
/// too easily taken for the tail of an ordinary risk.
pub(super) const FLOORS: [f64; 6] = [0.05, 0.1, 0.15, 0.2, 0.25, 0.3];
/// The factors on its log odds that are tried with each.
pub(super) const FLOOR_SLOPES: [f64; 7] = [1.0, 1.15, 1.35, 1.6, 2.0, 3.0, 5.0];
/// The rows are compared in this many groups. More take longer.
pub(super) const FLOOR_GROUPS: usize = 40;
/// The nats that a floor must save. Five tables saved none, and up to 4 with a fifth of their labels flipped.
pub(super) const FLOOR_PRICE: f64 = 1.0;
/// The steps of the fit of the shares of each kind of wrong amount.
pub(super) const MIXTURE_STEPS: usize = 15;
/// The scale of an amount's error is measured among this many rows with like typical amounts.
pub(super) const SCALE_ROWS: usize = 200;
/// The most that an amount astray is believed to be wrong. A slip is the surer mistake.
pub(super) const SUREST_STRAY: f64 = 0.9;

/// Of the span of rows in time, this share is only learned from. Less makes the first backtest unlike the model.
pub(super) const NEVER_TESTED: f64 = 0.4;
/// A backtest covers at most this share of the span. A longer horizon gets no bound.
pub(super) const LONGEST_BACKTEST: f64 = 0.5;
/// Backtests start about this share of their length apart. Closer ones cost fits and say little more.
pub(super) const BACKTEST_SHIFT: f64 = 0.5;
/// A short horizon gets this many backtests.
pub(super) const MOST_BACKTESTS: usize = 8;
/// Margins are calibrated on backtests of at least this share of the span, so that they see enough rows.
pub(super) const CALIBRATING_SPAN: f64 = 0.15;
/// The next stretch of time may err by this share more than a backtest did, as its noise may have grown.
/// With `BIAS_ALLOWANCE`, the bound held on 19 of 20 series of `cargo xtask bench series`.
pub(super) const ERROR_ALLOWANCE: f64 = 0.5;
/// It may also err by this many times the part of that error which kept its sign.
pub(super) const BIAS_ALLOWANCE: f64 = 1.0;
/// One lucky backtest may not pull the bound below this many times the mean error, or the latest.
pub(super) const LEAST_ALLOWANCE: f64 = 1.1;
/// That part is measured in this many pieces of a backtest.
pub(super) const BIAS_PARTS: usize = 4;
/// Growing amounts raise the bound by at most this factor beyond the latest backtest.
pub(super) const MOST_GROWTH: f64 = 2.0;
/// There is no bound if the latest backtest erred this many times as much as each earlier one.
pub(super) const RUNAWAY_ERROR: f64 = 4.0;

/// The most nats that one row adds to a model's skill, or takes from it: a factor of 7.4. More credits
/// a model for finding a very rare class, and is slower to show that it has lost its skill.
pub(super) const MOST_GAIN: f64 = 2.0;

/// The most entries of a scorecard whose rows are counted. Each takes a pass over the table.
pub(super) const MOST_ENTRIES: usize = 400;
/// The rows from which the quartiles of a straight line's column are taken.
pub(super) const QUARTILE_ROWS: usize = 10_000;
