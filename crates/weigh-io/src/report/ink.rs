//! The classes by which the style sheet colours things. It has a light and a dark shade of each.

use weigh::wording::{Ink, Tone};

const SERIES: [&str; Ink::SERIES] = ["s0", "s1", "s2", "s3", "s4", "s5", "s6", "s7"];

pub(super) fn class_of(ink: Ink) -> &'static str {
    match ink {
        Ink::Series(n) => SERIES[n % SERIES.len()],
        Ink::Good => "good",
        Ink::Warn => "warn",
        Ink::Bad => "bad",
        Ink::Muted => "muted",
    }
}

pub(super) fn class_of_tone(tone: Tone) -> &'static str {
    match tone {
        Tone::Bold => "bold",
        tone => class_of(tone.into()),
    }
}
