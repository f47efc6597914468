//! `weigh predict` and `weigh show` with a profile.

use std::path::Path;

use weigh::power::document;
use weigh_io::meters::{Columns, Forecasts};
use weigh_io::saved::SavedProfiles;
use weigh_io::{CsvWriter, Source, Stamp};

use crate::commands::Context;
use crate::failure::{Failure, as_option};
use crate::{input, terminal};

/// The options of `weigh predict` that only a profile takes.
#[derive(clap::Args, Default, PartialEq)]
pub struct ProfileColumns {
    /// With a load profile, the column of times; give it twice for a date and a time
    #[arg(long, value_name = "COL")]
    time: Vec<String>,

    /// With the load profiles of several meters, the column that names the meter
    #[arg(long, value_name = "COL")]
    meter: Option<String>,

    /// With a load profile, the column of temperatures [default: as it was learned]
    #[arg(long, value_name = "COL")]
    temperature: Option<String>,

    /// With a load profile, the column that marks holidays [default: as it was learned]
    #[arg(long, value_name = "COL")]
    holiday: Option<String>,

    /// With a load profile, the zone to turn times in UTC into [default: as it was learned]
    #[arg(long, value_name = "NAME")]
    time_zone: Option<String>,
}

/// A time with the offset that it was given, so that different moments never look alike.
fn written(Stamp { wall, offset }: Stamp) -> String {
    let offset = match offset.map(|offset| offset.seconds() / 60) {
        None => String::new(),
        Some(0) => "Z".into(),
        Some(minutes) => {
            let sign = if minutes < 0 { '-' } else { '+' };
            format!("{sign}{:02}:{:02}", minutes.abs() / 60, minutes.abs() % 60)
        }
    };
    format!("{} {}{offset}", wall.date(), wall.time())
}

/// Prints a row for each row of `table`. One without a time or a known meter gets empty cells.
pub fn predict(
    saved: &SavedProfiles,
    table: &Path,
    input: &input::Flags,
    named: &ProfileColumns,
    cx: &mut Context,
) -> Result<(), Failure> {
    let columns = Columns {
        time: named.time.clone(),
        value: None,
        meter: named.meter.clone(),
        temperature: named.temperature.clone(),
        holiday: named.holiday.clone(),
        time_zone: named.time_zone.clone(),
    };
    let mut forecasts = Forecasts::open(saved, &Source::path(table), &input.options(), &columns)?;
    let mut csv = CsvWriter::new(&mut cx.out);
    let meter = forecasts.has_meters().then_some("meter");
    for heading in meter
        .into_iter()
        .chain(["time", "prediction", "low", "high"])
    {
        csv.text(heading)?;
    }
    csv.end_row()?;
    while let Some(row) = forecasts.next_row()? {
        row.meter.map(|name| csv.text(name)).transpose()?;
        csv.text(&row.time.map_or(String::new(), written))?;
        match row.forecast {
            Some(said) => [said.prediction, said.low, said.high]
                .into_iter()
                .try_for_each(|load| csv.number(load))?,
            None => (0..3).try_for_each(|_| csv.text(""))?,
        }
        csv.end_row()?;
        if forecasts.would_block() {
            csv.flush()?;
        }
    }
    csv.flush()?;
    for warning in forecasts.warnings() {
        terminal::warning(warning.worded(as_option));
    }
    Ok(())
}

/// Prints the curves of a saved model.
pub fn show(saved: &SavedProfiles, cx: &mut Context) -> Result<(), Failure> {
    if cx.json {
        return Ok(cx.out.json(saved)?);
    }
    Ok(cx.out.document(&document::profiles(
        &saved.profiles,
        saved.habits.holiday_column.is_some(),
    ))?)
}
