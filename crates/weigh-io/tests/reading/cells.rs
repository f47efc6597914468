use weigh::logic::Cell::{Missing, Number, Text};
use weigh_io::{Decimal, Labelled, Options, Source, read_labelled};

use crate::{column, read, read_with, refused};

/// A file with these cells in its first column.
fn beside_words(cells: &[&str]) -> String {
    let rows: String = cells.iter().map(|cell| format!("{cell}\tw\n")).collect();
    format!("a\tb\n{rows}")
}

fn labels(cells: &[&str], options: &Options) -> weigh_io::Result<Labelled> {
    read_labelled(&Source::bytes("t", beside_words(cells)), options, "a", &[])
}

#[test]
fn numbers_are_read_as_people_write_them() {
    for (text, number) in [
        ("-0.1", -0.1),
        ("+.5", 0.5),
        ("1E-3", 0.001),
        ("0.30000000000000004", 0.1 + 0.2),
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("12,34,567.5", 1_234_567.5),
        ("1\u{a0}234,5", 1234.5),
        ("−2,5e3", -2500.0),
        ("($1,200.50)", -1200.5),
        ("12,5 €", 12.5),
        ("12.5%", 12.5),
        ("０．５", 0.5),
    ] {
        assert_eq!(
            column(&read(beside_words(&[text])).table, 0),
            [Number(number)],
            "{text}"
        );
    }
}

#[test]
fn short_decimals_are_rounded_as_the_standard_library_rounds_them() {
    let spell = |n: u64| {
        let digits = (n.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (n % 60)).to_string();
        let (whole, fraction) = digits.split_at(1 + n as usize % digits.len());
        format!("{whole}.{fraction}0")
    };
    let texts: Vec<String> = (1..5000).map(spell).collect();
    let exact: Vec<_> = texts
        .iter()
        .map(|text| Number(text.parse().unwrap()))
        .collect();
    assert_eq!(
        column(&read(format!("a\n{}", texts.join("\n"))).table, 0),
        exact
    );
}

#[test]
fn a_mark_that_could_be_either_is_settled_by_other_cells_or_by_the_caller() {
    assert_eq!(column(&read("a;b\n1.234;0,5\n").table, 0), [Number(1234.0)]);
    assert_eq!(column(&read("a;b\n1.234;0.5\n").table, 0), [Number(1.234)]);
    refused(
        "a;b\n7;x\n1,234;y\n",
        &["row 2 (line 3)", "\"1,234\"", "--decimal"],
    );
    let options = Options {
        decimal: Some(Decimal::Comma),
        ..Options::default()
    };
    assert_eq!(
        column(&read_with("a;b\n1,234;y\n", &options).unwrap().table, 0),
        [Number(1.234)]
    );
}

#[test]
fn words_for_missing_are_categories_among_categories() {
    let cells = ["NA", "None", "?", "null", ""];
    let among = |other| read(beside_words(&[&[other], &cells[..]].concat())).table;
    assert_eq!(column(&among("1"), 0)[1..], [Missing; 5]);
    assert_eq!(
        column(&among("EU"), 0)[1..],
        [Text("NA"), Text("None"), Missing, Missing, Missing]
    );
    let from_r = read("\"a\",\"b\"\n\"NA\",1\nNA,2\n\"EU\",3\n").table;
    assert_eq!(column(&from_r, 0), [Text("NA"), Missing, Text("EU")]);
}

#[test]
fn the_callers_words_for_missing_replace_the_usual_ones() {
    let options = Options {
        missing: Some(vec!["-999".into()]),
        ..Options::default()
    };
    let table = read_with("a,b\n-999,?\n3,-999\n", &options).unwrap().table;
    assert_eq!(column(&table, 0), [Missing, Number(3.0)]);
    assert_eq!(column(&table, 1), [Text("?"), Missing]);
}

#[test]
fn a_code_or_a_stray_word_is_noticed_however_late_it_comes() {
    let numbers: String = (0..60_000).map(|n| format!("{n},{n}\n")).collect();
    let loaded = read(format!("a,b\n{numbers}007,oops\n"));
    assert_eq!(
        (loaded.table.cell(7, 0), loaded.table.cell(60_000, 0)),
        (Text("7"), Text("007"))
    );
    assert_eq!(
        (loaded.table.cell(7, 1), loaded.table.cell(60_000, 1)),
        (Number(7.0), Missing)
    );
    let [code, stray] = &loaded.summary.notes[..] else {
        panic!("{:?}", loaded.summary.notes)
    };
    assert!(
        code.text.contains("\"007\" in row 60001") && code.text.contains("--numeric"),
        "{code}"
    );
    assert!(
        stray.text.contains("\"oops\" in row 60001 (line 60002)"),
        "{stray}"
    );
}

#[test]
fn labels_that_differ_in_case_or_padding_are_one_class() {
    let cells = ["yes", " Yes ", "YES", "Yes", "None", "NA"];
    let read = labels(&cells, &Options::default()).unwrap();
    assert_eq!(read.labels.levels, ["Yes", "None"]);
    assert_eq!(read.labels.codes, [0, 0, 0, 0, 1, u32::MAX]);
    assert!(
        read.summary.notes[0]
            .text
            .contains("\"yes\", \"YES\" as \"Yes\"")
    );
    assert!(
        read.summary.notes[1]
            .text
            .contains("if \"NA\" is a class, give --missing")
    );

    let options = Options {
        keep_case: true,
        ..Options::default()
    };
    assert_eq!(
        labels(&cells, &options).unwrap().labels.levels,
        ["yes", "Yes", "YES", "None"]
    );
    assert_eq!(
        labels(&["EU", "NA"], &options).unwrap().labels.levels,
        ["EU", "NA"]
    );
}
