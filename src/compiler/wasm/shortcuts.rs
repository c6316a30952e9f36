//! The usual cases of a few leaves, written in wasm.
//!
//! The way from emitted code into a leaf takes longer than comparing or copying a short string does. So a module has its
//! own function for each of these leaves that it calls, with a method's type. The function must give the result and the
//! cost that the leaf in `natives` would. Whatever is unusual it passes on to that leaf.
//!
//! They read sixteen bytes at a time, and so often read past an array's end. The heap always has that much beyond it.

use super::abi::{self, Helper, Signature, exchange};
use super::assembler::{Assembler, FUEL, Operand, Scope, at};
use crate::classfile::{FieldType, Kind};
use crate::compiler::ir::{Access, BinaryOp, Condition};
use crate::heap::Window;
use crate::heap::layout::{CLASS_OFFSET, ELEMENTS_OFFSET, LENGTH_OFFSET, OLD_START, class_record, shape};
use crate::runtime::{MethodId, Runtime};
use std::mem::offset_of;
use wasm_encoder::{BlockType, ValType};

const VECTOR_BYTES: i32 = 16;
/// The log2 of the bytes that a step pays for.
const BYTES_PER_STEP_SHIFT: i32 = 5;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Shortcut {
    ArrayCopy,
    Equals,
    Compare,
    /// On elements of `1 << shift` bytes.
    Mismatch {
        shift: u32,
    },
    IndexOfChar,
    CountPositives,
    Hash,
    /// `Unsafe`'s accesses, where they are to an array of bytes or to memory outside the heap.
    Get(Access),
    Put(Access),
    FusedMultiplyAdd,
}

impl Shortcut {
    /// `method` is a leaf.
    pub fn of(method: MethodId, runtime: &Runtime) -> Option<Shortcut> {
        let info = runtime.classes.method_info(method);
        Some(match (&*runtime.classes.holder(method).name, &*info.name) {
            ("java/lang/System", "arraycopy") => Self::ArrayCopy,
            ("java/lang/StringLatin1", "equals") => Self::Equals,
            ("java/lang/StringLatin1", "compareTo") => Self::Compare,
            ("java/lang/StringLatin1", "indexOfChar") => Self::IndexOfChar,
            ("java/lang/StringCoding", "countPositives") => Self::CountPositives,
            ("jdk/internal/util/ArraysSupport", "vectorizedHashCode") => Self::Hash,
            ("jdk/internal/util/ArraysSupport", "mismatch") => {
                Self::Mismatch { shift: FieldType::of(&info.descriptor[2..3])?.size().ilog2() }
            }
            ("java/lang/Math" | "java/lang/StrictMath", "fma") if info.descriptor.ends_with('D') => {
                Self::FusedMultiplyAdd
            }
            ("jdk/internal/misc/Unsafe", name) if info.descriptor.starts_with("(Ljava/lang/Object;J") => {
                let (verb, stored) = name.trim_end_matches("Unaligned").split_at_checked(3)?;
                let access = match stored {
                    "Byte" => Access::Byte,
                    "Short" => Access::Short,
                    "Char" => Access::Char,
                    "Int" => Access::Int,
                    "Long" => Access::Long,
                    _ => return None,
                };
                if verb == "get" { Self::Get(access) } else { Self::Put(access) }
            }
            _ => return None,
        })
    }
}

pub(super) const LOCALS: [ValType; 5] = [ValType::I32; 5];

struct Writer<'w, 'a> {
    wasm: &'w mut Assembler<'a>,
    /// Leads to the leaf.
    unusual: Scope,
    /// The locals: the addresses of two runs of elements, less `ELEMENTS_OFFSET`; their bytes; and two for a loop.
    left: u32,
    right: u32,
    bytes: u32,
    index: u32,
    bits: u32,
}

fn int(local: u32) -> Operand {
    Operand::Local(Kind::Int, local)
}

