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
    Builder, Database, DatabaseError, ReadOnlyDatabase, ReadOnlyTable, ReadableDatabase,
    ReadableTable, ReadableTableMetadata, TableDefinition,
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
use crate::{Error, Result, StateFile};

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

/// The records as the run found them.
enum Found {
    /// There is no database yet: no state at all, or one of version 1.
    Loose(BTreeMap<String, Vec<u8>>),
    Table {
        records: ReadOnlyTable<&'static str, &'static [u8]>,
        _database: Box<ReadOnlyDatabase>,
    },
}

/// A fleet's state for one run, which is one round of a [`Store`].
pub(crate) struct FleetState {
    name: String,
    found: Found,
    proposals: Mutex<Proposals>,
    is_accepted: bool,
    /// `None` until the state has had a run.
    head: Option<Head>,
    file: StateFile,
}

fn builder() -> Builder {
    let mut builder = Builder::new();
    builder.set_cache_size(CACHE_BYTES);
    builder
}

fn failure(name: &str, error: impl Into<redb::Error>) -> Error {
    match error.into() {
        redb::Error::Io(error)
            if !matches!(
                error.kind(),
                io::ErrorKind::InvalidData | io::ErrorKind::UnexpectedEof
            ) =>
        {
            Error::io(name, error)
        }
        error @ redb::Error::DatabaseAlreadyOpen => Error::new(name, error),
        error => damaged(name, error),
    }
}

fn is_database(path: &Path) -> io::Result<bool> {
    let mut start = Vec::new();
    File::open(path)?
        .take(DATABASE_MARK.len() as u64)
        .read_to_end(&mut start)?;
    Ok(start == DATABASE_MARK)
}

/// The head and the records of a database.
fn open_database(path: &Path) -> std::result::Result<(Vec<u8>, Found), redb::Error> {
    let mut builder = builder();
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
    let head = snapshot
        .open_table(HEAD)?
        .get(())?
        .map(|head| head.value().to_vec());
    let records = snapshot.open_table(METERS)?;
    Ok((
        head.unwrap_or_default(),
        Found::Table {
            records,
            _database: database.into(),
        },
    ))
}

/// The head and the records of a file of version 1.
fn migrate(name: &str, path: &Path) -> Result<(Head, Found)> {
    let old: OldFleet<SavedSettings> = Saved::open(path)?.load(Kind::ProfileState)?;
    let settings = checked(name, old.settings)?;
    // Version 1 knew that there was a column of meters, but not its name.
    let meter_column = (!old.meters.contains_key("")).then(String::new);
    let mut records = BTreeMap::new();
    for (meter, old) in old.meters {
        let migrated = old.migrate(settings).map_err(|why| damaged(name, why))?;
        records.insert(meter, encode(&migrated));
    }
    let habits = Habits {
        meter_column,
        ..Habits::default()
    };
    Ok((Head { settings, habits }, Found::Loose(records)))
}

