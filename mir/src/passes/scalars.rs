//! Replaces a cell that is only loaded from and stored to by its fields. It runs before ownership is
//! explicit, so the references that the fields hold become ordinary values.
//!
//! ```text
//! v1 = allocate                    v3 = add v0, v0
//! store [v1 + 8], v0       =>
//! v2 = load [v1 + 8]
//! v3 = add v2, v0
//! ```

use std::mem::offset_of;

use morph_abi::Header;
use morph_ssa::{BlockId, Flow, ValueId};
use rustc_hash::FxHashMap;

use super::variables::Variables;
use crate::build::IMMEDIATE;
use crate::{Body, Counting, Op, Place, Stored, Type};

/// A cell and an offset.
type Field = (ValueId, u32);

fn place_of(op: Op) -> Option<Place> {
    match op {
        Op::Load(place) | Op::Store(place) | Op::Replace(place) if !place.indexed => Some(place),
        _ => None,
    }
}

fn either(left: Type, right: Type) -> Type {
    match (left, right) {
        _ if left == right => left,
        (Type::Value(Counting::Maybe), _) | (_, Type::Value(Counting::Maybe)) => {
            Type::Value(Counting::Maybe)
        }
        // What is never counted may still be a number.
        (IMMEDIATE, _) | (_, IMMEDIATE) => Type::Value(Counting::Maybe),
        _ => Type::Value(Counting::UnlessConstant),
    }
}

/// The cell that an address points into, or else the value itself.
fn owner(body: &Body, value: ValueId) -> ValueId {
    match body[value].inst.op {
        Op::ElementAddress(_) => owner(body, body[value].operands[0]),
        _ => value,
    }
}

/// The allocations that nothing else uses, and the type of each of their fields.
fn find_local_cells(body: &Body, order: &[BlockId]) -> (Vec<bool>, FxHashMap<Field, Type>) {
    let mut is_local: Vec<bool> =
        body.values.iter().map(|(_, value)| matches!(value.inst.op, Op::Allocate { .. })).collect();
    let mut pointer_reads = Vec::new();
    let mut forms: FxHashMap<Field, Stored> = FxHashMap::default();
    let mut types: FxHashMap<Field, Type> = FxHashMap::default();
    for &block in order {
        for &value in &body[block].instructions {
            let (inst, operands) = (body[value].inst, &body[value].operands);
            let place = place_of(inst.op).filter(|_| is_local[operands[0].index()]);
            // An array holds the address of its own elements. That is no escape until it is read.
            match (inst.op, place) {
                (Op::ElementAddress(_), _) => continue,
                (Op::Store(_), Some(_))
                    if owner(body, operands[1]) == operands[0] && operands[1] != operands[0] =>
                {
                    continue;
                }
                (Op::Load(Place { stored: Stored::Pointer, offset, .. }), Some(_)) => {
                    pointer_reads.push((operands[0], offset))
                }
                _ => {}
            }
            operands
                .iter()
                .skip(usize::from(place.is_some()))
                .for_each(|&operand| is_local[owner(body, operand).index()] = false);
            let Some(place) = place else { continue };
            let field = (operands[0], place.offset);
            // A path that the facts rule out may read the cell as another shape.
            is_local[field.0.index()] &=
                *forms.entry(field).or_insert(place.stored) == place.stored;
            if let Some(&stored) = operands.get(1) {
                let ty = body[stored].inst.ty;
                types.entry(field).and_modify(|known| *known = either(*known, ty)).or_insert(ty);
            }
        }
        body[block].terminator.uses().for_each(|used| is_local[owner(body, used).index()] = false);
    }
    for field in pointer_reads {
        is_local[field.0.index()] &= types.contains_key(&field);
    }
    (is_local, types)
}

/// Says whether it replaced anything.
pub fn replace_scalars(body: &mut Body) -> bool {
    let flow = Flow::of(body);
    let (is_local, types) = find_local_cells(body, &flow.order);
    let mut replacements = vec![None; body.values.len()];
    let mut at_end = FxHashMap::default();
    let mut reads_from_before = Vec::new();
    let mut changed = false;
    for &block in &flow.order {
        let mut instructions = std::mem::take(&mut body[block].instructions);
        instructions.retain(|&value| {
            let op = body[value].inst.op;
            let Some(place) = place_of(op).filter(|_| is_local[body[value].operands[0].index()])
            else {
                return true;
            };
            changed = true;
            let field = (body[value].operands[0], place.offset);
            if !matches!(op, Op::Load(_)) {
                at_end.insert((field, block), body[value].operands[1]);
            } else if let Some(&stored) = at_end.get(&(field, block)) {
                replacements[value.index()] = Some(stored);
            } else if types.contains_key(&field) {
                reads_from_before.push((value, field, block));
            } else {
                let bits = match body[field.0].inst.op {
                    Op::Allocate { word, .. }
                        if place.offset as usize == offset_of!(Header, word) =>
                    {
                        word.into()
                    }
                    _ => 0,
                };
                body[value].inst.op = Op::Constant(bits);
                body[value].operands.clear();
                return true;
            }
            false
        });
        body[block].instructions = instructions;
    }
    let mut variables = Variables::new(flow, at_end);
    for (load, field, block) in reads_from_before {
        replacements[load.index()] =
            Some(variables.value_at_start(body, field, types[&field], block));
    }
    variables.finish(body);
    body.replace_values(&replacements);
    changed
}
