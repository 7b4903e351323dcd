//! Inlines the built-ins that are no more than an operator or a load, and nothing else. The program's
//! own functions stay as it wrote them. Afterwards a function that nothing reaches has no body.

use morph_ssa::Terminator;

use super::call_graph::CallGraph;
use super::inline::{clear_unreached, inline_call};
use super::simplify::simplify;
use crate::{Body, Module, Op, Origin};

const MAX_OPERATIONS: usize = 4;

fn is_plain(body: &Body) -> bool {
    let &[block] = &body.reverse_postorder()[..] else { return false };
    let ops = || body[block].instructions.iter().map(|&value| body[value].inst.op);
    let shows = |op: &Op| !matches!(op, Op::Constant(_) | Op::Address(_) | Op::Convert(_));
    matches!(body[block].terminator, Terminator::Return(_))
        && ops().all(|op| op.is_pure() || matches!(op, Op::Load(_)))
        && ops().filter(shows).count() <= MAX_OPERATIONS
}

pub fn run(module: &mut Module) {
    let mut plain = vec![false; module.functions.len()];
    for id in CallGraph::of(module, false).functions() {
        let mut body = std::mem::take(&mut module.functions[id].body);
        for block in body.reverse_postorder() {
            // From the end, so that the calls still to be seen keep their block and their index.
            for index in (0..body[block].instructions.len()).rev() {
                if let Op::Call(callee) = body[body[block].instructions[index]].inst.op
                    && plain[callee.index()]
                {
                    inline_call(&mut body, block, index, &module.functions[callee].body);
                }
            }
        }
        simplify(module, &mut body);
        if module.functions[id].about.origin != Origin::Program && is_plain(&body) {
            plain[id.index()] = true;
            body.values.iter_mut().for_each(|(_, value)| value.name = None);
        }
        module.functions[id].body = body;
    }
    clear_unreached(module);
}
