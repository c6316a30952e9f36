//! The host of the packaged command line: Node's streams and file system.
//!
//! One wasm module serves Node and the browsers, so it imports nothing from `node:`. The launcher passes in Node's
//! `fs` module instead.

use std::sync::Arc;
use std::time::Duration;

use js_sys::{Array, Reflect, Uint8Array};
use wasm_bindgen::prelude::*;

use super::{
    FileError, FileHandle, FileKind, FileResult, FileSystem, Host, Input, Metadata, OpenOptions, Pack, Stream,
    WindowsFiles, raw_names,
};

#[wasm_bindgen]
extern "C" {
    /// Node's `fs` module.
    #[wasm_bindgen(typescript_type = "object")]
    #[derive(Clone)]
    pub type NodeFs;

    #[wasm_bindgen(method, getter)]
    fn constants(this: &NodeFs) -> JsValue;
    #[wasm_bindgen(method, catch, js_name = openSync)]
    fn open(this: &NodeFs, path: &JsValue, flags: u32) -> Result<u32, JsValue>;
    #[wasm_bindgen(method, catch, js_name = closeSync)]
    fn close(this: &NodeFs, fd: u32) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch, js_name = readSync)]
    fn read(
        this: &NodeFs,
        fd: u32,
        buffer: &mut [u8],
        at: u32,
        count: usize,
        position: Option<f64>,
    ) -> Result<usize, JsValue>;
    #[wasm_bindgen(method, catch, js_name = writeSync)]
    fn write(
        this: &NodeFs,
        fd: u32,
        bytes: &[u8],
        at: u32,
        count: usize,
        position: Option<f64>,
    ) -> Result<usize, JsValue>;
    #[wasm_bindgen(method, catch, js_name = ftruncateSync)]
    fn truncate(this: &NodeFs, fd: u32, size: f64) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch, js_name = fstatSync)]
    fn fstat(this: &NodeFs, fd: u32, options: &JsValue) -> Result<Stats, JsValue>;
    #[wasm_bindgen(method, catch, js_name = statSync)]
    fn stat(this: &NodeFs, path: &JsValue, options: &JsValue) -> Result<Stats, JsValue>;
    #[wasm_bindgen(method, catch, js_name = lstatSync)]
    fn lstat(this: &NodeFs, path: &JsValue, options: &JsValue) -> Result<Stats, JsValue>;
    #[wasm_bindgen(method, catch, js_name = readdirSync)]
    fn readdir(this: &NodeFs, path: &str) -> Result<Array, JsValue>;
    #[wasm_bindgen(method, catch, js_name = readdirSync)]
    fn readdir_as(this: &NodeFs, path: &JsValue, encoding: &str) -> Result<Array, JsValue>;
    #[wasm_bindgen(method, catch, js_name = mkdirSync)]
    fn mkdir(this: &NodeFs, path: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch, js_name = rmdirSync)]
    fn rmdir(this: &NodeFs, path: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch, js_name = unlinkSync)]
    fn unlink(this: &NodeFs, path: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch, js_name = renameSync)]
    fn rename(this: &NodeFs, from: &str, to: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch, js_name = utimesSync)]
    fn utimes(this: &NodeFs, path: &str, accessed: &js_sys::Date, modified: &js_sys::Date) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch, js_name = chmodSync)]
    fn chmod(this: &NodeFs, path: &str, mode: u32) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch, js_name = realpathSync)]
    fn realpath(this: &NodeFs, path: &str) -> Result<String, JsValue>;
    #[wasm_bindgen(method, catch, js_name = readlinkSync)]
    fn readlink(this: &NodeFs, path: &str) -> Result<String, JsValue>;
    #[wasm_bindgen(method, catch, js_name = symlinkSync)]
    fn symlink(this: &NodeFs, target: &str, path: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch, js_name = linkSync)]
    fn link(this: &NodeFs, target: &str, path: &str) -> Result<(), JsValue>;

    type Stats;

    #[wasm_bindgen(method, getter)]
    fn mode(this: &Stats) -> u32;
    #[wasm_bindgen(method, getter)]
    fn size(this: &Stats) -> f64;
    #[wasm_bindgen(method, getter, js_name = mtimeMs)]
    fn modified(this: &Stats) -> f64;
    #[wasm_bindgen(method, getter, js_name = ino)]
    fn identity(this: &Stats) -> f64;
    #[wasm_bindgen(method, getter, js_name = ino)]
    fn exact_identity(this: &Stats) -> u64;
}

/// The streams and files of a Node process.
pub struct NodeHost {
    fs: NodeFs,
    files: Box<dyn FileSystem>,
    packs_directory: String,
}

impl NodeHost {
    pub fn new(fs: NodeFs, packs_directory: String) -> Self {
        let native = NodeFiles { fs: fs.clone() };
        let files: Box<dyn FileSystem> = if property(&process(), "platform") == "win32" {
            let temporary = variable("TEMP").or_else(|| variable("TMP")).unwrap_or(r"C:\Windows\Temp".into());
            Box::new(WindowsFiles { native, temporary })
        } else {
            Box::new(native)
        };
        Self { fs, files, packs_directory }
    }
}

