//! A column read as texts, made into classes.

use weigh::logic::{Categories, Kind};
use weigh::remedy::Message;

use super::texts::{Context, EXAMPLES, Texts};
use crate::cell::Declared;
use crate::cell::number::Reading;
use crate::error::{listing, quoted, some_of};
use crate::{Result, limits};

/// More distinct fractions than this are measurements, not the names of classes.
const FEW_FRACTIONS: usize = 10;
/// More distinct whole numbers than this are measurements, if some stand alone.
const FEW_INTEGERS: usize = 20;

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

    let numeric = census.is_mostly_numbers()
        && !census.has_codes()
        && schema.declared[column].map(Declared::kind) != Some(Kind::Categorical);
    let mut sizes = vec![0_usize; classes.levels.len()];
    let labelled = classes
        .codes
        .iter()
        .filter(|&&code| code != Categories::MISSING);
    labelled.for_each(|&code| sizes[code as usize] += 1);
    let lone = sizes.iter().filter(|&&rows| rows == 1).count();
    match unfit(name, &classes.levels, numeric, lone) {
        Some(why) => Err(schema.told(why).in_column(name)),
        None => Ok(classes),
    }
}

/// A note on the rows with these `levels`, which are no labels.
fn unlabelled(texts: &Texts, cx: Context, levels: &[usize]) -> Option<Message> {
    let subject = match texts.cells(levels) {
        0 => return None,
        1 => "1 row has".into(),
        rows => format!("{rows} rows have"),
    };
    let note = Message::new(format!(
        "{subject} no label in column {}",
        quoted(texts.name(cx))
    ));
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

/// Why nothing can be learned about these classes, `lone` of which have one row only.
fn unfit(name: &str, classes: &[String], numeric: bool, lone: usize) -> Option<Message> {
    let count = classes.len();
    let examples = || some_of(classes.iter().map(|class| quoted(class)), EXAMPLES);
    let is_fraction = |class: &&String| match Reading::of(class) {
        Reading::Plain(number) | Reading::Only(_, number) => number.fract() != 0.0,
        reading => reading != Reading::Word,
    };
    let fractions = classes.iter().filter(is_fraction).count();
    let continuous = fractions > FEW_FRACTIONS
        || fractions > 0 && count > 3 && 2 * lone > count
        || count > FEW_INTEGERS && 20 * lone > count;
    Some(Message::new(match classes {
        [] => "no row has a label".into(),
        [only] => format!(
            "there is only one class, {}; a rule needs two to tell apart",
            quoted(only)
        ),
        _ if numeric && continuous => {
            let why = format!(
                "the target is continuous, with {count} different numbers ({}); group them into a \
                 few classes",
                examples()
            );
            return Some(Message::new(why).with(listing(
                "categorical",
                name,
                "if they name classes",
            )));
        }
        _ if count > limits::CLASSES => format!(
            "{count} classes ({}) are more than the limit of {}; is this the right column?",
            examples(),
            limits::CLASSES
        ),
        _ => return None,
    }))
}
