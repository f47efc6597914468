//! Named cells, as the rows of a stream.

use std::borrow::Cow;
use std::collections::BTreeMap;

use foldhash::HashMap;
use weigh::logic::stream::Stream;
use weigh::logic::{Cell, Decimal as Shortest, Field, Kind, Meaning, Reading, spelling};
use weigh::remedy::Message;

use super::affix::{self, is_same_unit};
use super::census::Census;
use super::missing::Missing;
use super::times::{self, Times};
use super::{number, order, spellings};
use crate::error::{listing, quoted};
use crate::tuning::MOST_RESPELT_IN_A_STREAM;
use crate::{Decimal, Options, Summary};

/// What a stream reads of a date. The date itself is no use, since every later row lies beyond it,
/// and its month or day would stand in for it within the rows that a stream keeps.
const PARTS: [Reading; 2] = [Reading::Weekday, Reading::Hour];

/// One cell of a row, with the name of its column.
#[derive(Clone, Copy, Debug)]
pub struct Named<'n, 'a> {
    /// The name of the column.
    pub name: &'n str,
    /// The cell.
    pub cell: Cell<'a>,
    /// What it stands for. [`Meaning::Undeclared`] lets a text be a date or a time.
    pub meaning: Meaning,
}

/// Why a cell does not suit the column of its name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unsuited {
    /// The name of the column.
    pub column: String,
    /// What is wrong.
    pub why: Message,
}

/// A cell for each of a stream's fields.
#[derive(Clone, Debug, Default)]
pub struct Arranged<'a>(Vec<Slot<'a>>);

#[derive(Clone, Debug)]
enum Slot<'a> {
    Given(Cell<'a>),
    Respelt(String),
}

impl Arranged<'_> {
    /// The row, as the stream takes it.
    pub fn cells(&self) -> Vec<Cell<'_>> {
        let cells = self.0.iter().map(|slot| match slot {
            Slot::Given(cell) => *cell,
            Slot::Respelt(text) => Cell::Text(text),
        });
        cells.collect()
    }
}

/// Turns named cells into the rows of one [`Stream`]. All that it knows comes from the stream and
/// its `units`, so a stream that is saved with them and resumed goes on as if it had not been.
#[derive(Clone, Debug)]
pub struct Intake {
    /// By the name of their column, the units that numbers came with. Another unit is refused.
    pub units: BTreeMap<String, String>,
    missing: Missing,
    options: Options,
    /// The columns of the stream's first `listed` fields, by name.
    columns: HashMap<String, Column>,
    listed: usize,
}

#[derive(Clone, Debug)]
struct Column {
    fields: Vec<usize>,
    times: Option<Times>,
}

impl Intake {
    /// An intake that reads cells by these `options`.
    pub fn new(options: &Options) -> Self {
        Self {
            units: BTreeMap::new(),
            missing: Missing::new(options.missing.as_deref()),
            options: options.clone(),
            columns: HashMap::default(),
            listed: 0,
        }
    }

    /// The options that it goes by.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// A value of a program's own, as a file would give it: without padding, missing if it is a word
    /// for that, and with the digits that it had if it has been a 32-bit float.
    pub fn named<'n, 'a>(&self, name: &'n str, cell: Cell<'a>) -> Named<'n, 'a> {
        let cell = match cell {
            Cell::Number(number) if !number.is_nan() && !self.missing.is_code(number) => {
                Cell::Number(number::meant(number))
            }
            Cell::Text(text) if !self.missing.text(text.trim()) => Cell::Text(text.trim()),
            _ => Cell::Missing,
        };
        let meaning = Meaning::Undeclared;
        Named {
            name,
            cell,
            meaning,
        }
    }

    /// Takes on the units of a table that was `read`, whose cells will come as bare numbers.
    pub fn adopt_units(&mut self, read: &Summary) -> Result<(), Unsuited> {
        for column in &read.columns {
            let Some(unit) = &column.unit else { continue };
            let known = self
                .units
                .entry(column.name.clone())
                .or_insert_with(|| unit.clone());
            if !is_same_unit(unit, known) {
                let (column, why) = (column.name.clone(), other_unit(known, unit));
                return Err(Unsuited { column, why });
            }
        }
        Ok(())
    }

