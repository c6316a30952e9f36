//! The system calls beneath `java.nio.file`. A path is the address of a C string, and a failure is a `UnixException`.

use super::posix::{self, Outcome, settle};
use super::{Buffer, bad_address};
use crate::engine::{Native, NativeCall, NativeTable};
use crate::heap::Value;
use crate::host::io::{Descriptor, Source};
use crate::host::{FileError, FileKind, Metadata, OpenOptions};
use crate::runtime::{Attempt, Interrupt};

// Linux's flags, which the class library was compiled with.
const O_WRONLY: i32 = 1;
const O_RDWR: i32 = 2;
const O_CREAT: i32 = 0o100;
const O_EXCL: i32 = 0o200;
const O_TRUNC: i32 = 0o1000;
const O_APPEND: i32 = 0o2000;
const O_NOFOLLOW: i32 = 0o400_000;

/// Every file belongs to one user and one group, both with this number and this name.
const OWNER: (i32, &str) = (1000, "student");

macro_rules! system_call {
    ($body:expr) => {
        Native::ordinary(|call| or_unix_exception(call, $body))
    };
}

pub(super) fn register(table: &mut NativeTable) {
    table.add(
        "sun/nio/fs/UnixNativeDispatcher",
        [
            // No capabilities: the library then does without `openat`, extended attributes and birth times.
            ("init", Native::nothing()),
            // Copying a file's attributes asks for the extended ones all the same, and finds none.
            ("flistxattr", Native::nothing()),
            ("fchmodatNoFollowSupported0", Native::nothing()),
            ("getcwd", system_call!(|call| text(call, |call| Ok(call.host.files().working_directory())))),
            ("strerror", system_call!(|call| text(call, describe_error))),
            ("open0", system_call!(open)),
            ("close0", Native::ordinary(super::file_streams::close_number)),
            (
                "read0",
                system_call!(|call| Ok(posix::read(call, call.int(0), &Buffer::at_address(call, 1)?, None)? as i32)),
            ),
            (
                "write0",
                system_call!(|call| Ok(
                    posix::write_buffer(call, call.int(0), &Buffer::at_address(call, 1)?, None)? as i32
                )),
            ),
            ("stat0", Native::leaf(|call| errno(stat(call, true).map(drop)))),
            ("lstat0", system_call!(|call| stat(call, false))),
            ("fstat0", system_call!(|call| posix::stat_open(call, call.int(0)).map(|it| fill_attributes(call, it)))),
            ("access0", Native::ordinary(|call| errno(posix::check_access(call, &name(call, 0)?, call.int(1))))),
            ("realpath0", system_call!(|call| text(call, |call| posix::real_path(call, &name(call, 0)?)))),
            ("readlink0", system_call!(|call| text(call, read_link))),
            ("unlink0", system_call!(|call| change(call, 0, |files, name| files.remove_file(name)))),
            ("rmdir0", system_call!(|call| change(call, 0, |files, name| files.remove_directory(name)))),
            ("mkdir0", system_call!(create_directory)),
            ("rename0", system_call!(rename)),
            ("link0", system_call!(|call| link(call, false))),
            ("symlink0", system_call!(|call| link(call, true))),
            ("chmod0", system_call!(|call| set_mode(call, &name(call, 0)?))),
            ("fchmod0", system_call!(|call| name_of_open(call).and_then(|name| set_mode(call, &name)))),
            ("utimensat0", system_call!(|call| set_modified(call, &name(call, 1)?, call.long(3)))),
            (
                "futimens0",
                system_call!(|call| name_of_open(call).and_then(|name| set_modified(call, &name, call.long(2)))),
            ),
            ("opendir0", system_call!(open_directory)),
            (
                "readdir0",
                Native::leaf(|call| settle(read_directory(call))?.or_else(|error| throw_with_frame(call, error))),
            ),
            ("closedir", Native::ordinary(super::file_streams::close_number)),
        ],
    );
    for names in [["getpwuid", "getpwnam0"], ["getgrgid", "getgrnam0"]] {
        let name_of_number = system_call!(|call| text(call, |_| Ok(OWNER.1.into())));
        let number_of_name = system_call!(|call| Ok(if name(call, 0)? == OWNER.1 { OWNER.0 } else { -1 }));
        table.add("sun/nio/fs/UnixNativeDispatcher", names.into_iter().zip([name_of_number, number_of_name]));
    }
    table
        .add("sun/nio/fs/UnixNativeDispatcher", ["chown0", "lchown0", "fchown0"].map(|name| (name, Native::nothing())));
    table.add(
        "sun/nio/fs/LinuxNativeDispatcher",
        [("init", Native::nothing()), ("posix_fadvise", Native::nothing()), ("directCopy0", system_call!(copy))],
    );
}

