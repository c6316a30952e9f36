//! The dispatch loop: one `match`, compiled once for each convention.
//!
//! It has to stay small. WebAssembly engines keep its few variables in registers only while no arm does much, so each
//! arm handles the usual case, and a `?` leaves the loop for anything else. What each instruction means is written
//! where it is [declared](crate::engine::code::interpreted::instruction).

use super::raw::Origin;
use super::registers::{Callee, Registers, Step, require};
use super::{Exit, Interpreter, locks};
use crate::engine::code::interpreted::instruction::{Allocation, ByteElement, Instruction::*, Invocation, Monitor};
use crate::engine::code::interpreted::instruction::{LONGEST_QUICK_ARRAY, ReferenceElement, Switch};
use crate::engine::code::interpreted::select::SHUFFLES;
use crate::engine::executing::machine::Pace;
use crate::frames::{Addr, Convention, ForConvention, Pc, Words};
use crate::heap::layout::{LENGTH_OFFSET, array_size, class_record};
use crate::heap::{Cell, FastPaths, Ref};
use crate::runtime::profile;
use crate::runtime::reals::remainder;
use std::convert::Infallible;
use std::ops::{Add as _, BitAnd, BitOr, BitXor, Div as _, Mul as _, Neg, Sub as _};

impl ForConvention for &mut Interpreter<'_, '_> {
    type Output = Exit;

    #[inline(never)]
    fn run<C: Convention + Default>(self) -> Exit {
        let mut registers = Registers::<C>::load(self);
        let Err(exit) = dispatch(&mut registers);
        registers.publish();
        exit
    }
}

