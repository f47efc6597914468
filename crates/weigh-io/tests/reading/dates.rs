use weigh_io::{Options, Reader, Source};

/// The wall clock of each row, where a `;` parts the columns and the last is a load.
fn walls(rows: &[&str]) -> weigh_io::Result<Vec<String>> {
    let header = if rows[0].contains(';') {
        "date;time"
    } else {
        "time"
    };
    let text = format!("{header};load\n{};1\n", rows.join(";1\n"));
    let mut reader = Reader::open(&Source::bytes("t", text), &Options::default())?;
    let (mut clock, mut walls) = (reader.clock(&[])?, Vec::new());
    while let Some(row) = reader.next_row()? {
        walls.extend(
            clock
                .read(&row)?
                .map(|stamp| stamp.wall.strftime("%F %R").to_string()),
        );
    }
    Ok(walls)
}

#[test]
fn each_spelling_gives_the_time_on_the_wall() {
    for text in [
        "2024-01-31T15:30:00.000Z",
        "2024-01-31 15:30:00-05:00",
        "2024/1/31;15:30",
        "31/1/24 15:30",
        "2024-01-31 15:30 CET",
        "Wed, 31 Jan 2024 15:30:00 +0100",
        "20240131T153000+0100",
        "2024-01-31 15:30 to 2024-01-31 15:45",
        "31.01.2024 15:30 - 31.01.2024 15:45",
        "2024-01-31T15:30Z/2024-01-31T15:45Z",
        "2024-01-31;15:30-15:45",
        "2024-01-31;0 days 15:30:00",
        "1/31/2024 3:30 PM",
        "31.1.2024;15:30:00",
        "Jan 31, 2024 15:30",
        "31-JAN-2024 15:30",
        "2024年1月31日 15:30",
        "202401311530",
        "1706715000",
        "1706715000000",
        "1706715000000000",
        "1706715000000000000",
    ] {
        assert_eq!(walls(&[text]).unwrap(), ["2024-01-31 15:30"], "{text}");
    }
}

#[test]
fn the_midnight_that_ends_a_day_belongs_to_the_next() {
    assert_eq!(walls(&["2024-12-31 24:00"]).unwrap(), ["2025-01-01 00:00"]);
    let evening = walls(&["2024-12-31 23:30", "2024-12-31 23:45", "2024-12-31 00:00"]);
    assert_eq!(evening.unwrap()[2], "2025-01-01 00:00");
    let backwards = walls(&["2024-12-31 00:30", "2024-12-31 00:15", "2024-12-31 00:00"]);
    assert_eq!(backwards.unwrap()[2], "2024-12-31 00:00");
}

#[test]
fn a_later_date_settles_the_order_of_the_earlier_ones() {
    assert_eq!(
        walls(&["01/02/2024", "13/02/2024"]).unwrap()[0],
        "2024-02-01 00:00"
    );
    assert_eq!(
        walls(&["01/02/2024", "02/13/2024"]).unwrap()[0],
        "2024-01-02 00:00"
    );
}

#[test]
fn a_bad_date_is_named_with_its_row() {
    for (second, why) in [
        ("02/14/2024", "the other way round"),
        ("30/02/2024", "is not a date"),
        ("14/02/2024 25:00", "is not a time of day"),
        ("45336", "format the column as dates"),
    ] {
        let message = walls(&["13/02/2024", second]).unwrap_err().to_string();
        assert!(
            message.contains("row 2 (line 3)") && message.contains(why),
            "{message}"
        );
    }
}
