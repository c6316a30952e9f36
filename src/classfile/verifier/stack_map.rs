//! The `StackMapTable` attribute: the compiler's claim about the types at each branch target. Every entry is written
//! as a difference from the one before.

use std::collections::BTreeMap;

use super::frame::Frame;
use super::types::Type;
use super::{BAD_STACK_MAP, Hierarchy, Verified, Verifier};
use crate::classfile::reader::Reader;
use crate::classfile::{Bci, Instruction, Op};

pub(super) type StackMap = BTreeMap<Bci, Frame>;

pub(super) fn instruction_at(instructions: &[Instruction], bci: Bci) -> Option<&Instruction> {
    instructions.binary_search_by_key(&bci, |each| each.bci).ok().map(|index| &instructions[index])
}

impl<H: Hierarchy> Verifier<'_, H> {
    pub(super) fn stack_map(&mut self, instructions: &[Instruction]) -> Verified<StackMap, H> {
        let mut frames = StackMap::new();
        let table = self.code.attributes.find(&self.class.pool, "StackMapTable").unwrap_or_default();
        // HotSpot reads no further than a count of none.
        if matches!(table, [] | [0, 0, ..]) {
            return Ok(frames);
        }
        let reader = &mut Reader::new(table);
        let malformed = |verifier: &Self| verifier.rejection(BAD_STACK_MAP, "The table is malformed.");
        let mut locals = self.argument_types();
        let mut earliest = 0;
        for _ in 0..reader.u16().map_err(|_| malformed(self))? {
            let (distance, stack) = self.entry(reader, &mut locals).ok_or_else(|| malformed(self))?;
            let bci = earliest + Bci::from(distance);
            let is_made_by_new = |value: &Type| match *value {
                Type::Uninitialized(bci) => {
                    instruction_at(instructions, bci).is_some_and(|at| matches!(at.op, Op::New(_)))
                }
                _ => true,
            };
            let fits = |types: &[Type], most| types.iter().flat_map(|it| it.slots()).count() <= usize::from(most);
            let is_sound = locals.iter().chain(&stack).all(is_made_by_new);
            if !(is_sound && fits(&locals, self.code.max_locals) && fits(&stack, self.code.max_stack)) {
                return Err(malformed(self));
            }
            self.require(instruction_at(instructions, bci).is_some(), "StackMapTable error: bad offset")?;
            frames.insert(bci, self.frame_of(&locals, &stack)?);
            earliest = bci + 1;
        }
        if reader.rest().is_empty() { Ok(frames) } else { Err(malformed(self)) }
    }

    /// Updates the locals, and returns the distance from the previous entry and the operands.
    fn entry(&mut self, reader: &mut Reader, locals: &mut Vec<Type>) -> Option<(u16, Vec<Type>)> {
        let tag = reader.u8().ok()?;
        let distance = match tag {
            ..128 => u16::from(tag % 64),
            128..247 => return None,
            _ => reader.u16().ok()?,
        };
        let mut operands = 0;
        match tag {
            64..128 | 247 => operands = 1,
            248..=250 => locals.truncate(locals.len().checked_sub(usize::from(251 - tag))?),
            252..=254 => locals.extend(self.types(reader, u16::from(tag - 251))?),
            255 => {
                let count = reader.u16().ok()?;
                *locals = self.types(reader, count)?;
                operands = reader.u16().ok()?;
            }
            _ => {}
        }
        Some((distance, self.types(reader, operands)?))
    }

    fn types(&mut self, reader: &mut Reader, count: u16) -> Option<Vec<Type>> {
        use Type::*;
        let pool = &self.class.pool;
        let read = |_| match reader.u8().ok()? {
            7 => Some(self.object(self.class_at(reader.u16().ok().filter(|&index| pool.is_class(index))?))),
            8 => Some(Uninitialized(reader.u16().ok()?.into())),
            tag => [Top, Int, Float, Double, Long, Null, UninitializedThis].get(usize::from(tag)).copied(),
        };
        (0..count).map(read).collect()
    }
}
