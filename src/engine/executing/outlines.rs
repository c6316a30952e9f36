//! What it takes to call each method without giving it a frame, which is worked out at the method's first call.

use super::native::{NativeId, NativeTable};
use crate::classfile::Kind;
use crate::engine::code::record;
use crate::frames::Convention;
use crate::heap::Value;
use crate::runtime::{MethodId, Runtime};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Outline {
    pub(super) native: Option<NativeId>,
    pub is_leaf: bool,
    pub result: Option<Kind>,
    pub arguments: u8,
    /// A bit for each of the first arguments that takes two slots, and for each that takes half a word.
    pub wide: u8,
    pub narrow: u8,
}

impl Outline {
    pub const MOST_ARGUMENTS: usize = u8::BITS as usize;

    /// Reads the arguments from an interpreted caller's operands, unless there are too many. `word` gives the one that
    /// is so many after the first.
    #[inline(always)]
    pub fn gather<'v>(
        self,
        convention: &(impl Convention + ?Sized),
        word: impl Fn(i32) -> u64,
        arguments: &'v mut [Value; Outline::MOST_ARGUMENTS],
    ) -> Option<&'v [Value]> {
        let (arguments, mut depth) = (arguments.get_mut(..self.arguments.into())?, 0);
        let (wide_value_at, narrow_shift) = (i32::from(convention.wide_value_at()), convention.narrow_shift());
        for (index, argument) in arguments.iter_mut().enumerate() {
            let is_wide = i32::from(self.wide >> index & 1);
            let (word, is_narrow) = (word(depth + is_wide * wide_value_at), self.narrow >> index & 1 != 0);
            *argument = Value(if is_narrow { word >> narrow_shift & u64::from(u32::MAX) } else { word });
            depth += 1 + is_wide;
        }
        Some(arguments)
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Outlines(Vec<Option<Outline>>);

impl Outlines {
    #[inline]
    pub(super) fn of(&mut self, method: MethodId, runtime: &mut Runtime, natives: &NativeTable) -> Outline {
        self.0.get(method.index()).copied().flatten().unwrap_or_else(|| self.add(method, runtime, natives))
    }

    #[cold]
    fn add(&mut self, method: MethodId, runtime: &mut Runtime, natives: &NativeTable) -> Outline {
        let (info, native) = (runtime.classes.method_info(method), natives.of(runtime, method));
        let leaf = native.filter(|&id| natives.get(id).is_leaf);
        let bits = |test: fn(Kind) -> bool| {
            (0..u8::BITS).zip(info.argument_kinds()).map(|(index, kind)| u8::from(test(kind)) << index).sum()
        };
        let outline = Outline {
            native,
            is_leaf: leaf.is_some(),
            result: info.signature.result_kind(),
            arguments: info.argument_kinds().count() as u8,
            wide: bits(Kind::is_wide),
            narrow: bits(|kind| matches!(kind, Kind::Int | Kind::Float)),
        };
        if let Some(id) = leaf {
            runtime.heap.set(runtime.classes.method(method).record.at(record::LEAF), u32::from(id) + 1);
        }
        self.0.resize(self.0.len().max(method.index() + 1), None);
        *self.0[method.index()].insert(outline)
    }
}
