//! Instances and arrays, as far as their class records describe them.

use super::layout::{class_record as record, *};
use super::{Cell, Heap, HeapFull, MAX_LIMIT, Ref, Scalar, Value};
use crate::classfile::FieldType;

impl Heap {
    #[inline(always)]
    pub fn new_instance(&mut self, class: Cell) -> Result<Ref, HeapFull> {
        self.allocate(class, self.get(class.at(record::SIZE)))
    }

    #[inline(always)]
    pub fn new_array(&mut self, array_class: Cell, length: u32) -> Result<Ref, HeapFull> {
        let size = array_size(length, self.get(array_class.at(record::SIZE)));
        if size > u64::from(MAX_LIMIT) {
            return Err(HeapFull);
        }
        let array = self.allocate(array_class, size as u32)?;
        self.set(array.at(LENGTH_OFFSET), length);
        Ok(array)
    }

    /// A shallow copy, unlocked and without a hash.
    pub fn clone_object(&mut self, object: Ref) -> Result<Ref, HeapFull> {
        let size = self.size_of(object);
        let copy = self.allocate(self.record_of(object), size)?;
        self.copy_bytes(object.at(HEADER_SIZE), copy.at(HEADER_SIZE), size - HEADER_SIZE);
        if !copy.is_young() && self.shape_of(copy) != shape::PRIMITIVE_ARRAY {
            for offset in (HEADER_SIZE..size).step_by(4) {
                if self.holds_reference(copy, offset) {
                    self.set_ref(copy.at(offset), self.field_ref(copy, offset));
                }
            }
        }
        Ok(copy)
    }

    /// Copies between two arrays of one class, and gives the number of bytes. Does nothing if they are no such arrays,
    /// or if a range is out of bounds.
    #[inline(always)]
    pub fn copy_elements(&mut self, (from, start): (Ref, i32), (to, at): (Ref, i32), length: i32) -> Option<u32> {
        let class = self.record_of(from.non_null()?);
        let fits = |array, index: i32| index as u32 + length as u32 <= self.length(array);
        let are_alike = class == self.record_of(to.non_null()?) && self.is_array(from);
        if !are_alike || (start | at | length) < 0 || !fits(from, start) || !fits(to, at) {
            return None;
        }
        let shift = self.element_shift(from);
        let [source, target] =
            [(from, start), (to, at)].map(|(array, index)| array.at(ELEMENTS_OFFSET + ((index as u32) << shift)));
        match self.shape_of(from) {
            shape::REFERENCE_ARRAY => self.copy_refs(source, target, length as u32),
            _ => self.copy_bytes(source, target, (length as u32) << shift),
        }
        Some((length as u32) << shift)
    }

    #[inline(always)]
    pub fn record_of(&self, object: Ref) -> Cell {
        Cell(self.get(object.at(CLASS_OFFSET)))
    }

    #[inline(always)]
    pub fn shape_of(&self, object: Ref) -> u32 {
        self.get(self.record_of(object).at(record::SHAPE))
    }

    #[inline(always)]
    pub fn is_array(&self, object: Ref) -> bool {
        self.shape_of(object) >= shape::PRIMITIVE_ARRAY
    }

    /// The object's size in bytes, header included.
    #[inline(always)]
    pub fn size_of(&self, object: Ref) -> u32 {
        let size = self.get(self.record_of(object).at(record::SIZE));
        if self.is_array(object) { array_size(self.length(object), size) as u32 } else { size }
    }

    /// Every object, dead or alive.
    pub fn objects(&self) -> impl Iterator<Item = Ref> {
        self.objects_from(OLD_START)
    }

    /// The objects of old space from `start` on, and then the nursery's. Each space's lie end to end.
    pub(super) fn objects_from(&self, start: u32) -> impl Iterator<Item = Ref> {
        let spaces = [start..self.books.old_top, NURSERY_START..self.get(NURSERY_TOP.0)];
        spaces.into_iter().flat_map(move |mut rest| {
            std::iter::from_fn(move || {
                let object = (!rest.is_empty()).then_some(Ref(rest.start))?;
                rest.start += self.size_of(object);
                Some(object)
            })
        })
    }

    /// Whether a reference field or element starts at that offset in the object.
    #[inline]
    pub fn holds_reference(&self, object: Ref, offset: u32) -> bool {
        match self.shape_of(object) {
            shape::PRIMITIVE_ARRAY => false,
            shape::REFERENCE_ARRAY => {
                offset.is_multiple_of(4) && offset.wrapping_sub(ELEMENTS_OFFSET) / 4 < self.length(object)
            }
            shape::SOFT_REFERENCE | shape::WEAK_REFERENCE if offset == self.books.referent_offset => true,
            _ => self.reference_offsets(self.record_of(object)).any(|field| field == offset),
        }
    }