    /// The row to learn from. A column joins the stream at its first value, which shows its kind.
    pub fn admit<'a>(
        &mut self,
        stream: &mut Stream,
        cells: &[Named<'_, 'a>],
    ) -> Result<Arranged<'a>, Unsuited> {
        self.list(stream);
        let mut row = Arranged(vec![Slot::Given(Cell::Missing); self.listed]);
        let mut joining = Vec::new();
        for named in cells {
            if !self.place(stream, named, &mut row)? {
                joining.push(named);
            }
        }
        for named in joining {
            for field in self.fields(named) {
                stream
                    .add_field(field)
                    .map_err(|why| named.unsuited(Message::new(why)))?;
            }
            if let Cell::Text(text) = named.cell
                && stream.fields().get(self.listed).is_some_and(is_amount)
                && let Some((_, Some(unit))) = amount(text, &self.missing)
            {
                self.units.insert(named.name.into(), unit);
            }
            self.list(stream);
            row.0.resize(self.listed, Slot::Given(Cell::Missing));
            self.place(stream, named, &mut row)?;
        }
        Ok(row)
    }

    /// The row to predict. Columns that the stream does not have are passed over.
    pub fn arrange<'a>(
        &mut self,
        stream: &Stream,
        cells: &[Named<'_, 'a>],
    ) -> Result<Arranged<'a>, Unsuited> {
        self.list(stream);
        let mut row = Arranged(vec![Slot::Given(Cell::Missing); self.listed]);
        for named in cells {
            self.place(stream, named, &mut row)?;
        }
        Ok(row)
    }

    /// The `label` as its class was first spelt.
    pub fn class<'a>(&self, stream: &Stream, label: &'a str) -> Cow<'a, str> {
        let respelt = spellings::respelt(stream.classes(), label, self.options.keep_case);
        respelt.map_or(label.into(), |class| class.to_owned().into())
    }

    fn list(&mut self, stream: &Stream) {
        for (place, field) in stream.fields().iter().enumerate().skip(self.listed) {
            let (_, meaning) = field.source();
            let column = self
                .columns
                .entry(field.name.clone())
                .or_insert_with(|| Column {
                    fields: Vec::new(),
                    times: meaning
                        .is_temporal()
                        .then(|| Times::new(meaning, self.options.dates)),
                });
            column.fields.push(place);
        }
        self.listed = stream.fields().len();
    }

    /// The fields of a column whose first value this is.
    fn fields(
        &self,
        &Named {
            name,
            cell,
            meaning,
        }: &Named,
    ) -> Vec<Field> {
        let is_among = |names: &[String]| names.iter().any(|other| other == name);
        let (kind, meaning) = match cell {
            Cell::Missing => return Vec::new(),
            _ if is_among(&self.options.categorical) => (Kind::Categorical, Meaning::Plain),
            _ if is_among(&self.options.numeric) => (Kind::Numeric, Meaning::Plain),
            Cell::Number(_) => (Kind::Numeric, meaning),
            Cell::Text(text) if meaning == Meaning::Undeclared && self.has_unit(text) => {
                (Kind::Numeric, Meaning::Plain)
            }
            Cell::Text(text) if meaning == Meaning::Undeclared => {
                // One date cannot show the order of day and month in those to come.
                let is_clear =
                    |&meaning: &Meaning| meaning != Meaning::Time || order::is_orderless(text);
                let meaning = times::meaning([text].into_iter()).filter(is_clear);
                (Kind::Categorical, meaning.unwrap_or(Meaning::Plain))
            }
            Cell::Text(_) => (Kind::Categorical, meaning),
        };
        let field = Field::new(name, kind);
        match meaning {
            Meaning::Time => PARTS.map(|part| field.read_as(part)).into(),
            _ => vec![field.read_as(meaning.reading())],
        }
    }

    /// Whether `text` is a number such as `$12`, `12%` or `76 kg`.
    fn has_unit(&self, text: &str) -> bool {
        (number::symbol(text).is_some() || affix::is_measure(text))
            && amount(text, &self.missing).is_some()
    }

    /// Puts a cell in its places in `row`, and says whether the stream has its column.
    fn place<'a>(
        &mut self,
        stream: &Stream,
        named: &Named<'_, 'a>,
        row: &mut Arranged<'a>,
    ) -> Result<bool, Unsuited> {
        let cell = named.cell;
        let Some(column) = self.columns.get_mut(named.name) else {
            return Ok(false);
        };
        let (first, fields) = (column.fields[0], stream.fields());
        let (kind, meaning) = fields[first].source();
        let number = match (kind, cell) {
            (_, Cell::Missing) => return Ok(true),
            (Kind::Categorical, _) => {
                row.0[first] = category(cell, stream.texts(first), self.options.keep_case);
                return Ok(true);
            }
            (Kind::Numeric, Cell::Text(text)) if self.missing.number(text) => return Ok(true),
            (Kind::Numeric, Cell::Text(text)) => match &mut column.times {
                Some(times) => times
                    .read(text)
                    .ok_or_else(|| order::fault(text, self.options.dates)),
                None => match (amount(text, &self.missing), self.units.get(named.name)) {
                    (Some((_, Some(unit))), Some(known)) if !is_same_unit(&unit, known) => {
                        Err(Some(other_unit(known, &unit)))
                    }
                    (amount, _) => amount.map(|(number, _)| number).ok_or(None),
                },
            },
            (Kind::Numeric, Cell::Number(number)) => {
                let are_moments = [meaning, named.meaning].map(|it| it == Meaning::Time);
                (are_moments[0] == are_moments[1])
                    .then_some(number)
                    .ok_or(None)
            }
        };
        let number = number.map_err(|fault| {
            let found = match cell {
                Cell::Text(text) => quoted(text),
                _ => "this row's cell".into(),
            };
            let why = format!("it holds {}, and {found} is none", meaning.words(kind));
            let why = match self.units.contains_key(named.name) {
                true => {
                    Message::new(why).with(listing("categorical", named.name, "from the start"))
                }
                false => Message::new(why),
            };
            named.unsuited(fault.unwrap_or(why))
        })?;
        for &place in &column.fields {
            row.0[place] = Slot::Given(fields[place].reading.part(number));
        }
        Ok(true)
    }
}

