//! What is asked of a run, and whether its state allows that.

use std::path::PathBuf;

use weigh::evidence_math::{Probability, Risk};
use weigh::power::{Settings, Tolerance};
use weigh::remedy::Message;

use super::columns::Columns;
use crate::Options;
use crate::error::{choice, setting};
use crate::saved::Head;

/// What is asked of [`learn`](super::learn). What is left out is as the state has it, or the default.
#[derive(Clone, Debug, Default)]
pub struct Job {
    /// The columns.
    pub columns: Columns,
    /// How the file is written.
    pub options: Options,
    /// What counts as a hit.
    pub tolerance: Option<Tolerance>,
    /// The share of hits that makes a profile reliable.
    pub min_reliability: Option<Probability>,
    /// δ: the chance that a stated bound is wrong.
    pub risk: Risk,
    /// Whether to stop learning once a profile is shown to be reliable.
    pub halt: bool,
    /// Whether the values are a register's running total.
    pub register: Option<bool>,
    /// The state to go on from if it exists, and to [`commit`](super::Run::commit) to.
    pub state: Option<PathBuf>,
}

impl Job {
    /// The settings and columns of this run, after runs that had this `head` in common.
    pub(super) fn after(&self, head: Option<&Head>) -> Result<(Settings, Columns), Message> {
        let saved = head.map_or_else(Settings::default, |head| head.settings);
        let settings = Settings {
            tolerance: self.tolerance.unwrap_or(saved.tolerance),
            wanted: self.min_reliability.unwrap_or(saved.wanted),
            risk: self.risk,
            halt: self.halt || saved.halt,
            register: self.register.or(saved.register),
        };
        let mut columns = self.columns.clone();
        let Some(Head { habits, .. }) = head else {
            return Ok((settings, columns));
        };
        columns.temperature = columns.temperature.or(habits.temperature_column.clone());
        columns.holiday = columns.holiday.or(habits.holiday_column.clone());
        columns.time_zone = columns.time_zone.or(habits.time_zone.clone());

        let as_before = "as before, or begin another state";
        let with = |remedy| Message::new("this state was begun with other settings").with(remedy);
        let other = |setting, value: f64| with(choice(setting, value, as_before));
        let without = |what| {
            let advice = "go on in that way, or begin another";
            Message::new(format!("this state was begun without {what}; {advice}"))
        };
        let has_meters = [&habits.meter_column, &columns.meter].map(Option::is_some);
        Err(match (&habits.time_zone, &columns.time_zone) {
            _ if settings.tolerance != saved.tolerance => other("tolerance", saved.tolerance.get()),
            _ if settings.wanted != saved.wanted => other("min_reliability", saved.wanted.get()),
            _ if settings.risk != saved.risk => other("delta", saved.risk.get()),
            _ if settings.halt != saved.halt => without("halting"),
            _ if settings.register != saved.register => {
                without("that word on whether the values are a register's")
            }
            _ if has_meters == [false, true] => without("a column of meters"),
            _ if has_meters == [true, false] => with(setting("meter", as_before)),
            (None, Some(_)) => without("a time zone"),
            (Some(before), Some(now)) if !before.eq_ignore_ascii_case(now) => {
                with(choice("time_zone", before, as_before))
            }
            _ => return Ok((settings, columns)),
        })
    }
}
