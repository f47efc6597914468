//! The scorecard of format version 1. Its formulas are stored as they still are.

use serde::Deserialize;

use crate::logic::model::error::{ModelError, in_rule, require};
use crate::logic::model::tally::{Descriptor, Tally};
use crate::logic::{Formula, Link, Ramp, Scorecard};

/// Lines in which a column may come many times, with points for every class.
#[derive(Deserialize)]
pub(super) struct Card {
    base: Vec<f64>,
    terms: Vec<Line>,
    points_per_bit: f64,
    #[serde(with = "Combination")]
    link: Link,
}

#[derive(Deserialize)]
#[serde(remote = "Link", rename_all = "snake_case")]
enum Combination {
    Shared { blend: evidence_math::Probability },
    EachAgainstRest,
}

#[derive(Deserialize)]
struct Line {
    descriptor: Read,
    /// Classes, each with the points that it gains for each unit of what is read.
    points: Vec<(usize, f64)>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Read {
    When(Formula),
    /// How far a number is above `low`, counting no further than `high`.
    Slope(Ends),
}

#[derive(Deserialize)]
struct Ends {
    column: usize,
    low: f64,
    high: f64,
    empty: f64,
}

impl Card {
    /// The same points. Each line keeps its number, since predictions name the lines by it.
    pub fn migrate(self, classes: usize) -> Result<Scorecard, ModelError> {
        let starts = "starting points must be one number for each class";
        require(self.base.len() == classes, starts)?;
        let mut lines = Vec::new();
        for (index, Line { descriptor, points }) in self.terms.into_iter().enumerate() {
            let known = points.iter().all(|(class, _)| *class < classes);
            require(known, "its points must be for known classes").map_err(in_rule(index))?;
            let descriptor = match descriptor {
                Read::When(when) => Descriptor::When(when),
                Read::Slope(ends) => {
                    let (low, high, rise) = (ends.low, ends.high, ends.high - ends.low);
                    Descriptor::Ramp {
                        column: ends.column,
                        ramp: Ramp { low, high, rise },
                        empty: ends.empty,
                    }
                }
            };
            lines.push((descriptor, points));
        }
        let tally = Tally {
            base: self.base,
            lines,
            doubling: self.points_per_bit,
            link: self.link,
        };
        (tally.line_by_line()).ok_or_else(|| ModelError("a slope does not fit its column".into()))
    }
}
