use std::io::{self, Read};

use weigh::logic::Cell::{Missing, Number, Text};
use weigh_io::{Header, Options, Source, read_table};

use crate::{column, names, read, read_with, refused};

/// A pipe that gives a few bytes at a time.
struct Trickle(io::Cursor<Vec<u8>>, usize);

impl Read for Trickle {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = self.1.min(buffer.len());
        self.0.read(&mut buffer[..most])
    }
}

#[test]
fn the_table_does_not_depend_on_where_reads_end() {
    let text = "a,b\r\n1,\"x, \"\"y\"\"\r\nz\"\r\n\r\n2,été\r\n3, \"€\"";
    let whole = read(text);
    assert_eq!(
        column(&whole.table, 1),
        [Text("x, \"y\"\nz"), Text("été"), Text("€")]
    );
    assert_eq!(whole.places.of(1).line, Some(5));
    for size in 1..12 {
        let pipe = Source::stream("t", Trickle(io::Cursor::new(text.into()), size));
        let piped = read_table(&pipe, &Options::default(), &[]).unwrap();
        assert_eq!(
            (&piped.table, &piped.places),
            (&whole.table, &whole.places),
            "{size}"
        );
    }
}

#[test]
fn a_long_file_keeps_its_order_on_any_number_of_threads() {
    let word = |row: usize| format!("w{}", row * row % 1009);
    let rows: String = (0..150_000)
        .map(|row| format!("{row},{}\n", word(row)))
        .collect();
    for threads in [1, 3] {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        let table = pool.install(|| read(format!("a,b\n{rows}")).table);
        assert_eq!(table.rows(), 150_000);
        for row in 0..table.rows() {
            assert_eq!(
                (table.cell(row, 0), table.cell(row, 1)),
                (Number(row as f64), Text(&word(row)))
            );
        }
    }
}

#[test]
fn a_broken_row_is_refused_with_its_line() {
    refused(
        "a,b\n1,2\n3,4,5\n6,7\n",
        &["row 2 (line 3)", "\"5\" has no column"],
    );
    refused(
        "a,b\n1,2\n3\n6,7\n",
        &["row 2 (line 3)", "column \"b\" has none"],
    );
    refused("a,b\n1,\"2\n3,4\n", &["line 2", "never closed"]);
    refused("a,b\n1,2\n\0\0", &["line 3", "NUL"]);
    refused("a,b\n", &["no rows"]);
    refused(" \n", &["empty"]);
    refused(b"\x1f\x8b\x08\0\0\0\0\0\0\x03\x4b", &["cut short"]);
}

#[test]
fn values_are_not_taken_for_a_header() {
    let text = "5.1,setosa\n4.9,setosa\n";
    refused(text, &["\"5.1\"", "`no_header`"]);
    let options = Options {
        header: Header::Absent,
        ..Options::default()
    };
    let table = read_with(text, &options).unwrap().table;
    assert_eq!(
        (table.rows(), names(&table)),
        (2, vec!["column1", "column2"])
    );
}

#[test]
fn columns_of_one_name_are_kept_apart() {
    assert_eq!(
        names(&read("a,a,a (2)\n1,2,3\n").table),
        ["a", "a (3)", "a (2)"]
    );
}

#[test]
fn arff_declares_the_kinds_and_fills_sparse_rows() {
    let header = "@relation r\n@attribute 'a b' real\n@attribute c {1,'2\\'s'}\n@data\n";
    let table = read(format!("{header}?,1 % note\n{{1 '2\\'s'}}\n{{0 4}}\n")).table;
    assert_eq!(names(&table), ["a b", "c"]);
    assert_eq!(column(&table, 0), [Missing, Number(0.0), Number(4.0)]);
    assert_eq!(column(&table, 1), [Text("1"), Text("2's"), Text("1")]);
    refused(format!("{header}1,1,{{5}}\n"), &["line 5", "weights"]);
    refused(format!("{header}{{2 1}}\n"), &["line 5", "index"]);
    refused(
        "@relation r\n@attribute a relational\n",
        &["line 2", "\"relational\""],
    );
}

