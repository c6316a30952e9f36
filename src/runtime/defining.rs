//! Making a class: from a file (JVMS 5.3.5), or from nothing for an array or a primitive.

use super::lookup::{field_key, method_key};
use super::{Attempt, Class, ClassId, ClassKind, ClassState, Field, Halt, Interrupt, LoadPurpose, LoaderId, Method};
use super::{ModuleId, Runtime, SharedFile, ThreadId, pragmas};
use crate::classfile::{AccessFlags, Blob, Bytes, ClassFile, FieldType, Name, descriptor};
use crate::events::{ClassLoadEvent, EventBody};
use crate::heap::layout::class_record;
use crate::heap::{Cell, HeapFull, Ref};
use indexmap::IndexSet;
use std::sync::Arc;

/// Classes are never unloaded, so this is what keeps a program that defines them without end from filling the host.
const MAX_CLASS_BYTES: usize = 512 << 20;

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

fn incompatible(message: String) -> Interrupt {
    Interrupt::throw("java/lang/IncompatibleClassChangeError", message)
}

impl Class {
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

impl Runtime {
    pub(super) fn define_boot_class(&mut self, bytes: Blob) -> Attempt<ClassId> {
        let damaged = |error| Interrupt::halt(Halt::Broken(format!("the class library is damaged: {error}")));
        let file = ClassFile::parse_trusted(Bytes::from_owner(bytes.clone())).map_err(damaged)?;
        let supertypes = file.superclass.iter().chain(&file.interfaces).map(|name| self.boot_class(name));
        let supertypes = supertypes.collect::<Attempt<Vec<_>>>()?;
        let (loader, protection_domain) = (LoaderId::BOOT, Ref::NULL);
        let definition = Definition { loader, name: None, bytes, trusted: true, protection_domain, hidden: None };
        self.derive(definition, file, &supertypes)
    }

    /// `ClassLoader.defineClass` and `Lookup.defineHiddenClass`.
    pub fn define_class(&mut self, thread: ThreadId, definition: Definition) -> Attempt<ClassId> {
        let Definition { loader, name, trusted, hidden, .. } = definition;
        let bytes = Bytes::from_owner(definition.bytes.clone());
        let file = if trusted { ClassFile::parse_trusted(bytes) } else { ClassFile::parse(bytes) };
        let file =
            file.map_err(|it| Interrupt::throw(it.java_class(), it.java_message(name.unwrap_or("<Unknown>"))))?;
        if loader == LoaderId::BOOT && !trusted {
            // Trusted code must find the class that it was compiled against, so the library's takes its name first.
            self.find_boot_class(&file.name)?;
        }
        self.check_name(&file, &definition)?;
        let being_defined = |(by, name): &(LoaderId, Box<str>)| *by == loader && **name == *file.name;
        if hidden.is_none() && self.threads[thread].defining.iter().any(being_defined) {
            return Err(Interrupt::throw("java/lang/ClassCircularityError", &*file.name));
        }
        // As in HotSpot, a loader is asked for the interfaces before the superclass.
        let mut supertypes = Vec::new();
        for name in file.interfaces.iter().chain(&file.superclass) {
            let loaded = self.load_class(thread, loader, name, LoadPurpose::Supertype);
            if matches!(loaded, Err(Interrupt::Call(_))) {
                self.threads[thread].defining.push((loader, (*file.name).into()));
            }
            supertypes.push(loaded?);
        }
        supertypes.rotate_right(1);
        self.derive(definition, file, &supertypes)
    }

    fn check_name(&self, file: &ClassFile, definition: &Definition) -> Attempt<()> {
        let (name, loader) = (&*file.name, definition.loader);
        if let Some(expected) = definition.name.filter(|&expected| expected != name && definition.hidden.is_none()) {
            return Err(Interrupt::throw("java/lang/NoClassDefFoundError", format!("{expected} (wrong name: {name})")));
        }
        if (name.starts_with("java/") && !definition.trusted) || file.superclass.is_none() {
            let package = descriptor::package_of(name).replace('/', ".");
            return Err(Interrupt::throw("java/lang/SecurityException", format!("Prohibited package name: {package}")));
        }
        if let Some(&earlier) = self.loaders[loader].classes.get(name).filter(|_| definition.hidden.is_none()) {
            let (loader, name) = (self.loader_in_message(loader), self.class_name(earlier));
            let sort = if self.classes[earlier].is_interface() { "interface" } else { "class" };
            let place = self.whereabouts(earlier, true);
            let message =
                format!("loader {loader} attempted duplicate {sort} definition for {name}. ({name} is in {place})");
            return Err(Interrupt::throw("java/lang/LinkageError", message));
        }
        if self.heap.fixed_area_is_low() || self.class_bytes > MAX_CLASS_BYTES {
            return Err(Interrupt::throw("java/lang/OutOfMemoryError", "Metaspace"));
        }
        Ok(())
    }

