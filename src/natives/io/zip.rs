//! `java.util.zip`: the two checksums, and zlib streams, which Java knows by their number in a table.

use super::Buffer;
use crate::engine::{Native, NativeCall, NativeTable};
use crate::heap::Value;
use crate::host::io::Table;
use crate::host::zlib::{Deflater, Flush, Inflater, Progress};
use crate::runtime::{Attempt, Interrupt, Runtime};
use smallvec::SmallVec;

/// How a buffer is passed, and how many arguments that takes.
type Passing = (fn(&NativeCall, usize) -> Attempt<Buffer>, usize);
const ARRAY: Passing = (Buffer::in_array, 3);
const DIRECT: Passing = (Buffer::at_address, 2);

/// The work on one byte, in bytes copied,
const CHECKSUM_WORK: usize = 8;
const INFLATE_WORK: usize = 32;
const DEFLATE_WORK: usize = 256;
/// and the size of the tables that are cleared to start a stream, or to compress one stretch of it.
const INFLATER_TABLES: usize = 48 << 10;
const DEFLATER_TABLES: usize = 300 << 10;

pub(super) fn register(table: &mut NativeTable) {
    table.add(
        "java/util/zip/CRC32",
        [
            ("update(II)I", Native::leaf(|call| Ok(crc(call, &[call.int(1) as u8])))),
            ("updateBytes0", Native::leaf(|call| Ok(crc(call, Buffer::in_array(call, 1)?.bytes(&call.runtime.heap))))),
            ("updateByteBuffer0", Native::leaf(|call| Ok(crc(call, offset_buffer(call)?.bytes(&call.runtime.heap))))),
        ],
    );
    table.add(
        "java/util/zip/Adler32",
        [
            ("update(II)I", Native::leaf(|call| Ok(adler(call, &[call.int(1) as u8])))),
            ("updateBytes", Native::leaf(|call| Ok(adler(call, Buffer::in_array(call, 1)?.bytes(&call.runtime.heap))))),
            ("updateByteBuffer", Native::leaf(|call| Ok(adler(call, offset_buffer(call)?.bytes(&call.runtime.heap))))),
        ],
    );
    table.add(
        "java/util/zip/Inflater",
        [
            ("init", Native::ordinary(new_inflater)),
            ("setDictionary(J[BII)V", Native::ordinary(|call| set_inflater_dictionary(call, ARRAY))),
            ("setDictionaryBuffer", Native::ordinary(|call| set_inflater_dictionary(call, DIRECT))),
            ("inflateBytesBytes", Native::leaf(|call| inflate(call, ARRAY, ARRAY))),
            ("inflateBytesBuffer", Native::leaf(|call| inflate(call, ARRAY, DIRECT))),
            ("inflateBufferBytes", Native::leaf(|call| inflate(call, DIRECT, ARRAY))),
            ("inflateBufferBuffer", Native::leaf(|call| inflate(call, DIRECT, DIRECT))),
            ("getAdler(J)I", Native::ordinary(|call| Ok((inflater(call)?.checksum() as i32).into()))),
            ("reset(J)V", Native::ordinary(reset_inflater)),
            ("end(J)V", Native::ordinary(|call| remove(call.long(0), &mut call.runtime.io.inflaters))),
        ],
    );
    table.add(
        "java/util/zip/Deflater",
        [
            ("init", Native::ordinary(new_deflater)),
            ("setDictionary(J[BII)V", Native::ordinary(|call| set_deflater_dictionary(call, ARRAY))),
            ("setDictionaryBuffer", Native::ordinary(|call| set_deflater_dictionary(call, DIRECT))),
            ("deflateBytesBytes", Native::leaf(|call| deflate(call, ARRAY, ARRAY))),
            ("deflateBytesBuffer", Native::leaf(|call| deflate(call, ARRAY, DIRECT))),
            ("deflateBufferBytes", Native::leaf(|call| deflate(call, DIRECT, ARRAY))),
            ("deflateBufferBuffer", Native::leaf(|call| deflate(call, DIRECT, DIRECT))),
            ("getAdler(J)I", Native::ordinary(|call| Ok((deflater(call)?.checksum() as i32).into()))),
            ("reset(J)V", Native::ordinary(|call| deflater(call).map(Deflater::reset).map(|()| Value::VOID))),
            ("end(J)V", Native::ordinary(|call| remove(call.long(0), &mut call.runtime.io.deflaters))),
        ],
    );
}

/// The arguments after the checksum are an address, an offset and a length.
fn offset_buffer(call: &NativeCall) -> Attempt<Buffer> {
    Buffer::off_heap(call.runtime, call.long(1).wrapping_add(call.int(2).into()), call.int(3).into())
}

fn crc(call: &NativeCall, bytes: &[u8]) -> Value {
    call.charge_each(bytes.len(), CHECKSUM_WORK);
    let mut hasher = crc32fast::Hasher::new_with_initial(call.int(0) as u32);
    hasher.update(bytes);
    (hasher.finalize() as i32).into()
}

fn adler(call: &NativeCall, bytes: &[u8]) -> Value {
    call.charge_each(bytes.len(), CHECKSUM_WORK);
    let mut hasher = adler2::Adler32::from_checksum(call.int(0) as u32);
    hasher.write_slice(bytes);
    (hasher.checksum() as i32).into()
}

fn add<T>(stream: T, table: &mut Table<T>) -> Attempt<Value> {
    if table.is_full() {
        return Err(Interrupt::throw(
            "java/lang/OutOfMemoryError",
            "too many zip streams are open; call end() on each",
        ));
    }
    Ok(i64::from(table.add(stream)).into())
}

