//! The dispatch loop: one `match`, compiled once for each convention.
//!
//! It has to stay small. WebAssembly engines keep its few variables in registers only while no arm does much, so each
//! arm handles the usual case, and leaves the loop for anything else.

use super::Opcode::*;
use super::raw::{Cursor, Origin};
use super::select::SHUFFLES;
use super::{Decoded, Instruction};
use crate::classfile::Kind;
use crate::engine::emitted::Unwound;
use crate::engine::{Machine, code, record};
use crate::frames::{Addr, Bases, CallSite, Convention, ForConvention, Pc, Words};
use crate::heap::layout::{ELEMENTS_OFFSET, LENGTH_OFFSET, NURSERY_LIMIT, NURSERY_TOP, class_record, method_record};
use crate::heap::{Cell, Ref, Value};
use crate::runtime::profile;

/// Why the loop stopped. The thread's program counter says where.
pub(super) enum Exit {
    /// This instruction needs the careful path, and has had no effect.
    Careful,
    /// This call has been counted and has found its callee's record, but has not been made.
    Call(Cell),
    /// This call was made in place, gave this result, and left a collection due or no fuel.
    Returned(Option<Kind>, Value),
    /// This call was made in place, and threw.
    Threw(Ref),
    /// This call went to the emitted code of the method with this record, which has stopped.
    Unwound(Cell, Unwound),
    /// A method has just been entered, and the fuel has run out.
    Poll,
    /// This back edge has been charged for, and the fuel or the loop countdown has run out.
    BackEdge,
    /// This is a mark, and the engine is stepping.
    Mark,
}

/// Larger arrays are left to the heap, which may put them straight into old space.
const LONGEST_QUICK_ARRAY: u32 = 1024;

pub(super) struct Dispatch<'m, 'a>(pub &'m mut Machine<'a>);

impl ForConvention for Dispatch<'_, '_> {
    type Output = Exit;

