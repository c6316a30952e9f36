//! Linking by upcall (JVMS 5.4.3.5 and 5.4.3.6). Each upcall's result is remembered, and then the instruction that
//! wanted it is tried again, so linking one call site takes as many tries as it has parts that are not linked yet.

use crate::classfile::{Bci, Constant, CpIndex, FieldType, HandleKind, descriptor};
use crate::heap::{Ref, Value};
use crate::runtime::{Attempt, ClassId, Halt, HandleIntrinsic, HandleStep, Interrupt, LinkSite, Linkage, MethodId};
use crate::runtime::{Resolved, Resume, Resumed, Runtime, ThreadId};

const LIBRARY: &str = "java/lang/invoke/MethodHandleNatives";

/// How deep dynamic constants may nest as each other's arguments. One that is its own argument gets this far.
const MAX_NESTING: u32 = 200;

impl Runtime {
    /// The classes of a method descriptor's parameters, and then of its result, as `class` understands it.
    pub fn signature_classes(&mut self, thread: ThreadId, class: ClassId, text: &str) -> Attempt<Vec<ClassId>> {
        let (loader, parts) = (self.classes[class].loader, descriptor::parameters(text));
        parts.chain([descriptor::result(text)]).map(|part| self.class_for_descriptor(thread, loader, part)).collect()
    }

    /// Readies the library's side, which has to come before any allocation for the upcall: it may be interrupted.
    fn library_linker(&mut self, thread: ThreadId, name: &str) -> Attempt<MethodId> {
        let library = self.initialized_boot_class(thread, LIBRARY)?;
        let method = self.classes[library].methods().find(|&method| *self.classes.method_info(method).name == *name);
        method.ok_or_else(|| Interrupt::halt(Halt::Broken(format!("the class library has no {LIBRARY}.{name}"))))
    }

    fn method_type(&mut self, thread: ThreadId, class: ClassId, text: &str) -> Attempt<Ref> {
        let classes = self.signature_classes(thread, class, text)?;
        for &used in &classes {
            self.check_class_access(class, used)?;
        }
        if let Some(cell) = self.handles.method_type(&classes) {
            return Ok(self.heap.root(cell));
        }
        let linker = self.library_linker(thread, "findMethodHandleType")?;
        let (parameters, result) = classes.split_at(classes.len() - 1);
        let arguments = vec![self.mirror(result[0]).into(), self.new_class_array(parameters)?.into()];
        Err(Interrupt::call(linker, arguments, Vec::new(), Resume::Handle(HandleStep::MethodType(classes.into()))))
    }

    /// A `MethodType` for a method descriptor, and a `Class` for a field descriptor.
    fn type_object(&mut self, thread: ThreadId, class: ClassId, text: &str) -> Attempt<Ref> {
        if text.starts_with('(') {
            return self.method_type(thread, class, text);
        }
        let described = self.class_for_descriptor(thread, self.classes[class].loader, text)?;
        self.check_class_access(class, described).map(|()| self.mirror(described))
    }

    /// The arguments with which the library is told of a member that `class` refers to.
    fn describe_member(
        &mut self,
        thread: ThreadId,
        class: ClassId,
        kind: HandleKind,
        index: CpIndex,
    ) -> Attempt<Vec<Value>> {
        let file = self.classes.file(class).clone();
        let member = file.pool.member(index);
        let holder = self.resolve_class(thread, class, member.class_index)?;
        let (type_object, name) = (self.type_object(thread, class, member.descriptor)?, self.intern(member.name)?);
        Ok(vec![
            self.mirror(class).into(),
            (kind as i32).into(),
            self.mirror(holder).into(),
            name.into(),
            type_object.into(),
        ])
    }

    /// The arguments with which the library is asked to run the bootstrap method of a dynamic site or constant.
    fn describe_bootstrap(
        &mut self,
        thread: ThreadId,
        class: ClassId,
        index: CpIndex,
        depth: u32,
    ) -> Attempt<Vec<Value>> {
        if depth > MAX_NESTING {
            return Err(Interrupt::throw_plain("java/lang/StackOverflowError"));
        }
        let file = self.classes.file(class).clone();
        let site = file.pool.dynamic(index);
        let bootstrap = &file.bootstrap_methods[usize::from(site.bootstrap)];
        let method = self.static_argument(thread, class, bootstrap.handle, depth)?;
        let type_object = self.type_object(thread, class, site.descriptor)?;
        let given = bootstrap.arguments.iter().map(|&argument| self.static_argument(thread, class, argument, depth));
        let given = match given.collect::<Attempt<Vec<_>>>()?[..] {
            [] => Ref::NULL,
            // The library takes a lone argument by itself, unless that could be mistaken for none or for several.
            [only] if !only.is_null() && !self.heap.is_array(only) => only,
            ref several => self.new_ref_array(self.known.object, several)?,
        };
        Ok([self.mirror(class), method, self.intern(site.name)?, type_object, given].map(Value::from).into())
    }