fn find<T>(number: i64, table: &mut Table<T>) -> Attempt<&mut T> {
    table.get(number as u32).map_err(|_| super::bad_address())
}

fn remove<T>(number: i64, table: &mut Table<T>) -> Attempt<Value> {
    table.remove(number as u32);
    Ok(Value::VOID)
}

fn inflater<'a>(call: &'a mut NativeCall) -> Attempt<&'a mut Inflater> {
    find(call.long(0), &mut call.runtime.io.inflaters)
}

fn deflater<'a>(call: &'a mut NativeCall) -> Attempt<&'a mut Deflater> {
    find(call.long(0), &mut call.runtime.io.deflaters)
}

fn new_inflater(call: &mut NativeCall) -> Attempt<Value> {
    call.charge(INFLATER_TABLES);
    add(Inflater::new(call.boolean(0)), &mut call.runtime.io.inflaters)
}

fn reset_inflater(call: &mut NativeCall) -> Attempt<Value> {
    call.charge(INFLATER_TABLES);
    inflater(call).map(Inflater::reset).map(|()| Value::VOID)
}

fn new_deflater(call: &mut NativeCall) -> Attempt<Value> {
    if !(-1..=9).contains(&call.int(0)) {
        return Err(Interrupt::throw_plain("java/lang/IllegalArgumentException"));
    }
    add(Deflater::new(call.int(0), call.int(1), call.boolean(2)), &mut call.runtime.io.deflaters)
}

fn set_inflater_dictionary(call: &mut NativeCall, (buffer, _): Passing) -> Attempt<Value> {
    let dictionary = buffer(call, 1)?.bytes(&call.runtime.heap).to_vec();
    call.charge_each(dictionary.len(), CHECKSUM_WORK);
    let fits = inflater(call)?.set_dictionary(&dictionary);
    if fits { Ok(Value::VOID) } else { Err(Interrupt::throw_plain("java/lang/IllegalArgumentException")) }
}

fn set_deflater_dictionary(call: &mut NativeCall, (buffer, _): Passing) -> Attempt<Value> {
    let dictionary = buffer(call, 1)?.bytes(&call.runtime.heap).to_vec();
    call.charge_each(dictionary.len(), CHECKSUM_WORK);
    deflater(call)?.set_dictionary(&dictionary);
    Ok(Value::VOID)
}

/// The four results in one `long`, as the library unpacks them.
fn packed(progress: Progress) -> Value {
    let Progress { read, written, finished, needs_dictionary } = progress;
    (read as i64 | (written as i64) << 31 | i64::from(finished) << 62 | i64::from(needs_dictionary) << 63).into()
}

fn inflate(call: &mut NativeCall, input: Passing, output: Passing) -> Attempt<Value> {
    /// Input and output may be one array, so the output is made apart. This much at a time keeps that cheap.
    const PIECE: usize = 1 << 16;
    let (from, to, number) = (input.0(call, 2)?, output.0(call, 2 + input.1)?, call.long(1));
    // A leaf that fails pays nothing, so it may do no more than the second try is charged for.
    if !call.has_frame && to.len() > PIECE {
        return call.decline();
    }
    let (mut piece, mut total) = (SmallVec::<[u8; 64]>::from_elem(0, to.len().min(PIECE)), Progress::default());
    call.charge(piece.len());
    loop {
        let Runtime { heap, io, .. } = &mut *call.runtime;
        let (rest, piece) = (&from.bytes(heap)[total.read..], &mut piece[..(to.len() - total.written).min(PIECE)]);
        let step = match find(number, &mut io.inflaters)?.inflate(rest, piece) {
            Ok(step) => step,
            Err(cause) => {
                call.charge_each(from.len() - total.read + piece.len(), INFLATE_WORK);
                return Err(Interrupt::throw("java/util/zip/DataFormatException", cause));
            }
        };
        to.bytes_mut(heap)[total.written..][..step.written].copy_from_slice(&piece[..step.written]);
        call.charge_each(step.read + step.written, INFLATE_WORK);
        total = Progress { read: total.read + step.read, written: total.written + step.written, ..step };
        if step.written < PIECE || total.written == to.len() {
            return Ok(packed(total));
        }
    }
}

fn deflate(call: &mut NativeCall, input: Passing, output: Passing) -> Attempt<Value> {
    const FINISH: i32 = 4;
    let (from, to, rest) = (input.0(call, 2)?, output.0(call, 2 + input.1)?, 2 + input.1 + output.1);
    let (number, parameters) = (call.long(1), call.int(rest + 1));
    let flush = match call.int(rest) {
        0 => Flush::No,
        FINISH => Flush::Finish,
        _ => Flush::Now,
    };
    let runtime = &mut *call.runtime;
    let stream = find(number, &mut runtime.io.deflaters)?;
    if parameters & 1 != 0 {
        (stream.level, stream.strategy) = (parameters >> 3, parameters >> 1 & 3);
    }
    let bytes = SmallVec::<[u8; 64]>::from_slice(if stream.takes_input() { from.bytes(&runtime.heap) } else { &[] });
    let stretches = stream.stretches;
    let progress = stream.deflate(&bytes, to.bytes_mut(&mut runtime.heap), flush);
    let stretches = stream.stretches - stretches;
    call.charge_each(stretches as usize, DEFLATER_TABLES);
    call.charge_each(progress.read, DEFLATE_WORK);
    Ok(packed(progress))
}
