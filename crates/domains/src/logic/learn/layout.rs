//! How columns become the attributes of a search.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use mdl_select::rules::{self, Attribute, Binning, MAX_LEVELS, Ordered, Space};
use serde::{Deserialize, Serialize};

use super::census::{Census, ColumnTotal, Counter};
use super::{Guidance, LearnError};
use crate::logic::{Field, Kind, Table, Typical, Values};

/// Rules name only this many of a column's commonest texts.
const NAMED_LEVELS: usize = 32 * MAX_LEVELS;
/// In fewer rows than this, values that all differ prove nothing.
const IDENTIFIER_ROWS: u64 = 10;
/// This many different dates may be categories, such as the days of a trial.
const FEW_DATES: usize = 12;

/// A column that the search did not use.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LeftOut {
    /// Its name.
    pub column: String,
    /// Why.
    pub reason: Reason,
}

/// Why a column was not used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// Every cell is empty.
    Empty,
    /// Every cell is the same.
    Constant,
    /// Its texts hardly ever repeat, or it has whole numbers that never do and a name like "id".
    Identifier,
    /// It names the person or thing that a row is of.
    Key,
    /// It is the rows' time, and a cut on it did later rows no good.
    Past,
    /// It counts the rows from 0 or 1.
    RowNumber,
    /// Its texts are many different dates, which rules could only list.
    Dates,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Empty => "it is empty",
            Self::Constant => "it has one value",
            Self::Identifier => "it looks like an identifier",
            Self::Key => "it is a key, so rules on it would not hold for new ones",
            Self::Past => "cuts on it do not help on later rows",
            Self::RowNumber => "it numbers the rows",
            Self::Dates => "it holds dates; rules can use them as numbers, such as days or months",
        })
    }
}

/// All that a partition needs to bin its rows.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::logic) struct Layout {
    pub binnings: Vec<Binning>,
    /// For each attribute, its column and the texts of its levels, in order.
    pub sources: Vec<(usize, Vec<String>)>,
    pub classes: Vec<String>,
    /// What the weights of each class's rows are multiplied by.
    pub factors: Vec<f64>,
    /// The rows that each partition learns from.
    pub partition_rows: Vec<u64>,
}

impl Layout {
    /// How the labels are coded.
    pub fn loss(&self) -> rules::Classes {
        rules::Classes::new(self.classes.len())
    }
}

/// For each attribute, the level of each code in one table.
pub(in crate::logic) struct Levels(Vec<Vec<u8>>);

impl Levels {
    pub fn new(layout: &Layout, table: &Table) -> Self {
        let levels = |(column, named): &(usize, Vec<String>)| match &table.columns()[*column].values
        {
            Values::Numeric(_) => Vec::new(),
            Values::Categorical(cells) => {
                let level = |text| named.binary_search(text).unwrap_or(named.len()) as u8;
                cells.levels.iter().map(level).collect()
            }
        };
        Self(layout.sources.iter().map(levels).collect())
    }