pub(super) fn write(wasm: &mut Assembler, shortcut: Shortcut, method: MethodId, signature: &Signature) {
    let arguments: Vec<_> =
        (FUEL + 1..).zip(&signature.parameters).map(|(local, &kind)| Operand::Local(kind, local)).collect();
    let [left, right, bytes, index, bits] = std::array::from_fn(|index| FUEL + 1 + (arguments.len() + index) as u32);
    let unusual = wasm.open_block();
    Writer { wasm, unusual, left, right, bytes, index, bits }.usual_case(shortcut, &arguments);
    wasm.code().local_get(FUEL).return_();
    wasm.close();
    let record = Operand::int(wasm.around.runtime.classes.method(method).record.0);
    wasm.call_leaf(record, &arguments, arguments.len());
    if let Some(kind) = signature.result {
        wasm.push(Operand::Exchanged(kind, exchange::RESULT));
    }
    wasm.push(Operand::FUEL);
}

impl Writer<'_, '_> {
    /// Leaves any result on wasm's stack.
    fn usual_case(&mut self, shortcut: Shortcut, arguments: &[Operand]) {
        let zero = Operand::int(0);
        match (shortcut, arguments) {
            (Shortcut::ArrayCopy, _) => self.array_copy(arguments),
            (Shortcut::Equals, &[left, right]) => self.equals(left, right),
            (Shortcut::Compare, &[left, right]) => self.compare(left, right),
            (Shortcut::Mismatch { shift }, &[left, right, length]) => {
                self.mismatch([(left, zero), (right, zero)], length, shift)
            }
            (Shortcut::Mismatch { shift }, &[left, left_start, right, right_start, length]) => {
                self.mismatch([(left, left_start), (right, right_start)], length, shift);
            }
            (Shortcut::IndexOfChar, &[text, wanted, from, to]) => self.index_of_char(text, wanted, from, to),
            (Shortcut::CountPositives, &[text, from, length]) => {
                self.find_bytes((text, from), length);
                self.search(|writer| writer.load_vector(writer.left));
                self.wasm.push(int(self.index));
            }
            (Shortcut::Hash, &[array, from, length, initial, element]) => {
                self.hash((array, from), length, initial, element)
            }
            (Shortcut::Get(access), &[_, array, offset]) => {
                self.raw_address(array, offset, access);
                self.wasm.load(access, 0);
            }
            (Shortcut::Put(access), &[_, array, offset, value]) => {
                self.raw_address(array, offset, access);
                self.wasm.push(value);
                self.wasm.store(access, 0);
            }
            (Shortcut::FusedMultiplyAdd, _) => self.wasm.call_helper(Helper::FusedMultiplyAdd, arguments),
            _ => self.wasm.branch(self.unusual),
        }
    }

    fn unusual_if(&mut self, condition: Condition, x: Operand, y: Operand) {
        self.wasm.test(condition, x, y);
        self.wasm.seldom_branch_if(self.unusual);
    }

    fn push_word(&mut self, object: Operand, offset: u32) {
        self.wasm.push(object);
        self.wasm.load_int(offset);
    }

    /// Requires an array to have `length` elements from `start` on. Null reads as empty, and is refused even then.
    fn require_range(&mut self, (array, start): (Operand, Operand), length: Operand) {
        self.wasm.binary(BinaryOp::Or, start, length);
        self.wasm.code().i32_const(0).i32_lt_s();
        self.wasm.binary(BinaryOp::Add, start, length);
        self.push_word(array, LENGTH_OFFSET);
        self.wasm.code().i32_gt_u().i32_or();
        self.wasm.push(array);
        self.wasm.code().i32_eqz().i32_or();
        self.wasm.seldom_branch_if(self.unusual);
    }

    /// Sets `left` and `right` to the starts of as many runs as are given, and `bytes` to their size.
    fn find_elements(&mut self, runs: &[(Operand, Operand)], length: Operand, shift: Operand) {
        for (&(array, start), address) in runs.iter().zip([self.left, self.right]) {
            self.require_range((array, start), length);
            self.wasm.binary(BinaryOp::Shl, start, shift);
            self.wasm.push(array);
            self.wasm.code().i32_add().local_set(address);
        }
        self.wasm.binary(BinaryOp::Shl, length, shift);
        self.wasm.code().local_set(self.bytes);
    }