fn or_unix_exception<T: Into<Value>>(call: &mut NativeCall, body: fn(&mut NativeCall) -> Outcome<T>) -> Attempt<Value> {
    settle(body(call))?.map(T::into).or_else(|error| throw_with_frame(call, error))
}

/// That may load a class, which a leaf must not.
fn throw_with_frame(call: &mut NativeCall, error: FileError) -> Attempt<Value> {
    if !call.has_frame {
        return call.decline();
    }
    // The library only ever reads the number, and throws something else in its place: no constructor is needed.
    let class = call.runtime.boot_class("sun/nio/fs/UnixException")?;
    call.runtime.initialize(call.thread, class)?;
    let exception = call.runtime.new_object(class)?;
    call.runtime.set_named(exception, "errno", error.errno());
    Err(Interrupt::Throw(exception))
}

fn errno(outcome: Outcome<()>) -> Attempt<Value> {
    Ok(settle(outcome)?.err().map_or(0, FileError::errno).into())
}

fn name(call: &NativeCall, index: usize) -> Attempt<String> {
    let bytes = call.runtime.heap.arena.c_string(call.long(index) as u64).ok_or_else(bad_address)?;
    call.charge_excess(bytes.len());
    Ok(String::from_utf8_lossy(bytes).into_owned())
}

fn name_of_open(call: &mut NativeCall) -> Outcome<String> {
    Ok(posix::descriptor(call, call.int(0))?.path.clone())
}

/// Returns a text as an array of bytes.
fn text(call: &mut NativeCall, make: fn(&mut NativeCall) -> Outcome<String>) -> Outcome<Value> {
    let text = make(call)?;
    Ok(call.runtime.new_byte_array(text.as_bytes())?.into())
}

/// Changes the file whose name is the argument at `index`.
fn change(
    call: &mut NativeCall,
    index: usize,
    action: impl FnOnce(&mut dyn crate::host::FileSystem, &str) -> Result<(), FileError>,
) -> Outcome<Value> {
    let name = name(call, index)?;
    action(posix::writable(call, &name)?, &name)?;
    Ok(Value::VOID)
}

fn describe_error(call: &mut NativeCall) -> Outcome<String> {
    let number = call.int(0);
    Ok(FileError::from_errno(number).map_or(format!("Unknown error {number}"), |error| error.to_string()))
}

fn open(call: &mut NativeCall) -> Outcome<i32> {
    let (name, flags) = (name(call, 0)?, call.int(1));
    let has = |flag| flags & flag != 0;
    if has(O_NOFOLLOW) && settle(posix::stat(call, &name, false))?.is_ok_and(|it| it.kind == FileKind::Link) {
        return Err(FileError::LinkLoop.into());
    }
    let (read, write) = (!has(O_WRONLY), has(O_WRONLY | O_RDWR));
    let options = OpenOptions { read, write, create: has(O_CREAT), create_new: has(O_EXCL), truncate: has(O_TRUNC) };
    let fd = posix::open(call, &name, options, has(O_APPEND))?;
    if options.create_new {
        restrict(call, &name, call.int(2))?;
    }
    Ok(fd)
}

/// Takes from a new file the permissions that `mode` does not give. A temporary file, for one, is private.
fn restrict(call: &mut NativeCall, name: &str, mode: i32) -> Outcome<()> {
    let given = posix::stat(call, name, true)?.mode;
    let wanted = mode as u32 & (given | 0o111);
    if wanted != given {
        posix::writable(call, name)?.set_mode(name, wanted)?;
    }
    Ok(())
}

