use weigh::wording::{Axis, Chart, Confusion, Ink, Table, good, plain};

use super::*;

/// A page with every kind of block, and `word` wherever a command can put text.
fn page_of(word: &str) -> String {
    let ink = Ink::Good;
    let mut table = Table::new().left(word).left(word).left(word).right(word);
    table.row([
        plain(word).code(),
        plain(word).tag(ink),
        plain(word).bar(f64::NAN, ink),
        word.into(),
    ]);
    let points = [
        (1.0, 0.5),
        (2.0, f64::NAN),
        (3.0, f64::INFINITY),
        (4.0, 0.25),
    ];
    let chart = Chart::new(word, Axis::count(word), Axis::number(word))
        .band(word, ink, points.map(|(x, y)| (x, y, 2.0 * y)))
        .line(word, ink, points)
        .scatter(word, ink, points)
        .level(word, ink, f64::NAN)
        .events(word, ink, [(2.0, word), (f64::NAN, word)]);
    let mut document = Document::default();
    document.title(word, word);
    document.verdict(good(word));
    document.figure(word, word, word);
    document.heading(word);
    document.lines([plain(word), plain(word).code()]);
    document.table(table);
    document.add(Block::Confusion(matrix(&[word, word])));
    document.chart(chart);
    document.chart(Chart::new(word, Axis::log_count(word), Axis::percent(word)));
    document.add(Block::Panels(vec![document.clone()]));
    Page::new("learn", &document).to_string()
}

/// Each class has more rows than the one before.
fn matrix(classes: &[impl std::fmt::Display]) -> Confusion {
    let row = |label: usize| vec![label as u64; classes.len()];
    Confusion {
        classes: classes.iter().map(plain).collect(),
        rows: (0..classes.len()).map(row).collect(),
    }
}

#[test]
fn each_medium_shows_what_is_meant_for_it() {
    let mut document = Document::default();
    document.line("both");
    document.only(Medium::Page, |page| page.line("drawn"));
    document.only(Medium::Text, |text| text.line("typed"));
    assert_eq!(document.to_string(), "both\ntyped");
    let page = Page::new("learn", &document).to_string();
    assert!(page.contains(">both<") && page.contains(">drawn<") && !page.contains("typed"));
}

#[test]
fn markup_in_a_name_stays_text_wherever_it_is_put() {
    let escaped = r"&#60;/svg&#62;&#34;&#39;&#38;\u202e";
    assert_eq!(
        page_of("</svg>\"'&\u{202e}"),
        page_of("WORD").replace("WORD", escaped)
    );
}

#[test]
fn a_page_needs_no_script_and_no_other_file() {
    let page = page_of("a");
    for outside in ["<script", "src=", "href=", "url(", "@import", "://"] {
        assert!(!page.contains(outside), "{outside}");
    }
}

#[test]
fn values_that_are_not_numbers_never_reach_the_page() {
    let page = page_of("a");
    assert!(!page.contains("NaN") && !page.contains("inf"));
}

#[test]
fn a_large_confusion_matrix_keeps_its_commonest_classes_and_says_so() {
    let classes: Vec<String> = (0..40).map(|class| format!("class {class}.")).collect();
    let grid = confusion::Confusion::new(&matrix(&classes)).to_string();
    assert!(grid.contains("class 10.") && !grid.contains("class 9."));
    assert!(grid.contains("30 commonest of 40 classes"));
}
