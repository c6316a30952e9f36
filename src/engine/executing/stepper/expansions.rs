//! Running the steps into which [`crate::compiler::lowering`] has expanded an operation.

use crate::classfile::Kind;
use crate::compiler::lowering::{Address, Expansion, Scratch, Step, Word, WordTest};
use crate::engine::code::compiled::arithmetic::{Test, binary};
use crate::heap::{Heap, Value};

/// The result of an operation's fast path, given its first two inputs, or `None` if it takes the slow one.
pub(super) fn fast_path(expansion: &Expansion, inputs: [Value; 2], heap: &mut Heap) -> Option<u32> {
    let mut registers = Registers { inputs: inputs.map(|input| input.0 as u32), scratch: [0; Scratch::REGISTERS] };
    registers.run(&expansion.steps, heap)?;
    Some(registers.get(expansion.result))
}

struct Registers {
    inputs: [u32; 2],
    scratch: [u32; Scratch::REGISTERS],
}

impl Registers {
    fn run(&mut self, steps: &[Step], heap: &mut Heap) -> Option<()> {
        for step in steps {
            match *step {
                Step::Load(to, from) => self.scratch[to.register()] = heap.get(self.address(from)),
                Step::Store(to, value) => heap.set(self.address(to), self.get(value)),
                Step::Compute(to, op, x, y) => {
                    self.scratch[to.register()] = binary(op, Kind::Int, self.value(x), self.value(y)).0 as u32;
                }
                Step::Compare(to, test) => self.scratch[to.register()] = self.holds(test).into(),
                Step::SlowPathIf(test) if self.holds(test) => return None,
                Step::SlowPathIf(_) => {}
                Step::While(test, ref body) => {
                    while self.holds(test) {
                        self.run(body, heap)?;
                    }
                }
            }
        }
        Some(())
    }

    #[inline(always)]
    fn get(&self, word: Word) -> u32 {
        match word {
            Word::Input(index) => self.inputs[usize::from(index)],
            Word::Scratch(scratch) => self.scratch[scratch.register()],
            Word::Int(int) => int,
            Word::Class(record) => record.0,
        }
    }

    #[inline(always)]
    fn value(&self, word: Word) -> Value {
        Value(self.get(word).into())
    }

    #[inline(always)]
    fn address(&self, address: Address) -> u32 {
        self.get(address.base) + address.offset
    }

    #[inline(always)]
    fn holds(&self, WordTest(condition, x, y): WordTest) -> bool {
        Test::new(condition, Kind::Int).holds(self.value(x), self.value(y))
    }
}
