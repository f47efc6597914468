//! What each column of a log is for.

use weigh::logic::{Cell, Kind, spelling};

use super::Request;
use crate::error::{of_column, quoted};
use crate::{Reader, Result, Role, Summary};

#[derive(Default)]
pub(super) struct Columns {
    pub truth: Option<usize>,
    /// The columns that are judged: one for each predictor, or the one of a long log.
    pub judged: Vec<usize>,
    pub by: Option<usize>,
    pub item: Vec<usize>,
    pub group: Option<usize>,
    ignored: Vec<usize>,
    /// The columns that are plainly no predictors, each with the reason.
    passed_over: Vec<(usize, &'static str)>,
}

impl Columns {
    pub fn find(reader: &Reader, request: &Request) -> Result<Self> {
        let mut columns = Self {
            truth: reader.column_if(&request.truth)?,
            judged: reader.columns(&request.value)?,
            by: reader.column_if(&request.by)?,
            item: reader.columns(&request.item)?,
            group: reader.column_if(&request.group)?,
            ..Self::default()
        };
        // In a long log, these name predictors and not columns.
        let all = |names: &[String]| reader.columns(names.iter().filter(|_| request.by.is_none()));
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
                return Err(reader.error(format!("column {name} is given two different parts")));
            }
            taken.push(column);
        }
        if columns.by.is_some() {
            return Ok(columns);
        }
        let truth_counts_rows = columns.truth.is_some_and(|it| counts_rows(reader, it));
        for column in (0..reader.names().len()).filter(|column| !taken.contains(column)) {
            if wanted.contains(&column) {
                columns.judged.push(column);
            } else if reader.is_index(column) {
                continue;
            } else if !wanted.is_empty() || unwanted.contains(&column) {
                columns.ignored.push(column);
            } else if columns.truth.is_none() && holds_words(reader, column) {
                columns.passed_over.push((column, "holds text"));
            } else if counts_rows(reader, column) && !truth_counts_rows {
                columns.passed_over.push((column, "numbers the rows"));
            } else {
                columns.judged.push(column);
            }
        }
        match columns.truth {
            _ if !columns.judged.is_empty() => Ok(columns),
            Some(_) => Err(reader.error("there is no column of predictions beside the truth")),
            None => Err(reader.error("there is no column of numbers")),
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
        for &(column, why) in &self.passed_over {
            let (name, what) = (&summary.columns[column].name, "so it is not compared");
            summary
                .notes
                .push(of_column(name, format!("{why}, {what}")));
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
    let rows = reader.upcoming().take(20);
    let numbers =
        Vec::from_iter(rows.map_while(|row| row.raw(column).parse::<i32>().ok().map(i64::from)));
    numbers.len() == 20 && numbers.windows(2).all(|two| two[1] == two[0] + 1)
}
