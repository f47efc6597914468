//! One pass over a file, block by block and in parallel, into columns.

use foldhash::HashMap;
use rayon::prelude::*;
use weigh::logic::Categories;
use weigh::remedy::Message;

use super::Places;
pub(super) use super::plan::{Gathered, Plan};
use crate::batch::{Batch, Record};
use crate::cell::number::{self, Reading};
use crate::format::{Block, Blocks};
use crate::reader::place;
use crate::schema::Schema;
use crate::tuning::BLOCKS_A_THREAD;
use crate::{Decimal, Reader, Result};

/// The cells of a column in one block.
enum Piece {
    Nothing,
    Numbers(Vec<f64>),
    Texts(Categories),
}

/// The rows of a block.
struct Part {
    pieces: Vec<Piece>,
    lines: Vec<u64>,
    empty_rows: usize,
    /// How many of the last rows are empty ones that were kept.
    empty_tail: usize,
    /// The first row that does not fit the header, and why.
    fault: Option<(usize, Message)>,
}

/// A whole file.
pub(super) struct Scan {
    pub columns: Vec<Gathered>,
    pub places: Places,
    pub empty_tail: usize,
}

/// Reads the rest of `reader`. The result does not depend on where the blocks end.
pub(super) fn scan(reader: &mut Reader, plans: &[Plan], keep_empty_rows: bool) -> Result<Scan> {
    let start = |plan: &Plan| match plan {
        Plan::Skip => Gathered::Skipped,
        Plan::Numbers(_) => Gathered::Numbers(Vec::new()),
        Plan::Texts => Gathered::Texts(HashMap::default(), Vec::new()),
    };
    #[cfg(feature = "arrow")]
    if let Some(table) = &reader.typed {
        reader.rows = table.rows();
        return Ok(Scan {
            columns: super::typed::scan(table, plans, &reader.schema)?,
            places: Places::default(),
            empty_tail: 0,
        });
    }
    let mut scan = Scan {
        columns: plans.iter().map(start).collect(),
        places: Places::default(),
        empty_tail: 0,
    };
    let (schema, blocks) = (&reader.schema, &mut *reader.blocks);
    let convert = |block: Block| Part::of(block.into_batch(), schema, plans, keep_empty_rows);
    // A file of one block is read without starting a thread.
    let first: Vec<Part> = reader
        .ahead
        .drain(..)
        .map(Block::Cells)
        .map(convert)
        .collect();
    reader.empty_rows += scan.count(&first, schema)?;
    let append = |parts: &[Part], column: usize, gathered: &mut Gathered| {
        parts
            .iter()
            .for_each(|part| gathered.append(&part.pieces[column]));
    };
    for (column, gathered) in scan.columns.iter_mut().enumerate() {
        append(&first, column, gathered);
    }
    drop(first);
    let mut wave = take(blocks, 1)?;
    let mut parts = Vec::new();
    while !(wave.is_empty() && parts.is_empty()) {
        // One wave is read while the one before is converted, and the one before that is appended.
        let (next, (converted, ())) = rayon::join(
            || take(blocks, BLOCKS_A_THREAD * rayon::current_num_threads()),
            || {
                rayon::join(
                    || wave.into_par_iter().map(convert).collect::<Vec<Part>>(),
                    || {
                        let columns = scan.columns.par_iter_mut().enumerate();
                        columns.for_each(|(column, gathered)| append(&parts, column, gathered));
                    },
                )
            },
        );
        reader.empty_rows += scan.count(&converted, schema)?;
        (wave, parts) = (next?, converted);
    }
    reader.rows = scan.places.rows;
    Ok(scan)
}

/// Reads `rows` that are at hand, and come after so many `earlier` ones. None may have a fault.
pub(super) fn scan_rows(rows: &[Record], earlier: usize, plans: &[Plan], schema: &Schema) -> Scan {
    let gather = |(column, plan): (usize, &Plan)| match *plan {
        Plan::Skip => Gathered::Skipped,
        Plan::Numbers(decimal)
            if let Piece::Numbers(numbers) = numbers(rows, column, decimal, schema) =>
        {
            Gathered::Numbers(numbers)
        }
        _ => {
            let mut gathered = Gathered::Texts(HashMap::default(), Vec::new());
            gathered.append(&Piece::Texts(texts(rows, column)));
            gathered
        }
    };
    let mut places = Places {
        earlier,
        ..Places::default()
    };
    rows.iter().for_each(|row| places.push(row.line));
    Scan {
        columns: plans.iter().enumerate().map(gather).collect(),
        places,
        empty_tail: 0,
    }
}

fn take(blocks: &mut dyn Blocks, most: usize) -> Result<Vec<Block>> {
    std::iter::from_fn(|| blocks.next().transpose())
        .take(most)
        .collect()
}

