//! Bytecode, analysed once for each compilation that needs it.

use super::Refusal;
use super::ir::{BlockId, Structure};
use crate::classfile::{self, BinOp, Flow, Instruction, Liveness, Op};
use crate::runtime::{MethodId, Runtime};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// The methods that one compilation has looked at.
pub struct Bodies<'a> {
    runtime: &'a Runtime,
    analysed: FxHashMap<MethodId, Result<Rc<Body>, Refusal>>,
}

impl<'a> Bodies<'a> {
    pub fn new(runtime: &'a Runtime) -> Self {
        Self { runtime, analysed: FxHashMap::default() }
    }

    /// A method's analysed bytecode, or why it cannot be compiled.
    pub fn of(&mut self, method: MethodId) -> Result<Rc<Body>, Refusal> {
        self.analysed.entry(method).or_insert_with(|| Body::of(self.runtime, method).map(Rc::new)).clone()
    }

    /// Notes a fault that only parsing could find.
    pub fn refuse(&mut self, method: MethodId, refusal: Refusal) {
        self.analysed.insert(method, Err(refusal));
    }
}

/// A method's bytecode, analysed.
pub struct Body {
    pub flow: Flow,
    pub liveness: Liveness,
    /// Of the bytecode's blocks, under their own numbers.
    pub loops: Structure,
}

impl Body {
    fn of(runtime: &Runtime, method: MethodId) -> Result<Self, Refusal> {
        runtime.classes.code(method).ok_or(Refusal::NoBytecode)?;
        let file = runtime.classes.file(runtime.classes.method(method).class);
        let flow = Flow::new(file, runtime.classes.method_info(method)).map_err(|_| Refusal::Malformed)?;
        if flow.has_subroutines() {
            return Err(Refusal::Subroutines);
        }
        let edges = |block| successors(&flow, block).map(|next| BlockId::new(next.index())).collect();
        let loops = Structure::from_edges(&flow.blocks.indices().map(edges).collect(), BlockId::new(0));
        if !loops.reducible {
            return Err(Refusal::Irreducible);
        }
        Ok(Self { liveness: Liveness::new(&flow), flow, loops })
    }
}

/// Where compiled code can go from a block, handlers included.
pub fn successors(flow: &Flow, id: classfile::BlockId) -> impl Iterator<Item = classfile::BlockId> {
    let block = &flow.blocks[id];
    // javac's handlers for `synchronized` and `finally` cover their own first instructions, which is no real loop.
    let throws = !block.catches.is_empty() && flow.instructions(id).iter().any(can_throw);
    block.successors.iter().copied().chain(block.catches.iter().filter(move |_| throws).map(|catch| catch.block))
}

/// Whether the instruction can throw in compiled code, where `monitorexit` cannot.
fn can_throw(instruction: &Instruction) -> bool {
    use Op::*;
    matches!(
        instruction.op,
        ArrayLoad(_) | ArrayStore(_) | ArrayLength | GetField(..) | PutField(..) | Invoke(..) | Throw | CheckCast(_)
    ) || matches!(instruction.op, NewArray(_) | NewObjectArray(_) | NewMultiArray(..) | MonitorEnter)
        || matches!(instruction.op, Binary(_, BinOp::Div | BinOp::Rem))
}
