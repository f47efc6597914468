//! One meter's record in a fleet's state: these fields in postcard's encoding, and their CRC-32.
//!
//! The encoding has no names, so the order of the fields is the format.

use flate2::Crc;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use weigh::evidence_math::{Probability, Record};
use weigh::power::state::{
    Departure, Fortnights, Holidays, Learner, OpenDay, Point, Register, Rival, State, Total, Track,
    Trial, Values, Watch,
};
use weigh::power::{Day, Error, Flag, Hours, Meter, Metered, Oddity, Settings, Tested};

use super::mirror::{Mirror, mirror};
use super::profiles::SavedProfile;

mirror!(struct SavedState for State { values: SavedValues, learner: SavedLearner, closed_through: Option<Date>, open: Vec<SavedOpenDay> });
mirror!(enum SavedValues for Values { Unknown, Loads, Totals(register: SavedRegister) });
mirror!(struct SavedRegister for Register { metered: SavedMetered, last: Option<SavedTotal>, before_fall: Option<SavedTotal>, peak: f64, jump: Option<f64> });
mirror!(struct SavedMetered for Metered { minutes: f64, unused: u64 });
mirror!(struct SavedTotal for Total { minute: f64, value: f64 });
mirror!(struct SavedOpenDay for OpenDay { date: Date, points: Vec<SavedPoint> });
mirror!(struct SavedPoint for Point { minute: f64, load: f64, temperature: f32, holiday: bool });
mirror!(struct SavedLearner for Learner {
    window: Vec<SavedDay>,
    rivals: Vec<SavedRival>,
    days_since_fit: u8,
    track: SavedTrack,
    watch: SavedWatch,
    holidays: SavedHolidays,
    first_day: Option<Date>,
    days: u64,
    readings: u64,
});
mirror!(struct SavedRival for Rival { half_life: u16, profile: SavedProfile, misses: f64 });
mirror!(struct SavedTrack for Track { record: Record, recent: Vec<SavedTested>, fortnights: SavedFortnights, reliable_since: Option<Date> });
mirror!(struct SavedTested for Tested { date: Date, readings: u32, hits: u32 });
mirror!(struct SavedFortnights for Fortnights { trials: Vec<SavedTrial>, ended: u32, squared_falls: f64 });
mirror!(struct SavedTrial for Trial { profile: SavedProfile, stated: Probability, days: u8, readings: f64, hits: f64 });
mirror!(struct SavedWatch for Watch { unusual: Vec<SavedFlag>, changes: Vec<SavedFlag> } later peak);
mirror!(struct SavedFlag for Flag { date: Date, kind: SavedOddity, excess: Option<f64> } later hours);
mirror!(enum SavedOddity for Oddity { Higher, Lower, Shape });
mirror!(struct SavedHolidays for Holidays { distances: [f32; 8] });
mirror!(struct SavedDeparture for Departure { distance: f32, excess: f32 });

#[derive(Serialize, Deserialize)]
pub(super) struct SavedDay {
    date: Date,
    /// The minutes from each load to the one before, which take a byte each.
    steps: Vec<u16>,
    loads: Vec<f32>,
    temperatures: Vec<f32>,
    readings: u32,
    usual_step: f32,
    mean: f64,
    holiday: bool,
    departure: Option<SavedDeparture>,
    unusual: bool,
}

impl Mirror<Day> for SavedDay {
    fn of(day: &Day) -> Self {
        let (minutes, loads, temperatures) = day.columns();
        let steps = minutes.iter().zip([0].iter().chain(minutes));
        Self {
            date: day.date,
            steps: steps.map(|(minute, before)| minute - before).collect(),
            loads: loads.into(),
            temperatures: temperatures.into(),
            readings: day.readings,
            usual_step: day.step,
            mean: day.mean,
            holiday: day.holiday,
            departure: Mirror::of(&day.departure),
            unusual: day.unusual,
        }
    }

    fn restore(self) -> Result<Day, Error> {
        let minutes = self.steps.iter().scan(0_u16, |minute, &step| {
            *minute = minute.saturating_add(step);
            Some(*minute)
        });
        let mut day = Day::new(self.date, minutes.collect(), self.loads, self.temperatures);
        (day.readings, day.mean, day.holiday) = (self.readings, self.mean, self.holiday);
        day.step = self.usual_step;
        (day.departure, day.unusual) = (self.departure.restore()?, self.unusual);
        Ok(day)
    }
}

/// What format version 3 added: the peak load, and the hours of each lasting change. It follows the
/// other fields, where an older record just ends.
type Additions = (f32, Vec<Option<(u8, u8)>>);

fn checksum(bytes: &[u8]) -> [u8; 4] {
    let mut crc = Crc::new();
    crc.update(bytes);
    crc.sum().to_le_bytes()
}

pub(super) fn encode(meter: &Meter) -> Vec<u8> {
    let watch = &meter.state().learner.watch;
    let hours = |change: &Flag| change.hours.map(|hours| (hours.from, hours.to));
    let additions: Additions = (watch.peak, watch.changes.iter().map(hours).collect());
    let fields = (SavedState::of(meter.state()), additions);
    let mut record = postcard::to_allocvec(&fields).expect("plain fields can be encoded");
    record.extend(checksum(&record));
    record
}

pub(super) fn decode(record: &[u8], settings: Settings) -> Result<Meter, Error> {
    let garbled = || Error::Invalid("a meter's record is garbled");
    let checked = (record.split_last_chunk()).filter(|(fields, sum)| checksum(fields) == **sum);
    let read = postcard::take_from_bytes::<SavedState>(checked.ok_or_else(garbled)?.0);
    let (state, rest) = read.map_err(|_| garbled())?;
    let mut state = state.restore()?;
    if !rest.is_empty() {
        let (peak, hours): Additions = postcard::from_bytes(rest).map_err(|_| garbled())?;
        state.learner.watch.peak = peak;
        for (change, hours) in state.learner.watch.changes.iter_mut().zip(hours) {
            change.hours = hours.map(|(from, to)| Hours { from, to });
        }
    }
    Meter::resume(settings, state)
}