#[test]
fn json_lines_have_a_column_for_each_key_in_any_line() {
    let table = read("{\"a\": {\"b\": 1}}\n\n{\"c\": \"NA\", \"a\": {\"b\": null}}\n").table;
    assert_eq!(names(&table), ["a.b", "c"]);
    assert_eq!(column(&table, 0), [Number(1.0), Missing]);
    assert_eq!(column(&table, 1), [Missing, Text("NA")]);
    refused("{\"a\": 1}\n{\"a\": \n", &["line 2", "JSON"]);
    refused("[{\"a\": 1}]\n", &["no array"]);
}

#[test]
fn a_row_with_an_empty_cell_too_many_is_shifted_unless_all_rows_have_one() {
    refused(
        "city,age,note\nRome,3,\nWashington, DC,4,\nOslo,5,x\n",
        &["line 3", "shifted"],
    );
    assert_eq!(read("city,age\nRome,3,\nOslo,5,\n").table.rows(), 2);
}

#[test]
fn stray_quotes_are_named_and_true_ones_hold_several_lines() {
    for last in ["A 12\" disc", "A disc of 12\""] {
        refused(
            format!("title\ty\nx\tno\n\"Odd\tyes\nPlain\tno\n{last}\tno\n"),
            &["line 3", "stray quote"],
        );
    }
    let table = read("n,text\n1,\"Dear all,\nwell, then\"\n").table;
    assert_eq!(column(&table, 1), [Text("Dear all,\nwell, then")]);
}

#[test]
fn a_comma_in_a_name_is_no_separator_among_semicolons() {
    assert_eq!(
        names(&read("Ort;Leistung, kW\na;1,5\nb;2,5\n").table),
        ["Ort", "Leistung, kW"]
    );
}

#[test]
fn a_row_of_units_is_passed_over_with_a_note_and_a_stray_word_is_not() {
    let rows = "1,a\n2,b\n3,a\n";
    let loaded = read(format!("mass,kind\n[kg],\n{rows}"));
    assert_eq!(column(&loaded.table, 0), [1.0, 2.0, 3.0].map(Number));
    assert!(
        loaded.summary.notes[0]
            .text
            .contains("line 2 is read as units")
    );
    assert_eq!(read(format!("mass,kind\n-,\n{rows}")).table.rows(), 3);
    assert_eq!(read(format!("mass,kind\nn.k.,a\n{rows}")).table.rows(), 4);
}

#[test]
fn json_lines_may_hold_what_python_writes_for_floats() {
    let table = read(
        r#"{"a": NaN, "b": "\"NaN\\", "c": -Infinity}
{"a": 1, "b": "Infinity war", "c": 2}"#,
    )
    .table;
    assert_eq!(column(&table, 0), [Missing, Number(1.0)]);
    assert_eq!(column(&table, 1), [Text("\"NaN\\"), Text("Infinity war")]);
    assert_eq!(table.cell(0, 2), Number(f64::NEG_INFINITY));
}

#[test]
fn the_values_that_arff_lists_are_all_values() {
    let table = read("@relation r\n@attribute c {yes,Yes,null}\n@data\nyes\nYes\nnull\n?\n").table;
    assert_eq!(
        column(&table, 0),
        [Text("yes"), Text("Yes"), Text("null"), Missing]
    );
}

#[test]
fn a_format_that_is_not_read_is_called_by_its_name() {
    refused(b"\xfd7zXZ\0\0\x04", &["xz"]);
    refused(b"ARROW1\0\0", &["Feather"]);
}

#[test]
fn tabs_in_the_texts_of_a_lone_column_are_no_separators() {
    for rows in [
        "call\tme\nlater\nnow or\tnever\nyes\n",
        "call me\nlater\nnow\tor\tnever\n\"a, b\"\n",
        "a\tb\nc\td\te\nf\tg\nh\ti\tj\n",
    ] {
        let table = read(format!("message\n{rows}")).table;
        assert_eq!((names(&table), table.rows()), (vec!["message"], 4));
    }
    let titled = read("Export\nsize\tkind\n1\ta\n2\tb\n").table;
    assert_eq!(names(&titled), ["size", "kind"]);
}

#[test]
fn json_lines_that_are_nested_without_end_are_refused() {
    let line = format!("{}1{}\n", "{\"\":".repeat(5000), "}".repeat(5000));
    refused(line, &["line 1", "limit"]);
}
