//! What a user can do about an error or a note, without any front end's names for its options.

use std::fmt;

use serde::{Serialize, Serializer};

/// A setting that would mend an error, or override what a note reports.
///
/// Settings have the same name by every route, so a front end only chooses how to write one:
/// `day_first` is `--day-first` to the program, and `day_first=True` in Python.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remedy {
    /// The setting's name, in snake case.
    pub setting: &'static str,
    /// What to set it to.
    pub value: Value,
    /// The words that follow the setting in a sentence, such as "to use it all the same". They may
    /// be empty.
    pub purpose: String,
}

/// What a [`Remedy`] sets its setting to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    /// The setting is a switch, to be turned on.
    On,
    /// Only the user knows the value.
    Unknown,
    /// This text.
    Text(String),
    /// The setting is a list, which should have this item.
    Item(String),
}

impl Remedy {
    /// The advice to set `setting` to `value`, for a `purpose`.
    pub fn new(setting: &'static str, value: Value, purpose: impl Into<String>) -> Self {
        Self {
            setting,
            value,
            purpose: purpose.into(),
        }
    }
}

/// How a front end writes a setting with its value.
pub type Wording = fn(&str, &Value) -> String;

/// A statement, with the remedies that go with it. Errors and notes are told in this form.
///
/// It is displayed and serialized with the settings' plain names.
///
/// ```
/// use domains::remedy::{Message, Remedy, Value};
///
/// let message = Message::new("day and month cannot be told apart")
///     .with(Remedy::new("day_first", Value::On, ""))
///     .with(Remedy::new("month_first", Value::On, "as in the US"));
/// assert_eq!(
///     message.worded(|setting, _| format!("{setting}=True")),
///     "day and month cannot be told apart; give day_first=True, or month_first=True as in the US"
/// );
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    /// What happened.
    pub text: String,
    /// The alternatives that the user has.
    pub remedies: Vec<Remedy>,
}

impl Message {
    /// A statement with no remedy yet.
    pub fn new(text: impl fmt::Display) -> Self {
        Self {
            text: text.to_string(),
            remedies: Vec::new(),
        }
    }

    /// The same statement with one more remedy.
    pub fn with(mut self, remedy: Remedy) -> Self {
        self.remedies.push(remedy);
        self
    }

    /// The same statement with a place, such as a file's name, before it.
    pub fn at(mut self, place: impl fmt::Display) -> Self {
        self.text = format!("{place}: {}", self.text);
        self
    }

    /// The statement and its remedies as one sentence, in a front end's `wording`.
    pub fn worded(&self, wording: Wording) -> String {
        let mut sentence = self.text.clone();
        for (index, remedy) in self.remedies.iter().enumerate() {
            sentence += if index == 0 { "; give " } else { ", or " };
            sentence += &wording(remedy.setting, &remedy.value);
            if !remedy.purpose.is_empty() {
                sentence = format!("{sentence} {}", remedy.purpose);
            }
        }
        sentence
    }
}

/// The [`Wording`] of the library itself.
pub fn plainly(setting: &str, value: &Value) -> String {
    match value {
        Value::On | Value::Unknown => format!("the setting `{setting}`"),
        Value::Text(text) | Value::Item(text) => format!("the setting `{setting}` with {text:?}"),
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.worded(plainly))
    }
}

impl std::error::Error for Message {}

impl Serialize for Message {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
