//! Which columns a search uses, in which readings, and the attributes that it has of them.

use std::collections::BTreeMap;
use std::fmt;

use mdl_select::rules::{Attribute, MAX_LEVELS, Ordered};
use serde::{Deserialize, Serialize};

use super::census::{ColumnTotal, Counter};
use super::readings::{self, Offer};
use super::settings::{Guidance, Scope};
use super::tuning::{IDENTIFIER_ROWS, NAMED_LEVELS};
use crate::logic::data::statistics::{distinct, sorted};
use crate::logic::data::table::Rarity;
use crate::logic::data::units::names::is_named_like_an_identifier;
use crate::logic::{Field, Kind, Meaning, Reading, Typical};

/// A column that the search did not use.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LeftOut {
    /// Its name.
    pub column: String,
    /// Why.
    pub reason: Reason,
}

/// A column whose rarer categories count as one, because rules can name only so many.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Crowded {
    /// Its name.
    pub column: String,
    /// How many of its commonest categories rules could name.
    pub named: usize,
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
    /// It is the rows' time, and no trend in it helped with later rows.
    Past,
    /// It counts the rows from 0 or 1, or is a serial number by which they are sorted.
    RowNumber,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Empty => "it is empty",
            Self::Constant => "it has one value",
            Self::Identifier => "it looks like an identifier",
            Self::Key => "it is a key, so rules on it would not hold for new ones",
            Self::Past => "it is the time, and no trend in it helps on later rows",
            Self::RowNumber => "it numbers the rows",
        })
    }
}

/// The fields of a model, and the attributes that the search has of them.
#[derive(Default)]
pub(in crate::logic) struct Chosen {
    /// The table's own columns come first.
    pub fields: Vec<Field>,
    /// For each field, the column that it reads.
    pub columns: Vec<usize>,
    /// For each field, the cell of a typical row.
    pub typical: Vec<Typical>,
    pub left_out: Vec<LeftOut>,
    /// By their fields.
    pub crowded: BTreeMap<usize, Crowded>,
    /// The fields of free text, with their design effects.
    pub free_texts: Vec<(usize, f64)>,
    /// The attributes, each with its field and the texts of its levels, until the plan takes them.
    pub attributes: Vec<(Attribute, (usize, Vec<String>))>,
    /// The design effect of each attribute.
    pub effects: Vec<f64>,
}

impl Chosen {
    /// Adds each of the `columns` in every reading that it has, or says why it is left out.
    pub(super) fn add_columns(&mut self, mut columns: Vec<Offer>, rows: u64, guidance: &Guidance) {
        let (mut further, mut used) = (Vec::new(), Vec::new());
        let is_alone = columns.len() == 1;
        for (column, offer) in columns.iter_mut().enumerate() {
            let name = &offer.field.name;
            if guidance.ignored.contains(name) || !guidance.scope.has(name) {
                self.add(column, offer, Vec::new());
                continue;
            }
            if offer.field.reading == Reading::Words {
                self.free_texts.push((self.fields.len(), offer.effect));
                self.add(column, offer, Vec::new());
                continue;
            }
            let is_judged = offer.total.known >= IDENTIFIER_ROWS
                && !guidance.keep.contains(name)
                && guidance.scope == Scope::All;
            let made = match is_judged.then(|| identifier(offer, is_alone)) {
                _ if offer.total.known == 0 => Err(Reason::Empty),
                _ if guidance.keys.contains(name) => Err(Reason::Key),
                _ if guidance.serials.contains(name) => Err(Reason::RowNumber),
                _ if guidance.undated.contains(name) => Err(Reason::Past),
                Some(Some(reason)) => Err(reason),
                _ => attributes(
                    offer.with_lasting_cuts(guidance).as_ref().unwrap_or(offer),
                    rows,
                ),
            };
            let mut others = offer.further();
            others.retain(|other| match made {
                Ok(_) => true,
                // A weekday comes round again, though the date does not.
                Err(Reason::Key | Reason::Past) => offer.total.meaning == Meaning::Time,
                // Digits that never repeat are no use as codes, but may be as amounts.
                Err(Reason::Identifier) => {
                    !is_named_like_an_identifier(name) && !is_consecutive(other)
                }
                Err(_) => false,
            });
            let cycle = guidance.cycle.as_ref().filter(|cycle| cycle.name == *name);
            others.extend(cycle.map(|cycle| offer.part(cycle.reading.clone())));
            match made {
                Ok(_) => used.push(column),
                Err(reason) if others.is_empty() => self.left_out.push(LeftOut {
                    column: name.clone(),
                    reason,
                }),
                Err(_) => {}
            }
            self.add(column, offer, made.unwrap_or_default());
            // In a wide table, the samples take as much memory as the cells.
            offer.sample = Vec::new();
            further.extend(others.into_iter().map(|other| (column, other)));
        }
        if guidance.amounts.observation.duration.is_some() {
            // Rules on durations are so cheap that sets of a measure's numbers would pay by chance.
            used.retain(|&at| columns[at].is_named_for_codes());
        }
        further.extend(readings::codes(
            used.into_iter().map(|at| (at, &columns[at])),
        ));
        for (column, offer) in further.into_iter().filter(|_| !guidance.scope.is_fixed()) {
            if let Ok(made) = attributes(&offer, rows) {
                self.add(column, &offer, made);
            }
        }
    }