    fn find_bytes(&mut self, run: (Operand, Operand), length: Operand) {
        self.find_elements(&[run], length, Operand::int(0));
    }

    fn load_vector(&mut self, run: u32) {
        let elements = at(self.wasm.around.heap + ELEMENTS_OFFSET);
        self.wasm.code().local_get(run).local_get(self.index).i32_add().v128_load(elements);
    }

    /// Sets `index` to that of the first byte whose top bit `hits` sets, or else to `bytes`.
    fn scan(&mut self, hits: impl FnOnce(&mut Self)) {
        let Writer { bytes, index, bits, .. } = *self;
        self.wasm.code().i32_const(0).local_set(index);
        let again = self.wasm.open_loop();
        hits(self);
        let mut code = self.wasm.code();
        code.i8x16_bitmask().local_tee(bits).i32_const(1 << VECTOR_BYTES).i32_or().i32_ctz();
        code.local_get(index)
            .i32_add()
            .local_tee(index)
            .local_get(bytes)
            .i32_lt_u()
            .local_get(bits)
            .i32_eqz()
            .i32_and();
        self.wasm.branch_if(again);
        self.wasm.close();
        self.least(index, int(index), int(bytes));
    }

    /// The same, and pays for the bytes that come before the hit.
    fn search(&mut self, hits: impl FnOnce(&mut Self)) {
        self.scan(hits);
        self.pay_for(self.index, BYTES_PER_STEP_SHIFT);
    }

    fn differences(&mut self) {
        self.load_vector(self.left);
        self.load_vector(self.right);
        self.wasm.code().i8x16_ne();
    }

    fn least(&mut self, local: u32, x: Operand, y: Operand) {
        self.wasm.push(x);
        self.wasm.push(y);
        self.wasm.test(Condition::Below, x, y);
        self.wasm.code().select().local_set(local);
    }

    /// Takes a step for each `1 << shift` of the number in a local. As in a leaf, the debt has a limit.
    fn pay_for(&mut self, amount: u32, shift: i32) {
        let mut code = self.wasm.code();
        code.local_get(FUEL).local_get(amount).i32_const(shift).i32_shr_u().i32_sub().local_tee(FUEL);
        code.i32_const(-abi::FUEL_RANGE)
            .local_get(FUEL)
            .i32_const(-abi::FUEL_RANGE)
            .i32_gt_s()
            .select()
            .local_set(FUEL);
    }

    /// Pushes what `found` does, or -1 if the search has come to the end.
    fn found_or_none(&mut self, found: impl FnOnce(&mut Assembler, Operand)) {
        found(self.wasm, int(self.index));
        self.wasm.push(Operand::int(u32::MAX));
        self.wasm.test(Condition::Below, int(self.index), int(self.bytes));
        self.wasm.code().select();
    }

    /// Sets `left` and `right` to two whole arrays, and `bytes` and `bits` to their lengths.
    fn find_arrays(&mut self, left: Operand, right: Operand) {
        for (array, address, length) in [(left, self.left, self.bytes), (right, self.right, self.bits)] {
            self.unusual_if(Condition::Eq, array, Operand::int(0));
            self.wasm.push(array);
            self.wasm.code().local_tee(address);
            self.wasm.load_int(LENGTH_OFFSET);
            self.wasm.code().local_set(length);
        }
    }

    fn equals(&mut self, left: Operand, right: Operand) {
        self.find_arrays(left, right);
        self.wasm.test(Condition::Eq, int(self.bytes), int(self.bits));
        self.wasm.open_if(BlockType::Result(ValType::I32));
        self.scan(Self::differences);
        self.pay_for(self.bytes, BYTES_PER_STEP_SHIFT);
        self.wasm.test(Condition::Eq, int(self.index), int(self.bytes));
        self.wasm.code().else_().i32_const(0);
        self.wasm.close();
    }

