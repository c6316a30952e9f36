//! The body of an unrolled loop, done several elements at a time.
//!
//! ```text
//! a[i]     = b[i]     + x
//! a[i + 1] = b[i + 1] + x     =>     a[i .. i + 3] = b[i .. i + 3] + (x, x, x, x)
//! a[i + 2] = b[i + 2] + x
//! a[i + 3] = b[i + 3] + x
//! ```
//!
//! Unrolling has put the turns side by side. Stores to neighbouring elements become one, if their values are made in the
//! same way from neighbouring elements: C2 calls this SuperWord. Only the time differs, so the IR and the cost know
//! nothing of it.

use super::assembler::at;
use super::function::{Emitter, Part};
use crate::classfile::Kind;
use crate::compiler::Compilation;
use crate::compiler::ir::{Access, Area, BinaryOp, BlockId, Graph, Operation, Terminator, UnaryOp, ValueId};
use crate::heap::layout::ELEMENTS_OFFSET;
use wasm_encoder::{BlockType, Instruction, Instruction::*};

const VECTOR_BYTES: u32 = 16;
/// A value that is used twice is made twice, so there has to be a limit.
const MOST_STEPS: usize = 40;

/// One instruction's worth of a vector's computation, in the order of wasm's stack.
enum Step {
    /// Of the elements that start with this load's.
    Load(ValueId),
    /// A value from before the body.
    Scalar(ValueId),
    Compute(Instruction<'static>),
}

/// A vector's store, named by the store of its first element.
struct Group {
    store: ValueId,
    steps: Vec<Step>,
}

pub(super) struct Plan {
    groups: Vec<Group>,
    /// The nodes that the next turn needs, such as the counter.
    carried: Vec<ValueId>,
}

struct Body<'g> {
    graph: &'g Graph,
    nodes: &'g [ValueId],
}

impl Plan {
    /// Only for a block that ends a turn of a loop. Any other may define values for later blocks, which a plan leaves out.
    pub fn of(Compilation { graph, structure, .. }: &Compilation, block: BlockId) -> Option<Plan> {
        let Terminator::Jump(header, ref passed) = graph.blocks[block].terminator else { return None };
        let body = Body { graph, nodes: &graph.blocks[block].nodes };
        let is_plain = |&node: &ValueId| match graph.nodes[node].operation {
            Operation::Load(place) | Operation::Store(place) => {
                place.area == Area::Element && place.access != Access::Reference
            }
            operation => matches!(operation, Operation::Binary(_) | Operation::Unary(_)),
        };
        // Each turn is its store, and all that comes after the store before.
        let is_store = |&node: &ValueId| matches!(graph.nodes[node].operation, Operation::Store(_));
        if !structure.is_back_edge(block, header) || !body.nodes.iter().all(is_plain) {
            return None;
        }
        let turns: Vec<_> =
            body.nodes.split_inclusive(is_store).filter(|turn| turn.last().is_some_and(is_store)).collect();
        let Operation::Store(place) = graph.nodes[*turns.first()?.last()?].operation else { return None };
        let lanes = (VECTOR_BYTES / place.access.size()) as usize;
        let carried: Vec<_> = body.nodes.iter().copied().filter(|node| passed.contains(node)).collect();
        let is_counter = |&node: &ValueId| {
            matches!(graph.nodes[node].operation, Operation::Binary(_))
                && !graph.nodes[node].inputs.iter().any(|it| body.has(*it))
        };
        if place.access.size() < 4 || !turns.len().is_multiple_of(lanes) || !carried.iter().all(is_counter) {
            return None;
        }
        let groups = turns.chunks(lanes).map(|turns| body.group(turns, place.access)).collect::<Option<_>>()?;
        Some(Plan { groups, carried })
    }
}

