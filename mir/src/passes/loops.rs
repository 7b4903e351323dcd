//! Takes the rare paths out of innermost loops.
//!
//! A rare path that rejoins its loop costs every turn: its call may change anything, so nothing is
//! invariant, and its result must be tested again. So the loop's usual blocks are copied twice. The
//! first copy runs one turn, which reads and checks whatever is invariant; the second is the loop. A
//! rare path leaves both for the original blocks, which finish that turn and start again.
//!
//! ```text
//!            ┌─────────────────────────────┐
//! entry ──▶ first turn ──▶ fast loop ⟲     │
//!               └──rare──▶ original ◀──┘ ──┘
//! ```

use morph_ssa::{BlockId, Flow, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::simplify::simplify;
use super::variables::Variables;
use crate::{Body, FunctionId, Memory, Module, Op};

/// A longer loop gains too little for the time that its copies take to compile.
const MAX_INSTRUCTIONS: usize = 600;

/// The blocks of a loop that its header reaches without a rare path, in order, if it is worth copying.
fn usual_blocks(
    module: &Module,
    body: &Body,
    flow: &Flow,
    header: BlockId,
) -> Option<Vec<BlockId>> {
    let members = flow.loop_of(header);
    let is_innermost = members.iter().all(|&block| block == header || !flow.is_loop_header(block));
    if !is_innermost || body[header].cold {
        return None;
    }
    let mut usual = vec![header];
    for &block in &members[1..] {
        if !body[block].cold && flow.predecessors(block).iter().any(|from| usual.contains(from)) {
            usual.push(block);
        }
    }
    let instructions =
        || usual.iter().flat_map(|&block| &body[block].instructions).map(|&value| body[value].inst);
    // What calls, allocates or frees on every turn has nothing invariant to gain.
    let is_quiet = instructions().all(|inst| match inst.op {
        Op::CallExtern(callee) => module.externs[callee].memory != Memory::Writes,
        op => !op.gives_ownership() || matches!(op, Op::Take(_)) && !inst.ty.is_counted(),
    });
    let repeats = flow.predecessors(header).iter().any(|from| usual.contains(from));
    (is_quiet
        && repeats
        && usual.len() < members.len()
        && instructions().count() <= MAX_INSTRUCTIONS)
        .then_some(usual)
}

/// For each value of a copied block, what stands for it at the end of that block and of its copies.
type Versions = FxHashMap<(ValueId, BlockId), ValueId>;

/// Gives the copy's header. Edges back to the original header lead to `next`, or to the copy's own.
fn copy_blocks(
    body: &mut Body,
    blocks: &[BlockId],
    next: Option<BlockId>,
    versions: &mut Versions,
) -> BlockId {
    let mut targets: FxHashMap<BlockId, BlockId> =
        blocks.iter().map(|&block| (block, body.add_block())).collect();
    let copies: Vec<BlockId> = blocks.iter().map(|block| targets[block]).collect();
    targets.insert(blocks[0], next.unwrap_or(copies[0]));
    let mut values: FxHashMap<ValueId, ValueId> = FxHashMap::default();
    for (&original, &id) in blocks.iter().zip(&copies) {
        let mut block = body[original].clone();
        for value in block.parameters.iter_mut().chain(&mut block.instructions) {
            let copy = body.values.alloc(body[*value].clone());
            values.insert(*value, copy);
            versions.extend([((*value, original), *value), ((*value, id), copy)]);
            *value = copy;
        }
        for edge in block.terminator.edges_mut() {
            edge.target = targets.get(&edge.target).copied().unwrap_or(edge.target);
        }
        body[id] = block;
        body.rewrite_uses_in(id, |value| values.get(&value).copied().unwrap_or(value));
    }
    copies[0]
}

/// Makes each use of a copied value refer to whichever version of it has run.
fn join_versions(body: &mut Body, versions: Versions) {
    let copied: FxHashSet<ValueId> = versions.keys().map(|&(value, _)| value).collect();
    let flow = Flow::of(body);
    let mut uses = Vec::new();
    for &block in &flow.order {
        let is_from_before =
            |value: &ValueId| copied.contains(value) && !versions.contains_key(&(*value, block));
        uses.push((block, body.uses_in(block).filter(is_from_before).collect::<Vec<_>>()));
    }
    let mut variables = Variables::new(flow, versions);
    for (block, used) in uses.into_iter().filter(|(_, used)| !used.is_empty()) {
        let mut resolve = |value: ValueId| {
            (value, variables.value_at_start(body, value, body[value].inst.ty, block))
        };
        let resolved: FxHashMap<ValueId, ValueId> = used.into_iter().map(&mut resolve).collect();
        body.rewrite_uses_in(block, |value| resolved.get(&value).copied().unwrap_or(value));
    }
    variables.finish(body);
}

pub fn run(module: &mut Module) {
    for id in (0..module.functions.len()).map(FunctionId::new) {
        let mut body = std::mem::take(&mut module.functions[id].body);
        let flow = Flow::of(&body);
        let headers = flow.order.iter().filter(|&&block| flow.is_loop_header(block));
        let loops: Vec<_> =
            headers.filter_map(|&header| usual_blocks(module, &body, &flow, header)).collect();
        let mut versions = Versions::default();
        let mut first_turns = FxHashMap::default();
        for usual in &loops {
            let fast = copy_blocks(&mut body, usual, None, &mut versions);
            first_turns.insert(usual[0], copy_blocks(&mut body, usual, Some(fast), &mut versions));
        }
        if !loops.is_empty() {
            for (_, block) in body.blocks.iter_mut() {
                for edge in block.terminator.edges_mut() {
                    edge.target = first_turns.get(&edge.target).copied().unwrap_or(edge.target);
                }
            }
            join_versions(&mut body, versions);
            simplify(module, &mut body);
        }
        module.functions[id].body = body;
    }
}
