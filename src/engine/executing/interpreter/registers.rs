//! The few variables of the dispatch loop, and the things that several instructions do with them.
//!
//! Every method here is inlined into the loop, and none hands `self` to a function that is not. That lets the compiler
//! take the struct apart and keep each field in a machine register.

use super::raw::{Cursor, Origin};
use super::{Exit, Interpreter};
use crate::engine::code::interpreted::instruction::{Binary, BinaryWithConstant, Branch, BranchOnConstant};
use crate::engine::code::interpreted::instruction::{Comparison, Element, Field, Invocation, Return, Static, Unary};
use crate::engine::code::interpreted::{Decoded, Instruction};
use crate::engine::code::{is_interpreted, record};
use crate::frames::{Addr, Bases, CallSite, Convention, Pc, Slot};
use crate::heap::layout::{CLASS_OFFSET, ELEMENTS_OFFSET, LENGTH_OFFSET, method_record};
use crate::heap::{Cell, FastPaths, Ref, Scalar, Value};
use crate::runtime::profile;
use std::marker::PhantomData;

/// An instruction either does all of its work, or has no effect and leaves the loop.
pub(super) type Step<T = ()> = Result<T, Exit>;

#[inline(always)]
pub(super) fn require(holds: bool) -> Step {
    if !holds {
        std::hint::cold_path();
        return Err(Exit::SlowPath);
    }
    Ok(())
}

/// A type as a word of the frame holds it. A `u32` is a reference. A convention keeps ints `shift` bits up their words.
pub(super) trait InWord: Scalar {
    fn read(word: Origin, shift: u32) -> Self;
    fn write(self, word: Origin, shift: u32);
}

macro_rules! in_word {
    ($($type:ty: |$word:ident, $shift:pat_param| $read:expr, |$value:ident| $written:expr;)*) => {$(
        impl InWord for $type {
            #[inline(always)]
            fn read($word: Origin, $shift: u32) -> Self {
                $read
            }

            #[inline(always)]
            fn write(self, word: Origin, $shift: u32) {
                let $value = self;
                word.write(0, $written);
            }
        }
    )*};
}

in_word! {
    i8: |word, shift| word.read::<i32>(shift / 8) as i8, |byte| i64::from(byte) << shift;
    u16: |word, shift| word.read::<i32>(shift / 8) as u16, |char| i64::from(char) << shift;
    i16: |word, shift| word.read::<i32>(shift / 8) as i16, |short| i64::from(short) << shift;
    i32: |word, shift| word.read(shift / 8), |int| i64::from(int) << shift;
    f32: |word, shift| word.read(shift / 8), |float| i64::from(float.to_bits() as i32) << shift;
    i64: |word, _| word.read(0), |long| long;
    f64: |word, _| word.read(0), |double| double;
    u32: |word, _| word.read(0), |reference| u64::from(reference);
}

/// The method that a call has found.
pub(super) struct Callee {
    pub record: Cell,
    /// The argument slots that the site names, where those may not be the method's own.
    pub site_slots: Option<u32>,
}

pub(super) struct Registers<'i, 'm, 'a, C> {
    pub interpreter: &'i mut Interpreter<'m, 'a>,
    pub stack: Origin,
    pub heap: Origin,
    /// The two addresses from which the frame's slots are found.
    locals: Origin,
    operands: Origin,
    at: Cursor,
    fuel: i32,
    convention: PhantomData<C>,
}

/// Entering and leaving the loop.
impl<'i, 'm, 'a, C: Convention + Default> Registers<'i, 'm, 'a, C> {
    #[inline(always)]
    pub fn load(interpreter: &'i mut Interpreter<'m, 'a>) -> Self {
        let [stack, heap] = Self::origins(interpreter);
        let (at, fuel) = (Cursor(heap.at(interpreter.machine.pc().0)), interpreter.machine.meter.fuel());
        let mut registers =
            Self { interpreter, stack, heap, locals: stack, operands: stack, at, fuel, convention: PhantomData };
        registers.find_frame();
        registers
    }

    #[inline(always)]
    fn origins(Interpreter { machine, .. }: &mut Interpreter) -> [Origin; 2] {
        // SAFETY: the loop keeps the rules at the top of `raw`, and takes these again after the stack may have grown.
        #[allow(unsafe_code)]
        unsafe {
            Origin::of(&mut machine.threads.stack, &machine.runtime.heap)
        }
    }

    /// Finds the youngest frame afresh, after its operands or even the whole stack may have moved.
    #[inline(always)]
    pub fn find_frame(&mut self) {
        [self.stack, _] = Self::origins(self.interpreter);
        self.use_frame(C::default().interpreted_bases(&self.interpreter.machine.threads.stack));
    }

