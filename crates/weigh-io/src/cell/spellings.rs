//! Which of a column's texts people typed for one thing.
//!
//! Only texts with one [key](spelling::key), or with one [truth](spelling::truth), can be the same.
//! Whether they are depends on the rest of the column.

use foldhash::HashMap;
use weigh::logic::spelling;

/// Case may be all that tells words apart if they have at most this many letters, as in `hId`.
pub(super) const SHORT: usize = 4;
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
            match is_padded(a) && is_padded(b) {
                true => Likeness::Twins,
                false => Likeness::Same,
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
        let letters: Vec<char> = text.chars().take(SHORT + 1).collect();
        match letters[..] {
            [letter] => self.letters || !letter.is_ascii(),
            [a, b] if a.eq_ignore_ascii_case(&b) => true,
            [_, ref rest @ ..] if letters.len() <= SHORT => {
                rest.iter().any(|letter| letter.is_uppercase()) && text.contains(char::is_lowercase)
            }
            _ => false,
        }
    }
}

/// The different values of a column whose texts come one at a time, each in its first spelling.
///
/// ```
/// let mut answers = weigh_io::cell::Spellings::new(false);
/// let typed = ["yes", "No", "YES", "no"].map(|text| answers.adopt(text).to_owned());
/// assert_eq!(typed, ["yes", "No", "yes", "No"]);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Spellings {
    habits: Habits,
    values: Vec<String>,
    exact: HashMap<String, usize>,
    by_key: HashMap<String, usize>,
    by_truth: [Option<usize>; 2],
}

impl Spellings {
    /// No values yet. With `keep_case`, texts that differ in case are different values.
    pub fn new(keep_case: bool) -> Self {
        Self {
            habits: Habits::new(keep_case),
            ..Self::default()
        }
    }

    /// The values, in the order in which they came.
    pub fn values(&self) -> &[String] {
        &self.values
    }

    /// The place of the value that `text` spells.
    pub fn find(&self, text: &str) -> Option<usize> {
        if let Some(&place) = self.exact.get(text) {
            return Some(place);
        }
        let mut habits = self.habits;
        habits.see(text);
        let by_truth = habits.truth(text);
        let by_truth = by_truth.and_then(|truth| self.by_truth[usize::from(truth)]);
        let place = by_truth.or_else(|| self.by_key.get(&*spelling::key(text)).copied())?;
        (habits.likeness(&self.values[place], text) == Likeness::Same).then_some(place)
    }

    /// The value that `text` spells. If there is none, `text` becomes one.
    pub fn adopt(&mut self, text: &str) -> &str {
        let place = self.find(text).unwrap_or_else(|| self.add(text));
        &self.values[place]
    }

    /// Makes `text` a value of its own, and gives its place.
    pub fn add(&mut self, text: &str) -> usize {
        let place = self.values.len();
        self.habits.see(text);
        self.values.push(text.into());
        self.exact.insert(text.into(), place);
        let key = spelling::key(text).into_owned();
        self.by_key.entry(key).or_insert(place);
        if let Some(truth) = spelling::truth(text) {
            self.by_truth[usize::from(truth)].get_or_insert(place);
        }
        place
    }
}
