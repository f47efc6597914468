//! The target of a table, made into classes or amounts.

use itertools::Itertools;
use weigh::logic::learn::{Labels, plainly_amounts};
use weigh::logic::{Categories, Kind, Values};
use weigh::remedy::Message;

use super::texts::{Context, Texts};
use crate::cell::Declared;
use crate::cell::missing::Missing;
use crate::error::{if_missing, listing, quoted, some_quoted};
use crate::limits::{CLASSES, EXAMPLES};
use crate::tuning::MOST_CODES_BESIDE_WORDS;
use crate::{Error, Options, Result, Summary};

/// What people write in a target for "not known".
const MISSING_CODES: [f64; 4] = [-99.0, -999.0, -9999.0, -99999.0];

/// A target's classes, its amounts, or both if the other columns must decide.
#[derive(Default)]
pub(super) struct Target {
    pub name: String,
    pub classes: Categories,
    /// NaN stands for an empty cell.
    pub amounts: Option<Vec<f64>>,
}

/// The target of these `cells`. What there is to say of it goes into the `summary`.
pub(super) fn finish(
    cx: Context,
    column: usize,
    cells: Values,
    summary: &mut Summary,
) -> Result<Target> {
    let (name, notes) = (&cx.schema.names.all[column], &mut summary.notes);
    let (classes, amounts) = match cells {
        Values::Numeric(mut amounts) => {
            cx.schema.missing.clear_codes(&mut amounts);
            (None, Some(amounts))
        }
        Values::Categorical(texts) => {
            let texts = Texts::new(cx, column, texts);
            match numbers(&texts)? {
                Some((amounts, true)) => (None, Some(amounts)),
                numbers => (Some(classes(texts, notes)), numbers.map(|it| it.0)),
            }
        }
    };
    let about = &mut summary.columns[column];
    if let Some(Categories { codes, .. }) = &classes {
        let unlabelled = codes.iter().filter(|&&code| code == Categories::MISSING);
        (about.kind, about.missing) = (Some(Kind::Categorical), Some(unlabelled.count()));
    } else {
        let unlabelled = amounts.iter().flatten().filter(|amount| amount.is_nan());
        notes.extend(no_label(unlabelled.count(), name));
    }
    let (name, classes) = (name.clone(), classes.unwrap_or_default());
    Ok(Target {
        name,
        classes,
        amounts,
    })
}

/// Each different finite number, in rising order, with its rows.
fn tally(numbers: &[f64]) -> Vec<(f64, usize)> {
    let finite = numbers
        .iter()
        .filter(|it| it.is_finite())
        .map(|it| it + 0.0);
    let runs = finite.sorted_unstable_by(f64::total_cmp).dedup_with_count();
    runs.map(|(rows, number)| (number, rows)).collect()
}

/// The code such as -9999 that many of these `amounts` have, far below all the others. A few such
/// rows are set aside as mistakes, but many would pass for a real part of the amounts.
fn missing_code(amounts: &[f64]) -> Option<f64> {
    let least = amounts.iter().copied().fold(f64::INFINITY, f64::min);
    let values = MISSING_CODES.contains(&least).then(|| tally(amounts))?;
    let is_far = values.len() > MOST_CODES_BESIDE_WORDS && values[1].0 > least / 10.0;
    (is_far && 20 * values[0].1 > amounts.len()).then_some(least)
}

fn no_amount(text: &str) -> Message {
    let (shown, most) = (quoted(text), Labels::GREATEST_AMOUNT);
    let why = format!("the target needs a number within ±{most:e}, or an empty cell");
    Message::new(format!("{shown} is no amount; {why}")).with(if_missing(text))
}

/// Treats the `amounts` of a target that is in memory as those of a file: the codes that `options`
/// call missing become NaN, and a code such as -9999 that they do not name is refused.
pub fn check_amounts(target: &str, amounts: &mut [f64], options: &Options) -> Result<()> {
    Missing::new(options.missing.as_deref()).clear_codes(amounts);
    let refuse = |code: f64| Error::told("the table", no_amount(&code.to_string()));
    missing_code(amounts).map_or(Ok(()), |code| Err(refuse(code).in_column(target)))
}