    fn compare(&mut self, left: Operand, right: Operand) {
        self.find_arrays(left, right);
        self.least(self.bytes, int(self.bytes), int(self.bits));
        self.search(Self::differences);
        for array in [left, right] {
            self.wasm.binary(BinaryOp::Add, array, int(self.index));
            self.load_unsigned_byte();
        }
        self.wasm.code().i32_sub();
        self.push_word(left, LENGTH_OFFSET);
        self.push_word(right, LENGTH_OFFSET);
        self.wasm.code().i32_sub();
        self.wasm.test(Condition::Below, int(self.index), int(self.bytes));
        self.wasm.code().select();
    }

    fn load_unsigned_byte(&mut self) {
        let elements = at(self.wasm.around.heap + ELEMENTS_OFFSET);
        self.wasm.code().i32_load8_u(elements);
    }

    fn mismatch(&mut self, runs: [(Operand, Operand); 2], length: Operand, shift: u32) {
        self.find_elements(&runs, length, Operand::int(shift));
        self.search(Self::differences);
        self.found_or_none(|wasm, index| wasm.binary(BinaryOp::Ushr, index, Operand::int(shift)));
    }

    fn index_of_char(&mut self, text: Operand, wanted: Operand, from: Operand, to: Operand) {
        self.unusual_if(Condition::Below, Operand::int(u8::MAX.into()), wanted);
        self.wasm.binary(BinaryOp::Sub, to, from);
        self.wasm.code().local_set(self.bytes);
        self.find_bytes((text, from), int(self.bytes));
        self.search(|writer| {
            writer.load_vector(writer.left);
            writer.wasm.push(wanted);
            writer.wasm.code().i8x16_splat().i8x16_eq();
        });
        self.found_or_none(|wasm, index| wasm.binary(BinaryOp::Add, index, from));
    }

    fn hash(&mut self, run: (Operand, Operand), length: Operand, initial: Operand, element: Operand) {
        /// How `vectorizedHashCode` names the unsigned bytes of a Latin-1 string.
        const T_BOOLEAN: u32 = 4;
        let Writer { left, bytes, index, bits: hash, .. } = *self;
        self.unusual_if(Condition::Ne, element, Operand::int(T_BOOLEAN));
        self.find_bytes(run, length);
        self.pay_for(bytes, 1);
        self.wasm.push(initial);
        self.wasm.code().local_set(hash).i32_const(0).local_set(index);
        let again = self.wasm.open_loop();
        self.wasm.test(Condition::Below, int(index), int(bytes));
        self.wasm.open_if(BlockType::Empty);
        self.wasm.code().local_get(hash).i32_const(31).i32_mul().local_get(left).local_get(index).i32_add();
        self.load_unsigned_byte();
        self.wasm.code().i32_add().local_set(hash).local_get(index).i32_const(1).i32_add().local_set(index);
        self.wasm.branch(again);
        self.wasm.close();
        self.wasm.close();
        self.wasm.push(int(hash));
    }

    /// Pushes the place in linear memory that `Unsafe` means by a base and an offset.
    fn raw_address(&mut self, base: Operand, offset: Operand, access: Access) {
        let (found, in_array) = (self.wasm.open_with_int(), self.wasm.open_block());
        self.wasm.push(base);
        self.wasm.branch_if(in_array);
        self.address_in_arena(offset, access);
        self.wasm.branch(found);
        self.wasm.close();
        self.address_in_bytes(base, offset, access);
        self.wasm.close();
    }

    fn address_in_arena(&mut self, address: Operand, access: Access) {
        let window = std::ptr::from_ref(self.wasm.around.runtime.heap.arena.window()).expose_provenance();
        let field = |wasm: &mut Assembler, access, offset: usize| {
            wasm.code().i32_const(0);
            wasm.load(access, (window + offset) as u32);
        };
        let distance = |wasm: &mut Assembler| {
            wasm.push(address);
            field(wasm, Access::Long, offset_of!(Window, address));
            wasm.code().i64_sub();
        };
        // It is outside if it starts before the window, which makes the distance huge, or ends after it.
        distance(self.wasm);
        self.wasm.code().i64_const(i32::MAX.into()).i64_gt_u();
        distance(self.wasm);
        self.wasm.code().i32_wrap_i64().i32_const(access.size() as i32).i32_add();
        field(self.wasm, Access::Int, offset_of!(Window, length));
        self.wasm.code().i32_gt_u().i32_or();
        self.wasm.expect(false);
        self.wasm.open_if(BlockType::Empty);
        self.wasm.call_helper_with(Helper::OpenWindow, |wasm| {
            for shift in [0, 32] {
                wasm.push(address);
                wasm.code().i64_const(shift).i64_shr_u().i32_wrap_i64();
            }
            wasm.push(Operand::int(access.size()));
        });
        self.wasm.code().i32_eqz();
        self.wasm.branch_if(self.unusual);
        self.wasm.close();
        distance(self.wasm);
        self.wasm.code().i32_wrap_i64();
        field(self.wasm, Access::Int, offset_of!(Window, place));
        self.wasm.code().i32_add();
    }

