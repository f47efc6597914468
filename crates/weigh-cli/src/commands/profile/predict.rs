//! `weigh predict` with a profile.

use std::path::Path;

use weigh_io::meters::{Columns, Forecasts};
use weigh_io::saved::SavedProfiles;
use weigh_io::{CsvWriter, Source, Stamp};

use crate::commands::Context;
use crate::failure::Failure;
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
    named: ProfileColumns,
    cx: &mut Context,
) -> Result<(), Failure> {
    let columns = Columns {
        time: named.time,
        value: None,
        meter: named.meter,
        temperature: named.temperature,
        holiday: named.holiday,
        time_zone: named.time_zone,
    };
    let mut forecasts = Forecasts::open(saved, &Source::path(table), &input.options(), &columns)?;
    let mut csv = CsvWriter::new(&mut cx.out);
    csv.texts(forecasts.has_meters().then_some("meter"))?;
    csv.texts(["time", "prediction", "low", "high"])?;
    csv.end_row()?;
    while let Some(row) = forecasts.next_row()? {
        csv.texts(row.meter)?;
        csv.text(&row.time.map_or(String::new(), written))?;
        row.loads().iter().try_for_each(|&load| csv.number(load))?;
        csv.end_row()?;
        if forecasts.would_block() {
            csv.flush()?;
        }
    }
    csv.flush()?;
    terminal::warnings(&forecasts.warnings());
    Ok(())
}
