//! Which of a column's texts people typed for one thing.
//!
//! Only texts with one [key](spelling::key), or with one [truth](spelling::truth), can be the same.
//! Whether they are depends on the rest of the column.

use std::cmp::Reverse;

use foldhash::HashMap;
use weigh::logic::spelling;
use weigh::remedy::Message;

use crate::error::{of_column, quoted, some_of, switch};
use crate::limits::EXAMPLES;
use crate::tuning::SHORT_WORD;

/// The letters that stand for words: yes, no, true, false, male and female.
const INITIALS: &[u8] = b"yntfm";

/// What the texts of a column show about how to read any two of them.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Habits {
    pub keep_case: bool,
    /// Some text is a single letter that is no initial.
    letters: bool,
    /// Some text is no word for a truth.
    other_words: bool,
    /// How many of the texts are whole numbers, and how many are not.
    wholes: [u64; 2],
    /// Whether `y` or `n`, and whether `t` or `f`, is among them. With both, they are codes.
    initials: [bool; 2],
}

/// How two different texts are related.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Likeness {
    Same,
    /// They differ only as `a` and `A` do, or `01` and `001`. If a column has both, they are two.
    Twins,
    Different,
}

impl Habits {
    pub fn new(keep_case: bool) -> Self {
        Self {
            keep_case,
            ..Self::default()
        }
    }

    pub fn see(&mut self, text: &str) {
        self.other_words = self.other_words || spelling::truth(text).is_none();
        self.wholes[usize::from(spelling::whole(text).is_none())] += 1;
        if let &[letter] = text.as_bytes() {
            let letter = letter.to_ascii_lowercase();
            self.letters |= letter.is_ascii_alphabetic() && !INITIALS.contains(&letter);
            self.initials[0] |= b"yn".contains(&letter);
            self.initials[1] |= b"tf".contains(&letter);
        }
    }

    /// The truth that `text` spells, if the column is one of truths.
    pub fn truth(self, text: &str) -> Option<bool> {
        let are_truths = !self.other_words && self.initials != [true; 2] && !self.keep_case;
        spelling::truth(text).filter(|_| are_truths)
    }

    pub fn likeness(self, a: &str, b: &str) -> Likeness {
        let is_padded = |text: &str| matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]);
        if self.truth(a).is_some() && self.truth(a) == self.truth(b) {
            Likeness::Same
        } else if spelling::cased_key(a) == spelling::cased_key(b) {
            match (is_padded(a), is_padded(b)) {
                (true, _) | (_, true) if self.keep_case => Likeness::Different,
                (true, true) => Likeness::Twins,
                // Programs drop the zeros of a column of numbers, and not of codes such as `B2`.
                (true, _) | (_, true) if 4 * self.wholes[1] > self.wholes[0] => Likeness::Twins,
                _ => Likeness::Same,
            }
        } else if self.keep_case || spelling::key(a) != spelling::key(b) {
            Likeness::Different
        } else if self.case_may_count(a) || self.case_may_count(b) {
            Likeness::Twins
        } else {
            Likeness::Same
        }
    }

    /// Whether `text` is a letter among letters, a genotype such as `Aa`, or cased like `hId`.
    fn case_may_count(self, text: &str) -> bool {
        let letters: Vec<char> = text.chars().take(SHORT_WORD + 1).collect();
        match letters[..] {
            [letter] => self.letters || !letter.is_ascii(),
            [a, b] if a.eq_ignore_ascii_case(&b) => true,
            [_, ref rest @ ..] if letters.len() <= SHORT_WORD => {
                rest.iter().any(|letter| letter.is_uppercase()) && text.contains(char::is_lowercase)
            }
            _ => false,
        }
    }
}

