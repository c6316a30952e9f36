//! The collector against a model: a graph of numbered nodes, changed at random.

use super::layout::{class_record as record, *};
use super::{Cell, Collection, Heap, Ref};

const NUMBER: u32 = 8;
const EDGES: [u32; 2] = [12, 16];

/// A class record with these strong references.
fn class(heap: &mut Heap, shape: u32, size: u32, references: &[u32]) -> Cell {
    let [class, map] = [record::VTABLE, 4 * references.len() as u32 + 8].map(|size| heap.allocate_fixed(size).unwrap());
    for (index, &offset) in (0..).zip(references) {
        heap.set(map.at(4 * index), offset);
    }
    for (offset, word) in [(record::SHAPE, shape), (record::SIZE, size), (record::REFERENCE_MAP, map.0)] {
        heap.set(class.at(offset), word);
    }
    class
}

/// Walks the heap and the model side by side.
fn assert_same_graph(heap: &Heap, roots: &[Ref], numbers: &[usize], model: &[[Option<usize>; 2]]) {
    let mut addresses = vec![None; model.len()];
    let mut pending: Vec<_> = roots.iter().copied().zip(numbers.iter().copied().map(Some)).collect();
    while let Some((object, number)) = pending.pop() {
        assert_eq!(object.non_null().map(|it| heap.field::<u32>(it, NUMBER) as usize), number);
        let Some(number) = number else { continue };
        match addresses[number].replace(object) {
            Some(earlier) => assert_eq!(earlier, object, "node {number} was copied twice"),
            None => pending.extend(EDGES.map(|edge| heap.field_ref(object, edge)).into_iter().zip(model[number])),
        }
    }
}

#[test]
fn a_changing_graph_survives_collections_and_parking() {
    let mut seed = 1u64;
    let mut below = |limit: usize| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (seed >> 33) as usize % limit
    };
    let mut heap = Heap::new(64 << 20);
    // The last is so large that it starts in old space.
    let classes = [24, 24, 24, 200, LARGE_OBJECT + 8].map(|size| class(&mut heap, shape::INSTANCE, size, &EDGES));
    let mut roots = vec![heap.new_instance(classes[0]).unwrap(); 16];
    let (mut numbers, mut model) = (vec![0; 16], vec![[None; 2]]);
    for _ in 0..20_000 {
        let (one, other, edge) = (below(16), below(16), below(2));
        match below(200) {
            0 => {
                heap.collect(
                    [Collection::Routine, Collection::Routine, Collection::Full][below(3)],
                    &mut roots,
                    &mut [],
                );
                assert_same_graph(&heap, &roots, &numbers, &model);
            }
            1 if below(10) == 0 => {
                heap.park();
                heap = heap.clone();
            }
            choice @ ..60 => {
                roots[one] = heap.new_instance(classes[if choice == 2 { 4 } else { below(4) }]).unwrap();
                heap.set_field(roots[one], NUMBER, model.len() as u32);
                numbers[one] = model.len();
                model.push([None; 2]);
            }
            60..160 => {
                heap.set_field_ref(roots[one], EDGES[edge], roots[other]);
                model[numbers[one]][edge] = Some(numbers[other]);
            }
            _ => {
                if let Some(target) = model[numbers[other]][edge] {
                    (roots[one], numbers[one]) = (heap.field_ref(roots[other], EDGES[edge]), target);
                }
            }
        }
    }
}

#[test]
fn weak_references_go_at_once_and_soft_ones_as_a_last_resort() {
    let mut heap = Heap::new(8 << 20);
    heap.set_reference_layout(EDGES[0], EDGES[1]);
    let plain = class(&mut heap, shape::INSTANCE, 24, &[]);
    let mut roots = [shape::WEAK_REFERENCE, shape::SOFT_REFERENCE].map(|shape| {
        let class = class(&mut heap, shape, 24, &EDGES[1..]);
        let [reference, referent] = [class, plain].map(|class| heap.new_instance(class).unwrap());
        heap.set_field_ref(reference, EDGES[0], referent);
        reference
    });
    for (why, cleared) in [(Collection::Full, [true, false]), (Collection::LastResort, [true, true])] {
        heap.collect(why, &mut roots, &mut []);
        assert_eq!(roots.map(|reference| heap.field_ref(reference, EDGES[0]).is_null()), cleared);
    }
    assert_eq!([heap.root(PENDING_REFERENCES), heap.field_ref(roots[1], EDGES[1])], [roots[1], roots[0]]);
}

