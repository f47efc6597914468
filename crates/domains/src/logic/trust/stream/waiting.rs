//! The rows that have been predicted and wait for their labels, in bounded memory.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::limits::{WAITING_BYTES, WAITING_ROWS};
use super::row::{Known, is_empty};
use crate::logic::Cell;
use crate::logic::model::kept::Kept;

/// How a label finds the row that it belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Key {
    pub(super) is_id: bool,
    hash: u64,
}

/// FNV-1a, since a saved stream outlives a release.
fn hash(bytes: impl Iterator<Item = u8>) -> u64 {
    bytes.fold(0xCBF2_9CE4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3)
    })
}

impl Key {
    /// A name that no other row has.
    pub fn id(id: &str) -> Self {
        let hash = hash(id.bytes());
        Self { is_id: true, hash }
    }

    /// The named cells of a row that has no id, in any order. Labels are then taken to come in the
    /// order of their rows: each belongs to the next row that is like it, or else to the next row.
    pub fn cells<'a>(cells: impl Iterator<Item = (&'a str, Cell<'a>)>) -> Self {
        let one = |(name, cell): (&str, Cell)| match cell {
            Cell::Text(text) => hash(text.bytes().chain([0xFF]).chain(name.bytes())),
            _ => hash(cell.number().to_le_bytes().into_iter().chain(name.bytes())),
        };
        let filled = cells.filter(|&(_, cell)| !is_empty(cell));
        let hashes = filled.map(|cell| hash(one(cell).to_be_bytes().into_iter()));
        let hash = hashes.fold(0, u64::wrapping_add);
        Self { is_id: false, hash }
    }
}

/// What a stream has said of a row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Said {
    /// The place of its class among the stream's.
    pub class: usize,
    /// The probabilities of the stream's first classes: those that the rules knew.
    pub probabilities: Vec<f64>,
    /// The rules that fired, from 0.
    pub fired: Vec<usize>,
}

/// A row that has been predicted.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Asked {
    pub key: Key,
    pub known: Known,
    pub said: Option<Said>,
    /// Its cells, if its label may come without them.
    pub cells: Option<Vec<Kept>>,
    /// How often it was asked about again at once. Those may have been other rows that are alike.
    pub copies: u64,
}

impl Asked {
    fn bytes(&self) -> usize {
        let cell = |cell: &Kept| match cell {
            Kept::Text(text) => size_of::<Kept>() + text.len(),
            Kept::Bits(_) => size_of::<Kept>(),
        };
        let numbers = (self.said.as_ref()).map_or(0, |it| it.probabilities.len() + it.fired.len());
        let cells: usize = self.cells.iter().flatten().map(cell).sum();
        size_of::<Self>() + size_of::<f64>() * numbers + cells
    }
}

/// What has become of the rows and labels that did not come together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lateness {
    /// The rows that wait for a label.
    pub waiting: u64,
    /// How many rows usually come between a row and the latest label that it can read.
    pub delay: u64,
    /// The labels that were left out because their id had had one.
    pub repeated: u64,
    /// The labels that were left out because they had no cells, and no row waited for them.
    pub unmatched: u64,
    /// The rows that were given up to make room for newer ones.
    pub expired: u64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Waiting {
    pub tally: Lateness,
    /// Whether any row has waited.
    is_in_use: bool,
    /// By their places in the stream.
    rows: BTreeMap<u64, Asked>,
    /// A row that has had a label, and is kept in case its copies get one each.
    lingering: Option<Asked>,
    /// The hashes of the latest ids that have had a label, the oldest first.
    answered: VecDeque<u64>,
    /// The [gaps](Known::gap) of the rows that have had a label since the delay was last renewed.
    pub gaps: Vec<u64>,
    /// After loading, [`restore`](Self::restore) fills this in.
    #[serde(skip)]
    index: Index,
}

#[derive(Clone, Debug, Default)]
struct Index {
    places: BTreeSet<(Key, u64)>,
    answered: HashSet<u64>,
    bytes: usize,
}

impl Waiting {
    pub fn lateness(&self) -> Lateness {
        Lateness {
            waiting: self.rows.len() as u64,
            ..self.tally
        }
    }

    /// The greatest gap at which rules may read the latest label.
    pub fn reach(&self) -> u64 {
        self.tally.delay.saturating_mul(2).saturating_add(1)
    }

