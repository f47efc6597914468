//! Which rules are told, and whether the likeliest is more than a guess.

use evidence_math::{Bits, Record};
use itertools::Itertools;

use super::answer::Doubt;
use super::chance::{Rival, chances};
use super::fit::Fit;
use super::rule::{Fractions, Rule};
use super::sample::Sample;
use super::tuning::{CHANCE_WEIGHTS, CONVINCING, CORRECTING, REAL_CHANCE};

/// A rule that has been run over all terms.
pub(super) struct Finalist {
    pub fit: Fit,
    /// Its values after the last term.
    pub ahead: Fractions,
    /// Each term that fitting did not use up is one trial, whatever its size.
    pub record: Record,
    /// How much shorter it makes the terms.
    pub evidence: Bits,
    pub rival: Rival,
}

impl Finalist {
    /// `None` if the rule breaks down, or if the other terms do not bear it out well enough to put
    /// its misses down to typing.
    pub fn new(rule: Rule, sample: &Sample, needed_bits: Bits) -> Option<Self> {
        let mut ahead = rule.fractions();
        let fit = Fit::new(rule, &mut ahead, sample)?;
        let (hits, typos) = (fit.passed(sample).count(), fit.typos.len());
        let evidence = Bits::saturating(fit.bits_without_rule(sample) - fit.bits);
        let needed_hits = 2 * typos + fit.last_typos(sample).min(1);
        (typos == 0 || (evidence >= needed_bits && hits >= needed_hits)).then(|| Self {
            rival: Rival::of(&fit, evidence.get(), sample),
            record: Record::tally(hits as u64, typos as u64),
            fit,
            ahead,
            evidence,
        })
    }
}

/// The finalists that are worth telling with their chances, likeliest first, and why the first is
/// no more than a guess.
pub(super) fn judge(
    finalists: Vec<Finalist>,
    sample: &Sample,
    needed_bits: Bits,
) -> (Vec<(Finalist, f64)>, Option<Doubt>) {
    let rivals = finalists.iter().map(|one| one.rival.clone()).collect_vec();
    let chances = chances(&rivals, &CHANCE_WEIGHTS);
    let mut ranked = finalists.into_iter().zip(chances).collect_vec();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    let Some((best, chance)) = ranked.first() else {
        return (ranked, Some(Doubt::NothingFits));
    };

    let (fit, count) = (&best.fit, sample.len());
    let doubt = if fit.last_typos(sample) >= 2 {
        Some(Doubt::MayHaveEnded)
    } else if fit.typos.len() > (1 + count / 15).max(count.saturating_sub(20) / 4) {
        Some(Doubt::TooManyTypos)
    } else if best.evidence < needed_bits
        || best.record.hits() < 2.0
        || best.rival.unrivalled(&CHANCE_WEIGHTS) < CONVINCING
    {
        Some(Doubt::TooLittleEvidence)
    } else {
        (*chance < CONVINCING).then_some(Doubt::Rivals)
    };

    ranked.retain(|(finalist, chance)| finalist.fit.typos.is_empty() || *chance >= CORRECTING);
    let likely = ranked.partition_point(|(_, chance)| *chance >= REAL_CHANCE);
    ranked.truncate(likely.max(1));
    (ranked, doubt)
}
