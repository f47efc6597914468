//! From the remembered days to a profile for each half-life.

use std::borrow::Cow;

use itertools::Itertools;

use super::curve::MINUTES;
use super::day::{Day, SLOT};
use super::median::typical_size;
use super::profile::{Basis, DayType, Profile};
use super::reading::Reading;
use super::sketch::Sketch;
use super::slots::Slots;
use super::term::Term;
use super::tolerance::Tolerance;
use super::total::Schedule;
use super::tuning::{KNOT_BY_CHANCE, LEAST_FOR_KNOTS, LEVEL_CLIMBS, UNUSUAL_WEIGHT, WORTH_READING};
use super::weekday::Weekday;
use super::{day_types, degrees, drift};

/// The table of some of the days, each multiplied by its factor.
fn table(
    days: &[Day],
    members: &[usize],
    factors: &[f32],
    unit: f64,
    tolerance: Tolerance,
) -> Slots {
    let mut is_read = [false; (MINUTES / SLOT) as usize];
    for minute in members.iter().flat_map(|&day| &days[day].minutes) {
        is_read[usize::from(minute / SLOT)] = true;
    }
    let (mut minutes, mut slot_at) = (Vec::new(), is_read.map(|_| 0));
    for place in is_read.iter().positions(|&is_read| is_read) {
        slot_at[place] = minutes.len();
        minutes.push(place as u16 * SLOT);
    }
    let mut slots = Slots::new(&minutes, members.len(), unit, tolerance);
    for (column, &day) in members.iter().enumerate() {
        let Day { minutes, loads, .. } = &days[day];
        let places = minutes.iter().map(|it| slot_at[usize::from(it / SLOT)]);
        let loads = loads.iter().map(|load| f64::from(load * factors[day]));
        slots.set(column, places.zip(loads));
    }
    slots
}

/// What a knot must earn, in slots hit on one day.
fn price(slots: &Slots, days_a_week: usize) -> f32 {
    let slots_a_week = 7.0 * slots.len() as f32;
    WORTH_READING * slots_a_week / days_a_week as f32 + KNOT_BY_CHANCE / slots.effective_days()
}

/// The days as they would have been if the weather had always added the same, and that amount for
/// each type. A hit is judged beside the whole load, so the weather's part cannot just be left out.
fn in_even_weather<'a>(
    days: &'a [Day],
    types: &[Vec<usize>],
    terms: &[Vec<Term>],
    usual: &[f32],
) -> (Cow<'a, [Day]>, Vec<f64>) {
    let (mut even, mut offsets) = (Cow::Borrowed(days), vec![0.0; types.len()]);
    for ((members, terms), offset) in types.iter().zip(terms).zip(&mut offsets) {
        if terms.is_empty() {
            continue;
        }
        let added = |&day: &usize| days[day].weather(terms, usual).collect_vec();
        let added = members.iter().map(added).collect_vec();
        *offset = added.iter().flatten().sum::<f64>() / added.iter().flatten().count() as f64;
        for (&day, added) in members.iter().zip(added) {
            let evened = |((_, load), added): ((f64, f64), f64)| (load - added + *offset) as f32;
            let loads = days[day].points().zip(added).map(evened);
            even.to_mut()[day] = days[day].with_loads(loads.collect());
        }
    }
    (even, offsets)
}

/// What profiles are made from.
pub(super) struct Fit<'a> {
    /// At least one day.
    pub(super) days: &'a [Day],
    pub(super) tolerance: Tolerance,
    pub(super) holidays_like: Option<Weekday>,
    /// The profile that has predicted until now.
    pub(super) previous: Option<&'a Profile>,
    /// Whether to keep its types of day, as long as each has a day.
    pub(super) keep_types: bool,
    /// The half-life that places the knots of all.
    pub(super) leader: u16,
}

