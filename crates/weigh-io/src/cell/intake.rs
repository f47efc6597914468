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

type Taken<'a> = Result<Arranged<'a>, Unsuited>;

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
    /// How cells are read.
    pub options: Options,
    /// By the name of their column, the places of the stream's first `listed` fields.
    columns: HashMap<String, Vec<usize>>,
    listed: usize,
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
        Named::new(name, cell, Meaning::Undeclared)
    }

    /// Takes on the units of a table that was `read`, whose cells will come as bare numbers.
    pub fn adopt_units(&mut self, read: &Summary) -> Result<(), Unsuited> {
        for column in &read.columns {
            let Some(unit) = &column.unit else { continue };
            let column = column.name.clone();
            let known = self.units.entry(column.clone()).or_insert(unit.clone());
            if let Some(why) = other_unit(known, unit) {
                return Err(Unsuited { column, why });
            }
        }
        Ok(())
    }

    /// The row to learn from. A column joins the stream at its first value, which shows its kind.
    pub fn admit<'a>(&mut self, stream: &mut Stream, cells: &[Named<'_, 'a>]) -> Taken<'a> {
        let (mut row, mut joining) = (Arranged::default(), Vec::new());
        self.list(stream, &mut row);
        for named in cells {
            if !self.place(stream, named, &mut row)? {
                joining.push(named);
            }
        }
        for named in joining {
            for field in self.fields(named) {
                let added = stream.add_field(field);
                added.map_err(|why| named.unsuited(Message::new(why)))?;
            }
            if let Cell::Text(text) = named.cell
                && stream.fields().get(self.listed).is_some_and(is_amount)
                && let Some((_, Some(unit))) = amount(text, &self.missing)
            {
                self.units.insert(named.name.into(), unit);
            }
            self.list(stream, &mut row);
            self.place(stream, named, &mut row)?;
        }
        Ok(row)
    }

    /// The row to predict. Columns that the stream does not have are passed over.
    pub fn arrange<'a>(&mut self, stream: &Stream, cells: &[Named<'_, 'a>]) -> Taken<'a> {
        let mut row = Arranged::default();
        self.list(stream, &mut row);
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

    /// Takes note of the stream's new fields, and gives `row` a place for each.
    fn list(&mut self, stream: &Stream, row: &mut Arranged) {
        for (place, field) in stream.fields().iter().enumerate().skip(self.listed) {
            let places = self.columns.entry(field.name.clone()).or_default();
            places.push(place);
        }
        self.listed = stream.fields().len();
        row.0.resize(self.listed, Slot::Given(Cell::Missing));
    }

    /// The fields of a column whose first value this is.
    fn fields(&self, named: &Named) -> Vec<Field> {
        let (name, cell, meaning) = (named.name, named.cell, named.meaning);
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
        &self,
        stream: &Stream,
        named: &Named<'_, 'a>,
        row: &mut Arranged<'a>,
    ) -> Result<bool, Unsuited> {
        let Some(places) = self.columns.get(named.name) else {
            return Ok(false);
        };
        let (first, fields) = (places[0], stream.fields());
        match (fields[first].source(), named.cell) {
            (_, Cell::Missing) => {}
            ((Kind::Categorical, _), cell) => {
                row.0[first] = category(cell, stream.texts(first), self.options.keep_case);
            }
            (_, Cell::Text(text)) if self.missing.number(text) => {}
            ((Kind::Numeric, meaning), _) => {
                let number = (self.number(named, meaning)).map_err(|why| named.unsuited(why))?;
                for &place in places {
                    row.0[place] = Slot::Given(fields[place].reading.part(number));
                }
            }
        }
        Ok(true)
    }

    /// The number that a cell stands for in a column of numbers with this `meaning`.
    fn number(&self, named: &Named, meaning: Meaning) -> Result<f64, Message> {
        let dates = self.options.dates;
        let refusal = |found: &str| {
            let held = meaning.words(Kind::Numeric);
            let why = Message::new(format!("it holds {held}, and {found} is none"));
            match self.units.contains_key(named.name) {
                true => why.with(listing("categorical", named.name, "from the start")),
                false => why,
            }
        };
        let is_alike = (meaning == Meaning::Time) == (named.meaning == Meaning::Time);
        match named.cell {
            Cell::Number(number) if is_alike => Ok(number),
            Cell::Text(text) if meaning.is_temporal() => (Times::new(meaning, dates).read(text))
                .ok_or_else(|| order::fault(text, dates).unwrap_or(refusal(&quoted(text)))),
            Cell::Text(text) => {
                let read = amount(text, &self.missing);
                let (number, unit) = read.ok_or_else(|| refusal(&quoted(text)))?;
                let clash = unit.and_then(|unit| other_unit(self.units.get(named.name)?, &unit));
                clash.map_or(Ok(number), Err)
            }
            _ => Err(refusal("this row's cell")),
        }
    }
}

impl<'n, 'a> Named<'n, 'a> {
    /// A `cell` of the column of this `name`.
    pub fn new(name: &'n str, cell: Cell<'a>, meaning: Meaning) -> Self {
        Self {
            name,
            cell,
            meaning,
        }
    }

    fn unsuited(&self, why: Message) -> Unsuited {
        let column = self.name.into();
        Unsuited { column, why }
    }
}

/// The cell in the spelling that it has among the `known` texts of its column.
fn category<'a>(cell: Cell<'a>, known: &[String], keep_case: bool) -> Slot<'a> {
    let is_list = known.len() <= MOST_RESPELT_IN_A_STREAM;
    let known = if is_list { known } else { &[] };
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

/// Why numbers in the unit `found` cannot join those in the unit `known`, if the two differ.
fn other_unit(known: &str, found: &str) -> Option<Message> {
    (!is_same_unit(known, found)).then(|| {
        let (known, found) = (quoted(known), quoted(found));
        let why = format!("its numbers have been in {known}, so convert those in {found}");
        Message::new(why)
    })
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
