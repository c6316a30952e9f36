//! Writing one wasm function: its operands, its nested scopes, and the ways to reach the heap and the engine.

use super::Surroundings;
use super::abi::{self, Helper, Signature, exchange};
use super::module::Contents;
use crate::classfile::Kind;
use crate::compiler::ir::{Access, Constant};
use crate::runtime::{HandleIntrinsic, MethodId};
use wasm_encoder::{BlockType, BranchHint, Function, Ieee32, Ieee64, Instruction, InstructionSink, MemArg, ValType};

/// The first two parameters.
pub const TOP: u32 = 0;
pub const FUEL: u32 = 1;

/// A value that can be pushed on wasm's stack as often as it is needed.
#[derive(Clone, Copy)]
pub enum Operand {
    Local(Kind, u32),
    Constant(Constant),
    /// At this address of the heap.
    Fixed(Kind, u32),
    /// At this offset in the exchange.
    Exchanged(Kind, u32),
    /// At this offset in the frame's record.
    Recorded(Kind, u32),
}

impl Operand {
    pub const TOP: Operand = Operand::Local(Kind::Int, TOP);
    pub const FUEL: Operand = Operand::Local(Kind::Int, FUEL);

    pub fn int(bits: u32) -> Operand {
        Operand::Constant(Constant::Int(bits as i32))
    }

    pub fn kind(self) -> Kind {
        match self {
            Self::Constant(constant) => constant.kind(),
            Self::Local(kind, _) | Self::Fixed(kind, _) | Self::Exchanged(kind, _) | Self::Recorded(kind, _) => kind,
        }
    }
}

/// A `block`, `loop` or `if` that is open, as the number of those around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scope(u32);

pub fn value_type(kind: Kind) -> ValType {
    match kind {
        Kind::Int | Kind::Reference => ValType::I32,
        Kind::Long => ValType::I64,
        Kind::Float => ValType::F32,
        Kind::Double => ValType::F64,
    }
}

/// How a whole value of this kind is loaded and stored.
pub fn whole(kind: Kind) -> Access {
    match kind {
        Kind::Int | Kind::Reference => Access::Int,
        Kind::Long => Access::Long,
        Kind::Float => Access::Float,
        Kind::Double => Access::Double,
    }
}

pub(super) fn at(offset: u32) -> MemArg {
    MemArg { offset: offset.into(), align: 0, memory_index: 0 }
}

pub struct Assembler<'a> {
    pub around: Surroundings<'a>,
    pub(super) module: &'a mut Contents,
    pub(super) function: Function,
    pub(super) hints: Vec<BranchHint>,
    open_scopes: u32,
}

impl<'a> Assembler<'a> {
    pub(super) fn new(around: Surroundings<'a>, module: &'a mut Contents, locals: Vec<ValType>) -> Assembler<'a> {
        let function = Function::new_with_locals_types(locals);
        Assembler { around, module, function, hints: Vec::new(), open_scopes: 0 }
    }
}