    fn address_in_bytes(&mut self, array: Operand, offset: Operand, access: Access) {
        let runtime = self.wasm.around.runtime;
        self.push_word(array, CLASS_OFFSET);
        self.wasm.code().i32_const(runtime.classes[runtime.known.byte_array].record.0 as i32).i32_ne();
        // Before the elements, or past 2 GB, this difference is too large.
        self.wasm.push(offset);
        self.wasm.code().i64_const(ELEMENTS_OFFSET.into()).i64_sub().i64_const(i32::MAX.into()).i64_gt_u().i32_or();
        self.wasm.push(offset);
        self.wasm
            .code()
            .i32_wrap_i64()
            .local_tee(self.index)
            .i32_const(access.size() as i32 - ELEMENTS_OFFSET as i32)
            .i32_add();
        self.push_word(array, LENGTH_OFFSET);
        self.wasm.code().i32_gt_u().i32_or();
        self.wasm.seldom_branch_if(self.unusual);
        self.wasm.binary(BinaryOp::Add, array, int(self.index));
        self.wasm.push(Operand::int(self.wasm.around.heap));
        self.wasm.code().i32_add();
    }

    /// Up to one vector is copied here, where no write barrier is needed. A helper copies more, between like arrays.
    fn array_copy(&mut self, arguments: &[Operand]) {
        let &[from, start, to, place, length] = arguments else { unreachable!("it takes five arguments") };
        let (class, shift, unusual) = (int(self.bits), self.index, self.unusual);
        self.unusual = self.wasm.open_block();
        self.push_word(from, CLASS_OFFSET);
        self.wasm.code().local_tee(self.bits);
        self.push_word(to, CLASS_OFFSET);
        self.wasm.code().i32_ne();
        self.push_word(class, class_record::SHAPE);
        self.wasm.code().i32_const(shape::PRIMITIVE_ARRAY as i32).i32_ne();
        self.push_word(class, class_record::SHAPE);
        self.wasm.code().i32_const(shape::REFERENCE_ARRAY as i32).i32_ne();
        self.wasm.test(Condition::NotBelow, to, Operand::int(OLD_START));
        self.wasm.code().i32_or().i32_and().i32_or();
        self.wasm.seldom_branch_if(self.unusual);
        self.push_word(class, class_record::SIZE);
        self.wasm.code().local_set(shift);
        self.find_elements(&[(from, start), (to, place)], length, int(shift));
        self.unusual_if(Condition::Below, Operand::int(VECTOR_BYTES as u32), int(self.bytes));

        let (elements, lanes) = (at(self.wasm.around.heap + ELEMENTS_OFFSET), std::array::from_fn(|lane| lane as u8));
        let mut code = self.wasm.code();
        code.local_get(self.right).local_get(self.left).v128_load(elements).local_get(self.right).v128_load(elements);
        code.local_get(self.bytes).i8x16_splat().v128_const(i128::from_le_bytes(lanes)).i8x16_gt_s();
        code.v128_bitselect().v128_store(elements).local_get(FUEL).return_();
        self.wasm.close();

        self.unusual = unusual;
        self.wasm.call_helper(Helper::CopyArray, &[&[Operand::FUEL], arguments].concat());
        self.wasm.code().local_tee(self.bits).i32_const(abi::UNWINDING).i32_eq();
        self.wasm.seldom_branch_if(unusual);
        self.wasm.code().local_get(self.bits).local_set(FUEL);
    }
}
