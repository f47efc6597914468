//! Each family, on sequences that are computed here from their definitions.

use domains::sequence::{BigInt, Doubt, MAX_DIGITS, Settings, explain};
use evidence_math::Risk;

use crate::{answer, answer_to, best, numbers};

const SEEN: usize = 25;
const ALL: usize = SEEN + 10;

fn of_n(term: impl Fn(i64) -> i64) -> Vec<BigInt> {
    (1..=ALL as i64).map(|n| term(n).into()).collect()
}

fn unfolded(seeds: &[i64], next: impl Fn(&[BigInt], usize) -> BigInt) -> Vec<BigInt> {
    let mut terms: Vec<BigInt> = seeds.iter().map(|&seed| seed.into()).collect();
    while terms.len() < ALL {
        terms.push(next(&terms, terms.len()));
    }
    terms
}

/// The ways to pay each amount with these coins.
fn change(coins: impl IntoIterator<Item = usize>) -> Vec<BigInt> {
    let mut ways = of_n(|n| i64::from(n == 1));
    for coin in coins {
        (coin..ALL).for_each(|amount| ways[amount] = &ways[amount] + &ways[amount - coin]);
    }
    ways
}

fn over_divisors(summand: impl Fn(i64) -> i64) -> Vec<BigInt> {
    of_n(|n| (1..=n).filter(|d| n % d == 0).map(&summand).sum())
}

fn classics() -> Vec<(&'static str, Vec<BigInt>)> {
    let choose = |n: i64, k| (0..k).fold(1, |product, i| product * (n - i) / (i + 1));
    let pascal = (0..).flat_map(|n| (0..=n).map(move |k| choose(n, k).into()));
    let primes = (2..).filter(|n| (2..*n).all(|d| n % d != 0));
    let josephus = |n| (1..=n).fold(0, |safe, people| (safe + 2) % people) + 1;
    vec![
        ("a(n) = 7", of_n(|_| 7)),
        (
            "repeat 31, 4, 15, 9",
            of_n(|n| [9, 31, 4, 15][n as usize % 4]),
        ),
        ("(n^2 + n)/2", of_n(|n| (1..=n).sum())),
        (
            "2*a(n-1) + 1",
            of_n(|n| (0..n).map(|power| 1 << power).sum()),
        ),
        (
            "-a(n-1) + 3*a(n-3)",
            unfolded(&[1, 2, 4], |a, n| 3 * &a[n - 3] - &a[n - 1]),
        ),
        ("n*a(n-1)", unfolded(&[1], |a, n| &a[n - 1] * (n + 1))),
        (
            "(4*n - 2)*a(n-1)/(n + 1)",
            unfolded(&[1], |a, n| (0..n).map(|k| &a[k] * &a[n - 1 - k]).sum()),
        ),
        (
            "in turn",
            of_n(|n| if n % 2 == 0 { 3 << (n / 2) } else { n * n }),
        ),
        ("(1 - x^7)", change([1, 3, 5, 7])),
        ("p(n)", change(1..ALL)),
        ("the coefficients of", change((1..ALL).step_by(2))),
        ("sigma(n)", over_divisors(|d| d)),
        ("sum of d^3 over the divisors", over_divisors(|d| d.pow(3))),
        (
            "2*prime(n) - n",
            primes
                .clone()
                .zip(1..=ALL as i64)
                .map(|(p, n)| (2 * p - n).into())
                .collect(),
        ),
        ("floor(n^3/29)", of_n(|n| n.pow(3) / 29)),
        (
            "floor(n*sqrt(2))",
            of_n(|n| (n as f64 * 2_f64.sqrt()) as i64),
        ),
        (
            "digits of 1/97",
            (1..=ALL as u32)
                .map(|n| BigInt::from(10).pow(n) / 97 % 10)
                .collect(),
        ),
        (
            "prime(n)^2",
            primes.clone().take(ALL).map(|p| (p * p).into()).collect(),
        ),
        (
            "n*prime(n)",
            primes
                .clone()
                .zip(1..=ALL as i64)
                .map(|(p, n)| (n * p).into())
                .collect(),
        ),
        (
            "f(n-k)*g(k)",
            (0..)
                .flat_map(|n| (0..=n).map(move |k| (2_i64.pow(n - k) * 3_i64.pow(k)).into()))
                .take(ALL)
                .collect(),
        ),
        ("a(2m+1) = 2*a(m)", of_n(josephus)),
        ("T(n-1,k-1) + T(n-1,k)", pascal.take(ALL).collect()),
    ]
}

