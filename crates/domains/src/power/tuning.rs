//! The numbers that were chosen for load profiles, each with what it trades.
//!
//! `benches/peers/profile.py` shows their effect on the hit rate and on the bound.

// What is remembered

/// The days that are remembered. More would tell the weather better, and follow a season worse.
pub(super) const WINDOW_DAYS: usize = 42;
/// The days for which curves stay as they are.
pub(super) const DAYS_BETWEEN_FITS: u8 = 7;
/// The half-lives in days, in the order in which they are preferred while their records are equal.
pub(super) const HALF_LIVES: [u16; 3] = [28, 14, 7];
/// The days after which a day's misses count half in the race.
pub(super) const RECORD_HALF_LIFE: f64 = 28.0;
/// The half-life, in days, of the estimate of the present level.
pub(super) const LEVEL_HALF_LIFE: f32 = 3.0;
/// How much of a move in level is expected to stay. The rest is weather.
pub(super) const PERSISTENCE: f32 = 0.75;
/// The share of its weight that a holiday keeps with each later one.
pub(super) const HOLIDAY_FADING: f32 = 0.9;
/// Days are compared with so many before them. The same weekday and the others are then equally
/// far back on average, so that a trend favours neither.
pub(super) const COMPARED_DAYS: usize = 20;

// Curves

/// A knot must earn this share of the week's readings. Less gives longer curves that hit a little
/// more often.
pub(super) const WORTH_READING: f32 = 0.001;
/// A knot must also earn so many readings a day, which it would by chance.
pub(super) const KNOT_BY_CHANCE: f32 = 0.2;
/// The weight of an unusual day, beside an ordinary one of its age.
pub(super) const UNUSUAL_WEIGHT: f32 = 0.5;
/// The shortest half-life that sees enough days to place knots. One that is shorter is for a level
/// that keeps moving: it borrows the knots, and takes the whole of the latest move to stay.
pub(super) const LEAST_FOR_KNOTS: u16 = 14;
/// The rounds of hill climbing that fit the levels to each half-life.
pub(super) const LEVEL_CLIMBS: usize = 2;
/// Rounds of hill climbing after each split.
pub(super) const LAIRD_CLIMBS: usize = 8;
/// The Gauss-Seidel sweeps that move all levels at once. More take longer and move them little.
pub(super) const RELEVEL_SWEEPS: usize = 3;
/// Below this share of the typical load, the reach stops shrinking, so that zero has one.
pub(super) const REACH_FLOOR: f32 = 1e-3;
/// Fewer days cannot tell noise from shape.
pub(super) const LEAST_SHAPE_DAYS: usize = 4;
/// The standard deviations beyond chance at which the slots together differ from a flat curve.
pub(super) const SHAPE_TOGETHER: f32 = 4.0;
/// The same for one slot alone, of which there are many to choose from.
pub(super) const SHAPE_ALONE: f32 = 4.5;
/// The share of the days, latest first, that the median is taken of.
pub(super) const MODE_LATEST: f32 = 0.6;
/// The latest days whose loads are tried as rivals.
pub(super) const MODE_RIVALS: usize = 6;
/// A level that scores this much leaves too few days for a better one.
pub(super) const MODE_MAJORITY: f32 = 0.6;
/// A rival must score this much more on one day, and less by the root of their number: about
/// one standard error of the difference.
pub(super) const MODE_BY_CHANCE: f32 = 0.6;
/// Days whose steps differ by more than this factor were read at different rates, and their loads
/// may be the use in intervals of different lengths.
pub(super) const SAME_STEP: f32 = 1.4;

// Weather

/// Fewer days with temperatures give no terms.
pub(super) const LEAST_WEATHER_DAYS: usize = 10;
/// The most balance points that are tried.
pub(super) const BALANCES: usize = 12;
/// A term is fitted only if it acts in this share of the hours, since a few would set its slope.
pub(super) const LEAST_ACTING_SHARE: f32 = 0.1;
/// The hours of a day err together, and tell as much as so many independent ones.
pub(super) const TRIALS_A_DAY: f64 = 8.0;
/// How strongly a slope is drawn to its neighbours, as a share of the evidence on an average knot.
/// It settles the times of day at which a term has seldom acted.
pub(super) const SMOOTHING: f64 = 0.03;
/// The days whose mean temperatures are assumed where none is given.
pub(super) const USUAL_WEATHER_DAYS: usize = 14;
/// A term for the weather is believed beyond the temperatures that were seen, by this share of their
/// range. That allows for next week's season, but seldom for another unit.
pub(super) const EXTRAPOLATION: f32 = 0.25;

// The bound