/// The one among the `known` values of which `text` is another spelling.
pub(crate) fn respelt<'a>(known: &'a [String], text: &str, keep_case: bool) -> Option<&'a str> {
    if known.iter().any(|value| value == text) {
        return None;
    }
    let (key, truth) = (spelling::key(text), spelling::truth(text));
    let is_alike = |value: &&String| {
        spelling::key(value) == key || truth.is_some() && spelling::truth(value) == truth
    };
    let value = known.iter().find(is_alike)?;
    let mut habits = Habits::new(keep_case);
    known.iter().for_each(|value| habits.see(value));
    habits.see(text);
    (habits.likeness(value, text) == Likeness::Same).then_some(value)
}

/// How a whole column's texts, which are given with their counts, are spellings of its values.
pub enum Grouping {
    /// The spellings of each value that has several, the commonest first.
    Joined(Vec<Vec<usize>>),
    /// These two are different values that only case or zeros tell apart. A model could not tell
    /// them from spellings, so every text is taken as typed.
    Apart([usize; 2]),
}

impl Grouping {
    /// With `keep_case`, texts that differ in case or in leading zeros are different values.
    pub fn of(texts: &[(&str, usize)], keep_case: bool) -> Self {
        let mut habits = Habits::new(keep_case);
        texts.iter().for_each(|(text, _)| habits.see(text));
        let (mut by_key, mut groups) = (HashMap::default(), Vec::<Vec<usize>>::new());
        for (place, (text, _)) in texts.iter().enumerate() {
            let key = habits.truth(text).ok_or_else(|| spelling::key(text));
            match *by_key.entry(key).or_insert(groups.len()) {
                new if new == groups.len() => groups.push(vec![place]),
                known => groups[known].push(place),
            }
        }
        groups.retain(|group| group.len() > 1);
        // Where a long word comes in two cases, people typed the column, and case means nothing.
        let is_typed = groups.iter().any(|group| {
            let word = texts[group[0]].0;
            word.chars().filter(|letter| letter.is_alphabetic()).count() > SHORT_WORD
        });
        for group in &mut groups {
            group.sort_by_key(|&place| Reverse(texts[place].1));
            let differ = |&[a, b]: &[usize; 2]| match habits.likeness(texts[a].0, texts[b].0) {
                Likeness::Same => false,
                Likeness::Twins => !is_typed,
                Likeness::Different => true,
            };
            let mut pairs = group[1..].iter().map(|&other| [group[0], other]);
            if let Some(pair) = pairs.find(differ) {
                return Self::Apart(pair);
            }
        }
        Self::Joined(groups)
    }

    /// The place of each text's commonest spelling, among so many `texts`.
    pub fn commonest(&self, texts: usize) -> Vec<usize> {
        let mut places: Vec<usize> = (0..texts).collect();
        if let Self::Joined(groups) = self {
            for group in groups {
                group.iter().for_each(|&place| places[place] = group[0]);
            }
        }
        places
    }

    /// What the user should know of these `texts`, which are the labels or else some `column`'s.
    pub fn note(
        &self,
        texts: &[(&str, usize)],
        column: Option<&str>,
        keep_case: bool,
    ) -> Option<Message> {
        let text = |&place: &usize| quoted(texts[place].0);
        let groups = match (self, column) {
            (Self::Joined(groups), _) if !groups.is_empty() => groups,
            (Self::Apart(pair), Some(column)) if !keep_case => {
                let [a, b] = pair.each_ref().map(text);
                let what =
                    format!("has both {a} and {b}, so its values are taken exactly as typed");
                return Some(of_column(column, what));
            }
            _ => return None,
        };
        let example = |group: &Vec<usize>| {
            let others = some_of(group[1..].iter().map(text), EXAMPLES);
            format!("{others} as {}", text(&group[0]))
        };
        let mut note = match column {
            Some(column) => of_column(column, "spells a category in several ways"),
            None => Message::new("labels that differ only in case or spelling are one class"),
        };
        note.text += &format!(": read {}", some_of(groups.iter().map(example), EXAMPLES));
        note.remedies
            .extend((!keep_case).then(|| switch("keep_case", "to keep them apart")));
        Some(note)
    }
}