/// Whether a target's `numbers` are amounts of which nothing is to be said, so that their texts are
/// not needed.
pub(super) fn are_plain(numbers: &[f64], missing: &Missing) -> bool {
    let mut amounts = numbers.to_vec();
    missing.clear_codes(&mut amounts);
    !amounts.iter().any(|it| it.abs() > Labels::GREATEST_AMOUNT)
        && missing_code(&amounts).is_none()
        && plainly_amounts(&tally(&amounts)) == Some(true)
}

/// The number of each row, and whether those cannot be the codes of classes. `None` if the target
/// holds classes whatever the other columns say.
fn numbers(texts: &Texts) -> Result<Option<(Vec<f64>, bool)>> {
    let (census, missing) = (texts.census(), &texts.cx.schema.missing);
    let is_declared = texts.declared == Some(Declared::Amounts);
    let is_open = matches!(
        texts.declared,
        None | Some(Declared::Numbers | Declared::Strings)
    );
    // Two numbers are classes, whichever mark they have before their decimals.
    let are_numbers = census.is_mostly_numbers() && !census.has_codes() && texts.levels.len() > 2;
    if !(is_declared || is_open && are_numbers) {
        return Ok(None);
    }
    let numbers = match texts.numbers_of_levels(&census) {
        Err(_) if !is_declared && texts.levels.len() <= MOST_CODES_BESIDE_WORDS => return Ok(None),
        numbers => numbers?,
    };
    let of_row = |&code: &u32| numbers[code as usize].unwrap_or(f64::NAN);
    let mut amounts: Vec<f64> = texts.codes.iter().map(of_row).collect();
    missing.clear_codes(&mut amounts);
    let is_usable = |number: f64| number.abs() <= Labels::GREATEST_AMOUNT;
    let mut filled = texts.those(|text| !missing.number(text)).into_iter();
    let stray = filled.find(|&level| !numbers[level].is_some_and(is_usable));
    let coded = |code| numbers.iter().position(|&number| number == Some(code));
    let (stray, values) = (
        stray.or_else(|| coded(missing_code(&amounts)?)),
        tally(&amounts),
    );
    match (
        is_declared.then_some(true).or(plainly_amounts(&values)),
        stray,
    ) {
        (Some(false), _) => Ok(None),
        (_, Some(_)) if !is_declared && values.len() <= MOST_CODES_BESIDE_WORDS => Ok(None),
        (_, Some(level)) => {
            let classes = listing("categorical", texts.name, "if the target holds classes");
            Err(texts.refuse(level, no_amount(&texts.levels[level]).with(classes)))
        }
        (are_amounts, None) => Ok(Some((amounts, are_amounts.is_some()))),
    }
}

fn no_label(rows: usize, column: &str) -> Option<Message> {
    let have = if rows == 1 { "row has" } else { "rows have" };
    let note = format!("{rows} {have} no label in column {}", quoted(column));
    (rows > 0).then(|| Message::new(note))
}

/// The classes, each as it was most often typed, and the class of each row.
fn classes(texts: Texts, notes: &mut Vec<Message>) -> Categories {
    let (schema, column) = (texts.cx.schema, texts.column);
    let na_is_name = schema.has_nulls || texts.census().has_abbreviations();
    let is_missing =
        |text: &str| schema.is_missing(column, text) || schema.missing.is_na(text) && !na_is_name;
    let mut unlabelled = no_label(texts.cells(&texts.those(is_missing)), texts.name);
    if let Some(na) = (texts.levels.iter()).find(|it| is_missing(it) && schema.missing.is_na(it)) {
        let remedy = listing("missing", "", &format!("if {} is a class", quoted(na)));
        unlabelled = unlabelled.map(|note| note.with(remedy));
    }
    // An ordered column lists values that no row has.
    let mut kept = texts.those(|text| !is_missing(text));
    kept.retain(|&level| texts.counts[level] > 0);
    let classes = texts.into_categories(&kept, None, notes);
    notes.extend(unlabelled);
    classes
}

impl Target {
    /// Why nothing can be learned about it. A column of `events` may say the same of every row.
    pub fn fault(&self, events: bool) -> Option<String> {
        let (classes, count) = (&self.classes.levels, self.classes.levels.len());
        let some = some_quoted(classes, EXAMPLES);
        Some(match count {
            0 if self.amounts.is_none() => "no row has a label".into(),
            1 if !events => {
                format!("there is only one class, {some}; a rule needs two to tell apart")
            }
            ..=CLASSES => return None,
            _ => format!(
                "{count} classes ({some}) are more than the limit of {CLASSES}; is this the right column?"
            ),
        })
    }
}
