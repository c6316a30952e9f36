//! The calling context tree: each different stack of methods is kept once, as its innermost method and its caller.

use crate::classfile::Bci;
use crate::runtime::{MethodId, Runtime};
use rustc_hash::FxBuildHasher;

/// Past either limit, a call of a method that is on the stack already counts as that earlier call.
const DEEPEST: usize = 128;
const MANY_STACKS: usize = 30_000;
/// Past this many, a new stack loses its callers.
const MOST_STACKS: usize = 100_000;

/// Stands for no stack, and for no line.
pub const NONE: u32 = u32::MAX;

/// Gives each different key a number, counting from zero.
#[derive(Clone, Default)]
pub struct Numbering(indexmap::IndexSet<[u32; 3], FxBuildHasher>);

impl Numbering {
    #[inline(never)]
    pub fn number(&mut self, key: [u32; 3]) -> u32 {
        self.0.insert_full(key).0 as u32
    }

    pub fn find(&self, key: [u32; 3]) -> Option<u32> {
        self.0.get_index_of(&key).map(|number| number as u32)
    }

    pub fn key(&self, number: u32) -> [u32; 3] {
        self.0[number as usize]
    }

    pub fn len(&self) -> u32 {
        self.0.len() as u32
    }
}

/// A stack, with the innermost line of the program's own code on it. That line pays for the class library's work.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Context {
    pub stack: u32,
    pub line: u32,
}

impl Context {
    pub const EMPTY: Context = Context { stack: NONE, line: NONE };
}

#[derive(Clone, Default)]
pub struct Stacks {
    stacks: Numbering,
    lines: Numbering,
    /// Whether to fold recursion however few stacks there are.
    pub is_crowded: bool,
    /// Whether a limit has been met.
    pub is_folded: bool,
}

impl Stacks {
    /// The context within a method that is called from `outer`, and stands at `bci`.
    pub fn within(&mut self, runtime: &Runtime, outer: Context, method: MethodId, bci: Bci) -> Context {
        let line = if runtime.classes.holder(method).is_jdk() { None } else { runtime.classes.line_at(method, bci) };
        Context {
            stack: self.call(outer.stack, method),
            line: line.map_or(outer.line, |line| self.lines.number([method.raw(), line, 0])),
        }
    }

    fn call(&mut self, caller: u32, method: MethodId) -> u32 {
        if let Some(known) = self.stacks.find([caller, method.raw(), 0]) {
            return known;
        }
        let count = self.stacks.len() as usize;
        if self.is_crowded || count >= MANY_STACKS || self.outwards(caller).nth(DEEPEST - 1).is_some() {
            let earlier = self.outwards(caller).find(|&stack| self.stack(stack).1 == method);
            self.is_folded |= earlier.is_some() || count >= MOST_STACKS;
            if let Some(earlier) = earlier {
                return earlier;
            }
        }
        self.stacks.number([if count < MOST_STACKS { caller } else { NONE }, method.raw(), 0])
    }

    fn outwards(&self, stack: u32) -> impl Iterator<Item = u32> {
        let some = |stack| (stack != NONE).then_some(stack);
        std::iter::successors(some(stack), move |&stack| some(self.stack(stack).0))
    }

    /// A stack's caller, which has a lower number, and its innermost method.
    fn stack(&self, stack: u32) -> (u32, MethodId) {
        let [caller, method, _] = self.stacks.key(stack);
        (caller, MethodId::from_raw(method))
    }

    pub fn all(&self) -> impl Iterator<Item = (u32, MethodId)> {
        (0..self.stacks.len()).map(|stack| self.stack(stack))
    }

    pub fn lines(&self) -> impl Iterator<Item = (MethodId, u32)> {
        (0..self.lines.len())
            .map(|line| self.lines.key(line))
            .map(|[method, line, _]| (MethodId::from_raw(method), line))
    }
}
