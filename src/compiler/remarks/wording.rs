//! Each verdict in words: its code in a trace, its reason for a student, and what that student could change.

use super::Places;
use super::obstacle_wording::{AT, Words, hindered, words};
use super::verdicts::Thing;
use crate::compiler::ir::Origin;
use crate::compiler::passes::notes::{Gain, Note, Obstacle, Subject};
use crate::events::LockRemoval;

pub struct Worded {
    pub reason: &'static str,
    pub explanation: String,
    pub advice: Option<&'static str>,
    pub blame: Option<Origin>,
}

pub fn of(places: Places, thing: &Thing) -> Worded {
    let ((reason, mut explanation, advice), blame) = match thing.obstacle {
        Some(Note { what, blame }) => (kept(places, thing, what, blame), blame),
        None => match deciding_gain(thing) {
            // Unrolled or not, a loop that the programmer cannot see may be why the line is slow.
            Some(Note { what, blame }) if thing.still_loops => {
                let (reason, explanation, _) = gained(what);
                ((reason, explanation, library_advice(places, thing, None).unwrap_or_default()), blame)
            }
            Some(Note { what, blame }) => (gained(what), blame),
            None => (vanished(thing.subject), None),
        },
    };
    if let Some(start) = explanation.rfind(AT) {
        let place = blame.map(|blame| places.phrase(blame, thing.origin)).unwrap_or_default();
        explanation.replace_range(start..start + AT.len(), &place);
    }
    explanation.extend(besides(thing));
    Worded { reason, explanation, advice: Some(advice).filter(|it| !it.is_empty()), blame }
}

/// Copies may have gone for different reasons. That of the copy in the loop matters most.
fn deciding_gain(thing: &Thing) -> Option<Note<Gain>> {
    let rank = |gain: Gain| match gain {
        Gain::InvariantsMoved | Gain::Peeled | Gain::Unswitched => None,
        Gain::Hoisted => thing.is_predicate.then_some(3),
        Gain::Unrolled(_) => Some(3),
        Gain::CountedLoop | Gain::Emptied => Some(2),
        _ => Some(1),
    };
    thing.gains.iter().copied().filter(|it| rank(it.what).is_some()).max_by_key(|it| rank(it.what))
}

fn gained(gain: Gain) -> Words {
    let done = |reason, explanation: &str| words(reason, explanation, "");
    match gain {
        Gain::ScalarReplaced => {
            done("scalar-replaced", "It does not escape, so what it holds became plain values (scalar replacement).")
        }
        Gain::Lock(LockRemoval::Elided) => {
            done("elided", "Its object does not escape, so no other thread can lock it (lock elision).")
        }
        Gain::Lock(LockRemoval::Nested) => done("nested", "The thread already holds the lock of this object."),
        Gain::Lock(LockRemoval::Coarsened) => {
            done("coarsened", "The thread keeps the lock from the block before (lock coarsening).")
        }
        Gain::Proved => done("proved", "The compiler knows enough of the index and the length to see that it passes."),
        Gain::Refuted => done("refuted", "The compiler can see that it fails, so the code throws without a test."),
        Gain::Implied => done("implied", "An earlier test @@ has shown that the index is in range."),
        Gain::Hoisted => done("hoisted", "It is the same on every turn, so it is made once, before the loop @@."),
        Gain::CountedLoop => done(
            "counted-loop",
            "The index follows the counter of the counted loop @@, so it is enough to check its first and last values.",
        ),
        Gain::Unrolled(turns) => done("unrolled", &format!("It does {turns} turns for each test of its counter.")),
        Gain::FullyUnrolled(turns) => done(
            "fully-unrolled",
            &format!("Its number of turns is the constant {turns}, so copies of its body took its place."),
        ),
        Gain::Emptied => done("empty", "It has no effect, and any result of it can be worked out without running it."),
        Gain::InvariantsMoved | Gain::Peeled | Gain::Unswitched => vanished(Subject::Loop),
    }
}

/// No pass set out to remove it, but it went with the code around it.
fn vanished(subject: Subject) -> Words {
    match subject {
        Subject::Loop => words("never-repeats", "No path that was compiled goes round it a second time.", ""),
        _ => words("dead-code", "The compiler found that the code around it is not needed.", ""),
    }
}

