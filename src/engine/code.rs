//! Installed code, and what a program counter means.
//!
//! A return address is all that a stack walk has to go on, so each kind of code has its own range of them:
//!
//! ```text
//! 0             the oldest frame has no caller
//! below 2^27    an instruction of the interpreter, in the heap's fixed area
//! 2^28 - 16     an entry frame
//! from 2^28     a position in compiled code; with bit 31 set, in a frame that is marked for deoptimisation
//! ```

use super::Engine;
use super::interpreter::{Decoded, Instruction, Point};
use super::stepper::{Position, Program};
use crate::compiler::Compilation;
use crate::compiler::ir::SafepointId;
use crate::frames::{CompiledLayout, FrameKind, Pc};
use crate::heap::layout::FIXED_END;
use std::sync::Arc;

index_vec::define_index_type! {
    /// Names an [`Installed`].
    pub struct CodeId = u32;
}

pub(super) const ENTRY_PC: Pc = Pc(FIRST_COMPILED - 16);
const FIRST_COMPILED: u32 = 1 << 28;
/// HotSpot replaces the return address with that of a handler, and keeps the original in the frame. One bit does both.
const MARKED: u32 = 1 << 31;
const BYTES_PER_POSITION: u32 = 4;
/// Each compilation has pages of addresses to itself, so one look-up finds the code for an address.
const PAGE_BYTES: u32 = 256;

#[inline(always)]
pub(super) fn is_interpreted(pc: Pc) -> bool {
    pc.0 < FIXED_END
}

pub(super) fn marked(pc: Pc) -> Pc {
    Pc(pc.0 | MARKED)
}

/// One compilation, ready to run.
#[derive(Clone)]
pub struct Installed {
    pub compilation: Arc<Compilation>,
    pub program: Arc<Program>,
    pub layout: CompiledLayout,
    /// Whether it may still be entered. Frames that are already running it go on unless they are marked.
    pub valid: bool,
    /// Why its frames are marked, if an assumption has been broken.
    pub(super) broken: Option<String>,
    /// How often each safepoint has been reached, when they are deoptimised in turn.
    pub(super) visits: Vec<u8>,
    start: u32,
}

impl Installed {
    #[inline]
    pub fn pc(&self, at: Position) -> Pc {
        Pc(self.start + BYTES_PER_POSITION * at.0)
    }

    pub(super) fn safepoint(&self, at: Position) -> Option<SafepointId> {
        self.program.safepoint(at)
    }
}

/// Where in which code a frame is.
#[derive(Clone, Copy)]
pub(super) enum Place<'e> {
    /// A frame that is `calling` has handed its arguments over.
    Interpreted {
        decoded: &'e Arc<Decoded>,
        pc: Pc,
        calling: bool,
    },
    Compiled {
        code: CodeId,
        installed: &'e Installed,
        at: Position,
        marked: bool,
    },
    Entry,
}

impl<'e> Place<'e> {
    pub fn kind(self) -> FrameKind<'e> {
        match self {
            Place::Interpreted { decoded, .. } => FrameKind::Interpreted(&decoded.layout),
            Place::Compiled { installed, .. } => FrameKind::Compiled(&installed.layout),
            Place::Entry => FrameKind::Entry,
        }
    }
}

impl Engine {
    pub(super) fn install(&mut self, compilation: Compilation, program: Program) -> CodeId {
        let start = FIRST_COMPILED + PAGE_BYTES * self.code_pages.len() as u32;
        let pages = (BYTES_PER_POSITION * (program.len() + 1)).div_ceil(PAGE_BYTES);
        let layout =
            self.convention().compiled_layout(compilation.id, compilation.spill_slots, program.most_arguments());
        let (compilation, program) = (Arc::new(compilation), Arc::new(program));
        let installed =
            Installed { compilation, program, layout, valid: true, broken: None, visits: Vec::new(), start };
        let code = self.code.add(installed);
        self.code_pages.extend(std::iter::repeat_n(code, pages as usize));
        code
    }

    /// The place that `pc` stands for; or, if it is the return address of a call, the place of that call.
    #[inline]
    pub(super) fn place(&self, pc: Pc, is_return_address: bool) -> Option<Place<'_>> {
        Some(match pc {
            Pc::NONE => return None,
            ENTRY_PC => Place::Entry,
            _ if is_interpreted(pc) => {
                let pc = if is_return_address { Instruction::before(pc) } else { pc };
                Place::Interpreted { decoded: self.decodings.at(pc), pc, calling: is_return_address }
            }
            _ => {
                let address = pc.0 & !MARKED;
                let code = self.code_pages[((address - FIRST_COMPILED) / PAGE_BYTES) as usize];
                let installed = &self.code[code];
                let at = Position((address - installed.start) / BYTES_PER_POSITION);
                Place::Compiled { code, installed, at, marked: pc.0 & MARKED != 0 }
            }
        })
    }

    /// Where the running thread's youngest frame is.
    #[inline]
    pub(super) fn here(&self) -> Option<Place<'_>> {
        self.place(self.stack.pc(), false)
    }

    /// The youngest frame's decoding and point, when it is known to be interpreted.
    #[inline]
    pub(super) fn interpreting(&self) -> (&Arc<Decoded>, Point) {
        let decoded = self.decodings.at(self.stack.pc());
        (decoded, decoded.point(self.stack.pc()))
    }

    /// Moves the youngest frame, which is interpreted, to `pc`, and makes its words tell the whole truth.
    pub(super) fn park_at(&mut self, pc: Pc) {
        let (convention, decoded) = (self.convention(), self.decodings.at(pc));
        let bases = convention.interpreted_bases(&self.stack);
        decoded.write_outstanding(&mut self.stack, bases, pc);
        convention.park(&mut self.stack, pc, bases.address(decoded.layout.operand_word(decoded.point(pc).depth)));
    }
}