    fn static_argument(&mut self, thread: ThreadId, class: ClassId, index: CpIndex, depth: u32) -> Attempt<Ref> {
        let pool = &self.classes.file(class).pool;
        let (constant, declared) = (pool.get(index), FieldType::of(pool.descriptor(index)));
        let resolved = match constant {
            Constant::Dynamic { .. } => self.link_constant(thread, class, index, depth + 1)?,
            _ => self.resolve_constant(thread, class, index)?,
        };
        let field_type = match constant {
            Constant::Int(_) => FieldType::Int,
            Constant::Long(_) => FieldType::Long,
            Constant::Float(_) => FieldType::Float,
            Constant::Double(_) => FieldType::Double,
            _ => declared.unwrap_or(FieldType::Reference),
        };
        match resolved {
            Resolved::Primitive(value) => self.boxed(thread, field_type, value),
            Resolved::Object(cell) => Ok(self.heap.root(cell)),
            _ => Ok(Ref::NULL),
        }
    }

    /// A `MethodType`, `MethodHandle` or `Dynamic` constant, which is `depth` bootstrap arguments deep.
    pub(in crate::runtime) fn link_constant(
        &mut self,
        thread: ThreadId,
        class: ClassId,
        index: CpIndex,
        depth: u32,
    ) -> Attempt<Resolved> {
        if let Some(resolved) = self.classes.remembered(class, index) {
            return Ok(resolved);
        }
        // A constant that has failed fails again.
        self.handles.outcome(&self.heap, LinkSite::Constant(class, index))?;
        let file = self.classes.file(class).clone();
        let (linker, arguments) = match file.pool.get(index) {
            Constant::MethodType { .. } => {
                let method_type = self.method_type(thread, class, file.pool.descriptor(index))?;
                let resolved = Resolved::Object(self.heap.allocate_root(method_type)?);
                self.classes.remember(class, index, resolved);
                return Ok(resolved);
            }
            Constant::MethodHandle { kind, member } => {
                // The library would look the member up too, but words its errors as reflection does.
                if kind.is_field() {
                    self.resolve_field_constant(thread, class, member)?;
                } else {
                    self.resolve_method_constant(thread, class, member)?;
                }
                (
                    self.library_linker(thread, "linkMethodHandleConstant")?,
                    self.describe_member(thread, class, kind, member)?,
                )
            }
            _ => (
                self.library_linker(thread, "linkDynamicConstant")?,
                self.describe_bootstrap(thread, class, index, depth)?,
            ),
        };
        Err(Interrupt::call(linker, arguments, Vec::new(), Resume::Handle(HandleStep::Constant(class, index))))
    }

    /// The `invokedynamic` at `bci`.
    pub(in crate::runtime) fn link_dynamic(
        &mut self,
        thread: ThreadId,
        method: MethodId,
        bci: Bci,
        index: CpIndex,
    ) -> Attempt<Linkage> {
        let class = self.classes.method(method).class;
        self.link_site(thread, LinkSite::Instruction(method, bci), "linkCallSite", |runtime| {
            runtime.describe_bootstrap(thread, class, index, 0)
        })
    }

    pub(in crate::runtime) fn linked_dynamic(&self, method: MethodId, bci: Bci) -> Option<Linkage> {
        self.linked_site(LinkSite::Instruction(method, bci))
    }

