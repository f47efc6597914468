//! A file as a [`Dataset`].

use std::path::Path;

use weigh::logic::learn::{Labels, are_amounts};
use weigh::logic::{Categories, Dataset, Hints, Kind, Model, Values};
use weigh::remedy::Message;

use crate::cell::Spellings;
use crate::error::{listing, quoted};
use crate::names::Names;
use crate::table::read_labelled_for;
use crate::{
    Error, Labelled, Options, Places, Reader, Result, Role, Source, Summary, read_labelled,
};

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
    // An ignored key still says which rows belong together.
    let hints = &task.hints;
    let unread = hints
        .ignore
        .iter()
        .filter(|name| !hints.may_make_units(name));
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
    for list in [keep, ignore, &mut options.numeric, &mut options.categorical] {
        list.retain(is_there);
    }
    options.numeric.extend(task.weights.clone());
    options.numeric.retain(|name| *name != task.target);
    match model.amounts() {
        Some(_) => options.numeric.push(task.target.clone()),
        None => options.categorical.push(task.target.clone()),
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

/// The note on a `target` whose whole numbers might have been either classes or amounts.
fn taken_as(target: &str, are_amounts: bool) -> Message {
    let (taken, why, setting, other) = match are_amounts {
        true => (
            "amounts",
            "since classes describe them no more shortly",
            "categorical",
            "if they name classes",
        ),
        false => (
            "classes",
            "which describes them more shortly",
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
        ..
    } = &mut hints;
    let lists = keep.iter_mut().chain(ignore).chain(group).chain(time);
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
    let dataset =
        Dataset::with_hints(table, labels, &hints).map_err(|error| Error::new(&file, error))?;
    Ok(LoadedDataset {
        dataset,
        summary,
        places,
    })
}
