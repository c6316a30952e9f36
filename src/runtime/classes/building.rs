//! Making a class: from a file (JVMS 5.3.5), or from nothing for an array or a primitive.

use crate::classfile::{AccessFlags, Blob, ClassFile, FieldType, Name};
use crate::heap::layout::class_record;
use crate::heap::{Cell, Heap, Ref};
use crate::runtime::{Attempt, Class, ClassId, ClassKind, ClassState, Classes, Known, LoaderId, ModuleId, SharedFile};
use indexmap::IndexSet;
use std::sync::Arc;

/// A request to define a class.
pub struct Definition<'a> {
    pub loader: LoaderId,
    /// The internal name that the file must give, if the caller knows it.
    pub name: Option<&'a str>,
    pub bytes: Blob,
    /// Whether the bytes are a pack's, or the class library has made them for itself.
    pub trusted: bool,
    pub protection_domain: Ref,
    pub hidden: Option<Hidden>,
}

/// What a class that no loader can find by name is defined with.
#[derive(Clone, Copy, Debug)]
pub struct Hidden {
    /// The host of the nest that it joins. Without one it is its own.
    pub nest_host: Option<ClassId>,
    pub class_data: Ref,
}

impl Class {
    /// `None` is `void`.
    pub(in crate::runtime) fn primitive(field_type: Option<FieldType>) -> Class {
        let (name, kind) = (field_type.map_or("void", FieldType::name).into(), ClassKind::Primitive(field_type));
        let flags = AccessFlags::PUBLIC | AccessFlags::ABSTRACT | AccessFlags::FINAL;
        Class::bare(name, kind, flags, LoaderId::BOOT, ModuleId::JAVA_BASE)
    }

    /// A class with no members, no supertypes and as yet no record.
    fn bare(name: Name, kind: ClassKind, flags: AccessFlags, loader: LoaderId, module: ModuleId) -> Class {
        Class {
            name,
            kind,
            flags,
            loader,
            module,
            hidden: false,
            trusted: true,
            superclass: None,
            interfaces: Arc::default(),
            all_interfaces: Arc::default(),
            subtypes: Vec::new(),
            array: None,
            nest_host: None,
            state: ClassState::Loaded,
            record: Cell(0),
            mirror: Cell(0),
            vtable_length: 0,
            verified_methods: 0,
            has_vm_word: false,
            has_floats: false,
            fields_end: 0,
            methods: 0..0,
            fields: 0..0,
            resolved: Default::default(),
            file: None,
        }
    }
}

impl Classes {
    /// A class from a file, whose supertypes (the superclass first) are loaded.
    pub(in crate::runtime) fn derived(
        &self,
        name: Name,
        module: ModuleId,
        definition: &Definition,
        file: ClassFile,
        supertypes: &[ClassId],
    ) -> Class {
        let bare = Class::bare(name, ClassKind::Instance, file.flags, definition.loader, module);
        Class {
            hidden: definition.hidden.is_some(),
            trusted: definition.trusted,
            superclass: supertypes.first().copied(),
            interfaces: supertypes.iter().skip(1).copied().collect(),
            all_interfaces: self.interfaces_of(supertypes),
            nest_host: definition.hidden.map(|hidden| hidden.nest_host.unwrap_or(ClassId::new(self.len()))),
            file: Some(SharedFile::new(definition.bytes.clone(), file)),
            ..bare
        }
    }

    fn interfaces_of(&self, supertypes: &[ClassId]) -> Arc<[ClassId]> {
        if let [superclass] = supertypes {
            return self[*superclass].all_interfaces.clone();
        }
        // Those that the class names come first, since an interface call searches in this order.
        let named = supertypes.iter().skip(1);
        let inherited = supertypes.iter().flat_map(|&supertype| &*self[supertype].all_interfaces);
        named.chain(inherited).copied().collect::<IndexSet<_, rustc_hash::FxBuildHasher>>().into_iter().collect()
    }

    /// The class of arrays of `component`.
    pub(in crate::runtime) fn array_class(&self, component: ClassId, known: &Known) -> Class {
        let element = &self[component];
        let name = format!("[{}", element.descriptor()).into();
        let flags = element.flags & AccessFlags::PUBLIC | AccessFlags::ABSTRACT | AccessFlags::FINAL;
        let interfaces: Arc<[_]> = [known.cloneable, known.serializable].into();
        Class {
            trusted: element.trusted,
            has_floats: matches!(element.field_type(), Some(FieldType::Float | FieldType::Double)),
            superclass: Some(known.object),
            all_interfaces: interfaces.clone(),
            interfaces,
            ..Class::bare(name, ClassKind::Array(component), flags, element.loader, element.module)
        }
    }

    /// Gives the class that was begun its members, its record and its tables.
    pub(in crate::runtime) fn build(&mut self, heap: &mut Heap, class: ClassId, known: &Known) -> Attempt<()> {
        if let Some(file) = self[class].file.clone() {
            let offsets = self.place_fields(heap, class, &file)?;
            self.add_members(heap, class, &file, offsets)?;
        }
        let vtable = self.plan_vtable(heap, class)?;
        let built = self.class_mut(class);
        built.vtable_length = vtable.len() as u32;
        built.record = heap.allocate_fixed(class_record::VTABLE + 4 * vtable.len() as u32)?;
        built.mirror = heap.allocate_root(Ref::NULL)?;
        self.write_record(heap, class, known.referent)?;
        Ok(self.write_tables(heap, class, &vtable)?)
    }
}
