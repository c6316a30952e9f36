//! The one trait that a frame convention implements.
//!
//! There are three kinds of frame. An *interpreted* frame has a place for each local and operand. A *compiled* frame
//! has spill slots. An *entry* frame is pushed when the VM itself calls Java: it stands in for the C frames that a
//! real VM would have there, and saves the registers of the frame that was interrupted.

use super::{
    Addr, Bases, Claims, CompiledBases, CompiledLayout, DeoptRule, Layout, Location, MethodShape, Pc, Prologue,
};
use super::{Register, Slot, Stack, Target, Words};
use crate::classfile::Kind;
use crate::events::RegisterWindows;
use crate::heap::Value;

#[derive(Clone, Copy, Debug)]
pub enum FrameKind<'a> {
    Interpreted(&'a Layout),
    Compiled(&'a CompiledLayout),
    Entry,
}

/// A call made by an interpreted frame, whose arguments are on its operand stack.
#[derive(Clone, Copy, Debug)]
pub struct CallSite {
    /// The word of the first argument. The others follow at lower addresses.
    pub first_argument: Addr,
    /// How many slots the site's own descriptor names.
    pub slots: u32,
    /// Whether one more argument, which the site does not name, lies just below those. The class library adds such an
    /// *appendix* to calls of method handles and to `invokedynamic`.
    pub appendix: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Caller {
    Interpreted(CallSite),
    Compiled,
    Entry,
}

/// A call from the youngest frame.
#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    pub caller: Caller,
    pub return_to: Pc,
    /// The callee's parameters, and a value for each.
    pub kinds: &'a [Kind],
    pub values: &'a [Value],
}

/// The arguments of a call that is being made, one value for each. Few calls have more than fit without an allocation.
pub type Arguments = smallvec::SmallVec<[Value; 6]>;

/// What deoptimisation knows when it pushes an interpreted frame that no call is making.
#[derive(Clone, Copy, Debug)]
pub struct Rebuild {
    pub caller: Caller,
    pub return_to: Pc,
    /// False if the caller was inlined too, and has just been rebuilt itself.
    pub outermost: bool,
    /// Whether the caller stands at `invokedynamic` or a signature-polymorphic call.
    pub handle_site: bool,
    pub rule: DeoptRule,
    /// `--bug deopt-locals`.
    pub trust_parameter_size: bool,
}

/// One frame, as found by walking from the youngest towards the oldest.
#[derive(Clone, Debug)]
pub struct Frame {
    pub fp: Addr,
    /// The frame is the words from `low` up to, but without, `high`.
    pub low: Addr,
    pub high: Addr,
    pub pc: Pc,
    /// The word from which `pc` was read.
    pub pc_at: Addr,
    /// Where this frame's value of each register is now: still in the register, or in some frame's save area.
    pub(super) registers: [Addr; Register::COUNT],
    /// How many younger frames there are.
    pub depth: u32,
}

impl Frame {
    pub fn register(&self, register: Register) -> Addr {
        self.registers[usize::from(register.0)]
    }

    pub fn location(&self, layout: &CompiledLayout, location: Location) -> Addr {
        match location {
            Location::Register(register) => self.register(register),
            Location::Spill(slot) => self.fp.bytes(layout.spill_offset).words(slot as i32),
        }
    }

    pub fn return_slot(&self) -> ReturnSlot {
        ReturnSlot { pc: self.pc, at: self.pc_at }
    }
}

/// The word that says where a frame goes on.
#[derive(Clone, Copy, Debug)]
pub struct ReturnSlot {
    pub pc: Pc,
    at: Addr,
}

impl ReturnSlot {
    /// Makes the frame go on at `pc` when control comes back to it.
    pub fn redirect(&self, stack: &mut Stack, pc: Pc) {
        // A convention may store its return addresses at a fixed distance from the place that they stand for.
        let stored = (stack.get(self.at) as u32).wrapping_sub(self.pc.0).wrapping_add(pc.0);
        stack.set(self.at, stored.into());
    }
}

/// The words in which an interpreted frame lists the objects that it has locked. A free one holds 0.
#[derive(Clone, Copy, Debug)]
pub struct MonitorWords {
    pub(super) oldest: Addr,
    pub(super) count: i32,
    pub(super) words_apart: i32,
}

impl MonitorWords {
    #[inline]
    pub fn all(self) -> impl DoubleEndedIterator<Item = Addr> {
        (0..self.count).map(move |index| self.oldest.words(-index * self.words_apart))
    }

    /// Those that hold an object, the oldest first.
    #[inline]
    pub fn held(self, stack: &Stack) -> impl DoubleEndedIterator<Item = Addr> {
        self.all().filter(|&at| stack.get(at) != 0)
    }
}

/// How frames are laid out, pushed, popped and walked. Unless it takes a [`Frame`], a method acts on the youngest.
pub trait Convention: Sync {
    fn target(&self) -> Target;
    fn register_name(&self, register: Register) -> String;
    fn layout(&self, shape: &MethodShape) -> Layout;
    /// `most_arguments` is the most that any one call in the code passes.
    fn compiled_layout(&self, id: u32, spills: u32, most_arguments: u32) -> CompiledLayout;
    /// Whether a frame's locals can be in callee-saved registers, so that OSR has to read them from a save area.
    fn keeps_locals_in_registers(&self) -> bool;

    /// How far up its word an interpreted frame keeps an int or a float, in bits.
    fn narrow_shift(&self) -> u32;

    /// Which of the two slots of a long or a double holds it: 0 or 1.
    fn wide_value_at(&self) -> u16;

    /// The word that stands for `value` in an interpreted frame.
    #[inline]
    fn to_word(&self, kind: Kind, value: Value) -> u64 {
        to_word(self.narrow_shift(), kind, value)
    }

    #[inline]
    fn to_value(&self, kind: Kind, word: u64) -> Value {
        to_value(self.narrow_shift(), kind, word)
    }

    /// A stack with no frames.
    fn new_stack(&self) -> Stack;
    /// The lowest address in use.
    fn stack_pointer(&self, stack: &Stack) -> Addr;

    fn enter_interpreted(&self, stack: &mut Stack, layout: &Layout, call: &Call);
    /// Passes the arguments and pushes the frame. Moving them to their locations is left to the code.
    fn enter_compiled(&self, stack: &mut Stack, layout: &CompiledLayout, call: &Call);
    /// Finds the arguments of the compiled frame that has just been pushed, as its code does.
    fn receive_arguments(&self, stack: &Stack, kinds: &[Kind], values: &mut Arguments);
    /// Pushes an entry frame that can make a call with `arguments` arguments.
    fn enter_from_vm(&self, stack: &mut Stack, arguments: u32, return_to: Pc);
    /// Pushes an interpreted frame and leaves its locals and operands unwritten.
    fn enter_rebuilt(&self, stack: &mut Stack, layout: &Layout, rebuild: &Rebuild);
    /// Pops the frame and gives its return address.
    fn leave(&self, stack: &mut Stack, kind: FrameKind) -> Pc;
    /// Puts a result in its register, as a method does before it leaves.
    fn pass_result(&self, stack: &mut Stack, kind: Kind, value: Value);
    /// Reads that register, as the caller does once it is the youngest frame again.
    fn receive_result(&self, stack: &Stack, kind: Kind) -> Value;
    /// What an interpreted frame does when a call comes back to it.
    fn resume_interpreted(&self, stack: &mut Stack);
    /// Stores what the dispatch loop does not keep up to date: the program counter, and the first free operand word.
    fn park(&self, stack: &mut Stack, pc: Pc, first_free: Addr);

    fn interpreted_bases(&self, stack: &Stack) -> Bases;
    fn compiled_bases(&self, stack: &Stack, layout: &CompiledLayout) -> CompiledBases;

    fn monitors(&self, stack: &Stack, method: &Prologue) -> MonitorWords;
    fn monitors_of(&self, stack: &Stack, frame: &Frame, method: &Prologue) -> MonitorWords;
    /// Gives the interpreted frame one more monitor, if frames can grow. That may move its `depth` operand words.
    fn add_monitor(&self, stack: &mut Stack, depth: u16) -> Option<Addr>;

    /// A monitor word of the interpreted frame that holds no object, if there is or can be one.
    #[inline]
    fn free_monitor(&self, stack: &mut Stack, method: &Prologue, depth: u16) -> Option<Addr> {
        self.monitors(stack, method).all().find(|&at| stack.get(at) == 0).or_else(|| self.add_monitor(stack, depth))
    }

    fn youngest(&self, stack: &Stack) -> Frame;
    /// Turns `frame`, which is of `kind`, into its caller.
    fn step_to_caller(&self, stack: &Stack, frame: &mut Frame, kind: FrameKind);
    fn slot_address(&self, stack: &Stack, frame: &Frame, slot: Slot) -> Addr;

    /// Makes memory alone hold the state of every frame but the youngest, if the convention has a way to.
    fn flush(&self, stack: &mut Stack);
    /// Labels the words and registers of `frame` that the convention itself uses.
    fn describe(&self, stack: &Stack, frame: &Frame, kind: FrameKind, claims: &mut Claims);
    /// The registers worth showing, by name.
    fn registers(&self, stack: &Stack) -> Vec<(String, Addr)>;
    fn windows(&self, stack: &Stack) -> Option<RegisterWindows>;

    /// [`Convention::enter_interpreted`] for an interpreted caller at `pc`, as the dispatch loop does it. If the frame
    /// would reach below `limit`, or the callee is irregular, it does nothing and returns `None`.
    fn quick_call(
        words: &mut impl Words,
        callee: &Prologue,
        site: CallSite,
        pc: Pc,
        return_to: Pc,
        limit: Addr,
    ) -> Option<Bases>
    where
        Self: Sized;
    /// The return address of the interpreted frame.
    fn return_address(words: &impl Words) -> Pc
    where
        Self: Sized;
    /// A whole return to an interpreted frame, from [`Convention::pass_result`] to [`Convention::receive_result`].
    fn quick_return(words: &mut impl Words, callee: &Prologue, result: Value, floating: bool) -> (Bases, Value)
    where
        Self: Sized;
}

#[inline]
pub(super) fn to_word(narrow_shift: u32, kind: Kind, value: Value) -> u64 {
    match kind {
        Kind::Int | Kind::Float => (value.0 as i32 as u64) << narrow_shift,
        Kind::Reference => value.0 & u64::from(u32::MAX),
        Kind::Long | Kind::Double => value.0,
    }
}

#[inline]
pub(super) fn to_value(narrow_shift: u32, kind: Kind, word: u64) -> Value {
    match kind {
        Kind::Int | Kind::Float => Value((word >> narrow_shift) & u64::from(u32::MAX)),
        _ => Value(word),
    }
}
