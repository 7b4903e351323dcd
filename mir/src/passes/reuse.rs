//! Lets a runtime call build its result in the memory of an argument that is about to die.
//!
//! ```text
//! v2 = call concat v0, v1          v2 = call append v0, v1
//! check b1, error b2         =>    check b1, error b2
//! b1: drop v0                      b1: drop v0
//! ```

use morph_ssa::{Terminator, ValueId};

use crate::{Body, Module, Op};

/// Whether nothing looks at `argument` between the call and the loss of the reference behind it.
fn dies_at_once(body: &Body, argument: ValueId, result: ValueId, after: &[ValueId]) -> bool {
    let is_passive = |value: &&ValueId| match body[**value].inst.op {
        Op::Drop => body[**value].operands[0] != argument,
        op => op.is_pure(),
    };
    let Some(&next) = after.iter().find(|value| !is_passive(value)) else { return false };
    let same = |left: &ValueId, right: &ValueId| {
        left == right
            || (matches!(body[*left].inst.op, Op::Address(_))
                && body[*left].inst == body[*right].inst)
    };
    match (body[next].inst.op, body[argument].inst.op, body[next].operands.split_last()) {
        (Op::Drop, ..) => true,
        // As in `this.text += piece`: the result takes the place that the argument is borrowed from.
        (Op::Replace(place), Op::Load(source), Some((&stored, at))) => {
            place == source
                && stored == result
                && at.iter().zip(&body[argument].operands).all(|(left, right)| same(left, right))
        }
        _ => false,
    }
}

pub fn run(module: &mut Module) {
    for (_, function) in module.functions.iter_mut() {
        let body = &mut function.body;
        for block in body.reverse_postorder() {
            let (Terminator::Check { ok, .. }, Some(&call)) =
                (&body[block].terminator, body[block].instructions.last())
            else {
                continue;
            };
            let Op::CallExtern(callee) = body[call].inst.op else { continue };
            let Some(reusing) = module.externs[callee].reusing else { continue };
            let operands = &body[call].operands;
            let packed = operands.iter().find(|&&operand| body[operand].inst.op == Op::Pack);
            let Some((&first, others)) =
                packed.map_or(operands, |&pack| &body[pack].operands).split_first()
            else {
                continue;
            };
            if !others.contains(&first)
                && dies_at_once(body, first, call, &body[ok.target].instructions)
            {
                body[call].inst.op = Op::CallExtern(reusing);
            }
        }
    }
}
