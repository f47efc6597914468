//! The cells of one row, as text or as numbers.

use std::fmt::Display;

use weigh::logic::{Cell, Kind};
use weigh::remedy::Message;

use crate::batch::Record;
use crate::cell::Declared;
use crate::cell::number::{self, Reading};
use crate::error::{choice, if_missing, quoted, setting};
use crate::reader::place;
use crate::schema::Schema;
use crate::{Error, Place, Result};

/// A row from a [`Reader`](crate::Reader). Columns are given by their positions, from 0.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    schema: &'a Schema,
    record: Record<'a>,
    /// Its number among the rows of data, from 1.
    number: usize,
}

impl<'a> Row<'a> {
    pub(crate) fn new(schema: &'a Schema, record: Record<'a>, number: usize) -> Self {
        Self {
            schema,
            record,
            number,
        }
    }

    /// Where the row is in its file.
    pub fn place(&self) -> Place {
        place(self.number, self.record.line)
    }

    /// The cell as it was typed, without its padding.
    #[inline]
    pub fn raw(&self, column: usize) -> &'a str {
        self.record.cell(column)
    }

    /// All its cells as they were typed.
    pub fn cells(&self) -> impl Iterator<Item = &'a str> {
        (0..self.schema.width()).map(|column| self.raw(column))
    }

    /// The cell as a category, unless it is missing. `NA` and `None` are categories.
    #[inline]
    pub fn text(&self, column: usize) -> Option<&'a str> {
        Some(self.raw(column)).filter(|cell| !self.schema.is_missing(column, cell))
    }

    /// The same for a cell that must not be missing. If it is, the error says `why`.
    pub fn required(&self, column: usize, why: &str) -> Result<&'a str> {
        self.text(column).ok_or_else(|| self.error(column, why))
    }

    /// The cell as a label, unless it is missing. `NA` is a label only among others like `EU`, or
    /// in a file that has another way to write a missing value.
    #[inline]
    pub fn label(&self, column: usize) -> Option<&'a str> {
        let schema = self.schema;
        let na_is_name = || schema.has_nulls || schema.sample[column].has_abbreviations();
        (self.text(column)).filter(|cell| !schema.missing.is_na(cell) || na_is_name())
    }

    /// The cell as a finite number, unless it is missing. Any other text is an error.
    #[inline]
    pub fn number(&self, column: usize) -> Result<Option<f64>> {
        match self.any_number(column)? {
            Some(number) if number.is_infinite() => Err(self.no_number(column, "a finite number")),
            number => Ok(number),
        }
    }

    #[inline]
    fn any_number(&self, column: usize) -> Result<Option<f64>> {
        let number = match self.schema.decimal.get() {
            Some(&decimal) if let Some(number) = number::parse(self.raw(column), decimal) => {
                Some(number)
            }
            _ => self.unusual_number(column)?,
        };
        Ok(number.filter(|&number| !self.schema.missing.is_code(number)))
    }

    fn unusual_number(&self, column: usize) -> Result<Option<f64>> {
        let (cell, schema) = (self.raw(column), self.schema);
        if schema.missing.number(cell) {
            return Ok(None);
        }
        let census = &schema.sample[column];
        let bare = census.bare(cell);
        match Reading::of(&bare) {
            Reading::Plain(number) => Ok(Some(number)),
            Reading::Only(decimal, number) => {
                let of_file = *schema.decimal.get_or_init(|| decimal);
                if census.decimal(Some(of_file)) == Some(decimal) {
                    return Ok(Some(number));
                }
                let why = format!("{} has another decimal mark than the rest", quoted(cell));
                let error = self.error(column, why);
                Err(error.with(setting("decimal", "if it is right")))
            }
            Reading::Either(mark) => match schema.decimal.get().copied().or(schema.presume(mark)) {
                Some(decimal) => Ok(number::parse(&bare, decimal)),
                None => Err(self.told(column, ambiguous_mark(cell))),
            },
            Reading::Word => Err(self.no_number(column, "a number")),
        }
    }

    fn no_number(&self, column: usize, what: &str) -> Error {
        let cell = self.raw(column);
        let error = self.error(column, format!("{} is not {what}", quoted(cell)));
        error.with(if_missing(cell))
    }

    /// The cell as a column of that kind holds it. Infinities are numbers here.
    #[inline]
    pub fn cell(&self, column: usize, kind: Kind) -> Result<Cell<'a>> {
        Ok(match kind {
            Kind::Numeric => self.any_number(column)?.map_or(Cell::Missing, Cell::Number),
            Kind::Categorical => self.text(column).map_or(Cell::Missing, Cell::Text),
        })
    }

    /// The cell as a number if it spells one, and else as a label. Codes such as `007`, and the
    /// cells of a column that is declared to hold categories, are labels.
    pub fn value(&self, column: usize) -> Result<Cell<'a>> {
        let Some(text) = self.label(column) else {
            return Ok(Cell::Missing);
        };
        let census = &self.schema.sample[column];
        let declared = self.schema.declared[column].filter(|_| !census.has_unit());
        match (declared.map(Declared::kind), self.kind(column)) {
            (Some(Kind::Categorical), _) | (_, Some(Kind::Categorical)) => Ok(Cell::Text(text)),
            (_, Some(Kind::Numeric)) => self.cell(column, Kind::Numeric),
            (_, None) if census.is_mostly_numbers() => Ok(Cell::Missing),
            (_, None) => Ok(Cell::Text(text)),
        }
    }

    /// What the cell suggests that its column holds, for a column that was empty until now.
    pub fn kind(&self, column: usize) -> Option<Kind> {
        let cell = Some(self.raw(column)).filter(|cell| !self.schema.missing.number(cell))?;
        let bare = self.schema.sample[column].bare(cell);
        Some(match Reading::of(&bare) {
            Reading::Word => Kind::Categorical,
            Reading::Plain(number) if number::is_code(&*bare) || number::is_huge(&bare, number) => {
                Kind::Categorical
            }
            _ => Kind::Numeric,
        })
    }

    /// An error that names the file, this row and the column, and then says `message`.
    pub fn error(&self, column: usize, message: impl Display) -> Error {
        self.told(column, Message::new(message))
    }

    /// As [`Row::error`], for a message with remedies.
    pub fn told(&self, column: usize, message: Message) -> Error {
        let name = &self.schema.names.all[column];
        self.schema.told(message).at(self.place()).in_column(name)
    }
}

/// What is said of a number such as `1,234` when nothing shows the decimal mark.
pub(crate) fn ambiguous_mark(cell: &str) -> Message {
    let why = "may have a decimal mark or a thousands mark";
    let message = Message::new(format!("{} {why}", quoted(cell)));
    (message.with(choice("decimal", "point", ""))).with(choice("decimal", "comma", ""))
}