    #[inline(always)]
    fn use_frame(&mut self, bases: Bases) {
        (self.locals, self.operands) = (self.stack.at(bases.locals.0), self.stack.at(bases.operands.0));
    }

    #[inline(always)]
    fn pc(&self) -> Pc {
        Pc(self.heap.address_of(self.at.0))
    }

    /// Lets code outside the loop see where the thread is, and what it has spent.
    #[inline(always)]
    pub fn publish(&mut self) {
        self.interpreter.machine.meter.spend_down_to(self.fuel);
        self.stack.write(Addr::PROGRAM_COUNTER.0, u64::from(self.pc().0));
    }
}

/// Slots and arithmetic. A method that takes an instruction's operands also goes on to the next instruction.
impl<C: Convention + Default> Registers<'_, '_, '_, C> {
    #[inline(always)]
    pub fn instruction<'c>(&self) -> &'c Instruction {
        self.at.instruction()
    }

    #[inline(always)]
    pub fn advance(&mut self) {
        self.at = self.at.offset(1);
    }

    #[inline(always)]
    fn word(&self, slot: Slot) -> Origin {
        Origin::slot(self.locals, self.operands, slot.0)
    }

    #[inline(always)]
    pub fn address_of(&self, slot: Slot) -> Addr {
        Addr(self.stack.address_of(self.word(slot)))
    }

    #[inline(always)]
    pub fn get<T: InWord>(&self, slot: Slot) -> T {
        T::read(self.word(slot), C::default().narrow_shift())
    }

    #[inline(always)]
    pub fn set<T: InWord>(&self, slot: Slot, value: T) {
        value.write(self.word(slot), C::default().narrow_shift());
    }

    /// Writes an instruction's result.
    #[inline(always)]
    pub fn finish<T: InWord>(&mut self, result: Slot, value: T) {
        self.set(result, value);
        self.advance();
    }

    #[inline(always)]
    pub fn unary<X: InWord, R: InWord>(&mut self, it: &Unary, operation: impl FnOnce(X) -> R) {
        self.finish(it.result, operation(self.get(it.input)));
    }

    #[inline(always)]
    pub fn binary<T: InWord>(&mut self, it: &Binary, operation: impl FnOnce(T, T) -> T) {
        self.finish(it.result, operation(self.get(it.left), self.get(it.right)));
    }

    /// The count is an int, even where a long is shifted.
    #[inline(always)]
    pub fn shift<T: InWord>(&mut self, it: &Binary, operation: impl FnOnce(T, u32) -> T) {
        self.finish(it.result, operation(self.get(it.left), self.get::<i32>(it.right) as u32));
    }

    #[inline(always)]
    pub fn divide<T: InWord + Default + PartialEq>(&mut self, it: &Binary, operation: impl FnOnce(T, T) -> T) -> Step {
        require(self.get::<T>(it.right) != T::default())?;
        self.binary(it, operation);
        Ok(())
    }

    #[inline(always)]
    pub fn with_constant(&mut self, it: &BinaryWithConstant, operation: impl FnOnce(i32, i32) -> i32) {
        self.finish(it.result, operation(self.get(it.left), it.right));
    }

    #[inline(always)]
    pub fn compare<T: InWord + PartialOrd>(&mut self, it: &Comparison) {
        let order = self.get::<T>(it.left).partial_cmp(&self.get(it.right));
        self.finish(it.result, order.map_or(it.unordered, |order| order as i32));
    }
}

