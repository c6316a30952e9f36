//! `FileInputStream`, `FileOutputStream`, `RandomAccessFile`, and the `FileDescriptor` that each keeps in `fd`.

use super::Buffer;
use super::posix::{self, Outcome, or_io_exception};
use crate::engine::{Native, NativeCall, NativeTable};
use crate::heap::Value;
use crate::host::io::Source;
use crate::host::{FileError, FileKind, OpenOptions};
use crate::runtime::{Attempt, Interrupt};

pub(super) fn register(table: &mut NativeTable) {
    table.add(
        "java/io/FileInputStream",
        [
            ("open0", Native::ordinary(|call| open(call, OpenOptions::READ, false))),
            ("read0", Native::ordinary(read_byte)),
            ("readBytes", Native::ordinary(read_bytes)),
            ("length0", Native::ordinary(length)),
            ("position0", Native::ordinary(position)),
            ("skip0", Native::ordinary(skip)),
            ("available0", Native::ordinary(|call| on_file(call, posix::available))),
            ("isRegularFile0", Native::ordinary(is_regular_file)),
        ],
    );
    table.add(
        "java/io/FileOutputStream",
        [
            ("open0", Native::ordinary(open_for_writing)),
            ("write", Native::ordinary(write_byte)),
            ("writeBytes", Native::ordinary(write_bytes)),
        ],
    );
    table.add(
        "java/io/RandomAccessFile",
        [
            ("open0", Native::ordinary(open_for_random_access)),
            ("read0", Native::ordinary(read_byte)),
            ("readBytes0", Native::ordinary(read_bytes)),
            ("write0", Native::ordinary(write_byte)),
            ("writeBytes0", Native::ordinary(write_bytes)),
            ("getFilePointer", Native::ordinary(position)),
            ("seek0", Native::ordinary(seek)),
            ("length0", Native::ordinary(length)),
            ("setLength0", Native::ordinary(set_length)),
        ],
    );
    table.add(
        "java/io/FileDescriptor",
        [
            ("getHandle", Native::leaf(|_| Ok((-1_i64).into()))),
            ("getAppend", Native::nothing()),
            // Nothing is buffered on the way to the host.
            ("sync0", Native::nothing()),
            ("close0", Native::ordinary(close)),
        ],
    );
    table.add("java/io/FileCleanable", [("cleanupClose0", Native::ordinary(close_number))]);
    // A run is the same in a terminal as in a pipe, so there is never a console.
    table.add("java/io/Console", [("istty", Native::nothing())]);
}

/// Works on the descriptor of the receiver, unless that is closed.
fn on_file<T: Into<Value>>(
    call: &mut NativeCall,
    work: impl FnOnce(&mut NativeCall, i32) -> Outcome<T>,
) -> Attempt<Value> {
    match posix::number_in(call, call.runtime.get_named(call.this(), "fd").reference()) {
        -1 => Err(Interrupt::throw("java/io/IOException", "Stream Closed")),
        fd => or_io_exception(work(call, fd)),
    }
}

fn open(call: &mut NativeCall, options: OpenOptions, append: bool) -> Attempt<Value> {
    let name = call.string(call.object(1)?);
    let opened = posix::open(call, &name, options, append).and_then(|fd| match posix::descriptor(call, fd)?.source {
        Source::Listing(_) => {
            posix::close(call, fd);
            Err(FileError::IsDirectory.into())
        }
        _ => Ok(fd),
    });
    let not_found = |error| Interrupt::throw("java/io/FileNotFoundException", format!("{name} ({error})"));
    let fd = posix::settle(opened)?.map_err(not_found)?;
    let descriptor = call.runtime.get_named(call.this(), "fd").reference();
    call.runtime.set_named(descriptor, "fd", fd);
    call.runtime.set_named(descriptor, "append", append);
    Ok(Value::VOID)
}

fn open_for_writing(call: &mut NativeCall) -> Attempt<Value> {
    let append = call.boolean(2);
    open(call, OpenOptions { truncate: !append, ..OpenOptions::REPLACE }, append)
}

fn open_for_random_access(call: &mut NativeCall) -> Attempt<Value> {
    const READ_WRITE: i32 = 2;
    let write = call.int(2) & READ_WRITE != 0;
    open(call, OpenOptions { write, create: write, ..OpenOptions::READ }, false)
}

fn read_byte(call: &mut NativeCall) -> Attempt<Value> {
    let array = call.runtime.new_byte_array(&[0])?;
    on_file(call, |call, fd| match posix::read(call, fd, &Buffer::Array(array, 0..1), None)? {
        0 => Ok(-1),
        _ => Ok(i32::from(call.runtime.heap.array_bytes(array)[0])),
    })
}

fn read_bytes(call: &mut NativeCall) -> Attempt<Value> {
    let buffer = Buffer::in_array(call, 1)?;
    if buffer.len() == 0 {
        return Ok(0.into());
    }
    on_file(call, |call, fd| {
        posix::read(call, fd, &buffer, None).map(|count| if count == 0 { -1 } else { count as i32 })
    })
}

fn write_byte(call: &mut NativeCall) -> Attempt<Value> {
    on_file(call, |call, fd| posix::write(call, fd, &[call.int(1) as u8], None).map(|()| Value::VOID))
}

fn write_bytes(call: &mut NativeCall) -> Attempt<Value> {
    let buffer = Buffer::in_array(call, 1)?;
    if buffer.len() == 0 {
        return Ok(Value::VOID);
    }
    on_file(call, |call, fd| posix::write_buffer(call, fd, &buffer, None).map(|_| Value::VOID))
}

fn length(call: &mut NativeCall) -> Attempt<Value> {
    on_file(call, |call, fd| Ok(posix::stat_open(call, fd)?.size as i64))
}

fn position(call: &mut NativeCall) -> Attempt<Value> {
    on_file(call, |call, fd| Ok(posix::descriptor(call, fd)?.position as i64))
}

fn seek(call: &mut NativeCall) -> Attempt<Value> {
    let position = call.long(1) as u64;
    on_file(call, |call, fd| posix::descriptor(call, fd).map(|open| open.position = position).map(|()| Value::VOID))
}

fn skip(call: &mut NativeCall) -> Attempt<Value> {
    let distance = call.long(1);
    on_file(call, |call, fd| {
        let open = posix::descriptor(call, fd)?;
        open.position =
            open.position.checked_add_signed(distance).filter(|&to| to as i64 >= 0).ok_or(FileError::Invalid)?;
        Ok(distance)
    })
}

fn set_length(call: &mut NativeCall) -> Attempt<Value> {
    let size = call.long(1);
    on_file(call, |call, fd| {
        posix::set_size(call, fd, size)?;
        let open = posix::descriptor(call, fd)?;
        open.position = open.position.min(size as u64);
        Ok(Value::VOID)
    })
}

fn is_regular_file(call: &mut NativeCall) -> Attempt<Value> {
    let fd = posix::number_in(call, call.reference(1));
    Ok(posix::settle(posix::stat_open(call, fd))?.is_ok_and(|it| it.kind == FileKind::File).into())
}

/// Closes the `FileDescriptor` that is the receiver.
fn close(call: &mut NativeCall) -> Attempt<Value> {
    posix::close(call, posix::number_in(call, call.this()));
    call.runtime.set_named(call.this(), "fd", -1);
    Ok(Value::VOID)
}

pub(super) fn close_number(call: &mut NativeCall) -> Attempt<Value> {
    posix::close(call, call.int(0));
    Ok(Value::VOID)
}
