//! The words for each obstacle.

use super::Places;
use super::verdicts::Thing;
use crate::compiler::ir::{Area, BinaryOp, Callee};
use crate::compiler::passes::notes::{Obstacle, Subject, Uncounted, Varying, Writer};
use crate::runtime::{FieldId, Linkage};

/// A code, an explanation in which [`AT`] stands for the place to blame, and advice, which may be empty.
pub type Words = (&'static str, String, &'static str);

pub const AT: &str = " @@";

pub fn words(reason: &'static str, explanation: &str, advice: &'static str) -> Words {
    (reason, explanation.into(), advice)
}

pub fn hindered(places: Places, thing: &Thing, obstacle: Obstacle) -> Words {
    const ONE_NAME: &str = "Keep its fields in local variables, and make the object only where it is needed.";
    match obstacle {
        Obstacle::SwitchedOff(flag) => {
            words("switched-off", &format!("{flag} has turned this optimisation off."), "Run without that flag.")
        }
        Obstacle::Unexamined => words("unexamined", "It is in a form that no pass examines.", ""),
        Obstacle::OutsideLoopOnly => words(
            "outside-loop-only",
            "It is gone from the loop. A copy is left outside, for a turn that was peeled off or that OSR entered.",
            "",
        ),

        Obstacle::SpecialClass => words(
            "special-class",
            "The VM has to know of every object of this class, as it does of a reference or one with a finalizer.",
            "Use a plain class, with no finalize method.",
        ),
        Obstacle::NestedArrays => words(
            "nested-arrays",
            "Escape analysis does not take an array of arrays apart.",
            "Make it once, outside the hot code, and reuse it.",
        ),
        Obstacle::VariableLength => words(
            "variable-length",
            "Escape analysis did not know its length as a constant, so its elements cannot become plain values.",
            "Make it once, outside the hot code, and reuse it. Or give it a small constant length.",
        ),
        Obstacle::TooLong { length, limit } => words(
            "too-long",
            &format!("It has {length} elements, and escape analysis takes apart arrays of at most {limit}."),
            "Make it once, outside the hot code, and reuse it.",
        ),
        Obstacle::Passed(callee) => words(
            "passed-to-call",
            &format!("It escapes: it is passed to {} @@, which was not inlined.", callee_name(places, callee)),
            "Get that call inlined, or pass it the values and not the object. An escape on any path counts.",
        ),
        Obstacle::Stored { place, in_new_object } => {
            let kept_too = if in_new_object { " The object that it is stored in was kept too." } else { "" };
            let (reason, target) = match (place.field, place.area) {
                (Some(field), Area::Static) => {
                    ("stored-in-static", format!("the static field {}", name(places, field)))
                }
                (Some(field), _) => ("stored-in-field", format!("the field {}", name(places, field))),
                (None, _) => ("stored-in-array", "an array".into()),
            };
            words(
                reason,
                &format!("It escapes: it is stored in {target} @@.{kept_too}"),
                "Keep it in a local variable, and store it only once the hot code is over. Or store its values instead.",
            )
        }
        Obstacle::Returned => words(
            "returned",
            "It escapes: the compiled method returns it @@.",
            "It can go only where this method is inlined into its caller. Keep the method small, or return a primitive.",
        ),
        Obstacle::Thrown => words(
            "thrown",
            "It escapes: it is thrown out of the compiled method.",
            "Return a value in place of throwing.",
        ),
        Obstacle::VariableIndex => words(
            "variable-index",
            "It is used @@ with an index that is not a constant within it, so its elements cannot become plain values.",
            "Use a local variable for each element, or make the array once and reuse it.",
        ),
        Obstacle::Merged => words(
            "merged",
            "A variable may hold either this object or another value @@, depending on the path taken.",
            ONE_NAME,
        ),
        Obstacle::TwoNames => {
            words("two-names", "It is still used @@ after another variable has taken it over at a merge.", ONE_NAME)
        }
        Obstacle::ChangedInLoop => {
            words("changed-in-loop", "The loop @@ changes or replaces it in a way that was not foreseen.", ONE_NAME)
        }
        Obstacle::OtherUse => words("needs-object", "An operation @@ needs a real object.", ONE_NAME),
        Obstacle::MadeAfterLoop => words(
            "made-after-loop",
            "The code after this loop needs the loop's last object, so that one alone is made, when the loop ends.",
            "",
        ),

        Obstacle::SharedObject => words(
            "shared-object",
            "The compiler cannot see where the locked object was made, so other threads may be locking it too.",
            "",
        ),

        Obstacle::NotInLoop => words(
            "not-in-loop",
            "This compilation has no loop around it, and no earlier test shows that the index is in range.",
            "One check costs little. If a caller's loop repeats it, it can go only where this method is inlined there.",
        ),
        Obstacle::NotCounted(why) => {
            let (fault, advice) = uncounted(places, why);
            let which = if thing.subject == Subject::Loop { "It" } else { "The loop around it" };
            words("not-counted", &format!("{which} is not a counted loop: {fault}."), advice)
        }
        Obstacle::BeforeLoopTest => words(
            "before-loop-test",
            "It comes before the test of the counter in the loop @@, so the counter may be past its limit.",
            "Test the counter first, as a for loop does.",
        ),
        Obstacle::IndexNotLinear(why) => words(
            "index-not-linear",
            &format!("The index does not simply follow the loop's counter: it depends on {}.", varying(places, why)),
            "Index with the counter times a constant, plus values that the loop does not change, as in a[row + 2 * i].",
        ),
        Obstacle::ArrayVaries(why) => words(
            "array-varies",
            &format!("The length is not known before the loop: it depends on {}.", varying(places, why)),
            "Put the array in a local variable before the loop, or order the loops so that the inner one stays in one array.",
        ),
        Obstacle::BecameInvariant => words(
            "not-hoisted",
            "It is the same on every turn of the loop @@, but was not yet free to move when such checks were moved out.",
            "Read the element into a local variable before the loop.",
        ),
        Obstacle::LongIndex => words("long-index", "Its index is a long.", "Index with an int."),
        Obstacle::NotOnEveryTurn => words(
            "not-on-every-turn",
            "Only some turns of the loop @@ reach it, so a test before the loop might fail for an index that is never used.",
            "Loop up to the array's own length, or use the element on every turn.",
        ),
        Obstacle::PredicateFailed => words(
            "predicate-failed",
            "A test that was once moved before the loop @@ failed, so its checks now stay where they are.",
            "Give the loop a limit that keeps every index in range, and do not rely on leaving it early.",
        ),
        Obstacle::HasFailed => words(
            "has-failed",
            "A range check has failed here, or often in this method, so the code tests the index and throws by itself.",
            "Test the index yourself, and do not rely on the exception.",
        ),
        Obstacle::AlwaysFails => words(
            "always-fails",
            "The compiler can see that the index is out of range whenever this is reached.",
            "Correct the index.",
        ),

        Obstacle::SeveralEntries => words(
            "several-entries",
            "Several paths lead straight into the loop @@, and the passes on loops need one way in.",
            "Move the loop to a method of its own.",
        ),
        Obstacle::HasInnerLoop => {
            words("has-inner-loop", "It has another loop inside it @@, and only innermost loops are unrolled.", "")
        }
        Obstacle::MakesCall(callee) => words(
            "makes-call",
            &format!("It calls {} @@, and a loop with a real call is not unrolled.", callee_name(places, callee)),
            "Get that call inlined, or move it out of the loop.",
        ),
        Obstacle::LoopTooLarge { size, limit } => words(
            "too-large",
            &format!("A turn has {size} operations, and two turns must fit in {limit} (LoopUnrollLimit)."),
            "",
        ),
        Obstacle::FewTurns => words(
            "few-turns",
            "The profile has seen it make fewer than 8 turns at a time, which is too few to gain by unrolling.",
            "If it is inside a longer loop, try making the longer one the inner one.",
        ),
        Obstacle::HugeStep => words("huge-step", "Two steps of its counter would overflow an int.", ""),
        Obstacle::NoMainLoop => words("few-turns", "It has too few turns for an unrolled loop to repeat.", ""),
        Obstacle::GraphFull => words(
            "compilation-too-large",
            "The compilation is already so large that no more code is copied.",
            "Move the loop to a method of its own.",
        ),
    }
}

