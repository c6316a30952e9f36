//! Defining a class from a file (JVMS 5.3.5): its name and its supertypes are checked, and then it is built.

use crate::classfile::{Annotation, Blob, Bytes, ClassFile, descriptor};
use crate::events::{ClassLoadEvent, EventBody, WarningEvent};
use crate::heap::Ref;
use crate::runtime::ThreadId;
use crate::runtime::{Attempt, ClassId, Definition, Halt, Interrupt, LoadPurpose, LoaderId, Pragmas, Runtime};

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
        if hidden.is_none() && self.threads.is_defining(thread, loader, &file.name) {
            return Err(Interrupt::throw("java/lang/ClassCircularityError", &*file.name));
        }
        // As in HotSpot, a loader is asked for the interfaces before the superclass.
        let mut supertypes = Vec::new();
        for name in file.interfaces.iter().chain(&file.superclass) {
            let loaded = self.load_class(thread, loader, name, LoadPurpose::Supertype);
            if matches!(loaded, Err(Interrupt::Call(_))) {
                self.threads.begin_defining(thread, loader, &file.name);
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
        // `sun.misc` is open to every program, and a class there would have its module's way into `java.base`.
        let joins_library =
            loader == LoaderId::BOOT && self.loaders.named_module(loader, descriptor::package_of(name)).is_some();
        if ((name.starts_with("java/") || joins_library) && !definition.trusted) || file.superclass.is_none() {
            let package = descriptor::package_of(name).replace('/', ".");
            return Err(Interrupt::throw("java/lang/SecurityException", format!("Prohibited package name: {package}")));
        }
        if let Some(earlier) = self.loaders.bound(loader, name).filter(|_| definition.hidden.is_none()) {
            let (loader, name) = (self.loader_in_message(loader), self.classes.class_name(earlier));
            let sort = if self.classes[earlier].is_interface() { "interface" } else { "class" };
            let place = self.whereabouts(earlier, true);
            let message =
                format!("loader {loader} attempted duplicate {sort} definition for {name}. ({name} is in {place})");
            return Err(Interrupt::throw("java/lang/LinkageError", message));
        }
        if self.heap.fixed_area_is_low() || self.classes.is_full() {
            return Err(Interrupt::throw("java/lang/OutOfMemoryError", "Metaspace"));
        }
        Ok(())
    }

    /// Makes a class whose supertypes (the superclass first) are loaded.
    fn derive(&mut self, definition: Definition, file: ClassFile, supertypes: &[ClassId]) -> Attempt<ClassId> {
        let Definition { loader, hidden, .. } = definition;
        let name = match hidden {
            Some(_) => format!("{}+{:#018x}", definition.name.unwrap_or(&file.name), self.classes.len()).into(),
            None => file.name.clone(),
        };
        let module = self.module_for(loader, descriptor::package_of(&name));
        let id = self.add_class(self.classes.derived(name, module, &definition, file, supertypes), |runtime, id| {
            runtime.check_supertypes(id)?;
            runtime.check_supertype_access(id)?;
            runtime.complete(id)?;
            if hidden.is_none() { runtime.bind_name(loader, id) } else { Ok(()) }
        })?;
        let class_data = hidden.map_or(Ref::NULL, |hidden| hidden.class_data);
        for (field, object) in [("protectionDomain", definition.protection_domain), ("classData", class_data)] {
            if !object.is_null() {
                self.set_named(self.mirror(id), field, object);
            }
        }
        self.record(|runtime| EventBody::ClassLoad(runtime.load_event(id, definition.protection_domain)));
        self.warn_of_false_pragmas(id);
        Ok(id)
    }

    fn check_supertypes(&self, id: ClassId) -> Attempt<()> {
        let class = &self.classes[id];
        let Some(superclass) = class.superclass.filter(|_| !class.is_jdk()) else { return Ok(()) };
        let (name, super_name) = (self.classes.class_name(id), self.classes.class_name(superclass));
        if self.classes[superclass].is_interface() {
            return Err(Interrupt::incompatible(format!("class {name} has interface {super_name} as super class")));
        }
        if self.classes[superclass].flags.is_final() {
            return Err(Interrupt::incompatible(format!("class {name} cannot inherit from final class {super_name}")));
        }
        if let Some(&other) = class.interfaces.iter().find(|&&it| !self.classes[it].is_interface()) {
            let (place, other) = (self.whereabouts(other, false), self.classes.class_name(other));
            let reason = format!("because it is not an interface ({other} is in {place})");
            return Err(Interrupt::incompatible(format!("class {name} can not implement {other}, {reason}")));
        }
        match class.interfaces.iter().chain([&superclass]).find(|&&sealed| !self.classes.permits(sealed, id)) {
            Some(&sealed) if sealed == superclass => {
                Err(Interrupt::incompatible(format!("class {name} cannot inherit from sealed class {super_name}")))
            }
            Some(&sealed) => {
                let verb = if class.is_interface() { "extend" } else { "implement" };
                Err(Interrupt::incompatible(format!(
                    "class {name} cannot {verb} sealed interface {}",
                    self.classes.class_name(sealed)
                )))
            }
            None => Ok(()),
        }
    }

    fn load_event(&self, id: ClassId, protection_domain: Ref) -> ClassLoadEvent {
        let class = &self.classes[id];
        ClassLoadEvent {
            class: self.classes.class_name(id),
            loader: self.loaders.name(class.loader).to_owned(),
            loader_id: class.loader.raw(),
            jdk: class.is_jdk(),
            source_file: self.classes.file(id).source_file().map(str::to_owned),
            supertypes: class.supertypes().map(|it| self.classes.class_name(it)).collect(),
            overloads: self.classes.overloads(id),
            source: self.source_of(id, protection_domain),
        }
    }

    /// Where a class came from, in HotSpot's words.
    fn source_of(&self, id: ClassId, protection_domain: Ref) -> String {
        let class = &self.classes[id];
        let code_source = protection_domain.non_null().and_then(|domain| self.named_ref(domain, "codesource"));
        let location = code_source.and_then(|source| self.named_ref(source, "locationNoFragString"));
        match (location, &self.modules[class.module].name) {
            _ if class.hidden => "__JVM_LookupDefineClass__".into(),
            (Some(location), _) => self.string(location).replacen("file:///", "file:/", 1),
            (None, module) if class.loader == LoaderId::BOOT => format!("jrt:/{}", module.as_deref().unwrap_or("")),
            (None, _) => "__JVM_DefineClass__".into(),
        }
    }

    /// Warns of each annotation that has a pragma's simple name in another package, and so does nothing.
    fn warn_of_false_pragmas(&mut self, class: ClassId) {
        if self.classes[class].is_jdk() {
            return;
        }
        let file = self.classes.file(class).clone();
        let methods = self.classes[class].methods().map(Some).zip(file.methods.iter().map(|it| &it.attributes));
        for (method, attributes) in [(None, &file.attributes)].into_iter().chain(methods) {
            for Annotation { name, .. } in attributes.annotations(&file.pool) {
                let Some(simple_name) = Pragmas::imitated_by(name) else { continue };
                self.record(|runtime| {
                    let subject =
                        method.map_or_else(|| runtime.classes.class_name(class), |it| runtime.classes.method_name(it));
                    let message = format!(
                        "@{} only looks like a pragma, and has no effect: import org.vmmagic.pragma.{simple_name}",
                        name.replace('/', ".")
                    );
                    EventBody::Warning(WarningEvent { subject, message })
                });
            }
        }
    }
}
