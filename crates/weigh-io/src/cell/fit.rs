//! Signs that a table is not coded as a model's own was.

use foldhash::HashSet;
use weigh::logic::{Field, Model, Reading, Table, Values, spelling};
use weigh::remedy::Message;

use crate::error::{of_column, quoted, some_quoted};
use crate::limits::EXAMPLES;
use crate::tuning::TELLING_ROWS;

/// Notes on the categories of `table` that look unlike those of `model`. Such a difference is more
/// likely a change of coding than of the data.
pub fn unmatched(table: &Table, model: &Model) -> Vec<Message> {
    let named = model.named_texts();
    let note = |field: &Field| {
        let why = match (&field.reading, named.get(field.name.as_str())) {
            (Reading::Rank(levels), _) => unranked(&levels_of(table, field)?, levels),
            (reading, Some(named)) if reading.function().is_none() => {
                let is_telling = table.rows() >= TELLING_ROWS;
                unnamed(&levels_of(table, field)?, named, reading, is_telling)
            }
            _ => None,
        };
        Some(of_column(&field.name, format!("has {}", why?)))
    };
    model.used_fields().iter().filter_map(note).collect()
}

/// The different texts of a field that tests texts, or ranks them.
fn levels_of(table: &Table, field: &Field) -> Option<Vec<String>> {
    let field = match field.reading {
        Reading::Rank(_) => &field.read_as(Reading::Exact),
        _ => field,
    };
    match &*table.read(field).ok()? {
        Values::Categorical(texts) => Some(texts.levels.clone()),
        Values::Numeric(_) => None,
    }
}

fn unranked(found: &[String], levels: &[String]) -> Option<String> {
    let reading = Reading::of_texts(levels.iter().map(String::as_str));
    let known: HashSet<_> = levels.iter().map(|level| reading.key(level)).collect();
    let is_unknown = |text: &&String| !known.contains(&reading.key(text));
    let unknown: Vec<&String> = found.iter().filter(is_unknown).collect();
    let examples = some_quoted(&unknown, EXAMPLES);
    (!unknown.is_empty())
        .then(|| format!("values with no place in its order, which count as missing: {examples}"))
}

fn unnamed(found: &[String], named: &[&str], reading: &Reading, telling: bool) -> Option<String> {
    let present: HashSet<_> = found.iter().map(|text| reading.key(text)).collect();
    let is_absent = |text: &&str| !present.contains(&reading.key(text));
    let absent: Vec<&str> = named.iter().copied().filter(is_absent).collect();
    let keys = foldhash::HashMap::from_iter(absent.iter().map(|&text| (spelling::key(text), text)));
    let unknown = found.iter().filter(|text| !named.contains(&text.as_str()));
    let mut near = unknown.filter_map(|text| Some([text, *keys.get(&spelling::key(text))?]));
    if let Some([text, named]) = near.next().map(|pair| pair.map(quoted)) {
        return Some(format!("{text}, which is not the {named} of the rules"));
    }
    let why = "none of the values that the rules name, such as";
    (telling && absent.len() == named.len()).then(|| format!("{why} {}", quoted(named[0])))
}
