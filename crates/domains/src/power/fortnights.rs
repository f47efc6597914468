//! How far a meter's hit rate falls from one fortnight to the next.
//!
//! Seasons make days err together for weeks, so that no count of days can bound the next fortnight.
//! Instead, each week's profile is frozen and tried on the two weeks that follow, as a user's is.
//! Rates are compared as angles, asin √rate, on which a fall is about as likely from any rate.

use evidence_math::{Probability, Risk};

use super::profile::Profile;
use super::tuning::{
    DAYS_BETWEEN_TRIALS, FIRST_SPREAD, FIRST_WEIGHT, FORTNIGHT, FORTNIGHT_FADING, MARGIN_TAIL,
};

/// A frozen profile on trial.
#[derive(Clone, Debug)]
pub struct Trial {
    /// The profile.
    pub profile: Profile,
    /// The hit rate that was stated with it.
    pub stated: Probability,
    /// The days that it has been tried on.
    pub days: u8,
    /// Their readings.
    pub readings: f64,
    /// Those that it hit.
    pub hits: f64,
}

/// The record of frozen profiles.
#[derive(Clone, Debug, Default)]
pub struct Fortnights {
    /// Those that are on trial, oldest first.
    pub trials: Vec<Trial>,
    /// The number of trials that have ended.
    pub ended: u32,
    /// The fading sum of their squared falls. A rise counts as no fall.
    pub squared_falls: f64,
}

fn angle(rate: f64) -> f64 {
    rate.sqrt().asin()
}

impl Fortnights {
    /// Puts a profile on trial, unless another began less than a week ago.
    pub(super) fn begin(&mut self, profile: &Profile, stated: Probability) {
        let latest = self.trials.last();
        if latest.is_none_or(|trial| trial.days >= DAYS_BETWEEN_TRIALS) {
            self.trials.push(Trial {
                profile: profile.clone(),
                stated,
                days: 0,
                readings: 0.0,
                hits: 0.0,
            });
        }
    }

    /// Takes a day of so many `readings`, of which a profile has so many `hits`.
    pub(super) fn observe(&mut self, readings: u32, hits: impl Fn(&Profile) -> u32) {
        self.trials.retain_mut(|trial| {
            trial.days += 1;
            trial.readings += f64::from(readings);
            trial.hits += f64::from(hits(&trial.profile));
            let goes_on = usize::from(trial.days) < FORTNIGHT;
            if !goes_on {
                let fall = angle(trial.stated.get()) - angle(trial.hits / trial.readings);
                self.squared_falls = FORTNIGHT_FADING * self.squared_falls + fall.max(0.0).powi(2);
                self.ended = self.ended.saturating_add(1);
            }
            goes_on
        });
    }

    /// The hit rate that the next fortnight reaches at this `risk`, after the `present` one.
    pub(super) fn bound(&self, present: Probability, risk: Risk) -> Probability {
        let weight = (1.0 - FORTNIGHT_FADING.powf(self.ended.into())) / (1.0 - FORTNIGHT_FADING);
        // Only falls are summed, and they are half of a spread that has two sides.
        let squares = FIRST_WEIGHT * FIRST_SPREAD.powi(2) + 2.0 * self.squared_falls;
        let margin = (squares / (FIRST_WEIGHT + weight)).sqrt() * MARGIN_TAIL * -risk.ln();
        let lowest = (angle(present.get()) - margin).max(0.0);
        Probability::new(lowest.sin().powi(2)).unwrap_or(Probability::ZERO)
    }

    pub(super) fn is_valid(&self) -> bool {
        let possible = |trial: &Trial| {
            usize::from(trial.days) < FORTNIGHT && (0.0..=trial.readings).contains(&trial.hits)
        };
        self.squared_falls >= 0.0 && self.trials.iter().all(possible)
    }
}