    #[inline(never)]
    fn run<C: Convention + Default>(self) -> Exit {
        let machine = self.0;
        let shift = C::default().narrow_shift();
        // SAFETY: the loop keeps the rules at the top of `raw`, and takes these again after the stack may have grown.
        #[allow(unsafe_code)]
        let origins = |machine: &mut Machine| unsafe { Origin::of(&mut machine.engine.stack, &machine.runtime.heap) };
        let [mut stack, heap] = origins(machine);
        let mut at = Cursor(heap.at(machine.engine.stack.pc().0));
        let mut fuel = machine.engine.fuel;
        let (mut locals, mut operands);

        macro_rules! use_frame {
            ($bases:expr) => {{
                let bases: Bases = $bases;
                (locals, operands) = (stack.at(bases.locals.0), stack.at(bases.operands.0));
            }};
        }
        macro_rules! slot {
            ($slot:expr) => {
                Origin::slot(locals, operands, $slot)
            };
        }
        macro_rules! get {
            (int $slot:expr) => {
                slot!($slot).read::<i32>(shift / 8)
            };
            (float $slot:expr) => {
                slot!($slot).read::<f32>(shift / 8)
            };
            (long $slot:expr) => {
                slot!($slot).read::<i64>(0)
            };
            (double $slot:expr) => {
                slot!($slot).read::<f64>(0)
            };
            (reference $slot:expr) => {
                slot!($slot).read::<u32>(0)
            };
        }
        macro_rules! set {
            (int $value:expr) => {{ let value: i32 = $value; set!(long i64::from(value) << shift) }};
            (float $value:expr) => { set!(int f32::to_bits($value) as i32) };
            (long $value:expr) => {{ let value: i64 = $value; slot!(at.a).write(0, value) }};
            (double $value:expr) => {{ let value: f64 = $value; slot!(at.a).write(0, value) }};
            (reference $value:expr) => {{ let value: u32 = $value; set!(long value.into()) }};
        }
        use_frame!(C::default().interpreted_bases(&machine.engine.stack));

        let exit = 'dispatch: loop {
            macro_rules! require {
                ($condition:expr) => {
                    if !$condition {
                        std::hint::cold_path();
                        break 'dispatch Exit::Careful;
                    }
                };
            }
            macro_rules! object {
                () => {{
                    let object = get!(reference at.b);
                    require!(object != 0);
                    object
                }};
            }
            macro_rules! field {
                () => {
                    object!() + at.c as u32
                };
            }
            macro_rules! element {
                ($bytes:literal) => {{
                    let (array, index) = (object!(), get!(int at.c) as u32);
                    require!(index < heap.read(array + LENGTH_OFFSET));
                    array + ELEMENTS_OFFSET + index * $bytes
                }};
            }
            macro_rules! divisor {
                ($kind:ident) => {{
                    let divisor = get!($kind at.c);
                    require!(divisor != 0);
                    divisor
                }};
            }
            macro_rules! go {
                ($cursor:expr) => {{
                    at = $cursor;
                    fuel -= i32::from(at.cost);
                }};
            }
            macro_rules! jump {
                ($address:expr) => {
                    go!(Cursor(heap.at($address as u32)))
                };
            }
            macro_rules! count {
                ($offset:expr) => {
                    if at.d != 0 {
                        let counter = at.d as u32 + $offset;
                        heap.write(counter, heap.read::<u32>(counter).saturating_add(1));
                    }
                };
            }
            macro_rules! count_type {
                ($object:expr) => {
                    if at.d != 0 {
                        machine.count_type(at.d, $object);
                    }
                };
            }
            macro_rules! branch {
                ($taken:expr) => {{
                    if $taken {
                        count!(profile::TAKEN);
                        jump!(at.a);
                    } else {
                        count!(profile::NOT_TAKEN);
                        go!(at.offset(1));
                    }
                    continue 'dispatch;
                }};
            }
            macro_rules! take_case {
                ($case:expr) => {{
                    let case: u32 = $case;
                    count!(4 * case);
                    jump!(heap.read::<u32>(at.a as u32 + 8 * case + 4));
                    continue 'dispatch;
                }};
            }
            macro_rules! is_instance {
                ($object:expr, $class:expr) => {{
                    let (sub, sup): (u32, u32) = (heap.read($object), $class);
                    let offset: u32 = heap.read(sup + class_record::CHECK_OFFSET);
                    sub == sup
                        || heap.read::<u32>(sub + offset) == sup
                        || offset == class_record::CHECK_CACHE && machine.search_supertypes(sub, sup)
                }};
            }
            macro_rules! allocate {
                ($bytes:expr) => {{
                    let object: u32 = heap.read(NURSERY_TOP.0);
                    let end = object + $bytes;
                    require!(end <= heap.read(NURSERY_LIMIT.0));
                    heap.write(NURSERY_TOP.0, end);
                    heap.write(object, at.c);
                    object
                }};
            }
            macro_rules! leave {
                ($floating:expr, $result:expr, $store:expr) => {{
                    let return_to = C::return_address(&stack);
                    // There is never any fuel while the engine is stepping.
                    require!(code::is_interpreted(return_to) && fuel > 0);
                    let (result, callee): (i64, _) = ($result, heap.prologue(at.c as u32));
                    let (bases, result) = C::quick_return(&mut stack, callee, Value(result as u64), $floating);
                    use_frame!(bases);
                    at = Cursor(heap.at(return_to.0)).offset(-1);
                    $store(result.long());
                }};
            }

            // An arm either does all of its work, or gives the record of a method to call and the site's shape.
            const SAME_SLOTS: u32 = u32::MAX;
            let (callee, site_slots): (u32, u32) = 'call: {
                match at.op {
                    Nop => {}
                    Mark if machine.engine.single_step => break 'dispatch Exit::Mark,
                    Mark if at.a == 0 => {}
                    Mark => {
                        at = Cursor(heap.at(at.a as u32));
                        continue 'dispatch;
                    }
                    Move => set!(long get!(long at.b)),
                    MoveTwo => {
                        set!(long get!(long at.b));
                        slot!(at.c).write(0, get!(long at.d));
                    }
                    Word => set!(long i64::from(at.c) << 32 | i64::from(at.b as u32)),
                    Shuffle => shuffle(stack, Addr(stack.address_of(slot!(at.b))), at.c),

                    Add => set!(int get!(int at.b).wrapping_add(get!(int at.c))),
                    Sub => set!(int get!(int at.b).wrapping_sub(get!(int at.c))),
                    Mul => set!(int get!(int at.b).wrapping_mul(get!(int at.c))),
                    Div => set!(int get!(int at.b).wrapping_div(divisor!(int))),
                    Rem => set!(int get!(int at.b).wrapping_rem(divisor!(int))),
                    Shl => set!(int get!(int at.b).wrapping_shl(get!(int at.c) as u32)),
                    Shr => set!(int get!(int at.b).wrapping_shr(get!(int at.c) as u32)),
                    Ushr => set!(int(get!(int at.b) as u32).wrapping_shr(get!(int at.c) as u32) as i32),
                    And => set!(int get!(int at.b) & get!(int at.c)),
                    Or => set!(int get!(int at.b) | get!(int at.c)),
                    Xor => set!(int get!(int at.b) ^ get!(int at.c)),
                    AddConstant => set!(int get!(int at.b).wrapping_add(at.c)),
                    MulConstant => set!(int get!(int at.b).wrapping_mul(at.c)),
                    DivConstant => set!(int get!(int at.b) / at.c.max(1)),
                    RemConstant => set!(int get!(int at.b) % at.c.max(1)),
                    ShlConstant => set!(int get!(int at.b).wrapping_shl(at.c as u32)),
                    ShrConstant => set!(int get!(int at.b).wrapping_shr(at.c as u32)),
                    UshrConstant => set!(int(get!(int at.b) as u32).wrapping_shr(at.c as u32) as i32),
                    AndConstant => set!(int get!(int at.b) & at.c),
                    OrConstant => set!(int get!(int at.b) | at.c),
                    XorConstant => set!(int get!(int at.b) ^ at.c),
                    AddLong => set!(long get!(long at.b).wrapping_add(get!(long at.c))),
                    SubLong => set!(long get!(long at.b).wrapping_sub(get!(long at.c))),
                    MulLong => set!(long get!(long at.b).wrapping_mul(get!(long at.c))),
                    DivLong => set!(long get!(long at.b).wrapping_div(divisor!(long))),
                    RemLong => set!(long get!(long at.b).wrapping_rem(divisor!(long))),
                    ShlLong => set!(long get!(long at.b).wrapping_shl(get!(int at.c) as u32)),
                    ShrLong => set!(long get!(long at.b).wrapping_shr(get!(int at.c) as u32)),
                    UshrLong => set!(long(get!(long at.b) as u64).wrapping_shr(get!(int at.c) as u32) as i64),
                    AndLong => set!(long get!(long at.b) & get!(long at.c)),
                    OrLong => set!(long get!(long at.b) | get!(long at.c)),
                    XorLong => set!(long get!(long at.b) ^ get!(long at.c)),
                    AddFloat => set!(float get!(float at.b) + get!(float at.c)),
                    SubFloat => set!(float get!(float at.b) - get!(float at.c)),
                    MulFloat => set!(float get!(float at.b) * get!(float at.c)),
                    DivFloat => set!(float get!(float at.b) / get!(float at.c)),
                    RemFloat => set!(float remainder(get!(float at.b).into(), get!(float at.c).into()) as f32),
                    AddDouble => set!(double get!(double at.b) + get!(double at.c)),
                    SubDouble => set!(double get!(double at.b) - get!(double at.c)),
                    MulDouble => set!(double get!(double at.b) * get!(double at.c)),
                    DivDouble => set!(double get!(double at.b) / get!(double at.c)),
                    RemDouble => set!(double remainder(get!(double at.b), get!(double at.c))),
                    Negate => set!(int get!(int at.b).wrapping_neg()),
                    NegateLong => set!(long get!(long at.b).wrapping_neg()),
                    NegateFloat => set!(float - get!(float at.b)),
                    NegateDouble => set!(double - get!(double at.b)),
                    IntToLong => set!(long get!(int at.b).into()),
                    IntToFloat => set!(float get!(int at.b) as f32),
                    IntToDouble => set!(double get!(int at.b).into()),
                    IntToByte => set!(int(get!(int at.b) as i8).into()),
                    IntToChar => set!(int(get!(int at.b) as u16).into()),
                    IntToShort => set!(int(get!(int at.b) as i16).into()),
                    LongToInt => set!(int get!(long at.b) as i32),
                    LongToFloat => set!(float get!(long at.b) as f32),
                    LongToDouble => set!(double get!(long at.b) as f64),
                    FloatToInt => set!(int get!(float at.b) as i32),
                    FloatToLong => set!(long get!(float at.b) as i64),
                    FloatToDouble => set!(double get!(float at.b).into()),
                    DoubleToInt => set!(int get!(double at.b) as i32),
                    DoubleToLong => set!(long get!(double at.b) as i64),
                    DoubleToFloat => set!(float get!(double at.b) as f32),
                    CompareLong => set!(int compare(get!(long at.b), get!(long at.c), 0)),
                    CompareFloat => set!(int compare(get!(float at.b), get!(float at.c), at.d)),
                    CompareDouble => set!(int compare(get!(double at.b), get!(double at.c), at.d)),

                    IfEq => branch!(get!(int at.b) == get!(int at.c)),
                    IfNe => branch!(get!(int at.b) != get!(int at.c)),
                    IfLt => branch!(get!(int at.b) < get!(int at.c)),
                    IfGe => branch!(get!(int at.b) >= get!(int at.c)),
                    IfGt => branch!(get!(int at.b) > get!(int at.c)),
                    IfLe => branch!(get!(int at.b) <= get!(int at.c)),
                    IfEqConstant => branch!(get!(int at.b) == at.c),
                    IfNeConstant => branch!(get!(int at.b) != at.c),
                    IfLtConstant => branch!(get!(int at.b) < at.c),
                    IfGeConstant => branch!(get!(int at.b) >= at.c),
                    IfGtConstant => branch!(get!(int at.b) > at.c),
                    IfLeConstant => branch!(get!(int at.b) <= at.c),
                    IfNull => branch!(get!(reference at.b) == 0),
                    IfNotNull => branch!(get!(reference at.b) != 0),
                    IfSame => branch!(get!(reference at.b) == get!(reference at.c)),
                    IfNotSame => branch!(get!(reference at.b) != get!(reference at.c)),
                    Goto => {
                        jump!(at.a);
                        continue 'dispatch;
                    }
                    Loop => {
                        let header = Cursor(heap.at(at.a as u32));
                        let countdown = heap.read::<i32>(at.b as u32) - 1;
                        heap.write(at.b as u32, countdown);
                        fuel -= i32::from(header.cost);
                        if countdown <= 0 || fuel <= 0 {
                            std::hint::cold_path();
                            break 'dispatch Exit::BackEdge;
                        }
                        at = header;
                        continue 'dispatch;
                    }
                    DenseSwitch => {
                        take_case!((get!(int at.b).wrapping_sub(heap.read(at.a as u32)) as u32).min(at.c as u32))
                    }
                    SparseSwitch => take_case!(search(heap, at.a as u32, at.c as u32, get!(int at.b))),

                    GetByte => set!(int heap.read::<i8>(field!()).into()),
                    GetChar => set!(int heap.read::<u16>(field!()).into()),
                    GetShort => set!(int heap.read::<i16>(field!()).into()),
                    GetInt => set!(int heap.read(field!())),
                    GetLong => set!(long heap.read(field!())),
                    GetReference => set!(reference heap.read(field!())),
                    PutBoolean => heap.write(field!(), get!(int at.a) as u8 & 1),
                    PutByte => heap.write(field!(), get!(int at.a) as u8),
                    PutShort => heap.write(field!(), get!(int at.a) as u16),
                    PutInt => heap.write(field!(), get!(int at.a)),
                    PutLong => heap.write(field!(), get!(long at.a)),
                    PutReference => machine.runtime.heap.set_ref(field!(), Ref(get!(reference at.a))),
                    GetStaticByte => set!(int heap.read::<i8>(at.c as u32).into()),
                    GetStaticChar => set!(int heap.read::<u16>(at.c as u32).into()),
                    GetStaticShort => set!(int heap.read::<i16>(at.c as u32).into()),
                    GetStaticInt => set!(int heap.read(at.c as u32)),
                    GetStaticLong => set!(long heap.read(at.c as u32)),
                    GetStaticReference => set!(reference heap.read(at.c as u32)),
                    PutStaticBoolean => heap.write(at.c as u32, get!(int at.a) as u8 & 1),
                    PutStaticByte => heap.write(at.c as u32, get!(int at.a) as u8),
                    PutStaticShort => heap.write(at.c as u32, get!(int at.a) as u16),
                    PutStaticInt => heap.write(at.c as u32, get!(int at.a)),
                    PutStaticLong => heap.write(at.c as u32, get!(long at.a)),
                    PutStaticReference => heap.write(at.c as u32, get!(reference at.a)),
                    LoadByte => set!(int heap.read::<i8>(element!(1)).into()),
                    LoadChar => set!(int heap.read::<u16>(element!(2)).into()),
                    LoadShort => set!(int heap.read::<i16>(element!(2)).into()),
                    LoadInt => set!(int heap.read(element!(4))),
                    LoadLong => set!(long heap.read(element!(8))),
                    LoadReference => set!(reference heap.read(element!(4))),
                    StoreByte => {
                        let element = element!(1);
                        let mask = if heap.read::<i32>(get!(reference at.b)) == at.d { 1 } else { 0xff };
                        heap.write(element, get!(int at.a) as u8 & mask);
                    }
                    StoreShort => heap.write(element!(2), get!(int at.a) as u16),
                    StoreInt => heap.write(element!(4), get!(int at.a)),
                    StoreLong => heap.write(element!(8), get!(long at.a)),
                    StoreReference => {
                        let (element, value) = (element!(4), get!(reference at.a));
                        let array_class: u32 = heap.read(get!(reference at.b));
                        count_type!(value);
                        require!(value == 0 || is_instance!(value, heap.read(array_class + class_record::ELEMENT)));
                        machine.runtime.heap.set_ref(element, Ref(value));
                    }
                    ArrayLength => set!(int heap.read(object!() + LENGTH_OFFSET)),
                    New => set!(reference allocate!(at.d as u32)),
                    NewArray => {
                        let length = get!(int at.b) as u32;
                        require!(length <= LONGEST_QUICK_ARRAY);
                        let array = allocate!((ELEMENTS_OFFSET + (length << at.d) + 7) & !7);
                        heap.write(array + LENGTH_OFFSET, length);
                        set!(reference array);
                    }
                    CheckCast => {
                        let object = get!(reference at.b);
                        count_type!(object);
                        require!(object == 0 || is_instance!(object, at.c as u32));
                    }
                    InstanceOf => {
                        let object = get!(reference at.b);
                        count_type!(object);
                        set!(int(object != 0 && is_instance!(object, at.c as u32)).into());
                    }

                    InvokeStatic => {
                        count!(profile::COUNT);
                        break 'call (at.c as u32, SAME_SLOTS);
                    }
                    InvokeSpecial => {
                        object!();
                        count!(profile::COUNT);
                        break 'call (at.c as u32, SAME_SLOTS);
                    }
                    InvokeFinal => {
                        let receiver = object!();
                        count_type!(receiver);
                        break 'call (at.c as u32, SAME_SLOTS);
                    }
                    InvokeVirtual => {
                        let receiver = object!();
                        count_type!(receiver);
                        break 'call (heap.read(heap.read::<u32>(receiver) + at.c as u32), SAME_SLOTS);
                    }
                    InvokeInterface => {
                        let receiver = object!();
                        let interface: u32 = heap.read(at.c as u32);
                        let mut pair: u32 = heap.read(heap.read::<u32>(receiver) + class_record::ITABLE);
                        while heap.read::<u32>(pair) != interface {
                            require!(heap.read::<u32>(pair) != 0);
                            pair += 8;
                        }
                        count_type!(receiver);
                        let entry = heap.read::<u32>(pair + 4) + 4 * heap.read::<u32>(at.c as u32 + 4);
                        break 'call (heap.read(entry), SAME_SLOTS);
                    }
                    InvokeDynamic | InvokeHandle | InvokeLinker => {
                        let first = Addr(stack.address_of(slot!(at.b)));
                        machine.engine.fuel = fuel;
                        let Some(found) = machine.follow_handle(&at, first) else { break 'dispatch Exit::Careful };
                        count!(profile::COUNT);
                        break 'call found;
                    }
                    InvokeEmpty => count!(profile::COUNT),

                    ReturnVoid => leave!(false, 0, |_| ()),
                    ReturnInt => leave!(false, get!(int at.b).into(), |result: i64| set!(int result as i32)),
                    ReturnFloat => leave!(true, get!(int at.b).into(), |result: i64| set!(int result as i32)),
                    ReturnWord => leave!(false, get!(long at.b), |result| set!(long result)),
                    ReturnDouble => leave!(true, get!(long at.b), |result| set!(long result)),

                    MonitorEnter | LockMethod | LockClass => {
                        let object = if at.op == LockClass { 0 } else { object!() };
                        require!(machine.try_lock::<C>(heap.prologue(at.c as u32), Ref(object), at.d as u16));
                        // A new monitor may have moved the operands, or even the whole stack.
                        [stack, _] = origins(machine);
                        use_frame!(C::default().interpreted_bases(&machine.engine.stack));
                    }
                    MonitorExit => require!(machine.try_unlock::<C>(heap.prologue(at.c as u32), Ref(object!()))),
                    UnlockMethod => require!(machine.try_unlock_method::<C>(heap.prologue(at.c as u32), at.d)),

                    Unlinked | NewMultiArray | Throw | Native => break 'dispatch Exit::Careful,
                }
                at = at.offset(1);
                continue 'dispatch;
            };

            let first_argument = Addr(stack.address_of(slot!(at.b)));
            let invocations: u32 = heap.read(callee + method_record::INVOCATIONS);
            if invocations >= heap.read(callee + record::CALL_TRIGGER) {
                machine.engine.fuel = fuel;
                stack.set(Addr::PROGRAM_COUNTER, heap.address_of(at.0).into());
                let result = Addr(stack.address_of(slot!(at.a)));
                let outcome = machine.call_in_place::<C>(Cell(callee), first_argument, result);
                fuel = machine.engine.fuel;
                if let Err(exit) = outcome {
                    break exit;
                }
                at = at.offset(1);
                continue;
            }
            let header: u32 = heap.read(callee + record::ENTRY);
            let prologue = heap.prologue(header);
            let parameters = u32::from(prologue.parameter_slots);
            let slots = if site_slots == SAME_SLOTS { parameters } else { site_slots };
            let site = CallSite { first_argument, slots, appendix: slots < parameters };
            let (pc, limit) = (Pc(heap.address_of(at.0)), machine.engine.quick_limit);
            let Some(bases) = C::quick_call(&mut stack, prologue, site, pc, Instruction::after(pc), limit) else {
                break Exit::Call(Cell(callee));
            };
            heap.write(callee + method_record::INVOCATIONS, invocations + 1);
            use_frame!(bases);
            jump!(header + Decoded::HEADER_BYTES);
            if fuel <= 0 {
                break Exit::Poll;
            }
        };
        machine.engine.fuel = fuel;
        machine.engine.stack.set_pc(Pc(heap.address_of(at.0)));
        exit
    }
}

