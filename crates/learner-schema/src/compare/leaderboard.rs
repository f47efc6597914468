//! What a comparison has shown.

use evidence_math::Dispersion;
use serde::Serialize;

use super::findings::Findings;
use super::{Comparison, Decline, Measure, Milestone, Snapshot, Span, Verdict};
use crate::Dependence;

/// The state of a [`Comparison`]. Rows count from 1, and shares are in [0, 1].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Leaderboard {
    /// All rows so far.
    pub rows: u64,
    /// Those that were skipped, because their truth was unknown.
    pub rows_without_truth: u64,
    /// δ.
    pub delta: f64,
    /// What the predictors are judged by.
    pub measure: Measure,
    /// Which rows count as one trial.
    pub dependence: Dependence,
    /// Whether the bounds are those of one look at a finished sample.
    pub once: bool,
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
    /// How many of those it got wrong: those on which it did not have the best possible value.
    pub errors: u64,
    /// The independent trials that those rows are worth.
    pub trials: f64,
    /// Its mean on those rows.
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
    /// Its mean since that fall, or over all rows if there was none.
    pub lately: Option<f64>,
}

/// The leader against one rival.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Duel {
    /// The rival.
    pub rival: String,
    /// Whether they are compared on the rows where both made a prediction. If they share next to
    /// none, they are compared as separate arms.
    pub paired: bool,
    /// By how much the leader's mean is the better.
    pub difference: Option<f64>,
    /// The lower bound on that, once the rows show one.
    pub at_least: Option<f64>,
    /// The upper bound on that, once the rows show one.
    pub at_most: Option<f64>,
    /// The rows where the leader did better than the rival.
    pub wins: u64,
    /// The rows where the rival did better.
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
        let (terms, usual) = (self.tallies.terms, self.tallies.usual());
        let (order, mut findings) = (self.tallies.ranking(), self.findings.clone());
        findings.look(&self.tallies, self.rows(), order[0], usual);
        let standing = |&column: &usize| self.standing(column, &findings, usual);
        let predictors: Vec<_> = order.iter().map(standing).collect();
        let duel = |&rival: &usize| self.duel(order[0], rival, usual);
        let duels: Vec<_> = order[1..].iter().map(duel).collect();

        let is_endorsed = |one: &&Standing| one.verdict == Verdict::Endorsed;
        let endorsed = (predictors.iter().filter(is_endorsed)).min_by_key(|one| one.endorsed_at);
        let soonest = predictors.iter().filter_map(|it| it.rows_to_endorse).min();
        let leader = &predictors[0];
        let lately = |one: &Standing| one.lately.map(|mean| terms.measure.merit(mean));
        let is_overtaken =
            leader.decline.is_some() && predictors.iter().any(|one| lately(one) > lately(leader));
        let best_at = (findings.shown[order[0]].best_at)
            .filter(|_| !is_overtaken && duels.iter().all(|duel| duel.better));
        Leaderboard {
            rows: self.rows(),
            rows_without_truth: self.skipped,
            delta: terms.risk.get(),
            measure: terms.measure,
            dependence: terms.dependence,
            once: terms.once,
            min_accuracy: terms.minimum(),
            endorsed: endorsed.map(|one| one.name.clone()),
            endorsed_at: endorsed.and_then(|one| one.endorsed_at),
            rows_needed: soonest.filter(|_| endorsed.is_none()),
            leader: (leader.predictions > 0).then(|| leader.name.clone()),
            best: best_at.map(|_| leader.name.clone()),
            best_at,
            predictors,
            duels,
            milestones: findings.milestones,
        }
    }

    /// How a predictor's mean and bounds have moved, at rows about 3% apart and at the last.
    /// `None` if there is no such predictor.
    pub fn course(&self, name: &str) -> Option<Vec<Snapshot>> {
        let column = self.findings.names.iter().position(|known| known == name)?;
        let earlier = self.course.iter().filter(|(row, _)| *row < self.rows());
        let earlier = earlier.map(|(row, estimates)| (*row, estimates[column]));
        let now = self.tallies.estimate(column, self.tallies.usual());
        let snapshot = |(row, merit)| Snapshot {
            row,
            span: Span::of(&merit, self.tallies.terms, self.findings.risk_each),
        };
        Some(earlier.chain([(self.rows(), now)]).map(snapshot).collect())
    }

    fn standing(&self, column: usize, findings: &Findings, usual: Dispersion) -> Standing {
        let (terms, risk, rows) = (self.tallies.terms, findings.risk_each, self.rows());
        let (shown, merit) = (findings.shown[column], self.tallies.estimate(column, usual));
        let (verdict, minimum) = (self.verdict(column, shown), terms.minimum());
        // Bounds hold at every row, so the one that brought a verdict may be kept.
        let mut span = Span::of(&merit, terms, risk);
        match (verdict, minimum) {
            (Verdict::Endorsed, Some(minimum)) => span.at_least = span.at_least.max(minimum),
            (Verdict::RuledOut, Some(minimum)) => span.at_most = span.at_most.min(minimum),
            _ => {}
        }
        let open = minimum.filter(|_| verdict == Verdict::Open && !terms.once);
        Standing {
            name: findings.names[column].clone(),
            predictions: self.tallies.merits[column].count(),
            errors: self.errors[column],
            trials: merit.trials(),
            span,
            verdict,
            endorsed_at: shown.endorsed_at,
            ruled_out_at: shown.ruled_out_at,
            rows_to_endorse: open.and_then(|level| merit.rows_until_above(level, risk, rows)),
            rows_to_rule_out: open.and_then(|level| merit.rows_until_below(level, risk, rows)),
            decline: self.lookouts[column].decline,
            lately: self.since_decline(column).or(span.mean),
        }
    }

    fn duel(&self, leader: usize, rival: usize, usual: Dispersion) -> Duel {
        let risk = self.findings.risk_of_pair;
        let ours = self.tallies.contest(leader, rival, usual);
        let theirs = self.tallies.contest(rival, leader, usual);
        Duel {
            rival: self.findings.names[rival].clone(),
            paired: ours.is_paired(),
            difference: ours.lead(),
            at_least: ours.least_lead(risk),
            at_most: theirs.least_lead(risk).map(|lead| 0.0 - lead),
            wins: ours.wins,
            losses: ours.losses,
            better: ours.is_won(risk),
            worse: theirs.is_won(risk),
            rows_needed: ours.rows_to_win(risk, self.rows()),
        }
    }
}
