//! The sentences of a comparison.

use weigh::learner_schema::compare::{
    Duel, Leaderboard, Measure, Milestone, MilestoneKind, Standing, Verdict,
};

use weigh::learner_schema::Dependence;
use weigh::wording::{Span, bad, good, plain};
use weigh_io::compare::Compared;

use super::values::Values;
use crate::figures::{confidence, count, counted, more_rows, number, percent};

/// From this many rows to a trial on, the reader is told of runs.
const NOTABLE_RUNS: f64 = 3.0;

/// What the predictors are judged by.
pub fn judging(compared: &Compared) -> String {
    let by = match compared.board.measure {
        Measure::Score(_) => "their scores: more is better",
        Measure::Loss(_) => "their losses: less is better",
        Measure::Brier => {
            "the Brier score, the mean squared error of a probability: less is better"
        }
        Measure::AbsoluteError => "their mean distance from the truth: less is better",
        Measure::Cost(_) => "what their errors cost for each row: less is better",
        _ => "accuracy",
    };
    let guess = compared.commonest.as_ref().map(|commonest| {
        let (class, share) = (&commonest.class, percent(commonest.accuracy));
        format!(" Always saying {class} would be {share} right.")
    });
    format!("Judged by {by}.{}", guess.unwrap_or_default())
}

/// The answer to the question that was asked.
pub fn answer(board: &Leaderboard) -> Span {
    match board.min_accuracy {
        Some(minimum) => endorsement(board, minimum),
        None => lead(board).unwrap_or_else(|| alone(board)),
    }
}

fn endorsement(board: &Leaderboard, minimum: f64) -> Span {
    let (values, sure) = (Values::of(board), confidence(board.delta));
    let (minimum, measure) = (values.at_least(minimum), values.name());
    let all = &board.predictors;
    if let Some(one) = (all.iter()).find(|one| Some(&one.name) == board.endorsed.as_ref()) {
        let (name, row) = (&one.name, count(one.endorsed_at.unwrap_or(board.rows)));
        let claim = format!("its {measure} is above {minimum}{}", scope(board, one));
        good(format!(
            "{name} is endorsed at row {row}: {claim}, with {sure} confidence."
        ))
    } else if all.iter().all(|one| one.verdict == Verdict::RuledOut) {
        bad(format!(
            "All are ruled out: none reaches {minimum}, with {sure} confidence."
        ))
    } else if board.once {
        plain(format!("None is shown to be above {minimum}."))
    } else {
        let soonest = all
            .iter()
            .find(|it| it.rows_to_endorse == board.rows_needed);
        let outlook = match soonest.zip(board.rows_needed) {
            Some((one, rows)) => format!("At this rate, {} needs {}.", one.name, more_rows(rows)),
            None => "None is on course for it.".into(),
        };
        plain(format!(
            "Not yet: none is shown to be above {minimum}. {outlook}"
        ))
    }
}

/// Whether the leader is really better than the others, if there are others.
pub fn lead(board: &Leaderboard) -> Option<Span> {
    let name = board.leader.as_ref().filter(|_| !board.duels.is_empty())?;
    if let Some(row) = board.best_at {
        let others = match &board.duels[..] {
            [only] => &only.rival,
            _ => "each of the others",
        };
        let (row, sure) = (count(row), confidence(board.delta));
        let when = (!board.once).then(|| format!(" (first shown at row {row})"));
        let when = when.unwrap_or_default();
        let text = format!("{name} is better than {others}, with {sure} confidence{when}.");
        return Some(good(text));
    }
    if let Some(Duel { rival, .. }) = board.duels.iter().find(|duel| duel.worse) {
        let text = format!("{name} leads, but {rival} is better on the rows where both predict.");
        return Some(plain(text));
    }
    let close: Vec<_> = board.duels.iter().filter(|duel| !duel.better).collect();
    if close.is_empty() {
        let text = format!("{name} has the best record over all rows, but not over the latest.");
        return Some(plain(text));
    }
    let rivals = match close[..] {
        [only] => only.rival.clone(),
        [first, second] => format!("{} or {}", first.rival, second.rival),
        _ => format!("{} of the others", count(close.len())),
    };
    let needed = (close.iter()).try_fold(0, |most, duel| Some(duel.rows_needed?.max(most)));
    let outlook = needed.map(|rows| format!(" At this rate, that needs {}.", more_rows(rows)));
    let outlook = outlook.unwrap_or_default();
    let yet = if board.once { "" } else { " yet" };
    let text = format!("{name} leads, but is not{yet} shown to be better than {rivals}.{outlook}");
    Some(plain(text))
}

fn alone(board: &Leaderboard) -> Span {
    let one = &board.predictors[0];
    if one.predictions == 0 {
        return plain("No predictions were made.");
    }
    let (values, sure) = (Values::of(board), confidence(board.delta));
    let ((side, bound), measure) = (values.at_worst(one.span), values.name());
    let (name, scope) = (&one.name, scope(board, one));
    let text = format!("The {measure} of {name} is {side} {bound}{scope}, with {sure} confidence.");
    plain(text)
}

