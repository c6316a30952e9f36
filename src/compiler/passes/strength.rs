//! Strength reduction: a dear operation gives way to cheaper ones with the same result.
//!
//! In a loop, `i * width` becomes a variable of its own, to which each turn adds `width`. Elsewhere, a multiplication
//! by a constant becomes shifts, and a division by a constant becomes shifts or a multiplication. This comes late,
//! since the other passes understand `x % 10` better than what it turns into.

use super::Optimiser;
use super::emitter::Emitter;
use super::fold;
use super::loops::Entry;
use super::renames::Renames;
use crate::classfile::Kind;
use crate::compiler::ir::BinaryOp::{self, Add, And, Div, Mul, Rem, Shl, Shr, Sub, Ushr};
use crate::compiler::ir::{Operation, Protections, UnaryOp, ValueId};

impl Optimiser<'_> {
    pub(super) fn reduce_strength(&mut self) -> bool {
        self.known.options.reduce_strength
            && self.change_loops(|this, entry| this.reduce_products_in(&entry)) | self.reduce_by_constants()
    }

    fn reduce_products_in(&mut self, entry: &Entry) -> bool {
        // Dividing a counter takes fewer operations if it cannot be negative.
        self.bound_counter(entry);
        let mut renames = Renames::default();
        let blocks = entry.body.blocks.iter().filter(|&&block| entry.always_runs(block, &self.structure));
        let nodes: Vec<_> = blocks.flat_map(|&block| &self.graph.blocks[block].nodes).copied().collect();
        for product in nodes {
            let node = &self.graph.nodes[product];
            if let (Operation::Binary(Mul), &[x, y]) = (node.operation, &node.inputs[..])
                && let Some(sum) =
                    self.running_sum(entry, product, x, y).or_else(|| self.running_sum(entry, product, y, x))
            {
                renames.replace(&self.graph, product, sum, &Protections::default());
            }
        }
        renames.apply(&mut self.graph, &self.structure)
    }

    /// Makes a parameter that equals `variable * factor` on every turn, if that is an induction variable times an
    /// invariant. Both sides overflow alike.
    fn running_sum(&mut self, entry: &Entry, product: ValueId, variable: ValueId, factor: ValueId) -> Option<ValueId> {
        let (op, step) = entry.stride(&self.graph, variable)?;
        let is_a_shift = self.graph.as_integer(factor).is_some_and(|it| it.count_ones() == 1);
        if entry.varying.contains(&factor) || is_a_shift {
            return None;
        }
        let (start, origin) = (entry.brought(&self.graph, entry.before, variable)?, self.graph.nodes[product].origin);
        let sum = self.graph.parameter_like(product);
        self.graph.blocks[entry.body.header].parameters.push(sum);
        let mut code = Emitter::at_end(self, entry.before, origin);
        let (first, stride) = (code.binary(Mul, start, factor), code.binary(Mul, step, factor));
        self.graph.arguments_mut(entry.before).push(first);
        for &latch in &entry.latches {
            // It is part of the counter's step now, and a debugger should not go back to the product's line for it.
            let origin = self.graph.blocks[latch].exit_origin.unwrap_or(entry.origin);
            let next = Emitter::at_end(self, latch, origin).binary(op, sum, stride);
            self.graph.arguments_mut(latch).push(next);
        }
        Some(sum)
    }

    fn reduce_by_constants(&mut self) -> bool {
        let mut renames = Renames::default();
        for block in self.structure.order.clone() {
            for id in std::mem::take(&mut self.graph.blocks[block].nodes) {
                let node = &self.graph.nodes[id];
                if let (Operation::Binary(op), &[x, y], origin) = (node.operation, &node.inputs[..], node.origin)
                    && let Some(cheaper) = reduce(&mut Emitter::at_end(self, block, origin), op, x, y)
                {
                    renames.replace(&self.graph, id, cheaper, &Protections::default());
                }
                self.graph.blocks[block].nodes.push(id);
            }
        }
        renames.apply(&mut self.graph, &self.structure)
    }
}

