//! The interpreter's instruction set.
//!
//! Instructions are grouped by *format*, which names their operands. A [`Slot`] is a word of the frame, so `Add` reads
//! the words `left` and `right` and writes the word `result`. `counters` is the bytecode's place in the method's
//! profile, or 0 while it has none.
//!
//! An instruction that names something in the constant pool starts as an `Unlinked...` one of the same format, and
//! is rewritten the first time that it runs. Real JVMs call that quickening.

use super::encoding::{Operand, instructions};
use crate::compiler::wasm::abi::LINKERS;
use crate::frames::{Pc, Slot};
use crate::heap::{Cell, Heap};
use crate::runtime::HandleIntrinsic;

pub use super::encoding::{COST_OFFSET, OPERANDS_OFFSET};

instructions! {
    Empty {} {
        Nop: "Does nothing. It holds the cost of a block that has no other instruction.",
        AccessPoll: "Under a seeded schedule, stands before each access to a field or an element. It is a yieldpoint.",
    }

    /// At the start of a block, `fused` is the way back to the fused decoding. Elsewhere it is [`Pc::NONE`].
    Marker { fused: Pc } {
        Mark: "Stands before each bytecode of a plain decoding, as a place to stop or to resume.",
    }

    Literal { result: Slot, low: u32, high: u32 } {
        Word: "Writes the word that has these halves.",
    }

    TwoMoves { first_to: Slot, first_from: Slot, second_to: Slot, second_from: Slot } {
        MoveTwo: "Copies one word and then another, with one dispatch.",
    }

    /// `which` indexes [`super::select::SHUFFLES`].
    Rearrangement { first: Slot, which: u32 } {
        Shuffle: "Rearranges the operands from `first` on, as `swap` or a `dup_x` does.",
    }

    Unary { result: Slot, input: Slot } {
        Move: "Copies a word, whatever it holds.",
        Negate: "`-input`, on an int.",
        NegateLong: "`-input`, on a long.",
        NegateFloat: "`-input`, on a float.",
        NegateDouble: "`-input`, on a double.",
        IntToLong: "`(long) input`, from an int.",
        IntToFloat: "`(float) input`, from an int.",
        IntToDouble: "`(double) input`, from an int.",
        IntToByte: "`(byte) input`, from an int.",
        IntToChar: "`(char) input`, from an int.",
        IntToShort: "`(short) input`, from an int.",
        LongToInt: "`(int) input`, from a long.",
        LongToFloat: "`(float) input`, from a long.",
        LongToDouble: "`(double) input`, from a long.",
        FloatToInt: "`(int) input`, from a float.",
        FloatToLong: "`(long) input`, from a float.",
        FloatToDouble: "`(double) input`, from a float.",
        DoubleToInt: "`(int) input`, from a double.",
        DoubleToLong: "`(long) input`, from a double.",
        DoubleToFloat: "`(float) input`, from a double.",
        ArrayLength: "`input.length`.",
        NewMultiArray: "Allocates nested arrays, whose lengths start at `input`. It always takes the slow path.",
    }

    Binary { result: Slot, left: Slot, right: Slot } {
        Add: "`left + right`, on ints.",
        Sub: "`left - right`, on ints.",
        Mul: "`left * right`, on ints.",
        Div: "`left / right`, on ints. A zero divisor takes the slow path.",
        Rem: "`left % right`, on ints. A zero divisor takes the slow path.",
        Shl: "`left << right`, on ints.",
        Shr: "`left >> right`, on ints.",
        Ushr: "`left >>> right`, on ints.",
        And: "`left & right`, on ints.",
        Or: "`left | right`, on ints.",
        Xor: "`left ^ right`, on ints.",
        AddLong: "`left + right`, on longs.",
        SubLong: "`left - right`, on longs.",
        MulLong: "`left * right`, on longs.",
        DivLong: "`left / right`, on longs. A zero divisor takes the slow path.",
        RemLong: "`left % right`, on longs. A zero divisor takes the slow path.",
        ShlLong: "`left << right`, on a long and an int.",
        ShrLong: "`left >> right`, on a long and an int.",
        UshrLong: "`left >>> right`, on a long and an int.",
        AndLong: "`left & right`, on longs.",
        OrLong: "`left | right`, on longs.",
        XorLong: "`left ^ right`, on longs.",
        AddFloat: "`left + right`, on floats.",
        SubFloat: "`left - right`, on floats.",
        MulFloat: "`left * right`, on floats.",
        DivFloat: "`left / right`, on floats.",
        RemFloat: "`left % right`, on floats.",
        AddDouble: "`left + right`, on doubles.",
        SubDouble: "`left - right`, on doubles.",
        MulDouble: "`left * right`, on doubles.",
        DivDouble: "`left / right`, on doubles.",
        RemDouble: "`left % right`, on doubles.",
    }

    /// On an int and a constant.
    BinaryWithConstant { result: Slot, left: Slot, right: i32 } {
        AddConstant: "`left + right`. It serves for subtraction too.",
        MulConstant: "`left * right`.",
        DivConstant: "`left / right`, where `right` is positive.",
        RemConstant: "`left % right`, where `right` is positive.",
        ShlConstant: "`left << right`.",
        ShrConstant: "`left >> right`.",
        UshrConstant: "`left >>> right`.",
        AndConstant: "`left & right`.",
        OrConstant: "`left | right`.",
        XorConstant: "`left ^ right`.",
    }

    /// The result is -1, 0 or 1, or `unordered` if either operand is a NaN.
    Comparison { result: Slot, left: Slot, right: Slot, unordered: i32 } {
        CompareLong: "Compares two longs.",
        CompareFloat: "Compares two floats.",
        CompareDouble: "Compares two doubles.",
    }

    Branch { target: Pc, left: Slot, right: Slot, counters: Cell } {
        IfEq: "Jumps if `left == right`, on ints.",
        IfNe: "Jumps if `left != right`, on ints.",
        IfLt: "Jumps if `left < right`, on ints.",
        IfGe: "Jumps if `left >= right`, on ints.",
        IfGt: "Jumps if `left > right`, on ints.",
        IfLe: "Jumps if `left <= right`, on ints.",
        IfSame: "Jumps if `left == right`, on references.",
        IfNotSame: "Jumps if `left != right`, on references.",
    }

    BranchOnConstant { target: Pc, left: Slot, right: i32, counters: Cell } {
        IfEqConstant: "Jumps if `left == right`.",
        IfNeConstant: "Jumps if `left != right`.",
        IfLtConstant: "Jumps if `left < right`.",
        IfGeConstant: "Jumps if `left >= right`.",
        IfGtConstant: "Jumps if `left > right`.",
        IfLeConstant: "Jumps if `left <= right`.",
        IfNull: "Jumps if `left` is null.",
        IfNotNull: "Jumps if `left` is not null.",
    }

    Jump { target: Pc } {
        Goto: "Jumps forwards.",
    }

    /// `countdown` is the address of the back edges that the method has left until the tier policy looks at it.
    BackEdge { header: Pc, countdown: u32 } {
        Loop: "Jumps back to a loop's header. It is a yieldpoint, and is where OSR starts.",
    }

    /// `table` has a row for each case and then the default's. A row is a key and a [`Pc`].
    Switch { table: u32, key: Slot, cases: u32, counters: Cell } {
        DenseSwitch: "Indexes a table whose keys are consecutive.",
        SparseSwitch: "Searches a table whose keys are sorted.",
    }

    /// A null object takes the slow path, here and below.
    Field { value: Slot, object: Slot, offset: u32 } {
        UnlinkedField: "A `getfield` or `putfield` that has not run yet.",
        GetByte: "Reads a byte or a boolean.",
        GetChar: "Reads a char.",
        GetShort: "Reads a short.",
        GetInt: "Reads an int or a float.",
        GetLong: "Reads a long or a double.",
        GetReference: "Reads a reference.",
        PutBoolean: "Writes the low bit of an int.",
        PutByte: "Writes a byte.",
        PutShort: "Writes a short or a char.",
        PutInt: "Writes an int or a float.",
        PutLong: "Writes a long or a double.",
        PutReference: "Writes a reference, with the collector's write barrier.",
    }

    Static { value: Slot, address: u32 } {
        UnlinkedStatic: "A `getstatic`, `putstatic` or `ldc` that has not run yet.",
        GetStaticByte: "Reads a byte or a boolean.",
        GetStaticChar: "Reads a char.",
        GetStaticShort: "Reads a short.",
        GetStaticInt: "Reads an int or a float.",
        GetStaticLong: "Reads a long or a double.",
        GetStaticReference: "Reads a reference.",
        PutStaticBoolean: "Writes the low bit of an int.",
        PutStaticByte: "Writes a byte.",
        PutStaticShort: "Writes a short or a char.",
        PutStaticInt: "Writes an int or a float.",
        PutStaticLong: "Writes a long or a double.",
        PutStaticReference: "Writes a reference. A static is a root, and so needs no barrier.",
    }

    /// An index that is out of range takes the slow path.
    Element { value: Slot, array: Slot, index: Slot } {
        LoadByte: "Reads a byte or a boolean.",
        LoadChar: "Reads a char.",
        LoadShort: "Reads a short.",
        LoadInt: "Reads an int or a float.",
        LoadLong: "Reads a long or a double.",
        LoadReference: "Reads a reference.",
        StoreShort: "Writes a short or a char.",
        StoreInt: "Writes an int or a float.",
        StoreLong: "Writes a long or a double.",
    }

    /// `boolean_array` is the class record of `boolean[]`.
    ByteElement { value: Slot, array: Slot, index: Slot, boolean_array: Cell } {
        StoreByte: "Writes a byte, or just its low bit if the array holds booleans.",
    }

    ReferenceElement { value: Slot, array: Slot, index: Slot, counters: Cell } {
        StoreReference: "Writes a reference, if it is an instance of the array's element class.",
    }

    /// `size` is an instance's bytes, or the log2 of an element's. A full nursery takes the slow path.
    Allocation { result: Slot, length: Slot, class: Cell, size: u32 } {
        UnlinkedAllocation: "A `new`, `newarray` or `anewarray` that has not run yet.",
        New: "Allocates an instance.",
        NewArray: "Allocates an array of `length` elements.",
    }

    TypeTest { result: Slot, object: Slot, class: Cell, counters: Cell } {
        UnlinkedTypeTest: "A `checkcast` or `instanceof` that has not met an object yet.",
        CheckCast: "Takes the slow path, which throws, unless the object is null or an instance.",
        InstanceOf: "`object instanceof class`, as 1 or 0.",
    }

    /// The arguments are the operands from `arguments` on. Each instruction says what its `linkage` is.
    Invocation { result: Slot, arguments: Slot, linkage: u32, counters: Cell } {
        UnlinkedCall: "A call that has not run yet.",
        InvokeStatic: "Calls the method whose record is `linkage`.",
        InvokeSpecial: "The same, with a receiver.",
        InvokeFinal: "The same, for a virtual call that can reach only one method. It profiles the receiver.",
        InvokeVirtual: "Calls the method at index `linkage` of the receiver's vtable.",
        InvokeInterface: "Searches the receiver's itable. `linkage` points to the interface and the method's index.",
        InvokeDynamic: "Calls a linked site. `linkage` points to its adapter's record and its appendix's cell, or 0.",
        InvokeHandle: "The same, on a method handle.",
        InvokeLinker: "A linker of method handles. `linkage` is the site's slots times 256, plus the linker's number.",
        InvokeEmpty: "Counts a call of `Object.<init>`, and does not make it.",
    }

    /// `prologue` is the address of the method's own, here and below.
    Return { value: Slot, prologue: u32 } {
        ReturnVoid: "Returns nothing.",
        ReturnInt: "Returns an int, in a general register.",
        ReturnFloat: "Returns a float, in a floating-point register.",
        ReturnWord: "Returns a long or a reference, in a general register.",
        ReturnDouble: "Returns a double, in a floating-point register.",
    }

    /// `depth` is that of the operand stack, which a new monitor may have to move.
    Monitor { object: Slot, prologue: u32, depth: u32 } {
        MonitorEnter: "Locks the object. If another thread holds it, the slow path waits.",
        MonitorExit: "Unlocks the object.",
        LockMethod: "Starts a synchronized method, by locking its receiver.",
        LockClass: "Starts a static synchronized method, by locking its class.",
    }

    /// `held` is how many locks the frame should hold still: 1 in a synchronized method, else 0.
    MethodExit { prologue: u32, held: u32 } {
        UnlockMethod: "Comes before each return of a method that locks, and releases the method's own lock.",
    }

    Exception { exception: Slot } {
        Throw: "Throws. It always takes the slow path.",
    }

    NativeBody { result: Slot } {
        Native: "Is the whole body of a native method, and runs its Rust. It always takes the slow path.",
    }
}

