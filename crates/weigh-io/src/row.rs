//! The cells of one row, as text or as numbers.

use std::fmt::Display;

use weigh::logic::{Cell, Kind};

use crate::batch::Record;
use crate::error::quoted;
use crate::number::{self, Reading};
use crate::reader::Schema;
use crate::{Error, Place, Result};

/// A row from a [`Reader`](crate::Reader). Columns are given by their positions, from 0.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    schema: &'a Schema,
    record: Record<'a>,
    place: Place,
}

impl<'a> Row<'a> {
    pub(crate) fn new(schema: &'a Schema, record: Record<'a>, place: Place) -> Self {
        Self {
            schema,
            record,
            place,
        }
    }

    /// Where the row is in its file.
    pub fn place(&self) -> Place {
        self.place
    }

    /// The cell as it was typed, without its padding.
    #[inline]
    pub fn raw(&self, column: usize) -> &'a str {
        self.record.cell(column)
    }

    /// The cell as a category, unless it is missing. `NA` and `None` are categories.
    #[inline]
    pub fn text(&self, column: usize) -> Option<&'a str> {
        Some(self.raw(column)).filter(|cell| !self.schema.missing.text(cell))
    }

    /// The cell as a label, unless it is missing. `NA` is a label only among others like `EU`, or
    /// in a file that has another way to write a missing value.
    #[inline]
    pub fn label(&self, column: usize) -> Option<&'a str> {
        let Schema {
            missing,
            sample,
            has_nulls,
            ..
        } = self.schema;
        let na_is_name = || *has_nulls || sample[column].has_abbreviations();
        self.text(column)
            .filter(|cell| !missing.is_na(cell) || na_is_name())
    }

    /// The cell as a finite number, unless it is missing. Any other text is an error.
    #[inline]
    pub fn number(&self, column: usize) -> Result<Option<f64>> {
        let cell = self.raw(column);
        if let Some(&decimal) = self.schema.decimal.get()
            && let Some(number) = number::parse(cell, decimal)
        {
            return Ok(Some(number).filter(|_| !self.schema.missing.listed(cell)));
        }
        self.unusual_number(column)
    }

    fn unusual_number(&self, column: usize) -> Result<Option<f64>> {
        let (cell, schema) = (self.raw(column), self.schema);
        if schema.missing.number(cell) {
            return Ok(None);
        }
        let refuse = |why: &str| Err(self.error(column, format!("{} {why}", quoted(cell))));
        match Reading::of(cell) {
            Reading::Plain(number) => Ok(Some(number)),
            Reading::Only(decimal, number) => {
                let of_file = *schema.decimal.get_or_init(|| decimal);
                if schema.sample[column].decimal(Some(of_file)) == Some(decimal) {
                    return Ok(Some(number));
                }
                refuse("has another decimal mark than the rest; correct it, or give --decimal")
            }
            Reading::Either(mark) => match schema.presume(mark) {
                Some(decimal) => Ok(number::parse(cell, decimal)),
                None => refuse(AMBIGUOUS),
            },
            Reading::Word => refuse("is not a number; correct it, or list it in --missing"),
        }
    }

    /// The cell as a column of that kind holds it.
    #[inline]
    pub fn cell(&self, column: usize, kind: Kind) -> Result<Cell<'a>> {
        Ok(match kind {
            Kind::Numeric => self.number(column)?.map_or(Cell::Missing, Cell::Number),
            Kind::Categorical => self.text(column).map_or(Cell::Missing, Cell::Text),
        })
    }

    /// The cell as a number if it spells one, and else as a label. Codes such as `007`, and the
    /// cells of a column that is stated to hold categories, are labels.
    pub fn value(&self, column: usize) -> Result<Cell<'a>> {
        /// From here on, different whole numbers can have the same `f64`.
        const EXACT_BELOW: f64 = (1_u64 << 53) as f64;
        let Some(text) = self.label(column) else {
            return Ok(Cell::Missing);
        };
        Ok(match (self.schema.stated[column], self.kind(column)) {
            (Some(Kind::Categorical), _) | (_, Some(Kind::Categorical)) => Cell::Text(text),
            (_, Some(Kind::Numeric)) => match self.number(column)? {
                Some(number) if number.abs() < EXACT_BELOW => Cell::Number(number),
                _ => Cell::Text(text),
            },
            (_, None) if self.schema.sample[column].is_mostly_numbers() => Cell::Missing,
            (_, None) => Cell::Text(text),
        })
    }

    /// What the cell suggests that its column holds, for a column that was empty until now.
    pub fn kind(&self, column: usize) -> Option<Kind> {
        let cell = Some(self.raw(column)).filter(|cell| !self.schema.missing.number(cell))?;
        let word = Reading::of(cell) == Reading::Word || number::is_code(cell);
        Some(if word {
            Kind::Categorical
        } else {
            Kind::Numeric
        })
    }

    /// An error that names the file, this row and the column, and then says `message`.
    pub fn error(&self, column: usize, message: impl Display) -> Error {
        let name = &self.schema.names.all()[column];
        self.schema.error(message).at(self.place).in_column(name)
    }
}

/// What is said of a number such as `1,234` when nothing shows the decimal mark.
pub(crate) const AMBIGUOUS: &str =
    "may have a decimal mark or a thousands mark; give --decimal point or --decimal comma";
