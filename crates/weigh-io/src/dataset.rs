//! A file as a [`Dataset`].

use std::path::Path;

use weigh::logic::learn::{Labels, LearnError, are_amounts};
use weigh::logic::{Categories, Dataset, Hints, Kind, Model, ObservationError, Target, Values};
use weigh::remedy::Message;

use crate::cell::spellings::respelt;
use crate::error::{listing, of_column, quoted, setting};
use crate::table::read_labelled_for;
use crate::{Error, Labelled, Options, Places, Reader, Result, Role, Source, Summary};

/// What the columns of a table are for. Their names are matched as a person would match them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Task {
    /// The column to be predicted.
    pub target: String,
    /// A column that says how much each row counts in the fit.
    pub weights: Option<String>,
    /// The columns to ignore or keep, and how the rows are related.
    pub hints: Hints,
}

/// A dataset, and how it was read.
#[derive(Clone, Debug)]
pub struct LoadedDataset {
    /// The rows, ready to learn from.
    pub dataset: Dataset,
    /// How the file was read.
    pub summary: Summary,
    /// Where each row is in the file.
    pub places: Places,
}

/// The table in a file, with the column `target` as what is to be predicted. All else is guessed.
pub fn dataset(path: impl AsRef<Path>, target: &str) -> Result<Dataset> {
    let task = Task {
        target: target.into(),
        ..Task::default()
    };
    Ok(read_dataset(&Source::path(path.as_ref()), &Options::default(), &task)?.dataset)
}

/// As [`dataset`], with `options` for the file and a `task` for its columns.
pub fn read_dataset(source: &Source, options: &Options, task: &Task) -> Result<LoadedDataset> {
    let (hints, mut options) = (&task.hints, task.declaring(options));
    if hints.observation.exposure.is_some() {
        options.numeric.push(task.target.clone());
    }
    // An ignored key still says which rows belong together, and an ignored column which segment.
    let mut unread = hints.ignore.clone();
    unread.retain(|name| !hints.may_make_units(name) && hints.by.as_ref() != Some(name));
    let read = read_labelled_for(source, &options, task.labels(), &unread, &[])?;
    assemble(read, task.clone())
}

impl Task {
    /// The target, and whether it says if an event came.
    fn labels(&self) -> (&str, bool) {
        (&self.target, self.hints.observation.duration.is_some())
    }

    /// The `options`, with the kinds that the task implies for its columns.
    fn declaring(&self, options: &Options) -> Options {
        let mut options = options.clone();
        let numeric = self.weights.iter().chain(self.hints.observation.columns());
        options.numeric.extend(numeric.cloned());
        if self.hints.observation.duration.is_some() {
            options.categorical.push(self.target.clone());
        }
        options
    }
}

/// Reads rows that were held out of the learning of `model`, which was done for this `task`.
///
/// The columns that the model uses are read as it knows them, and its classes as it spells them.
pub fn read_test(
    source: &Source,
    options: &Options,
    task: &Task,
    model: &Model,
) -> Result<LoadedDataset> {
    // The held-out table need not have every column that the options and the task name.
    let (mut options, mut task, (first, again)) = (options.clone(), task.clone(), source.twice()?);
    let declared = [
        &mut options.numeric,
        &mut options.categorical,
        &mut options.text,
    ];
    let mut declared = declared.map(std::mem::take);
    let names = Reader::open(&first, &options)?.schema.names;
    let (hints, is_there) = (&mut task.hints, |name: &String| names.find(name).is_ok());
    for name in [&mut hints.group, &mut hints.time, &mut task.weights] {
        name.take_if(|name| !is_there(name));
    }
    for list in (declared.iter_mut()).chain([&mut hints.keep, &mut hints.ignore]) {
        list.retain(is_there);
    }
    [options.numeric, options.categorical, options.text] = declared;
    options.numeric.retain(|name| *name != task.target);
    match model.output() {
        Target::Amounts(_) => options.numeric.push(task.target.clone()),
        _ => options.categorical.push(task.target.clone()),
    }
    let (options, fields) = (task.declaring(&options), model.used_fields());
    let mut read = read_labelled_for(&again, &options, task.labels(), &[], &fields)?;
    let Categories { levels, codes } = &read.labels;
    let class = |level| respelt(model.classes(), level, options.keep_case).unwrap_or(level);
    let levels: Vec<&str> = levels.iter().map(|level| class(level)).collect();
    read.labels = Categories::from_texts(codes.iter().map(|&code| levels.get(code as usize)));
    assemble(read, task)
}

