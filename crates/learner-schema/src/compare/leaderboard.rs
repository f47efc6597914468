//! What a comparison has shown.

use evidence_math::{Probability, Record};
use serde::Serialize;

use super::{Comparison, Decline, Milestone, Span, Verdict};

/// The state of a [`Comparison`]. Rows count from 1, and shares are in [0, 1].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Leaderboard {
    /// All rows so far.
    pub rows: u64,
    /// Those that were skipped, because their truth was unknown.
    pub rows_without_truth: u64,
    /// δ.
    pub delta: f64,
    /// The accuracy that was asked for.
    pub min_accuracy: Option<f64>,
    /// The first predictor to be endorsed, of those whose endorsement stands.
    pub endorsed: Option<String>,
    /// The row at which it was.
    pub endorsed_at: Option<u64>,
    /// If none is endorsed, about how many more rows until one is. `None` if none is on course.
    pub rows_needed: Option<u64>,
    /// The most reliable predictor, once any has predicted.
    pub leader: Option<String>,
    /// The leader, if it is shown to be better than each of the others, and has not since
    /// declined to below one of them.
    pub best: Option<String>,
    /// The row at which that was first shown.
    pub best_at: Option<u64>,
    /// Every predictor, the most reliable first.
    pub predictors: Vec<Standing>,
    /// The leader against each of the others, in the same order.
    pub duels: Vec<Duel>,
    /// What happened, in order.
    pub milestones: Vec<Milestone>,
}

/// One predictor's line in a [`Leaderboard`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Standing {
    /// Its name.
    pub name: String,
    /// The rows on which it made a prediction and the truth was known.
    pub predictions: u64,
    /// How many of those it got wrong.
    pub errors: u64,
    /// Its accuracy on those rows.
    #[serde(flatten)]
    pub span: Span,
    /// Where it stands against the minimum accuracy.
    pub verdict: Verdict,
    /// The row at which it was shown to be above the minimum.
    pub endorsed_at: Option<u64>,
    /// The row at which it was shown to be below the minimum.
    pub ruled_out_at: Option<u64>,
    /// While the verdict is open, about how many more rows until it is endorsed.
    pub rows_to_endorse: Option<u64>,
    /// While the verdict is open, about how many more rows until it is ruled out.
    pub rows_to_rule_out: Option<u64>,
    /// The latest fall in its accuracy. Its bounds then describe the past, not what is to come.
    pub decline: Option<Decline>,
}

/// The leader against one rival, on the rows where both made a prediction.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Duel {
    /// The rival.
    pub rival: String,
    /// The rows where only the leader was right.
    pub wins: u64,
    /// The rows where only the rival was right.
    pub losses: u64,
    /// Whether the leader is shown to be better.
    pub better: bool,
    /// Whether the rival is. That can be, if the two predict on different rows.
    pub worse: bool,
    /// If neither, about how many more rows until the leader is. `None` if it is not on course.
    pub rows_needed: Option<u64>,
}

impl Comparison {
    /// What the rows so far have shown.
    pub fn leaderboard(&self) -> Leaderboard {
        let ranking = self.race.ranking().into_iter();
        let mut order: Vec<usize> = ranking.map(|entry| *entry.hypothesis()).collect();
        // An empty record is more reliable than a very bad one, but is no contender.
        order.sort_by_key(|&column| self.record(column).trials() == 0.0);
        let predictors: Vec<_> = order.iter().map(|&column| self.standing(column)).collect();
        let leader = order[0];
        let duels: Vec<_> = (order[1..].iter())
            .map(|&rival| self.duel(leader, rival))
            .collect();

        let endorsed = (predictors.iter())
            .filter(|one| one.verdict == Verdict::Endorsed)
            .min_by_key(|one| one.endorsed_at);
        let soonest = predictors
            .iter()
            .filter_map(|one| one.rows_to_endorse)
            .min();
        let best_at = self.predictors[leader].best_at;
        let overtaken = predictors[0].decline.is_some_and(|fall| {
            let lately = |one: &Standing| {
                one.decline
                    .map(|fall| fall.accuracy())
                    .or(one.span.accuracy)
            };
            predictors
                .iter()
                .any(|one| lately(one) > Some(fall.accuracy()))
        });
        let best_at = best_at.filter(|_| !overtaken && duels.iter().all(|duel| duel.better));
        let name = &predictors[0].name;
        Leaderboard {
            rows: self.rows(),
            rows_without_truth: self.skipped,
            delta: self.race.rules().risk.get(),
            min_accuracy: self.min_accuracy.map(Probability::get),
            endorsed: endorsed.map(|one| one.name.clone()),
            endorsed_at: endorsed.and_then(|one| one.endorsed_at),
            rows_needed: soonest.filter(|_| endorsed.is_none()),
            leader: (predictors[0].predictions > 0).then(|| name.clone()),
            best: best_at.map(|_| name.clone()),
            best_at,
            predictors,
            duels,
            milestones: self.milestones.clone(),
        }
    }

    fn standing(&self, column: usize) -> Standing {
        let (predictor, record) = (&self.predictors[column], self.record(column));
        let (verdict, risk) = (self.verdict(column), self.risk_each);
        let open = self.target_error().filter(|_| verdict == Verdict::Open);
        let effective = self.race.field().entries()[column].effective_record();
        let rows_until = |trials| self.rows_for(trials, effective);
        // Bounds hold at every row, so the one that brought a verdict may be kept.
        let mut span = Span::of(effective, risk);
        match (verdict, self.min_accuracy) {
            (Verdict::Endorsed, Some(minimum)) => span.at_least = span.at_least.max(minimum.get()),
            (Verdict::RuledOut, Some(minimum)) => span.at_most = span.at_most.min(minimum.get()),
            _ => {}
        }
        Standing {
            name: predictor.name.clone(),
            predictions: record.trials() as u64,
            errors: record.errors() as u64,
            span,
            verdict,
            endorsed_at: predictor.endorsed_at,
            ruled_out_at: predictor.ruled_out_at,
            rows_to_endorse: open
                .and_then(|at| rows_until(effective.trials_until_below(at, risk)?)),
            rows_to_rule_out: open
                .and_then(|at| rows_until(effective.trials_until_above(at, risk)?)),
            decline: predictor.decline,
        }
    }

    fn duel(&self, leader: usize, rival: usize) -> Duel {
        let record = self.pairs.record(leader, rival);
        let trials = record.trials_until_below(Probability::HALF, self.pairs.risk);
        Duel {
            rival: self.predictors[rival].name.clone(),
            wins: record.hits() as u64,
            losses: record.errors() as u64,
            better: self.pairs.beats(leader, rival),
            worse: self.pairs.beats(rival, leader),
            rows_needed: trials.and_then(|trials| self.rows_for(trials, record)),
        }
    }

    /// The rows that bring `trials` more trials, at the pace at which `record` has grown.
    ///
    /// A rate that is on the target but for rounding gives an absurd count, which is left out.
    fn rows_for(&self, trials: u64, record: Record) -> Option<u64> {
        let rows = (trials as f64 * self.rows() as f64 / record.trials()).ceil();
        (1.0..1e15).contains(&rows).then_some(rows as u64)
    }
}
