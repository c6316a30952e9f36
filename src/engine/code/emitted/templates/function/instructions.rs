//! The template of each instruction, in the order of the dispatch loop's arms.

use super::Function;
use crate::classfile::Kind::{self, Double, Float, Int, Long, Reference};
use crate::compiler::ir::{Access, BinaryOp as Op, Condition, Constant, UnaryOp};
use crate::compiler::wasm::abi::{self, Helper, exchange};
use crate::compiler::wasm::assembler::{FUEL, Operand};
use crate::engine::code::emitted::templates::template::Cause;
use crate::engine::code::interpreted::instruction::Instruction::{self, *};
use crate::engine::code::interpreted::instruction::{BackEdge, Binary, BinaryWithConstant, Branch, BranchOnConstant};
use crate::engine::code::interpreted::instruction::{Comparison, Rearrangement, Return, Switch, Unary};
use crate::engine::code::interpreted::select::SHUFFLES;
use crate::frames::{Pc, Slot};
use crate::heap::Cell;
use crate::heap::layout::LENGTH_OFFSET;
use crate::runtime::profile;

impl Function<'_, '_> {
    pub fn template(&mut self, instruction: Instruction) {
        match instruction {
            Nop(_) | Mark(_) => {}
            AccessPoll(_) => self.require(|wasm| wasm.test(Condition::NotLe, Operand::FUEL, Operand::int(0))),
            Word(it) => {
                let word = Constant::Long(i64::from(it.high) << 32 | i64::from(it.low));
                self.copy(it.result, Operand::Constant(word));
            }
            Move(it) => self.copy(it.result, self.slot(it.input, Long)),
            MoveTwo(it) => {
                self.copy(it.first_to, self.slot(it.first_from, Long));
                self.copy(it.second_to, self.slot(it.second_from, Long));
            }
            Shuffle(it) => self.shuffle(it),

            Add(it) => self.binary(it, Op::Add, Int),
            Sub(it) => self.binary(it, Op::Sub, Int),
            Mul(it) => self.binary(it, Op::Mul, Int),
            Div(it) => self.binary(it, Op::Div, Int),
            Rem(it) => self.binary(it, Op::Rem, Int),
            Shl(it) => self.binary(it, Op::Shl, Int),
            Shr(it) => self.binary(it, Op::Shr, Int),
            Ushr(it) => self.binary(it, Op::Ushr, Int),
            And(it) => self.binary(it, Op::And, Int),
            Or(it) => self.binary(it, Op::Or, Int),
            Xor(it) => self.binary(it, Op::Xor, Int),
            AddLong(it) => self.binary(it, Op::Add, Long),
            SubLong(it) => self.binary(it, Op::Sub, Long),
            MulLong(it) => self.binary(it, Op::Mul, Long),
            DivLong(it) => self.binary(it, Op::Div, Long),
            RemLong(it) => self.binary(it, Op::Rem, Long),
            ShlLong(it) => self.binary(it, Op::Shl, Long),
            ShrLong(it) => self.binary(it, Op::Shr, Long),
            UshrLong(it) => self.binary(it, Op::Ushr, Long),
            AndLong(it) => self.binary(it, Op::And, Long),
            OrLong(it) => self.binary(it, Op::Or, Long),
            XorLong(it) => self.binary(it, Op::Xor, Long),
            AddFloat(it) => self.binary(it, Op::Add, Float),
            SubFloat(it) => self.binary(it, Op::Sub, Float),
            MulFloat(it) => self.binary(it, Op::Mul, Float),
            DivFloat(it) => self.binary(it, Op::Div, Float),
            RemFloat(it) => self.binary(it, Op::Rem, Float),
            AddDouble(it) => self.binary(it, Op::Add, Double),
            SubDouble(it) => self.binary(it, Op::Sub, Double),
            MulDouble(it) => self.binary(it, Op::Mul, Double),
            DivDouble(it) => self.binary(it, Op::Div, Double),
            RemDouble(it) => self.binary(it, Op::Rem, Double),
            AddConstant(it) => self.with_constant(it, Op::Add),
            MulConstant(it) => self.with_constant(it, Op::Mul),
            DivConstant(it) => self.with_constant(it, Op::Div),
            RemConstant(it) => self.with_constant(it, Op::Rem),
            ShlConstant(it) => self.with_constant(it, Op::Shl),
            ShrConstant(it) => self.with_constant(it, Op::Shr),
            UshrConstant(it) => self.with_constant(it, Op::Ushr),
            AndConstant(it) => self.with_constant(it, Op::And),
            OrConstant(it) => self.with_constant(it, Op::Or),
            XorConstant(it) => self.with_constant(it, Op::Xor),
            Negate(it) => self.unary(it, UnaryOp::Negate, Int, Int),
            NegateLong(it) => self.unary(it, UnaryOp::Negate, Long, Long),
            NegateFloat(it) => self.unary(it, UnaryOp::Negate, Float, Float),
            NegateDouble(it) => self.unary(it, UnaryOp::Negate, Double, Double),
            IntToLong(it) => self.unary(it, UnaryOp::Convert, Int, Long),
            IntToFloat(it) => self.unary(it, UnaryOp::Convert, Int, Float),
            IntToDouble(it) => self.unary(it, UnaryOp::Convert, Int, Double),
            IntToByte(it) => self.unary(it, UnaryOp::ToByte, Int, Int),
            IntToChar(it) => self.unary(it, UnaryOp::ToChar, Int, Int),
            IntToShort(it) => self.unary(it, UnaryOp::ToShort, Int, Int),
            LongToInt(it) => self.unary(it, UnaryOp::Convert, Long, Int),
            LongToFloat(it) => self.unary(it, UnaryOp::Convert, Long, Float),
            LongToDouble(it) => self.unary(it, UnaryOp::Convert, Long, Double),
            FloatToInt(it) => self.unary(it, UnaryOp::Convert, Float, Int),
            FloatToLong(it) => self.unary(it, UnaryOp::Convert, Float, Long),
            FloatToDouble(it) => self.unary(it, UnaryOp::Convert, Float, Double),
            DoubleToInt(it) => self.unary(it, UnaryOp::Convert, Double, Int),
            DoubleToLong(it) => self.unary(it, UnaryOp::Convert, Double, Long),
            DoubleToFloat(it) => self.unary(it, UnaryOp::Convert, Double, Float),
            CompareLong(it) => self.compare(it, Long),
            CompareFloat(it) => self.compare(it, Float),
            CompareDouble(it) => self.compare(it, Double),

            IfEq(it) => self.branch(it, Condition::Eq, Int),
            IfNe(it) => self.branch(it, Condition::Ne, Int),
            IfLt(it) => self.branch(it, Condition::Lt, Int),
            IfGe(it) => self.branch(it, Condition::NotLt, Int),
            IfGt(it) => self.branch(it, Condition::NotLe, Int),
            IfLe(it) => self.branch(it, Condition::Le, Int),
            IfSame(it) => self.branch(it, Condition::Eq, Reference),
            IfNotSame(it) => self.branch(it, Condition::Ne, Reference),
            IfEqConstant(it) => self.branch_on_constant(it, Condition::Eq, Int),
            IfNeConstant(it) => self.branch_on_constant(it, Condition::Ne, Int),
            IfLtConstant(it) => self.branch_on_constant(it, Condition::Lt, Int),
            IfGeConstant(it) => self.branch_on_constant(it, Condition::NotLt, Int),
            IfGtConstant(it) => self.branch_on_constant(it, Condition::NotLe, Int),
            IfLeConstant(it) => self.branch_on_constant(it, Condition::Le, Int),
            IfNull(it) => self.branch_on_constant(it, Condition::Eq, Reference),
            IfNotNull(it) => self.branch_on_constant(it, Condition::Ne, Reference),
            Goto(it) => self.jump(it.target),
            Loop(it) => self.back_edge(it),
            DenseSwitch(it) | SparseSwitch(it) => self.switch(it),

            GetByte(it) => self.get_field(it, Access::Byte),
            GetChar(it) => self.get_field(it, Access::Char),
            GetShort(it) => self.get_field(it, Access::Short),
            GetInt(it) => self.get_field(it, Access::Int),
            GetLong(it) => self.get_field(it, Access::Long),
            GetReference(it) => self.get_field(it, Access::Reference),
            PutBoolean(it) => self.put_field(it, None),
            PutByte(it) => self.put_field(it, Some(Access::Byte)),
            PutShort(it) => self.put_field(it, Some(Access::Short)),
            PutInt(it) => self.put_field(it, Some(Access::Int)),
            PutLong(it) => self.put_field(it, Some(Access::Long)),
            PutReference(it) => self.put_field(it, Some(Access::Reference)),
            GetStaticByte(it) => self.get_static(it, Access::Byte),
            GetStaticChar(it) => self.get_static(it, Access::Char),
            GetStaticShort(it) => self.get_static(it, Access::Short),
            GetStaticInt(it) => self.get_static(it, Access::Int),
            GetStaticLong(it) => self.get_static(it, Access::Long),
            GetStaticReference(it) => self.get_static(it, Access::Reference),
            PutStaticBoolean(it) => self.put_static(it, None),
            PutStaticByte(it) => self.put_static(it, Some(Access::Byte)),
            PutStaticShort(it) => self.put_static(it, Some(Access::Short)),
            PutStaticInt(it) => self.put_static(it, Some(Access::Int)),
            PutStaticLong(it) => self.put_static(it, Some(Access::Long)),
            PutStaticReference(it) => self.put_static(it, Some(Access::Reference)),
            LoadByte(it) => self.load_element(it, Access::Byte),
            LoadChar(it) => self.load_element(it, Access::Char),
            LoadShort(it) => self.load_element(it, Access::Short),
            LoadInt(it) => self.load_element(it, Access::Int),
            LoadLong(it) => self.load_element(it, Access::Long),
            LoadReference(it) => self.load_element(it, Access::Reference),
            StoreByte(it) => self.store_byte(it),
            StoreShort(it) => self.store_element(it, Access::Short),
            StoreInt(it) => self.store_element(it, Access::Int),
            StoreLong(it) => self.store_element(it, Access::Long),
            StoreReference(it) => self.store_reference(it),
            ArrayLength(it) => {
                let array = self.object(it.input);
                self.load((array, LENGTH_OFFSET), Access::Int, it.result);
            }
            New(it) => self.new_instance(it),
            NewArray(it) => self.new_array(it),
            CheckCast(it) => self.check_cast(it),
            InstanceOf(it) => self.instance_of(it),

            InvokeStatic(it) | InvokeSpecial(it) => {
                if let InvokeSpecial(_) = instruction {
                    self.object(it.arguments);
                }
                self.count(it.counters, profile::COUNT);
                self.call_known(it, Cell(it.linkage));
            }
            InvokeFinal(it) => {
                let receiver = self.object(it.arguments);
                self.count_type(it.counters, receiver);
                self.call_known(it, Cell(it.linkage));
            }
            InvokeVirtual(it) => self.call_virtual(it),
            InvokeInterface(it) => self.call_interface(it),
            InvokeDynamic(it) => self.call_adapter(it),
            InvokeHandle(it) => {
                self.object(it.arguments);
                self.call_adapter(it);
            }
            InvokeLinker(it) => self.call_linker(it),
            InvokeEmpty(it) => self.count(it.counters, profile::COUNT),
            ReturnVoid(it) | ReturnInt(it) | ReturnFloat(it) | ReturnWord(it) | ReturnDouble(it) => self.leave(it),

            MonitorEnter(it) | LockMethod(it) => {
                let object = self.object(it.object);
                self.use_monitors(Helper::EnterMonitor, object);
            }
            LockClass(_) => self.use_monitors(Helper::EnterMonitor, self.own_mirror()),
            MonitorExit(it) => {
                let object = self.object(it.object);
                self.use_monitors(Helper::ExitMonitor, object);
            }
            UnlockMethod(it) => self.use_monitors(Helper::ExitMethodMonitor, Operand::int(it.held)),

            Throw(it) => self.throw(it.exception),
            UnlinkedField(_) | UnlinkedStatic(_) | UnlinkedAllocation(_) | UnlinkedTypeTest(_) | UnlinkedCall(_) => {
                self.stop(Cause::Unlinked);
            }
            NewMultiArray(_) | Native(_) => self.stop(Cause::SlowPath),
        }
    }

