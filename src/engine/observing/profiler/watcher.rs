//! Following a run: which frame is running, under which callers, and what it has just been charged.

use super::ledger::{Ledger, Operation, Place, Reading};
use super::stacks::Context;
use crate::classfile::{Bci, BlockId};
use crate::engine::code::ProgramPoint;
use crate::engine::code::compiled::{CodeId, Installed, Position};
use crate::engine::code::interpreted::{Decoded, Instruction, paid_with};
use crate::engine::executing::stepper::{self, Exit, Probe, Start};
use crate::engine::executing::{Machine, Pace};
use crate::engine::threads::Meter;
use crate::frames::{Addr, Pc};
use crate::runtime::Runtime;

/// A frame that is waiting for its call to end.
#[derive(Clone, Copy)]
struct Caller {
    fp: Addr,
    pc: Pc,
    /// The number of its callee's context.
    inner: u32,
}

#[derive(Clone)]
pub struct Profiler {
    ledger: Ledger,
    /// For each thread, its callers when it was last looked at, the oldest first. They spare walking the whole stack.
    callers: Vec<Vec<Caller>>,
    /// The operation that ran last, which pays for whatever the VM does next.
    last: Option<Place>,
    /// Its frame, if that is interpreted and goes on to the next bytecode with no jump, and so with no charge.
    running_on: Option<Addr>,
    /// While the stepper runs: the context and the compilation of each frame that it has seen, the youngest last.
    compiled: Vec<(u32, u32)>,
}

impl Profiler {
    pub fn starting(runtime: &Runtime, meter: &Meter) -> Profiler {
        let ledger = Ledger::starting(runtime, meter);
        Profiler { ledger, callers: Vec::new(), last: None, running_on: None, compiled: Vec::new() }
    }

    /// The accounts, with all that has been used until now. Asking must not change what later reports say.
    pub(super) fn closed_ledger(&self, runtime: &Runtime, meter: &Meter) -> Ledger {
        let mut ledger = self.ledger.clone();
        if let Some(last) = self.last {
            ledger.settle(last, Reading::of(runtime, meter), runtime);
        }
        ledger
    }

    /// Looks at the youngest frame, if it is interpreted. Looking twice does no harm.
    pub fn before_bytecode(&mut self, machine: &Machine) {
        let Some(ProgramPoint::Interpreted { decoded, pc, .. }) = machine.here() else { return };
        let (runtime, (callers, fp)) = (&*machine.runtime, self.find_callers(machine));
        let (now, flow) = (Reading::of(runtime, machine.meter), decoded.flow(runtime));
        let (bci, block) = (bci_at(runtime, decoded, pc), decoded.block(decoded.point(pc)));
        if self.running_on != Some(fp) && flow.is_some_and(|flow| flow.blocks[block].start == bci) {
            self.enter_block(runtime, callers, decoded, block, now);
        }
        let bytecode = flow.and_then(|flow| flow.instruction_at(bci));
        self.running_on = bytecode.is_some_and(|bytecode| !bytecode.op.ends_block()).then_some(fp);
        self.arrive(Place { callers, operation: Operation::Bytecode(decoded.method, bci) }, now, runtime);
    }

    /// Shares out what the jump to a block was charged. A frame that was rebuilt there has been charged nothing.
    fn enter_block(&mut self, runtime: &Runtime, callers: u32, decoded: &Decoded, block: BlockId, now: Reading) {
        let mut charged = u64::from(Instruction::cost(&runtime.heap, decoded.block_start(block)));
        let Some(flow) = decoded.flow(runtime).filter(|_| self.ledger.unexplained(now) >= charged) else { return };
        for bytecode in paid_with(flow, block).flat_map(|block| flow.instructions(block)) {
            let price = charged.min(bytecode.op.cost(runtime.prices.interpreted()).into());
            let operation = Operation::Bytecode(decoded.method, bytecode.bci);
            self.ledger.enter_price(Place { callers, operation }, price);
            charged -= price;
        }
    }

    /// Runs the youngest frame, which is compiled, as far as the stepper can.
    pub fn run_compiled(&mut self, machine: &mut Machine, code: CodeId, start: Start) -> Exit {
        let (callers, _) = self.find_callers(machine);
        let installed = &machine.code.compiled[code];
        self.ledger.keep(installed);
        self.compiled.clear();
        self.compiled.push((callers, installed.compilation.id));
        self.running_on = None;
        machine.refuel(Pace::Free);
        let exit = stepper::run_probed(machine, code, start, self);
        machine.refuel(Pace::SingleStep);
        exit
    }

    fn arrive(&mut self, place: Place, now: Reading, runtime: &Runtime) {
        self.ledger.settle(self.last.replace(place).unwrap_or(place), now, runtime);
    }

    /// The number of the youngest frame's context, and that frame's address.
    fn find_callers(&mut self, machine: &Machine) -> (u32, Addr) {
        let (thread, mut walk) = (machine.threads.running().index(), machine.walk());
        self.callers.resize(self.callers.len().max(thread + 1), Vec::new());
        let (known, mut new) = (&mut self.callers[thread], Vec::new());
        walk.next();
        let youngest = walk.frame.fp;
        loop {
            let Some(point) = walk.next() else { break known.clear() };
            let (fp, pc) = (walk.frame.fp, walk.frame.pc);
            // Every frame is looked at before it calls, so one that is as it was has the callers that it had.
            while known.pop_if(|caller| caller.fp < fp || (caller.fp == fp && caller.pc != pc)).is_some() {}
            if known.last().is_some_and(|caller| caller.fp == fp) {
                break;
            }
            new.push((fp, pc, point));
        }
        let mut callers = known.last().map_or_else(|| self.ledger.number_of(Context::EMPTY), |caller| caller.inner);
        for (fp, pc, point) in new.into_iter().rev() {
            let operation = match point {
                ProgramPoint::Interpreted { decoded, pc, .. } => {
                    Operation::Bytecode(decoded.method, decoded.point(pc).bci())
                }
                ProgramPoint::Compiled { installed, at, .. } => {
                    self.ledger.keep(installed);
                    Operation::Compiled(installed.compilation.id, at)
                }
                ProgramPoint::Entry => continue,
            };
            callers = self.ledger.call_from(machine.runtime, Place { callers, operation });
            known.push(Caller { fp, pc, inner: callers });
        }
        (callers, youngest)
    }

    fn compiled_place(&self, at: Position) -> Place {
        let &(callers, id) = self.compiled.last().expect("the stepper pops only what it has pushed");
        Place { callers, operation: Operation::Compiled(id, at) }
    }
}

/// The first instruction of a block may stand for several bytecodes, and has the bci of the last.
fn bci_at(runtime: &Runtime, decoded: &Decoded, pc: Pc) -> Bci {
    match decoded.block_starting_at(pc).zip(decoded.flow(runtime)) {
        Some((block, flow)) => flow.blocks[block].start,
        None => decoded.point(pc).bci(),
    }
}

impl Probe for Profiler {
    fn block(&mut self, start: Position, steps: i32) {
        self.ledger.enter_price(self.compiled_place(start), steps as u64);
    }

    fn operation(&mut self, at: Position, runtime: &Runtime, meter: &Meter) {
        self.arrive(self.compiled_place(at), Reading::of(runtime, meter), runtime);
    }

    fn pushed(&mut self, call: Position, callee: &Installed, runtime: &Runtime) {
        let callers = self.ledger.call_from(runtime, self.compiled_place(call));
        self.ledger.keep(callee);
        self.compiled.push((callers, callee.compilation.id));
    }

    fn popped(&mut self) {
        self.compiled.pop();
    }
}
