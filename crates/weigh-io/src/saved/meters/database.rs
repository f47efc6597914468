//! A fleet's state: a redb database with a record for each meter.
//!
//! A run only reads it until the very end, and then writes the records that it changed in one
//! transaction. So a run that fails changes no byte, and one that is killed leaves the state whole.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use redb::backends::FileBackend;
use redb::{
    Builder, DatabaseError, ReadOnlyDatabase, ReadOnlyTable, ReadableDatabase, ReadableTable,
    ReadableTableMetadata, TableDefinition,
};
use serde::{Deserialize, Serialize};
use weigh::evidence_math::{Probability, Risk};
use weigh::power::{self, Meter, Settings, Store};

use super::mirror::{Mirror, mirror};
use super::profiles::Habits;
use super::proposals::Proposals;
use super::record::{decode, encode};
use super::version_1::OldFleet;
use crate::saved::envelope::{DATABASE_MARK, Kind, Saved, damaged, to_bytes};
use crate::tuning::{CACHE_BYTES, CHECKED_BYTES};
use crate::{AtomicFile, Error, Result, StateFile};

/// One row: a [`SavedHead`] in the envelope of all saved files, which gives the version.
const HEAD: TableDefinition<(), &[u8]> = TableDefinition::new("head");
const METERS: TableDefinition<&str, &[u8]> = TableDefinition::new("meters");

/// What all runs on one state have in common.
#[derive(Clone, Debug)]
pub(crate) struct Head {
    pub(crate) settings: Settings,
    pub(crate) habits: Habits,
}

#[derive(Serialize, Deserialize)]
struct SavedHead {
    settings: SavedSettings,
    habits: Habits,
}

// Version 1 has the same fields, less `register`.
mirror!(struct SavedSettings for Settings { tolerance: f64, risk: Risk, wanted: Probability, halt: bool, register: Option<bool> });

/// The settings in the file of this `name`.
fn checked(name: &str, saved: SavedSettings) -> Result<Settings> {
    let settings = saved.restore().and_then(|it| it.check().map(|()| it));
    settings.map_err(|error| damaged(name, error))
}

type Records = ReadOnlyTable<&'static str, &'static [u8]>;
type Stored<T> = std::result::Result<T, power::Error>;

/// A fleet's state for one run, which is one round of a [`Store`].
pub(crate) struct FleetState {
    name: String,
    /// The records as the run found them, if there was a database.
    database: Option<(Records, ReadOnlyDatabase)>,
    /// The records of a file of version 1.
    migrated: BTreeMap<String, Vec<u8>>,
    proposals: Mutex<Proposals>,
    is_accepted: bool,
    /// What earlier runs had in common, if there were any.
    pub head: Option<Head>,
    file: StateFile,
}

fn builder() -> Builder {
    let mut builder = Builder::new();
    builder.set_cache_size(CACHE_BYTES);
    builder
}

fn failure(name: &str, error: impl Into<redb::Error>) -> Error {
    use io::ErrorKind::{InvalidData, UnexpectedEof};
    match error.into() {
        redb::Error::Io(error) if !matches!(error.kind(), InvalidData | UnexpectedEof) => {
            Error::io(name, error)
        }
        error @ redb::Error::DatabaseAlreadyOpen => Error::new(name, error),
        error => damaged(name, error),
    }
}

fn is_database(path: &Path) -> io::Result<bool> {
    let (mut file, mut start) = (
        File::open(path)?.take(DATABASE_MARK.len() as u64),
        Vec::new(),
    );
    file.read_to_end(&mut start)?;
    Ok(start == DATABASE_MARK)
}

