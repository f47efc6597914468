//! The track record: how the curves did on days that they had not seen.

use evidence_math::{Probability, Record, Risk};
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
        let hits = hit_rate(&[day]).unwrap_or_default();
        self.record.observe(hits.complement());
        self.recent.push(day);
        if self.recent.len() > RECENT_DAYS {
            self.recent.remove(0);
        }
        let Settings { wanted, risk, .. } = *settings;
        let reliable = self.record.proves_below(wanted.complement(), risk)
            && self.seasonal_bound(risk) >= wanted;
        self.reliable_since = reliable.then(|| self.reliable_since.unwrap_or(day.date));
    }

    pub(super) fn hit_rate(&self) -> Option<Probability> {
        hit_rate(&self.recent)
    }

    /// What the next two weeks reach, if they follow the present as past fortnights followed theirs.
    /// It never exceeds the latest fortnight.
    fn seasonal_bound(&self, risk: Risk) -> Probability {
        let present = self.hit_rate().unwrap_or_default();
        let latest = hit_rate(&self.recent[self.recent.len().saturating_sub(FORTNIGHT)..]);
        let bound = self.fortnights.bound(present, risk);
        bound.min(latest.unwrap_or_default())
    }

    /// The lesser of two bounds. The anytime bound covers the luck of few days, and may be read after
    /// every day. But a long record makes it tight around an average that a season need not reach.
    pub(super) fn reliability(&self, risk: Risk) -> Probability {
        let anytime = self.record.anytime_upper(risk).reliability;
        anytime.min(self.seasonal_bound(risk))
    }

    pub(super) fn verdict(&self, &Settings { wanted, risk, .. }: &Settings) -> Verdict {
        match self.reliable_since {
            Some(since) => Verdict::Reliable { since },
            None if self.recent.len() + 1 < FORTNIGHT => Verdict::TooFewDays,
            None if self.hit_rate() < Some(wanted) => Verdict::Unreliable,
            None => {
                let more = self.record.trials_until_below(wanted.complement(), risk);
                let is_steady = self.seasonal_bound(risk) >= wanted;
                let more_days = more.filter(|&days| days > 0 && is_steady);
                Verdict::Undecided { more_days }
            }
        }
    }

    pub(super) fn is_valid(&self) -> bool {
        self.fortnights.is_valid()
            && self.recent.len() <= RECENT_DAYS
            && self.recent.iter().all(|day| hit_rate(&[*day]).is_some())
    }
}