#[inline(always)]
fn dispatch<C: Convention + Default>(r: &mut Registers<C>) -> Step<Infallible> {
    'next: loop {
        // A call only finds its callee in its arm. They all share the long part, which follows.
        let callee = 'call: {
            match r.instruction() {
                Nop(_) => r.advance(),
                AccessPoll(_) => r.poll()?,
                Mark(_) if r.interpreter.pace == Pace::SingleStep => return Err(Exit::Mark),
                Mark(it) if it.fused == Pc::NONE => r.advance(),
                Mark(it) => r.change_decoding(it.fused),
                Word(it) => r.finish(it.result, i64::from(it.high) << 32 | i64::from(it.low)),
                Move(it) => r.unary(it, |word: i64| word),
                MoveTwo(it) => {
                    r.set(it.first_to, r.get::<i64>(it.first_from));
                    r.finish(it.second_to, r.get::<i64>(it.second_from));
                }
                Shuffle(it) => {
                    shuffle(r.stack, r.address_of(it.first), it.which);
                    r.advance();
                }

                Add(it) => r.binary(it, i32::wrapping_add),
                Sub(it) => r.binary(it, i32::wrapping_sub),
                Mul(it) => r.binary(it, i32::wrapping_mul),
                Div(it) => r.divide(it, i32::wrapping_div)?,
                Rem(it) => r.divide(it, i32::wrapping_rem)?,
                Shl(it) => r.shift(it, i32::wrapping_shl),
                Shr(it) => r.shift(it, i32::wrapping_shr),
                Ushr(it) => r.shift(it, |x: i32, count| (x as u32).wrapping_shr(count) as i32),
                And(it) => r.binary(it, i32::bitand),
                Or(it) => r.binary(it, i32::bitor),
                Xor(it) => r.binary(it, i32::bitxor),
                AddLong(it) => r.binary(it, i64::wrapping_add),
                SubLong(it) => r.binary(it, i64::wrapping_sub),
                MulLong(it) => r.binary(it, i64::wrapping_mul),
                DivLong(it) => r.divide(it, i64::wrapping_div)?,
                RemLong(it) => r.divide(it, i64::wrapping_rem)?,
                ShlLong(it) => r.shift(it, i64::wrapping_shl),
                ShrLong(it) => r.shift(it, i64::wrapping_shr),
                UshrLong(it) => r.shift(it, |x: i64, count| (x as u64).wrapping_shr(count) as i64),
                AndLong(it) => r.binary(it, i64::bitand),
                OrLong(it) => r.binary(it, i64::bitor),
                XorLong(it) => r.binary(it, i64::bitxor),
                AddFloat(it) => r.binary(it, f32::add),
                SubFloat(it) => r.binary(it, f32::sub),
                MulFloat(it) => r.binary(it, f32::mul),
                DivFloat(it) => r.binary(it, f32::div),
                RemFloat(it) => r.binary(it, |x: f32, y| remainder(x.into(), y.into()) as f32),
                AddDouble(it) => r.binary(it, f64::add),
                SubDouble(it) => r.binary(it, f64::sub),
                MulDouble(it) => r.binary(it, f64::mul),
                DivDouble(it) => r.binary(it, f64::div),
                RemDouble(it) => r.binary(it, remainder),
                AddConstant(it) => r.with_constant(it, i32::wrapping_add),
                MulConstant(it) => r.with_constant(it, i32::wrapping_mul),
                // The divisor is positive. `max` tells the compiler so, and it leaves out its checks.
                DivConstant(it) => r.with_constant(it, |x, y| x / y.max(1)),
                RemConstant(it) => r.with_constant(it, |x, y| x % y.max(1)),
                ShlConstant(it) => r.with_constant(it, |x, y| x.wrapping_shl(y as u32)),
                ShrConstant(it) => r.with_constant(it, |x, y| x.wrapping_shr(y as u32)),
                UshrConstant(it) => r.with_constant(it, |x, y| (x as u32).wrapping_shr(y as u32) as i32),
                AndConstant(it) => r.with_constant(it, i32::bitand),
                OrConstant(it) => r.with_constant(it, i32::bitor),
                XorConstant(it) => r.with_constant(it, i32::bitxor),
                Negate(it) => r.unary(it, i32::wrapping_neg),
                NegateLong(it) => r.unary(it, i64::wrapping_neg),
                NegateFloat(it) => r.unary(it, f32::neg),
                NegateDouble(it) => r.unary(it, f64::neg),
                IntToLong(it) => r.unary(it, |x: i32| x as i64),
                IntToFloat(it) => r.unary(it, |x: i32| x as f32),
                IntToDouble(it) => r.unary(it, |x: i32| x as f64),
                IntToByte(it) => r.unary(it, |x: i32| x as i8),
                IntToChar(it) => r.unary(it, |x: i32| x as u16),
                IntToShort(it) => r.unary(it, |x: i32| x as i16),
                LongToInt(it) => r.unary(it, |x: i64| x as i32),
                LongToFloat(it) => r.unary(it, |x: i64| x as f32),
                LongToDouble(it) => r.unary(it, |x: i64| x as f64),
                FloatToInt(it) => r.unary(it, |x: f32| x as i32),
                FloatToLong(it) => r.unary(it, |x: f32| x as i64),
                FloatToDouble(it) => r.unary(it, |x: f32| x as f64),
                DoubleToInt(it) => r.unary(it, |x: f64| x as i32),
                DoubleToLong(it) => r.unary(it, |x: f64| x as i64),
                DoubleToFloat(it) => r.unary(it, |x: f64| x as f32),
                CompareLong(it) => r.compare::<i64>(it),
                CompareFloat(it) => r.compare::<f32>(it),
                CompareDouble(it) => r.compare::<f64>(it),

                IfEq(it) => r.branch(it, i32::eq),
                IfNe(it) => r.branch(it, i32::ne),
                IfLt(it) => r.branch(it, i32::lt),
                IfGe(it) => r.branch(it, i32::ge),
                IfGt(it) => r.branch(it, i32::gt),
                IfLe(it) => r.branch(it, i32::le),
                IfSame(it) => r.branch(it, u32::eq),
                IfNotSame(it) => r.branch(it, u32::ne),
                IfEqConstant(it) => r.branch_on_constant(it, i32::eq),
                IfNeConstant(it) => r.branch_on_constant(it, i32::ne),
                IfLtConstant(it) => r.branch_on_constant(it, i32::lt),
                IfGeConstant(it) => r.branch_on_constant(it, i32::ge),
                IfGtConstant(it) => r.branch_on_constant(it, i32::gt),
                IfLeConstant(it) => r.branch_on_constant(it, i32::le),
                IfNull(it) => r.branch_on_null(it, true),
                IfNotNull(it) => r.branch_on_null(it, false),
                Goto(it) => r.jump(it.target),
                Loop(it) => r.back_edge(it.header, it.countdown)?,
                DenseSwitch(it) => {
                    let row = r.get::<i32>(it.key).wrapping_sub(r.heap.read(it.table)) as u32;
                    take_case(r, it, row.min(it.cases));
                }
                SparseSwitch(it) => take_case(r, it, search(r.heap, it, r.get(it.key))),

                GetByte(it) => r.get_field::<i8>(it)?,
                GetChar(it) => r.get_field::<u16>(it)?,
                GetShort(it) => r.get_field::<i16>(it)?,
                GetInt(it) => r.get_field::<i32>(it)?,
                GetLong(it) => r.get_field::<i64>(it)?,
                GetReference(it) => r.get_field::<u32>(it)?,
                PutBoolean(it) => r.store_to(r.field(it)?, r.get::<i8>(it.value) & 1),
                PutByte(it) => r.put_field::<i8>(it)?,
                PutShort(it) => r.put_field::<i16>(it)?,
                PutInt(it) => r.put_field::<i32>(it)?,
                PutLong(it) => r.put_field::<i64>(it)?,
                PutReference(it) => r.store_with_barrier(r.field(it)?, r.reference(it.value)),
                GetStaticByte(it) => r.load_from::<i8>(it.address, it.value),
                GetStaticChar(it) => r.load_from::<u16>(it.address, it.value),
                GetStaticShort(it) => r.load_from::<i16>(it.address, it.value),
                GetStaticInt(it) => r.load_from::<i32>(it.address, it.value),
                GetStaticLong(it) => r.load_from::<i64>(it.address, it.value),
                GetStaticReference(it) => r.load_from::<u32>(it.address, it.value),
                PutStaticBoolean(it) => r.store_to(it.address, r.get::<i8>(it.value) & 1),
                PutStaticByte(it) => r.put_static::<i8>(it),
                PutStaticShort(it) => r.put_static::<i16>(it),
                PutStaticInt(it) => r.put_static::<i32>(it),
                PutStaticLong(it) => r.put_static::<i64>(it),
                PutStaticReference(it) => r.put_static::<u32>(it),
                LoadByte(it) => r.load_element::<i8>(it)?,
                LoadChar(it) => r.load_element::<u16>(it)?,
                LoadShort(it) => r.load_element::<i16>(it)?,
                LoadInt(it) => r.load_element::<i32>(it)?,
                LoadLong(it) => r.load_element::<i64>(it)?,
                LoadReference(it) => r.load_element::<u32>(it)?,
                StoreByte(it) => store_byte(r, it)?,
                StoreShort(it) => r.store_element::<i16>(it)?,
                StoreInt(it) => r.store_element::<i32>(it)?,
                StoreLong(it) => r.store_element::<i64>(it)?,
                StoreReference(it) => store_reference(r, it)?,
                ArrayLength(it) => r.load_from::<i32>(r.object(it.input)?.at(LENGTH_OFFSET), it.result),
                New(it) => {
                    let object = r.allocate(it.class, it.size)?;
                    r.finish(it.result, object.0);
                }
                NewArray(it) => new_array(r, it)?,
                CheckCast(it) => {
                    let object = r.reference(it.object);
                    r.count_type(it.counters, object);
                    require(object.is_null() || r.is_instance(object, it.class))?;
                    r.advance();
                }
                InstanceOf(it) => {
                    let object = r.reference(it.object);
                    r.count_type(it.counters, object);
                    let is_instance = !object.is_null() && r.is_instance(object, it.class);
                    r.finish(it.result, i32::from(is_instance));
                }

                InvokeStatic(it) => break 'call static_callee(r, it),
                InvokeSpecial(it) => {
                    r.object(it.arguments)?;
                    break 'call static_callee(r, it);
                }
                InvokeFinal(it) => break 'call receivers_callee(r, it, |_, _| Some(Cell(it.linkage)))?,
                InvokeVirtual(it) => {
                    break 'call receivers_callee(r, it, |heap, class| Some(heap.vtable_entry(class, it.linkage)))?;
                }
                InvokeInterface(it) => break 'call interface_callee(r, it)?,
                InvokeDynamic(it) | InvokeHandle(it) | InvokeLinker(it) => break 'call handles_callee(r, it)?,
                InvokeEmpty(it) => {
                    r.count(it.counters, profile::COUNT);
                    r.advance();
                }
                ReturnVoid(it) => r.return_void(it)?,
                ReturnInt(it) => r.return_narrow(it, false)?,
                ReturnFloat(it) => r.return_narrow(it, true)?,
                ReturnWord(it) => r.return_word(it, false)?,
                ReturnDouble(it) => r.return_word(it, true)?,

                MonitorEnter(it) | LockMethod(it) => lock(r, it, Some(r.object(it.object)?))?,
                LockClass(it) => lock(r, it, None)?,
                MonitorExit(it) => {
                    let (method, object) = (r.heap.prologue(it.prologue), r.object(it.object)?);
                    require(locks::try_unlock::<C>(r.interpreter.machine, method, object))?;
                    r.advance();
                }
                UnlockMethod(it) => {
                    require(locks::try_unlock_method::<C>(
                        r.interpreter.machine,
                        r.heap.prologue(it.prologue),
                        it.held,
                    ))?;
                    r.advance();
                }

                UnlinkedField(_)
                | UnlinkedStatic(_)
                | UnlinkedAllocation(_)
                | UnlinkedTypeTest(_)
                | UnlinkedCall(_)
                | NewMultiArray(_)
                | Throw(_)
                | Native(_) => return Err(Exit::SlowPath),
            }
            continue 'next;
        };
        r.call(callee)?;
    }
}

