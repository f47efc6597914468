//! Where bytes come from.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use flate2::bufread::MultiGzDecoder;

use crate::{Error, Result, limits};

type Stream = Box<dyn Read + Send>;

/// A file, standard input, or bytes from elsewhere, with the name that messages give it.
#[derive(Clone)]
pub struct Source {
    name: String,
    pub(crate) origin: Origin,
}

#[derive(Clone)]
pub(crate) enum Origin {
    Path(PathBuf),
    Bytes(Arc<[u8]>),
    Copy(Arc<File>),
    #[cfg(feature = "arrow")]
    Arrow(Arc<Batches>),
    /// What can be read only once, and whether it is live.
    Stream(Arc<Mutex<Option<Stream>>>, bool),
}

/// Arrow in memory.
#[cfg(feature = "arrow")]
pub(crate) struct Batches {
    pub schema: arrow_schema::SchemaRef,
    pub batches: Vec<arrow_array::RecordBatch>,
}

/// An open source, decompressed.
pub(crate) struct Bytes {
    pub name: String,
    pub reader: BufReader<Stream>,
    pub gzip: bool,
    /// Whether a read may wait for a writer that is itself waiting for our answer.
    pub live: bool,
    /// The file itself, if `reader` gives exactly its bytes.
    #[cfg_attr(not(any(feature = "parquet", feature = "xlsx")), expect(dead_code))]
    file: Option<File>,
}

impl Source {
    fn new(name: impl Into<String>, origin: Origin) -> Self {
        let name = name.into();
        Self { name, origin }
    }

    /// The file, or the folder of Parquet files, at `path`; `-` is standard input.
    pub fn path(path: impl AsRef<Path>) -> Self {
        match path.as_ref() {
            path if path == Path::new("-") => Self::stream("standard input", io::stdin()),
            path => Self::new(path.display().to_string(), Origin::Path(path.into())),
        }
    }

    /// The contents of a file.
    pub fn bytes(name: impl Into<String>, bytes: impl AsRef<[u8]>) -> Self {
        Self::new(name, Origin::Bytes(bytes.as_ref().into()))
    }

    /// Arrow record batches, which are read as a Parquet file of them would be.
    ///
    /// # Panics
    ///
    /// Reading may panic if a batch has fewer columns than the `schema`.
    #[cfg(feature = "arrow")]
    pub fn arrow(
        name: impl Into<String>,
        schema: arrow_schema::SchemaRef,
        batches: Vec<arrow_array::RecordBatch>,
    ) -> Self {
        Self::new(name, Origin::Arrow(Arc::new(Batches { schema, batches })))
    }

    /// A pipe or the like, which can be read once. Its rows are given as soon as they arrive.
    pub fn stream(name: impl Into<String>, stream: impl Read + Send + 'static) -> Self {
        Self::new(name, once(stream, true))
    }

    /// The name that messages give it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The raw bytes, the regular file that holds them if any, and whether they are live.
    fn connect(&self) -> io::Result<(Stream, Option<File>, bool)> {
        let file = match &self.origin {
            Origin::Bytes(bytes) => return Ok((Box::new(Cursor::new(bytes.clone())), None, false)),
            Origin::Stream(stream, live) => {
                let stream = stream.lock().ok().and_then(|mut stream| stream.take());
                let stream = stream.ok_or_else(|| io::Error::other("it was already read"))?;
                return Ok((stream, None, *live));
            }
            #[cfg(feature = "arrow")]
            Origin::Arrow(_) => return Err(io::Error::other("it is a table, not text")),
            Origin::Path(path) => File::open(path)?,
            Origin::Copy(file) => file.try_clone()?,
        };
        if !file.metadata()?.is_file() {
            return Ok((Box::new(file), None, true));
        }
        (&file).rewind()?;
        Ok((Box::new(file.try_clone()?), Some(file), false))
    }

    pub(crate) fn open(&self) -> Result<Bytes> {
        let open = || {
            let (stream, file, live) = self.connect()?;
            let mut reader = BufReader::new(stream);
            let gzip = reader.fill_buf()?.starts_with(b"\x1f\x8b");
            if gzip {
                reader = BufReader::new(Box::new(Unpacked::new(reader, limits::COMPRESSED)));
                reader.fill_buf()?;
            }
            Ok(Bytes {
                name: self.name.clone(),
                reader,
                gzip,
                live,
                file: file.filter(|_| !gzip),
            })
        };
        open().map_err(|error| Error::io(&self.name, error))
    }

