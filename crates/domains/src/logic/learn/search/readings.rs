//! The further ways to read a column that are offered to the search, which chooses among them by Q.
//!
//! They are picked from the columns alone, before any label is looked at.

use std::collections::{BTreeMap, BTreeSet};

use mdl_select::rules::{MAX_LEVELS, Shape};

use super::Guidance;
use super::census::ColumnTotal;
use super::tuning::{
    LASTING_SHARE, LEAST_AMOUNTS, LEAST_CODES, LEAST_DAYS, ROWS_A_CODE, SAMPLED_ROWS,
    UNNAMED_ATTRIBUTES, VARYING_EFFECT,
};
use crate::logic::data::statistics::{mean, quantile, sorted};
use crate::logic::data::units::names::Named;
use crate::logic::time::{DAY, HOUR};
use crate::logic::{Cell, Field, Meaning, Reading, far_codes, spelling};

/// A field, with what the census and the sample show of its values.
pub(super) struct Offer {
    pub field: Field,
    pub total: ColumnTotal,
    pub sample: Vec<f64>,
    /// How many of its rows count as one independent observation.
    pub effect: f64,
}

impl Offer {
    /// Its parts if it is a date, its ranks if it is ordered, and its amounts if it is digits.
    pub fn further(&self) -> Vec<Self> {
        let total = &self.total;
        match total.meaning {
            Meaning::Time => {
                let days = total.range.map_or(0.0, |(low, high)| (high - low) / DAY);
                let parts = Reading::PARTS.into_iter().zip(LEAST_DAYS);
                let on_the_hour = self.sample.iter().all(|seconds| seconds % HOUR == 0.0);
                parts
                    .filter(|(part, least)| {
                        days >= *least && !(on_the_hour && *part == Reading::Clock)
                    })
                    .map(|(part, _)| self.part(part))
                    .collect()
            }
            Meaning::Ordered => {
                let ranks: BTreeMap<&str, u32> =
                    (total.order.iter().map(String::as_str)).zip(0..).collect();
                let rank = |text: &str| ranks.get(text).copied().map(f64::from);
                vec![self.numbered(Reading::Rank(total.order.clone()), rank)]
            }
            Meaning::Undeclared
                if total.levels.len() >= LEAST_AMOUNTS && !self.is_named_for_codes() =>
            {
                vec![self.numbered(Reading::Amount, |text| spelling::whole(text)?.parse().ok())]
            }
            _ => Vec::new(),
        }
    }

    /// If it is the time of rows in time, the same without its latest values. Every later row lies beyond
    /// a cut on the time, so a step must have lasted for a while to be believed.
    pub fn with_lasting_cuts(&self, guidance: &Guidance) -> Option<Self> {
        let mut running = guidance.clock.as_ref()?.running_columns();
        let is_time =
            self.total.meaning == Meaning::Time || running.any(|it| *it == self.field.name);
        let times = sorted(self.sample.iter().copied().filter(|_| is_time));
        let last = (!times.is_empty()).then(|| quantile(&times, 1.0 - LASTING_SHARE))?;
        let early = times.iter().map(|time| time.min(last)).collect();
        let reading = self.field.reading.clone();
        Some(self.read_as(reading, self.total.known, BTreeMap::new(), early))
    }

    pub fn part(&self, part: Reading) -> Self {
        let (mut sample, mut levels) = (Vec::new(), BTreeMap::new());
        for &seconds in &self.sample {
            match part.part(seconds) {
                Cell::Number(number) => sample.push(number),
                Cell::Text(name) => *levels.entry(name).or_default() += 1,
                Cell::Missing => {}
            }
        }
        // The rows of each name are estimated from the sample.
        let scaled = |rows: u64| rows * self.total.known / self.sample.len() as u64;
        let levels = levels
            .into_iter()
            .map(|(name, rows)| (name.into(), scaled(rows)));
        // However slowly the date moves, only the rows of one day share its weekday for that reason.
        let effect = match part {
            Reading::Weekday | Reading::Day => self.effect.min(self.rows_within(DAY)),
            Reading::Month => self.effect.min(self.rows_within(30.0 * DAY)),
            Reading::Hour | Reading::Clock | Reading::Cycle(_) => 1.0,
            _ => self.effect,
        };
        Self {
            effect,
            ..self.read_as(part, self.total.known, levels.collect(), sample)
        }
    }

    /// The rows that share a stretch of time of this `length`.
    fn rows_within(&self, length: f64) -> f64 {
        let days = self
            .sample
            .iter()
            .map(|seconds| (seconds / length).floor() as i64);
        self.total.known as f64 / days.collect::<BTreeSet<_>>().len().max(1) as f64
    }

