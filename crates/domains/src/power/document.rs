//! Profiles as people read them. Holidays are named only if the readings `mark_holidays`.

use itertools::chain;

use super::charts::{self, Readings};
use super::curve::Knot;
use super::limits::{KNOTS_IN_A_LINE, TOLD_FLAGS};
use super::outcome::Outcome;

use super::profile::{Profile, Profiles};
use super::settings::Settings;
use super::summary::Summary;
use super::track::Verdict;
use super::{plot, words};
use crate::figures::{confidence, count, counted, number, percent_down, when};
use crate::wording::{Document, Medium, Table, bad, bold, dim, plain};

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
    let uses_weather = summary.profile.uses_weather();
    if summary.days_with_weather > 0 && !uses_weather {
        document.line(dim(
            "The temperature explains too little of these days to be used.",
        ));
    }
    document.heading("What stood out");
    flags(document, summary);
    document.gap();
    document.heading("Track record");
    let mut figure = |label: &str, figure: String, detail: String| {
        let line = format!("{label:<12}{figure:>6} {detail}");
        document.only(Medium::Text, |text| text.line(line));
        document.figure(label, figure, detail);
    };
    let (band, tested) = (words::band(settings.tolerance), summary.recent_tests.len());
    let days = counted(tested, "day");
    let detail = match tested {
        0 => "no day has been predicted yet".into(),
        _ => format!("within {band} on the last {days}, predicted in advance"),
    };
    figure("Hit rate", words::hit_rate(summary), detail);
    let weather = when(uses_weather, " at known temperatures");
    let ground = match summary.fortnights {
        0 => "if it varies as most meters do".into(),
        past => format!("judged by {}", counted(past, "past fortnight")),
    };
    let (bound, sure) = (summary.reliability.get(), confidence(settings.risk.get()));
    let detail =
        format!("at least in the next two weeks{weather}, with {sure} confidence, {ground}");
    figure("Reliability", percent_down(bound), detail);
    let kinds = counted(summary.profile.day_types().len(), "day type");
    let half_life = summary.half_life;
    let memory = format!("in {kinds}; a day counts half after {half_life} days");
    document.figure("Knots", count(summary.knots), memory);
    let changes = counted(summary.changes.len(), "lasting change");
    document.figure("Unusual days", count(summary.unusual_days.len()), changes);
    document.verdict(words::verdict(summary, settings));
    if tested > 1 {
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
    document.line(words::verdict(summary, settings));
    document.line(dim(words::coverage(outcome, summary)));
    let drawn = Some((readings, summary));
    curves(document, &summary.profile, mark_holidays, drawn);
    flags(document, summary);
}

/// Adds a row for each meter.
pub fn fleet(document: &mut Document, outcomes: &[Outcome], settings: &Settings) {
    let counts = [
        "days",
        "missing",
        "day types",
        "knots",
        "unusual",
        "changes",
    ];
    let headings = counts.into_iter().chain(["hit rate", "at least"]);
    let table = headings.fold(Table::new().left("meter"), Table::right);
    let (mut table, mut reliable) = (table.left("verdict"), 0);
    for outcome in outcomes {
        let (mut figures, mut verdict) = (Default::default(), bad("Failed"));
        if let Some(summary) = &outcome.summary {
            figures = [
                count(summary.days),
                count(outcome.missing),
                count(summary.profile.day_types().len()),
                count(summary.knots),
                count(summary.unusual_days.len()),
                count(summary.changes.len()),
                words::hit_rate(summary),
                percent_down(summary.reliability.get()),
            ];
            verdict = words::status(summary.verdict, "");
            reliable += usize::from(matches!(summary.verdict, Verdict::Reliable { .. }));
        }
        let name = plain(words::name(outcome));
        table.row(chain!([name], figures.map(plain), [verdict.status()]));
    }
    document.gap();
    document.heading("Meters");
    document.table(table);
    document.gap();
    document.verdict(plain(format_args!(
        "{} of {} reliable: at least {} of readings within {}, with {} confidence for each.",
        count(reliable),
        counted(outcomes.len(), "meter"),
        words::chosen(settings.wanted.get()),
        words::band(settings.tolerance),
        confidence(settings.risk.get())
    )));
}

/// The curves of each meter.
pub fn profiles(profiles: &Profiles, mark_holidays: bool) -> Document {
    let mut document = Document::default();
    for (name, profile) in &profiles.meters {
        let of = when(!name.is_empty(), " of meter ");
        let band = words::band(profile.tolerance);
        document.gap();
        document.line(bold(format!(
            "Load profile{of}{name}, with a band of {band}"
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
    let kinds = profile.day_types();
    let widths = profile.all_knots().map(|knot| number(knot.load).len());
    let width = widths.max().unwrap_or(0);
    let share_weather = kinds.iter().all(|kind| kind.weather == kinds[0].weather);
    let mild = when(profile.uses_weather(), " in mild weather");
    let mut scope = format!("The curves give the typical load{mild}");
    if let Some((first, last)) = profile.basis.describes {
        scope += &format!(", from {first} to {last}");
    }
    document.line(dim(scope + "."));
    if let Some((readings, _)) = drawn {
        let days = counted(readings.days.len(), "day");
        let less = when(profile.uses_weather(), ", less what the weather added");
        let points = format!(
            "The points are the readings of {days}{less}, at most one for each five minutes. The few farthest may be off the scale."
        );
        document.only(Medium::Page, |page| page.line(dim(points)));
    }
    let holidays_like = (profile.basis.holidays_like).filter(|_| mark_holidays && kinds.len() > 1);
    for kind in kinds {
        let joins = holidays_like.is_some_and(|day| kind.days.contains(&day));
        let size = counted(kind.curve.knots().len(), "knot");
        let mut title = format!("{}{}, {size}", kind.name(), when(joins, " and holidays"));
        if let Some(total) = kind.daily_total {
            title += &format!("; a day's readings add up to {} on average", number(total));
        }
        document.gap();
        document.line(bold(title));
        let plot = plot::lines(&kind.curve, profile);
        document.only(Medium::Text, |text| text.lines(plot));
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

/// Adds the unusual days and the lasting changes. Plain text has only the latest of each.
fn flags(document: &mut Document, summary: &Summary) {
    let changes = "Lasting changes (the curves are of the days since the last)";
    let lists = [
        ("Unusual days", &summary.unusual_days),
        (changes, &summary.changes),
    ];
    for (heading, flags) in lists.into_iter().filter(|(_, flags)| !flags.is_empty()) {
        let (earlier, latest) = flags.split_at(flags.len().saturating_sub(TOLD_FLAGS));
        document.gap();
        document.line(bold(heading));
        let line = |flag| format!("  {}", words::flag(flag));
        if !earlier.is_empty() {
            let left_out = format!("  (after {} that are not shown)", count(earlier.len()));
            document.only(Medium::Text, |text| text.line(dim(left_out)));
            document.only(Medium::Page, |page| page.lines(earlier.iter().map(line)));
        }
        document.lines(latest.iter().map(line));
    }
}
