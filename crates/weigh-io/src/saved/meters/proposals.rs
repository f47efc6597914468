//! The records that a run has changed, kept in a nameless file until the run is accepted.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

pub(super) struct Proposals {
    file: File,
    /// Where each record starts, its length, and the room that it has to grow in.
    pub places: BTreeMap<String, (u64, usize, usize)>,
    end: u64,
}

impl Proposals {
    /// None yet. They are kept beside the `state`, since the temporary folder may be in memory.
    pub(super) fn beside(state: &Path) -> io::Result<Self> {
        let state = std::path::absolute(state)?;
        let file = tempfile::tempfile_in(state.parent().unwrap_or(&state))?;
        let (places, end) = (BTreeMap::new(), 0);
        Ok(Self { file, places, end })
    }

    pub(super) fn get(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        let Some(&(start, length, _)) = self.places.get(name) else {
            return Ok(None);
        };
        let mut record = vec![0; length];
        (&self.file).seek(SeekFrom::Start(start))?;
        (&self.file).read_exact(&mut record)?;
        Ok(Some(record))
    }

    pub(super) fn insert(&mut self, name: &str, record: &[u8]) -> io::Result<()> {
        let (start, room) = match self.places.get(name) {
            Some(&(start, _, room)) if record.len() <= room => (start, room),
            _ => (self.end, record.len().next_power_of_two()),
        };
        self.end = self.end.max(start + room as u64);
        self.places.insert(name.into(), (start, record.len(), room));
        self.file.seek(SeekFrom::Start(start))?;
        self.file.write_all(record)
    }
}
