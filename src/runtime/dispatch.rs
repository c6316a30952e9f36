//! Which method a call reaches (JVMS 5.4.6), worked out once for each class and kept in tables.
//!
//! A method of a class has a place in the *vtable* of each subclass. A method of an interface has a place in that
//! interface's table, of which each concrete class has one in its *itable*. Where the rules select nothing callable,
//! the table holds an abstract method, and [`Runtime::selection_error`] says why when a call gets there.

use super::{Attempt, ClassId, Interrupt, Linkage, Method, MethodId, Runtime};
use crate::classfile::AccessFlags;
use crate::heap::FastPaths;
use crate::heap::layout::{class_record as record, method_record};
use crate::heap::{HeapFull, Ref};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Methods by the hash of their signatures.
type ByKey = FxHashMap<u32, SmallVec<[MethodId; 2]>>;

impl Runtime {
    /// Adds a method, with a record of its own.
    pub(super) fn add_method(&mut self, method: Method) -> Result<MethodId, HeapFull> {
        let record = self.heap.allocate_fixed(method_record::SIZE)?;
        let id = self.methods.push(Method { record, ..method });
        self.heap.set(record.at(method_record::ID), id.raw());
        Ok(id)
    }

    pub(super) fn vtable(&self, class: ClassId) -> impl Iterator<Item = MethodId> {
        let class = &self.classes[class];
        (0..class.vtable_length).map(|index| self.method_at(self.heap.vtable_entry(class.record, index)))
    }

    pub(super) fn is_virtual(&self, method: MethodId) -> bool {
        !self.methods[method].flags.intersects(AccessFlags::STATIC | AccessFlags::PRIVATE)
            && !self.method_info(method).is_constructor()
    }

    fn same_signature(&self, one: MethodId, other: MethodId) -> bool {
        self.methods[one].key == self.methods[other].key && {
            let (one, other) = (self.method_info(one), self.method_info(other));
            one.name == other.name && one.descriptor == other.descriptor
        }
    }

    /// Whether a method of `class` with the same signature overrides what a place in the superclass's vtable holds.
    fn overrides(&self, class: ClassId, place: u32) -> bool {
        // A package-private method is overridden from its own package, or through any method that overrides it.
        let ancestors = self.superclasses(class).skip(1).take_while(|&it| place < self.classes[it].vtable_length);
        ancestors.map(|it| self.method_at(self.heap.vtable_entry(self.classes[it].record, place))).any(|method| {
            let Method { class: holder, flags, .. } = self.methods[method];
            flags.intersects(AccessFlags::PUBLIC | AccessFlags::PROTECTED) || self.same_package(class, holder)
        })
    }

    /// Numbers the methods of a new class, and answers its vtable.
    pub(super) fn plan_vtable(&mut self, class: ClassId) -> Attempt<Vec<MethodId>> {
        let mut vtable: Vec<_> = self.classes[class].superclass.into_iter().flat_map(|it| self.vtable(it)).collect();
        let own: Vec<_> = self.classes[class].methods().filter(|&method| self.is_virtual(method)).collect();
        if self.classes[class].is_interface() {
            (0..).zip(own).for_each(|(index, method)| self.methods[method].table_index = Some(index));
            return Ok(vtable);
        }
        let by_key = self.by_key(own.iter().copied());
        for (place, entry) in (0..).zip(&mut vtable) {
            let Some(method) = self.matching(&by_key, *entry).filter(|_| self.overrides(class, place)) else {
                continue;
            };
            if self.methods[*entry].flags.is_final() {
                let (name, descriptor) = (self.method_name(*entry), &self.method_info(*entry).descriptor);
                let (class, name) = (self.class_name(class), name.replace("::", "."));
                let message = format!("class {class} overrides final method {name}{descriptor}");
                return Err(Interrupt::throw("java/lang/IncompatibleClassChangeError", message));
            }
            self.methods[method].table_index = Some(place);
            *entry = method;
        }
        for method in own {
            if self.methods[method].table_index.is_none() {
                self.methods[method].table_index = Some(vtable.len() as u32);
                vtable.push(method);
            }
        }
        Ok(vtable)
    }

    /// Of methods that share a hash, the later come first.
    fn by_key(&self, methods: impl Iterator<Item = MethodId>) -> ByKey {
        let mut by_key = ByKey::default();
        by_key.reserve(methods.size_hint().0);
        methods.for_each(|method| by_key.entry(self.methods[method].key).or_default().insert(0, method));
        by_key
    }

    fn matching(&self, by_key: &ByKey, like: MethodId) -> Option<MethodId> {
        by_key.get(&self.methods[like].key)?.iter().copied().find(|&method| self.same_signature(method, like))
    }

    /// Writes the tables of a new class, whose record has room for this vtable.
    pub(super) fn write_tables(&mut self, class: ClassId, vtable: &[MethodId]) -> Result<(), HeapFull> {
        let address = self.classes[class].record;
        for (place, &method) in (0..).zip(vtable) {
            self.heap.set(address.at(record::VTABLE + 4 * place), self.methods[method].record.0);
        }
        let mut pairs = Vec::new();
        if self.classes[class].is_concrete() && !self.classes[class].all_interfaces.is_empty() {
            let by_key = self.by_key(vtable.iter().copied());
            for &interface in self.classes[class].all_interfaces.clone().iter() {
                let mut table = Vec::new();
                for declared in self.classes[interface].methods() {
                    if self.methods[declared].table_index.is_some() {
                        let target = self.implementation(class, declared, self.matching(&by_key, declared))?;
                        table.push(self.methods[target].record.0);
                    }
                }
                pairs.extend([self.classes[interface].record.0, self.fixed_table(&table)?.0]);
            }
        }
        let itable = self.fixed_table(&pairs)?;
        self.heap.set(address.at(record::ITABLE), itable.0);
        Ok(())
    }

