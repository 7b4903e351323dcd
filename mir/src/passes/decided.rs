//! Removes a test of a value against a constant where a dominating branch has made the same test.
//!
//! ```text
//! branch (less v0, 8), throw, b1        branch (less v0, 8), throw, b1
//! b1: branch (less v0, 8), throw, b2    b1: jump b2
//! ```

use morph_abi::value;
use morph_ssa::{BlockId, Flow, Terminator, ValueId};
use rustc_hash::FxHashMap;

use super::fold::constant;
use super::forward::find_known_loads;
use super::simplify::simplify;
use crate::{Body, Class, Comparison, FunctionId, Module, Op};

fn question(
    body: &Body,
    equal: &[Option<ValueId>],
    condition: ValueId,
) -> Option<(Comparison, ValueId, u64)> {
    let Op::Compare(comparison) = body[condition].inst.op else { return None };
    let operands = &body[condition].operands;
    let subject = equal[operands[0].index()].unwrap_or(operands[0]);
    let bound = match (comparison, body[subject].inst.class, constant(body, operands[1])?) {
        // The tests for truth, for `null` and for a cell all come to the same.
        (Comparison::UnsignedLess, Class::Cell(_), value::FALSE | value::TRUE) => value::FIRST_CELL,
        (.., bound) => bound,
    };
    Some((comparison, subject, bound))
}

fn decide(module: &Module, body: &mut Body) -> bool {
    // The loads themselves stay, as the source has them.
    let equal = find_known_loads(module, &mut body.clone());
    let flow = Flow::of(body);
    let mut answers: FxHashMap<_, Vec<(BlockId, bool)>> = FxHashMap::default();
    let mut changed = false;
    for &block in &flow.order {
        let Terminator::Branch { condition, yes, no } = body[block].terminator.clone() else {
            continue;
        };
        let Some(question) = question(body, &equal, condition) else { continue };
        let known = answers.entry(question).or_default();
        if let Some(&(_, holds)) = known.iter().find(|(from, _)| flow.dominates(*from, block)) {
            body[block].terminator = Terminator::Jump(if holds { yes } else { no });
            changed = true;
            continue;
        }
        let sides = [(yes.target, true), (no.target, false)].into_iter();
        known.extend(sides.filter(|&(side, _)| flow.predecessors(side).len() == 1));
    }
    changed
}

pub fn run(module: &mut Module) {
    for id in (0..module.functions.len()).map(FunctionId::new) {
        let mut body = std::mem::take(&mut module.functions[id].body);
        if decide(module, &mut body) {
            simplify(module, &mut body);
        }
        module.functions[id].body = body;
    }
}
