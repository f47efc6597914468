//! From the remembered days to a profile for each half-life.

use std::borrow::Cow;

use super::curve::MINUTES;
use super::day::{Day, SLOT};
use super::median::median;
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

/// The median size of the loads that are not zero.
fn typical_load(days: &[Day]) -> f64 {
    let sizes = days
        .iter()
        .rev()
        .take(7)
        .flat_map(Day::hours)
        .map(|load| load.abs());
    let mut sizes: Vec<f32> = sizes.filter(|size| size.is_normal()).collect();
    median(&mut sizes).map_or(1.0, f64::from)
}

/// The table of some of the days, each multiplied by its factor.
fn table(
    days: &[Day],
    members: &[usize],
    factors: &[f32],
    unit: f64,
    tolerance: Tolerance,
) -> Slots {
    let mut slot_at = [0; (MINUTES / SLOT) as usize];
    // Most days have the times of the day before.
    let mut times: Vec<&[u16]> = members.iter().map(|&day| &*days[day].minutes).collect();
    times.dedup();
    let mut minutes = times.concat();
    if times.len() > 1 {
        let mut seen = [false; (MINUTES / SLOT) as usize];
        for minute in minutes.drain(..) {
            seen[usize::from(minute / SLOT)] = true;
        }
        let all = (0..).step_by(SLOT.into()).zip(seen);
        minutes.extend(all.filter_map(|(minute, seen)| seen.then_some(minute)));
    }
    for (slot, minute) in minutes.iter().enumerate() {
        slot_at[usize::from(minute / SLOT)] = slot;
    }
    let mut slots = Slots::new(&minutes, members.len(), unit, tolerance);
    for (column, &day) in members.iter().enumerate() {
        let places = days[day]
            .minutes
            .iter()
            .map(|minute| slot_at[usize::from(minute / SLOT)]);
        let loads = days[day]
            .loads
            .iter()
            .map(|load| f64::from(load * factors[day]));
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
        let added = |day: &Day| -> Vec<f64> {
            let at = |(slot, &minute): (usize, &u16)| {
                let known = Some(day.temperature(slot)).filter(|degrees| !degrees.is_nan());
                let temperature = known.unwrap_or(usual[usize::from(minute / 60)]);
                terms
                    .iter()
                    .map(|term| term.at(minute.into(), temperature))
                    .sum::<f64>()
            };
            day.minutes.iter().enumerate().map(at).collect()
        };
        let added: Vec<Vec<f64>> = members.iter().map(|&day| added(&days[day])).collect();
        *offset = added.iter().flatten().sum::<f64>() / added.iter().flatten().count() as f64;
        for (&day, added) in members.iter().zip(added) {
            let loads = days[day]
                .points()
                .zip(added)
                .map(|((_, load), added)| (load - added + *offset) as f32);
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
        let (all, terms) = (
            (0..self.days.len()).collect(),
            previous.day_types[0].weather.clone(),
        );
        in_even_weather(
            self.days,
            &[all],
            &[terms],
            &previous.basis.usual_temperatures,
        )
        .0
    }

    /// The types of day, each with its days of the week and the indices of its days.
    fn types(&self, unit: f64) -> (Vec<Vec<Weekday>>, Vec<Vec<usize>>) {
        let counts_as = |day: &Day| {
            self.holidays_like
                .filter(|_| day.holiday)
                .unwrap_or_else(|| Weekday::of(day.date))
        };
        let weekdays: Vec<Weekday> = self.days.iter().map(counts_as).collect();
        let is_seen = |kind: &DayType| kind.days.iter().any(|day| weekdays.contains(day));
        let known = self.previous.map(Profile::day_types);
        let groups: Vec<Vec<Weekday>> =
            match known.filter(|kinds| self.keep_types && kinds.iter().all(is_seen)) {
                Some(kinds) => kinds.iter().map(|kind| kind.days.clone()).collect(),
                None => day_types::find(&self.comparable_days(), &weekdays, unit, self.tolerance),
            };
        let members = |group: &Vec<Weekday>| {
            (0..weekdays.len())
                .filter(|&day| group.contains(&weekdays[day]))
                .collect()
        };
        let types = groups.iter().map(members).collect();
        (groups, types)
    }

    /// The weight of a day. Age is counted in days with readings, so that a gap does not wipe out
    /// what was known.
    fn weight(&self, day: usize, half_life: u16) -> f32 {
        let age = (self.days.len() - 1 - day) as f32;
        let trust = if self.days[day].unusual {
            UNUSUAL_WEIGHT
        } else {
            1.0
        };
        trust * (-age / f32::from(half_life)).exp2()
    }

    /// A profile for each of `half_lives`.
    pub(super) fn profiles(&self, half_lives: &[u16]) -> Vec<Profile> {
        let (days, tolerance) = (self.days, self.tolerance);
        let unit = typical_load(days);
        let (groups, types) = self.types(unit);
        let terms = degrees::terms(days, &types);
        let uses_weather = terms.iter().any(|terms| !terms.is_empty());
        let basis = Basis {
            describes: Some((days[0].date, days[days.len() - 1].date)),
            holidays_like: self.holidays_like,
            usual_temperatures: if uses_weather {
                degrees::usual_temperatures(days)
            } else {
                Vec::new()
            },
            temperatures_seen: uses_weather.then(|| degrees::range(days)).flatten(),
        };
        let (even, offsets) = in_even_weather(days, &types, &terms, &basis.usual_temperatures);
        let factors = drift::factors(&even, &types);
        let schedule = Schedule::of(days);
        let only_draws = uses_weather
            && days
                .iter()
                .flat_map(|day| &day.loads)
                .all(|&load| load >= 0.0);
        let lowest = if only_draws { 0.0 } else { -Reading::MAX_LOAD };

        let mut profiles = vec![
            Profile {
                tolerance,
                day_types: Vec::new(),
                basis
            };
            half_lives.len()
        ];
        for (kind, (group, members)) in groups.iter().zip(&types).enumerate() {
            let weights = |half_life| members.iter().map(move |&day| self.weight(day, half_life));
            let mut slots = table(&even, members, &factors, unit, tolerance);
            slots.weigh(weights(self.leader.max(LEAST_FOR_KNOTS)));
            let sketch = Sketch::fit(&slots, price(&slots, group.len()));
            let weighted = members
                .iter()
                .map(|&day| (&days[day], factors[day], self.weight(day, self.leader)));
            let daily_total = schedule.daily_total(weighted);
            for (profile, &half_life) in profiles.iter_mut().zip(half_lives) {
                let mut sketch = sketch.clone();
                slots.weigh(weights(half_life));
                (0..LEVEL_CLIMBS).for_each(|_| sketch.relevel(&slots));
                if half_life < LEAST_FOR_KNOTS {
                    let remainders = members.iter().map(|&day| drift::remainder(factors[day]));
                    let sum: f32 = remainders
                        .zip(weights(half_life))
                        .map(|(remainder, weight)| remainder * weight)
                        .sum();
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
