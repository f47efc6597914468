//! Knows the rows that a state has already learned from, so that none is counted twice.
//!
//! A resumed run may be given the next rows, or the same input again. An input that begins as an
//! earlier one did is taken to be that one, and its hash is checked as its rows are passed over.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::limits::{KNOWN_BAD_ROWS, KNOWN_INPUTS};
use crate::tuning::{CONVINCING_ROWS, OPENING_ROWS};

/// What such a row counts as.
const ANY_ROW: u64 = 0;

fn mixed(hash: u64, more: u64) -> u64 {
    (hash ^ more).wrapping_mul(0x0100_0000_01B3)
}

/// A point in the stream: how many rows came before it, and their hash.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Mark {
    rows: u64,
    /// Of all but the last row, which may have been read when it was half written.
    hash: u64,
    last: u64,
}

impl Mark {
    fn pass(&mut self, row: u64) {
        *self = Self {
            rows: self.rows.saturating_add(1),
            hash: mixed(self.hash, self.last),
            last: row,
        };
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Input {
    /// Its path, unless it was a pipe.
    file: Option<String>,
    start: Mark,
    opening: Vec<u64>,
}

/// The inputs that a state has learned from.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Seen {
    end: Mark,
    inputs: Vec<Input>,
    /// Their places in the stream, from 0.
    bad_rows: VecDeque<u64>,
    /// How far an input that is given again has got.
    #[serde(skip)]
    replay: Option<Mark>,
}

/// An input began as an earlier one did, and then differed.
#[derive(Debug)]
pub struct Diverged;

impl Seen {
    /// The hash of a row with these `cells`: FNV-1a, since a state outlives a release.
    pub fn hash<'a>(cells: impl Iterator<Item = &'a str>) -> u64 {
        let bytes = cells.flat_map(|cell| cell.bytes().chain([0xFF]));
        bytes.fold(0xCBF2_9CE4_8422_2325, |hash, byte| mixed(hash, byte.into()))
    }

    /// Starts on an input, given the hashes of the rows that are at hand. With none, it is new.
    pub fn begin(&mut self, file: Option<String>, upcoming: impl Iterator<Item = u64>) {
        let opening: Vec<u64> = upcoming.take(OPENING_ROWS).collect();
        let is_same = |input: &&Input| {
            let pairs = || opening.iter().zip(&input.opening);
            let is_named = file.is_some() && file == input.file;
            pairs().all(|(new, &old)| *new == old || old == ANY_ROW)
                && pairs().filter(|(new, old)| new == old).count()
                    >= if is_named { 1 } else { CONVINCING_ROWS }
        };
        self.replay = self.inputs.iter().rfind(is_same).map(|input| input.start);
        if self.replay.is_none() {
            self.inputs.retain(|input| !input.opening.is_empty());
            if self.inputs.len() >= KNOWN_INPUTS {
                self.inputs.remove(1);
            }
            self.inputs.push(Input {
                file,
                start: self.end,
                opening: Vec::new(),
            });
        }
    }

    /// Whether the next row of the input is one that was seen before.
    pub fn is_replaying(&self) -> bool {
        self.replay.is_some()
    }

    /// Passes the next row of the input, with its hash if it could be read.
    pub fn pass(&mut self, row: Option<u64>) -> Result<(), Diverged> {
        let Some(mark) = &mut self.replay else {
            if row.is_none() {
                self.bad_rows
                    .drain(..self.bad_rows.len().saturating_sub(KNOWN_BAD_ROWS - 1));
                self.bad_rows.push_back(self.end.rows);
            }
            self.end.pass(row.unwrap_or(ANY_ROW));
            if let Some(input) =
                (self.inputs.last_mut()).filter(|it| it.opening.len() < OPENING_ROWS)
            {
                input.opening.push(self.end.last);
            }
            return Ok(());
        };
        let was_bad = self.bad_rows.binary_search(&mark.rows).is_ok();
        mark.pass(row.filter(|_| !was_bad).unwrap_or(ANY_ROW));
        let mut known = self.inputs.iter().map(|it| it.start).chain([self.end]);
        match known.find(|known| known.rows == mark.rows) {
            Some(known) if known.hash != mark.hash => return Err(Diverged),
            Some(known) => *mark = known,
            None => {}
        }
        self.replay.take_if(|mark| mark.rows >= self.end.rows);
        Ok(())
    }
}
