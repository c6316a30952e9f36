//! Intrinsics for the step by which SHA-1 and SHA-2 take in one block. HotSpot has the processor's own instructions for it.

use super::arrays::elements;
use crate::classfile::PriceList;
use crate::engine::{Native, NativeCall, NativeTable};
use crate::heap::Value;
use crate::runtime::Attempt;

/// The work on one byte, in bytes copied.
const DIGEST_WORK: usize = 96;

macro_rules! compressing {
    ($word:ty, $compress:path) => {
        Native::intrinsic(|call| compress(call, <$word>::from_le_bytes, <$word>::to_le_bytes, $compress))
    };
}

pub(super) fn register(table: &mut NativeTable) {
    table.add("sun/security/provider/SHA", [("implCompress0", compressing!(u32, sha1::block_api::compress))]);
    table.add("sun/security/provider/SHA2", [("implCompress0", compressing!(u32, sha2::block_api::compress256))]);
    table.add("sun/security/provider/SHA5", [("implCompress0", compressing!(u64, sha2::block_api::compress512))]);
}

/// The state is so many `WORDS` of `SIZE` bytes.
fn compress<Word: Copy, const SIZE: usize, const WORDS: usize, const BLOCK: usize>(
    call: &mut NativeCall,
    read: impl Fn([u8; SIZE]) -> Word,
    write: impl Fn(Word) -> [u8; SIZE],
    compress: impl Fn(&mut [Word; WORDS], &[[u8; BLOCK]]),
) -> Attempt<Value> {
    let (block, heap) = (elements(call, 1, call.int(2), BLOCK as i32, 0)?, &call.runtime.heap);
    let array = call.runtime.named_ref(call.this(), "state").filter(|&array| heap.length(array) as usize == WORDS);
    // Version 1 charged for the bytecode.
    let Some(array) = array.filter(|_| call.runtime.prices != PriceList::Version1) else { return call.decline() };
    let (words, _) = heap.array_bytes(array).as_chunks();
    let mut state = std::array::from_fn(|index| read(words[index]));
    compress(&mut state, heap.bytes(block, BLOCK as u32).as_chunks().0);
    call.charge_each(BLOCK, DIGEST_WORK);
    call.runtime.heap.array_bytes_mut(array).copy_from_slice(state.map(write).as_flattened());
    Ok(Value::VOID)
}
