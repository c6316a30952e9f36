//! Who may use which class and member (JVMS 5.4.4). The class library may use anything.

use crate::classfile::{AccessFlags, CpIndex};
use crate::heap::{Ref, Value};
use crate::runtime::{Attempt, Barrier, ClassId, Interrupt, Member, Resume, Resumed, Runtime, ThreadId};

fn denied(message: String) -> Interrupt {
    Interrupt::throw("java/lang/IllegalAccessError", message)
}

impl Runtime {
    pub(super) fn can_access_class(&self, accessor: ClassId, target: ClassId) -> bool {
        let target = self.classes.element_class(target);
        self.classes[accessor].is_jdk()
            || self.classes[target].is_primitive()
            || self.classes.same_package(accessor, target)
            || (self.classes[target].flags.is_public()
                && self.modules.barrier(&self.classes[accessor], &self.classes[target]).is_none())
    }

    pub(super) fn check_class_access(&mut self, accessor: ClassId, target: ClassId) -> Attempt<()> {
        if self.can_access_class(accessor, target) {
            return Ok(());
        }
        let target = self.classes.element_class(target);
        Err(denied(self.explain_barrier(accessor, target).unwrap_or_else(|| {
            let (from, to) = (self.classes.class_name(accessor), self.classes.class_name(target));
            format!(
                "failed to access class {to} from class {from} ({})",
                self.whereabouts_of_both(target, accessor, false)
            )
        })))
    }

    pub(super) fn check_supertype_access(&mut self, class: ClassId) -> Attempt<()> {
        let inaccessible = self.classes[class].supertypes().find(|&it| !self.can_access_class(class, it));
        let Some(supertype) = inaccessible else { return Ok(()) };
        let is_interface = self.classes[supertype].is_interface();
        Err(denied(match self.explain_barrier(class, supertype) {
            Some(barrier) if is_interface => format!("superinterface check failed: {barrier}"),
            Some(barrier) => format!("superclass access check failed: {barrier}"),
            None => {
                let role = if is_interface {
                    "superinterface"
                } else if self.classes[supertype].is_concrete() {
                    "superclass"
                } else {
                    "abstract superclass"
                };
                let (name, other) = (self.classes.class_name(class), self.classes.class_name(supertype));
                let places = self.whereabouts_of_both(class, supertype, false);
                format!("class {name} cannot access its {role} {other} ({places})")
            }
        }))
    }

    /// Why modules keep `accessor` from a class that is public.
    fn explain_barrier(&mut self, accessor: ClassId, target: ClassId) -> Option<String> {
        let barrier = self
            .modules
            .barrier(&self.classes[accessor], &self.classes[target])
            .filter(|_| self.classes[target].flags.is_public())?;
        let [from, to] = [accessor, target].map(|class| self.module_in_message(class));
        let reason = match barrier {
            Barrier::NotRead => format!("{from} does not read {to}"),
            Barrier::NotExported => {
                format!("{to} does not export {} to {from}", self.classes[target].package().replace('/', "."))
            }
        };
        let (accessor, target) = (self.classes.class_name(accessor), self.classes.class_name(target));
        Some(format!("class {accessor} (in {from}) cannot access class {target} (in {to}) because {reason}"))
    }

    fn module_in_message(&mut self, class: ClassId) -> String {
        let module = self.classes[class].module;
        if let Some(name) = &self.modules[module].name {
            return format!("module {name}");
        }
        let hash = self
            .module_object(module)
            .non_null()
            .map_or(0, |object| self.monitors.identity_hash(&mut self.heap, object));
        format!("unnamed module @{hash:#010x}")
    }

    /// Whether `accessor` may use a member that it finds in `named`, as far as is known without loading a nest host.
    pub(super) fn can_access_member(&self, accessor: ClassId, named: ClassId, member: Member) -> bool {
        let (holder, flags) = self.classes.declaration(member);
        if flags.is_public() || accessor == holder || self.classes[accessor].is_jdk() {
            return true;
        }
        if flags.is_private() {
            return self.classes[accessor].nest_host.is_some_and(|host| self.classes[holder].nest_host == Some(host));
        }
        let is_related = || self.is_subtype(named, accessor) || self.is_subtype(accessor, named);
        // `Object.clone` is protected, but an array's is public.
        let is_array_clone = self.classes[named].is_array()
            && matches!(member, Member::Method(method) if &*self.classes.method_info(method).name == "clone");
        self.classes.same_package(accessor, holder)
            || is_array_clone
            || (flags.is_protected() && self.is_subtype(accessor, holder) && (flags.is_static() || is_related()))
    }

