//! The profile as its readers get it: by stack, line and tier, with no trace of blocks or compilations.

use super::ledger::{Ledger, Operation, Place};
use super::stacks::{Context, NONE, Numbering};
use super::watcher::Profiler;
use crate::classfile::{Op, decode_at};
use crate::compiler::ir::Callee;
use crate::engine::code::compiled::Position;
use crate::engine::observing::lines::source_path;
use crate::engine::threads::Meter;
use crate::runtime::{Linkage, MethodId, Runtime};
use serde::Serialize;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Profile {
    pub methods: Vec<ProfiledMethod>,
    /// Each comes after its caller's.
    pub stacks: Vec<ProfiledStack>,
    pub lines: Vec<ProfiledLine>,
    /// Their steps add up to the cost of the run.
    pub shares: Vec<Share>,
    /// Whether there were stacks too deep or too many to keep apart.
    pub folded: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ProfiledMethod {
    pub method: String,
    pub descriptor: String,
    pub loader_id: u32,
    pub jdk: bool,
    /// The path of its source, if it is the program's.
    pub path: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ProfiledStack {
    pub caller: Option<u32>,
    pub method: u32,
}

/// A line of the program's own, as far as it belongs to one method. A lambda shares a line with the method around it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ProfiledLine {
    pub method: u32,
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Share {
    pub stack: u32,
    /// The innermost line of the program's own on that stack.
    pub line: Option<u32>,
    pub spender: Spender,
    pub steps: u64,
    pub bytes: u64,
}

/// What took the steps: one of the two tiers, or the VM on their behalf.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Spender {
    Interpreted,
    Compiled,
    /// Natives, exceptions, loading classes, OSR and deoptimisation.
    Runtime,
    Collector,
}

struct Report<'a> {
    runtime: &'a Runtime,
    ledger: Ledger,
    keys: Numbering,
    shares: Vec<Share>,
}

impl Profile {
    pub(in crate::engine) fn of(profiler: &Profiler, runtime: &Runtime, meter: &Meter) -> Profile {
        let ledger = profiler.closed_ledger(runtime, meter);
        let mut report = Report { runtime, ledger, keys: Numbering::default(), shares: Vec::new() };
        report.ledger.account_numbers().for_each(|account| report.add_account(account));
        let (stacks, mut methods) = (&report.ledger.stacks, Numbering::default());
        let mut number = |method: MethodId| methods.number([method.raw(), 0, 0]);
        Profile {
            stacks: stacks
                .all()
                .map(|(caller, it)| ProfiledStack { caller: some(caller), method: number(it) })
                .collect(),
            lines: stacks.lines().map(|(method, line)| ProfiledLine { method: number(method), line }).collect(),
            methods: (0..methods.len()).map(|it| describe(runtime, MethodId::from_raw(methods.key(it)[0]))).collect(),
            shares: report.shares,
            folded: stacks.is_folded,
        }
    }
}

fn some(number: u32) -> Option<u32> {
    (number != NONE).then_some(number)
}

fn describe(runtime: &Runtime, method: MethodId) -> ProfiledMethod {
    let (descriptor, loader_id) = runtime.classes.method_identity(method);
    let (jdk, path) = (runtime.classes.holder(method).is_jdk(), source_path(runtime, method));
    ProfiledMethod { method: runtime.classes.method_name(method), descriptor, loader_id, jdk, path }
}

impl Report<'_> {
    fn add_account(&mut self, number: u32) {
        let (account, place) = (self.ledger.accounts[number as usize].clone(), self.ledger.place(number));
        let mut context = self.ledger.context_at(self.runtime, place);
        let tier = match place.operation {
            Operation::Bytecode(..) => {
                self.add(context, Spender::Interpreted, account.priced, 0);
                Spender::Interpreted
            }
            Operation::Compiled(id, start) => {
                self.add_block(place.callers, id, start, account.priced);
                Spender::Compiled
            }
        };
        if account.extra + account.bytes > 0
            && let Some(native) = self.native_called_at(place.operation)
        {
            context = self.ledger.stacks.within(self.runtime, context, native, 0);
        }
        self.add(context, tier, 0, account.bytes);
        self.add(context, Spender::Runtime, account.extra, 0);
        self.add(context, Spender::Collector, account.collecting, 0);
    }

    /// Shares what a compiled block has been charged among its operations. The one that ends it has the rest.
    fn add_block(&mut self, callers: u32, id: u32, start: Position, mut steps: u64) {
        let (compilation, program) = self.ledger.compilation(id);
        let (graph, prices) = (&compilation.graph, self.runtime.prices.compiled());
        let visits = steps / u64::from(graph.blocks[program.place(start).0].cost.max(1));
        let mut at = start;
        while steps > 0 {
            let node = program.node(&compilation, at);
            let share = node.map_or(steps, |node| steps.min(visits * u64::from(graph.nodes[node].cost(graph, prices))));
            if share > 0 {
                let place = Place { callers, operation: Operation::Compiled(id, at) };
                let context = self.ledger.context_at(self.runtime, place);
                self.add(context, Spender::Compiled, share, 0);
            }
            (steps, at) = (steps - share, Position(at.0 + 1));
        }
    }

    /// A native such as `System.arraycopy` runs with no frame, and yet is what a reader of the profile looks for.
    fn native_called_at(&self, operation: Operation) -> Option<MethodId> {
        let callee = match operation {
            Operation::Compiled(id, at) => match self.ledger.compilation(id).1.call_site(at)?.callee? {
                Callee::Direct(callee) => callee,
                _ => return None,
            },
            Operation::Bytecode(method, bci) => {
                let classes = &self.runtime.classes;
                let bytecode = decode_at(classes.code(method)?, &classes.file(classes.method(method).class).pool, bci);
                let Op::Invoke(kind, index) = bytecode.ok()?.op else { return None };
                let Linkage::Direct(callee) = self.runtime.resolved_call(method, bci, kind, index)? else {
                    return None;
                };
                callee
            }
        };
        self.runtime.classes.method(callee).flags.is_native().then_some(callee)
    }

    fn add(&mut self, Context { stack, line }: Context, spender: Spender, steps: u64, bytes: u64) {
        if steps + bytes == 0 {
            return;
        }
        let number = self.keys.number([stack, line, spender as u32]) as usize;
        if number == self.shares.len() {
            self.shares.push(Share { stack, line: some(line), spender, steps: 0, bytes: 0 });
        }
        self.shares[number].steps += steps;
        self.shares[number].bytes += bytes;
    }
}
