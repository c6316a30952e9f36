//! The file system as a program sees it: POSIX in outline, with absolute paths that use `/`.

use serde::{Deserialize, Serialize};

/// Why a file operation failed. The number and the text are Linux's, which the class library expects on every host.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FileError {
    #[error("No such file or directory")]
    NotFound = 2,
    #[error("Input/output error")]
    Other = 5,
    #[error("Bad file descriptor")]
    BadHandle = 9,
    #[error("Permission denied")]
    Denied = 13,
    #[error("File exists")]
    Exists = 17,
    #[error("Invalid cross-device link")]
    CrossDevice = 18,
    #[error("Not a directory")]
    NotDirectory = 20,
    #[error("Is a directory")]
    IsDirectory = 21,
    #[error("Invalid argument")]
    Invalid = 22,
    #[error("Too many open files")]
    TooManyOpen = 24,
    #[error("No space left on device")]
    NoSpace = 28,
    #[error("Read-only file system")]
    ReadOnly = 30,
    #[error("File name too long")]
    NameTooLong = 36,
    #[error("Directory not empty")]
    NotEmpty = 39,
    #[error("Too many levels of symbolic links")]
    LinkLoop = 40,
    #[error("Operation not supported")]
    Unsupported = 95,
}

impl FileError {
    pub fn errno(self) -> i32 {
        self as i32
    }

    pub fn from_errno(errno: i32) -> Option<FileError> {
        use FileError::*;
        [NotFound, Other, BadHandle, Denied, Exists, CrossDevice, NotDirectory, IsDirectory, Invalid, TooManyOpen]
            .into_iter()
            .chain([NoSpace, ReadOnly, NameTooLong, NotEmpty, LinkLoop, Unsupported])
            .find(|error| error.errno() == errno)
    }
}

pub type FileResult<T> = Result<T, FileError>;

/// An open file. It has no position: that is part of the VM's state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FileHandle(pub u32);

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct OpenOptions {
    pub read: bool,
    pub write: bool,
    pub create: bool,
    /// Create the file, and fail if it exists.
    pub create_new: bool,
    pub truncate: bool,
}

impl OpenOptions {
    pub const READ: Self = Self { read: true, write: false, create: false, create_new: false, truncate: false };
    pub const REPLACE: Self = Self { read: false, write: true, create: true, create_new: false, truncate: true };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    File,
    Directory,
    Link,
    /// A device or a pipe.
    Other,
}

#[derive(Clone, Copy, Debug)]
pub struct Metadata {
    pub kind: FileKind,
    pub size: u64,
    /// Milliseconds since 1970.
    pub modified: i64,
    /// The nine permission bits.
    pub mode: u32,
    /// Equal for two names of one file.
    pub identity: u64,
}

/// Files and folders. A relative path starts at [`FileSystem::working_directory`].
pub trait FileSystem {
    fn working_directory(&self) -> String;
    fn open(&mut self, path: &str, options: OpenOptions) -> FileResult<FileHandle>;
    fn close(&mut self, file: FileHandle);
    fn read_at(&mut self, file: FileHandle, position: u64, buffer: &mut [u8]) -> FileResult<usize>;
    /// Writes all of `bytes`.
    fn write_at(&mut self, file: FileHandle, position: u64, bytes: &[u8]) -> FileResult<()>;
    fn set_size(&mut self, file: FileHandle, size: u64) -> FileResult<()>;
    fn file_metadata(&mut self, file: FileHandle) -> FileResult<Metadata>;
    fn metadata(&mut self, path: &str, follow_links: bool) -> FileResult<Metadata>;
    /// The names in a folder, in any order.
    fn list(&mut self, path: &str) -> FileResult<Vec<String>>;
    fn create_directory(&mut self, path: &str) -> FileResult<()>;
    fn remove_directory(&mut self, path: &str) -> FileResult<()>;
    fn remove_file(&mut self, path: &str) -> FileResult<()>;
    fn rename(&mut self, from: &str, to: &str) -> FileResult<()>;
    fn set_modified(&mut self, path: &str, milliseconds: i64) -> FileResult<()>;
    fn set_mode(&mut self, path: &str, mode: u32) -> FileResult<()>;
    /// The absolute path of an existing file, with links followed.
    fn real_path(&mut self, path: &str) -> FileResult<String>;

    fn read_link(&mut self, path: &str) -> FileResult<String> {
        self.metadata(path, false).and(Err(FileError::Invalid))
    }

    fn create_link(&mut self, _path: &str, _target: &str, _symbolic: bool) -> FileResult<()> {
        Err(FileError::Unsupported)
    }

    /// As `list`, but a name that is not UTF-8 keeps its bytes, so that it can be given back to the methods that read.
    #[doc(hidden)]
    fn list_exactly(&mut self, path: &str) -> FileResult<Vec<String>> {
        self.list(path)
    }

    /// A path as a user of this system types it, in the form that the other methods take.
    #[doc(hidden)]
    fn typed_path(&self, typed: &str) -> String {
        typed.into()
    }

    /// The same for a list such as a class path. The result has `:` between its paths.
    #[doc(hidden)]
    fn typed_path_list(&self, typed: &str) -> String {
        typed.into()
    }

    /// The other way: a path as another program on this system wants it.
    #[doc(hidden)]
    fn spelt_path(&self, path: &str) -> String {
        path.into()
    }

    /// All of a file.
    fn read(&mut self, path: &str) -> FileResult<Vec<u8>> {
        let file = self.open(path, OpenOptions::READ)?;
        let (mut bytes, mut piece) = (Vec::new(), vec![0; 1 << 16]);
        let result = loop {
            match self.read_at(file, bytes.len() as u64, &mut piece) {
                Ok(0) => break Ok(bytes),
                Ok(count) => bytes.extend_from_slice(&piece[..count]),
                Err(error) => break Err(error),
            }
        };
        self.close(file);
        result
    }

    /// Creates or replaces a file, and the folders that lead to it.
    fn write(&mut self, path: &str, bytes: &[u8]) -> FileResult<()> {
        self.create_directories(super::path::parent(path))?;
        let file = self.open(path, OpenOptions::REPLACE)?;
        let result = self.write_at(file, 0, bytes);
        self.close(file);
        result
    }

    /// Creates a folder and those that lead to it, where they are missing.
    fn create_directories(&mut self, path: &str) -> FileResult<()> {
        if path.is_empty() || path == "/" || self.metadata(path, true).is_ok() {
            return Ok(());
        }
        self.create_directories(super::path::parent(path))?;
        self.create_directory(path)
    }
}
