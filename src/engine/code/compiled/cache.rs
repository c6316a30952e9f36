//! The code cache: every compilation that may still run, what it assumes, and the objects that it uses as constants.
//!
//! Discarded code is never entered again, but the frames that are running it still need it, if only to be deoptimised.
//! So it is freed by a collection that finds it on no stack, and its constants may then die like any other object.

use super::assumptions::{Assumptions, Breach};
use super::constants::Constants;
use super::installed::{BYTES_PER_POSITION, CodeId, FIRST_ADDRESS, Installed};
use super::program::Position;
use super::translate::translate;
use crate::compiler::Compilation;
use crate::frames::{Convention, Pc};
use crate::heap::{Heap, HeapFull};
use crate::runtime::Runtime;
use index_vec::IndexVec;
use rustc_hash::FxHashSet;
use std::ops::Index;
use std::sync::Arc;

/// After so many discards, even a minor collection looks through every stack for code.
const DISCARDS_BETWEEN_SWEEPS: usize = 64;
/// Each compilation has pages of addresses to itself, so one look-up finds the code for an address.
const PAGE_BYTES: u32 = 256;

#[derive(Clone, Default)]
pub struct CodeCache {
    /// `None` once it has been freed. A number is never used again.
    installed: IndexVec<CodeId, Option<Installed>>,
    pages: Vec<CodeId>,
    discarded: Vec<CodeId>,
    /// How many of those the last sweep had to leave.
    spared: usize,
    constants: Constants,
    assumptions: Assumptions,
}

impl CodeCache {
    pub fn get(&self, code: CodeId) -> Option<&Installed> {
        self.installed[code].as_ref()
    }

    /// The code and the position that an address stands for.
    #[inline]
    pub fn at(&self, Pc(address): Pc) -> (CodeId, Position) {
        let code = self.pages[((address - FIRST_ADDRESS) / PAGE_BYTES) as usize];
        (code, Position((address - self[code].start) / BYTES_PER_POSITION))
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Installed> {
        self.since(0)
    }

    pub fn ever_installed(&self) -> usize {
        self.installed.len()
    }

    /// The code that has been installed since there had been so many, and is still here.
    pub fn since(&self, count: usize) -> impl DoubleEndedIterator<Item = &Installed> {
        self.installed.raw[count..].iter().flatten()
    }

    /// Pins a compilation's constant objects, gives it addresses, and starts to watch its assumptions.
    pub fn install(
        &mut self,
        mut compilation: Compilation,
        convention: &dyn Convention,
        runtime: &mut Runtime,
    ) -> Result<CodeId, HeapFull> {
        compilation.pin_objects(|object| self.constants.pin(object, &mut runtime.heap))?;
        let (code, program) = (self.installed.next_idx(), translate(&compilation, runtime));
        let start = FIRST_ADDRESS + PAGE_BYTES * self.pages.len() as u32;
        let pages = (BYTES_PER_POSITION * (program.len() + 1)).div_ceil(PAGE_BYTES);
        self.pages.extend(std::iter::repeat_n(code, pages as usize));
        self.assumptions.add(code, &compilation.assumptions);
        self.installed.push(Some(Installed {
            layout: convention.compiled_layout(compilation.id, compilation.spill_slots, program.most_arguments()),
            compilation: Arc::new(compilation),
            program: Arc::new(program),
            start,
            is_valid: true,
            why_broken: None,
            visits: Vec::new(),
        }));
        Ok(code)
    }

    /// Whether nothing that could break an assumption has happened since [`Self::take_broken_assumptions`].
    #[inline]
    pub fn assumptions_are_checked(&self, runtime: &Runtime) -> bool {
        self.assumptions.are_checked(runtime)
    }

    pub fn take_broken_assumptions(&mut self, runtime: &Runtime) -> Vec<(CodeId, Breach)> {
        self.assumptions.take_broken(runtime)
    }

    /// Notes that the frames of some code may not go on. Returns false if that is known, or the code has been freed.
    pub fn set_broken(&mut self, code: CodeId, why: &str) -> bool {
        let Some(installed) = self.installed[code].as_mut().filter(|it| it.why_broken.is_none()) else { return false };
        installed.why_broken = Some(why.into());
        true
    }

    /// Keeps code from being entered again. Returns false if that had been done before.
    pub fn discard(&mut self, code: CodeId) -> bool {
        let was_valid = std::mem::take(&mut self.get_mut(code).is_valid);
        if was_valid {
            self.discarded.push(code);
        }
        was_valid
    }

    /// Counts a visit to a safepoint, for `-XX:+DeoptimizeAtEachSafepoint`, and returns how many there have been.
    pub fn count_visit(&mut self, code: CodeId, at: Position) -> u8 {
        let Installed { program, visits, .. } = self.get_mut(code);
        visits.resize(program.len() as usize, 0);
        let visits = &mut visits[at.0 as usize];
        *visits = visits.saturating_add(1);
        *visits
    }

    pub fn wants_sweep(&self, major: bool) -> bool {
        self.discarded.len() >= if major { 1 } else { self.spared + DISCARDS_BETWEEN_SWEEPS }
    }

    /// Frees the discarded code that has no frames, and returns it. A collection must follow at once.
    pub fn sweep(&mut self, with_frames: &FxHashSet<CodeId>, heap: &mut Heap) -> Vec<CodeId> {
        let freed: Vec<_> = self.discarded.extract_if(.., |code| !with_frames.contains(code)).collect();
        self.spared = self.discarded.len();
        for installed in freed.iter().filter_map(|&code| self.installed[code].take()) {
            for &cell in &installed.compilation.cells {
                self.constants.release(cell, heap);
            }
        }
        freed
    }

    fn get_mut(&mut self, code: CodeId) -> &mut Installed {
        self.installed[code].as_mut().expect("code is kept while it is valid or has a frame")
    }
}

impl Index<CodeId> for CodeCache {
    type Output = Installed;

    #[inline]
    fn index(&self, code: CodeId) -> &Installed {
        self.get(code).expect("code is kept while it is valid or has a frame")
    }
}
