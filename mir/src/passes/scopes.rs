//! Leaves dropping to scopes, and the passing on of exceptions to the language that is written.
//!
//! ```text
//! v1 = call make                  v1 = call make
//! call use v1                     call use v1
//! check b1, error b2       =>     return
//! b1: drop v1; return
//! b2: drop v1; raise
//! ```
//!
//! A value then lives longer than it did, which no program can tell.

use morph_ssa::{BlockId, Edge, Terminator, ValueId};

use crate::{Body, Ending, FunctionId, Module, Op, RegionId};

/// Makes what follows a call that always throws the error edge of a `check`.
fn check_throws(module: &Module, body: &mut Body) {
    let mut pending = body.reverse_postorder();
    while let Some(block) = pending.pop() {
        let throws = |&value: &ValueId| matches!(body[value].inst.op, Op::CallExtern(id) if module.externs[id].ending == Ending::Throws);
        let Some(index) = body[block].instructions.iter().position(throws) else { continue };
        let (nowhere, handler) = (body.add_block(), body.add_block());
        let check = Terminator::Check { ok: Edge::to(nowhere), error: Edge::to(handler) };
        body[handler].instructions = body[block].instructions.split_off(index + 1);
        body[handler].terminator = std::mem::replace(&mut body[block].terminator, check);
        body[handler].cold = true;
        pending.push(handler);
    }
}

/// Where an edge leads once it has passed the blocks that do nothing.
fn destination(body: &Body, mut edge: Edge) -> Edge {
    // The bound ends a loop of empty blocks.
    for _ in 0..body.blocks.len() {
        let block = &body[edge.target];
        match &block.terminator {
            Terminator::Jump(next) if block.definitions().next().is_none() => edge = next.clone(),
            _ => break,
        }
    }
    edge
}

fn only_raises(body: &Body, block: BlockId) -> bool {
    matches!(body[block].terminator, Terminator::Raise) && body[block].instructions.is_empty()
}

fn scope(module: &Module, body: &mut Body, elements: Option<RegionId>) {
    for block in body.reverse_postorder() {
        let mut instructions = std::mem::take(&mut body[block].instructions);
        instructions.retain(|&value| body[value].inst.op != Op::Drop);
        for &value in &instructions {
            if let Op::Load(place) | Op::Store(place) | Op::Take(place) | Op::Replace(place) =
                &mut body[value].inst.op
                && module.regions[place.region].holds_elements
            {
                place.region = elements.unwrap_or(place.region);
            }
        }
        body[block].instructions = instructions;
    }
    check_throws(module, body);
    for block in body.reverse_postorder() {
        let mut terminator = body[block].terminator.clone();
        for edge in terminator.edges_mut() {
            *edge = destination(body, edge.clone());
        }
        body[block].terminator = match terminator {
            Terminator::Check { ok, error } if only_raises(body, error.target) => {
                Terminator::Jump(ok)
            }
            other => other,
        };
    }
    body.merge_blocks();
}

pub fn run(module: &mut Module) {
    // With loans settled, no pass gains from telling classes of arrays apart.
    let elements =
        module.regions.iter().find(|(_, region)| region.holds_elements).map(|(id, _)| id);
    for id in (0..module.functions.len()).map(FunctionId::new) {
        let mut body = std::mem::take(&mut module.functions[id].body);
        scope(module, &mut body, elements);
        module.functions[id].body = body;
    }
}