/// Jumps, and the profile.
impl<C: Convention + Default> Registers<'_, '_, '_, C> {
    /// Goes to the start of a block, and pays for the block.
    #[inline(always)]
    fn enter_block(&mut self, first: Cursor) {
        self.at = first;
        self.fuel -= first.cost();
    }

    #[inline(always)]
    pub fn jump(&mut self, target: Pc) {
        self.enter_block(Cursor(self.heap.at(target.0)));
    }

    /// Goes to the same block in another decoding, which has been paid for.
    #[inline(always)]
    pub fn change_decoding(&mut self, target: Pc) {
        self.at = Cursor(self.heap.at(target.0));
    }

    #[inline(always)]
    pub fn back_edge(&mut self, header: Pc, countdown: u32) -> Step {
        let (header, turns_left) = (Cursor(self.heap.at(header.0)), self.heap.read::<i32>(countdown) - 1);
        self.heap.write(countdown, turns_left);
        self.fuel -= header.cost();
        if turns_left <= 0 || self.fuel <= 0 {
            std::hint::cold_path();
            return Err(Exit::BackEdge);
        }
        self.at = header;
        Ok(())
    }

    #[inline(always)]
    pub fn poll(&mut self) -> Step {
        require(self.fuel > 0).map(|()| self.advance())
    }

    #[inline(always)]
    pub fn count(&self, counters: Cell, offset: u32) {
        if counters.0 != 0 {
            self.heap.write(counters.at(offset), self.heap.read::<u32>(counters.at(offset)).saturating_add(1));
        }
    }

    #[inline(always)]
    pub fn count_type(&mut self, counters: Cell, object: Ref) {
        if counters.0 != 0 {
            self.interpreter.count_type(counters, object);
        }
    }

    #[inline(always)]
    fn jump_if(&mut self, is_taken: bool, target: &Pc, counters: &Cell) {
        if is_taken {
            self.count(*counters, profile::TAKEN);
            self.jump(*target);
        } else {
            self.count(*counters, profile::NOT_TAKEN);
            self.enter_block(self.at.offset(1));
        }
    }

    #[inline(always)]
    pub fn branch<T: InWord>(&mut self, it: &Branch, test: impl FnOnce(&T, &T) -> bool) {
        self.jump_if(test(&self.get(it.left), &self.get(it.right)), &it.target, &it.counters);
    }

    #[inline(always)]
    pub fn branch_on_constant(&mut self, it: &BranchOnConstant, test: impl FnOnce(&i32, &i32) -> bool) {
        self.jump_if(test(&self.get(it.left), &it.right), &it.target, &it.counters);
    }

    #[inline(always)]
    pub fn branch_on_null(&mut self, it: &BranchOnConstant, if_null: bool) {
        self.jump_if(self.reference(it.left).is_null() == if_null, &it.target, &it.counters);
    }
}

/// Objects.
impl<C: Convention + Default> Registers<'_, '_, '_, C> {
    #[inline(always)]
    pub fn reference(&self, slot: Slot) -> Ref {
        Ref(self.get(slot))
    }

    /// A reference that must not be null.
    #[inline(always)]
    pub fn object(&self, slot: Slot) -> Step<Ref> {
        let object = self.reference(slot);
        require(!object.is_null()).map(|()| object)
    }

    #[inline(always)]
    pub fn class_of(&self, object: Ref) -> Cell {
        Cell(self.heap.read(object.at(CLASS_OFFSET)))
    }

    #[inline(always)]
    pub fn is_instance(&mut self, object: Ref, class: Cell) -> bool {
        let own = self.class_of(object);
        match self.heap.quick_subtype(own, class) {
            Some(verdict) => verdict,
            None => self.interpreter.search_supertypes(own, class),
        }
    }

    #[inline(always)]
    pub fn field(&self, it: &Field) -> Step<u32> {
        Ok(self.object(it.object)?.at(it.offset))
    }

    /// The address of an element that is a `T`.
    #[inline(always)]
    pub fn element<T>(&self, array: Slot, index: Slot) -> Step<u32> {
        let (array, index) = (self.object(array)?, self.get::<i32>(index) as u32);
        // A negative index is now a very large one, so one comparison tests both ends.
        require(index < self.heap.read(array.at(LENGTH_OFFSET)))?;
        Ok(array.at(ELEMENTS_OFFSET + index * size_of::<T>() as u32))
    }

    #[inline(always)]
    pub fn load_from<T: InWord>(&mut self, address: u32, result: Slot) {
        self.finish(result, self.heap.read::<T>(address));
    }

    #[inline(always)]
    pub fn store_to<T: InWord>(&mut self, address: u32, value: T) {
        self.heap.write(address, value);
        self.advance();
    }

    #[inline(always)]
    pub fn store_with_barrier(&mut self, address: u32, value: Ref) {
        self.interpreter.machine.runtime.heap.set_ref(address, value);
        self.advance();
    }

    #[inline(always)]
    pub fn get_field<T: InWord>(&mut self, it: &Field) -> Step {
        self.load_from::<T>(self.field(it)?, it.value);
        Ok(())
    }

    #[inline(always)]
    pub fn put_field<T: InWord>(&mut self, it: &Field) -> Step {
        self.store_to(self.field(it)?, self.get::<T>(it.value));
        Ok(())
    }

    #[inline(always)]
    pub fn put_static<T: InWord>(&mut self, it: &Static) {
        self.store_to(it.address, self.get::<T>(it.value));
    }

    #[inline(always)]
    pub fn load_element<T: InWord>(&mut self, it: &Element) -> Step {
        self.load_from::<T>(self.element::<T>(it.array, it.index)?, it.value);
        Ok(())
    }

    #[inline(always)]
    pub fn store_element<T: InWord>(&mut self, it: &Element) -> Step {
        self.store_to(self.element::<T>(it.array, it.index)?, self.get::<T>(it.value));
        Ok(())
    }

    #[inline(always)]
    pub fn allocate(&mut self, class: Cell, size: u32) -> Step<Ref> {
        let object = self.heap.bump(class, size);
        require(object.is_some()).map(|()| object.unwrap_or_default())
    }
}

