//! What is in an object, and why it is alive.

use super::{collections, finished, heap, indexes, named, referent, root_name, spell};
use crate::replay::{first_visit, go};
use crate::support::{ARCHES, Java};
use siphon::events::{EventBody, ValueOrigin};
use siphon::host::Stream;
use siphon::vm::{Goal, HeapMoment, HeapView, Held, ObjectParts, Reachability, Stride};

fn rows(layout: &ObjectParts) -> Vec<String> {
    layout.parts.iter().map(|it| format!("{} {} {}", it.offset, it.name, spell(&it.holds)).trim().into()).collect()
}

fn field(heap: HeapView, address: u32, name: &str) -> u32 {
    let parts = heap.object(address, None, 0).unwrap().layout.parts;
    referent(&parts.iter().find(|part| part.name == name).unwrap().holds).unwrap().address
}

#[test]
fn an_object_shows_its_header_and_every_byte_of_its_fields() {
    let java = Java::source(
        r#"class Base { byte id = -2; }
        class Item extends Base { long id = 1L << 40; char mark = 'é'; String name = "a\"Ω"; Object box = 7; }
        void main() {
            Item item = new Item();
            short[] many = new short[1_001];
            many[1_000] = -5;
            String text = "x".repeat(1_500);
            IO.println(System.identityHashCode(many));
            synchronized (item) { synchronized (item) {
                IO.println(item.id + text.length() + many.length);
            } }
        }"#,
    );
    let mut replay = finished(&java);
    let hash = replay.host.text(Stream::Out).lines().next().unwrap().to_owned();
    first_visit(&mut replay, "Main.java", 10);
    let heap = heap(&mut replay, HeapMoment::Here);

    let item = heap.object(named(heap, "item").address, None, 0).unwrap();
    let expected = [
        "4 lock word thin lock, held 2 times by \"main\"",
        "8 super.id -2",
        "9 padding",
        "10 mark 'é'",
        "12 name \"a\\\"Ω\"",
        "16 id 1099511627776",
        "24 box 7",
        "28 padding",
    ];
    assert_eq!((item.size, &rows(&item.layout)[1..]), (32, &expected.map(String::from)[..]));
    assert_eq!([2, 4, 6].map(|index| &*item.layout.parts[index].stored), ["fe", "00e9", "0000010000000000"]);

    let many = named(heap, "many").address;
    let [first, last] = [0, u32::MAX].map(|first| rows(&heap.object(many, None, first).unwrap().layout));
    assert_eq!((first.len(), &*first[35]), (4 + 32, "78 [31] 0"));
    let header = format!("4 lock word unlocked, identity hash {hash}");
    assert_eq!(last[1..], [&header, "8 length 1001", "12 padding", "2016 [1000] -5", "2018 padding"]);
    assert_eq!(heap.object(named(heap, "text").address, None, 0).unwrap().text, Some(("x".repeat(1_000), 500)));
    for address in [0, 4, many + 8, many + 16, 100 << 20, u32::MAX - 7] {
        assert!(heap.object(address, None, 0).is_none() && heap.why_alive(address).is_none());
    }
}

#[test]
fn a_path_is_a_shortest_one_and_knows_the_weaker_references() {
    let java = Java::source(
        "import java.lang.ref.*;
        static class Node { Node next; Object extra; }
        static Node list;
        static void build() {
            for (int i = 0; i < 1_000; i++) { Node node = new Node(); node.next = list; list = node; }
            Node last = list;
            while (last.next != null) last = last.next;
            last.extra = list.next.extra = new int[1];
            last.next = new Node();
            list.extra = new Object[] { new SoftReference<>(new Node()), new WeakReference<>(new Node()), new Node() };
        }
        void main() {
            build();
            ((Object[]) list.extra)[2] = null;
            IO.println();
        }",
    );
    let mut replay = finished(&java);
    first_visit(&mut replay, "Main.java", 14);
    let view = heap(&mut replay, HeapMoment::Here);
    let list = named(view, "list").address;
    let array = field(view, list, "extra");
    let dropped = view.object(field(view, array, "[2]"), None, 0).unwrap();
    assert_eq!(view.why_alive(dropped.object.address).unwrap().steps[2].through.as_deref(), Some("[2]"));

    first_visit(&mut replay, "Main.java", 15);
    let view = heap(&mut replay, HeapMoment::Here);
    assert!(view.object(dropped.object.address, Some(dropped.era), 0).is_some());
    assert!(view.why_alive(dropped.object.address).is_none());
    for (element, expected) in [("[0]", Reachability::Soft), ("[1]", Reachability::Weak)] {
        let target = field(view, field(view, array, element), "referent");
        assert_eq!(view.why_alive(target).unwrap().reachability, expected);
    }
    let shared = view.why_alive(field(view, field(view, list, "next"), "extra")).unwrap();
    let through: Vec<_> = shared.steps.iter().map(|step| step.through.as_deref()).collect();
    assert_eq!((root_name(&shared.roots[0]), &through[..]), ("list", &[None, Some("next"), Some("extra")][..]));

    let far = view.why_alive((0..1_000).fold(list, |node, _| field(view, node, "next"))).unwrap();
    let gap = far.steps[4].gap.as_ref().unwrap();
    assert_eq!((far.steps.len() + gap.objects, &*gap.alike.as_ref().unwrap().1), (1_001, "next"));
}