#[inline(always)]
fn take_case<C: Convention + Default>(r: &mut Registers<C>, it: &Switch, row: u32) {
    r.count(it.counters, 4 * row);
    r.jump(Pc(r.heap.read(it.table + 8 * row + 4)));
}

#[inline(always)]
fn store_byte<C: Convention + Default>(r: &mut Registers<C>, it: &ByteElement) -> Step {
    let element = r.element::<i8>(it.array, it.index)?;
    let mask = if r.class_of(r.reference(it.array)) == it.boolean_array { 1 } else { -1 };
    r.store_to(element, r.get::<i8>(it.value) & mask);
    Ok(())
}

#[inline(always)]
fn store_reference<C: Convention + Default>(r: &mut Registers<C>, it: &ReferenceElement) -> Step {
    let (element, value) = (r.element::<Ref>(it.array, it.index)?, r.reference(it.value));
    let array_class = r.class_of(r.reference(it.array));
    r.count_type(it.counters, value);
    require(value.is_null() || r.is_instance(value, Cell(r.heap.read(array_class.at(class_record::ELEMENT)))))?;
    r.store_with_barrier(element, value);
    Ok(())
}

#[inline(always)]
fn new_array<C: Convention + Default>(r: &mut Registers<C>, it: &Allocation) -> Step {
    let length = r.get::<i32>(it.length) as u32;
    require(length <= LONGEST_QUICK_ARRAY)?;
    let array = r.allocate(it.class, array_size(length, it.size) as u32)?;
    r.heap.write(array.at(LENGTH_OFFSET), length);
    r.finish(it.result, array.0);
    Ok(())
}

