//! Reading any class of a run, and an interpreted frame beside its bytecode.

use crate::replay::{advance, first_visit, go, replay_of};
use crate::support::{ARCHES, Java};
use siphon::vm::{Breakpoints, Goal, MethodFrame, PoolTag, Stride};

const PROGRAM: &str = "public class Main {
    static class Unused { native void outside(); static int big() { return 100_000; } }
    static double mix(long a, char c, double d) {
        return a * 2 + d;
    }
    public static void main(String[] args) {
        int first = 7;
        try { System.out.println(first + mix(5L, 'x', 0.5)); } catch (RuntimeException e) {}
    }
}";

#[test]
fn every_class_can_be_read_whether_or_not_it_was_loaded() {
    let mut replay = replay_of(&Java::source(PROGRAM));
    advance(&mut replay, &Breakpoints::new());
    let (vm, classes) = (replay.furthest(), replay.furthest().class_choices());
    let own: Vec<_> = classes.iter().filter(|it| !it.jdk).map(|it| (&*it.name, it.is_loaded)).collect();
    assert_eq!(own, [("Main", true), ("Main$Unused", false)]);
    for class in &classes {
        let listing = vm.class_listing(&class.name, class.loader_id, "", "").unwrap();
        assert_eq!(&listing.class, class);
        for constant in listing.code.iter().flat_map(|code| &code.instructions).filter_map(|it| it.constant) {
            assert!(listing.pool.iter().any(|it| it.index == constant && it.tag != PoolTag::Utf8), "{}", class.name);
        }
    }

    let unused = classes.last().unwrap();
    assert_eq!(vm.class_listing(&unused.name, unused.loader_id, "outside", "()V").unwrap().code, None);
    let big = vm.class_listing(&unused.name, unused.loader_id, "big", "()I").unwrap();
    let load = &big.code.unwrap().instructions[0];
    let constant = big.pool.iter().find(|it| Some(it.index) == load.constant).unwrap();
    assert_eq!((constant.tag, &*constant.text, load.price), (PoolTag::Integer, "100000", 3));

    let main = vm.class_listing_at("Main.java", 8).unwrap().code.unwrap();
    assert_eq!((&*main.method, main.handlers[0].class.as_deref()), ("Main::main", Some("RuntimeException")));
    assert_eq!(main.instructions[1].variable.as_deref(), Some("first"));
    assert_eq!(vm.class_listing_at("Main.java", 10), None);
    assert_eq!(vm.class_listing("Main", 77, "", ""), None);
}

fn slots(frame: MethodFrame) -> [String; 2] {
    [frame.locals, frame.operands].map(|slots| {
        let named = slots.iter().filter(|it| it.kind != "reference");
        let texts = named.map(|it| {
            format!("{}:{}={}", it.slot, it.variable.as_deref().unwrap_or(it.kind), it.value.as_ref().unwrap())
        });
        texts.collect::<Vec<_>>().join(" ")
    })
}

#[test]
fn the_operand_stack_follows_each_bytecode() {
    for arch in ARCHES {
        let mut replay = replay_of(&Java::source(PROGRAM).arch(arch));
        advance(&mut replay, &Breakpoints::new());
        let loader = first_visit(&mut replay, "Main.java", 4).position.unwrap().activation.loader_id;
        for operands in
            ["", "0:long=5", "0:long=5 2:long=2", "0:long=10", "0:double=10.0", "0:double=10.0 2:double=0.5"]
        {
            let frame = replay.here().method_frame("Main", loader, "mix", "(JCD)D").unwrap();
            assert!(frame.is_innermost);
            assert_eq!(slots(frame), ["0:a=5 2:c='x' 3:d=0.5", operands], "{arch}");
            go(&mut replay, Goal::Next { by: Stride::Bytecode });
        }
        let caller = replay.here().method_frame("Main", loader, "main", "([Ljava/lang/String;)V").unwrap();
        assert!(!caller.is_innermost);
        assert_eq!(slots(caller), ["1:first=7", "1:double=7.0"], "{arch}");
        assert_eq!(replay.here().method_frame("Main", loader, "<init>", "()V"), None);
    }
}
