//! The `--report` page: the curves and their bands over the readings.

use std::path::Path;

use weigh::power::{Day, DayType, Flag, MINUTES, Outcome, Settings, Summary, Verdict, words};
use weigh_io::Result;
use weigh_io::meters::{Read, Run};

use crate::failure::as_option;
use crate::figures::{count, counted, number, percent};
use crate::input;
use crate::report::{Axis, Cell, Chart, Ink, Page, Section, Table};

/// The most meters of a fleet that get a row, and that get charts.
const METER_ROWS: usize = 1000;
const METER_CHARTS: usize = 12;

/// How the file was read, a sentence a line.
pub fn reading(read: &Read) -> Vec<String> {
    // The last line names the columns that matter, so the others are not counted.
    let mut file = read.file.clone();
    file.columns
        .iter_mut()
        .for_each(|column| column.kind = None);
    file.notes.clear();
    input::describe(&file)
        .into_iter()
        .chain([read.columns()])
        .collect()
}

pub fn page(run: &Run) -> Result<Page> {
    let path = Path::new(&run.read.file.file);
    let name = path.file_name().unwrap_or(path.as_os_str());
    let title = format!("Load profile of {}", name.display());
    let page = match run.lone() {
        Some((outcome, summary)) => meter(title, run, outcome, summary),
        None => fleet(title, run),
    }?;
    let notes = [run.read.file.notes.clone(), run.warnings()].concat();
    let notes = notes.iter().map(|note| note.worded(as_option));
    Ok(page.section(
        Section::new("How the file was read").list(reading(&run.read).into_iter().chain(notes)),
    ))
}

fn ink(verdict: Verdict) -> Ink {
    match verdict {
        Verdict::Reliable { .. } => Ink::Good,
        Verdict::Unreliable => Ink::Bad,
        Verdict::TooFewDays | Verdict::Undecided { .. } => Ink::Warn,
    }
}

fn meter(title: String, run: &Run, outcome: &Outcome, summary: &Summary) -> Result<Page> {
    let settings = run.settings();
    let kinds = counted(summary.profile.day_types().len(), "day type");
    let mut page = Page::new("profile", title, words::coverage(outcome, summary))
        .verdict(ink(summary.verdict), words::verdict(summary, settings))
        .figure(
            "Hit rate",
            words::hit_rate(summary),
            words::hit_rate_detail(summary),
        )
        .figure(
            "Reliability",
            words::reliability(summary),
            words::reliability_detail(summary, settings),
        )
        .figure(
            "Knots",
            count(summary.knots),
            format_args!(
                "in {kinds}; a day counts half after {} days",
                summary.half_life
            ),
        )
        .figure(
            "Unusual days",
            count(summary.unusual_days.len()),
            counted(summary.changes.len(), "lasting change"),
        )
        .section(curves(Section::new("Curves"), run, outcome, summary)?);
    if summary.recent_tests.len() > 1 {
        page = page.section(Section::new("Track record").chart(track(summary, settings)));
    }
    for (heading, column, flags) in [
        ("Unusual days", "day", &summary.unusual_days),
        ("Lasting changes", "since", &summary.changes),
    ] {
        if !flags.is_empty() {
            page = page.section(Section::new(heading).table(flag_table(column, flags, summary)));
        }
    }
    let mut knots = Table::new().left("day type").left("knots: time and load");
    for kind in summary.profile.day_types() {
        let pairs = kind
            .curve
            .knots()
            .iter()
            .map(|knot| format!("{}\u{a0}{}", knot.clock(), number(knot.load)));
        knots.row([
            Cell::text(kind.name()),
            Cell::text(pairs.collect::<Vec<_>>().join(" · ")),
        ]);
    }
    Ok(page.section(Section::new("Knots").table(knots)))
}

fn flag_table(column: &str, flags: &[Flag], summary: &Summary) -> Table {
    let mut table = Table::new().left(column).left("load").right("hits");
    for flag in flags {
        let tested = summary
            .recent_tests
            .iter()
            .find(|day| day.date == flag.date);
        let hits = tested.map_or(String::new(), |day| percent(day.hit_rate()));
        table.row([words::day(flag.date), words::oddity(flag), hits].map(Cell::text));
    }
    table
}

/// Adds a chart for each day type, all on one scale.
fn curves(section: Section, run: &Run, outcome: &Outcome, summary: &Summary) -> Result<Section> {
    let (profile, days) = (&summary.profile, run.remembered_days(&outcome.meter)?);
    let (low, high) = scale(&days, summary);
    let weather = if profile.uses_weather() {
        ", less what the weather added"
    } else {
        ""
    };
    let mut section = section.text(words::scope(profile)).text(format_args!(
        "The points are the readings of {}{weather}, at most one for each five minutes. The few farthest may be off the scale.",
        counted(days.len(), "day")
    ));
    section = words::unused_weather(summary)
        .into_iter()
        .fold(section, Section::text);
    for kind in profile.day_types() {
        let name = words::days_of(kind, profile, run.read.habits.holiday_column.is_some());
        let title = format!("{name}: {}", words::size_and_total(kind));
        let loads =
            Axis::number(run.read.value_column.as_deref().unwrap_or("load")).range(low, high);
        section = section.chart(day_type(title, kind, &days, summary, loads));
        section = kind
            .weather
            .iter()
            .map(words::term)
            .fold(section, Section::text);
    }
    Ok(section)
}

