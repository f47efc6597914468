//! What the rows add up to: a series for each predictor, and one for each pair's difference.

use evidence_math::{Dispersion, Interval, Probability, Record, Risk};

use super::Measure;
use crate::trials::estimate::Gap;
use crate::tuning::{ALL_PAIRS_UP_TO, CONTENDERS, LEAST_SHARED, RANKING_MARGIN};
use crate::{Dependence, Estimate, Group, Scale, Series};

/// How a [`Comparison`](super::Comparison) is run.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Terms {
    /// What the predictors are judged by.
    pub measure: Measure,
    /// The accuracy, or the mean score, above which a predictor is endorsed. Without one, nobody
    /// is endorsed or ruled out.
    pub min_accuracy: Option<Probability>,
    /// Which rows count as one trial.
    pub dependence: Dependence,
    /// The rows are a finished sample, and the leaderboard is read only after the last. Its bounds
    /// are then those of one look, which are closer, and nothing is declared on the way.
    pub once: bool,
    /// δ.
    pub risk: Risk,
}

impl Terms {
    pub(super) fn minimum(self) -> Option<f64> {
        self.min_accuracy.map(Probability::get)
    }

    /// The lower and the upper bound on a mean, each at this `risk`.
    pub(super) fn bounds(self, estimate: &Estimate, risk: Risk) -> (f64, f64) {
        match self.once.then(|| estimate.once()) {
            Some(look) => (look.at_least(risk), look.at_most(risk)),
            None => (estimate.at_least(risk), estimate.at_most(risk)),
        }
    }

    pub(super) fn shows_above(self, estimate: &Estimate, level: f64, risk: Risk) -> bool {
        match self.once {
            true => estimate.once().at_least(risk) > level,
            false => estimate.proves_above(level, risk),
        }
    }

