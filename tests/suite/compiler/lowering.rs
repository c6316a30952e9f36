//! What the last pass shows of allocation, subtype tests and dispatch.

use crate::replay::{advance, replay_of};
use crate::support::Java;
use expect_test::expect;
use siphon::events::EventBody;
use siphon::vm::Breakpoints;

const PROGRAM: &str = "
    interface Shape { int sides(); }
    static abstract class Solid { abstract int faces(); }
    static class A extends Solid implements Shape { public int sides() { return 1; } int faces() { return 2; } }
    static class B extends Solid implements Shape { public int sides() { return 3; } int faces() { return 4; } }
    static class C extends Solid implements Shape { public int sides() { return 5; } int faces() { return 6; } }
    static int byInterface(Shape shape) { return shape.sides(); }
    static int byClass(Solid solid) { return solid.faces(); }
    static Object instance() { return new A(); }
    static long[] array(int length) { return new long[length]; }
    static boolean isSolid(Object it) { return it instanceof Solid; }
    static boolean isShape(Object it) { return it instanceof Shape; }
    void main() {
        Solid[] all = { new A(), new B(), new C() };
        for (int i = 0; i < 6000; i++) {
            byInterface((Shape) all[i % 3]);
            byClass(all[i % 3]);
            instance();
            array(i % 5);
            isSolid(all[i % 3]);
            isShape(all[i % 3]);
        }
    }";

#[test]
fn each_lowered_operation_is_listed_with_its_steps() {
    let mut replay = replay_of(&Java::source(PROGRAM));
    advance(&mut replay, &Breakpoints::new());
    let mut text = String::new();
    for method in ["byInterface", "byClass", "instance", "array", "isSolid", "isShape"] {
        let is_wanted =
            |body: &EventBody| matches!(body, EventBody::Compile(it) if it.method == format!("Main::{method}"));
        let index = replay.events().iter().position(|event| is_wanted(&event.body)).unwrap();
        let ir = replay.listing(index).unwrap().ir;
        let last = ir.passes.last().unwrap();
        assert_eq!(last.name, "lowering");
        text += &format!("{method}:\n");
        for step in last.rows.iter().filter(|row| row.change.is_some()).flat_map(|row| &ir.entry(row).steps) {
            text += &format!("{step}\n");
        }
    }
    expect![[r#"
        byInterface:
              class = load v0@R3.class
              entry = load class.itable
              interface = load entry.interface
              while interface != Main$Shape:
                if interface == 0 take the slow path
                entry = add entry, 8
                interface = load entry.interface
              entry = load entry.table
              method = load entry.methods[0]
              call method
        byClass:
              class = load v0@R3.class
              method = load class.vtable[11]
              call method
        instance:
              object = load [nursery top]
              end = add object, 8
              limit = load [nursery limit]
              if limit <u end take the slow path
              store [nursery top] = end
              store object.class = Main$A
              v1@R3 = object
        array:
              if 32766 <u v0@R3 take the slow path
              end = shl v0@R3, 3
              end = add end, 23
              end = and end, -8
              object = load [nursery top]
              end = add object, end
              limit = load [nursery limit]
              if limit <u end take the slow path
              store [nursery top] = end
              store object.class = long[]
              store object.length = v0@R3
              v4@R3 = object
        isSolid:
              supertype = load v7@R3.display[1]
              matches = supertype == Main$Solid
              v8@R3 = matches
        isShape:
              supertype = load v7@R3.cache
              if supertype != Main$Shape take the slow path
              v8@R3 = 1
    "#]]
    .assert_eq(&text);
}

#[test]
fn only_a_loop_whose_turns_are_independent_gets_vector_instructions() {
    let source = "
        static void scale(int[] to, int[] from) { for (int i = 0; i < to.length; i++) to[i] = from[i] * 3; }
        static void total(int[] to, int[] from) { for (int i = 0, sum = 0; i < to.length; i++) to[i] = sum += from[i]; }
        void main() {
            int[] to = new int[64], from = new int[64];
            for (int i = 0; i < 6000; i++) {
                scale(to, from);
                total(to, from);
            }
        }";
    let mut replay = replay_of(&Java::source(source));
    advance(&mut replay, &Breakpoints::new());
    let has_vectors = ["Main::scale", "Main::total"].map(|method| {
        let is_wanted = |body: &EventBody| matches!(body, EventBody::Compile(it) if it.method == method);
        let index = replay.events().iter().rposition(|event| is_wanted(&event.body)).unwrap();
        replay.listing(index).unwrap().wasm.iter().any(|line| line.text.contains("v128.store"))
    });
    assert_eq!(has_vectors, [true, false]);
}
