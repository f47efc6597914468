//! The tuned numbers of ramps.

/// The parts that the main knots divide a range into. Every ramp between two of them is tried, so
/// the time goes with the square.
pub const SEGMENTS: usize = 4;
/// A ramp's unit, in standard deviations. A change of one is then much like a test that comes to
/// hold, so that one prior suits the weights of both.
pub const RAMP_UNIT: f64 = 2.2;
/// An end of a line moves inwards to a round number by at most this share of its distance from
/// the median. More gives rounder ends, and flattens the line over more rows.
pub const END_MARGIN: f64 = 0.005;
/// This share of the rows at one end are a thin tail if they span more than this share of the range
/// of the others. A curve that went on over them would rest on a few rows.
pub const TAIL: (f64, f64) = (0.005, 0.3);
/// Doublings are offered where the data span from this many to that many. Over fewer, a straight
/// line says nearly the same. The upper limit keeps their ratios within single precision.
pub const DOUBLINGS: (f64, f64) = (1.5, 100.0);
/// The bits of the kind of a ramp. The first line has half of the code, and each other line, the
/// parts between main knots, and the other parts have an eighth.
pub const KIND_BITS: [f64; 2] = [1.0, 3.0];
/// About the nats of sending one more weight of a curve, when a curve is redrawn.
pub const WEIGHT_NATS: f64 = 0.5;
/// The bits that a jump in a curve is charged beyond its own. Few real curves jump, but a step
/// often fits a bend by chance. More hides small jumps that are real.
pub const JUMP_BITS: f64 = 12.0;
/// Curves are redrawn only on a card with at most this many scores. Among 26 classes it took four
/// times as long as all the rest, and gained 0.2 points of accuracy.
pub const REDRAWN_SCORES: usize = 4;