    /// A call of the signature-polymorphic method `callee`.
    pub(in crate::runtime) fn link_polymorphic(
        &mut self,
        thread: ThreadId,
        class: ClassId,
        index: CpIndex,
        callee: MethodId,
    ) -> Attempt<Linkage> {
        match self.linked_polymorphic(class, index, callee) {
            Some(linkage) => Ok(linkage),
            // That leaves `linkToNative`.
            None if self.classes.method(callee).flags.is_static() => {
                Err(Interrupt::halt(Halt::Unsupported("calls of foreign functions".into())))
            }
            None => self.link_site(thread, LinkSite::Constant(class, index), "linkMethod", |runtime| {
                runtime.describe_member(thread, class, HandleKind::InvokeVirtual, index)
            }),
        }
    }

    pub(in crate::runtime) fn linked_polymorphic(
        &self,
        class: ClassId,
        index: CpIndex,
        callee: MethodId,
    ) -> Option<Linkage> {
        let intrinsic = HandleIntrinsic::named(&self.classes.method_info(callee).name);
        intrinsic.map(Linkage::Handle).or_else(|| self.linked_site(LinkSite::Constant(class, index)))
    }

    fn link_site(
        &mut self,
        thread: ThreadId,
        site: LinkSite,
        linker: &str,
        describe: impl FnOnce(&mut Runtime) -> Attempt<Vec<Value>>,
    ) -> Attempt<Linkage> {
        if let Some(linkage @ Linkage::Adapter { method, .. }) = self.handles.outcome(&self.heap, site)? {
            return self.initialize(thread, self.classes.method(method).class).map(|()| linkage);
        }
        let linker = self.library_linker(thread, linker)?;
        let mut arguments = describe(self)?;
        let appendix = self.new_ref_array(self.known.object, &[Ref::NULL])?;
        arguments.push(appendix.into());
        Err(Interrupt::call(linker, arguments, vec![appendix], Resume::Handle(HandleStep::Call(site))))
    }

    fn linked_site(&self, site: LinkSite) -> Option<Linkage> {
        let linkage = self.handles.outcome(&self.heap, site).ok()??;
        matches!(linkage, Linkage::Adapter { method, .. } if self.classes.holder(method).is_initialized())
            .then_some(linkage)
    }

    /// Takes the outcome of an upcall. Several threads may have made the same one, and the first to finish decides.
    pub(in crate::runtime) fn handle_step_ended(
        &mut self,
        step: HandleStep,
        keep: &[Ref],
        outcome: Result<Value, Ref>,
    ) -> Attempt<Resumed> {
        let site = match step {
            HandleStep::MethodType(classes) => {
                let cell = self.heap.allocate_root(outcome.map_err(Interrupt::Throw)?.reference())?;
                self.handles.add_method_type(classes, cell);
                return Ok(Resumed::Retry);
            }
            HandleStep::Constant(class, index) if self.classes.remembered(class, index).is_some() => {
                return Ok(Resumed::Retry);
            }
            HandleStep::Constant(class, index) => LinkSite::Constant(class, index),
            HandleStep::Call(site) => site,
        };
        if self.handles.is_settled(site) {
            return Ok(Resumed::Retry);
        }
        match (outcome.map(Value::reference), site, keep) {
            (Err(thrown), ..) if !self.is_library_instance(thrown, "java/lang/LinkageError") => {
                return Err(Interrupt::Throw(thrown));
            }
            (Err(thrown), ..) => self.handles.settle(site, Err(self.heap.allocate_root(thrown)?)),
            (Ok(constant), LinkSite::Constant(class, index), []) => self.remember_constant(class, index, constant)?,
            (Ok(invoker), ..) => {
                let missing = || Interrupt::throw("java/lang/LinkageError", "a call site has no invoker");
                let method = self.member_target(invoker).ok_or_else(missing)?;
                let appendix = self.heap.element_ref(keep[0], 0).non_null();
                let appendix = appendix.map(|appendix| self.heap.allocate_root(appendix)).transpose()?;
                self.handles.settle(site, Ok(Linkage::Adapter { method, appendix }));
            }
        }
        Ok(Resumed::Retry)
    }

    fn remember_constant(&mut self, class: ClassId, index: CpIndex, constant: Ref) -> Attempt<()> {
        let is_primitive =
            FieldType::of(self.classes.file(class).pool.descriptor(index)).is_some_and(|it| it != FieldType::Reference);
        let resolved = match self.unboxed(constant).filter(|_| is_primitive) {
            Some((_, value)) => Resolved::Primitive(value),
            None => Resolved::Object(self.heap.allocate_root(constant)?),
        };
        self.classes.remember(class, index, resolved);
        Ok(())
    }
}
