//! What a base and an offset mean, and whether they may be used.

use crate::classfile::FieldType;
use crate::heap::layout::{ELEMENTS_OFFSET, HEADER_SIZE, shape};
use crate::heap::{Heap, Ref};
use crate::runtime::{Attempt, Field, Interrupt, Runtime, STATIC_OFFSET, VM_WORD};

/// Bytes that hold no reference.
#[derive(Clone, Copy)]
pub enum Place {
    Heap { address: u32, length: u32 },
    Arena { address: u64, length: u64 },
}

/// What HotSpot throws when an access hits unmapped memory, if it does not crash.
#[cold]
pub fn fault() -> Interrupt {
    Interrupt::throw("java/lang/InternalError", "a fault occurred in an unsafe memory access operation")
}

impl Place {
    #[inline]
    pub fn find(runtime: &Runtime, base: Ref, offset: i64, length: u64) -> Attempt<Place> {
        if base.is_null() {
            return Ok(Place::Arena { address: offset as u64, length });
        }
        let length = u32::try_from(length).map_err(|_| fault())?;
        let address = match u32::try_from(offset) {
            Ok(offset) => is_plain_data(runtime, base, offset, length).then(|| base.at(offset)),
            Err(_) => static_address(runtime, base, offset, |field, address| {
                // The library updates a byte by updating the word around it, so each static has a word to itself.
                let within = address.checked_sub(field.offset).and_then(|start| start.checked_add(length));
                field.field_type != FieldType::Reference && within.is_some_and(|end| end <= 8)
            }),
        };
        Ok(Place::Heap { address: address.ok_or_else(fault)?, length })
    }

    #[inline]
    pub fn bytes(self, heap: &Heap) -> Attempt<&[u8]> {
        match self {
            Place::Heap { address, length } => Ok(heap.bytes(address, length)),
            Place::Arena { address, length } => heap.arena.bytes(address, length).ok_or_else(fault),
        }
    }

    #[inline]
    pub fn bytes_mut(self, heap: &mut Heap) -> Attempt<&mut [u8]> {
        match self {
            Place::Heap { address, length } => Ok(heap.bytes_mut(address, length)),
            Place::Arena { address, length } => heap.arena.bytes_mut(address, length).ok_or_else(fault),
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
            let first = if runtime.classes[runtime.class_of(object)].has_vm_word { VM_WORD + 8 } else { HEADER_SIZE };
            offset >= first && (offset & !3..end).step_by(4).all(|word| !heap.holds_reference(object, word))
        }
    }
}

/// The address of a field or element that holds a reference.
#[inline]
pub fn reference_address(runtime: &Runtime, base: Ref, offset: i64) -> Attempt<u32> {
    let base = base.non_null().ok_or_else(fault)?;
    let address = match u32::try_from(offset) {
        Ok(offset) => runtime.heap.holds_reference(base, offset).then(|| base.at(offset)),
        Err(_) => static_address(runtime, base, offset, |field, address| {
            field.field_type == FieldType::Reference && field.offset == address
        }),
    };
    address.ok_or_else(fault)
}

/// The address that an offset stands for, if the base is the mirror of a class with a static field that `fits` it.
fn static_address(runtime: &Runtime, base: Ref, offset: i64, fits: impl Fn(&Field, u32) -> bool) -> Option<u32> {
    let address = u32::try_from(offset.checked_sub(STATIC_OFFSET)?).ok()?;
    let class = (runtime.class_of(base) == runtime.known.class).then(|| runtime.class_of_mirror(base))?;
    let mut fields = runtime.classes[class].fields().map(|field| &runtime.fields[field]);
    fields.any(|field| field.flags.is_static() && fits(field, address)).then_some(address)
}