/// The files as the operating system spells their paths.
struct NodeFiles {
    fs: NodeFs,
}

impl NodeFs {
    /// Node makes the standard streams non-blocking once anything has touched them, so "try again" must be obeyed.
    fn patiently<T>(mut attempt: impl FnMut() -> Result<T, JsValue>) -> Result<T, JsValue> {
        loop {
            match attempt() {
                Err(error) if code(&error) == "EAGAIN" => pause(Duration::from_millis(2)),
                result => return result,
            }
        }
    }

    /// Straight into wasm's memory. Packs are large, and each page that a copy touches has to be found by the system.
    fn read_whole(&self, path: &str) -> Result<Arc<[u8]>, JsValue> {
        const O_RDONLY: u32 = 0;
        let fd = self.open(&path.into(), O_RDONLY)?;
        let contents = self.fstat(fd, &JsValue::UNDEFINED).and_then(|stats| {
            let size = stats.size() as usize;
            let mut bytes: Arc<[u8]> = std::iter::repeat_n(0, size).collect();
            let count = self.read(fd, Arc::make_mut(&mut bytes), 0, size, None)?;
            Ok(if count == size { bytes } else { bytes[..count].into() })
        });
        self.close(fd).and(contents)
    }

    fn write_all(&self, fd: u32, mut bytes: &[u8], mut position: Option<f64>) -> Result<(), JsValue> {
        while !bytes.is_empty() {
            let count = Self::patiently(|| self.write(fd, bytes, 0, bytes.len(), position))?;
            bytes = &bytes[count..];
            position = position.map(|position| position + count as f64);
        }
        Ok(())
    }
}

/// Node takes a path as text or, if it is not UTF-8, as bytes.
fn exact(path: &str) -> JsValue {
    let bytes = raw_names::to_bytes(path);
    if bytes == path.as_bytes() { path.into() } else { Uint8Array::from(&bytes[..]).into() }
}

fn pause(duration: Duration) {
    let cell = js_sys::Int32Array::new(&js_sys::SharedArrayBuffer::new(4));
    let _ = js_sys::Atomics::wait_with_timeout(&cell, 0, 0, duration.as_secs_f64() * 1000.0);
}

fn property(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap_or_default()
}

fn process() -> JsValue {
    property(&js_sys::global(), "process")
}

fn variable(name: &str) -> Option<String> {
    property(&property(&process(), "env"), name).as_string()
}

fn code(error: &JsValue) -> String {
    property(error, "code").as_string().unwrap_or_default()
}

impl From<JsValue> for FileError {
    fn from(error: JsValue) -> Self {
        match code(&error).as_str() {
            "ENOENT" => Self::NotFound,
            "EBADF" => Self::BadHandle,
            "EACCES" | "EPERM" => Self::Denied,
            "EEXIST" => Self::Exists,
            "EXDEV" => Self::CrossDevice,
            "ENOTDIR" => Self::NotDirectory,
            "EISDIR" => Self::IsDirectory,
            "EINVAL" => Self::Invalid,
            "EMFILE" => Self::TooManyOpen,
            "ENOSPC" => Self::NoSpace,
            "EROFS" => Self::ReadOnly,
            "ENAMETOOLONG" => Self::NameTooLong,
            "ENOTEMPTY" => Self::NotEmpty,
            _ => Self::Other,
        }
    }
}

/// `stat` is given Node's options.
fn describe(stat: impl Fn(&JsValue) -> Result<Stats, JsValue>) -> FileResult<Metadata> {
    let stats = stat(&JsValue::UNDEFINED)?;
    let (mode, identity) = (stats.mode(), stats.identity());
    let kind = match mode & 0o170_000 {
        0o100_000 => FileKind::File,
        0o040_000 => FileKind::Directory,
        0o120_000 => FileKind::Link,
        _ => FileKind::Other,
    };
    // Rounded to a double, the identities of two files on NTFS can be equal. Asking for `bigint`s takes twice as long.
    let identity = if identity <= js_sys::Number::MAX_SAFE_INTEGER {
        identity as u64
    } else {
        let exactly = js_sys::Object::new();
        Reflect::set(&exactly, &"bigint".into(), &true.into())?;
        stat(&exactly)?.exact_identity()
    };
    // Rounded, because a time that was set in whole milliseconds comes back a hair short.
    let modified = (stats.modified() + 0.5).floor() as i64;
    Ok(Metadata { kind, size: stats.size() as u64, modified, mode: mode & 0o777, identity })
}

impl Host for NodeHost {
    fn write(&mut self, stream: Stream, bytes: &[u8]) {
        // A closed pipe is no error: `System.out` swallows it too.
        let _ = self.fs.write_all(if stream == Stream::Out { 1 } else { 2 }, bytes, None);
    }

    fn read_input(&mut self) -> Input {
        let mut piece = vec![0; Input::MAX_PIECE];
        match self.fs.read(0, &mut piece, 0, Input::MAX_PIECE, None) {
            Err(error) if code(&error) == "EAGAIN" => Input::Pending,
            Ok(0) | Err(_) => Input::End,
            Ok(count) => Input::Bytes(piece[..count].to_vec()),
        }
    }

