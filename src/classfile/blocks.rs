//! Cuts a method's code into spans: runs of instructions with one way in, one way out and one set of handlers.

use std::ops::Range;

use super::{Bci, Code, CodeError, ConstantPool, Handler, Instruction, Op, decode};

#[derive(Clone, Debug)]
pub(super) struct Spans {
    pub instructions: Vec<Instruction>,
    pub handlers: Vec<Handler>,
    pub has_subroutines: bool,
    pub max_locals: u16,
    /// Where each span starts: its bci and the index of its first instruction. The end of the code comes last.
    starts: Vec<(Bci, u32)>,
}

impl Spans {
    pub fn new(code: &Code, pool: &ConstantPool) -> Result<Spans, CodeError> {
        let instructions = decode(code, pool)?;
        let has_subroutines = instructions.iter().any(|each| matches!(each.op, Op::Jsr(_) | Op::Ret(_)));
        let end = code.bytes.len() as Bci;
        let mut starts = vec![0, end];
        for instruction in &instructions {
            // A store can move a return address, and with it the copy of a handler that an exception must reach.
            if instruction.op.ends_block() || has_subroutines && matches!(instruction.op, Op::Store(..)) {
                starts.push(instruction.next);
                starts.extend(instruction.op.targets());
            }
        }
        starts.extend(code.handlers.iter().flat_map(|handler| [handler.start, handler.end, handler.target]));
        starts.sort_unstable();
        starts.dedup();
        let locate = |bci| match instructions.binary_search_by_key(&bci, |each| each.bci) {
            Ok(index) => Ok((bci, index as u32)),
            Err(index) if bci == end => Ok((bci, index as u32)),
            Err(_) => Err(CodeError { bci, cause: "Illegal target of jump or branch" }),
        };
        let starts = starts.into_iter().map(locate).collect::<Result<_, _>>()?;
        let handlers = code.handlers.clone();
        Ok(Spans { instructions, handlers, has_subroutines, max_locals: code.max_locals, starts })
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    /// The span that contains `bci`; [`Self::count`] for the end of the code.
    pub fn containing(&self, bci: Bci) -> usize {
        self.starts.partition_point(|&(start, _)| start <= bci) - 1
    }

    pub fn bcis(&self, span: usize) -> Range<Bci> {
        self.starts[span].0..self.starts[span + 1].0
    }

    pub fn instructions(&self, span: usize) -> &[Instruction] {
        &self.instructions[self.starts[span].1 as usize..self.starts[span + 1].1 as usize]
    }

    pub fn last(&self, span: usize) -> &Instruction {
        &self.instructions[self.starts[span + 1].1 as usize - 1]
    }

    pub fn handlers(&self, span: usize) -> impl Iterator<Item = &Handler> {
        self.handlers.iter().filter(move |handler| handler.covers(self.starts[span].0))
    }

    /// Where control goes next, unless it is by `ret` or by an exception.
    pub fn exits(&self, span: usize) -> impl Iterator<Item = Bci> {
        let last = self.last(span);
        last.op.targets().chain(last.op.falls_through().then_some(last.next))
    }
}
