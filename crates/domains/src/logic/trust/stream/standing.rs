//! The rules that predict now, and how far they can be trusted.

use serde::Serialize;

use super::blanks::EmptyColumn;
use super::description::{Description, Predictor};
use super::history::{Change, Difference};
use super::limits::SUMMED_UP_ROWS;
use super::promise::Promise;
use super::state::Stream;
use super::waiting::Lateness;
use super::{past, search};
use crate::logic::{Claims, ModelForm, check};

/// What is said of a stream so far.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Standing {
    /// The predicted column.
    pub target: String,
    /// Its classes, in the order in which they came.
    pub classes: Vec<String>,
    /// The rows so far.
    pub rows: u64,
    /// Those that had a label.
    pub labelled_rows: u64,
    /// The share of those that were predicted rightly, by whichever rules led at the time.
    pub overall_accuracy: f64,
    /// What the two guesses that need no rules got on them.
    pub baselines: Baselines,
    /// What predicts now.
    pub predictor: Predictor,
    /// Its form.
    pub form: ModelForm,
    /// How a person reads it.
    pub text: String,
    /// The comparisons and slopes in it.
    pub conditions: usize,
    /// What each rule claims, counted on the latest `claim_rows` rows.
    #[serde(flatten)]
    pub claims: Claims,
    /// The labelled rows that are kept. None is from before the latest change.
    pub claim_rows: u64,
    /// How far it can be trusted.
    #[serde(flatten)]
    pub promise: Promise,
    /// Whether the classes have come one after another, so that nothing is promised.
    pub sorted_by_label: bool,
    /// Whether its rows come in runs, and no stretch has yet put a promise to the test.
    pub untried: bool,
    /// A column that the rules read has lately gone empty, so that nothing is promised.
    pub lost_column: Option<String>,
    /// The latest times that a column went empty.
    pub empty_columns: Vec<EmptyColumn>,
    /// What has become of the rows and labels that did not come together.
    pub late: Lateness,
    /// If what predicts now reads the row before, the [model](Stream::model) that does without.
    pub table_model: Option<TableModel>,
    /// The risk that a stated bound is wrong.
    pub delta: f64,
    /// The accuracy that was asked for.
    pub min_accuracy: Option<f64>,
    /// Whether it has been [shown](Stream::is_endorsed).
    pub endorsed: bool,
    /// How often the concept has changed.
    pub change_count: u64,
    /// The latest changes.
    pub changes: Vec<ChangeOfRules>,
}

/// The accuracies that rules have to beat.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Baselines {
    /// That of repeating the latest label.
    pub no_change: Option<f64>,
    /// That of always saying the commonest class of the kept rows.
    pub commonest: Option<f64>,
}

/// The rules that predict a table by themselves.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TableModel {
    /// How a person reads them.
    pub text: String,
    /// The comparisons and slopes in them.
    pub conditions: usize,
    /// How far they can be trusted.
    #[serde(flatten)]
    pub promise: Promise,
}

impl Standing {
    /// The standing for one who takes the table model away: no more is promised than holds for that.
    pub fn with_model_in_use(mut self) -> Self {
        if let Some(TableModel { promise, .. }) = &self.table_model {
            let own = &mut self.promise;
            own.reliability = own.reliability.min(promise.reliability);
            own.steady_reliability = own.steady_reliability.min(promise.steady_reliability);
        }
        self
    }
}

/// A change of concept, and how the rules differed by the time of the next, or by now.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ChangeOfRules {
    /// When, and what failed.
    #[serde(flatten)]
    pub change: Change,
    /// What became of the rules.
    #[serde(flatten)]
    pub difference: Difference,
}

impl Stream {
    /// What is said of the stream so far, once a row has had a label.
    pub fn standing(&self) -> Option<Standing> {
        let (table_model, history) = (self.model()?, self.history());
        let (description, rules) = (self.predictor().hypothesis(), self.rules());
        let (promise, guesses) = (self.promise(), history.guesses);
        let share = |right| (guesses.rows > 0).then(|| right as f64 / guesses.rows as f64);
        Some(Standing {
            target: self.target().into(),
            classes: self.classes().to_vec(),
            rows: self.rows(),
            labelled_rows: self.labelled_rows(),
            overall_accuracy: history.right as f64 / self.labelled_rows() as f64,
            baselines: Baselines {
                no_change: share(guesses.no_change),
                commonest: share(guesses.commonest),
            },
            predictor: description.kind(),
            form: rules.as_ref().map_or(ModelForm::Formula, |it| it.form()),
            text: rules.map_or_else(|| self.sentences().concat(), |rules| rules.to_string()),
            conditions: description.conditions(),
            claims: self.claims(description, promise),
            claim_rows: self.window().len() as u64,
            promise,
            sorted_by_label: self.is_sorted(),
            untried: self.is_untried(self.predictor(), 1),
            lost_column: self.lost_column().map(String::from),
            empty_columns: self.blanks.listed.iter().cloned().collect(),
            late: self.lateness(),
            table_model: description.reads_past().then(|| TableModel {
                text: table_model.to_string(),
                conditions: table_model.conditions(),
                promise: self.table_promise(),
            }),
            delta: self.settings.risk.get(),
            min_accuracy: self.settings.min_accuracy,
            endorsed: self.is_endorsed(),
            change_count: history.change_count,
            changes: self.changes(),
        })
    }

    /// What has become of the rows and labels that did not come together.
    pub fn lateness(&self) -> Lateness {
        self.waiting.lateness()
    }

    /// What is saved with the [model](Self::model), so that it can be [checked](check) later.
    pub fn model_promise(&self) -> check::Promise {
        let promise = check::Promise::of_accuracy(self.table_promise().reliability);
        let Some(model) = self.model() else {
            return promise;
        };
        let (table, _) = past::table(self.window(), SUMMED_UP_ROWS, model.fields().len(), &[]);
        promise.about(&model, &table)
    }

    /// A rule gives up as much for the stream's unsteadiness as the whole description does.
    fn claims(&self, description: &Description, promise: Promise) -> Claims {
        let (window, risk) = (self.window(), self.settings.risk);
        let frozen = description.frozen(window);
        let formula = frozen.rules().filter(|it| it.model.rule_list().is_some());
        let counted = formula.and_then(|rules| search::claims(rules, window, risk));
        let mut claims = counted.unwrap_or_default();
        let given_up = match self.is_sorted() {
            true => 1.0,
            false => promise.steady_reliability - promise.reliability,
        };
        for claim in claims.rules.iter_mut().chain(&mut claims.otherwise) {
            claim.reliability = (claim.reliability - given_up).max(0.0);
        }
        claims
    }

    fn changes(&self) -> Vec<ChangeOfRules> {
        let (changes, now) = (&self.history().changes, self.sentences());
        let afters = changes
            .iter()
            .skip(1)
            .map(|next| &next.before)
            .chain([&now]);
        let change = |(change, after): (&Change, &Vec<String>)| ChangeOfRules {
            difference: Difference::between(&change.before, after),
            change: change.clone(),
        };
        changes.iter().zip(afters).map(change).collect()
    }
}