#[test]
fn the_classics_are_continued_and_written_as_usual() {
    for (words, terms) in classics() {
        let found = answer(&terms[..SEEN]).found.expect(words);
        assert!(found.rule.contains(words), "{} lacks {words}", found.rule);
        assert_eq!(found.next, numbers(&terms[SEEN..]), "{words}");
        assert_eq!((found.corrections.len(), found.opening), (0, 0), "{words}");
    }
}

#[test]
fn two_typos_are_corrected_and_spoil_nothing() {
    for (words, terms) in classics() {
        for places in [[6, 17], [11, 12], [9, 21]] {
            let mut typed = terms[..SEEN].to_vec();
            typed[places[0]] = &terms[places[0]] * 10 + 7;
            typed[places[1]] += 1;
            let found = answer(&typed).found;
            let found = found.unwrap_or_else(|| panic!("{words} {places:?}"));
            assert_eq!(found.next, numbers(&terms[SEEN..]), "{words} {places:?}");
            let mended = found
                .corrections
                .iter()
                .map(|c| (c.position - 1, c.value.numerator()));
            assert!(mended.eq(places.map(|at| (at, &terms[at]))), "{words}");
        }
    }
}

#[test]
fn a_wrong_last_term_is_corrected() {
    let found = answer_to("3 9 27 81 243 729 2187 6561 19863")
        .found
        .unwrap();
    assert_eq!(found.corrections[0].value, 19_683.into());
    assert_eq!(found.next[0], 59_049.into());
}

#[test]
fn lairds_nonlinear_hypothesis_is_found() {
    let found = answer_to("1 2 3 6 27 678 458331 210066388902").found;
    assert_eq!(found.unwrap().rule, "a(n) = a(n-1)^2 - 2*a(n-1) + 3");
}

#[test]
fn an_irregular_opening_is_no_typo() {
    let found = answer_to("1 4 8 12 16 20 24 28 32 36 40 44").found.unwrap();
    assert_eq!((found.opening, found.corrections.len()), (1, 0));
    assert_eq!(found.next[0], 48.into());
}

#[test]
fn unknown_terms_are_filled_in() {
    let found = answer_to("1 8 ? 64 125 216 ? 512 729 1000 ?")
        .found
        .unwrap();
    let filled = found
        .filled
        .iter()
        .map(|gap| (gap.position, gap.value.clone()));
    assert!(filled.eq([3, 7, 11].map(|n| (n, BigInt::from(n).pow(3).into()))));
}

#[test]
fn a_rule_that_breaks_down_is_only_a_guess() {
    // The regions of a circle with chords between n points double at first.
    let answer = answer_to("1 2 4 8 16 31 57");
    assert_eq!(answer.found, None);
    let late: Vec<i64> = (1..=2000).map(|n| n.min(1990)).collect();
    assert_eq!(crate::answer(&late).doubt, Some(Doubt::MayHaveEnded));
}

#[test]
fn a_runaway_rule_ends_at_the_limit_of_digits() {
    let terms = "2 4 16 256 65536 4294967296 18446744073709551616".parse();
    let settings = Settings::new(Risk::default(), 1000).unwrap();
    let next = explain(&terms.unwrap(), &settings).found.unwrap().next;
    // 2^(2^15) has 9,865 digits.
    assert_eq!(
        next.last(),
        Some(&(BigInt::from(1) << (1_u32 << 15)).into())
    );
    assert!(next.iter().all(|term| term.to_string().len() <= MAX_DIGITS));
}

#[test]
fn the_best_guess_from_a_few_terms_is_the_plain_one() {
    for (terms, next) in [
        ("5 10 15", 20),
        ("1 2 4", 8),
        ("1 4 9", 16),
        ("1 8 27 64", 125),
        ("2 4 8 16 32", 64),
        ("1 1 2 3 5 8 13", 21),
    ] {
        assert_eq!(best(terms).next[0], next.into(), "{terms}");
    }
}

#[test]
fn transforms_continue_what_no_family_does_alone() {
    for (terms, next) in [
        // Alternating permutations, and weak orders.
        ("1 1 1 2 5 16 61 272 1385", 7936),
        ("1 1 3 13 75 541", 4683),
        // Compositions into primes.
        ("1 0 1 1 1 3 2 6 6 10 16 20 35 46", 72),
        // Products of factorials, and of neighbouring primes.
        ("1 1 2 12 288 34560", 24_883_200),
        ("6 15 35 77 143", 13 * 17),
    ] {
        assert_eq!(best(terms).next[0], next.into(), "{terms}");
    }
}

#[test]
fn a_rule_that_holds_only_for_the_terms_that_it_was_fitted_on_is_not_given() {
    let term = |n: i64| if n <= 600 { n } else { n * n % 997 };
    let terms: Vec<i64> = (1..=5000).map(term).collect();
    assert_eq!(answer(&terms).best(), None);
}