impl Named<'_, '_> {
    fn unsuited(&self, why: Message) -> Unsuited {
        Unsuited {
            column: self.name.into(),
            why,
        }
    }
}

fn category<'a>(cell: Cell<'a>, known: &[String], keep_case: bool) -> Slot<'a> {
    let known = if known.len() <= MOST_RESPELT_IN_A_STREAM {
        known
    } else {
        &[]
    };
    let respelt = |text: &str| spellings::respelt(known, text, keep_case).map(String::from);
    match cell {
        Cell::Text(text) => respelt(text).map_or(Slot::Given(cell), Slot::Respelt),
        Cell::Number(number) => {
            let text = Shortest(number).to_string();
            Slot::Respelt(respelt(&text).unwrap_or(text))
        }
        Cell::Missing => Slot::Given(cell),
    }
}

fn other_unit(known: &str, found: &str) -> Message {
    let (known, found) = (quoted(known), quoted(found));
    Message::new(format!(
        "its numbers have been in {known}, so convert those in {found}"
    ))
}

fn is_amount(field: &Field) -> bool {
    let (kind, meaning) = field.source();
    kind == Kind::Numeric && !meaning.is_temporal()
}

/// The number that a text in a column of numbers stands for, and its unit.
fn amount(text: &str, missing: &Missing) -> Option<(f64, Option<String>)> {
    let census = Census::of([(text, 1)].into_iter(), missing, true);
    let number = number::parse(&census.bare(text), Decimal::Point);
    let number = number.or_else(|| spelling::truth(text).map(f64::from))?;
    Some((number, census.affix.map(|affix| affix.to_string())))
}
