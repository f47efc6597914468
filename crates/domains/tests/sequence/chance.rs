//! The chances of a rule and its rivals, and how an answer is worded.

use domains::sequence::Settings;

use crate::{answer, answer_to, best};

fn text(terms: &str, with_evidence: bool) -> Vec<String> {
    let account = answer_to(terms).account(&Settings::default(), with_evidence);
    account.to_string().lines().map(String::from).collect()
}

#[test]
fn each_further_term_that_fits_raises_the_chance() {
    let terms: Vec<i64> = (1..=20).map(|n| 3 * n * n + 2).collect();
    let chance = |seen| answer(&terms[..seen]).best().unwrap().chance.get();
    let chances: Vec<f64> = [4, 6, 9, 14, 20].map(chance).into();
    assert!(chances.is_sorted(), "{chances:?}");
    assert!(chances[0] < 0.7 && chances[4] > 0.97, "{chances:?}");
}

#[test]
fn three_terms_do_not_make_a_progression_likelier_than_not() {
    for terms in ["5 17 29", "10 20 30", "100 93 86"] {
        assert!(best(terms).chance.get() < 0.5, "{terms}");
    }
}

#[test]
fn rivals_share_one_chance_and_each_has_a_real_one() {
    let mut rivals = 0;
    for terms in ["1 2 3 5", "1 2 4", "1 2 3 5 8", "1 1 2 2 3", "2 3 5 7"] {
        let answer = answer_to(terms);
        let all = answer.found.iter().chain(&answer.runners_up);
        let chances: Vec<f64> = all.map(|rule| rule.chance.get()).collect();
        assert!(chances.iter().sum::<f64>() <= 1.0, "{terms}");
        assert!(chances.iter().rev().is_sorted(), "{terms}");
        assert!(chances[1..].iter().all(|&chance| chance >= 0.05), "{terms}");
        rivals += chances.len() - 1;
    }
    assert!(rivals > 0);
}

#[test]
fn no_guess_corrects_a_term_without_good_evidence() {
    for terms in [
        "1 2 4 8 16 31",
        "1 2 4 8 16 31 57",
        "1 2 3 5",
        "2 4 6 9",
        "1 1 2 3 5 9",
    ] {
        let answer = answer_to(terms);
        let mut all = answer.found.iter().chain(&answer.runners_up);
        assert!(all.all(|rule| rule.corrections.is_empty()), "{terms}");
    }
    assert_eq!(best("3 6 12 24 48 69 192").corrections[0].value, 96.into());
}

#[test]
fn a_rule_that_fails_on_the_last_terms_promises_nothing() {
    let late: Vec<i64> = (1..=2000).map(|n| n.min(1990)).collect();
    assert_eq!(answer(&late).best(), None);
}

#[test]
fn the_answer_comes_first_and_the_bound_is_for_those_who_ask() {
    let lines = text("2 4 8 16 32", false);
    assert_eq!(lines[0], "Next       64, 128, 256, 512, 1024");
    assert!(lines[1].starts_with("Chance"), "{lines:?}");
    let has_bound = |lines: &[String]| lines.iter().any(|line| line.starts_with("Trust"));
    assert!(!has_bound(&lines) && has_bound(&text("2 4 8 16 32", true)));
    assert_eq!(text("1 3 7 15 31 ?", false)[0], "Unknown    term 6 is 63");
    assert_eq!(text("31 41 59 26 53", false).len(), 1);
}

#[test]
fn a_progression_leads_on_three_or_four_terms() {
    let steps = (-3..=8).flat_map(|first| (1..=6).map(move |step| (first, 1, step)));
    let ratios = (1..=5).flat_map(|first| (2..=5).map(move |ratio| (first, ratio, 0)));
    for (first, ratio, step) in steps.chain(ratios) {
        let terms = std::iter::successors(Some(first), |term: &i64| Some(ratio * term + step));
        let terms: Vec<i64> = terms.take(5).collect();
        for seen in [3, 4] {
            let next = answer(&terms[..seen])
                .best()
                .map(|best| best.next[0].clone());
            assert_eq!(next, Some(terms[seen].into()), "{:?}", &terms[..seen]);
        }
    }
}

#[test]
fn fibonaccis_numbers_lead_where_no_progression_fits() {
    for (terms, next) in [("1 1 2", 3), ("2 3 5", 8), ("1 1 2 3", 5), ("1 2 3 5", 8)] {
        assert_eq!(best(terms).next[0], next.into(), "{terms}");
    }
}
