//! A file as a [`Dataset`].

use std::path::Path;

use weigh::logic::learn::{Labels, LearnError, are_amounts};
use weigh::logic::{
    Categories, Dataset, Field, Hints, Kind, Model, ObservationError, Target, Values,
};
use weigh::remedy::Message;

use crate::cell::Spellings;
use crate::error::setting;
use crate::error::{listing, quoted};
use crate::names::Names;
use crate::table::read_labelled_for;
use crate::{
    Error, Labelled, Options, Places, Reader, Result, Role, Source, Summary, read_labelled,
};
use crate::{Loaded, read_table_for};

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
    let mut options = options.clone();
    options.numeric.extend(task.weights.clone());
    let observation = &task.hints.observation;
    options.numeric.extend(
        observation
            .columns()
            .chain(observation.exposure.as_ref().and(Some(&task.target)))
            .cloned(),
    );
    if observation.duration.is_some() {
        return assemble(read_events(source, options, &task.target, &[])?, task);
    }
    // An ignored key still says which rows belong together, and an ignored column which segment.
    let hints = &task.hints;
    let unread = hints
        .ignore
        .iter()
        .filter(|name| !hints.may_make_units(name) && hints.by.as_ref() != Some(name));
    let unread: Vec<String> = unread.cloned().collect();
    assemble(
        read_labelled(source, &options, &task.target, &unread)?,
        task,
    )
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
    let (first, again) = source.twice()?;
    let names = Reader::open(
        &first,
        &Options {
            numeric: Vec::new(),
            categorical: Vec::new(),
            text: Vec::new(),
            ..options.clone()
        },
    )?
    .schema
    .names;
    let is_there = |name: &String| names.find(name).is_ok();
    let (mut options, mut task) = (options.clone(), task.clone());
    let Hints {
        group,
        time,
        keep,
        ignore,
        ..
    } = &mut task.hints;
    for name in [group, time, &mut task.weights] {
        name.take_if(|name| !is_there(name));
    }
    for list in [
        keep,
        ignore,
        &mut options.numeric,
        &mut options.categorical,
        &mut options.text,
    ] {
        list.retain(is_there);
    }
    options.numeric.extend(task.weights.clone());
    options.numeric.retain(|name| *name != task.target);
    options
        .numeric
        .extend(task.hints.observation.columns().cloned());
    match model.output() {
        Target::Classes { .. } => options.categorical.push(task.target.clone()),
        Target::Amounts(_) => options.numeric.push(task.target.clone()),
        Target::Durations(_) => {
            return assemble(
                read_events(&again, options, &task.target, &model.used_fields())?,
                &task,
            );
        }
    }
    let mut read = read_labelled_for(&again, &options, &task.target, &[], &model.used_fields())?;
    let mut classes = Spellings::new(options.keep_case);
    model
        .classes()
        .iter()
        .for_each(|class| _ = classes.add(class));
    let Categories { levels, codes } = &read.labels;
    let levels: Vec<String> = levels
        .iter()
        .map(|level| classes.adopt(level).into())
        .collect();
    read.labels = Categories::from_texts(codes.iter().map(|&code| levels.get(code as usize)));
    assemble(read, &task)
}

/// Reads a table whose `target` says whether an event came. It may say the same of every row.
fn read_events(
    source: &Source,
    mut options: Options,
    target: &str,
    fields: &[Field],
) -> Result<Labelled> {
    options.categorical.push(target.into());
    let Loaded {
        mut table,
        mut summary,
        places,
    } = read_table_for(source, &options, fields)?;
    let header = Vec::from_iter(summary.columns.iter().map(|column| column.name.clone()));
    let column = Names::new(&header)
        .find(target)
        .map_err(|why| Error::new(&summary.file, why))?;
    summary.columns[column].role = Role::Target;
    let target = header[column].clone();
    let Some(Values::Categorical(labels)) =
        table.position(&target).map(|it| table.remove(it).values)
    else {
        return Err(Error::new(&summary.file, "no row has a label").in_column(&target));
    };
    Ok(Labelled {
        table,
        target,
        labels,
        amounts: None,
        summary,
        places,
    })
}

