//! The figures for people.

use weigh::evidence_math::{Outlook, Probability};
use weigh::wording::{Document, Table, bold};

use super::Answer;
use crate::figures::{confidence, count, counted, number, percent, percent_down, percent_up};

/// What each of the three bounds is called, and when it holds.
const BOUNDS: [(&str, &str); 3] = [
    ("Laird", "if every error rate was as likely beforehand"),
    ("Clopper-Pearson", "if the count was fixed in advance"),
    ("anytime", "even if you stopped when it looked good"),
];

/// The three bounds on the error.
fn bounds(Answer { figures: all, .. }: &Answer) -> [Probability; 3] {
    [all.p_hat, all.clopper_pearson_upper, all.anytime_upper]
}

pub fn one(answer: &Answer) -> Document {
    let (figures, mut document) = (&answer.figures, Document::default());
    let (made, wrong) = (counted(figures.n, "prediction"), count(figures.r));
    document.line(bold(format!("{made}, {wrong} wrong")));
    let next = percent(figures.succession.get());
    document.line(format!("The next is right with probability {next}."));
    let (p_hat, least) = (number(figures.p_hat.get()), accuracy(figures.p_hat));
    document.line(format!(
        "Laird's p̂ is {p_hat}, so the δ-reliability is {least}."
    ));
    document.gap();

    let sure = format!("{} sure", confidence(answer.delta));
    let table = Table::new().left("bound").right("accuracy above");
    let mut table = table.right("error below").left(sure);
    for ((name, meaning), error) in BOUNDS.into_iter().zip(bounds(answer)) {
        table.row([name, &accuracy(error), &percent_up(error.get()), meaning]);
    }
    document.table(table);

    if let Some(outlook) = &answer.outlook {
        let (wanted, verdict) = (percent(outlook.min_accuracy.get()), verdict(outlook));
        document.gap();
        document.line(format!(
            "Accuracy above {wanted}, by the anytime test: {verdict}."
        ));
    }
    document
}

/// The headings for [`row`].
pub fn table(has_outlook: bool) -> Table {
    let headings = [
        "n",
        "r",
        "delta",
        "p̂",
        "reliability",
        BOUNDS[1].0,
        BOUNDS[2].0,
    ];
    let table = headings.into_iter().fold(Table::new(), Table::right);
    let outlook = has_outlook.then_some("required accuracy");
    outlook.into_iter().fold(table, Table::left)
}

pub fn row(answer: &Answer) -> Vec<String> {
    let mut cells = vec![count(answer.figures.n), count(answer.figures.r)];
    cells.extend([answer.delta, answer.figures.p_hat.get()].map(number));
    cells.extend(bounds(answer).map(accuracy));
    cells.extend(answer.outlook.as_ref().map(verdict));
    cells
}

/// The accuracy that a bound on the error leaves. However small the error, it is never 100%.
fn accuracy(error: Probability) -> String {
    percent_down(error.complement().get().min(1f64.next_down()))
}

fn verdict(outlook: &Outlook) -> String {
    let more = |trials| counted(trials, "more prediction");
    let until_endorsed = outlook.trials_until_endorsed;
    match (until_endorsed, outlook.trials_until_ruled_out) {
        (Some(0), _) => "shown".into(),
        (_, Some(0)) => "ruled out".into(),
        (Some(trials), _) => format!("not yet; at this rate, shown after {}", more(trials)),
        (_, Some(trials)) => format!("not yet; at this rate, ruled out after {}", more(trials)),
        (None, None) => "too close to the rate so far to tell".into(),
    }
}
