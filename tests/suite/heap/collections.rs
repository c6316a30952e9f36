//! What a collection did.

use super::{collections, finished, heap, named, referent, root_name};
use crate::replay::{advance, go, place, replay_of};
use crate::support::{ARCHES, Java};
use siphon::events::{CollectionCause, CollectionEvent, EventBody};
use siphon::host::Stream;
use siphon::vm::{Breakpoints, Goal, HeapMoment, Objects, Reachability, Replay, Stride};

fn event(replay: &Replay, index: usize) -> CollectionEvent {
    let EventBody::Collection(event) = &replay.events()[index].body else { panic!("no collection") };
    event.clone()
}

const CHURN: &str = "static class Node { Node next; int number; }
    static Node[] table = new Node[8];
    static Object sink;
    static int deep(int depth, Node mine) { return depth == 0 ? churn() : deep(depth - 1, new Node()) + mine.number; }
    static int churn() {
        int sum = 0;
        Node previous = new Node();
        for (int i = 0; i < 100_000; i++) {
            Node node = new Node();
            node.number = i;
            table[i & 7] = node;
            sink = new int[2];
            sum += previous.number & 1;
            previous = node;
        }
        return sum;
    }
    void main() throws Exception {
        Thread idle = Thread.ofPlatform().daemon().name(\"idle\").start(() -> { while (true) java.util.concurrent.locks.LockSupport.park(); });
        Thread.yield();
        IO.println(deep(40, new Node()));
        System.gc();
        IO.println(idle.getName());
    }";

#[test]
fn the_record_adds_up_to_the_event_and_the_roots_are_the_words_before_and_after() {
    for arch in ARCHES {
        let mut replay = finished(&Java::source(CHURN).arch(arch).flags("-Xmn128k"));
        let (all, mut in_compiled_frames, mut skipped) = (collections(&replay), 0, 0);
        assert!(all.len() > 15);
        for index in all {
            let event = event(&replay, index);
            let before = heap(&mut replay, HeapMoment::Before(index)).roots();
            let view = heap(&mut replay, HeapMoment::Event(index));
            let (work, after) = (view.collection().unwrap(), view.roots());
            let sum = |of: fn(&_) -> Objects| work.classes.iter().map(|it| u64::from(of(it).bytes)).sum::<u64>();
            let left = if event.major { 0 } else { event.bytes_before - event.young_before };
            assert_eq!(sum(|it| it.died), event.bytes_before - event.bytes_after);
            assert_eq!(left + sum(|it| it.promoted) + sum(|it| it.kept), event.bytes_after);

            for (before, after) in before.threads.iter().zip(&after.threads) {
                skipped += usize::from(after.skipped && after.name.thread == "idle");
                assert!(!after.skipped || !event.major && after.name.thread != "main");
                for (before, frame) in before.frames.iter().zip(&after.frames) {
                    assert_eq!(before.words.len(), frame.words.len());
                    for (before, after) in before.words.iter().zip(&frame.words) {
                        let Some((old, new)) = referent(&before.holds).zip(referent(&after.holds)) else { continue };
                        assert_eq!(new.was, (old.young || event.major).then_some(old.address));
                        assert!(!new.young && old.class.element == new.class.element);
                        in_compiled_frames += usize::from(old.young && frame.at_safepoint);
                    }
                }
            }
        }
        assert!(in_compiled_frames > 0 && skipped > 0, "{arch}: {in_compiled_frames} {skipped}");
    }
}

#[test]
fn a_minor_collection_has_a_remembered_set_and_an_object_to_follow() {
    let mut replay = finished(&Java::source(CHURN).flags("-Xmn128k -Xint"));
    let all = collections(&replay);
    let index = all[all.len() / 2];
    let before = heap(&mut replay, HeapMoment::Before(index));
    let (table, sink) = (named(before, "table"), named(before, "sink"));
    let era = before.object(sink.address, None, 0).unwrap().era;

    let view = heap(&mut replay, HeapMoment::Event(index));
    let work = view.collection().unwrap();
    let [group] = &work.remembered[..] else { panic!("{} groups", work.remembered.len()) };
    assert_eq!((work.marked, group.references, group.holder.address, &*group.field), (8, 8, table.address, "[0]"));
    let nodes = work.classes.iter().find(|it| it.class.element == "Main$Node").unwrap();
    assert!((8..=9).contains(&nodes.promoted.count) && nodes.died.count > 3_000);
    assert!(view.follow(nodes.casualty).is_none() && view.object(sink.address, Some(era), 0).is_none());

    let chosen = view.follow(Some(sink.address)).unwrap();
    assert_eq!((chosen.object.address, chosen.was_young), (named(view, "sink").address, true));
    let unmoved = view.follow(Some(table.address)).unwrap().object;
    assert_eq!((unmoved.address, unmoved.was), (table.address, None));
    assert_eq!(view.follow(None).unwrap().object.class.element, "Main$Node");

    let before = heap(&mut replay, HeapMoment::Before(index));
    let casualty = nodes.casualty.unwrap();
    assert!(before.object(casualty, None, 0).is_some() && before.why_alive(casualty).is_none());
}

#[test]
fn each_cause_is_told_and_a_dead_old_object_keeps_a_young_one() {
    let java = Java::source(
        "static class Holder { Object held; }
        static class Orphan {}
        static Object sink;
        static void abandon() { Holder holder = new Holder(); System.gc(); holder.held = new Orphan(); }
        void main() {
            abandon();
            for (int i = 0; i < 3_000; i++) sink = new byte[1_000];
            for (int i = 0; i < 40; i++) sink = new byte[1 << 20];
            try { sink = new byte[100 << 20]; } catch (OutOfMemoryError expected) {}
        }",
    );
    let mut replay = finished(&java.flags("-Xmx64m"));
    let all = collections(&replay);
    let causes: Vec<_> = all.iter().map(|&index| event(&replay, index).cause).collect();
    use CollectionCause::*;
    assert_eq!(causes, [Requested, YoungFull, OldGrown, HeapFull]);
    let grown = event(&replay, all[2]);
    assert!(grown.bytes_before - grown.young_before > grown.major_at);
    assert_eq!(replay.heap_use().map(|it| it.collections), [0, 4]);

    let followed = heap(&mut replay, HeapMoment::Event(all[0])).follow(None).unwrap();
    assert_eq!(root_name(&followed.path.unwrap().roots[0]), "holder");
    let view = heap(&mut replay, HeapMoment::Event(all[1]));
    let work = view.collection().unwrap();
    let orphan = work.classes.iter().find(|it| it.class.element == "Main$Orphan").unwrap();
    assert_eq!(view.why_alive(orphan.survivor.unwrap()).unwrap().reachability, Reachability::Remembered);
    assert!(heap(&mut replay, HeapMoment::Event(all[3])).collection().is_some());
}

#[test]
fn looking_at_collections_changes_neither_the_run_nor_its_moments() {
    let java = Java::source(CHURN).flags("-Xmn128k");
    let (plain, mut replay) = (java.run(), replay_of(&java));
    while collections(&replay).len() < 3 {
        replay.advance(20_000, &Breakpoints::new());
    }
    for index in collections(&replay) {
        let stop = go(&mut replay, Goal::Event { index });
        let next = go(&mut replay, Goal::Next { by: Stride::Bytecode });
        for moment in [HeapMoment::Before(index), HeapMoment::Event(index), HeapMoment::Event(0)] {
            heap(&mut replay, moment).roots();
            assert_eq!(place(&go(&mut replay, Goal::Moment { moment: stop.moment })), place(&stop));
            assert_eq!(place(&go(&mut replay, Goal::Next { by: Stride::Bytecode })), place(&next));
        }
        heap(&mut replay, HeapMoment::Event(index));
    }
    assert!(
        [HeapMoment::Before(0), HeapMoment::Event(1 << 30)].iter().all(|&it| replay.heap_at(it).unwrap().is_none())
    );
    advance(&mut replay, &Breakpoints::new());
    assert_eq!((replay.host.text(Stream::Out), replay.head().cost()), (plain.out.clone(), plain.vm.cost()));
    assert!(replay.events().iter().eq(plain.vm.events().iter()));
}
