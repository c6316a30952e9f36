//! Where a class's fields go, and the record by which the collector and emitted code know the class.

use crate::classfile::{ClassFile, FieldInfo, FieldType};
use crate::heap::layout::class_record as record;
use crate::heap::layout::{HEADER_SIZE, shape};
use crate::heap::{Heap, HeapFull, Ref};
use crate::runtime::{Class, ClassId, ClassKind, Classes, FieldId};

/// The offset of eight bytes that Java cannot see, in objects of the few classes that stand for something in the VM.
pub const VM_WORD: u32 = HEADER_SIZE;

/// Marks an `Unsafe` offset as the address of a static field. It is larger than any offset in an object.
pub const STATIC_OFFSET: i64 = 1 << 40;

/// Each of these extends `Object`, so the word comes first.
const CLASSES_WITH_VM_WORD: [&str; 6] = [
    "java/lang/Class",
    "java/lang/ClassLoader",
    "java/lang/Module",
    "java/lang/invoke/CallSite",
    "java/lang/invoke/MemberName",
    "java/lang/invoke/ResolvedMethodName",
];

impl Classes {
    /// Returns the offset or address of each field of a file.
    pub(super) fn place_fields(
        &mut self,
        heap: &mut Heap,
        class: ClassId,
        file: &ClassFile,
    ) -> Result<Vec<u32>, HeapFull> {
        let mut offsets = vec![0; file.fields.len()];
        let mut unplaced: [Vec<usize>; 4] = Default::default();
        for (index, field) in file.fields.iter().enumerate().rev() {
            if !field.flags.is_static() {
                unplaced[field.field_type.size().ilog2() as usize].push(index);
            }
        }
        let superclass = self[class].superclass.map(|superclass| &self[superclass]);
        let adds_vm_word = CLASSES_WITH_VM_WORD.contains(&&*file.name);
        let mut end = superclass.map_or(HEADER_SIZE, |it| it.fields_end) + if adds_vm_word { 8 } else { 0 };
        let is_float = |field: &FieldInfo| matches!(field.field_type, FieldType::Float | FieldType::Double);
        let has_floats = superclass.is_some_and(|it| it.has_floats) || file.fields.iter().any(is_float);
        self.class_mut(class).has_vm_word = adds_vm_word || superclass.is_some_and(|it| it.has_vm_word);
        self.class_mut(class).has_floats = has_floats;
        // The largest field that is aligned here goes next, so that small ones fill the gaps.
        while unplaced.iter().any(|fields| !fields.is_empty()) {
            let mut shifts = (0..=end.trailing_zeros().min(3) as usize).rev();
            match shifts.find_map(|shift| Some((unplaced[shift].pop()?, shift))) {
                Some((index, shift)) => (offsets[index], end) = (end, end + (1 << shift)),
                None => end += 1,
            }
        }
        for (offset, field) in offsets.iter_mut().zip(&file.fields).filter(|(_, field)| field.flags.is_static()) {
            *offset = match field.field_type {
                FieldType::Reference => heap.allocate_root(Ref::NULL)?.0,
                _ => heap.allocate_fixed(8)?.0,
            };
        }
        self.class_mut(class).fields_end = end;
        Ok(offsets)
    }

    /// The offset by which `Unsafe` knows a field. For a static field the base is the mirror of its class.
    pub fn unsafe_offset(&self, field: FieldId) -> i64 {
        let field = self.field(field);
        i64::from(field.offset) + if field.flags.is_static() { STATIC_OFFSET } else { 0 }
    }

