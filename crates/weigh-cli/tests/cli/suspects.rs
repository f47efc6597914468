//! `weigh suspects`.

use crate::learn::{flipped, shop};

#[test]
fn the_flipped_rows_come_first_counted_from_1() {
    let shop = shop();
    let rows = |flags: &str| {
        let found = shop
            .run(&format!("suspects t.csv -t y --json {flags}"))
            .json();
        Vec::from_iter(
            found["rows"]
                .as_array()
                .unwrap()
                .iter()
                .map(|row| row["row"].as_u64().unwrap() as usize),
        )
    };
    let (mut doubted, all) = (rows(""), rows("--all"));
    assert_eq!(
        (all.len(), &all[..doubted.len()], &rows("--top 2")[..]),
        (400, &doubted[..], &doubted[..2])
    );
    doubted.sort_unstable();
    assert_eq!(
        doubted,
        Vec::from_iter((1..=400).filter(|&row| flipped(row)))
    );
}

#[test]
fn without_a_rule_no_label_is_doubted() {
    let text = shop().run("suspects t.csv -t colour --ignore y,size").ok();
    assert!(
        text.contains("No rule found") && text.contains("too weak to doubt any label"),
        "{text}"
    );
}