/// What was done to it that did not decide the verdict.
fn besides(thing: &Thing) -> impl Iterator<Item = &'static str> {
    let is_partial = thing.obstacle.is_some_and(|it| !matches!(it.what, Obstacle::OutsideLoopOnly));
    let sentence = move |gain: Gain| match gain {
        Gain::InvariantsMoved if thing.still_loops => " Some work that never changes was moved before it.",
        Gain::Peeled if thing.still_loops => " Its first turn was peeled off.",
        Gain::Unswitched if thing.still_loops => " It has a copy for each way of a branch (loop unswitching).",
        Gain::InvariantsMoved | Gain::Peeled | Gain::Unswitched => "",
        _ if !is_partial => "",
        Gain::Lock(LockRemoval::Coarsened) => " Some copies of it were joined to the one before (lock coarsening).",
        _ => " The compiler copied this code, and did optimise another copy.",
    };
    let mut said = Vec::new();
    for sentence in thing.gains.iter().map(|gain| sentence(gain.what)) {
        if !said.contains(&sentence) {
            said.push(sentence);
        }
    }
    said.into_iter()
}

fn kept(places: Places, thing: &Thing, obstacle: Obstacle, blame: Option<Origin>) -> Words {
    let is_lock = matches!(thing.subject, Subject::Lock | Subject::MethodLock);
    if is_lock && !places.known.options.eliminate_locks {
        return hindered(places, thing, Obstacle::SwitchedOff("-XX:-EliminateLocks"));
    }
    let (reason, explanation, advice) = hindered(places, thing, obstacle);
    if matches!(obstacle, Obstacle::SwitchedOff(_) | Obstacle::OutsideLoopOnly) {
        return (reason, explanation, advice);
    } else if !is_lock {
        let instead =
            library_advice(places, thing, blame).filter(|_| !advice.is_empty() || thing.subject == Subject::Loop);
        return (reason, explanation, instead.unwrap_or(advice));
    }
    // An inlined method's lock is taken at its call.
    let Origin { site, bci, .. } = thing.origin;
    let mut calls = places.code.decisions.iter().filter(|_| thing.subject == Subject::Lock);
    let callee = calls.find(|it| (it.parent, it.bci) == (site, bci) && it.inlined && it.callee_synchronized);
    let whose = callee.map(|it| format!("{} is synchronized. ", it.callee)).unwrap_or_default();
    let is_library = callee.map_or(places.is_library(thing.origin), |it| it.callee_jdk);
    let advice = if is_library { UNSYNCHRONIZED } else { NEEDLESS_LOCK };
    if thing.object_escapes {
        ("object-escapes", format!("{whose}The locked object was not removed. {explanation}"), advice)
    } else {
        (reason, whose + &explanation, advice)
    }
}

const NEEDLESS_LOCK: &str =
    "If only one thread uses the object, drop synchronized. Otherwise lock once, around the loop.";
const UNSYNCHRONIZED: &str =
    "If only one thread uses the object, use a class that does not lock, such as StringBuilder, ArrayList or HashMap.";

/// Nobody can edit the class library, so the advice has to be about the call that leads into it.
fn library_advice(places: Places, thing: &Thing, blame: Option<Origin>) -> Option<&'static str> {
    const BOXES: [&str; 7] = ["Byte", "Character", "Short", "Integer", "Long", "Float", "Double"];
    let classes = &places.known.classes;
    let holder = |origin: Origin| classes.holder(origin.method).name.strip_prefix("java/lang/").unwrap_or_default();
    let is_own_doing = blame.is_some_and(|blame| !places.is_library(blame));
    Some(match thing.subject {
        _ if !places.is_library(thing.origin) => {
            let is_escape = matches!(thing.subject, Subject::Allocation(_)) && blame.is_some() && !is_own_doing;
            is_escape.then_some("The class library needs a real object there. Make fewer of them, or reuse one.")?
        }
        Subject::Allocation(_) if BOXES.contains(&holder(thing.origin)) => {
            "This is boxing. Use a primitive type, such as int or long, and an array in place of a collection."
        }
        _ if places.code.chain(thing.origin).any(|it| holder(it).starts_with("StringConcatHelper")) => {
            "Each + on strings makes a new string, and copies both parts. In a loop, append to one StringBuilder."
        }
        Subject::Allocation(_) if is_own_doing => return None,
        Subject::Allocation(_) => "The class library makes it for your call. Make that call less often.",
        Subject::Lock | Subject::MethodLock => UNSYNCHRONIZED,
        Subject::RangeCheck => {
            "This check is in the class library. It costs little, but an array of your own may avoid it."
        }
        Subject::Loop => {
            "Your call runs this loop of the class library. Make the call less often, or choose a method or a \
             collection that need not loop."
        }
    })
}