/// Values and memory.
impl Assembler<'_> {
    pub fn code(&mut self) -> InstructionSink<'_> {
        self.function.instructions()
    }

    pub(super) fn instruction(&mut self, instruction: &Instruction) {
        if !matches!(instruction, Instruction::Nop) {
            self.function.instruction(instruction);
        }
    }

    pub fn push(&mut self, operand: Operand) {
        match operand {
            Operand::Local(_, local) => _ = self.code().local_get(local),
            Operand::Constant(Constant::Int(int)) => _ = self.code().i32_const(int),
            Operand::Constant(Constant::Long(long)) => _ = self.code().i64_const(long),
            Operand::Constant(Constant::Float(bits)) => _ = self.code().f32_const(Ieee32::new(bits)),
            Operand::Constant(Constant::Double(bits)) => _ = self.code().f64_const(Ieee64::new(bits)),
            Operand::Constant(Constant::Null) => _ = self.code().i32_const(0),
            Operand::Constant(Constant::Object(_)) => unreachable!("an object is loaded from its cell"),
            Operand::Fixed(kind, _) | Operand::Exchanged(kind, _) | Operand::Recorded(kind, _) => {
                let offset = self.push_base(operand);
                self.load(whole(kind), offset);
            }
        }
    }

    /// Writes to a place in memory what `value` leaves on wasm's stack.
    pub fn assign_with(&mut self, place: Operand, value: impl FnOnce(&mut Self)) {
        let offset = self.push_base(place);
        value(self);
        self.store(whole(place.kind()), offset);
    }

    pub fn assign(&mut self, place: Operand, value: Operand) {
        self.assign_with(place, |code| code.push(value));
    }

    pub fn exchange(&mut self, offset: u32, value: Operand) {
        self.assign(Operand::Exchanged(value.kind(), offset), value);
    }

    /// Pushes the address of a place in memory, but for the offset that it returns.
    fn push_base(&mut self, place: Operand) -> u32 {
        let (base, offset) = match place {
            Operand::Fixed(_, address) => (Operand::int(0), self.around.heap + address),
            Operand::Exchanged(_, offset) => (Operand::int(0), self.around.exchange + offset),
            Operand::Recorded(_, offset) => (Operand::TOP, offset),
            Operand::Local(..) | Operand::Constant(_) => unreachable!("it is not in memory"),
        };
        self.push(base);
        offset
    }

    /// Loads from an offset from the heap address on wasm's stack.
    pub fn load_heap(&mut self, access: Access, offset: u32) {
        self.load(access, self.around.heap + offset);
    }

    pub fn store_heap(&mut self, access: Access, offset: u32) {
        self.store(access, self.around.heap + offset);
    }

    pub fn load_int(&mut self, offset: u32) {
        self.load_heap(Access::Int, offset);
    }

    pub fn store_int(&mut self, offset: u32) {
        self.store_heap(Access::Int, offset);
    }

    pub(super) fn load(&mut self, access: Access, offset: u32) {
        let mut code = self.code();
        match access {
            Access::Byte => code.i32_load8_s(at(offset)),
            Access::Char => code.i32_load16_u(at(offset)),
            Access::Short => code.i32_load16_s(at(offset)),
            Access::Int | Access::Reference => code.i32_load(at(offset)),
            Access::Long => code.i64_load(at(offset)),
            Access::Float => code.f32_load(at(offset)),
            Access::Double => code.f64_load(at(offset)),
        };
    }

    pub fn store(&mut self, access: Access, offset: u32) {
        let mut code = self.code();
        match access {
            Access::Byte => code.i32_store8(at(offset)),
            Access::Char | Access::Short => code.i32_store16(at(offset)),
            Access::Int | Access::Reference => code.i32_store(at(offset)),
            Access::Long => code.i64_store(at(offset)),
            Access::Float => code.f32_store(at(offset)),
            Access::Double => code.f64_store(at(offset)),
        };
    }

    pub fn spend(&mut self, steps: u32) {
        if steps != 0 {
            self.code().local_get(FUEL).i32_const(steps as i32).i32_sub().local_set(FUEL);
        }
    }
}

/// Calls.
impl Assembler<'_> {
    pub fn call_helper(&mut self, helper: Helper, arguments: &[Operand]) {
        self.call_helper_with(helper, |code| arguments.iter().for_each(|&argument| code.push(argument)));
    }

    pub fn call_helper_with(&mut self, helper: Helper, arguments: impl FnOnce(&mut Self)) {
        let (exchange, slot) = (self.around.exchange, self.around.helpers[helper as usize]);
        let type_index = self.module.types.helper(helper);
        self.code().i32_const(exchange as i32);
        arguments(self);
        self.code().i32_const(slot as i32).call_indirect(0, type_index);
    }

    /// Pushes the record of the method that a linker of method handles reaches, or 0.
    pub fn link(&mut self, linker: HandleIntrinsic, arguments: &[Operand]) {
        let number = abi::LINKERS.iter().position(|&each| each == linker).unwrap_or(0);
        let [first, last] = [arguments[0], arguments[arguments.len() - 1]]
            .map(|argument| if argument.kind() == Kind::Reference { argument } else { Operand::int(0) });
        self.call_helper(Helper::Link, &[Operand::int(number as u32), first, last]);
    }

    pub fn pass_arguments(&mut self, arguments: &[Operand]) {
        for (offset, &argument) in (exchange::ARGUMENTS..).step_by(8).zip(arguments) {
            self.exchange(offset, argument);
        }
    }

    /// Runs a leaf on the first `passed` arguments, or else stops. All are stored, for the stepper to make the call afresh.
    pub(super) fn call_leaf(&mut self, method: Operand, arguments: &[Operand], passed: usize) {
        self.pass_arguments(arguments);
        self.call_helper(Helper::Leaf, &[method, Operand::int(passed as u32), Operand::FUEL, Operand::TOP]);
        self.code().local_set(FUEL);
    }

    /// Calls the module's own function for a leaf, if there can be one. Any result is then left on wasm's stack.
    pub fn call_shortcut(&mut self, method: MethodId, arguments: &[Operand]) -> bool {
        let index = (self.around.is_leaf)(method).then(|| self.module.shortcut(method, self.around.runtime)).flatten();
        index.map(|index| self.call_directly(index, arguments)).is_some()
    }

    pub(super) fn call_directly(&mut self, index: u32, arguments: &[Operand]) {
        self.push_arguments(arguments);
        self.code().call(index).local_set(FUEL);
    }

    /// Leaves by `otherwise` if the host's stack or the virtual one may have no room for another frame.
    pub fn require_room(&mut self, otherwise: Scope) {
        self.push(Operand::TOP);
        self.push(Operand::Exchanged(Kind::Int, exchange::FLOOR));
        self.code().i32_le_u();
        self.seldom_branch_if(otherwise);
    }

    /// Puts the table slot of a method's function in the local `slot`, or leaves by `otherwise` if it has none.
    pub fn require_function(&mut self, method: Operand, slot: u32, otherwise: Scope) {
        self.push(method);
        self.load_int(abi::TABLE_SLOT);
        self.code().local_tee(slot).i32_eqz();
        self.seldom_branch_if(otherwise);
    }

    /// Calls the function whose table slot is in the local `slot`. Any result is left on wasm's stack.
    pub fn call_function(&mut self, slot: u32, arguments: &[Operand], result: Option<Kind>) {
        self.push_arguments(arguments);
        let type_index = self.module.types.method(&Signature::new(arguments.iter().map(|it| it.kind()), result));
        self.code().local_get(slot).call_indirect(0, type_index).local_set(FUEL);
    }

    fn push_arguments(&mut self, arguments: &[Operand]) {
        for &argument in [Operand::TOP, Operand::FUEL].iter().chain(arguments) {
            self.push(argument);
        }
    }

    /// The same through the method's adapter, where its exact type is not known. Any result is left in the exchange.
    pub fn call_adapted(&mut self, method: Operand, slot: u32, arguments: &[Operand]) {
        self.pass_arguments(arguments);
        self.push_arguments(&[Operand::Local(Kind::Int, slot), method]);
        self.load_int(abi::ADAPTER_SLOT);
        let type_index = self.module.types.adapter();
        self.code().call_indirect(0, type_index).local_set(FUEL);
    }
}

