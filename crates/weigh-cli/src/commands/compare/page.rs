//! A comparison, as a report page.

use weigh::learner_schema::compare::{Leaderboard, Measure, Verdict};
use weigh_io::compare::Compared;

use super::charts::{self, heading};
use super::values::Values;
use super::wording::{self, Tone};
use crate::figures::{confidence, count, counted};
use crate::report::{Cell, Ink, Page, Section, Table};

pub fn page(compared: &Compared) -> Page {
    let (
        Compared {
            board,
            input,
            comparison,
            ..
        },
        values,
    ) = (compared, Values::of(&compared.board));
    let title = format!("{} compared", counted(board.predictors.len(), "predictor"));
    let (tone, answer) = wording::answer(board);
    let first = &board.predictors[0];
    let mut page = Page::new("compare", title, crate::input::describe(input).join(" "))
        .verdict(ink(tone), answer)
        .figure(
            "Rows",
            count(board.rows - board.rows_without_truth),
            "weighed",
        );
    if let Some(mean) = first.span.mean {
        let sure = format!("with {} confidence", confidence(board.delta));
        let (side, bound) = values.at_worst(first.span);
        page = page
            .figure("Best record", values.mean(mean), &first.name)
            .figure(heading(side), bound, sure);
    }
    if let Some(minimum) = board.min_accuracy {
        let out = (board.predictors.iter()).filter(|one| one.verdict == Verdict::RuledOut);
        page = page.figure(
            "Ruled out",
            count(out.count()),
            format!("below {}", values.at_least(minimum)),
        );
    }
    let page = page
        .section(standings(compared))
        .section(charts::section(board, comparison));
    duels(board).into_iter().fold(page, Page::section)
}

fn standings(compared: &Compared) -> Section {
    let (board, values) = (&compared.board, Values::of(&compared.board));
    let mut table = Table::new().left("Predictor").right("Predictions");
    if values.counts_errors() {
        table = table.right("Errors");
    }
    table = (table.left(heading(values.name())))
        .right("At\u{a0}least")
        .right("At\u{a0}most");
    if board.min_accuracy.is_some() {
        table = table.left("Status");
    }
    for (place, one) in board.predictors.iter().enumerate() {
        let colour = if place < charts::COLOURS {
            Ink::Series(place)
        } else {
            Ink::Muted
        };
        let mean = one
            .span
            .mean
            .map_or(Cell::text(""), |mean| match board.measure {
                Measure::Accuracy => Cell::bar(mean, values.mean(mean), colour),
                _ => Cell::text(values.mean(mean)),
            });
        let figures = [
            mean,
            Cell::text(values.at_least(one.span.at_least)),
            Cell::text(values.at_most(one.span.at_most)),
        ];
        let counts = [one.name.clone()].into_iter().chain(values.counts(one));
        let status = board.min_accuracy.map(|_| tag(wording::status(one)));
        table.row(counts.map(Cell::text).chain(figures).chain(status));
    }
    let section = Section::new("Leaderboard")
        .text(wording::judging(compared))
        .table(table)
        .text(wording::guarantee(board));
    wording::cautions(compared)
        .into_iter()
        .fold(section, Section::text)
}

fn duels(board: &Leaderboard) -> Option<Section> {
    let ((_, lead), leader) = (wording::lead(board)?, board.leader.as_ref()?);
    let table = Table::new().left(format!("{leader} against"));
    let headings = [
        "Wins",
        "Losses",
        "Better\u{a0}by",
        "At\u{a0}least",
        "At\u{a0}most",
    ];
    let mut table = headings
        .into_iter()
        .fold(table, Table::right)
        .left("Result");
    for duel in &board.duels {
        let texts = [duel.rival.clone()]
            .into_iter()
            .chain(Values::of(board).of_duel(duel));
        table.row(texts.map(Cell::text).chain([tag(wording::duel(duel))]));
    }
    let key = "A win is a row where the leader does better than the rival; a loss is the reverse.";
    Some(
        Section::new("Is the leader really better?")
            .text(lead)
            .table(table)
            .text(key),
    )
}

fn tag((tone, text): (Tone, String)) -> Cell {
    Cell::tag(text, ink(tone))
}

fn ink(tone: Tone) -> Ink {
    match tone {
        Tone::Good => Ink::Good,
        Tone::Open => Ink::Muted,
        Tone::Bad => Ink::Bad,
    }
}
