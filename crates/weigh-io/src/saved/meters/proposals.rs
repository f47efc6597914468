//! The records that a run has changed, kept in a nameless file until the run is accepted.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

/// Where a record is, and the room that it has to grow in.
#[derive(Clone, Copy)]
struct Place {
    start: u64,
    length: usize,
    room: usize,
}

pub(super) struct Proposals {
    file: File,
    places: BTreeMap<String, Place>,
    end: u64,
}

impl Proposals {
    /// None yet. They are kept beside the `state`, since the temporary folder may be in memory.
    pub(super) fn beside(state: &Path) -> io::Result<Self> {
        let state = std::path::absolute(state)?;
        let file = tempfile::tempfile_in(state.parent().unwrap_or(&state))?;
        Ok(Self {
            file,
            places: BTreeMap::new(),
            end: 0,
        })
    }

    /// The names that have a record, in order.
    pub(super) fn names(&self) -> Vec<String> {
        self.places.keys().cloned().collect()
    }

    pub(super) fn get(&mut self, name: &str) -> io::Result<Option<Vec<u8>>> {
        let Some(place) = self.places.get(name) else {
            return Ok(None);
        };
        let mut record = vec![0; place.length];
        self.file.seek(SeekFrom::Start(place.start))?;
        self.file.read_exact(&mut record)?;
        Ok(Some(record))
    }

    pub(super) fn insert(&mut self, name: &str, record: &[u8]) -> io::Result<()> {
        let length = record.len();
        let place = match self.places.get(name).filter(|place| length <= place.room) {
            Some(&place) => Place { length, ..place },
            None => Place {
                start: self.end,
                length,
                room: length.next_power_of_two(),
            },
        };
        self.end = self.end.max(place.start + place.room as u64);
        self.places.insert(name.into(), place);
        self.file.seek(SeekFrom::Start(place.start))?;
        self.file.write_all(record)
    }

    pub(super) fn remove(&mut self, name: &str) {
        self.places.remove(name);
    }

    pub(super) fn clear(&mut self) {
        self.places.clear();
    }
}
