//! Descriptors and paths, over the three places that a file can be: the host, the VM's own read-only files, and `/dev`.

use super::Buffer;
use crate::engine::NativeCall;
use crate::heap::{Ref, Value};
use crate::host::io::{Descriptor, Source};
use crate::host::{FileError, FileKind, FileSystem, Input, Metadata, OpenOptions, Stream, path};
use crate::library::NeedPack;
use crate::runtime::{Attempt, Halt, Interrupt};

/// The size of the library's own buffers. The fixed price of a read or a write covers this much.
const ORDINARY_TRANSFER: usize = 8 << 10;
/// The work of handling one name in a folder, in bytes copied.
const ENTRY_WORK: usize = 256;
/// The work of asking the host about a path, and of one read or write of an open file, in bytes copied.
const PATH_WORK: usize = 32 << 10;
const TRANSFER_WORK: usize = 4 << 10;

/// Why a file operation did not finish.
pub enum Fault {
    File(FileError),
    Interrupt(Interrupt),
}

pub type Outcome<T> = Result<T, Fault>;

impl From<FileError> for Fault {
    fn from(error: FileError) -> Self {
        Self::File(error)
    }
}

impl From<Interrupt> for Fault {
    fn from(interrupt: Interrupt) -> Self {
        Self::Interrupt(interrupt)
    }
}

impl From<NeedPack> for Fault {
    fn from(need: NeedPack) -> Self {
        Self::Interrupt(need.into())
    }
}

/// Lets interrupts through, and leaves the file's own errors to the caller.
pub fn settle<T>(outcome: Outcome<T>) -> Attempt<Result<T, FileError>> {
    match outcome {
        Ok(value) => Ok(Ok(value)),
        Err(Fault::File(error)) => Ok(Err(error)),
        Err(Fault::Interrupt(interrupt)) => Err(interrupt),
    }
}

/// A failure becomes an `IOException`.
pub fn or_io_exception<T: Into<Value>>(outcome: Outcome<T>) -> Attempt<Value> {
    settle(outcome)?.map(T::into).map_err(|error| Interrupt::throw("java/io/IOException", error.to_string()))
}

/// The number in a `FileDescriptor`: -1 once it is closed.
pub fn number_in(call: &NativeCall, descriptor: Ref) -> i32 {
    descriptor.non_null().map_or(-1, |descriptor| call.runtime.get_named(descriptor, "fd").int())
}

pub fn descriptor<'a>(call: &'a mut NativeCall, fd: i32) -> Outcome<&'a mut Descriptor> {
    Ok(call.runtime.io.descriptors.get(fd as u32)?)
}

/// Who serves a path: the host, the packs of the class library, or the VM itself.
enum PathOwner {
    Host,
    Library(String),
    Device(Source),
}

/// Every operation on a path starts here, and so this is where it is charged for.
fn owner_of(call: &NativeCall, name: &str) -> PathOwner {
    let owner = find_owner(call, name);
    call.charge_excess(name.len().saturating_mul(8));
    call.charge(if let PathOwner::Host = owner { PATH_WORK } else { 0 });
    owner
}

fn find_owner(call: &NativeCall, name: &str) -> PathOwner {
    let absolute = if name.starts_with('/') { path::resolve("/", name) } else { return PathOwner::Host };
    match absolute.as_str() {
        "/dev/null" => PathOwner::Device(Source::Null),
        "/dev/random" | "/dev/urandom" => PathOwner::Device(Source::Random),
        "/dev/stdin" => PathOwner::Device(Source::Input),
        "/dev/stdout" => PathOwner::Device(Source::Output(Stream::Out)),
        "/dev/stderr" => PathOwner::Device(Source::Output(Stream::Err)),
        _ if call.runtime.library.owns(&absolute) => PathOwner::Library(absolute),
        _ => PathOwner::Host,
    }
}

