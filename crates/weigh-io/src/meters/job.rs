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
        let begun_with =
            |remedy| Message::new("this state was begun with other settings").with(remedy);
        let begun_without = |what| {
            Message::new(format_args!(
                "this state was begun without {what}; go on in that way, or begin another"
            ))
        };
        let same_zone = |a: &str, b: &str| a.eq_ignore_ascii_case(b);
        Err(match (&habits.time_zone, &columns.time_zone) {
            _ if settings.tolerance != saved.tolerance => {
                begun_with(choice("tolerance", saved.tolerance.get(), as_before))
            }
            _ if settings.wanted != saved.wanted => {
                begun_with(choice("min_reliability", saved.wanted.get(), as_before))
            }
            _ if settings.risk != saved.risk => {
                begun_with(choice("delta", saved.risk.get(), as_before))
            }
            _ if settings.halt != saved.halt => begun_without("halting"),
            _ if settings.register != saved.register => {
                begun_without("that word on whether the values are a register's")
            }
            _ if habits.meter_column.is_none() && columns.meter.is_some() => {
                begun_without("a column of meters")
            }
            _ if habits.meter_column.is_some() && columns.meter.is_none() => {
                begun_with(setting("meter", as_before))
            }
            (None, Some(_)) => begun_without("a time zone"),
            (Some(before), Some(now)) if !same_zone(before, now) => {
                begun_with(choice("time_zone", before, as_before))
            }
            _ => return Ok((settings, columns)),
        })
    }
}