#[test]
fn the_arena_refuses_bytes_outside_a_live_block() {
    let mut arena = Heap::new(4 << 20).arena;
    let block = arena.allocate(10).unwrap();
    assert!(arena.bytes(block + 2, 8).is_some());
    assert!(arena.bytes(block + 3, 8).is_none() && arena.bytes(block - 1, 1).is_none());
    arena.free(block).unwrap();
    assert_ne!(arena.allocate(10), Some(block));
    assert!(arena.bytes(block, 1).is_none() && arena.allocate(u64::MAX).is_none());
}

#[test]
fn the_window_is_on_a_live_block_of_this_very_arena_or_else_is_closed() {
    let mut arena = Heap::new(4 << 20).arena;
    let block = arena.allocate(10).unwrap();
    assert!(!arena.open_window(block + 3, 8) && arena.window().length == 0);
    assert!(arena.open_window(block + 2, 8));
    assert_eq!((arena.window().address, arena.window().length, arena.clone().window().length), (block, 10, 0));
    arena.free(block).unwrap();
    assert!(arena.window().length == 0 && !arena.open_window(block, 1));
}

#[test]
fn freeing_some_of_the_arenas_blocks_leaves_the_others() {
    let mut arena = Heap::new(4 << 20).arena;
    let blocks: Vec<u64> = (1..=10).map(|size| arena.allocate(size).unwrap()).collect();
    let order = [3, 9, 0, 4, 5, 8, 1, 7, 2, 6];
    for (turn, &index) in order.iter().enumerate() {
        assert_eq!(arena.free(blocks[index] + 1), None);
        assert_eq!([arena.free(blocks[index]), arena.free(blocks[index])], [Some(vec![0; index + 1]), None]);
        for (index, &block) in blocks.iter().enumerate() {
            assert_eq!(arena.tail(block).map(<[u8]>::len), order[turn + 1..].contains(&index).then_some(index + 1));
        }
    }
}

#[test]
fn young_references_that_are_copied_into_old_space_survive_at_any_alignment() {
    const SLOTS: u32 = 40;
    let mut heap = Heap::new(8 << 20);
    let offsets: Vec<u32> = (0..SLOTS).map(|index| 8 + 4 * index).collect();
    let node = class(&mut heap, shape::INSTANCE, 24, &[]);
    let row = class(&mut heap, shape::INSTANCE, 8 + 4 * SLOTS, &offsets);
    for (start, count) in (0..9).flat_map(|start| [0, 1, 7, 8, 9, 17, 31].map(|count| (start, count))) {
        let mut roots = [heap.new_instance(row).unwrap()];
        heap.collect(Collection::Full, &mut roots, &mut []);
        let (old, young) = (roots[0], heap.new_instance(row).unwrap());
        assert!(!old.is_young() && young.is_young());
        for index in 0..count {
            let object = heap.new_instance(node).unwrap();
            heap.set_field(object, NUMBER, index);
            heap.set_field_ref(young, 8 + 4 * index, object);
        }
        heap.copy_refs(young.at(8), old.at(8 + 4 * start), count);
        heap.collect(Collection::Routine, &mut roots, &mut []);
        for index in 0..count {
            let object = heap.field_ref(roots[0], 8 + 4 * (start + index));
            assert!(heap.is_allocated(object), "{count} from {start}");
            assert_eq!(heap.field::<u32>(object, NUMBER), index);
        }
    }
}
