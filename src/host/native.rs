//! The host of the native build: the process's streams and the real file system.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::{FileExt, MetadataExt, PermissionsExt};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, UNIX_EPOCH};

use super::{
    FileError, FileHandle, FileKind, FileResult, FileSystem, Host, Input, Metadata, OpenOptions, Pack, Stream,
    raw_names,
};

/// The process's own streams and files. Packs are read from `$SIPHON_PACKS`, or else from the checkout's `pkg/packs`.
#[derive(Debug, Default)]
pub struct NativeHost {
    open: BTreeMap<FileHandle, File>,
    next_handle: u32,
    is_impatient: bool,
    /// A read of standard input that is under way on another thread.
    reading: Option<JoinHandle<Input>>,
}

impl NativeHost {
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes a read of standard input that would wait come back as pending.
    pub(crate) fn stop_blocking_on_input(&mut self) {
        self.is_impatient = true;
    }

    /// The folder that packs are read from.
    pub fn packs_directory() -> PathBuf {
        std::env::var_os("SIPHON_PACKS").unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/pkg/packs").into()).into()
    }

    /// For tests: has the checkout's `./x` make the packs, if there are none.
    #[doc(hidden)]
    pub fn make_missing_packs() {
        if !Self::packs_directory().join("index.pack").exists() {
            // If this fails, so will the first read of a pack, with a message that says what to do.
            let _ = std::process::Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/x")).arg("packs").status();
        }
    }

    fn file(&self, file: FileHandle) -> FileResult<&File> {
        self.open.get(&file).ok_or(FileError::BadHandle)
    }
}

/// Reads a pack once, for all the VMs of the process.
pub(super) fn read_pack(name: &str) -> Pack {
    static PACKS: Mutex<BTreeMap<String, Arc<[u8]>>> = Mutex::new(BTreeMap::new());
    let mut packs = PACKS.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(bytes) = packs.get(name) {
        return Pack::Ready(bytes.clone());
    }
    let path = NativeHost::packs_directory().join(name);
    match fs::read(&path) {
        Ok(bytes) => Pack::Ready(packs.entry(name.into()).or_insert(bytes.into()).clone()),
        Err(error) => Pack::Unavailable(format!("{}: {error}; `./x build` makes the packs", path.display())),
    }
}

impl Host for NativeHost {
    fn write(&mut self, stream: Stream, bytes: &[u8]) {
        // A closed pipe is no error: `System.out` swallows it too.
        let _ = match stream {
            Stream::Out => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
            Stream::Err => io::stderr().write_all(bytes),
        };
    }

    fn read_input(&mut self) -> Input {
        let read = || {
            let mut piece = vec![0; Input::MAX_PIECE];
            match io::stdin().read(&mut piece) {
                Ok(0) | Err(_) => Input::End,
                Ok(count) => Input::Bytes(piece[..count].to_vec()),
            }
        };
        if !self.is_impatient {
            return read();
        }
        self.reading.get_or_insert_with(|| std::thread::spawn(read));
        std::thread::sleep(Duration::from_millis(1));
        let finished = self.reading.take_if(|reading| reading.is_finished());
        finished.map_or(Input::Pending, |reading| reading.join().unwrap_or(Input::End))
    }

    fn input_is_typed(&mut self) -> bool {
        io::IsTerminal::is_terminal(&io::stdin())
    }

    fn variable(&self, name: &str) -> Option<String> {
        std::env::var_os(name).map(text)
    }

    fn files(&mut self) -> &mut dyn FileSystem {
        self
    }

    fn pack(&mut self, name: &str) -> Pack {
        read_pack(name)
    }

    fn sleep(&mut self, duration: Duration) {
        std::thread::sleep(duration);
    }
}

impl From<io::Error> for FileError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::NotFound => Self::NotFound,
            ErrorKind::PermissionDenied => Self::Denied,
            ErrorKind::AlreadyExists => Self::Exists,
            ErrorKind::CrossesDevices => Self::CrossDevice,
            ErrorKind::NotADirectory => Self::NotDirectory,
            ErrorKind::IsADirectory => Self::IsDirectory,
            ErrorKind::InvalidInput => Self::Invalid,
            ErrorKind::StorageFull => Self::NoSpace,
            ErrorKind::ReadOnlyFilesystem => Self::ReadOnly,
            ErrorKind::InvalidFilename => Self::NameTooLong,
            ErrorKind::DirectoryNotEmpty => Self::NotEmpty,
            _ => Self::Other,
        }
    }
}

