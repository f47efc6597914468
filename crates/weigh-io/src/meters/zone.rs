//! From the times of a file to the meter's wall clock.

use jiff::civil::DateTime;
use jiff::tz::{Offset, TimeZone};
use weigh::remedy::Message;

use crate::Stamp;
use crate::error::{quoted, setting};

pub(super) struct WallClock {
    zone: Option<TimeZone>,
    /// Whether a time without an offset is in UTC. Otherwise it is the wall clock already.
    bare_is_utc: bool,
    /// Whether there have been times without an offset, in UTC, and with another offset.
    had_bare: bool,
    had_utc: bool,
    had_offset: bool,
}

impl WallClock {
    /// The clock of the named `zone`, or else the clock as it is written.
    pub(super) fn new(zone: Option<&str>, bare_is_utc: bool) -> Result<Self, String> {
        let unknown = |name| {
            format!(
                "{} is no time zone; give a name such as Europe/Berlin or America/Chicago",
                quoted(name)
            )
        };
        let zone = zone
            .map(|name| TimeZone::get(name).map_err(|_| unknown(name)))
            .transpose()?;
        Ok(Self {
            zone,
            bare_is_utc,
            had_bare: false,
            had_utc: false,
            had_offset: false,
        })
    }

    pub(super) fn shows(&mut self, Stamp { wall, offset }: Stamp) -> DateTime {
        match offset {
            None => self.had_bare = true,
            Some(Offset::UTC) => self.had_utc = true,
            Some(_) => self.had_offset = true,
        }
        let offset = offset.or(self.bare_is_utc.then_some(Offset::UTC));
        let local = self
            .zone
            .as_ref()
            .zip(offset)
            .and_then(|(zone, offset)| Some(zone.to_datetime(offset.to_timestamp(wall).ok()?)));
        local.unwrap_or(wall)
    }

    pub(super) fn took_bare_times_for_utc(&self) -> bool {
        self.zone.is_some() && self.bare_is_utc && self.had_bare
    }

    /// What the user should know of how the times were read.
    pub(super) fn note(&self) -> Option<Message> {
        match &self.zone {
            Some(zone) => self.took_bare_times_for_utc().then(|| {
                let zone = zone.iana_name().unwrap_or_default();
                Message::new(format_args!("the times have no offset, so they were taken for UTC and turned into the wall clock of {zone}"))
            }),
            None => (self.had_utc && !self.had_offset).then(|| {
                let note = "the times are in UTC, where a building's day moves by an hour with daylight saving";
                Message::new(note).with(setting("time_zone", "to follow the wall clock"))
            }),
        }
    }
}
