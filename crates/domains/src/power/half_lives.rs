//! The race of half-lives: how quickly should this meter's past be forgotten?
//!
//! All are tried on the same days, so Laird's most reliable hypothesis is the one that missed least.

use super::profile::Profile;
use super::tuning::{HALF_LIVES, RECORD_HALF_LIFE};

/// A half-life in the race.
#[derive(Clone, Debug)]
pub struct Rival {
    /// The days after which a day counts half in its profile.
    pub half_life: u16,
    /// Its latest profile.
    pub profile: Profile,
    /// The fading sum of the shares of each day's readings that it missed.
    pub misses: f64,
}

impl Rival {
    /// Takes the share of a day's readings that it missed.
    pub(super) fn charge(&mut self, missed: f64) {
        self.misses = self.misses * (-1.0 / RECORD_HALF_LIFE).exp2() + missed;
    }
}

/// The one that predicts.
pub(super) fn leader(rivals: &[Rival]) -> Option<&Rival> {
    rivals.iter().min_by(|a, b| a.misses.total_cmp(&b.misses))
}

/// The race with a new profile for each of [`HALF_LIVES`]. One that was not in the race, as in a
/// state that another release saved, starts level with the leader.
pub(super) fn renewed(rivals: &[Rival], profiles: Vec<Profile>) -> Vec<Rival> {
    let rival = |(half_life, profile)| {
        let before = rivals.iter().find(|rival| rival.half_life == half_life);
        let misses = before.or(leader(rivals)).map_or(0.0, |rival| rival.misses);
        Rival {
            half_life,
            profile,
            misses,
        }
    };
    HALF_LIVES.into_iter().zip(profiles).map(rival).collect()
}
