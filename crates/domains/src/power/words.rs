//! The sentences that every telling of a profile shares: text, page and notebook.

use jiff::civil::Date;

use super::outcome::Outcome;
use super::profile::{DayType, Profile};
use super::settings::Settings;
use super::summary::Summary;
use super::term::{Side, Term};
use super::tolerance::Tolerance;
use super::track::Verdict;
use super::watch::Flag;
use super::weekday::Weekday;
use crate::figures::{confidence, count, counted, number, percent, percent_down};

/// A share that the user chose, without needless decimals: `10%`, `2.5%`.
pub fn chosen(share: f64) -> String {
    format!("{}%", (share * 1e6).round() / 1e4)
}

/// A tolerance: `±10%`.
pub fn band(tolerance: Tolerance) -> String {
    format!("±{}", chosen(tolerance.get()))
}

/// A date with its day of the week.
pub fn day(date: Date) -> String {
    format!("{} {date}", Weekday::of(date))
}

/// The name of a meter of a fleet.
pub fn name(outcome: &Outcome) -> &str {
    if outcome.meter.is_empty() {
        "(no name)"
    } else {
        &outcome.meter
    }
}

/// What the curves are, and which days they describe.
pub fn scope(profile: &Profile) -> String {
    let weather = if profile.uses_weather() {
        " in mild weather"
    } else {
        ""
    };
    match profile.basis().describes {
        Some((first, last)) => {
            format!("The curves give the typical load{weather}, from {first} to {last}.")
        }
        None => format!("The curves give the typical load{weather}."),
    }
}

/// The days of a type, with holidays if the readings `mark_holidays` and they belong to it.
pub fn days_of(kind: &DayType, profile: &Profile, mark_holidays: bool) -> String {
    let joins = profile
        .basis()
        .holidays_like
        .is_some_and(|day| kind.days.contains(&day));
    let holidays = if mark_holidays && joins && profile.day_types().len() > 1 {
        " and holidays"
    } else {
        ""
    };
    format!("{}{holidays}", kind.name())
}

/// The size of a type's curve, and its expected daily total.
pub fn size_and_total(kind: &DayType) -> String {
    let knots = counted(kind.curve.knots().len(), "knot");
    match kind.daily_total {
        Some(total) => format!(
            "{knots}; a day's readings add up to {} on average",
            number(total)
        ),
        None => knots,
    }
}

/// What a term for the weather adds.
pub fn term(term: &Term) -> String {
    let side = match term.side {
        Side::Below => "below",
        Side::Above => "above",
    };
    let added = match term.per_degree.knots() {
        [all_day] => number(all_day.load),
        knots => {
            let each = knots
                .iter()
                .map(|knot| format!("{} at {}", number(knot.load), knot.clock()));
            each.collect::<Vec<_>>().join(", ")
        }
    };
    format!("Each degree {side} {} adds {added}.", term.balance + 0.0)
}

/// Why the temperatures that were given play no part, if they play none.
pub fn unused_weather(summary: &Summary) -> Option<&'static str> {
    let is_unused = summary.days_with_weather > 0 && !summary.profile.uses_weather();
    is_unused.then_some("The temperature explains too little of these days to be used.")
}

/// What a meter's readings cover, and what was missing or not used.
pub fn coverage(outcome: &Outcome, summary: &Summary) -> String {
    let lacks = [
        (outcome.missing, "missing reading", ""),
        (summary.days_without_readings(), "day", " without readings"),
        (outcome.repeated, "repeated reading", " counted once"),
        (outcome.late, "reading", " of days already learned"),
        (
            summary.register.map_or(0, |register| register.unused),
            "total",
            " without a known use",
        ),
    ];
    let lacks = lacks.into_iter().filter(|lack| lack.0 > 0);
    let lacks: String = lacks
        .map(|(number, noun, rest)| format!("; {}{rest}", counted(number, noun)))
        .collect();
    format!(
        "{} on {}, {} to {}{lacks}.",
        counted(summary.readings, "reading"),
        counted(summary.days, "day"),
        summary.first_day,
        summary.last_day
    )
}

/// The hit rate.
pub fn hit_rate(summary: &Summary) -> String {
    summary
        .hit_rate
        .map_or("-".into(), |rate| percent(rate.get()))
}

/// What the hit rate means.
pub fn hit_rate_detail(summary: &Summary) -> String {
    match summary.recent_tests.len() {
        0 => "no day has been predicted yet".into(),
        days => format!(
            "within {} on the last {}, predicted in advance",
            band(summary.profile.tolerance()),
            counted(days, "day")
        ),
    }
}

