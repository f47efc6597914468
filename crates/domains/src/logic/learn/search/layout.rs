//! How the cells of a table become the values of a search's attributes.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::iter::zip;

use mdl_select::rules::cluster::Binning;
use mdl_select::rules::{self};
use serde::{Deserialize, Serialize};

use super::Counting;
use super::lookup::Lookup;
use crate::logic::data::table::words::find_all;
use crate::logic::{Categories, Field, Kind, Reading, Table, Values};

/// All that a partition needs to bin its rows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::logic) struct Layout {
    pub binnings: Vec<Binning>,
    /// For each of the model's fields, the column that it reads.
    pub fields: Vec<(usize, Field)>,
    /// For each attribute, its field and the texts of its levels, in order.
    pub sources: Vec<(usize, Vec<String>)>,
    /// The fields whose levels are groups of texts, each known by its first.
    pub lookups: BTreeMap<usize, Lookup>,
    pub classes: Vec<String>,
    pub coding: Coding,
    /// What the weights of each class's rows are multiplied by.
    pub factors: Vec<f64>,
    /// The rows that each partition learns from.
    pub partition_rows: Vec<u64>,
}

/// How the labels are coded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::logic) enum Coding {
    Classes(rules::Classes),
    Amounts(rules::Amounts),
    Counts(rules::Amounts, Box<Counting>),
}

impl Layout {
    pub fn amounts(&self) -> Option<&rules::Amounts> {
        match &self.coding {
            Coding::Classes(_) => None,
            Coding::Amounts(loss) | Coding::Counts(loss, _) => Some(loss),
        }
    }

    pub fn loss(&self) -> &dyn rules::Loss {
        match &self.coding {
            Coding::Classes(loss) => loss,
            Coding::Amounts(loss) | Coding::Counts(loss, _) => loss,
        }
    }
}

/// What a layout makes of one table.
pub(in crate::logic) struct Levels {
    /// For each field, its values, unless they are its column's own.
    derived: Vec<Option<Values>>,
    /// For each attribute, the level of each code.
    levels: Vec<Vec<u8>>,
}

/// Whether the search works out the numbers of a `field` as it needs them. Ten columns of dates have
/// thirty such parts, which would take more memory than the table.
fn is_derived_late(field: &Field) -> bool {
    field.kind == Kind::Numeric && field.reading.derivation().is_some()
}

/// The field whose values are held for a `field` during a search.
fn field_held(field: &Field) -> Field {
    if is_derived_late(field) {
        field.first()
    } else {
        field.clone()
    }
}

impl Levels {
    pub fn new(layout: &Layout, table: &Table) -> Self {
        let read = |(column, field): &(usize, Field)| match table
            .read_column(*column, &field_held(field))
        {
            Ok(Cow::Borrowed(_)) => None,
            Ok(Cow::Owned(values)) => Some(values),
            // The census has shown that none of the rows learned from has a cell there.
            Err(_) => Some(Values::empty(field.kind, table.rows())),
        };
        let mut made = Self {
            derived: layout.fields.iter().map(read).collect(),
            levels: Vec::new(),
        };
        let levels = |(field, named): &(usize, Vec<String>)| match made.cells(layout, table, *field)
        {
            Values::Numeric(_) => Vec::new(),
            _ if layout.fields[*field].1.reading == Reading::Words => Vec::new(),
            Values::Categorical(cells) => {
                // Another partition may have had the commoner spelling.
                let reading = &layout.fields[*field].1.reading;
                let is_part = layout.partition_rows.len() > 1;
                let keys = named
                    .iter()
                    .filter(|_| is_part)
                    .map(|text| reading.key(text));
                let places: HashMap<_, usize> = keys.zip(0..).collect();
                let respelt =
                    |text: &str| is_part.then(|| places.get(&*reading.key(text)).copied())?;
                let leaders = layout.lookups.get(field).map(Lookup::leaders);
                let level = |text: &String| {
                    let leader = leaders.as_ref().and_then(|leaders| leaders.get(text));
                    let text = leader.copied().unwrap_or(text);
                    let place = named.binary_search(text).ok().or_else(|| respelt(text));
                    place.unwrap_or(named.len()) as u8
                };
                cells.levels.iter().map(level).collect()
            }
        };
        made.levels = layout.sources.iter().map(levels).collect();
        for (field, (_, read)) in layout.fields.iter().enumerate() {
            if read.reading == Reading::Words {
                made.find_phrases(layout, table, field);
            }
        }
        made
    }

    /// Gives the attributes of a free text their levels: 1 for the texts that have the phrase. Empty
    /// cells get a code of their own, and have only the phrase with no words.
    fn find_phrases(&mut self, layout: &Layout, table: &Table, field: usize) {
        let Values::Categorical(texts) = self.cells(layout, table, field) else {
            return;
        };
        let own = (layout.sources.iter().enumerate()).filter(|(_, source)| source.0 == field);
        let (places, phrases): (Vec<usize>, Vec<&str>) =
            own.map(|(at, source)| (at, &*source.1[0])).unzip();
        let (found, empty) = (find_all(texts, &phrases), texts.levels.len());
        let codes = texts.codes.iter().map(|&it| it.min(empty as u32)).collect();
        for ((place, phrase), found) in places.into_iter().zip(phrases).zip(found) {
            let mut levels = vec![0; empty + 1];
            found.into_iter().for_each(|code| levels[code as usize] = 1);
            levels[empty] = phrase.is_empty().into();
            self.levels[place] = levels;
        }
        let levels = Vec::new();
        self.derived[field] = Some(Values::Categorical(Categories { levels, codes }));
    }

    fn cells<'a>(&'a self, layout: &Layout, table: &'a Table, field: usize) -> &'a Values {
        let own = || &table.columns()[layout.fields[field].0].values;
        self.derived[field].as_ref().unwrap_or_else(own)
    }

    /// The values of each attribute.
    pub fn values<'a>(&'a self, layout: &'a Layout, table: &'a Table) -> Vec<rules::Values<'a>> {
        let values = |((field, _), levels): (&(usize, _), &'a Vec<u8>)| match self
            .cells(layout, table, *field)
        {
            Values::Numeric(numbers) if is_derived_late(&layout.fields[*field].1) => {
                rules::Values::Derived(numbers, &layout.fields[*field].1.reading)
            }
            Values::Numeric(numbers) => rules::Values::Ordered(numbers),
            Values::Categorical(cells) => rules::Values::Nominal {
                codes: &cells.codes,
                levels,
            },
        };
        zip(&layout.sources, &self.levels).map(values).collect()
    }
}