/// A range that holds zero, the bands and all but the most extreme readings, which would flatten them.
fn scale(days: &[Day], summary: &Summary) -> (f64, f64) {
    let mut loads: Vec<f64> = days
        .iter()
        .flat_map(|day| summary.profile.in_mild_weather(day))
        .map(|point| point.1)
        .collect();
    loads.sort_by(f64::total_cmp);
    let inner = &loads[loads.len() / 200..loads.len() - loads.len() / 200];
    let knots = summary
        .profile
        .day_types()
        .iter()
        .flat_map(|kind| kind.curve.knots());
    let bands = knots.map(|knot| summary.profile.tolerance().band(knot.load));
    let all = inner.iter().map(|&load| (load, load)).chain(bands);
    let (low, high) = all.fold((0.0_f64, 0.0_f64), |(low, high), next| {
        (low.min(next.0), high.max(next.1))
    });
    (1.05 * low, if low < high { 1.05 * high } else { 1.0 })
}

fn day_type(title: String, kind: &DayType, days: &[Day], summary: &Summary, loads: Axis) -> Chart {
    let tolerance = summary.profile.tolerance();
    let readings = |unusual: bool| {
        let flagged = |day: &Day| {
            summary
                .unusual_days
                .iter()
                .any(|flag| flag.date == day.date)
        };
        let days = days.iter().filter(|day| {
            kind.days
                .contains(&summary.profile.weekday(day.date, day.holiday))
                && flagged(day) == unusual
        });
        days.flat_map(|day| summary.profile.in_mild_weather(day))
            .collect::<Vec<_>>()
    };
    let knots = kind.curve.knots();
    let minutes = [0]
        .into_iter()
        .chain(knots.iter().map(|knot| knot.minute))
        .chain([MINUTES]);
    let curve: Vec<(f64, f64)> = minutes
        .map(f64::from)
        .map(|minute| (minute, kind.curve.at(minute)))
        .collect();
    let band = curve.iter().map(|&(minute, load)| {
        let (low, high) = tolerance.band(load);
        (minute, low, high)
    });
    let mut chart = Chart::new(title, Axis::time_of_day(), loads)
        .band(words::band(tolerance), Ink::Series(0), band)
        .scatter("readings", Ink::Muted, readings(false));
    let unusual = readings(true);
    if !unusual.is_empty() {
        chart = chart.scatter("on unusual days", Ink::Bad, unusual);
    }
    chart.line("curve", Ink::Series(0), curve)
}

fn track(summary: &Summary, settings: &Settings) -> Chart {
    let age =
        |date: jiff::civil::Date| (date.duration_since(summary.last_day).as_hours() / 24) as f64;
    let days = Axis::count(format_args!("days from {}", summary.last_day));
    let hits = summary
        .recent_tests
        .iter()
        .map(|day| (age(day.date), day.hit_rate()));
    Chart::new(
        "Hits on each day, by curves made before it",
        days,
        Axis::percent("hits").range(0.0, 1.0),
    )
    .line("hits", Ink::Series(0), hits)
    .level(
        "reliability",
        ink(summary.verdict),
        summary.reliability.get(),
    )
    .level("wanted", Ink::Muted, settings.wanted.get())
}

fn fleet(title: String, run: &Run) -> Result<Page> {
    let table = words::FLEET_HEADINGS
        .into_iter()
        .fold(Table::new().left("meter"), Table::right);
    let mut table = table.left("verdict");
    for outcome in run.outcomes.iter().take(METER_ROWS) {
        let verdict = match &outcome.summary {
            Some(summary) => Cell::tag(words::status(summary.verdict), ink(summary.verdict)),
            None => Cell::tag("Failed", Ink::Bad),
        };
        let figures = words::fleet_figures(outcome).map(Cell::text);
        table.row(
            [Cell::text(words::name(outcome))]
                .into_iter()
                .chain(figures)
                .chain([verdict]),
        );
    }
    let mut meters = Section::new("Meters").table(table);
    if run.outcomes.len() > METER_CHARTS {
        meters = meters.text(format_args!(
            "This page lists at most {} meters, and draws the first {METER_CHARTS}. --json has all.",
            count(METER_ROWS)
        ));
    }
    let page = Page::new(
        "profile",
        title,
        words::fleet_verdict(&run.outcomes, run.settings()),
    )
    .section(meters);
    let profiled = run
        .outcomes
        .iter()
        .filter_map(|outcome| Some((outcome, outcome.summary.as_ref()?)));
    profiled
        .take(METER_CHARTS)
        .try_fold(page, |page, (outcome, summary)| {
            let unusual = summary
                .unusual_days
                .iter()
                .map(|flag| format!("Unusual on {}", words::flag(flag)));
            let changes = summary
                .changes
                .iter()
                .map(|flag| format!("Changed since {}", words::flag(flag)));
            let facts = [
                words::coverage(outcome, summary),
                words::verdict(summary, run.settings()),
            ];
            let section = Section::new(format_args!("Meter {}", outcome.meter))
                .list(facts.into_iter().chain(changes).chain(unusual));
            Ok(page.section(curves(section, run, outcome, summary)?))
        })
}
