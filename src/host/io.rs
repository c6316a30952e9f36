//! What a program has open. Unlike a host, this is part of the VM's state: it is plain data, and is copied with it.

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};

use super::zlib::{Deflater, Inflater};
use super::{FileError, FileHandle, FileResult, Stream};
use crate::classfile::Blob;

/// What a file descriptor reads or writes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Source {
    Input,
    Output(Stream),
    File(FileHandle),
    /// One of the VM's own read-only files.
    Bytes(Blob),
    /// `/dev/random` and `/dev/urandom`, which are seeded like everything else in a run.
    Random,
    Null,
    /// The names that a folder listing has yet to give.
    Listing(VecDeque<String>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Descriptor {
    pub source: Source,
    /// The name that it was opened by.
    pub path: String,
    pub position: u64,
    pub append: bool,
    pub writable: bool,
}

/// Things that Java code knows by a small number. As with POSIX descriptors, the numbers stay small.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Table<T>(BTreeMap<u32, T>);

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> Table<T> {
    /// How many files a program may have open, and how many zip streams of each kind.
    pub const LIMIT: usize = 4096;

    pub fn is_full(&self) -> bool {
        self.0.len() >= Self::LIMIT
    }

    pub fn is_half_full(&self) -> bool {
        self.0.len() >= Self::LIMIT / 2
    }

    /// Adds an entry. Its number is 3 or more, and so neither a null address nor a standard stream.
    pub fn add(&mut self, entry: T) -> u32 {
        let number = self.0.last_key_value().map_or(0, |(number, _)| number + 1).max(3);
        self.0.insert(number, entry);
        number
    }

    pub fn get(&mut self, number: u32) -> FileResult<&mut T> {
        self.0.get_mut(&number).ok_or(FileError::BadHandle)
    }

    pub fn remove(&mut self, number: u32) -> Option<T> {
        self.0.remove(&number)
    }
}

/// A VM's descriptors, buffered input and zip streams.
#[derive(Clone, Serialize, Deserialize)]
pub struct Io {
    pub descriptors: Table<Descriptor>,
    /// Standard input that the host has handed over and the program has not read.
    pub input: VecDeque<u8>,
    /// Whether the host can be expected to have more at once: it has not been asked yet, or its last piece was full.
    pub more_input_is_near: bool,
    /// How many bytes the program has written to its two output streams, and how many it may.
    pub output_written: u64,
    pub output_limit: u64,
    pub random_state: u64,
    /// Only a snapshot of a boot is serialised, and that has no zip stream open.
    #[serde(skip)]
    pub inflaters: Table<Inflater>,
    #[serde(skip)]
    pub deflaters: Table<Deflater>,
}

impl Default for Io {
    fn default() -> Self {
        let standard =
            [Source::Input, Source::Output(Stream::Out), Source::Output(Stream::Err)].map(|source| Descriptor {
                writable: !matches!(source, Source::Input),
                source,
                path: String::new(),
                position: 0,
                append: false,
            });
        Self {
            descriptors: Table((0..).zip(standard).collect()),
            input: VecDeque::new(),
            more_input_is_near: true,
            output_written: 0,
            output_limit: u64::MAX,
            random_state: 0,
            inflaters: Table::default(),
            deflaters: Table::default(),
        }
    }
}
