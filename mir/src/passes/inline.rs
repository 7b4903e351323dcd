//! Copies callees into their callers, from the leaves up, and removes the allocations that this
//! makes local. Afterwards a function that nothing reaches has no body.

use morph_ssa::{BlockId, Edge, Flow, Terminator, ValueId};

use super::call_graph::CallGraph;
use super::forward::forward_loads;
use super::scalars::replace_scalars;
use super::simplify::simplify;
use crate::{Body, FunctionId, Inst, Module, Op, Type};

/// Sizes are counted in instructions that cost something. One this small is no larger than its call.
const TINY: usize = 8;
const SMALL: usize = 40;
const SMALL_IN_LOOP: usize = 160;
/// A function with one caller moves rather than being copied, but very long functions compile slowly.
const ONLY_CALL: usize = 500;
const MAX_CALLER: usize = 4000;
const MAX_ROUNDS: usize = 6;

fn size_of(body: &Body) -> usize {
    let mut halves = 0;
    for block in body.reverse_postorder() {
        let costs = |value: &&ValueId| {
            !matches!(body[**value].inst.op, Op::Constant(_) | Op::Address(_) | Op::Convert(_))
        };
        let count = body[block].instructions.iter().filter(costs).count();
        halves += if body[block].cold { count } else { 2 * count };
    }
    halves / 2
}

/// Appends a copy of `callee`'s blocks, whose exits lead to `done` and `error`. Gives its entry.
fn copy_body(body: &mut Body, callee: &Body, done: BlockId, error: Option<&Edge>) -> BlockId {
    let order = callee.reverse_postorder();
    let mut blocks = vec![BlockId::ENTRY; callee.blocks.len()];
    let mut values = vec![ValueId(0); callee.values.len()];
    for &block in &order {
        blocks[block.index()] = body.add_block();
    }
    for &block in &order {
        for value in callee[block].definitions() {
            let mut copy = callee[value].clone();
            copy.operands.iter_mut().for_each(|operand| *operand = values[operand.index()]);
            values[value.index()] = body.values.alloc(copy);
        }
        let mut copy = callee[block].clone();
        copy.parameters
            .iter_mut()
            .chain(&mut copy.instructions)
            .for_each(|value| *value = values[value.index()]);
        copy.terminator.rewrite_uses(|value| values[value.index()]);
        copy.terminator
            .edges_mut()
            .into_iter()
            .for_each(|edge| edge.target = blocks[edge.target.index()]);
        copy.terminator = match copy.terminator {
            Terminator::Return(result) => Terminator::Jump(Edge::with(done, result.as_slice())),
            Terminator::Raise => error.cloned().map_or(Terminator::Unreachable, Terminator::Jump),
            other => other,
        };
        body[blocks[block.index()]] = copy;
    }
    blocks[BlockId::ENTRY.index()]
}

/// Replaces the call at `index` of a block. What followed it moves to a new block.
pub fn inline_call(body: &mut Body, block: BlockId, index: usize, callee: &Body) {
    let done = body.add_block();
    body[done].cold = body[block].cold;
    body[done].instructions = body[block].instructions.split_off(index + 1);
    let Some(call) = body[block].instructions.pop() else { return };
    let mut error_edge = None;
    body[done].terminator = match std::mem::take(&mut body[block].terminator) {
        Terminator::Check { ok, error } if body[done].instructions.is_empty() => {
            error_edge = Some(error);
            Terminator::Jump(ok)
        }
        other => other,
    };
    let arguments = std::mem::take(&mut body[call].operands);
    if body[call].inst.ty != Type::Void {
        body[call].inst = Inst { op: Op::BlockParameter, ..body[call].inst };
        body[done].parameters.push(call);
    }
    let target = copy_body(body, callee, done, error_edge.as_ref());
    body[block].terminator = Terminator::Jump(Edge { target, arguments });
}

/// A loop makes a call's cost small, so inlining one only pays if it may remove an allocation.
fn passes_allocation(body: &Body, call: ValueId) -> bool {
    body[call].operands.iter().any(|&operand| matches!(body[operand].inst.op, Op::Allocate { .. }))
}

/// Inlines a small function's calls of itself, one level deep. That spares most of its calls, if half
/// of them return at once.
fn unroll(module: &mut Module, id: FunctionId) {
    let original = module.functions[id].body.clone();
    let mut calls = Vec::new();
    for block in original.reverse_postorder().into_iter().filter(|&block| !original[block].cold) {
        // From the end, so that the calls still to be seen keep their block and their index.
        let instructions = original[block].instructions.iter().enumerate().rev();
        let own = instructions.filter(|&(_, &value)| original[value].inst.op == Op::Call(id));
        calls.extend(own.map(|(index, _)| (block, index)));
    }
    if calls.is_empty() || calls.len() * size_of(&original) > SMALL_IN_LOOP {
        return;
    }
    let mut body = original.clone();
    for (block, index) in calls {
        inline_call(&mut body, block, index, &original);
    }
    simplify(module, &mut body);
    module.functions[id].body = body;
}