#[inline(always)]
fn compare<T: PartialOrd>(left: T, right: T, unordered: i32) -> i32 {
    left.partial_cmp(&right).map_or(unordered, |order| order as i32)
}

/// Exact, so it serves floats too.
#[inline(never)]
fn remainder(left: f64, right: f64) -> f64 {
    left % right
}

#[inline(never)]
fn shuffle(mut stack: Origin, first: Addr, number: i32) {
    let (taken, put_back) = SHUFFLES[number as usize].shuffle();
    let before: [u64; 4] = std::array::from_fn(|index| stack.get(first.words(-(index.min(taken - 1) as i32))));
    for (depth, &index) in (0..).zip(put_back) {
        stack.set(first.words(-depth), before[index]);
    }
}

/// The row of a switch table that has `key`, or else the default's.
#[inline(never)]
fn search(heap: Origin, table: u32, cases: u32, key: i32) -> u32 {
    let (mut low, mut high) = (0, cases);
    while low < high {
        let middle = low.midpoint(high);
        match heap.read::<i32>(table + 8 * middle).cmp(&key) {
            std::cmp::Ordering::Equal => return middle,
            std::cmp::Ordering::Less => low = middle + 1,
            std::cmp::Ordering::Greater => high = middle,
        }
    }
    cases
}

impl Machine<'_> {
    #[inline(never)]
    fn count_type(&mut self, counters: i32, object: u32) {
        profile::count_type(&mut self.runtime.heap, Cell(counters as u32), Ref(object));
    }

    #[inline(never)]
    fn search_supertypes(&mut self, sub: u32, sup: u32) -> bool {
        self.runtime.check_subtype(Cell(sub), Cell(sup))
    }
}
