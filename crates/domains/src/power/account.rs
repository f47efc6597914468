//! Profiles as people read them. Holidays are named only if the readings `mark_holidays`.

use super::curve::Knot;
use super::outcome::Outcome;
use super::plot::{self, Scale};
use super::profile::{Profile, Profiles};
use super::settings::Settings;
use super::summary::Summary;
use super::track::Verdict;
use super::watch::Flag;
use super::words;
use crate::figures::{count, number};
use crate::wording::{Account, Span, Table, bad, bold, dim, good, plain, warn};

const KNOTS_IN_A_LINE: usize = 5;
/// The most unusual days, and the most changes, that are told.
const FLAGS: usize = 10;

/// All that is known of one meter.
pub fn meter(
    outcome: &Outcome,
    summary: &Summary,
    settings: &Settings,
    mark_holidays: bool,
) -> Account {
    let mut account = Account::default();
    account.line(dim(words::coverage(outcome, summary)));
    curves(&mut account, &summary.profile, mark_holidays);
    if let Some(why) = words::unused_weather(summary) {
        account.line(dim(why));
    }
    flags(&mut account, "Unusual days", &summary.unusual_days);
    flags(
        &mut account,
        "Lasting changes (the curves are of the days since the last)",
        &summary.changes,
    );
    account.gap();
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
        account.line(format!("{label:<12}{figure:>6} {detail}"));
    }
    account.line(toned(summary.verdict, &words::verdict(summary, settings)));
    account
}

/// A row for each meter.
pub fn fleet(outcomes: &[Outcome], settings: &Settings) -> Account {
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
                .chain([verdict]),
        );
    }
    let mut account = Account::default();
    account.table(table);
    account.gap();
    account.line(words::fleet_verdict(outcomes, settings));
    account
}

/// The curves of each meter.
pub fn profiles(profiles: &Profiles, mark_holidays: bool) -> Account {
    let mut account = Account::default();
    for (name, profile) in &profiles.meters {
        let meter = if name.is_empty() {
            String::new()
        } else {
            format!(" of meter {name}")
        };
        account.gap();
        account.line(bold(format_args!(
            "Load profile{meter}, with a band of {}",
            words::band(profile.tolerance())
        )));
        curves(&mut account, profile, mark_holidays);
    }
    account
}

fn curves(account: &mut Account, profile: &Profile, mark_holidays: bool) {
    let (kinds, scale) = (profile.day_types(), Scale::of(profile));
    let knots = kinds.iter().flat_map(|kind| kind.curve.knots());
    let width = knots.map(|knot| number(knot.load).len()).max().unwrap_or(0);
    let share_weather = kinds.iter().all(|kind| kind.weather == kinds[0].weather);
    account.line(dim(words::scope(profile)));
    for kind in kinds {
        account.gap();
        account.line(bold(format_args!(
            "{}, {}",
            words::days_of(kind, profile, mark_holidays),
            words::size_and_total(kind)
        )));
        plot::lines(&kind.curve, scale)
            .into_iter()
            .for_each(|line| account.line(line));
        for knots in kind.curve.knots().chunks(KNOTS_IN_A_LINE) {
            let pair = |knot: &Knot| format!("  {} {:>width$}", knot.clock(), number(knot.load));
            account.line(knots.iter().map(pair).collect::<String>());
        }
        for term in kind.weather.iter().filter(|_| !share_weather) {
            account.line(format!("  {}", words::term(term)));
        }
    }
    for term in kinds[0].weather.iter().filter(|_| share_weather) {
        account.gap();
        account.line(words::term(term));
    }
}

fn flags(account: &mut Account, heading: &str, flags: &[Flag]) {
    if flags.is_empty() {
        return;
    }
    let earlier = flags.len().saturating_sub(FLAGS);
    account.gap();
    account.line(bold(heading));
    if earlier > 0 {
        account.line(dim(format_args!(
            "  (after {} that are not shown)",
            count(earlier)
        )));
    }
    for flag in &flags[earlier..] {
        account.line(format!("  {}", words::flag(flag)));
    }
}

fn toned(verdict: Verdict, text: &str) -> Span {
    match verdict {
        Verdict::Reliable { .. } => good(text),
        Verdict::Unreliable => bad(text),
        Verdict::TooFewDays | Verdict::Undecided { .. } => warn(text),
    }
}