/// Calls and returns.
impl<C: Convention + Default> Registers<'_, '_, '_, C> {
    /// Pushes the callee's frame and goes to its first instruction, unless the engine has some interest in the callee.
    #[inline(always)]
    pub fn call(&mut self, Callee { record: callee, site_slots }: Callee) -> Step {
        let (heap, it) = (self.heap, self.at.invocation());
        let invocations: u32 = heap.read(callee.at(method_record::INVOCATIONS));
        if invocations >= heap.read(callee.at(record::QUICK_CALLS)) {
            return self.call_in_place(it, callee);
        }
        let header: u32 = heap.read(callee.at(record::ENTRY));
        let prologue = heap.prologue(header);
        let parameters = u32::from(prologue.parameter_slots);
        let slots = site_slots.unwrap_or(parameters);
        let site = CallSite { first_argument: self.address_of(it.arguments), slots, appendix: slots < parameters };
        // The engine allows for the worst, and the stack must overflow at the same call whoever makes it.
        let limit = Addr(self.interpreter.stack_limit.0 + prologue.most_stretch());
        let (mut stack, pc) = (self.stack, self.pc());
        let Some(bases) = C::quick_call(&mut stack, prologue, site, pc, Instruction::after(pc), limit) else {
            return Err(Exit::Call(callee));
        };
        heap.write(callee.at(method_record::INVOCATIONS), invocations + 1);
        self.use_frame(bases);
        self.jump(Pc(header + Decoded::HEADER_BYTES));
        if self.fuel <= 0 { Err(Exit::Poll) } else { Ok(()) }
    }

    #[inline(always)]
    fn call_in_place(&mut self, it: &Invocation, callee: Cell) -> Step {
        self.publish();
        let (arguments, result) = (self.address_of(it.arguments), self.address_of(it.result));
        let outcome = self.interpreter.call_in_place::<C>(callee, arguments, result);
        self.fuel = self.interpreter.machine.meter.fuel();
        outcome?;
        self.advance();
        Ok(())
    }

    /// Pops the frame, if its caller is interpreted too. Returns the result as the caller receives it.
    #[inline(always)]
    fn leave(&mut self, it: &Return, result: i64, is_floating: bool) -> Step<i64> {
        let mut stack = self.stack;
        let return_to = C::return_address(&stack);
        // There is never any fuel while the pace is single steps.
        require(is_interpreted(return_to) && self.fuel > 0)?;
        let prologue = self.heap.prologue(it.prologue);
        let (bases, result) = C::quick_return(&mut stack, prologue, Value(result as u64), is_floating);
        self.use_frame(bases);
        self.at = Cursor(self.heap.at(return_to.0));
        Ok(result.long())
    }

    /// Where the call that has just returned wants its result.
    #[inline(always)]
    fn result_of_call(&self) -> Slot {
        self.at.offset(-1).invocation().result
    }

    #[inline(always)]
    pub fn return_void(&mut self, it: &Return) -> Step {
        self.leave(it, 0, false).map(drop)
    }

    #[inline(always)]
    pub fn return_narrow(&mut self, it: &Return, is_floating: bool) -> Step {
        let result = self.leave(it, self.get::<i32>(it.value).into(), is_floating)?;
        self.set(self.result_of_call(), result as i32);
        Ok(())
    }

    #[inline(always)]
    pub fn return_word(&mut self, it: &Return, is_floating: bool) -> Step {
        let result = self.leave(it, self.get(it.value), is_floating)?;
        self.set(self.result_of_call(), result);
        Ok(())
    }
}

/// These are rare or long, and would only crowd the loop.
impl Interpreter<'_, '_> {
    #[inline(never)]
    fn count_type(&mut self, counters: Cell, object: Ref) {
        profile::count_type(&mut self.machine.runtime.heap, counters, object);
    }

    #[inline(never)]
    fn search_supertypes(&mut self, sub: Cell, sup: Cell) -> bool {
        self.machine.runtime.check_subtype(sub, sup)
    }
}
