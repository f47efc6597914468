//! A column read as texts, made into classes or amounts.

use weigh::logic::Categories;
use weigh::logic::learn::{Labels, plainly_amounts};
use weigh::remedy::Message;

use super::texts::{Context, EXAMPLES, Texts};
use crate::cell::Declared;
use crate::error::{listing, quoted, some_of};
use crate::{Result, limits};

/// A word among more different numbers than this is a mistake, and not one more class.
const MOST_CODES_BESIDE_WORDS: usize = 20;

/// What people write in a target for "not known".
const MISSING_CODES: [f64; 4] = [-99.0, -999.0, -9999.0, -99999.0];

/// The numbers of a target that may hold amounts.
pub(super) struct Numbers {
    /// NaN stands for an empty cell.
    pub amounts: Vec<f64>,
    /// Whether they cannot be the codes of classes.
    pub are_amounts: bool,
}

/// The target's numbers, unless it holds classes whatever the other columns say.
pub(super) fn numbers(texts: &Texts, cx: Context) -> Result<Option<Numbers>> {
    let (census, name) = (texts.census(cx), texts.name(cx));
    let is_declared = match cx.schema.declared[texts.column] {
        Some(Declared::Amounts) => true,
        None | Some(Declared::Numbers | Declared::Strings)
            if census.is_mostly_numbers() && !census.has_codes() =>
        {
            false
        }
        _ => return Ok(None),
    };
    // Two numbers are classes, whichever mark they have before their decimals.
    if texts.levels.len() <= 2 && !is_declared {
        return Ok(None);
    }
    let numbers = match texts.numbers_of_levels(cx, &census) {
        Err(_) if !is_declared && texts.levels.len() <= MOST_CODES_BESIDE_WORDS => return Ok(None),
        numbers => numbers?,
    };
    let mut numbers: Vec<f64> = numbers
        .into_iter()
        .map(|number| number.unwrap_or(f64::NAN))
        .collect();
    let is_usable = |level: &usize| numbers[*level].abs() <= Labels::GREATEST_AMOUNT;
    let mut filled = texts
        .those(|text| !cx.schema.missing.number(text))
        .into_iter();
    let stray = filled.find(|level| !is_usable(level));
    cx.schema.missing.clear_codes(&mut numbers);
    let counted = numbers
        .iter()
        .zip(&texts.counts)
        .map(|(&number, &rows)| (number + 0.0, rows));
    let mut counted = Vec::from_iter(counted.filter(|own| own.0.is_finite() && own.1 > 0));
    counted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let merged = |same: &[(f64, usize)]| (same[0].0, same.iter().map(|own| own.1).sum());
    let values = Vec::from_iter(counted.chunk_by(|a, b| a.0 == b.0).map(merged));
    // A few such codes are set aside as mistakes. More would pass for a real part of the amounts.
    let is_code = |(least, rows): (f64, usize)| {
        MISSING_CODES.contains(&least)
            && values[1].0 > least / 10.0
            && 20 * rows > texts.codes.len()
    };
    let code = values
        .first()
        .filter(|&&first| values.len() > MOST_CODES_BESIDE_WORDS && is_code(first));
    let stray = stray.or_else(|| {
        numbers
            .iter()
            .position(|&number| Some(number) == code.map(|it| it.0))
    });
    let are_amounts = is_declared.then_some(true).or(plainly_amounts(&values));
    match (are_amounts, stray) {
        (Some(false), _) => Ok(None),
        (_, Some(_)) if !is_declared && values.len() <= MOST_CODES_BESIDE_WORDS => Ok(None),
        (_, Some(level)) => {
            let text = &texts.levels[level];
            let why = Message::new(format!(
                "{} is no amount; the target needs a number within ±{:e}, or an empty cell",
                quoted(text),
                Labels::GREATEST_AMOUNT
            ));
            let why = why.with(listing("missing", text, "if it stands for a missing value"));
            Err(texts.refuse(
                cx,
                level,
                why.with(listing("categorical", name, "if the target holds classes")),
            ))
        }
        (_, None) => Ok(Some(Numbers {
            amounts: texts
                .codes
                .iter()
                .map(|&code| numbers[code as usize])
                .collect(),
            are_amounts: are_amounts.is_some(),
        })),
    }
}

/// A note on the rows of a target of amounts that have none.
pub(super) fn without_amounts(texts: &Texts, cx: Context) -> Option<Message> {
    let rows = texts.cells(&texts.those(|text| cx.schema.missing.number(text)));
    no_label(rows, texts.name(cx))
}

fn no_label(rows: usize, column: &str) -> Option<Message> {
    let subject = match rows {
        0 => return None,
        1 => "1 row has".into(),
        rows => format!("{rows} rows have"),
    };
    Some(Message::new(format!(
        "{subject} no label in column {}",
        quoted(column)
    )))
}

/// The classes, each as it was most often typed, and the class of each row.
pub(super) fn classes(texts: Texts, cx: Context, notes: &mut Vec<Message>) -> Result<Categories> {
    let (schema, column, name) = (cx.schema, texts.column, texts.name(cx));
    let census = texts.census(cx);
    let na_is_name = schema.has_nulls || census.has_abbreviations();
    let is_missing =
        |text: &str| schema.is_missing(column, text) || schema.missing.is_na(text) && !na_is_name;
    let unlabelled = unlabelled(&texts, cx, &texts.those(is_missing));
    // An ordered column lists values that no row has.
    let mut kept = texts.those(|text| !is_missing(text));
    kept.retain(|&level| texts.counts[level] > 0);
    let classes = texts.into_categories(cx, &kept, None, notes);
    notes.extend(unlabelled);
    match unfit(&classes.levels) {
        Some(why) => Err(schema.told(why).in_column(name)),
        None => Ok(classes),
    }
}

/// A note on the rows with these `levels`, which are no labels.
fn unlabelled(texts: &Texts, cx: Context, levels: &[usize]) -> Option<Message> {
    let note = no_label(texts.cells(levels), texts.name(cx))?;
    let mut words = levels.iter().map(|&level| &texts.levels[level]);
    Some(match words.find(|word| cx.schema.missing.is_na(word)) {
        Some(na) => note.with(listing(
            "missing",
            "",
            &format!("if {} is a class", quoted(na)),
        )),
        None => note,
    })
}

/// Why nothing can be learned about these classes.
fn unfit(classes: &[String]) -> Option<Message> {
    let count = classes.len();
    let examples = || some_of(classes.iter().map(|class| quoted(class)), EXAMPLES);
    Some(Message::new(match classes {
        [] => "no row has a label".into(),
        [only] => format!(
            "there is only one class, {}; a rule needs two to tell apart",
            quoted(only)
        ),
        _ if count > limits::CLASSES => format!(
            "{count} classes ({}) are more than the limit of {}; is this the right column?",
            examples(),
            limits::CLASSES
        ),
        _ => return None,
    }))
}
