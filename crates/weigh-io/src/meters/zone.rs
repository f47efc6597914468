//! From the times of a file to the meter's wall clock.

use jiff::civil::DateTime;
use jiff::tz::{Offset, TimeZone};
use weigh::remedy::Message;

use crate::error::{quoted, setting};
use crate::{Error, Fault, Result, Stamp};

#[derive(Default)]
pub(super) struct WallClock {
    zone: Option<TimeZone>,
    /// Whether there have been times without an offset, in UTC, and with another offset.
    had_bare: bool,
    had_utc: bool,
    had_offset: bool,
}

impl WallClock {
    /// The clock of the named `zone`, or else the clock as it is written. With a zone, a time
    /// without an offset is in UTC.
    pub(super) fn new(zone: Option<&str>) -> Result<Self> {
        let mut clock = Self::default();
        if let Some(name) = zone {
            let why = "is no time zone; give a name such as Europe/Berlin or America/Chicago";
            let unknown = Error::new("", format!("{} {why}", quoted(name)));
            clock.zone = Some(TimeZone::get(name).map_err(|_| unknown.blaming(Fault::Settings))?);
        }
        Ok(clock)
    }

    pub(super) fn shows(&mut self, Stamp { wall, offset }: Stamp) -> DateTime {
        match offset {
            None => self.had_bare = true,
            Some(Offset::UTC) => self.had_utc = true,
            Some(_) => self.had_offset = true,
        }
        let offset = offset.unwrap_or(Offset::UTC);
        let local = (self.zone.as_ref())
            .and_then(|zone| Some(zone.to_datetime(offset.to_timestamp(wall).ok()?)));
        local.unwrap_or(wall)
    }

    /// That times without an offset were taken for UTC, if any were.
    pub(super) fn note_on_bare_times(&self) -> Option<Message> {
        let zone = self.zone.as_ref().filter(|_| self.had_bare)?;
        let note = "times without an offset were taken for UTC and turned into the wall clock of";
        Some(Message::new(format!(
            "{note} {}",
            zone.iana_name().unwrap_or_default()
        )))
    }

    /// What the user should know of how the times of readings were read.
    pub(super) fn note(&self) -> Option<Message> {
        match &self.zone {
            Some(_) => self.note_on_bare_times(),
            None => (self.had_utc && !self.had_offset).then(|| {
                let note = "the times are in UTC, where a building's day moves by an hour with daylight saving";
                Message::new(note).with(setting("time_zone", "to follow the wall clock"))
            }),
        }
    }
}
