//! How columns become the attributes of a search.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::sync::Arc;

use mdl_select::rules::cluster::Binning;
use mdl_select::rules::{self, Attribute, MAX_LEVELS, Ordered, Space};
use serde::{Deserialize, Serialize};

use super::Counting;
use super::census::{Census, ColumnTotal, Counter};
use super::lookup::Lookup;
use super::readings::{self, Offer};
use super::tuning::{AMOUNT_PARTS, IDENTIFIER_ROWS, NAMED_LEVELS};
use super::{Guidance, LearnError, Scope, sorted};
use crate::logic::data::table::Rarity;
use crate::logic::data::table::words::find_all;
use crate::logic::{Categories, Field, Kind, Meaning, Reading, Table, Typical, Values};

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
                let (reading, is_part) = (
                    &layout.fields[*field].1.reading,
                    layout.partition_rows.len() > 1,
                );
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
        let codes = texts
            .codes
            .iter()
            .map(|&code| code.min(empty as u32))
            .collect();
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
        layout
            .sources
            .iter()
            .zip(&self.levels)
            .map(values)
            .collect()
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
    /// By their fields.
    pub crowded: BTreeMap<usize, Crowded>,
    pub class_rows: Vec<u64>,
    /// Of two classes, the one that was named as the event.
    pub event: Option<usize>,
    /// Whether a card stays one even if a single rule says the same.
    pub keeps_card: bool,
    /// The design effect of each attribute.
    pub effects: Vec<f64>,
    /// The fields of free text, with their design effects.
    pub free_texts: Vec<(usize, f64)>,
    /// For each of those, the further bits of naming one of its phrases.
    pub phrase_bits: BTreeMap<usize, f64>,
    /// The numbers that cut amounts into parts of one size. Classes have none.
    pub cuts: Vec<f64>,
}

impl Plan {
    /// `samples` has some numbers of each column, and last some of the amounts.
    pub(super) fn new(
        census: Census,
        mut samples: Vec<Vec<f64>>,
        factors: Vec<f64>,
        guidance: &Guidance,
    ) -> Result<Self, LearnError> {
        let rows = census.rows();
        let Census {
            target,
            fields,
            classes,
            amounts,
            columns,
            partition_rows,
        } = census;
        let sample = samples.pop().unwrap_or_default();
        let in_order = sorted(sample.iter().copied());
        let cuts =
            (1..AMOUNT_PARTS).filter_map(|part| in_order.get(part * in_order.len() / AMOUNT_PARTS));
        let cuts = cuts.copied().collect();
        let coding = match amounts {
            None => Coding::Classes(rules::Classes::new(classes.len())),
            Some(_) if let Some(counting) = &guidance.amounts.counting => {
                Coding::Counts(counting.loss(), counting.clone().into())
            }
            Some((least, most)) => {
                // A sample can miss all but the commonest amount.
                let loss = |sample| guidance.amounts.loss(sample);
                let loss =
                    loss(sample.clone()).or_else(|| loss([sample, vec![least, most]].concat()));
                Coding::Amounts(loss.ok_or_else(|| LearnError::OneAmount {
                    target: target.clone(),
                    amount: least,
                })?)
            }
        };
        let given: HashMap<&String, f64> = (guidance.design_effects.iter())
            .map(|(name, effect)| (name, effect.min(rows as f64).max(1.0)))
            .collect();
        let offer = |((field, mut total), sample): ((Field, ColumnTotal), _)| {
            if partition_rows.len() > 1 {
                total.join_spellings();
            }
            let texts = total.levels.keys().map(String::as_str);
            let field = match field.kind {
                Kind::Categorical if total.is_free_text() => field.read_as(Reading::Words),
                Kind::Categorical => field.read_as(Reading::of_texts(texts)),
                Kind::Numeric => field,
            };
            Offer {
                effect: *given.get(&field.name).unwrap_or(&1.0),
                field,
                total,
                sample,
            }
        };
        let columns = fields.into_iter().zip(columns).zip(samples).map(offer);
        let mut chosen = Chosen::default();
        let left_out = chosen.add_columns(columns.collect(), rows, guidance);
        let Chosen {
            fields: placed,
            typical,
            attributes,
            sources,
            effects,
            crowded,
            free_texts,
        } = chosen;
        let fields: Vec<Field> = placed.iter().map(|(_, field)| field.clone()).collect();
        let mut columns = HashMap::new();
        let column =
            |&(field, _): &(usize, _)| *columns.entry(fields[field].label()).or_insert(field);
        let space = Space::new(attributes)
            .with_design_effects(effects.clone())
            .with_columns(sources.iter().map(column).collect());
        let (classes, class_rows) = classes
            .into_iter()
            .map(|(class, total)| (class, total.rows))
            .unzip();
        let layout = Arc::new(Layout {
            binnings: space.binnings(),
            fields: placed,
            sources,
            lookups: BTreeMap::new(),
            classes,
            coding,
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
            crowded,
            class_rows,
            event: None,
            keeps_card: false,
            effects,
            free_texts,
            phrase_bits: BTreeMap::new(),
            cuts,
        })
    }
}