    fn input_is_typed(&mut self) -> bool {
        const CHARACTER_DEVICE: u32 = 0o020_000;
        self.fs.fstat(0, &JsValue::UNDEFINED).is_ok_and(|stats| stats.mode() & 0o170_000 == CHARACTER_DEVICE)
    }

    fn variable(&self, name: &str) -> Option<String> {
        variable(name)
    }

    fn files(&mut self) -> &mut dyn FileSystem {
        &mut *self.files
    }

    fn pack(&mut self, name: &str) -> Pack {
        let path = super::path::join(&self.packs_directory, name);
        match self.fs.read_whole(&path) {
            Ok(bytes) => Pack::Ready(bytes),
            Err(error) => Pack::Unavailable(format!("{path}: {}", FileError::from(error))),
        }
    }

    fn sleep(&mut self, duration: Duration) {
        pause(duration);
    }
}

impl FileSystem for NodeFiles {
    fn working_directory(&self) -> String {
        self.fs.realpath(".").unwrap_or("/".into())
    }

    fn open(&mut self, path: &str, options: OpenOptions) -> FileResult<FileHandle> {
        let wanted = [
            ("O_WRONLY", options.write && !options.read),
            ("O_RDWR", options.write && options.read),
            ("O_CREAT", options.create || options.create_new),
            ("O_EXCL", options.create_new),
            ("O_TRUNC", options.truncate),
        ];
        let constants = self.fs.constants();
        let flags = wanted
            .iter()
            .filter(|(_, wanted)| *wanted)
            .map(|(name, _)| property(&constants, name).as_f64().unwrap_or(0.0) as u32);
        Ok(FileHandle(self.fs.open(&exact(path), flags.sum())?))
    }

    fn close(&mut self, file: FileHandle) {
        let _ = self.fs.close(file.0);
    }

    fn read_at(&mut self, file: FileHandle, position: u64, buffer: &mut [u8]) -> FileResult<usize> {
        let count = buffer.len();
        Ok(match self.fs.read(file.0, buffer, 0, count, Some(position as f64)) {
            Err(error) if code(&error) == "ESPIPE" => self.fs.read(file.0, buffer, 0, count, None),
            result => result,
        }?)
    }

    fn write_at(&mut self, file: FileHandle, position: u64, bytes: &[u8]) -> FileResult<()> {
        Ok(match self.fs.write_all(file.0, bytes, Some(position as f64)) {
            Err(error) if code(&error) == "ESPIPE" => self.fs.write_all(file.0, bytes, None),
            result => result,
        }?)
    }

    fn set_size(&mut self, file: FileHandle, size: u64) -> FileResult<()> {
        Ok(self.fs.truncate(file.0, size as f64)?)
    }

    fn file_metadata(&mut self, file: FileHandle) -> FileResult<Metadata> {
        describe(|options| self.fs.fstat(file.0, options))
    }

    fn metadata(&mut self, path: &str, follow_links: bool) -> FileResult<Metadata> {
        let path = &exact(path);
        describe(|options| if follow_links { self.fs.stat(path, options) } else { self.fs.lstat(path, options) })
    }

    fn list(&mut self, path: &str) -> FileResult<Vec<String>> {
        Ok(self.fs.readdir(path)?.iter().filter_map(|name| name.as_string()).collect())
    }

    fn list_exactly(&mut self, path: &str) -> FileResult<Vec<String>> {
        let names = self.fs.readdir_as(&exact(path), "buffer")?;
        Ok(names.iter().map(|name| raw_names::from_bytes(&Uint8Array::new(&name).to_vec())).collect())
    }

    fn create_directory(&mut self, path: &str) -> FileResult<()> {
        Ok(self.fs.mkdir(path)?)
    }

    fn remove_directory(&mut self, path: &str) -> FileResult<()> {
        Ok(self.fs.rmdir(path)?)
    }

    fn remove_file(&mut self, path: &str) -> FileResult<()> {
        Ok(self.fs.unlink(path)?)
    }

    fn rename(&mut self, from: &str, to: &str) -> FileResult<()> {
        Ok(self.fs.rename(from, to)?)
    }

    fn set_modified(&mut self, path: &str, milliseconds: i64) -> FileResult<()> {
        let time = js_sys::Date::new(&(milliseconds as f64).into());
        Ok(self.fs.utimes(path, &time, &time)?)
    }

    fn set_mode(&mut self, path: &str, mode: u32) -> FileResult<()> {
        Ok(self.fs.chmod(path, mode)?)
    }

    fn real_path(&mut self, path: &str) -> FileResult<String> {
        Ok(self.fs.realpath(path)?)
    }

    fn read_link(&mut self, path: &str) -> FileResult<String> {
        Ok(self.fs.readlink(path)?)
    }

    fn create_link(&mut self, path: &str, target: &str, symbolic: bool) -> FileResult<()> {
        Ok(if symbolic { self.fs.symlink(target, path) } else { self.fs.link(target, path) }?)
    }
}
