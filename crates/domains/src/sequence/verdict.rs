//! Which rules are told, and whether the likeliest is more than a guess.

use evidence_math::Record;

use super::answer::Doubt;
use super::chance::{Rival, chances};
use super::runner::Runner;
use super::sample::Sample;
use super::tuning::{CHANCE_WEIGHTS, CONVINCING, CORRECTING, REAL_CHANCE};

/// A rule that has been run over all terms.
pub(super) struct Finalist {
    pub runner: Runner,
    pub record: Record,
    pub evidence: f64,
}

impl Finalist {
    pub(super) fn rival(&self, sample: &Sample) -> Rival {
        Rival::of(&self.runner.fit, self.evidence, sample)
    }

    /// Whether the other terms bear out the rule well enough to put its misses down to typing.
    pub(super) fn supports_its_typos(&self, sample: &Sample, needed_bits: f64) -> bool {
        let fit = &self.runner.fit;
        let needed_hits = 2 * fit.typos.len() + fit.last_typos(sample).min(1);
        fit.typos.is_empty()
            || (self.evidence >= needed_bits && self.record.hits() >= needed_hits as f64)
    }
}

/// The finalists that are worth telling with their chances, likeliest first, and why the first is
/// no more than a guess.
pub(super) fn judge(
    mut finalists: Vec<Finalist>,
    sample: &Sample,
    needed_bits: f64,
) -> (Vec<(Finalist, f64)>, Option<Doubt>) {
    finalists.retain(|finalist| finalist.supports_its_typos(sample, needed_bits));
    let rivals: Vec<_> = finalists
        .iter()
        .map(|finalist| finalist.rival(sample))
        .collect();
    let mut ranked: Vec<_> = finalists
        .into_iter()
        .zip(chances(&rivals, &CHANCE_WEIGHTS))
        .collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    let Some((best, chance)) = ranked.first() else {
        return (ranked, Some(Doubt::NothingFits));
    };

    let (fit, count) = (&best.runner.fit, sample.len());
    let doubt = if fit.last_typos(sample) >= 2 {
        Some(Doubt::MayHaveEnded)
    } else if fit.typos.len() > (1 + count / 15).max(count.saturating_sub(20) / 4) {
        Some(Doubt::TooManyTypos)
    } else if best.evidence < needed_bits
        || best.record.hits() < 2.0
        || best.rival(sample).unrivalled(&CHANCE_WEIGHTS) < CONVINCING
    {
        Some(Doubt::TooLittleEvidence)
    } else {
        (*chance < CONVINCING).then_some(Doubt::Rivals)
    };

    ranked
        .retain(|(finalist, chance)| finalist.runner.fit.typos.is_empty() || *chance >= CORRECTING);
    let likely = ranked
        .iter()
        .filter(|(_, chance)| *chance >= REAL_CHANCE)
        .count();
    ranked.truncate(likely.max(1));
    (ranked, doubt)
}