    pub fn check_member_access(
        &mut self,
        thread: ThreadId,
        accessor: ClassId,
        named: ClassId,
        member: Member,
    ) -> Attempt<()> {
        let (holder, flags) = self.classes.declaration(member);
        if self.can_access_member(accessor, named, member)
            || (flags.is_private() && self.are_nestmates(thread, accessor, holder)?)
        {
            return Ok(());
        }
        let words = [
            (AccessFlags::ABSTRACT, "abstract "),
            (AccessFlags::PROTECTED, "protected "),
            (AccessFlags::PRIVATE, "private "),
        ];
        let words: String = words.into_iter().filter(|&(flag, _)| flags.contains(flag)).map(|(_, word)| word).collect();
        let member = match member {
            Member::Field(field) => {
                format!("field {}.{}", self.classes.class_name(holder), self.classes.field_info(field).name)
            }
            Member::Method(method) => format!("method '{}'", self.classes.method_in_source(method)),
        };
        let places = self.whereabouts_of_both(accessor, holder, false);
        let nests = [accessor, holder].into_iter().filter_map(|class| self.explain_lost_nest(class));
        let nests: String = nests.filter(|_| flags.is_private()).collect();
        Err(denied(format!(
            "class {} tried to access {words}{member} ({places}){nests}",
            self.classes.class_name(accessor)
        )))
    }

    /// Why a class is not in the nest that it claims, as a clause for the end of a message.
    fn explain_lost_nest(&self, class: ClassId) -> Option<String> {
        let claimed =
            self.classes[class].file()?.nest_host().filter(|_| self.classes[class].nest_host == Some(class))?;
        let host = self.resolved_class(class, claimed)?;
        let reason = if self.classes.same_package(class, host) {
            "current type is not listed as a nest member"
        } else {
            "types are in different packages"
        };
        let [class, host] = [class, host].map(|it| {
            format!("{} (loader: {})", self.classes.class_name(it), self.loader_in_message(self.classes[it].loader))
        });
        Some(format!(", (Type {class} is not a nest member of type {host}: {reason})"))
    }

    pub fn are_nestmates(&mut self, thread: ThreadId, one: ClassId, other: ClassId) -> Attempt<bool> {
        Ok(one == other || self.nest_host(thread, one)? == self.nest_host(thread, other)?)
    }

    /// The class that `class` names as its host if that one agrees, and otherwise `class` itself.
    pub fn nest_host(&mut self, thread: ThreadId, class: ClassId) -> Attempt<ClassId> {
        if let Some(host) = self.classes[class].nest_host {
            return Ok(host);
        }
        let named = match self.classes[class].file().and_then(|file| file.nest_host()) {
            Some(index) => self.resolve_class_quietly(thread, class, index)?,
            None => None,
        };
        let lists_it = |&host: &ClassId| {
            let Some(file) = self.classes[host].file().filter(|_| self.classes.same_package(class, host)) else {
                return false;
            };
            file.nest_members().into_iter().any(|member| *file.pool.class_name(member) == *self.classes[class].name)
        };
        let host = named.filter(lists_it).unwrap_or(class);
        self.classes.set_nest_host(class, host);
        Ok(host)
    }

    /// As [`Runtime::resolve_class`], for nests and sealed classes, which do without a class that cannot be had.
    pub fn resolve_class_quietly(
        &mut self,
        thread: ThreadId,
        class: ClassId,
        index: CpIndex,
    ) -> Attempt<Option<ClassId>> {
        if self.classes.is_unresolvable(class, index) {
            return Ok(None);
        }
        match self.resolve_class(thread, class, index) {
            Err(Interrupt::ThrowNew(_)) => Ok(None),
            Err(Interrupt::Call(mut call)) => {
                call.resume = Resume::Quietly { class, index, inner: Box::new(call.resume) };
                Err(Interrupt::Call(call))
            }
            other => other.map(Some),
        }
    }

    pub(in crate::runtime) fn quiet_load_ended(
        &mut self,
        thread: ThreadId,
        (class, index): (ClassId, CpIndex),
        inner: Resume,
        outcome: Result<Value, Ref>,
    ) -> Attempt<Resumed> {
        match self.resume(thread, inner, Vec::new(), outcome) {
            Err(Interrupt::Throw(thrown)) if self.is_library_instance(thrown, "java/lang/VirtualMachineError") => {
                Err(Interrupt::Throw(thrown))
            }
            Err(Interrupt::Throw(_) | Interrupt::ThrowNew(_)) => {
                self.classes.mark_unresolvable(class, index);
                Ok(Resumed::Retry)
            }
            other => other,
        }
    }
}
