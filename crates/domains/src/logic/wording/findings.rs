//! What is said of a fit, in the words of the person who must act on it.

use std::fmt;

use crate::figures::{confidence, count, counted, number, percent, percent_down};
use crate::logic::learn::search::Crowded;

use crate::logic::trust::Findings;

use crate::logic::trust::Scheme;

use crate::logic::trust::{Claim, Claims};
use crate::logic::trust::{Performance, Smaller, Validation};
use crate::logic::trust::{Suspect, Suspects};
use crate::logic::{Model, Subject, Word};
use crate::remedy::{Message, Remedy, Value, Wording};
use crate::wording::{Account, Table, bold, dim, plain, warn};

/// The columns that a scorecard's text may take, so that it fits 100 when it is indented.
const CARD_WIDTH: usize = 98;
/// The same for a formula, which has figures beside it.
const FORMULA_WIDTH: usize = 66;

impl Findings {
    /// Adds the `model` that they are about, and all that is said of it, to an `account`.
    pub fn tell(&self, model: &Model, wording: Wording, account: &mut Account) {
        if let Some(warning) = self.warning() {
            account.line(warn(warning));
        }
        for note in self.notes() {
            account.line(dim(format_args!("{}.", note.worded(wording))));
        }
        account.gap();
        if model.rules() == 0 {
            account.line(bold("No rule found."));
        }
        account.table(self.claims.table(model));
        account.gap();
        if model.rules() == 0 {
            account.line(self.saving());
        }
        if let Some(directions) = &self.directions {
            account.line(dim(directions));
        }
        if self.claims.otherwise.is_some() {
            account.line(dim(Claims::meaning(self.delta)));
        }
        if let Some(validation) = &self.validation {
            account.gap();
            let is_other =
                (validation.classes()).is_some_and(|it| it.accuracy != it.baseline_accuracy);
            if model.rules() == 0 && is_other && validation.scheme != Scheme::TestTable {
                account.line(dim(
                    "The figures are of fits on fewer rows, some of which guessed otherwise.",
                ));
            }
            validation.tell(wording, account);
        }
    }

    /// What comes before all else: that the rules are no better than none.
    pub fn warning(&self) -> Option<String> {
        let tested = self
            .validation
            .as_ref()
            .filter(|tested| self.conditions > 0 && !tested.is_useful())?;
        Some(tested.performance.words().warning(tested))
    }

    /// The columns that the search left out in whole or in part, and how the rows are related.
    pub fn notes(&self) -> Vec<Message> {
        let left_out = self.left_out.iter();
        let note = |(column, why): &(String, String)| {
            Message::new(format_args!("Left out {}: {why}", Word(column)))
        };
        let crowded = self.crowded.iter().map(|Crowded { column, named }| {
            let (column, named) = (Word(column), count(*named));
            Message::new(format_args!(
                "Rules name only the {named} commonest categories of {column}, and the others count as one"
            ))
        });
        let columns = left_out.map(note).chain(crowded);
        columns.chain(self.units.messages()).collect()
    }

    /// What the rules save against no rule or, if there are none, how near one came.
    pub fn saving(&self) -> String {
        let bits = |bits: f64| {
            number(if bits.abs() < 10.0 {
                (bits * 10.0).round() / 10.0
            } else {
                bits.round()
            })
        };
        match (self.conditions, &self.nearest) {
            (0, Some(nearest)) => format!(
                "The nearest candidate, {}, fell {} bits short of paying for its own description.",
                nearest.text,
                bits(nearest.bits_short)
            ),
            (0, None) if self.effects.is_some() => {
                "No column says enough about the amounts to pay for a rule.".into()
            }
            (0, None) => {
                "No column says anything about the labels within the conditions allowed.".into()
            }
            _ => format!(
                "With {}, the labels take {} bits less than the {} of no rule.",
                counted(self.conditions, "condition"),
                bits(self.bits_saved),
                bits(self.no_rule_bits)
            ),
        }
    }
}

impl Claims {
    /// The lines of `model`, each rule beside its record.
    pub fn table(&self, model: &Model) -> Table {
        let (mut table, mut width) = (Table::new().left(""), CARD_WIDTH);
        if self.otherwise.is_some() {
            table = table
                .right("rows")
                .right("rate")
                .right("at least")
                .right("lift");
            width = FORMULA_WIDTH;
        }
        for line in model.lines_within(width) {
            let claim = line.subject.and_then(|subject| match subject {
                Subject::Rule(index) => self.rules.get(index),
                Subject::Otherwise => self.otherwise.as_ref(),
            });
            let text = if line.is_heading {
                bold(line.text)
            } else {
                plain(line.text)
            };
            let figures = claim
                .filter(|_| self.otherwise.is_some())
                .into_iter()
                .flat_map(Claim::figures);
            table.row([text].into_iter().chain(figures.map(plain)));
        }
        table
    }