impl FleetState {
    /// Takes the state at `path` for this run alone. It need not exist yet.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let (name, file) = (path.display().to_string(), StateFile::take(path)?);
        let io = |error| Error::io(&name, error);
        let (head, found) = if !file.exists() {
            (None, Found::Loose(BTreeMap::new()))
        } else if is_database(path).map_err(io)? {
            let (head, found) = open_database(path).map_err(|error| failure(&name, error))?;
            let SavedHead { settings, habits } =
                Saved::from_bytes(&name, head)?.load(Kind::ProfileState)?;
            let settings = checked(&name, settings)?;
            (Some(Head { settings, habits }), found)
        } else {
            migrate(&name, path).map(|(head, found)| (Some(head), found))?
        };
        let proposals = Mutex::new(Proposals::beside(path).map_err(io)?);
        Ok(Self {
            name,
            found,
            proposals,
            is_accepted: false,
            head,
            file,
        })
    }

    /// What earlier runs had in common, if there were any.
    pub(crate) fn head(&self) -> Option<&Head> {
        self.head.as_ref()
    }

    /// The number of meters that earlier runs left, less those among these different `names`.
    pub(crate) fn meters_without<'a>(&self, names: impl Iterator<Item = &'a str>) -> Stored<u64> {
        let mut left = match &self.found {
            Found::Loose(records) => records.len() as u64,
            Found::Table { records, .. } => records.len().map_err(|error| self.lost(error))?,
        };
        for name in names {
            left =
                left.saturating_sub(self.with_record(name, |record| Ok(record.is_some().into()))?);
        }
        Ok(left)
    }

    /// Looks at the record that earlier runs left under this `name`.
    fn with_record<T>(&self, name: &str, look: impl Fn(Option<&[u8]>) -> Stored<T>) -> Stored<T> {
        match &self.found {
            Found::Loose(records) => look(records.get(name).map(Vec::as_slice)),
            Found::Table { records, .. } => {
                let record = records.get(name).map_err(|error| self.lost(error))?;
                look(record.as_ref().map(|record| record.value()))
            }
        }
    }

    /// Saves all that was accepted, with this `head`.
    pub(crate) fn commit(self, Head { settings, habits }: Head) -> Result<()> {
        let (name, settings) = (self.name, Mirror::of(&settings));
        let head = to_bytes(Kind::ProfileState, &SavedHead { settings, habits })?;
        let mut proposals = (self.proposals.into_inner()).unwrap_or_else(PoisonError::into_inner);
        let mut write = |database: std::result::Result<Database, DatabaseError>,
                         mut loose: BTreeMap<String, Vec<u8>>| {
            let database = database?;
            let mut transaction = database.begin_write()?;
            // After a kill, the next run then need not read the whole fleet to find the free pages.
            transaction.set_quick_repair(true);
            transaction.open_table(HEAD)?.insert((), head.as_slice())?;
            let mut table = transaction.open_table(METERS)?;
            for meter in proposals.names() {
                loose.remove(&meter);
                table.insert(
                    meter.as_str(),
                    proposals.get(&meter)?.unwrap_or_default().as_slice(),
                )?;
            }
            for (meter, record) in loose {
                table.insert(meter.as_str(), record.as_slice())?;
            }
            drop(table);
            transaction.commit()?;
            Ok::<(), redb::Error>(database.close()?)
        };
        match self.found {
            Found::Loose(records) => {
                let draft = self.file.draft()?;
                let database = builder().create_with_backend(FileBackend::new(draft.file()?));
                write(database, records).map_err(|error| failure(&name, error))?;
                draft.commit()
            }
            table => {
                drop(table);
                write(builder().open(self.file.path()), BTreeMap::new())
                    .map_err(|error| failure(&name, error))
            }
        }
    }

    fn proposals(&self) -> MutexGuard<'_, Proposals> {
        self.proposals
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    fn lost(&self, error: impl Into<redb::Error>) -> power::Error {
        power::Error::Store(failure(&self.name, error).to_string())
    }

    fn meter(&self, record: Option<&[u8]>, settings: Settings) -> Stored<Option<Meter>> {
        let meter = record.map(|record| decode(record, settings)).transpose();
        meter.map_err(|error| power::Error::Store(damaged(&self.name, error).to_string()))
    }
}

type Stored<T> = std::result::Result<T, power::Error>;

impl Store for FleetState {
    fn names(&self) -> Stored<Vec<String>> {
        let mut names: BTreeSet<String> = match &self.found {
            Found::Loose(records) => records.keys().cloned().collect(),
            Found::Table { records, .. } => {
                let names = records
                    .iter()
                    .and_then(|rows| rows.map(|row| Ok(row?.0.value().into())).collect());
                names.map_err(|error| self.lost(error))?
            }
        };
        names.extend(
            self.proposals()
                .names()
                .into_iter()
                .filter(|_| self.is_accepted),
        );
        Ok(names.into_iter().collect())
    }

    fn accepted(&self, name: &str, settings: Settings) -> Stored<Option<Meter>> {
        if self.is_accepted
            && let Some(meter) = self.take(name, settings)?
        {
            return Ok(Some(meter));
        }
        self.with_record(name, |record| self.meter(record, settings))
    }

    fn take(&self, name: &str, settings: Settings) -> Stored<Option<Meter>> {
        let record = self
            .proposals()
            .get(name)
            .map_err(|error| self.lost(error))?;
        self.meter(record.as_deref(), settings)
    }

    fn put(&self, name: &str, meter: Option<Meter>) -> Stored<()> {
        let Some(record) = meter.as_ref().map(encode) else {
            self.proposals().remove(name);
            return Ok(());
        };
        self.proposals()
            .insert(name, &record)
            .map_err(|error| self.lost(error))
    }

    fn settle(&mut self, accept: bool) {
        self.is_accepted = accept;
        if !accept {
            self.proposals().clear();
        }
    }
}