impl Scan {
    /// Numbers the rows of `parts`, and gives the count of those passed over.
    fn count(&mut self, parts: &[Part], schema: &Schema) -> Result<usize> {
        for part in parts {
            if let Some((row, fault)) = &part.fault {
                let place = place(self.places.rows + row + 1, part.lines[*row]);
                return Err(schema.told(fault.clone()).at(place));
            }
            part.lines.iter().for_each(|&line| self.places.push(line));
            if part.empty_tail < part.lines.len() {
                self.empty_tail = 0;
            }
            self.empty_tail += part.empty_tail;
        }
        Ok(parts.iter().map(|part| part.empty_rows).sum())
    }
}

impl Part {
    fn of(mut batch: Batch, schema: &Schema, plans: &[Plan], keep_empty_rows: bool) -> Self {
        let empty_rows = if keep_empty_rows {
            0
        } else {
            batch.drop_empty_rows()
        };
        let rows: Vec<_> = batch.records().collect();
        let mut faults = rows.iter().enumerate();
        let fault = faults.find_map(|(row, &record)| Some((row, schema.fault(record)?)));
        let piece = |(column, plan): (usize, &Plan)| match *plan {
            _ if fault.is_some() => Piece::Nothing,
            Plan::Skip => Piece::Nothing,
            Plan::Numbers(decimal) => numbers(&rows, column, decimal, schema),
            Plan::Texts => Piece::Texts(texts(&rows, column)),
        };
        Self {
            pieces: plans.iter().enumerate().map(piece).collect(),
            lines: rows.iter().map(|row| row.line).collect(),
            empty_rows,
            empty_tail: rows.iter().rev().take_while(|row| row.is_empty()).count(),
            fault,
        }
    }
}

fn numbers(rows: &[Record], column: usize, decimal: Option<Decimal>, schema: &Schema) -> Piece {
    let mut numbers = vec![f64::NAN; rows.len()];
    // A column that mixes signs, or percentages with bare numbers, is read as texts and gets a note.
    let symbol = schema.sample[column].symbol;
    let may_be_bare = symbol != Some('%');
    let is_alike = |cell| number::symbol(cell).map_or(may_be_bare, |own| Some(own) == symbol);
    let bare_decimal = decimal.filter(|_| may_be_bare);
    for (slot, row) in numbers.iter_mut().zip(rows) {
        let bytes = row.padded(column);
        if let Some(number) = bare_decimal.and_then(|decimal| number::short(bytes, decimal))
            && !number::is_code(bytes)
        {
            *slot = number;
            continue;
        }
        let cell = row.cell(column);
        let number = match decimal {
            Some(decimal) => number::parse(cell, decimal),
            None => match Reading::of(cell) {
                Reading::Plain(number) => Some(number),
                _ => None,
            },
        };
        match number {
            Some(number)
                if !number::is_code(cell) && !number::is_huge(cell, number) && is_alike(cell) =>
            {
                *slot = number
            }
            None if schema.missing.number(cell) => {}
            _ => return Piece::Nothing,
        }
    }
    Piece::Numbers(numbers)
}

/// Every distinct text is a level here, the empty one too, once for each way that it is padded.
fn texts(rows: &[Record], column: usize) -> Categories {
    let mut levels = Vec::new();
    let mut known = HashMap::<&[u8], u32>::default();
    // Single letters are common, and need no hash.
    let mut letters = [Categories::MISSING; 256];
    let codes = rows.iter().map(|row| {
        let code = match row.padded(column) {
            &[letter] => &mut letters[usize::from(letter)],
            cell => known.entry(cell).or_insert(Categories::MISSING),
        };
        if *code == Categories::MISSING {
            *code = levels.len() as u32;
            levels.push(row.cell(column).to_owned());
        }
        *code
    });
    let codes = codes.collect();
    Categories { levels, codes }
}

impl Gathered {
    fn append(&mut self, piece: &Piece) {
        match (&mut *self, piece) {
            (Self::Numbers(numbers), Piece::Numbers(more)) => numbers.extend_from_slice(more),
            (Self::Numbers(_), _) => *self = Self::Spoiled,
            (Self::Texts(known, codes), Piece::Texts(more)) => {
                let mut code = |level: &String| {
                    known.get(level).copied().unwrap_or_else(|| {
                        known.insert(level.clone(), known.len() as u32);
                        known.len() as u32 - 1
                    })
                };
                let renamed: Vec<u32> = more.levels.iter().map(&mut code).collect();
                codes.extend(more.codes.iter().map(|&code| renamed[code as usize]));
            }
            _ => {}
        }
    }

    pub fn truncate(&mut self, rows: usize) {
        match self {
            Self::Numbers(numbers) => numbers.truncate(rows),
            Self::Texts(_, codes) => codes.truncate(rows),
            Self::Skipped | Self::Spoiled => {}
        }
    }
}
