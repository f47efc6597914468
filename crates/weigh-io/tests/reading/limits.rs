use std::io::{self, Read, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use weigh_io::saved::Saved;
use weigh_io::{Lines, Options, Reader, Source, limits, read_labelled};

use crate::{read, refused};

#[test]
fn too_many_columns_are_refused() {
    let line = "x,".repeat(limits::COLUMNS) + "x\n";
    refused(line.repeat(2), &["more columns than the limit"]);
}

#[test]
fn too_many_classes_are_refused() {
    let message = |label: fn(usize) -> String| {
        let rows: String = (0..=limits::CLASSES)
            .map(|n| format!("{n},{}\n", label(n)))
            .collect();
        let source = Source::bytes("t", format!("a,b\n{rows}"));
        read_labelled(&source, &Options::default(), "b", &[])
            .unwrap_err()
            .to_string()
    };
    assert!(message(|n| format!("c{n}")).contains("more than the limit of 1000"));
}

#[test]
fn a_cell_may_be_as_long_as_the_limit_and_no_longer() {
    let cell = "x".repeat(limits::CELL_BYTES);
    assert_eq!(read(format!("a,b\n1,{cell}\n")).table.rows(), 1);
    refused(
        format!("a,b\n1,{cell}x\n"),
        &["row 1", "cell 2 is longer than the limit"],
    );
}

#[test]
fn an_endless_line_or_quote_is_refused() {
    for (opening, byte) in [("a,b\n1,", b'x'), ("a,b\n1,\"", b'\n')] {
        let source = Source::stream("t", opening.as_bytes().chain(io::repeat(byte)));
        let first = Reader::open(&source, &Options::default())
            .and_then(|mut rows| rows.next_row().map(drop));
        assert!(first.unwrap_err().to_string().contains("limit"));
    }
}

#[test]
fn a_huge_model_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file()
        .set_len(limits::SAVED_BYTES as u64 + 1)
        .unwrap();
    assert!(
        Saved::open(file.path())
            .unwrap_err()
            .to_string()
            .contains("limit of 256 MiB")
    );
}

#[test]
fn gzip_of_150_megabytes_is_read_however_well_it_packs() {
    let mut member = GzEncoder::new(Vec::new(), Compression::default());
    let line = format!("{}1\n", "0,".repeat(250_000));
    member.write_all(line.as_bytes()).unwrap();
    let source = Source::bytes("t", member.finish().unwrap().repeat(300));
    let mut lines = Lines::open(&source, &Options::default()).unwrap();
    let read = std::iter::from_fn(|| lines.next_line().unwrap().map(drop));
    assert_eq!(read.count(), 300);
}
