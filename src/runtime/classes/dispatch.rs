//! Which method a call reaches (JVMS 5.4.6), worked out once for each class and kept in tables.
//!
//! A method of a class has a place in the *vtable* of each subclass. A method of an interface has a place in that
//! interface's table, of which each concrete class has one in its *itable*. Where the rules select nothing callable,
//! the table holds an abstract method, and [`Classes::selection_error`] says why when a call gets there.

use crate::heap::layout::class_record as record;

use crate::classfile::AccessFlags;
use crate::heap::{Cell, FastPaths, Heap, HeapFull, Ref};
use crate::runtime::{Attempt, ClassId, Classes, Interrupt, Method, MethodId};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// How a call finds the method to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Linkage {
    /// It is always this one.
    Direct(MethodId),
    /// It is at `index` in the receiver's vtable.
    Virtual { method: MethodId, index: u32 },
    /// It is at `index` in the receiver's table for `interface`.
    Interface { method: MethodId, interface: ClassId, index: u32 },
    /// A static method that the library made for the site. It takes the site's arguments and then the appendix.
    Adapter { method: MethodId, appendix: Option<Cell> },
    /// One of the arguments names it.
    Handle(HandleIntrinsic),
}

/// The methods of `MethodHandle` that have no code, and pass their arguments on to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum HandleIntrinsic {
    InvokeBasic,
    LinkToStatic,
    LinkToSpecial,
    LinkToVirtual,
    LinkToInterface,
}

/// Methods by the hash of their signatures.
type ByKey = FxHashMap<u32, SmallVec<[MethodId; 2]>>;

impl Classes {
    pub(in crate::runtime) fn vtable(&self, heap: &Heap, class: ClassId) -> impl Iterator<Item = MethodId> {
        let class = &self[class];
        (0..class.vtable_length).map(|index| heap.method_at(heap.vtable_entry(class.record, index)))
    }

    pub(in crate::runtime) fn is_virtual(&self, method: MethodId) -> bool {
        !self.method(method).flags.intersects(AccessFlags::STATIC | AccessFlags::PRIVATE)
            && !self.method_info(method).is_constructor()
    }

    fn same_signature(&self, one: MethodId, other: MethodId) -> bool {
        self.method(one).key == self.method(other).key && {
            let (one, other) = (self.method_info(one), self.method_info(other));
            one.name == other.name && one.descriptor == other.descriptor
        }
    }

    /// Whether a method of `class` with the same signature overrides what a place in the superclass's vtable holds.
    fn overrides(&self, heap: &Heap, class: ClassId, place: u32) -> bool {
        // A package-private method is overridden from its own package, or through any method that overrides it.
        let ancestors = self.superclasses(class).skip(1).take_while(|&it| place < self[it].vtable_length);
        ancestors.map(|it| heap.method_at(heap.vtable_entry(self[it].record, place))).any(|method| {
            let Method { class: holder, flags, .. } = *self.method(method);
            flags.intersects(AccessFlags::PUBLIC | AccessFlags::PROTECTED) || self.same_package(class, holder)
        })
    }

    /// Numbers the methods of a new class, and returns its vtable.
    pub(super) fn plan_vtable(&mut self, heap: &Heap, class: ClassId) -> Attempt<Vec<MethodId>> {
        let mut vtable: Vec<_> = self[class].superclass.into_iter().flat_map(|it| self.vtable(heap, it)).collect();
        let own: Vec<_> = self[class].methods().filter(|&method| self.is_virtual(method)).collect();
        if self[class].is_interface() {
            for (index, method) in (0..).zip(own) {
                self.method_mut(method).table_index = Some(index);
            }
            return Ok(vtable);
        }
        let by_key = self.by_key(own.iter().copied());
        for (place, entry) in (0..).zip(&mut vtable) {
            let Some(method) = self.matching(&by_key, *entry).filter(|_| self.overrides(heap, class, place)) else {
                continue;
            };
            if self.method(*entry).flags.is_final() {
                let (name, descriptor) = (self.method_name(*entry), &self.method_info(*entry).descriptor);
                let (class, name) = (self.class_name(class), name.replace("::", "."));
                let message = format!("class {class} overrides final method {name}{descriptor}");
                return Err(Interrupt::incompatible(message));
            }
            self.method_mut(method).table_index = Some(place);
            *entry = method;
        }
        for method in own {
            if self.method(method).table_index.is_none() {
                self.method_mut(method).table_index = Some(vtable.len() as u32);
                vtable.push(method);
            }
        }
        Ok(vtable)
    }

