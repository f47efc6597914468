//! Learning from whole days, in order: test first, then learn.

use jiff::civil::Date;

use super::day::Day;
use super::error::Error;
use super::fit::Fit;
use super::half_lives::{Rival, leader, renewed};
use super::holidays::Holidays;
use super::open_day::{OpenDay, Point, Skipped};
use super::profile::Profile;
use super::reading::Reading;
use super::settings::Settings;
use super::summary::Summary;
use super::track::{Tested, Track};
use super::tuning::{DAYS_BETWEEN_FITS, DAYS_TO_JUDGE, HALF_LIVES, WINDOW_DAYS};
use super::watch::Watch;

const WEEK: usize = 7;

/// All that a meter has learned from the days that are closed.
#[derive(Clone, Debug, Default)]
pub struct Learner {
    /// The remembered days, in order.
    pub window: Vec<Day>,
    /// The half-lives in the race, of which there are none before the first day.
    pub rivals: Vec<Rival>,
    /// The days since their profiles were made.
    pub days_since_fit: u8,
    /// How the leader has done.
    pub track: Track,
    /// What stood out.
    pub watch: Watch,
    /// What holidays have been like.
    pub holidays: Holidays,
    /// The first day that was learned.
    pub first_day: Option<Date>,
    /// The number of days that were learned.
    pub days: u64,
    /// The number of their readings.
    pub readings: u64,
}

/// The readings of a `day` that a profile hits.
fn hits(profile: &Profile, day: &Day, open: &OpenDay) -> u32 {
    let (mut load, band) = (profile.sweep(profile.type_on(day)), profile.tolerance);
    let hit = |point: &&Point| band.hits(load(point.minute, point.temperature), point.load);
    open.points.iter().filter(hit).count() as u32
}

impl Learner {
    fn has_halted(&self, settings: &Settings) -> bool {
        settings.halt && self.track.reliable_since.is_some()
    }

    /// Takes a day that is later than the last.
    pub(super) fn learn(&mut self, mut open: OpenDay, settings: &Settings) {
        if self.has_halted(settings) || open.points.is_empty() {
            return;
        }
        open.carry_temperatures();
        let day = Day::of(&open);
        let holidays_were_like = self.holidays.like();
        self.test(&open, &day, settings);
        self.remember(day);

        if matches!(self.window.len(), 1 | 2 | 4 | WEEK | DAYS_TO_JUDGE)
            || self.holidays.like() != holidays_were_like
        {
            self.refit(settings);
        }
        if let Some(leader) = leader(&self.rivals) {
            self.watch.judge(&mut self.window, &leader.profile);
        }
        let is_due = self.days_since_fit >= DAYS_BETWEEN_FITS;
        if self.notice_change(is_due) || is_due {
            self.refit(settings);
        }
    }

    fn notice_change(&mut self, by_hour: bool) -> bool {
        let Some(Rival { profile, .. }) = leader(&self.rivals) else {
            return false;
        };
        self.watch.notice_change(&mut self.window, profile, by_hour)
    }

    /// Scores every profile on the day, and adds the score of the leader to the track.
    fn test(&mut self, open: &OpenDay, day: &Day, settings: &Settings) {
        let Some(leader) = leader(&self.rivals) else {
            return;
        };
        if day.holiday && self.window.len() >= WEEK {
            self.holidays.observe(day, &leader.profile, &self.window);
        }
        let (leader, readings) = (leader.half_life, day.readings);
        let fortnights = &mut self.track.fortnights;
        fortnights.observe(readings, |profile| hits(profile, day, open));
        for rival in &mut self.rivals {
            let tested = Tested {
                date: day.date,
                readings,
                hits: hits(&rival.profile, day, open),
            };
            rival.charge(1.0 - tested.hit_rate());
            if rival.half_life == leader {
                self.track.add(tested, settings);
            }
        }
    }

