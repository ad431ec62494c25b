//! The model file: a header of magic word, version, pipeline, length and checksum, then bincode.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use atomicwrites::{AllowOverwrite, AtomicFile};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Error;

const MAGIC: &[u8; 8] = b"OBJDISC\0";
const VERSION: u32 = 2;
/// Several times the largest model that the other limits allow.
const MAX_BODY_BYTES: usize = 1 << 30;

/// What the header has in place of the pipeline if the body is a map.
const MAP: u32 = 3;

/// Which of the two pipelines made a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pipeline {
    /// [`scans`](crate::scans).
    Scans = 1,
    /// [`views`](crate::views).
    Views = 2,
}

impl Pipeline {
    /// Reads from a model file's header which pipeline's `Model::load` opens it.
    ///
    /// # Errors
    /// If the file cannot be read, or its header is not that of a model.
    pub fn of_model(path: impl AsRef<Path>) -> Result<Self, Error> {
        let read = || Ok(Header::read(&mut File::open(&path)?)?.pipeline);
        read().map_err(in_file(path.as_ref()))
    }
}

impl fmt::Display for Pipeline {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Scans => "scans",
            Self::Views => "views",
        })
    }
}

/// What is wrong with a model file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ModelFault {
    /// The operating system refused.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It does not begin with the magic word.
    #[error("this is not an objdisc model")]
    NotAModel,
    /// It ends early.
    #[error("the model is cut short: it ends after {0} bytes")]
    CutShort(usize),
    /// A later release wrote it.
    #[error("the model has format version {0}, newer than {VERSION}: upgrade objdisc to open it")]
    Newer(u32),
    /// The other pipeline made it.
    #[error("this is a model of {found}, but a model of {expected} is needed")]
    OtherPipeline {
        /// The pipeline that made it.
        found: Pipeline,
        /// The pipeline that was to open it.
        expected: Pipeline,
    },
    /// It is a map that has no classes to offer.
    #[error("this map has no classes yet")]
    NoClasses,
    /// Its bytes have changed since it was saved.
    #[error("the model is damaged: {0}")]
    Damaged(String),
}

fn damaged(cause: impl ToString) -> ModelFault {
    ModelFault::Damaged(cause.to_string())
}

fn in_file(path: &Path) -> impl FnOnce(ModelFault) -> Error + '_ {
    |fault| Error::ModelFile { path: path.to_owned(), fault }
}

struct Header {
    version: u32,
    pipeline: Pipeline,
    holds_map: bool,
    body_bytes: u32,
    body_checksum: u32,
}

impl Header {
    const BYTES: usize = 28;

