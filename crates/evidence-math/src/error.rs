/// An argument outside its domain. Each variant holds the value that was refused.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The number of trials is negative, NaN or above 2⁵³.
    #[error("the number of trials must be from 0 to 2^53, not {0:?}")]
    Trials(f64),
    /// The number of errors is negative, NaN or above the number of trials.
    #[error(
        "the number of errors must be from 0 to the number of trials, {trials}, not {errors:?}"
    )]
    Errors {
        /// The number of trials.
        trials: f64,
        /// The number of errors.
        errors: f64,
    },
    /// δ is not in (0, ½].
    #[error("delta must be above 0 and at most 0.5 (0.05 means 95% confidence), not {0:?}")]
    Risk(f64),
    /// ln δ is not in [−10¹⁵, ln ½].
    #[error("the logarithm of delta must be from -1e15 to ln 0.5, not {0:?}")]
    LnRisk(f64),
    /// A probability is not in [0, 1].
    #[error("a probability must be from 0 to 1, not {0:?}")]
    Probability(f64),
    /// A number of bits is NaN or infinite.
    #[error("a number of bits must be finite, not {0:?}")]
    Bits(f64),
    /// A dispersion is below 1, infinite or NaN.
    #[error("a dispersion must be finite and at least 1, not {0:?}")]
    Dispersion(f64),
    /// A value is NaN or beyond ±10⁶⁰.
    #[error("a value must be from -1e60 to 1e60, not {0:?}")]
    Value(f64),
    /// The ends of an interval are the wrong way round.
    #[error("a range must have its low end first, but {low:?} is above {high:?}")]
    Interval {
        /// The end that was given first.
        low: f64,
        /// The end that was given second.
        high: f64,
    },
    /// Equation 6 was asked of a record that it does not describe, or that has too many terms.
    #[error("equation 6 needs a whole number of errors, at most a million, not {0:?}")]
    Terms(f64),
    /// Evidence that is impossible both with and without the hypothesis has no weight.
    #[error("the evidence is impossible both with and without the hypothesis")]
    ImpossibleEvidence,
}
