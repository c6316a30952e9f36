//! Every decoding of one VM, found by its method or by an address within it.

use super::decoded::Decoded;
use super::instruction::{Instruction, Operands};
use crate::classfile::Flow;
use crate::engine::code::record;
use crate::frames::{Convention, Pc};
use crate::runtime::{Attempt, ClassId, Interrupt, MethodId, Runtime};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

const PAGE_BYTES: u32 = 512;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Decodings {
    /// In order of address.
    all: Vec<Arc<Decoded>>,
    /// For each page after the first decoding's, the last decoding that starts before the page does.
    pages: Vec<u32>,
    by_method: Vec<OfMethod>,
    /// Instructions that no longer check that this class is initialised, although it is not yet.
    provisional: Vec<(Pc, ClassId)>,
}

/// Indices into `all`.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct OfMethod {
    fused: Option<u32>,
    plain: Option<u32>,
}

/// `None` for a native method.
fn analyse(runtime: &Runtime, method: MethodId) -> Attempt<Option<Flow>> {
    let analyse =
        |_| Flow::new(runtime.classes.file(runtime.classes.method(method).class), runtime.classes.method_info(method));
    let refuse =
        |error| Interrupt::throw("java/lang/VerifyError", format!("{}: {error}", runtime.classes.method_name(method)));
    runtime.classes.code(method).map(analyse).transpose().map_err(refuse)
}

impl Decodings {
    /// The decoding that has an instruction at this address.
    #[inline]
    pub fn at(&self, pc: Pc) -> &Arc<Decoded> {
        let mut index = self.pages[self.page(pc.0)] as usize;
        while self.all.get(index + 1).is_some_and(|next| next.header() < pc.0) {
            index += 1;
        }
        &self.all[index]
    }

    #[inline]
    pub fn has(&self, method: MethodId) -> bool {
        self.of_method(method).fused.is_some()
    }

    /// The decoding that calls enter.
    #[inline]
    pub fn fused(&self, method: MethodId) -> &Arc<Decoded> {
        &self.all[self.of_method(method).fused.expect("a method is decoded before it is called") as usize]
    }

    pub fn methods(&self) -> Vec<MethodId> {
        (0..self.by_method.len()).map(MethodId::new).filter(|&method| self.has(method)).collect()
    }

    /// Makes a method's fused decoding.
    pub fn decode(
        &mut self,
        runtime: &mut Runtime,
        convention: &'static dyn Convention,
        method: MethodId,
        with_profile: bool,
    ) -> Attempt<()> {
        let flow = analyse(runtime, method)?;
        if let Some(flow) = &flow {
            runtime.check_uninterruptible(method, flow.all_instructions());
            if with_profile {
                runtime
                    .profiles
                    .start(&mut runtime.heap, &runtime.classes, method, flow.all_instructions())
                    .map_err(record::out_of_code_space)?;
            }
        }
        let fused = super::decode::decode(runtime, convention, method, flow.as_ref(), None)?;
        runtime.heap.set(runtime.classes.method(method).record.at(record::ENTRY), fused.header());
        self.by_method.resize(self.by_method.len().max(method.index() + 1), OfMethod::default());
        self.by_method[method.index()].fused = Some(self.add(fused));
        Ok(())
    }

    /// A decoding that can be stopped or resumed at any bytecode, of a method that has its fused one.
    pub fn plain(
        &mut self,
        runtime: &mut Runtime,
        convention: &'static dyn Convention,
        method: MethodId,
    ) -> Attempt<Arc<Decoded>> {
        let fused = self.fused(method);
        if fused.plain {
            return Ok(fused.clone());
        }
        if let Some(index) = self.of_method(method).plain {
            return Ok(self.all[index as usize].clone());
        }
        let flow = analyse(runtime, method)?;
        let index = self.add(super::decode::decode(runtime, convention, method, flow.as_ref(), Some(fused))?);
        self.by_method[method.index()].plain = Some(index);
        Ok(self.all[index as usize].clone())
    }

    /// Has a method decoded afresh when it is next called. No frame may be running it.
    pub fn forget(&mut self, runtime: &mut Runtime, method: MethodId) {
        self.by_method[method.index()] = OfMethod::default();
        record::set_call_trigger(&mut runtime.heap, runtime.classes.method(method).record, 0, false);
    }

    /// Brings what the boot has decoded into line with the runtime's price list.
    pub fn reprice(&self, runtime: &mut Runtime) -> Attempt<()> {
        for decoded in &self.all {
            let flow = analyse(runtime, decoded.method)?;
            super::decode::write_costs(runtime, decoded, flow.as_ref());
        }
        Ok(())
    }

    /// Starts to profile a method that has been running without.
    pub fn start_profile(&self, runtime: &mut Runtime, method: MethodId) -> Attempt<()> {
        let Some(flow) = analyse(runtime, method)? else { return Ok(()) };
        runtime
            .profiles
            .start(&mut runtime.heap, &runtime.classes, method, flow.all_instructions())
            .map_err(record::out_of_code_space)?;
        let OfMethod { fused, plain } = self.of_method(method);
        for index in fused.into_iter().chain(plain) {
            self.all[index as usize].attach_profile(runtime);
        }
        Ok(())
    }

    /// Notes that an instruction has been linked to a class that the running thread is still initialising. That spares
    /// a static initialiser's loops the slow path.
    pub fn link_provisionally(&mut self, pc: Pc, class: ClassId) {
        self.provisional.push((pc, class));
    }

    /// Undoes those links. This comes before any other thread runs, since that would have to wait for the class.
    /// Returns the methods that have changed.
    pub fn unlink_provisional(&mut self, runtime: &mut Runtime) -> Vec<MethodId> {
        let mut changed = Vec::new();
        for (pc, class) in std::mem::take(&mut self.provisional) {
            if runtime.classes[class].is_initialized() {
                continue;
            }
            let unlinked = match Instruction::read(&runtime.heap, pc).operands() {
                Operands::Static(access) => Instruction::UnlinkedStatic(*access),
                Operands::Allocation(allocation) => Instruction::UnlinkedAllocation(*allocation),
                Operands::Invocation(call) => Instruction::UnlinkedCall(*call),
                _ => unreachable!("no other instruction initialises a class"),
            };
            unlinked.write(&mut runtime.heap, pc);
            changed.push(self.at(pc).method);
        }
        changed
    }

    #[inline]
    fn of_method(&self, method: MethodId) -> OfMethod {
        self.by_method.get(method.index()).copied().unwrap_or_default()
    }

    fn add(&mut self, decoded: Decoded) -> u32 {
        let (index, start, end) = (self.all.len() as u32, decoded.header(), decoded.end());
        self.all.push(Arc::new(decoded));
        self.pages.resize(self.page(start) + 1, index.saturating_sub(1));
        self.pages.resize(self.page(end.0) + 1, index);
        index
    }

    fn page(&self, address: u32) -> usize {
        ((address - self.all[0].header()) / PAGE_BYTES) as usize
    }
}
