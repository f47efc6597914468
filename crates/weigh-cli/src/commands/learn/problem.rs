//! The table, its labels and the search's settings, as `learn`, `demo` and `suspects` take them.

use std::ops::ControlFlow;
use std::path::PathBuf;

use weigh::logic::learn::{self, ClassWeights, Form, Labels, Learned, Settings};
use weigh::logic::{Refit, Table, Values};
use weigh::remedy::Message;
use weigh_io::{Labelled, Options, Places, Source, Summary, label_key};

use crate::failure::Failure;
use crate::figures::counted;
use crate::input;
use crate::terminal::Progress;

/// What to learn from.
#[derive(clap::Args)]
pub struct Data {
    /// The table, or - for standard input
    pub table: PathBuf,

    /// The column that holds the labels
    #[arg(long, short, value_name = "COL")]
    target: String,

    /// Columns to leave out, separated by commas
    #[arg(long, value_name = "COLS", value_delimiter = ',')]
    ignore: Vec<String>,

    /// Columns to use although they look like identifiers
    #[arg(long, value_name = "COLS", value_delimiter = ',')]
    keep: Vec<String>,

    /// A column that says how much each row counts in the fit; 0 leaves a row out
    #[arg(long, value_name = "COL")]
    weights: Option<String>,

    /// How much each class counts in the fit: `balanced`, or a list such as fraud=10,ok=1
    #[arg(long, value_name = "WEIGHTS", value_parser = parse_class_weights)]
    class_weights: Option<ClassWeights>,

    #[command(flatten)]
    search: Search,

    #[command(flatten)]
    input: input::Flags,
}

/// What to look for.
#[derive(clap::Args)]
pub struct Search {
    /// The form of the description
    #[arg(long, value_enum, default_value = "auto")]
    form: FormName,

    /// Give the best description that has at most this many conditions
    #[arg(long, value_name = "N")]
    max_conditions: Option<usize>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FormName {
    /// A formula or a scorecard, whichever is shorter together with the labels
    Auto,
    /// Rules in order, such as `a AND b OR c`
    Formula,
    /// Points that add up
    Scorecard,
    /// Segen's method as published
    Segen,
}

fn parse_class_weights(text: &str) -> Result<ClassWeights, &'static str> {
    if text == "balanced" {
        return Ok(ClassWeights::Balanced);
    }
    let pair = |pair: &str| {
        let (class, weight) = pair.rsplit_once('=')?;
        let weight = weight
            .trim()
            .parse()
            .ok()
            .filter(|weight: &f64| weight.is_finite() && *weight > 0.0)?;
        Some((class.trim().to_owned(), weight))
    };
    let pairs: Option<_> = text.split(',').map(pair).collect();
    pairs
        .map(ClassWeights::ByName)
        .ok_or("give `balanced`, or classes with weights above 0, such as fraud=10,ok=1")
}

impl Search {
    pub fn settings(&self) -> Settings {
        let form = match self.form {
            FormName::Auto => Form::Auto,
            FormName::Formula => Form::Formula,
            FormName::Scorecard => Form::Scorecard,
            FormName::Segen => Form::Segen,
        };
        Settings {
            form,
            max_conditions: self.max_conditions,
            ..Settings::default()
        }
    }
}

impl Data {
    pub fn read(&self) -> Result<Problem, Failure> {
        let mut options = self.input.options();
        options.numeric.extend(self.weights.clone());
        let settings = Settings {
            class_weights: self.class_weights.clone().unwrap_or_default(),
            keep: self.keep.clone(),
            ..self.search.settings()
        };
        let read = weigh_io::read_labelled(
            &Source::path(&self.table),
            &options,
            &self.target,
            &self.ignore,
        )?;
        let problem = Problem::new(read, options, settings)?;
        match &self.weights {
            Some(column) => problem.weighted_by(column),
            None => Ok(problem),
        }
    }
}

/// A table that has been read, and how to learn from it.
pub struct Problem {
    pub table: Table,
    pub labels: Labels,
    pub settings: Settings,
    pub options: Options,
    pub summary: Summary,
    pub places: Places,
}

impl Problem {
    pub fn new(read: Labelled, options: Options, settings: Settings) -> Result<Self, Failure> {
        let Labelled {
            table,
            target,
            labels,
            summary,
            places,
        } = read;
        let labels =
            Labels::new(target, labels).map_err(|error| Failure::from(error).at(&summary.file))?;
        Ok(Self {
            table,
            labels,
            settings,
            options,
            summary,
            places,
        })
    }

    /// Takes a column out of the table, to be the weights of its rows.
    fn weighted_by(mut self, name: &str) -> Result<Self, Failure> {
        let refuse = |why: &str| Failure::data(format!("column {name:?}: {why}"));
        let (file, rows) = (&self.summary.file, self.table.rows());
        let mut columns = self.table.into_columns();
        let named =
            |same: &dyn Fn(&str) -> bool| columns.iter().position(|column| same(&column.name));
        let place = named(&|other| other == name)
            .or_else(|| named(&|other| label_key(other) == label_key(name)));
        let Some(Values::Numeric(weights)) = place.map(|place| columns.remove(place).values) else {
            return Err(refuse(
                "--weights needs a column of numbers that is neither the target nor ignored",
            )
            .at(file));
        };
        if let Some(row) = weights
            .iter()
            .position(|weight| weight.is_nan() || *weight < 0.0)
        {
            return Err(refuse("a weight must be a number, 0 or more")
                .at(format!("{file}, {}", self.places.of(row))));
        }
        self.table = Table::new(rows, columns)?;
        self.labels = self
            .labels
            .weighted(weights)
            .map_err(|error| Failure::from(error).at(file))?;
        self.summary.notes.push(Message::new(format!(
            "column {name:?} weighs the rows in the fit; counts and bounds take each row once"
        )));
        Ok(self)
    }

    pub fn learn(&self) -> Result<Learned, Failure> {
        let progress = Progress::new("Searching");
        let learned = learn::learn(&self.table, &self.labels, &self.settings, &mut |step| {
            progress.message(format!(
                "Searching, at {}",
                counted(step.conditions, "condition")
            ));
            ControlFlow::Continue(())
        });
        learned.map_err(|error| self.failure(error))
    }

    /// An error about the table, with the file's name.
    pub fn failure(&self, error: impl std::error::Error + 'static) -> Failure {
        Failure::from(error).at(&self.summary.file)
    }
}

/// An observer of refits that shows a bar until it is dropped.
pub fn refit_bar(doing: &str) -> impl FnMut(Refit) -> ControlFlow<()> {
    let progress = Progress::new(doing);
    move |refit| {
        progress.set(refit.done as u64, refit.total as u64);
        ControlFlow::Continue(())
    }
}