/// The host's files, for an operation that changes something at `name`.
pub fn writable<'a>(call: &'a mut NativeCall, name: &str) -> Outcome<&'a mut dyn FileSystem> {
    match owner_of(call, name) {
        PathOwner::Host => Ok(call.host.files()),
        PathOwner::Library(_) | PathOwner::Device(_) => Err(FileError::ReadOnly.into()),
    }
}

fn fixed_metadata(name: &str, kind: FileKind, size: usize) -> Metadata {
    let mode = match kind {
        FileKind::Directory => 0o555,
        FileKind::Other => 0o666,
        FileKind::File | FileKind::Link => 0o444,
    };
    Metadata {
        kind,
        size: size as u64,
        modified: 0,
        mode,
        identity: 1 << 62 | u64::from(crc32fast::hash(name.as_bytes())),
    }
}

pub fn stat(call: &mut NativeCall, name: &str, follow_links: bool) -> Outcome<Metadata> {
    match owner_of(call, name) {
        PathOwner::Host => Ok(call.host.files().metadata(name, follow_links)?),
        PathOwner::Device(_) => Ok(fixed_metadata(name, FileKind::Other, 0)),
        PathOwner::Library(name) => match call.runtime.library.file(&name)? {
            Some(bytes) => {
                let modified = call.runtime.library.modified(&name);
                Ok(Metadata { modified, ..fixed_metadata(&name, FileKind::File, bytes.len()) })
            }
            None if call.runtime.library.is_directory(&name) => Ok(fixed_metadata(&name, FileKind::Directory, 0)),
            None => Err(FileError::NotFound.into()),
        },
    }
}

pub fn stat_open(call: &mut NativeCall, fd: i32) -> Outcome<Metadata> {
    let open = descriptor(call, fd)?;
    match open.source {
        Source::File(handle) => Ok(call.host.files().file_metadata(handle)?),
        Source::Bytes(_) | Source::Listing(_) => {
            let name = open.path.clone();
            stat(call, &name, true)
        }
        _ => Ok(fixed_metadata(&open.path, FileKind::Other, 0)),
    }
}

/// `access` is some of read (4), write (2) and execute (1).
pub fn check_access(call: &mut NativeCall, name: &str, access: i32) -> Outcome<()> {
    let owner = (stat(call, name, true)?.mode >> 6) as i32;
    if access & !owner == 0 { Ok(()) } else { Err(FileError::Denied.into()) }
}

pub fn real_path(call: &mut NativeCall, name: &str) -> Outcome<String> {
    match owner_of(call, name) {
        PathOwner::Host => Ok(call.host.files().real_path(name)?),
        PathOwner::Library(_) | PathOwner::Device(_) => stat(call, name, true).map(|_| path::resolve("/", name)),
    }
}

/// The names in a folder. They are sorted, since a run must not depend on the order that a disk keeps them in.
pub fn list(call: &mut NativeCall, name: &str) -> Outcome<Vec<String>> {
    if stat(call, name, true)?.kind != FileKind::Directory {
        return Err(FileError::NotDirectory.into());
    }
    let mut names = match owner_of(call, name) {
        PathOwner::Library(name) => call.runtime.library.list(&name),
        PathOwner::Host | PathOwner::Device(_) => call.host.files().list(name)?,
    };
    names.sort();
    call.charge_each(names.len(), ENTRY_WORK);
    Ok(names)
}

/// In memory, moving a folder renames all that is in it. That is charged for on every host, so that the cost is one.
pub fn rename(call: &mut NativeCall, from: &str, to: &str) -> Outcome<()> {
    writable(call, from)?;
    writable(call, to)?.rename(from, to)?;
    let mut moved = vec![to.to_owned()];
    while let Some(name) = moved.pop() {
        if call.host.files().metadata(&name, false).is_ok_and(|it| it.kind == FileKind::Directory) {
            let inside = call.host.files().list(&name).unwrap_or_default();
            call.charge_each(inside.len(), 8 * ENTRY_WORK);
            moved.extend(inside.iter().map(|entry| path::join(&name, entry)));
        }
    }
    Ok(())
}