    pub(super) fn shows_below(self, estimate: &Estimate, level: f64, risk: Risk) -> bool {
        match self.once {
            true => estimate.once().at_most(risk) < level,
            false => estimate.proves_below(level, risk),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Tallies {
    pub(super) terms: Terms,
    /// Each predictor's merits.
    pub(super) merits: Vec<Series>,
    /// For each predictor, its pairs with the earlier ones, made when they first share a row.
    pairs: Vec<Vec<Option<Box<Pair>>>>,
    /// The rows that were not skipped.
    pub(super) rows: u64,
    /// The predictors whose pairs are followed, in the order of their columns.
    contenders: Vec<usize>,
}

/// The later predictor's merit less the earlier one's, on the rows where both predicted.
#[derive(Clone, Debug, Default)]
struct Pair {
    lead: Series,
    wins: u64,
    losses: u64,
}

/// One predictor against another.
pub(super) struct Contest {
    pub(super) wins: u64,
    pub(super) losses: u64,
    evidence: Evidence,
    /// Where the differences are only wins and losses, the sign test on those decides a little sooner.
    signs: Option<Estimate>,
    terms: Terms,
}

enum Evidence {
    /// The differences on shared rows.
    Paired(Estimate),
    Apart(Gap),
}

impl Tallies {
    pub(super) fn new(count: usize, terms: Terms) -> Self {
        let mut tallies = Self {
            terms,
            merits: vec![Series::default(); count],
            pairs: (0..count).map(|earlier| vec![None; earlier]).collect(),
            rows: 0,
            contenders: Vec::new(),
        };
        tallies.follow(&Vec::from_iter(0..count));
        tallies
    }

    /// Chooses the pairs to follow from now on. The choice rests on earlier rows only, so each
    /// pair's test stays valid.
    pub(super) fn follow(&mut self, ranking: &[usize]) {
        let is_small = ranking.len() <= ALL_PAIRS_UP_TO;
        let followed = if is_small { ranking.len() } else { CONTENDERS };
        self.contenders = ranking[..followed].to_vec();
        self.contenders.sort_unstable();
    }

    pub(super) fn observe(&mut self, merits: &[Option<f64>], group: Option<Group>) {
        self.rows += 1;
        for (column, &merit) in merits.iter().enumerate() {
            let Some(merit) = merit else { continue };
            self.merits[column].observe(merit, group);
            let pairs = &mut self.pairs[column];
            let meet = |earlier: usize| {
                if let Some(theirs) = merits[earlier] {
                    let pair = pairs[earlier].get_or_insert_default();
                    pair.lead.observe(merit - theirs, group);
                    pair.wins += u64::from(merit > theirs);
                    pair.losses += u64::from(merit < theirs);
                }
            };
            match self.contenders.binary_search(&column) {
                Ok(_) => (0..column).for_each(meet),
                Err(earlier) => self.contenders[..earlier].iter().copied().for_each(meet),
            }
        }
    }

    /// The dispersion that is usual among the predictors.
    pub(super) fn usual(&self) -> Dispersion {
        Dispersion::pooled(self.merits.iter().map(|series| series.runs().testimony()))
    }

    pub(super) fn estimate(&self, column: usize, usual: Dispersion) -> Estimate {
        let series = &self.merits[column];
        let scale = self.terms.measure.scale(series.values());
        series.estimate(scale, self.terms.dependence, usual)
    }

    /// The predictors, the most reliable first. Those with equally many rows are in the order of
    /// their means.
    pub(super) fn ranking(&self) -> Vec<usize> {
        let variances = self.merits.iter().filter_map(|one| one.values().variance());
        let variance = variances.sum::<f64>() / self.merits.len() as f64;
        let reliability = |series: &Series| match (series.values().mean(), self.terms.measure) {
            (None, _) => f64::NEG_INFINITY,
            (Some(mean), Measure::Accuracy) => {
                let hits = (mean * series.count() as f64).round() as u64;
                (Record::tally(hits, series.count() - hits).reliability(self.terms.risk)).get()
            }
            (Some(mean), _) => mean - RANKING_MARGIN * (variance / series.count() as f64).sqrt(),
        };
        let reliabilities: Vec<f64> = self.merits.iter().map(reliability).collect();
        let mut ranking = Vec::from_iter(0..self.merits.len());
        ranking.sort_by(|&a, &b| reliabilities[b].total_cmp(&reliabilities[a]));
        ranking
    }

    pub(super) fn contest(&self, column: usize, rival: usize, usual: Dispersion) -> Contest {
        let empty = Pair::default();
        let pair = self.pairs[column.max(rival)][column.min(rival)].as_deref();
        let pair = pair.unwrap_or(&empty);
        let (wins, losses) = match column > rival {
            true => (pair.wins, pair.losses),
            false => (pair.losses, pair.wins),
        };
        let mut signs = None;
        let evidence = if self.may_share(column, rival, pair) {
            let scale = Scale::Within(self.lead_range(column, rival, pair));
            let lead = match pair.lead.estimate(scale, self.terms.dependence, usual) {
                Estimate::Mean(lead) if column < rival => Estimate::Mean(lead.mirror()),
                lead => lead,
            };
            let has_signs = self.terms.measure == Measure::Accuracy
                && self.terms.dependence != Dependence::Groups;
            let dispersion = Dispersion::new(pair.lead.count() as f64 / lead.trials());
            let record = Record::tally(wins, losses).discounted(dispersion.unwrap_or_default());
            signs = has_signs.then_some(Estimate::Share(record));
            Evidence::Paired(lead)
        } else {
            let [ours, theirs] = [column, rival].map(|one| self.estimate(one, usual));
            Evidence::Apart(Gap(ours, theirs))
        };
        Contest {
            wins,
            losses,
            evidence,
            signs,
            terms: self.terms,
        }
    }

    /// Whether two predictors have enough rows in common to be compared on those. A pair that has
    /// not been followed throughout may have more than it shows.
    fn may_share(&self, column: usize, rival: usize, pair: &Pair) -> bool {
        let [ours, theirs] = [column, rival].map(|one| self.merits[one].count());
        let shared = (pair.lead.count()).max((ours + theirs).saturating_sub(self.rows));
        shared as f64 >= LEAST_SHARED * ours.min(theirs) as f64
    }

    fn lead_range(&self, column: usize, rival: usize, pair: &Pair) -> Interval {
        let [ours, theirs] = [column, rival].map(|one| self.merits[one].values());
        let reach = match self.terms.measure.range() {
            Some(range) => range.minus(range),
            None => (pair.lead.values().seen().doubled()).hull(ours.seen().hull(theirs.seen())),
        };
        reach.hull(reach.mirror())
    }
}

impl Contest {
    pub(super) fn is_paired(&self) -> bool {
        matches!(self.evidence, Evidence::Paired(_))
    }

    /// Whether the first of the two is shown to be the better.
    pub(super) fn is_won(&self, risk: Risk) -> bool {
        match (&self.signs, &self.evidence) {
            (Some(signs), _) => self.terms.shows_above(signs, 0.5, risk),
            _ if self.terms.once => self.bound(risk).0 > 0.0,
            (_, Evidence::Paired(lead)) => lead.proves_above(0.0, risk),
            (_, Evidence::Apart(gap)) => gap.proves_above(0.0, risk),
        }
    }

    /// By how much it is the better so far.
    pub(super) fn lead(&self) -> Option<f64> {
        match &self.evidence {
            Evidence::Paired(lead) => lead.mean(),
            Evidence::Apart(gap) => gap.mean(),
        }
    }

    /// The lower bound on its lead, and the range in which that can lie.
    fn bound(&self, risk: Risk) -> (f64, Interval) {
        match (&self.evidence, self.terms.once) {
            (Evidence::Paired(lead), true) => (self.paired_bound(lead, risk), lead.range()),
            (Evidence::Paired(lead), false) => (lead.at_least(risk), lead.range()),
            (Evidence::Apart(gap), true) => (gap.at_least_once(risk), gap.range()),
            (Evidence::Apart(gap), false) => (gap.at_least(risk), gap.range()),
        }
    }

    /// The least that its true lead is, if the rows show anything of that.
    pub(super) fn least_lead(&self, risk: Risk) -> Option<f64> {
        let (bound, range) = self.bound(risk);
        match self.is_won(risk) {
            true => Some(bound.max(0.0)),
            false => (bound > range.low()).then_some(bound.min(0.0)),
        }
    }

    /// The lower bound of a paired t-test. A bound that allows for one more difference from the far
    /// end of the range would need many times the rows, since differences are small beside that.
    ///
    /// The spread is taken about 0, and half a usual difference is taken off the sum. Differences of
    /// 0 and ±1 then get McNemar's test with its correction for continuity.
    fn paired_bound(&self, lead: &Estimate, risk: Risk) -> f64 {
        let (trials, differing) = (lead.trials(), (self.wins + self.losses) as f64);
        // Student's distribution with n degrees of freedom is a function of Beta(n/2, n/2).
        let beta = Record::new(trials - 3.0, (trials - 3.0) / 2.0).ok();
        let (Estimate::Mean(values), Some(beta), Some(mean)) = (lead, beta, lead.mean()) else {
            return lead.range().low();
        };
        let quantile = beta.error_bound(risk).get();
        let t = (quantile - 0.5) * ((trials - 1.0) / (quantile * (1.0 - quantile))).sqrt();
        let squares = values.values().variance().unwrap_or(0.0) + mean * mean;
        match squares > 0.0 {
            true => mean - (t + 0.5 / differing.sqrt()) * (squares / trials).sqrt(),
            false => lead.once().at_least(risk),
        }
    }

    /// About how many more rows, after these `rows`, until it is shown to be the better.
    pub(super) fn rows_to_win(&self, risk: Risk, rows: u64) -> Option<u64> {
        match (&self.signs, &self.evidence) {
            _ if self.terms.once => None,
            (Some(signs), _) => signs.rows_until_above(0.5, risk, rows),
            (_, Evidence::Paired(lead)) => lead.rows_until_above(0.0, risk, rows),
            (_, Evidence::Apart(gap)) => gap.rows_until_positive(risk, rows),
        }
    }
}