    fn add(&mut self, column: usize, offer: &Offer, made: Vec<(Attribute, Vec<String>)>) {
        let repeated = offer.total.levels.values().filter(|&&rows| rows > 1);
        if !made.is_empty() && repeated.count() > NAMED_LEVELS {
            let (column, named) = (offer.field.name.clone(), NAMED_LEVELS);
            (self.crowded).insert(self.fields.len(), Crowded { column, named });
        }
        let typical = match made.first() {
            Some((Attribute::Ordered(ordered), _)) => Typical::Number(ordered.typical()),
            _ if offer.field.reading == Reading::Words => Typical::Text(String::new()),
            _ => Typical::of(&offer.sample, &offer.total.levels),
        };
        for (attribute, levels) in made {
            let source = (self.fields.len(), levels);
            self.attributes.push((attribute, source));
            self.effects.push(offer.effect);
        }
        self.fields.push(offer.field.clone());
        self.columns.push(column);
        self.typical.push(typical);
    }
}

/// Whether most of its numbers follow another of them at once, as serial numbers do.
fn is_consecutive(offer: &Offer) -> bool {
    let numbers = sorted(&offer.sample);
    let followers = numbers.windows(2).filter(|two| two[1] - two[0] <= 1.0);
    2 * followers.count() > numbers.len()
}

/// A file sorted by class gives such a column away, so a rule on it would be no rule at all.
fn identifier(offer: &Offer, alone: bool) -> Option<Reason> {
    let (field, total, sample) = (&offer.field, &offer.total, &offer.sample);
    if total.meaning.is_temporal() {
        return None;
    } else if field.kind == Kind::Categorical {
        // One text that many rows share, such as "none", can still be worth a rule.
        let commonest = total.levels.values().copied().max().unwrap_or(0);
        let repeated: u64 = total.levels.values().filter(|&&count| count > 1).sum();
        return (commonest < IDENTIFIER_ROWS && repeated * 10 < total.known)
            .then_some(Reason::Identifier);
    }
    if is_named_like_an_identifier(&field.name)
        && sample.iter().all(|number| number.fract() == 0.0)
        && distinct(sample).len() * 10 > sample.len() * 9
    {
        return Some(Reason::Identifier);
    }
    matches!(total.counter, Counter::From { first: 0.0 | 1.0, .. } if !alone)
        .then_some(Reason::RowNumber)
}

type Made = Result<Vec<(Attribute, Vec<String>)>, Reason>;

fn attributes(offer: &Offer, rows: u64) -> Made {
    match offer.field.kind {
        Kind::Numeric => ordered(offer, rows),
        Kind::Categorical => nominal(&offer.total, rows),
    }
}

fn ordered(offer: &Offer, rows: u64) -> Made {
    let (total, mut sample) = (&offer.total, offer.sample.clone());
    if let Some((low, high)) = total.range.filter(|_| (sample.len() as u64) < total.known) {
        // A sample can miss the rare value of a flag.
        sample.extend([low, high]);
    }
    let ordered = Ordered::shaped(sample, total.known < rows, offer.shape());
    let attribute = Attribute::Ordered(ordered.ok_or(Reason::Constant)?);
    Ok(vec![(attribute, Vec::new())])
}

fn nominal(total: &ColumnTotal, rows: u64) -> Made {
    if total.levels.values().any(|&count| count == rows) {
        return Err(Reason::Constant);
    }
    let rarity = Rarity::of(total.known, total.levels.values().copied());
    let nameable = total
        .levels
        .iter()
        .filter(|it| rarity.may_name(it.0, *it.1));
    let mut levels = Vec::from_iter(nameable.map(|(text, &rows)| (text.clone(), rows)));
    levels.sort_by_key(|&(_, count)| u64::MAX - count);
    levels.truncate(NAMED_LEVELS);
    // With no text to name, rules may still ask whether the cell is empty.
    levels.extend(levels.is_empty().then(Default::default));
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