#[inline(always)]
fn static_callee<C: Convention + Default>(r: &Registers<C>, it: &Invocation) -> Callee {
    r.count(it.counters, profile::COUNT);
    Callee { record: Cell(it.linkage), site_slots: None }
}

/// Profiles the receiver, if `look_up` finds a method for its class.
#[inline(always)]
fn receivers_callee<C: Convention + Default>(
    r: &mut Registers<C>,
    it: &Invocation,
    look_up: impl FnOnce(Origin, Cell) -> Option<Cell>,
) -> Step<Callee> {
    let receiver = r.object(it.arguments)?;
    let found = look_up(r.heap, r.class_of(receiver));
    require(found.is_some())?;
    r.count_type(it.counters, receiver);
    Ok(Callee { record: found.unwrap_or_default(), site_slots: None })
}

#[inline(always)]
fn interface_callee<C: Convention + Default>(r: &mut Registers<C>, it: &Invocation) -> Step<Callee> {
    receivers_callee(r, it, |heap, class| {
        heap.itable_entry(class, Cell(heap.read(it.linkage)), heap.read(it.linkage + 4))
    })
}

#[inline(always)]
fn handles_callee<C: Convention + Default>(r: &mut Registers<C>, it: &Invocation) -> Step<Callee> {
    r.publish();
    let (call, arguments) = (r.instruction(), r.address_of(it.arguments));
    let (record, slots) = r.interpreter.follow_handle(call, it.linkage, arguments).ok_or(Exit::SlowPath)?;
    r.count(it.counters, profile::COUNT);
    Ok(Callee { record, site_slots: Some(slots) })
}

/// Locks the object, or else the method's class.
#[inline(always)]
fn lock<C: Convention + Default>(r: &mut Registers<C>, it: &Monitor, object: Option<Ref>) -> Step {
    require(locks::try_lock::<C>(r.interpreter.machine, r.heap.prologue(it.prologue), object, it.depth as u16))?;
    r.find_frame();
    r.advance();
    Ok(())
}

#[inline(never)]
fn shuffle(mut stack: Origin, first: Addr, which: u32) {
    let (taken, put_back) = SHUFFLES[which as usize].shuffle();
    let before: [u64; 4] = std::array::from_fn(|index| stack.get(first.words(-(index.min(taken - 1) as i32))));
    for (depth, &index) in (0..).zip(put_back) {
        stack.set(first.words(-depth), before[index]);
    }
}

/// The row of a switch's table that has `key`, or else the default's.
#[inline(never)]
fn search(heap: Origin, switch: &Switch, key: i32) -> u32 {
    let (mut low, mut high) = (0, switch.cases);
    while low < high {
        let middle = low.midpoint(high);
        match heap.read::<i32>(switch.table + 8 * middle).cmp(&key) {
            std::cmp::Ordering::Equal => return middle,
            std::cmp::Ordering::Less => low = middle + 1,
            std::cmp::Ordering::Greater => high = middle,
        }
    }
    switch.cases
}