    /// Fills in a new class's record, apart from its dispatch tables.
    pub(super) fn write_record(&self, heap: &mut Heap, id: ClassId, referent: u32) -> Result<(), HeapFull> {
        let class = &self[id];
        let (address, mirror) = (class.record, class.mirror);
        let (size, shape, element) = match class.component().map(|component| &self[component]) {
            Some(Class { kind: ClassKind::Primitive(Some(element)), .. }) => {
                (element.size().ilog2(), shape::PRIMITIVE_ARRAY, 0)
            }
            Some(component) => (2, shape::REFERENCE_ARRAY, component.record.0),
            None => (class.fields_end.next_multiple_of(8), self.instance_shape(heap, id), 0),
        };
        let references = self.strong_references(heap, id, shape, referent);
        let reference_map = heap.allocate_table(&references)?;
        let words = [
            (record::ID, id.raw()),
            (record::SIZE, size),
            (record::SHAPE, shape),
            (record::ELEMENT, element),
            (record::MIRROR_CELL, mirror.0),
            (record::REFERENCE_MAP, reference_map.0),
        ];
        for (offset, word) in words {
            heap.set(address.at(offset), word);
        }
        self.write_display(heap, id);
        if self.has_finalizer(heap, id) {
            heap.set_finalizable(address);
        }
        Ok(())
    }

    /// The library's own `finalize` methods are all empty, and an empty one counts as none.
    fn has_finalizer(&self, heap: &Heap, class: ClassId) -> bool {
        let Class { superclass: Some(superclass), .. } = self[class] else { return false };
        let declared = (!self[class].is_jdk()).then(|| self.declared_method(class, "finalize", "()V"));
        match declared.flatten().filter(|&method| self.is_virtual(method)) {
            Some(method) => self.method_info(method).code.as_ref().is_some_and(|code| code.bytes.len() > 1),
            None => heap.is_finalizable(self[superclass].record),
        }
    }

    fn instance_shape(&self, heap: &Heap, class: ClassId) -> u32 {
        let class = &self[class];
        match (&*class.name, class.superclass) {
            ("java/lang/ref/SoftReference", _) => shape::SOFT_REFERENCE,
            ("java/lang/ref/WeakReference" | "java/lang/ref/PhantomReference", _) => shape::WEAK_REFERENCE,
            (_, Some(superclass)) => heap.get(self[superclass].record.at(record::SHAPE)),
            (_, None) => shape::INSTANCE,
        }
    }

    fn strong_references(&self, heap: &Heap, class: ClassId, shape: u32, referent: u32) -> Vec<u32> {
        let class = &self[class];
        let inherited = class.superclass.into_iter().flat_map(|it| heap.reference_offsets(self[it].record));
        let own = class.fields().map(|field| self.field(field));
        let own = own.filter(|field| field.field_type == FieldType::Reference && !field.flags.is_static());
        let offsets = inherited.chain(own.map(|field| field.offset));
        offsets.filter(|&offset| shape == shape::INSTANCE || offset != referent).collect()
    }

    /// The class whose display this one's extends. For `String[]` that is `Object[]`, not its superclass.
    pub(in crate::runtime) fn display_parent(&self, class: ClassId) -> Option<ClassId> {
        let class = &self[class];
        match class.component().and_then(|component| self.display_parent(component)) {
            Some(parent) => self[parent].array,
            None => class.superclass,
        }
    }

    /// A class near the top of the hierarchy has a fixed place in the display of each of its subclasses, so that a
    /// test against it is one load. Interfaces, arrays of them and deeper classes have to be searched for.
    fn write_display(&self, heap: &mut Heap, class: ClassId) {
        let address = self[class].record;
        let check_offset = |class: ClassId| heap.get::<u32>(self[class].record.at(record::CHECK_OFFSET));
        let parent = self.display_parent(class);
        let place = match parent.map(check_offset) {
            _ if self[self.element_class(class)].is_interface() => record::CHECK_CACHE,
            None => record::DISPLAY,
            Some(above) if (record::DISPLAY..record::DISPLAY + 4 * (record::DISPLAY_LENGTH - 1)).contains(&above) => {
                above + 4
            }
            Some(_) => record::CHECK_CACHE,
        };
        if let Some(parent) = parent {
            let inherited = self[parent].record.at(record::DISPLAY);
            heap.copy_bytes(inherited, address.at(record::DISPLAY), 4 * record::DISPLAY_LENGTH);
        }
        heap.set(address.at(record::CHECK_OFFSET), place);
        heap.set(address.at(place), address.0);
    }
}