const _: () = assert!(Instruction::BYTES == OPERANDS_OFFSET + 4 * 4);

/// Larger arrays are left to the slow path, since the heap may put them straight into old space.
pub const LONGEST_QUICK_ARRAY: u32 = 1024;

impl Switch {
    /// The key and the target of each case, and then the default's.
    pub fn rows(self, heap: &Heap) -> impl Iterator<Item = (i32, Pc)> {
        (self.table..).step_by(8).take(self.cases as usize + 1).map(|row| (heap.get(row), Pc(heap.get(row + 4))))
    }
}

/// A call of one of the linkers of method handles, which the `linkage` of an `InvokeLinker` holds.
#[derive(Clone, Copy)]
pub struct LinkerCall {
    pub linker: HandleIntrinsic,
    pub slots: u32,
}

impl LinkerCall {
    pub fn from_linkage(linkage: u32) -> LinkerCall {
        LinkerCall { linker: LINKERS[linkage as usize & 0xff], slots: linkage >> 8 }
    }

    pub fn linkage(self) -> u32 {
        self.slots << 8 | LINKERS.iter().take_while(|&&other| other != self.linker).count() as u32
    }
}

impl Instruction {
    pub const BYTES: u32 = size_of::<Instruction>() as u32;

    pub fn read(heap: &Heap, at: Pc) -> Instruction {
        let words = [0, 4, 8, 12].map(|offset| heap.get(at.0 + OPERANDS_OFFSET + offset));
        Instruction::from_parts(heap.get(at.0), words)
    }

