//! What is asked of a log.

use weigh::evidence_math::{Interval, Probability, Risk};
use weigh::learner_schema::Dependence;
use weigh::learner_schema::compare::Tolerance;
use weigh::remedy::Message;

use crate::error::{setting, switch};

/// How to read a log, and what to ask of it. It needs a `truth`, or `scores`, `losses` or `by`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Request {
    /// The column of true values.
    pub truth: Option<String>,
    /// Each cell is already a score, of which more is better.
    pub scores: bool,
    /// Each cell is already a loss, of which less is better.
    pub losses: bool,
    /// Where scores or losses lie, if not from 0 to 1.
    pub range: Option<Interval>,
    /// How far a number may be from the truth and still be right.
    pub tolerance: Option<Tolerance>,
    /// The class whose probability the predictors give.
    pub event: Option<String>,
    /// What it costs to miss a row of a class. Other classes cost 1.
    pub costs: Vec<(String, f64)>,
    /// The predictors, if not all: columns, or in a long log the values of `by`.
    pub predictors: Vec<String>,
    /// What is not a predictor, named in the same way.
    pub ignore: Vec<String>,
    /// In a long log, the column that names each row's predictor.
    pub by: Option<String>,
    /// In a long log, the column of scores, losses or predictions.
    pub value: Option<String>,
    /// In a long log, the columns in which the rows about one item agree.
    pub item: Vec<String>,
    /// The column whose rows with one value count as one trial.
    pub group: Option<String>,
    /// Every row is a trial of its own, even if errors come in runs.
    pub independent: bool,
    /// The accuracy, or mean score, above which a predictor is endorsed.
    pub min_accuracy: Option<Probability>,
    /// Stop as soon as the question is answered.
    pub stop: bool,
    /// The log is finished, and is looked at only this once, which gives closer bounds.
    pub once: bool,
    /// δ.
    pub risk: Risk,
}

impl Request {
    /// Says which settings are missing or do not go together.
    pub fn check(&self) -> Result<(), Message> {
        let is_given = self.scores || self.losses;
        let is_of_classes = self.event.is_some() || !self.costs.is_empty();
        let clash = |text: &str| Err(Message::new(text));
        if self.truth.is_none() && !is_given && self.by.is_none() {
            return Err(Message::new("there is nothing to judge the predictors by")
                .with(setting("truth", "for the column of true values"))
                .with(switch("scores", "if each cell is a score"))
                .with(switch("losses", "if each is a loss")));
        }
        if self.by.is_some() != self.value.is_some() || !self.item.is_empty() && self.by.is_none() {
            let missing = if self.by.is_none() { "by" } else { "value" };
            let text = "a long log needs a column of predictors' names and a column of values";
            return Err(Message::new(text).with(setting(missing, "")));
        }
        if let Some((class, cost)) = self.costs.iter().find(|it| !(1e-9..=1e9).contains(&it.1)) {
            let why = format!("the cost of {class:?} is {cost}, but must be from 1e-9 to 1e9");
            return clash(&why);
        }
        if self.scores && self.losses {
            clash("cells cannot be both scores and losses")
        } else if self.once && self.stop {
            clash("a log that is looked at once cannot be stopped at its answer")
        } else if self.independent && self.group.is_some() {
            clash("rows cannot be both independent and in groups")
        } else if self.truth.is_some() && (is_given || self.range.is_some()) {
            clash("scores, losses and their range are weighed as they are, without a truth")
        } else if self.truth.is_none() && (self.tolerance.is_some() || is_of_classes) {
            let why = "a tolerance, an event or costs need true values";
            Err(Message::new(why).with(setting("truth", "")))
        } else if self.tolerance.is_some() && is_of_classes {
            clash("a tolerance is for numbers, but an event and costs are for classes")
        } else {
            Ok(())
        }
    }

    pub(super) fn dependence(&self) -> Dependence {
        match self.group {
            Some(_) => Dependence::Groups,
            None if self.independent => Dependence::Independent,
            None => Dependence::Runs,
        }
    }
}
