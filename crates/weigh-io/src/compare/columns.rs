//! What each column of a log is for.

use weigh::logic::{Cell, Kind, spelling};
use weigh::remedy::Message;

use super::Request;
use crate::error::quoted;
use crate::{Error, Reader, Result, Role, Summary};

pub(super) struct Columns {
    pub truth: Option<usize>,
    /// The columns that are judged: one for each predictor, or the one of a long log.
    pub judged: Vec<usize>,
    pub by: Option<usize>,
    pub item: Vec<usize>,
    pub group: Option<usize>,
    ignored: Vec<usize>,
    /// Columns of words in a log of scores, such as the text of a question.
    wordy: Vec<usize>,
    /// Those that only number the rows.
    counters: Vec<usize>,
}

impl Columns {
    pub fn find(reader: &Reader, request: &Request) -> Result<Self> {
        let one = |name: &Option<String>| name.as_ref().map(|name| reader.column(name)).transpose();
        let mut columns = Self {
            truth: one(&request.truth)?,
            judged: Vec::from_iter(one(&request.value)?),
            by: one(&request.by)?,
            item: (request.item.iter().map(|name| reader.column(name))).collect::<Result<_>>()?,
            group: one(&request.group)?,
            ignored: Vec::new(),
            wordy: Vec::new(),
            counters: Vec::new(),
        };
        let all = |names: &[String]| -> Result<Vec<usize>> {
            let names = names.iter().filter(|_| request.by.is_none());
            names.map(|name| reader.column(name)).collect()
        };
        let (unwanted, wanted) = (all(&request.ignore)?, all(&request.predictors)?);
        // One column may name both the item and the group.
        let group = columns.group.filter(|group| !columns.item.contains(group));
        let parts = [columns.truth, columns.by, group].into_iter().flatten();
        let parts = parts.chain(columns.item.iter().copied());
        let mut taken = columns.judged.clone();
        for column in parts {
            let is_unwanted = Some(column) == columns.truth && unwanted.contains(&column);
            if taken.contains(&column) || wanted.contains(&column) || is_unwanted {
                let name = quoted(&reader.names()[column]);
                return Err(Error::new(
                    reader.file(),
                    format!("column {name} is given two different parts"),
                ));
            }
            taken.push(column);
        }
        if columns.by.is_some() {
            return Ok(columns);
        }
        for column in (0..reader.names().len()).filter(|column| !taken.contains(column)) {
            let place = match column {
                _ if wanted.contains(&column) => &mut columns.judged,
                _ if reader.is_index(column) => continue,
                _ if !wanted.is_empty() || unwanted.contains(&column) => &mut columns.ignored,
                _ if columns.truth.is_none() && holds_words(reader, column) => &mut columns.wordy,
                _ if counts_rows(reader, column)
                    && !columns
                        .truth
                        .is_some_and(|truth| counts_rows(reader, truth)) =>
                {
                    &mut columns.counters
                }
                _ => &mut columns.judged,
            };
            place.push(column);
        }
        match columns.truth {
            _ if !columns.judged.is_empty() => Ok(columns),
            Some(_) => Err(Error::new(
                reader.file(),
                "there is no column of predictions beside the truth",
            )),
            None => Err(Error::new(reader.file(), "there is no column of numbers")),
        }
    }

    /// Says in `summary` what became of each column.
    pub fn describe(&self, summary: &mut Summary) {
        let kind_of_truth = self.truth.and_then(|truth| summary.columns[truth].kind);
        for (column, about) in summary.columns.iter_mut().enumerate() {
            about.role = match column {
                _ if Some(column) == self.truth => Role::Target,
                _ if self.judged.contains(&column) => Role::Used,
                _ if self.ignored.contains(&column) => Role::Ignored,
                _ if about.role == Role::Used => Role::Unneeded,
                _ => about.role,
            };
            if about.role == Role::Used {
                // A predictor may have been silent in the rows that kinds are guessed from.
                about.kind = about.kind.or(kind_of_truth);
            }
        }
        for (columns, why) in [
            (&self.wordy, "holds text"),
            (&self.counters, "numbers the rows"),
        ] {
            for &column in columns {
                let name = quoted(&summary.columns[column].name);
                let note = format!("column {name} {why}, so it is not compared");
                summary.notes.push(Message::new(note));
            }
        }
    }
}

/// Whether most of a column's first cells are neither numbers nor words for true and false.
pub(super) fn holds_words(reader: &Reader, column: usize) -> bool {
    let lean = |row: crate::Row| match row.value(column) {
        Ok(Cell::Text(text)) if spelling::truth(text).is_none() => 1,
        Ok(Cell::Missing) => 0,
        _ => -1,
    };
    reader.kind(column) == Some(Kind::Categorical)
        && reader.upcoming().take(100).map(lean).sum::<i32>() > 0
}

/// Whether a column's first twenty cells are whole numbers that rise by one.
fn counts_rows(reader: &Reader, column: usize) -> bool {
    let numbers = reader
        .upcoming()
        .map_while(|row| row.raw(column).parse::<i32>().ok());
    let numbers = Vec::from_iter(numbers.take(20).map(i64::from));
    numbers.len() == 20 && numbers.windows(2).all(|two| two[1] == two[0] + 1)
}