    fn remember(&mut self, day: Day) {
        self.first_day.get_or_insert(day.date);
        self.days += 1;
        self.readings += u64::from(day.readings);
        self.days_since_fit += 1;
        if self.window.len() == WINDOW_DAYS {
            // Holidays fill at most half of the window, so that working days outlast a summer.
            let holidays = || (0..WINDOW_DAYS).filter(|&day| self.window[day].holiday);
            let crowded = holidays().count() >= WINDOW_DAYS / 2;
            let oldest = holidays().next().filter(|_| crowded);
            self.window.remove(oldest.unwrap_or(0));
        }
        self.window.push(day);
    }

    /// Takes a reading of a closed day. The day is judged anew, but its test stands as it was scored.
    pub(super) fn correct(&mut self, reading: &Reading) -> Skipped {
        let date = reading.time().date();
        let Ok(index) = self.window.binary_search_by_key(&date, |day| day.date) else {
            return Skipped {
                late: 1,
                ..Skipped::default()
            };
        };
        let skipped = self.window[index].correct(Point::of(reading));
        if skipped.corrected > 0 {
            self.watch.unusual.retain(|flag| flag.date != date);
        }
        skipped
    }

    fn fit(&self, settings: &Settings, keep_types: bool) -> Fit<'_> {
        let leader = leader(&self.rivals);
        Fit {
            days: &self.window,
            tolerance: settings.tolerance,
            holidays_like: self.holidays.like(),
            previous: leader.map(|leader| &leader.profile),
            keep_types,
            leader: leader.map_or(HALF_LIVES[0], |leader| leader.half_life),
        }
    }

    fn refit(&mut self, settings: &Settings) {
        // The types of day change slowly. Once the window is full they serve for a second week,
        // unless the first had an unusual day.
        let keep_types = self.window.len() == WINDOW_DAYS
            && (self.days / u64::from(DAYS_BETWEEN_FITS)).is_multiple_of(2)
            && self.window.iter().rev().take(WEEK).all(|day| !day.unusual);
        let profiles = self.fit(settings, keep_types).profiles(&HALF_LIVES);
        self.rivals = renewed(&self.rivals, profiles);
        self.days_since_fit = 0;
        if let (Some(leader), Some(stated)) = (leader(&self.rivals), self.track.hit_rate())
            && self.window.len() >= WEEK
        {
            self.track.fortnights.begin(&leader.profile, stated);
        }
    }

    /// The profile as of the last day, with its record; `None` before the first day.
    pub(super) fn into_summary(mut self, settings: &Settings) -> Option<Summary> {
        self.notice_change(true);
        let (first_day, last_day) = (self.first_day?, self.window.last()?.date);
        let fit = self.fit(settings, false);
        let profile = fit.profiles(&[fit.leader]).pop()?;
        Some(Summary {
            knots: profile.knots(),
            hit_rate: self.track.hit_rate(),
            reliability: self.track.reliability(settings.risk),
            fortnights: self.track.fortnights.ended,
            verdict: self.track.verdict(settings),
            halted: self.has_halted(settings),
            profile,
            half_life: fit.leader,
            first_day,
            last_day,
            days: self.days,
            tested_days: self.track.record.trials() as u64,
            readings: self.readings,
            days_with_weather: self.window.iter().filter(|day| day.has_weather()).count(),
            holidays: self.window.iter().filter(|day| day.holiday).count(),
            register: None,
            stray_days: Vec::new(),
            unusual_days: self.watch.unusual,
            changes: self.watch.changes,
            recent_tests: self.track.recent,
        })
    }

    /// Checks what was read from a file.
    pub(super) fn check(&self) -> Result<(), Error> {
        let ordered = self.window.is_sorted_by(|a, b| a.date < b.date);
        let window =
            ordered && self.window.len() <= WINDOW_DAYS && self.window.iter().all(Day::is_valid);
        Error::unless(window, "a remembered day is impossible")?;
        let counts = self.days.max(self.readings) < 1 << 53
            && self.days_since_fit < DAYS_BETWEEN_FITS
            && self.first_day.is_some() != self.window.is_empty()
            && self.watch.peak >= 0.0
            && self.rivals.iter().all(|rival| rival.half_life > 0)
            && self.track.is_valid();
        Error::unless(counts, "a meter's record is impossible")
    }
}
