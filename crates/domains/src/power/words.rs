//! The phrases and sentences in which a profile is told.

use itertools::Itertools;

use super::curve::Knot;
use super::outcome::Outcome;
use super::settings::Settings;
use super::shifts::Hours;
use super::summary::Summary;
use super::term::{Side, Term};
use super::tolerance::Tolerance;
use super::track::Verdict;
use super::watch::{Flag, Oddity};
use super::weekday::Weekday;
use crate::figures::{counted, number, percent, when};
use crate::wording::{Span, bad, good, warn};

/// A share that the user chose, without needless decimals: `10%`, `2.5%`.
pub(super) fn chosen(share: f64) -> String {
    format!("{}%", (share * 1e6).round() / 1e4)
}

/// A tolerance: `±10%`.
pub(super) fn band(tolerance: Tolerance) -> String {
    format!("±{}", chosen(tolerance.get()))
}

/// The name of a meter of a fleet.
pub fn name(outcome: &Outcome) -> &str {
    match outcome.meter.as_str() {
        "" => "(no name)",
        name => name,
    }
}

/// What a term for the weather adds.
pub(super) fn term(term: &Term) -> String {
    let side = match term.side {
        Side::Below => "below",
        Side::Above => "above",
    };
    let at = |knot: &Knot| format!("{} at {}", number(knot.load), knot.clock());
    let added = match term.per_degree.knots() {
        [all_day] => number(all_day.load),
        knots => knots.iter().map(at).join(", "),
    };
    format!("Each degree {side} {} adds {added}.", term.balance + 0.0)
}

/// What a meter's readings cover, and what was missing or not used.
pub(super) fn coverage(outcome: &Outcome, summary: &Summary) -> String {
    let unused = summary.register.map_or(0, |register| register.unused);
    let lacks = [
        (outcome.missing, "missing reading", ""),
        (summary.days_without_readings(), "day", " without readings"),
        (outcome.repeated, "repeated reading", " counted once"),
        (outcome.late, "reading", " of days already learned"),
        (unused, "total", " without a known use"),
    ];
    let readings = counted(summary.readings, "reading");
    let (first, last) = (summary.first_day, summary.last_day);
    let days = counted(summary.days, "day");
    let mut text = format!("{readings} on {days}, {first} to {last}");
    for (number, noun, rest) in lacks.into_iter().filter(|lack| lack.0 > 0) {
        text += &format!("; {}{rest}", counted(number, noun));
    }
    text + "."
}

pub(super) fn hit_rate(summary: &Summary) -> String {
    summary.hit_rate.map_or("-".into(), |it| percent(it.get()))
}

/// The verdict in a word or two, followed by `more`, in the tone in which it is to be taken.
pub(super) fn status(verdict: Verdict, more: &str) -> Span {
    let (tone, words): (fn(String) -> Span, _) = match verdict {
        Verdict::TooFewDays => (warn, "Too little data"),
        Verdict::Reliable { .. } => (good, "Reliable"),
        Verdict::Undecided { more_days: Some(_) } => (warn, "More days needed"),
        Verdict::Undecided { more_days: None } => (warn, "Not steady enough"),
        Verdict::Unreliable => (bad, "No reliable profile"),
    };
    tone(format!("{words}{more}"))
}

/// The verdict, and why it is what it is.
pub(super) fn verdict(summary: &Summary, settings: &Settings) -> Span {
    let (wanted, days) = (chosen(settings.wanted.get()), counted(summary.days, "day"));
    let reason = match summary.verdict {
        Verdict::TooFewDays => format!("{days} so far, and a verdict takes two weeks"),
        Verdict::Reliable { since } if summary.halted => {
            format!("a hit rate of {wanted} was shown on {since}, and later readings were not used")
        }
        Verdict::Reliable { since } => format!(
            "a hit rate of {wanted} has been shown since {since}. Later seasons need newer readings"
        ),
        Verdict::Undecided { more_days } => match more_days.map(|it| counted(it, "more day")) {
            Some(more) => format!("about {more} like these would show a hit rate of {wanted}"),
            None => format!("the hit rate is above {wanted} now, but has not been steadily"),
        },
        Verdict::Unreliable => {
            format!("fewer than {wanted} of readings fall in the band; a wider tolerance may fit")
        }
    };
    status(summary.verdict, &format!(": {reason}."))
}

/// A day, how it stood out, and by how much.
pub(super) fn flag(flag: &Flag) -> String {
    let kind = match flag.kind {
        Oddity::Higher => "higher than usual",
        Oddity::Lower => "lower than usual",
        Oddity::Shape => "a different shape",
    };
    let mut text = format!("{} {}: {kind}", Weekday::of(flag.date), flag.date);
    if let Some(Hours { from, to }) = flag.hours {
        text += &format!(" from {from:02}:00 to {to:02}:00");
    }
    if let Some(excess) = flag.excess {
        text += &format!(", {}{} over a day", when(excess > 0.0, "+"), number(excess));
    }
    text
}