pub fn add(call: &mut NativeCall, descriptor: Descriptor) -> Outcome<i32> {
    if call.runtime.io.descriptors.is_full() {
        return Err(FileError::TooManyOpen.into());
    }
    let fd = call.runtime.io.descriptors.add(descriptor);
    // Programs forget to close files. The library's own threads do it once they have been collected, and near the
    // limit they must get turns more often than a compiled loop can open files.
    let collect_every = if call.runtime.io.descriptors.is_half_full() { 32 } else { 1024 };
    if fd % collect_every == collect_every - 1 {
        call.collect_and_yield_afterwards();
    }
    Ok(fd as i32)
}

pub fn open(call: &mut NativeCall, name: &str, options: OpenOptions, append: bool) -> Outcome<i32> {
    if call.runtime.io.descriptors.is_full() {
        return Err(FileError::TooManyOpen.into());
    }
    let is_folder = settle(stat(call, name, true))?.is_ok_and(|it| it.kind == FileKind::Directory);
    let source = match owner_of(call, name) {
        _ if is_folder && options.create_new => return Err(FileError::Exists.into()),
        _ if is_folder && options.write => return Err(FileError::IsDirectory.into()),
        _ if is_folder => Source::Listing(Default::default()),
        PathOwner::Host => Source::File(call.host.files().open(name, options)?),
        PathOwner::Device(source) => source,
        PathOwner::Library(_) if options.write => return Err(FileError::ReadOnly.into()),
        PathOwner::Library(name) => Source::Bytes(call.runtime.library.file(&name)?.ok_or(FileError::NotFound)?),
    };
    add(call, Descriptor { source, path: name.into(), position: 0, append, writable: options.write })
}

pub fn close(call: &mut NativeCall, fd: i32) {
    if let Some(Descriptor { source: Source::File(handle), .. }) = call.runtime.io.descriptors.remove(fd as u32) {
        call.host.files().close(handle);
    }
}

/// Takes the next piece of standard input from the host, if the last has been read.
fn fetch_input(call: &mut NativeCall) -> Attempt<()> {
    let io = &mut call.runtime.io;
    if io.input.is_empty() {
        match call.host.read_input() {
            Input::Bytes(piece) => io.input = piece.into(),
            Input::End => {}
            Input::Pending => return Err(call.runtime.await_input(call.thread)),
        }
        io.more_input_is_near = io.input.len() == Input::MAX_PIECE;
    }
    Ok(())
}

/// How many bytes can be read without waiting.
pub fn available(call: &mut NativeCall, fd: i32) -> Outcome<i32> {
    let open = descriptor(call, fd)?;
    let count = if let Source::Input = open.source {
        // Whether a pipe has filled yet is a matter of luck, and a run must not depend on luck.
        if call.runtime.io.more_input_is_near && !call.host.input_is_typed() {
            fetch_input(call)?;
        }
        call.runtime.io.input.len() as u64
    } else {
        let position = open.position;
        stat_open(call, fd)?.size.saturating_sub(position)
    };
    Ok(count.try_into().unwrap_or(i32::MAX))
}

/// Reads at `position`, or else at the descriptor's own, which moves on. The count is 0 at the end.
pub fn read(call: &mut NativeCall, fd: i32, buffer: &Buffer, position: Option<u64>) -> Outcome<usize> {
    let count = read_uncharged(call, fd, buffer, position)?;
    match descriptor(call, fd)?.source {
        Source::Random => call.charge_excess(count.saturating_mul(32)),
        Source::File(_) => call.charge(TRANSFER_WORK + count.saturating_sub(ORDINARY_TRANSFER)),
        _ => call.charge(count.saturating_sub(ORDINARY_TRANSFER)),
    }
    Ok(count)
}

