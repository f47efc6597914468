//! Numbers as people read them, for text and reports alike. Rounding never flatters a bound.

use std::fmt::Display;

/// An estimate: `0.9567` is `95.7%`. Only 0 and 1 themselves show as `0.0%` and `100.0%`.
pub fn percent(share: f64) -> String {
    match share {
        _ if 0.0 < share && share < 1e-6 => "<0.0001%".into(),
        _ if 0.999_999 < share && share < 1.0 => ">99.9999%".into(),
        _ => rounded(share, |_| 0.0),
    }
}

/// A lower bound, rounded down: `0.9567` is `95.6%`.
pub fn percent_down(share: f64) -> String {
    rounded(share, |shown| if shown > share { -1.0 } else { 0.0 })
}

/// An upper bound, rounded up: `0.0432` is `4.4%`.
pub fn percent_up(share: f64) -> String {
    rounded(share, |shown| if shown < share { 1.0 } else { 0.0 })
}

/// Rounds to the nearest last digit, then moves it by `correction`. There is one decimal, or up to
/// four where it takes them to tell the share from 0 or 1.
fn rounded(share: f64, correction: impl Fn(f64) -> f64) -> String {
    if !share.is_finite() {
        return "n/a".into();
    }
    let gap = share.abs().min((1.0 - share).abs());
    let enough = |&decimals: &i32| gap == 0.0 || gap * 10f64.powi(decimals + 2) > 0.999_999;
    let decimals = (1..4).find(enough).unwrap_or(4);
    let units = 10f64.powi(decimals + 2);
    let nearest = (share * units).round();
    let shown = nearest + correction(nearest / units);
    format!("{:.*}%", decimals as usize, shown * 100.0 / units)
}

/// The confidence that a risk leaves: `0.05` is `95%`, and `0.001` is `99.9%`.
pub fn confidence(delta: f64) -> String {
    let decimals = delta.to_string().len().saturating_sub("0.05".len());
    if decimals > 10 || delta == 0.0 {
        return percent_down((1.0 - delta).min(1f64.next_down()));
    }
    format!("{:.decimals$}%", 100.0 - 100.0 * delta)
}

/// An integer with its thousands marked: `12,345`.
pub fn count(integer: impl Display) -> String {
    let mut text = integer.to_string();
    let start = usize::from(text.starts_with('-'));
    let digits = text[start..].bytes().take_while(u8::is_ascii_digit).count();
    for place in (1..digits).rev().skip(2).step_by(3) {
        text.insert(start + place, ',');
    }
    text
}

/// A count with its noun, which must have a regular plural: `1 row`, `1,200 rows`, `3 classes`.
pub fn counted(integer: impl Display, noun: &str) -> String {
    match (count(integer), noun.strip_suffix("ry")) {
        (one, _) if one == "1" => format!("1 {noun}"),
        (many, Some(stem)) => format!("{many} {stem}ries"),
        (many, None) if noun.ends_with('s') => format!("{many} {noun}es"),
        (many, None) => format!("{many} {noun}s"),
    }
}

/// Words that a sentence has only if something `holds`.
pub fn when(holds: bool, words: &str) -> &str {
    if holds { words } else { "" }
}

/// A forecast of further rows, rounded up to two digits: `about 1,300 more rows`.
pub fn more_rows(rows: u64) -> String {
    let unit = 10_u64.pow(rows.checked_ilog10().unwrap_or(0).saturating_sub(1));
    format!("about {}", counted(rows.next_multiple_of(unit), "more row"))
}

/// A measurement to four significant digits, or to the unit if it has more: `0.01235`, `12,346`.
pub fn number(value: f64) -> String {
    let size = value.abs();
    if !value.is_finite() {
        "n/a".into()
    } else if size == 0.0 {
        "0".into()
    } else if !(1000.0..1e15).contains(&size) {
        let short: f64 = format!("{value:.3e}").parse().unwrap_or(value);
        if (1e-6..1e15).contains(&size) {
            count(short)
        } else {
            format!("{short:e}")
        }
    } else {
        count(value.round())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bound_is_never_shown_as_better_than_it_is() {
        let read = |text: String| {
            format!("{}e-2", text.trim_end_matches('%'))
                .parse::<f64>()
                .unwrap()
        };
        let near_the_ends = (1..60).flat_map(|k| [0.5f64.powi(k), 1.0 - 0.5f64.powi(k)]);
        for share in (0..=9973)
            .map(|k| f64::from(k) / 9973.0)
            .chain(near_the_ends)
        {
            let (low, high) = (read(percent_down(share)), read(percent_up(share)));
            assert!(
                low <= share && share <= high && high - low < 0.0011,
                "{low} {share} {high}"
            );
        }
    }

    #[test]
    fn a_round_share_is_not_moved_by_its_binary_form() {
        for (share, text) in [
            (0.57, "57.0%"),
            (0.07, "7.0%"),
            (0.999, "99.9%"),
            (1.0, "100.0%"),
        ] {
            assert_eq!([percent_down(share), percent_up(share)], [text, text]);
        }
    }

    #[test]
    fn only_certainty_is_shown_as_certain() {
        let shown = [0.99997, 1.0 - 1e-12, 1e-12, 0.0].map(percent);
        assert_eq!(shown, ["99.997%", ">99.9999%", "<0.0001%", "0.0%"]);
        let shown = [0.05, 0.5, 0.001, 0.025, 1e-30].map(confidence);
        assert_eq!(shown, ["95%", "50%", "99.9%", "97.5%", "99.9999%"]);
    }

    #[test]
    fn counts_and_numbers_read_as_people_write_them() {
        assert_eq!(
            [0, 999, 1000, -123_456, 1_234_567].map(count),
            ["0", "999", "1,000", "-123,456", "1,234,567"]
        );
        let shown = [(1, "row"), (0, "day"), (3, "class"), (2, "category")]
            .map(|(n, noun)| counted(n, noun));
        assert_eq!(shown, ["1 row", "0 days", "3 classes", "2 categories"]);
        let shown = [0.012_345_6, 12_345.6, -2.5, 999.99, 3e-9].map(number);
        assert_eq!(shown, ["0.01235", "12,346", "-2.5", "1,000", "3e-9"]);
    }
}
