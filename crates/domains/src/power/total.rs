//! What the readings of a whole day add up to, from days that may each lack some.

use super::curve::{MINUTES, rounded};
use super::day::{Day, SLOT};
use super::median::median;
use super::tuning::SAME_STEP;

/// When a meter is read if no reading is absent: at its usual step, in the periods of the day that
/// have ever had a reading. An inverter that sleeps at night therefore lacks nothing then.
pub(super) struct Schedule {
    /// The minutes between readings.
    step: f32,
    /// For each period of the day, whether the meter is read in it.
    is_read: Vec<bool>,
}

impl Schedule {
    /// The schedule of at least one day.
    pub(super) fn of(days: &[Day]) -> Self {
        let step = median(days.iter().map(|day| day.step)).expect("there is a day");
        let is_read = Vec::new();
        let mut schedule = Self { step, is_read };
        let mut is_read = vec![false; schedule.period_of(MINUTES - SLOT) + 1];
        for day in days.iter().filter(|day| schedule.is_kept_by(day)) {
            for &minute in &day.minutes {
                is_read[schedule.period_of(minute)] = true;
            }
        }
        schedule.is_read = is_read;
        schedule
    }

    fn is_kept_by(&self, day: &Day) -> bool {
        (self.step / SAME_STEP..=self.step * SAME_STEP).contains(&day.step)
    }

    /// The minutes in a period: one step, or the slot in which quicker readings are remembered.
    fn period(&self) -> f32 {
        self.step.round().max(SLOT.into())
    }

    fn period_of(&self, minute: u16) -> usize {
        (f32::from(minute) / self.period()) as usize
    }

    /// The total of a whole day like these `days`, each with its factor and its weight. Each period
    /// adds its mean over the days that have it, so an absent reading counts as a usual one.
    pub(super) fn daily_total<'a>(
        &self,
        days: impl Iterator<Item = (&'a Day, f32, f32)>,
    ) -> Option<f64> {
        let mut sums = vec![(0.0, 0.0); self.is_read.len()];
        for (day, factor, weight) in days.filter(|(day, ..)| self.is_kept_by(day)) {
            let spikes = day.spikes();
            for (&minute, &load) in day.minutes.iter().zip(&day.loads) {
                let (sum, weights) = &mut sums[self.period_of(minute)];
                *sum += f64::from(weight * factor) * (f64::from(load) + spikes);
                *weights += f64::from(weight);
            }
        }
        let mean = |&(sum, weights): &(f64, f64)| (weights > 0.0).then(|| sum / weights);
        // A period that all of these days lack is like the one before it.
        let (mut latest, mut total) = (sums.iter().rev().find_map(mean)?, 0.0);
        for (period, _) in sums.iter().zip(&self.is_read).filter(|period| *period.1) {
            latest = mean(period).unwrap_or(latest);
            total += latest;
        }
        Some(rounded(total * f64::from(self.period() / self.step), 4))
    }
}