    /// Of methods that share a hash, the later come first.
    fn by_key(&self, methods: impl Iterator<Item = MethodId>) -> ByKey {
        let mut by_key = ByKey::default();
        by_key.reserve(methods.size_hint().0);
        for method in methods {
            by_key.entry(self.method(method).key).or_default().insert(0, method);
        }
        by_key
    }

    fn matching(&self, by_key: &ByKey, like: MethodId) -> Option<MethodId> {
        by_key.get(&self.method(like).key)?.iter().copied().find(|&method| self.same_signature(method, like))
    }

    /// Writes the tables of a new class, whose record has room for this vtable.
    pub(super) fn write_tables(
        &mut self,
        heap: &mut Heap,
        class: ClassId,
        vtable: &[MethodId],
    ) -> Result<(), HeapFull> {
        let address = self[class].record;
        for (place, &method) in (0..).zip(vtable) {
            heap.set(address.at(record::VTABLE + 4 * place), self.method(method).record.0);
        }
        let mut pairs = Vec::new();
        if self[class].is_concrete() && !self[class].all_interfaces.is_empty() {
            let by_key = self.by_key(vtable.iter().copied());
            for &interface in self[class].all_interfaces.clone().iter() {
                let mut table = Vec::new();
                for declared in self[interface].methods() {
                    if self.method(declared).table_index.is_some() {
                        let target = self.implementation(heap, class, declared, self.matching(&by_key, declared))?;
                        table.push(self.method(target).record.0);
                    }
                }
                pairs.extend([self[interface].record.0, heap.allocate_table(&table)?.0]);
            }
        }
        let itable = heap.allocate_table(&pairs)?;
        heap.set(address.at(record::ITABLE), itable.0);
        Ok(())
    }

    /// What a call of an interface's method reaches on `class`, given the class's own or inherited method.
    fn implementation(
        &mut self,
        heap: &mut Heap,
        class: ClassId,
        declared: MethodId,
        own: Option<MethodId>,
    ) -> Result<MethodId, HeapFull> {
        let selected = match own {
            Some(method) => self.method(method).flags.is_public().then_some(method),
            None => match self.default_methods(class, declared)[..] {
                [only] => Some(only),
                _ => None,
            },
        };
        let method = *self.method(declared);
        match selected {
            Some(selected) => Ok(selected),
            None if method.flags.is_abstract() => Ok(declared),
            None => self.add_method(heap, Method { flags: method.flags | AccessFlags::ABSTRACT, ..method }),
        }
    }

    /// The methods like `like` in a class's interfaces, leaving out those that a subinterface declares again.
    pub(super) fn most_specific(&self, class: ClassId, like: MethodId) -> Vec<MethodId> {
        let declared_in = |&interface: &ClassId| {
            let mut methods = self[interface].methods();
            methods.find(|&method| self.same_signature(method, like) && self.method(method).table_index.is_some())
        };
        let all: Vec<_> = self[class].all_interfaces.iter().filter_map(declared_in).collect();
        let is_hidden = |method: MethodId| {
            all.iter().any(|&other| self.holder(other).all_interfaces.contains(&self.method(method).class))
        };
        all.iter().copied().filter(|&method| !is_hidden(method)).collect()
    }

    pub(in crate::runtime) fn default_methods(&self, class: ClassId, like: MethodId) -> Vec<MethodId> {
        let mut methods = self.most_specific(class, like);
        methods.retain(|&method| !self.method(method).flags.is_abstract());
        methods
    }

    /// How a virtual or interface call of this method finds its target.
    pub fn linkage_of(&self, method: MethodId) -> Linkage {
        let Method { class, flags, table_index, .. } = *self.method(method);
        match table_index {
            Some(index) if self[class].is_interface() => Linkage::Interface { method, interface: class, index },
            Some(index) if !(flags | self[class].flags).is_final() => Linkage::Virtual { method, index },
            _ => Linkage::Direct(method),
        }
    }

    fn table_entry(&self, heap: &Heap, class: ClassId, method: MethodId) -> Option<MethodId> {
        let class = &self[class];
        let entry = match self.linkage_of(method) {
            Linkage::Virtual { index, .. } if index < class.vtable_length => heap.vtable_entry(class.record, index),
            Linkage::Virtual { .. } => return None,
            Linkage::Interface { interface, index, .. } => {
                heap.itable_entry(class.record, self[interface].record, index)?
            }
            _ => return Some(method),
        };
        Some(heap.method_at(entry))
    }