    /// Leaves the cost as it is.
    pub fn write(self, heap: &mut Heap, at: Pc) {
        let (opcode, words) = self.to_parts();
        heap.set(at.0, opcode);
        for (address, word) in (at.0 + OPERANDS_OFFSET..).step_by(4).zip(words) {
            heap.set(address, word);
        }
    }

    /// What a jump to an instruction is charged: the price of its block, and of those that the block falls into.
    pub fn cost(heap: &Heap, at: Pc) -> u16 {
        heap.get(at.0 + COST_OFFSET)
    }

    pub fn after(pc: Pc) -> Pc {
        Pc(pc.0 + Instruction::BYTES)
    }

    pub fn before(pc: Pc) -> Pc {
        Pc(pc.0 - Instruction::BYTES)
    }

    /// The instruction that writes a constant word.
    pub fn word(result: Slot, word: u64) -> Instruction {
        Instruction::Word(Literal { result, low: word as u32, high: (word >> 32) as u32 })
    }

    /// Whether this is the first instruction of a synchronized method, which stands for no bytecode.
    pub fn locks_method(self) -> bool {
        matches!(self, Instruction::LockMethod(_) | Instruction::LockClass(_))
    }

    pub fn is_linked(self) -> bool {
        use Instruction::*;
        !matches!(
            self,
            UnlinkedField(_) | UnlinkedStatic(_) | UnlinkedAllocation(_) | UnlinkedTypeTest(_) | UnlinkedCall(_)
        )
    }

