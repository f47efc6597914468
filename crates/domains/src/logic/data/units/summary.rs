//! What is said about a table's units.

use serde::{Deserialize, Serialize};

use crate::figures::counted;
use crate::logic::Word;
use crate::remedy::{Message, Remedy, Value};

/// The longest list of columns that is spelled out.
const NAMED_COLUMNS: usize = 4;

/// How the rows of one unit are related.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Relation {
    /// Each row is a unit by itself.
    #[default]
    Independent,
    /// They have the same key.
    Key,
    /// They agree in the columns that stay fixed for a person or a thing.
    FixedColumns,
    /// They are copies of one row, or nearly so.
    Copies,
    /// They follow one another in a table that is not in the order of time as a whole.
    Runs,
    /// They are in the same stretch of time.
    Time,
}

/// How a table's rows are related.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct UnitSummary {
    /// What the rows of a unit have in common.
    pub kind: Relation,
    /// The key, or the fixed columns.
    pub columns: Vec<String>,
    /// The column that puts the units in order. Rows in time without one are in the table's order.
    pub time: Option<String>,
    /// The units that have a label. It is not known for the partitions of a large table.
    pub count: Option<u64>,
    /// A column that may be a key or a category. It is fitted last, and both cases are validated.
    pub unclear: Option<String>,
    /// A column of times that the rows do not follow. Later rows are validated too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unclear_time: Option<String>,
    /// Whether the user named the key or the time.
    #[serde(default)]
    pub given: bool,
}

impl UnitSummary {
    /// What was found and how to override it. It is nothing if the rows are simply independent.
    pub fn messages(&self) -> impl Iterator<Item = Message> {
        let shuffled = self.unclear_time.as_deref().map(|time| {
            let later = Remedy::new(
                "time",
                Value::Text(time.into()),
                "if new rows will all be later",
            );
            Message::new(format_args!("Rows are not in the order of {}", Word(time))).with(later)
        });
        let relation = (self.unclear.as_deref().map(unclear)).or_else(|| self.relation());
        relation.into_iter().chain(shuffled)
    }

    fn relation(&self) -> Option<Message> {
        let units = self
            .count
            .map_or("units".into(), |units| counted(units, "unit"));
        let columns = listed(&self.columns);
        let text = match (self.kind, self.time.as_deref().map(Word)) {
            (Relation::Independent, _) => return None,
            (Relation::Key, _) => {
                format!("Rows with the same {columns} count together, as {units}")
            }
            (Relation::FixedColumns, _) => {
                format!("Rows that agree in {columns} err together, and count as {units}")
            }
            (Relation::Copies, _) => format!("Rows and their copies count together, as {units}"),
            (Relation::Runs, _) => format!("Neighbouring rows err together, and count as {units}"),
            (Relation::Time, Some(time)) => {
                format!("Rows are ordered by {time}, so later rows test the rules")
            }
            (Relation::Time, None) => {
                "Rows change along the file as in time, so later rows test the rules".into()
            }
        };
        let (setting, value) = match self.kind {
            Relation::Key => ("keep", Value::Item(self.columns.concat())),
            Relation::Time if self.time.is_none() => ("time", Value::Unknown),
            _ => ("group", Value::Unknown),
        };
        if self.given {
            return Some(Message::new(text));
        }
        let message = Message::new(text).with(Remedy::new(setting, value, ""));
        Some(message.with(Remedy::new("independent", Value::On, "to override")))
    }
}

fn unclear(column: &str) -> Message {
    let key = Remedy::new("group", Value::Text(column.into()), "if new ones will come");
    let category = Remedy::new("keep", Value::Item(column.into()), "if the same ones will");
    let text = format!("Column {} may be a key or a category", Word(column));
    Message::new(text).with(key).with(category)
}

/// Some `columns` by name, as in "a, b and c".
pub(in crate::logic) fn listed(columns: &[String]) -> String {
    let mut words: Vec<String> = columns.iter().map(|name| Word(name).to_string()).collect();
    if words.len() > NAMED_COLUMNS {
        words.truncate(NAMED_COLUMNS - 1);
        words.push(format!("{} more columns", columns.len() - words.len()));
    }
    match words.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => words.concat(),
    }
}
