//! Names, closed forms, generating functions and first values.

use crate::{best, written};

#[test]
fn well_known_sequences_are_named_and_go_on_rightly() {
    for (name, terms, next) in [
        ("Fibonacci", "2 3 5 8 13 21", 34),
        ("Lucas", "1 3 4 7 11 18", 29),
        ("Pell", "1 2 5 12 29 70", 169),
        ("Jacobsthal", "1 1 3 5 11 21", 43),
        ("tribonacci", "1 1 2 4 7 13 24", 44),
        ("Padovan", "1 1 1 2 2 3 4 5 7 9 12", 16),
        ("repunits", "1 11 111 1111", 11_111),
        ("pentagonal", "1 5 12 22 35", 51),
        ("hexagonal", "1 6 15 28 45", 66),
        ("tetrahedral", "1 4 10 20 35", 56),
        ("square pyramidal", "1 5 14 30 55", 91),
        ("double factorials", "1 3 15 105 945", 10_395),
        ("Catalan", "1 1 2 5 14 42", 132),
        ("central binomial", "1 2 6 20 70", 252),
        ("derangement", "1 0 1 2 9 44", 265),
        ("involution", "1 1 2 4 10 26 76", 232),
        ("Motzkin", "1 1 2 4 9 21 51", 127),
        ("Schroeder", "1 2 6 22 90 394", 1806),
        ("Delannoy", "1 3 13 63 321", 1683),
        ("Moser", "1 2 4 8 16 31 57 99 163", 256),
        ("primes", "2 3 5 7 11 13", 17),
        ("primorials", "2 6 30 210 2310", 30_030),
        ("partition", "1 1 2 3 5 7 11 15 22", 30),
        ("Bell", "1 1 2 5 15 52 203", 877),
        ("Fubini", "1 1 3 13 75 541", 4683),
        ("zigzag", "1 1 1 2 5 16 61 272 1385", 7936),
    ] {
        let best = best(terms);
        assert!(
            best.known_as.is_some_and(|known| known.contains(name)),
            "{terms}"
        );
        assert_eq!(best.next[0], next.into(), "{terms}");
    }
    assert_eq!(best("4 1 5 6 11 17 28 45").known_as, None);
}

#[test]
fn a_simple_closed_form_is_given_with_the_n_of_the_first_term() {
    for (terms, form, first_n) in [
        ("1 3 7 15 31 63", "2^n - 1", 1),
        ("1 5 19 65 211 665", "3^n - 2^n", 1),
        ("1 1 2 6 24 120", "n!", 0),
        ("1 4 13 40 121 364", "(3^n - 1)/2", 1),
        ("8 16 32 64 128", "2^(n+2)", 1),
        ("3 -6 12 -24 48", "3*(-2)^n", 0),
        ("0 1 4 12 32 80 192 448", "n*2^(n-1)", 0),
        ("0 2\n1 6\n2 24\n3 120\n4 720\n5 5040", "(n+2)!", 0),
    ] {
        let best = best(terms);
        assert_eq!(
            (best.closed_form.as_deref(), best.first_n),
            (Some(form), Some(first_n))
        );
    }
    assert_eq!(best("1 1 2 4 7 13 24 44").closed_form, None);
}

#[test]
fn a_linear_recurrence_has_its_generating_function_and_first_values() {
    for (terms, series, first_values) in [
        ("2 1 3 4 7 11 18", "(2 - x)/(1 - x - x^2)", "2 1"),
        ("1 3 7 15 31 63", "1/((1 - x)*(1 - 2*x))", "1"),
        // The typo is no part of either, and the irregular opening is part of the series.
        (
            "4 1 5 6 11 17 28 54 73 118 191",
            "(4 - 3*x)/(1 - x - x^2)",
            "4 1",
        ),
        ("1 5 15 45 135 405 1215", "(1 + 2*x)/(1 - 3*x)", "5"),
    ] {
        let best = best(terms);
        assert_eq!(best.generating_function.as_deref(), Some(series));
        assert_eq!(written(&best.first_values), first_values);
    }
}
