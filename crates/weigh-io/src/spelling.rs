//! Categories as a file would give them, and as a model spells them.

use foldhash::{HashMap, HashSet};
use weigh::logic::{Categories, Column, Model, Table, Values};

use crate::error::quoted;
use crate::words::{Missing, cased_key, label_key};

/// Texts from elsewhere than a file, as they would be read from one: without padding, and with
/// the `missing` words, or else the [usual ones](crate::MISSING_TEXTS), as empty cells.
pub fn tidy(cells: Categories, missing: Option<&[String]>) -> Categories {
    let missing = Missing(missing.map(<[String]>::to_vec));
    let levels = cells.levels.iter().map(|level| level.trim());
    let levels = levels.map(|level| Some(level).filter(|level| !missing.text(level)));
    renamed(Categories::from_texts(levels), cells.codes)
}

/// The table with the model's own spelling of values that programs write in different ways:
/// `TRUE` or `1` for `true`, `1.0` for `1`, an accent as one character or two.
///
/// A column that has the model's spelling of a value too keeps the others, as other categories.
pub fn respell(table: Table, model: &Model) -> Table {
    let rows = table.rows();
    let mut named = named_texts(model);
    let column = |Column { name, values }| {
        let values = match (values, named.remove(name.as_str())) {
            (Values::Categorical(cells), Some(named)) => Values::Categorical(spelt(cells, &named)),
            (values, _) => values,
        };
        Column { name, values }
    };
    let columns = table.into_columns().into_iter().map(column).collect();
    Table::new(rows, columns).expect("the columns keep their names and lengths")
}

/// Notes on categories that the rules name, and that the table has only in another case or not
/// at all. Either is more likely a change of coding than of the data.
pub fn unmatched(table: &Table, model: &Model) -> Vec<String> {
    /// In fewer rows, a category may well be absent.
    const TELLING_ROWS: usize = 100;
    let named = named_texts(model);
    let note = |Column { name, values }: &Column| {
        let (Values::Categorical(cells), named) = (values, named.get(name.as_str())?) else {
            return None;
        };
        let present: HashSet<&str> = cells.levels.iter().map(String::as_str).collect();
        let absent: Vec<&str> = named
            .iter()
            .copied()
            .filter(|text| !present.contains(text))
            .collect();
        let keys: HashMap<String, &str> =
            absent.iter().map(|&text| (label_key(text), text)).collect();
        let near = cells
            .levels
            .iter()
            .find_map(|level| Some((level, *keys.get(&label_key(level))?)));
        let column = quoted(name);
        match near {
            Some((level, text)) => Some(format!(
                "column {column} has {}, which is not the {} of the rules",
                quoted(level),
                quoted(text)
            )),
            None => (absent.len() == named.len() && table.rows() >= TELLING_ROWS).then(|| {
                format!(
                    "column {column} has none of the values that the rules name, such as {}",
                    quoted(named[0])
                )
            }),
        }
    };
    table.columns().iter().filter_map(note).collect()
}

/// The categories that the rules name, by the name of their column.
pub fn named_texts(model: &Model) -> std::collections::HashMap<&str, Vec<&str>> {
    model.named_texts()
}

fn spelt(cells: Categories, named: &[&str]) -> Categories {
    let key = |text: &str| match text.to_ascii_lowercase().as_str() {
        "true" => "1".into(),
        "false" => "0".into(),
        _ => cased_key(text),
    };
    let present: HashSet<&str> = cells.levels.iter().map(String::as_str).collect();
    let absent = named.iter().filter(|text| !present.contains(*text));
    let absent: HashMap<String, &str> = absent.map(|&text| (key(text), text)).collect();
    if absent.is_empty() {
        return cells;
    }
    let levels = cells.levels.iter().map(String::as_str).map(|level| {
        let spelling = absent.get(&key(level)).filter(|_| !named.contains(&level));
        Some(spelling.map_or(level, |text| text))
    });
    renamed(Categories::from_texts(levels), cells.codes)
}

/// Cells whose `codes` point at those of `levels`.
fn renamed(levels: Categories, mut codes: Vec<u32>) -> Categories {
    for code in &mut codes {
        *code = *levels
            .codes
            .get(*code as usize)
            .unwrap_or(&Categories::MISSING);
    }
    Categories { codes, ..levels }
}