/// The fields of a model, and the attributes that the search has of them.
#[derive(Default)]
struct Chosen {
    /// The table's own columns come first.
    fields: Vec<(usize, Field)>,
    typical: Vec<Typical>,
    attributes: Vec<Attribute>,
    sources: Vec<(usize, Vec<String>)>,
    effects: Vec<f64>,
    crowded: BTreeMap<usize, Crowded>,
    free_texts: Vec<(usize, f64)>,
}

impl Chosen {
    /// Adds each of the `columns` in every reading that it has, and gives those that are left out.
    fn add_columns(
        &mut self,
        mut columns: Vec<Offer>,
        rows: u64,
        guidance: &Guidance,
    ) -> Vec<LeftOut> {
        let (mut left_out, mut further, mut used) = (Vec::new(), Vec::new(), Vec::new());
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
                Err(reason) if others.is_empty() => left_out.push(LeftOut {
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
        left_out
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
            self.attributes.push(attribute);
            self.effects.push(offer.effect);
            self.sources.push((self.fields.len(), levels));
        }
        self.fields.push((column, offer.field.clone()));
        (self.typical).push(typical);
    }
}

/// Whether most of its numbers follow another of them at once, as serial numbers do.
fn is_consecutive(offer: &Offer) -> bool {
    let mut sorted = offer.sample.clone();
    sorted.sort_unstable_by(f64::total_cmp);
    let followers = sorted.windows(2).filter(|two| two[1] - two[0] <= 1.0);
    2 * followers.count() > sorted.len()
}

/// A file sorted by class gives such a column away, so a rule on it would be no rule at all.
fn identifier(
    Offer {
        field,
        total,
        sample,
        ..
    }: &Offer,
    alone: bool,
) -> Option<Reason> {
    if total.meaning.is_temporal() {
        return None;
    } else if field.kind == Kind::Categorical {
        // One text that many rows share, such as "none", can still be worth a rule.
        let commonest = total.levels.values().copied().max().unwrap_or(0);
        let repeated: u64 = total.levels.values().filter(|&&count| count > 1).sum();
        return (commonest < IDENTIFIER_ROWS && repeated * 10 < total.known)
            .then_some(Reason::Identifier);
    }
    if is_named_like_an_identifier(&field.name) && sample.iter().all(|number| number.fract() == 0.0)
    {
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

fn is_named_like_an_identifier(name: &str) -> bool {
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
    Ok(vec![(
        Attribute::Ordered(ordered.ok_or(Reason::Constant)?),
        Vec::new(),
    )])
}

fn nominal(total: &ColumnTotal, rows: u64) -> Made {
    if total.levels.values().any(|&count| count == rows) {
        return Err(Reason::Constant);
    }
    let rarity = Rarity::of(total.known, total.levels.values().copied());
    let nameable = total
        .levels
        .iter()
        .filter(|(text, rows)| rarity.may_name(text, **rows));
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
