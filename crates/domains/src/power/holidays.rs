//! Which day of the week a holiday resembles.

use super::day::Day;
use super::profile::Profile;
use super::tuning::HOLIDAY_FADING;
use super::watch::departure;
use super::weekday::Weekday::{self, Fri, Mon, Sat, Sun, Thu, Tue, Wed};

/// What a holiday may count as, in the order that settles a tie. `None` is its own day of the week.
fn choices() -> impl Iterator<Item = Option<Weekday>> {
    let others = [Sat, Mon, Tue, Wed, Thu, Fri].map(Some);
    [Some(Sun), None].into_iter().chain(others)
}

/// How well each choice would have predicted the holidays so far.
#[derive(Clone, Debug, Default)]
pub struct Holidays {
    /// The fading sum of their distances from Sunday's curve, from their own day's, from Saturday's,
    /// and from those of Monday to Friday.
    pub distances: [f32; 8],
}

impl Holidays {
    /// Takes a holiday that the profile has not seen. It weighs less for each of the `remembered`
    /// days that is a holiday too, so that one long summer does not outvote the rest of the year.
    pub(super) fn observe(&mut self, holiday: &Day, profile: &Profile, remembered: &[Day]) {
        let weight = 1.0 / (1 + remembered.iter().filter(|day| day.holiday).count()) as f32;
        for (distance, choice) in self.distances.iter_mut().zip(choices()) {
            let kind = profile.type_of(choice.unwrap_or_else(|| Weekday::of(holiday.date)));
            *distance = HOLIDAY_FADING.powf(weight) * *distance
                + weight * departure(holiday, profile, kind).distance;
        }
    }

    /// The best choice so far, which is Sunday until there has been a holiday.
    pub(super) fn like(&self) -> Option<Weekday> {
        let choices = self.distances.iter().zip(choices());
        choices.min_by(|a, b| a.0.total_cmp(b.0))?.1
    }
}