    /// What a call of an interface's method reaches on `class`, given the class's own or inherited method.
    fn implementation(
        &mut self,
        class: ClassId,
        declared: MethodId,
        own: Option<MethodId>,
    ) -> Result<MethodId, HeapFull> {
        let selected = match own {
            Some(method) => self.methods[method].flags.is_public().then_some(method),
            None => match self.default_methods(class, declared)[..] {
                [only] => Some(only),
                _ => None,
            },
        };
        let method = self.methods[declared];
        match selected {
            Some(selected) => Ok(selected),
            None if method.flags.is_abstract() => Ok(declared),
            None => self.add_method(Method { flags: method.flags | AccessFlags::ABSTRACT, ..method }),
        }
    }

    /// The methods like `like` in a class's interfaces, leaving out those that a subinterface declares again.
    pub(super) fn most_specific(&self, class: ClassId, like: MethodId) -> Vec<MethodId> {
        let declared_in = |&interface: &ClassId| {
            let mut methods = self.classes[interface].methods();
            methods.find(|&method| self.same_signature(method, like) && self.methods[method].table_index.is_some())
        };
        let all: Vec<_> = self.classes[class].all_interfaces.iter().filter_map(declared_in).collect();
        let is_hidden = |method: MethodId| {
            all.iter().any(|&other| self.holder(other).all_interfaces.contains(&self.methods[method].class))
        };
        all.iter().copied().filter(|&method| !is_hidden(method)).collect()
    }

    pub(super) fn default_methods(&self, class: ClassId, like: MethodId) -> Vec<MethodId> {
        let mut methods = self.most_specific(class, like);
        methods.retain(|&method| !self.methods[method].flags.is_abstract());
        methods
    }

    /// How a virtual or interface call of this method finds its target.
    pub fn linkage_of(&self, method: MethodId) -> Linkage {
        let Method { class, flags, table_index, .. } = self.methods[method];
        match table_index {
            Some(index) if self.classes[class].is_interface() => Linkage::Interface { method, interface: class, index },
            Some(index) if !(flags | self.classes[class].flags).is_final() => Linkage::Virtual { method, index },
            _ => Linkage::Direct(method),
        }
    }

    fn table_entry(&self, class: ClassId, method: MethodId) -> Option<MethodId> {
        let class = &self.classes[class];
        let entry = match self.linkage_of(method) {
            Linkage::Virtual { index, .. } if index < class.vtable_length => {
                self.heap.vtable_entry(class.record, index)
            }
            Linkage::Virtual { .. } => return None,
            Linkage::Interface { interface, index, .. } => {
                self.heap.itable_entry(class.record, self.classes[interface].record, index)?
            }
            _ => return Some(method),
        };
        Some(self.method_at(entry))
    }

    /// What a call of `method` reaches on an object of `class`, which is a subtype of the method's class. The answer
    /// may be abstract.
    pub fn select(&self, class: ClassId, method: MethodId) -> MethodId {
        self.table_entry(class, method).unwrap_or(method)
    }

    /// The method that a virtual or interface call runs, or the exception that it throws.
    pub fn dispatch(&self, receiver: Ref, method: MethodId) -> Attempt<MethodId> {
        let class = self.class_of(receiver.non_null().ok_or_else(Interrupt::null_pointer)?);
        match self.table_entry(class, method) {
            Some(target) if self.methods[target].flags.is_abstract() => Err(self.selection_error(class, method)),
            Some(target) => Ok(target),
            None => Err(self.not_implemented_error(class, self.methods[method].class)),
        }
    }

    /// For an interface call on an object of a class that does not implement the interface.
    #[cold]
    pub fn not_implemented_error(&self, class: ClassId, interface: ClassId) -> Interrupt {
        let (class, interface) = (self.class_name(class), self.class_name(interface));
        let message = format!("Class {class} does not implement the requested interface {interface}");
        Interrupt::throw("java/lang/IncompatibleClassChangeError", message)
    }

    /// For a call of `method` that found an abstract method in the tables of `class`.
    #[cold]
    pub fn selection_error(&self, class: ClassId, method: MethodId) -> Interrupt {
        let own = self.vtable(class).filter(|&own| self.same_signature(own, method)).last();
        let defaults = self.default_methods(class, method);
        if let Some(own) = own.filter(|&own| !self.methods[own].flags.is_abstract()) {
            return Interrupt::throw("java/lang/IllegalAccessError", format!("'{}'", self.method_in_source(own)));
        }
        let info = self.method_info(method);
        if own.is_none() && defaults.len() > 1 {
            let names = defaults.iter().map(|&default| format!(" {}.{}", self.holder(default).name, info.name));
            let message = format!("Conflicting default methods:{}", names.collect::<String>());
            return Interrupt::throw("java/lang/IncompatibleClassChangeError", message);
        }
        let holder = self.methods[method].class;
        let message = format!(
            "Receiver class {} does not define or inherit an implementation of the resolved method '{}{}' of {} {}.",
            self.class_name(class),
            if self.methods[method].flags.is_abstract() { "abstract " } else { "" },
            self.method_in_source(method).replacen(&format!(" {}.", self.class_name(holder)), " ", 1),
            match &self.classes[holder] {
                holder if holder.is_interface() => "interface",
                holder if holder.is_concrete() => "class",
                _ => "abstract class",
            },
            self.class_name(holder),
        );
        Interrupt::throw("java/lang/AbstractMethodError", message)
    }
}
