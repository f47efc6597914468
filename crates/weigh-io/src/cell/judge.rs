//! Whether a prediction is right.

use foldhash::HashSet;
use weigh::learner_schema::compare::Tolerance;
use weigh::logic::{Cell, spelling};

use super::spellings::{Habits, Likeness};
use crate::limits::SHORT_TRUTHS;
use crate::tuning::SHORT_WORD;

/// Says of each prediction whether it is the true value, in any spelling.
///
/// ```
/// use weigh::logic::Cell::{Number, Text};
///
/// let mut judge = weigh_io::cell::Judge::new(Default::default(), false);
/// assert_eq!(judge.is_right(Number(1.0), Text("True")), Some(true));
/// assert_eq!(judge.is_right(Text("hid"), Text("HID")), Some(true));
/// assert_eq!(judge.is_right(Text("hId"), Text("hid")), Some(false));
/// ```
#[derive(Clone, Debug)]
pub struct Judge {
    tolerance: Tolerance,
    habits: Habits,
    /// The true values whose case may count. To predict `a` for `A` is wrong if `a` is one of them.
    short_truths: HashSet<String>,
}

impl Judge {
    /// A judge that takes numbers within `tolerance`, and texts in any case unless `keep_case`.
    pub fn new(tolerance: Tolerance, keep_case: bool) -> Self {
        Self {
            tolerance,
            habits: Habits::new(keep_case),
            short_truths: HashSet::default(),
        }
    }

    /// Shows it a true value. Those that are known ahead help it to judge the first rows.
    pub fn expect(&mut self, truth: Cell<'_>) {
        match truth {
            Cell::Missing | Cell::Number(0.0 | 1.0) => {}
            Cell::Number(_) => self.habits.see("2"),
            Cell::Text(text) => {
                self.habits.see(text);
                let is_short = text.chars().nth(SHORT_WORD).is_none() || text.starts_with('0');
                let has_room = self.short_truths.len() < SHORT_TRUTHS;
                if is_short && has_room && !self.short_truths.contains(text) {
                    self.short_truths.insert(text.into());
                }
            }
        }
    }

    /// Whether what was `said` is the `truth`. `None` if either is missing.
    pub fn is_right(&mut self, truth: Cell<'_>, said: Cell<'_>) -> Option<bool> {
        self.expect(truth);
        let number = |text: &str| {
            let truth = || self.habits.truth(text).map(f64::from);
            spelling::key(text).parse().ok().or_else(truth)
        };
        let admits = |truth, said| truth == said || self.tolerance.admits(truth, said);
        Some(match (truth, said) {
            (Cell::Missing, _) | (_, Cell::Missing) => return None,
            (Cell::Number(truth), Cell::Number(said)) => admits(truth, said),
            (Cell::Number(truth), Cell::Text(said)) => {
                number(said).is_some_and(|said| admits(truth, said))
            }
            (Cell::Text(truth), Cell::Number(said)) => {
                number(truth).is_some_and(|truth| admits(truth, said))
            }
            (Cell::Text(truth), Cell::Text(said)) if truth == said => true,
            (Cell::Text(truth), Cell::Text(said)) => match self.habits.likeness(truth, said) {
                Likeness::Same => true,
                Likeness::Twins => !self.short_truths.contains(said),
                Likeness::Different => false,
            },
        })
    }
}
