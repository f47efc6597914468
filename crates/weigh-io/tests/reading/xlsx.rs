use std::io::{Cursor, Write};

use weigh::logic::Cell::{Missing, Number, Text};
use weigh::logic::Meaning;
use weigh_io::limits;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::{column, read, refused};

fn archive(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A workbook whose columns `a` and `b` have these `rows`. Styles 1 to 3 are a percentage, a code of
/// five digits and a duration.
fn workbook(rows: &[&str], after: &str) -> Vec<u8> {
    let link = |kind: &str, target: &str| {
        let kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
        format!(
            r#"<Relationships><Relationship Id="a" Type="{kinds}/{kind}" Target="{target}"/></Relationships>"#
        )
    };
    let header = r#"<c t="str"><v>a</v></c><c t="str"><v>b</v></c>"#;
    let rows: String = [&header]
        .into_iter()
        .chain(rows)
        .map(|row| format!("<row>{row}</row>"))
        .collect();
    let styles = r#"<styleSheet><numFmts><numFmt numFmtId="164" formatCode="00000"/></numFmts><cellXfs>
        <xf numFmtId="0"/><xf numFmtId="9"/><xf numFmtId="164"/><xf numFmtId="46"/></cellXfs></styleSheet>"#;
    archive(&[
        ("_rels/.rels", &link("officeDocument", "xl/workbook.xml")),
        (
            "xl/workbook.xml",
            r#"<workbook><sheets><sheet name="s" sheetId="1" r:id="a"/></sheets></workbook>"#,
        ),
        (
            "xl/_rels/workbook.xml.rels",
            &link("worksheet", "worksheets/s.xml"),
        ),
        ("xl/styles.xml", styles),
        (
            "xl/worksheets/s.xml",
            &format!("<worksheet><sheetData>{rows}</sheetData>{after}</worksheet>"),
        ),
    ])
}

#[test]
fn cells_are_what_the_sheet_shows() {
    let table = read(workbook(
        &[r#"<c s="1"><v>0.07</v></c><c s="2"><v>2134</v></c>"#],
        "",
    ))
    .table;
    assert_eq!(
        [table.cell(0, 0), table.cell(0, 1)],
        [Number(7.0), Text("02134")]
    );
    let table = read(workbook(
        &[r#"<c s="3"><v>1.0625</v></c><c><v>1</v></c>"#],
        "",
    ))
    .table;
    assert_eq!(
        (table.cell(0, 0), table.meaning(0)),
        (Number(91_800.0), Meaning::Duration)
    );
}

#[test]
fn a_merged_cell_holds_its_value_in_each_of_its_rows_and_no_further() {
    let rows = [
        "<c><v>1</v></c><c><v>7</v></c>",
        "<c><v>2</v></c>",
        "<c><v>3</v></c>",
    ];
    let table = read(workbook(
        &rows,
        r#"<mergeCells><mergeCell ref="B2:B3"/></mergeCells>"#,
    ))
    .table;
    assert_eq!(column(&table, 1), [Number(7.0), Number(7.0), Missing]);
}

#[test]
fn a_formula_with_no_stored_value_is_named() {
    let solved = "<c><v>1</v></c><c><f>A2*2</f><v>2</v></c>";
    assert_eq!(read(workbook(&[solved], "")).table.cell(0, 1), Number(2.0));
    refused(
        workbook(&[solved, "<c><v>2</v></c><c><f>A3*2</f><v/></c>"], ""),
        &["cell B3", "formula"],
    );
}

#[test]
fn other_workbooks_are_called_by_their_names() {
    refused(archive(&[("content.xml", "")]), &["(ods)"]);
    refused(archive(&[("xl/workbook.bin", "")]), &["(xlsb)"]);
}

#[test]
fn a_cell_that_unpacks_beyond_the_limit_is_refused() {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_level(Some(2));
    zip.start_file("xl/sharedStrings.xml", options).unwrap();
    let mebibyte = vec![b'x'; 1 << 20];
    (0..=limits::WORKBOOK.mebibytes).for_each(|_| zip.write_all(&mebibyte).unwrap());
    refused(
        zip.finish().unwrap().into_inner(),
        &["unpacks to more than the limit"],
    );
}
