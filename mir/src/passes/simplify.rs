//! Folds constants and branches, and removes what is left unused. It runs before ownership is
//! explicit, so it may delete any load or allocation that nothing uses.

use morph_ssa::{BlockId, Edge, Flow, Terminator, ValueId};

use super::fold::{Folded, constant, fold, fold_address, signed};
use crate::{Body, Inst, Memory, Module, Op, UnaryOp};

/// Each round exposes work for the next, but little is left after this many.
const MAX_ROUNDS: usize = 4;

pub fn run(module: &mut Module) {
    for index in 0..module.functions.len() {
        let id = crate::FunctionId::new(index);
        let mut body = std::mem::take(&mut module.functions[id].body);
        simplify(module, &mut body);
        module.functions[id].body = body;
    }
}

fn has_effect(module: &Module, inst: &Inst) -> bool {
    match inst.op {
        Op::CallExtern(callee) => module.externs[callee].memory == Memory::Writes,
        Op::Load(_) | Op::Pack | Op::StackPointer | Op::Allocate { .. } => false,
        op => !op.is_pure(),
    }
}

pub fn simplify(module: &Module, body: &mut Body) {
    for _ in 0..MAX_ROUNDS {
        let mut changed = fold_instructions(body);
        changed |= thread_edges(body);
        body.remove_trivial_parameters();
        body.remove_dead_values(|inst| has_effect(module, inst));
        body.merge_blocks();
        if !changed {
            break;
        }
    }
    spread_cold(body);
}

/// The edge that a terminator takes, if it has no real choice.
fn settled_edge(
    body: &Body,
    terminator: &Terminator,
    known: impl Fn(ValueId) -> Option<u64>,
) -> Option<Edge> {
    let is_dead_end = |edge: &Edge| {
        let block = &body[edge.target];
        matches!(block.terminator, Terminator::Unreachable)
            && block.instructions.iter().all(|&value| body[value].inst.op.is_pure())
    };
    match terminator {
        Terminator::Branch { condition, yes, no } => match known(*condition) {
            Some(bit) => Some(if bit == 0 { no } else { yes }),
            None if yes == no || is_dead_end(no) => Some(yes),
            None => is_dead_end(yes).then_some(no),
        },
        Terminator::Switch { selector, cases, default } => known(*selector).map(|bits| {
            let value = signed(bits, body[*selector].inst.ty);
            cases.iter().find(|(case, _)| *case == value).map_or(default, |(_, edge)| edge)
        }),
        _ => None,
    }
    .cloned()
}

fn fold_instructions(body: &mut Body) -> bool {
    let mut replacements: Vec<Option<ValueId>> = vec![None; body.values.len()];
    let mut changed = false;
    for block in body.reverse_postorder() {
        // A definition comes before its uses in this order, so each is seen already folded.
        for index in 0..body[block].instructions.len() {
            let value = body[block].instructions[index];
            for operand in &mut body[value].operands {
                *operand = replacements[operand.index()].unwrap_or(*operand);
            }
            fold_address(body, value);
            match fold(body, value) {
                Some(Folded::Value(other)) => {
                    replacements[value.index()] = Some(other);
                    body.pass_name(value, other);
                }
                Some(Folded::Constant(bits)) => {
                    // A named constant is still that after a conversion.
                    if let Op::Convert(_) = body[value].inst.op {
                        body[value].name = body[body[value].operands[0]].name.clone();
                    }
                    body[value].inst.op = Op::Constant(bits);
                    body[value].operands.clear();
                }
                None => {}
            }
        }
        let mut terminator = std::mem::take(&mut body[block].terminator);
        terminator.rewrite_uses(|value| replacements[value.index()].unwrap_or(value));
        if let Terminator::Branch { condition, yes, no } = &mut terminator
            && body[*condition].inst.op == Op::Unary(UnaryOp::Not)
        {
            *condition = body[*condition].operands[0];
            std::mem::swap(yes, no);
        }
        if let Some(edge) = settled_edge(body, &terminator, |value| constant(body, value)) {
            terminator = Terminator::Jump(edge);
            changed = true;
        }
        body[block].terminator = terminator;
    }
    changed
}

/// Where an edge really leads, if its target is empty and passes it straight on.
fn shortcut(body: &Body, edge: &Edge, is_local: &[bool]) -> Option<Edge> {
    let block = &body[edge.target];
    if !block.instructions.is_empty()
        || !block.parameters.iter().all(|parameter| is_local[parameter.index()])
    {
        return None;
    }
    let passed = |value: ValueId| {
        block
            .parameters
            .iter()
            .position(|&parameter| parameter == value)
            .map_or(value, |index| edge.arguments[index])
    };
    let mut onward = match &block.terminator {
        // A cold block on an edge is how the edge is known to be rare.
        Terminator::Jump(next) if block.cold && !body[next.target].cold => return None,
        Terminator::Jump(next) => next.clone(),
        other => settled_edge(body, other, |value| constant(body, passed(value)))?,
    };
    onward.arguments.iter_mut().for_each(|argument| *argument = passed(*argument));
    (onward.target != edge.target).then_some(onward)
}

fn thread_edges(body: &mut Body) -> bool {
    let order = body.reverse_postorder();
    let homes = body.defining_blocks(&order);
    let mut is_local = vec![true; body.values.len()];
    for &block in &order {
        for used in body.uses_in(block) {
            is_local[used.index()] &= homes[used.index()] == Some(block);
        }
    }
    let mut changed = false;
    for &block in order.iter().rev() {
        let mut terminator = body[block].terminator.clone();
        for edge in terminator.edges_mut() {
            if let Some(onward) = shortcut(body, edge, &is_local) {
                *edge = onward;
                changed = true;
            }
        }
        body[block].terminator = terminator;
    }
    changed
}

/// Marks the blocks that only cold ones lead to, and those that only lead to an exception.
fn spread_cold(body: &mut Body) {
    let flow = Flow::of(body);
    let mut fails = vec![false; body.blocks.len()];
    for &block in flow.order[1..].iter().rev() {
        let terminator = &body[block].terminator;
        fails[block.index()] = !matches!(terminator, Terminator::Return(_))
            && terminator.edges().iter().all(|edge| fails[edge.target.index()]);
    }
    body[BlockId::ENTRY].cold = false;
    for &block in &flow.order[1..] {
        let is_forward = |from: &&BlockId| flow.position(**from) < flow.position(block);
        let follows_cold =
            flow.predecessors(block).iter().filter(is_forward).all(|&from| body[from].cold);
        body[block].cold |= follows_cold || fails[block.index()];
    }
}