    /// Wasm's own stack holds all the words before any is written.
    fn shuffle(&mut self, it: Rearrangement) {
        let (_, put_back) = SHUFFLES[it.which as usize].shuffle();
        let word = |depth: usize| Slot(it.first.0 - 8 * depth as i32);
        for &depth in put_back {
            self.wasm.push(self.slot(word(depth), Long));
        }
        for depth in (0..put_back.len()).rev() {
            self.wasm.code().local_set(self.locals.result);
            self.copy(word(depth), Operand::Local(Long, self.locals.result));
        }
    }

    fn unary(&mut self, it: Unary, op: UnaryOp, from: Kind, to: Kind) {
        let input = self.slot(it.input, from);
        self.set(it.result, to, |wasm| wasm.unary(op, input, to));
    }

    fn binary(&mut self, it: Binary, op: Op, kind: Kind) {
        let is_shift = matches!(op, Op::Shl | Op::Shr | Op::Ushr);
        let (left, right) = (self.slot(it.left, kind), self.slot(it.right, if is_shift { Int } else { kind }));
        if matches!(op, Op::Div | Op::Rem) && !kind.is_floating() {
            self.require(|wasm| wasm.test(Condition::Ne, right, Operand::Constant(Constant::zero(kind))));
        }
        self.set(it.result, kind, |wasm| wasm.binary(op, left, right));
    }