fn uncounted(places: Places, why: Uncounted) -> (String, &'static str) {
    const PLAIN_FOR: &str = "If you can, write it as for (int i = start; i < limit; i++).";
    let fault = match why {
        Uncounted::NoTest => "it has no test that every turn makes and that can end it",
        Uncounted::NotOnIntegers => "its test @@ is not on an int or a long",
        Uncounted::Inequality => return ("its test @@ uses != or ==".into(), "Test the counter with <, <=, > or >=."),
        Uncounted::TestAfterStep => "its test @@ is on the counter's next value, as a do loop's is",
        Uncounted::NoConstantStep => "its test @@ is not on a variable that moves towards a limit by a constant step",
        Uncounted::LimitVaries(why) => {
            let fault = format!("its limit depends on {}", varying(places, why));
            return (fault, "If the limit does not really change, put it in a local variable before the loop.");
        }
    };
    (fault.into(), PLAIN_FOR)
}

fn varying(places: Places, why: Varying) -> String {
    match why {
        Varying::Reloaded(field, writer) => {
            let cause = match writer {
                Writer::Call => "the call @@ may change",
                Writer::Store => "the loop writes @@",
                Writer::OtherThread => "must be read again after the lock or volatile access @@",
            };
            format!("the field {}, which {cause}", name(places, field))
        }
        Varying::Field(field) => format!("the field {}, which is read @@ on each turn", name(places, field)),
        Varying::BelowATest => "a read @@ that is safe only after a test which has stayed in the loop".into(),
        Varying::Element => "an element of an array, which is read @@ on each turn".into(),
        Varying::CallResult => "the result of the call @@".into(),
        Varying::Variable => "another variable that the loop changes".into(),
        Varying::Computed(op) => {
            let operation = match op {
                BinaryOp::Mul => "a product",
                BinaryOp::Div => "a division",
                BinaryOp::Rem => "a remainder",
                BinaryOp::Shl | BinaryOp::Shr | BinaryOp::Ushr => "a shift",
                BinaryOp::And | BinaryOp::Or | BinaryOp::Xor => "an operation on bits",
                _ => "a calculation",
            };
            format!("{operation} @@")
        }
        Varying::Otherwise => "a value that is worked out @@ on each turn".into(),
    }
}

/// `Outer$Inner.count` is `Inner.count`, as its author thinks of it.
fn name(places: Places, field: FieldId) -> String {
    let classes = &places.known.classes;
    let holder = classes[classes.field(field).class].name.rsplit('/').next().unwrap_or_default();
    let inner = holder.rsplit('$').next().filter(|it| it.starts_with(char::is_uppercase) && !holder.contains("$$"));
    format!("{}.{}", inner.unwrap_or(holder), classes.field_info(field).name)
}

fn callee_name(places: Places, callee: Callee) -> String {
    match callee {
        Callee::Direct(method)
        | Callee::Dispatch(Linkage::Virtual { method, .. } | Linkage::Interface { method, .. }) => {
            places.known.classes.method_name(method)
        }
        Callee::Dispatch(_) => "a method handle".into(),
        Callee::Raise(_) => "the VM's routine for throwing an exception".into(),
    }
}
