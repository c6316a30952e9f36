//! Jikes RVM's guess at how much machine code a method makes.

use crate::classfile::{BinOp, FieldType, Kind, Op};
use crate::compiler::bodies::Body;
use crate::compiler::knowledge::Knowledge;
use crate::runtime::MethodId;

const LOCK: u32 = 4;
const CALL: u32 = 6;

pub(super) fn size(known: Knowledge, method: MethodId, body: &Body) -> u32 {
    let is_final = |index| {
        known.resolved_field(method, index, true, false).is_some_and(|it| known.classes.field(it).flags.is_final())
    };
    let costs = body.flow.all_instructions().iter().map(|instruction| match instruction.op {
        Op::GetStatic(index, stored) if stored != FieldType::Reference && is_final(index) => 0,
        ref op => cost(op),
    });
    costs.sum::<u32>() + if known.classes.method(method).flags.is_synchronized() { 2 * LOCK } else { 0 }
}

fn cost(op: &Op) -> u32 {
    use Op::*;
    match *op {
        Nop | Load(..) | Store(..) | Stack(_) | Return(_) | Ret(_) | Ldc(..) => 0,
        ConstNull | ConstInt(_) | ConstLong(_) | ConstFloat(_) | ConstDouble(_) => 0,
        Invoke(..) | Throw | Switch(_) | ArrayStore(FieldType::Reference) | NewMultiArray(..) => CALL,
        Convert(from, to) if from.is_floating() || to.kind().is_floating() => CALL,
        Jsr(_) => 5,
        New(_) | NewArray(_) | NewObjectArray(_) | MonitorEnter | MonitorExit => LOCK,
        Binary(Kind::Long, BinOp::Shr) => 1,
        Binary(Kind::Long, _) | Negate(Kind::Long) | Convert(Kind::Long, _) | Convert(_, FieldType::Long) => 2,
        ArrayLoad(_) | ArrayStore(_) | CheckCast(_) | InstanceOf(_) => 2,
        _ => 1,
    }
}
