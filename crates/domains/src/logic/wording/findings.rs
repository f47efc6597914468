//! What is said of a fit, in the words of the person who must act on it.

use std::fmt;

use crate::figures::{confidence, count, counted, number, percent, percent_down, percent_up};
use crate::logic::learn::search::Crowded;
use crate::logic::trust::AmountFigures;
use crate::logic::trust::Findings;
use crate::logic::trust::Ranking;
use crate::logic::trust::Scheme;
use crate::logic::trust::{Band, Measure};
use crate::logic::trust::{Claim, Claims};
use crate::logic::trust::{Smaller, Validation};
use crate::logic::trust::{Suspect, Suspects};
use crate::logic::{Model, Subject, Word};
use crate::remedy::{Message, Remedy, Value, Wording};
use crate::wording::{Account, Table, bold, dim, plain, warn};

/// The columns that a scorecard's text may take, so that it fits 100 when it is indented.
const CARD_WIDTH: usize = 98;
/// The same for a formula, which has figures beside it.
const FORMULA_WIDTH: usize = 66;
/// Accuracy hides how a class fares that has less than this share of the rows.
const RARE_SHARE: f64 = 0.25;
/// Unless the class is found this often.
const GOOD_RECALL: f64 = 0.8;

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
                validation.amounts.is_none() && validation.accuracy != validation.baseline_accuracy;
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
        if let Some(near) = &tested.amounts {
            return Some(near.warning(tested));
        }
        Some(format!(
            "These rules do no better than always guessing {}: {} right on {}, against {}.",
            Word(&tested.baseline_class),
            percent(tested.accuracy),
            tested.scheme,
            percent(tested.baseline_accuracy)
        ))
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

impl Validation {
    /// Whether the model beats always guessing, or at least puts rows in a useful order.
    pub fn is_useful(&self) -> bool {
        if let Some(near) = &self.amounts {
            return near.r2 > 0.0 || near.mean_error < near.baseline_error;
        }
        self.accuracy > self.baseline_accuracy
            || (self.cost.as_ref()).is_some_and(|cost| cost.mean < cost.baseline)
            || self.ranking.is_some_and(|it| it.reliability > 0.5)
    }

    /// The sentence that leads: the AUC where accuracy would mislead, and else the accuracy.
    pub fn verdict(&self) -> String {
        if let Some(near) = &self.amounts {
            return near.verdict(self);
        }
        self.ranking_in_words()
            .filter(|_| self.accuracy_misleads())
            .unwrap_or_else(|| self.accuracy_in_words())
    }

    /// The sentences that follow the verdict.
    pub fn details(&self, wording: Wording) -> Vec<String> {
        let mut lines = Vec::new();
        if let Some(near) = &self.amounts {
            lines.extend(near.details(self, &self.tested_in_words()));
        } else if self.accuracy_misleads() {
            lines.push(self.accuracy_in_words());
        } else if !self.bands.is_empty() {
            lines.extend(self.ranking_in_words());
        }
        lines.extend(self.amounts.is_none().then(|| self.comparison()));
        lines.extend(self.cost.as_ref().map(|cost| {
            let (mean, class, baseline) = (cost.mean, Word(&cost.baseline_class), cost.baseline);
            format!(
                "The mistakes cost {mean:.3} a row. Always guessing {class} costs {baseline:.3}."
            )
        }));
        lines.extend(self.known_keys.map(|known| {
            if let Some(near) = known.amounts {
                return format!("That is for new keys. For those that the table has, the mean error is {}: at most {}.", number(near.mean_error), number(near.most_mean_error));
            }
            format!(
                "That is for new keys. For those that the table has, {} right: at least {}.",
                percent(known.accuracy),
                percent_down(known.reliability)
            )
        }));
        if self.scheme == Scheme::LaterRows {
            lines.push(
                "The bounds are for a next stretch that follows as the past ones did.".into(),
            );
        }
        lines.extend(self.smaller_in_words(wording));
        lines
    }

    /// The bands of a scorecard, if it has some.
    pub fn band_table(&self) -> Option<Table> {
        let measure = self.banded_by.as_ref()?;
        let (of, rate) = match measure {
            Measure::Points(class) => ("points", Word(class).to_string()),
            Measure::Probability => ("probability", "right".into()),
        };
        let sure = format!("with {} confidence", confidence(self.delta));
        let mut table = Table::new().left(of).right("rows").right(rate).right(sure);
        for band in &self.bands {
            let range = format!(
                "{} to {:>5}",
                percent_down((1000.0 * band.low).floor() / 1000.0),
                percent_up(band.high)
            );
            table.row([
                band.label(measure),
                count(band.rows),
                percent(band.rate),
                range,
            ]);
        }
        Some(table)
    }

