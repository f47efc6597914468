//! Formulas as people write them, in ASCII.

use std::fmt::Display;

use itertools::Itertools;
use num_traits::Signed;

/// `2*x - y + 3`, from coefficients and what they multiply. An empty name stands for 1.
pub(super) fn sum<T: Signed + Display>(parts: impl IntoIterator<Item = (T, String)>) -> String {
    let mut text = String::new();
    for (coefficient, name) in parts.into_iter().filter(|(c, _)| !c.is_zero()) {
        text += match (text.is_empty(), coefficient.is_negative()) {
            (true, false) => "",
            (true, true) => "-",
            (false, false) => " + ",
            (false, true) => " - ",
        };
        let size = coefficient.abs();
        text += &match (size.is_one(), name.is_empty()) {
            (_, true) => size.to_string(),
            (true, false) => name,
            (false, false) => format!("{size}*{name}"),
        };
    }
    if text.is_empty() { "0".into() } else { text }
}

/// `x^3`, `x`, or the empty name for the power 0.
pub(super) fn power(base: &str, exponent: usize) -> String {
    match exponent {
        0 => String::new(),
        1 => base.into(),
        _ => format!("{base}^{exponent}"),
    }
}

/// `x*y`, leaving out empty names.
pub(super) fn product(factors: impl IntoIterator<Item = String>) -> String {
    factors.into_iter().filter(|it| !it.is_empty()).join("*")
}

/// `1 - 2*x^2`, from the coefficients of x⁰, x¹, ….
pub(super) fn in_x<T: Signed + Display>(coefficients: impl IntoIterator<Item = T>) -> String {
    sum(coefficients.into_iter().zip((0..).map(|k| power("x", k))))
}

/// `text`, in brackets if it has one of `marks` outside all of its own.
fn bracketed_at(text: String, marks: &[char]) -> String {
    let mut depth = 0;
    let is_exposed = text.chars().any(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0 && marks.contains(&c)
    });
    if is_exposed {
        format!("({text})")
    } else {
        text
    }
}

/// `text`, in brackets if it is a sum.
pub(super) fn grouped(text: String) -> String {
    bracketed_at(text, &[' '])
}

/// `text`, in brackets unless it can stand as a base or an exponent.
pub(super) fn atom(text: String) -> String {
    bracketed_at(text, &['+', '-', '*', '/', '^', '!'])
}

/// `numerator/denominator`, or the numerator alone over 1.
pub(super) fn quotient(numerator: String, denominator: String) -> String {
    if denominator == "1" {
        return numerator;
    }
    let denominator = bracketed_at(denominator, &[' ', '*', '/']);
    format!("{}/{denominator}", grouped(numerator))
}

/// `expression` with n + `shift` in place of n.
pub(super) fn substituted(expression: &str, shift: i64) -> String {
    let mut text = String::new();
    for (at, c) in expression.char_indices() {
        let (before, after) = (&expression[..at], &expression[at + c.len_utf8()..]);
        let in_word =
            before.ends_with(char::is_alphabetic) || after.starts_with(char::is_alphabetic);
        match c {
            'n' if !in_word && before.ends_with('(') && after.starts_with(')') => {
                text += &shifted("n", shift);
            }
            'n' if !in_word => text += &atom(shifted("n", shift)),
            _ => text.push(c),
        }
    }
    text
}

/// `n-2`, `n` or `n+1`.
pub(super) fn shifted(variable: &str, shift: i64) -> String {
    match shift {
        0 => variable.into(),
        _ => format!("{variable}{shift:+}"),
    }
}

/// Says which n the first term has.
pub(super) fn counted_from(origin: i64) -> String {
    format!("n = {origin}, {}, ...", origin + 1)
}

/// A formula in n alone, for an input whose first term has n = `origin`.
pub(super) fn explicit(expression: &str, origin: i64) -> String {
    format!("a(n) = {expression} for {}", counted_from(origin))
}

/// `1, 2, 3`.
pub(super) fn list<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().join(", ")
}

/// `(1 - x)^2*(1 - x^3)`, from each k of a factor 1 − xᵏ and its exponent.
pub(super) fn binomials(factors: impl IntoIterator<Item = (usize, usize)>) -> String {
    let factor = |(k, e)| power(&format!("(1 - {})", power("x", k)), e);
    product(factors.into_iter().map(factor))
}

/// The generating function `numerator/denominator`. The denominator is a product, or empty.
pub(super) fn series(numerator: String, denominator: String) -> String {
    match denominator.as_str() {
        "" => format!("the coefficients of {numerator}"),
        several if several.contains('*') => format!("the coefficients of {numerator}/({several})"),
        one => format!("the coefficients of {numerator}/{one}"),
    }
}

/// A recurrence with its first values, if it has any.
pub(super) fn starting(rule: &str, first_values: impl IntoIterator<Item: Display>) -> String {
    match (list(first_values).as_str(), rule.split_once(", counting ")) {
        ("", _) => rule.into(),
        (values, None) => format!("{rule}, starting {values}"),
        (values, Some((rule, n))) => format!("{rule}, starting {values} and counting {n}"),
    }
}