impl Fit<'_> {
    /// The days without the differences that their weather is known to make.
    fn comparable_days(&self) -> Cow<'_, [Day]> {
        let Some(previous) = self.previous.filter(|profile| profile.uses_weather()) else {
            return Cow::Borrowed(self.days);
        };
        let terms = [previous.day_types[0].weather.clone()];
        let usual = &previous.basis.usual_temperatures;
        in_even_weather(self.days, &[(0..self.days.len()).collect()], &terms, usual).0
    }

    /// The types of day, each with its days of the week and the indices of its days.
    fn types(&self, basis: &Basis, unit: f64) -> (Vec<Vec<Weekday>>, Vec<Vec<usize>>) {
        let counts_as = |day: &Day| basis.weekday(day.date, day.holiday);
        let weekdays = self.days.iter().map(counts_as).collect_vec();
        let is_seen = |kind: &DayType| kind.days.iter().any(|day| weekdays.contains(day));
        let known = self.previous.map(Profile::day_types);
        let groups = match known.filter(|kinds| self.keep_types && kinds.iter().all(is_seen)) {
            Some(kinds) => kinds.iter().map(|kind| kind.days.clone()).collect(),
            None => day_types::find(&self.comparable_days(), &weekdays, unit, self.tolerance),
        };
        let members = |group: &Vec<_>| weekdays.iter().positions(|it| group.contains(it)).collect();
        let types = groups.iter().map(members).collect();
        (groups, types)
    }

    /// The weight of a day. Age is counted in days with readings, so that a gap does not wipe out
    /// what was known.
    fn weight(&self, day: usize, half_life: u16) -> f32 {
        let age = (self.days.len() - 1 - day) as f32;
        let by_age = (-age / f32::from(half_life)).exp2();
        match self.days[day].unusual {
            true => UNUSUAL_WEIGHT * by_age,
            false => by_age,
        }
    }

    /// A profile for each of `half_lives`.
    pub(super) fn profiles(&self, half_lives: &[u16]) -> Vec<Profile> {
        let (days, tolerance) = (self.days, self.tolerance);
        let unit = typical_size(days.iter().rev().take(7).flat_map(|day| *day.hours()));
        let mut basis = Basis {
            describes: Some((days[0].date, days[days.len() - 1].date)),
            holidays_like: self.holidays_like,
            ..Basis::default()
        };
        let (groups, types) = self.types(&basis, unit);
        let terms = degrees::terms(days, &types);
        let mut lowest = -Reading::MAX_LOAD;
        if terms.iter().any(|terms| !terms.is_empty()) {
            basis.usual_temperatures = degrees::usual_temperatures(days);
            basis.temperatures_seen = degrees::range(days);
            // A meter that only draws is not to export once the weather's part is taken out.
            if days.iter().flat_map(|day| &day.loads).all(|&it| it >= 0.0) {
                lowest = 0.0;
            }
        }
        let (even, offsets) = in_even_weather(days, &types, &terms, &basis.usual_temperatures);
        let factors = drift::factors(&even, &types);
        let schedule = Schedule::of(days);

        let blank = Profile {
            tolerance,
            day_types: Vec::new(),
            basis,
        };
        let mut profiles = vec![blank; half_lives.len()];
        for (kind, (group, members)) in groups.iter().zip(&types).enumerate() {
            let weights = |half_life| members.iter().map(move |&day| self.weight(day, half_life));
            let mut slots = table(&even, members, &factors, unit, tolerance);
            slots.weigh(weights(self.leader.max(LEAST_FOR_KNOTS)));
            let sketch = Sketch::fit(&slots, price(&slots, group.len()));
            let weighted = |&day: &usize| (&days[day], factors[day], self.weight(day, self.leader));
            let daily_total = schedule.daily_total(members.iter().map(weighted));
            for (profile, &half_life) in profiles.iter_mut().zip(half_lives) {
                let mut sketch = sketch.clone();
                slots.weigh(weights(half_life));
                (0..LEVEL_CLIMBS).for_each(|_| sketch.relevel(&slots));
                if half_life < LEAST_FOR_KNOTS {
                    let remainders = members.iter().map(|&day| drift::remainder(factors[day]));
                    let sum: f32 = remainders.zip(weights(half_life)).map(|(a, b)| a * b).sum();
                    sketch.scale(sum / weights(half_life).sum::<f32>());
                }
                profile.day_types.push(DayType {
                    days: group.clone(),
                    curve: sketch.curve(&slots, offsets[kind], lowest),
                    weather: terms[kind].clone(),
                    daily_total,
                });
            }
        }
        profiles
    }
}