    /// What a call of `method` reaches on an object of `class`, which is a subtype of the method's class. The result
    /// may be abstract.
    pub fn select(&self, heap: &Heap, class: ClassId, method: MethodId) -> MethodId {
        self.table_entry(heap, class, method).unwrap_or(method)
    }

    /// The method that a virtual or interface call runs, or the exception that it throws.
    pub fn dispatch(&self, heap: &Heap, receiver: Ref, method: MethodId) -> Attempt<MethodId> {
        let class = heap.class_of(receiver.non_null().ok_or_else(Interrupt::null_pointer)?);
        match self.table_entry(heap, class, method) {
            Some(target) if self.method(target).flags.is_abstract() => Err(self.selection_error(heap, class, method)),
            Some(target) => Ok(target),
            None => Err(self.not_implemented_error(class, self.method(method).class)),
        }
    }

    /// Class-hierarchy analysis: the method that a call of `declared` reaches on every instance of `class`, if the
    /// classes loaded so far allow just one.
    ///
    /// The verifier does not prove that an object implements an interface, so for an interface the caller must test.
    pub fn unique_target(&self, heap: &Heap, class: ClassId, declared: MethodId) -> Option<MethodId> {
        let mut targets = self.concrete_subtypes(class).map(|class| self.select(heap, class, declared));
        let first = targets.next().filter(|&target| !self.method(target).flags.is_abstract())?;
        targets.all(|target| target == first).then_some(first)
    }

    /// The classes loaded so far whose objects are instances of this one.
    pub fn concrete_subtypes(&self, class: ClassId) -> impl Iterator<Item = ClassId> {
        let (mut pending, mut seen) = (vec![class], FxHashSet::default());
        let subtypes = std::iter::from_fn(move || {
            let class = pending.pop()?;
            pending.extend(self[class].subtypes.iter().filter(|&&subtype| seen.insert(subtype)));
            Some(class)
        });
        subtypes.filter(|&class| self[class].is_concrete())
    }

    /// Whether just one class implements the interface, not counting those that inherit it from that class.
    pub fn has_one_implementor(&self, interface: ClassId) -> bool {
        let (mut pending, mut seen, mut found) = (vec![interface], FxHashSet::default(), 0);
        while let Some(class) = pending.pop() {
            if self[class].is_interface() {
                pending.extend(self[class].subtypes.iter().filter(|&&subtype| seen.insert(subtype)));
            } else if !self[class].superclass.is_some_and(|it| self[it].all_interfaces.contains(&interface)) {
                found += 1;
            }
        }
        found == 1
    }

    /// For an interface call on an object of a class that does not implement the interface.
    #[cold]
    pub fn not_implemented_error(&self, class: ClassId, interface: ClassId) -> Interrupt {
        let (class, interface) = (self.class_name(class), self.class_name(interface));
        let message = format!("Class {class} does not implement the requested interface {interface}");
        Interrupt::incompatible(message)
    }

    /// For a call of `method` that found an abstract method in the tables of `class`.
    #[cold]
    pub fn selection_error(&self, heap: &Heap, class: ClassId, method: MethodId) -> Interrupt {
        let own = self.vtable(heap, class).filter(|&own| self.same_signature(own, method)).last();
        let defaults = self.default_methods(class, method);
        if let Some(own) = own.filter(|&own| !self.method(own).flags.is_abstract()) {
            return Interrupt::throw("java/lang/IllegalAccessError", format!("'{}'", self.method_in_source(own)));
        }
        let info = self.method_info(method);
        if own.is_none() && defaults.len() > 1 {
            let names = defaults.iter().map(|&default| format!(" {}.{}", self.holder(default).name, info.name));
            let message = format!("Conflicting default methods:{}", names.collect::<String>());
            return Interrupt::incompatible(message);
        }
        let holder = self.method(method).class;
        let message = format!(
            "Receiver class {} does not define or inherit an implementation of the resolved method '{}{}' of {} {}.",
            self.class_name(class),
            if self.method(method).flags.is_abstract() { "abstract " } else { "" },
            self.method_in_source(method).replacen(&format!(" {}.", self.class_name(holder)), " ", 1),
            self.sort_of_class(holder),
            self.class_name(holder),
        );
        Interrupt::throw("java/lang/AbstractMethodError", message)
    }
}