fn reduce(code: &mut Emitter, op: BinaryOp, x: ValueId, y: ValueId) -> Option<ValueId> {
    let constant = code.graph.as_constant(y)?;
    match (op, constant.integer()) {
        (Mul, Some(factor)) => multiply(code, x, factor),
        // x / -8  =>  -(x / 8)
        (Div, Some(divisor @ ..0)) => divide(code, x, divisor.checked_neg()?).map(|it| code.unary(UnaryOp::Negate, it)),
        (Div, Some(divisor)) => divide(code, x, divisor),
        // The remainder has the sign of the dividend, whatever the divisor's.
        (Rem, Some(divisor)) => remainder(code, x, divisor.checked_abs()?),
        // x / 4.0  =>  x * 0.25, which is exact only for a power of two
        (Div, None) => {
            let divisor =
                fold::real(constant).filter(|it| it.to_bits() << 12 == 0 && (1.0 / *it as f32).is_normal())?;
            let reciprocal = code.graph.constant(fold::from_real(1.0 / divisor, constant.kind()));
            Some(code.binary(Mul, x, reciprocal))
        }
        _ => None,
    }
}

/// The `k` for which a number is `1 << k`.
fn exponent(number: i64) -> Option<i64> {
    (number > 0 && number.count_ones() == 1).then(|| number.trailing_zeros().into())
}

fn multiply(code: &mut Emitter, x: ValueId, factor: i64) -> Option<ValueId> {
    let (k, then) = match [factor, factor.checked_sub(1)?, factor.checked_add(1)?].map(exponent) {
        // x * 8  =>  x << 3
        [Some(k), _, _] => return Some(code.by(Shl, x, k)),
        // x * 9  =>  (x << 3) + x
        [_, Some(k), _] => (k, Add),
        // x * 31  =>  (x << 5) - x
        [_, _, Some(k)] => (k, Sub),
        _ => return None,
    };
    let shifted = code.by(Shl, x, k);
    Some(code.binary(then, shifted, x))
}

/// A shift rounds down, and Java's division rounds towards zero. Adding `(1 << k) - 1` to a negative number mends that.
fn biased(code: &mut Emitter, x: ValueId, k: i64) -> ValueId {
    if k == 0 || fold::range(code.graph, x).0 >= 0 {
        return x;
    }
    let width = if code.graph.kind(x) == Kind::Int { 32 } else { 64 };
    let sign = code.by(Shr, x, width - 1);
    let bias = code.by(Ushr, sign, width - k);
    code.binary(Add, x, bias)
}

fn divide(code: &mut Emitter, x: ValueId, divisor: i64) -> Option<ValueId> {
    // x / 8  =>  (x + (x < 0 ? 7 : 0)) >> 3
    if let Some(k) = exponent(divisor) {
        let biased = biased(code, x, k);
        return Some(code.by(Shr, biased, k));
    }
    // The rule for a long needs the upper half of a 128-bit product, which neither the IR nor WebAssembly has.
    if code.graph.kind(x) != Kind::Int || divisor == 0 {
        return None;
    }
    // x / 10  =>  (int) (x * 3435973837L >> 35) + (x < 0 ? 1 : 0)
    // The factor is 2^35 / 10, rounded up. Granlund and Montgomery (1994) show that this is exact for every int.
    let shift = 32 + i64::from(divisor.ilog2());
    let wide = code.convert(x, Kind::Long);
    let product = code.by(Mul, wide, (1 << shift) / divisor + 1);
    let (upper, sign) = (code.by(Shr, product, shift), code.by(Shr, x, 31));
    let rounded_down = code.convert(upper, Kind::Int);
    Some(code.binary(Sub, rounded_down, sign))
}

fn remainder(code: &mut Emitter, x: ValueId, divisor: i64) -> Option<ValueId> {
    let multiple = match exponent(divisor) {
        // x % 8  =>  x & 7, if x is not negative
        Some(_) if fold::range(code.graph, x).0 >= 0 => return Some(code.by(And, x, divisor - 1)),
        // x % 8  =>  x - ((x + (x < 0 ? 7 : 0)) & -8)
        Some(k) => {
            let biased = biased(code, x, k);
            code.by(And, biased, -divisor)
        }
        // x % 10  =>  x - x / 10 * 10
        None => {
            let quotient = divide(code, x, divisor)?;
            multiply(code, quotient, divisor).unwrap_or_else(|| code.by(Mul, quotient, divisor))
        }
    };
    Some(code.binary(Sub, x, multiple))
}
