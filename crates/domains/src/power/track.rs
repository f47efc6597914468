//! The track record: how the curves did on days that they had not seen.

use evidence_math::{Probability, Record};
use jiff::civil::Date;
use serde::Serialize;

use super::fortnights::Fortnights;
use super::settings::Settings;
use super::tuning::{FORTNIGHT, RECENT_DAYS};

/// One day's test.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Tested {
    /// The day.
    pub date: Date,
    /// Its readings.
    pub readings: u32,
    /// Those that were within the tolerance of a curve made before that day.
    pub hits: u32,
}

impl Tested {
    /// The share of the day's readings that were hits.
    pub fn hit_rate(self) -> f64 {
        f64::from(self.hits) / f64::from(self.readings)
    }
}

/// Whether enough days have been seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "verdict", rename_all = "snake_case")]
pub enum Verdict {
    /// There are fewer than two weeks of readings, and they have not shown the wanted reliability.
    TooFewDays,
    /// The wanted reliability has been shown.
    Reliable {
        /// The day since which it has held.
        since: Date,
    },
    /// The hit rate is high enough, but the bound is not yet.
    Undecided {
        /// About how many more days like the past ones would show it, if any number would.
        more_days: Option<u64>,
    },
    /// The hit rate is below the wanted reliability.
    Unreliable,
}

/// The record of whichever curve was preferred before each day. It is one forecaster, so that its
/// bound owes nothing for the choice among curves.
#[derive(Clone, Debug, Default)]
pub struct Track {
    /// A trial for each day, with the share of its readings that missed as the error.
    pub record: Record,
    /// The latest tested days.
    pub recent: Vec<Tested>,
    /// How the hit rate has held over the two weeks after it was stated.
    pub fortnights: Fortnights,
    /// The day since which the wanted reliability has been shown.
    pub reliable_since: Option<Date>,
}

fn hit_rate(days: &[Tested]) -> Option<Probability> {
    let sum = |count: fn(&Tested) -> u32| days.iter().map(count).map(f64::from).sum::<f64>();
    Probability::new(sum(|day| day.hits) / sum(|day| day.readings)).ok()
}

impl Track {
    pub(super) fn add(&mut self, day: Tested, settings: &Settings) {
        self.record
            .observe(hit_rate(&[day]).unwrap_or(Probability::ZERO).complement());
        self.recent.push(day);
        self.recent
            .drain(..self.recent.len().saturating_sub(RECENT_DAYS));
        let reliable = self
            .record
            .proves_below(settings.wanted.complement(), settings.risk)
            && self.seasonal_bound(settings) >= settings.wanted;
        self.reliable_since = reliable.then(|| self.reliable_since.unwrap_or(day.date));
    }

    pub(super) fn hit_rate(&self) -> Option<Probability> {
        hit_rate(&self.recent)
    }

    /// What the next two weeks reach, if they follow the present as past fortnights followed theirs.
    /// It never exceeds the latest fortnight.
    fn seasonal_bound(&self, settings: &Settings) -> Probability {
        let present = self.hit_rate().unwrap_or(Probability::ZERO);
        let latest = hit_rate(&self.recent[self.recent.len().saturating_sub(FORTNIGHT)..]);
        self.fortnights
            .bound(present, settings.risk)
            .min(latest.unwrap_or(Probability::ZERO))
    }

    /// The lesser of two bounds. The anytime bound covers the luck of few days, and may be read after
    /// every day. But a long record makes it tight around an average that a season need not reach.
    pub(super) fn reliability(&self, settings: &Settings) -> Probability {
        self.record
            .anytime_upper(settings.risk)
            .reliability
            .min(self.seasonal_bound(settings))
    }

    pub(super) fn verdict(&self, settings: &Settings) -> Verdict {
        match self.reliable_since {
            Some(since) => Verdict::Reliable { since },
            None if self.recent.len() + 1 < FORTNIGHT => Verdict::TooFewDays,
            None if self.hit_rate() < Some(settings.wanted) => Verdict::Unreliable,
            None => {
                let more = self
                    .record
                    .trials_until_below(settings.wanted.complement(), settings.risk);
                Verdict::Undecided {
                    more_days: more.filter(|&days| {
                        days > 0 && self.seasonal_bound(settings) >= settings.wanted
                    }),
                }
            }
        }
    }

    pub(super) fn is_valid(&self) -> bool {
        self.fortnights.is_valid()
            && self.recent.len() <= RECENT_DAYS
            && self.recent.iter().all(|day| hit_rate(&[*day]).is_some())
    }
}
