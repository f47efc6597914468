use askama::Template;

use super::*;

/// A page with every kind of block, and `word` wherever a command can put text.
fn page_of(word: &str) -> String {
    let ink = Ink::Good;
    let mut table = Table::new().left(word).left(word).left(word).right(word);
    table.row([
        Cell::code(word),
        Cell::tag(word, ink),
        Cell::bar(f64::NAN, word, ink),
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
    let section = Section::new(word)
        .text(word)
        .list([word])
        .code(word)
        .table(table)
        .confusion(&[word, word], |label, _| label as u64)
        .chart(chart)
        .chart(Chart::new(word, Axis::log_count(word), Axis::percent(word)));
    let page = Page::new("learn", word, word)
        .verdict(ink, word)
        .figure(word, word, word);
    page.section(section).render().unwrap()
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
    let grid = Confusion::new(&classes, |label, _| label as u64).to_string();
    assert!(grid.contains("class 10.") && !grid.contains("class 9."));
    assert!(grid.contains("30 commonest of 40 classes"));
}
