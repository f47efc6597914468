//! What became of a meter, and what its user should be told.

use jiff::civil::Date;
use serde::Serialize;

use super::limits::NAMED_DAYS;
use super::meter::Meter;
use super::profile::Profiles;
use super::summary::Summary;
use super::tuning::LONGEST_STEP;
use super::weekday::days_between;
use crate::figures::counted;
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
    /// Adds the meter's summary, or the reason why it has none.
    pub(super) fn summarise(&mut self, meter: &Meter) {
        let summary = meter.summary();
        self.error = match summary.as_ref().map(days_apart) {
            None => Some(Message::new(
                "there is no reading with both a time and a load",
            )),
            Some(Some(days)) if days > LONGEST_STEP => Some(Message::new(format_args!(
                "the readings are about {days} days apart, and a profile needs one for each day; \
                 learn weekly or monthly figures as a table of amounts"
            ))),
            Some(_) => None,
        };
        self.summary = summary.filter(|_| self.error.is_none());
    }

    /// What the user should check: why the meter failed, or which readings were not taken as written.
    pub fn notes(&self) -> Vec<Message> {
        let mut notes: Vec<Message> = self.error.iter().cloned().collect();
        let Some(summary) = &self.summary else {
            return notes;
        };
        if let Some(register) = summary.register {
            let note = format!(
                "the values rise like a register's total, so each load is the use in the {} minutes up to its time",
                register.minutes
            );
            notes.push(Message::new(note).with(Remedy::new(
                "register",
                Value::Text("no".into()),
                "to take them as they are",
            )));
        }
        if !summary.stray_days.is_empty() {
            let named: Vec<String> = summary
                .stray_days
                .iter()
                .take(NAMED_DAYS)
                .map(Date::to_string)
                .collect();
            let others = if summary.stray_days.len() > NAMED_DAYS {
                " and later"
            } else {
                ""
            };
            notes.push(Message::new(format_args!(
                "the readings dated {}{others} lie far beyond the rest, and are held back until more days follow them",
                named.join(", ")
            )));
        }
        if self.coded > 0 {
            notes.push(Message::new(format_args!(
                "left out {} with a code such as -9999, far from all other loads",
                counted(self.coded, "reading")
            )));
        }
        if self.corrected > 0 {
            notes.push(Message::new(format_args!(
                "replaced {} by a later one of the same time",
                counted(self.corrected, "reading")
            )));
        }
        if let Some(closed) = self.closed_through.filter(|_| self.late > 0) {
            notes.push(Message::new(format_args!(
                "skipped {} dated {closed} or earlier, since the state has learned those days",
                counted(self.late, "reading")
            )));
        }
        notes
    }
}

/// The median number of days between the latest readings, if each is alone in its day.
fn days_apart(summary: &Summary) -> Option<i64> {
    let pairs = summary.recent_tests.windows(2);
    let mut gaps: Vec<i64> = pairs
        .map(|pair| days_between(pair[0].date, pair[1].date))
        .collect();
    gaps.sort_unstable();
    let middle = gaps.get(gaps.len().checked_sub(1)? / 2).copied();
    middle.filter(|_| summary.readings == summary.days)
}

impl Profiles {
    /// The profiles of the meters that have one.
    pub fn of(outcomes: &[Outcome]) -> Self {
        let profile = |outcome: &Outcome| {
            Some((
                outcome.meter.clone(),
                outcome.summary.as_ref()?.profile.clone(),
            ))
        };
        Self {
            meters: outcomes.iter().filter_map(profile).collect(),
        }
    }
}