    /// What the figures beside a rule mean, at the risk `delta`.
    pub fn meaning(delta: f64) -> String {
        format!(
            "The rate is how often a rule's rows have its class. At least is for new rows, with {} confidence.",
            confidence(delta)
        )
    }
}

impl Claim {
    /// Its rows, the share of them that have its class, its bound and its lift.
    pub fn figures(&self) -> [String; 4] {
        let lift = self.lift.map_or("-".into(), |lift| format!("{lift:.1}"));
        [
            count(self.rows),
            share(self.rate),
            percent_down(self.reliability),
            lift,
        ]
    }
}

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
    /// That it does not.
    fn warning(&self, tested: &Validation) -> String;
    /// The sentence that leads.
    fn verdict(&self, tested: &Validation) -> String;
    /// The sentences that follow it.
    fn details(&self, tested: &Validation) -> Vec<String>;
    /// The leading figure and its bound, as a clause.
    fn in_brief(&self, tested: &Validation) -> String;
    /// The leading figure of a smaller model.
    fn of_smaller(&self, tested: &Validation, smaller: &Smaller) -> Option<String>;
    /// The tables that follow the sentences.
    fn tables(&self, tested: &Validation) -> Vec<Table>;
}

impl Performance {
    fn words(&self) -> &dyn PerformanceWords {
        match self {
            Self::Classes(classes) => &**classes,
            Self::Amounts(amounts) => amounts,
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

    /// The sentences that follow the verdict.
    pub fn details(&self, wording: Wording) -> Vec<String> {
        let mut lines = self.performance.words().details(self);
        lines.extend(self.known_keys.as_ref().map(|known| {
            let figure = known.performance.words().in_brief(known);
            format!("That is for new keys. For those that the table has, {figure}.")
        }));
        if self.scheme == Scheme::LaterRows {
            lines.push(
                "The bounds are for a next stretch that follows as the past ones did.".into(),
            );
        }
        lines.extend(self.smaller_in_words(wording));
        lines
    }

    /// The tables that follow the sentences.
    pub fn tables(&self) -> Vec<Table> {
        self.performance.words().tables(self)
    }

    fn tell(&self, wording: Wording, account: &mut Account) {
        account.line(bold(self.verdict()));
        self.details(wording)
            .into_iter()
            .for_each(|line| account.line(line));
        for table in self.tables() {
            account.gap();
            account.table(table);
        }
    }

    /// Which rows were tested.
    pub(super) fn tested_in_words(&self) -> String {
        let folds = match self.scheme {
            Scheme::TestTable => String::new(),
            Scheme::LaterRows => format!(" in {} of time", counted(self.folds, "step")),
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
        let mut text = format!(
            "Smaller: {} conditions get {}",
            first.conditions,
            figure(first)?
        );
        for smaller in others {
            text += &format!(", {} get {}", smaller.conditions, figure(smaller)?);
        }
        let cap = Remedy::new("max_conditions", Value::Unknown, "to choose");
        Some(Message::new(text).with(cap).worded(wording) + ".")
    }
}

impl fmt::Display for Validation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut account = Account::default();
        self.tell(crate::remedy::plainly, &mut account);
        account.fmt(f)
    }
}

/// A share of rows, of which there may be none.
pub(super) fn share(share: Option<f64>) -> String {
    share.map_or("-".into(), percent)
}

impl Suspect {
    /// Its label and the likely one, as a person reads them.
    pub fn words(&self, model: &Model) -> [String; 2] {
        let class = |class: usize| Word(&model.classes()[class]).to_string();
        self.amount.map_or_else(
            || [self.label, self.likely].map(class),
            |amount| amount.words(),
        )
    }
}

impl Suspects {
    /// How many labels are in doubt, and where the rules are too weak to say.
    pub fn verdict(&self, model: &Model) -> Vec<String> {
        if model.classes().is_empty() {
            return self.verdict_on_amounts();
        }
        if self.too_weak_for.len() == model.classes().len() {
            return vec!["The rules are too weak to doubt any label.".into()];
        }
        let rows = counted(self.rows.len(), "row");
        let mut lines = vec![match self.doubted().count() {
            0 => format!("No label in {rows} is in doubt."),
            doubted => format!(
                "The rules speak against the label in {} of {rows}.",
                count(doubted)
            ),
        }];
        let weak: Vec<String> = self
            .too_weak_for
            .iter()
            .map(|it| Word(it).to_string())
            .collect();
        lines.extend((!weak.is_empty()).then(|| {
            format!(
                "They are too weak to doubt a label of {}, which they seldom recognise.",
                weak.join(", ")
            )
        }));
        lines
    }
}

impl Suspect {
    /// The numbers of the rules that speak against a row's label.
    pub fn reasons(&self) -> String {
        if self.rules.is_empty() && self.likely != self.label {
            return "the default".into();
        }
        let numbers: Vec<_> = self
            .rules
            .iter()
            .map(|index| (index + 1).to_string())
            .collect();
        numbers.join(", ")
    }
}