    /// Makes a class whose supertypes (the superclass first) are loaded.
    fn derive(&mut self, definition: Definition, file: ClassFile, supertypes: &[ClassId]) -> Attempt<ClassId> {
        let Definition { loader, trusted, hidden, .. } = definition;
        let file = SharedFile::new(definition.bytes, file);
        let id = self.classes.next_idx();
        let name = match hidden {
            Some(_) => format!("{}+{:#018x}", definition.name.unwrap_or(&file.name), id.raw()).into(),
            None => file.name.clone(),
        };
        let module = self.module_for(loader, descriptor::package_of(&name));
        let class = Class {
            hidden: hidden.is_some(),
            trusted,
            superclass: supertypes.first().copied(),
            interfaces: supertypes.iter().skip(1).copied().collect(),
            all_interfaces: self.interfaces_of(supertypes),
            nest_host: hidden.map(|hidden| hidden.nest_host.unwrap_or(id)),
            file: Some(file.clone()),
            ..Class::bare(name, ClassKind::Instance, file.flags, loader, module)
        };
        self.add_class(class, |runtime| {
            runtime.check_supertypes(id)?;
            runtime.check_supertype_access(id)?;
            runtime.add_members(id, &file)?;
            runtime.complete(id)?;
            if hidden.is_none() { runtime.bind_name(loader, id) } else { Ok(()) }
        })?;
        self.class_bytes += 3000 + 4 * file.bytes.len();
        supertypes.iter().for_each(|&supertype| self.classes[supertype].subtypes.push(id));
        let class_data = hidden.map_or(Ref::NULL, |hidden| hidden.class_data);
        for (field, object) in [("protectionDomain", definition.protection_domain), ("classData", class_data)] {
            if !object.is_null() {
                self.set_named(self.mirror(id), field, object);
            }
        }
        self.record(|runtime| EventBody::ClassLoad(runtime.load_event(id)));
        self.warn_of_false_pragmas(id);
        Ok(id)
    }

    /// Adds a class and builds it. If that fails, nothing can reach what is left of it.
    fn add_class(&mut self, class: Class, build: impl FnOnce(&mut Runtime) -> Attempt<()>) -> Attempt<ClassId> {
        let (methods, fields) = (self.methods.len(), self.fields.len());
        let id = self.classes.push(class);
        build(self).map(|()| id).inspect_err(|_| {
            self.classes.pop();
            self.methods.truncate(methods);
            self.fields.truncate(fields);
        })
    }

    fn interfaces_of(&self, supertypes: &[ClassId]) -> Arc<[ClassId]> {
        if let [superclass] = supertypes {
            return self.classes[*superclass].all_interfaces.clone();
        }
        // Those that the class names come first, since an interface call searches in this order.
        let named = supertypes.iter().skip(1);
        let inherited = supertypes.iter().flat_map(|&supertype| &*self.classes[supertype].all_interfaces);
        named.chain(inherited).copied().collect::<IndexSet<_, rustc_hash::FxBuildHasher>>().into_iter().collect()
    }

    fn check_supertypes(&mut self, id: ClassId) -> Attempt<()> {
        let class = &self.classes[id];
        let Some(superclass) = class.superclass.filter(|_| !class.is_jdk()) else { return Ok(()) };
        let (name, super_name) = (self.class_name(id), self.class_name(superclass));
        if self.classes[superclass].is_interface() {
            return Err(incompatible(format!("class {name} has interface {super_name} as super class")));
        }
        if self.classes[superclass].flags.is_final() {
            return Err(incompatible(format!("class {name} cannot inherit from final class {super_name}")));
        }
        if let Some(&other) = class.interfaces.iter().find(|&&it| !self.classes[it].is_interface()) {
            let (place, other) = (self.whereabouts(other, false), self.class_name(other));
            let reason = format!("because it is not an interface ({other} is in {place})");
            return Err(incompatible(format!("class {name} can not implement {other}, {reason}")));
        }
        match class.interfaces.iter().chain([&superclass]).find(|&&sealed| !self.permits(sealed, id)) {
            Some(&sealed) if sealed == superclass => {
                Err(incompatible(format!("class {name} cannot inherit from sealed class {super_name}")))
            }
            Some(&sealed) => {
                let verb = if class.is_interface() { "extend" } else { "implement" };
                Err(incompatible(format!("class {name} cannot {verb} sealed interface {}", self.class_name(sealed))))
            }
            None => Ok(()),
        }
    }

