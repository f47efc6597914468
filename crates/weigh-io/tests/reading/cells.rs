use weigh::logic::Cell::{Missing, Number, Text};
use weigh_io::saved::SavedModel;
use weigh_io::{Decimal, Labelled, Options, Source, read_fields, read_labelled};

use crate::{beside_words, column, read, read_with, refused};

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
        ("-Inf", f64::NEG_INFINITY),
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
        &["row 2 (line 3)", "\"1,234\"", "`decimal`"],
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
    let table = read_with("a,b\n-999.0,?\n3,-999\n", &options)
        .unwrap()
        .table;
    assert_eq!(column(&table, 0), [Missing, Number(3.0)]);
    assert_eq!(column(&table, 1), [Text("?"), Missing]);
}

#[test]
fn a_code_or_a_stray_word_is_noticed_however_late_it_comes() {
    let numbers: String = (0..60_000).map(|n| format!("{n},{n}\n")).collect();
    let loaded = read(format!("a,b\n{numbers}070000,oops\n"));
    assert_eq!(
        (loaded.table.cell(7, 0), loaded.table.cell(60_000, 0)),
        (Text("7"), Text("070000"))
    );
    assert_eq!(
        (loaded.table.cell(7, 1), loaded.table.cell(60_000, 1)),
        (Number(7.0), Missing)
    );
    let [stray] = &loaded.summary.notes[..] else {
        panic!("{:?}", loaded.summary.notes)
    };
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
            .to_string()
            .contains("`missing` with \"\" if \"NA\" is a class")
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

#[test]
fn numbers_that_share_a_sign_or_a_unit_are_numbers() {
    for (cells, unit) in [
        (["Ł1,200.5", "-Ł3", "Ł7"], "Ł"),
        (["CHF 1'200.5", "CHF -3", "CHF 7"], "CHF"),
        (["1200.5 m2", "-3 m2", "7 m2"], "m2"),
        (["1200.5 years", "-3 years", "7 year"], "years"),
    ] {
        let loaded = read(beside_words(&cells));
        assert_eq!(column(&loaded.table, 0), [1200.5, -3.0, 7.0].map(Number));
        assert_eq!(loaded.summary.columns[0].unit.as_deref(), Some(unit));
    }
    for cells in [
        ["P1", "P2", "P3"],
        ["3G", "4G", "5G"],
        ["1 kg", "2 kg", "3 g"],
        ["<1", "<2", "<3"],
    ] {
        assert_eq!(
            column(&read(beside_words(&cells)).table, 0),
            cells.map(Text)
        );
    }
}

#[test]
fn huge_whole_numbers_that_differ_stay_different() {
    let cells = ["9007199254740992", "9007199254740993"];
    assert_eq!(
        column(&read(beside_words(&cells)).table, 0),
        cells.map(Text)
    );
}

#[test]
fn a_code_far_from_all_other_numbers_is_named() {
    let rows: String = (300..400)
        .map(|n| format!("{}\n", if n % 9 == 0 { -999 } else { n }))
        .collect();
    let notes = read(format!("score\n{rows}")).summary.notes;
    assert!(
        notes[0].to_string().contains("`missing` with \"-999\""),
        "{notes:?}"
    );
}

#[test]
fn a_minus_counts_wherever_it_stands_and_is_no_unit() {
    for cells in [
        ["637.00-", "2.50-", "7.00-"],
        ["637,00-", "2,50 €-", "$7-"],
        ["637- kg", "2.5 kg-", "-7 kg"],
        ["CHF 637-", "CHF 2.5-", "CHF 7-"],
        ["–637", "–2.5", "–7"],
    ] {
        let table = read(beside_words(&cells)).table;
        assert_eq!(
            column(&table, 0),
            [-637.0, -2.5, -7.0].map(Number),
            "{cells:?}"
        );
    }
    for cells in [["12.-", "3.-", "7.-"], ["12-year", "3-year", "7-year"]] {
        let table = read(beside_words(&cells)).table;
        assert_eq!(column(&table, 0), [12.0, 3.0, 7.0].map(Number));
    }
    for cells in [["1 CR", "2 CR", "3 CR"], ["—1", "—2", "—3"]] {
        assert_eq!(
            column(&read(beside_words(&cells)).table, 0),
            cells.map(Text)
        );
    }
}

#[test]
fn a_column_that_mixes_units_is_named_however_late_the_other_comes() {
    for (usual, other, is_mixed) in [
        ("$5", "¥76", true),
        ("5%", "0.76", true),
        ("0.76", "5%", true),
        ("$5", "76", false),
        ("5%", "0", false),
    ] {
        for rows in [2, 500] {
            let cells = [vec![usual; rows], vec![other]].concat();
            let notes = read(beside_words(&cells)).summary.notes;
            let names_both = |text: &str| text.contains(usual) && text.contains(other);
            assert_eq!(notes.len(), usize::from(is_mixed), "{other}: {notes:?}");
            assert!(notes.iter().all(|note| names_both(&note.text)), "{notes:?}");
        }
    }
}

#[test]
fn a_unit_that_is_not_the_models_is_named_with_it() {
    let rules = "unit of mass: kg\ny is heavy if mass > 50, else light";
    let saved = SavedModel::from_rules("rules", rules).unwrap();
    let notes = |cell: &str| {
        let source = Source::bytes("t", format!("Mass,b\n{cell},w\n"));
        let read = read_fields(&source, &Options::default(), &saved.model.used_fields());
        saved.other_units(&read.unwrap().summary)
    };
    for (cell, unit) in [("900 g", "\"g\""), ("$900", "\"$\"")] {
        let note = &notes(cell)[0].text;
        assert!(note.contains(unit) && note.contains("\"kg\""), "{note}");
    }
    for cell in ["76 kg", "76 Kgs", "76"] {
        assert_eq!(notes(cell), []);
    }
}

#[test]
fn only_letters_that_repeat_are_called_units() {
    let notes = |cell: fn(u8) -> String| {
        let cells: Vec<String> = (0..26).map(cell).collect();
        let cells: Vec<&str> = cells.iter().map(String::as_str).collect();
        read(beside_words(&cells)).summary.notes.len()
    };
    assert_eq!(
        notes(|n| format!("{n} {}", ["kg", "g", "t"][usize::from(n % 3)])),
        1
    );
    assert_eq!(notes(|n| format!("75{n}-VH{}", char::from(b'A' + n))), 0);
}