/// The tested days that the hit rate is taken from.
pub(super) const RECENT_DAYS: usize = 28;
/// The days that a bound speaks of.
pub(super) const FORTNIGHT: usize = 14;
/// The days from the start of one trial to that of the next.
pub(super) const DAYS_BETWEEN_TRIALS: u8 = 7;
/// The spread of the angle that is assumed of a new meter. Real ones have from 0.05 to 0.2.
pub(super) const FIRST_SPREAD: f64 = 0.15;
/// The number of fortnights that the assumed spread counts as.
pub(super) const FIRST_WEIGHT: f64 = 2.0;
/// The share of its weight that a fortnight keeps with each later one: a third after a year, so that
/// last winter is not forgotten before the next.
pub(super) const FORTNIGHT_FADING: f64 = 0.98;
/// The margin in spreads for each unit of ln(1/δ), which makes 1.74 spreads at δ = 0.05. Large falls
/// are commoner than a normal distribution has them, so the tail is taken to be exponential.
pub(super) const MARGIN_TAIL: f64 = 0.58;

// Unusual days and lasting changes

/// Nothing is unusual until each day of the week has been seen twice.
pub(super) const DAYS_TO_JUDGE: usize = 14;
/// A change has lasted once so many of the last [`DAYS_TO_JUDGE`] days were unusual: two working
/// weeks, or more than a week away with both its weekends.
pub(super) const DAYS_TO_LAST: usize = 10;
/// A day is unusual so many median deviations from the middle: 3.4 σ, if days were normal.
pub(super) const UNUSUAL_SPREADS: f32 = 5.0;
/// The share that a day may add if it is as far beyond the known temperatures as they span.
pub(super) const NEW_WEATHER: f32 = 0.5;
/// A day that is milder than the known ones may be lower by so many times what the slope would take
/// off. The slope of a few weeks is itself in doubt, so once is too little.
pub(super) const MILDER_WEATHER: f32 = 2.0;
/// A shift in some hours is so many median deviations of those hours. Three finds nearly twice as
/// many changes in real meters, and no more of those that were planted.
pub(super) const SHIFT_SPREADS: f32 = 4.0;
/// Its step may leave at most this share of the squares that a straight line leaves. Near 1, a slow
/// rise passes for a step; a lower share misses small shifts.
pub(super) const STEP_OVER_LINE: f32 = 0.8;
/// A meter is out of season while it usually draws less than this share of its peak.
pub(super) const OUT_OF_SEASON: f32 = 0.5;
/// A day must then be off by this share of the peak to be unusual. Beside next to nothing, any load
/// is large.
pub(super) const SHARE_OF_PEAK: f32 = 0.25;
/// The share of a meter's peak that is still remembered a day later: half after a year.
pub(super) const PEAK_SEASON_KEPT: f32 = 0.998;

// Readings that are late, stray or no loads

/// The latest days stay open, to take readings in any order.
pub(super) const OPEN_DAYS: usize = 3;
/// So many stay open while it is unknown whether the values are loads or totals.
pub(super) const OPEN_WHILE_UNKNOWN: usize = 14;
/// Days that are farther apart than this are in different stretches. A later stretch may be a slip
/// of a clock or a finger, so it closes no day until it has more than this many days itself.
pub(super) const OPEN_STRETCH_DAYS: usize = 7;
/// A stretch that begins so many days after the last is doubted, however whole its days are.
pub(super) const FAR_DAYS: i64 = 366;
/// More readings than this with the time of another are no corrections, if they are also a quarter
/// of all.
pub(super) const FEW_CLASHES: u64 = 60;
/// Lone readings that are usually more days apart than this are bills, and not days with gaps.
pub(super) const LONGEST_STEP: i64 = 4;

// Registers

/// Values are a register's once they have risen so many times. Fewer would take a morning's ramp
/// for one.
pub(super) const RISES_TO_TELL: usize = 12;
/// A register has at least so many rises for each fall back to its start.
pub(super) const RISES_TO_A_RESET: usize = 5;
/// It has so many for each other fall. A load falls about as often as it rises.
pub(super) const RISES_TO_A_FALL: usize = 30;
/// Values that have fallen so many times, and more often than a register does, are loads.
pub(super) const FALLS_TO_TELL: usize = 3;
/// The use over more than so many usual steps says nothing about any time of day.
pub(super) const LONGEST_GAP: f64 = 3.0;
/// A lone rise of more than so many times the peak load is a jump of the count, as when a meter is
/// swapped. A smaller factor finds smaller jumps, and sets aside more bursts of real use.
pub(super) const JUMP: f64 = 10.0;
/// A count that has strayed must be back on its track within so many other values.
pub(super) const VALUES_TO_RETURN: usize = 3;
/// The totals after a rise that show whether such use goes on.
pub(super) const TOTALS_AHEAD: usize = 24;
/// The share of the peak load that is still remembered a day later: half after two weeks.
pub(super) const PEAK_KEPT: f64 = 0.95;