    /// The header has a checksum of its own, so that damage is not taken for a cut or for the
    /// other pipeline.
    fn to_bytes(&self) -> Vec<u8> {
        let kind = if self.holds_map { MAP } else { self.pipeline as u32 };
        let words = [self.version, kind, self.body_bytes, self.body_checksum];
        let mut bytes = [MAGIC, words.map(u32::to_le_bytes).as_flattened()].concat();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    fn read(file: &mut File) -> Result<Self, ModelFault> {
        let mut bytes = Vec::new();
        file.take(Self::BYTES as u64).read_to_end(&mut bytes)?;
        if bytes.iter().zip(MAGIC).any(|(found, magic)| found != magic) {
            return Err(ModelFault::NotAModel);
        }
        let &[_, _, version, pipeline, body_bytes, body_checksum, checksum] = bytes.as_chunks().0
        else {
            return Err(ModelFault::CutShort(bytes.len()));
        };
        let [version, pipeline, body_bytes, body_checksum] =
            [version, pipeline, body_bytes, body_checksum].map(u32::from_le_bytes);
        if crc32fast::hash(&bytes[..Self::BYTES - 4]) != u32::from_le_bytes(checksum) {
            return Err(damaged("its header does not match its checksum"));
        }
        let holds_map = pipeline == MAP;
        let pipeline = match (version, pipeline) {
            (1..=VERSION, 1) | (VERSION, MAP) => Pipeline::Scans,
            (1..=VERSION, 2) => Pipeline::Views,
            _ if version > VERSION => return Err(ModelFault::Newer(version)),
            _ => return Err(damaged("its header names no known version and pipeline")),
        };
        Ok(Self { version, pipeline, holds_map, body_bytes, body_checksum })
    }
}

fn encoding() -> impl bincode::config::Config {
    bincode::config::standard().with_limit::<MAX_BODY_BYTES>()
}

/// Replaces `path` with the model, or leaves it as it was.
pub(crate) fn save(path: &Path, pipeline: Pipeline, model: &impl Serialize) -> Result<(), Error> {
    save_body(path, pipeline, false, model)
}

/// As [`save`]. A map's first field must be an optional model of scans.
pub(crate) fn save_map(path: &Path, map: &impl Serialize) -> Result<(), Error> {
    save_body(path, Pipeline::Scans, true, map)
}

fn save_body(
    path: &Path,
    pipeline: Pipeline,
    holds_map: bool,
    model: &impl Serialize,
) -> Result<(), Error> {
    let write = || {
        let body = bincode::serde::encode_to_vec(model, encoding()).map_err(io::Error::other)?;
        if body.len() > MAX_BODY_BYTES / 2 {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let body_checksum = crc32fast::hash(&body);
        let header = Header {
            version: VERSION,
            pipeline,
            holds_map,
            body_bytes: body.len() as u32,
            body_checksum,
        };
        let whole = |file: &mut File| {
            if let Ok(earlier) = fs::metadata(path) {
                // Some file systems, such as FAT, have no permissions to keep.
                let _ = file.set_permissions(earlier.permissions());
            }
            file.write_all(&header.to_bytes()).and(file.write_all(&body))
        };
        // A link such as `current.objdisc` stays one, and the model behind it changes.
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        AtomicFile::new(target, AllowOverwrite).write(whole).map_err(io::Error::from)
    };
    write().map_err(ModelFault::Io).map_err(in_file(path))
}

/// Reads a model of the `expected` pipeline, which `validate` then has to pass. In format 1 it
/// is a `V1`.
pub(crate) fn load<V1: DeserializeOwned + Into<M>, M: DeserializeOwned>(
    path: &Path,
    expected: Pipeline,
    validate: impl FnOnce(&M) -> Result<(), Error>,
) -> Result<M, Error> {
    let read = || {
        let model = match read_body(&mut File::open(path)?, expected)? {
            (header, body) if header.holds_map => {
                decode::<Option<M>>(&body)?.ok_or(ModelFault::NoClasses)?
            }
            (header, body) if header.version == 1 => decode::<V1>(&body)?.into(),
            (_, body) => decode(&body)?,
        };
        validate(&model).map_err(damaged)?;
        Ok(model)
    };
    read().map_err(in_file(path))
}

pub(crate) fn holds_map(path: &Path) -> Result<bool, Error> {
    let read = || Ok(Header::read(&mut File::open(path)?)?.holds_map);
    read().map_err(in_file(path))
}

/// As [`load`], for the whole of a file that [holds a map](holds_map).
pub(crate) fn load_map<M: DeserializeOwned>(
    path: &Path,
    validate: impl FnOnce(&M) -> Result<(), Error>,
) -> Result<M, Error> {
    let read = || {
        let map = decode(&read_body(&mut File::open(path)?, Pipeline::Scans)?.1)?;
        validate(&map).map_err(damaged)?;
        Ok(map)
    };
    read().map_err(in_file(path))
}

fn decode<M: DeserializeOwned>(body: &[u8]) -> Result<M, ModelFault> {
    Ok(bincode::serde::decode_from_slice(body, encoding()).map_err(damaged)?.0)
}

fn read_body(file: &mut File, expected: Pipeline) -> Result<(Header, Vec<u8>), ModelFault> {
    let header = Header::read(file)?;
    if header.pipeline != expected {
        return Err(ModelFault::OtherPipeline { found: header.pipeline, expected });
    }
    // One byte more than promised, so that anything appended fails the checksum.
    let mut body = Vec::new();
    file.take(u64::from(header.body_bytes) + 1).read_to_end(&mut body)?;
    if body.len() < header.body_bytes as usize {
        return Err(ModelFault::CutShort(Header::BYTES + body.len()));
    }
    if crc32fast::hash(&body) != header.body_checksum {
        return Err(damaged("its contents do not match their checksum"));
    }
    Ok((header, body))
}