fn read_uncharged(call: &mut NativeCall, fd: i32, buffer: &Buffer, position: Option<u64>) -> Outcome<usize> {
    let runtime = &mut *call.runtime;
    if let Source::Input = runtime.io.descriptors.get(fd as u32)?.source {
        fetch_input(call)?;
        let runtime = &mut *call.runtime;
        let count = buffer.len().min(runtime.io.input.len());
        for (to, byte) in buffer.bytes_mut(&mut runtime.heap).iter_mut().zip(runtime.io.input.drain(..count)) {
            *to = byte;
        }
        return Ok(count);
    }
    let (open, bytes) = (runtime.io.descriptors.get(fd as u32)?, buffer.bytes_mut(&mut runtime.heap));
    let start = position.unwrap_or(open.position);
    let count = match &open.source {
        Source::File(handle) => call.host.files().read_at(*handle, start, bytes)?,
        Source::Bytes(file) => {
            let rest = &file[start.min(file.len() as u64) as usize..];
            let count = rest.len().min(bytes.len());
            bytes[..count].copy_from_slice(&rest[..count]);
            count
        }
        Source::Random => {
            bytes.fill_with(|| next_random(&mut runtime.io.random_state));
            bytes.len()
        }
        Source::Null => 0,
        Source::Listing(_) => return Err(FileError::IsDirectory.into()),
        Source::Input | Source::Output(_) => return Err(FileError::BadHandle.into()),
    };
    if position.is_none() {
        open.position += count as u64;
    }
    Ok(count)
}

/// The top byte of a linear congruential generator, with the constants of Knuth's MMIX.
fn next_random(state: &mut u64) -> u8 {
    *state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
    (*state >> 56) as u8
}

/// Writes all of `bytes` at `position`, or else at the descriptor's own, which moves on.
pub fn write(call: &mut NativeCall, fd: i32, bytes: &[u8], position: Option<u64>) -> Outcome<()> {
    let io = &mut call.runtime.io;
    let open = io.descriptors.get(fd as u32)?;
    match open.source {
        _ if !open.writable => Err(FileError::BadHandle.into()),
        Source::Output(stream) => {
            let room = io.output_limit.saturating_sub(io.output_written).min(bytes.len() as u64);
            io.output_written += room;
            call.host.mark_events(call.runtime.events.len());
            call.host.write(stream, &bytes[..room as usize]);
            if room < bytes.len() as u64 {
                let message = format!("the program's output has reached the limit of {} bytes", io.output_limit);
                return Err(Interrupt::halt(Halt::Limit(message)).into());
            }
            Ok(())
        }
        Source::File(handle) => {
            let files = call.host.files();
            let size = |files: &mut dyn FileSystem| files.file_metadata(handle).map(|it| it.size);
            let start = if open.append { size(files)? } else { position.unwrap_or(open.position) };
            // A write far past the end fills the gap with zeros.
            let may_be_far = !open.append && start > ORDINARY_TRANSFER as u64;
            let gap = if may_be_far { start.saturating_sub(size(files)?) } else { 0 };
            files.write_at(handle, start, bytes)?;
            if position.is_none() {
                open.position = start + bytes.len() as u64;
            }
            call.charge(TRANSFER_WORK);
            charge_for_zeros(call, gap);
            Ok(())
        }
        _ => Ok(()),
    }
}

pub fn write_buffer(call: &mut NativeCall, fd: i32, buffer: &Buffer, position: Option<u64>) -> Outcome<usize> {
    let bytes = buffer.bytes(&call.runtime.heap).to_vec();
    call.charge(bytes.len().saturating_sub(ORDINARY_TRANSFER));
    write(call, fd, &bytes, position).map(|()| bytes.len())
}

pub fn set_size(call: &mut NativeCall, fd: i32, size: i64) -> Outcome<()> {
    match *descriptor(call, fd)? {
        Descriptor { source: Source::File(handle), writable: true, .. } if size >= 0 => {
            call.host.files().set_size(handle, size as u64)?;
            charge_for_zeros(call, size as u64);
            Ok(())
        }
        _ => Err(FileError::Invalid.into()),
    }
}

/// A file in memory really holds its zeros, and none there is larger than this. A disk skips them.
fn charge_for_zeros(call: &NativeCall, count: u64) {
    call.charge_excess(count.min(1 << 30) as usize);
}
