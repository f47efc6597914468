//! Following the season: bringing older days to the level of the latest ones.
//!
//! A day's level is known from that day alone, but its shape takes weeks to learn. With the level
//! taken out, old days still tell the shape without holding the curve back.

use itertools::Itertools;

use super::day::{Day, HOURS};
use super::median::median;
use super::tuning::{LEVEL_HALF_LIFE, PERSISTENCE};

/// Each day's load as a multiple of the usual one of its type. An unusual day has none.
fn levels(days: &[Day], types: &[Vec<usize>]) -> Vec<Option<f32>> {
    let mut levels = vec![None; days.len()];
    for members in types {
        let usual: [f32; HOURS] = std::array::from_fn(|hour| {
            median(members.iter().map(|&day| days[day].hours()[hour])).unwrap_or(f32::NAN)
        });
        for &day in members.iter().filter(|&&day| !days[day].unusual) {
            let ratios = days[day].hours().iter().zip(usual).map(|(a, b)| a / b);
            let ratios = ratios.filter(|&ratio| ratio > 0.0 && ratio.is_normal());
            // A few hours, such as the start of today, say little about a day.
            if 2 * ratios.clone().count() >= usual.iter().filter(|load| load.is_normal()).count() {
                levels[day] = median(ratios);
            }
        }
    }
    levels
}

/// The median level, with the latest days weighing most.
fn present(levels: &[Option<f32>]) -> Option<f32> {
    let fading = 0.5_f32.powf(1.0 / LEVEL_HALF_LIFE);
    let weights = std::iter::successors(Some(1.0), |weight| Some(weight * fading));
    let latest_first = levels.iter().rev().flatten().copied();
    let mut weighted = latest_first.zip(weights).collect_vec();
    weighted.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut left = weighted.iter().map(|day| day.1).sum::<f32>() / 2.0;
    weighted.into_iter().find_map(|(level, weight)| {
        left -= weight;
        (left <= 0.0).then_some(level)
    })
}

/// What a day that has been multiplied by its `factor` still lacks, if all of the move stays.
pub(super) fn remainder(factor: f32) -> f32 {
    factor.powf(1.0 / PERSISTENCE - 1.0)
}

/// What to multiply each day by. `types` holds the indices of the days of each type.
pub(super) fn factors(days: &[Day], types: &[Vec<usize>]) -> Vec<f32> {
    let levels = levels(days, types);
    let present = present(&levels);
    let factor = |day: usize| {
        let week = &levels[day.saturating_sub(3)..days.len().min(day + 4)];
        match (present, median(week.iter().flatten().copied())) {
            (Some(now), Some(then)) => (now / then).clamp(0.5, 2.0).powf(PERSISTENCE),
            _ => 1.0,
        }
    };
    (0..days.len()).map(factor).collect()
}