    /// Takes the upper quartile of the latest gaps for the usual one, and says whether that is
    /// beyond the old reach. Until a row has waited, a gap is only a row that had no label.
    pub fn renew_reach(&mut self) -> bool {
        let (mut gaps, reach) = (std::mem::take(&mut self.gaps), self.reach());
        if self.is_in_use {
            gaps.sort_unstable();
            let usual = gaps.get(gaps.len() * 3 / 4);
            self.tally.delay = usual.map_or(0, |gap| gap.saturating_sub(1));
        }
        self.tally.delay >= reach
    }

    pub fn is_answered(&self, key: Key) -> bool {
        key.is_id && self.index.answered.contains(&key.hash)
    }

    pub fn note_answered(&mut self, key: Key) {
        if key.is_id && self.index.answered.insert(key.hash) {
            self.answered.push_back(key.hash);
            if self.answered.len() > WAITING_ROWS
                && let Some(oldest) = self.answered.pop_front()
            {
                self.index.answered.remove(&oldest);
            }
        }
    }

    /// The place of the row with this `key`, if it waits. With no id, it must be the `latest` row.
    pub fn asked_again(&mut self, key: Key, latest: u64) -> Option<u64> {
        // A row is often asked about twice, for its class and for its probabilities.
        self.lingering.take_if(|asked| asked.copies == 0);
        let place = self.place_of(key, if key.is_id { 0 } else { latest })?;
        let copies = &mut self.rows.get_mut(&place)?.copies;
        *copies = copies.saturating_add((!key.is_id).into());
        Some(place)
    }

    /// Lets a row wait, and gives its place.
    pub fn add(&mut self, asked: Asked) -> u64 {
        while (self.rows.len() >= WAITING_ROWS || self.index.bytes > WAITING_BYTES)
            && let Some(&oldest) = self.rows.keys().next()
        {
            self.remove(oldest);
            self.tally.expired = self.tally.expired.saturating_add(1);
        }
        let place = asked.known.place;
        self.is_in_use = true;
        self.index.places.insert((asked.key, place));
        self.index.bytes += asked.bytes();
        self.rows.insert(place, asked);
        place
    }

    pub fn said_of(&self, place: u64) -> Option<&Said> {
        self.rows.get(&place)?.said.as_ref()
    }

    /// Takes the row that a label with this `key` belongs to, when the `latest` row with a label is
    /// at that place. A pipeline may change the cells in between, so a label that has no id and
    /// matches no row gets the next row.
    pub fn take(&mut self, key: Key, latest: u64) -> Option<Asked> {
        let own = self.place_of(key, latest).or_else(|| self.place_of(key, 0));
        let is_for_it = |asked: &Asked| asked.key == key || own.is_none() && !key.is_id;
        let mut asked = self.lingering.take().filter(is_for_it).or_else(|| {
            let next = self.rows.range(latest.saturating_add(1)..).next();
            let next = next.filter(|(_, asked)| !key.is_id && !asked.key.is_id);
            let place = own.or(next.map(|(&place, _)| place))?;
            self.remove(place)
        })?;
        if let Some(copies) = asked.copies.checked_sub(1) {
            asked.copies = copies;
            self.lingering = Some(asked.clone());
        }
        Some(asked)
    }

    fn place_of(&self, key: Key, from: u64) -> Option<u64> {
        let mut own = self.index.places.range((key, from)..=(key, u64::MAX));
        Some(own.next()?.1)
    }

    fn remove(&mut self, place: u64) -> Option<Asked> {
        let asked = self.rows.remove(&place)?;
        self.index.places.remove(&(asked.key, place));
        self.index.bytes -= asked.bytes();
        Some(asked)
    }

    pub fn restore(&mut self) {
        self.index = Index {
            places: self.rows.iter().map(|(&at, it)| (it.key, at)).collect(),
            answered: self.answered.iter().copied().collect(),
            bytes: self.rows.values().map(Asked::bytes).sum(),
        };
    }

    /// Whether it could have been saved by a stream of so many `rows` and `classes`.
    pub fn is_whole(&self, rows: u64, classes: usize) -> bool {
        let fits = |said: &Said| {
            (said.class.saturating_add(1)..=classes).contains(&said.probabilities.len())
        };
        let is_possible = |Asked { known, said, .. }: &Asked| {
            known.place <= rows
                && known.commonest.is_none_or(|it| (it as usize) < classes)
                && said.as_ref().is_none_or(fits)
        };
        self.tally.repeated.max(self.tally.unmatched) < 1 << 62
            && self.rows.iter().all(|(&place, it)| it.known.place == place)
            && self.rows.values().chain(&self.lingering).all(is_possible)
    }
}
