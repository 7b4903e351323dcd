//! Gives a value a new name wherever a branch has shown something about it, so that facts about
//! names can follow the flow of control.
//!
//! ```text
//! v2 = test IsString v1           v2 = test IsString v1
//! branch v2, b1, b2               branch v2, b1, b2
//! b1: get v1, "length"      =>    b1: v3 = narrow IsString v1
//!                                     get v3, "length"
//! ```

use morph_ssa::{BlockId, Flow, Terminator, ValueId};
use rustc_hash::FxHashMap;

use crate::{Access, BinaryOp, Body, Constant, KeyId, Op, Refinement, UnaryOp};

struct Lesson {
    value: ValueId,
    other: Option<ValueId>,
    refinement: Refinement,
    holds: bool,
}

/// The value that a chain of `Narrow`s renames.
pub fn unnarrowed(body: &Body, mut value: ValueId) -> ValueId {
    while let Op::Narrow { .. } = body[value].inst {
        value = body[value].operands[0];
    }
    value
}

pub(crate) fn constant_key(body: &Body, value: ValueId) -> Option<KeyId> {
    match body[value].inst {
        Op::Constant(Constant::Key(key)) => Some(key),
        _ => None,
    }
}

/// The receiver and key of a named property read.
fn field_read(body: &Body, value: ValueId) -> Option<(ValueId, KeyId)> {
    let read = &body[unnarrowed(body, value)];
    if read.inst != Op::Get(Access::Ordinary) {
        return None;
    }
    Some((read.operands[0], constant_key(body, read.operands[1])?))
}

fn lessons(body: &Body, condition: ValueId, holds: bool, found: &mut Vec<Lesson>) {
    let tested = &body[unnarrowed(body, condition)];
    let mut learn =
        |value, other, refinement| found.push(Lesson { value, other, refinement, holds });
    learn(condition, None, Refinement::Truthy);
    match tested.inst {
        Op::Unary(UnaryOp::Not) => lessons(body, tested.operands[0], !holds, found),
        Op::Test(test) => learn(tested.operands[0], None, Refinement::Test(test)),
        Op::Has(Access::Own) => {
            if let Some(key) = constant_key(body, tested.operands[1]) {
                learn(tested.operands[0], None, Refinement::Owns(key));
            }
        }
        Op::Binary(op @ BinaryOp::InstanceOf) => {
            learn(tested.operands[0], Some(tested.operands[1]), Refinement::Compare(op));
        }
        Op::Binary(op @ BinaryOp::StrictEqual) => {
            let (left, right) = (tested.operands[0], tested.operands[1]);
            for (value, other) in [(left, right), (right, left)] {
                learn(value, Some(other), Refinement::Compare(op));
                if let Some((receiver, key)) = field_read(body, value)
                    && matches!(body[other].inst, Op::Constant(_))
                {
                    learn(receiver, Some(other), Refinement::FieldEquals(key));
                }
            }
        }
        Op::Binary(
            op @ (BinaryOp::Less
            | BinaryOp::LessOrEqual
            | BinaryOp::Greater
            | BinaryOp::GreaterOrEqual),
        ) => {
            let (left, right) = (tested.operands[0], tested.operands[1]);
            learn(left, Some(right), Refinement::Compare(op));
            learn(right, Some(left), Refinement::CompareReversed(op));
        }
        _ => {
            if let Some((receiver, key)) = field_read(body, condition) {
                learn(receiver, None, Refinement::FieldTruthy(key));
            }
        }
    }
}

/// Makes each side of a branch a block of its own.
fn split_branches(body: &mut Body) {
    let flow = Flow::of(body);
    for &block in &flow.order {
        let Terminator::Branch { yes, no, .. } = body[block].terminator.clone() else { continue };
        for (index, edge) in [yes, no].iter().enumerate() {
            if flow.predecessors(edge.target).len() > 1 || !edge.arguments.is_empty() {
                body.split_edge(block, index);
            }
        }
    }
}

enum Visit {
    Enter(BlockId),
    /// Restores the name that a value had before a block narrowed it.
    Restore(ValueId, Option<ValueId>),
}

pub fn insert_narrowing(body: &mut Body) {
    split_branches(body);
    let flow = Flow::of(body);
    let dominated = flow.dominated();
    let mut names: FxHashMap<ValueId, ValueId> = FxHashMap::default();
    let mut pending = vec![Visit::Enter(BlockId::ENTRY)];
    while let Some(visit) = pending.pop() {
        let block = match visit {
            Visit::Enter(block) => block,
            Visit::Restore(value, name) => {
                names.insert(value, name.unwrap_or(value));
                continue;
            }
        };
        let mut found = Vec::new();
        if let [parent] = flow.predecessors(block)
            && let Terminator::Branch { condition, yes, .. } = &body[*parent].terminator
        {
            lessons(body, *condition, yes.target == block, &mut found);
        }
        let mut narrowed = Vec::new();
        for Lesson { value, other, refinement, holds } in found {
            let original = unnarrowed(body, value);
            if matches!(body[original].inst, Op::Constant(_)) {
                continue;
            }
            let current = names.get(&original).copied().unwrap_or(original);
            let operands: Vec<_> = [current].into_iter().chain(other).collect();
            let name =
                body.add_value(Op::Narrow { refinement, holds }, &operands, body[original].span);
            body[name].name = body[original].name.clone();
            narrowed.push(name);
            pending.push(Visit::Restore(original, names.insert(original, name)));
        }
        body.rewrite_uses_in(block, |value| names.get(&value).copied().unwrap_or(value));
        body[block].instructions.splice(0..0, narrowed);
        pending.extend(dominated[block.index()].iter().map(|&child| Visit::Enter(child)));
    }
    body.remove_dead_values(|op| !op.is_inert());
}