    fn with_constant(&mut self, it: BinaryWithConstant, op: Op) {
        let left = self.int(it.left);
        self.set(it.result, Int, |wasm| wasm.binary(op, left, Operand::int(it.right as u32)));
    }

    /// "Greater" less "less". With a NaN, "not at most" holds and "less" does not.
    fn compare(&mut self, it: Comparison, kind: Kind) {
        let (left, right) = (self.slot(it.left, kind), self.slot(it.right, kind));
        self.set(it.result, Int, |wasm| {
            if it.unordered > 0 {
                wasm.test(Condition::NotLe, left, right);
                wasm.test(Condition::Lt, left, right);
            } else {
                wasm.test(Condition::Lt, right, left);
                wasm.test(Condition::NotLe, right, left);
            }
            wasm.code().i32_sub();
        });
    }

    fn branch(&mut self, it: Branch, condition: Condition, kind: Kind) {
        self.wasm.test(condition, self.slot(it.left, kind), self.slot(it.right, kind));
        self.jump_if(it.target, it.counters);
    }

    fn branch_on_constant(&mut self, it: BranchOnConstant, condition: Condition, kind: Kind) {
        self.wasm.test(condition, self.slot(it.left, kind), Operand::int(it.right as u32));
        self.jump_if(it.target, it.counters);
    }

