use weigh::logic::Cell::{Missing, Number, Text};
use weigh::logic::Meaning;
use weigh_io::{DateOrder, Options, Reader, Source};

use crate::{beside_words, column, read, read_with, refused};

/// 31 January 2024, in seconds since 1970.
const DAY: f64 = 1_706_659_200.0;

#[test]
fn times_are_seconds_on_the_wall_clock() {
    for (text, meaning, seconds) in [
        ("2024-01-31", Meaning::Time, DAY),
        ("31.01.2024 15:30", Meaning::Time, DAY + 55_800.0),
        (
            "2024-01-31T15:30:00.25-05:00",
            Meaning::Time,
            DAY + 55_800.25,
        ),
        ("20240131T153000Z", Meaning::Time, DAY + 55_800.0),
        ("15:30", Meaning::TimeOfDay, 55_800.0),
        ("3:30 PM", Meaning::TimeOfDay, 55_800.0),
        ("2024-01-31 3:30PM", Meaning::Time, DAY + 55_800.0),
        (
            "2024-01-31 3:30\u{202f}pm CET",
            Meaning::Time,
            DAY + 55_800.0,
        ),
        (
            "2024-01-31 3:30  p.m. +01:00",
            Meaning::Time,
            DAY + 55_800.0,
        ),
        ("2024-01-31 3:30 AMT", Meaning::Time, DAY + 12_600.0),
        ("12:15AM", Meaning::TimeOfDay, 900.0),
        ("12:15PM", Meaning::TimeOfDay, 44_100.0),
        ("25:10:00", Meaning::TimeOfDay, 90_600.0),
        ("2 days 01:30:00", Meaning::Duration, 178_200.0),
        ("-1 days +23:00:00", Meaning::Duration, -3_600.0),
        ("PT1H30M", Meaning::Duration, 5_400.0),
    ] {
        let table = read(beside_words(&[text, "NA"])).table;
        assert_eq!(table.meaning(0), meaning, "{text}");
        assert_eq!(column(&table, 0), [Number(seconds), Missing], "{text}");
    }
}

#[test]
fn versions_scores_and_shifts_are_no_times() {
    for text in ["3.1.12", "2:1", "09:00-17:00", "3d", "3:30 NM", "15:30AM"] {
        assert_eq!(column(&read(beside_words(&[text])).table, 0), [Text(text)]);
    }
}

#[test]
fn numbers_are_dates_only_in_a_column_that_is_named_so() {
    let table = read("date,sent_at,account\n20240131,1706659200000000000,20240131\n").table;
    let cells = [0, 1, 2].map(|index| table.cell(0, index));
    assert_eq!(cells, [Number(DAY), Number(DAY), Number(20_240_131.0)]);
}

#[test]
fn one_column_of_dates_settles_the_order_of_another() {
    let table = read("due,paid\n01/02/2024,01/31/2024\n").table;
    assert_eq!(table.cell(0, 0), Number(DAY - 29.0 * 86_400.0));
    refused(
        "due,n\n01/02/2024,1\n",
        &["row 1", "\"due\"", "day_first", "month_first"],
    );
    let mixed = beside_words(&["13/01/2024", "14/01/2024", "15/01/2024", "01/16/2024"]);
    refused(mixed, &["row 4", "the other way round"]);
}

#[test]
fn a_year_that_could_come_first_or_last_is_asked_about() {
    let file = beside_words(&["24-01-31", "24-01-30"]);
    refused(&file, &["first or last", "day_first", "year_first"]);
    let options = Options {
        dates: Some(DateOrder::YearFirst),
        ..Options::default()
    };
    assert_eq!(
        read_with(&file, &options).unwrap().table.cell(0, 0),
        Number(DAY)
    );

    // Over a month, the end that changes is the day.
    for spell in [|day| format!("24-01-{day}"), |day| format!("{day}/01/24")] {
        let days: Vec<String> = (13..=31).rev().map(spell as fn(i32) -> String).collect();
        let days: Vec<&str> = days.iter().map(String::as_str).collect();
        assert_eq!(read(beside_words(&days)).table.cell(0, 0), Number(DAY));
    }
}

#[test]
fn a_spreadsheets_day_numbers_are_named_in_a_table_and_row_by_row() {
    let file = "date,income\n45462,45462\n";
    let rows = Reader::open(&Source::bytes("t", file), &Options::default()).unwrap();
    for notes in [read(file).summary.notes, rows.summary().notes] {
        assert_eq!(notes.len(), 1);
        assert!(notes[0].text.contains("\"date\" is read as numbers"));
    }
}

#[test]
fn a_month_and_a_year_are_the_first_of_that_month() {
    for text in [
        "Jan 2024",
        "Jan-2024",
        "January 2024",
        "JAN2024",
        "Jan, 2024",
    ] {
        let table = read(beside_words(&[text])).table;
        assert_eq!(column(&table, 0), [Number(DAY - 30.0 * 86_400.0)], "{text}");
    }
    for text in ["May 21", "Model 2021", "Jané 21"] {
        assert_eq!(column(&read(beside_words(&[text])).table, 0), [Text(text)]);
    }
}

#[test]
fn one_negative_length_makes_a_column_one_of_durations() {
    let table = read(beside_words(&["01:30:00", "-0:30:00", "02:00:00"])).table;
    assert_eq!(column(&table, 0), [5400.0, -1800.0, 7200.0].map(Number));
}

#[test]
fn a_late_word_among_timestamps_is_noted_and_changes_no_other_cell() {
    let stamp = |row: u32| format!("31/01/2024 {:02}:{:02}", row / 60 % 24, row % 60);
    let mut stamps: Vec<String> = (0..10_000).map(stamp).collect();
    let mut expected =
        Vec::from_iter((0..10_000).map(|row| Number(DAY + f64::from(row % 1440 * 60))));
    for (last, notes) in [("", 0), ("soon", 1)] {
        (stamps[9_999], expected[9_999]) = (last.into(), Missing);
        let loaded = read(beside_words(&Vec::from_iter(
            stamps.iter().map(String::as_str),
        )));
        assert_eq!(column(&loaded.table, 0), expected);
        assert_eq!(loaded.summary.dates, Some(DateOrder::DayFirst));
        assert_eq!(loaded.summary.notes.len(), notes);
    }
}
