//! `java.io.UnixFileSystem`, beneath `java.io.File`. Most of its methods return false or zero when they fail.

use super::posix::{self, Outcome, or_io_exception, settle};
use crate::engine::{Native, NativeCall, NativeTable};
use crate::heap::Value;
use crate::host::{FileError, FileKind, OpenOptions, path};
use crate::runtime::{Attempt, Interrupt};

pub(super) fn register(table: &mut NativeTable) {
    table.add(
        "java/io/UnixFileSystem",
        [
            ("canonicalize0", Native::ordinary(canonicalize)),
            ("getBooleanAttributes0", Native::ordinary(|call| ask(call, attributes))),
            (
                "checkAccess0",
                Native::ordinary(|call| act(call, |call, name| posix::check_access(call, name, call.int(2)))),
            ),
            (
                "getLastModifiedTime0",
                Native::ordinary(|call| ask(call, |call, name| Ok(posix::stat(call, name, true)?.modified))),
            ),
            (
                "getLength0",
                Native::ordinary(|call| ask(call, |call, name| Ok(posix::stat(call, name, true)?.size as i64))),
            ),
            ("setPermission0", Native::ordinary(|call| act(call, set_permission))),
            (
                "setReadOnly0",
                Native::ordinary(|call| act(call, |call, name| change_mode(call, name, |mode| mode & !0o222))),
            ),
            ("setLastModifiedTime0", Native::ordinary(|call| act(call, set_modified))),
            ("createFileExclusively0", Native::ordinary(create)),
            ("createDirectory0", Native::ordinary(|call| act(call, create_directory))),
            ("delete0", Native::ordinary(|call| act(call, delete))),
            ("rename0", Native::ordinary(|call| act(call, rename))),
            ("list0", Native::ordinary(|call| ask(call, list))),
            // Zero is how `File` says that the size of a disk cannot be had.
            // A run must not depend on how full the disk is, so it always has this much room.
            ("getSpace0", Native::leaf(|_| Ok((1i64 << 36).into()))),
            ("getNameMax0", Native::leaf(|_| Ok(255_i64.into()))),
        ],
    );
}

fn name_of_file(call: &NativeCall, index: usize) -> Attempt<String> {
    let name = call.runtime.named_ref(call.object(index)?, "path").ok_or_else(Interrupt::null_pointer)?;
    Ok(call.string(name))
}

/// Asks about the `File` that is the first argument. On failure it returns zero, false or null.
fn ask<T: Into<Value>>(call: &mut NativeCall, question: fn(&mut NativeCall, &str) -> Outcome<T>) -> Attempt<Value> {
    let name = name_of_file(call, 1)?;
    Ok(settle(question(call, &name))?.map_or(Value::VOID, T::into))
}

/// Does something to the `File` that is the first argument, and returns whether that worked.
fn act(call: &mut NativeCall, action: fn(&mut NativeCall, &str) -> Outcome<()>) -> Attempt<Value> {
    let name = name_of_file(call, 1)?;
    Ok(settle(action(call, &name))?.is_ok().into())
}

/// Follows links as far as the path exists.
fn canonicalize(call: &mut NativeCall) -> Attempt<Value> {
    let name = call.string(call.object(1)?);
    let mut existing = name.as_str();
    let canonical = loop {
        match settle(posix::real_path(call, existing))? {
            Ok(real) => break path::resolve(&real, name[existing.len()..].trim_start_matches('/')),
            Err(_) if existing.len() <= 1 => break path::resolve("/", &name),
            Err(_) => existing = path::parent(existing),
        }
    };
    Ok(call.runtime.new_string(&canonical)?.into())
}

fn attributes(call: &mut NativeCall, name: &str) -> Outcome<i32> {
    const EXISTS: i32 = 1;
    const REGULAR: i32 = 2;
    const DIRECTORY: i32 = 4;
    Ok(match posix::stat(call, name, true)?.kind {
        FileKind::File => EXISTS | REGULAR,
        FileKind::Directory => EXISTS | DIRECTORY,
        FileKind::Link | FileKind::Other => EXISTS,
    })
}

fn change_mode(call: &mut NativeCall, name: &str, change: impl FnOnce(u32) -> u32) -> Outcome<()> {
    let mode = change(posix::stat(call, name, true)?.mode);
    Ok(posix::writable(call, name)?.set_mode(name, mode)?)
}

fn set_permission(call: &mut NativeCall, name: &str) -> Outcome<()> {
    let (access, enable, owner_only) = (call.int(2) as u32 & 7, call.boolean(3), call.boolean(4));
    let bits = access * if owner_only { 0o100 } else { 0o111 };
    change_mode(call, name, |mode| if enable { mode | bits } else { mode & !bits })
}

fn set_modified(call: &mut NativeCall, name: &str) -> Outcome<()> {
    let time = call.long(2);
    Ok(posix::writable(call, name)?.set_modified(name, time)?)
}

fn create(call: &mut NativeCall) -> Attempt<Value> {
    let name = call.string(call.object(1)?);
    let options = OpenOptions { write: true, create_new: true, ..OpenOptions::READ };
    match posix::open(call, &name, options, false).map(|fd| posix::close(call, fd)) {
        Err(posix::Fault::File(FileError::Exists)) => Ok(false.into()),
        created => or_io_exception(created.map(|()| true)),
    }
}

fn create_directory(call: &mut NativeCall, name: &str) -> Outcome<()> {
    Ok(posix::writable(call, name)?.create_directory(name)?)
}

fn delete(call: &mut NativeCall, name: &str) -> Outcome<()> {
    let is_folder = posix::stat(call, name, false)?.kind == FileKind::Directory;
    let files = posix::writable(call, name)?;
    Ok(if is_folder { files.remove_directory(name) } else { files.remove_file(name) }?)
}

fn rename(call: &mut NativeCall, name: &str) -> Outcome<()> {
    let to = name_of_file(call, 2)?;
    posix::rename(call, name, &to)
}

fn list(call: &mut NativeCall, name: &str) -> Outcome<Value> {
    let names = posix::list(call, name)?;
    Ok(call.runtime.new_string_array(&names)?.into())
}
