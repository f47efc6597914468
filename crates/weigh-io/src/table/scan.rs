//! One pass over a file, block by block and in parallel, into columns.

use foldhash::HashMap;
use rayon::prelude::*;
use weigh::logic::{Categories, Meaning, Values};
use weigh::remedy::Message;

use super::Places;
use super::plan::{Gathered, Plan};
use crate::batch::{Batch, Record};
use crate::cell::number::{self, Reading};
use crate::cell::times::Times;
use crate::format::{Block, Blocks};
use crate::reader::place;
use crate::schema::Schema;
use crate::tuning::BLOCKS_A_THREAD;
use crate::{Decimal, Reader, Result};

/// The rows of a block.
struct Part {
    /// The cells of each column, unless it is skipped or spoiled.
    pieces: Vec<Option<Values>>,
    /// The line of each row, and whether it is an empty one that was kept.
    lines: Vec<(u64, bool)>,
    /// The empty rows that were passed over.
    empty_rows: usize,
    /// The first row that does not fit the header, and why.
    fault: Option<(usize, Message)>,
}

/// The rows of a file, or some of them.
#[derive(Default)]
pub(super) struct Scan {
    pub columns: Vec<Gathered>,
    pub places: Places,
    /// How many of the last rows are empty ones that were kept.
    pub empty_tail: usize,
}

/// Reads the rest of `reader`. The result does not depend on where the blocks end.
pub(super) fn scan(reader: &mut Reader, plans: &[Plan]) -> Result<Scan> {
    let mut scan = Scan::default();
    scan.columns.extend(plans.iter().map(Gathered::new));
    #[cfg(feature = "arrow")]
    if let Some(table) = &reader.typed {
        super::typed::scan(table, &mut scan.columns, &reader.schema)?;
        scan.places.rows = table.rows();
        return Ok(scan);
    }
    let (schema, blocks, keep_empty) =
        (&reader.schema, &mut *reader.blocks, reader.keep_empty_rows);
    let convert = |batch: Batch| Part::of(batch, schema, plans, keep_empty);
    let append = |parts: &[Part], (column, gathered): (usize, &mut Gathered)| {
        parts
            .iter()
            .for_each(|part| gathered.append(&part.pieces[column]));
    };
    // A file of one block is read without starting a thread.
    let first: Vec<Part> = reader.ahead.drain(..).map(convert).collect();
    reader.empty_rows += scan.count(&first, schema)?;
    (scan.columns.iter_mut().enumerate()).for_each(|column| append(&first, column));
    let (mut wave, mut parts) = (take(blocks, 1)?, Vec::new());
    while !(wave.is_empty() && parts.is_empty()) {
        // One wave is read while the one before is converted, and the one before that is appended.
        let read = || take(blocks, BLOCKS_A_THREAD * rayon::current_num_threads());
        let batches = wave.into_par_iter().map(Block::into_batch);
        let convert = || batches.map(convert).collect::<Vec<Part>>();
        let columns = scan.columns.par_iter_mut().enumerate();
        let append = || columns.for_each(|column| append(&parts, column));
        let (next, (converted, ())) = rayon::join(read, || rayon::join(convert, append));
        reader.empty_rows += scan.count(&converted, schema)?;
        (wave, parts) = (next?, converted);
    }
    Ok(scan)
}

/// Reads `rows` that are at hand, and come after so many `earlier` ones. None may have a fault.
pub(super) fn scan_rows(rows: &[Record], earlier: usize, plans: &[Plan], schema: &Schema) -> Scan {
    let mut scan = Scan::default();
    for (column, &plan) in plans.iter().enumerate() {
        let (plan, cells) = match piece(rows, column, plan, schema) {
            None if plan != Plan::Skip => (Plan::Texts, piece(rows, column, Plan::Texts, schema)),
            cells => (plan, cells),
        };
        scan.columns.push(Gathered::new(&plan));
        scan.columns[column].append(&cells);
    }
    scan.places.earlier = earlier;
    rows.iter().for_each(|row| scan.places.push(row.line));
    scan
}

fn take(blocks: &mut dyn Blocks, most: usize) -> Result<Vec<Block>> {
    let all = std::iter::from_fn(|| blocks.next().transpose());
    all.take(most).collect()
}

impl Scan {
    /// Numbers the rows of `parts`, and gives the count of those passed over.
    fn count(&mut self, parts: &[Part], schema: &Schema) -> Result<usize> {
        for part in parts {
            if let Some((row, fault)) = &part.fault {
                let place = place(self.places.rows + row + 1, part.lines[*row].0);
                return Err(schema.told(fault.clone()).at(place));
            }
            for &(line, is_empty) in &part.lines {
                self.places.push(line);
                self.empty_tail = if is_empty { self.empty_tail + 1 } else { 0 };
            }
        }
        Ok(parts.iter().map(|part| part.empty_rows).sum())
    }
}

impl Part {
    fn of(mut batch: Batch, schema: &Schema, plans: &[Plan], keep_empty: bool) -> Self {
        let empty_rows = if keep_empty {
            0
        } else {
            batch.drop_empty_rows()
        };
        let rows: Vec<_> = batch.records().collect();
        let piece = |(column, &plan)| piece(&rows, column, plan, schema);
        let line = |row: &Record| (row.line, keep_empty && row.is_empty());
        Self {
            pieces: plans.iter().enumerate().map(piece).collect(),
            lines: rows.iter().map(line).collect(),
            empty_rows,
            fault: (0..rows.len()).find_map(|row| Some((row, schema.fault(rows[row])?))),
        }
    }
}

/// The cells of a column in these `rows`, unless it is skipped or one of them spoils the `plan`.
fn piece(rows: &[Record], column: usize, plan: Plan, schema: &Schema) -> Option<Values> {
    Some(match plan {
        Plan::Skip => return None,
        Plan::Numbers(decimal) => Values::Numeric(numbers(rows, column, decimal, schema)?),
        Plan::Moments(order) => {
            let mut times = Times::new(Meaning::Time, order);
            let moment = |row: &Record| match row.cell(column) {
                cell if schema.missing.number(cell) => Some(f64::NAN),
                cell => times.read(cell),
            };
            Values::Numeric(rows.iter().map(moment).collect::<Option<_>>()?)
        }
        Plan::Texts => Values::Categorical(texts(rows, column)),
    })
}

fn numbers(
    rows: &[Record],
    column: usize,
    decimal: Option<Decimal>,
    schema: &Schema,
) -> Option<Vec<f64>> {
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
            None if let Reading::Plain(number) = Reading::of(cell) => Some(number),
            None => None,
        };
        match number {
            Some(number) if number::is_code(cell) || number::is_huge(cell, number) => return None,
            Some(number) if is_alike(cell) => *slot = number,
            None if schema.missing.number(cell) => {}
            _ => return None,
        }
    }
    Some(numbers)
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
