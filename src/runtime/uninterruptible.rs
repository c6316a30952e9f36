//! What an `@Uninterruptible` or `@Unpreemptible` method may not do.
//!
//! Jikes RVM's baseline compiler makes these checks as it compiles a method, just before the first call, and so does
//! Siphon. They look only at the method's own instructions and at the declared targets of its calls. A violation is a
//! warning: the method runs anyway.

use super::{ClassId, Linkage, MethodId, Pragmas, Runtime};
use crate::classfile::{CpIndex, FieldType, Instruction, InvokeKind, MNEMONICS, Op};
use crate::events::{EventBody, Rule, ViolationEvent};

impl Runtime {
    /// Reports the violations in a method that is about to run. Only the first call for a method does anything.
    pub fn check_uninterruptible(&mut self, method: MethodId, instructions: &[Instruction]) {
        let pragmas = self.classes.pragmas(method);
        let strict = pragmas.contains(Pragmas::UNINTERRUPTIBLE);
        let checked = pragmas.intersects(Pragmas::LOGICALLY_UNINTERRUPTIBLE | Pragmas::CHECKED);
        if checked || !(strict || pragmas.contains(Pragmas::UNPREEMPTIBLE)) {
            return;
        }
        self.classes.mark_checked(method);
        let mut offences = Vec::new();
        if strict && self.classes.method(method).flags.is_synchronized() {
            offences.push((0, "is synchronized, and so may wait for its lock".to_owned()));
        }
        if !pragmas.contains(Pragmas::NO_WARN) {
            offences.extend(instructions.iter().filter_map(|it| Some((it.bci, self.offence(method, it, strict)?))));
        }
        let tag = if strict { "UNINTERRUPTIBLE" } else { "UNPREEMPTIBLE" };
        for (bci, offence) in offences {
            self.record(|runtime| {
                let site = runtime.classes.site(method, bci);
                let place = site.line.map_or_else(|| format!("bci {bci}"), |line| format!("line {line}"));
                let message = format!("{tag} VIOLATION: {} at {place} {offence}", site.method);
                EventBody::Violation(ViolationEvent {
                    rule: Rule::Uninterruptible,
                    message,
                    stack: vec![site],
                    picture: None,
                })
            });
        }
    }

    /// How an instruction could lose control, if it could. Only `strict` code may neither allocate nor block.
    fn offence(&self, method: MethodId, instruction: &Instruction, strict: bool) -> Option<String> {
        let class = self.classes.method(method).class;
        let unresolved = "needs a class that is not loaded yet";
        let field = |index, is_static, is_put| {
            self.resolved_field(method, index, is_static, is_put).is_none().then_some(unresolved)
        };
        let danger = match instruction.op {
            Op::New(_) | Op::NewArray(_) if strict => Some("allocates"),
            Op::NewObjectArray(_) | Op::NewMultiArray(..) => Some("allocates"),
            Op::New(index) => self.resolved_class(class, index).is_none().then_some(unresolved),
            Op::Throw if strict => Some("unwinds the stack"),
            Op::MonitorEnter | Op::MonitorExit if strict => Some("may switch threads"),
            Op::ArrayStore(FieldType::Reference) if strict => Some("checks the element's class"),
            Op::GetField(index, _) => field(index, false, false),
            Op::PutField(index, _) => field(index, false, true),
            Op::GetStatic(index, _) => field(index, true, false),
            Op::PutStatic(index, _) => field(index, true, true),
            Op::CheckCast(index) | Op::InstanceOf(index) => {
                (!self.is_simple_type_test(class, index)).then_some("may have to load or search classes")
            }
            Op::Invoke(InvokeKind::Interface | InvokeKind::Dynamic, _) => Some("may have to search for its target"),
            Op::Invoke(kind, index) => match self.resolved_call(method, instruction.bci, kind, index) {
                Some(
                    Linkage::Direct(callee)
                    | Linkage::Virtual { method: callee, .. }
                    | Linkage::Interface { method: callee, .. },
                ) => return self.offending_call(callee, strict),
                Some(_) => Some("may have to search for its target"),
                None => Some(unresolved),
            },
            _ => None,
        }?;
        Some(format!("uses {}, which {danger}", MNEMONICS[usize::from(instruction.opcode)]))
    }

    fn offending_call(&self, callee: MethodId, strict: bool) -> Option<String> {
        let pragmas = self.classes.pragmas(callee);
        let mode = if !pragmas.contains(Pragmas::NO_YIELDPOINTS) {
            "interruptible"
        } else if strict && pragmas.contains(Pragmas::UNPREEMPTIBLE) {
            "only unpreemptible"
        } else {
            return None;
        };
        Some(format!("calls {}, which is {mode}", self.classes.method_name(callee)))
    }

    /// A loaded class or interface, or an array of primitives or of a final class.
    fn is_simple_type_test(&self, class: ClassId, index: CpIndex) -> bool {
        self.resolved_class(class, index).is_some_and(|it| {
            !self.classes[it].is_array() || self.classes[self.classes.element_class(it)].flags.is_final()
        })
    }
}