    /// Whether it can be opened again, and read from two places at once.
    pub(crate) fn reopens(&self) -> bool {
        match &self.origin {
            Origin::Path(path) => path.is_file() || path.is_dir(),
            origin => !matches!(origin, Origin::Copy(_) | Origin::Stream(..)),
        }
    }

    /// Two sources of the same bytes, to be read one after the other. A pipe is copied to a
    /// temporary file as the first is read.
    pub fn twice(&self) -> Result<(Self, Self)> {
        if self.reopens() {
            return Ok((self.clone(), self.clone()));
        }
        let (stream, ..) = self.connect().map_err(|e| Error::io(&self.name, e))?;
        let copy = Arc::new(temporary_file(&self.name)?);
        let second = Self::new(&self.name, Origin::Copy(copy.clone()));
        let first = Self::new(&self.name, once(Tee { stream, copy }, false));
        Ok((first, second))
    }
}

fn once(stream: impl Read + Send + 'static, live: bool) -> Origin {
    Origin::Stream(Arc::new(Mutex::new(Some(Box::new(stream)))), live)
}

#[cfg(any(feature = "parquet", feature = "xlsx"))]
impl Bytes {
    /// The bytes as a file, for the formats that keep their index at the end.
    pub fn into_file(mut self) -> Result<File> {
        let mut file = match self.file {
            Some(file) => file,
            None => {
                let mut file = temporary_file(&self.name)?;
                io::copy(&mut self.reader, &mut file).map_err(|e| Error::io(&self.name, e))?;
                file
            }
        };
        file.rewind().map_err(|e| Error::io(&self.name, e))?;
        Ok(file)
    }
}

fn temporary_file(name: &str) -> Result<File> {
    tempfile::tempfile().map_err(|error| {
        let why = format!("cannot keep a temporary copy ({error}); set TMPDIR to a folder");
        Error::new(name, why)
    })
}

/// The contents of a gzip stream, as long as they keep within the limit for its size.
struct Unpacked {
    /// `Take` counts the packed bytes, down from the greatest number.
    decoder: MultiGzDecoder<io::Take<BufReader<Stream>>>,
    bytes: u64,
    limit: limits::Unpacking,
}

impl Unpacked {
    fn new(packed: BufReader<Stream>, limit: limits::Unpacking) -> Self {
        Self {
            decoder: MultiGzDecoder::new(packed.take(u64::MAX)),
            bytes: 0,
            limit,
        }
    }
}

impl Read for Unpacked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.decoder.read(buffer)?;
        self.bytes += read as u64;
        match self.bytes > self.limit.bytes(u64::MAX - self.decoder.get_ref().limit()) {
            true => Err(io::Error::other(self.limit.exceeded())),
            false => Ok(read),
        }
    }
}

struct Tee {
    stream: Stream,
    copy: Arc<File>,
}

impl Read for Tee {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.stream.read(buffer)?;
        self.copy.write_all(&buffer[..read])?;
        Ok(read)
    }
}

#[cfg(test)]
mod tests {
    use flate2::Compression;
    use flate2::write::GzEncoder;

    use super::*;

    #[test]
    fn gzip_may_unpack_to_the_limit_and_no_further() {
        let unpack = |bytes: usize| {
            let mut packed = GzEncoder::new(Vec::new(), Compression::default());
            packed.write_all(&vec![b'x'; bytes])?;
            let packed: Stream = Box::new(Cursor::new(packed.finish()?));
            let limit = limits::Unpacking {
                mebibytes: 1,
                ..limits::COMPRESSED
            };
            io::copy(
                &mut Unpacked::new(BufReader::new(packed), limit),
                &mut io::sink(),
            )
        };
        assert_eq!(unpack(1 << 20).unwrap(), 1 << 20);
        let refusal = unpack((1 << 20) + 1).unwrap_err().to_string();
        assert!(refusal.contains("unpacks to more than the limit"));
    }
}