    /// Whether it is a call that is really made.
    pub fn is_linked_call(mut self) -> bool {
        self.is_linked()
            && !matches!(self, Instruction::InvokeEmpty(_))
            && matches!(self.operands(), Operands::Invocation(_))
    }

    /// Where the result goes, of an instruction that has one.
    pub fn result(&mut self) -> Option<&mut Slot> {
        match self.operands() {
            Operands::Literal(Literal { result, .. })
            | Operands::Unary(Unary { result, .. })
            | Operands::Binary(Binary { result, .. })
            | Operands::BinaryWithConstant(BinaryWithConstant { result, .. })
            | Operands::Comparison(Comparison { result, .. })
            | Operands::Field(Field { value: result, .. })
            | Operands::Static(Static { value: result, .. })
            | Operands::Element(Element { value: result, .. })
            | Operands::Allocation(Allocation { result, .. })
            | Operands::TypeTest(TypeTest { result, .. })
            | Operands::Invocation(Invocation { result, .. })
            | Operands::NativeBody(NativeBody { result }) => Some(result),
            _ => None,
        }
    }

    pub fn counters(&mut self) -> Option<&mut Cell> {
        match self.operands() {
            Operands::Branch(Branch { counters, .. })
            | Operands::BranchOnConstant(BranchOnConstant { counters, .. })
            | Operands::Switch(Switch { counters, .. })
            | Operands::ReferenceElement(ReferenceElement { counters, .. })
            | Operands::TypeTest(TypeTest { counters, .. })
            | Operands::Invocation(Invocation { counters, .. }) => Some(counters),
            _ => None,
        }
    }
}