const REMOVED: &str = "record Pair(int number, Box box, String name, long unset) {}
    static class Box { double value; int never; }
    static Object seen;
    static int work(int i) {
        Box box = new Box();
        box.value = i;
        Pair pair = new Pair(i, box, \"pair\", 0);
        if (i == 50_000) seen = new Object[] { pair };
        return pair.number();
    }
    void main() { for (int i = 0; i <= 50_000; i++) work(i); }";

#[test]
fn a_removed_object_has_a_recipe_that_the_object_made_from_it_agrees_with() {
    // Under stress, the objects are moved again within the step that makes them.
    for (arch, flags) in ARCHES.into_iter().zip(["", "-XX:+ScavengeALot"]) {
        let mut replay = finished(&Java::source(REMOVED).arch(arch).flags(flags));
        let index = indexes(&replay, |event| matches!(event, EventBody::Deopt(it) if it.materialized == 2))[0];
        let EventBody::Deopt(deopt) = replay.event_with_pictures(index).unwrap().body else { unreachable!() };
        let moved = deopt.moves.iter().find(|it| it.variable.as_deref() == Some("pair")).unwrap();
        let ValueOrigin::Removed { object, .. } = moved.from else { panic!("{moved:?}") };

        let view = heap(&mut replay, HeapMoment::Event(index));
        let pair = view.recipe(None, object as usize, 0).unwrap();
        assert_eq!((pair.variable.as_deref(), pair.site.line), (Some("pair"), Some(7)));
        assert_eq!(rows(&pair.layout), ["8 unset 0", "16 number 50000", "20 box removed Main$Box", "24 name \"pair\""]);
        assert_eq!(pair.layout.parts[3].stored, "a constant");
        let Held::Removed { index: inner, .. } = pair.layout.parts[2].holds else { unreachable!() };
        let inner = view.recipe(None, inner as usize, 0).unwrap();
        assert_eq!(rows(&inner.layout), ["8 value 50000.0", "16 never 0"]);
        assert_eq!(inner.layout.parts[1].stored, "never written");
        let made = view.object(field(view, moved.object.unwrap(), "box"), None, 0).unwrap();
        assert_eq!(rows(&made.layout)[2..4], rows(&inner.layout));
        assert!(view.recipe(None, 2, 0).is_none());
    }
}

#[test]
fn a_compiled_frame_lists_its_removed_objects_and_their_fields_are_its_roots() {
    let java = Java::source(
        "record Pair(int number, int[] data) {}
        static Object sink;
        static int other() { sink = new long[8]; return 1; }
        static int work(int i) {
            Pair pair = new Pair(i, (int[]) (sink = new int[3]));
            return other() + pair.number() + pair.data()[0];
        }
        void main() { for (int i = 0; i < 30_000; i++) work(i); }",
    );
    let mut replay = finished(&java.flags("-Xmn64k -XX:CompileCommand=dontinline,Main::other"));
    let index = *collections(&replay).last().unwrap();
    replay.travel(&[Goal::Event { index }, Goal::Line { file: "Main.java".into(), line: 3, visits: 1 }]).unwrap();
    let view = heap(&mut replay, HeapMoment::Here);
    let thread = &view.roots().threads[0];
    let words = &thread.frames[1].words;
    let pair = words.iter().find(|word| word.variable.as_deref() == Some("pair")).unwrap();
    let Held::Removed { index, .. } = pair.holds else { panic!("{}", spell(&pair.holds)) };
    let recipe = view.recipe(Some((thread.name.thread_id, 1)), index as usize, 0).unwrap();
    let data = &recipe.layout.parts[1];
    assert!(data.name == "data" && data.stored.starts_with("spill slot"), "{}", data.stored);
    let path = view.why_alive(referent(&data.holds).unwrap().address).unwrap();
    assert_eq!(root_name(&path.roots[0]), "pair.data");
}

#[test]
fn whatever_a_picture_of_the_stack_refers_to_is_an_object_and_is_alive() {
    let java = Java::source(
        "static int use(int[] a, Object b) { return a.length + b.hashCode(); }
        void main() { int sum = 0; for (int i = 0; i < 100_000; i++) sum += use(new int[2], new Object()); }",
    );
    for arch in ARCHES {
        let mut replay = finished(&java.clone().arch(arch).flags("-Xmn64k -XX:CompileCommand=dontinline,Main::use"));
        let all = collections(&replay);
        let mut arguments = 0;
        for index in [all[2], all[all.len() - 1]] {
            go(&mut replay, Goal::Event { index });
            for _ in 0..40 {
                let stop = go(&mut replay, Goal::Next { by: Stride::Bytecode });
                let (view, picture) = (heap(&mut replay, HeapMoment::Here), stop.picture.unwrap());
                for meaning in picture.words.iter().chain(&picture.registers).flat_map(|word| &word.meanings) {
                    let Some(address) = meaning.object else { continue };
                    assert!(meaning.value.as_ref().unwrap().ends_with(&format!("@{address:x}")));
                    assert_eq!(view.why_alive(address).unwrap().steps.len(), 1);
                }
                // The array that compiled code is about to pass is in no safepoint's map.
                let roots = view.roots();
                let youngest = &roots.threads[0].frames[0];
                if youngest.at_safepoint && youngest.frame.activations.last().unwrap().opcode == 0xb8 {
                    let mut objects = youngest.words.iter().filter_map(|word| referent(&word.holds));
                    arguments += usize::from(objects.any(|it| it.class.element == "int"));
                }
            }
        }
        assert!(arguments > 0, "{arch}");
    }
}
