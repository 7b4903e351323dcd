//! Removes the `check` after each call of a function that cannot throw.
//!
//! A function that may call itself is taken to throw, since it will check the stack.

use morph_ssa::{BlockId, Terminator};

use super::call_graph::CallGraph;
use super::simplify::simplify;
use crate::{Body, Module, Op};

fn calls_quiet_function(body: &Body, block: BlockId, throws: &[bool]) -> bool {
    let last = body[block].instructions.last().map(|&value| body[value].inst.op);
    matches!(last, Some(Op::Call(callee)) if !throws[callee.index()])
}

pub fn run(module: &mut Module) {
    let graph = CallGraph::of(module, true);
    let mut throws = vec![true; module.functions.len()];
    for id in graph.functions() {
        let mut body = std::mem::take(&mut module.functions[id].body);
        let mut changed = false;
        for block in body.reverse_postorder() {
            if let Terminator::Check { ok, .. } = &body[block].terminator
                && calls_quiet_function(&body, block, &throws)
            {
                body[block].terminator = Terminator::Jump(ok.clone());
                changed = true;
            }
        }
        if changed {
            simplify(module, &mut body);
        }
        let raises = body
            .reverse_postorder()
            .into_iter()
            .any(|block| matches!(body[block].terminator, Terminator::Raise));
        throws[id.index()] = raises || graph.recursive[id.index()];
        module.functions[id].body = body;
    }
}