impl FleetState {
    /// Takes the state at `path` for this run alone. It need not exist yet.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let (name, file) = (&path.display().to_string(), StateFile::take(path)?);
        let io = |error| Error::io(name, error);
        let mut state = Self {
            name: name.clone(),
            database: None,
            migrated: BTreeMap::new(),
            proposals: Mutex::new(Proposals::beside(path).map_err(io)?),
            is_accepted: false,
            head: None,
            file,
        };
        if path.exists() && is_database(path).map_err(io)? {
            let head = state
                .open_database()
                .map_err(|error| failure(name, error))?;
            let head: SavedHead = Saved::from_bytes(name, head)?.load(Kind::ProfileState)?;
            let (settings, habits) = (checked(name, head.settings)?, head.habits);
            state.head = Some(Head { settings, habits });
        } else if path.exists() {
            state.migrate(Saved::open(path)?.load(Kind::ProfileState)?)?;
        }
        Ok(state)
    }

    /// Opens the records of the database, and gives its head.
    fn open_database(&mut self) -> std::result::Result<Vec<u8>, redb::Error> {
        let (path, mut builder) = (&self.file.path, builder());
        builder.set_check_integrity_on_open(path.metadata()?.len() <= CHECKED_BYTES);
        let database = match builder.open_read_only(path) {
            // A run was killed as it wrote. Opening for writing rolls that back.
            Err(DatabaseError::RepairAborted) => {
                builder.open(path)?.close()?;
                builder.open_read_only(path)?
            }
            opened => opened?,
        };
        let snapshot = database.begin_read()?;
        let head = snapshot.open_table(HEAD)?;
        self.database = Some((snapshot.open_table(METERS)?, database));
        Ok(head.get(())?.map_or(Vec::new(), |it| it.value().to_vec()))
    }

    /// Takes on the head and the records of a file of version 1.
    fn migrate(&mut self, old: OldFleet<SavedSettings>) -> Result<()> {
        let (settings, mut habits) = (checked(&self.name, old.settings)?, Habits::default());
        // Version 1 knew that there was a column of meters, but not its name.
        habits.meter_column = (!old.meters.contains_key("")).then(String::new);
        self.head = Some(Head { settings, habits });
        for (name, meter) in old.meters {
            let meter = (meter.migrate(settings)).map_err(|why| damaged(&self.name, why))?;
            self.migrated.insert(name, encode(&meter));
        }
        Ok(())
    }

    /// The number of meters that earlier runs left, less those among these different `names`.
    pub(crate) fn meters_without<'a>(&self, names: impl Iterator<Item = &'a str>) -> Stored<u64> {
        let mut left = match &self.database {
            None => self.migrated.len() as u64,
            Some((records, _)) => records.len().map_err(|error| self.lost(error))?,
        };
        for name in names {
            left = left.saturating_sub(self.record(name)?.is_some().into());
        }
        Ok(left)
    }

    /// The record that earlier runs left under this `name`.
    fn record(&self, name: &str) -> Stored<Option<Vec<u8>>> {
        let Some((records, _)) = &self.database else {
            return Ok(self.migrated.get(name).cloned());
        };
        let record = records.get(name).map_err(|error| self.lost(error))?;
        Ok(record.map(|record| record.value().to_vec()))
    }

    /// Saves all that was accepted, with this `head`. A new database is built in a draft.
    pub(crate) fn commit(mut self, Head { settings, habits }: Head) -> Result<()> {
        let settings = Mirror::of(&settings);
        let head = to_bytes(Kind::ProfileState, &SavedHead { settings, habits })?;
        let is_new = self.database.take().is_none();
        let draft = is_new.then(|| self.file.draft()).transpose()?;
        let write = || {
            let database = match &draft {
                Some(draft) => builder().create_with_backend(FileBackend::new(draft.file()?))?,
                None => builder().open(&self.file.path)?,
            };
            let mut transaction = database.begin_write()?;
            // After a kill, the next run then need not read the whole fleet to find the free pages.
            transaction.set_quick_repair(true);
            transaction.open_table(HEAD)?.insert((), head.as_slice())?;
            let (mut table, proposals) = (transaction.open_table(METERS)?, self.proposals());
            for (meter, record) in &self.migrated {
                table.insert(meter.as_str(), record.as_slice())?;
            }
            for meter in proposals.places.keys() {
                let record = proposals.get(meter)?.unwrap_or_default();
                table.insert(meter.as_str(), record.as_slice())?;
            }
            drop(table);
            transaction.commit()?;
            Ok::<(), redb::Error>(database.close()?)
        };
        write().map_err(|error| failure(&self.name, error))?;
        draft.map_or(Ok(()), AtomicFile::commit)
    }

    fn proposals(&self) -> MutexGuard<'_, Proposals> {
        (self.proposals.lock()).unwrap_or_else(PoisonError::into_inner)
    }

    fn lost(&self, error: impl Into<redb::Error>) -> power::Error {
        power::Error::Store(failure(&self.name, error).to_string())
    }

    fn meter(&self, record: Option<Vec<u8>>, settings: Settings) -> Stored<Option<Meter>> {
        let meter = record.map(|record| decode(&record, settings)).transpose();
        meter.map_err(|error| power::Error::Store(damaged(&self.name, error).to_string()))
    }
}

impl Store for FleetState {
    fn names(&self) -> Stored<Vec<String>> {
        let mut names: BTreeSet<String> = self.migrated.keys().cloned().collect();
        if let Some((records, _)) = &self.database {
            for row in records.iter().map_err(|error| self.lost(error))? {
                names.insert(row.map_err(|error| self.lost(error))?.0.value().into());
            }
        }
        if self.is_accepted {
            names.extend(self.proposals().places.keys().cloned());
        }
        Ok(names.into_iter().collect())
    }

    fn accepted(&self, name: &str, settings: Settings) -> Stored<Option<Meter>> {
        match self.is_accepted && self.proposals().places.contains_key(name) {
            true => self.take(name, settings),
            false => self.meter(self.record(name)?, settings),
        }
    }

    fn take(&self, name: &str, settings: Settings) -> Stored<Option<Meter>> {
        let record = self.proposals().get(name);
        self.meter(record.map_err(|error| self.lost(error))?, settings)
    }

    fn put(&self, name: &str, meter: Option<Meter>) -> Stored<()> {
        match meter.as_ref().map(encode) {
            Some(record) => (self.proposals().insert(name, &record)).map_err(|it| self.lost(it))?,
            None => _ = self.proposals().places.remove(name),
        }
        Ok(())
    }

    fn settle(&mut self, accept: bool) {
        self.is_accepted = accept;
        self.proposals().places.retain(|_, _| accept);
    }
}
