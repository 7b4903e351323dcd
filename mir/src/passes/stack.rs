//! Makes each function that may call itself throw when the stack is nearly used up.

use morph_ssa::{BlockId, Terminator};

use super::call_graph::CallGraph;
use crate::build::Builder;
use crate::{Comparison, Module, Op, Place, Stored, Symbol, Type};

pub fn mark(module: &mut Module) {
    let graph = CallGraph::of(module, true);
    for id in graph.functions() {
        module.functions[id].checks_stack = graph.recursive[id.index()];
    }
}

/// Nothing is owned yet where a function starts, so the test needs no clean-up.
pub fn expand(module: &mut Module) {
    let support = module.support;
    for (_, function) in module.functions.iter_mut().filter(|(_, function)| function.checks_stack) {
        let mut build = Builder {
            body: std::mem::take(&mut function.body),
            block: BlockId::ENTRY,
            span: function.span,
        };
        let (instructions, terminator) = build.reopen(BlockId::ENTRY);

        let limit = build.address(Symbol::Data(support.stack_limit, 0), Type::Pointer);
        let limit = build.load(
            Place::at(Stored::Pointer, 0, support.runtime_state),
            &[limit],
            Type::Pointer,
        );
        let top = build.emit(Op::StackPointer, &[], Type::Pointer);
        let (overflow, is_full) =
            (build.cold_block(), build.compare(Comparison::UnsignedLess, top, limit));
        build.leave_if(is_full, overflow);
        build.body[build.block].instructions = instructions;
        build.terminate(terminator);

        build.block = overflow;
        build.emit(Op::CallExtern(support.throw_stack_overflow), &[], Type::Void);
        build.terminate(Terminator::Raise);
        function.body = build.body;
    }
}
