//! What a program counter means.
//!
//! A return address is all that a stack walk has to go on, so each kind of code has its own range of them:
//!
//! ```text
//! 0             the oldest frame has no caller
//! below 2^27    an instruction of the interpreter, in the heap's fixed area, where nothing moves
//! 2^28 - 16     an entry frame
//! from 2^28     a position in compiled code; with bit 31 set, in a frame that is marked for deoptimisation
//! ```

use super::Code;
use super::compiled::{CodeId, FIRST_ADDRESS, Installed, Position};
use super::interpreted::{Decoded, Instruction};
use crate::classfile::Bci;
use crate::events::{Activation, Site};
use crate::frames::{FrameKind, Pc};
use crate::heap::layout::FIXED_END;
use crate::runtime::{MethodId, Runtime};
use smallvec::{SmallVec, smallvec};
use std::sync::Arc;

pub const ENTRY_PC: Pc = Pc(FIRST_ADDRESS - 16);
/// HotSpot replaces the return address with that of a handler, and keeps the original in the frame. One bit does both.
const MARKED: u32 = 1 << 31;

#[inline(always)]
pub fn is_interpreted(pc: Pc) -> bool {
    pc.0 < FIXED_END
}

pub fn marked(pc: Pc) -> Pc {
    Pc(pc.0 | MARKED)
}

/// Where in which code a frame is.
#[derive(Clone, Copy)]
pub enum ProgramPoint<'c> {
    /// A frame that is `calling` has handed its arguments over.
    Interpreted {
        decoded: &'c Arc<Decoded>,
        pc: Pc,
        calling: bool,
    },
    Compiled {
        code: CodeId,
        installed: &'c Installed,
        at: Position,
        marked: bool,
    },
    /// The frame from which the VM itself has called Java.
    Entry,
}

/// One activation of a method, whether or not it has a frame to itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct JavaFrame {
    pub method: MethodId,
    pub bci: Bci,
    pub compiled: bool,
}

impl JavaFrame {
    pub fn describe(self, runtime: &Runtime) -> Activation {
        let Site { method, descriptor, loader_id, bci, line } = runtime.classes.site(self.method, self.bci);
        let source_file =
            runtime.classes.file(runtime.classes.method(self.method).class).source_file().map(str::to_owned);
        Activation {
            method,
            descriptor,
            loader_id,
            bci,
            line,
            source_file,
            jdk: runtime.classes.holder(self.method).is_jdk(),
            opcode: runtime.classes.opcode_at(self.method, self.bci),
        }
    }
}

impl<'c> ProgramPoint<'c> {
    pub fn kind(self) -> FrameKind<'c> {
        match self {
            Self::Interpreted { decoded, .. } => FrameKind::Interpreted(&decoded.layout),
            Self::Compiled { installed, .. } => FrameKind::Compiled(&installed.layout),
            Self::Entry => FrameKind::Entry,
        }
    }

    /// The innermost first.
    pub fn activations(self) -> SmallVec<[JavaFrame; 4]> {
        match self {
            Self::Interpreted { decoded, pc, .. } => {
                smallvec![JavaFrame { method: decoded.method, bci: decoded.point(pc).bci(), compiled: false }]
            }
            Self::Compiled { installed, at, .. } => {
                let (graph, inlined) =
                    (&installed.compilation.graph, |method, bci| JavaFrame { method, bci, compiled: true });
                match installed.safepoint(at) {
                    Some(id) => graph.frames(graph.safepoints[id].state).map(|it| inlined(it.method, it.bci)).collect(),
                    None => installed.chain_at(at).map(|origin| inlined(origin.method, origin.bci)).collect(),
                }
            }
            Self::Entry => SmallVec::new(),
        }
    }
}

impl Code {
    /// The point that `pc` stands for; or, if it is the return address of a call, the point of that call.
    #[inline(always)]
    pub fn point(&self, pc: Pc, is_return_address: bool) -> Option<ProgramPoint<'_>> {
        Some(match pc {
            Pc::NONE => return None,
            ENTRY_PC => ProgramPoint::Entry,
            _ if is_interpreted(pc) => {
                let pc = if is_return_address { Instruction::before(pc) } else { pc };
                ProgramPoint::Interpreted { decoded: self.interpreted.at(pc), pc, calling: is_return_address }
            }
            _ => {
                let (code, at) = self.compiled.at(Pc(pc.0 & !MARKED));
                ProgramPoint::Compiled { code, installed: &self.compiled[code], at, marked: pc.0 & MARKED != 0 }
            }
        })
    }
}
