//! The interpreter's own instructions. They live in the heap's fixed area, so that a [`Pc`] is an address.

use crate::frames::{Pc, Slot};
use crate::heap::Heap;

macro_rules! opcodes {
    ($($(#[$doc:meta])* $name:ident)*) => {
        /// Unless it says otherwise, an instruction reads the slots `b` and `c` and writes the slot `a`. In a
        /// `...Constant` form, `c` is the number itself. `d` is the address of its profile's counters, or 0.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u16)]
        pub enum Opcode { $($(#[$doc])* $name,)* }

        impl Opcode {
            const ALL: &[Opcode] = &[$(Opcode::$name,)*];
        }
    };
}

opcodes! {
    Nop
    /// Stands before each bytecode of a plain decoding. At the start of a block, `a` is the way back to the fused one.
    Mark
    /// Has not run yet. Linking turns it into one of the others.
    Unlinked
    /// Copies a word, whatever it holds.
    Move
    /// `a` from `b`, then `c` from `d`.
    MoveTwo
    /// The word whose halves are `b` and `c`.
    Word
    /// Rearranges the operands from `b` on, as the `StackOp` numbered `c` does.
    Shuffle

    Add Sub Mul Div Rem Shl Shr Ushr And Or Xor
    AddConstant MulConstant DivConstant RemConstant ShlConstant ShrConstant UshrConstant AndConstant OrConstant XorConstant
    AddLong SubLong MulLong DivLong RemLong ShlLong ShrLong UshrLong AndLong OrLong XorLong
    AddFloat SubFloat MulFloat DivFloat RemFloat
    AddDouble SubDouble MulDouble DivDouble RemDouble
    Negate NegateLong NegateFloat NegateDouble
    IntToLong IntToFloat IntToDouble IntToByte IntToChar IntToShort
    LongToInt LongToFloat LongToDouble FloatToInt FloatToLong FloatToDouble DoubleToInt DoubleToLong DoubleToFloat
    /// `d` is the result if the operands are unordered.
    CompareLong CompareFloat CompareDouble

    /// These go to the address `a`.
    IfEq IfNe IfLt IfGe IfGt IfLe
    IfEqConstant IfNeConstant IfLtConstant IfGeConstant IfGtConstant IfLeConstant
    IfNull IfNotNull IfSame IfNotSame Goto
    /// A back edge, and so a yieldpoint. `b` is the address of the method's loop countdown.
    Loop
    /// `a` is a table of `c` pairs of a key and an address, and then the default's. A dense one has consecutive keys.
    DenseSwitch SparseSwitch

    /// `c` is the field's offset. An int form serves floats too, and a long form doubles.
    GetByte GetChar GetShort GetInt GetLong GetReference
    /// These store the slot `a`.
    PutBoolean PutByte PutShort PutInt PutLong PutReference
    /// `c` is the field's address.
    GetStaticByte GetStaticChar GetStaticShort GetStaticInt GetStaticLong GetStaticReference
    PutStaticBoolean PutStaticByte PutStaticShort PutStaticInt PutStaticLong PutStaticReference
    /// `b` is the array and `c` the index.
    LoadByte LoadChar LoadShort LoadInt LoadLong LoadReference
    /// For `StoreByte`, `d` is the record of `boolean[]`.
    StoreByte StoreShort StoreInt StoreLong StoreReference
    ArrayLength
    /// `c` is the class record. For `New` and `NewArray`, `d` is its size word.
    New NewArray CheckCast InstanceOf

    /// The arguments are the operands from `b` on, and the result goes to `a`. `c` is the callee's record.
    InvokeStatic InvokeSpecial InvokeFinal
    /// `c` is the offset of the entry in a class record.
    InvokeVirtual
    /// `c` is the address of the interface's record and the method's index.
    InvokeInterface
    /// `c` is the address of the callee's record and of the appendix's root cell, or 0 for none. The first form is for
    /// `invokedynamic`, and the second has a receiver.
    InvokeDynamic InvokeHandle
    /// One of the method-handle linkers: `c` is the site's slots times 256, plus the linker's number.
    InvokeLinker
    /// `Object.<init>`, which is only counted.
    InvokeEmpty
    /// `c` is the address of the method's prologue.
    ReturnVoid ReturnInt ReturnFloat ReturnWord ReturnDouble
    /// So it is here. `b` is the object, and `d` the depth of the operand stack.
    MonitorEnter MonitorExit
    /// Locks the receiver in `b`, or the class.
    LockMethod LockClass
    /// Comes before each return of a method that locks. `d` is how many locks the frame should still hold.
    UnlockMethod

    /// These are always left to the careful path.
    NewMultiArray Throw Native
}

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Instruction {
    pub op: Opcode,
    /// What a jump to this instruction is charged: the price of its block, and of those that the block falls into.
    pub cost: u16,
    pub a: i32,
    pub b: i32,
    pub c: i32,
    pub d: i32,
}

impl Instruction {
    pub const BYTES: u32 = size_of::<Instruction>() as u32;

    pub fn new(op: Opcode, a: Slot, b: Slot, c: i32) -> Instruction {
        Instruction { op, cost: 0, a: a.0, b: b.0, c, d: 0 }
    }

    pub fn bare(op: Opcode) -> Instruction {
        Instruction::new(op, Slot(0), Slot(0), 0)
    }

    pub fn read(heap: &Heap, at: Pc) -> Instruction {
        let [a, b, c, d] = [4, 8, 12, 16].map(|offset| heap.get(at.0 + offset));
        Instruction { op: Opcode::ALL[usize::from(heap.get::<u16>(at.0))], cost: heap.get(at.0 + 2), a, b, c, d }
    }

    pub fn write(self, heap: &mut Heap, at: Pc) {
        heap.set(at.0, self.op as u16);
        heap.set(at.0 + 2, self.cost);
        for (offset, operand) in [(4, self.a), (8, self.b), (12, self.c), (16, self.d)] {
            heap.set(at.0 + offset, operand);
        }
    }

    /// Whether this is the first instruction of a synchronized method, which stands for no bytecode.
    pub fn locks_method(self) -> bool {
        matches!(self.op, Opcode::LockMethod | Opcode::LockClass)
    }

    pub fn after(pc: Pc) -> Pc {
        Pc(pc.0 + Instruction::BYTES)
    }

    pub fn before(pc: Pc) -> Pc {
        Pc(pc.0 - Instruction::BYTES)
    }
}