/// The note on a `target` whose whole numbers might have been either classes or amounts.
fn taken_as(target: &str, are_amounts: bool) -> Message {
    let (taken, why, setting, other) = match are_amounts {
        true => (
            "amounts",
            "since they do not look like codes",
            "categorical",
            "if they name classes",
        ),
        false => (
            "classes",
            "since neighbouring numbers have unlike rows",
            "numeric",
            "if they are amounts",
        ),
    };
    let note = format!(
        "the numbers of {} are taken as {taken}, {why}",
        quoted(target)
    );
    Message::new(note).with(listing(setting, target, other))
}

fn assemble(read: Labelled, task: &Task) -> Result<LoadedDataset> {
    let Labelled {
        mut table,
        target,
        labels,
        amounts,
        mut summary,
        places,
    } = read;
    let file = summary.file.clone();
    let header: Vec<String> = summary
        .columns
        .iter()
        .map(|column| column.name.clone())
        .collect();
    let names = Names::new(&header);
    let spell = |name: &mut String| {
        let column = names.find(name).map_err(|why| Error::new(&file, why))?;
        name.clone_from(&header[column]);
        Ok::<_, Error>(())
    };
    let Task {
        mut weights,
        mut hints,
        ..
    } = task.clone();
    let Hints {
        group,
        time,
        keep,
        ignore,
        by,
        observation,
        ..
    } = &mut hints;
    let observed = [
        &mut observation.exposure,
        &mut observation.duration,
        &mut observation.counts,
    ];
    observed.into_iter().flatten().try_for_each(spell)?;
    let lists = keep
        .iter_mut()
        .chain(ignore)
        .chain(group)
        .chain(time)
        .chain(by);
    lists.chain(&mut weights).try_for_each(spell)?;
    for column in summary
        .columns
        .iter_mut()
        .filter(|it| hints.ignore.contains(&it.name))
    {
        column.role = Role::Ignored;
    }
    let unused: Vec<String> = hints.ignore.iter().chain(&weights).cloned().collect();
    let may_be_classes = !labels.levels.is_empty();
    let may_be_either = may_be_classes && amounts.is_some();
    let amounts =
        amounts.filter(|amounts| !may_be_classes || are_amounts(&table, amounts, &unused));
    if may_be_either {
        summary.notes.push(taken_as(&target, amounts.is_some()));
    }
    if let Some(column) =
        (summary.columns.iter_mut()).find(|it| it.role == Role::Target && amounts.is_some())
    {
        column.kind = Some(Kind::Numeric);
        column.missing = amounts
            .as_ref()
            .map(|all| all.iter().filter(|it| it.is_nan()).count());
    }
    let labels = match amounts {
        Some(amounts) => Labels::of_amounts(target, amounts),
        None => Labels::new(target, labels),
    };
    let mut labels = labels.map_err(|error| Error::new(&file, error))?;
    if let Some(name) = weights {
        let refuse = |why| Error::new(&file, why);
        let column = table
            .position(&name)
            .map(|column| table.remove(column).values);
        let Some(Values::Numeric(weights)) = column else {
            let why = "weights need a column of numbers that is neither the target nor ignored";
            return Err(refuse(why).in_column(&name));
        };
        if let Some(row) = weights
            .iter()
            .position(|weight| weight.is_nan() || *weight < 0.0)
        {
            return Err(refuse("a weight must be a number, 0 or more")
                .at(places.of(row))
                .in_column(&name));
        }
        labels = labels
            .weighted(weights)
            .map_err(|error| Error::new(&file, error))?;
        summary.notes.push(Message::new(format_args!(
            "column {} weighs the rows in the fit; counts and bounds take each row once",
            quoted(&name)
        )));
    }
    let dataset = Dataset::with_hints(table, labels, &hints).map_err(|error| match error {
        LearnError::Observation(ObservationError::Cell { row, column, why }) => {
            Error::new(&file, why).at(places.of(row)).in_column(&column)
        }
        LearnError::Observation(ObservationError::UnclearEvent(_)) => {
            Error::new(&file, error).with(setting("event", "to name it"))
        }
        _ => Error::new(&file, error),
    })?;
    if let Some(name) = &hints.observation.counts {
        let cases = weigh::figures::count(dataset.table().rows());
        summary.notes.push(Message::new(format_args!(
            "by column {}, the rules are learned from {cases} cases, and each counts as a row",
            quoted(name)
        )));
    }
    Ok(LoadedDataset {
        dataset,
        summary,
        places,
    })
}