/// The note on a `target` whose whole numbers might have been either classes or amounts.
fn taken_as(target: &str, are_amounts: bool) -> Message {
    let taken = match are_amounts {
        true => "amounts, since they do not look like codes",
        false => "classes, since neighbouring numbers have unlike rows",
    };
    let note = format!("the numbers of {} are taken as {taken}", quoted(target));
    Message::new(note).with(match are_amounts {
        true => listing("categorical", target, "if they name classes"),
        false => listing("numeric", target, "if they are amounts"),
    })
}

/// The dataset of a table that was `read` for a `task`.
fn assemble(read: Labelled, task: Task) -> Result<LoadedDataset> {
    let (mut table, mut summary, places) = (read.table, read.summary, read.places);
    let (mut weights, mut hints) = (task.weights, task.hints);
    let (file, names) = (summary.file.clone(), summary.names());
    let refuse = |why: &dyn std::fmt::Display| Error::new(&file, why);

    // From here on, every column is called exactly as in the file.
    let seen = &mut hints.observation;
    let single = [
        &mut hints.group,
        &mut hints.time,
        &mut hints.by,
        &mut weights,
    ];
    let observed = [&mut seen.exposure, &mut seen.duration, &mut seen.counts];
    let single = observed.into_iter().chain(single).flatten();
    for name in single.chain(&mut hints.keep).chain(&mut hints.ignore) {
        *name = names.all[names.find(name).map_err(|why| refuse(&why))?].clone();
    }

    let mut amounts = read.amounts;
    if let Some(numbers) = amounts.as_ref().filter(|_| !read.labels.levels.is_empty()) {
        let unused: Vec<String> = hints.ignore.iter().chain(&weights).cloned().collect();
        let are_amounts = are_amounts(&table, numbers, &unused);
        summary.notes.push(taken_as(&read.target, are_amounts));
        amounts.take_if(|_| !are_amounts);
    }
    for column in &mut summary.columns {
        if hints.ignore.contains(&column.name) {
            column.role = Role::Ignored;
        } else if let (Role::Target, Some(amounts)) = (column.role, &amounts) {
            let missing = amounts.iter().filter(|amount| amount.is_nan()).count();
            (column.kind, column.missing) = (Some(Kind::Numeric), Some(missing));
        }
    }
    let mut labels = match amounts {
        Some(amounts) => Labels::of_amounts(read.target, amounts),
        None => Labels::new(read.target, read.labels),
    };
    if let Some(name) = weights {
        let column = table.position(&name).map(|it| table.remove(it).values);
        let Some(Values::Numeric(weights)) = column else {
            let why = "weights need a column of numbers that is neither the target nor ignored";
            return Err(refuse(&why).in_column(&name));
        };
        if let Some(row) = weights.iter().position(|it| it.is_nan() || *it < 0.0) {
            let error = refuse(&"a weight must be a number, 0 or more");
            return Err(error.at(places.of(row)).in_column(&name));
        }
        labels = labels.and_then(|labels| labels.weighted(weights));
        let what = "weighs the rows in the fit; counts and bounds take each row once";
        summary.notes.push(of_column(&name, what));
    }
    let dataset = labels.and_then(|labels| Dataset::with_hints(table, labels, &hints));
    let dataset = dataset.map_err(|error| match error {
        LearnError::Observation(ObservationError::Cell { row, column, why }) => {
            refuse(&why).at(places.of(row)).in_column(&column)
        }
        LearnError::Observation(ObservationError::UnclearEvent(_)) => {
            refuse(&error).with(setting("event", "to name it"))
        }
        _ => refuse(&error),
    })?;
    if let Some(name) = hints.observation.counts.as_deref().map(quoted) {
        let cases = weigh::figures::count(dataset.table().rows());
        summary.notes.push(Message::new(format!(
            "by column {name}, the rules are learned from {cases} cases, and each counts as a row"
        )));
    }
    Ok(LoadedDataset {
        dataset,
        summary,
        places,
    })
}