impl Body<'_> {
    fn has(&self, value: ValueId) -> bool {
        self.nodes.contains(&value)
    }

    fn group(&self, turns: &[&[ValueId]], access: Access) -> Option<Group> {
        let (stores, mut steps): (Vec<_>, _) =
            (turns.iter().filter_map(|turn| turn.last().copied()).collect(), Vec::new());
        self.are_neighbours(&stores, access).then_some(())?;
        self.pack(&self.inputs(&stores, 2), turns, access, &mut steps)?;
        Some(Group { store: stores[0], steps })
    }

    fn inputs(&self, nodes: &[ValueId], index: usize) -> Vec<ValueId> {
        nodes.iter().map(|&node| self.graph.nodes[node].inputs[index]).collect()
    }

    /// The one value that all these are, if it comes from before the body.
    fn shared(&self, values: &[ValueId]) -> Option<ValueId> {
        (values.iter().all(|&value| value == values[0]) && !self.has(values[0])).then_some(values[0])
    }

    /// Whether these loads or stores are of one array's elements, one after the other.
    fn are_neighbours(&self, accesses: &[ValueId], access: Access) -> bool {
        let is_alike = |&node: &ValueId| match self.graph.nodes[node].operation {
            Operation::Load(place) | Operation::Store(place) => place.access == access,
            _ => false,
        };
        let indices: Vec<_> = self.inputs(accesses, 1).into_iter().map(|index| self.terms(index)).collect();
        let follows = |(lane, index): (i32, &Option<_>)| match (&indices[0], index) {
            (Some((first_terms, first)), Some((terms, constant))) => {
                terms == first_terms && *constant == i32::wrapping_add(*first, lane)
            }
            _ => false,
        };
        accesses.iter().all(is_alike)
            && self.shared(&self.inputs(accesses, 0)).is_some()
            && (0..).zip(&indices).all(follows)
    }

    /// An index as a sum of values from before the body, and a constant.
    fn terms(&self, index: ValueId) -> Option<(Vec<ValueId>, i32)> {
        const MOST_TERMS: usize = 8;
        let (mut pending, mut terms, mut constant) = (vec![index], Vec::new(), 0i32);
        for _ in 0..MOST_TERMS {
            let Some(value) = pending.pop() else { break };
            match (self.graph.as_int(value), &self.graph.nodes[value]) {
                (Some(int), _) => constant = constant.wrapping_add(int),
                _ if !self.has(value) => terms.push(value),
                (_, node) if node.operation == Operation::Binary(BinaryOp::Add) => pending.extend(&node.inputs),
                _ => return None,
            }
        }
        terms.sort_unstable();
        pending.is_empty().then_some((terms, constant))
    }

    /// Adds the steps that make a vector of these values, one from each turn.
    fn pack(&self, values: &[ValueId], turns: &[&[ValueId]], access: Access, steps: &mut Vec<Step>) -> Option<()> {
        let (operation, kind) = (self.graph.nodes[values[0]].operation, access.kind());
        (steps.len() < MOST_STEPS && values.iter().all(|&value| self.graph.kind(value) == kind)).then_some(())?;
        if let Some(value) = self.shared(values) {
            steps.extend([
                Step::Scalar(value),
                Step::Compute(by_kind(kind, [I32x4Splat, I64x2Splat, F32x4Splat, F64x2Splat])?),
            ]);
            return Some(());
        }
        let is_own = |(value, turn): (&ValueId, &&[ValueId])| {
            turn.contains(value) && self.graph.nodes[*value].operation == operation
        };
        values.iter().zip(turns).all(is_own).then_some(())?;
        if let Operation::Load(_) = operation {
            return self.are_neighbours(values, access).then(|| steps.push(Step::Load(values[0])));
        }
        self.pack(&self.inputs(values, 0), turns, access, steps)?;
        match operation {
            Operation::Binary(BinaryOp::Shl | BinaryOp::Shr | BinaryOp::Ushr) => {
                steps.push(Step::Scalar(self.shared(&self.inputs(values, 1))?));
            }
            Operation::Binary(_) => self.pack(&self.inputs(values, 1), turns, access, steps)?,
            _ => {}
        }
        steps.push(Step::Compute(lanewise(operation, kind)?));
        Some(())
    }
}

