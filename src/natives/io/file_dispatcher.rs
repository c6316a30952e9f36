//! The natives beneath `FileChannel`. Each takes a `FileDescriptor` first, and its buffers are off the heap.

use super::posix::{self, Outcome, or_io_exception};
use super::{Buffer, bad_address};
use crate::engine::{Native, NativeCall, NativeTable};
use crate::heap::Value;
use crate::host::FileKind;
use crate::runtime::{Attempt, Halt, Interrupt};

/// `IOStatus.EOF` and `IOStatus.UNSUPPORTED`.
const END: i64 = -1;
const UNSUPPORTED: i64 = -4;

macro_rules! on_file {
    ($body:expr) => {
        Native::ordinary(|call| on_file(call, $body))
    };
}

pub(super) fn register(table: &mut NativeTable) {
    table.add(
        "sun/nio/ch/UnixFileDispatcherImpl",
        [
            ("read0", on_file!(|call, fd| read(call, fd, &[Buffer::at_address(call, 1)?], None))),
            ("pread0", on_file!(|call, fd| read(call, fd, &[Buffer::at_address(call, 1)?], Some(call.long(3) as u64)))),
            ("readv0", on_file!(|call, fd| read(call, fd, &vector(call)?, None))),
            ("write0", on_file!(|call, fd| write(call, fd, &[Buffer::at_address(call, 1)?], None))),
            (
                "pwrite0",
                on_file!(|call, fd| write(call, fd, &[Buffer::at_address(call, 1)?], Some(call.long(3) as u64))),
            ),
            ("writev0", on_file!(|call, fd| write(call, fd, &vector(call)?, None))),
            ("seek0", on_file!(seek)),
            ("truncate0", on_file!(|call, fd| posix::set_size(call, fd, call.long(1)).map(|()| 0))),
            ("size0", on_file!(|call, fd| Ok(posix::stat_open(call, fd)?.size as i64))),
            ("available0", on_file!(|call, fd| posix::available(call, fd).map(i64::from))),
            ("isOther0", on_file!(|call, fd| Ok((posix::stat_open(call, fd)?.kind == FileKind::Other).into()))),
            ("closeIntFD", Native::ordinary(super::file_streams::close_number)),
            ("allocationGranularity0", Native::leaf(|_| Ok(4096_i64.into()))),
            ("map0", on_file!(map)),
            ("unmap0", Native::ordinary(unmap)),
            ("force0", Native::nothing()),
            // The library keeps the locks of one VM apart by itself, and a program can start no other process.
            ("lock0", Native::nothing()),
            ("release0", Native::nothing()),
        ],
    );
    // The library then copies through a buffer.
    let unsupported = Native::leaf(|_| Ok(UNSUPPORTED.into()));
    table.add(
        "sun/nio/ch/FileDispatcherImpl",
        [("init0", Native::nothing()), ("transferTo0", unsupported), ("transferFrom0", unsupported)],
    );
    table.add(
        "java/nio/MappedMemoryUtils",
        [
            ("isLoaded0", Native::leaf(|_| Ok(true.into()))),
            ("load0", Native::nothing()),
            ("unload0", Native::nothing()),
            ("force0", Native::nothing()),
        ],
    );
    table.add("sun/nio/ch/FileKey", [("init", on_file!(identify))]);
    table.add("sun/nio/ch/UnixDispatcher", [("init", Native::nothing())]);
    // No thread is ever blocked inside a file operation, so none needs a signal to get it out.
    table.add(
        "sun/nio/ch/NativeThread",
        ["init", "supportPendingSignals0", "current0", "signal0"].map(|name| (name, Native::nothing())),
    );
    table.add(
        "sun/nio/ch/IOUtil",
        [
            ("fdVal", Native::leaf(|call| Ok(posix::number_in(call, call.reference(0)).into()))),
            ("setfdVal", Native::leaf(set_number)),
            ("fdLimit", Native::leaf(|_| Ok((crate::host::io::Table::<()>::LIMIT as i32).into()))),
            ("iovMax", Native::leaf(|_| Ok(1024.into()))),
            ("writevMax", Native::leaf(|_| Ok(i64::from(i32::MAX).into()))),
        ],
    );
}