fn stat(call: &mut NativeCall, follow_links: bool) -> Outcome<Value> {
    let metadata = posix::stat(call, &name(call, 0)?, follow_links)?;
    Ok(fill_attributes(call, metadata))
}

fn fill_attributes(call: &mut NativeCall, metadata: Metadata) -> Value {
    let kind = match metadata.kind {
        FileKind::File => 0o100_000,
        FileKind::Directory => 0o040_000,
        FileKind::Link => 0o120_000,
        FileKind::Other => 0o020_000,
    };
    let attributes = call.reference(1);
    for (field, value) in
        [("st_mode", kind | metadata.mode as i32), ("st_nlink", 1), ("st_uid", OWNER.0), ("st_gid", OWNER.0)]
    {
        call.runtime.set_named(attributes, field, value);
    }
    call.runtime.set_named(attributes, "st_ino", metadata.identity as i64);
    call.runtime.set_named(attributes, "st_size", metadata.size as i64);
    for time in ["atime", "mtime", "ctime"] {
        call.runtime.set_named(attributes, &format!("st_{time}_sec"), metadata.modified.div_euclid(1000));
        call.runtime.set_named(attributes, &format!("st_{time}_nsec"), metadata.modified.rem_euclid(1000) * 1_000_000);
    }
    Value::VOID
}

fn read_link(call: &mut NativeCall) -> Outcome<String> {
    let name = name(call, 0)?;
    match posix::stat(call, &name, false)?.kind {
        FileKind::Link => Ok(call.host.files().read_link(&name)?),
        _ => Err(FileError::Invalid.into()),
    }
}

fn create_directory(call: &mut NativeCall) -> Outcome<Value> {
    change(call, 0, |files, name| files.create_directory(name))?;
    restrict(call, &name(call, 0)?, call.int(1)).map(|()| Value::VOID)
}

fn rename(call: &mut NativeCall) -> Outcome<Value> {
    posix::rename(call, &name(call, 0)?, &name(call, 1)?).map(|()| Value::VOID)
}

fn link(call: &mut NativeCall, symbolic: bool) -> Outcome<Value> {
    let target = name(call, 0)?;
    change(call, 1, |files, name| files.create_link(name, &target, symbolic))
}

fn set_mode(call: &mut NativeCall, name: &str) -> Outcome<Value> {
    let mode = call.int(1) as u32 & 0o777;
    posix::writable(call, name)?.set_mode(name, mode)?;
    Ok(Value::VOID)
}

fn set_modified(call: &mut NativeCall, name: &str, nanoseconds: i64) -> Outcome<Value> {
    posix::writable(call, name)?.set_modified(name, nanoseconds.div_euclid(1_000_000))?;
    Ok(Value::VOID)
}

fn open_directory(call: &mut NativeCall) -> Outcome<i64> {
    let path = name(call, 0)?;
    let source = Source::Listing(posix::list(call, &path)?.into());
    Ok(posix::add(call, Descriptor { source, path, position: 0, append: false, writable: false })?.into())
}

/// The next name, or null. It is taken off the listing last, because making the array may have to be retried.
fn read_directory(call: &mut NativeCall) -> Outcome<Value> {
    fn listing<'a>(call: &'a mut NativeCall) -> Outcome<&'a mut std::collections::VecDeque<String>> {
        match &mut posix::descriptor(call, call.long(0) as i32)?.source {
            Source::Listing(names) => Ok(names),
            _ => Err(FileError::NotDirectory.into()),
        }
    }
    let Some(name) = listing(call)?.front().cloned() else { return Ok(Value::VOID) };
    let array = call.runtime.new_byte_array(name.as_bytes())?;
    listing(call)?.pop_front();
    Ok(array.into())
}

fn copy(call: &mut NativeCall) -> Outcome<i32> {
    const PIECE: usize = 1 << 15;
    let (to, from, array) = (call.int(0), call.int(1), call.runtime.new_byte_array(&[0; PIECE])?);
    loop {
        match posix::read(call, from, &Buffer::Array(array, 0..PIECE), None)? {
            0 => return Ok(0),
            count => posix::write_buffer(call, to, &Buffer::Array(array, 0..count), None)?,
        };
    }
}
