//! Profiles as people read them. Holidays are named only if the readings `mark_holidays`.

use super::charts::{self, Readings};
use super::curve::Knot;
use super::limits::{KNOTS_IN_A_LINE, TOLD_FLAGS};
use super::outcome::Outcome;
use super::plot::{self, Scale};
use super::profile::{Profile, Profiles};
use super::settings::Settings;
use super::summary::Summary;
use super::track::Verdict;
use super::watch::Flag;
use super::words;
use crate::figures::{count, counted, number};
use crate::wording::{Document, Medium, Span, Table, bad, bold, dim, good, plain, warn};

/// Adds all that is known of one meter. A page draws its curves over the `readings`, if given.
pub fn meter(
    document: &mut Document,
    (outcome, summary): (&Outcome, &Summary),
    settings: &Settings,
    mark_holidays: bool,
    readings: Option<&Readings>,
) {
    document.line(dim(words::coverage(outcome, summary)));
    document.heading("Curves");
    let drawn = readings.map(|readings| (readings, summary));
    curves(document, &summary.profile, mark_holidays, drawn);
    document.lines(words::unused_weather(summary).map(dim));
    document.heading("What stood out");
    all_flags(document, summary);
    document.gap();
    document.heading("Track record");
    for (label, figure, detail) in [
        (
            "Hit rate",
            words::hit_rate(summary),
            words::hit_rate_detail(summary),
        ),
        (
            "Reliability",
            words::reliability(summary),
            words::reliability_detail(summary, settings),
        ),
    ] {
        document.only(Medium::Text, |text| {
            text.line(format!("{label:<12}{figure:>6} {detail}"))
        });
        document.figure(label, figure, detail);
    }
    let kinds = counted(summary.profile.day_types().len(), "day type");
    let memory = format!(
        "in {kinds}; a day counts half after {} days",
        summary.half_life
    );
    document.figure("Knots", count(summary.knots), memory);
    let changes = counted(summary.changes.len(), "lasting change");
    document.figure("Unusual days", count(summary.unusual_days.len()), changes);
    document.verdict(toned(summary.verdict, &words::verdict(summary, settings)));
    if summary.recent_tests.len() > 1 {
        document.chart(charts::track(summary, settings));
    }
}

/// Adds a section on one meter of a fleet.
pub fn meter_of_fleet(
    document: &mut Document,
    (outcome, summary): (&Outcome, &Summary),
    settings: &Settings,
    mark_holidays: bool,
    readings: &Readings,
) {
    document.heading(format_args!("Meter {}", outcome.meter));
    document.line(toned(summary.verdict, &words::verdict(summary, settings)));
    document.line(dim(words::coverage(outcome, summary)));
    curves(
        document,
        &summary.profile,
        mark_holidays,
        Some((readings, summary)),
    );
    all_flags(document, summary);
}

/// Adds a row for each meter.
pub fn fleet(document: &mut Document, outcomes: &[Outcome], settings: &Settings) {
    let table = words::FLEET_HEADINGS
        .into_iter()
        .fold(Table::new().left("meter"), Table::right);
    let mut table = table.left("verdict");
    for outcome in outcomes {
        let verdict = outcome.summary.as_ref().map_or(bad("Failed"), |summary| {
            toned(summary.verdict, words::status(summary.verdict))
        });
        let figures = words::fleet_figures(outcome).map(plain);
        table.row(
            [plain(words::name(outcome))]
                .into_iter()
                .chain(figures)
                .chain([verdict.status()]),
        );
    }
    document.gap();
    document.heading("Meters");
    document.table(table);
    document.gap();
    document.verdict(plain(words::fleet_verdict(outcomes, settings)));
}

/// The curves of each meter.
pub fn profiles(profiles: &Profiles, mark_holidays: bool) -> Document {
    let mut document = Document::default();
    for (name, profile) in &profiles.meters {
        let meter = if name.is_empty() {
            String::new()
        } else {
            format!(" of meter {name}")
        };
        document.gap();
        document.line(bold(format_args!(
            "Load profile{meter}, with a band of {}",
            words::band(profile.tolerance())
        )));
        curves(&mut document, profile, mark_holidays, None);
    }
    document
}

fn curves(
    document: &mut Document,
    profile: &Profile,
    mark_holidays: bool,
    drawn: Option<(&Readings, &Summary)>,
) {
    let (kinds, scale) = (profile.day_types(), Scale::of(profile));
    let knots = kinds.iter().flat_map(|kind| kind.curve.knots());
    let width = knots.map(|knot| number(knot.load).len()).max().unwrap_or(0);
    let share_weather = kinds.iter().all(|kind| kind.weather == kinds[0].weather);
    document.line(dim(words::scope(profile)));
    if let Some((readings, _)) = drawn {
        document.only(Medium::Page, |page| {
            page.line(dim(points(profile, readings.days.len())))
        });
    }
    for kind in kinds {
        document.gap();
        document.line(bold(format_args!(
            "{}, {}",
            words::days_of(kind, profile, mark_holidays),
            words::size_and_total(kind)
        )));
        document.only(Medium::Text, |text| {
            text.lines(plot::lines(&kind.curve, scale))
        });
        if let Some((readings, summary)) = drawn {
            document.chart(charts::day_type(kind, readings, summary));
        }
        for knots in kind.curve.knots().chunks(KNOTS_IN_A_LINE) {
            let pair = |knot: &Knot| format!("  {} {:>width$}", knot.clock(), number(knot.load));
            document.line(plain(knots.iter().map(pair).collect::<String>()).code());
        }
        for term in kind.weather.iter().filter(|_| !share_weather) {
            document.line(format!("  {}", words::term(term)));
        }
    }
    for term in kinds[0].weather.iter().filter(|_| share_weather) {
        document.gap();
        document.line(words::term(term));
    }
}

/// What the dots of a chart are, on so many `days`.
fn points(profile: &Profile, days: usize) -> String {
    let weather = if profile.uses_weather() {
        ", less what the weather added"
    } else {
        ""
    };
    format!(
        "The points are the readings of {}{weather}, at most one for each five minutes. The few farthest may be off the scale.",
        counted(days, "day")
    )
}

fn all_flags(document: &mut Document, summary: &Summary) {
    flags(document, "Unusual days", &summary.unusual_days);
    let changes = "Lasting changes (the curves are of the days since the last)";
    flags(document, changes, &summary.changes);
}

fn flags(document: &mut Document, heading: &str, flags: &[Flag]) {
    if flags.is_empty() {
        return;
    }
    let earlier = flags.len().saturating_sub(TOLD_FLAGS);
    document.gap();
    document.line(bold(heading));
    let line = |flag| format!("  {}", words::flag(flag));
    if earlier > 0 {
        let left_out = format!("  (after {} that are not shown)", count(earlier));
        document.only(Medium::Text, |text| text.line(dim(left_out)));
        document.only(Medium::Page, |page| {
            page.lines(flags[..earlier].iter().map(line))
        });
    }
    document.lines(flags[earlier..].iter().map(line));
}

fn toned(verdict: Verdict, text: &str) -> Span {
    match verdict {
        Verdict::Reliable { .. } => good(text),
        Verdict::Unreliable => bad(text),
        Verdict::TooFewDays | Verdict::Undecided { .. } => warn(text),
    }
}
