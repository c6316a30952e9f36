//! The steps into which [`crate::compiler::lowering`] has expanded an operation.

use super::arithmetic::{comparison, operation};
use super::assembler::Scope;
use super::function::Emitter;
use crate::classfile::Kind;
use crate::compiler::ir::ValueId;
use crate::compiler::lowering::{Scratch, Step, Word, WordTest};
use wasm_encoder::BlockType;

impl Emitter<'_, '_> {
    /// Leaves the result of the node's fast path on wasm's stack. `slow_path` must do the same, or leave the function.
    pub fn expansion(&mut self, node: ValueId, slow_path: impl FnOnce(&mut Self)) {
        let (expansion, inputs) = (&self.unit.compilation.expansions[&node], &self.graph.nodes[node].inputs);
        if !expansion.has_slow_path() {
            self.steps(&expansion.steps, inputs, None);
            return self.word(expansion.result, inputs);
        }
        let done = self.open_with_int();
        let slow = self.open_block();
        self.steps(&expansion.steps, inputs, Some(slow));
        self.word(expansion.result, inputs);
        self.branch(done);
        self.close();
        slow_path(self);
        self.close();
    }

    fn steps(&mut self, steps: &[Step], inputs: &[ValueId], slow: Option<Scope>) {
        for step in steps {
            match *step {
                Step::Load(to, from) => {
                    self.word(from.base, inputs);
                    self.load_int(from.offset);
                    self.set_scratch(to);
                }
                Step::Store(to, value) => {
                    self.word(to.base, inputs);
                    self.word(value, inputs);
                    self.store_int(to.offset);
                }
                Step::Compute(to, op, x, y) => {
                    self.word(x, inputs);
                    self.word(y, inputs);
                    self.instruction(&operation(op, Kind::Int));
                    self.set_scratch(to);
                }
                Step::Compare(to, test) => {
                    self.word_test(test, inputs);
                    self.set_scratch(to);
                }
                Step::SlowPathIf(test) => {
                    self.word_test(test, inputs);
                    self.seldom_branch_if(slow.expect("the expansion has a slow path"));
                }
                Step::While(test, ref body) => {
                    let again = self.open_loop();
                    self.word_test(test, inputs);
                    self.open_if(BlockType::Empty);
                    self.steps(body, inputs, slow);
                    self.branch(again);
                    self.close();
                    self.close();
                }
            }
        }
    }

    fn word(&mut self, word: Word, inputs: &[ValueId]) {
        match word {
            Word::Input(index) => self.get(inputs[usize::from(index)]),
            Word::Scratch(scratch) => {
                let local = self.scratch(scratch.register() as u32);
                self.code().local_get(local);
            }
            Word::Int(int) => _ = self.code().i32_const(int as i32),
            Word::Class(record) => _ = self.code().i32_const(record.0 as i32),
        }
    }

    fn word_test(&mut self, WordTest(condition, x, y): WordTest, inputs: &[ValueId]) {
        self.word(x, inputs);
        self.word(y, inputs);
        self.instruction(&comparison(condition, Kind::Int));
    }

    fn set_scratch(&mut self, scratch: Scratch) {
        let local = self.scratch(scratch.register() as u32);
        self.code().local_set(local);
    }
}
