//! A comparison as a document.

use weigh::learner_schema::compare::{Leaderboard, Measure, Verdict};
use weigh::wording::{Document, Ink, Medium, Table, dim, plain, warn};
use weigh_io::compare::Compared;

use super::charts::{self, heading};
use super::values::Values;
use super::wording;
use crate::figures::{confidence, count, counted};
use crate::terminal::as_option;

pub fn document(compared: &Compared) -> Document {
    let (board, mut document) = (&compared.board, Document::default());
    let read = crate::input::describe(&compared.input);
    let title = format!("{} compared", counted(board.predictors.len(), "predictor"));
    document.title(title, read.join(" "));
    document.only(Medium::Text, |text| text.lines(read.iter().map(dim)));
    figures(board, &mut document);

    document.heading("Leaderboard");
    document.line(dim(wording::judging(compared)));
    document.gap();
    document.verdict(wording::answer(board));
    document.gap();
    document.table(standings(board));
    document.gap();
    if let (Some(leader), Some(lead)) = (&board.leader, wording::lead(board)) {
        if board.min_accuracy.is_some() {
            document.line(lead);
            document.gap();
        }
        document.table(duels(board, leader));
        document.gap();
        let key =
            "A win is a row where the leader does better than the rival; a loss is the reverse.";
        document.only(Medium::Page, |page| page.line(key));
    }
    document.lines(wording::cautions(compared).iter().map(warn));
    document.line(dim(wording::guarantee(board)));
    document.lines((compared.advice.iter()).map(|advice| dim(advice.worded(as_option) + ".")));
    document.only(Medium::Page, |page| {
        charts::add(board, &compared.comparison, page)
    });
    document
}

fn figures(board: &Leaderboard, document: &mut Document) {
    let (first, values) = (&board.predictors[0], Values::of(board));
    let weighed = board.rows - board.rows_without_truth;
    document.figure("Rows", count(weighed), "weighed");
    if let Some(mean) = first.span.mean {
        let sure = format!("with {} confidence", confidence(board.delta));
        let (side, bound) = values.at_worst(first.span);
        document.figure("Best record", values.mean(mean), &first.name);
        document.figure(heading(side), bound, sure);
    }
    if let Some(minimum) = board.min_accuracy {
        let out = (board.predictors.iter()).filter(|one| one.verdict == Verdict::RuledOut);
        let below = format!("below {}", values.at_least(minimum));
        document.figure("Ruled out", count(out.count()), below);
    }
}

fn standings(board: &Leaderboard) -> Table {
    let values = Values::of(board);
    let errors = values.counts_errors().then_some("errors");
    let headings =
        (["predictions"].into_iter().chain(errors)).chain([values.name(), "at least", "at most"]);
    let table = headings.fold(Table::new().left("predictor"), Table::right);
    let mut table = table.left(board.min_accuracy.map_or("", |_| "status"));
    for (place, one) in board.predictors.iter().enumerate() {
        let mut cells = vec![plain(&one.name), plain(count(one.predictions))];
        cells.extend(errors.map(|_| plain(count(one.errors))));
        let ink = (place < Ink::SERIES).then_some(Ink::Series(place));
        cells.push(one.span.mean.map_or(plain(""), |mean| match board.measure {
            Measure::Accuracy => plain(values.mean(mean)).bar(mean, ink.unwrap_or(Ink::Muted)),
            _ => plain(values.mean(mean)),
        }));
        cells.push(plain(values.at_least(one.span.at_least)));
        cells.push(plain(values.at_most(one.span.at_most)));
        cells.extend(board.min_accuracy.map(|_| wording::status(one).status()));
        table.row(cells);
    }
    table
}

fn duels(board: &Leaderboard, leader: &str) -> Table {
    // Separate arms have no wins or losses.
    let are_paired = board.duels.iter().any(|duel| duel.paired);
    let headings = ["wins", "losses", "better by", "at least", "at most"];
    let headings = headings.into_iter().skip(if are_paired { 0 } else { 2 });
    let (values, table) = (Values::of(board), Table::new());
    let mut table = (headings.fold(table.left(format!("{leader} against")), Table::right)).left("");
    for duel in &board.duels {
        let mut cells = vec![plain(&duel.rival)];
        if are_paired {
            let shared = |rows: u64| {
                if duel.paired {
                    plain(count(rows))
                } else {
                    plain("")
                }
            };
            cells.extend([duel.wins, duel.losses].map(shared));
        }
        cells.push(plain(values.signed(duel.difference, Values::mean)));
        cells.push(plain(values.signed(duel.at_least, Values::at_least)));
        cells.push(plain(values.signed(duel.at_most, Values::at_most)));
        cells.push(wording::duel(duel).status());
        table.row(cells);
    }
    table
}
