//! One Parquet file. A field within a struct becomes the column `outer.inner`.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::iter;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, BooleanArray, RecordBatch};
use arrow_schema::{DataType, Field, Fields, Schema, TimeUnit};
use arrow_select::nullif::nullif;
use itertools::Itertools;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder,
};
use parquet::arrow::{ARROW_SCHEMA_META_KEY, ProjectionMask};
use parquet::basic::{LogicalType, Type as Physical};
use parquet::errors::ParquetError;
use parquet::file::reader::{ChunkReader, Length};
use parquet::schema::types::TypePtr;

use crate::cell::arrow;
use crate::cell::extension::{self, UUID};

use crate::{Error, Result, limits};

type Decoded<T> = std::result::Result<T, ParquetError>;
/// A number of rows, and an array of so many for each leaf.
type Stretch = (usize, Vec<ArrayRef>);
type Stretches = Box<dyn Iterator<Item = Result<Stretch>> + Send>;

pub(super) struct Part {
    pub name: String,
    place: Place,
    metadata: ArrowReaderMetadata,
    leaves: Vec<Leaf>,
    /// The columns that hold maps, or lists of anything but texts.
    pub unread: Vec<String>,
}

/// A folder may have more parts than a process may have open files.
enum Place {
    Open(Shared),
    Path(PathBuf),
}

/// A column of single values.
struct Leaf {
    field: Field,
    /// Its place among the file's columns, and then in each struct around it.
    path: Vec<usize>,
}

impl Part {
    pub fn at(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let file = File::open(path).map_err(|error| Error::io(&name, error))?;
        let place = Place::Path(path.into());
        Self::of_file(&name, file).map(|part| Self { place, ..part })
    }

    pub fn of_file(name: &str, file: File) -> Result<Self> {
        let file = Shared::new(file).map_err(|error| Error::io(name, error))?;
        let options = ArrowReaderOptions::new();
        let stored = guarded(name, || ArrowReaderMetadata::load(&file, options))?;
        // Each value takes a byte at the least once it is read, however well it was packed.
        let chunks = (stored.metadata().row_groups().iter()).flat_map(|group| {
            let chunks = group.columns().iter();
            chunks.map(|chunk| chunk.uncompressed_size().max(group.num_rows()) as u64)
        });
        if chunks.fold(0, u64::saturating_add) > limits::COMPRESSED.bytes(file.length) {
            return Err(Error::new(name, limits::COMPRESSED.exceeded()));
        }
        let columns = stored.parquet_schema().root_schema().get_fields();
        let fields = retyped(stored.schema().fields(), columns);
        let metadata = (read_as(&stored, with_coded_strings(&fields)))
            .or_else(|_| guarded(name, || read_as(&stored, fields.clone())))?;
        let mut part = Self {
            name: name.into(),
            place: Place::Open(file),
            metadata,
            leaves: Vec::new(),
            unread: Vec::new(),
        };
        part.add_leaves(&fields, "", &[]);
        Ok(part)
    }

    fn add_leaves(&mut self, fields: &Fields, outer: &str, above: &[usize]) {
        for (place, field) in fields.iter().enumerate() {
            let (name, path) = (
                format!("{outer}{}", field.name()),
                [above, &[place]].concat(),
            );
            match field.data_type() {
                DataType::Struct(inner) => {
                    self.add_leaves(inner, &format!("{}.", name.trim()), &path)
                }
                other if arrow::is_read(other) || extension::is_list_of_texts(other) => {
                    let field = Field::clone(field).with_name(name);
                    self.leaves.push(Leaf { field, path });
                }
                _ => self.unread.push(name),
            }
        }
    }

    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.leaves.iter().map(|leaf| &leaf.field)
    }

    /// The columns of instants whose zone is lost. Parquet stores instants in UTC, and only writers
    /// that build on Arrow note the zone beside them.
    pub fn in_utc(&self) -> Vec<String> {
        let about = self.metadata.metadata().file_metadata();
        let pairs = about.key_value_metadata();
        let has_zones = (pairs.into_iter().flatten()).any(|pair| pair.key == ARROW_SCHEMA_META_KEY);
        let is_instant =
            |field: &&Field| matches!(field.data_type(), DataType::Timestamp(_, Some(_)));
        let instants = self.fields().filter(is_instant).filter(|_| !has_zones);
        instants.map(|field| field.name().clone()).collect()
    }

    pub fn rows(&self) -> usize {
        let groups = self.metadata.metadata().row_groups().iter();
        groups.map(|group| group.num_rows() as usize).sum()
    }

    pub fn groups(&self) -> usize {
        self.metadata.metadata().num_row_groups()
    }

    /// These `leaves` of one row group, at most `rows` rows at a time. Within a group, a column of
    /// categories keeps its list of values, and so their order.
    pub fn read(&self, group: usize, leaves: Vec<usize>, rows: usize) -> Stretches {
        let paths = leaves.iter().map(|&leaf| self.leaves[leaf].path.clone());
        let paths: Vec<Vec<usize>> = paths.collect();
        let roots: Vec<usize> = paths.iter().map(|path| path[0]).sorted().dedup().collect();
        let reader = guarded(&self.name, || {
            let file = match &self.place {
                Place::Open(file) => file.clone(),
                Place::Path(path) => Shared::new(File::open(path)?)?,
            };
            let mask = ProjectionMask::roots(self.metadata.parquet_schema(), roots.clone());
            ParquetRecordBatchReaderBuilder::new_with_metadata(file, self.metadata.clone())
                .with_row_groups(vec![group])
                .with_projection(mask)
                .with_batch_size(rows)
                .build()
        });
        let (name, mut reader) = match reader {
            Ok(reader) => (self.name.clone(), reader),
            Err(error) => return Box::new(iter::once(Err(error))),
        };
        let stretch = move |batch: RecordBatch| -> Decoded<Stretch> {
            let leaf = |path: &Vec<usize>| {
                let root = batch.column(roots.partition_point(|&root| root < path[0]));
                path[1..].iter().try_fold(root.clone(), child)
            };
            let arrays = paths.iter().map(leaf).collect::<Decoded<_>>()?;
            Ok((batch.num_rows(), arrays))
        };
        let mut next = move || reader.next().transpose()?.map(&stretch).transpose();
        Box::new(iter::from_fn(move || guarded(&name, &mut next).transpose()))
    }
}

