//! A model, checked against the rows of a file or a pipe as they come.

use std::ops::ControlFlow;

use weigh::evidence_math::Risk;
use weigh::logic::Hints;
use weigh::logic::check::Check;

use crate::saved::SavedModel;
use crate::table::Parts;
use crate::{Error, Options, Result, Source, Summary};

/// What is asked of a check.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Request {
    /// The column of labels, if it is not named as the model's target is.
    pub target: Option<String>,
    /// The column whose rows with one value count as one trial.
    pub group: Option<String>,
    /// Every row is a trial of its own.
    pub independent: bool,
    /// The column for whose values the figures are also given apart.
    pub by: Option<String>,
    /// δ.
    pub risk: Risk,
}

/// A check, and how its rows were read.
#[derive(Clone, Debug)]
pub struct Checking {
    /// What the rows add up to. [`Check::report`] says what they show.
    pub check: Check,
    /// How they were read.
    pub input: Summary,
}

/// Checks a `saved` model on all the rows of `source`, in fixed memory.
///
/// `observer` is shown the check after each batch of rows, and may end the reading. On a live pipe
/// a batch is whatever has come.
///
/// ```
/// use weigh_io::saved::SavedModel;
/// use weigh_io::{Options, Source, check};
///
/// let rule = SavedModel::from_rules("rule", "fare is half if age < 18, else full")?;
/// let rows = Source::bytes("tickets", "age,fare\n7,half\n30,full\n40,half\n50,full\n");
/// let go_on = |_: &_| std::ops::ControlFlow::Continue(());
/// let checking = check::run(&rule, &rows, &Options::default(), &Default::default(), go_on)?;
/// assert_eq!(checking.check.report().accuracy, Some(0.75));
/// # Ok::<(), weigh_io::Error>(())
/// ```
pub fn run(
    saved: &SavedModel,
    source: &Source,
    options: &Options,
    request: &Request,
    mut observer: impl FnMut(&Checking) -> ControlFlow<()>,
) -> Result<Checking> {
    let (model, options) = (&saved.model, saved.options(options.clone()));
    let fields = model.used_fields();
    let mut parts = Parts::open(source, &options, &fields)?;
    match &request.target {
        Some(target) => parts.add_target(target, model)?,
        // Without labels there is still drift to be found.
        None => _ = parts.add_target(model.target(), model),
    }
    let hints = Hints {
        group: (request.group.as_deref().map(|group| parts.add_key(group))).transpose()?,
        by: (request.by.as_deref().map(|by| parts.add_key(by))).transpose()?,
        independent: request.independent,
        ..Hints::default()
    };
    let (promise, preview) = (saved.promise.clone(), parts.preview()?);
    let check = Check::new(model.clone(), promise, &hints, request.risk, &preview);
    for key in check.keys() {
        parts.add_key(key)?;
    }
    let input = parts.summary.clone();
    let (mut checking, mut other_units) = (Checking { check, input }, Vec::new());
    while let Some(table) = parts.next()? {
        (checking.check.observe(&table)).map_err(|error| Error::new(source.name(), error))?;
        checking.input = parts.summary.clone();
        if other_units.is_empty() {
            other_units = saved.other_units(&checking.input);
        }
        checking.input.notes.extend(other_units.iter().cloned());
        if observer(&checking).is_break() {
            break;
        }
    }
    Ok(checking)
}