    /// The values of each attribute.
    pub fn values<'a>(&'a self, layout: &Layout, table: &'a Table) -> Vec<rules::Values<'a>> {
        let values = |((column, _), levels): (&(usize, _), &'a Vec<u8>)| match &table.columns()
            [*column]
            .values
        {
            Values::Numeric(numbers) => rules::Values::Ordered(numbers),
            Values::Categorical(cells) => rules::Values::Nominal {
                codes: &cells.codes,
                levels,
            },
        };
        layout.sources.iter().zip(&self.0).map(values).collect()
    }
}

/// What is settled before the search. No part of its space depends on a row's class.
pub(in crate::logic) struct Plan {
    pub space: Space,
    pub layout: Arc<Layout>,
    pub target: String,
    pub fields: Vec<Field>,
    /// For each field, the cell of a typical row.
    pub typical: Vec<Typical>,
    pub left_out: Vec<LeftOut>,
    pub class_rows: Vec<u64>,
}

impl Plan {
    /// `samples` has some numbers of each column.
    pub(super) fn new(
        census: Census,
        samples: Vec<Vec<f64>>,
        factors: Vec<f64>,
        guidance: &Guidance,
    ) -> Result<Self, LearnError> {
        let rows = census.rows();
        let Census {
            target,
            fields,
            classes,
            columns,
            partition_rows,
        } = census;
        let (mut attributes, mut sources, mut left_out) = (Vec::new(), Vec::new(), Vec::new());
        let mut typical = Vec::new();
        for (index, ((field, total), sample)) in fields.iter().zip(columns).zip(samples).enumerate()
        {
            typical.push(Typical::of(&sample, &total.levels));
            if guidance.ignored.contains(&field.name) {
                continue;
            }
            let suspect = (total.known >= IDENTIFIER_ROWS && !guidance.keep.contains(&field.name))
                .then(|| identifier(field, &total, &sample, fields.len() == 1));
            let made = match (suspect.flatten(), field.kind) {
                _ if total.known == 0 => Err(Reason::Empty),
                _ if guidance.keys.contains(&field.name) => Err(Reason::Key),
                _ if guidance.undated.contains(&field.name) => Err(Reason::Past),
                (Some(reason), _) => Err(reason),
                (None, Kind::Numeric) => ordered(&total, sample, rows),
                (None, Kind::Categorical) => nominal(total, rows),
            };
            match made {
                Err(reason) => left_out.push(LeftOut {
                    column: field.name.clone(),
                    reason,
                }),
                Ok(made) => {
                    for (attribute, levels) in made {
                        attributes.push(attribute);
                        sources.push((index, levels));
                    }
                }
            }
        }
        let given: HashMap<&String, f64> = (guidance.design_effects.iter())
            .map(|(name, effect)| (name, effect.min(rows as f64).max(1.0)))
            .collect();
        let effect = |(column, _): &(usize, _)| *given.get(&fields[*column].name).unwrap_or(&1.0);
        let space =
            Space::new(attributes).with_design_effects(sources.iter().map(effect).collect());
        let (classes, class_rows) = classes
            .into_iter()
            .map(|(class, total)| (class, total.rows))
            .unzip();
        let layout = Arc::new(Layout {
            binnings: space.binnings(),
            sources,
            classes,
            factors,
            partition_rows,
        });
        Ok(Self {
            space,
            layout,
            target,
            fields,
            typical,
            left_out,
            class_rows,
        })
    }
}

/// A file sorted by class gives such a column away, so a rule on it would be no rule at all.
fn identifier(field: &Field, total: &ColumnTotal, sample: &[f64], alone: bool) -> Option<Reason> {
    if field.kind == Kind::Categorical {
        if total.levels.len() > FEW_DATES
            && total.levels.keys().filter(|text| !is_date(text)).count() <= 1
        {
            return Some(Reason::Dates);
        }
        // One text that many rows share, such as "none", can still be worth a rule.
        let commonest = total.levels.values().copied().max().unwrap_or(0);
        let repeated: u64 = total.levels.values().filter(|&&count| count > 1).sum();
        return (commonest < IDENTIFIER_ROWS && repeated * 10 < total.known)
            .then_some(Reason::Identifier);
    }
    if named_like_an_identifier(&field.name) && sample.iter().all(|number| number.fract() == 0.0) {
        let mut sorted = sample.to_vec();
        sorted.sort_unstable_by(f64::total_cmp);
        sorted.dedup();
        if sorted.len() * 10 > sample.len() * 9 {
            return Some(Reason::Identifier);
        }
    }
    matches!(total.counter, Counter::From { first: 0.0 | 1.0, .. } if !alone)
        .then_some(Reason::RowNumber)
}

/// Whether `text` begins with a day, a month and a year of four digits, in either order.
fn is_date(text: &str) -> bool {
    let date = text.split([' ', 'T']).next().unwrap_or(text);
    let digits = |part: &str| {
        part.bytes()
            .all(|byte| byte.is_ascii_digit())
            .then_some(part.len())
    };
    let lengths: Option<Vec<usize>> = date.split(['-', '/', '.']).map(digits).collect();
    matches!(
        lengths.as_deref(),
        Some([4, 1 | 2, 1 | 2] | [1 | 2, 1 | 2, 4])
    )
}

fn named_like_an_identifier(name: &str) -> bool {
    const WORDS: [&str; 11] = [
        "", "id", "idx", "index", "key", "no", "nr", "number", "row", "serial", "unnamed",
    ];
    let letters = name.trim_end_matches(|c: char| !c.is_alphabetic());
    let word = letters
        .rsplit(|c: char| !c.is_alphabetic())
        .next()
        .unwrap_or("");
    WORDS.contains(&word.to_lowercase().as_str()) || word.ends_with("Id") || word.ends_with("ID")
}

type Made = Result<Vec<(Attribute, Vec<String>)>, Reason>;

fn ordered(total: &ColumnTotal, mut sample: Vec<f64>, rows: u64) -> Made {
    if let Some((low, high)) = total.range.filter(|_| (sample.len() as u64) < total.known) {
        // A sample can miss the rare value of a flag.
        sample.extend([low, high]);
    }
    let ordered = Ordered::new(sample, total.known < rows).ok_or(Reason::Constant)?;
    Ok(vec![(Attribute::Ordered(ordered), Vec::new())])
}

fn nominal(total: ColumnTotal, rows: u64) -> Made {
    if total.levels.values().any(|&count| count == rows) {
        return Err(Reason::Constant);
    }
    let mut levels: Vec<(String, u64)> = total.levels.into_iter().collect();
    levels.sort_by_key(|&(_, count)| u64::MAX - count);
    // Naming a text that one row has costs more than that row's label.
    let repeated = levels.iter().take_while(|level| level.1 > 1).count();
    levels.truncate(repeated.clamp(1, NAMED_LEVELS));
    let attribute = |levels: &[(String, u64)]| {
        let named: u64 = levels.iter().map(|level| level.1).sum();
        let mut texts: Vec<String> = levels.iter().map(|level| level.0.clone()).collect();
        texts.sort_unstable();
        (
            Attribute::Nominal {
                levels: texts.len(),
                has_other: named < total.known,
                has_unknown: total.known < rows,
            },
            texts,
        )
    };
    Ok(levels.chunks(MAX_LEVELS).map(attribute).collect())
}
