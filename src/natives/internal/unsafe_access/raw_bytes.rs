//! What a base and an offset mean, and whether they may be used.

use crate::classfile::FieldType;
use crate::engine::NativeCall;
use crate::heap::layout::{ELEMENTS_OFFSET, HEADER_SIZE, shape};
use crate::heap::{Heap, Ref};
use crate::runtime::{Attempt, FieldId, Interrupt, Runtime, STATIC_OFFSET, VM_WORD};

/// Bytes that hold no reference.
#[derive(Clone, Copy)]
pub enum RawBytes {
    Heap { address: u32, length: u32 },
    Arena { address: u64, length: u64 },
}

/// What HotSpot throws when an access hits unmapped memory, if it does not crash.
#[cold]
pub fn fault() -> Interrupt {
    Interrupt::throw("java/lang/InternalError", "a fault occurred in an unsafe memory access operation")
}

impl RawBytes {
    /// The bytes that argument `base` and the offset after it name.
    #[inline]
    pub fn find(call: &NativeCall, base: usize, length: u64) -> Attempt<RawBytes> {
        let (base, offset) = (call.reference(base), call.long(base + 1));
        if base.is_null() {
            return Ok(RawBytes::Arena { address: offset as u64, length });
        }
        let length = u32::try_from(length).map_err(|_| fault())?;
        let address = match u32::try_from(offset) {
            Ok(offset) => is_plain_data(call.runtime, base, offset, length).then(|| base.at(offset)),
            Err(_) => fields_of(call, base, offset).find_map(|id| {
                // The library updates a byte by updating the word around it, so each static has a word to itself.
                let (field, start) =
                    (call.runtime.classes.field(id), offset.checked_sub(call.runtime.classes.unsafe_offset(id))?);
                let fits = field.field_type != FieldType::Reference && (0..=8 - i64::from(length)).contains(&start);
                fits.then(|| field.offset + start as u32)
            }),
        };
        Ok(RawBytes::Heap { address: address.ok_or_else(fault)?, length })
    }

    #[inline]
    pub fn bytes(self, heap: &Heap) -> Attempt<&[u8]> {
        match self {
            RawBytes::Heap { address, length } => Ok(heap.bytes(address, length)),
            RawBytes::Arena { address, length } => heap.arena.bytes(address, length).ok_or_else(fault),
        }
    }

    #[inline]
    pub fn bytes_mut(self, heap: &mut Heap) -> Attempt<&mut [u8]> {
        match self {
            RawBytes::Heap { address, length } => Ok(heap.bytes_mut(address, length)),
            RawBytes::Arena { address, length } => heap.arena.bytes_mut(address, length).ok_or_else(fault),
        }
    }
}

#[inline]
fn is_plain_data(runtime: &Runtime, object: Ref, offset: u32, length: u32) -> bool {
    let heap = &runtime.heap;
    let Some(end) = offset.checked_add(length).filter(|&end| end <= heap.size_of(object)) else { return false };
    match heap.shape_of(object) {
        shape::PRIMITIVE_ARRAY => offset >= ELEMENTS_OFFSET,
        shape::REFERENCE_ARRAY => false,
        _ => {
            let first =
                if runtime.classes[runtime.heap.class_of(object)].has_vm_word { VM_WORD + 8 } else { HEADER_SIZE };
            offset >= first && (offset & !3..end).step_by(4).all(|word| !heap.holds_reference(object, word))
        }
    }
}

/// The fields that a base and an offset may mean: the static ones of a mirror's class, or else the object's own.
pub fn fields_of<'a>(call: &'a NativeCall, base: Ref, offset: i64) -> impl Iterator<Item = FieldId> + 'a {
    let (runtime, is_static) = (&*call.runtime, offset >= STATIC_OFFSET);
    let first = match runtime.heap.class_of(base) {
        class if !is_static => Some(class),
        class => (class == runtime.known.class).then(|| runtime.class_of_mirror(base)),
    };
    let classes = std::iter::successors(first, move |&class| runtime.classes[class].superclass.filter(|_| !is_static));
    let fields = classes.map(|class| runtime.classes[class].fields());
    let fields = fields.inspect(|fields| call.charge_excess(8 * fields.len())).flatten();
    fields.filter(move |&field| runtime.classes.field(field).flags.is_static() == is_static)
}
