//! A comparison, for the terminal.

use std::io;

use weigh::learner_schema::compare::Leaderboard;

use weigh_io::compare::Compared;

use super::values::Values;
use super::wording::{self, Tone};

use crate::terminal::{Output, Span, Table, bad, dim, good, plain, warn};

pub fn print(compared: &Compared, out: &mut Output) -> io::Result<()> {
    let Compared { board, input, .. } = compared;
    for line in crate::input::describe(input) {
        out.line(dim(line))?;
    }
    out.line(dim(wording::judging(compared)))?;
    out.blank()?;
    out.line(toned(wording::answer(board)))?;
    out.blank()?;
    out.table(&standings(board))?;
    out.blank()?;
    if let (Some(leader), Some(lead)) = (&board.leader, wording::lead(board)) {
        if board.min_accuracy.is_some() {
            out.line(toned(lead))?;
            out.blank()?;
        }
        out.table(&duels(board, leader))?;
        out.blank()?;
    }
    for caution in wording::cautions(compared) {
        out.line(warn(caution))?;
    }
    out.line(dim(wording::guarantee(board)))
}

fn standings(board: &Leaderboard) -> Table {
    let values = Values::of(board);
    let errors = values.counts_errors().then_some("errors");
    let headings =
        (["predictions"].into_iter().chain(errors)).chain([values.name(), "at least", "at most"]);
    let table = headings.fold(Table::new().left("predictor"), Table::right);
    let mut table = table.left(board.min_accuracy.map_or("", |_| "status"));
    for one in &board.predictors {
        let figures = [
            one.span
                .mean
                .map(|mean| values.mean(mean))
                .unwrap_or_default(),
            values.at_least(one.span.at_least),
            values.at_most(one.span.at_most),
        ];
        let cells = [one.name.clone()]
            .into_iter()
            .chain(values.counts(one))
            .chain(figures);
        let status = board.min_accuracy.map(|_| toned(wording::status(one)));
        table.row(cells.map(plain).chain(status));
    }
    table
}

fn duels(board: &Leaderboard, leader: &str) -> Table {
    let (values, table) = (
        Values::of(board),
        Table::new().left(format!("{leader} against")),
    );
    // Separate arms have no wins or losses.
    let first = if board.duels.iter().any(|duel| duel.paired) {
        0
    } else {
        2
    };
    let headings = ["wins", "losses", "better by", "at least", "at most"];
    let mut table = (headings.into_iter().skip(first))
        .fold(table, Table::right)
        .left("");
    for duel in &board.duels {
        let figures = values.of_duel(duel).into_iter().skip(first).map(plain);
        let cells = [plain(&duel.rival)].into_iter().chain(figures);
        table.row(cells.chain([toned(wording::duel(duel))]));
    }
    table
}

fn toned((tone, text): (Tone, String)) -> Span {
    match tone {
        Tone::Good => good(text),
        Tone::Open => plain(text),
        Tone::Bad => bad(text),
    }
}