    /// The offsets of a class's strong reference fields.
    #[inline]
    pub fn reference_offsets(&self, class: Cell) -> impl Iterator<Item = u32> {
        let map: u32 = self.get(class.at(record::REFERENCE_MAP));
        (0..).map(move |index| self.get(map + 4 * index)).take_while(|&offset| offset != 0)
    }

    #[inline(always)]
    pub fn field<T: Scalar>(&self, object: Ref, offset: u32) -> T {
        self.get(object.at(offset))
    }

    #[inline(always)]
    pub fn set_field<T: Scalar>(&mut self, object: Ref, offset: u32, value: T) {
        self.set(object.at(offset), value);
    }

    #[inline(always)]
    pub fn field_ref(&self, object: Ref, offset: u32) -> Ref {
        self.get_ref(object.at(offset))
    }

    #[inline(always)]
    pub fn set_field_ref(&mut self, object: Ref, offset: u32, value: Ref) {
        self.set_ref(object.at(offset), value);
    }

    #[inline(always)]
    pub fn length(&self, array: Ref) -> u32 {
        self.get(array.at(LENGTH_OFFSET))
    }

    /// The log2 of the size of the array's elements.
    #[inline(always)]
    pub fn element_shift(&self, array: Ref) -> u32 {
        self.get(self.record_of(array).at(record::SIZE))
    }

    /// The caller has checked the index, here and in the three below.
    #[inline(always)]
    pub fn element<T: Scalar>(&self, array: Ref, index: u32) -> T {
        self.get(array.at(ELEMENTS_OFFSET + index * size_of::<T>() as u32))
    }

    #[inline(always)]
    pub fn set_element<T: Scalar>(&mut self, array: Ref, index: u32, value: T) {
        self.set(array.at(ELEMENTS_OFFSET + index * size_of::<T>() as u32), value);
    }

    #[inline(always)]
    pub fn element_ref(&self, array: Ref, index: u32) -> Ref {
        Ref(self.element(array, index))
    }

    #[inline(always)]
    pub fn set_element_ref(&mut self, array: Ref, index: u32, value: Ref) {
        self.set_ref(array.at(ELEMENTS_OFFSET + index * 4), value);
    }

    /// The elements of an array of references.
    pub fn element_refs(&self, array: Ref) -> Vec<Ref> {
        (0..self.length(array)).map(|index| self.element_ref(array, index)).collect()
    }

    /// The elements of a primitive array, as little-endian bytes.
    #[inline]
    pub fn array_bytes(&self, array: Ref) -> &[u8] {
        self.bytes(array.at(ELEMENTS_OFFSET), self.length(array) << self.element_shift(array))
    }

    #[inline]
    pub fn array_bytes_mut(&mut self, array: Ref) -> &mut [u8] {
        self.bytes_mut(array.at(ELEMENTS_OFFSET), self.length(array) << self.element_shift(array))
    }

    /// Reads a field or element at an address, widened as an operand is.
    #[inline]
    pub fn load(&self, field_type: FieldType, address: u32) -> Value {
        match field_type {
            FieldType::Boolean => i32::from(self.get::<u8>(address)).into(),
            FieldType::Byte => i32::from(self.get::<i8>(address)).into(),
            FieldType::Char => i32::from(self.get::<u16>(address)).into(),
            FieldType::Short => i32::from(self.get::<i16>(address)).into(),
            FieldType::Int => self.get::<i32>(address).into(),
            FieldType::Float | FieldType::Reference => Value(self.get::<u32>(address).into()),
            FieldType::Long | FieldType::Double => Value(self.get(address)),
        }
    }

    /// Writes a field or element at an address, with the write barrier.
    #[inline]
    pub fn store(&mut self, field_type: FieldType, address: u32, value: Value) {
        match field_type {
            FieldType::Boolean => self.set(address, value.0 as u8 & 1),
            FieldType::Byte => self.set(address, value.0 as u8),
            FieldType::Char | FieldType::Short => self.set(address, value.0 as u16),
            FieldType::Int | FieldType::Float => self.set(address, value.0 as u32),
            FieldType::Long | FieldType::Double => self.set(address, value.0),
            FieldType::Reference => self.set_ref(address, value.reference()),
        }
    }
}