fn describe(metadata: fs::Metadata) -> Metadata {
    let kind = match metadata.file_type() {
        kind if kind.is_file() => FileKind::File,
        kind if kind.is_dir() => FileKind::Directory,
        kind if kind.is_symlink() => FileKind::Link,
        _ => FileKind::Other,
    };
    let modified = metadata.mtime() * 1000 + metadata.mtime_nsec() / 1_000_000;
    Metadata { kind, size: metadata.len(), modified, mode: metadata.mode() & 0o777, identity: metadata.ino() }
}

fn text(path: impl Into<PathBuf>) -> String {
    path.into().to_string_lossy().into_owned()
}

fn exact(path: &str) -> OsString {
    OsString::from_vec(raw_names::to_bytes(path))
}

impl FileSystem for NativeHost {
    fn working_directory(&self) -> String {
        std::env::current_dir().map_or("/".into(), text)
    }

    fn open(&mut self, path: &str, options: OpenOptions) -> FileResult<FileHandle> {
        let file = File::options()
            .read(options.read)
            .write(options.write)
            .create(options.create)
            .create_new(options.create_new)
            .truncate(options.truncate)
            .open(exact(path))?;
        self.next_handle += 1;
        self.open.insert(FileHandle(self.next_handle), file);
        Ok(FileHandle(self.next_handle))
    }

    fn close(&mut self, file: FileHandle) {
        self.open.remove(&file);
    }

    fn read_at(&mut self, file: FileHandle, position: u64, buffer: &mut [u8]) -> FileResult<usize> {
        let mut file = self.file(file)?;
        Ok(match file.read_at(buffer, position) {
            Err(error) if error.kind() == ErrorKind::NotSeekable => file.read(buffer),
            result => result,
        }?)
    }

    fn write_at(&mut self, file: FileHandle, position: u64, bytes: &[u8]) -> FileResult<()> {
        let mut file = self.file(file)?;
        Ok(match file.write_all_at(bytes, position) {
            Err(error) if error.kind() == ErrorKind::NotSeekable => file.write_all(bytes),
            result => result,
        }?)
    }

    fn set_size(&mut self, file: FileHandle, size: u64) -> FileResult<()> {
        Ok(self.file(file)?.set_len(size)?)
    }

    fn file_metadata(&mut self, file: FileHandle) -> FileResult<Metadata> {
        Ok(describe(self.file(file)?.metadata()?))
    }

    fn metadata(&mut self, path: &str, follow_links: bool) -> FileResult<Metadata> {
        Ok(describe(if follow_links { fs::metadata(exact(path)) } else { fs::symlink_metadata(exact(path)) }?))
    }

    fn list(&mut self, path: &str) -> FileResult<Vec<String>> {
        fs::read_dir(path)?.map(|entry| Ok(text(entry?.file_name()))).collect()
    }

    fn list_exactly(&mut self, path: &str) -> FileResult<Vec<String>> {
        fs::read_dir(exact(path))?.map(|entry| Ok(raw_names::from_bytes(entry?.file_name().as_bytes()))).collect()
    }

    fn create_directory(&mut self, path: &str) -> FileResult<()> {
        Ok(fs::create_dir(path)?)
    }

    fn remove_directory(&mut self, path: &str) -> FileResult<()> {
        Ok(fs::remove_dir(path)?)
    }

    fn remove_file(&mut self, path: &str) -> FileResult<()> {
        Ok(fs::remove_file(path)?)
    }

    fn rename(&mut self, from: &str, to: &str) -> FileResult<()> {
        Ok(fs::rename(from, to)?)
    }

    fn set_modified(&mut self, path: &str, milliseconds: i64) -> FileResult<()> {
        Ok(File::open(path)?.set_modified(UNIX_EPOCH + Duration::from_millis(milliseconds.max(0) as u64))?)
    }

    fn set_mode(&mut self, path: &str, mode: u32) -> FileResult<()> {
        Ok(fs::set_permissions(path, fs::Permissions::from_mode(mode))?)
    }

    fn real_path(&mut self, path: &str) -> FileResult<String> {
        Ok(text(fs::canonicalize(path)?))
    }

    fn read_link(&mut self, path: &str) -> FileResult<String> {
        Ok(text(fs::read_link(path)?))
    }

    fn create_link(&mut self, path: &str, target: &str, symbolic: bool) -> FileResult<()> {
        Ok(if symbolic { std::os::unix::fs::symlink(target, path) } else { fs::hard_link(target, path) }?)
    }
}