/// An `int` or a `boolean` result has the same bits as the `long` of its value.
fn on_file(call: &mut NativeCall, body: fn(&mut NativeCall, i32) -> Outcome<i64>) -> Attempt<Value> {
    or_io_exception(body(call, posix::number_in(call, call.reference(0))))
}

/// The buffers of an array of `struct iovec`, each an address and a length.
fn vector(call: &NativeCall) -> Attempt<Vec<Buffer>> {
    let table = call
        .runtime
        .heap
        .arena
        .bytes(call.long(1) as u64, 16 * u64::from(call.int(2) as u32))
        .ok_or_else(bad_address)?;
    let words: Vec<i64> = table.as_chunks().0.iter().map(|&word| i64::from_ne_bytes(word)).collect();
    let buffers = words.chunks(2).map(|entry| Buffer::off_heap(call.runtime, entry[0], entry[1]));
    // The fixed price is paid once for all of them, so it does not cover each one's first bytes.
    buffers.inspect(|buffer| call.charge(256 + buffer.as_ref().map_or(0, Buffer::len))).collect()
}

fn read(call: &mut NativeCall, fd: i32, buffers: &[Buffer], position: Option<u64>) -> Outcome<i64> {
    let mut total = 0;
    for buffer in buffers {
        // To wait for input now would run this native again, and lose what it has read.
        if total > 0 && fd == 0 && call.runtime.io.input.is_empty() {
            break;
        }
        let count = posix::read(call, fd, buffer, position)?;
        total += count as i64;
        if count < buffer.len() {
            break;
        }
    }
    Ok(if total == 0 { END } else { total })
}

fn write(call: &mut NativeCall, fd: i32, buffers: &[Buffer], position: Option<u64>) -> Outcome<i64> {
    buffers.iter().map(|buffer| Ok(posix::write_buffer(call, fd, buffer, position)? as i64)).sum()
}

/// A negative position only asks.
fn seek(call: &mut NativeCall, fd: i32) -> Outcome<i64> {
    let position = u64::try_from(call.long(1));
    let open = posix::descriptor(call, fd)?;
    open.position = position.unwrap_or(open.position);
    Ok(open.position as i64)
}

/// A mapping is a copy, which is right as long as nobody writes through it to the file.
fn map(call: &mut NativeCall, fd: i32) -> Outcome<i64> {
    const READ_WRITE: i32 = 1;
    if call.int(1) == READ_WRITE {
        let feature = "Siphon does not support memory-mapped files that are written to (MapMode.READ_WRITE)";
        return Err(Interrupt::halt(Halt::Unsupported(feature.into())).into());
    }
    let (position, length) = (call.long(2) as u64, call.long(3) as u64);
    let address = call.runtime.heap.arena.allocate(length);
    let address = address.ok_or_else(|| Interrupt::throw("java/lang/OutOfMemoryError", "Map failed"))?;
    call.charge(length as usize);
    posix::read(call, fd, &Buffer::OffHeap { address, length }, Some(position))?;
    Ok(address as i64)
}

fn unmap(call: &mut NativeCall) -> Attempt<Value> {
    let address = call.long(0) as u64;
    call.runtime.heap.arena.free(address);
    Ok(Value::VOID)
}

/// Fills in a device and an inode.
fn identify(call: &mut NativeCall, fd: i32) -> Outcome<i64> {
    let (identity, array) = (posix::stat_open(call, fd)?.identity, call.object(1)?);
    call.runtime.heap.set_element(array, 1, identity as i64);
    Ok(0)
}

fn set_number(call: &mut NativeCall) -> Attempt<Value> {
    call.runtime.set_named(call.object(0)?, "fd", call.int(1));
    Ok(Value::VOID)
}