    fn jump_if(&mut self, target: Pc, counters: Cell) {
        self.when(|function| {
            function.count(counters, profile::TAKEN);
            function.jump(target);
        });
        self.count(counters, profile::NOT_TAKEN);
        self.pay_for_block(Instruction::after(self.pc));
    }

    fn switch(&mut self, it: Switch) {
        let mut scopes: Vec<_> = (0..=it.cases).map(|_| self.wasm.open_block()).collect();
        scopes.reverse();
        let cases: Vec<_> = it.rows(self.heap).map(|(key, _)| key).zip(scopes).collect();
        let (&(_, default), cases) = cases.split_last().expect("the last row is the default's");
        self.wasm.switch(self.int(it.key), cases, default);
        for (row, (_, target)) in (0..).zip(it.rows(self.heap)) {
            self.wasm.close();
            self.count(it.counters, 4 * row);
            self.jump(target);
        }
    }

    fn back_edge(&mut self, it: BackEdge) {
        let (countdown, counts) = (Operand::Fixed(Int, it.countdown), self.counts_back_edges);
        if counts {
            self.wasm.assign_with(countdown, |wasm| wasm.binary(Op::Sub, countdown, Operand::int(1)));
        }
        self.pay_for_block(it.header);
        self.stop_if(Cause::BackEdge, |wasm| {
            wasm.test(Condition::Le, Operand::FUEL, Operand::int(0));
            if counts {
                wasm.test(Condition::Le, countdown, Operand::int(0));
                wasm.code().i32_or();
            }
        });
        let entry = self.entries.partition_point(|entry| entry.pc < it.header);
        self.wasm.code().i32_const(entry as i32).local_set(self.locals.entry);
        self.wasm.branch(self.exits.dispatch);
    }

    fn leave(&mut self, it: Return) {
        if let Some(kind) = self.wasm.around.runtime.classes.method_info(self.decoded.method).signature.result_kind() {
            self.wasm.push(self.slot(it.value, kind));
        }
        self.wasm.code().local_get(FUEL).return_();
    }

    fn throw(&mut self, exception: Slot) {
        let exception = self.object(exception);
        self.note_position();
        self.wasm.exchange(exchange::EXCEPTION, exception);
        self.wasm.exchange(exchange::FUEL, Operand::FUEL);
        self.wasm.code().i32_const(abi::THROWN).local_set(FUEL);
        self.wasm.branch(self.exits.abnormal);
    }
}