/// A field of a struct, which is null wherever the struct is.
fn child(outer: ArrayRef, &place: &usize) -> Decoded<ArrayRef> {
    let inner = outer.as_struct().column(place);
    Ok(match outer.nulls() {
        Some(nulls) => nullif(inner, &BooleanArray::new(!nulls.inner(), None))?,
        None => inner.clone(),
    })
}

/// The `fields` with what the library leaves out of the types of their `columns`. It reads INT96 in
/// nanoseconds, in which a date after 2262 wraps around, and does not mark a UUID.
fn retyped(fields: &Fields, columns: &[TypePtr]) -> Fields {
    let retype = |(stored, column): (&Arc<Field>, &TypePtr)| {
        let mut field = Field::clone(stored);
        match stored.data_type() {
            DataType::Struct(inner) if column.is_group() => {
                field.set_data_type(DataType::Struct(retyped(inner, column.get_fields())));
            }
            DataType::Timestamp(_, zone) if column.get_physical_type() == Physical::INT96 => {
                field.set_data_type(DataType::Timestamp(TimeUnit::Microsecond, zone.clone()));
            }
            _ if column.get_basic_info().logical_type_ref() == Some(&LogicalType::Uuid) => {
                field.metadata_mut().insert(UUID.0, UUID.1);
            }
            _ => {}
        }
        field
    };
    fields.iter().zip(columns).map(retype).collect()
}

/// The `fields` with their strings as codes into a list of texts, which is how most are stored.
fn with_coded_strings(fields: &Fields) -> Fields {
    let coded = DataType::Dictionary(DataType::Int32.into(), DataType::Utf8.into());
    let fields = fields.iter().map(|field| {
        let values = match field.data_type() {
            DataType::Dictionary(_, values) => values,
            other => other,
        };
        match values.is_string() {
            true => Field::clone(field).with_data_type(coded.clone()),
            false => Field::clone(field),
        }
    });
    fields.collect()
}

/// The `stored` file, to be read as these `fields`.
fn read_as(stored: &ArrowReaderMetadata, fields: Fields) -> Decoded<ArrowReaderMetadata> {
    let schema = Arc::new(Schema::new(fields));
    let options = ArrowReaderOptions::new().with_schema(schema);
    ArrowReaderMetadata::try_new(stored.metadata().clone(), options)
}

/// The library may panic on a damaged file.
fn guarded<T>(file: &str, read: impl FnOnce() -> Decoded<T>) -> Result<T> {
    let why = match catch_unwind(AssertUnwindSafe(read)) {
        Ok(Ok(value)) => return Ok(value),
        Ok(Err(error)) => error.to_string().replace("Parquet error: ", ""),
        Err(_) => "it is damaged".into(),
    };
    let why = format!("cannot be read as Parquet: {why}");
    Err(Error::new(file, why))
}

/// A file that several threads read, each at a position of its own. The library's reader of a
/// [`File`] shares one position among all its clones.
#[derive(Clone)]
struct Shared {
    file: Arc<Mutex<File>>,
    length: u64,
    position: u64,
}

impl Shared {
    fn new(file: File) -> io::Result<Self> {
        Ok(Self {
            length: file.metadata()?.len(),
            file: Arc::new(Mutex::new(file)),
            position: 0,
        })
    }
}

impl Read for Shared {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.position))?;
        let read = file.read(buffer)?;
        self.position += read as u64;
        Ok(read)
    }
}

impl Length for Shared {
    fn len(&self) -> u64 {
        self.length
    }
}

impl ChunkReader for Shared {
    type T = BufReader<Self>;

    fn get_read(&self, start: u64) -> Decoded<Self::T> {
        let mut shared = self.clone();
        shared.position = start;
        Ok(BufReader::new(shared))
    }

    fn get_bytes(&self, start: u64, length: usize) -> Decoded<bytes::Bytes> {
        if start.saturating_add(length as u64) > self.length {
            return Err(ParquetError::EOF("the file is cut short".into()));
        }
        let mut bytes = vec![0; length];
        self.get_read(start)?.read_exact(&mut bytes)?;
        Ok(bytes.into())
    }
}