    /// The recall and the precision of each class.
    pub fn class_table(&self) -> Table {
        let mut table = Table::new().left("class").right("rows").right("recall");
        table = table.right("at least").right("precision");
        for class in &self.classes {
            let (name, least) = (
                Word(&class.class).to_string(),
                percent_down(class.reliability),
            );
            table.row([
                name,
                count(class.rows),
                share(class.recall),
                least,
                share(class.precision),
            ]);
        }
        table
    }

    fn tell(&self, wording: Wording, account: &mut Account) {
        account.line(bold(self.verdict()));
        self.details(wording)
            .into_iter()
            .for_each(|line| account.line(line));
        for table in self
            .band_table()
            .into_iter()
            .chain(self.amounts.is_none().then(|| self.class_table()))
        {
            account.gap();
            account.table(table);
        }
    }

    fn accuracy_misleads(&self) -> bool {
        let is_missed = |recall: Option<f64>| recall.is_some_and(|recall| recall < GOOD_RECALL);
        let hides_a_class = 1.0 - self.baseline_accuracy < RARE_SHARE
            && self.classes.iter().any(|class| is_missed(class.recall));
        self.ranking
            .is_some_and(|ranking| ranking.reliability > 0.5)
            && (hides_a_class || self.reliability <= self.baseline_accuracy)
    }

    fn accuracy_in_words(&self) -> String {
        format!(
            "On {}, {} right: at least {} with {} confidence.",
            self.scheme,
            percent(self.accuracy),
            percent_down(self.reliability),
            confidence(self.delta)
        )
    }

    fn ranking_in_words(&self) -> Option<String> {
        let (auc, least) = self.ranking?.figures();
        Some(format!(
            "AUC on {}: {auc}, and at least {least} with {} confidence. Chance gives 0.50.",
            self.scheme,
            confidence(self.delta)
        ))
    }

    /// Which rows were tested.
    fn tested_in_words(&self) -> String {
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

    /// The baseline, and which rows were tested.
    fn comparison(&self) -> String {
        let weighted = self.weighted_accuracy.map(percent);
        format!(
            "Always guessing {} gets {}. {}{}",
            Word(&self.baseline_class),
            percent(self.baseline_accuracy),
            self.tested_in_words(),
            weighted
                .map(|share| format!(" By weight, the rules get {share} right."))
                .unwrap_or_default()
        )
    }

    fn smaller_in_words(&self, wording: Wording) -> Option<String> {
        let figure = |smaller: &Smaller| match smaller.auc.filter(|_| self.accuracy_misleads()) {
            Some(area) => format!("AUC {}", auc(area)),
            None => smaller.r2.map_or_else(
                || percent(smaller.accuracy),
                |r2| format!("R² {}", AmountFigures::share_explained(r2)),
            ),
        };
        let (first, others) = self.smaller.split_first()?;
        let mut text = format!(
            "Smaller: {} conditions get {}",
            first.conditions,
            figure(first)
        );
        for smaller in others {
            text += &format!(", {} get {}", smaller.conditions, figure(smaller));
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

impl Band {
    /// The totals that it holds, such as `10 to under 20`.
    pub fn label(&self, measure: &Measure) -> String {
        let edge = |edge: f64| match measure {
            Measure::Points(_) => number(edge),
            Measure::Probability => format!("{:.0}%", 100.0 * edge),
        };
        match (self.from.map(edge), self.below.map(edge)) {
            (Some(from), Some(below)) => format!("{from} to under {below}"),
            (Some(from), None) => format!("{from} and more"),
            (None, below) => format!("under {}", below.unwrap_or_default()),
        }
    }
}

/// A share of rows, of which there may be none.
fn share(share: Option<f64>) -> String {
    share.map_or("-".into(), percent)
}

/// Only a perfect order shows as 1.00.
fn auc(area: f64) -> String {
    if area < 0.995 {
        format!("{area:.2}")
    } else {
        format!("{:.3}", (area * 1000.0).floor() / 1000.0)
    }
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
        if model.amounts().is_some() {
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

impl Ranking {
    /// The area and its bound, as they are printed.
    pub fn figures(self) -> (String, String) {
        (
            auc(self.auc),
            format!("{:.2}", (100.0 * self.reliability).floor() / 100.0),
        )
    }
}