struct Inliner {
    graph: CallGraph,
    /// Known once a function is finished.
    sizes: Vec<Option<usize>>,
    call_counts: Vec<usize>,
    repeats: Vec<bool>,
    has_loops: Vec<bool>,
}

impl Inliner {
    fn inline_into(&mut self, module: &mut Module, id: FunctionId) {
        let mut body = std::mem::take(&mut module.functions[id].body);
        let flow = Flow::of(&body);
        let loop_depths = flow.loop_depths();
        let mut size = size_of(&body);
        let mut changed = false;
        for &block in &flow.order {
            let limit = match (body[block].cold, loop_depths[block.index()]) {
                (true, _) => TINY,
                (false, 0) if !self.repeats[id.index()] => TINY,
                (false, 0) => SMALL,
                (false, _) => SMALL_IN_LOOP,
            };
            // From the end, so that the calls still to be seen keep their block and their index.
            for index in (0..body[block].instructions.len()).rev() {
                let Op::Call(callee) = body[body[block].instructions[index]].inst.op else {
                    continue;
                };
                let Some(callee_size) =
                    self.sizes[callee.index()].filter(|_| !self.graph.recursive[callee.index()])
                else {
                    continue;
                };
                let moves = self.call_counts[callee.index()] == 1
                    && callee_size <= ONLY_CALL
                    && limit > TINY
                    && (!self.has_loops[callee.index()]
                        || passes_allocation(&body, body[block].instructions[index]));
                if callee_size <= TINY
                    || ((callee_size <= limit || moves) && size + callee_size <= MAX_CALLER)
                {
                    inline_call(&mut body, block, index, &module.functions[callee].body);
                    size += callee_size;
                    changed = true;
                }
            }
        }
        if changed {
            simplify(module, &mut body);
        }
        // Each settled load may settle a branch, and so keep a cell from escaping.
        for _ in 0..MAX_ROUNDS {
            let forwarded = forward_loads(module, &mut body);
            if !replace_scalars(&mut body) && !forwarded {
                break;
            }
            simplify(module, &mut body);
        }
        self.sizes[id.index()] = Some(size_of(&body));
        self.has_loops[id.index()] = Flow::of(&body).loop_depths().iter().any(|&depth| depth > 0);
        module.functions[id].body = body;
    }
}

/// Which functions may run many times, other than to handle rare cases.
pub fn find_repeated(module: &Module, graph: &CallGraph) -> Vec<bool> {
    let mut repeats: Vec<bool> = graph
        .address_taken
        .iter()
        .zip(&graph.recursive)
        .map(|(taken, recursive)| *taken || *recursive)
        .collect();
    for id in graph.functions().rev() {
        let body = &module.functions[id].body;
        let flow = Flow::of(body);
        let loop_depths = flow.loop_depths();
        for &block in flow.order.iter().filter(|&&block| !body[block].cold) {
            for &value in &body[block].instructions {
                if let Op::Call(callee) = body[value].inst.op {
                    repeats[callee.index()] |=
                        repeats[id.index()] || loop_depths[block.index()] > 0;
                }
            }
        }
    }
    repeats
}

pub fn run(module: &mut Module) {
    let graph = CallGraph::of(module, false);
    let mut call_counts = vec![0; module.functions.len()];
    for callee in graph.functions().flat_map(|id| graph.callees(id)) {
        call_counts[callee.index()] += 1;
    }
    let order: Vec<FunctionId> = graph.functions().collect();
    let mut inliner = Inliner {
        repeats: find_repeated(module, &graph),
        graph,
        sizes: vec![None; call_counts.len()],
        has_loops: vec![false; call_counts.len()],
        call_counts,
    };
    for id in order {
        inliner.inline_into(module, id);
    }
    for id in module.unrolled.clone() {
        unroll(module, id);
    }
    clear_unreached(module);
}

pub fn clear_unreached(module: &mut Module) {
    let mut is_reached = vec![false; module.functions.len()];
    CallGraph::of(module, false).functions().for_each(|id| is_reached[id.index()] = true);
    for (id, function) in module.functions.iter_mut() {
        if !is_reached[id.index()] {
            function.body = Body::default();
        }
    }
}