    fn permits(&self, supertype: ClassId, class: ClassId) -> bool {
        let (file, subtype) = (self.file(supertype), &self.classes[class]);
        file.permitted_subclasses().is_none_or(|permitted| {
            self.classes[supertype].module == subtype.module
                && (subtype.flags.is_public() || self.same_package(supertype, class))
                && permitted.iter().any(|&index| *file.pool.class_name(index) == *subtype.name)
        })
    }

    fn add_members(&mut self, class: ClassId, file: &ClassFile) -> Result<(), HeapFull> {
        let (first_method, first_field) = (self.methods.len() as u32, self.fields.len() as u32);
        let (offsets, fields_end) = self.place_fields(class, file)?;
        let decoder = pragmas::Decoder::new(&self.classes[class], file, self.pragma_matching);
        for ((index, info), offset) in (0..).zip(&file.fields).zip(offsets) {
            let (flags, field_type, key) = (info.flags, info.field_type, field_key(&info.name));
            self.fields.push(Field { class, index, flags, field_type, offset, stable: decoder.is_stable(info), key });
        }
        for (index, info) in (0..).zip(&file.methods) {
            self.add_method(Method {
                class,
                index,
                flags: info.flags,
                record: Cell(0),
                table_index: None,
                argument_slots: info.argument_slots(),
                compiled_size: 0,
                pragmas: decoder.of_method(info),
                key: method_key(&info.name, &info.descriptor),
            })?;
        }
        let class = &mut self.classes[class];
        class.methods = first_method..self.methods.len() as u32;
        class.fields = first_field..self.fields.len() as u32;
        class.fields_end = fields_end;
        Ok(())
    }

    /// Gives a class its record, its tables and its mirror.
    fn complete(&mut self, class: ClassId) -> Attempt<()> {
        let vtable = self.plan_vtable(class)?;
        self.classes[class].vtable_length = vtable.len() as u32;
        self.classes[class].record = self.heap.allocate_fixed(class_record::VTABLE + 4 * vtable.len() as u32)?;
        self.classes[class].mirror = self.heap.allocate_root(Ref::NULL)?;
        self.write_record(class)?;
        self.write_tables(class, &vtable)?;
        if self.known.can_make_mirrors() {
            self.make_mirror(class)?;
        }
        Ok(())
    }

    fn load_event(&self, id: ClassId) -> ClassLoadEvent {
        let class = &self.classes[id];
        ClassLoadEvent {
            class: self.class_name(id),
            loader: self.loader_name(class.loader).to_owned(),
            loader_id: class.loader.raw(),
            jdk: class.is_jdk(),
            source_file: self.file(id).source_file().map(str::to_owned),
            supertypes: class.superclass.iter().chain(&*class.interfaces).map(|&it| self.class_name(it)).collect(),
            overloads: self.overloads(id),
        }
    }

    fn add_fileless(&mut self, class: Class) -> Attempt<ClassId> {
        let id = self.classes.next_idx();
        self.add_class(class, |runtime| runtime.complete(id))?;
        self.mark_initialized(id);
        Ok(id)
    }

    pub(super) fn define_primitive(&mut self, field_type: Option<FieldType>) -> Attempt<ClassId> {
        let (name, kind) = (field_type.map_or("void", FieldType::name).into(), ClassKind::Primitive(field_type));
        let flags = AccessFlags::PUBLIC | AccessFlags::ABSTRACT | AccessFlags::FINAL;
        self.add_fileless(Class::bare(name, kind, flags, LoaderId::BOOT, ModuleId::JAVA_BASE))
    }

    /// The class of arrays of `component`, which is not `void`.
    pub fn array_of(&mut self, component: ClassId) -> Attempt<ClassId> {
        if let Some(array) = self.classes[component].array {
            return Ok(array);
        }
        // The display of `String[]` holds `Object[]`, so the arrays of the superclasses come first.
        let above = std::iter::successors(self.display_parent(component), |&class| self.display_parent(class));
        let missing: Vec<_> = above.take_while(|&class| self.classes[class].array.is_none()).collect();
        for class in missing.into_iter().rev() {
            self.array_of(class)?;
        }
        let element = &self.classes[component];
        let name = format!("[{}", element.descriptor()).into();
        let flags = element.flags & AccessFlags::PUBLIC | AccessFlags::ABSTRACT | AccessFlags::FINAL;
        let interfaces: Arc<[_]> = [self.known.cloneable, self.known.serializable].into();
        let array = self.add_fileless(Class {
            trusted: element.trusted,
            has_floats: matches!(element.field_type(), Some(FieldType::Float | FieldType::Double)),
            superclass: Some(self.known.object),
            all_interfaces: interfaces.clone(),
            interfaces,
            ..Class::bare(name, ClassKind::Array(component), flags, element.loader, element.module)
        })?;
        self.classes[component].array = Some(array);
        Ok(array)
    }
}
