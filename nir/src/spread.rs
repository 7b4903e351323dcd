//! Turns an object literal that spreads into one operation, so that the object can be born with all
//! its fields.
//!
//! ```text
//! v2 = NewObject v0
//! CopyProperties v2, v1      =>    v2 = Spread {"x"} v0, v1
//! Define v2, "x", v3               Define v2, "x", v3
//! ```

use morph_abi::attribute;
use morph_ssa::{BlockId, ValueId};
use rustc_hash::FxHashMap;

use crate::narrow::constant_key;
use crate::{Body, Constant, Definition, FieldKind, KeyId, Keys, Op, Spread};

/// The keys of a literal that has nothing but plain fields so far.
fn leading_keys(op: &Op) -> Option<Vec<KeyId>> {
    let Op::NewObject(object) = op else { return None };
    let is_plain = object
        .fields
        .iter()
        .all(|field| field.kind == FieldKind::Data && field.attributes == attribute::PLAIN);
    (is_plain && object.function.is_none() && !object.once)
        .then(|| object.fields.iter().map(|field| field.key).collect())
}

/// The key that an instruction defines on `object`, as the rest of a literal does.
fn defined_key(body: &Body, keys: &Keys, user: ValueId, object: ValueId) -> Option<KeyId> {
    let is_plain = body[user].inst
        == Op::Define { definition: Definition::Data, attributes: attribute::PLAIN };
    let key = (is_plain && body[user].operands[2] != object)
        .then(|| constant_key(body, body[user].operands[1]))??;
    (!keys[key].is_numeric()).then_some(key)
}

pub fn fuse_spreads(body: &mut Body, keys: &Keys) {
    let order = body.reverse_postorder();
    let mut users: FxHashMap<ValueId, Vec<ValueId>> = FxHashMap::default();
    let mut literals = Vec::new();
    let instructions = |block: &BlockId| body[*block].instructions.iter().copied();
    for value in order.iter().flat_map(instructions) {
        for operand in &body[value].operands {
            users.entry(*operand).and_modify(|users| users.push(value));
        }
        if let Some(leading) = leading_keys(&body[value].inst) {
            users.insert(value, Vec::new());
            literals.push((value, leading));
        }
    }
    let mut replacements = vec![None; body.values.len()];
    for (literal, leading) in literals {
        // Only a literal copies into an object, and nothing else can use it before it is complete.
        let mut rest = &users[&literal][..];
        let mut start = (leading, body[literal].operands.clone());
        let mut object = literal;
        while let Some((&copy, after)) = rest.split_first()
            && body[copy].inst == Op::CopyProperties
            && body[copy].operands[0] == literal
        {
            let trailing: Vec<_> = after
                .iter()
                .map_while(|&user| Some((user, defined_key(body, keys, user, literal)?)))
                .collect();
            trailing.iter().for_each(|&(define, _)| body[define].operands[0] = copy);
            rest = &after[trailing.len()..];
            // A further spread makes a new object from this one.
            let next = (Vec::new(), [start.1[0], copy].into_iter().collect());
            let (leading, mut operands) = std::mem::replace(&mut start, next);
            operands.push(body[copy].operands[1]);
            body[copy].inst = Op::Spread(Box::new(Spread { leading, trailing }));
            body[copy].operands = operands;
            object = copy;
        }
        if object != literal {
            body[literal].inst = Op::Constant(Constant::Undefined);
            body[literal].operands.clear();
            body[object].name = body[literal].name.take();
            replacements[literal.index()] = Some(object);
        }
    }
    body.replace_values(&replacements);
}
