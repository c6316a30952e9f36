//! Asking the compiler for code, and installing what comes back.

use crate::classfile::Bci;
use crate::compiler::inliner::Policy;
use crate::compiler::{self, Compilation, OsrEntry, Refusal, Request};
use crate::engine::code::compiled::CodeId;
use crate::engine::code::record;
use crate::engine::executing::Machine;
use crate::events::{EventBody, NotCompiledEvent};
use crate::host::Host;
use crate::runtime::{Attempt, Halt, Interrupt, MethodId, Runtime};

/// Supplies an inlining policy that is not one of the compiler's own.
pub trait Adviser {
    /// Calls `compile` with the policy. If it has to wait for a pack instead, it is asked again later.
    fn advise(&mut self, host: &mut dyn Host, compile: &mut dyn FnMut(&dyn Policy)) -> Attempt<()>;
}

pub struct Compiler<'a> {
    pub adviser: Option<&'a mut dyn Adviser>,
    /// Whether each compilation keeps its IR's text after every pass, for someone to read.
    pub keeps_listings: bool,
}

impl Compiler<'_> {
    /// Compiles a method, or one of its loops. Returns `None` if the compiler refuses.
    pub(super) fn compile(
        &mut self,
        machine: &mut Machine,
        method: MethodId,
        osr: Option<OsrEntry>,
    ) -> Attempt<Option<CodeId>> {
        let (runtime, natives, listings) = (&*machine.runtime, machine.natives, self.keeps_listings);
        let (id, options) = (machine.code.compiled.ever_installed() as u32 + 1, machine.options);
        let target = machine.convention().target().limited_to(options.register_limit);
        let attempt = |policy: Option<&dyn Policy>| {
            let (replaced, events) = (&|callee| natives.is_leaf(runtime, callee), runtime.events.is_recording());
            compiler::compile(runtime, Request { id, method, osr, target, options, policy, replaced, events, listings })
        };
        let mut advised = None;
        if let Some(adviser) = &mut self.adviser {
            adviser.advise(machine.host, &mut |policy| advised = Some(attempt(Some(policy))))?;
        }
        match advised.unwrap_or_else(|| attempt(None)) {
            Ok(compilation) => install(machine, compilation).map(Some),
            Err(refusal) => refuse(machine.runtime, method, osr.map(|entry| entry.bci), refusal).map(|()| None),
        }
    }
}

fn install(machine: &mut Machine, mut compilation: Compilation) -> Attempt<CodeId> {
    let remarks = std::mem::take(&mut compilation.remarks);
    let Machine { code: all, runtime, threads, .. } = machine;
    let code = all.compiled.install(compilation, threads.convention(), runtime).map_err(record::out_of_code_space)?;
    let compilation = &all.compiled[code].compilation;
    runtime.record(|_| EventBody::Compile(Box::new(compilation.event.clone())));
    for decision in &compilation.decisions {
        runtime.record(|_| EventBody::Inline(Box::new(decision.clone())));
    }
    if runtime.events.has_room_for_remarks(remarks.len(), remarks.iter().any(|remark| remark.own.is_some())) {
        for remark in remarks {
            runtime.record(|_| EventBody::Remark(Box::new(remark)));
        }
    }
    Ok(code)
}

/// Records why a method stays interpreted. If the compiler has failed its own check, that ends the run.
pub(super) fn refuse(runtime: &mut Runtime, method: MethodId, osr_bci: Option<Bci>, refusal: Refusal) -> Attempt<()> {
    if let Refusal::Broken(_) = refusal {
        let message = format!("the compiler failed on {}: {refusal}", runtime.classes.method_name(method));
        return Err(Interrupt::halt(Halt::Broken(message)));
    }
    runtime.record(|runtime| {
        let (descriptor, loader_id) = runtime.classes.method_identity(method);
        let (jdk, method, reason) =
            (runtime.classes.holder(method).is_jdk(), runtime.classes.method_name(method), refusal.to_string());
        EventBody::NotCompiled(NotCompiledEvent { method, descriptor, loader_id, osr_bci, jdk, reason })
    });
    Ok(())
}