/// The reliability, rounded down.
pub fn reliability(summary: &Summary) -> String {
    percent_down(summary.reliability.get())
}

/// What the reliability means.
pub fn reliability_detail(summary: &Summary, settings: &Settings) -> String {
    let weather = if summary.profile.uses_weather() {
        " at known temperatures"
    } else {
        ""
    };
    let ground = match summary.fortnights {
        0 => "if it varies as most meters do".into(),
        past => format!("judged by {}", counted(past, "past fortnight")),
    };
    format!(
        "at least in the next two weeks{weather}, with {} confidence, {ground}",
        confidence(settings.risk.get())
    )
}

/// The verdict in a word or two.
pub fn status(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::TooFewDays => "Too little data",
        Verdict::Reliable { .. } => "Reliable",
        Verdict::Undecided { more_days: Some(_) } => "More days needed",
        Verdict::Undecided { more_days: None } => "Not steady enough",
        Verdict::Unreliable => "No reliable profile",
    }
}

/// The verdict, and why it is what it is.
pub fn verdict(summary: &Summary, settings: &Settings) -> String {
    format!("{}: {}", status(summary.verdict), reason(summary, settings))
}

fn reason(summary: &Summary, settings: &Settings) -> String {
    let wanted = chosen(settings.wanted.get());
    match summary.verdict {
        Verdict::TooFewDays => format!(
            "{} so far, and a verdict takes two weeks.",
            counted(summary.days, "day")
        ),
        Verdict::Reliable { since } if summary.halted => {
            format!(
                "a hit rate of {wanted} was shown on {since}, and later readings were not used."
            )
        }
        Verdict::Reliable { since } => {
            format!(
                "a hit rate of {wanted} has been shown since {since}. Later seasons need newer readings."
            )
        }
        Verdict::Undecided {
            more_days: Some(days),
        } => {
            format!(
                "about {} like these would show a hit rate of {wanted}.",
                counted(days, "more day")
            )
        }
        Verdict::Undecided { more_days: None } => {
            format!("the hit rate is above {wanted} now, but has not been steadily.")
        }
        Verdict::Unreliable => {
            format!("fewer than {wanted} of readings fall in the band; a wider tolerance may fit.")
        }
    }
}

/// How a day stood out, and by how much.
pub fn oddity(flag: &Flag) -> String {
    let hours = flag
        .hours
        .map(|hours| format!(" from {:02}:00 to {:02}:00", hours.from, hours.to));
    let kind = format!("{}{}", flag.kind.describe(), hours.unwrap_or_default());
    match flag.excess {
        Some(excess) => format!(
            "{kind}, {}{} over a day",
            if excess > 0.0 { "+" } else { "" },
            number(excess)
        ),
        None => kind,
    }
}

/// A day, and how it stood out.
pub fn flag(flag: &Flag) -> String {
    format!("{}: {}", day(flag.date), oddity(flag))
}

/// The headings of a fleet's table, after the meter's name and before its verdict.
pub const FLEET_HEADINGS: [&str; 8] = [
    "days",
    "missing",
    "day types",
    "knots",
    "unusual",
    "changes",
    "hit rate",
    "at least",
];

/// A meter's cells under the [`FLEET_HEADINGS`].
pub fn fleet_figures(outcome: &Outcome) -> [String; 8] {
    let Some(summary) = &outcome.summary else {
        return Default::default();
    };
    [
        count(summary.days),
        count(outcome.missing),
        count(summary.profile.day_types().len()),
        count(summary.knots),
        count(summary.unusual_days.len()),
        count(summary.changes.len()),
        hit_rate(summary),
        reliability(summary),
    ]
}

/// How many meters are reliable, and by what measure.
pub fn fleet_verdict(outcomes: &[Outcome], settings: &Settings) -> String {
    let summaries = outcomes
        .iter()
        .filter_map(|outcome| outcome.summary.as_ref());
    let reliable = summaries.filter(|summary| matches!(summary.verdict, Verdict::Reliable { .. }));
    format!(
        "{} of {} reliable: at least {} of readings within {}, with {} confidence for each.",
        count(reliable.count()),
        counted(outcomes.len(), "meter"),
        chosen(settings.wanted.get()),
        band(settings.tolerance),
        confidence(settings.risk.get())
    )
}