/// The one of an int's, a long's, a float's and a double's that goes with `kind`. `Nop` stands for none.
fn by_kind(kind: Kind, choices: [Instruction<'static>; 4]) -> Option<Instruction<'static>> {
    choices.into_iter().nth(kind as usize).filter(|chosen| !matches!(chosen, Nop))
}

fn lanewise(operation: Operation, kind: Kind) -> Option<Instruction<'static>> {
    let choices = match operation {
        Operation::Binary(BinaryOp::Add) => [I32x4Add, I64x2Add, F32x4Add, F64x2Add],
        Operation::Binary(BinaryOp::Sub) => [I32x4Sub, I64x2Sub, F32x4Sub, F64x2Sub],
        Operation::Binary(BinaryOp::Mul) => [I32x4Mul, Nop, F32x4Mul, F64x2Mul],
        Operation::Binary(BinaryOp::Div) => [Nop, Nop, F32x4Div, F64x2Div],
        Operation::Binary(BinaryOp::And) => [V128And, V128And, Nop, Nop],
        Operation::Binary(BinaryOp::Or) => [V128Or, V128Or, Nop, Nop],
        Operation::Binary(BinaryOp::Xor) => [V128Xor, V128Xor, Nop, Nop],
        Operation::Binary(BinaryOp::Shl) => [I32x4Shl, I64x2Shl, Nop, Nop],
        Operation::Binary(BinaryOp::Shr) => [I32x4ShrS, I64x2ShrS, Nop, Nop],
        Operation::Binary(BinaryOp::Ushr) => [I32x4ShrU, I64x2ShrU, Nop, Nop],
        Operation::Binary(BinaryOp::Min) => [Nop, Nop, F32x4Min, F64x2Min],
        Operation::Binary(BinaryOp::Max) => [Nop, Nop, F32x4Max, F64x2Max],
        Operation::Unary(UnaryOp::Negate) => [I32x4Neg, I64x2Neg, F32x4Neg, F64x2Neg],
        Operation::Unary(UnaryOp::Abs) => [Nop, Nop, F32x4Abs, F64x2Abs],
        Operation::Unary(UnaryOp::Sqrt) => [Nop, Nop, F32x4Sqrt, F64x2Sqrt],
        _ => return None,
    };
    by_kind(kind, choices)
}

impl Emitter<'_, '_> {
    /// Where one element's store might feed the next one's load, a test chooses between the vectors and `one_at_a_time`.
    pub fn vectors(&mut self, block: BlockId, plan: &Plan, one_at_a_time: impl FnOnce(&mut Self)) {
        let (graph, elements) = (self.graph, at(self.around.heap + ELEMENTS_OFFSET));
        let body = Body { graph, nodes: &graph.blocks[block].nodes };
        let index = |access: ValueId| body.terms(graph.nodes[access].inputs[1]);
        let mut is_tested = false;
        self.mark(Part::Node(plan.groups[0].store));
        for &Group { store, ref steps } in &plan.groups {
            for step in steps {
                let &Step::Load(load) = step else { continue };
                if index(load) != index(store) {
                    self.element_address(&body, store);
                    self.element_address(&body, load);
                    self.code().i32_sub().i32_const(1).i32_sub().i32_const(VECTOR_BYTES as i32 - 1).i32_lt_u();
                    if std::mem::replace(&mut is_tested, true) {
                        self.code().i32_or();
                    }
                }
            }
        }
        if is_tested {
            self.open_if(BlockType::Empty);
            one_at_a_time(self);
            self.code().else_();
        }
        for Group { store, steps } in &plan.groups {
            self.mark(Part::Node(*store));
            self.element_address(&body, *store);
            for step in steps {
                match *step {
                    Step::Load(load) => {
                        self.element_address(&body, load);
                        self.code().v128_load(elements);
                    }
                    Step::Scalar(value) => self.get(value),
                    Step::Compute(ref instruction) => self.instruction(instruction),
                }
            }
            self.code().v128_store(elements);
        }
        self.carry(&plan.carried);
        if is_tested {
            self.close();
        }
    }

    /// Each is computed before any is set, since one may take the place of a value that another needs.
    fn carry(&mut self, nodes: &[ValueId]) {
        for &node in nodes {
            self.mark(Part::Node(node));
            let (Operation::Binary(op), inputs) =
                (self.graph.nodes[node].operation, self.operands(&self.graph.nodes[node].inputs))
            else {
                unreachable!("only counters are carried")
            };
            self.binary(op, inputs[0], inputs[1]);
        }
        for &node in nodes.iter().rev() {
            self.set(node);
        }
    }

    /// Pushes the address of a load's or a store's element, less the offset of the elements.
    fn element_address(&mut self, body: &Body, access: ValueId) {
        let node = &self.graph.nodes[access];
        let (Operation::Load(place) | Operation::Store(place), Some((terms, constant))) =
            (node.operation, body.terms(node.inputs[1]))
        else {
            unreachable!("it is in a plan")
        };
        self.code().i32_const(constant);
        for term in terms {
            self.get(term);
            self.code().i32_add();
        }
        self.code().i32_const(place.access.size().ilog2() as i32).i32_shl();
        self.get(node.inputs[0]);
        self.code().i32_add();
    }
}
