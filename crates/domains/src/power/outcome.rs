//! What became of a meter, and what its user should be told.

use itertools::{Itertools, chain};
use jiff::civil::Date;
use serde::Serialize;

use super::limits::NAMED_DAYS;
use super::median::median;
use super::meter::Meter;
use super::profile::Profiles;
use super::register::Metered;
use super::summary::Summary;
use super::tuning::LONGEST_STEP;
use super::weekday::days_between;
use crate::figures::{counted, when};
use crate::remedy::{Message, Remedy, Value};

/// What became of one meter in a call to [`Fleet::learn`](super::Fleet::learn).
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Outcome {
    /// The meter's name; empty for a lone meter.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub meter: String,
    /// Its profile, unless there is an `error`.
    #[serde(flatten)]
    pub summary: Option<Summary>,
    /// Why it has none. It is then left as it was before the call.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Message>,
    /// The rows without a time or without a load.
    pub missing: u64,
    /// The rows with a code such as -9999 in place of a load.
    pub coded: u64,
    /// The readings that the meter already had, in time and in load.
    pub repeated: u64,
    /// The readings that replaced an earlier one of the same time.
    pub corrected: u64,
    /// The readings of days that an earlier call had closed, which were not used.
    pub late: u64,
    /// The last of the days that an earlier call had closed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub closed_through: Option<Date>,
}

impl Outcome {
    pub(super) fn named(meter: &str) -> Self {
        let meter = meter.into();
        Self {
            meter,
            ..Self::default()
        }
    }

    /// Adds the meter's summary, or the reason why it has none.
    pub(super) fn summarise(&mut self, meter: &Meter) {
        let summary = meter.summary();
        let error = match summary.as_ref().map(days_apart) {
            None => Some("there is no reading with both a time and a load".into()),
            Some(Some(days)) if days > LONGEST_STEP => Some(format!(
                "the readings are about {days} days apart, and a profile needs one for each day; \
                 learn weekly or monthly figures as a table of amounts"
            )),
            Some(_) => None,
        };
        self.error = error.map(Message::new);
        self.summary = summary.filter(|_| self.error.is_none());
    }

    /// What the user should check: why the meter failed, or which readings were not taken as written.
    pub fn notes(&self) -> Vec<Message> {
        let Some(summary) = &self.summary else {
            return Vec::from_iter(self.error.clone());
        };
        let register = summary.register.map(|Metered { minutes, .. }| {
            let note = format!(
                "the values rise like a register's total, so each load is the use in the {minutes} minutes up to its time"
            );
            let no = Value::Text("no".into());
            Message::new(note).with(Remedy::new("register", no, "to take them as they are"))
        });
        let [coded, corrected, late] =
            [self.coded, self.corrected, self.late].map(|it| counted(it, "reading"));
        let mut notes = Vec::new();
        if !summary.stray_days.is_empty() {
            let named = summary.stray_days.iter().take(NAMED_DAYS).join(", ");
            let others = when(summary.stray_days.len() > NAMED_DAYS, " and later");
            notes.push(format!(
                "the readings dated {named}{others} lie far beyond the rest, and are held back until more days follow them"
            ));
        }
        if self.coded > 0 {
            notes.push(format!(
                "left out {coded} with a code such as -9999, far from all other loads"
            ));
        }
        if self.corrected > 0 {
            notes.push(format!(
                "replaced {corrected} by a later one of the same time"
            ));
        }
        if let Some(closed) = self.closed_through.filter(|_| self.late > 0) {
            notes.push(format!(
                "skipped {late} dated {closed} or earlier, since the state has learned those days"
            ));
        }
        let notes = notes.into_iter().map(Message::new);
        chain!(self.error.clone(), register, notes).collect()
    }
}

/// The median number of days between the latest readings, if each is alone in its day.
fn days_apart(summary: &Summary) -> Option<i64> {
    let pairs = summary.recent_tests.windows(2);
    let gaps = pairs.map(|pair| days_between(pair[0].date, pair[1].date) as f32);
    let middle = median(gaps).map(|days| days as i64);
    middle.filter(|_| summary.readings == summary.days)
}

impl Profiles {
    /// The profiles of the meters that have one.
    pub fn of(outcomes: &[Outcome]) -> Self {
        let profile = |it: &Outcome| Some((it.meter.clone(), it.summary.as_ref()?.profile.clone()));
        let meters = outcomes.iter().filter_map(profile).collect();
        Self { meters }
    }
}