/// Scopes.
impl Assembler<'_> {
    pub fn open_block(&mut self) -> Scope {
        self.code().block(BlockType::Empty);
        self.opened()
    }

    /// Opens a block that leaves an int on wasm's stack.
    pub fn open_with_int(&mut self) -> Scope {
        self.code().block(BlockType::Result(ValType::I32));
        self.opened()
    }

    pub fn open_loop(&mut self) -> Scope {
        self.code().loop_(BlockType::Empty);
        self.opened()
    }

    /// Opens an `if` on the int on wasm's stack.
    pub fn open_if(&mut self, result: BlockType) -> Scope {
        self.code().if_(result);
        self.opened()
    }

    fn opened(&mut self) -> Scope {
        self.open_scopes += 1;
        Scope(self.open_scopes - 1)
    }

    pub fn close(&mut self) {
        self.open_scopes -= 1;
        self.code().end();
    }

    /// Tells the browser which way the next instruction, an `if` or a `br_if`, nearly always goes.
    pub fn expect(&mut self, taken: bool) {
        let branch_func_offset = self.function.byte_len() as u32;
        self.hints.push(BranchHint { branch_func_offset, branch_hint_value: taken.into() });
    }

    pub fn depth(&self, Scope(around): Scope) -> u32 {
        self.open_scopes - 1 - around
    }

    pub fn branch(&mut self, scope: Scope) {
        let depth = self.depth(scope);
        self.code().br(depth);
    }

    pub fn branch_if(&mut self, scope: Scope) {
        let depth = self.depth(scope);
        self.code().br_if(depth);
    }

    pub fn seldom_branch_if(&mut self, scope: Scope) {
        self.expect(false);
        self.branch_if(scope);
    }

    /// Leaves by the scope of the case that has the key. The cases are in order. Where their keys are dense that takes
    /// a table, and otherwise a binary search for parts that are.
    pub fn switch(&mut self, key: Operand, cases: &[(i32, Scope)], default: Scope) {
        let (Some(&(lowest, _)), Some(&(highest, _))) = (cases.first(), cases.last()) else {
            return self.branch(default);
        };
        let span = highest.abs_diff(lowest) as usize;
        if cases.len() <= 3 {
            for &(case, target) in cases {
                self.push(key);
                self.code().i32_const(case).i32_eq();
                self.branch_if(target);
            }
            self.branch(default);
        } else if span < 8 * cases.len() {
            let default = self.depth(default);
            let mut depths = vec![default; span + 1];
            for &(case, target) in cases {
                depths[case.abs_diff(lowest) as usize] = self.depth(target);
            }
            self.push(key);
            self.code().i32_const(lowest).i32_sub().br_table(depths, default);
        } else {
            let (low, high) = cases.split_at(cases.len() / 2);
            self.push(key);
            self.code().i32_const(high[0].0).i32_lt_s();
            self.open_if(BlockType::Empty);
            self.switch(key, low, default);
            self.close();
            self.switch(key, high, default);
        }
    }
}
