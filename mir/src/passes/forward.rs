//! Replaces a load by the value that an earlier load or store has shown the place to hold.
//!
//! ```text
//! store [v0 + 8] in x, v1          store [v0 + 8] in x, v1
//! store [v2 + 8] in y, v3    =>    store [v2 + 8] in y, v3
//! v4 = load [v0 + 8] in x          (v4 is v1)
//! ```

use morph_ssa::{BlockId, Flow, ValueId};
use smallvec::SmallVec;

use crate::{Body, Memory, Module, Op, Place, Stored, Type};

/// Both limits keep the time linear in the size of the function.
const MAX_KNOWN: usize = 48;
const MAX_BLOCKS_BETWEEN: usize = 48;

#[derive(Clone)]
struct Known {
    place: Place,
    at: SmallVec<[ValueId; 2]>,
    value: ValueId,
}

fn is_fresh(body: &Body, value: ValueId) -> bool {
    matches!(body[value].inst.op, Op::Allocate { .. })
}

/// Forgets what an instruction may change.
fn clobber(module: &Module, body: &Body, value: ValueId, known: &mut Vec<Known>) {
    match body[value].inst.op {
        Op::Store(place) | Op::Replace(place) | Op::Take(place) => {
            let base = body[value].operands[0];
            let is_apart = |other: &Known| {
                let is_direct = !place.indexed && !other.place.indexed;
                let is_other_field =
                    is_direct && other.at[0] == base && other.place.offset != place.offset;
                let is_other_cell =
                    other.at[0] != base && is_fresh(body, base) && is_fresh(body, other.at[0]);
                other.place.region != place.region || is_other_field || is_other_cell
            };
            known.retain(is_apart);
        }
        Op::CallExtern(callee) if module.externs[callee].memory != Memory::Writes => {}
        op if op.is_call() => known.clear(),
        _ => {}
    }
}

/// Forgets what any path from the block's dominator to the block may change.
fn clobber_between(
    module: &Module,
    body: &Body,
    flow: &Flow,
    block: BlockId,
    known: &mut Vec<Known>,
) {
    let mut between = vec![flow.dominator(block)];
    let mut pending = flow.predecessors(block).to_vec();
    while let Some(next) = pending.pop().filter(|_| !known.is_empty()) {
        if between.len() > MAX_BLOCKS_BETWEEN {
            known.clear();
        } else if !between.contains(&next) {
            between.push(next);
            body[next].instructions.iter().for_each(|&value| clobber(module, body, value, known));
            pending.extend(flow.predecessors(next));
        }
    }
}

/// Says whether it replaced anything.
pub fn forward_loads(module: &Module, body: &mut Body) -> bool {
    let replacements = find_known_loads(module, body);
    body.replace_values(&replacements);
    replacements.iter().any(Option::is_some)
}

/// For each load, the earlier value that it equals. Some uses are already replaced.
pub fn find_known_loads(module: &Module, body: &mut Body) -> Vec<Option<ValueId>> {
    let flow = Flow::of(body);
    let mut replacements: Vec<Option<ValueId>> = vec![None; body.values.len()];
    let mut at_end: Vec<Vec<Known>> = vec![Vec::new(); body.blocks.len()];
    for &block in &flow.order {
        let mut known = at_end[flow.dominator(block).index()].clone();
        clobber_between(module, body, &flow, block, &mut known);
        for index in 0..body[block].instructions.len() {
            let value = body[block].instructions[index];
            body[value]
                .operands
                .iter_mut()
                .for_each(|operand| *operand = replacements[operand.index()].unwrap_or(*operand));
            let (inst, operands) = (body[value].inst, &body[value].operands);
            clobber(module, body, value, &mut known);
            match inst.op {
                Op::Load(place) if module.support.volatile == Some(place.region) => {}
                Op::Load(place) => match known
                    .iter()
                    .find(|entry| entry.place == place && entry.at[..] == operands[..])
                {
                    // A load that only tests its word may have been typed as uncounted.
                    Some(entry)
                        if is_stored(body, entry) || body[entry.value].inst.ty == inst.ty =>
                    {
                        replacements[value.index()] = Some(entry.value);
                    }
                    // An address cannot be owned, so its load must stay next to its use.
                    _ if inst.ty == Type::Pointer => {}
                    _ => known.push(Known { place, at: operands[..].into(), value }),
                },
                Op::Store(place) | Op::Replace(place) => {
                    let (at, stored) =
                        (&operands[..operands.len() - 1], operands[operands.len() - 1]);
                    let is_exact = !matches!(
                        place.stored,
                        Stored::I8 | Stored::U8 | Stored::I16 | Stored::U16 | Stored::F32
                    );
                    // Borrowing a reference back is cheaper than keeping it, unless the cell then goes.
                    if is_exact && (!body[stored].inst.ty.is_counted() || is_fresh(body, at[0])) {
                        known.push(Known { place, at: at.into(), value: stored });
                    }
                }
                _ => {}
            }
            if known.len() > MAX_KNOWN {
                known.remove(0);
            }
        }
        at_end[block.index()] = known;
    }
    replacements
}

fn is_stored(body: &Body, entry: &Known) -> bool {
    body[entry.value].inst.op != Op::Load(entry.place)
}
