//! Moves live values between a compiled frame and its record in the exchange.

use crate::classfile::Kind;
use crate::compiler::wasm::abi::{self, exchange::*};
use crate::engine::stepper::{Position, tidy};
use crate::engine::{CodeId, Engine, Installed, Machine};
use crate::frames::{Addr, CompiledBases, Words};
use crate::heap::Value;

/// The records of the frames that emitted code has left, from the oldest that is not yet on the virtual stack.
#[derive(Clone, Copy, Debug)]
pub struct Unwound {
    pub(super) top: u32,
}

impl Unwound {
    /// Fills in the youngest frame, which belongs to `code`. Gives its position and the code of the frame that it had
    /// called. If there is none and it stands at a call, the engine's `arguments` are that call's.
    pub fn restore_next(&mut self, machine: &mut Machine, code: CodeId) -> (Position, Option<CodeId>) {
        let bases = bases(machine.engine, code);
        let Engine { emitted, code: all, stack, arguments, .. } = &mut *machine.engine;
        let exchange = emitted.exchange();
        let at = Position(exchange.get(self.top - abi::POSITION_DEPTH));
        for (depth, address, kind) in live_words(&all[code], at, bases) {
            stack.set(address, tidy(kind, Value(exchange.get(self.top - depth))).0);
        }
        self.top -= emitted.codes[code.index()].charge;
        if exchange.address() + self.top != exchange.get::<u32>(YOUNGEST) {
            return (at, Some(CodeId::from_raw(exchange.get(self.top - abi::CODE_DEPTH))));
        }
        let Installed { compilation, program, .. } = &all[code];
        if program.is_call(at)
            && let Some(call) = program.node(compilation, at)
        {
            let kinds = compilation.graph.nodes[call].inputs.iter().map(|&input| compilation.graph.kind(input));
            arguments.clear();
            arguments
                .extend(kinds.zip(0..).map(|(kind, index)| tidy(kind, Value(exchange.get(ARGUMENTS + 8 * index)))));
        }
        (at, None)
    }
}

/// Gives a loop's function the values with which it starts.
pub(super) fn write_record(Machine { engine, .. }: &Machine, code: CodeId, header: Position, top: u32) {
    for (depth, address, _) in live_words(&engine.code[code], header, bases(engine, code)) {
        engine.emitted.exchange().set(top - depth, engine.stack.get(address));
    }
}

fn bases(engine: &Engine, code: CodeId) -> CompiledBases {
    engine.convention().compiled_bases(&engine.stack, &engine.code[code].layout)
}

/// Each value that is live at a safepoint: its depth in the record, its word and its kind.
fn live_words(installed: &Installed, at: Position, bases: CompiledBases) -> impl Iterator<Item = (u32, Addr, Kind)> {
    let compilation = &installed.compilation;
    let safepoint = installed.program.safepoint(at).expect("emitted code stops only at safepoints");
    compilation.graph.safepoints[safepoint].live.iter().enumerate().map(move |(index, &value)| {
        let location = compilation.locations[value].expect("a live value has a location");
        (abi::value_depth(index), bases.address(location), compilation.graph.kind(value))
    })
}
