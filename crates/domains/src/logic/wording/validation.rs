//! What is said of held-out rows, whatever the target.

use std::fmt;

use crate::figures::{confidence, counted};
use crate::logic::model::word::clause;
use crate::logic::trust::{Outlook, Performance, Scheme, Smaller, Validation, Withheld};
use crate::remedy::{Message, Remedy, Value, Wording};
use crate::wording::{Document, bold};

impl fmt::Display for Scheme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::UnseenRows => "unseen rows",
            Self::UnseenUnits => "unseen units",
            Self::LaterRows => "later rows",
            Self::TestTable => "the test table",
        })
    }
}

/// What is said of held-out rows, for one kind of target. `tested` is the validation that has them.
pub(super) trait PerformanceWords {
    /// Whether the model beats always guessing, or at least puts rows in a useful order.
    fn is_useful(&self) -> bool;
    /// For a model that does not: what it fails to do, its own figure, and that of guessing.
    fn comparison(&self) -> [String; 3];
    /// The sentence that leads.
    fn verdict(&self, tested: &Validation) -> String {
        tested.in_full()
    }
    /// The sentences that follow it.
    fn details(&self, tested: &Validation) -> Vec<String>;
    /// The leading figure and its bound, as a clause.
    fn in_brief(&self, tested: &Validation) -> String;
    /// The leading figure of a smaller model.
    fn of_smaller(&self, tested: &Validation, smaller: &Smaller) -> Option<String>;
    /// Adds the headline figures, and the tables and charts that follow the sentences.
    fn illustrate(&self, tested: &Validation, document: &mut Document);
}

impl Performance {
    pub(super) fn words(&self) -> &dyn PerformanceWords {
        match self {
            Self::Classes(classes) => &**classes,
            Self::Amounts(amounts) => amounts,
            Self::Durations(durations) => durations,
        }
    }
}

impl Validation {
    /// Whether the model beats always guessing, or at least puts rows in a useful order.
    pub fn is_useful(&self) -> bool {
        self.performance.words().is_useful()
    }

    /// The sentence that leads.
    pub fn verdict(&self) -> String {
        self.performance.words().verdict(self)
    }

    /// The leading figure and its bound, as a clause.
    pub(super) fn in_brief(&self) -> String {
        self.performance.words().in_brief(self)
    }

    /// The same as a sentence, with the confidence of the bound if there is one.
    pub(super) fn in_full(&self) -> String {
        let sure = match self.errors() {
            Some(errors) if errors.most_mean_error.is_none() => String::new(),
            _ => format!(" with {} confidence", confidence(self.delta)),
        };
        format!("On {}, {}{sure}.", self.scheme, self.in_brief())
    }

    /// The sentences that follow the verdict.
    fn details(&self, wording: Wording) -> Vec<String> {
        let mut lines = self.performance.words().details(self);
        lines.extend(self.known_keys.as_ref().map(|known| {
            let figure = known.in_brief();
            format!("That is for new keys. For those that the table has, {figure}.")
        }));
        lines.extend(self.alternative.as_ref().map(|other| {
            let figure = other.in_brief();
            match other.scheme {
                Scheme::LaterRows => format!("That is for any new rows. For later ones, {figure}."),
                _ => format!(
                    "That is for new runs. If the order of the rows means nothing, {figure}."
                ),
            }
        }));
        lines.extend(self.outlook.iter().map(|outlook| outlook.in_words(wording)));
        lines.extend(self.smaller_in_words(wording));
        lines
    }

    pub(super) fn tell(&self, wording: Wording, document: &mut Document) {
        document.verdict(bold(self.verdict()));
        document.lines(self.details(wording));
        self.performance.words().illustrate(self, document);
    }

    /// Which rows were tested.
    pub(super) fn tested_in_words(&self) -> String {
        let folds = match self.scheme {
            Scheme::TestTable => String::new(),
            Scheme::LaterRows => format!(" in {}", counted(self.folds, "backtest")),
            _ if self.folds_tested < self.folds => {
                format!(" in {} of {} folds", self.folds_tested, self.folds)
            }
            _ => format!(" in {}", counted(self.folds, "fold")),
        };
        format!("Tested on {}{folds}.", counted(self.rows, "row"))
    }

    fn smaller_in_words(&self, wording: Wording) -> Option<String> {
        let figure = |smaller: &Smaller| self.performance.words().of_smaller(self, smaller);
        let (first, others) = self.smaller.split_first()?;
        let conditions = first.conditions;
        let mut text = format!("Smaller: {conditions} conditions get {}", figure(first)?);
        for smaller in others {
            text += &format!(", {} get {}", smaller.conditions, figure(smaller)?);
        }
        let cap = Remedy::new("max_conditions", Value::Unknown, "to search for one");
        Some(Message::new(text).with(cap).worded(wording) + ".")
    }
}

impl fmt::Display for Validation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut document = Document::default();
        self.tell(crate::remedy::plainly, &mut document);
        document.fmt(f)
    }
}

impl Outlook {
    /// How far the bounds reach, or why there are none.
    fn in_words(&self, wording: Wording) -> String {
        let until = clause(self.until.as_ref(), |time| format!(", until {time}"));
        let ahead = format!("{} ahead{until}", self.horizon);
        let why = self.withheld.map(|why| match why {
            Withheld::ShortPast => "the past is too short to test so far",
            Withheld::GrowingErrors => "the latest backtest erred far more than the others",
        });
        let text = match why {
            None => format!("The bounds reach {ahead}, if that time goes as earlier ones did"),
            Some(why) => format!("There is no bound for {ahead}: {why}"),
        };
        let purpose = why.map_or("to change that", |_| "to shorten it");
        let horizon = Remedy::new("horizon", Value::Unknown, purpose);
        Message::new(text).with(horizon).worded(wording) + "."
    }
}

/// A lower bound on a figure that has two decimals, such as an AUC.
pub(super) fn at_least(bound: f64) -> String {
    format!("at least {:.2}", (100.0 * bound).floor() / 100.0)
}
