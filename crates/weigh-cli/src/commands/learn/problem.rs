//! The table, its labels and the search's settings, as `learn`, `demo` and `suspects` take them.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use weigh::logic::learn::{ClassWeights, Form, Settings};
use weigh::logic::{self, Hints, Model, Observation, Scale};
use weigh_io::saved::ModelFile;
use weigh_io::{LoadedDataset, Options, Source, Task};

use crate::failure::{Failure, in_file};
use crate::figures::counted;
use crate::terminal::Progress;
use crate::{input, parse};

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

    /// Columns to use although they look like keys or identifiers
    #[arg(long, value_name = "COLS", value_delimiter = ',')]
    keep: Vec<String>,

    /// The column that names each row's person or thing; its rows are held out together [default: found]
    #[arg(long, value_name = "COL")]
    group: Option<String>,

    /// The column that says when each row happened; rules are tested on later rows [default: found]
    #[arg(long, value_name = "COL")]
    time: Option<String>,

    /// How far ahead a bound in time reaches, such as 90d, 6mo, 2y, or 12 of the table's steps [default: a third of its span]
    #[arg(long, value_name = "LENGTH")]
    horizon: Option<weigh::logic::Horizon>,

    /// Take the rows to be unrelated, and look for no keys, copies or runs
    #[arg(long, conflicts_with_all = ["group", "time", "horizon"])]
    independent: bool,

    /// A column that says how much each row counts in the fit; 0 leaves a row out
    #[arg(long, value_name = "COL")]
    weights: Option<String>,

    /// The column, such as years or miles, for each unit of which the target is so much
    #[arg(long, value_name = "COL")]
    exposure: Option<String>,

    /// The column that says for how long a row was watched; the target says whether the event came then
    #[arg(long, value_name = "COL", conflicts_with = "exposure")]
    duration: Option<String>,

    /// The column that says how many cases a row stands for, as in a pivot table
    #[arg(long, value_name = "COL")]
    counts: Option<String>,

    /// How much each class counts in the fit: `balanced`, or a list such as fraud=10,ok=1
    #[arg(long, value_name = "WEIGHTS", value_parser = parse_class_weights)]
    class_weights: Option<ClassWeights>,

    /// The cost of missing a row of a class, such as bad=10; the others cost 1. Moves the cut-off
    #[arg(long, value_name = "COSTS", value_delimiter = ',', value_parser = parse_cost)]
    costs: Vec<(String, f64)>,

    /// Columns with which the chance of the event, or the amount, never falls
    #[arg(long, value_name = "COLS", value_delimiter = ',')]
    rising: Vec<String>,

    /// Columns with which the chance of the event, or the amount, never rises
    #[arg(long, value_name = "COLS", value_delimiter = ',')]
    falling: Vec<String>,

    /// The class that rules, points, --rising and --falling speak of [default: the rarer of two], or that ends a --duration [default: 1, true or yes]
    #[arg(long, value_name = "CLASS")]
    event: Option<String>,

    /// Keep the lines, bins and conditions of a saved model or a text of rules, and fit their points
    #[arg(long, value_name = "RULES")]
    from: Option<PathBuf>,

    /// Columns that the scorecard must have. Their bins are searched for, also with --from
    #[arg(long, value_name = "COLS", value_delimiter = ',')]
    require: Vec<String>,

    /// Give a scorecard whose lines each read one column
    #[arg(long)]
    additive: bool,

    /// Give a scorecard on which SCORE is ODDS to 1 against the event, and DOUBLE more points double those
    #[arg(long, value_name = "SCORE,ODDS,DOUBLE")]
    scale: Option<Scale>,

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

/// `fraud=10`, where the number is above 0.
fn class_and_number(text: &str) -> Option<(String, f64)> {
    parse::class_and_number(text).filter(|(_, number)| number.is_finite() && *number > 0.0)
}

fn parse_cost(text: &str) -> Result<(String, f64), &'static str> {
    class_and_number(text).ok_or("give a class with a cost above 0, such as bad=10")
}

fn parse_class_weights(text: &str) -> Result<ClassWeights, &'static str> {
    if text == "balanced" {
        return Ok(ClassWeights::Balanced);
    }
    let pairs: Option<_> = text.split(',').map(class_and_number).collect();
    (pairs.map(ClassWeights::ByName))
        .ok_or("give `balanced`, or classes with weights above 0, such as fraud=10,ok=1")
}

fn lines_of(path: &Path) -> Result<Model, Failure> {
    let why = "this is a load profile, which has no lines to fit";
    match ModelFile::open(path)? {
        ModelFile::Table(saved) => Ok(saved.model),
        ModelFile::Profiles(_) => Err(Failure::data(why).at(path.display())),
    }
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
    pub fn read(&self, by: Option<String>) -> Result<Problem, Failure> {
        let settings = Settings {
            class_weights: self.class_weights.clone().unwrap_or_default(),
            costs: self.costs.clone(),
            rising: self.rising.clone(),
            falling: self.falling.clone(),
            event: self.event.clone().filter(|_| self.duration.is_none()),
            additive: self.additive,
            scale: self.scale,
            from: self.from.as_deref().map(lines_of).transpose()?,
            require: self.require.clone(),
            ..self.search.settings()
        };
        let task = Task {
            target: self.target.clone(),
            weights: self.weights.clone(),
            hints: Hints {
                group: self.group.clone(),
                time: self.time.clone(),
                horizon: self.horizon,
                independent: self.independent,
                keep: self.keep.clone(),
                ignore: self.ignore.clone(),
                by,
                observation: Observation {
                    exposure: self.exposure.clone(),
                    duration: self.duration.clone(),
                    event: self.event.clone(),
                    counts: self.counts.clone(),
                },
            },
        };
        let source = Source::path(&self.table);
        Problem::read(&source, self.input.options(), task, settings)
    }
}

/// A table that has been read, and how to learn from it.
pub struct Problem {
    pub read: LoadedDataset,
    pub options: Options,
    pub task: Task,
    pub settings: Settings,
}

impl Problem {
    pub fn read(
        source: &Source,
        options: Options,
        task: Task,
        settings: Settings,
    ) -> Result<Self, Failure> {
        let _progress = Progress::new("Reading the table, and finding how its rows are related");
        Ok(Self {
            read: weigh_io::read_dataset(source, &options, &task)?,
            options,
            task,
            settings,
        })
    }

    /// Learns, and hands the fit to `then`. The progress of both is shown until it returns.
    pub fn learn<T>(
        &self,
        then: impl FnOnce(logic::Fit<'_>) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let bar = Progress::new("Searching");
        let watcher = |progress| {
            match progress {
                logic::Progress::Searching { conditions } => {
                    let size = counted(conditions, "condition");
                    bar.message(format_args!("Searching, at {size}"));
                }
                logic::Progress::Refitting { done, total } => {
                    bar.message("Holding rows out");
                    bar.set(done as u64, total as u64);
                }
            }
            ControlFlow::Continue(())
        };
        let fit = logic::learn_watched(&self.read.dataset, &self.settings, &watcher);
        then(fit.map_err(in_file(&self.read.summary.file))?)
    }
}