    /// A column of texts as the `number` of each.
    fn numbered(&self, reading: Reading, number: impl Fn(&str) -> Option<f64>) -> Self {
        let (mut sample, mut known) = (Vec::new(), self.total.known);
        let thinning = known.div_ceil(SAMPLED_ROWS);
        for (text, &rows) in &self.total.levels {
            match number(text) {
                Some(number) => sample.extend((0..rows.div_ceil(thinning)).map(|_| number)),
                None => known -= rows,
            }
        }
        self.read_as(reading, known, BTreeMap::new(), sample)
    }

    fn read_as(
        &self,
        reading: Reading,
        known: u64,
        levels: BTreeMap<String, u64>,
        sample: Vec<f64>,
    ) -> Self {
        Self {
            field: self.field.read_as(reading),
            total: ColumnTotal {
                known,
                levels,
                ..ColumnTotal::default()
            },
            sample,
            effect: self.effect,
        }
    }

    /// Where its numbers may be cut, and where slopes may run.
    pub fn shape(&self) -> Shape {
        const ROUND_TIMES: &[f64] = &[DAY, HOUR, 1800.0, 900.0, 300.0, 60.0, 1.0];
        let [low, high] = far_codes(&self.sample);
        let sloped = Some((
            low.map_or(f64::NEG_INFINITY, f64::next_up),
            high.map_or(f64::INFINITY, f64::next_down),
        ));
        let (steps, sloped) = match self.field.reading {
            // Later rows all lie beyond a slope over the dates, and ranks are not evenly spaced.
            Reading::Time => (ROUND_TIMES, None),
            Reading::Rank(_) => (&[1.0][..], None),
            Reading::TimeOfDay | Reading::Clock | Reading::Duration => (ROUND_TIMES, sloped),
            _ => (&[][..], sloped),
        };
        Shape { steps, sloped }
    }

    pub(super) fn is_named_for_codes(&self) -> bool {
        matches!(Named::of(&self.field.name), Named::Category | Named::Code)
    }

    /// Its whole numbers with their rows, if they repeat as codes do.
    fn codes(&self) -> Option<&BTreeMap<i64, u64>> {
        let repeat = |codes: &&BTreeMap<i64, u64>| {
            let rows = self.total.known as f64 / self.effect;
            codes.len() >= LEAST_CODES && codes.len() as f64 * ROWS_A_CODE <= rows
        };
        self.total.wholes.as_ref().filter(repeat)
    }
}

/// The `columns`, each given with its position, whose whole numbers may be codes, read as such.
pub(super) fn codes<'a>(columns: impl Iterator<Item = (usize, &'a Offer)>) -> Vec<(usize, Offer)> {
    let columns = columns.filter_map(|(column, offer)| Some((column, offer, offer.codes()?)));
    let (mut chosen, mut unnamed): (Vec<_>, Vec<_>) =
        columns.partition(|(_, offer, _)| offer.is_named_for_codes());
    unnamed.retain(|(_, offer, codes)| {
        offer.effect <= VARYING_EFFECT && is_a_numbering(codes) && !is_heaped(codes)
    });
    unnamed.sort_by_key(|(.., codes)| codes.len());
    let mut attributes = 0;
    chosen.extend(unnamed.into_iter().take_while(|(.., codes)| {
        attributes += codes.len().div_ceil(MAX_LEVELS);
        attributes <= UNNAMED_ATTRIBUTES
    }));
    chosen.sort_by_key(|&(column, ..)| column);
    let offer = |(column, offer, codes): (usize, &Offer, &BTreeMap<i64, u64>)| {
        let levels = codes.iter().map(|(code, &rows)| (code.to_string(), rows));
        let (known, levels) = (offer.total.known, levels.collect());
        (
            column,
            offer.read_as(Reading::Code, known, levels, Vec::new()),
        )
    };
    chosen.into_iter().map(offer).collect()
}

/// Whether the numbers run on with few gaps or have equally many digits, as codes do and sums of
/// money do not.
fn is_a_numbering(codes: &BTreeMap<i64, u64>) -> bool {
    let ends = codes.keys().next().zip(codes.keys().next_back());
    ends.is_some_and(|(&low, &high)| {
        high.abs_diff(low) < 2 * codes.len() as u64 || low > 0 && low.ilog10() == high.ilog10()
    })
}

/// Whether neighbouring numbers are about equally common, though not all numbers are. Ages and
/// counts form such a heap. The rows of one code say nothing of those of the next.
fn is_heaped(codes: &BTreeMap<i64, u64>) -> bool {
    // The root of a count varies by a half by chance, whatever its size.
    let roots: Vec<f64> = codes.values().map(|&rows| (rows as f64).sqrt()).collect();
    let centre = mean(&roots);
    let spread: f64 = roots.iter().map(|root| (root - centre).powi(2)).sum();
    let jumps: f64 = roots.windows(2).map(|two| (two[1] - two[0]).powi(2)).sum();
    // Von Neumann's ratio is 2 for a series in no order, and the spread a quarter each by chance.
    spread > roots.len() as f64 && jumps < spread
}