/// Limits a claim to the rows on which a predictor did not abstain.
fn scope(board: &Leaderboard, one: &Standing) -> String {
    let judged = board.rows - board.rows_without_truth;
    if one.predictions == judged {
        return String::new();
    }
    let share = percent(one.predictions as f64 / judged as f64);
    format!(" where it predicts ({share} of rows)")
}

/// Where one predictor stands against the minimum accuracy.
pub fn status(one: &Standing) -> Span {
    let at = |row: Option<u64>| row.map(count).unwrap_or_default();
    let endorsed = format!("endorsed at row {}", at(one.endorsed_at));
    let ruled_out = format!("ruled out at row {}", at(one.ruled_out_at));
    let was_endorsed_last = one.endorsed_at > one.ruled_out_at;
    match (one.verdict, one.rows_to_endorse, one.rows_to_rule_out) {
        (Verdict::Endorsed, ..) => good(endorsed),
        (Verdict::RuledOut, ..) => bad(ruled_out),
        (Verdict::Reversed, ..) if was_endorsed_last => bad(endorsed + ", but withdrawn"),
        (Verdict::Reversed, ..) => plain(ruled_out + ", but recovering"),
        (_, Some(rows), _) => plain(format!("needs {}", more_rows(rows))),
        (_, _, Some(rows)) => plain(format!("out in {}", more_rows(rows))),
        _ => plain("not shown"),
    }
}

/// How the leader stands against one rival.
pub fn duel(duel: &Duel) -> Span {
    match duel.rows_needed {
        _ if duel.better => good("better"),
        _ if duel.worse => bad("worse"),
        Some(rows) => plain(format!("needs {}", more_rows(rows))),
        None if duel.difference > Some(0.0) => plain("not shown"),
        None => plain("not ahead"),
    }
}

pub fn milestone(Milestone { row, name, kind }: &Milestone) -> String {
    let what = match kind {
        MilestoneKind::Joined => "makes its first prediction",
        MilestoneKind::Endorsed => "is endorsed",
        MilestoneKind::RuledOut => "is ruled out",
        MilestoneKind::Best => "is shown to be the best",
        MilestoneKind::Declined => "has become worse",
    };
    format!("row {}: {name} {what}", count(row))
}

/// What a reader should know before trusting the table.
pub fn cautions(compared: &Compared) -> Vec<String> {
    let (board, values) = (&compared.board, Values::of(&compared.board));
    let mut cautions = Vec::new();
    if board.rows_without_truth > 0 {
        let rows = counted(board.rows_without_truth, "row");
        cautions.push(format!("Left out: {rows} with no true value."));
    }
    cautions.extend(fewer_trials(board));
    let (measure, is_gain) = (values.name(), board.measure.is_gain());
    let turn = if is_gain { "fell" } else { "rose" };
    for one in &board.predictors {
        if let (Some(decline), Some(lately)) = (one.decline, one.lately) {
            let (name, row, lately) = (&one.name, count(decline.began_at), values.mean(lately));
            cautions.push(format!(
                "The {measure} of {name} {turn} near row {row}, and is {lately} since. Its bounds describe the past."
            ));
        }
    }
    if let Some(commonest) = &compared.commonest {
        cautions.extend(commonest.always_said_by.iter().map(|name| {
            format!("{name} always says {}, the commonest class, so it tells no rows apart. If some errors matter more, give --costs.", commonest.class)
        }));
    }
    let never_right = (board.predictors.iter())
        .filter(|one| values.counts_errors() && one.errors == one.predictions.max(1));
    let names: Vec<_> = never_right.map(|one| one.name.as_str()).collect();
    if !names.is_empty() {
        cautions.push(format!(
            "Never right: {}. If that is no predictor, use --ignore. Labels must be spelled as in the truth, and amounts need --numeric or --tolerance.",
            names.join(", ")
        ));
    }
    cautions
}

/// Says so if rows count as far fewer trials.
fn fewer_trials(board: &Leaderboard) -> Option<String> {
    let per_trial = |one: &&Standing| one.predictions as f64 / one.trials;
    let speakers = board.predictors.iter().filter(|one| one.predictions > 0);
    let most = speakers.max_by(|a, b| per_trial(a).total_cmp(&per_trial(b)))?;
    let rows = counted(most.predictions, "row");
    let trials = counted(number(most.trials.round()), "trial");
    let worth = format!("the {rows} of {} are worth about {trials}", most.name);
    let advice = "If the log is only sorted, give --independent.";
    match board.dependence {
        Dependence::Groups => Some(format!("Rows of one group count together: {worth}.")),
        _ if per_trial(&most) < NOTABLE_RUNS => None,
        _ => Some(format!("Errors come in runs: {worth}. {advice}")),
    }
}

/// What the bounds mean.
pub fn guarantee(board: &Leaderboard) -> String {
    let proviso = match board.measure {
        Measure::AbsoluteError => ", unless far larger errors are yet to come",
        _ => "",
    };
    let sure = confidence(board.delta);
    let looks = match board.once {
        true => "if you look only this once",
        false => "however often you look",
    };
    format!("With {sure} confidence, all bounds hold together, {looks}{proviso}.")
}
